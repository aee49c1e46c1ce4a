//! Gives one stored conversation's inputs to two versions of a flow, until they go different ways.

use gatherflow_conformance::Player;
use gatherflow_engine::inspect::{self, Wait};
use gatherflow_engine::{Event, Input, Program, Refusal, Request, Status, ToolRequest, TransferOutcome, Turn};
use serde_json::{Map, Value as Json};

use crate::service::{Entry, Origin, Replay};

/// What the log's stand-ins for stray secrets are made of.
const STAND_IN_MARKS: [&str; 2] = ["111", inspect::REDACTED];

pub(super) enum RehearsalVerdict {
    Alike,
    /// Only the words differ, first at this exchange.
    Reworded(Parting),
    Parted(Parting),
    /// They part at a stand-in, or while a variable holds one, so the real input might not have parted them.
    Unknown(Parting),
}

pub(super) struct Parting {
    /// Of the exchange.
    pub(super) index: usize,
    /// What each version does. They name steps, fields and tools, and hold no value.
    pub(super) was: String,
    pub(super) now: String,
}

/// One version, and how it answered the last input.
#[derive(Clone)]
struct Side {
    player: Player,
    answer: Result<Turn, Refusal>,
}

impl Side {
    fn new(program: &Program) -> Self {
        Self { player: Player::new(program), answer: Ok(Turn::default()) }
    }

    fn after(&self, request: &Request) -> Self {
        let mut player = self.player.clone();
        Self { answer: player.answer(request.clone()), player }
    }

    /// The variables that its turn lists, with no value masked.
    fn values(&self) -> Map<String, Json> {
        let mut values = self.player.session().map(inspect::revealed_vars).unwrap_or_default();
        values.retain(|name, _| self.answer.as_ref().is_ok_and(|turn| turn.vars.contains_key(name)));
        values
    }

    fn read_back(&self) -> Vec<Json> {
        match (self.player.session().and_then(inspect::wait), &self.answer) {
            (Some(Wait::Confirmation(values)), _) => values.into_values().collect(),
            (_, answer) => answer.iter().flat_map(|turn| turn.confirming.values().cloned()).collect(),
        }
    }
}

/// `shared_fields` are those that both versions gather.
pub(super) fn compare(replay: &Replay, [old, new]: [&Program; 2], shared_fields: &[String]) -> RehearsalVerdict {
    let (mut sides, mut reworded, mut has_stand_in) = ([Side::new(old), Side::new(new)], None, false);
    for (index, (exchange, entry)) in replay.conversation.exchanges().iter().zip(&replay.entries).enumerate() {
        // It changes nothing, so a version that does not wait for it ends alike.
        if matches!(exchange.request, Request::Input(Input::Transfer(TransferOutcome::Answered), _)) {
            continue;
        }
        let mut next = sides.each_ref().map(|side| side.after(&exchange.request));
        let mut found = difference(&next, shared_fields);
        if found.is_some()
            && let Some(alike) = with_another_stand_in(&sides, entry, &next[0], shared_fields)
        {
            (next, found) = (alike, None);
        }
        let is_stand_in = matches!(entry.origin, Origin::StandIn(_));
        has_stand_in |= is_stand_in;
        if let Some((was, now)) = found {
            let holds_stand_in = |side: &Side| {
                let values = Json::Object(side.values()).to_string();
                STAND_IN_MARKS.iter().any(|mark| values.contains(mark))
            };
            let is_unknown = is_stand_in || (has_stand_in && sides.iter().chain(&next).any(holds_stand_in));
            let parting = Parting { index, was, now };
            return if is_unknown { RehearsalVerdict::Unknown(parting) } else { RehearsalVerdict::Parted(parting) };
        }
        let [old, new] = next.each_ref().map(|side| side.answer.as_ref().ok().map(|turn| (&turn.say, &turn.rich)));
        if reworded.is_none() && old != new {
            let was = doing(&next[0].answer);
            reworded = Some(Parting { index, now: "does so in other words".to_owned(), was });
        }
        sides = next;
    }
    reworded.map_or(RehearsalVerdict::Alike, RehearsalVerdict::Reworded)
}

