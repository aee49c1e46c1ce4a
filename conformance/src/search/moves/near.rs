//! Values at, and just beside, the constants that a flow's conditions name.

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use serde_json::Value as Json;

use crate::analysis::{Hint, Needs, number_json};
use crate::made_up::{Dice, text_from};

/// Texts and lists are made no longer than this.
const MAX_LENGTH: usize = 1_000;
/// How many combinations of keywords, or of a list's items, are tried.
const MAX_COMBINATIONS: usize = 300;
/// Texts made from each regex.
const TEXTS_PER_PATTERN: u64 = 4;

/// Where to look for the values of one place.
pub(super) struct Near {
    pub(super) hints: Vec<Hint>,
    /// It is compared with another variable, which needs room on both sides of it.
    is_wide: bool,
}

impl Near {
    /// `plain_values` gives some values of the field with this name.
    pub(super) fn new(needs: &Needs, plain_values: impl Fn(&str) -> Vec<Json>) -> Self {
        let mut hints = Vec::new();
        for hint in needs.hints() {
            match hint {
                Hint::Field(name) => hints.extend(plain_values(name).into_iter().map(Hint::Bound)),
                _ => hints.push(hint.clone()),
            }
        }
        let lengths = needs.member("length").map_or(&[][..], Needs::hints).iter().filter_map(number_of);
        hints.extend(lengths.map(|length| Hint::Length(length as usize)));
        Self { hints, is_wide: needs.tells_all_apart() }
    }

    /// Values of the same kind as `plain`.
    pub(super) fn values(&self, plain: &Json) -> Vec<Json> {
        match plain {
            Json::Bool(_) => vec![true.into(), false.into()],
            Json::Number(number) => self.numbers(number.as_f64()).into_iter().map(number_json).collect(),
            Json::String(text) => self.texts(text).into_iter().map(Json::from).collect(),
            _ => Vec::new(),
        }
    }

