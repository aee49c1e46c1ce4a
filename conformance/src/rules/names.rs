//! Refuses a rule that names something which its flow lacks. Such a rule would hold, and show nothing.

use std::collections::{BTreeMap, BTreeSet};

use gatherflow_engine::inspect::{self, ParameterType};
use gatherflow_engine::{NodeKind, Program};
use serde_json::Value as Json;

use super::{FACT, Fact, RULE_NAMES, Rule, RuleError, RuleKind, Rules};
use crate::formula::{Formula, FormulaNode, FormulaOp, Name, TermLowering, printed};

const STATUSES: [&str; 7] = ["waiting", "tool", "completed", "escalated", "handed_off", "abandoned", "failed"];
/// The keys of the values that the engine makes.
const ENGINE_KEYS: [&str; 12] =
    ["length", "low", "high", "success", "error", "type", "subtype", "message", "status", "field", "id", "value"];

/// What a flow has, by what a rule calls it.
struct Vocabulary<'a> {
    texts: BTreeMap<&'static str, BTreeSet<String>>,
    tools: BTreeMap<String, inspect::ToolShape>,
    has_variable: &'a dyn Fn(&str) -> bool,
    /// Each word of the documents.
    words: BTreeSet<&'a str>,
}

impl Rules {
    /// `has_variable` says whether the flow gives a name a value, or reads it.
    pub(crate) fn check_names(&self, program: &Program, has_variable: &dyn Fn(&str) -> bool) -> Result<(), RuleError> {
        if self.is_empty() {
            return Ok(());
        }
        let (graph, tools) = (program.graph(), inspect::tools(program));
        let named = |kind| graph.nodes.iter().filter(|node| node.kind == kind).map(|node| node.name.clone()).collect();
        let texts = BTreeMap::from([
            ("step", named(NodeKind::Step)),
            ("agent", graph.nodes.iter().map(|node| node.agent.clone()).collect()),
            ("status", STATUSES.map(String::from).into()),
            ("field", inspect::asked_names(program).collect()),
            ("tool", tools.keys().cloned().collect()),
        ]);
        let source = inspect::source_text(program);
        let words = source.split(|mark: char| !mark.is_alphanumeric() && mark != '_').chain(ENGINE_KEYS).collect();
        let vocabulary = Vocabulary { texts, tools, has_variable, words };
        for (tool, location) in &self.repeatable {
            if let Some(cause) = vocabulary.lack_of("tool", tool) {
                return Err(RuleError::new(&format!("repeatable: {tool}"), Some(location), cause));
            }
        }
        for rule in &self.list {
            let formula = TermLowering { program, agent: 0, written: &BTreeSet::new() }.lower(&rule.term, &[]);
            let lack = vocabulary
                .lack_in_heading(rule)
                .or_else(|| formula.nodes().find_map(|node| vocabulary.lack(node, &formula, rule, self)));
            if let Some(cause) = lack {
                return Err(RuleError::new(&rule.text, rule.location.as_ref(), cause));
            }
        }
        Ok(())
    }
}

/// The variable that it is a part of, and the keys that lead there.
fn path_of(formula: &Formula) -> Option<Vec<Name>> {
    match (&**formula, formula.operands()) {
        (FormulaNode::Variable(variable), _) if variable.agent.is_some() => Some(vec![variable.name.clone()]),
        (FormulaNode::Apply(FormulaOp::Part(key), _), [whole]) => Some([path_of(whole)?, vec![key.clone()]].concat()),
        _ => None,
    }
}

