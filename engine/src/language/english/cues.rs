//! The words around a value that say which field it is for.

use super::lexicon;
use super::{clause, party};
use crate::language::interface::{Counted, Direction, Movement, TokenSpan, Utterance, back};

/// How far back in its clause a word may say which end of a period a day is.
const DIRECTION_REACH: usize = 14;

/// The part of a word that its inflections share: "leaves", "leaving" and "leave" give "leav".
pub(super) fn stem(word: &str) -> &str {
    let without = |word: &'_ str, ending| word.strip_suffix(ending).map(str::len).filter(|&kept| kept >= 3);
    let cut = |word, endings: &[&'static str]| {
        let kept = endings.iter().find_map(|&ending| without(word, ending));
        kept.and_then(|kept| str::get(word, ..kept)).unwrap_or(word)
    };
    let singular = if word.ends_with("ss") { word } else { cut(word, &["'s", "s"]) };
    cut(singular, &["ing", "ed", "e"])
}

word_list! {
    /// Words that any question may hold, whatever it asks for.
    pub(super) is_generic:
    "want" "like" "need" "prefer" "preferred" "plan" "planning" "get" "give" "tell" "say" "make" "take" "use" "go"
    "going" "find" "look" "looking" "search" "book" "booking" "reserve" "reservation" "enter" "provide" "choose"
    "select" "works" "best" "user" "kind" "up" "out" "s"
}

word_list! { is_person:
    "people" "person" "guest" "adult" "passenger" "traveler" "traveller" "rider" "diner" "visitor" "attendee" "member"
    "participant" "pax" "folk" "ppl" "individual" "seat" "ticket" "party" "group"
}

pub(super) fn counted(word: &str) -> Option<Counted> {
    Some(match word.strip_suffix('s').unwrap_or(word) {
        _ if party::is_child(word) => Counted::Children,
        "room" | "suite" => Counted::Rooms,
        "bed" | "bedroom" | "br" => Counted::Beds,
        "bath" | "bathroom" | "washroom" | "restroom" => Counted::Baths,
        "bag" | "suitcase" | "luggage" | "baggage" => Counted::Bags,
        "star" | "rating" | "rated" => Counted::Stars,
        "stop" | "layover" | "stopover" => Counted::Stops,
        "minute" => Counted::Minutes,
        "hour" => Counted::Hours,
        "day" | "night" => Counted::Days,
        "week" => Counted::Weeks,
        "month" => Counted::Months,
        "year" => Counted::Years,
        singular if is_person(singular) || party::is_counted_adult(word) => Counted::People,
        _ => return None,
    })
}

pub(super) fn is_counted(word: &str) -> bool {
    counted(word).is_some()
}

/// What the words after a number say it counts: "3 nights", "two more bus tickets", "four of us".
pub(super) fn counted_after(reply: &Utterance, end: usize) -> Option<Counted> {
    let is_in_party = reply.is(end, "in") && matches!(reply.word(end + 2), "party" | "group");
    if is_in_party || reply.phrase(end, "of us").is_some() {
        return Some(Counted::People);
    }
    let start = reply.skip(end, "-");
    // A hyphen makes one word of two: "2 non-smoking rooms".
    let is_compound = reply.is(start + 1, "-") && reply.is_glued(start + 1) && reply.is_glued(start + 2);
    let is_noun = |&at: &usize| lexicon::may_be_noun(reply, at) || (is_compound && at == start + 1);
    (start..start + 3 + usize::from(is_compound)).take_while(is_noun).find_map(|at| counted(reply.word(at)))
}

/// What the words before a number suggest it counts: "a party of 4", "a table for two", "make the rooms 3".
pub(super) fn counted_before(reply: &Utterance, number: &TokenSpan, clause_start: usize) -> Option<Counted> {
    if reply.any_phrase(back(number.start, 2), &["party of", "group of", "family of"]).is_some() {
        return Some(Counted::People);
    }
    if lexicon::may_be_noun(reply, number.end) {
        return None;
    }
    let start = number.start - usize::from(matches!(reply.word_before(number.start), "just" | "only"));
    match (reply.word(back(start, 2)), reply.word_before(start)) {
        ("stay" | "staying", "for") => Some(Counted::Days),
        (_, "for") | ("we", "are") | (_, "we're") => Some(Counted::People),
        _ => (clause_start..start).rev().take(3).find_map(|at| counted(reply.word(at))),
    }
}

/// Whether "for" leads to the value, so that it may as well be a time as a head count.
pub(super) fn follows_for(reply: &Utterance, at: usize) -> bool {
    reply.word_before(at) == "for"
}

