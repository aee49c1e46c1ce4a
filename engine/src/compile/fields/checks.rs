//! What a value must pass before it is stored, besides its type and `validate`: bounds, a record and a read-back.

use super::properties::inherit;
use super::{Written, keyword};
use crate::compile::context::Context;
use crate::diagnostic::{Code, Report};
use crate::expr::Expr;
use crate::program::{Bounds, Confirmation, Field, compare_with_bound};
use crate::syntax::{Keys, Node};
use crate::time::{Moment, Timestamp};
use crate::understand::{FieldType, Shape};

const CONFIRMATIONS: &[(&str, Confirmation)] = &[
    ("auto", Confirmation::Auto),
    ("always", Confirmation::Always),
    ("spoken", Confirmation::Spoken),
    ("never", Confirmation::Never),
];

#[derive(Clone, Default)]
pub(super) struct Checks {
    confirmation: Option<Written<Confirmation>>,
    must_match: Option<Expr>,
    min: Option<Expr>,
    max: Option<Expr>,
}

impl Checks {
    pub(super) fn read(keys: &mut Keys, cx: &mut Context) -> Self {
        let confirmation = keys.take("confirmation").and_then(|node| {
            Some(Written::at(node, keyword(node, CONFIRMATIONS, Code::GatherCheckInvalid, "", cx.report)?))
        });
        Self {
            confirmation,
            must_match: keys.take("must_match").and_then(|node| record(node, cx)),
            min: keys.take("min").map(|node| bound(node, cx)),
            max: keys.take("max").map(|node| bound(node, cx)),
        }
    }

    pub(super) fn inherit(&mut self, parent: &Self) {
        inherit!(self, parent; confirmation, must_match, min, max);
    }

    /// Call it once the field has its type, its shape and its mask.
    pub(super) fn add_to(&self, field: &mut Field, report: &mut Report) {
        field.confirmation = self.confirmation.map(|written| written.value).unwrap_or_default();
        field.must_match.clone_from(&self.must_match);
        if let Some(record) = &self.must_match {
            let is_own = record.as_path().is_some_and(|path| path.first() == Some(field.name()));
            if is_own || field.spec.shape != Shape::Single {
                let message = "`must_match` compares one answer with another variable";
                let help = "name the variable that holds the value on file, on a field with no `list` or `range`";
                report.add(Code::GatherCheckInvalid, record.span(), message).help(help);
            }
        }
        field.bounds = self.bounds(field.spec.kind, report);
    }

    fn bounds(&self, kind: FieldType, report: &mut Report) -> Bounds {
        let example = match kind {
            FieldType::Number | FieldType::Integer | FieldType::Currency => 1.0.into(),
            FieldType::Date => "2026-03-13".into(),
            FieldType::DateTime => "2026-03-13T09:30".into(),
            FieldType::Time => "09:30".into(),
            _ => {
                for bound in self.min.iter().chain(&self.max) {
                    let message = "only a number, a date or a time has bounds, so this one is not checked";
                    let help = "give the field such a `type`, or limit its length with `validate`";
                    report.add(Code::GatherBoundIgnored, bound.span(), message).help(help);
                }
                return Bounds::default();
            }
        };
        let now = Timestamp::default();
        let literals =
            [&self.min, &self.max].map(|bound| bound.as_ref().and_then(|it| Some((it.as_constant()?, it.span()))));
        for (bound, span) in literals.iter().flatten() {
            if compare_with_bound(&example, bound, now).is_none() {
                let help = format!("write a value such as `{}`, or an expression", example.shown());
                report.add(Code::GatherCheckInvalid, *span, "this bound is not of the field's type").help(help);
            }
        }
        if let [Some((min, _)), Some((max, span))] = &literals
            && compare_with_bound(min, max, now).is_some_and(|order| order.is_gt())
        {
            let message = "`max` is below `min`, so every answer would be refused";
            report.add(Code::GatherCheckInvalid, *span, message).help("swap the two, or remove one");
        }
        Bounds { min: self.min.clone(), max: self.max.clone() }
    }
}

fn record(node: &Node, cx: &mut Context) -> Option<Expr> {
    let record = Expr::parse_value(&node.word(cx.report), &mut cx.parsing());
    if record.as_path().is_none() {
        let message = "`must_match` takes the variable that holds the value on file";
        cx.report
            .add(Code::GatherCheckInvalid, node.value_span(), message)
            .help("write a path, such as `customer.postcode`");
        return None;
    }
    Some(record)
}

fn bound(node: &Node, cx: &mut Context) -> Expr {
    // Without quotes, an expression would read `2026-03-13` as two subtractions.
    let is_moment = |text: &str| Moment::parse(text, Timestamp::default()).is_some();
    if node.raw().split_whitespace().next().is_some_and(is_moment) {
        let text = node.word(cx.report);
        return Expr::text(crate::expr::Template::plain(text.text()), text.span());
    }
    cx.value(node)
}