impl Vocabulary<'_> {
    fn lack_of(&self, kind: &str, name: &str) -> Option<String> {
        let known = self.texts.get(kind).filter(|known| !known.contains(name))?;
        let nearest = known
            .iter()
            .filter(|other| strsim::osa_distance(other, name) <= 2)
            .min_by_key(|other| strsim::osa_distance(other, name));
        let help = nearest.map(|nearest| format!("; did you mean `{nearest}`?")).unwrap_or_default();
        Some(format!("names the {kind} `{name}`, which the flow lacks{help}"))
    }

    /// A result of no declared shape may have any key.
    fn knows_every_key(&self) -> bool {
        let has_no_shape = [ParameterType::Any, ParameterType::Object(Vec::new())];
        self.tools.values().all(|tool| !has_no_shape.contains(&tool.returns))
    }

    fn lack_in_heading(&self, rule: &Rule) -> Option<String> {
        if let RuleKind::Assume(Some(tool)) = &rule.kind { self.lack_of("tool", tool) } else { None }
    }

    fn lack(&self, node: &Formula, whole: &Formula, rule: &Rule, rules: &Rules) -> Option<String> {
        if let ("==" | "in", [side, constant]) = (node.name(), node.operands()) {
            let kind = match path_of(side)?.join(".").as_str() {
                "step" => "step",
                "agent" => "agent",
                "status" => "status",
                "asking" => "field",
                "tool.name" => "tool",
                "tool" => return Some("compares `tool`, which is a whole call; write `tool.name`".to_owned()),
                _ => return None,
            };
            let values = constant.value().map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice))?;
            return values
                .iter()
                .filter(|value| **value != Json::Null)
                .find_map(|value| self.lack_of(kind, &printed(value)));
        }
        let path = path_of(node)?;
        let lacks = |what: &str| Some(format!("reads `{}`, {what}", path.join(".")));
        match (&rule.kind, path.iter().map(|key| &**key).collect::<Vec<_>>().as_slice()) {
            (RuleKind::Assume(Some(tool)), ["result", keys @ ..]) => {
                let is_open =
                    |kind: &ParameterType| !matches!(kind, ParameterType::Object(members) if !members.is_empty());
                let mut kind = &self.tools.get(tool)?.returns;
                for key in keys.iter().take_while(|key| **key != "length") {
                    match kind.part(key) {
                        Some(part) => kind = part,
                        None => return if is_open(kind) { None } else { lacks("which the tool's type lacks") },
                    }
                }
                None
            }
            (RuleKind::Assume(Some(_)), _) => lacks("and may read only `result`"),
            (RuleKind::Always | RuleKind::Reach(_), ["tool", key]) if !["name", "args"].contains(key) => {
                lacks("and a call has only `name` and `args`")
            }
            (RuleKind::Always | RuleKind::Reach(_), ["tool", "args", name]) => {
                let named = |tool: &String| whole.mentions(&Formula::constant(tool.as_str()));
                let names_any = self.tools.keys().any(named);
                let mut tools = self.tools.iter().filter(|(tool, _)| !names_any || named(tool));
                match tools.any(|(_, tool)| tool.parameters.iter().any(|parameter| parameter == name)) {
                    true => None,
                    false => lacks(if names_any { "which its tool does not take" } else { "which no tool takes" }),
                }
            }
            (_, [name]) if let Some(index) = name.strip_prefix(FACT) => {
                match rules.facts.get(index.parse::<usize>().ok()?)? {
                    Fact::Visited(step) => self.lack_of("step", step),
                    Fact::Calls(tool) => self.lack_of("tool", tool),
                    Fact::Said(_) => None,
                }
            }
            (_, [name]) if !RULE_NAMES.contains(name) && !(self.has_variable)(name) => {
                lacks("a variable that the flow lacks")
            }
            (RuleKind::Always | RuleKind::Reach(_), [name, .., key]) if *name != "tool" && self.knows_every_key() => {
                let is_word =
                    key.chars().all(|mark| mark.is_alphanumeric() || mark == '_') && key.parse::<usize>().is_err();
                if is_word && !self.words.contains(key) {
                    lacks(&format!("and no document names `{key}`"))
                } else {
                    None
                }
            }
            _ => None,
        }
    }
}