word_list! { pub(super) is_street:
    "street" "st" "avenue" "ave" "road" "rd" "boulevard" "blvd" "drive" "lane" "way" "court" "place" "square" "highway"
    "parkway" "terrace" "circle" "plaza"
}

/// Whether a number belongs to a name or an address: "Terminal 2", "40 Mill Road".
pub(super) fn is_part_of_name(reply: &Utterance, number: &TokenSpan) -> bool {
    let is_name =
        |at: usize| reply.is_capitalised(at) && lexicon::may_be_noun(reply, at) && !is_counted(reply.word(at));
    let before = back(number.start, 1);
    let follows_name = is_name(before) && reply.is_word(back(before, 1)) && !reply.is_capitalised(before - 1);
    let is_address = is_name(number.end)
        && (reply.word(number.start).len() > 2 || (1..4).any(|ahead| is_street(reply.word(number.end + ahead))));
    (follows_name && !lexicon::may_be_noun(reply, number.end)) || is_address || reply.word_before(number.start) == "#"
}

/// The direction that this token gives, if it is "from" or "to".
pub(super) fn direction_at(reply: &Utterance, at: usize) -> Option<Direction> {
    match reply.word(at) {
        "from" => Some(Direction::From),
        "to" => Some(Direction::To),
        _ => None,
    }
}

/// The direction given by "from" or "to" directly before a value. The "to" of "change it to" gives none.
pub(super) fn direction_before(reply: &Utterance, at: usize, clause_start: usize) -> Option<Direction> {
    let at = at - usize::from(matches!(reply.word_before(at), "the" | "my"));
    match reply.word_before(at) {
        "from" => Some(Direction::From),
        "to" if clause::speaks_of_change(reply, clause_start.max(at.saturating_sub(DIRECTION_REACH))..at) => None,
        "to" | "until" | "till" | "til" | "through" | "thru" => Some(Direction::To),
        _ => None,
    }
}

/// Whether a value follows a "to" whose object is named, as in "move the money to", and not "change that to".
pub(super) fn follows_transfer(reply: &Utterance, at: usize) -> bool {
    let at = at - usize::from(matches!(reply.word_before(at), "the" | "my"));
    reply.word_before(at) == "to" && !matches!(reply.word_before(at - 1), "it" | "that" | "change" | "switch")
}

pub(super) fn movement_at(reply: &Utterance, at: usize) -> Option<Movement> {
    let has_particle = |particle| (1..=3).any(|ahead| reply.is(at + ahead, particle));
    Some(match stem(reply.word(at)) {
        "check" => match reply.word(reply.skip(at + 1, "-")) {
            "in" | "into" => Movement::Start,
            "out" => Movement::End,
            _ => return None,
        },
        "start" | "begin" | "beginn" | "checkin" | "pickup" | "pick" | "collect" | "outbound" | "onward" => {
            Movement::Start
        }
        "drop" | "dropp" if has_particle("off") => Movement::End,
        "back" if !reply.holds(at.saturating_sub(2)..at, &["push", "move", "put", "set"]) => Movement::End,
        "return" | "checkout" | "dropoff" | "end" | "ending" | "finish" | "inbound" | "until" | "till" | "til"
        | "untill" => Movement::End,
        "leav" | "depart" | "departur" => Movement::Leave,
        "arriv" | "arrival" => Movement::Arrive,
        _ => return None,
    })
}

/// The nearest movement in the words that lead to a value. A return flight also leaves, so an end outweighs leaving.
pub(super) fn movement_before(reply: &Utterance, lead: TokenSpan) -> Option<Movement> {
    let mut movements = lead.rev().take(DIRECTION_REACH).filter_map(|at| movement_at(reply, at));
    match movements.next()? {
        Movement::Leave | Movement::Arrive if movements.any(|earlier| earlier == Movement::End) => Some(Movement::End),
        nearest => Some(nearest),
    }
}

/// The movement named after a value: "the 3rd is my check-in", "Friday for the return".
pub(super) fn movement_after(reply: &Utterance, end: usize) -> Option<Movement> {
    let is_link = |at: &usize| matches!(reply.word(*at), "is" | "will" | "be" | "as" | "for" | "my" | "the" | "our");
    let at = (end..end + 5).find(|at| !is_link(at)).filter(|&at| at > end)?;
    movement_at(reply, at)
}

/// Whether a number stands as in "for 2", and is not the first of "for 6 or 7pm".
pub(super) fn is_head_count(reply: &Utterance, number: &TokenSpan) -> bool {
    follows_for(reply, number.start) && !matches!(reply.word(number.end), "or" | "to" | "-")
}
