//! Requests to the line, read by the shape of the clause.
//!
//! A request is a *core* ("say that again", "speak to someone") in a *frame* of words that only ask or hedge ("sorry,
//! could you just"). Any other word makes the clause about something else, unless the core may run on into a remark.
//! So "stop" is a request, and "bus stop", "stop my paper" and "don't stop" are not.

use super::{TokenTest, WordTest, Words};
use crate::language::interface::*;

/// Nobody asks at such length, and it bounds the work.
const MOST_TOKENS: usize = 60;

/// More words than this are a story, and not the name of an answer.
const MOST_SUBJECT_WORDS: usize = 4;

/// With more words than this in its other clauses, a reply has business of its own.
const MOST_OTHER_WORDS: usize = 2;

/// A core, where it stands in a clause.
struct FoundCore {
    core: Core,
    span: TokenSpan,
}

#[derive(Clone, Copy)]
pub(crate) struct Core {
    pub(crate) kind: RepairKind,
    pub(crate) shape: CoreShape,
}

/// What may stand around a core in its clause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CoreShape {
    /// Only a frame: "could you *repeat* please".
    Closed,
    /// Anything before it: "this is useless *goodbye*".
    Closing,
    /// A remark may follow: "*hang on* the dog is barking".
    RunsOn,
    /// What follows is part of the request: "*let me find* my glasses".
    WithObject,
    /// Not even a frame: "*what*?"
    Alone,
    /// Only a frame, and even then it may be an answer.
    Ambiguous,
    /// The other words say which answer is meant: "the date is *wrong*".
    About,
    FromStart,
    Resume,
}

/// A pattern is a list of slots. `a|b` is either word, `?` makes a slot optional and `*` repeats it.
pub(crate) type Patterns = &'static [(&'static str, RepairKind, CoreShape)];

pub(crate) struct RequestWords {
    /// The patterns that may follow a first word, longest first.
    pub(crate) patterns: fn(&str) -> Patterns,
    /// Whether a token is in a class, which a pattern names in capitals.
    pub(crate) is_in_class: fn(&Utterance, usize, &[u8]) -> bool,
    pub(crate) is_frame: WordTest,
    /// Words that only open or soften a reply.
    pub(crate) is_opening: WordTest,
    pub(crate) is_negation: WordTest,
    /// Whether a negation refuses nothing.
    pub(crate) is_rhetorical: TokenTest,
    /// Words that show that a new clause has begun, in speech that has no commas.
    pub(crate) starts_clause: WordTest,
    /// What a caller calls an earlier answer when not naming it.
    pub(crate) is_any_answer: WordTest,
    /// Whether the words after a request for a moment say what it is for.
    pub(crate) gives_purpose: fn(&Utterance, &TokenSpan) -> bool,
    /// Whether a core, in the clause that starts at this token, only names someone or something.
    pub(crate) is_noun: fn(&Utterance, &TokenSpan, usize) -> bool,
    /// Frames that say that what follows is not asked for.
    pub(crate) disclaimers: Words,
    /// Words that make an earlier answer the caller's own: "I said".
    pub(crate) own_words: Words,
    /// Cores that may be a plain no, unless the `speaker` is named too.
    pub(crate) complaints: Words,
    pub(crate) speaker: Words,
    /// Phrases that start with the last word of such a core, and mean something else.
    pub(crate) no_complaints: Words,
    pub(crate) nothing: &'static str,
}

impl FoundCore {
    fn has_purpose(&self, words: &RequestWords, reply: &Utterance) -> bool {
        self.core.kind == RepairKind::Wait && (words.gives_purpose)(reply, &self.span)
    }
}

