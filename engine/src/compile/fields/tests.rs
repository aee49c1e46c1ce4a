use super::*;
use crate::program::Activation;
use crate::syntax::parse;
use crate::understand::{FieldType, Shape, Temporal};
use crate::value::{Mask, PiiType};

/// Top-level sections, and perhaps a `STEP:` section that stands for the GATHER of a step.
struct Compiled {
    top_level: Vec<Field>,
    step: Vec<Field>,
    has_block_prompt: bool,
    categories: Vec<String>,
    tables: Vec<ExternalTable>,
    /// Each problem's code, and the text that it underlines.
    problems: Vec<(&'static str, String)>,
}

fn compile(text: &str) -> Compiled {
    let mut report = Report::default();
    let document = parse(0, text, &mut report).remove(0);
    let find = |key| document.sections.iter().find(|section| section.is(key));
    let [gather, entities, nlu, lookup_tables, intents, step] =
        ["gather", "entities", "nlu", "lookup_tables", "intents", "step"].map(find);
    let mut cx = Context::new(&mut report);
    let sections = FieldSections { gather, entities, nlu, lookup_tables, intents, has_flow: step.is_some() };
    let definitions = Definitions::read(sections, &mut cx);
    let mut step = step.map(|step| definitions.step_gather(step, false, &mut cx));
    step.iter_mut().for_each(|step| definitions.add_listeners(&mut step.fields));
    document.report_unread(&mut report);
    let underlined = |span: Span| text.get(span.bytes()).unwrap().to_owned();
    let problems = report.problems.iter().map(|problem| (problem.code.name(), underlined(problem.span)));
    let mut problems: Vec<_> = problems.collect();
    problems.dedup();
    Compiled {
        top_level: definitions.top_level,
        has_block_prompt: step.as_ref().is_some_and(|step| step.prompt.is_some()),
        step: step.map(|step| step.fields).unwrap_or_default(),
        categories: definitions.categories.iter().map(ToString::to_string).collect(),
        tables: definitions.tables,
        problems,
    }
}

impl Compiled {
    #[track_caller]
    fn reports(self, expected: &[(&str, &str)]) -> Self {
        let problems: Vec<_> = self.problems.iter().map(|(code, text)| (*code, text.as_str())).collect();
        assert_eq!(problems, expected);
        self
    }

