//! Expressions over a flow's variables and its future inputs, which simplify as values become known.
//!
//! Two states in which every formula that lies ahead simplifies to the same thing will behave alike.

mod cases;
mod functions;
mod linear;
mod lists;
mod lower;
mod simplify;

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use gatherflow_engine::inspect::{Origin, ParameterType};
use serde_json::Value as Json;

pub(crate) use cases::{atoms, determiners};
pub(crate) use functions::{Builtin, ResultSort, call, is_truthy, number_json, printed, to_number};
pub(crate) use linear::Linear;
pub(crate) use lists::MAX_SORTED_ITEMS;
pub(crate) use lower::{LANGUAGE_NAMES, TermLowering};
pub(crate) use simplify::apply;

pub(crate) type Name = Arc<str>;

/// The clock, as a variable that all agents share.
pub(crate) const NOW: &str = "#now";
/// A fixed time in the conversation's zone, for the functions that ask the clock for no more than that.
pub(crate) const ZONE: &str = "#zone";
/// The user's latest message, by whichever name it is read.
pub(crate) const MESSAGE: &str = "turn_input";

/// The closing punctuation that `ON_INPUT` forgives, as a regex.
pub(crate) const CLOSING: &str = " *[.!?]*$";

/// Cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Formula(Arc<FormulaNode>);

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) enum FormulaNode {
    Constant(Json),
    /// It cannot be evaluated.
    Error,
    Variable(FormulaVariable),
    Input(FutureInput),
    /// The item of the nearest `Map`, `Filter` or `Any` of this name.
    Item(Name),
    Apply(FormulaOp, Vec<Formula>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FormulaVariable {
    /// None if all agents share it.
    pub(crate) agent: Option<usize>,
    pub(crate) name: Name,
}

/// A value that is not known yet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FutureInput {
    /// What a field will be given. A formula that holds two answers to one field numbers them.
    Answer(FormulaVariable, usize),
    /// What will come from this source, such as a tool.
    Outside(Name),
    /// State that the engine keeps, such as a count of failures. The key of a session holds it.
    Engine(Name),
    /// Something that the search cannot choose, such as `UNIQUE_ID()`.
    Unsteered(Name),
    /// The part at this path of the value that is being split into classes.
    Subject(Vec<Name>),
    /// The part of it that is being split just now. It is neither null, a list nor an object.
    Leaf,
}

/// Most are those of [`gatherflow_engine::inspect::Op`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FormulaOp {
    Part(Name),
    List,
    Object(Vec<Name>),
    Not,
    And,
    Or,
    Choice,
    Call(Builtin),
    IsSet,
    Present,
    Filled,
    Fits(HashableType),
    Holds,
    Map(Name),
    Filter(Name),
    Any(Name),
    Sort(Vec<Name>, bool),
    Limit(usize),
    /// It counts as true.
    Truth,
    /// A handoff passes it on: it is filled, and is no empty list or object.
    HasContent,
    /// What `SET` stores, which is null for an error.
    Stored,
    /// The first operand, with this key set to the second.
    Put(Name),
    /// A field's variable if it is filled, and else the answer to come.
    Asked,
    /// The different items of a list.
    Distinct,
    /// A counter, or true once it is past the limit in the second operand. It rises or it falls.
    Capped {
        rises: bool,
    },
    /// A value that leaves the flow under this name.
    Shown(Name),
}

/// A type that can be hashed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HashableType(pub(crate) ParameterType);

impl Eq for HashableType {}

impl Hash for HashableType {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        std::mem::discriminant(&self.0).hash(hasher);
    }
}

impl Deref for Formula {
    type Target = FormulaNode;

    fn deref(&self) -> &FormulaNode {
        &self.0
    }
}

impl From<FormulaNode> for Formula {
    fn from(node: FormulaNode) -> Self {
        Self(Arc::new(node))
    }
}

impl From<FutureInput> for Formula {
    fn from(input: FutureInput) -> Self {
        FormulaNode::Input(input).into()
    }
}

impl From<FormulaVariable> for Formula {
    fn from(variable: FormulaVariable) -> Self {
        FormulaNode::Variable(variable).into()
    }
}

impl FormulaVariable {
    pub(crate) fn shared(name: &str) -> Self {
        Self { agent: None, name: name.into() }
    }

    pub(crate) fn of(agent: usize, name: &str) -> Self {
        Self { agent: Some(agent), name: name.into() }
    }
}

impl Formula {
    pub(crate) fn constant(value: impl Into<Json>) -> Self {
        FormulaNode::Constant(value.into()).into()
    }

    pub(crate) fn null() -> Self {
        Self::constant(Json::Null)
    }

    pub(crate) fn number(number: f64) -> Self {
        Self::constant(number_json(number))
    }

    pub(crate) fn under(&self, op: FormulaOp) -> Self {
        apply(op, vec![self.clone()])
    }

    pub(crate) fn part(&self, key: &str) -> Self {
        self.under(FormulaOp::Part(key.into()))
    }

    pub(crate) fn value(&self) -> Option<&Json> {
        if let FormulaNode::Constant(value) = &**self { Some(value) } else { None }
    }

