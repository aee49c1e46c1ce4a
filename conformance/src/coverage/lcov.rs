//! Coverage in the tracefile format of `geninfo(1)`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::FlowCoverage;
use crate::printable::printable;

/// One document's counts. Two flows may share a document, so each is summed under a key that both would give.
#[derive(Default)]
struct LcovRecord<'a> {
    /// By line and name.
    steps: BTreeMap<(usize, String), usize>,
    /// By line and id.
    edges: BTreeMap<(usize, &'a str), usize>,
}

pub(super) fn tracefile(flows: &[FlowCoverage]) -> String {
    let mut records = BTreeMap::<PathBuf, LcovRecord>::new();
    for flow in flows {
        for (step, count) in flow.steps().filter_map(|(step, count)| Some((step, count?))) {
            let record = records.entry(flow.file_of(&step.location)).or_default();
            *record.steps.entry((step.location.line, format!("{}.{}", step.agent, step.name))).or_default() += count;
        }
        for (edge, count) in flow.edges().filter_map(|(edge, count)| Some((edge, count?))) {
            let record = records.entry(flow.file_of(&edge.location)).or_default();
            *record.edges.entry((edge.location.line, &edge.id)).or_default() += count;
        }
    }
    let lines = records.iter().flat_map(|(file, record)| record.lines(file));
    lines.map(|line| printable(&line) + "\n").collect()
}

impl LcovRecord<'_> {
    fn lines(&self, file: &Path) -> Vec<String> {
        let mut by_line = BTreeMap::<usize, usize>::new();
        let steps = self.steps.iter().map(|((line, _), count)| (*line, count));
        for (line, count) in steps.chain(self.edges.iter().map(|((line, _), count)| (*line, count))) {
            *by_line.entry(line).or_default() += count;
        }
        let mut lines = vec![format!("SF:{}", file.display())];
        lines.extend(self.steps.keys().map(|(line, name)| format!("FN:{line},{name}")));
        lines.extend(self.steps.iter().map(|((_, name), count)| format!("FNDA:{count},{name}")));
        lines.extend(totals("FN", &self.steps));
        let edges = self.edges.iter().enumerate();
        lines.extend(edges.map(|(branch, ((line, _), count))| format!("BRDA:{line},0,{branch},{count}")));
        lines.extend(totals("BR", &self.edges));
        lines.extend(by_line.iter().map(|(line, count)| format!("DA:{line},{count}")));
        lines.extend(totals("L", &by_line));
        lines.push("end_of_record".to_owned());
        lines
    }
}

/// How many were found, and how many hit.
fn totals<K>(prefix: &str, counts: &BTreeMap<K, usize>) -> [String; 2] {
    let hit = counts.values().filter(|&&count| count > 0).count();
    [format!("{prefix}F:{}", counts.len()), format!("{prefix}H:{hit}")]
}