    fn first(mut self) -> Field {
        self.step.remove(0)
    }
}

/// A step with the one field `a`. Its properties are separated by `; `.
fn field(properties: &str) -> Compiled {
    compile(&format!("STEP:\n  - a:\n    {}\n", properties.replace("; ", "\n    ")))
}

fn outline(fields: &[Field]) -> String {
    let one = |field: &Field| format!("{}{}", field.name(), if field.required { "" } else { "?" });
    fields.iter().map(one).collect::<Vec<_>>().join(" ")
}

fn options(field: &Field) -> Vec<&str> {
    field.spec.options.iter().map(|choice| &*choice.value).collect()
}

#[test]
fn every_way_to_list_fields_agrees() {
    let texts = [
        "STEP:\n  - name: required\n  - b: optional",
        "STEP:\n- name\n- b:\n    required: false",
        "STEP:\n  name:\n  b: optional",
        "STEP:\n  FIELDS:\n    - name:\n    - b: optional",
        "STEP: name: required, b: optional",
        "STEP: [name, b: optional]",
        "step: [name, b: optional]",
        "step:\n  fields:\n    name:\n    b: {required: false}",
        "step:\n  fields:\n    - name: name\n    - required: false\n      name: b",
    ];
    for text in texts {
        assert_eq!(outline(&compile(text).reports(&[]).step), "name b?", "{text:?}");
    }
}

#[test]
fn upper_case_keys_belong_to_the_block() {
    let compiled = compile("STEP:\n  PROMPT: \"Both?\"\n  STRATEGY: pattern\n  prompt:\n    type: email").reports(&[]);
    assert!(compiled.has_block_prompt && compiled.step[0].spec.patterns_only);
    assert!(compile("step:\n  prompt: Both?\n  fields: [a, b]").reports(&[]).has_block_prompt);
}

#[test]
fn a_shorthand_with_a_comment_is_required() {
    assert!(compile("STEP:\n  - a: optional # x").reports(&[("TRAILING_COMMENT", "# x")]).first().required);
}

#[test]
fn the_default_shorthand_is_optional_and_warns() {
    let field = compile("STEP:\n  - a: default=2").reports(&[("W822", "a")]).first();
    assert!(field.has_default && !field.required);
}

#[test]
fn the_top_level_takes_only_named_blocks() {
    compile("GATHER: a, b").reports(&[("GATHER_INLINE_AT_TOP_LEVEL", "a, b")]);
    assert!(compile("GATHER:\n  - a").reports(&[("GATHER_LIST_FORM_IGNORED", "a")]).top_level.is_empty());
    assert!(compile("GATHER:\n  a-b:").reports(&[("GATHER_FIELD_NAME_IGNORED", "a-b")]).top_level.is_empty());
    compile("GATHER:\n  user_id:").reports(&[("SYSTEM_IDENTIFIER_SHADOW", "user_id")]);
    assert_eq!(outline(&compile("gather:\n  - name: a").reports(&[]).top_level), "a");
}

#[test]
fn a_step_field_inherits_what_it_does_not_set() {
    let top = "GATHER:\n  a:\n    validate: ^x$\n    max_retries: 2\n    sensitive: true\n";
    let field = compile(&format!("{top}STEP:\n  - a: optional\n    max_retries: 0")).reports(&[]).first();
    assert!(field.spec.rule.is_some() && field.mask.is_some() && !field.required);
    assert_eq!(field.max_retries.map(|(limit, _)| limit), Some(1));
    let lone = compile(&format!("{top}STEP:\n  - a: optional")).reports(&[("GATHER_REQUIRED_NOT_OVERRIDDEN", "a")]);
    assert!(lone.first().required);
}

#[test]
fn a_top_level_extract_only_field_listens_without_blocking() {
    let compiled = compile("GATHER:\n  x:\n    prompt_mode: extract_only\nSTEP: a");
    assert_eq!(outline(&compiled.reports(&[("GATHER_NEVER_FILLED", "prompt_mode")]).step), "a x?");
}

#[test]
fn without_a_flow_an_optional_field_is_read_only_if_it_listens() {
    let compiled =
        compile("GATHER:\n  a:\n    required: false\n  b:\n    required: false\n    infer: true").reports(&[]);
    assert_eq!(compiled.top_level.iter().map(|field| field.unread).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn whatever_can_refuse_an_answer_takes_retry_settings() {
    for refusing in ["type: phone", "semantics: { format: birth_date }", "must_match: b.c", "extraction_pattern: x"] {
        let field = field(&format!("{refusing}; max_retries: 2; retry_prompt: Again")).reports(&[]).first();
        assert!(field.max_retries.is_some() && field.retry_prompt.is_some(), "{refusing}");
    }
}

#[test]
fn a_step_inherits_the_checks_and_the_format_of_a_field() {
    let top = "GATHER:\n  a:\n    confirmation: never\n    must_match: b\n    help: Hm\n    semantics:\n      \
               format: person_name\n      components: [first, last]\n";
    let field = compile(&format!("{top}STEP: a")).reports(&[]).first();
    assert_eq!(field.confirmation, crate::program::Confirmation::Never);
    assert!(field.must_match.is_some() && field.help.is_some() && field.spec.needs_full_name);
}

#[test]
fn allowed_values_make_an_enum_however_they_are_written() {
    for written in
        ["options: [x, y]", "options:; - x; - \"y\"", "semantics: { enum_set: [x, y] }", "validate: enum(x, y)"]
    {
        let field = field(written).reports(&[]).first();
        assert_eq!((options(&field), field.spec.kind, field.has_rule), (vec!["x", "y"], FieldType::Enum, true));
    }
    assert_eq!(options(&field("options: [\"x\"]").reports(&[("GATHER_OPTION_QUOTED", "\"x\"")]).first()), ["x"]);
}

#[test]
fn each_slip_in_a_field_is_reported_at_its_cause() {
    let slips = [
        ("maxRetries: 2", "GUARD_SKIPPED", "maxRetries"),
        ("type: colour", "UNKNOWN_FIELD_TYPE", "colour"),
        ("type: enum", "ENUM_WITHOUT_OPTIONS", "type"),
        ("type: text; max_retries: 2", "GATHER_VALIDATION_RULE_REQUIRED", "max_retries"),
        ("confirmation: alway", "GATHER_CHECK_INVALID", "alway"),
        ("must_match: a", "GATHER_CHECK_INVALID", "a"),
        ("must_match: b + 1", "GATHER_CHECK_INVALID", "b + 1"),
        ("type: date; min: 9:30", "GATHER_CHECK_INVALID", "9:30"),
        ("type: date; min: 2026-03-13; max: 2026-03-12", "GATHER_CHECK_INVALID", "2026-03-12"),
        ("min: 3", "GATHER_BOUND_IGNORED", "3"),
        ("semantics: { format: postalcode }", "GATHER_FORMAT_IGNORED", "format"),
        ("type: phone; semantics: { format: digits }", "GATHER_FORMAT_IGNORED", "format"),
        ("validate: (a+)+", "UNSAFE_REGEX", "(a+)+"),
        (r"validate: ^\\d$", "GATHER_REGEX_DOUBLE_BACKSLASH", r"\\d"),
        ("validate: min(1)", "GATHER_VALIDATE_NOT_A_FUNCTION", "min(1)"),
        ("validate: x; list: true", "GATHER_REGEX_ON_NON_TEXT", "validate"),
        ("validate:; max_retries: 2", "W174", "validate"),
        ("validate: [a, b]; retry_prompt: Again", "W175", "validate"),
        ("validate: x; validation_process: CODE", "GATHER_VALIDATE_CODE_IGNORED", "CODE"),
        ("validate: a real town (not (?=this)); validation_process: LLM", "NEEDS_MODEL", "LLM"),
        ("extraction_pattern: [^a$]$", "ANCHORED_EXTRACTION_PATTERN", "$"),
        ("strategy: guess", "E170", "guess"),
        ("strategy: pattern", "GATHER_NEVER_FILLED", "strategy"),
        ("infer_confirm: false", "GATHER_INFER_IGNORED", "infer_confirm"),
        ("infer: true; infer_confidence: 80", "GATHER_INFER_IGNORED", "infer_confidence"),
        ("infer: true; satisfied_by: [user_input]", "GATHER_INFER_IGNORED", "infer"),
        ("satisfied_by: [user, system]", "GATHER_UNKNOWN_VALUE", "user"),
        ("prompt_mode: quiet", "GATHER_UNKNOWN_VALUE", "quiet"),
        ("list: true; range: true", "GATHER_LIST_AND_RANGE", "range"),
        ("activation: { when: b }", "GATHER_ACTIVATION_INVALID", "{ when: b }"),
        ("activation:;   when: // soon", "INVALID_CEL_SYNTAX", "// soon"),
        ("depends_on:;   - b", "GATHER_DEPENDS_ON_IGNORED", "depends_on"),
        ("activation: progressive; depends_on: [b]", "INVALID_DEPENDS_ON_REF", "b"),
        ("activation: progressive; depends_on: [a]", "CIRCULAR_DEPENDS_ON", "depends_on"),
        ("mask_config:;   show_last: 2", "GATHER_MASK_IGNORED", "mask_config"),
        ("sensitive_display: mask; mask_config: { show_last: 2 }", "GATHER_MASK_IGNORED", "mask_config"),
        ("sensitive_display: mask; mask_config:;   showLast: 2", "GUARD_SKIPPED", "showLast"),
        ("transient: yes", "GATHER_TRANSIENT_IN_STEP", "transient"),
        ("semantics:;   temporal: soon", "UNKNOWN_TEMPORAL", "soon"),
        ("semantics:;   lookup: towns", "LOOKUP_TABLE_UNDECLARED", "towns"),
        ("type: number; semantics: { unit: kg, convert_to: km }", "CONVERSION_SKIPPED", "convert_to"),
        ("entity_ref: size; max_retries: 2", "GATHER_ENTITY_REF_UNRESOLVED", "size"),
    ];
    for (properties, code, underlined) in slips {
        field(properties).reports(&[(code, underlined)]);
    }
}

#[test]
fn only_a_step_forgives_the_case_of_an_activation() {
    assert!(matches!(field("activation: Progressive").reports(&[]).first().activation, Activation::Progressive));
    compile("GATHER:\n  a:\n    activation: Progressive").reports(&[("GATHER_ACTIVATION_INVALID", "Progressive")]);
    compile("gather:\n  a:\n    activation: {WHEN: b}").reports(&[("E175", "activation")]);
}

#[test]
fn an_inherited_dependency_may_be_asked_by_another_step() {
    let top = "GATHER:\n  a:\n  b:\n    activation: progressive\n    depends_on: [a]\n";
    assert_eq!(compile(&format!("{top}STEP: b")).reports(&[]).first().depends_on, ["a".into()]);
}

#[test]
fn semantics_refine_the_type() {
    let time = field("semantics:;   format: time;   temporal: future").reports(&[]).first();
    assert_eq!((time.spec.kind, time.spec.temporal), (FieldType::Time, Temporal::Future));
    let weight = field("type: float; semantics: { unit: lbs, convert_to: kg }").reports(&[]).first();
    assert_eq!((weight.spec.conversion, weight.spec.shape), (Some(("lbs".into(), "kg".into())), Shape::Single));
}

#[test]
fn a_group_that_the_pattern_lacks_is_the_whole_match() {
    let group = |group| field(&format!("extraction_pattern: k(.); extraction_group: {group}")).first().spec.pattern;
    assert_eq!([1, 2].map(|written| group(written).unwrap().group), [1, 0]);
}

#[test]
fn a_slip_never_shows_a_sensitive_value() {
    let slipped = field("sensitive: no; sensitive_display: MASK");
    let slipped = slipped.reports(&[("BOOLEAN_SPELLING", "no"), ("GATHER_DISPLAY_UNKNOWN", "MASK")]);
    assert_eq!(slipped.first().mask, Some(Mask::Redact));
    assert_eq!(field("type: passcode; sensitive: false; options: [a]").first().mask, Some(Mask::Redact));
}

#[test]
fn a_mask_shows_three_characters_or_four_with_a_config() {
    let mask =
        |more: &str| compile(&format!("STEP:\n  ssn:\n    sensitive: true\n    sensitive_display: mask\n{more}"));
    let partial = |show_last, with| Some(Mask::Partial { show_first: 0, show_last, with, pii: Some(PiiType::Ssn) });
    assert_eq!(mask("").first().mask, partial(3, '*'));
    assert_eq!(mask("    mask_config:\n      char: \"•\"").first().mask, partial(4, '•'));
}

const SIZE: &str = "ENTITIES:\n  size:\n    VALUES: [S, L]\n    SYNONYMS:\n      L: [big]\n    DESCRIPTION: fit\n    \
                    EXTRACTION_HINTS: [cut]\n    SENSITIVE: true\n";

#[test]
fn a_field_adds_to_its_entity_and_overrides_it() {
    let with = |more: &str| compile(&format!("{SIZE}STEP:\n  a:\n    entity_ref: size\n    {more}"));
    let field = with("extraction_hints: [wear]").reports(&[]).first();
    assert_eq!(field.spec.options[1].synonyms, ["big"]);
    assert_eq!((field.spec.hints, field.spec.sensitive), (["fit", "cut", "wear"].map(String::from).into(), true));
    assert_eq!(with("extraction_hints: []").first().spec.hints, ["fit"]);
    assert!(with("sensitive: false").first().mask.is_none());
    with("type: string").reports(&[]);
    with("type: date").reports(&[("GATHER_ENTITY_REF_CONFLICT", "type")]);
}

#[test]
fn each_slip_in_an_entity_is_reported_at_its_cause() {
    let slips = [
        ("type: date", "W171", "type"),
        ("TYPE: password", "W172", "password"),
        ("COLOUR: red", "ENTITY_LINE_IGNORED", "COLOUR"),
        ("VALUES:;   - a", "ENTITY_LINE_IGNORED", "VALUES"),
        ("VALUES: [a]; SYNONYMS:;   A: [x]", "ENTITY_LINE_IGNORED", "A"),
        ("VALUES: [a-b]; SYNONYMS:;   a-b: [x]", "ENTITY_LINE_IGNORED", "a-b"),
        ("VALUES: [a]; SYNONYMS:;   a: [\"x\"]", "NOT_PORTABLE", "\"x\""),
        ("VALUES: [a, b]; SYNONYMS:;   a: [x];   b: [X]", "DUPLICATE_SYNONYM", "X"),
    ];
    for (keys, code, underlined) in slips {
        compile(&format!("ENTITIES:\n  e:\n    {}", keys.replace("; ", "\n    "))).reports(&[(code, underlined)]);
    }
}

#[test]
fn nlu_declares_entities_too_but_not_the_same_ones() {
    let nlu = "NLU:\n  entities:\n    - NAME: size\n      VALUES: [x-l]\n      SYNONYMS:\n        x-l: [\"huge\"]\n";
    let field = compile(&format!("{nlu}STEP:\n  a:\n    entity_ref: size")).reports(&[]).first();
    assert_eq!(field.spec.options[0].synonyms, ["huge"]);
    compile(&format!("{SIZE}{nlu}")).reports(&[("ENTITY_DUPLICATE_DECLARATION", "size")]);
}

#[test]
fn a_table_is_inline_or_held_by_the_caller() {
    let tables = "LOOKUP_TABLES:\n  near:\n    map:\n      Old Quay: 1\n    fuzzy_match: true\n  far:\n    source: http\n    \
                  field: code\n";
    let step = "STEP:\n  a:\n    semantics: { lookup: near }\n  b:\n    semantics: { lookup: far }";
    let compiled = compile(&format!("{tables}{step}")).reports(&[]);
    let near = compiled.step[0].spec.table.as_ref().unwrap();
    assert_eq!((&*near.entries[0], near.fuzzy_threshold), ("Old Quay", Some(0.85)));
    assert_eq!(compiled.step[1].lookup.as_ref().unwrap().field.as_deref(), Some("code"));
    assert_eq!(compiled.tables.iter().map(|table| &*table.name).collect::<Vec<_>>(), ["far"]);
    compile("LOOKUP_TABLES:\n  t:\n    values: a\n    fuzzy_threshold: 85").reports(&[("FUZZY_THRESHOLD_RANGE", "85")]);
}

#[test]
fn a_badly_written_intent_is_dropped() {
    let intents = "INTENTS:\n  - a\n  b: \"B\"\n  a\n  c: bare\n  d-e\n  f:\n    x: 1\n  LEXICAL_FALLBACK: never";
    let compiled = compile(intents).reports(&[("W462", "a"), ("W463", "c"), ("W463", "d-e"), ("W463", "f")]);
    assert_eq!(compiled.categories, ["a", "b"]);
}

#[test]
fn a_category_without_keywords_needs_a_model() {
    let text = "INTENTS:\n  a\n  b\nNLU:\n  glossary: x\n  categories:\n    - NAME: a\n      PATTERNS: [x]\n    - NAME: c\n      \
                PATTERNS: [y]";
    assert_eq!(compile(text).reports(&[("IGNORED", "glossary"), ("NEEDS_MODEL", "b")]).categories, ["a", "b", "c"]);
}
