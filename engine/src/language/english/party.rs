//! Adds up people who are named one by one: "me, my wife and two kids".

use super::lexicon;
use super::{Parsed, cues, everyday};
use crate::language::interface::{
    Amount, Candidate, Class, Counted, Doubt, Fit, HeadCount, Meaning, Span, Utterance, back, covering,
};

/// No party is named in more parts, which also keeps the search linear.
const MOST_MEMBERS: usize = 16;

/// Stands for a number of people that was not said: "the kids".
const UNCOUNTED: f64 = f64::NAN;

word_list! { names_child:
    "child" "kid" "kiddie" "kiddo" "infant" "baby" "toddler" "newborn" "son" "daughter" "boy" "girl" "teen" "teenager"
    "youngster" "minor" "grandchild" "grandkid" "grandson" "granddaughter" "stepson" "stepdaughter" "twin" "triplet"
}

word_list! { names_anyone: "person" "adult" "grownup" "passenger" "traveler" "traveller" "diner" "pax" "ppl" }

word_list! { names_adult: "man" "woman" "lady" "gentleman" "guy" "male" "female" "senior" "student" "pensioner" }

word_list! { names_companion:
    "wife" "husband" "partner" "spouse" "girlfriend" "boyfriend" "fiance" "fiancee" "fiancé" "fiancée" "hubby" "missus"
    "mother" "mom" "mum" "father" "dad" "parent" "brother" "sister" "sibling" "cousin" "aunt" "uncle" "niece" "nephew"
    "grandmother" "grandma" "granny" "nan" "grandfather" "grandpa" "grandad" "grandparent" "friend" "mate" "buddy" "pal"
    "colleague" "coworker" "boss" "client" "neighbor" "neighbour" "roommate" "flatmate" "companion" "carer" "assistant"
    "guest" "other" "couple"
}

word_list! { names_group: "family" "team" "crew" "class" "staff" "gang" }

word_list! { names_pet: "dog" "cat" "puppy" "pet" }

fn singular(word: &str) -> &str {
    match word {
        "people" => "person",
        "children" => "child",
        "grandchildren" => "grandchild",
        "men" => "man",
        "women" => "woman",
        "gentlemen" => "gentleman",
        "babies" => "baby",
        "ladies" => "lady",
        "buddies" => "buddy",
        "wives" => "wife",
        "families" => "family",
        "boss" | "class" | "missus" => word,
        _ => word.strip_suffix('s').unwrap_or(word),
    }
}

pub(super) fn is_child(word: &str) -> bool {
    // "2 twins" may be rooms.
    names_child(singular(word)) && singular(word) != "twin"
}

