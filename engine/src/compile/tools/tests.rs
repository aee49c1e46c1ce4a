use serde_json::{Value as Json, json};

use super::*;
use crate::compile::fragment::PlainScope;
use crate::program::Message;
use crate::value::{Object, Value};

/// The tools of a document, and each diagnostic as its code and the text that it underlines.
pub(crate) struct Compiled {
    pub(crate) tools: Vec<Tool>,
    pub(crate) problems: Vec<String>,
}

/// `files` are names and texts. The first is the agent, and the others are libraries.
pub(crate) fn compile(files: &[(&str, &str)]) -> Compiled {
    let mut report = Report::default();
    let documents: Vec<_> =
        (0..).zip(files).flat_map(|(file, (_, text))| crate::syntax::parse(file, text, &mut report)).collect();
    let sections = documents.iter().map(|document| document.sections.iter().find(|node| node.is("tools")).unwrap());
    let named: Vec<(&str, &Node)> = files.iter().map(|&(name, _)| name).zip(sections).collect();
    let mut cx = Context::new(&mut report);
    named[1..].iter().for_each(|(_, library)| check_library(library, &mut cx));
    let declared = read(named[0].1, named[0].0, &named[1..], Some(7_000), &mut cx);
    documents.iter().for_each(|document| document.report_unread(&mut report));
    let described = report.problems.iter().map(|problem| {
        assert!(problem.help.is_some(), "{problem:?}");
        format!("{} {}", problem.code.name(), files[problem.span.file as usize].1.get(problem.span.bytes()).unwrap())
    });
    let problems = described.collect::<indexmap::IndexSet<_>>().into_iter().collect();
    Compiled { tools: declared.into_iter().map(|declaration| declaration.tool).collect(), problems }
}

/// One tool: its signature, and then its keys, which this indents.
pub(crate) fn declare(lines: &str) -> Compiled {
    compile(&[("a.abl", &format!("TOOLS:\n  {}\n", lines.replace('\n', "\n    ")))])
}

pub(crate) fn tool(lines: &str) -> Tool {
    let mut compiled = declare(lines);
    assert_eq!(compiled.problems, [""; 0]);
    compiled.tools.remove(0)
}

fn object(json: Json) -> Object {
    PlainScope::of(json).values
}

fn json_of(object: Object) -> Json {
    Value::from(object).to_json()
}

fn filled(tool: &Tool, given: Json, variables: Json) -> Json {
    json_of(tool.fill(object(given), &mut PlainScope::of(variables)).unwrap())
}

fn converted(kind: &str, argument: Json) -> Option<Json> {
    let arguments = tool(&format!("f(a: {kind})")).convert(object(json!({"a": argument})));
    Some(json_of(arguments.ok()?)["a"].clone())
}

fn before(tool: &Tool, arguments: Json) -> Result<Json, Option<&Message>> {
    tool.process_before(object(arguments), &mut PlainScope::default()).map(json_of)
}

fn after(tool: &Tool, result: Json) -> Value {
    tool.process_after(Value::from_json(&result).unwrap(), &mut PlainScope::default())
}

fn shape(tool: &Tool) -> Vec<String> {
    let described =
        tool.parameters.iter().map(|p| format!("{} {} {} {}", p.name, p.kind, p.required, p.default.to_json()));
    described.collect()
}

#[test]
fn a_parameter_is_required_unless_marked_or_defaulted() {
    let tool =
        tool("book(seat: string, note?: Note, at: string = \"10:30, -> )\", n: {a: integer[], b?: date}[]) -> X[]");
    let expected = [
        "seat string true null",
        "note any false null",
        "at string false \"10:30, -> )\"",
        "n {a: integer[], b?: date}[] true null",
    ];
    assert_eq!(shape(&tool), expected);
}

#[test]
fn every_form_gives_the_same_parameters() {
    let texts = [
        "TOOLS:\n  book(\n    seat: string,\n    legs: integer = 2\n  ) -> {ok: boolean}\n    confirm: always\n",
        "TOOLS:\r\n\t- book(seat: string, legs: integer = 2)\r\n\t\tCONFIRM: always\r\n",
        "tools:\n  - name: book\n    parameters:\n      - {name: seat, type: string}\n      - name: legs\n        type: integer\n        default: 2\n    returns: {type: object, fields: {ok: boolean}}\n    confirmation: {require: always}\n",
        "tools:\n  book:\n    params:\n      seat: string\n      legs: {type: integer, default: 2}\n    confirm: always\n",
    ];
    for text in texts {
        let Compiled { tools, problems } = compile(&[("a", text)]);
        assert_eq!(problems, [""; 0], "{text}");
        assert_eq!((&*tools[0].name, tools[0].confirm), ("book", true));
        assert_eq!(shape(&tools[0]), ["seat string true null", "legs integer false 2"]);
    }
}

