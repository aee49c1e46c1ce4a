//! The answer to a read-back: a yes, a no, a change to one part, or another value.

use std::ops::Range;

use super::answer::read_keys;
use super::ask::standings;
use super::effects::ReplyEffects;
use super::evidence::{next_best, set_verdict, weigh};
use super::policy::{ValueSource, is_faint, next_transcript_says};
use super::proposal::{Proposal, ProposalOrigin, ReadBack};
use super::unsettled::Unsettled;
use crate::expr::Scope;
use crate::language::{Doubt, Reason, Wording};
use crate::program::{Field, Gather};
use crate::run::heard::Medium;
use crate::run::variables::{FlowScope, Writer};
use crate::time::Moment;
use crate::turn::Traced;
use crate::understand::{FieldType, Finding, Format, Part, Rest, Situation, Utterance, Verdict, YesNo, yes_or_no_key};
use crate::value::Value;

pub(crate) const ACCEPT: &str = "inference_confirmation.accept";
pub(crate) const DECLINE: &str = "inference_confirmation.decline";

/// What may trail a no without being a value, in characters: the "it" of "that's not it".
const LONGEST_TAG: usize = 3;

/// What a reply to a [`ReadBack`] comes to.
pub(super) enum Decision {
    Decided(ReplyEffects),
    AskAgain(ReadBack),
    /// As `AskAgain`, at the cost of one of the step's attempts.
    FailedAttempt(ReadBack),
}

/// A yes or no, in words, by a key or by one of the two buttons. `field` is the one that the question is about.
///
/// A yes that may have been misheard is neither: its confidence is low, or the next best transcript is a no.
pub(crate) fn yes_or_no(reply: &Utterance, medium: &Medium, field: Option<&Field>, scope: &FlowScope) -> Option<YesNo> {
    let bare = |yes| YesNo { yes, rest: 0..0 };
    match medium {
        Medium::Words => {
            let is_unsure = || is_faint(field, scope) || next_transcript_says(false, scope);
            scope.language().yes_or_no(reply).filter(|answer| !(answer.yes && is_unsure()))
        }
        Medium::Keys => yes_or_no_key(reply.text()).map(bare),
        Medium::Button(id) => Some(bare(&**id == ACCEPT)),
    }
}

/// A reply to a read-back, read but not yet acted on.
struct Reply<'g> {
    gather: &'g Gather,
    /// The field of the first value, with its index.
    field: (usize, &'g Field),
    yes: Option<bool>,
    /// The bytes after the yes or no.
    rest: Range<usize>,
    findings: Vec<Finding>,
}

pub(super) fn answer(
    asked: ReadBack,
    gather: &Gather,
    words: &Utterance,
    medium: &Medium,
    unsettled: &mut Unsettled,
    scope: &mut FlowScope,
) -> Decision {
    let Some((first, (index, _, field))) =
        asked.pending.first().and_then(|it| Some((it.clone(), gather.fields.get_full(&it.field)?)))
    else {
        return Decision::Decided(ReplyEffects::forgiving());
    };
    let answer = yes_or_no(words, medium, Some(field), scope);
    let (yes, rest) = answer.map_or((None, 0..words.text().len()), |answer| (Some(answer.yes), answer.rest));
    let mut reply = Reply { gather, field: (index, field), yes, rest, findings: Vec::new() };
    match medium {
        Medium::Words => {
            reply.skip_further_noes(words.text(), scope);
            reply.read(words.text(), asked.origin, scope);
            reply.find_yes_beside_other_values(&asked, words, scope);
        }
        Medium::Keys if yes.is_none() => reply.findings.push(read_keys(gather, (index, field), words.text(), scope)),
        Medium::Keys | Medium::Button(_) => {}
    }
    match asked.origin {
        ProposalOrigin::Inferred => reply.about_inferred(asked, unsettled, scope),
        ProposalOrigin::NearEntry => reply.about_entry(asked, unsettled, scope),
        ProposalOrigin::Answer | ProposalOrigin::Volunteered | ProposalOrigin::NextBest => {
            reply.about_heard(asked, &first, words, unsettled, scope)
        }
    }
}

