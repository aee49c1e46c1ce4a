//! Adds up people who are named one by one: "me, my wife and two kids".

use super::{Parsed, TokenTest, WordTest, Words};
use crate::language::interface::*;

/// No party is named in more parts, which also keeps the search linear.
const MOST_MEMBERS: usize = 16;

/// Stands for a number of people that was not said: "the kids".
pub(crate) const UNCOUNTED: f64 = f64::NAN;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Who {
    Speaker,
    /// A number with no noun, or with one that fits anybody: "3", "3 people".
    Anyone,
    Adult,
    Child,
    /// Someone who is named by their tie to the speaker.
    Companion,
    Pet,
    /// A name, or a noun that may not be a person's.
    Unknown,
}

pub(crate) struct PartyMember {
    pub(crate) span: TokenSpan,
    pub(crate) count: f64,
    pub(crate) who: Who,
    /// It has "my" or "our".
    pub(crate) is_owned: bool,
    pub(crate) has_noun: bool,
}

pub(crate) struct PartyWords {
    /// The people that are named from this token on, among these values. The flag says that a joiner stands before it.
    pub(crate) member: fn(&Utterance, &[Candidate], usize, bool) -> Option<PartyMember>,
    /// Whether a word after a joiner, which names nobody that is known, may still be a person.
    pub(crate) may_add_someone: TokenTest,
    pub(crate) is_verb: WordTest,
    pub(crate) joiners: Words,
    /// The joiners that can add someone in a later sentence.
    pub(crate) adding: Words,
    /// Leads to people who have been counted already.
    pub(crate) including: Words,
    pub(crate) adults: Words,
    /// Shows that a number adds to the ones before it, and does not restate them.
    pub(crate) further: Words,
    /// Companions whose number leaves nobody out.
    pub(crate) whole_parties: Words,
    pub(crate) bringing: Words,
    /// Shows that it is the speaker alone who brings them.
    pub(crate) speaker_alone: Words,
    pub(crate) not_alone: Words,
    /// The speaker as the subject of a verb.
    pub(crate) subject: &'static str,
    pub(crate) with: &'static str,
    pub(crate) couples: &'static str,
}

impl PartyWords {
    /// Replaces the numbers in each list of people with their sum.
    pub(crate) fn add_up(&self, reply: &Utterance, found: &mut Vec<Candidate>, head_count: HeadCount) {
        let search = PartySearch { words: self, reply, found };
        let (mut totals, mut parties, mut has_stray, mut at) = (Vec::new(), Vec::<TokenSpan>::new(), false, 0);
        while at < reply.len() {
            let (members, is_cut) = search.members(at);
            let (Some(first), Some(last)) = (members.first(), members.last()) else {
                at += 1;
                continue;
            };
            at = last.span.end;
            // "4 people, 3 adults and a baby" gives the total, and then its parts.
            let is_total = first.who == Who::Anyone
                && !reply.holds(first.span.clone(), self.adults)
                && !search.joiner(first.span.end).1;
            let is_included = reply.is_any(back(first.span.start, 1), self.including)
                && head_count == HeadCount::Total
                && first.span.start > 1;
            if is_total && members.len() > 1 {
                at = first.span.end;
            } else if is_included {
                parties.push(first.span.start..at);
            } else if let Some((speaker, fit)) = search.as_party(&members) {
                let fit = if is_cut { Fit::Doubtful(Doubt::UnknownWord) } else { fit };
                parties.push(first.span.start..at);
                // In "my wife and I will come with our twins" the speaker has been counted.
                let speaker = if totals.is_empty() { speaker } else { 0.0 };
                totals.extend(sums(&members, speaker, head_count).map(|total| Candidate { fit, ..total }));
            } else {
                // In "two adults. Oh, and my son" someone is added who is in no list.
                let is_added =
                    reply.is_any(back(first.span.start, 1), self.adding) && !reply.is(first.span.start, self.subject);
                let is_someone = matches!(first.who, Who::Speaker | Who::Adult | Who::Child | Who::Companion);
                // "3 friends" may or may not count the speaker.
                let is_company = first.who == Who::Companion
                    && first.count > 1.0
                    && !reply.holds(first.span.clone(), self.whole_parties);
                has_stray |= is_cut || is_company || (is_added && is_someone && head_count == HeadCount::Total);
            }
        }
        found.retain(|candidate| {
            parties
                .get(parties.partition_point(|party| party.end <= candidate.span.start))
                .is_none_or(|party| party.start > candidate.span.start)
        });
        // A stated number makes up for a party that cannot be counted.
        if found.iter().any(|candidate| matches!(candidate.meaning, Meaning::Amount(_, Some(Counted::People)))) {
            totals.retain(|total| !matches!(total.meaning, Meaning::Amount(amount, _) if amount.value.is_nan()));
        }
        found.append(&mut totals);
        found.sort_by_key(|candidate| candidate.span.start);
        for candidate in found.iter_mut().filter(|_| has_stray) {
            if matches!(
                candidate.meaning,
                Meaning::Amount(Amount { is_money: false, .. }, None | Some(Counted::People))
            ) {
                candidate.fit = Fit::Doubtful(Doubt::UnknownWord);
            }
        }
    }
}

