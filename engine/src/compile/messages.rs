//! Reads what an agent says: a `RESPOND` or a prompt, `TEMPLATES` and `MESSAGES`.

use std::sync::Arc;

use indexmap::IndexMap;

use super::catalogues::{Catalogues, mention_labelled_field};
use super::content::by_key;
use super::context::Context;
use super::{rich, voice};
use crate::diagnostic::{Code, NameKind, NameRole};
use crate::expr::Template;
use crate::program::{Catalogue, Message, Messages, RichContent};
use crate::source::Snippet;
use crate::syntax::{Keys, Node};
use crate::value::Name;

pub(super) fn read_templates(section: &Node, cx: &mut Context) {
    for (name, node) in named_entries(section, cx) {
        cx.report.mention(NameKind::Template, NameRole::Declared, &node.name());
        let mut keys = Keys::of(node);
        let text = text_node(node, &mut keys);
        if let Some(reference) = text.and_then(|text| template_named_by(text, cx)) {
            let help = "write the text itself here";
            cx.report.add(Code::InvalidValue, reference.span(), "a template cannot name another").help(help);
        }
        let body = text.map(|text| Message::plain(cx.template(text), text.value_span()));
        let message = with_keys_below(body.unwrap_or_default(), keys, cx);
        cx.templates.insert(name, text.map(|_| message));
    }
}

pub(super) fn read_messages(
    section: Option<&Node>,
    agent: &str,
    catalogues: &Catalogues,
    cx: &mut Context,
) -> Messages {
    let mut messages = Catalogue::new();
    for (key, node) in section.map(|section| named_entries(section, cx)).unwrap_or_default() {
        mention_labelled_field(&node.name(), cx.report);
        let message = message(node, None, cx);
        // The built-in keys are in lower case, and like any property may be written in upper case.
        if !key.contains(char::is_lowercase) {
            messages.entry(key.to_lowercase().into()).or_insert_with(|| message.clone());
        }
        messages.insert(key, message);
    }
    cx.glossaries = catalogues.glossaries_of(agent).into();
    Messages { catalogues: catalogues.of_agent(agent), section: messages }
}

/// A `RESPOND`, a prompt or a value of `MESSAGES`, with what is nested under it. `key` is its `MESSAGE_KEY`.
pub(super) fn message(node: &Node, key: Option<&Node>, cx: &mut Context) -> Message {
    let mut keys = Keys::of(node);
    let body = match text_node(node, &mut keys) {
        Some(text) => text_or_template(text, cx),
        None => Message { span: node.span(), ..Message::default() },
    };
    with_key(with_keys_below(body, keys, cx), key, cx)
}

/// A text that is already unquoted.
pub(super) fn inline(text: &Snippet, cx: &mut Context) -> Message {
    Message::plain(Template::parse(text, &mut cx.parsing()), text.span())
}

/// Takes `RESPOND` and what stands beside it from a step or a branch. Rich content alone gives a blank text.
pub(super) fn respond(keys: &mut Keys, cx: &mut Context) -> Option<Message> {
    let node = keys.take("RESPOND");
    let is_lifted = node.is_some_and(|node| keys.has_lifted(node));
    let said = node.map(|node| if is_lifted { text_alone(node, cx) } else { message(node, None, cx) });
    let key = keys.take("MESSAGE_KEY");
    let voice = keys.take("VOICE");
    let content = rich::beside_message(keys, cx);
    if said.is_none() && key.is_none() && voice.is_none() && content.is_empty() {
        return None;
    }
    let mut message = with_key(said.unwrap_or_default(), key, cx);
    if node.is_none() {
        message.span = key.or(voice).map(Node::span).unwrap_or_default();
    }
    if let Some(voice) = voice {
        let beside = voice::of_message(voice, cx);
        let is_narrowest = is_lifted || node.is_none_or(|node| node.child("VOICE").is_none());
        message.voice = if is_narrowest { beside.over(&message.voice) } else { message.voice.over(&beside) };
    }
    Some(with_rich_content(message, content))
}

/// Takes only the `ACTIONS` of a `GATHER` step, which go with each of its questions.
pub(super) fn controls(keys: &mut Keys, cx: &mut Context) -> Option<Arc<RichContent>> {
    let elements = rich::elements(keys, cx);
    (!elements.is_empty()).then(|| Arc::new(RichContent { formats: Vec::new(), elements }))
}

/// The message that `name` stands for. `name` is reported if there is none.
pub(super) fn template(name: &Snippet, cx: &mut Context) -> Message {
    cx.report.mention(NameKind::Template, NameRole::Read, name);
    let (span, written) = (name.span(), name.text());
    let (problem, help) = match cx.templates.get(written) {
        Some(Some(template)) => return Message { span, ..template.clone() },
        Some(None) => (format!("the template `{written}` has no text"), "give it a `DEFAULT:`".to_owned()),
        None => {
            let near = cx.report.did_you_mean(written, cx.templates.keys().map(|known| &**known));
            let help = near.unwrap_or_else(|| "add it to `TEMPLATES:`".to_owned());
            (format!("there is no template `{written}`"), help)
        }
    };
    cx.report.add(Code::UnknownTemplate, span, problem).help(help);
    Message { span, ..Message::default() }
}

fn named_entries<'n>(section: &'n Node, cx: &mut Context) -> IndexMap<Name, &'n Node> {
    if section.has_value() {
        let message = format!("`{}` takes named texts", section.key());
        cx.report.add(Code::InvalidValue, section.value_span(), message).help("write one `name: text` a line below it");
    }
    by_key(section.children(), cx)
}

