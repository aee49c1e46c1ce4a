//! What follows the last silence that a policy allows.

use crate::compile::lowering::{Block, Lowering};
use crate::compile::targets::Escalation;
use crate::diagnostic::Code;
use crate::program::{Action, EdgeKind, SilenceOutcome};
use crate::source::Snippet;

impl Lowering<'_> {
    /// `written` is the policy's `on_exhausted`. Hanging up by default is no edge: every wait would have one.
    pub(in crate::compile) fn silence_outcome(&mut self, written: Option<&Snippet>, block: Block) -> SilenceOutcome {
        let mut block = block.via(EdgeKind::NoInput, "silence");
        let Some(written) = written else {
            return SilenceOutcome { block: self.add(block.with([Action::Finish(None)])), leaves_call: true };
        };
        let word = if self.step_node(written.text()).is_some() { String::new() } else { written.text().to_lowercase() };
        let mut leaves_call = true;
        match word.as_str() {
            "hangup" | "custom" => self.finish(written.span(), &mut block),
            "transfer" => self.escalate(Escalation::because("no_input"), written.span(), &mut block),
            "hook" => {
                if self.hooks.on_no_input_exhausted.is_none() {
                    self.report(Code::NoInputTargetNoHook, written.span(), "there is no hook for this to run")
                        .help("add `on_no_input_exhausted:` under `HOOKS`");
                }
                block.actions.extend(self.hooks.on_no_input_exhausted.map(Action::Run));
                self.finish(written.span(), &mut block);
            }
            _ => {
                leaves_call = false;
                self.go_to(written, &mut block);
            }
        }
        SilenceOutcome { block: self.add(block), leaves_call }
    }
}
