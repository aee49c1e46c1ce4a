//! The closed classes of English words.

use chrono::Weekday;

use crate::language::interface::{Class, Utterance, WordKind};

pub(super) fn classify(word: &str) -> Class {
    match word {
        _ if is_opener(word) => Class::Opener,
        _ if is_negation(word) || word.ends_with("n't") => Class::Negation,
        _ => cardinal(word.strip_suffix("ish").unwrap_or(word))
            .or_else(|| ordinal(word))
            .or_else(|| calendar_word(word))
            .unwrap_or(Class::Other),
    }
}

fn cardinal(word: &str) -> Option<Class> {
    Some(match word {
        "zero" | "nought" | "naught" => Class::Small(0),
        "one" => Class::Small(1),
        "two" => Class::Small(2),
        "three" => Class::Small(3),
        "four" => Class::Small(4),
        "five" => Class::Small(5),
        "six" => Class::Small(6),
        "seven" => Class::Small(7),
        "eight" => Class::Small(8),
        "nine" => Class::Small(9),
        "ten" => Class::Small(10),
        "eleven" => Class::Small(11),
        "twelve" => Class::Small(12),
        "thirteen" => Class::Small(13),
        "fourteen" => Class::Small(14),
        "fifteen" => Class::Small(15),
        "sixteen" => Class::Small(16),
        "seventeen" => Class::Small(17),
        "eighteen" => Class::Small(18),
        "nineteen" => Class::Small(19),
        "twenty" => Class::Tens(20),
        "thirty" => Class::Tens(30),
        "forty" | "fourty" => Class::Tens(40),
        "fifty" => Class::Tens(50),
        "sixty" => Class::Tens(60),
        "seventy" => Class::Tens(70),
        "eighty" => Class::Tens(80),
        "ninety" => Class::Tens(90),
        "hundred" => Class::Scale(2),
        "thousand" => Class::Scale(3),
        "lakh" | "lakhs" => Class::Scale(5),
        "million" => Class::Scale(6),
        "crore" | "crores" => Class::Scale(7),
        "billion" => Class::Scale(9),
        "trillion" => Class::Scale(12),
        _ => return None,
    })
}

fn ordinal(word: &str) -> Option<Class> {
    Some(Class::Ordinal(match word {
        "first" => 1,
        "second" => 2,
        "third" => 3,
        "fourth" => 4,
        "fifth" => 5,
        "sixth" => 6,
        "seventh" => 7,
        "eighth" => 8,
        "ninth" => 9,
        "tenth" => 10,
        "eleventh" => 11,
        "twelfth" => 12,
        "thirteenth" => 13,
        "fourteenth" => 14,
        "fifteenth" => 15,
        "sixteenth" => 16,
        "seventeenth" => 17,
        "eighteenth" => 18,
        "nineteenth" => 19,
        "twentieth" => 20,
        "thirtieth" => 30,
        _ => return None,
    }))
}

fn calendar_word(word: &str) -> Option<Class> {
    Some(match word {
        "january" | "jan" => Class::Month(1),
        "february" | "feb" => Class::Month(2),
        "march" | "mar" => Class::Month(3),
        "april" | "apr" => Class::Month(4),
        "may" => Class::Month(5),
        "june" | "jun" => Class::Month(6),
        "july" | "jul" => Class::Month(7),
        "august" | "aug" => Class::Month(8),
        "september" | "sep" | "sept" => Class::Month(9),
        "october" | "oct" => Class::Month(10),
        "november" | "nov" => Class::Month(11),
        "december" | "dec" => Class::Month(12),
        "monday" | "monday's" | "mon" => Class::Weekday(Weekday::Mon),
        "tuesday" | "tuesday's" | "tue" | "tues" => Class::Weekday(Weekday::Tue),
        "wednesday" | "wednesday's" | "wed" | "weds" => Class::Weekday(Weekday::Wed),
        "thursday" | "thursday's" | "thu" | "thur" | "thurs" => Class::Weekday(Weekday::Thu),
        "friday" | "friday's" | "fri" => Class::Weekday(Weekday::Fri),
        "saturday" | "saturday's" | "sat" => Class::Weekday(Weekday::Sat),
        "sunday" | "sunday's" | "sun" => Class::Weekday(Weekday::Sun),
        _ => return None,
    })
}

