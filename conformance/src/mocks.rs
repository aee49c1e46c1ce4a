//! Made-up answers to tool calls, from a JSON file.

use std::collections::BTreeMap;
use std::path::Path;

use gatherflow_engine::{Input, ToolRequest};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value as Json};

use crate::files::{self, FileError};
use crate::fixture::{Entries, ToolErrorEntry, Version, is_part_of};

/// What each tool answers, call after call.
#[derive(Debug, Default)]
pub struct Mocks {
    tools: BTreeMap<String, Vec<Mock>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `version` and `tools`")]
struct MocksFile {
    #[serde(rename = "version")]
    _version: Version,
    tools: Entries<Vec<Mock>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `tool_result` or `tool_error`")]
struct MockEntry {
    #[serde(default)]
    when: Map<String, Json>,
    #[serde(default, deserialize_with = "present")]
    tool_result: Option<Json>,
    tool_error: Option<ToolErrorEntry>,
}

/// For a key whose value may be null, which is not the same as leaving the key out.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(deserializer).map(Some)
}

#[derive(Debug)]
struct Mock {
    when: Json,
    answer: Input,
    is_used: bool,
}

impl<'de> Deserialize<'de> for Mock {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let entry = MockEntry::deserialize(deserializer)?;
        let answer = match (entry.tool_result, entry.tool_error) {
            (Some(result), None) => Input::ToolResult(result),
            (None, Some(error)) => error.into(),
            _ => return Err(serde::de::Error::custom("a mock holds exactly one of `tool_result` and `tool_error`")),
        };
        Ok(Self { when: Json::Object(entry.when), answer, is_used: false })
    }
}

impl Mocks {
    /// Reads a mocks file.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let text = files::read_test_file(path)?;
        let file = gatherflow_engine::parse_json::<MocksFile>(files::without_bom(&text).as_bytes());
        let file = file.map_err(|error| FileError::new(path, format!("not a mocks file: {error}")))?;
        Ok(Self { tools: file.tools.0.into_iter().collect() })
    }

    /// Of the tool's mocks that fit the arguments: the first not used yet, else the last.
    pub fn answer(&mut self, call: &ToolRequest) -> Option<Input> {
        let args = Json::Object(call.args.clone());
        let mocks = self.tools.get_mut(&call.name)?.iter_mut();
        let fitting = mocks.filter(|mock| is_part_of(&mock.when, &args));
        let mock = fitting.reduce(|earlier, later| if earlier.is_used { later } else { earlier })?;
        mock.is_used = true;
        Some(mock.answer.clone())
    }
}
