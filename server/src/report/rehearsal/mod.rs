//! Which stored conversations would go differently on other flows. Tools' outcomes come from the log, so none is called.

mod compare;

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use compare::{Parting, RehearsalVerdict, compare};
use gatherflow_conformance::printable;
use gatherflow_engine::{Input, Program, Request, inspect};
use serde_json::{Value as Json, json};

use super::played::Played;
use super::tables::quoted;
use super::tally::{HIDDEN, shortened};
use super::{counted, fixture_command};
use crate::flows::Version;
use crate::service::Log;

/// Of those that differ, and again of those that may. The rest are only counted.
const MAX_LISTED: usize = 1000;

/// What [`rehearse`](super::rehearse) found. It prints as a list and a summary.
#[derive(Default)]
pub struct Rehearsal {
    /// A change of words counts as a difference.
    minds_words: bool,
    store_option: String,
    pub(super) unreadable: u64,
    /// By the name of a flow that has no new version.
    skipped: BTreeMap<String, u64>,
    alike: u64,
    reworded: u64,
    unplayable: u64,
    different: Findings,
    unknown: Findings,
    /// By the ids of an old and a new version.
    shared_fields: BTreeMap<(String, String), Vec<String>>,
}

#[derive(Default)]
struct Findings {
    count: u64,
    listed: Vec<RehearsalFinding>,
}

struct RehearsalFinding {
    flow: String,
    session: String,
    /// None at the start.
    step: Option<String>,
    input: String,
    parting: Parting,
}

impl Rehearsal {
    pub(super) fn new(minds_words: bool, store_option: String) -> Self {
        Self { minds_words, store_option, ..Self::default() }
    }

    /// How many conversations would go differently.
    pub fn different(&self) -> u64 {
        self.different.count
    }

    /// How many got a verdict.
    pub fn compared(&self) -> u64 {
        self.alike + self.reworded + self.different.count
    }

    /// As `rehearse --json` prints it.
    pub fn json(&self) -> Json {
        let listed = |findings: &Findings| {
            let finding = |RehearsalFinding { flow, session, step, input, parting }: &RehearsalFinding| {
                let Parting { index, was, now } = parting;
                json!({"flow": flow, "session": session, "turn": index + 1, "step": step, "input": input, "was": was, "now": now})
            };
            findings.listed.iter().map(finding).collect::<Json>()
        };
        json!({
            "alike": self.alike,
            "reworded": self.reworded,
            "different": self.different.count,
            "unknown": self.unknown.count,
            "unplayable": self.unplayable,
            "unreadable": self.unreadable,
            "skipped": self.skipped,
            "differences": listed(&self.different),
            "unknowns": listed(&self.unknown),
        })
    }

    pub(super) fn add(&mut self, log: &Log, new: Option<&Version>) {
        let old = &log.version;
        let Some(new) = new else { return *self.skipped.entry(old.name.clone()).or_default() += 1 };
        if old.id == new.id {
            self.alike += 1;
            return;
        }
        let Some(replay) = log.faithful_replay() else {
            self.unplayable += 1;
            return;
        };
        let fields = self.shared_fields.entry((old.id.clone(), new.id.clone()));
        let fields = fields.or_insert_with(|| shared_fields(&old.program, &new.program));
        let (findings, parting) = match compare(&replay, [&old.program, &new.program], fields) {
            RehearsalVerdict::Alike => return self.alike += 1,
            RehearsalVerdict::Reworded(_) if !self.minds_words => return self.reworded += 1,
            RehearsalVerdict::Reworded(parting) | RehearsalVerdict::Parted(parting) => (&mut self.different, parting),
            RehearsalVerdict::Unknown(parting) => (&mut self.unknown, parting),
        };
        findings.count += 1;
        if findings.listed.len() < MAX_LISTED {
            let played = Played::new(&old.program, &replay);
            let before = played.turns().take(parting.index).last();
            let step = before.map(|turn| turn.step.as_ref().unwrap_or(&turn.agent).clone());
            let (session, input) = (log.summary.id.clone(), input_at(&played, parting.index));
            findings.listed.push(RehearsalFinding { flow: old.name.clone(), session, step, input, parting });
        }
    }

    /// Those that part in the same way are listed together, the commonest way first.
    fn write_findings(&self, f: &mut Formatter<'_>, findings: &Findings, heading: &str) -> fmt::Result {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for it in &findings.listed {
            groups.entry((&it.flow, &it.step, &it.parting.was, &it.parting.now)).or_default().push(it);
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));
        let mut line = |text: String| writeln!(f, "{}", printable(&text));
        for ((flow, step, was, now), members) in groups {
            let place = step.as_ref().map_or("the start".to_owned(), |step| format!("`{step}`"));
            line(format!("{heading} in {flow}, at {place}: {}", counted(members.len() as u64, "conversation")))?;
            line(format!("  - {was}"))?;
            line(format!("  + {now}"))?;
            for it in &members {
                line(format!("    {}  turn {}  {}", it.session, it.parting.index + 1, it.input))?;
            }
            if let Some(first) = members.first() {
                let command = fixture_command(&first.session, first.parting.index + 1, &self.store_option);
                line(format!("  To keep the first as a test: {command}"))?;
            }
            line(String::new())?;
        }
        match findings.count - findings.listed.len() as u64 {
            0 => Ok(()),
            more => line(format!("{heading}: {more} more, which are not listed")),
        }
    }
}

impl Display for Rehearsal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_findings(f, &self.different, "Differs")?;
        self.write_findings(f, &self.unknown, "Unknown, as a secret has a stand-in,")?;
        for (flow, count) in &self.skipped {
            let (count, flow) = (counted(*count, "conversation"), printable(flow));
            writeln!(
                f,
                "Skipped {count} of {flow}, which is not among the new flows. If it has a new name, use --flow {flow}"
            )?;
        }
        let others = [
            (self.reworded, "in other words"),
            (self.unknown.count, "unknown because of a stand-in"),
            (self.unplayable, "with a log that does not replay"),
            (self.unreadable, "unreadable"),
        ];
        write!(f, "{} would go differently, {} the same", counted(self.different.count, "conversation"), self.alike)?;
        others.iter().filter(|(count, _)| *count > 0).try_for_each(|(count, what)| write!(f, ", {count} {what}"))?;
        writeln!(f)
    }
}

fn shared_fields(old: &Program, new: &Program) -> Vec<String> {
    let names = |program| inspect::fields(program).iter().map(|field| field.name().to_owned()).collect::<Vec<_>>();
    let (mut shared, in_new) = (names(old), names(new));
    shared.retain(|name| in_new.contains(name));
    shared
}

fn input_at(played: &Played, index: usize) -> String {
    let kind = match played.replay.conversation.exchanges().get(index).map(|exchange| &exchange.request) {
        Some(Request::Input(Input::NoInput, _)) => "(silence)",
        Some(Request::Input(Input::Transfer(_), _)) => "(the transfer's outcome)",
        Some(Request::Input(Input::Hangup, _)) => "(hang-up)",
        Some(Request::Input(Input::ToolResult(_), _)) => "(the tool's result)",
        Some(Request::Input(Input::ToolError(_), _)) => "(the tool's error)",
        Some(Request::Input(Input::Action(press), _)) if press.value.is_none() => "(a button)",
        Some(Request::Input(..)) => {
            return played.masker().reply(index).map_or(HIDDEN.into(), |it| quoted(&shortened(&it)));
        }
        _ => "(the start)",
    };
    kind.to_owned()
}
