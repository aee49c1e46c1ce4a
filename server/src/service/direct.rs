//! For a caller that needs more of the engine than an answer holds.

use gatherflow_engine::{Input, Session, Turn};

use super::{Service, ServiceError, SessionId, ToolCall};
use crate::flows::Version;

impl Service {
    /// A copy of the engine's session, to look at.
    pub(crate) async fn session(&self, id: &SessionId) -> Result<Session, ServiceError> {
        let loaded = self.load(id, None).await?;
        loaded.version.program.restore(&loaded.record.session).map_err(|error| ServiceError::Broken(error.to_string()))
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