word_list! { is_opener:
    "a" "an" "the" "this" "next" "last" "coming" "upcoming" "following" "previous" "in" "within" "after" "day" "today"
    "today's" "tonight" "tonite" "tomorrow" "tomorrow's" "tomorow" "tommorow" "tommorrow" "tmrw" "tmr" "yesterday"
    "morning" "afternoon" "evening" "night" "noon" "midday" "midnight" "mid" "half" "quarter" "minus" "negative" "point"
    "dozen" "oh" "double" "triple" "christmas" "xmas" "new" "halloween" "valentine's" "valentines" "boxing" "saint" "st"
}

word_list! { is_negation:
    "not" "never" "cannot" "without" "except" "excluding" "neither" "nor"
    "dont" "doesnt" "didnt" "cant" "wont" "isnt" "arent" "wasnt" "wouldnt" "couldnt" "shouldnt" "havent"
}

word_list! { pub(super) is_filler:
    "um" "umm" "uh" "uhh" "er" "erm" "hm" "hmm" "hmmm" "ah" "oh" "well" "so" "hi" "hey" "hello" "ok" "okay" "alright"
    "sure" "yes" "yeah" "yep" "yup" "please" "pls" "thanks"
}

word_list! { pub(super) is_determiner:
    "a" "an" "the" "this" "that" "these" "those" "my" "your" "our" "his" "her" "their" "its" "some" "any" "each"
    "every" "another" "which" "either"
}

word_list! { pub(super) is_preposition:
    "in" "on" "at" "to" "from" "for" "of" "with" "by" "about" "around" "near" "into" "until" "till" "til" "through"
    "thru" "after" "before" "between" "under" "over" "as" "via" "during" "within" "than" "toward" "towards"
}

word_list! { pub(super) is_subject:
    "i" "i'm" "im" "i'd" "i'll" "i've" "we" "we're" "we'd" "we'll" "we've" "you" "you're" "you'd" "you'll" "it" "it's"
    "it'll" "that's" "thats" "that'll" "that'd" "there's" "they" "they're" "he" "he's" "she" "she's" "let's" "lets"
}

word_list! { pub(super) is_auxiliary:
    "is" "are" "am" "was" "were" "be" "been" "do" "does" "did" "have" "has" "had" "will" "would" "can" "could" "shall"
    "should" "might" "must"
}

word_list! { pub(super) is_question_word:
    "what" "what's" "whats" "why" "how" "how's" "who" "who's" "where" "where's" "when" "when's" "which"
}

word_list! { is_other_function_word:
    "and" "or" "but" "if" "because" "since" "though" "then" "also" "too" "just" "only" "now" "there" "here" "me" "us"
    "him" "them" "no" "not" "many" "much" "all" "very" "really" "actually" "instead" "maybe" "perhaps" "probably"
    "again" "thank" "sorry" "rather" "preferably" "plus" "including" "besides"
}

/// A word that carries grammar rather than a subject.
pub(super) fn is_function_word(word: &str) -> bool {
    is_determiner(word)
        || is_preposition(word)
        || is_subject(word)
        || is_auxiliary(word)
        || is_question_word(word)
        || is_other_function_word(word)
        || is_filler(word)
}

word_list! { pub(super) names_other_number:
    "order" "tracking" "reference" "ref" "ticket" "invoice" "parcel" "shipment" "serial" "booking" "confirmation" "imei" "iban"
    "policy" "claim" "case" "voucher" "barcode"
}

pub(super) fn word_kind(word: &str) -> WordKind {
    match word {
        _ if is_filler(word) => WordKind::Filler,
        "thank" | "you" | "and" | "sorry" | "actually" => WordKind::Courtesy,
        _ if is_function_word(word) => WordKind::Grammar,
        _ => WordKind::Content,
    }
}

word_list! {
    /// Words that often come straight after a value without being what it counts or names.
    pub(super) is_comment:
    "works" "work" "sounds" "suits" "seems" "looks" "fine" "good" "great" "sharp" "exactly" "ish" "total" "altogether"
    "onwards" "onward" "starting" "leaving" "returning" "departing" "going" "later" "early" "late"
}

/// Whether the token could be a noun that the word before it counts or describes.
pub(super) fn may_be_noun(reply: &Utterance, at: usize) -> bool {
    let word = reply.word(at);
    let is_open_class =
        reply.class(at) == Class::Other || matches!(word, "day" | "night" | "double" | "triple" | "new");
    is_open_class && !is_function_word(word) && !is_comment(word)
}
