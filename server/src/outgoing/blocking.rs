//! The server's calls, for a program that holds one conversation and is not asynchronous.

use gatherflow_engine::{Input, Program, Turn};
use tokio::runtime::{Builder, Runtime};

use super::OutgoingConfig;
use crate::error::Error;
use crate::service::{ToolCall, ToolRunner};

/// Makes the calls of one conversation as a server would, and blocks meanwhile.
///
/// It has a Tokio runtime of its own, so it panics if it is used or dropped in asynchronous code.
pub struct ToolCaller {
    runners: Vec<Box<dyn ToolRunner>>,
    /// Stands for the session's id in idempotency keys.
    conversation: String,
    runtime: Runtime,
}

impl ToolCaller {
    /// It fails if a setting is wrong. Nothing is connected to yet.
    pub fn new(config: &OutgoingConfig) -> Result<Self, Error> {
        let failed = |error: &dyn std::error::Error| Error::Setup(format!("cannot prepare to make calls: {error}"));
        let mut conversation = [0; 16];
        getrandom::fill(&mut conversation).map_err(|error| failed(&error))?;
        // Its thread notices a connection that closes while the user is typing.
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime = runtime.map_err(|error| failed(&error))?;
        Ok(Self { runners: super::runners(config)?, conversation: hex::encode(conversation), runtime })
    }

    /// The outcome of the call that `turn` waits for. None if there is none, or a server would leave it to its client.
    pub fn call(&self, program: &Program, turn: &Turn) -> Option<Input> {
        let call = ToolCall::new(&turn.agent, turn.tool.as_ref()?);
        let runner = self.runners.iter().find(|runner| runner.takes(program, &call))?;
        Some(self.runtime.block_on(call.make(runner.as_ref(), program, &self.conversation)))
    }
}
