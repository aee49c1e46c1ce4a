//! `gatherflow lsp`

use std::io;
use std::time::Duration;

use clap::Args;
use gatherflow_editor::{ClientExit, VerifyOnSave, serve};
use gatherflow_engine::Channel;

use crate::exit::{Exit, Stop};
use crate::options;

const EXAMPLES: &str = "\
Examples:
  gatherflow lsp
  gatherflow lsp --channel voice --verify-time 20

An editor starts this command, and speaks the Language Server Protocol on its standard input and output.";

/// Run the language server, for an editor
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Lsp {
    /// Which conversations to verify when a file is saved: chat or voice
    #[arg(long, default_value = "chat", value_parser = options::channel)]
    channel: Channel,

    /// Stop that search after this long. With 0 nothing is verified
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = options::seconds)]
    verify_time: Duration,

    /// Some clients pass this to every server
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        let verify =
            Some(VerifyOnSave { channel: self.channel, time: self.verify_time }).filter(|it| !it.time.is_zero());
        Ok(match serve(Box::new(io::stdin()), &mut io::stdout().lock(), verify)? {
            ClientExit::Orderly => Exit::Success,
            ClientExit::Abrupt => Exit::Fault,
        })
    }
}