    pub(crate) fn op(&self) -> Option<&FormulaOp> {
        if let FormulaNode::Apply(op, _) = &**self { Some(op) } else { None }
    }

    pub(crate) fn operands(&self) -> &[Formula] {
        if let FormulaNode::Apply(_, operands) = &**self { operands } else { &[] }
    }

    /// Its function's name, or the empty text.
    pub(crate) fn name(&self) -> &'static str {
        if let Some(FormulaOp::Call(builtin)) = self.op() { builtin.name() } else { "" }
    }

    pub(crate) fn is(&self, input: &FutureInput) -> bool {
        matches!(&**self, FormulaNode::Input(own) if own == input)
    }

    pub(crate) fn is_item(&self) -> bool {
        matches!(**self, FormulaNode::Item(_))
    }

    /// The input that it is, or is a part of, and the keys that lead there.
    pub(crate) fn place(&self) -> Option<(&FutureInput, Vec<Name>)> {
        match (&**self, self.operands()) {
            (FormulaNode::Input(input), _) => Some((input, Vec::new())),
            (FormulaNode::Apply(FormulaOp::Part(key), _), [whole]) => {
                whole.place().map(|(input, keys)| (input, [keys, vec![key.clone()]].concat()))
            }
            _ => None,
        }
    }

    /// Where its outermost function is written.
    pub(crate) fn origin(&self) -> Option<Origin> {
        match self.op() {
            Some(FormulaOp::Call(builtin)) if builtin.origin != Origin::default() => Some(builtin.origin),
            _ => self.operands().iter().find_map(Self::origin),
        }
    }

    /// Whether it is always true, false or an error.
    pub(crate) fn is_boolean(&self) -> bool {
        match self.op() {
            Some(FormulaOp::Call(builtin)) => builtin.sort() == ResultSort::Truth,
            Some(
                FormulaOp::Not
                | FormulaOp::And
                | FormulaOp::Or
                | FormulaOp::Holds
                | FormulaOp::Truth
                | FormulaOp::Any(_),
            ) => true,
            _ => self.is_type_test() || self.value().is_some_and(Json::is_boolean),
        }
    }

    /// Whether it asks only if its operand is there, or of what type it is.
    pub(crate) fn is_type_test(&self) -> bool {
        matches!(
            self.op(),
            Some(
                FormulaOp::IsSet | FormulaOp::Present | FormulaOp::Filled | FormulaOp::HasContent | FormulaOp::Fits(_)
            )
        )
    }

    pub(crate) fn any(&self, is_wanted: &dyn Fn(&Formula) -> bool) -> bool {
        is_wanted(self) || self.operands().iter().any(|operand| operand.any(is_wanted))
    }

    pub(crate) fn mentions(&self, part: &Formula) -> bool {
        self.any(&|node| node == part)
    }

    pub(crate) fn has(&self, input: &FutureInput) -> bool {
        self.any(&|node| node.is(input))
    }

    /// It and all below it, parents first.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = &Formula> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|node| pending.extend(node.operands().iter().rev())))
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = &FormulaVariable> {
        self.nodes()
            .filter_map(|node| if let FormulaNode::Variable(variable) = &**node { Some(variable) } else { None })
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = &FutureInput> {
        self.nodes().filter_map(|node| if let FormulaNode::Input(input) = &**node { Some(input) } else { None })
    }

    /// Replaces each outermost part for which `replacement` gives something, and simplifies.
    pub(crate) fn rewrite(&self, replacement: &dyn Fn(&Formula) -> Option<Formula>) -> Formula {
        replacement(self).unwrap_or_else(|| self.with_operands(|operand| operand.rewrite(replacement)))
    }

    pub(crate) fn replace(&self, part: &Formula, by: &Formula) -> Formula {
        self.rewrite(&|node| (node == part).then(|| by.clone()))
    }

    /// With each variable replaced by what `value_of` gives for it, if anything.
    pub(crate) fn bind(&self, value_of: &dyn Fn(&FormulaVariable) -> Option<Formula>) -> Formula {
        self.rewrite(&|node| if let FormulaNode::Variable(variable) = &**node { value_of(variable) } else { None })
    }

    fn with_operands(&self, change: impl FnMut(&Formula) -> Formula) -> Formula {
        let FormulaNode::Apply(op, operands) = &**self else { return self.clone() };
        let changed: Vec<_> = operands.iter().map(change).collect();
        let is_same = changed.iter().zip(operands).all(|(new, old)| Arc::ptr_eq(&new.0, &old.0));
        if is_same { self.clone() } else { apply(op.clone(), changed) }
    }
}

/// Appends bytes that are the same for two values only if they are equal.
pub(crate) fn write_key(value: &impl Hash, key: &mut Vec<u8>) {
    struct Bytes<'a>(&'a mut Vec<u8>);

    impl Hasher for Bytes<'_> {
        fn write(&mut self, bytes: &[u8]) {
            self.0.extend_from_slice(bytes);
        }

        fn finish(&self) -> u64 {
            0
        }
    }

    value.hash(&mut Bytes(key));
}
