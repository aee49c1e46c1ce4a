//! Reads a reply to a field's question, in words, keys or a form.

use super::ask::{asked, standings};
use super::effects::ReplyEffects;
use super::evidence::{set_verdict, take_follow_up, weigh};
use super::form::read_form;
use super::menu;
use super::policy::ValueSource;
use super::unsettled::{FollowUp, Unsettled};
use crate::expr::Scope;
use crate::language::Evidence;
use crate::program::{Activation, Field, Gather, Role};
use crate::run::heard::Medium;
use crate::run::output::Output;
use crate::run::variables::{FlowScope, Writer};
use crate::understand::{Finding, Situation, Utterance, Verdict};
use crate::value::{Name, Value};

/// What a reply gives the fields, before anything is stored.
pub(super) struct ReadReply<'g> {
    asked: Option<(usize, &'g Field)>,
    /// The message made a missing field active.
    wakes_field: bool,
    pub(super) findings: Vec<Finding>,
    pub(super) is_form: bool,
}

/// The fields that a condition keeps inactive. The next message may wake one, but is no answer to its question.
pub(crate) fn dormant_fields(gather: &Gather, scope: &mut FlowScope) -> Vec<Name> {
    let conditional = gather.fields.values().filter(|field| matches!(field.activation, Activation::When(_)));
    conditional
        .filter(|field| !scope.quietly(|scope| scope.is_active(field)))
        .map(|field| field.name().clone())
        .collect()
}

pub(super) fn read<'g>(
    gather: &'g Gather,
    reply: &Utterance,
    medium: &Medium,
    scope: &mut FlowScope,
    out: &mut Output,
) -> ReadReply<'g> {
    let standings = standings(gather, scope);
    let (mut asked, mut wakes_field) = (None, false);
    for (index, field) in gather.fields.values().enumerate() {
        if !field.is_silent() && scope.is_missing(field) {
            if !scope.heard.message().is_some_and(|message| message.dormant.contains(field.name())) {
                asked = Some((index, field));
                break;
            }
            wakes_field = true;
        }
    }
    let form = (*medium == Medium::Words).then(|| read_form(gather, reply.text(), &standings, scope, out)).flatten();
    let is_form = form.is_some();
    let findings = form.unwrap_or_else(|| match medium {
        Medium::Keys => asked.map(|asked| read_keys(gather, asked, reply.text(), scope)).into_iter().collect(),
        Medium::Words | Medium::Button(_) => {
            let asked = asked.map(|(index, _)| index);
            let situation =
                Situation { standings: &standings, asked, corrections: gather.corrections, digressing: false };
            gather.reader.read(reply, situation, scope.caller())
        }
    });
    ReadReply { asked, wakes_field, findings, is_form }
}

pub(super) fn read_keys(gather: &Gather, (index, field): (usize, &Field), keys: &str, scope: &FlowScope) -> Finding {
    let fits = field.voice.digits().is_none_or(|digits| u32::try_from(keys.len()).is_ok_and(|n| digits.contains(&n)));
    let verdict = if fits {
        gather.reader.read_keys(index, keys, scope.caller())
    } else {
        Verdict::Rejected { reason: gather.reader.usual_reason(index), why: "too few or too many keys" }
    };
    Finding { field: index, words: 0..keys.len(), evidence: Evidence::Asked, verdict }
}

