//! What a tool may answer: each class of result that its declared type allows, and each failure that the flow tells apart.

use gatherflow_engine::inspect::{self, Locale, ParameterType, PendingCall};
use gatherflow_engine::{Input, Session, ToolError};
use serde_json::{Map, Value as Json};

use super::near::{Near, constant_of, printed};
use super::{Gap, Move, MoveMaker, Tried, distinct, first_of_each};
use crate::analysis::{Hint, Needs};
use crate::samples;

/// Results of one shape that are tried. Past this, its keys vary one at a time.
const MAX_RESULTS: usize = 1_024;
/// Lists of two different items are tried while there are no more classes of item than this.
const MAX_MIXED_ITEMS: usize = 4;

#[derive(Clone)]
struct Made {
    /// Null if it is left out.
    value: Json,
    is_unlikely: bool,
}

impl From<Json> for Made {
    fn from(value: Json) -> Self {
        Self { value, is_unlikely: false }
    }
}

/// Whether a key may be missing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Promise {
    Required,
    Optional,
    /// No type speaks of it. The flow's author expects what the flow reads.
    Unknown,
}

struct Maker<'a> {
    mover: &'a MoveMaker,
    locale: &'a Locale,
    /// Whose values these are, for a gap's message.
    subject: String,
    gaps: Vec<Gap>,
}

impl MoveMaker {
    /// The results, the likeliest first, and then the failures.
    pub(crate) fn call_outcomes(&self, session: &Session) -> Vec<Move> {
        let Some(call) = inspect::pending_call(session) else { return Vec::new() };
        let (locale, none) = (&Locale::of(session), Needs::default());
        let needs = self.analysis.of_result(call.tool).unwrap_or(&none);
        let results = self.results.get((locale.clone(), call.agent.to_owned(), call.tool.to_owned()), || {
            let subject = format!("the result of `{}`", call.tool);
            let mut maker = Maker { mover: self, locale, subject, gaps: Vec::new() };
            let kind = match call.returns {
                None | Some(ParameterType::Any) if !needs.ought_to_be_set() && needs.hints().is_empty() => {
                    &undeclared(needs, ParameterType::Object(Vec::new()))
                }
                declared => declared.unwrap_or(&ParameterType::Any),
            };
            let made = maker.member("result", needs, kind, Promise::Required).into_iter();
            let moves =
                made.map(|it| Move { is_unlikely: it.is_unlikely, ..Move::answer(Input::ToolResult(it.value)) });
            Tried { moves: moves.collect(), gaps: maker.gaps }
        });
        let failures = self.failures(&call, needs, locale).map(|error| Move::mistake(Input::ToolError(error)));
        results.moves.iter().cloned().chain(distinct(failures.collect())).collect()
    }

    /// Each class of object that has some of these keys, of no declared type.
    pub(super) fn objects_of(&self, keys: &[(&str, &Needs)], subject: &str, locale: &Locale) -> (Vec<Json>, Vec<Gap>) {
        let mut maker = Maker { mover: self, locale, subject: subject.to_owned(), gaps: Vec::new() };
        let keys: Vec<_> =
            keys.iter().map(|&(key, needs)| (key, needs, &ParameterType::Any, Promise::Optional)).collect();
        (maker.objects(&keys).into_iter().map(|made| made.value).collect(), maker.gaps)
    }

    fn failures(&self, call: &PendingCall, result: &Needs, locale: &Locale) -> impl Iterator<Item = ToolError> {
        let texts = |needs: Option<&Needs>| {
            let values =
                needs.filter(|needs| needs.is_tested()).map(|it| self.near(it, locale).values(&"fault".into()));
            let values = first_of_each(values.unwrap_or_default(), |it| needs.map(|needs| needs.class(it, locale.now)));
            values.iter().map(printed).map(Some).collect::<Vec<_>>()
        };
        let part = |key| texts(self.analysis.of_variable("error").and_then(|error| error.member(key)));
        let with = |edit: fn(&mut ToolError, Option<String>)| {
            move |text| {
                let mut error = ToolError::default();
                error.kind = Some("tool_error".to_owned());
                edit(&mut error, text);
                error
            }
        };
        let subtypes = [None].into_iter().chain(part("subtype")).map(with(|error, text| error.subtype = text));
        let messages = part("message").into_iter().chain(texts(result.member("error")));
        let statuses = self.statuses(locale);
        (subtypes.chain(call.caught.clone()))
            .chain(part("type").into_iter().map(with(|error, text| error.kind = text)))
            .chain(messages.map(with(|error, text| error.message = text)))
            .flat_map(move |error| {
                statuses.clone().into_iter().map(move |status| {
                    let mut error = error.clone();
                    error.status = status;
                    error
                })
            })
    }