/// The node itself, or the key below it that holds its text: YAML cannot give a key both a value and children.
fn text_node<'n>(node: &'n Node, keys: &mut Keys<'n>) -> Option<&'n Node> {
    if node.has_value() { Some(node) } else { keys.take_any(&["DEFAULT", "TEXT"]) }
}

fn text_alone(node: &Node, cx: &mut Context) -> Message {
    if node.has_value() { text_or_template(node, cx) } else { Message { span: node.span(), ..Message::default() } }
}

pub(super) fn text_or_template(node: &Node, cx: &mut Context) -> Message {
    match template_named_by(node, cx) {
        Some(name) => template(&name, cx),
        None => Message::plain(cx.template(node), node.value_span()),
    }
}

/// The `x` of an unquoted `TEMPLATE(x)`.
fn template_named_by(node: &Node, cx: &mut Context) -> Option<Snippet> {
    if node.is_quoted() || node.is_block() {
        return None;
    }
    let text = node.text(cx.report);
    let name = text.text().strip_prefix("TEMPLATE(")?.strip_suffix(')')?;
    Some(text.part(name.trim()))
}

fn with_keys_below(mut message: Message, mut keys: Keys, cx: &mut Context) -> Message {
    if let Some(voice) = keys.take("VOICE") {
        message.voice = voice::of_message(voice, cx).over(&message.voice);
    }
    let content = rich::below_message(&mut keys, cx);
    let message = with_key(message, keys.take("MESSAGE_KEY"), cx);
    keys.ignore(&["RENDERABLES"], cx.report);
    keys.finish(cx.report);
    with_rich_content(message, content)
}

fn with_key(message: Message, key: Option<&Node>, cx: &mut Context) -> Message {
    Message { key: key.map(|key| key.word(cx.report).text().into()).or(message.key), ..message }
}

fn with_rich_content(mut message: Message, content: RichContent) -> Message {
    if !content.is_empty() {
        Arc::make_mut(message.rich.get_or_insert_default()).add(content);
    }
    message
}

#[cfg(test)]
mod tests {
    use crate::compile::fragment::{Fragment, PlainScope};

    fn said(fragment: &Fragment, locale: &str) -> String {
        fragment.messages.text_of(&fragment.message, locale).render(&mut PlainScope::default().with("pier", "B".into()))
    }

    #[test]
    fn only_an_unquoted_reference_names_a_template() {
        let templates = "TEMPLATES:\n  gate:\n    DEFAULT: |\n      Go to pier {{pier}}.\n";
        let said_for = |value| said(&Fragment::clean(&format!("{templates}RESPOND: {value}")), "en");
        assert_eq!(said_for("TEMPLATE(gate)"), "Go to pier B.");
        assert_eq!(said_for("\"TEMPLATE(gate)\""), "TEMPLATE(gate)");
    }

    #[test]
    fn a_template_must_exist_have_a_text_and_name_no_other() {
        let problems = Fragment::problems(
            "TEMPLATES:\n  card:\n    MARKDOWN: \"*x*\"\n  alias: TEMPLATE(other)\n\
             MESSAGES:\n  error_default: TEMPLATE(card)\nRESPOND: TEMPLATE(absent)",
        );
        assert_eq!(problems, ["INVALID_VALUE other", "UNKNOWN_TEMPLATE card", "UNKNOWN_TEMPLATE absent"]);
    }

    #[test]
    fn a_key_is_looked_up_by_locale_then_language_then_messages() {
        let files = [
            ("locales/de/_shared.json", r#"{"GATE": "shared de", "ONLY": "x"}"#),
            ("locales/de/Desk.json", "\u{feff}{\r\n\"GATE\": \"Steg {{pier}}\"\r\n}"),
            ("locales/de_ch/_shared.json", r#"{"GATE": "shared de-CH"}"#),
            ("locales/it/Other.json", r#"{"GATE": "not ours"}"#),
        ];
        let fragment = Fragment::read("MESSAGES:\n  GATE: section\nRESPOND: own\nMESSAGE_KEY: GATE", &files);
        assert_eq!(
            ["de-CH", "de-AT", "it"].map(|locale| said(&fragment, locale)),
            ["shared de-CH", "Steg B", "section"]
        );
        assert!(fragment.messages.named("ONLY", "de-CH").is_some());
        assert_eq!(said(&Fragment::clean("RESPOND: own\nMESSAGE_KEY: GATE"), "de"), "own");
    }

    #[test]
    fn a_fault_in_a_catalogue_is_shown_where_it_is() {
        let problems = |text| Fragment::read("RESPOND: x", &[("locales/de/Desk.json", text)]).problems;
        assert_eq!(problems("{\n  \"A\": \"für\";\n}"), ["SYNTAX_ERROR ;"]);
        assert_eq!(
            problems(r#"{"A": {"b": [1, null]}, "B": "{{#if x}} offen"}"#),
            ["SYNTAX_ERROR A", "TEMPLATE_SYNTAX {{#if x}}"]
        );
        assert_eq!(problems("[]"), ["SYNTAX_ERROR "]);
        assert_eq!(problems(""), ["SYNTAX_ERROR "]);
    }

    #[test]
    fn yaml_gives_a_text_its_keys_in_a_map() {
        let fragment = Fragment::clean("respond:\n  text: Pier {{pier}}\n  actions: [{id: ok, label: Fine}]\n");
        assert_eq!(said(&fragment, "en"), "Pier B");
        assert!(fragment.message.offers("ok") && !fragment.message.offers("Fine"));
    }

    #[test]
    fn keys_lifted_beside_a_respond_are_read_once() {
        let fragment = Fragment::clean("- RESPOND: \"Ready?\"\n    ACTIONS:\n      - id: go\n        label: Go\n");
        assert_eq!(fragment.message.rich.unwrap().elements.len(), 1);
    }
}
