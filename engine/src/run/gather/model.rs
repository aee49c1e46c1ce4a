//! A model's help with a GATHER, in a conversation that began with one. Each question is a request, like a tool call.
//!
//! The model only proposes. A proposal counts only if it quotes the user and passes the field's checks. When its answer
//! comes, the reply or the window is read just as it would have been without it. A failed request answers null.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::ask::{asked, standings};
use super::effects::ReplyEffects;
use super::infer::{as_heard, confidence, search_window};
use super::model_request;
use crate::program::{Field, Gather};
use crate::run::output::Output;
use crate::run::variables::FlowScope;
use crate::turn::Traced;
use crate::understand::{Evidence, Finding, Shape, Standing, Verdict};
use crate::value::{Object, Value};

/// What the model has been asked about.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Consultation {
    /// The user's message, which no field has taken yet.
    Reply,
    /// Earlier messages, before the GATHER begins.
    Window,
    /// The first of the reply's values that are unjudged.
    Judgement(Box<ReplyEffects>),
}

/// Asks what a reply gives the fields that use the model. False if there is nothing to ask.
pub(super) fn ask_about_reply(
    gather: &Gather,
    reply: &str,
    findings: &[Finding],
    scope: &mut FlowScope,
    out: &mut Output,
) -> bool {
    if !scope.environment.model || !reply.contains(char::is_alphanumeric) {
        return false;
    }
    let (wanted, asked) = wanted_from_reply(gather, findings, scope);
    if wanted.is_empty() || withholds(gather, scope.heard.is_sensitive(), scope) {
        return false;
    }
    let arguments = model_request::values(gather, &wanted, asked, [reply].into_iter().collect(), scope.caller());
    out.request("model:read", &arguments, scope);
    true
}

/// The open `llm` fields and the `hybrid` ones that have no finding, the asked one first; and the asked field.
fn wanted_from_reply(gather: &Gather, findings: &[Finding], scope: &mut FlowScope) -> (Vec<usize>, Option<usize>) {
    let asked = asked(gather, scope).map(|(index, _)| index);
    let is_found = |index| findings.iter().any(|finding| finding.field == index && is_valid(finding));
    let is_wanted = |&(index, (field, standing)): &(usize, (&Field, Standing))| {
        standing == Standing::Open && (field.model_use.reads || (field.model_use.assists && !is_found(index)))
    };
    let fields = gather.fields.values().zip(standings(gather, scope)).enumerate();
    let mut wanted: Vec<_> = fields.filter(is_wanted).map(|(index, _)| index).collect();
    wanted.sort_by_key(|&index| Some(index) != asked);
    (wanted, asked)
}

/// Puts the model's values for a reply in place of the recognisers'.
pub(super) fn amend_findings(
    gather: &Gather,
    answer: &Value,
    reply: &str,
    findings: &mut Vec<Finding>,
    scope: &mut FlowScope,
) {
    for index in wanted_from_reply(gather, findings, scope).0 {
        let is_taken = |words: &Range<usize>| {
            let mut others = findings.iter().filter(|it| it.field != index && it.evidence != Evidence::FreeText);
            others.any(|it| is_valid(it) && it.words.start <= words.start && words.end <= it.words.end)
        };
        let locate = |quote: &str| Some(((), places(reply, quote).find(|words| !is_taken(words))?));
        if let Some(((), finding)) = check_proposal(gather, index, answer, locate, scope) {
            findings.retain(|other| other.field != index);
            findings.push(finding);
        }
    }
    findings.sort_by_key(|finding| finding.field);
}

/// Asks what the window gives the inferring fields that the recognisers find nothing for. False if there are none.
pub(super) fn ask_about_window(gather: &Gather, scope: &mut FlowScope, out: &mut Output) -> bool {
    if !scope.environment.model || wanted_from_window(gather, &[], scope).is_empty() || withholds(gather, false, scope)
    {
        return false;
    }
    // The search spends words, and is made again when the model has answered.
    let window = scope.heard.window().clone();
    let found = search_window(gather, scope);
    let (wanted, messages) = (wanted_from_window(gather, &found, scope), shareable_window(scope));
    scope.heard.restore_window(window);
    if wanted.is_empty() || messages.is_empty() {
        return false;
    }
    let messages = messages.iter().map(|(_, text)| text.trim()).collect();
    out.request("model:infer", &model_request::values(gather, &wanted, None, messages, scope.caller()), scope);
    true
}

/// Adds the model's values for the window to what the recognisers `found`.
pub(super) fn add_inferences(
    gather: &Gather,
    answer: &Value,
    found: &mut Vec<(usize, Verdict)>,
    scope: &mut FlowScope,
) {
    for index in wanted_from_window(gather, found, scope) {
        let messages = shareable_window(scope);
        let locate = |quote: &str| {
            messages.iter().rev().find_map(|(position, text)| Some((*position, places(text, quote).next()?)))
        };
        if let Some((position, finding)) = check_proposal(gather, index, answer, locate, scope)
            && let Some(field) = gather.field(index)
        {
            found.push((index, as_heard(finding.verdict, field, position, scope)));
            scope.heard.spend_earlier(position, finding.words, false);
        }
    }
    found.sort_by_key(|&(index, _)| index);
}

