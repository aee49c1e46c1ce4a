//! The open-class words that may stand beside a value without changing it.
//!
//! These lists only ever make a reading sure. A word that is missing from them costs a read-back, never a wrong value.

use super::{cues, lexicon, yes_no};
use crate::language::interface::Utterance;

word_list! {
    /// Verbs of wanting, choosing, saying and arranging.
    is_base_verb:
    "want" "wanna" "need" "like" "love" "prefer" "enjoy" "fancy" "wish" "hope" "choose" "chose" "pick" "select" "take"
    "get" "got" "give" "gimme" "make" "made" "book" "reserve" "order" "buy" "bought" "purchase" "rent" "hire" "use" "try"
    "find" "search" "look" "see" "watch" "hear" "listen" "play" "check" "show" "tell" "told" "say" "said" "mean" "meant"
    "think" "thought" "guess" "reckon" "suppose" "believe" "consider" "go" "going" "gonna" "went" "come" "came" "arrive"
    "leave" "left" "depart" "return" "travel" "fly" "ride" "drive" "stay" "visit" "attend" "eat" "dine" "drink" "meet"
    "start" "begin" "end" "finish" "schedule" "reschedule" "set" "put" "add" "change" "switch" "move" "update" "shift"
    "send" "sent" "pay" "paid" "transfer" "withdraw" "deposit" "request" "call" "ring" "deliver" "collect" "keep" "stick"
    "doing" "manage" "suit" "fit" "seat" "bring" "expect" "plan" "arrange" "confirm" "interest" "decide" "proceed"
    "continue" "speak" "talk" "help" "know" "let" "head" "land" "reach" "live" "press" "enter" "email" "mail" "contact"
    "write" "message" "using" "having" "being" "require" "suggest" "recommend" "join" "happen" "born" "grab" "serve"
    "cancel" "met" "locate" "desire" "list" "consult" "intend" "aim" "opt" "settle" "afford" "spend" "borrow" "lend"
    "donate" "tip" "weigh" "measure" "feel" "figure" "imagine" "wonder" "ask" "agree" "accept" "appreciate" "crave"
    "adore" "pop" "squeeze" "pencil" "inspect" "view" "tour" "board" "catch" "wire" "share"
    "realise" "realize" "remember" "notice" "seek" "favour" "favor" "trying" "flew" "took" "gave" "saw" "ate" "felt"
    "anticipate" "lean" "browse" "explore" "refer" "splurge" "embark" "upgrade" "initiate" "star" "direct"
    "stream" "cast" "commence" "obtain" "secure" "specify" "provide" "modify" "accommodate"
}

word_list! {
    /// Nouns for what is being arranged, and for kinds of value.
    is_base_noun:
    "table" "reservation" "appointment" "ticket" "room" "slot" "trip" "flight" "bus" "train" "car" "cab" "taxi"
    "delivery" "event" "class" "account" "balance" "card" "option" "choice" "one" "type" "kind" "size" "colour" "color"
    "style" "version" "thing" "stuff" "something" "anything" "related" "food" "meal" "lunch" "dinner" "breakfast" "brunch"
    "date" "day" "time" "place" "number" "name" "total" "amount" "payment" "session" "service" "morning" "afternoon"
    "evening" "night" "restaurant" "hotel" "movie" "address" "fare" "price" "cost" "budget" "departure" "arrival" "pickup"
    "booth" "spot" "availability" "party" "group" "answer" "preference" "favourite" "favorite" "fan"
    "tier" "level" "package" "membership" "section" "department" "team" "office" "branch" "area" "model" "brand" "flavour"
    "flavor" "mobile" "phone" "cell" "convenience" "category" "similar" "method" "desk" "line" "store" "shop" "station" "terminal" "cabin" "money" "cash" "fund"
    "film" "flick" "title" "genre" "song" "music" "airline" "journey" "vehicle" "apartment" "property" "cuisine"
    "bar" "garden" "patio" "terrace" "window" "lunchtime" "dinnertime" "opening" "timing" "showtime" "attraction"
}

