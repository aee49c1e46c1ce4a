//! The `.rules` files that lie beside a flow.

use std::path::{Path, PathBuf};

use super::{RuleError, RuleKind, Rules};
use crate::files::{self, FileError};

const EXTENSION: &str = "rules";
const MAX_FILE_BYTES: usize = 1 << 20;

impl Rules {
    /// Reads the rules of the flow at `path`: every `.rules` file of a folder, or `bank.rules` for `bank.agent.abl`.
    pub fn beside(path: &Path) -> Result<Self, FileError> {
        let mut rules = Self::default();
        for (file, name) in files_beside(path)? {
            let bytes = files::read_bytes(&file, MAX_FILE_BYTES)?;
            if bytes.len() > MAX_FILE_BYTES {
                return Err(FileError::new(&file, "a file of rules may be no larger than 1 MiB"));
            }
            rules
                .read(&name, &files::decode(&file, bytes)?)
                .map_err(|error| FileError::new(path, error.to_string()))?;
        }
        Ok(rules)
    }

    /// Adds the rules in the text of a file of this name.
    pub fn read(&mut self, name: &str, text: &str) -> Result<(), RuleError> {
        let text = files::without_bom(text).replace("\r\n", "\n");
        let lines = text.split(['\n', '\r']).map(str::trim).zip(1..);
        let mut entries: Vec<(Option<RuleKind>, String, usize)> = Vec::new();
        for (line, number) in lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#')) {
            if let Some((head, tools)) = line.split_once(':')
                && head.trim().eq_ignore_ascii_case("repeatable")
            {
                self.repeatable
                    .extend(tools.split(',').map(|tool| (tool.trim().to_owned(), (name.to_owned(), number))));
                continue;
            }
            match (line.split_once(':').and_then(|(head, rest)| Some((kind_of(head)?, rest))), entries.last_mut()) {
                (Some((kind, rest)), _) => entries.push((Some(kind), rest.trim().to_owned(), number)),
                (None, Some((_, expression, _))) if !is_heading(line) => *expression = format!("{expression} {line}"),
                (None, _) => entries.push((None, line.to_owned(), number)),
            }
        }
        for (kind, expression, line) in entries {
            let location = (name.to_owned(), line);
            let Some(kind) = kind else {
                let cause =
                    "must begin with `always:`, `reach within N:`, `assume TOOL:`, `assume at start:` or `repeatable:`";
                return Err(RuleError::new(&expression, Some(&location), cause.to_owned()));
            };
            self.add(kind, expression.trim(), Some(location))?;
        }
        Ok(())
    }
}

/// Whether it begins with words and a colon, as no expression does.
fn is_heading(line: &str) -> bool {
    line.split_once(':')
        .is_some_and(|(head, _)| !head.is_empty() && head.chars().all(|it| it.is_alphanumeric() || "_ ".contains(it)))
}

fn kind_of(head: &str) -> Option<RuleKind> {
    let lower = head.to_lowercase();
    Some(match lower.split_whitespace().collect::<Vec<_>>().as_slice() {
        ["always"] => RuleKind::Always,
        ["reach", "within", turns] | ["reach", "within", turns, "turn" | "turns"] => {
            RuleKind::Reach(turns.parse().ok()?)
        }
        ["assume", "at", "start"] => RuleKind::Assume(None),
        ["assume", _] => RuleKind::Assume(head.split_whitespace().last().map(str::to_owned)),
        _ => return None,
    })
}

/// Each with its name, as diagnostics would give it.
fn files_beside(path: &Path) -> Result<Vec<(PathBuf, String)>, FileError> {
    if path.is_dir() {
        let all = files::files_in(path, usize::MAX)?.into_iter();
        let named = |file: PathBuf| (file.clone(), files::portable(file.strip_prefix(path).unwrap_or(&file)));
        return Ok(all
            .filter(|file| file.extension().is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION)))
            .map(named)
            .collect());
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = format!("{}.{EXTENSION}", stem.strip_suffix(".agent").unwrap_or(&stem));
    let file = path.with_file_name(&name);
    Ok(file.is_file().then_some((file, name)).into_iter().collect())
}
