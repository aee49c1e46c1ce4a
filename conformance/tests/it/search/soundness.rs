//! The search against a brute-force one that merges no states and tries every value of a small domain.
//!
//! Each random flow takes a few inputs and sets a flag by a random test after each. Its last message prints a different
//! unset name for each combination of flags, so the findings say which combinations can come about.

use std::collections::BTreeSet;

use gatherflow_conformance::{DifferenceKind, Search, diff, verify};
use gatherflow_engine::inspect::split_mix;
use gatherflow_engine::{Input, Program, Session, Status, ToolError, Turn, compile};
use serde_json::json;

const STEPS: usize = 3;
const WHOLE: [&str; 9] = ["-1", "0", "1", "2", "3", "4", "5", "7", "12"];
const DECIMAL: [&str; 9] = ["-1", "0", "1", "1.5", "2", "2.4", "3", "4.5", "9"];
const TEXTS: [&str; 9] = ["kb", "Kb", "bk", "kbk", "kkbb", "b", "k2", "2", "04"];
const COLOURS: [&str; 3] = ["red", "green", "blue"];
const LISTS: [&str; 6] = ["red", "blue", "red, green", "blue, red", "green, blue", "red, green, blue"];
const DAYS: [&str; 6] = ["2026-06-30", "2026-07-01", "2026-07-02", "2026-07-03", "2026-07-04", "2027-01-02"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Whole,
    Decimal,
    Text,
    Colour,
    Flag,
    Colours,
    Day,
    Result,
}

/// Writes a flow. With `edit`, the constant or comparison at that position is another.
struct Author {
    dice: u64,
    edit: Option<usize>,
    editable: usize,
    inputs: Vec<Kind>,
}

impl Author {
    fn roll(&mut self, sides: usize) -> usize {
        (split_mix(&mut self.dice) % sides as u64) as usize
    }

    fn pick(&mut self, items: &[&str]) -> String {
        let shift = usize::from(self.edit == Some(self.editable));
        self.editable += 1;
        items[(self.roll(items.len()) + shift) % items.len()].to_owned()
    }

    fn constant(&mut self) -> String {
        self.pick(&["0", "1", "2", "3", "4", "5"])
    }

    fn comparison(&mut self) -> String {
        self.pick(&["<", "<=", "==", ">", "!=", ">="])
    }

    /// The latest input more often than the others.
    fn input(&mut self) -> (usize, Kind) {
        let at = if self.roll(2) == 0 { self.inputs.len() - 1 } else { self.roll(self.inputs.len()) };
        (at, self.inputs[at])
    }

    fn number(&mut self) -> String {
        match self.input() {
            (at, Kind::Whole | Kind::Decimal) => format!("v{at}"),
            (at, Kind::Result) => format!("v{at}.count"),
            (at, Kind::Flag) => format!("(v{at} ? {} : 0)", self.constant()),
            _ => "total".to_owned(),
        }
    }

