//! The words at the heart of each request.

use crate::language::interface::RepairKind::{Back, Help, Person, Repeat, Stop, Wait};
use crate::language::interface::Utterance;
use crate::language::shared::requests::CoreShape::{
    About, Alone, Ambiguous, Closed, Closing, FromStart, Resume, RunsOn, WithObject,
};
use crate::language::shared::requests::Patterns;

word_list! { pub(super) is_negation:
    "not" "never" "cannot" "don't" "dont" "didn't" "didnt" "can't" "cant" "couldn't" "couldnt" "won't" "wont" "doesn't"
    "doesnt" "isn't" "isnt" "wasn't" "wasnt" "haven't" "havent" "wouldn't" "shouldn't" "ain't"
}

word_list! { is_person:
    "operator" "agent" "human" "person" "representative" "rep" "someone" "somebody" "anyone" "anybody" "advisor" "adviser"
    "manager" "supervisor" "staff" "receptionist" "reception" "assistant" "associate" "employee" "colleague" "specialist"
    "people" "humans" "agents" "operators" "representatives" "team" "support" "service" "services" "care" "desk"
    "man" "woman" "lady" "boss" "consultant" "clerk" "attendant" "sales" "secretary"
}

word_list! {
    /// What stands between a verb and the person that it asks for.
    describes_person:
    "a" "an" "the" "your" "some" "one" "of" "real" "live" "actual" "living" "proper" "human" "customer" "service"
    "support" "member" "front" "help" "damn" "bloody" "freaking" "fucking"
}

word_list! { pub(super) is_moment:
    "moment" "moments" "mo" "sec" "secs" "second" "seconds" "minute" "minutes" "min" "mins" "tick" "ticks" "jiffy"
}

word_list! { is_machine: "machine" "robot" "bot" "computer" "recording" "ai" "chatbot" "system" }

word_list! { is_hedge: "really" "quite" "even" "actually" "exactly" "too" "entirely" "totally" "fully" "very" "so" }

word_list! { is_pointer: "that" "it" "this" "those" "them" "all" "the" "last" "bit" "part" "question" "options" "choices" "me" }