fn wanted_from_window(gather: &Gather, found: &[(usize, Verdict)], scope: &mut FlowScope) -> Vec<usize> {
    let is_wanted = |&(index, field): &(usize, &Field)| {
        field.infer.is_some_and(|inference| inference.confidence <= confidence(Evidence::Model))
            && field.spec.shape == Shape::Single
            && !field.spec.patterns_only
            && found.iter().all(|&(other, _)| other != index)
            && !scope.variables.has_value(field.name())
            && scope.is_active(field)
    };
    gather.fields.values().enumerate().filter(is_wanted).map(|(index, _)| index).collect()
}

/// The unspent words of the messages that the model may see, oldest first, each with its place in the window.
fn shareable_window(scope: &FlowScope) -> Vec<(usize, String)> {
    let recent = scope.heard.window().recent(scope.agent.settings.history_window);
    let texts = recent.filter(|(_, message)| !message.is_withheld()).map(|(at, message)| (at, message.unspent()));
    texts.filter(|(_, text)| text.contains(char::is_alphanumeric)).collect()
}

/// The model's value for one field, if it passes. `locate` says in which message, and where, the user said a quote.
fn check_proposal<M>(
    gather: &Gather,
    index: usize,
    answer: &Value,
    locate: impl FnOnce(&str) -> Option<(M, Range<usize>)>,
    scope: &mut FlowScope,
) -> Option<(M, Finding)> {
    let name = gather.field(index)?.name();
    let proposal = answer.get(name);
    let value = Some(without_nulls(proposal.get("value"))).filter(Value::is_filled)?;
    let place = proposal.get("words").as_text().and_then(locate);
    let reason = match (place, gather.reader.check(index, &value, scope.caller())) {
        (None, _) => "it quotes no free words of the user's",
        (_, Verdict::Near(_)) => "only close to an entry of the table",
        (_, Verdict::Rejected { why, .. }) => why,
        (Some((message, words)), verdict) => {
            return Some((message, Finding { field: index, words, evidence: Evidence::Model, verdict }));
        }
    };
    scope.trace(Traced::ModelProposalRefused { field: name.clone(), reason });
    None
}

/// Asks about the next unjudged value; false if there is none. One that may not be sent passes, as with no model.
pub(super) fn ask_for_judgement(
    gather: &Gather,
    effects: &mut ReplyEffects,
    scope: &mut FlowScope,
    out: &mut Output,
) -> bool {
    while let Some(proposal) = effects.unjudged().first() {
        if let Some(field) = gather.fields.get(&proposal.field)
            && !withholds(gather, scope.heard.is_sensitive(), scope)
            && !proposal.value.is_sensitive()
        {
            out.request("model:judge", &model_request::judgement(field, proposal.value.clone()), scope);
            return true;
        }
        effects.take_judgement(gather, Some(true), scope);
    }
    false
}

/// Whether the user's words may hold a sensitive value. The trace then says why the model was not asked.
fn withholds(gather: &Gather, is_sensitive: bool, scope: &mut FlowScope) -> bool {
    let withholds = is_sensitive || awaits_secret(gather, scope);
    if withholds {
        scope.trace(Traced::ModelWithheld);
    }
    withholds
}

/// Whether a sensitive field has yet to be given, or could be corrected.
pub(crate) fn awaits_secret(gather: &Gather, scope: &FlowScope) -> bool {
    let could_change = |field: &Field| gather.corrections || !scope.variables.has_value(field.name());
    gather.fields.values().any(|field| scope.is_sensitive(field) && could_change(field))
}

fn is_valid(finding: &Finding) -> bool {
    matches!(finding.verdict, Verdict::Valid { .. })
}

/// Where `quote` stands in `text` as whole words, whatever the case of its ASCII letters.
fn places(text: &str, quote: &str) -> impl Iterator<Item = Range<usize>> {
    let (text, quote) = (text.to_ascii_lowercase(), quote.trim().to_ascii_lowercase());
    let is_word = |letter: char| letter.is_ascii_alphanumeric();
    let stands_alone = |words: &Range<usize>| {
        !text.get(..words.start).is_some_and(|before| before.ends_with(is_word))
            && !text.get(words.end..).is_some_and(|after| after.starts_with(is_word))
    };
    let has_words = quote.contains(char::is_alphanumeric);
    let matches = text.match_indices(&quote).take_while(|_| has_words).map(|(at, _)| at..at + quote.len());
    matches.filter(stands_alone).collect::<Vec<_>>().into_iter()
}

/// A range may have null for its open end.
fn without_nulls(value: Value) -> Value {
    let Some(ends) = value.as_object() else { return value };
    ends.clone().into_iter().filter(|(_, end)| !end.is_null()).collect::<Object>().into()
}