/// The digits of a `SECURE_INPUT` are made up, so any that the old version answers as it did could be the real ones.
fn with_another_stand_in(
    sides: &[Side; 2],
    entry: &Entry,
    as_it_did: &Side,
    shared_fields: &[String],
) -> Option<[Side; 2]> {
    let Origin::Withheld(withheld) = &entry.origin else { return None };
    let events = |turn: &Turn| turn.trace.iter().map(Event::name).collect::<Vec<_>>();
    let real = as_it_did.answer.as_ref().ok().map(events)?;
    let candidates = sides.iter().filter_map(|side| side.player.session()).flat_map(|it| withheld.stand_ins(it));
    candidates.map(|request| sides.each_ref().map(|side| side.after(&request))).find(|next| {
        next[0].answer.as_ref().is_ok_and(|turn| withheld.led_to(turn) && events(turn) == real)
            && difference(next, shared_fields).is_none()
    })
}

/// What the old version does and what the new one does, if that differs by more than words.
fn difference([old_side, new_side]: &[Side; 2], shared_fields: &[String]) -> Option<(String, String)> {
    let (was, now) = (doing(&old_side.answer), doing(&new_side.answer));
    let (Ok(old), Ok(new)) = (&old_side.answer, &new_side.answer) else { return Some((was, now)) };
    // A step or a field that has another name and the same words is the same question.
    let is_renamed = old.status == Status::Waiting && new.status == Status::Waiting && old.say == new.say;
    if was != now && !is_renamed {
        return Some((was, now));
    }
    if old_side.read_back() != new_side.read_back() {
        return Some((was, "reads back another value".to_owned()));
    }
    if let Some(argument) = old.tool.as_ref().zip(new.tool.as_ref()).and_then(changed_argument) {
        return Some((was, format!("calls it with another `{argument}`")));
    }
    let (before, after) = (old_side.values(), new_side.values());
    for name in before.keys().chain(after.keys()) {
        let is_shared = shared_fields.contains(name);
        let (was, now) = match (before.get(name), after.get(name)) {
            (Some(one), Some(other)) if one != other => ("a value", "another"),
            (Some(_), None) if is_shared || old.status.is_final() => ("a value", "none"),
            (None, Some(_)) if is_shared => ("no value", "one"),
            _ => continue,
        };
        return Some((format!("has {was} for `{name}`"), format!("has {now}")));
    }
    let destination = |turn: &Turn| turn.escalation.clone().map(|it| (it.priority, it.tags, it.routing));
    let passed = |turn: &Turn| (turn.handoff.clone().map(|it| it.vars), turn.escalation.clone().map(|it| it.context));
    if destination(old) != destination(new) {
        Some((was, "escalates with another priority, tag or routing".to_owned()))
    } else if passed(old) != passed(new) || old.remember != new.remember {
        Some((was, "passes on or remembers other values".to_owned()))
    } else {
        None
    }
}

/// A request to the model quotes the flow's own words, so it may change with them.
fn changed_argument<'a>((old, new): (&'a ToolRequest, &'a ToolRequest)) -> Option<&'a String> {
    let mut names = old.args.keys().chain(new.args.keys()).filter(|_| !old.name.starts_with("model:"));
    names.find(|name| old.args.get(*name) != new.args.get(*name))
}

fn doing(answer: &Result<Turn, Refusal>) -> String {
    let turn = match answer {
        Ok(turn) => turn,
        Err(refusal) => return format!("refuses the input ({})", refusal.code()),
    };
    match turn {
        Turn { tool: Some(call), .. } => format!("calls `{}`", call.name),
        Turn { handoff: Some(handoff), .. } => format!("hands off to `{}`", handoff.to),
        Turn { failure: Some(failure), .. } => format!("fails ({})", failure.code),
        Turn { status, .. } if status.is_final() => format!("ends as {}", status.name()),
        Turn { asking: Some(field), .. } if turn.confirming.is_empty() => format!("asks for `{field}`"),
        Turn { asking: Some(field), .. } => format!("reads back `{field}`"),
        Turn { step, agent, .. } => format!("waits at `{}`", step.as_ref().unwrap_or(agent)),
    }
}
