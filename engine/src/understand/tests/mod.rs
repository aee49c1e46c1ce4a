//! A small stand-in for the runtime, so that a test reads as a question and its replies.

mod assignment;
mod calendar;
mod clauses;
mod codes;
mod consent;
mod formats;
mod hearing;
mod intents;
mod numbers;
mod options;
mod other_inputs;
mod parts;
mod people;
mod pitfalls;
mod plain_answers;
mod properties;
mod stance;
mod text;
mod transcripts;
mod yes_no;

use serde_json::{Value as Json, json};

use super::*;
use crate::language::DEFAULT as ENGLISH;
use crate::pattern;

/// A Wednesday.
const NOW: &str = "2026-09-16T10:00:00+01:00";

fn utterance(text: &str) -> Utterance<'_> {
    Utterance::in_language(text, ENGLISH)
}

fn caller() -> Caller<'static> {
    Caller { now: NOW.parse().unwrap(), locale: "en-US" }
}

fn field(name: &str, kind: FieldType, prompt: &str) -> FieldSpec {
    FieldSpec { name: name.into(), kind, prompt: prompt.to_owned(), ..FieldSpec::default() }
}

fn of_type(kind: FieldType) -> FieldSpec {
    field("answer", kind, "")
}

fn of_format(format: Format) -> FieldSpec {
    let kind = if format == Format::BirthDate { FieldType::Date } else { FieldType::String };
    FieldSpec { format: Some(format), ..of_type(kind) }
}

fn full_name() -> FieldSpec {
    FieldSpec { needs_full_name: true, ..of_format(Format::PersonName) }
}

fn one_of(name: &str, options: &[&str]) -> FieldSpec {
    let options = options.iter().map(|&value| Choice { value: value.into(), synonyms: Vec::new() }).collect();
    FieldSpec { options, ..field(name, FieldType::Enum, "") }
}

fn with_rule(name: &str, rule: &str) -> FieldSpec {
    FieldSpec { rule: Some(pattern::compile(rule).unwrap()), ..field(name, FieldType::String, "") }
}

fn stored(verdict: &Verdict) -> Json {
    match verdict {
        Verdict::Valid { value, .. } => value.to_json(),
        _ => Json::Null,
    }
}

/// A GATHER that asks its first open field.
struct Gather {
    reader: Reader,
    standings: Vec<Standing>,
    corrections: bool,
    caller: Caller<'static>,
}

fn gather(fields: impl IntoIterator<Item = FieldSpec>) -> Gather {
    let fields: Vec<_> = fields.into_iter().collect();
    let standings = vec![Standing::Open; fields.len()];
    Gather { reader: Reader::new(fields), standings, corrections: false, caller: caller() }
}

fn ask(field: FieldSpec) -> Gather {
    gather([field])
}

impl Gather {
    /// The first `count` fields have values.
    fn filled(mut self, count: usize) -> Self {
        self.standings[..count].fill(Standing::Filled);
        self
    }

    fn with_corrections(self) -> Self {
        Self { corrections: true, ..self }
    }

    fn in_locale(self, locale: &'static str) -> Self {
        Self { caller: Caller { locale, ..self.caller }, ..self }
    }

    fn at(self, now: &str) -> Self {
        Self { caller: Caller { now: now.parse().unwrap(), ..self.caller }, ..self }
    }

    fn findings(&self, reply: &str) -> Vec<Finding> {
        let asked = self.standings.iter().position(|&standing| standing == Standing::Open);
        let situation =
            Situation { standings: &self.standings, asked, corrections: self.corrections, digressing: false };
        self.reader.read(&utterance(reply), situation, self.caller)
    }

    /// What the reply stores in the first field, or null.
    fn value(&self, reply: &str) -> Json {
        self.findings(reply)
            .iter()
            .find(|finding| finding.field == 0)
            .map_or(Json::Null, |finding| stored(&finding.verdict))
    }

    #[track_caller]
    fn reads<T: Into<Json> + Clone>(&self, replies: &[(&str, T)]) {
        let mistake = |(reply, expected): &(&str, T)| {
            let (found, expected) = (self.value(reply), expected.clone().into());
            let is_same_number = found.is_number() && found.as_f64() == expected.as_f64();
            (!is_same_number && found != expected).then(|| format!("{reply}: {found}, not {expected}"))
        };
        let mistakes: Vec<_> = replies.iter().filter_map(mistake).collect();
        assert!(mistakes.is_empty(), "{mistakes:?}");
    }

    /// No reply gives the first field a sure value.
    #[track_caller]
    fn refuses(&self, replies: &[&str]) {
        let stored: Vec<_> = replies.iter().filter(|reply| !self.value(reply).is_null()).collect();
        assert!(stored.is_empty(), "{stored:?}");
    }

    /// The reply gives the first field this value, which must be read back.
    #[track_caller]
    fn doubts(&self, reply: &str, expected: impl Into<Json>) {
        match self.findings(reply).first().map(|finding| &finding.verdict) {
            Some(Verdict::Doubtful { value, .. }) => assert_eq!(value.to_json(), expected.into(), "{reply:?}"),
            other => panic!("{reply:?} gave {other:?}"),
        }
    }

    /// The reply stores these values and no others.
    #[track_caller]
    fn stores(&self, reply: &str, expected: Json) {
        let named =
            |finding: &Finding| (self.reader.spec(finding.field).unwrap().name.to_string(), stored(&finding.verdict));
        let found = self.findings(reply).iter().map(named).filter(|(_, value)| !value.is_null()).collect();
        assert_eq!(Json::Object(found), expected, "{reply:?}");
    }

    fn reason(&self, reply: &str) -> Option<Reason> {
        self.findings(reply).iter().find_map(|finding| match finding.verdict {
            Verdict::Rejected { reason, .. } => Some(reason),
            _ => None,
        })
    }
}