    fn atom(&mut self) -> String {
        let ((at, kind), form) = (self.input(), self.roll(6));
        let (own, comparison, constant) = (format!("v{at}"), self.comparison(), self.constant());
        let twin = self
            .inputs
            .iter()
            .enumerate()
            .find(|(other, it)| *other != at && **it == kind)
            .map(|it| format!("v{}", it.0));
        let (word, colour) = (self.pick(&["k", "kb", "b", "bk"]), self.pick(&COLOURS));
        match (kind, form, twin) {
            (Kind::Text, 0, Some(twin)) => format!("LOWER({own}) == LOWER({twin})"),
            (Kind::Colour | Kind::Day | Kind::Text, 1, Some(twin)) => format!("{own} == {twin}"),
            (Kind::Day, 4, Some(twin)) => format!("DAYS_BETWEEN({own}, {twin}) {comparison} {constant}"),
            (Kind::Day, 2 | 3, Some(twin)) => format!("{own} {comparison} {twin}"),
            (Kind::Text, 0 | 1, _) => {
                format!("{own} {} \"{word}\"", self.pick(&["contains", "startsWith", "endsWith", "=="]))
            }
            (Kind::Text, 2, _) => format!("LOWER({own}) == \"{word}\""),
            (Kind::Text, 3, _) => format!("LENGTH({own}) {comparison} {constant}"),
            (Kind::Text, 4, _) => format!("{own} matches \"^{word}+[0-9]?$\""),
            (Kind::Text, ..) => format!("{own} {comparison} {constant}"),
            (Kind::Colour, ..) => format!("{own} == \"{colour}\""),
            (Kind::Flag, 0..3, _) => own,
            (Kind::Colours, 0..3, _) => format!("(\"{colour}\" IN {own})"),
            (Kind::Colours, 3, _) => format!("{own}.0 == \"{colour}\""),
            (Kind::Colours, ..) => format!("LENGTH({own}) {comparison} {constant}"),
            (Kind::Day, 0, _) => format!("{own} {comparison} \"{}\"", self.pick(&DAYS)),
            (Kind::Day, 5, _) => format!("WEEKDAY({own}) == \"{}\"", self.pick(&["tuesday", "friday", "saturday"])),
            (Kind::Day, ..) => format!("{own} == \"{}\"", self.pick(&DAYS)),
            (Kind::Result, 0, _) => format!("{own}.note IS SET"),
            (Kind::Result, 1, _) => format!("(\"{colour}\" IN {own}.tags)"),
            (Kind::Result, 2, _) => format!("LENGTH({own}.tags) {comparison} {}", self.pick(&["0", "1", "2"])),
            (Kind::Whole | Kind::Decimal, 0, _) => {
                format!("{own} % {} == {}", self.pick(&["2", "3"]), self.pick(&["0", "1"]))
            }
            (Kind::Decimal, 1, _) => format!("ROUND({own}) {comparison} {constant}"),
            (_, 2, _) => format!("MIN({}, {}) {comparison} {}", self.number(), self.constant(), self.number()),
            (_, 3, _) => format!("{} + {} {comparison} {constant}", self.number(), self.number()),
            (_, 4, _) => format!("{} * 2 - {constant} {comparison} {}", self.number(), self.number()),
            _ => format!("{} {comparison} {constant}", self.number()),
        }
    }

    fn test(&mut self) -> String {
        match self.roll(4) {
            0 => self.atom(),
            1 => format!("{} OR {}", self.atom(), self.atom()),
            2 => format!("{} AND NOT ({})", self.atom(), self.atom()),
            _ => format!("{} AND {}", self.atom(), self.atom()),
        }
    }

    fn step(&mut self, at: usize) -> String {
        use Kind::*;
        let kinds = [Whole, Whole, Decimal, Text, Text, Colour, Flag, Colours, Day, Result];
        let kind = if at > 0 && self.roll(3) == 0 { self.inputs[at - 1] } else { kinds[self.roll(kinds.len())] };
        self.inputs.push(kind);
        let field = |settings: &str| format!("GATHER:\n      - v{at}: required\n        {settings}");
        let input = match kind {
            Whole => field("type: integer"),
            Decimal => field("type: number"),
            Text => field("type: string"),
            Colour => field("type: enum\n        options: [red, green, blue]"),
            Flag => field("type: boolean"),
            Colours => field("type: enum\n        list: true\n        options: [red, green, blue]"),
            Day => field("type: date"),
            Result => format!("CALL: look\n      AS: v{at}\n    ON_FAIL: COMPLETE"),
        };
        let (test, added, next) = (self.test(), self.number(), at + 1);
        format!(
            "  ask{at}:\n    REASONING: false\n    {input}\n    THEN: test{at}\n  test{at}:\n    REASONING: false\n    ON_RESULT:\n      \
             - IF: {test}\n        SET:\n          flag{at} = true\n          total = total + {added}\n        THEN: ask{next}\n    THEN: ask{next}\n"
        )
    }

    fn flow(seed: u64, edit: Option<usize>) -> (String, Self) {
        let mut author = Self { dice: seed, edit, editable: 0, inputs: Vec::new() };
        let steps: String = (0..STEPS).map(|at| author.step(at)).collect();
        let leaves = (0..1 << STEPS).map(|flags| format!("{flags}{{{{session.probe{flags}}}}}")).collect();
        let fork = |level: Vec<String>, at| {
            level.chunks(2).map(|it| format!("{{{{#if flag{at}}}}}{}{{{{else}}}}{}{{{{/if}}}}", it[0], it[1])).collect()
        };
        let last: Vec<String> = (0..STEPS).fold(leaves, fork);
        let text = format!(
            "AGENT: Desk\nGOAL: \"Help.\"\nTOOLS:\n  look() -> {{count: integer, tags: string[], note?: string}}\n    description: \"Look\"\n\
             FLOW:\n  begin:\n    REASONING: false\n    SET: total = 1\n    THEN: ask0\n{steps}  ask{STEPS}:\n    REASONING: false\n    \
             RESPOND: \"{}\"\n    THEN: COMPLETE\n",
            last[0]
        );
        (text, author)
    }
}

