//! The fields of one GATHER, ready to read replies.

use super::field::{FieldSpec, Format, PreparedField, ValueKind};
use super::finding::{Caller, Finding, Situation, Standing, Verdict};
use super::hearing::{self, FieldListener, HeardSoFar, Hearing, Transcripts};
use super::part::Part;
use super::reply::{ReplyContext, pick};
use crate::language::{self, ByLanguage, Class, Clock, Naming, PerLanguage, Position, Reason, Unnamed, Utterance};
use crate::value::Value;

const NO_SUCH_FIELD: Verdict = Verdict::Rejected { reason: Reason::InvalidValue, why: "no such field" };

#[derive(Debug)]
pub(crate) struct Reader {
    /// The fields as prepared for the default language, which is done when the flow is compiled.
    fields: Vec<PreparedField>,
    in_other_languages: PerLanguage<Vec<PreparedField>>,
    /// For each locale that has a catalogue.
    translated: ByLanguage<PerLanguage<Vec<PreparedField>>>,
}

impl Reader {
    pub(crate) fn new(fields: Vec<FieldSpec>) -> Self {
        let locales = fields.first().map(|field| field.translations.glossaries.0.as_slice()).unwrap_or_default();
        Self {
            translated: ByLanguage(locales.iter().map(|(tag, _)| (tag.clone(), PerLanguage::default())).collect()),
            fields: PreparedField::of_all(fields, language::DEFAULT),
            in_other_languages: PerLanguage::default(),
        }
    }

    fn fields_in(&self, caller: Caller) -> &[PreparedField] {
        let (language, translated) = (caller.language(), self.translated.pick(caller.locale));
        if translated.is_none() && language.tag() == language::DEFAULT.tag() {
            return &self.fields;
        }
        let specs = || self.fields.iter().map(|field| field.spec.translated(caller.locale).into_owned()).collect();
        translated.unwrap_or(&self.in_other_languages).get(language, || PreparedField::of_all(specs(), language))
    }

    #[cfg(test)]
    pub(super) fn spec(&self, field: usize) -> Option<&FieldSpec> {
        self.fields.get(field).map(|field| &field.spec)
    }

    /// What the reply gives each field: at most one finding a field, in field order.
    ///
    /// A finding for a filled field is a correction. The asked field has none if nothing was meant for it.
    pub(crate) fn read(&self, reply: &Utterance, situation: Situation, caller: Caller) -> Vec<Finding> {
        ReplyContext { fields: self.fields_in(caller), reply, situation, caller, inferring: &[], kept: None }.findings()
    }

    /// What one earlier message gives the fields marked in `inferring`. The others still compete for its words.
    pub(crate) fn infer(
        &self,
        message: &Utterance,
        standings: &[Standing],
        inferring: &[bool],
        caller: Caller,
    ) -> Vec<Finding> {
        let situation = Situation { standings, asked: None, corrections: false, digressing: false };
        let mut findings =
            ReplyContext { fields: self.fields_in(caller), reply: message, situation, caller, inferring, kept: None }
                .findings();
        findings.retain(|finding| inferring.get(finding.field) == Some(&true));
        findings
    }

    /// Hears an attempt at the asked field, in all its transcripts. `findings` are those that `read` gave the first.
    pub(crate) fn hear(
        &self,
        field: usize,
        heard: Transcripts,
        findings: &[Finding],
        caller: Caller,
        so_far: &mut HeardSoFar,
    ) -> Hearing {
        let listener = self.listener(field, caller, heard.is_spoken);
        listener.map_or(Hearing::Nothing, |listener| listener.hear(heard, findings, so_far))
    }

    /// As `hear`, for a field with `must_match`. The value that it gives is the entry on file.
    pub(crate) fn match_on_file(
        &self,
        field: usize,
        heard: Transcripts,
        findings: &[Finding],
        on_file: &Value,
        caller: Caller,
        so_far: &mut HeardSoFar,
    ) -> Hearing {
        let listener = self.listener(field, caller, heard.is_spoken);
        listener.map_or(Hearing::Nothing, |listener| listener.match_on_file(heard, findings, on_file, so_far))
    }

    /// The entry on file that is this value, in the file's spelling.
    pub(crate) fn entry_on_file(&self, field: usize, value: &Value, on_file: &Value, caller: Caller) -> Option<Value> {
        hearing::entry_on_file(self.fields_in(caller).get(field)?, value, on_file, caller)
    }

    /// The value that was read back, with the change to one part of it that the reply asks for.
    pub(crate) fn mend(&self, field: usize, proposed: &Value, reply: &Utterance, caller: Caller) -> Option<Value> {
        self.listener(field, caller, false)?.mend(proposed, reply)
    }

    fn listener<'a>(&'a self, index: usize, caller: Caller<'a>, is_spoken: bool) -> Option<FieldListener<'a>> {
        Some(FieldListener::new(index, self.fields_in(caller).get(index)?, caller, is_spoken))
    }

    /// The format that the field declares, or that its name or prompt implies.
    pub(crate) fn format(&self, field: usize, caller: Caller) -> Option<Format> {
        self.fields_in(caller).get(field)?.format
    }

