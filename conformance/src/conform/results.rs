//! Made-up outcomes of tool calls, shaped by what the flow reads from them.

use gatherflow_engine::inspect::{ToolUse, Wait};
use gatherflow_engine::{Input, ToolError, ToolRequest};
use serde_json::{Map, Value as Json, json};

use super::caller::Manner;
use super::subject::Subject;
use crate::samples::Dice;

/// For a key that no condition compares: it counts as true, and serves as a number and as text.
const PLAIN_VALUE: u32 = 12;

/// The flow's tools, for the length of one call.
pub(super) struct Tools<'a> {
    pub(super) subject: &'a Subject,
    pub(super) dice: Dice,
}

impl Tools<'_> {
    pub(super) fn answer(mut self, call: &ToolRequest, wait: &Wait, manner: Manner) -> Input {
        let succeeds = manner != Manner::Mistyping;
        Input::ToolResult(match (wait, manner) {
            (_, Manner::Silent) => return failure(Some("tool_timeout")),
            (_, Manner::Babbling) => {
                let odd = [Json::Null, json!({}), json!([]), json!("busy"), json!({"success": false})];
                self.dice.pick(&odd).cloned().unwrap_or_default()
            }
            (Wait::Lookup, _) => json!({"found": succeeds}),
            (Wait::SecureCheck, _) => json!({"valid": succeeds}),
            _ if !succeeds => return failure(None),
            (Wait::SecureDelivery(result), _) => result.clone().into(),
            _ => self.result(self.subject.survey.tools.get(&call.name).unwrap_or(&ToolUse::default())),
        })
    }

    /// It has every key that the tool declares, and every one that the flow reads from it.
    fn result(&mut self, tool: &ToolUse) -> Json {
        let subject = self.subject;
        let holds_result = |name: &String| name == "result" || tool.variables.contains(name);
        let read = subject.survey.reads.keys().filter_map(|path| match path.split_first()? {
            (root, keys) if holds_result(root) => Some(keys),
            // With no `AS`, each key of the result becomes a variable.
            (root, _) if tool.declared_keys.contains(root) || self.may_spread(tool, root) => Some(path.as_slice()),
            _ => None,
        });
        let paths: Vec<_> = tool.declared_keys.iter().map(std::slice::from_ref).chain(read).collect();
        let mut result = Json::Object(Map::new());
        for path in paths {
            if let Some(key) = path.last() {
                put(&mut result, path, self.value_for(key));
            }
        }
        result
    }

    /// Whether only a tool with no declared keys and no `AS` could have set the variable.
    fn may_spread(&self, tool: &ToolUse, name: &str) -> bool {
        const SYSTEM: [&str; 5] = ["input", "intent", "error", "match", "channel"];
        tool.variables.is_empty()
            && tool.declared_keys.is_empty()
            && self.subject.fields_named(name).is_empty()
            && !self.subject.survey.written.contains(name)
            && !SYSTEM.contains(&name)
            && !name.starts_with('_')
            && !name.contains('.')
    }

    /// A value that a condition compares the key with, or one beside it.
    fn value_for(&mut self, key: &str) -> Json {
        match self.dice.pick(self.subject.constants_for(key)) {
            Some(Json::Bool(_)) => (!self.dice.one_in(4)).into(),
            Some(Json::String(_)) if self.dice.one_in(5) => "other".into(),
            Some(constant) if !constant.is_null() => around(constant, &mut self.dice),
            _ if self.dice.one_in(8) => false.into(),
            _ => PLAIN_VALUE.into(),
        }
    }
}

/// A number, or the one below or above it, so that both sides of a comparison are tried. Anything else as it is.
pub(super) fn around(constant: &Json, dice: &mut Dice) -> Json {
    let step = dice.within(0..=2).cast_signed() - 1;
    match (constant.as_i64(), constant.as_f64()) {
        (Some(whole), _) => whole.saturating_add(step.into()).into(),
        (_, Some(number)) => (number + f64::from(step)).into(),
        _ => constant.clone(),
    }
}

fn failure(subtype: Option<&str>) -> Input {
    let mut error = ToolError::default();
    error.subtype = subtype.map(str::to_owned);
    Input::ToolError(error)
}

/// A value that is in the way gives place to an object or a list.
fn put(whole: &mut Json, path: &[String], value: Json) {
    let Some((key, rest)) = path.split_first() else {
        if !whole.is_object() && !whole.is_array() {
            *whole = value;
        }
        return;
    };
    if key == "length" {
        *whole = vec![Json::from(PLAIN_VALUE); value.as_u64().unwrap_or_default().min(3) as usize].into();
        return;
    }
    if !whole.is_object() {
        *whole = json!({});
    }
    if let Json::Object(entries) = whole {
        put(entries.entry(key).or_insert(Json::Null), rest, value);
    }
}