pub(super) fn is_counted_adult(word: &str) -> bool {
    names_adult(singular(word)) || matches!(singular(word), "grownup" | "grown")
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Who {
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

struct Member {
    span: Span,
    count: f64,
    who: Who,
    /// It has "my" or "our".
    is_owned: bool,
    has_noun: bool,
}

/// Replaces the numbers in each list of people with their sum.
pub(super) fn add_up(reply: &Utterance, found: &mut Vec<Candidate>, head_count: HeadCount) {
    let search = PartySearch { reply, found };
    let (mut totals, mut parties, mut has_stray, mut at) = (Vec::new(), Vec::<Span>::new(), false, 0);
    while at < reply.len() {
        let (members, is_cut) = search.members(at);
        let (Some(first), Some(last)) = (members.first(), members.last()) else {
            at += 1;
            continue;
        };
        at = last.span.end;
        // "4 people, 3 adults and a baby" gives the total, and then its parts.
        let is_total = first.who == Who::Anyone
            && !reply.holds(first.span.clone(), &["adult", "adults"])
            && !search.joiner(first.span.end).1;
        let is_included = reply.any_phrase(back(first.span.start, 1), &["including", "whom", "which"]).is_some()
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
                matches!(reply.word_before(first.span.start), "and" | "plus") && !reply.is(first.span.start, "i");
            let is_someone = matches!(first.who, Who::Speaker | Who::Adult | Who::Child | Who::Companion);
            // "3 friends" may or may not count the speaker.
            let is_company = first.who == Who::Companion
                && first.count > 1.0
                && !reply.holds(first.span.clone(), &["guests", "parents"]);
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
        if matches!(candidate.meaning, Meaning::Amount(Amount { is_money: false, .. }, None | Some(Counted::People))) {
            candidate.fit = Fit::Doubtful(Doubt::UnknownWord);
        }
    }
}

/// The party's total, or one for its adults and one for its children. `speaker` is 1 if the speaker is implied.
fn sums(members: &[Member], speaker: f64, head_count: HeadCount) -> impl Iterator<Item = Candidate> {
    let sum = move |counted| {
        let is_apart = |member: &Member| head_count == HeadCount::AdultsAndChildren && member.who == Who::Child;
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
    reply: &'a Utterance<'a>,
    found: &'a [Candidate],
}

impl PartySearch<'_> {
    /// The list of people that starts here, and whether something that may be a person was left off its end.
    fn members(&self, at: usize) -> (Vec<Member>, bool) {
        let reply = self.reply;
        let Some(first) = self.member(at, false).filter(|first| !matches!(first.who, Who::Unknown | Who::Pet)) else {
            return (Vec::new(), false);
        };
        let (mut end, is_led_by_number) =
            (first.span.end, matches!(first.who, Who::Anyone | Who::Adult) && !first.is_owned);
        let mut members = vec![first];
        while members.len() < MOST_MEMBERS {
            let (start, is_joined) = self.joiner(end);
            let Some(next) = self.member(start, start > end) else {
                let word = reply.word(start);
                let is_vague = matches!(word, "maybe" | "perhaps" | "probably")
                    || (lexicon::may_be_noun(reply, start) && !everyday::is_known(word) && !cues::is_counted(word));
                let is_cut = is_joined && is_vague && members.len() > 1 && !reply.is(start - 1, "with");
                return (members, is_cut);
            };
            let has_speaker = members.iter().any(|member| member.who == Who::Speaker);
            let is_restated =
                next.who == Who::Anyone && !reply.holds(next.span.clone(), &["adult", "adults", "more", "other"]);
            let is_listed = (start > end
                || members.last().is_some_and(|last| last.has_noun) && reply.class(start).is_number())
                && !is_restated;
            // In "4 people and I would like a booth" a new sentence starts.
            let has_verb = lexicon::is_auxiliary(reply.word(next.span.end))
                || reply.class(next.span.end) == Class::Negation
                || everyday::is_verb(reply.word(next.span.end));
            let is_subject = reply.is(start, "i") && (!is_joined || is_led_by_number) && reply.is_word(next.span.end);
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
        const JOINERS: &[&str] = &[
            "and also",
            "and then",
            "and of course",
            "and",
            "plus",
            "&",
            "+",
            "along with",
            "together with",
            "as well as",
            "with",
            "not including",
            "not counting",
            "excluding",
            "besides",
            "apart from",
            "in addition to",
        ];
        let start = self.reply.skip(end, ",");
        self.reply.any_phrase(start, JOINERS).map_or((start, false), |start| (start, true))
    }

    /// Whether the members are a party, with the speaker if they are implied, and how sure its count is.
    fn as_party(&self, members: &[Member]) -> Option<(f64, Fit)> {
        let (reply, first) = (self.reply, members.first()?);
        let has = |who| members.iter().any(|member| member.who == who);
        let is_company = matches!(first.who, Who::Companion | Who::Child) || first.is_owned;
        let is_brought = matches!(reply.word_before(first.span.start), "with" | "bringing" | "bring" | "taking")
            && is_company
            && !has(Who::Speaker);
        let earlier = first.span.start.saturating_sub(12)..first.span.start;
        let is_brought_by_speaker = is_brought
            && reply.holds(earlier.clone(), &["i", "i'm", "i'll", "i'd"])
            && !reply.holds(earlier, &["we", "we're", "us", "for", "people", "adults"]);
        if !is_brought_by_speaker
            && ((members.len() < 2 && !reply.is(first.span.end - 1, "couples"))
                || members.iter().all(|member| !member.has_noun))
        {
            return None;
        }
        let may_lack_speaker = !has(Who::Speaker) && !is_brought_by_speaker && first.is_owned;
        // "4 people with 2 kids" may count the children among the four.
        let may_overlap = first.who == Who::Anyone
            && reply.is(first.span.end, "with")
            && !reply.holds(first.span.clone(), &["adult", "adults"]);
        let fit = match () {
            _ if has(Who::Unknown) => Fit::Doubtful(Doubt::UnknownWord),
            _ if may_lack_speaker || may_overlap => Fit::Doubtful(Doubt::Convention),
            _ => Fit::Whole,
        };
        Some((f64::from(u8::from(is_brought_by_speaker)), fit))
    }

    /// A noun needs a number or a determiner before it, unless it `follows_joiner`: "my son and daughter".
    fn member(&self, at: usize, follows_joiner: bool) -> Option<Member> {
        let reply = self.reply;
        let word = reply.word(at);
        if matches!(word, "me" | "myself" | "i") {
            return Some(Member { span: at..at + 1, count: 1.0, who: Who::Speaker, is_owned: false, has_noun: true });
        }
        let is_owner = |word| matches!(word, "my" | "our" | "his" | "her" | "their");
        let is_one = matches!(word, "a" | "an" | "another");
        let start = at + usize::from(is_owner(word) || is_one || matches!(word, "the" | "some" | "both"));
        let (number, start) = self.number(start).map_or((None, start), |(number, end)| (Some(number), end));
        let is_relative = names_companion(word) && (reply.is(at + 1, ",") || reply.is(at + 1, "and"));
        if start == at && !follows_joiner && !is_relative {
            return None;
        }
        let is_of_own = reply.is(start, "of") && is_owner(reply.word(start + 1));
        let is_owned = is_owner(word) || is_of_own;
        let member = |end, count, who, has_noun| Some(Member { span: at..end, count, who, is_owned, has_noun });
        if let Some(end) =
            reply.any_phrase(reply.skip(start, "-"), &["year old", "year - old", "month old", "month - old"])
        {
            return member(
                self.noun(end).map_or(end, |(_, end)| end),
                1.0,
                if number < Some(18.0) { Who::Child } else { Who::Adult },
                true,
            );
        }
        if let Some((number, end)) = number.zip(reply.any_phrase(start, &["of us", "of them"])) {
            return member(end, number, Who::Anyone, true);
        }
        let start = if is_of_own { start + 2 } else { start };
        if let Some(((who, noun), end)) = self.noun(start) {
            let count = match (singular(noun), number) {
                _ if who == Who::Pet => 0.0,
                ("couple", _) if reply.is(end, "of") => UNCOUNTED,
                ("couple", number) => 2.0 * number.unwrap_or(1.0),
                (group, _) if names_group(group) => UNCOUNTED,
                (_, Some(number)) => number,
                (one, None) if one == noun => 1.0,
                ("parent" | "twin", None) => 2.0,
                ("triplet", None) => 3.0,
                _ => UNCOUNTED,
            };
            return member(end, count, who, true);
        }
        let is_noun = lexicon::may_be_noun(reply, start) && !everyday::is_verb(reply.word(start));
        match number {
            _ if cues::counted_after(reply, start).is_some() => None,
            Some(number) if reply.is(start, "more") => member(start + 1, number, Who::Anyone, false),
            Some(number) if !is_noun => member(start, number, Who::Anyone, false),
            _ if !is_noun || everyday::is_known(reply.word(start)) => None,
            Some(number) => member(start + 1, number, Who::Unknown, true),
            None if is_owned || is_one || reply.is_capitalised(start) => member(
                start + 1,
                if singular(reply.word(start)) == reply.word(start) || start == at { 1.0 } else { UNCOUNTED },
                Who::Unknown,
                true,
            ),
            None => None,
        }
    }

    /// The whole number that starts here, unless it is part of another kind of value.
    fn number(&self, at: usize) -> Parsed<f64> {
        let candidate = covering(self.found, at).filter(|candidate| candidate.span.start == at)?;
        candidate.meanings().find_map(|meaning| match meaning {
            Meaning::Amount(amount, _) if !amount.is_money && amount.value.fract() == 0.0 => {
                Some((amount.value, candidate.span.end))
            }
            _ => None,
        })
    }

    /// A noun for people, past up to two words that describe it.
    fn noun(&self, start: usize) -> Parsed<(Who, &str)> {
        let reply = self.reply;
        if let Some(end) =
            reply.any_phrase(start, &["little one", "little ones", "little people", "young one", "young ones"])
        {
            return Some(((Who::Child, reply.word(end - 1)), end));
        }
        if let Some(end) =
            reply.any_phrase(start, &["grown - ups", "grown ups", "grown - up", "grown up", "other half", "plus one"])
        {
            return Some(((Who::Adult, reply.word(end - 1)), end));
        }
        let who = |at: usize| match singular(reply.word(at)) {
            noun if names_child(noun) => Some(Who::Child),
            noun if names_anyone(noun) => Some(Who::Anyone),
            noun if names_adult(noun) => Some(Who::Adult),
            "other"
                if reply.is(at, "other")
                    && lexicon::may_be_noun(reply, at + 1)
                    && !everyday::is_verb(reply.word(at + 1)) =>
            {
                None
            }
            noun if names_companion(noun) || names_group(noun) => Some(Who::Companion),
            noun => names_pet(noun).then_some(Who::Pet),
        };
        let describes = |&at: &usize| {
            (lexicon::may_be_noun(reply, at) || reply.is(at, "-"))
                && (who(at).is_some() || !cues::is_counted(reply.word(at)))
        };
        let (at, who) = (start..start + 3).take_while(describes).find_map(|at| Some((at, who(at)?)))?;
        let end =
            reply.any_phrase(at + 1, &["in law", "- in - law", "tickets", "ticket", "seats", "seat"]).unwrap_or(at + 1);
        Some(((who, reply.word(at)), end))
    }
}