    /// What a reply makes of the half answer that is kept for a field. `None` if it gives nothing toward it.
    pub(crate) fn complete(&self, field: usize, part: &Part, reply: &Utterance, caller: Caller) -> Option<Verdict> {
        let (fields, standings) = (self.fields_in(caller), &vec![Standing::Open; self.fields.len()]);
        let situation = Situation { standings, asked: Some(field), corrections: false, digressing: false };
        let context = ReplyContext { fields, reply, situation, caller, inferring: &[], kept: Some(part) };
        let found = context.findings().into_iter().find(|finding| finding.field == field);
        found.map(|finding| finding.verdict).or_else(|| {
            let Clock::Ambiguous { hour, minute } = part.clock()? else { return None };
            let hour = reply.language().hour_in_day(reply, hour)?;
            Some(fields.get(field)?.moment(part.day_with(None), Some(Clock::At { hour, minute, second: 0 }), caller))
        })
    }

    /// Whether the field takes the user's own name.
    pub(crate) fn is_own_name(&self, field: usize) -> bool {
        self.fields
            .get(field)
            .is_some_and(|it| it.traits.naming == Naming::OwnName || it.format == Some(Format::PersonName))
    }

    /// Settles am or pm, if only one of them lies within the bounds. They are times of day, or days with times.
    pub(crate) fn within(
        &self,
        field: usize,
        part: Part,
        min: Option<&Value>,
        max: Option<&Value>,
        caller: Caller,
    ) -> Verdict {
        self.fields.get(field).and_then(|field| field.within(&part, min, max, caller)).unwrap_or(Verdict::Part(part))
    }

    /// What a reply makes of a choice between some of a menu's values.
    pub(crate) fn pick(&self, field: usize, offered: &[Value], reply: &Utterance, caller: Caller) -> Option<Verdict> {
        let (fields, standings) = (self.fields_in(caller), &vec![Standing::Open; self.fields.len()]);
        let situation = Situation { standings, asked: Some(field), corrections: false, digressing: false };
        let context = ReplyContext { fields, reply, situation, caller, inferring: &[], kept: None };
        pick(&context, &[], Some(offered)).map(|finding| finding.verdict)
    }

    /// The one of two offered values that a reply picks by its position.
    pub(crate) fn choose(&self, offered: &[Value], reply: &Utterance) -> Option<Value> {
        let [first, second] = offered else { return None };
        // Offered "2 or 3", a reply of "2" is the value and not the second one.
        let is_bare_number = reply.all().any(|at| reply.class(at).is_number())
            && !reply.all().any(|at| matches!(reply.class(at), Class::Ordinal(_)));
        let holds_digits = first.printed().contains(|character: char| character.is_ascii_digit());
        match reply.language().unnamed(reply)? {
            Unnamed::Position(Position::Last) => Some(second.clone()),
            _ if is_bare_number && holds_digits => None,
            Unnamed::Position(Position::Nth(1)) => Some(first.clone()),
            Unnamed::Position(Position::Nth(2)) => Some(second.clone()),
            _ => None,
        }
    }

    /// One value of a form reply: trimmed, not cleaned, and read as if its field were asked.
    pub(crate) fn read_form_value(&self, field: usize, text: &str, caller: Caller) -> Verdict {
        self.fields_in(caller).get(field).map_or(NO_SUCH_FIELD, |field| field.read_alone(text.trim(), caller).verdict)
    }

    /// Whether the field asks if what was said is right.
    pub(crate) fn is_confirmation(&self, field: usize, caller: Caller) -> bool {
        self.fields_in(caller).get(field).is_some_and(|field| field.traits.is_confirmation)
    }

    /// Whether the field takes any words at all.
    pub(crate) fn is_free_text(&self, field: usize) -> bool {
        let takes_words = |field: &PreparedField| matches!(field.format, None | Some(Format::PersonName));
        let is_text = |field: &PreparedField| matches!(field.kind, ValueKind::FreeText | ValueKind::WholeText);
        self.fields.get(field).is_some_and(|field| is_text(field) && takes_words(field))
    }

    /// Whether the field holds a name or a place, so that a remark or a question is not taken for its value.
    pub(crate) fn is_proper(&self, field: usize, caller: Caller) -> bool {
        self.fields_in(caller).get(field).is_some_and(|field| field.traits.naming.is_proper())
    }

    /// Whether the text is a valid value of the field with no words left over.
    pub(crate) fn is_wholly_valid(&self, field: usize, text: &str, caller: Caller) -> bool {
        self.fields_in(caller)
            .get(field)
            .is_some_and(|field| matches!(field.read_whole(text.trim(), caller), Verdict::Valid { .. }))
    }

    /// Keypad input, less its terminator.
    pub(crate) fn read_keys(&self, field: usize, keys: &str, caller: Caller) -> Verdict {
        self.fields_in(caller).get(field).map_or(NO_SUCH_FIELD, |field| field.read_keys(keys, caller))
    }

    /// Puts a value proposed from outside through the field's type, options, `temporal` and rule.
    pub(crate) fn check(&self, field: usize, proposed: &Value, caller: Caller) -> Verdict {
        self.fields_in(caller)
            .get(field)
            .filter(|field| field.kind != ValueKind::Nothing)
            .map_or(NO_SUCH_FIELD, |field| field.check(proposed, caller))
    }

    /// The reason to give when the asked field fails with no finding.
    pub(crate) fn usual_reason(&self, field: usize) -> Reason {
        self.fields.get(field).map_or(Reason::InvalidValue, PreparedField::usual_reason)
    }
}
