//! Whether a reply that reads as a request is rather an answer, or is the flow's own to deal with.

use super::back;
use crate::expr::{Bound, Condition};
use crate::language::{Extent, LineRequest, RepairKind, RequestDetail, TokenSpan, Utterance, WordKind};
use crate::program::{Field, Gather, Role};
use crate::run::gather::{standings, yes_or_no};
use crate::run::heard::Medium;
use crate::run::output::{Output, label, pressed_by_text};
use crate::run::stack::Question;
use crate::run::variables::FlowScope;
use crate::understand::{FieldType, Finding, Situation, Verdict};

pub(super) fn answer_wins(
    request: &LineRequest,
    reply: &Utterance,
    medium: &Medium,
    question: &Question,
    scope: &mut FlowScope,
    out: &Output,
) -> bool {
    if let Question::Secure { block, field, .. } = question {
        let field = block.input.fields.iter().find(|it| it.name == *field);
        let is_valid = field.is_some_and(|field| field.accepts(reply.text(), scope.environment.now));
        return is_valid || request.extent != Extent::Whole || block.input.is_cancel(reply.text());
    }
    let is_offered = pressed_by_text(out.offers(), reply.text()).is_some()
        || out.offers().iter().any(|offer| offer.value == reply.text());
    // A form's answers come with their labels, and may hold any words.
    let is_form = out.shown_form().is_some() && reply.text().contains(':') && request.extent != Extent::Whole;
    if is_offered || is_form || is_singled_out(reply.text(), scope) {
        return true;
    }
    let asked = question.field(scope);
    let is_routed = question.gather().is_none_or(|gather| matches!(gather.role, Role::TopLevel { .. }));
    if is_routed && scope.heard.message().is_some_and(|message| message.intent.is_some()) {
        return true;
    }
    if question.gather().zip(asked).is_some_and(|(gather, asked)| is_passing(request, reply, gather, asked, scope)) {
        return true;
    }
    if let RequestDetail::About(subject) = &request.detail {
        return wins_over_complaint(subject, request, reply, question, scope);
    }
    let takes_yes_or_no = matches!(question, Question::Confirm(..) | Question::Approval { .. })
        || asked.is_some_and(|field| field.spec.kind == FieldType::Boolean);
    // "No thanks, goodbye", "that's wrong" and "not yet" answer the question.
    let is_either = matches!(request.kind, RepairKind::Back | RepairKind::Wait) && request.extent == Extent::Ambiguous;
    let may_decline = request.kind == RepairKind::Stop || is_either || *medium == Medium::Keys;
    if takes_yes_or_no && may_decline && yes_or_no(reply, medium, None, scope).is_some_and(|answer| !answer.yes) {
        return true;
    }
    match (question, asked) {
        (Question::Field(gather), Some(field)) if *medium == Medium::Keys => takes_keys(gather, field, reply, scope),
        _ if *medium == Medium::Keys => false,
        (Question::Field(gather) | Question::Confirm(gather, _), Some(field)) => {
            let is_asked_for = is_asked_for(request, reply, field);
            let wins = |finding: &Finding| is_asked_for || outranks(finding, request, reply, gather);
            findings(gather, field, reply, scope).iter().any(wins)
        }
        (Question::Approval { .. } | Question::Buttons(_), _) => request.extent == Extent::Ambiguous,
        // At an open question, the rest of the reply is the caller's business.
        _ if request.kind == RepairKind::Person => request.extent == Extent::Ambiguous,
        _ => request.extent != Extent::Whole,
    }
}