    fn steps(&self) -> &'static [i64] {
        if self.is_wide { &[0, 1, -1, 2, -2] } else { &[0, 1, -1] }
    }

    pub(super) fn numbers(&self, plain: Option<f64>) -> Vec<f64> {
        let mut constants: Vec<_> = self.hints.iter().filter_map(number_of).collect();
        constants.extend(plain.filter(|_| self.is_wide));
        let beside = |constant: f64, step: i64| match step {
            0 => constant,
            1.. => constant.floor() + step as f64,
            _ => constant.ceil() + step as f64,
        };
        let mut numbers: Vec<_> =
            constants.iter().flat_map(|&it| self.steps().iter().map(move |&step| beside(it, step))).collect();
        constants.sort_by(f64::total_cmp);
        numbers.extend(constants.array_windows().filter(|[low, high]| high - low <= 1.0).map(|[a, b]| a.midpoint(*b)));
        numbers
    }

    pub(super) fn lengths(&self) -> Vec<usize> {
        let around = self.hints.iter().flat_map(|hint| match hint {
            Hint::Length(length) => vec![*length, length.saturating_add(1), length.saturating_sub(1)],
            Hint::Truth => vec![0],
            _ => Vec::new(),
        });
        around.filter(|length| *length <= MAX_LENGTH).collect()
    }

    /// The lists that it is compared with, and each choice among the items that it is searched for.
    pub(super) fn lists(&self, other_item: &Json) -> Vec<Json> {
        let items: Vec<_> =
            self.hints.iter().filter_map(|it| if let Hint::Item(item) = it { Some(item) } else { None }).collect();
        let chosen = combinations(&items).into_iter().map(|items| items.into_iter().cloned().collect());
        let compared = self.hints.iter().filter_map(constant_of).filter(|value| value.is_array()).cloned();
        chosen.chain(compared).chain([vec![other_item.clone()].into()]).collect()
    }

    fn texts(&self, plain: &str) -> Vec<String> {
        let mut texts = Vec::new();
        for hint in &self.hints {
            match hint {
                Hint::Equal(value) | Hint::Like(value) if !self.is_wide => texts.push(printed(value)),
                Hint::Equal(value) | Hint::Like(value) | Hint::Bound(value) => {
                    texts.extend(self.beside(&printed(value)))
                }
                Hint::Pattern(regex) => {
                    texts.extend((0..TEXTS_PER_PATTERN).filter_map(|seed| text_from(regex, &mut Dice::new(seed))));
                }
                _ => {}
            }
        }
        texts.extend(self.is_wide.then(|| self.beside(plain)).into_iter().flatten());
        texts.extend(self.with_parts(plain));
        let letters = || plain.chars().filter(|letter| letter.is_alphanumeric()).cycle();
        texts.extend(self.lengths().into_iter().map(|length| letters().take(length).collect::<String>()));
        texts
    }

    /// The text, and its neighbours if it is a day, a time or a number.
    fn beside(&self, text: &str) -> Vec<String> {
        let steps = self.steps().iter().copied();
        let (day, rest) = text.split_at_checked("YYYY-MM-DD".len()).unwrap_or_default();
        if let Ok(day) = day.parse::<NaiveDate>() {
            let days = steps.filter_map(|step| day.checked_add_signed(TimeDelta::days(step)));
            let time = rest.get(.."THH:MM:SS".len()).unwrap_or_default();
            return days.flat_map(|day| [day.to_string(), format!("{day}{time}")]).collect();
        }
        if let Ok(time) = NaiveTime::parse_from_str(text, "%H:%M") {
            return steps.map(|step| (time + TimeDelta::minutes(step)).format("%H:%M").to_string()).collect();
        }
        match text.parse::<f64>() {
            Ok(number) => {
                let width = text.len();
                let padded = |step| format!("{:0width$}", number + step as f64);
                steps.flat_map(|step| [(number + step as f64).to_string(), padded(step)]).collect()
            }
            Err(_) => vec![text.to_owned()],
        }
    }

    /// Texts that hold what it is searched for: alone, together, and set into `plain`.
    fn with_parts(&self, plain: &str) -> Vec<String> {
        let mut parts = Vec::new();
        let mut spliced = Vec::new();
        let length = |part: &str| part.chars().count();
        let head = |part: &str| plain.chars().take(length(plain).saturating_sub(length(part))).collect::<String>();
        let tail = |part: &str| plain.chars().skip(length(part)).collect::<String>();
        let mailbox = plain.split_once('@').map(|(mailbox, _)| mailbox);
        for hint in &self.hints {
            let (place, part) = match hint {
                Hint::Prefix(part) => (0, part.clone()),
                Hint::Part(part) => (1, part.clone()),
                Hint::Pattern(regex) => (1, text_from(regex, &mut Dice::new(0)).unwrap_or_default()),
                Hint::Suffix(part) => (2, part.clone()),
                _ => continue,
            };
            spliced.extend([format!("{part}{}", tail(&part)), format!("{}{part}", head(&part))]);
            spliced.extend([format!("{part} {plain}"), format!("{plain} {part}")]);
            let domain = part.trim_start_matches('@');
            let addresses =
                |it| [format!("{it}@{domain}"), format!("{it}@{domain}.com"), format!("{it}@example{part}")];
            spliced.extend(mailbox.into_iter().flat_map(addresses));
            parts.push((place, part));
        }
        parts.sort_by_key(|(place, _)| *place);
        let parts: Vec<_> = parts.iter().map(|(_, part)| part.as_str()).collect();
        combinations(&parts).into_iter().map(|parts| parts.join(" ")).chain(spliced).collect()
    }
}

/// Each item alone, then every two, every three and so on, for as long as there are not too many.
fn combinations<T: Copy>(items: &[T]) -> Vec<Vec<T>> {
    let mut all = Vec::new();
    let mut level: Vec<(usize, Vec<T>)> = vec![(0, Vec::new())];
    while !level.is_empty() {
        let longer = level.iter().flat_map(|(next, chosen)| {
            items.iter().enumerate().skip(*next).map(|(at, item)| (at + 1, [&chosen[..], &[*item]].concat()))
        });
        let room = MAX_COMBINATIONS.saturating_sub(all.len()).max(items.len());
        level = longer.take(room + 1).collect();
        if level.len() > room {
            break;
        }
        all.extend(level.iter().map(|(_, chosen)| chosen.clone()));
    }
    all
}

pub(super) fn constant_of(hint: &Hint) -> Option<&Json> {
    if let Hint::Equal(value) | Hint::Bound(value) = hint { Some(value) } else { None }
}

fn number_of(hint: &Hint) -> Option<f64> {
    match (hint, constant_of(hint)) {
        (Hint::Truth, _) => Some(0.0),
        (_, Some(Json::String(text))) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
        (_, constant) => constant?.as_f64(),
    }
}

pub(super) fn printed(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