fn every_input(kind: Kind) -> Vec<Input> {
    let texts: &[&str] = match kind {
        Kind::Whole => &WHOLE,
        Kind::Decimal => &DECIMAL,
        Kind::Text => &TEXTS,
        Kind::Colour => &COLOURS,
        Kind::Flag => &["yes", "no"],
        Kind::Colours => &LISTS,
        Kind::Day => &DAYS,
        Kind::Result => {
            let tags = [json!([]), json!(["red"]), json!(["blue", "green"])];
            let results =
                [0, 2, 5].into_iter().flat_map(|count| tags.clone().map(|tags| json!({"count": count, "tags": tags})));
            let noted = json!({"count": 3, "tags": ["green"], "note": "n"});
            return results
                .chain([noted])
                .map(Input::ToolResult)
                .chain([Input::ToolError(ToolError::default())])
                .collect();
        }
    };
    texts.iter().copied().map(Input::text).collect()
}

/// Gives `visit` the turns of the flows after every sequence of inputs that takes the first flow onward.
fn brute_force(sessions: &[Session], inputs: &[Kind], visit: &mut dyn FnMut(&[Turn])) {
    let Some((kind, later)) = inputs.split_first() else { return };
    for input in every_input(*kind) {
        let mut sessions = sessions.to_vec();
        let Ok(turns) = sessions.iter_mut().map(|session| session.send(input.clone())).collect::<Result<Vec<_>, _>>()
        else {
            continue;
        };
        visit(&turns);
        if !turns[0].edges.is_empty() && matches!(turns[0].status, Status::Waiting | Status::Tool) {
            brute_force(&sessions, later, visit);
        }
    }
}

fn begin(program: &Program) -> Session {
    program.start(Search::default().start).unwrap().0
}

/// `PROPTEST_CASES` asks for a longer run, as it does of the other random tests.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(usual)
}

#[test]
fn a_complete_search_finds_every_fault_that_brute_force_does() {
    let mut complete = 0;
    for seed in seeds(12) {
        let (text, author) = Author::flow(seed, None);
        let program = compile(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let verification = verify(&program, &Search::default(), &[]).unwrap();
        if !verification.complete {
            println!("seed {seed} is open: {:?}", verification.open);
            continue;
        }
        complete += 1;
        let mut unset = BTreeSet::new();
        brute_force(&[begin(&program)], &author.inputs, &mut |turns| {
            unset.extend(turns[0].unset_reads.iter().map(|it| it.path.clone()))
        });
        for path in unset {
            let is_found = verification.findings.iter().any(|finding| finding.message.contains(&path));
            assert!(is_found, "seed {seed}: `{path}` was missed in\n{text}");
        }
    }
    println!("{complete} of {} searches were complete", seeds(12).end);
    assert!(complete * 4 >= seeds(12).end * 3, "too few searches were complete for this to show much");
}

#[test]
fn diff_finds_every_planted_edit_that_brute_force_does() {
    let (mut shown, mut found) = (0, 0);
    for seed in seeds(6) {
        let (text, author) = Author::flow(seed, None);
        let edits =
            (0..author.editable).map(|at| Author::flow(seed, Some((at + seed as usize * 7) % author.editable)).0);
        let Some(edited) = edits.into_iter().find(|edited| *edited != text) else { continue };
        let [old, new] = [&text, &edited].map(|text| compile(text).unwrap());
        let mut differs = false;
        let seen = |turn: &Turn| (turn.say.clone(), turn.status.is_final().then(|| turn.vars.clone()));
        brute_force(&[begin(&old), begin(&new)], &author.inputs, &mut |turns| {
            differs |= seen(&turns[0]) != seen(&turns[1])
        });
        if differs {
            let comparison = diff(&old, &new, &Search::default()).unwrap();
            let is_found = comparison.differences.iter().any(|difference| difference.kind == DifferenceKind::Behaviour);
            assert!(
                is_found || !comparison.complete,
                "seed {seed}: no difference was found between\n{text}\nand\n{edited}"
            );
            (shown, found) = (shown + 1, found + u32::from(is_found));
        }
    }
    println!("brute force showed {shown} edits, and diff found {found}");
    assert!(found > 0 && found * 10 >= shown * 9, "diff found only {found} of {shown} edits");
}