impl RequestWords {
    pub(crate) fn find(&self, reply: &Utterance) -> Option<LineRequest> {
        if reply.len() > MOST_TOKENS {
            return None;
        }
        let found = self.find_cores(reply);
        if found.is_empty() || is_spelling(reply) || holds_address(reply) {
            return None;
        }
        let unknown: Vec<usize> = reply.all().filter(|at| !self.is_accounted(reply, *at, &found)).collect();
        let requests: Vec<_> =
            found.iter().filter_map(|it| Some((it, self.request(reply, it, &found, &unknown)?))).collect();
        let is_explained = |at: &usize| {
            let takes_object = |found: &FoundCore| {
                matches!(found.core.shape, CoreShape::WithObject | CoreShape::About) || found.has_purpose(self, reply)
            };
            requests.iter().any(|(found, request)| takes_object(found) && request.clause.contains(at))
        };
        let is_whole = unknown.iter().all(is_explained);
        let rank = |(found, request): &&(&FoundCore, LineRequest)| {
            let is_weak =
                request.extent == Extent::Ambiguous || matches!(found.core.shape, CoreShape::Alone | CoreShape::Resume);
            (is_weak, request.kind, request.detail == RequestDetail::None)
        };
        let (_, best) = requests.iter().min_by_key(rank)?;
        Some(match best.extent {
            Extent::Part if is_whole && unknown.is_empty() => {
                LineRequest { extent: Extent::Whole, words: reply.all(), clause: reply.all(), ..best.clone() }
            }
            Extent::Part if is_whole => LineRequest { extent: Extent::Whole, ..best.clone() },
            _ => best.clone(),
        })
    }

    fn find_cores(&self, reply: &Utterance) -> Vec<FoundCore> {
        let (mut found, mut at) = (Vec::new(), 0);
        while at < reply.len() {
            match self.starting_at(reply, at) {
                Some((core, end)) => at = found.push_mut(FoundCore { core, span: at..end }).span.end,
                None => at += 1,
            }
        }
        found
    }

    fn is_accounted(&self, reply: &Utterance, at: usize, found: &[FoundCore]) -> bool {
        let word = reply.word(at);
        let is_filler = || reply.language().word_kind(word) <= WordKind::Courtesy && !(self.is_negation)(word);
        // "Why can't I speak to someone" asks, and does not refuse.
        let is_rhetorical = (self.is_negation)(word) && (self.is_rhetorical)(reply, at);
        reply.class(at) == Class::Mark
            || found.iter().any(|found| found.span.contains(&at))
            || ((self.is_frame)(word) || (self.is_opening)(word) || is_rhetorical || is_filler())
    }

    /// The request that a core makes, if the rest of its clause lets it. Its extent is never `Whole`.
    fn request(
        &self,
        reply: &Utterance,
        found: &FoundCore,
        all: &[FoundCore],
        unknown: &[usize],
    ) -> Option<LineRequest> {
        let FoundCore { core: Core { kind, shape }, span } = found;
        let start = (0..span.start).rfind(|&at| reply.is_punctuation(at)).map_or(0, |mark| mark + 1);
        let end = (span.end..reply.len()).find(|&at| reply.is_punctuation(at)).unwrap_or(reply.len());
        let in_clause = || unknown.iter().copied().filter(|at| (start..end).contains(at));
        let (before, after) = (in_clause().rfind(|&at| at < span.start), in_clause().find(|&at| at >= span.end));
        let words = before.map_or(start, |at| at + 1)..after.unwrap_or(end);
        if before.is_some_and(|at| (self.is_negation)(reply.word(at)))
            || reply.holds(words.start..span.start, self.disclaimers)
        {
            return None;
        }
        // "I want a cab to the docks. Can you help?" and "never mind that, make it six" are about that business.
        let has_business = unknown.iter().filter(|at| !words.contains(at)).count() > MOST_OTHER_WORDS;
        if has_business && *shape == CoreShape::Closed && matches!(kind, RepairKind::Help | RepairKind::Stop) {
            return None;
        }
        let is_own_clause = |mut frame: TokenSpan| frame.any(|at| (self.starts_clause)(reply.word(at)));
        let begins = before.is_none() || is_own_clause(words.start..span.end) || *shape == CoreShape::Closing;
        let ends = after.is_none() || found.has_purpose(self, reply) || is_own_clause(span.end..words.end);
        let mut request = LineRequest {
            kind: *kind,
            extent: Extent::Part,
            core: span.clone(),
            clause: words.start..end,
            words,
            detail: RequestDetail::None,
        };
        let fits = match shape {
            CoreShape::Closed | CoreShape::Closing => begins && ends,
            CoreShape::RunsOn | CoreShape::WithObject => begins,
            CoreShape::Alone => reply.all().all(|at| {
                all.iter().any(|it| it.span.contains(&at)) || !reply.is_word(at) || (self.is_opening)(reply.word(at))
            }),
            CoreShape::Ambiguous => {
                request.extent = Extent::Ambiguous;
                unknown.is_empty()
            }
            CoreShape::Resume | CoreShape::FromStart => {
                request.detail =
                    if *shape == CoreShape::Resume { RequestDetail::Resume } else { RequestDetail::FromStart };
                begins && ends
            }
            CoreShape::About => {
                let unknown: Vec<usize> = in_clause().collect();
                return self.about_earlier_answer(
                    reply,
                    LineRequest { words: start..end, clause: start..end, ..request },
                    &unknown,
                );
            }
        };
        (fits && !(self.is_noun)(reply, span, start)).then_some(request)
    }

