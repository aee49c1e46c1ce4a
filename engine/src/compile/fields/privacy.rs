//! How a sensitive field is shown, and whether it outlives its agent.

use super::properties::inherit;
use super::{FieldPlace, Written, suggest_lower_case, suggestion};
use crate::diagnostic::{Code, Report};
use crate::syntax::{Keys, Node};
use crate::value::{Mask, Name, PiiType};

const PII_TYPES: [&str; 7] = ["email", "phone", "ssn", "credit_card", "address", "name", "custom"];

#[derive(Clone, Debug, Default)]
pub(super) struct Privacy {
    sensitive: Option<bool>,
    display: Option<Display>,
    mask_config: Option<Written<MaskConfig>>,
    pii_type: Option<PiiType>,
    pub(super) names_pii_pattern: bool,
    pub(super) transient: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Display {
    Redact,
    Replace,
    Mask,
}

#[derive(Clone, Copy, Debug)]
struct MaskConfig {
    show_first: usize,
    show_last: usize,
    with: char,
}

impl MaskConfig {
    /// With no `mask_config`.
    const ABSENT: Self = Self { show_first: 0, show_last: 3, with: '*' };
    /// For the keys that a `mask_config` leaves out.
    const DEFAULTS: Self = Self { show_last: 4, ..Self::ABSENT };

    fn read(node: &Node, report: &mut Report) -> Option<Written<Self>> {
        if node.has_value() {
            let help = "write `show_first`, `show_last` and `char` on lines of their own below it";
            report
                .add(Code::GatherMaskIgnored, node.span(), "`mask_config` on one line is dropped")
                .help(help)
                .edit(node.map_on_own_lines());
            return None;
        }
        let mut keys = Keys::of(node).without_camel_case();
        let mut count = |key| usize::try_from(keys.take(key)?.whole(0..=u32::MAX, report)?).ok();
        let config = Self {
            show_first: count("show_first").unwrap_or(Self::DEFAULTS.show_first),
            show_last: count("show_last").unwrap_or(Self::DEFAULTS.show_last),
            with: keys.take("char").and_then(|node| mask_character(node, report)).unwrap_or(Self::DEFAULTS.with),
        };
        keys.finish_as(Code::UnknownFieldKey, Code::DuplicateKey, report);
        Some(Written::at(node, config))
    }
}

impl Privacy {
    pub(super) fn read(keys: &mut Keys, place: FieldPlace, report: &mut Report) -> Self {
        Self {
            sensitive: keys.take("sensitive").map(|node| node.flag_failing_closed(report)),
            display: keys.take("sensitive_display").map(|node| display(node, report)),
            mask_config: keys.take("mask_config").and_then(|node| MaskConfig::read(node, report)),
            pii_type: keys.take("pii_type").and_then(|node| pii_type(node, report)),
            names_pii_pattern: keys.take("pii_pattern_ref").is_some(),
            transient: keys.take("transient").is_some_and(|node| is_transient(node, place, report)),
        }
    }

    pub(super) fn inherit(&mut self, parent: &Self) {
        inherit!(self, parent; sensitive, display, mask_config, pii_type);
        self.names_pii_pattern |= parent.names_pii_pattern;
        self.transient = parent.transient;
    }

    /// None if the field does not say. To say how a value is hidden is to say that it is.
    pub(super) fn is_sensitive(&self) -> Option<bool> {
        self.sensitive.or(self.display.map(|_| true))
    }

    /// How the field would be shown, if it is sensitive.
    pub(super) fn mask(&self, field: &Name, report: &mut Report) -> Mask {
        if let Some(config) = self.mask_config.filter(|_| self.display != Some(Display::Mask)) {
            let message = "`mask_config` has no effect, as this field is not masked";
            report.add(Code::GatherMaskIgnored, config.span, message).help("add `sensitive_display: mask`");
        }
        match self.display {
            None | Some(Display::Redact) => Mask::Redact,
            Some(Display::Replace) => Mask::Replace(field.clone()),
            Some(Display::Mask) => {
                let config = self.mask_config.map_or(MaskConfig::ABSENT, |config| config.value);
                let MaskConfig { show_first, show_last, with } = config;
                Mask::Partial { show_first, show_last, with, pii: self.pii_type.or_else(|| PiiType::named(field)) }
            }
        }
    }
}

fn display(node: &Node, report: &mut Report) -> Display {
    let word = node.word(report);
    match word.text() {
        "redact" => Display::Redact,
        "replace" => Display::Replace,
        "mask" => Display::Mask,
        unknown => {
            let message = format!("`{unknown}` is no display: the value is redacted here, but upstream would show it");
            let problem = report.add(Code::GatherDisplayUnknown, word.span(), message);
            suggest_lower_case(&word, ["redact", "replace", "mask"], problem);
            Display::Redact
        }
    }
}

fn mask_character(node: &Node, report: &mut Report) -> Option<char> {
    let character = node.word(report).text().parse().ok();
    if character.is_none() {
        report.add(Code::InvalidValue, node.value_span(), "`char` takes one character").help("quote it, as in `\"#\"`");
    }
    character
}

fn pii_type(node: &Node, report: &mut Report) -> Option<PiiType> {
    let word = node.word(report);
    let pii_type = PiiType::named(&word.text().to_lowercase());
    if pii_type.is_none() {
        let message = format!("`{}` is no value of `pii_type`, and is dropped", word.text());
        report.add(Code::GatherUnknownValue, word.span(), message).help(suggestion(word.text(), PII_TYPES));
    }
    pii_type
}

fn is_transient(node: &Node, place: FieldPlace, report: &mut Report) -> bool {
    let is_set = node.flag_failing_closed(report);
    if is_set && place == FieldPlace::Step {
        let help = "set it on a top-level GATHER field of the same name";
        report.add(Code::GatherTransientInStep, node.span(), "`transient` does nothing in a step").help(help);
        return false;
    }
    is_set
}
