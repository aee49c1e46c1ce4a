//! The words for people who are named one by one: "me, my wife and two kids".

use super::{Parsed, cues, everyday, lexicon};
use crate::language::interface::{Candidate, Utterance};
use crate::language::shared::party::{PartyMember, PartyWords, UNCOUNTED, Who, whole_number};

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

pub(super) const WORDS: PartyWords = PartyWords {
    member: |reply, found, at, follows_joiner| MemberSearch { reply, found }.member(at, follows_joiner),
    may_add_someone,
    is_verb: |word| lexicon::is_auxiliary(word) || everyday::is_verb(word),
    joiners: JOINERS,
    adding: &["and", "plus"],
    including: &["including", "whom", "which"],
    adults: &["adult", "adults"],
    further: &["adult", "adults", "more", "other"],
    whole_parties: &["guests", "parents"],
    bringing: &["with", "bringing", "bring", "taking"],
    speaker_alone: &["i", "i'm", "i'll", "i'd"],
    not_alone: &["we", "we're", "us", "for", "people", "adults"],
    subject: "i",
    with: "with",
    couples: "couples",
};

fn may_add_someone(reply: &Utterance, at: usize) -> bool {
    let word = reply.word(at);
    matches!(word, "maybe" | "perhaps" | "probably")
        || (lexicon::may_be_noun(reply, at) && !everyday::is_known(word) && !cues::is_counted(word))
}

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

pub(super) fn is_companion(word: &str) -> bool {
    names_companion(singular(word)) && singular(word) != "couple"
}

pub(super) fn is_counted_adult(word: &str) -> bool {
    names_adult(singular(word)) || matches!(singular(word), "grownup" | "grown")
}

struct MemberSearch<'a> {
    reply: &'a Utterance<'a>,
    found: &'a [Candidate],
}

impl MemberSearch<'_> {
    /// A noun needs a number or a determiner before it, unless it `follows_joiner`: "my son and daughter".
    fn member(&self, at: usize, follows_joiner: bool) -> Option<PartyMember> {
        let reply = self.reply;
        let word = reply.word(at);
        if matches!(word, "me" | "myself" | "i") {
            return Some(PartyMember {
                span: at..at + 1,
                count: 1.0,
                who: Who::Speaker,
                is_owned: false,
                has_noun: true,
            });
        }
        let is_owner = |word| matches!(word, "my" | "our" | "his" | "her" | "their");
        let is_one = matches!(word, "a" | "an" | "another");
        let start = at + usize::from(is_owner(word) || is_one || matches!(word, "the" | "some" | "both"));
        let (number, start) =
            whole_number(self.found, start).map_or((None, start), |(number, end)| (Some(number), end));
        let is_relative = names_companion(word) && (reply.is(at + 1, ",") || reply.is(at + 1, "and"));
        if start == at && !follows_joiner && !is_relative {
            return None;
        }
        let is_of_own = reply.is(start, "of") && is_owner(reply.word(start + 1));
        let is_owned = is_owner(word) || is_of_own;
        let member = |end, count, who, has_noun| Some(PartyMember { span: at..end, count, who, is_owned, has_noun });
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