    /// Completes a request whose clause says what was wrong. `unknown` are the words of the clause that are no frame.
    fn about_earlier_answer(&self, reply: &Utterance, request: LineRequest, unknown: &[usize]) -> Option<LineRequest> {
        let (clause, core) = (request.clause.clone(), request.core.clone());
        let subject: Vec<usize> = unknown.iter().copied().filter(|&at| !(self.is_any_answer)(reply.word(at))).collect();
        let denies = reply
            .words(clause.start..core.start)
            .any(|word| (self.is_negation)(word) || word.starts_with(self.nothing));
        if subject.len() > MOST_SUBJECT_WORDS || denies || reply.any_phrase(core.end - 1, self.no_complaints).is_some()
        {
            return None;
        }
        // "That's wrong" may be a no, and "my bill is wrong" may be why the caller rang.
        let is_complaint = reply.holds(core, self.complaints) && !reply.holds(clause.clone(), self.speaker);
        let is_plain =
            reply.holds(clause, self.own_words) || (subject.is_empty() && !(is_complaint && unknown.is_empty()));
        Some(LineRequest {
            extent: if is_plain { Extent::Part } else { Extent::Ambiguous },
            detail: if subject.is_empty() { RequestDetail::None } else { RequestDetail::About(subject) },
            ..request
        })
    }

    /// The core that starts at this token, and where it ends.
    fn starting_at(&self, reply: &Utterance, at: usize) -> Option<(Core, usize)> {
        (self.patterns)(reply.word(at)).iter().find_map(|&(pattern, kind, shape)| {
            Some((Core { kind, shape }, self.end_of_match(reply, at + 1, pattern.as_bytes())?))
        })
    }

    fn end_of_match(&self, reply: &Utterance, at: usize, pattern: &[u8]) -> Option<usize> {
        let mut slots = pattern.splitn(2, |&byte| byte == b' ');
        let (choices, repeats, is_optional) = match slots.next() {
            None | Some([]) => return Some(at),
            Some([choices @ .., mark @ (b'?' | b'*')]) => (choices, *mark == b'*', true),
            Some(choices) => (choices, false, false),
        };
        let (rest, word) = (slots.next().unwrap_or_default(), reply.word(at).as_bytes());
        let is_filled = choices.split(|&byte| byte == b'|').any(|choice| match choice {
            [b'A'..=b'Z', ..] => (self.is_in_class)(reply, at, choice),
            _ => choice == word,
        });
        let taken = || self.end_of_match(reply, at + 1, if repeats { pattern } else { rest });
        let skipped = || is_optional.then(|| self.end_of_match(reply, at, rest)).flatten();
        is_filled.then(taken).flatten().or_else(skipped)
    }
}

/// Three letters in a row, said one by one, make any word before them a name.
fn is_spelling(reply: &Utterance) -> bool {
    let words: Vec<&str> = reply.words(reply.all()).collect();
    words.windows(3).any(|three| three.iter().all(|word| word.len() == 1 && word.contains(char::is_alphabetic)))
}

/// `help@depot.test` and `/help/back` ask for nothing.
fn holds_address(reply: &Utterance) -> bool {
    let joins_words = |at: usize| reply.is_glued(at + 1) && reply.is_letters(at + 1) && reply.is_glued(at);
    let is_ellipsis = |at: usize| reply.word_before(at) == ".";
    reply.all().any(|at| matches!(reply.word(at), "@" | "." | "/" | "_") && joins_words(at) && !is_ellipsis(at))
}