    /// No status, and one of each class that the flow tells apart by `error.status`.
    fn statuses(&self, locale: &Locale) -> Vec<Option<u16>> {
        let needs = self.analysis.of_variable("error").and_then(|error| error.member("status"));
        let Some(needs) = needs else { return vec![None] };
        let mut statuses = self.near(needs, locale).values(&500.into());
        statuses.retain(|status| status.as_u64().is_some_and(|status| u16::try_from(status).is_ok()));
        let statuses = first_of_each(statuses, |status| needs.class(status, locale.now));
        [None].into_iter().chain(statuses.iter().map(|status| u16::try_from(status.as_u64()?).ok())).collect()
    }
}

type Key<'a> = (&'a str, &'a Needs, &'a ParameterType, Promise);

impl Maker<'_> {
    /// One value of each class, and its absence if the flow could tell and the promise allows.
    fn member(&mut self, name: &str, needs: &Needs, kind: &ParameterType, promise: Promise) -> Vec<Made> {
        let mut made = self.values(name, needs, kind);
        let is_whole = made.first().is_some_and(|first| first.value.is_object());
        let is_tested = needs.is_tested_for_absence() || (is_whole && needs.hints().contains(&Hint::Truth));
        if is_tested || promise == Promise::Optional {
            let is_unlikely = promise == Promise::Required || (promise == Promise::Unknown && needs.ought_to_be_set());
            made.push(Made { value: Json::Null, is_unlikely });
        }
        let values: Vec<_> = made.iter().map(|made| made.value.clone()).collect();
        self.gaps.extend(self.mover.unsplit(needs, &values));
        made.sort_by_key(|made| made.is_unlikely);
        first_of_each(made, |made| needs.class(&made.value, self.locale.now))
    }

    fn values(&mut self, name: &str, needs: &Needs, kind: &ParameterType) -> Vec<Made> {
        let (near, none) = (self.mover.near(needs, self.locale), Needs::default());
        let like = near.hints.iter().find_map(|hint| if let Hint::Like(value) = hint { Some(value) } else { None });
        let plain: Json = match kind {
            ParameterType::Any => return self.values(name, needs, &undeclared(needs, scalar_type(&near, like))),
            ParameterType::List(item) => return self.lists(name, needs, &near, item),
            ParameterType::Object(members) if members.is_empty() => {
                let keys = needs.members().map(|(key, needs)| (key, needs, &ParameterType::Any, Promise::Unknown));
                return self.objects(&keys.collect::<Vec<_>>());
            }
            ParameterType::Object(members) => {
                let keys = members.iter().map(|member| {
                    let promise = if member.required { Promise::Required } else { Promise::Optional };
                    (&*member.name, needs.member(&member.name).unwrap_or(&none), &member.kind, promise)
                });
                return self.objects(&keys.collect::<Vec<_>>());
            }
            ParameterType::Boolean => true.into(),
            ParameterType::Number | ParameterType::Integer => 20.into(),
            ParameterType::Date => samples::day(self.locale, 7).into(),
            ParameterType::Text => like.map_or_else(|| format!("some {}", name.replace('_', " ")), printed).into(),
        };
        let fits = |value: &Json| match kind {
            ParameterType::Integer => value.is_i64(),
            ParameterType::Date => value.as_str().is_some_and(|text| text.parse::<chrono::NaiveDate>().is_ok()),
            _ => true,
        };
        // What a condition names is most often the way on, so it comes first. A number's limit is not.
        let mut values: Vec<_> = near.values(&plain).into_iter().filter(fits).collect();
        let names_a_text =
            plain.is_string() && near.hints.iter().any(|it| matches!(it, Hint::Equal(text) if text != ""));
        values.insert(if names_a_text { values.len() } else { 0 }, plain);
        values.into_iter().map(Made::from).collect()
    }

    fn objects(&mut self, keys: &[Key]) -> Vec<Made> {
        let choices: Vec<_> = keys.iter().map(|&(key, needs, kind, it)| self.member(key, needs, kind, it)).collect();
        let count = choices.iter().try_fold(1_usize, |count, values| count.checked_mul(values.len()));
        let is_too_many = count.is_none_or(|count| count > MAX_RESULTS);
        if is_too_many {
            let message =
                format!("{} has over {MAX_RESULTS} classes, so its keys were varied one at a time", self.subject);
            self.gaps.push(Gap::new(message, None));
        }
        // Each is an object so far, whether it is unlikely, and whether any key has left its first value.
        let mut objects = vec![(Map::new(), false, false)];
        for ((key, ..), values) in keys.iter().zip(&choices) {
            let extended = objects.iter().flat_map(|(object, is_unlikely, is_varied)| {
                let allowed = if is_too_many && *is_varied { 1 } else { values.len() };
                values.iter().take(allowed).enumerate().map(move |(index, made)| {
                    let mut object = object.clone();
                    object.extend((!made.value.is_null()).then(|| ((*key).to_owned(), made.value.clone())));
                    (object, *is_unlikely || made.is_unlikely, *is_varied || index > 0)
                })
            });
            objects = extended.collect();
        }
        objects.into_iter().map(|(object, is_unlikely, _)| Made { value: object.into(), is_unlikely }).collect()
    }

    fn lists(&mut self, name: &str, needs: &Needs, near: &Near, item_type: &ParameterType) -> Vec<Made> {
        let (mut of_items, mut least) = (Needs::default(), 1);
        for (position, item) in needs.items() {
            of_items.absorb(item);
            least = least.max(u8::try_from(position).map_or(0, |position| usize::from(position) + 1));
        }
        let items = self.values(name, &of_items, item_type);
        let items = first_of_each(items, |item| of_items.class(&item.value, self.locale.now));
        let Some(first) = items.first() else { return Vec::new() };
        let mut lengths = [vec![least], near.lengths()].concat();
        lengths.extend(near.numbers(None).into_iter().filter_map(|it| u8::try_from(it as i64).ok()).map(usize::from));
        lengths.extend((of_items.is_tested_for_absence() || needs.tells_all_apart()).then_some(0));
        let list = |items: Vec<&Made>| Made {
            value: items.iter().map(|item| item.value.clone()).collect(),
            is_unlikely: items.iter().any(|item| item.is_unlikely),
        };
        let alike = lengths.iter().flat_map(|&length| items.iter().map(move |item| vec![item; length]));
        let mixable = items.get(..).filter(|items| items.len() <= MAX_MIXED_ITEMS && least <= 2).unwrap_or_default();
        let mixed = mixable.iter().flat_map(|one| mixable.iter().map(move |other| vec![one, other]));
        let searched = near.lists(&first.value).into_iter().filter(|_| least == 1);
        alike.chain(mixed).map(list).chain(searched.map(Made::from)).collect()
    }
}

/// The type of a value that none is declared for, judging by the parts of it that the flow reads.
fn undeclared(needs: &Needs, otherwise: ParameterType) -> ParameterType {
    let is_listing = |hint: &Hint| matches!(hint, Hint::Item(_) | Hint::Length(_));
    let keys = || needs.members().map(|(key, _)| key);
    if needs.items().next().is_none() && keys().any(|key| key != "length") {
        ParameterType::Object(Vec::new())
    } else if keys().next().is_some() || needs.hints().iter().any(is_listing) {
        ParameterType::List(Box::default())
    } else {
        otherwise
    }
}

fn scalar_type(near: &Near, like: Option<&Json>) -> ParameterType {
    match near.hints.iter().find_map(constant_of).or(like) {
        Some(Json::Bool(_)) => ParameterType::Boolean,
        Some(Json::Number(_)) => ParameterType::Number,
        Some(Json::Array(_)) => ParameterType::List(Box::default()),
        None if near.hints == [Hint::Truth] => ParameterType::Boolean,
        _ => ParameterType::Text,
    }
}