#[test]
fn a_faulty_signature_is_reported_at_its_fault() {
    let faults = [
        ("book(seat: string\ndescription: \"x\"", "book(seat: string"),
        ("book", "book"),
        ("book: string", "book"),
        ("book(seat)", "seat"),
        ("book(seat: strng)", "strng"),
        ("book(a: date, a: date)", "a"),
        ("2book()", "2book"),
        ("book(n: number = \"many\")", "\"many\""),
        ("book(n: number =)", "n: number ="),
        ("book() ->", "->"),
    ];
    for (lines, underlined) in faults {
        assert_eq!(declare(lines).problems, [format!("TOOL_SIGNATURE_INVALID {underlined}")]);
    }
}

#[test]
fn a_type_nested_too_deep_is_refused() {
    let problems = declare(&format!("f(a: string{})", "[]".repeat(10_000))).problems;
    assert!(problems[0].starts_with("LIMIT_EXCEEDED"));
}

#[test]
fn a_second_tool_of_one_name_is_an_error() {
    assert_eq!(compile(&[("a", "TOOLS:\n  f()\n  f(a: string)\n")]).problems, ["TOOL_DUPLICATE f"]);
}

#[test]
fn whatever_is_not_run_says_so() {
    let lines = "f(a: object)\ntype: sandbox\nruntime: python\ncode: |\n  return 1\nrate_limit: 5\nconfrim: always\nparams:\n  a:\n    value: number\n  b:\n    required: true";
    let expected = [
        "IGNORED value",
        "UNKNOWN_KEY b",
        "IGNORED sandbox",
        "IGNORED code",
        "IGNORED rate_limit",
        "GUARD_SKIPPED confrim",
    ];
    assert_eq!(declare(lines).problems, expected);
    assert_eq!(declare("collect_data(fields: object[])").problems, ["IGNORED collect_data"]);
}

#[test]
fn confirmation_follows_the_policy_and_the_effect() {
    let confirms = |keys: &str| tool(&format!("f()\n{keys}")).confirm;
    assert!(confirms("confirmation:\n  require: always"));
    assert!(confirms("confirm: when_side_effects\neffect: side_effect"));
    assert!(confirms("confirm: when_side_effects\nhints: {side_effects: true}"));
    assert!(!confirms("confirm: when_side_effects\neffect: state_write"));
    assert!(!confirms("effect: side_effect"));
    assert_eq!(declare("f()\nconfirm: true").problems, ["INVALID_VALUE true"]);
}

