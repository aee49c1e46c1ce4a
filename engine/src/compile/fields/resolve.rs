//! From a field's properties, its entity and its table to the [`Field`] that runs, with the checks between keys.

use indexmap::IndexMap;

use super::activation::Mode;
use super::entities::Entity;
use super::properties::{Properties, Strategy, if_true};
use super::rules::{Validate, ValidationProcess};
use super::semantics::Semantics;
use super::tables::TableSource;
use super::{FieldPlace, listing, question};
use crate::compile::context::Context;
use crate::compile::messages;
use crate::diagnostic::{Code, NameKind, NameRole, Report};
use crate::program::{Field, Inference, Lookup, Message};
use crate::source::{Snippet, Span};
use crate::speech::SpokenAs;
use crate::understand::{self, Choices, ExtractionPattern, FieldSpec, FieldType, Format, Shape, Translations};
use crate::value::Name;

const DEFAULT_CONFIDENCE: f64 = 0.8;

/// The entities and tables that fields can refer to.
pub(super) struct Declarations {
    pub(super) entities: IndexMap<Name, Entity>,
    pub(super) tables: IndexMap<Name, TableSource>,
}

impl Declarations {
    pub(super) fn field(&self, name: &Snippet, properties: &Properties, place: FieldPlace, cx: &mut Context) -> Field {
        let mut field = Field { span: name.span(), voice: properties.voice.clone(), ..Field::default() };
        field.spec.name = name.text().into();
        cx.written.insert(field.name().clone());
        cx.report.mention(NameKind::Variable, NameRole::Declared, name);
        let resolver = FieldResolver {
            properties,
            place,
            entity: &self.entity(properties, cx.report),
            semantics: &properties.semantics.clone().unwrap_or_default(),
        };
        self.add_lookup(resolver.semantics, &mut field, cx.report);
        resolver.add_question(&mut field, cx);
        resolver.add_pattern_and_hints(&mut field);
        resolver.add_type(&mut field, cx.report);
        resolver.add_format(&mut field, cx.report);
        resolver.add_shape(&mut field, cx.report);
        properties.menu.add_to(&mut field, cx.report);
        resolver.add_conversion(&mut field, cx.report);
        properties.checks.add_to(&mut field, cx.report);
        resolver.add_rule(&mut field, cx.report);
        resolver.add_retries(&mut field, cx);
        resolver.add_strategy(&mut field, cx.report);
        resolver.add_inference(&mut field, cx.report);
        resolver.add_privacy(&mut field, cx.report);
        field.spoken_as = resolver.spoken_as(&field.spec);
        field
    }

    /// A field with no `entity_ref` has a blank entity.
    fn entity(&self, properties: &Properties, report: &mut Report) -> Entity {
        let Some(name) = &properties.entity_ref else { return Entity::default() };
        self.entities.get(name.text()).cloned().unwrap_or_else(|| {
            let known = self.entities.keys().map(|known| &**known);
            let help = report.did_you_mean(name.text(), known.clone()).unwrap_or_else(|| listing(known));
            let message = format!("this document declares no entity `{}`", name.text());
            report.add(Code::GatherEntityRefUnresolved, name.span(), message).help(help);
            // Assume that the missing entity has a rule, to avoid a second error about the retry settings.
            Entity { has_validation: true, ..Entity::default() }
        })
    }

    fn add_lookup(&self, semantics: &Semantics, field: &mut Field, report: &mut Report) {
        let Some(name) = &semantics.lookup else { return };
        match self.tables.get(name.text()) {
            Some(TableSource::Inline(table)) => field.spec.table = Some(table.clone()),
            Some(TableSource::External(table)) => {
                field.lookup = Some(Lookup { table: table.name.clone(), field: table.field.clone() });
            }
            None => {
                let message =
                    format!("no table `{}` is declared, so the caller is asked to look values up", name.text());
                report.add(Code::LookupTableUndeclared, name.span(), message).help("declare it in LOOKUP_TABLES");
                field.lookup = Some(Lookup { table: name.text().into(), field: None });
            }
        }
    }
}

/// Each `add_` method may read what those called before it have put in the field.
struct FieldResolver<'a> {
    properties: &'a Properties<'a>,
    entity: &'a Entity,
    semantics: &'a Semantics,
    place: FieldPlace,
}