/// Whether the caller says it in the middle of an answer, and goes on: "March 5th, let me see, 1984", "Leeds, my
/// mistake, York".
fn is_passing(request: &LineRequest, reply: &Utterance, gather: &Gather, asked: &Field, scope: &mut FlowScope) -> bool {
    let has_begun =
        reply.words(0..request.clause.start).any(|word| reply.language().word_kind(word) == WordKind::Content);
    let goes_on = |finding: &Finding| {
        let is_own = gather.field(finding.field).is_some_and(|field| field.name() == asked.name());
        let words = reply.span_of(finding.words.clone());
        let is_whole_text = gather.reader.is_free_text(finding.field) && words.start < request.clause.end;
        is_own && matches!(finding.verdict, Verdict::Valid { .. }) && words.end > request.clause.end && !is_whole_text
    };
    matches!(request.kind, RepairKind::Wait | RepairKind::Back)
        && has_begun
        && asked.spec.kind != FieldType::Boolean
        && findings(gather, asked, reply, scope).iter().any(goes_on)
}

/// Whether a condition of the flow holds for these words, and not just for any words.
fn is_singled_out(text: &str, scope: &mut FlowScope) -> bool {
    let mut tests = scope.step().into_iter().flat_map(|step| &step.input_tests).chain(&scope.agent.input_tests);
    let plain = text.trim_end_matches(['.', '!', '?']).trim_end().to_lowercase();
    let nonsense = text.replace(|character: char| !character.is_whitespace(), "q");
    let mut holds = |test: &Condition, text: &str| {
        scope.quietly(|scope| test.holds(&mut Bound { outer: scope, names: &[("input", text.into())] }))
    };
    tests.any(|test| (holds(test, text) || holds(test, &plain)) && !holds(test, &nonsense))
}

/// "The date is wrong" is a request if there is such an answer, and may be the caller's business if not.
fn wins_over_complaint(
    subject: &[usize],
    request: &LineRequest,
    reply: &Utterance,
    question: &Question,
    scope: &mut FlowScope,
) -> bool {
    let asked = question.field(scope);
    let is_open = asked.is_none_or(|field| field.spec.kind == FieldType::Text);
    let gather = question.gather().or(scope.step().and_then(|step| step.gather.as_ref()));
    let meant = gather.and_then(|gather| back::named(subject, reply, gather, scope));
    let found = gather.zip(asked).map(|(gather, asked)| findings(gather, asked, reply, scope)).unwrap_or_default();
    if gather.is_some_and(|gather| found.iter().any(|finding| names_option(finding, request, reply, gather))) {
        return true;
    }
    let Some((gather, meant)) = gather.zip(meant) else {
        let mut earlier = scope.agent.gathered.iter().filter(|name| scope.variables.has_value(name));
        let is_of_another_step = !is_open && earlier.any(|name| back::mentions(subject, reply, name) > 0);
        let is_request = is_of_another_step || request.extent != Extent::Ambiguous;
        // At a read-back it is about a part of the value: "the last letter is wrong".
        return !is_request || matches!(question, Question::Confirm(..));
    };
    // A reply that also gives the new value is a correction.
    let is_correction = |finding: &Finding| {
        let old = gather.field(finding.field).and_then(|field| scope.variables.get(field.name()));
        let (Verdict::Valid { value, .. } | Verdict::Doubtful { value, .. }) = &finding.verdict else { return false };
        !gather.reader.is_free_text(finding.field) && old.is_some_and(|old| !old.loosely_equals(value))
    };
    if found.iter().any(is_correction) {
        return true;
    }
    let own_words = format!("{} {}", label(meant.name(), scope), meant.spec.prompt);
    asked.is_some() && is_open && back::mentions(subject, reply, &own_words) < subject.len()
}

/// Plain free text would take any key, so there a lone one is meant for the line.
fn takes_keys(gather: &Gather, field: &Field, reply: &Utterance, scope: &mut FlowScope) -> bool {
    let Some(index) = gather.fields.get_index_of(field.name()) else { return false };
    let fits = match field.voice.digits() {
        Some(lengths) => lengths.contains(&1),
        None => field.has_rule || !gather.reader.is_free_text(index),
    };
    let value = gather.reader.read_keys(index, reply.text(), scope.caller()).into_value();
    fits && value.is_ok_and(|value| scope.quietly(|scope| field.bounds.check(&value, scope)).is_ok())
}