/// The patterns that may follow a first word, longest first.
/// A word in capitals is a class: see [`is_in_class`].
pub(super) fn patterns(first: &str) -> Patterns {
    match first {
        // To hear it again.
        "repeat" | "repeating" | "rephrase" | "restate" | "replay" => &[
            ("that|it|yourself|those", Repeat, RunsOn),
            ("the|your last? question|message|options|choices|menu|list|sentence", Repeat, RunsOn),
            ("", Repeat, Closed),
        ],
        "say" | "saying" | "read" | "tell" | "ask" | "play" | "hear" | "run" | "send" => &[
            ("through|over? POINTER* out|back|by|past? me? again", Repeat, RunsOn),
            ("through|over? POINTER* out|back|by|past? me? one more time", Repeat, RunsOn),
            ("through|over? POINTER* once more|again", Repeat, RunsOn),
            ("POINTER* a? bit|little? more? slower|slowly|louder", Repeat, Closed),
            ("me? the|my|your options|choices", Help, Closed),
            ("me more", Help, Closed),
            ("what", Repeat, Alone),
        ],
        "come" => &[("again", Repeat, Closed)],
        "pardon" => &[("me?", Repeat, Alone)],
        "beg" => &[("your? pardon", Repeat, Closed)],
        "sorry" | "huh" | "eh" => &[("", Repeat, Alone)],
        "excuse" => &[("me", Repeat, Alone)],
        "once" => &[("more|again", Repeat, Closed)],
        "missed" => &[("that|it|what", Repeat, Closed), ("the last|first? question|bit|part|options", Repeat, Closed)],
        "breaking" | "broke" | "cutting" | "cut" => &[("up|out", Repeat, Ambiguous)],
        "lost" => &[("you", Repeat, RunsOn), ("it", Help, Ambiguous)],
        "line" | "line's" | "signal" | "connection" => {
            &[("is|was? HEDGE* bad|terrible|poor|crackly|breaking up?", Repeat, Ambiguous)]
        }
        "slow" => &[("down", Repeat, Closed)],
        "slower" | "louder" => &[("", Repeat, Ambiguous)],
        "again" => &[("please", Repeat, Alone), ("", Repeat, Ambiguous)],
        "you" | "you're" | "youre" => &[
            ("have|just|keep? went|gone|going quiet|silent|faint", Repeat, Closed),
            ("still there", Repeat, Closed),
            ("are|were|just|keep? breaking|broke|cutting|cut up|out", Repeat, RunsOn),
            ("what", Repeat, Alone),
        ],
        "what" | "what's" | "whats" | "what'd" | "what're" | "which" => &[
            ("ANY ANY? do|can you|i have|offer|accept|take|choose|pick|get from?", Help, Closed),
            ("ANY ANY? are|is there|available", Help, Closed),
            ("are|were the ANY options|choices|answers", Help, Closed),
            ("is? that|this supposed|meant to mean", Help, Closed),
            ("are you asking|looking for", Help, Closed),
            ("was|is? that|it again?", Repeat, Closed),
            ("was|is|were? the|your last? question", Repeat, Closed),
            ("did|were|was|are|do? it? you|u just? say|said|saying|ask|asked|asking", Repeat, Closed),
            ("was|were the NUMBER|first|second|third|last one|option|choice|bit|part", Repeat, Closed),
            ("do|does|did? you|that|this|it HEDGE? mean|means", Help, WithObject),
            ("are|were|is? all? the|my|your? other|available? options|choices|alternatives", Help, RunsOn),
            ("can|should|do|shall|must|could i say|do|choose|pick|answer|enter|type|put|press", Help, Closed),
            ("am|do i supposed|meant|need|have to say|do|enter|type|answer|press|put", Help, Closed),
            ("can i choose|pick|select from", Help, Closed),
            ("do you need|want|have|offer|accept from?", Help, Closed),
            ("ones|kinds|types are|do there|you", Help, Closed),
            ("kind|sort|type of answer|thing", Help, Closed),
            ("is? available", Help, Closed),
            ("format", Help, Closed),
            ("now?", Repeat, Alone),
        ],

        // For a moment.
        "hang" => &[("on|about|tight", Wait, RunsOn), ("up", Stop, Closed)],
        "hold" => &[
            ("on|up|tight", Wait, RunsOn),
            ("the|your|that line|phone|horses|thought", Wait, RunsOn),
            ("", Wait, Closed),
        ],
        "wait" | "waiting" | "holding" | "pause" | "standby" | "brb" => &[("up?", Wait, Closed)],
        "bear" | "bare" => &[("with me|us", Wait, RunsOn)],
        "stay" => &[("on the line|phone", Wait, Closed), ("there|with", Wait, Closed)],
        "checking" | "thinking" | "looking" => &[("", Wait, Alone)],
        "stand" => &[("by", Wait, Closed)],
        "be" => &[("right back|with", Wait, Closed), ("back in", Wait, Closed)],
        "give" | "gimme" => &[
            ("me|us a little? bit|while", Wait, Closed),
            ("me|us? just? a|NUMBER few|couple? of? more? MOMENT", Wait, RunsOn),
            ("up", Stop, Closed),
        ],
        "just" => &[
            ("a|one MOMENT", Wait, RunsOn),
            ("checking|looking|thinking|getting|finding|grabbing|fetching", Wait, WithObject),
        ],
        "a" | "one" | "1" | "two" | "2" | "half" | "another" => &[
            ("hand", Help, Closed),
            ("more time", Repeat, Closed),
            ("a? few|couple? of? more? moment|moments|mo|sec|secs|second|seconds|tick|ticks|jiffy", Wait, Closed),
            ("a? few|couple? of? more? minute|min", Wait, Closed),
            ("few|couple? of? minutes|mins", Wait, Ambiguous),
        ],
        "moment" | "sec" => &[("", Wait, Alone)],
        "more" | "some" => &[("more? time", Wait, Closed)],
        "let" | "lemme" => &[
            ("me|us? just? go? and? quickly|double? check|look|find|see|think|search|fetch|grab|ask", Wait, WithObject),
            ("me|us? just? go? and? get|pull|dig|open|put my|the|it|that|this|out|up", Wait, WithObject),
            ("me|us? just? go? and? have|take|get a look|think|pen|pencil", Wait, WithObject),
        ],
        "i'm" | "im" | "am" | "still" => &[
            ("just|still? checking|thinking|searching|fetching", Wait, Closed),
            ("just|still? looking|getting|finding for? my|it|that", Wait, WithObject),
            ("just|still? looking", Wait, Closed),
            ("trying to find|remember|think", Wait, WithObject),
            ("HEDGE* confused|lost|stuck|unsure", Help, Closed),
            ("done|finished|leaving|out here?", Stop, Ambiguous),
            ("back|ready|here", Repeat, Resume),
        ],
        "need" | "have" | "got" | "gotta" | "must" | "i'll" | "better" => &[
            ("just? to? just? go? and? check|find|look|fetch|grab|get my|it|that", Wait, RunsOn),
            ("just? to? just? go? and? check|look|think", Wait, Closed),
            ("to? go back", Back, About),
            ("to? go|run|leave|dash now?", Stop, Closed),
            ("DESCRIBES* manager|supervisor|someone|somebody|receptionist", Person, Closed),
            ("it", Repeat, Resume),
        ],

        // For help.
        "help" | "assistance" => &[("me? out?", Help, Closed)],
        "options" | "choices" | "instructions" => &[("", Help, Closed)],
        "list" => &[("the|my|your options|choices", Help, Closed)],
        "explain" | "clarify" | "elaborate" => &[("", Help, Closed)],
        "dunno" | "idk" | "unsure" => &[("", Help, RunsOn)],
        "no" => &[("idea|clue", Help, RunsOn)],
        "forget" | "forgot" | "forgotten" => &[
            ("about? it|this|that|everything", Stop, Closed),
            ("the whole thing", Stop, Closed),
            ("my|the|what|which", Help, RunsOn),
            ("", Help, Closed),
        ],
        "how" => &[("does this|it|that work", Help, Closed), ("do|should i answer|say|enter|find|know", Help, RunsOn)],
        "where" => &[("do|can|would|will i find|get", Help, WithObject), ("were|was we|i", Repeat, Closed)],
        "beats" => &[("me", Help, Closed)],
        "who" => &[("knows", Help, Closed), ("am i speaking|talking to|with", Help, Closed)],
        "bad" | "terrible" | "poor" => &[("line|signal|connection", Repeat, Ambiguous)],
        "next" => &[("question", Help, Closed)],
        "example" => &[("", Help, Closed)],
        "such" => &[("as", Help, Alone)],

        // To go back.
        "go" | "going" | "step" | "take" | "move" | "jump" | "skip" => &[
            ("that|it back", Back, Closed),
            ("me|us|a? step? back to the start|beginning|top", Back, FromStart),
            ("me|us|a|one? step|question? back", Back, About),
            ("to the previous|last", Back, About),
            ("over|through POINTER* again", Repeat, Closed),
            ("away", Stop, Closed),
            ("on|ahead", Repeat, Resume),
        ],
        "back" => &[
            ("up a|one? step|question?", Back, Closed),
            ("a|one step|question?", Back, Closed),
            ("to", Back, About),
            ("", Back, Alone),
        ],
        "previous" => &[("question|step", Back, Closed), ("", Back, Alone)],
        "return" => &[("to the previous|last question|step|one", Back, Closed)],
        "last" => &[("question", Back, Alone)],
        "undo" | "rewind" | "backtrack" => &[("", Back, Closed)],
        "scratch" | "scrap" | "strike" => &[("that", Back, Ambiguous)],
        "start" | "begin" => {
            &[("all? over|again", Back, FromStart), ("from the? start|beginning|scratch|top", Back, FromStart)]
        }
        "main" => &[("menu", Back, FromStart)],
        "restart" => &[("", Back, Ambiguous)],
        "wrong" | "incorrect" | "mistake" | "typo" | "misspoke" | "misheard" | "mistyped" | "misspelled"
        | "misspelt" => &[("", Back, About)],
        "made" => &[("an error", Back, About)],
        "messed" | "mixed" => &[("that|it? up", Back, About)],
        "to" | "i" | "me" => &[("correct my|the|that|what|an|something", Back, About)],
        "change" | "fix" | "redo" | "amend" | "edit" => &[("my|the|that|what|an|something", Back, About)],

        // For a person.
        "transferred" | "connected" => {
            &[("to|with DESCRIBES* PERSON being|member|else?", Person, RunsOn), ("", Person, Ambiguous)]
        }
        "speak" | "talk" | "chat" | "deal" | "through" => &[
            ("directly? to|with DESCRIBES* PERSON being|member|else?", Person, RunsOn),
            ("to you later|soon", Stop, Closed),
            ("up|slower|louder", Repeat, Closed),
            ("more slowly|clearly", Repeat, Closed),
        ],
        "transfer" | "connect" | "put" | "pass" | "switch" | "hand" | "forward" | "patch" | "get" => &[
            ("me|us|my|this call? through|over|on? to|with DESCRIBES* PERSON being|member|else?", Person, RunsOn),
            ("me|us DESCRIBES* PERSON being|member|else?", Person, RunsOn),
            ("DESCRIBES* PERSON on the? line|phone?", Person, Closed),
            ("to DESCRIBES* agent|operator|human|representative|advisor|adviser", Person, Closed),
            ("me|us through", Person, Closed),
            ("POINTER* again", Repeat, Closed),
            ("me out of? here|this", Stop, Closed),
            ("my call", Person, Closed),
            ("me", Person, Alone),
        ],
        "want" | "like" | "prefer" => {
            &[("DESCRIBES* manager|supervisor|someone|somebody|receptionist", Person, Closed), ("what", Help, Alone)]
        }
        "real" | "live" | "actual" => &[("DESCRIBES* PERSON being?", Person, RunsOn)],
        "operator" | "agent" | "human" | "representative" | "rep" | "advisor" | "adviser" | "person" => &[
            ("being? i can|could speak|talk to|with", Person, RunsOn),
            ("being|agent|operator|person?", Person, Closed),
        ],
        "manager" | "supervisor" | "receptionist" | "reception" => &[("", Person, Ambiguous)],
        "front" | "tech" | "technical" => &[("desk|support", Person, Ambiguous)],
        "escalate" => &[("", Person, Closed)],
        "customer" => &[("service|services|support|care agent|representative|rep?", Person, Closed)],
        "member" => &[("of the|your? staff|team", Person, Closed)],
        "anyone" | "anybody" | "someone" | "somebody" => &[
            ("there|else? i can|could speak|talk to|with", Person, RunsOn),
            ("real|human", Person, Closed),
            ("", Person, Ambiguous),
        ],

        // To stop.
        "goodbye" | "bye" | "byebye" | "cheerio" => &[("bye? for? now?", Stop, Closing)],
        "good" => &[("-? bye", Stop, Closing), ("night", Stop, Alone)],
        "see" => &[("you|ya later?", Stop, Closed)],
        "stop" | "quit" | "exit" | "abort" | "disconnect" => &[("the|this? CALL?", Stop, Closed)],
        "end" | "terminate" | "finish" | "close" | "cancel" => {
            &[("the|this? CALL", Stop, Closed), ("the whole thing", Stop, Closed), ("", Stop, Ambiguous)]
        }
        "hanging" => &[("up", Stop, Closed)],
        "enough" => &[("", Stop, Ambiguous)],
        "nevermind" => &[("", Stop, Closed)],
        "leave" => &[("it", Stop, Ambiguous), ("me alone", Stop, Closed)],
        "call" | "ring" | "try" => &[
            ("you? back|again later|tomorrow", Stop, Closed),
            ("you? later", Stop, Ambiguous),
            ("you? back|again? another|some other? time", Stop, Closed),
        ],
        "changed" => &[("my mind", Stop, Ambiguous)],

        "carry" | "keep" => &[("on|going", Repeat, Resume)],
        "continue" | "ready" | "resume" | "proceed" => &[("", Repeat, Resume)],
        "found" => &[("it", Repeat, Resume)],

        "never" => &[("mind", Stop, Closed)],
        _ if is_negation(first) => &[
            ("HEDGE* ready|yet ready? yet?", Wait, Ambiguous),
            ("hang up", Wait, Closed),
            ("go anywhere|away", Wait, Closed),
            ("HEDGE* get it", Help, Closed),
            ("have it|that|one on? me? to? hand?", Help, Ambiguous),
            ("tell|telling you", Help, Closed),
            ("interested", Stop, Ambiguous),
            ("want|need this|it anymore?", Stop, Ambiguous),
            ("HEDGE* catch|hear|get POINTER|you|what|a|any", Repeat, RunsOn),
            ("HEDGE* catch|hear|listening", Repeat, Closed),
            ("HEDGE* make that|it out", Repeat, Closed),
            ("HEDGE* know|understand|remember|recall|follow|sure|certain", Help, RunsOn),
            ("a clue", Help, Closed),
            ("make any? sense", Help, Closed),
            ("HEDGE* right|correct", Back, About),
            ("what i said|meant", Back, About),
            ("mean", Back, About),
            ("want|wish|like? to? talk|speak|talking|speaking? to|with? a|an|this|the? MACHINE", Person, Closed),
            ("want|wish to continue|proceed", Stop, Closed),
            ("want|wish to go|carry on", Stop, Closed),
            ("want|wish to do this anymore|any? more?", Stop, Closed),
            ("bother", Stop, Ambiguous),
        ],
        _ => &[],
    }
}

pub(super) fn is_in_class(reply: &Utterance, at: usize, class: &[u8]) -> bool {
    let word = reply.word(at);
    match class {
        b"PERSON" => is_person(word),
        b"DESCRIBES" => describes_person(word),
        b"MACHINE" => is_machine(word),
        b"ANY" => reply.is_letters(at) && !matches!(word, "was" | "did" | "time"),
        b"CALL" => matches!(word, "call" | "chat" | "conversation" | "session" | "everything"),
        b"MOMENT" => is_moment(word),
        b"POINTER" => is_pointer(word),
        b"HEDGE" => is_hedge(word),
        b"NUMBER" => reply.class(at).is_number(),
        _ => false,
    }
}
