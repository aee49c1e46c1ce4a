//! [`Template`] to text.

use std::collections::BTreeSet;

use super::{Escape, Helper, Section, Template, TemplatePart};
use crate::expr::bounded_text::BoundedText;
use crate::expr::eval::{EvalFailure, EvalResult, Evaluator, Round};
use crate::expr::function::say::COST_PER_BYTE;
use crate::expr::{Expr, Scope};
use crate::source::Span;
use crate::speech::{Audience, SpokenAs};
use crate::value::{MAX_TEXT_CHARS, Value};

const MAX_ROUNDS: usize = 100_000;

impl Template {
    /// The message, with sensitive values masked. One that passes a limit is cut there, and the scope is told.
    pub(crate) fn render(&self, scope: &mut dyn Scope) -> String {
        self.render_escaped(scope, Escape::None)
    }

    pub(crate) fn render_escaped(&self, scope: &mut dyn Scope, escape: Escape) -> String {
        self.render_message(scope, escape, false, None)
    }

    /// A message that is said. A placeholder that names a field prints as [`Scope::spoken_as`] asks.
    pub(crate) fn render_spoken(&self, scope: &mut dyn Scope, escape: Escape) -> String {
        self.render_message(scope, escape, true, None)
    }

    /// As within `#each`.
    pub(crate) fn render_for_item(&self, item: &Value, index: usize, scope: &mut dyn Scope) -> String {
        self.render_message(scope, Escape::None, false, Some(Round { item: item.clone(), index }))
    }

    fn render_message(&self, scope: &mut dyn Scope, escape: Escape, is_spoken: bool, round: Option<Round>) -> String {
        if let Some(text) = self.as_constant().filter(|text| text.len() <= MAX_TEXT_CHARS) {
            return text.to_owned();
        }
        Evaluator::run(scope, |evaluator| {
            evaluator.rounds.extend(round);
            let mut renderer = TemplateRenderer::new(evaluator, Purpose::Message(escape));
            renderer.is_spoken = is_spoken;
            if let Err(failure) = renderer.parts(&self.parts) {
                renderer.evaluator.scope.error(failure.within(self.span));
            }
            self.finish(renderer.shown)
        })
    }

    pub(in crate::expr) fn evaluate(&self, evaluator: &mut Evaluator) -> EvalResult {
        if let Some(expr) = self.lone_placeholder() {
            return evaluator.eval(expr);
        }
        let mut renderer = TemplateRenderer::new(evaluator, Purpose::Value);
        renderer.parts(&self.parts)?;
        let shown = self.finish(renderer.shown);
        Ok(match renderer.revealed {
            Some(revealed) => Value::sensitive(self.finish(revealed).into(), shown.into()),
            None => shown.into(),
        })
    }

    fn finish(&self, text: BoundedText) -> String {
        let mut text = text.finish();
        if self.ends_in_tag_line && text.ends_with('\n') {
            text.pop();
        }
        text
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Message(Escape),
    /// The text is stored, so it keeps what its sensitive parts hide.
    Value,
}

struct TemplateRenderer<'a, 'scope> {
    evaluator: &'a mut Evaluator<'scope>,
    purpose: Purpose,
    shown: BoundedText,
    /// The text with nothing masked, from the first sensitive part of a value on.
    revealed: Option<BoundedText>,
    rounds: usize,
    is_spoken: bool,
    /// How the items of the innermost `#each` are said.
    spoken_items: Option<SpokenAs>,
    /// The tags already reported to the scope, so that `#each` does not flood the trace.
    told: BTreeSet<Span>,
}

impl<'a, 'scope> TemplateRenderer<'a, 'scope> {
    fn new(evaluator: &'a mut Evaluator<'scope>, purpose: Purpose) -> Self {
        Self {
            evaluator,
            purpose,
            shown: BoundedText::default(),
            revealed: None,
            rounds: 0,
            is_spoken: false,
            spoken_items: None,
            told: BTreeSet::new(),
        }
    }

    /// It fails only when a limit ends the whole text.
    fn parts(&mut self, parts: &[TemplatePart]) -> EvalResult<()> {
        parts.iter().enumerate().try_for_each(|(at, part)| match part {
            TemplatePart::Text(text) => self.push(text, text),
            TemplatePart::Placeholder(expr) => self.placeholder(expr, parts.get(at + 1)),
            TemplatePart::Section(block) => self.block(block),
        })
    }

    fn push(&mut self, shown: &str, revealed: &str) -> EvalResult<()> {
        self.evaluator.spend(shown.len())?;
        self.shown.push(shown)?;
        Ok(self.revealed.iter_mut().try_for_each(|text| text.push(revealed))?)
    }

    /// `None` after an error that ends only this tag.
    fn value(&mut self, expr: &Expr) -> EvalResult<Option<Value>> {
        match self.evaluator.eval(expr) {
            Ok(value) => Ok(Some(value)),
            Err(failure) if self.evaluator.is_spent() => Err(failure),
            Err(failure) => {
                if self.told.insert(expr.span) {
                    self.evaluator.scope.error(failure.within(expr.span));
                }
                Ok(None)
            }
        }
    }