impl FieldResolver<'_> {
    fn add_question(&self, field: &mut Field, cx: &mut Context) {
        let own = self.properties;
        field.prompt = question(own.prompt, own.message_key, cx).map(|prompt| prompt.with_step_speech(&own.voice));
        field.spec.prompt = field.prompt.as_ref().map(Message::authored_words).unwrap_or_default();
        let keys = field.prompt.iter().flat_map(|prompt| prompt.key.iter().chain(prompt.text.written()));
        field.spec.translations =
            Translations { glossaries: cx.glossaries.clone(), prompt_keys: keys.cloned().collect() };
        field.help = own.help.map(|node| messages::message(node, None, cx));
        field.required = own.required.unwrap_or(true) && !matches!(own.activation, Some(Mode::Optional));
        field.has_default = own.default.is_some();
        field.extract_only = if_true(own.extract_only).is_some();
        field.writers = own.writers.unwrap_or_default();
        field.depends_on = own.depends_on.iter().flat_map(|list| &list.value).map(|name| name.text().into()).collect();
        if let Some(Mode::Required(activation)) = &own.activation {
            field.activation = activation.clone();
        }
        if let Some(default) = own.default.filter(|_| own.required == Some(false)) {
            let message =
                "this field is not required and has a default, so it is never asked and the default never stored";
            let help = "remove the default, and read the field as `COALESCE(name, fallback)`";
            cx.report.add(Code::OptionalWithDefault, default, message).help(help);
        }
        if let Some(mode) = if_true(own.extract_only).filter(|_| field.required && !field.has_default) {
            let message = "this field is required but never asked, so it stays missing unless the user offers it";
            cx.report.add(Code::GatherNeverFilled, mode, message).help("add `required: false`");
        }
    }

    fn add_pattern_and_hints(&self, field: &mut Field) {
        let own = self.properties;
        field.spec.pattern = own.pattern.as_ref().or(self.entity.pattern.as_ref()).map(|regex| {
            let group = own.group.and_then(|group| usize::try_from(group).ok());
            ExtractionPattern {
                regex: regex.clone(),
                group: group.filter(|&group| group < regex.captures_len()).unwrap_or(0),
            }
        });
        let description = own.description.as_ref().or(self.entity.description.as_ref());
        let keeps_entity_hints = own.hints.as_ref().is_none_or(|hints| !hints.is_empty());
        let entity_hints = self.entity.hints.iter().filter(|_| keeps_entity_hints);
        field.spec.hints =
            description.into_iter().chain(entity_hints).chain(own.hints.iter().flatten()).cloned().collect();
        field.has_preferences = own.preferences.unwrap_or_default();
    }

    fn declared_type(&self) -> FieldType {
        self.properties.kind.or(self.entity.kind).map(|kind| kind.value).unwrap_or_default()
    }

    fn allowed_values(&self) -> Choices {
        let options = self.properties.options.as_ref().map(|options| &options.value);
        let validated = self.properties.validate.as_ref().and_then(|validate| match &validate.value {
            Validate::Values(values) => Some(values),
            _ => None,
        });
        let sources = [options, self.semantics.enum_set.as_ref(), validated, Some(&self.entity.values)];
        sources.into_iter().flatten().find(|values| !values.is_empty()).cloned().unwrap_or_default()
    }

    fn add_type(&self, field: &mut Field, report: &mut Report) {
        let spec = &mut field.spec;
        spec.options = self.allowed_values();
        spec.temporal = self.semantics.temporal;
        spec.locale.clone_from(&self.semantics.locale);
        spec.kind = match self.declared_type() {
            _ if !spec.options.is_empty() => FieldType::Enum,
            FieldType::String | FieldType::DateTime if self.semantics.is_time => FieldType::Time,
            FieldType::Pattern if spec.pattern.is_none() => FieldType::String,
            FieldType::Enum if !self.properties.menu.has_list() => {
                if let Some(kind) =
                    self.properties.kind.or(self.entity.kind).filter(|_| self.semantics.lookup.is_none())
                {
                    let help = "list its `options`, or an entity's `VALUES`";
                    report
                        .add(Code::EnumWithoutOptions, kind.span, "an enum with no values would take any text")
                        .help(help);
                }
                FieldType::String
            }
            declared => declared,
        };
    }

    fn add_format(&self, field: &mut Field, report: &mut Report) {
        use FieldType::{Date, Location, Password, String, Text};
        let Some(format) = self.semantics.format else { return };
        let spec = &mut field.spec;
        spec.kind = match (format.value, spec.kind) {
            (Format::BirthDate, String | Date) => Date,
            (Format::PostalCode, Location) | (Format::Digits, Password) => String,
            (Format::PostalCode | Format::PersonName | Format::Digits, String | Text) => String,
            _ => {
                let wanted = if format.value == Format::BirthDate { "date" } else { "string" };
                let message = "this format does not apply to the field's type, and changes nothing";
                let help = format!("write `type: {wanted}`, with no options");
                report.add(Code::GatherFormatIgnored, format.span, message).help(help);
                return;
            }
        };
        spec.format = Some(format.value);
        spec.needs_full_name = format.value == Format::PersonName && self.semantics.needs_full_name;
    }

    fn add_shape(&self, field: &mut Field, report: &mut Report) {
        let (list, range) = (if_true(self.properties.list), if_true(self.properties.range));
        if let Some(range) = range.filter(|_| list.is_some()) {
            let message = "a field cannot be both a list and a range, so this one is a list";
            report.add(Code::GatherListAndRange, range, message).help("remove one of `list` and `range`");
        }
        field.spec.shape = match (list, range) {
            (Some(_), _) => Shape::List,
            (None, Some(_)) => Shape::Range,
            (None, None) => Shape::Single,
        };
    }

    fn add_conversion(&self, field: &mut Field, report: &mut Report) {
        let Some(target) = &self.semantics.convert_to else { return };
        let is_one_number =
            matches!(field.spec.kind, FieldType::Number | FieldType::Integer) && field.spec.shape == Shape::Single;
        let (cause, help) = match &self.semantics.unit {
            None => ("it has no `unit`", "add the `unit` that a bare number is in"),
            Some(unit) if !understand::can_convert(unit, &target.value) => {
                ("these units cannot be converted", "name two units of temperature, length, mass, time or volume")
            }
            Some(_) if !is_one_number => ("it is not a single number", "use `type: number`, without `list` or `range`"),
            Some(_) if self.place == FieldPlace::Agent => ("it is not in a step", "ask for it in a FLOW step"),
            Some(unit) => {
                field.spec.conversion = (self.place == FieldPlace::Step).then(|| (unit.clone(), target.value.clone()));
                return;
            }
        };
        report.add(Code::ConversionSkipped, target.span, format!("this value is stored as given: {cause}")).help(help);
    }

    fn add_rule(&self, field: &mut Field, report: &mut Report) {
        let validate = self.properties.validate.as_ref();
        let has_validate = validate.is_some_and(|validate| !matches!(validate.value, Validate::Malformed));
        let has_check = field.must_match.is_some() || field.menu.is_some() || !field.bounds.is_empty();
        field.has_rule = has_validate || has_check || self.entity.has_validation || !field.spec.options.is_empty();
        let Some((span, Validate::Text(rule))) = validate.map(|validate| (validate.span, &validate.value)) else {
            return;
        };
        match self.properties.process.map_or(ValidationProcess::Regex, |process| process.value) {
            ValidationProcess::Regex => field.spec.rule = rule.regex(report),
            ValidationProcess::Model => field.model_use.judges = Some(rule.text.text().to_owned()),
            ValidationProcess::Code => {}
        }
        let stores_text = field.spec.shape == Shape::Single
            && !matches!(
                field.spec.kind,
                FieldType::Number | FieldType::Integer | FieldType::Currency | FieldType::Boolean
            );
        if field.spec.rule.is_some() && !stores_text {
            let message = "a regex accepts only text, so it rejects every value of this field";
            report
                .add(Code::GatherRegexOnNonText, span, message)
                .help("use `type: string`, or test the value in `ON_RESULT`");
        }
    }

    fn add_retries(&self, field: &mut Field, cx: &mut Context) {
        let own = self.properties;
        let spec = &field.spec;
        let is_narrowed = spec.format.is_some() || spec.pattern.is_some() || self.semantics.lookup.is_some();
        let can_refuse = field.has_rule || is_narrowed || !matches!(spec.kind, FieldType::String | FieldType::Text);
        if can_refuse {
            field.retry_prompt = own.retry_prompt.map(|node| messages::message(node, None, cx));
            field.max_retries = own.max_retries.map(|limit| (limit.value, limit.span));
        }
        let is_reported = field.has_rule || own.validate.is_some();
        let settings = [
            ("retry_prompt", own.retry_prompt.map(|node| node.span()).filter(|_| !can_refuse)),
            ("max_retries", own.max_retries.map(|limit| limit.span).filter(|_| !can_refuse)),
            ("validation_process", own.process.map(|process| process.span)),
        ];
        for (key, span) in settings.into_iter().filter_map(|(key, span)| Some((key, span?))).filter(|_| !is_reported) {
            let message = format!("`{key}` has no effect, as the field has no rule to fail");
            let help = "add `validate`, `options` or a `type` that can refuse an answer, or remove the key";
            cx.report.add(Code::GatherValidationRuleRequired, span, message).help(help);
        }
    }

    fn add_strategy(&self, field: &mut Field, report: &mut Report) {
        let own = self.properties;
        let listens = field.spec.pattern.is_some() || field.extract_only || if_true(own.infer).is_some();
        field.unread =
            self.place == FieldPlace::Agent && own.required == Some(false) && !listens && own.strategy.is_none();
        let Some(strategy) = own.strategy else { return };
        field.model_use.reads = strategy.value == Strategy::Model;
        field.model_use.assists = strategy.value == Strategy::Hybrid;
        field.spec.patterns_only = strategy.value == Strategy::Pattern;
        let can_match = field.spec.pattern.is_some() || matches!(field.spec.kind, FieldType::Email | FieldType::Phone);
        if field.spec.patterns_only && !can_match {
            let message = format!("`{}` is never filled: `strategy: pattern` has nothing to match", field.name());
            report.add(Code::GatherNeverFilled, strategy.span, message).help("add an `extraction_pattern`");
        }
    }

    fn add_inference(&self, field: &mut Field, report: &mut Report) {
        let own = self.properties;
        let settings = [own.infer_confidence.map(|it| it.span), own.infer_confirm.map(|it| it.span)];
        let mut ignore = |spans: &[Option<Span>], message: &str, help: &str| {
            for &span in spans.iter().flatten() {
                report.add(Code::GatherInferIgnored, span, message).help(help);
            }
        };
        match (if_true(own.infer), self.place) {
            (_, FieldPlace::Agent) => {
                ignore(&settings, "this has no effect without a FLOW", "ask for the field in a step")
            }
            (infer @ Some(_), _) if !field.writers.system => {
                ignore(&[infer], "`satisfied_by` bars inference", "add `system` to `satisfied_by`");
            }
            // This is checked in each step that inherits the field.
            (_, FieldPlace::Definition) => {}
            (None, FieldPlace::Step) => ignore(&settings, "this has no effect without `infer`", "add `infer: true`"),
            (Some(_), FieldPlace::Step) => {
                let confidence = own.infer_confidence.map_or(DEFAULT_CONFIDENCE, |confidence| confidence.value);
                field.infer = Some(Inference { confidence, confirm: own.infer_confirm.is_none_or(|it| it.value) });
            }
        }
    }

    fn spoken_as(&self, spec: &FieldSpec) -> SpokenAs {
        let is_currency_code = |unit: &&String| unit.len() == "USD".len();
        match (spec.format, spec.kind) {
            (Some(Format::BirthDate), _) => SpokenAs::BirthDate,
            (Some(Format::PersonName), _) => SpokenAs::PersonName,
            (Some(Format::PostalCode | Format::Digits), _) => SpokenAs::Spelled,
            (_, FieldType::Date | FieldType::DateTime | FieldType::Time) => SpokenAs::Moment,
            (_, FieldType::Currency) => SpokenAs::Money(
                self.semantics.unit.as_ref().filter(is_currency_code).map(|it| it.to_uppercase().into()),
            ),
            (_, FieldType::Phone) => SpokenAs::Phone,
            (_, FieldType::Email) => SpokenAs::Email,
            _ if spec.menu.is_some() => SpokenAs::Plain,
            (_, FieldType::Enum) => SpokenAs::Option,
            (_, FieldType::Number | FieldType::Integer | FieldType::Boolean) => SpokenAs::Plain,
            (_, FieldType::String | FieldType::Pattern) if spec.pattern.is_some() || spec.rule.is_some() => {
                SpokenAs::Code
            }
            _ => SpokenAs::MaybeCode,
        }
    }

    fn add_privacy(&self, field: &mut Field, report: &mut Report) {
        let privacy = &self.properties.privacy;
        let is_password = self.declared_type() == FieldType::Password;
        field.spec.sensitive = is_password || privacy.is_sensitive().unwrap_or(self.entity.sensitive);
        field.mask = Some(privacy.mask(field.name(), report)).filter(|_| field.spec.sensitive);
        field.names_pii_pattern = privacy.names_pii_pattern;
        field.transient = privacy.transient;
    }
}
