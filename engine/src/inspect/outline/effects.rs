//! What conditions, assignments and messages read and write.

use super::{Effect, Outline};
use crate::expr::{Comparison, Condition, Expr, Kind, TagTree, Template};
use crate::inspect::{Op, Term};
use crate::program::{
    Activation, Agent, Branch, Content, Field, Message, Path, RichContent, Transform, Voice, Writers,
};
use crate::source::Span;
use crate::understand::Shape;
use crate::value::{Name, Value};

/// `ON_INPUT` tries its branches again in lower case. With more branches than this, only their first try is followed.
const MAX_RETRIED_BRANCHES: usize = 8;

/// Adds to the effects of one point.
pub(super) struct Effects<'a> {
    pub(super) agent: &'a Agent,
    pub(super) agent_id: usize,
    pub(super) wording: bool,
    pub(super) list: &'a mut Vec<Effect>,
}

/// A block of a template, around some of its placeholders.
#[derive(Clone)]
enum Enclosure {
    If(Term),
    Each(Term),
}

impl Effects<'_> {
    pub(super) fn push(&mut self, effect: Effect) {
        self.list.push(effect);
    }

    pub(super) fn decide(&mut self, term: Term) {
        if term.reads("all_fields_gathered") {
            self.agent.top_level.iter().for_each(|field| self.is_missing(field));
        }
        self.push(Effect::Decide(term));
    }

    pub(super) fn conditions<'c>(&mut self, conditions: impl IntoIterator<Item = &'c Condition>) {
        conditions.into_iter().for_each(|condition| self.decide(Term::condition(condition).under(Op::Holds)));
    }

    /// Only which branch is the first to hold matters.
    pub(super) fn choose(&mut self, branches: &[Branch], retries_in_lower_case: bool) {
        let conditions: Vec<_> = branches.iter().map_while(|branch| branch.condition.as_ref()).collect();
        let number = |index: usize| Term::constant(&Value::count(index), Span::default());
        let first_try = conditions.iter().map(|it| Term::condition(it).under(Op::Holds)).enumerate();
        let lowered = Term::variable(Outline::FRESH_INPUT).under(Op::Plain);
        let second_try = first_try.clone().map(|(index, term)| (index, term.given(Outline::FRESH_INPUT, &lowered)));
        let second_try = second_try.filter(|_| retries_in_lower_case && conditions.len() <= MAX_RETRIED_BRANCHES);
        let arms = first_try.chain(second_try).flat_map(|(index, term)| [term, number(index)]);
        self.decide(Term::apply(Op::Choice, arms.chain([number(conditions.len())]).collect()));
    }

    fn is_missing(&mut self, field: &Field) {
        let decides_a_question = field.required && !field.has_default;
        for name in field.depends_on.iter().chain(decides_a_question.then(|| field.name())) {
            self.push(Effect::Decide(Term::path(std::slice::from_ref(name), field.span).under(Op::Filled)));
        }
        if let Activation::When(condition) = &field.activation {
            self.push(Effect::Decide(Term::condition(condition).under(Op::Holds)));
        }
    }

    /// What decides whether the field is asked, and whether it takes a value.
    pub(super) fn field_tests(&mut self, field: &Field) {
        self.is_missing(field);
        if let Some(menu) = &field.menu {
            self.decide(Term::of(&menu.list).under(Op::Holds));
            let within = [Enclosure::Each(Term::of(&menu.list))];
            match &menu.label {
                Some(label) => self.tags(&label.tags(), label, &within),
                None => self.print(Term::variable("this"), true, &within),
            }
        }
        let value = Term::path(std::slice::from_ref(field.name()), field.span);
        let limits = [
            (Comparison::GreaterOrEqual, &field.bounds.min),
            (Comparison::LessOrEqual, &field.bounds.max),
            (Comparison::Equal, &field.must_match),
            (Comparison::In, &field.must_match),
        ];
        for (comparison, other) in limits.into_iter().filter_map(|(it, other)| Some((it, Term::of(other.as_ref()?)))) {
            self.decide(other.clone().under(Op::Present));
            let test = |value: Term| Term::compare(comparison, value, other.clone()).under(Op::Holds);
            match field.spec.shape {
                Shape::Single => self.decide(test(value.clone())),
                Shape::List => {
                    let fails = test(Term::variable("#item")).under(Op::Not);
                    self.decide(Term::apply(Op::Any("#item".into()), vec![value.clone(), fails]));
                }
                Shape::Range => {
                    ["low", "high"]
                        .into_iter()
                        .for_each(|end| self.decide(test(value.clone().under(Op::Part(end.into())))));
                }
            }
        }
    }

    pub(super) fn begin(&mut self) {
        self.push(Effect::Begin);
        for (path, value) in &self.agent.memory.initial {
            self.push(Effect::Initialise(path.clone(), Term::constant(value, self.agent.span)));
        }
    }

    pub(super) fn reset(&mut self, values: &[(Path, Value)]) {
        values.iter().for_each(|(path, value)| self.assign(path.clone(), Term::constant(value, self.agent.span)));
    }

    /// `satisfied_by` may refuse the write.
    pub(super) fn assign(&mut self, target: Path, value: Term) {
        let guard = target.first().and_then(|root| self.agent.guards.get(root));
        let is_certain = guard.is_none_or(|guard| guard.writers == Writers::default());
        self.push(Effect::Assign { target, value, source: self.agent_id, is_certain });
    }

    pub(super) fn may_assign(&mut self, target: Path, value: Term) {
        self.take_from(self.agent_id, target, value);
    }

    /// Perhaps assigns a value that is read among another agent's variables.
    pub(super) fn take_from(&mut self, source: usize, target: Path, value: Term) {
        self.push(Effect::Assign { target, value, source, is_certain: false });
    }

    pub(super) fn compute(&mut self, target: Path, value: &Expr) {
        self.texts_within(value);
        let value = Term::of(value);
        if value.reads("all_fields_gathered") {
            self.agent.top_level.iter().for_each(|field| self.is_missing(field));
        }
        self.assign(target, value);
    }

    pub(super) fn clear(&mut self, path: &[Name]) {
        let value = Term::constant(&Value::Null, Span::default());
        self.push(Effect::Assign { target: path.to_vec(), value, source: self.agent_id, is_certain: true });
    }

    pub(super) fn clear_transient(&mut self) {
        for field in self.agent.top_level.iter().filter(|field| field.transient) {
            self.may_assign(vec![field.name().clone()], Term::constant(&Value::Null, field.span));
        }
    }

    pub(super) fn remember(&mut self) {
        for rule in &self.agent.memory.remember {
            self.conditions(&rule.when);
            self.texts_within(&rule.value);
            self.push(Effect::Show(Term::of(&rule.value), rule.path.join(".").into()));
            self.may_assign(rule.path.clone(), Term::of(&rule.value));
        }
    }

    pub(super) fn transform(&mut self, transform: &Transform) {
        let each = |op: fn(Name) -> Op, list, body| Term::apply(op(transform.item.clone()), vec![list, body]);
        let mut list = Term::of(&transform.source);
        list = transform.filter.iter().fold(list, |list, filter| each(Op::Filter, list, Term::of(filter.expr())));
        let item = Term::variable(&transform.item);
        list = each(Op::Map, list, transform.map.as_ref().map_or(item, Term::of));
        list = transform.sort.iter().fold(list, |list, it| list.under(Op::Sort(it.key.clone(), it.descending)));
        list = transform.limit.iter().fold(list, |list, &limit| list.under(Op::Limit(limit)));
        self.assign(transform.into.clone(), list);
    }

    pub(super) fn show_arguments(&mut self, tool: &str, arguments: &Term) {
        let Op::Object(names) = &arguments.op else { return };
        let shown = names.iter().zip(&arguments.operands);
        self.list.extend(shown.map(|(name, value)| Effect::Show(value.clone(), format!("{tool}({name})").into())));
    }

    /// A text with placeholders reports those that are unset, wherever its value goes.
    pub(super) fn texts_within(&mut self, expr: &Expr) {
        expr.walk(&mut |node| match &node.kind {
            Kind::Text(template) if template.lone_placeholder().is_none() => self.template(template),
            _ => {}
        });
    }

    pub(super) fn messages<'m>(&mut self, messages: impl IntoIterator<Item = &'m Message>) {
        for message in messages {
            self.template(&message.text);
            self.voice(&message.voice);
            message.rich.iter().for_each(|rich| self.rich(rich));
        }
    }

    pub(super) fn voice(&mut self, voice: &Voice) {
        for delivery in voice.delivery.iter() {
            delivery.plain_text.iter().chain(&delivery.ssml).for_each(|template| self.template(template));
        }
        for hearing in voice.hearing.iter() {
            self.messages(hearing.no_input.messages.iter().chain(&hearing.no_input.exhausted_message));
        }
    }

    pub(super) fn rich(&mut self, rich: &RichContent) {
        for format in &rich.formats {
            self.conditions(&format.conditions);
            self.content(&format.content, &[]);
        }
        rich.elements.iter().for_each(|elements| self.content(elements, &[]));
    }

    fn content(&mut self, content: &Content, around: &[Enclosure]) {
        match content {
            Content::Fixed(_) => {}
            Content::Text(template) | Content::Html(template) => self.tags(&template.tags(), template, around),
            Content::Value(expr) => self.print(Term::of(expr), true, around),
            Content::List(items) => items.iter().for_each(|item| self.content(item, around)),
            Content::Object(entries) => entries.iter().for_each(|(_, content)| self.content(content, around)),
            Content::Each { from, template } => {
                // Whether there are any items decides whether there are any buttons.
                self.decide(enclosed(Term::of(from).under(Op::Holds), around, Op::Any));
                let within = [around, &[Enclosure::Each(Term::of(from))]].concat();
                self.show(Term::variable("this"), "", &within);
                template.iter().for_each(|item| self.content(item, &within));
            }
        }
    }

    pub(super) fn template(&mut self, template: &Template) {
        self.tags(&template.tags(), template, &[]);
    }

    fn tags(&mut self, tags: &[TagTree], template: &Template, around: &[Enclosure]) {
        let within = |enclosure| [around, &[enclosure]].concat();
        for tag in tags {
            let (subject, body, otherwise, is_each) = match tag {
                TagTree::Placeholder(expr) => {
                    self.print(Term::of(expr), matches!(expr.kind, Kind::Path(_)), around);
                    continue;
                }
                TagTree::If { subject, shown, hidden } => (Term::of(subject), shown, hidden, false),
                TagTree::Each { subject, body, otherwise } => (Term::of(subject), body, otherwise, true),
            };
            let holds = subject.clone().under(Op::Holds);
            self.show(holds.clone(), &template.authored_words(), around);
            self.tags(
                body,
                template,
                &within(if is_each { Enclosure::Each(subject) } else { Enclosure::If(holds.clone()) }),
            );
            self.tags(otherwise, template, &within(Enclosure::If(holds.under(Op::Not))));
        }
    }

    /// Only a plain path is reported when it is unset.
    fn print(&mut self, term: Term, is_reported: bool, around: &[Enclosure]) {
        if self.wording || !is_reported || !around.is_empty() {
            self.show(term.clone(), "", around);
        }
        if is_reported {
            self.decide(enclosed(term.under(Op::Present).under(Op::Not), around, Op::Any));
        }
    }

    fn show(&mut self, term: Term, name: &str, around: &[Enclosure]) {
        self.push(Effect::Show(enclosed(term, around, Op::Map), name.into()));
    }
}

/// `term` where it is printed, and false where it is not. `each` joins the passes of an `#each`.
fn enclosed(term: Term, around: &[Enclosure], each: fn(Name) -> Op) -> Term {
    around.iter().rev().fold(term, |term, enclosure| match enclosure {
        Enclosure::If(holds) => {
            Term::apply(Op::Choice, vec![holds.clone(), term, Term::constant(&false.into(), Span::default())])
        }
        Enclosure::Each(list) => Term::apply(each("this".into()), vec![list.clone(), term]),
    })
}