word_list! { is_harmless_adverb:
    "approx" "already" "still" "even" "today" "anyway" "sometime" "anytime" "ideal" "sharp" "ish" "altogether" "together"
    "early" "late" "later" "next" "up" "back" "most" "first" "asap" "ta" "whenever" "soon" "cheers" "thx" "plz" "mate" "sir" "always" "myself"
    "tonight" "otherwise" "overall" "somewhere" "anywhere" "both" "nearby" "inside" "outside" "indoors" "outdoors" "home"
}

word_list! {
    /// Adjectives that commend a thing and leave it the thing that it is.
    pub(super) is_commending:
    "local" "skilled" "qualified" "licensed" "experienced" "decent" "reputable" "reliable" "professional" "competent"
    "funny" "affordable" "roomy" "spacious" "comfy" "popular" "tasty"
}

word_list! { is_favourable: "best" "better" "possible" "free" "available" "convenient" "ready" "happy" "keen" "open" "fun"
"able" "willing" "glad" "eager" "excited" "easiest" "easier" "doable" "handy" "preferable" "grand" "delicious" "delighted" "smashing" "marvellous" "fab" "amazing"
"suitable" "promising" "swell" "suffice" "sufficient" "adequate" "fabulous" "superb" "optimal" "appropriate" "comfortable" "partial" }

/// Whether the word or the form that it is an inflection of passes the test.
fn in_any_form(word: &str, test: fn(&str) -> bool) -> bool {
    let stem = cues::stem(word);
    let undoubled = || {
        stem.char_indices()
            .next_back()
            .and_then(|(last, letter)| stem.get(..last).filter(|rest| rest.ends_with(letter)))
    };
    test(word) || (stem != word && (test(stem) || undoubled().is_some_and(test) || test(&format!("{stem}e"))))
}

pub(super) fn is_verb(word: &str) -> bool {
    in_any_form(word, is_base_verb)
}

pub(super) fn is_noun(word: &str) -> bool {
    in_any_form(word, is_base_noun)
}

word_list! {
    /// Adverbs that say how sure the speaker is. Others may grade the word after them: "extremely large".
    pub(super) is_of_certainty:
    "definitely" "certainly" "absolutely" "surely" "obviously" "clearly" "honestly" "ideally" "hopefully" "possibly"
    "likely" "simply" "usually" "normally" "mostly" "mainly" "generally" "specifically" "particularly" "personally"
    "naturally" "totally" "currently" "kindly" "basically" "finally"
}

pub(super) fn is_adverb(word: &str) -> bool {
    let is_negative =
        matches!(word, "hardly" | "barely" | "scarcely" | "rarely" | "unlikely" | "sadly" | "unfortunately");
    let has_ending = word.len() > 4 && word.ends_with("ly") && !matches!(word, "family" | "slightly" | "italy");
    is_harmless_adverb(word) || (has_ending && !is_negative)
}

pub(super) fn is_known(word: &str) -> bool {
    is_adverb(word) || is_verb(word) || is_noun(word)
}

/// Whether the word speaks well of a value. "Friday would work" does, and "Friday I work" does not.
pub(super) fn approves(reply: &Utterance, at: usize) -> bool {
    match reply.word(at) {
        "work" => {
            !lexicon::is_subject(reply.word_before(at))
                && !matches!(reply.word_before(at), "to" | "at" | "have" | "got")
        }
        _ if matches!(reply.word_before(at), "hardly" | "barely" | "scarcely" | "less" | "least") => false,
        "mind" => reply.word_before(at) == "in",
        "trick" => reply.word_before(at) == "the",
        "turn" => reply.is(at + 1, "up"),
        "problem" | "trouble" => reply.word_before(at) == "no",
        word => is_favourable(word) || yes_no::praises(word) || yes_no::agrees(word),
    }
}