/// "Back" answers "Front or back?", and "one minute" answers "How many minutes?".
fn is_asked_for(request: &LineRequest, reply: &Utterance, field: &Field) -> bool {
    let is_named = |at: &usize| !reply.class(*at).is_number();
    let words: Vec<usize> = request.core.clone().filter(is_named).collect();
    let is_short = match request.kind {
        _ if request.extent == Extent::Ambiguous => true,
        RepairKind::Back => request.core.len() == 1,
        RepairKind::Wait => request.core.len() == 2 && words.len() == 1,
        _ => false,
    };
    is_short
        && (field.spec.kind != FieldType::Boolean || request.extent == Extent::Ambiguous)
        && back::mentions(&words, reply, &format!("{} {}", field.name(), field.spec.prompt)) > 0
}

/// What the reply would give the fields.
fn findings(gather: &Gather, asked: &Field, reply: &Utterance, scope: &mut FlowScope) -> Vec<Finding> {
    let (standings, asked) = (standings(gather, scope), gather.fields.get_index_of(asked.name()));
    let situation = Situation { standings: &standings, asked, corrections: gather.corrections, digressing: false };
    let mut findings = gather.reader.read(reply, situation, scope.caller());
    findings.retain(|finding| !matches!(finding.verdict, Verdict::Rejected { .. }));
    findings
}

/// A value outranks a request unless it was read from the request's own words.
fn outranks(finding: &Finding, request: &LineRequest, reply: &Utterance, gather: &Gather) -> bool {
    let Some(field) = gather.field(finding.field) else { return false };
    let words = reply.span_of(finding.words.clone());
    let is_outside = |span: &TokenSpan| words.end <= span.start || span.end <= words.start;
    let is_sure = !matches!(finding.verdict, Verdict::Doubtful { .. });
    match (field.spec.kind, request.extent) {
        _ if names_option(finding, request, reply, gather) => true,
        // "Okay, hold on" is no consent.
        (FieldType::Boolean, _) => false,
        (FieldType::Text, extent) => extent != Extent::Whole,
        (_, Extent::Ambiguous) if !gather.reader.is_free_text(finding.field) => is_sure,
        _ if !gather.reader.is_free_text(finding.field) => is_outside(&request.words),
        // A short text could be any words. "Manager" may be a job and "ten minutes" a delay, but "I'm done" is no name.
        (_, Extent::Ambiguous) => {
            is_sure
                && matches!(request.kind, RepairKind::Person | RepairKind::Wait)
                && !gather.reader.is_own_name(finding.field)
        }
        // After "hang on", a name is an answer and a remark is not.
        (_, Extent::Part) => {
            let is_content = reply.language().word_kind(reply.word(words.start)) == WordKind::Content;
            let is_name = reply.is_digits(words.start) || (reply.is_capitalised(words.start) && is_content);
            request.kind == RepairKind::Wait && is_name && is_outside(&request.clause)
        }
        (_, Extent::Whole) => false,
    }
}

/// Whether the author has made the request's words an answer: as an option, a table's entry or a word of a regex.
fn names_option(finding: &Finding, request: &LineRequest, reply: &Utterance, gather: &Gather) -> bool {
    let Some(spec) = gather.field(finding.field).map(|field| &field.spec) else { return false };
    let (words, said) =
        (reply.span_of(finding.words.clone()), reply.text().get(finding.words.clone()).unwrap_or_default());
    let mut regexes = spec.rule.iter().chain(spec.pattern.as_ref().map(|pattern| &pattern.regex));
    let is_listed = !spec.options.is_empty()
        || spec.table.is_some()
        || regexes.any(|regex| regex.as_str().to_lowercase().contains(&said.to_lowercase()));
    let covers_core = words.start <= request.core.start && request.core.end <= words.end;
    // An option called "agent" takes "speak to an agent". One called "check" does not take "let me check".
    let asks_the_same = || {
        let own = reply.language().line_request(&Utterance::in_language(said, reply.language()));
        request.kind != RepairKind::Wait && own.is_some_and(|own| own.kind == request.kind)
    };
    is_listed && (covers_core || asks_the_same())
}
