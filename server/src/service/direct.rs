//! For a caller that needs more of the engine than an answer holds.

use gatherflow_engine::{Input, Session, Start, Timestamp, Turn};

use super::{Answer, Service, ServiceError, SessionId, ToolCall, unix_ms};
use crate::flows::Version;

impl Service {
    /// A copy of the engine's session, to look at.
    pub(crate) async fn session(&self, id: &SessionId) -> Result<Session, ServiceError> {
        self.restore(&*self.load(id, None).await?)
    }

    /// The latest answer, a copy of the engine's session and the latest note, all from one reading of the store.
    pub(crate) async fn look(&self, id: &SessionId) -> Result<(Answer, Session, String), ServiceError> {
        let mut loaded = self.load(id, None).await?;
        let (session, note) = (self.restore(&loaded)?, loaded.record.header.note.take().unwrap_or_default());
        Ok((self.stored_answer(*loaded), session, note))
    }

    /// For a client that may use a name again: `first`, or the id of a later conversation, which is live or has yet to
    /// begin. A session that has expired holds its id for as long as it is kept, so the next is `first-2`, and so on.
    pub(crate) async fn current_id(&self, first: &SessionId) -> Result<SessionId, ServiceError> {
        let Some((last, expires_at)) = self.store.last_of_series(first.as_str()).await? else {
            return Ok(first.clone());
        };
        if expires_at > unix_ms() {
            return SessionId::parse(&last);
        }
        let stem = format!("{}-", first.as_str());
        let number: u64 = last.strip_prefix(&stem).and_then(|number| number.parse().ok()).unwrap_or(1);
        SessionId::parse(&format!("{stem}{}", number + 1))
    }

    /// The server's clock at this Unix time.
    pub(crate) fn time_at(&self, seconds: i64) -> Timestamp {
        self.settings.zone.at(seconds)
    }

    /// `start` as the engine would get it at this Unix time.
    pub(crate) fn prepared(&self, mut start: Start, seconds: i64) -> Start {
        self.apply_settings(&mut start);
        start.now = Some(self.time_at(seconds));
        start
    }

    /// Whether `turn` asks for a call that the server would make.
    pub(crate) fn makes_call(&self, version: &Version, turn: &Turn) -> bool {
        self.call_directly(version, turn).is_some()
    }

    /// The outcome of the call that `turn` asks for, made once and outside any stored session.
    /// None if there is no call, or no runner takes it. Nothing is sent until the future is polled.
    pub(crate) fn call_directly<'a>(
        &'a self,
        version: &'a Version,
        turn: &Turn,
    ) -> Option<impl Future<Output = Result<Input, ServiceError>> + use<'a>> {
        let call = ToolCall { flow: version.name.clone(), ..ToolCall::new(&turn.agent, turn.tool.as_ref()?) };
        let program = &version.program;
        let runner = self.runner_for(program, &call)?;
        Some(async move {
            let key = SessionId::random()?;
            Ok(runner.run(program, &call, key.as_str()).await.map_or_else(Input::ToolError, Input::ToolResult))
        })
    }
}
