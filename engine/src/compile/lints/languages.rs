//! Languages whose words are not read, and texts that a locale leaves untranslated.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::Subject;
use crate::diagnostic::{Code, Report};
use crate::language::{self, same_language};
use crate::program::{Action, Agent, LANGUAGE, Message};

pub(super) fn unread_languages(&Subject { agent, .. }: &Subject, report: &mut Report) {
    let switches = agent.blocks.values().flatten().filter_map(|action| match action {
        Action::Set(set) if matches!(set.path.as_slice(), [name] if &**name == LANGUAGE) => {
            Some((set.value.as_constant()?, set.value.span()))
        }
        _ => None,
    });
    let declared = agent.settings.language.iter().chain(agent.messages.catalogues.0.iter().map(|(locale, _)| locale));
    let mut seen = IndexSet::new();
    for (tag, span) in switches.chain(declared.map(|tag| (tag.into(), agent.span))) {
        let tag = tag.as_text().unwrap_or_default();
        let name = language::language_of(tag).to_ascii_lowercase();
        if language::is_tag(tag) && !language::is_built_in(tag) && seen.insert(name.clone()) {
            let message = format!(
                "`{name}` is not built in, so only digits, dates in digits, options, patterns and keys are read in it"
            );
            report
                .add(Code::LanguageNotRead, span, message)
                .help("ask for keys or options, and put the built-in messages in a catalogue");
        }
    }
}

pub(super) fn untranslated_texts(&Subject { agent, .. }: &Subject, report: &mut Report) {
    let own = agent.written_in();
    let locales = agent.messages.catalogues.0.iter().map(|(locale, _)| &**locale);
    let locales: IndexSet<&str> =
        locales.filter(|locale| language::is_tag(locale) && !same_language(locale, own)).collect();
    let mut seen = BTreeSet::new();
    for message in (!locales.is_empty()).then(|| messages(agent)).into_iter().flatten() {
        let has_words = message.key.is_some() || message.authored_words().contains(char::is_alphabetic);
        let named = message.key.as_ref().and_then(|key| agent.messages.section.get(key)).unwrap_or(message);
        let lacks = |locale: &&&str| {
            message.key.iter().chain(named.text.written()).all(|key| agent.messages.translation(key, locale).is_none())
        };
        let lacking: Vec<_> = locales.iter().filter(lacks).map(|locale| format!("`{locale}`")).collect();
        if has_words && !lacking.is_empty() && seen.insert(message.span) {
            let key = if message.key.is_some() { "its `MESSAGE_KEY`" } else { "this text, as it is written," };
            report
                .add(
                    Code::Untranslated,
                    message.span,
                    format!("this text has no translation for {}", lacking.join(" or ")),
                )
                .help(format!("add {key} as a key of the catalogue under `locales/`"));
        }
    }
}

/// What the agent's steps say and ask.
fn messages(agent: &Agent) -> impl Iterator<Item = &Message> {
    agent.blocks.values().flatten().flat_map(|action| match action {
        Action::Say(message) => vec![&**message],
        Action::Gather(gather) => {
            let of_fields = gather.fields.values().flat_map(|field| [&field.prompt, &field.retry_prompt, &field.help]);
            of_fields.chain([&gather.present, &gather.prompt]).flatten().collect()
        }
        _ => Vec::new(),
    })
}