pub(super) fn apply(
    gather: &Gather,
    reply: &Utterance,
    read: ReadReply,
    unsettled: &mut Unsettled,
    scope: &mut FlowScope,
) -> ReplyEffects {
    let ReadReply { asked, wakes_field, mut findings, is_form } = read;
    let field = asked.map(|(_, field)| field);
    let mut effects = if is_form { ReplyEffects::of_form(field) } else { ReplyEffects::of_answer(field) };
    let source = if is_form { ValueSource::Exact } else { ValueSource::of_message(scope) };
    if let (Some(asked), ValueSource::Words) = (asked, source) {
        take_follow_up(gather, asked, reply, &mut findings, unsettled, scope);
        let alternatives = scope.heard.message().map(|message| message.alternatives.clone()).unwrap_or_default();
        if let Some(missing) = weigh(gather, asked, (reply.text(), &alternatives), &mut findings, unsettled, scope) {
            effects.ask_for_rest(asked.1, missing, unsettled, scope);
        }
        drop_outdated_no(gather, asked, &mut findings, scope);
    }
    if let (Some((index, field)), ValueSource::Exact) =
        (asked.filter(|(_, field)| field.menu.is_some() && !is_form), source)
    {
        let is_keys = scope.heard.message().is_some_and(|message| message.medium == Medium::Keys);
        let verdict = match (unsettled.follow_up(field.name()), findings.first()) {
            _ if !is_keys => menu::pressed(field, reply.text()),
            (Some(FollowUp::Choice(offered)), Some(own)) => menu::keyed_among(offered, reply.text(), &own.verdict),
            _ => None,
        };
        verdict.into_iter().for_each(|verdict| set_verdict(&mut findings, index, reply.text(), verdict));
    }
    effects.take_findings(gather, findings, source, unsettled, scope);
    let wants_preferences = gather.fields.values().any(|field| field.has_preferences);
    if (matches!(gather.role, Role::TopLevel { .. }) && wants_preferences && note_preferences(reply, scope))
        || wakes_field
    {
        effects.mark_changed();
    }
    effects
}

/// The no of "no, $300" refuses a summary that the same reply changes, so the new summary is still to be answered.
fn drop_outdated_no(gather: &Gather, (index, asked): (usize, &Field), findings: &mut Vec<Finding>, scope: &FlowScope) {
    let changes_summary = |finding: &Finding| {
        let name = gather.field(finding.field).map(Field::name).filter(|name| asked.depends_on.contains(name));
        name.and_then(|name| scope.variables.get(name)).is_some_and(|old| match &finding.verdict {
            Verdict::Valid { value, .. } | Verdict::Doubtful { value, .. } => !old.loosely_equals(value),
            _ => true,
        })
    };
    if findings.iter().any(changes_summary) && gather.reader.is_confirmation(index, scope.caller()) {
        findings.retain(|finding| {
            finding.field != index || !matches!(finding.verdict, Verdict::Valid { value: Value::Bool(false), .. })
        });
    }
}

/// False if the reply states no like or dislike.
fn note_preferences(reply: &Utterance, scope: &mut FlowScope) -> bool {
    let stated = if scope.heard.is_sensitive() { Vec::new() } else { scope.language().preferences(reply) };
    for (list, preference) in &stated {
        let (path, preference) = (["preferences".into(), (*list).into()], Value::from(preference.as_str()));
        let known = scope.read_path(&path);
        let known = known.as_list().unwrap_or_default();
        if !known.contains(&preference) {
            scope.write(&path, known.iter().cloned().chain([preference]).collect(), Writer::System);
        }
    }
    !stated.is_empty()
}

/// Whether a reply to the question about `field` holds a sensitive value. Hooks and triggers could repeat the reply
/// before the GATHER gets it, so this is found out first.
pub(crate) fn holds_secret(
    gather: &Gather,
    field: Option<&Field>,
    reply: &Utterance,
    medium: &Medium,
    scope: &mut FlowScope,
    out: &mut Output,
) -> bool {
    let answers_secret = field.is_some_and(|field| scope.is_sensitive(field));
    if answers_secret || *medium != Medium::Words {
        return answers_secret;
    }
    let findings = read(gather, reply, medium, scope, out).findings;
    findings.iter().filter_map(|finding| gather.field(finding.field)).any(|field| scope.is_sensitive(field))
}

/// Keeps the typed values of a message that a digression took.
pub(crate) fn overhear(gather: &Gather, reply: &Utterance, unsettled: &mut Unsettled, scope: &mut FlowScope) {
    let (standings, asked) = (standings(gather, scope), asked(gather, scope).map(|(index, _)| index));
    let situation = Situation { standings: &standings, asked, corrections: false, digressing: true };
    let mut findings = gather.reader.read(reply, situation, scope.caller());
    // A digression counts no failure, so it would give free guesses at a record.
    findings.retain(|finding| gather.field(finding.field).is_some_and(|field| field.must_match.is_none()));
    if !findings.is_empty() {
        ReplyEffects::forgiving().take_findings(gather, findings, ValueSource::Words, unsettled, scope);
    }
}
