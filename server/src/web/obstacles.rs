//! Why a flow could not be finished in a chat, so that the page's menu does not offer it.

use gatherflow_engine::inspect;

use crate::flows::Version;
use crate::mocks::MockFiles;

/// The key of the page's words for it.
pub(super) fn obstacle(flow: &Version, mocks: Option<&MockFiles>) -> Option<&'static str> {
    let is_mocked = |tool| mocks.is_some_and(|mocks| matches!(mocks.for_tool(&flow.name, tool), Ok(Some(_))));
    if inspect::has_secure_input(&flow.program) {
        Some("needs_phone")
    } else {
        (!inspect::unbound_tools(&flow.program).all(is_mocked)).then_some("needs_tools")
    }
}
