//! Where a conversation stands, in the store or in a rehearsal that nothing outside the request sees.

use std::sync::Arc;

use gatherflow_engine::inspect::{Wait, fields, revealed_vars, wait};
use gatherflow_engine::{Escalation, Handoff, Input, Session, Start, Status, Turn};
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::progress::HistoryProgress;
use crate::flows::Version;
use crate::hearing::{QuestionHeard, closing_of, count_said, hearing};
use crate::service::{Service, ServiceError};
use crate::transfer::Transfer;

/// How many seconds ago words of an unknown time may have been said. It changes the week, day, hour and minute.
pub(super) const LONG_AGO: i64 = ((8 * 24 + 1) * 60 + 1) * 60;

/// The parts of a turn's JSON that a reply depends on.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct ShownTurn {
    pub(super) say: Vec<String>,
    pub(super) status: Status,
    pub(super) agent: String,
    pub(super) step: Option<String>,
    pub(super) asking: Option<String>,
    pub(super) confirming: Map<String, Json>,
    pub(super) vars: Map<String, Json>,
    pub(super) tool: Option<ShownTool>,
    pub(super) escalation: Option<Escalation>,
    pub(super) handoff: Option<Handoff>,
    /// The queue or remote agent of either.
    #[serde(skip)]
    pub(super) destination: Option<String>,
    pub(super) trace: Vec<Json>,
}

#[derive(Clone, Deserialize)]
pub(super) struct ShownTool {
    pub(super) name: String,
    /// None if they are a `SECURE_INPUT` that another server holds.
    pub(super) args: Option<Map<String, Json>>,
    pub(super) delay_ms: Option<u64>,
}

#[derive(Clone)]
pub(super) struct WalkPosition<'s> {
    service: &'s Service,
    pub(super) version: Arc<Version>,
    pub(super) session: Session,
    pub(super) turn: ShownTurn,
    pub(super) progress: HistoryProgress,
    /// The turn asks for a call that the server makes, which a rehearsal never does.
    pub(super) waits_for_server: bool,
    /// The input that led here may have held a secret.
    pub(super) took_sensitive: bool,
}

impl<'s> WalkPosition<'s> {
    pub(super) fn stored(
        service: &'s Service,
        version: Arc<Version>,
        session: Session,
        turn: &str,
        progress: HistoryProgress,
    ) -> Result<Self, ServiceError> {
        let (json, mut turn): (_, ShownTurn) = (turn, serde_json::from_str(turn)?);
        if turn.status.is_final() {
            turn.destination = Transfer::of(json).and_then(|transfer| transfer.target());
        }
        Ok(Self { service, version, session, turn, progress, waits_for_server: false, took_sensitive: false })
    }

    pub(super) fn opening(
        service: &'s Service,
        version: &Arc<Version>,
        start: Start,
        progress: HistoryProgress,
    ) -> Result<Self, ServiceError> {
        let (session, turn) = version.program.start(start)?;
        Self::rehearsed(service, version, session, &turn, progress)
    }

    /// Where `input` would lead at this Unix time. None if the engine refuses it.
    pub(super) fn after(&self, input: &Input, time: i64) -> Option<Self> {
        let mut session = self.session.clone();
        let turn = session.send_at(input.clone(), Some(self.service.time_at(time))).ok()?;
        let inputs = self.progress.inputs + 1;
        let progress = HistoryProgress {
            inputs,
            carried: Vec::new(),
            said: 0,
            sent: 0,
            is_closed: false,
            ..self.progress.clone()
        };
        Self::rehearsed(self.service, &self.version, session, &turn, progress).ok()
    }

    fn rehearsed(
        service: &'s Service,
        version: &Arc<Version>,
        session: Session,
        turn: &Turn,
        progress: HistoryProgress,
    ) -> Result<Self, ServiceError> {
        let shown = Self::stored(service, Arc::clone(version), session, &serde_json::to_string(turn)?, progress)?;
        Ok(Self { waits_for_server: service.makes_call(version, turn), took_sensitive: turn.took_sensitive, ..shown })
    }

    /// Whether `input`, which leads to `after` at this Unix time, would have filled a field differently long before.
    pub(super) fn reads_by_clock(&self, input: &Input, after: &Self, time: i64) -> bool {
        let Some(earlier) = self.after(input, time - LONG_AGO) else { return true };
        let (values, earlier) = (revealed_vars(&after.session), revealed_vars(&earlier.session));
        values != earlier
            && fields(&self.version.program).iter().any(|it| values.get(it.name()) != earlier.get(it.name()))
    }

    /// All that the user is to hear at this point.
    pub(super) fn lines(&self) -> Vec<String> {
        self.progress.carried.iter().chain(&self.turn.say).cloned().collect()
    }

    pub(super) fn unsaid(&self) -> Vec<String> {
        self.lines().into_iter().skip(self.progress.said.max(self.progress.sent)).collect()
    }

    /// Notes what the history shows the user to have heard.
    pub(super) fn hear(&mut self, heard: &str) -> QuestionHeard {
        let lines = self.lines();
        self.progress.said = count_said(&lines, self.progress.said, heard);
        hearing(&lines, self.progress.said, heard, &closing_of(&self.session))
    }

    /// Every value that the flow holds or is about to use, to compare two rehearsals by.
    pub(super) fn values(&self) -> Json {
        let proposed = if let Some(Wait::Confirmation(values)) = wait(&self.session) { Some(values) } else { None };
        let arguments = self.turn.tool.as_ref().map(|tool| &tool.args);
        json!([revealed_vars(&self.session), proposed, arguments, self.turn.status, self.turn.step])
    }
}
