//! The tools that are no part of a flow: those that continue, transfer and end a call.

use serde_json::{Map, Value as Json};

/// It does nothing. A client runs tools only for a turn that it has kept, so its result is the proof of that.
pub(super) const CONTINUE: &str = "gatherflow_continue";
/// The usual name, then Vapi's.
const TRANSFER: [&str; 2] = ["transfer_call", "transferCall"];
const END: [&str; 2] = ["end_call", "endCall"];

/// What a request says of its client's tools.
pub(super) struct ClientTools {
    /// The `function` of each tool above that the client declares.
    declared: Vec<Json>,
    /// `tool_choice` is `none`, so the client would ignore a call.
    pub(super) are_off: bool,
    /// The client declares no tool at all, so it probably reads only a reply's text.
    pub(super) are_absent: bool,
}

impl ClientTools {
    pub(super) fn read(body: &Json) -> Self {
        let functions = body.get("tools").and_then(Json::as_array).into_iter().flatten();
        let functions = functions.filter_map(|tool| tool.get("function"));
        let is_known = |name: &str| name == CONTINUE || TRANSFER.contains(&name) || END.contains(&name);
        Self {
            are_absent: functions.clone().next().is_none(),
            declared: functions
                .filter(|it| it.get("name").and_then(Json::as_str).is_some_and(is_known))
                .cloned()
                .collect(),
            are_off: body.get("tool_choice").is_some_and(|choice| choice == "none"),
        }
    }

    pub(super) fn can_continue(&self) -> bool {
        !self.are_off && self.find(CONTINUE).is_some()
    }

    pub(super) fn transfer(&self, arguments: Map<String, Json>) -> (String, Map<String, Json>) {
        self.fit(TRANSFER, arguments)
    }

    pub(super) fn end(&self, arguments: Map<String, Json>) -> (String, Map<String, Json>) {
        self.fit(END, arguments)
    }

    fn find(&self, name: &str) -> Option<&Json> {
        self.declared.iter().find(|function| function.get("name").is_some_and(|own| own == name))
    }

    /// The name that the client declares, with the arguments that it declares. One that has a single choice gets that.
    fn fit(&self, names: [&str; 2], mut arguments: Map<String, Json>) -> (String, Map<String, Json>) {
        let Some((name, function)) = names.into_iter().find_map(|name| Some((name, self.find(name)?))) else {
            return (names[0].to_owned(), arguments);
        };
        if let Some(Json::Object(parameters)) = function.pointer("/parameters/properties") {
            arguments.retain(|key, _| parameters.contains_key(key));
            for (key, parameter) in parameters {
                if let Some([only]) = parameter.get("enum").and_then(Json::as_array).map(Vec::as_slice) {
                    arguments.insert(key.clone(), only.clone());
                }
            }
        }
        (name.to_owned(), arguments)
    }
}

/// A function's name may not hold the colon of `lookup:TABLE`.
pub(super) fn function_name(tool: &str) -> String {
    tool.replace(':', "_")
}