    fn placeholder(&mut self, expr: &Expr, next: Option<&TemplatePart>) -> EvalResult<()> {
        let Some(value) = self.value(expr)? else { return Ok(()) };
        if value.is_null() && expr.path_names().is_some() && self.told.insert(expr.span) {
            self.evaluator.scope.printed_unset(expr.span);
        }
        self.evaluator.weigh(&value)?;
        let shown = match self.spoken_as(expr).filter(|kind| !self.needs_stored_form(kind, next)) {
            Some(kind) => {
                self.evaluator.spend(value.weight()? * COST_PER_BYTE)?;
                let scope = &self.evaluator.scope;
                let named = scope.named(&value, &kind);
                Audience::new(scope.locale(), scope.now(), true).words(&named, &kind).into()
            }
            None => value.printed(),
        };
        match self.purpose {
            Purpose::Message(Escape::Xml) => self.push(&escape_xml(&shown), ""),
            Purpose::Value if value.is_sensitive() => {
                self.revealed.get_or_insert_with(|| self.shown.clone());
                let revealed = self.evaluator.revealed_text(&value)?;
                self.push(&shown, &revealed)
            }
            Purpose::Message(Escape::None) | Purpose::Value => self.push(&shown, &shown),
        }
    }

    fn spoken_as(&self, expr: &Expr) -> Option<SpokenAs> {
        let (root, keys) = expr.path_names()?.split_first()?;
        let is_item_or_end = |key: &str| matches!(key, "low" | "high") || key.parse::<usize>().is_ok();
        match &**root {
            _ if !self.is_spoken || !keys.iter().all(|key| is_item_or_end(key)) => None,
            "this" => self.spoken_items.clone(),
            _ => self.evaluator.scope.spoken_as(root).filter(|_| self.evaluator.each_name(root).is_none()),
        }
    }

    /// Whether the author has seen to the speaking: with SSML, or by naming the currency beside an amount.
    fn needs_stored_form(&self, kind: &SpokenAs, next: Option<&TemplatePart>) -> bool {
        const LONGEST_TAG: usize = 200;
        let before = self.shown.as_str();
        let before = before.split_at(before.floor_char_boundary(before.len().saturating_sub(LONGEST_TAG))).1;
        let last_tag = before.rsplit_once('<').filter(|_| self.purpose == Purpose::Message(Escape::Xml));
        if last_tag.is_some_and(|(_, tag)| tag.starts_with("say-as") || !tag.contains('>')) {
            return true;
        }
        let after = if let Some(TemplatePart::Text(text)) = next { &**text } else { "" };
        let names_currency = |word: Option<&str>| {
            let word = word.unwrap_or_default().trim_matches(['.', ',', '?', '!', ')']).to_lowercase();
            word.contains(['$', '£', '€', '¥', '₹']) || self.evaluator.scope.language().names_currency(&word)
        };
        matches!(kind, SpokenAs::Money(_))
            && (names_currency(before.split_whitespace().next_back())
                || names_currency(after.split_whitespace().next()))
    }

    fn block(&mut self, block: &Section) -> EvalResult<()> {
        let subject = self.value(&block.subject)?;
        let takes_body = subject.as_ref().is_some_and(|subject| match block.helper {
            Helper::If => subject.is_truthy(),
            Helper::Unless => !subject.is_truthy(),
            Helper::Each => subject.revealed().as_list().is_some_and(|items| !items.is_empty()),
        });
        match subject {
            Some(list) if takes_body && block.helper == Helper::Each => {
                let items = self.spoken_as(&block.subject);
                let outer_items = std::mem::replace(&mut self.spoken_items, items);
                self.each(&list, &block.body)?;
                self.spoken_items = outer_items;
                Ok(())
            }
            _ => self.parts(if takes_body { &block.body } else { &block.otherwise }),
        }
    }

    fn each(&mut self, list: &Value, body: &[TemplatePart]) -> EvalResult<()> {
        for (index, item) in list.revealed().as_list().unwrap_or_default().iter().enumerate() {
            self.rounds += 1;
            if self.rounds > MAX_ROUNDS {
                return Err(EvalFailure::new("a message has more than 100,000 rounds of #each"));
            }
            self.evaluator.spend(1)?;
            self.evaluator.rounds.push(Round { item: list.masked_part(item.clone()), index });
            let rendered = self.parts(body);
            self.evaluator.rounds.pop();
            rendered?;
        }
        Ok(())
    }
}

/// Control characters that XML cannot hold, even escaped, are dropped.
pub(crate) fn escape_xml(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&#39;"),
            '\t' | '\n' | '\r' => escaped.push(c),
            '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => {}
            _ => escaped.push(c),
        }
    }
    escaped
}
