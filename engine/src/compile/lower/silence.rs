//! What follows the last silence that a policy allows.

use super::targets::EscalationTerms;
use super::{Block, Lowering};
use crate::diagnostic::Code;
use crate::program::{Action, EdgeKind, SilenceOutcome};
use crate::source::Snippet;

/// `written` is the policy's `on_exhausted`. The default hang-up gets no edge, as every wait would need one.
pub(crate) fn silence_outcome(lowering: &mut Lowering, written: Option<&Snippet>, block: Block) -> SilenceOutcome {
    let mut block = block.via(EdgeKind::NoInput, "silence");
    let Some(written) = written else {
        return SilenceOutcome { block: lowering.add(block.with([Action::Finish(None)])), leaves_call: true };
    };
    let word = if lowering.step_node(written.text()).is_some() { String::new() } else { written.text().to_lowercase() };
    let mut leaves_call = true;
    match word.as_str() {
        "hangup" | "custom" => lowering.finish(written.span(), &mut block),
        "transfer" => lowering.escalate(EscalationTerms::because("no_input"), written.span(), &mut block),
        "hook" => {
            if lowering.hooks.on_no_input_exhausted.is_none() {
                lowering
                    .report(Code::NoInputTargetNoHook, written.span(), "there is no hook for this to run")
                    .help("add `on_no_input_exhausted:` under `HOOKS`");
            }
            block.actions.extend(lowering.hooks.on_no_input_exhausted.map(Action::Run));
            lowering.finish(written.span(), &mut block);
        }
        _ => {
            leaves_call = false;
            lowering.go_to(written, &mut block);
        }
    }
    SilenceOutcome { block: lowering.add(block), leaves_call }
}