/// The party's total, or one for its adults and one for its children. `speaker` is 1 if the speaker is implied.
fn sums(members: &[PartyMember], speaker: f64, head_count: HeadCount) -> impl Iterator<Item = Candidate> {
    let sum = move |counted| {
        let is_apart = |member: &PartyMember| head_count == HeadCount::AdultsAndChildren && member.who == Who::Child;
        let own = || members.iter().filter(move |member| is_apart(member) == (counted == Counted::Children));
        let value =
            own().map(|member| member.count).sum::<f64>() + if counted == Counted::People { speaker } else { 0.0 };
        let span = match head_count {
            HeadCount::Total => own().next()?.span.start..own().next_back()?.span.end,
            // The speaker who brings only children has no words of their own, so the last word stands for them.
            HeadCount::AdultsAndChildren => {
                own().next().map(|first| first.span.start..first.span.start + 1).or_else(|| {
                    members
                        .last()
                        .filter(|last| value > 0.0 && last.span.len() > 1)
                        .map(|last| last.span.end - 1..last.span.end)
                })?
            }
        };
        Some(Candidate::new(span, Meaning::Amount(Amount { value, is_money: false, unit: None }, Some(counted))))
    };
    [Counted::People, Counted::Children].into_iter().filter_map(sum)
}

struct PartySearch<'a> {
    words: &'a PartyWords,
    reply: &'a Utterance<'a>,
    found: &'a [Candidate],
}

impl PartySearch<'_> {
    /// The list of people that starts here, and whether something that may be a person was left off its end.
    fn members(&self, at: usize) -> (Vec<PartyMember>, bool) {
        let reply = self.reply;
        let Some(first) = (self.words.member)(reply, self.found, at, false)
            .filter(|first| !matches!(first.who, Who::Unknown | Who::Pet))
        else {
            return (Vec::new(), false);
        };
        let (mut end, is_led_by_number) =
            (first.span.end, matches!(first.who, Who::Anyone | Who::Adult) && !first.is_owned);
        let mut members = vec![first];
        while members.len() < MOST_MEMBERS {
            let (start, is_joined) = self.joiner(end);
            let Some(next) = (self.words.member)(reply, self.found, start, start > end) else {
                let is_vague = (self.words.may_add_someone)(reply, start);
                let is_cut = is_joined && is_vague && members.len() > 1 && !reply.is(start - 1, self.words.with);
                return (members, is_cut);
            };
            let has_speaker = members.iter().any(|member| member.who == Who::Speaker);
            let is_restated = next.who == Who::Anyone && !reply.holds(next.span.clone(), self.words.further);
            let is_listed = (start > end
                || members.last().is_some_and(|last| last.has_noun) && reply.class(start).is_number())
                && !is_restated;
            // In "4 people and I would like a booth" a new sentence starts.
            let has_verb =
                (self.words.is_verb)(reply.word(next.span.end)) || reply.class(next.span.end) == Class::Negation;
            let is_subject =
                reply.is(start, self.words.subject) && (!is_joined || is_led_by_number) && reply.is_word(next.span.end);
            let may_be_subject = next.is_owned && has_verb && is_led_by_number;
            if !(is_joined || is_listed) || is_subject || (next.who == Who::Speaker && has_speaker) {
                break;
            }
            if may_be_subject || (next.who == Who::Unknown && !has_speaker && !next.is_owned) {
                return (members, is_joined && (may_be_subject || reply.class(start).is_number()));
            }
            end = next.span.end;
            members.push(next);
        }
        (members, false)
    }

    /// Where the next member would start, and whether a word joins it on, rather than only a comma.
    fn joiner(&self, end: usize) -> (usize, bool) {
        let start = self.reply.skip(end, ",");
        self.reply.any_phrase(start, self.words.joiners).map_or((start, false), |start| (start, true))
    }

    /// Whether the members are a party, with the speaker if they are implied, and how sure its count is.
    fn as_party(&self, members: &[PartyMember]) -> Option<(f64, Fit)> {
        let (reply, first) = (self.reply, members.first()?);
        let has = |who| members.iter().any(|member| member.who == who);
        let is_company = matches!(first.who, Who::Companion | Who::Child) || first.is_owned;
        let is_brought =
            reply.is_any(back(first.span.start, 1), self.words.bringing) && is_company && !has(Who::Speaker);
        let earlier = first.span.start.saturating_sub(12)..first.span.start;
        let is_brought_by_speaker = is_brought
            && reply.holds(earlier.clone(), self.words.speaker_alone)
            && !reply.holds(earlier, self.words.not_alone);
        if !is_brought_by_speaker
            && ((members.len() < 2 && !reply.is(first.span.end - 1, self.words.couples))
                || members.iter().all(|member| !member.has_noun))
        {
            return None;
        }
        let may_lack_speaker = !has(Who::Speaker) && !is_brought_by_speaker && first.is_owned;
        // "4 people with 2 kids" may count the children among the four.
        let may_overlap = first.who == Who::Anyone
            && reply.is(first.span.end, self.words.with)
            && !reply.holds(first.span.clone(), self.words.adults);
        let fit = match () {
            _ if has(Who::Unknown) => Fit::Doubtful(Doubt::UnknownWord),
            _ if may_lack_speaker || may_overlap => Fit::Doubtful(Doubt::Convention),
            _ => Fit::Whole,
        };
        Some((f64::from(u8::from(is_brought_by_speaker)), fit))
    }
}

/// The whole number that starts here, unless it is part of another kind of value.
pub(crate) fn whole_number(found: &[Candidate], at: usize) -> Parsed<f64> {
    let candidate = covering(found, at).filter(|candidate| candidate.span.start == at)?;
    candidate.meanings().find_map(|meaning| match meaning {
        Meaning::Amount(amount, _) if !amount.is_money && amount.value.fract() == 0.0 => {
            Some((amount.value, candidate.span.end))
        }
        _ => None,
    })
}
