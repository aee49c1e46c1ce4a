//! Reads a value that is known to be for one field: from a form, a pattern's capture or a model.

use super::{ReplyContext, list};
use crate::language::{Doubt, Evidence, Unnamed, Utterance};
use crate::understand::field::{PreparedField, Shape, ValueKind};
use crate::understand::finding::{Caller, Finding, Situation, Standing, Verdict};
use crate::value::{Object, Value};

impl PreparedField {
    /// Reads the text as the answer to this field, with no other field listening. Free text is not cleaned.
    pub(crate) fn read_alone(&self, text: &str, caller: Caller) -> Finding {
        let reply = Utterance::in_language(text, self.language);
        let whole = |verdict| Finding { field: 0, words: 0..text.len(), evidence: Evidence::Asked, verdict };
        if self.kind == ValueKind::FreeText && self.is_single() && self.format.is_none() && reply.has_words() {
            return whole(self.validate(text.into()));
        }
        if self.kind == ValueKind::FreeText
            && self.spec.shape == Shape::List
            && reply.has_words()
            && !matches!(self.language.unnamed(&reply), Some(Unnamed::Nothing))
        {
            return whole(self.text_list(text));
        }
        let Some(finding) = self.read_reply(&reply, caller) else { return whole(self.rejects("no value was found")) };
        // Such a value is not read back or completed, so it is sure or it is refused.
        let verdict = match finding.verdict {
            Verdict::Doubtful { value, before_conversion, why: Doubt::Convention } => {
                Verdict::Valid { value, before_conversion }
            }
            Verdict::Doubtful { .. } => self.rejects("there are words beside the value"),
            Verdict::Either(..) => self.rejects("two different values"),
            Verdict::Part(_) => self.rejects("only part of a value"),
            verdict => verdict,
        };
        Finding { verdict, ..finding }
    }

    /// Reads a reply to this field's question, with no other field listening.
    pub(crate) fn read_reply(&self, reply: &Utterance, caller: Caller) -> Option<Finding> {
        let situation =
            Situation { standings: &[Standing::Open], asked: Some(0), corrections: false, digressing: false };
        ReplyContext { fields: std::slice::from_ref(self), reply, situation, caller, inferring: &[], kept: None }
            .findings()
            .pop()
    }

    /// As `read_alone`, but words that are not part of the value spoil it.
    pub(crate) fn read_whole(&self, text: &str, caller: Caller) -> Verdict {
        let Finding { words, verdict, .. } = self.read_alone(text, caller);
        let outside = [text.get(..words.start), text.get(words.end..)];
        let has_leftovers = outside.into_iter().flatten().any(|rest| rest.contains(char::is_alphanumeric));
        if has_leftovers && self.spec.shape != Shape::Range {
            self.rejects("there are words beside the value")
        } else {
            verdict
        }
    }

    /// Text, cut into its items.
    pub(crate) fn text_list(&self, text: &str) -> Verdict {
        let text = Utterance::in_language(text, self.language);
        self.validate(list::items(&text).into_iter().map(|item| text.slice(item)).collect())
    }

    /// What a pattern captured, read as the field's type.
    pub(crate) fn typed_code(&self, text: &str, caller: Caller) -> Result<Value, Verdict> {
        match ValueKind::of_type(&self.spec) {
            ValueKind::FreeText | ValueKind::WholeText => Ok(text.into()),
            _ => self.bare_type().read_alone(text, caller).verdict.into_value(),
        }
    }

    pub(crate) fn check(&self, proposed: &Value, caller: Caller) -> Verdict {
        let checked = match (self.spec.shape, proposed) {
            (Shape::Single, _) => return self.check_single(proposed, caller),
            (Shape::List, Value::List(items)) => self.check_items(items.iter(), caller).map(Value::from_iter),
            (Shape::List, item) => self.check_items([item], caller).map(Value::from_iter),
            (Shape::Range, Value::Object(ends))
                if !ends.is_empty() && ends.keys().all(|key| matches!(&**key, "low" | "high")) =>
            {
                self.check_items(ends.values(), caller)
                    .map(|values| ends.keys().cloned().zip(values).collect::<Object>().into())
            }
            (Shape::Range, _) => Err(self.rejects("not a range")),
        };
        checked.map_or_else(|rejection| rejection, |value| self.validate(value))
    }

    fn check_items<'v>(
        &self,
        items: impl IntoIterator<Item = &'v Value>,
        caller: Caller,
    ) -> Result<Vec<Value>, Verdict> {
        items.into_iter().map(|item| self.item().check_single(item, caller).into_value()).collect()
    }

    /// `HHMM` on the 24-hour clock.
    pub(crate) fn time_of(&self, digits: &str) -> Verdict {
        on_24_hour_clock(digits).map_or_else(|| self.rejects("no such time"), |time| self.validate(time.into()))
    }

    fn check_single(&self, proposed: &Value, caller: Caller) -> Verdict {
        let text = match proposed {
            Value::Text(text) => text.trim().to_owned(),
            Value::Number(number) if self.kind != ValueKind::Boolean => {
                number.to_string().replace('.', self.language.decimal_mark().encode_utf8(&mut [0; 4]))
            }
            Value::Bool(flag) if self.kind == ValueKind::Boolean => return self.validate((*flag).into()),
            _ => return self.rejects("not a value of the field's type"),
        };
        // A time in its stored form is on the 24-hour clock.
        if let (ValueKind::Time, Some((hour, minute)), 5) = (self.kind, text.split_once(':'), text.len()) {
            return self.time_of(&[hour, minute].concat());
        }
        // A number must name an option, not count to it.
        let mut is_named = self.kind != ValueKind::Choice;
        self.options.find(&Utterance::in_language(&text, self.language), |_, _| is_named = true);
        if is_named { self.read_whole(&text, caller) } else { self.rejects("no such option") }
    }
}

/// `HHMM` as `HH:MM`, if there is such a time.
pub(crate) fn on_24_hour_clock(digits: &str) -> Option<String> {
    let (hour, minute) = digits.split_at_checked(2)?;
    let is_digits = digits.len() == 4 && digits.bytes().all(|byte| byte.is_ascii_digit());
    (is_digits && hour < "24" && minute < "60").then(|| format!("{hour}:{minute}"))
}