#[test]
fn an_argument_comes_from_the_call_then_value_then_default_then_its_variable() {
    let tool = tool(
        "f(a: string, b: string = \"default\", c?: string)\nparameters:\n  b:\n    source: system\n    value: \"session.home\"",
    );
    let variables = json!({"a": "variable", "b": "no", "c": "no"});
    assert_eq!(filled(&tool, json!({"a": null, "z": 1}), variables), json!({"a": "variable", "b": "default"}));
    assert_eq!(filled(&tool, json!({}), json!({"home": "value"})), json!({"b": "value"}));
    let given = filled(&tool, json!({"b": "call", "a": "call"}), json!({"home": "value"}));
    assert_eq!(given.to_string(), r#"{"a":"call","b":"call"}"#);
}

#[test]
fn only_unset_or_empty_text_is_missing() {
    let tool = tool("f(a: any, b: any, c?: any)");
    let missing = |arguments| tool.first_missing(&object(arguments)).map(|name| name.to_string());
    assert_eq!(missing(json!({"a": 0, "b": false})), None);
    assert_eq!(missing(json!({"a": 0, "b": ""})).unwrap(), "b");
    assert_eq!(missing(json!({})).unwrap(), "a");
}

#[test]
fn an_argument_is_converted_only_if_it_spells_its_type() {
    let fitting = [
        ("string", json!(2.5), json!("2.5")),
        ("string", json!(true), json!("true")),
        ("number", json!("-3.50"), json!(-3.5)),
        ("integer", json!("12"), json!(12)),
        ("boolean", json!("false"), json!(false)),
        ("date", json!("2028-02-29"), json!("2028-02-29")),
        ("number[]", json!("[\"1\", 2]"), json!([1, 2])),
        ("{n: string, m?: number}", json!({"n": 1, "x": 2}), json!({"n": "1", "x": 2})),
        ("Thing", json!([null]), json!([null])),
    ];
    for (kind, argument, expected) in fitting {
        assert_eq!(converted(kind, argument), Some(expected));
    }
    let wrong_types = [
        ("string", json!([1])),
        ("number", json!("3 kg")),
        ("number", json!(true)),
        ("integer", json!("123456789012345678901.5")),
        ("integer", json!(1.5)),
        ("boolean", json!("yes")),
        ("date", json!("2027-02-29")),
        ("date", json!("2027-2-1")),
        ("object", json!("\"{}\"")),
        ("string[]", json!("a")),
        ("{n: string}", json!({})),
    ];
    for (kind, argument) in wrong_types {
        assert_eq!(converted(kind, argument), None, "{kind}");
    }
}

#[test]
fn conversion_keeps_a_value_sensitive_and_out_of_its_error() {
    let secret = |text: &str| Object::from([("pin".into(), Value::sensitive(text.into(), "****".into()))]);
    let tool = tool("f(pin: integer)");
    assert_eq!(tool.convert(secret("4417")).unwrap()["pin"], Value::sensitive(4417.0.into(), "****".into()));
    assert_eq!(tool.convert(secret("44x7")).unwrap_err(), "the argument `pin` of `f` does not fit the type `integer`");
}

#[test]
fn an_unmet_requirement_does_what_on_fail_says() {
    let with = |on_fail: &str| {
        let stage =
            "params:\n      grams: \"kilos * 1000\"\n    require:\n      - params.grams > 0\n      - kilos < 30";
        tool(&format!("f(kilos: number)\nprocess:\n  before:\n    {stage}\n    {on_fail}"))
    };
    assert_eq!(before(&with(""), json!({"kilos": 2})).unwrap(), json!({"kilos": 2, "grams": 2000}));
    let heavy = || json!({"kilos": 40});
    assert!(matches!(before(&with(""), heavy()), Err(None)));
    assert!(matches!(before(&with("on_fail: reask(\"Too heavy (sorry).\")"), heavy()), Err(Some(_))));
    assert_eq!(before(&with("on_fail: use_original"), heavy()).unwrap(), heavy());
    assert_eq!(before(&with("on_fail: warn(\"x\")"), heavy()).unwrap(), json!({"kilos": 40, "grams": 40000}));
}

#[test]
fn an_argument_that_cannot_be_computed_halts_the_call() {
    let tool = tool("f(n: number)\nprocess:\n  before:\n    params:\n      share: 1 / n\n    require: [n >= 0, n < 9]");
    assert!(before(&tool, json!({"n": 0})).is_err());
    assert!(before(&tool, json!({"n": 9})).is_err());
    assert_eq!(before(&tool, json!({"n": 2})).unwrap(), json!({"n": 2, "share": 0.5}));
}

#[test]
fn computed_keys_are_added_only_to_an_object() {
    let tool =
        tool("f()\nprocess:\n  after:\n    result:\n      pounds: \"result.pence / 100\"\n      tag: \"a\" + \"b\"");
    assert_eq!(after(&tool, json!({"pence": 250})).to_json(), json!({"pence": 250, "pounds": 2.5, "tag": "ab"}));
    assert_eq!(after(&tool, json!([1])).to_json(), json!([1]));
}

#[test]
fn result_secrets_and_what_is_computed_from_them_are_sensitive() {
    let secrets = "RESULT_SECRETS:\n  result.code -> door\n  keys[].cut -> cut";
    let tool = tool(&format!("f()\n{secrets}\nprocess:\n  after:\n    result:\n      loud: UPPER(result.code)"));
    let result = after(&tool, json!({"code": "hush", "keys": [{"cut": "hush", "room": 4}]}));
    assert!(!result.to_json().to_string().to_lowercase().contains("hush"));
    assert_eq!(result.get("keys").get("0").get("room"), 4.0.into());
    assert_eq!(result.to_json_revealed()["loud"], "HUSH");
}

const LIBRARY: (&str, &str) = ("lib/post.tools.abl", "TOOLS:\n  weigh(grams: number)\n  stamp()\n");

fn import(line: &str) -> Compiled {
    compile(&[("desk/a.abl", &format!("TOOLS:\n  {line}\n")), LIBRARY])
}

#[test]
fn an_import_takes_the_listed_tools_or_all() {
    let names = |line| import(line).tools.iter().map(|tool| tool.name.to_string()).collect::<Vec<_>>();
    assert_eq!(names("file: \"./../lib/post.tools.abl\" [stamp]"), ["stamp"]);
    assert_eq!(names("- file: ../lib/post.tools.abl"), ["weigh", "stamp"]);
}

#[test]
fn an_import_must_name_a_tool_of_a_library_within_the_folder() {
    for path in ["post.tools.abl", "../../lib/post.tools.abl", "/lib/post.tools.abl", "a.abl"] {
        assert_eq!(import(&format!("file: \"{path}\"")).problems, [format!("TOOL_IMPORT_NOT_FOUND {path}")]);
    }
    assert_eq!(import("file: \"../lib/post.tools.abl\" [stomp]").problems, ["TOOL_IMPORT_NOT_FOUND stomp"]);
    assert_eq!(import("stamp()\n  file: \"../lib/post.tools.abl\" [stamp]").problems, ["TOOL_DUPLICATE stamp"]);
}

#[test]
fn a_loader_is_told_only_of_libraries_within_the_folder() {
    let text = "TOOLS:\n  file: \"./x/../b.tools.abl\" [f]\n  file: \"../../c.tools.abl\"\n  file: \"notes.txt\"\n";
    let documents = crate::syntax::parse(0, text, &mut Report::default());
    assert_eq!(imports(&documents[0].sections[0], "desk/a.abl"), ["desk/b.tools.abl"]);
}

#[test]
fn a_library_that_nothing_imports_is_checked() {
    let library = "TOOLS:\n  f(a: strng)\n  file: \"b.tools.abl\"\n";
    let problems = compile(&[("a.abl", "TOOLS:\n  g()\n"), ("b.tools.abl", library)]).problems;
    assert_eq!(problems, ["TOOL_SIGNATURE_INVALID strng", "INVALID_VALUE file"]);
}
