//! Made-up answers to tool calls, from a JSON file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use gatherflow_engine::{Input, ToolRequest};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value as Json};

use crate::files::{self, FileError};
use crate::fixture::{FormatVersion, ToolErrorEntry, UniqueEntries, is_part_of};

/// What each tool answers, call after call.
#[derive(Debug, Default)]
pub struct Mocks {
    tools: BTreeMap<String, Vec<Mock>>,
    used: UsedMocks,
}

/// Which mocks a conversation has had.
#[derive(Debug, Default)]
pub struct UsedMocks(BTreeMap<String, BTreeSet<usize>>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `version` and `tools`")]
struct MocksFile {
    #[serde(rename = "version")]
    _version: FormatVersion,
    tools: UniqueEntries<Vec<Mock>>,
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
}

impl<'de> Deserialize<'de> for Mock {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let entry = MockEntry::deserialize(deserializer)?;
        let answer = match (entry.tool_result, entry.tool_error) {
            (Some(result), None) => Input::ToolResult(result),
            (None, Some(error)) => error.into(),
            _ => return Err(serde::de::Error::custom("a mock holds exactly one of `tool_result` and `tool_error`")),
        };
        Ok(Self { when: Json::Object(entry.when), answer })
    }
}

impl Mocks {
    /// Reads a mocks file.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let text = files::read_test_file(path)?;
        let file = gatherflow_engine::parse_json::<MocksFile>(files::without_bom(&text).as_bytes());
        let file = file.map_err(|error| FileError::new(path, format!("not a mocks file: {error}")))?;
        Ok(Self { tools: file.tools.0.into_iter().collect(), used: UsedMocks::default() })
    }

    /// Of the tool's mocks that fit the arguments: the first not used yet, else the last.
    pub fn answer(&mut self, call: &ToolRequest) -> Option<Input> {
        let mut used = std::mem::take(&mut self.used);
        let answer = self.answer_after(&mut used, &call.name, &call.args);
        self.used = used;
        answer
    }

    /// As [`Mocks::answer`], for one of several conversations that share the mocks.
    pub fn answer_after(&self, used: &mut UsedMocks, tool: &str, args: &Map<String, Json>) -> Option<Input> {
        let args = Json::Object(args.clone());
        let fitting = self.tools.get(tool)?.iter().enumerate().filter(|(_, mock)| is_part_of(&mock.when, &args));
        let used = used.0.entry(tool.to_owned()).or_default();
        let (index, mock) = fitting.reduce(|earlier, later| if used.contains(&earlier.0) { later } else { earlier })?;
        used.insert(index);
        Some(mock.answer.clone())
    }

    /// Whether the file lists this tool.
    pub fn names(&self, tool: &str) -> bool {
        self.tools.contains_key(tool)
    }
}
