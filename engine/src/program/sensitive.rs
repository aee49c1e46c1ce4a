//! What a program's sensitive fields look like, so that their values are known wherever they are said.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use regex::Regex;

use super::{Action, Agent, Field, SecureField, SecureRule};
use crate::understand::{DigitShape, FieldType, SecretFinder};
use crate::value::{Mask, PiiType};

/// A secure field that sets no length is a PIN at the least.
const ANY_SECURE_LENGTH: RangeInclusive<usize> = 4..=usize::MAX;
const SSN_DIGITS: usize = 9;

#[derive(Debug, Default)]
pub(crate) struct Sensitivity {
    pub(crate) finder: SecretFinder,
    /// A sensitive field may take its value from an earlier message.
    pub(crate) is_inferred: bool,
    /// Some variable can hold a sensitive value, or some step has a `SECURE_INPUT`.
    pub(crate) is_present: bool,
}

impl Sensitivity {
    pub(crate) fn of<'a>(agents: impl Iterator<Item = &'a Agent>) -> Self {
        let (mut fields, mut shapes) = (IndexMap::new(), Vec::new());
        let (mut is_inferred, mut is_present) = (false, false);
        for agent in agents {
            let actions = || agent.blocks.values().flatten();
            let gathers = actions().filter_map(|action| if let Action::Gather(it) = action { Some(it) } else { None });
            for field in gathers.flat_map(|gather| gather.fields.values()).chain(&agent.top_level) {
                let Some(mask) = agent.mask_of(field) else { continue };
                is_inferred |= field.infer.is_some();
                shapes.extend(digits_of(field, mask));
                if field.spec.kind != FieldType::Boolean {
                    fields.entry((&agent.name, field.name())).or_insert_with(|| field.spec.clone());
                }
            }
            for block in actions().filter_map(|action| if let Action::Secure(it) = action { Some(it) } else { None }) {
                shapes.extend(block.input.fields.iter().filter(|field| field.save_as.is_none()).map(secure_digits));
                is_present = true;
            }
            is_present |= agent.guards.values().any(|guard| guard.mask.is_some() || !guard.hidden.is_empty())
                || agent.tools.values().any(|callable| !callable.tool.result_secrets.is_empty());
        }
        Self { finder: SecretFinder::new(fields.into_values(), shapes), is_inferred, is_present }
    }
}

impl Agent {
    /// The field's own mask, or that of a field of its name in another step.
    pub(crate) fn mask_of<'a>(&'a self, field: &'a Field) -> Option<&'a Mask> {
        field.mask.as_ref().or_else(|| self.guards.get(field.name())?.mask.as_ref())
    }
}

/// None if nothing tells the field's digits from any other number.
fn digits_of(field: &Field, mask: &Mask) -> Option<DigitShape> {
    let rule = field.spec.rule.clone();
    let is_ssn = matches!(mask, Mask::Partial { pii: Some(PiiType::Ssn), .. })
        || field.name().split('_').any(|word| PiiType::named(word) == Some(PiiType::Ssn));
    let lengths = match field.voice.digits() {
        Some(lengths) => widened(&lengths),
        None if is_ssn && rule.as_ref().is_none_or(|rule| rule.is_match("123-45-6789")) => {
            return Some(DigitShape { lengths: SSN_DIGITS..=SSN_DIGITS, rules: Vec::new() });
        }
        None => rule.as_ref().map(|_| 0..=usize::MAX)?,
    };
    Some(DigitShape { lengths, rules: Vec::from_iter(rule) })
}

/// A check digit or an expiry date may be wrong, and the digits are a secret all the same.
fn secure_digits(field: &SecureField) -> DigitShape {
    let (mut lengths, mut rules) = (field.voice.digits().as_ref().map(widened), Vec::<Regex>::new());
    for rule in &field.rules {
        match rule {
            SecureRule::Length(own) => lengths = Some(widened(own)),
            SecureRule::Regex(regex) => rules.push(regex.clone()),
            SecureRule::Luhn | SecureRule::NotPast => {}
        }
    }
    let otherwise = if rules.is_empty() { ANY_SECURE_LENGTH } else { 0..=usize::MAX };
    DigitShape { lengths: lengths.unwrap_or(otherwise), rules }
}

fn widened(lengths: &RangeInclusive<u32>) -> RangeInclusive<usize> {
    *lengths.start() as usize..=*lengths.end() as usize
}