impl Reply<'_> {
    /// The second half of "no, no" and of "no, that's not it" is no new value.
    fn skip_further_noes(&mut self, text: &str, scope: &FlowScope) {
        if self.yes != Some(false) || self.field.1.spec.kind == FieldType::Boolean {
            return;
        }
        let rest = scope.tokenise(text.get(self.rest.clone()).unwrap_or_default());
        if let Some(further) =
            scope.language().yes_or_no(&rest).filter(|_| rest.text().starts_with(char::is_alphabetic))
            && !further.yes
            && rest
                .text()
                .get(further.rest)
                .is_some_and(|after| after.chars().count() <= LONGEST_TAG && !after.contains(char::is_numeric))
        {
            self.rest.start = self.rest.end;
        }
    }

    /// Finds the values in the words after the yes or no.
    fn read(&mut self, text: &str, origin: ProposalOrigin, scope: &mut FlowScope) {
        let (reader, (index, _), start) = (&self.gather.reader, self.field, self.rest.start);
        let Some(rest) = text.get(self.rest.clone()).filter(|rest| !rest.is_empty()) else { return };
        // Free text would take any words at all, so it gets only those after a no, those that look like a name, and
        // those that will be read back in their turn.
        let is_name = reader.format(index, scope.caller()) == Some(Format::PersonName)
            || (rest.starts_with(char::is_uppercase) && reader.is_proper(index, scope.caller()));
        let is_read_back_again =
            self.yes.is_none() && !matches!(origin, ProposalOrigin::Inferred | ProposalOrigin::NearEntry);
        let digressing = self.yes != Some(false) && !is_name && !is_read_back_again;
        let standings = standings(self.gather, scope);
        let situation =
            Situation { standings: &standings, asked: Some(index), corrections: self.gather.corrections, digressing };
        self.findings = reader.read(&scope.tokenise(rest), situation, scope.caller());
        for finding in &mut self.findings {
            finding.words = start + finding.words.start..start + finding.words.end;
        }
    }

    /// "Yes, on Friday" is a yes to a question about a count, once Friday is known to be for a field that is still open.
    fn find_yes_beside_other_values(&mut self, asked: &ReadBack, words: &Utterance, scope: &FlowScope) {
        let is_for_other = |finding: &Finding| {
            let name = self.gather.field(finding.field).map(Field::name);
            name.is_some_and(|name| {
                !scope.variables.has_value(name) && asked.pending.iter().all(|it| it.field != *name)
            })
        };
        if self.yes.is_some() || self.findings.is_empty() || !self.findings.iter().all(is_for_other) {
            return;
        }
        // Said in the question too, those values do not count as a change to it.
        let values = self.findings.iter().filter_map(|finding| words.text().get(finding.words.clone()));
        let question = values.chain([words.question()]).collect::<Vec<_>>().join(". ");
        let reply = scope.tokenise(words.text()).answering(&question);
        self.yes = yes_or_no(&reply, &Medium::Words, Some(self.field.1), scope).and_then(|it| it.yes.then_some(true));
    }

    /// Whether the finding gives the value that was read back for its field. None if it gives no value for such a field.
    fn agrees(&self, finding: &Finding, asked: &ReadBack) -> Option<bool> {
        let name = self.gather.field(finding.field)?.name();
        let proposal = asked.pending.iter().find(|proposal| proposal.field == *name)?;
        match &finding.verdict {
            Verdict::Either(..) => Some(false),
            verdict => verdict.value().map(|value| value.loosely_equals(&proposal.value)),
        }
    }

    /// "Yes, on Friday" does not confirm Thursday.
    fn contradicts(&self, asked: &ReadBack) -> bool {
        self.findings.iter().any(|finding| self.agrees(finding, asked) == Some(false))
    }

    /// "No, not lemon" and "no, lemon is wrong" name the value that is refused.
    fn drop_repeats(&mut self, asked: &ReadBack) {
        let findings = std::mem::take(&mut self.findings);
        self.findings = findings.into_iter().filter(|finding| self.agrees(finding, asked) != Some(true)).collect();
    }

    /// Applies what the reply gives, other than a yes or no.
    fn apply(mut self, mut effects: ReplyEffects, unsettled: &mut Unsettled, scope: &mut FlowScope) -> Decision {
        self.findings.retain(|finding| !matches!(finding.verdict, Verdict::Rejected { .. }));
        if !self.findings.is_empty() {
            effects.take_findings(self.gather, self.findings, ValueSource::of_message(scope), unsettled, scope);
        }
        Decision::Decided(effects)
    }

    fn accept(mut self, asked: ReadBack, writer: Writer, unsettled: &mut Unsettled, scope: &mut FlowScope) -> Decision {
        let mut effects = ReplyEffects::forgiving();
        for proposal in asked.pending {
            let Some((index, _, field)) = self.gather.fields.get_full(&proposal.field) else { continue };
            self.findings.retain(|finding| finding.field != index);
            effects.accept(field, proposal, writer, scope);
        }
        self.apply(effects, unsettled, scope)
    }

    fn about_inferred(mut self, asked: ReadBack, unsettled: &mut Unsettled, scope: &mut FlowScope) -> Decision {
        let contradicts = self.contradicts(&asked);
        if self.yes.is_none() && !contradicts && !asked.unclear {
            scope.trace(Traced::InferenceDecision { decision: "unresolved" });
            return Decision::AskAgain(ReadBack { unclear: true, ..asked });
        }
        let fields = asked.pending.iter().map(|proposal| proposal.field.clone()).collect();
        if self.yes == Some(true) && !contradicts {
            scope.trace(Traced::InferenceDecision { decision: "accept" });
            scope.trace(Traced::InferenceAccepted { fields });
            return self.accept(asked, Writer::System, unsettled, scope);
        }
        scope.trace(Traced::InferenceDecision { decision: "decline" });
        scope.trace(Traced::InferenceRejected { fields });
        self.drop_repeats(&asked);
        self.apply(ReplyEffects::forgiving(), unsettled, scope)
    }

    fn about_entry(mut self, asked: ReadBack, unsettled: &mut Unsettled, scope: &mut FlowScope) -> Decision {
        if self.yes == Some(false) {
            self.drop_repeats(&asked);
        }
        self.findings.retain(|finding| !matches!(finding.verdict, Verdict::Near(_)));
        let field = self.field.1.name().clone();
        match (self.findings.iter().find_map(|finding| self.agrees(finding, &asked)), self.yes) {
            (None, None) => Decision::FailedAttempt(asked),
            (Some(true), _) | (None, Some(true)) => {
                scope.trace(Traced::EntryAccepted { field });
                self.accept(asked, Writer::User, unsettled, scope)
            }
            (Some(false), _) | (None, Some(false)) => {
                scope.trace(Traced::EntryRejected { field });
                self.apply(ReplyEffects::forgiving(), unsettled, scope)
            }
        }
    }

    fn about_heard(
        mut self,
        asked: ReadBack,
        proposed: &Proposal,
        words: &Utterance,
        unsettled: &mut Unsettled,
        scope: &mut FlowScope,
    ) -> Decision {
        let ((index, field), name) = (self.field, &proposed.field);
        let in_words = ValueSource::of_message(scope) == ValueSource::Words;
        let mended = (in_words && !self.rest.is_empty()).then(|| self.mended(&proposed.value, words, scope)).flatten();
        let is_unchanged =
            |mended: &Verdict| mended.value().map_or(self.yes == Some(true), |it| it.loosely_equals(&proposed.value));
        let only_repeats_part = mended.as_ref().is_some_and(is_unchanged);
        if only_repeats_part {
            self.findings.retain(|finding| finding.field != index);
        }
        let mended = mended.filter(|_| !only_repeats_part);
        let is_refused = self.yes == Some(false) || mended.is_some() || self.contradicts(&asked);
        let answered = |decision| Traced::ReadBackAnswered { field: name.clone(), decision };
        if self.yes == Some(true) && !is_refused {
            scope.trace(answered("yes"));
            let decision = self.accept(asked, Writer::User, unsettled, scope);
            // The step's `ON_INPUT` must test the answer to the field, and not this yes.
            scope.heard.set_text(as_answer(&proposed.value, scope).into());
            return decision;
        }
        if is_refused {
            unsettled.heard_mut(name).refuse(&proposed.value);
            self.drop_repeats(&asked);
        }
        let mut effects = ReplyEffects::of_answer(Some(field));
        if let Some(verdict) = mended {
            scope.trace(answered("mended"));
            self.findings.retain(|finding| finding.field == index);
            set_verdict(&mut self.findings, index, words.text(), verdict);
            return self.apply(effects, unsettled, scope);
        }
        if self.takes_new_answer(words.text(), &mut effects, unsettled, scope) {
            scope.trace(answered("replaced"));
            return self.apply(effects, unsettled, scope);
        }
        scope.trace(answered(if is_refused { "no" } else { "unclear" }));
        if is_refused {
            match next_best(field, unsettled.heard_mut(name), &proposed.value, scope) {
                Some(next) => effects.read_back(
                    Proposal::new(field, &next, None, scope),
                    ProposalOrigin::NextBest,
                    "next_best",
                    unsettled,
                    scope,
                ),
                None => effects.reject(name, Reason::Refused, scope),
            }
        } else if asked.unclear || words.text().is_empty() {
            effects.reject(name, Reason::Unsure, scope);
        } else {
            effects.mark_changed();
            unsettled.queue(ReadBack { unclear: true, ..asked }, true);
        }
        self.apply(effects, unsettled, scope)
    }

    /// The value with the one part changed that the reply speaks of.
    fn mended(&self, value: &Value, words: &Utterance, scope: &FlowScope) -> Option<Verdict> {
        let (reader, (index, field)) = (&self.gather.reader, self.field);
        let doubtful = |value| Verdict::Doubtful { value, before_conversion: None, why: Doubt::SoundAlike };
        let by_part = || reader.mend(index, value, words, scope.caller()).map(doubtful);
        let moment = value.revealed().as_text().filter(|_| field.spec.kind == FieldType::DateTime);
        let Some(moment) = moment.and_then(|text| Moment::parse(text, scope.now())) else { return by_part() };
        // "No, at eight" keeps the day, and "no, Saturday" keeps the time.
        let by_half = || {
            let rest = scope.tokenise(words.text().get(self.rest.clone())?);
            match reader.complete(index, &Part::of_moment(moment), &rest, scope.caller())? {
                Verdict::Valid { value, .. } => Some(doubtful(value)),
                Verdict::Rejected { .. } => None,
                verdict => Some(verdict),
            }
        };
        let own = self.findings.iter().find(|finding| finding.field == index)?;
        let gives_time = matches!(&own.verdict, Verdict::Part(part) if part.missing() != Rest::Time);
        if gives_time { by_half() } else { by_part().or_else(by_half) }
    }

    /// Whether the reply answers the field afresh, wholly or in part. If it does not, the evidence stays as it was.
    fn takes_new_answer(
        &mut self,
        text: &str,
        effects: &mut ReplyEffects,
        unsettled: &mut Unsettled,
        scope: &mut FlowScope,
    ) -> bool {
        let (index, field) = self.field;
        let own = |findings: &[Finding]| findings.iter().position(|finding| finding.field == index);
        if own(&self.findings).is_some() && ValueSource::of_message(scope) == ValueSource::Words {
            let (before, language) = (unsettled.clone(), scope.language());
            let without_no = |text: &String| {
                let rest = language.yes_or_no(&scope.tokenise(text)).and_then(|answer| text.get(answer.rest));
                rest.unwrap_or(text).to_owned()
            };
            let alternatives: Vec<_> =
                scope.heard.message().iter().flat_map(|it| &it.alternatives).map(without_no).collect();
            // Spaces take the place of the no, so that the findings still point at their words.
            let text = " ".repeat(self.rest.start) + text.get(self.rest.clone()).unwrap_or_default();
            if let Some(missing) =
                weigh(self.gather, self.field, (&text, &alternatives), &mut self.findings, unsettled, scope)
            {
                effects.ask_for_rest(field, missing, unsettled, scope);
                return true;
            }
            self.findings.retain(|finding| !matches!(finding.verdict, Verdict::Rejected { .. }));
            if own(&self.findings).is_none() {
                *unsettled = before;
            }
        }
        let own =
            self.findings.iter_mut().find(|it| it.field == index && !matches!(it.verdict, Verdict::Rejected { .. }));
        let Some(own) = own else { return false };
        // Any remark reads as free text, so that is never stored unasked here.
        if let (Verdict::Valid { value, .. }, true) = (&own.verdict, self.gather.reader.is_free_text(index)) {
            own.verdict = Verdict::Doubtful { value: value.clone(), before_conversion: None, why: Doubt::UnknownWord };
        }
        true
    }
}

/// A value as the user might have typed it.
fn as_answer(value: &Value, scope: &FlowScope) -> String {
    match value.revealed() {
        Value::Bool(yes) => scope.language().word(Wording::YesOrNo(*yes)),
        value => value.printed().into(),
    }
}
