use percent_encoding::percent_decode_str;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;
use crate::compile::tools::tests::{compile, declare, tool};

const SIGNATURE: &str = "move_bed(ward: string, note?: string, extra?: Any)\ntype: http";
const GET: &str = "method: GET\nendpoint: \"https://beds.example/wards/{ward}\"";
const POST: &str = "method: POST\nendpoint: \"https://beds.example/wards/{ward}\"";

fn environment(name: &str) -> Option<String> {
    let value = match name {
        "GATHERFLOW_CONFIG_BASE" => "https://inner.example/v2/",
        "GATHERFLOW_CONFIG_KEY" => "hush&\"1",
        "GATHERFLOW_CONFIG_BROKEN" => "hush\n",
        "GATHERFLOW_CONFIG_SCHEME" => "https:/",
        "GATHERFLOW_AUTH_MOVE_BED" => "hush-tool",
        "GATHERFLOW_AUTH_NIGHT_DESK" => "hush-profile",
        _ => return None,
    };
    Some(value.to_owned())
}

fn send(binding: &HttpBinding, args: &Json) -> Result<HttpRequest, ToolError> {
    binding.request(args.as_object().unwrap(), &environment)
}

fn attempt(keys: &[&str], args: Json) -> Result<HttpRequest, ToolError> {
    send(&tool(&format!("{SIGNATURE}\n{}", keys.join("\n"))).binding.unwrap(), &args)
}

fn request(keys: &[&str], args: Json) -> HttpRequest {
    attempt(keys, args).unwrap()
}

fn refusal(keys: &[&str], args: Json) -> String {
    let error = attempt(keys, args).unwrap_err();
    assert!(!format!("{error:?}").contains("hush"));
    error.subtype.unwrap()
}

fn headers(request: &HttpRequest) -> Vec<String> {
    request.headers.iter().map(|(name, value)| format!("{name}: {value}")).collect()
}

fn problems(keys: &[&str]) -> Vec<String> {
    declare(&format!("{SIGNATURE}\n{}", keys.join("\n"))).problems
}

fn ward() -> Json {
    json!({"ward": "w"})
}

#[test]
fn a_get_sends_the_other_arguments_as_its_query() {
    let request = request(&[GET], json!({"ward": "3/é?", "note": "a&b=c", "extra": [1, true]}));
    assert_eq!(request.url, "https://beds.example/wards/3%2F%C3%A9%3F?note=a%26b%3Dc&extra=1&extra=true");
    assert_eq!((request.method, request.body, request.headers.len()), ("GET", None, 0));
}

#[test]
fn an_argument_that_the_url_uses_is_not_in_the_body() {
    let query = "query_params:\n  n: \"{{input.note}}\"\n  key: \"{{config.KEY}}\"";
    let sent = request(&[POST, query], json!({"ward": "w", "note": "x y", "extra": {"a": 1}}));
    assert_eq!(sent.url, "https://beds.example/wards/w?n=x%20y&key=hush%26%221");
    assert_eq!(sent.body.as_deref(), Some(r#"{"extra":{"a":1}}"#));
    assert_eq!(headers(&sent), ["Content-Type: application/json"]);
}

#[test]
fn a_query_parameter_or_header_whose_argument_is_absent_is_left_out() {
    let query =
        "query_params:\n  - key: n\n    value: \"{{input.note}}\"\n  - {key: v, value: 1}\n  - {key: v, value: 2}";
    let request = request(&[GET, query, "headers: {X-Note: \"{{input.note}}\"}"], ward());
    assert_eq!((request.url.as_str(), request.headers.len()), ("https://beds.example/wards/w?v=1&v=2", 0));
}

#[test]
fn a_path_argument_cannot_remove_or_climb_a_segment() {
    for ward in [json!("."), json!(".."), json!(""), json!(null)] {
        assert_eq!(refusal(&[GET], json!({"ward": ward})), "invalid_arguments");
    }
}

#[test]
fn an_argument_cannot_stand_in_the_host() {
    for url in [
        "https://{ward}.example/",
        "https://beds.example{ward}",
        "https://a:{ward}/",
        "{ward}",
        "{{config.BASE}}{ward}",
    ] {
        assert_eq!(
            problems(&["method: GET", &format!("endpoint: \"{url}\"")]),
            [format!("TOOL_BINDING_INVALID \"{url}\"")]
        );
    }
    assert_eq!(problems(&[GET, "headers:\n  Host: \"{{input.ward}}\""]), ["TOOL_BINDING_INVALID Host"]);
    assert_eq!(refusal(&["method: GET\nendpoint: \"{{config.SCHEME}}/{ward}\""], ward()), "auth_failure");
}

#[test]
fn a_setting_may_give_the_start_of_the_url() {
    let request =
        request(&["method: delete\nbody_mode: none\nendpoint: \"{{config.BASE}}/beds/{{input.ward}}\""], ward());
    assert_eq!(
        (request.method, request.url.as_str(), request.body),
        ("DELETE", "https://inner.example/v2/beds/w", None)
    );
}

#[test]
fn a_line_break_never_reaches_a_header() {
    let note = "headers:\n  X-Note: \"re {{input.note}}\"";
    assert_eq!(refusal(&[GET, note], json!({"ward": "w", "note": "hush\r\nX-Admin: 1"})), "invalid_arguments");
    assert_eq!(refusal(&[GET, "headers:\n  X-Key: \"{{config.BROKEN}}\""], ward()), "auth_failure");
}

#[test]
fn each_body_type_escapes_its_values() {
    let body = |keys: &str| request(&[POST, keys], json!({"ward": "w", "note": "<a> & \"b\"\u{0}"})).body.unwrap();
    assert_eq!(body("body_type: form"), "note=%3Ca%3E%20%26%20%22b%22%00");
    assert_eq!(body("body_type: form\nbody: \"n={{input.note}}&k=1\""), "n=%3Ca%3E%20%26%20%22b%22%00&k=1");
    assert_eq!(body("body_type: xml"), "<request><note>&lt;a&gt; &amp; &quot;b&quot;</note></request>");
    assert_eq!(body("body_type: xml\nbody: <n>{{input.note}}</n>"), "<n>&lt;a&gt; &amp; &quot;b&quot;</n>");
    assert_eq!(body("body_type: text"), "<a> & \"b\"\u{0}");
    assert_eq!(body("body:\n  n: \"{{input.note}}\""), r#"{"n":"<a> & \"b\"\u0000"}"#);
    assert_eq!(refusal(&[POST, "body_type: xml"], json!({"ward": "w", "extra": {"a><b": 1}})), "invalid_arguments");
}

#[test]
fn outside_a_json_string_a_placeholder_is_a_whole_value() {
    let template =
        "body_template: |\n  {\"q\\\"\": {{input.extra.ids}}, \"note\": {{input.note}}, \"key\": {{config.KEY}}}";
    let body = request(&[POST, template], json!({"ward": "w", "extra": {"ids": [1, "2"]}})).body.unwrap();
    assert_eq!(body.parse::<Json>().unwrap(), json!({"q\"": [1, "2"], "note": null, "key": "hush&\"1"}));
}

#[test]
fn the_secret_is_named_by_the_profile_else_the_tool() {
    let sent = |keys: &str| headers(&request(&[GET, keys], ward()));
    assert_eq!(sent("auth: bearer"), ["Authorization: Bearer hush-tool"]);
    assert_eq!(sent("auth: api_key\nauth_profile: night-desk"), ["X-API-Key: hush-profile"]);
    assert_eq!(sent("auth: api_key\nauth_config:\n  header_name: X-Pass"), ["X-Pass: hush-tool"]);
    assert_eq!(
        sent("auth: custom\nauth_config:\n  custom_headers:\n    X-Sig: \"{{config.KEY}}\""),
        ["X-Sig: hush&\"1"]
    );
}

#[test]
fn a_missing_variable_is_an_auth_failure_that_names_it() {
    let error = attempt(&[GET, "auth: bearer\nauth_profile: day"], ward()).unwrap_err();
    assert_eq!(error.subtype.unwrap(), "auth_failure");
    assert_eq!(error.message.unwrap(), "the environment variable GATHERFLOW_AUTH_DAY is not set");
}

#[test]
fn client_credentials_are_handed_over_and_never_shown() {
    let config = "auth_config:\n  token_url: \"https://id.example/t\"\n  client_id: desk\n  scopes: [read, move]";
    let request = request(
        &[POST, "auth: oauth2_client", config, "headers:\n  X-Key: \"{{config.KEY}}\""],
        json!({"ward": "hush", "note": "hush"}),
    );
    let ClientCredentials { token_url, client_id, client_secret, scope, .. } =
        request.client_credentials.clone().unwrap();
    assert_eq!(
        [token_url, client_id, client_secret, scope],
        ["https://id.example/t", "desk", "hush-tool", "read move"]
    );
    assert!(!format!("{request:?} {:?}", request.client_credentials).contains("hush"));
}

#[test]
fn a_call_with_side_effects_has_an_idempotency_header_unless_the_flow_sends_its_own() {
    let header = |keys: &[&str]| request(keys, ward()).idempotency_header;
    for keys in [&[POST][..], &[&POST.replace("POST", "DELETE")], &[GET, "effect: side_effect"]] {
        assert_eq!(header(keys).unwrap(), "Idempotency-Key");
    }
    assert_eq!(header(&[POST, "idempotency_header: X-Once"]).unwrap(), "X-Once");
    assert_eq!([header(&[GET]), header(&[POST, "headers:\n  idempotency-key: \"{{input.ward}}\""])], [None, None]);
}

#[test]
fn a_setting_is_a_credential_by_its_name_or_its_place() {
    let credentials = |keys: &str| request(&[POST, keys], ward()).credentials;
    assert_eq!(credentials("auth: bearer"), ["hush-tool"]);
    assert_eq!(credentials("query_params:\n  k: \"{{config.KEY}}\""), ["hush&\"1"]);
    assert_eq!(credentials("headers:\n  Authorization: \"Basic {{config.SCHEME}}\""), ["https:/"]);
    assert_eq!(credentials("headers:\n  X-Site: \"{{config.BASE}}\""), [""; 0]);
}

#[test]
fn retries_wait_as_the_policy_says() {
    let waits =
        |keys: &str| request(&[GET, keys], ward()).retry_delays.iter().map(Duration::as_millis).collect::<Vec<_>>();
    assert_eq!(waits(""), [0; 0]);
    assert_eq!(waits("retry: 2"), [1000, 1000]);
    let policy = "retry_policy:\n  strategy: exponential\n  initial_delay_ms: 100\n  multiplier: 3\n  max_delay_ms: 500\n  max_retries: 3";
    assert_eq!(waits(policy), [100, 300, 500]);
}

#[test]
fn the_narrowest_timeout_wins() {
    let timeout = |keys: &str| request(&[GET, keys], ward()).timeout.as_millis();
    assert_eq!([timeout("timeout: 1\nhints: {timeout: 2}"), timeout("hints: {timeout: 2}"), timeout("")], [1, 2, 7000]);
}

#[test]
fn a_library_gives_its_tools_their_defaults() {
    let library = "TOOLS:\n  base_url: \"https://beds.example/v1\"\n  auth: bearer\n  retry: 1\n  timeout: 50\n  headers:\n    Accept: text/plain\n    X-Site: north\n  move_bed(ward: string)\n    type: http\n    method: GET\n    endpoint: \"{ward}/free\"\n    idempotency_header: Idempotency-Key\n    headers:\n      accept: application/json\n";
    let compiled = compile(&[("a.abl", "TOOLS:\n  file: \"b.tools.abl\"\n"), ("b.tools.abl", library)]);
    assert_eq!(compiled.problems, [""; 0]);
    let request = send(compiled.tools[0].binding.as_ref().unwrap(), &ward()).unwrap();
    assert_eq!(request.url, "https://beds.example/v1/w/free");
    assert_eq!(headers(&request), ["accept: application/json", "X-Site: north", "Authorization: Bearer hush-tool"]);
    assert_eq!((request.timeout.as_millis(), request.retry_delays.len()), (50, 1));
    assert_eq!(request.idempotency_header.unwrap(), "Idempotency-Key");
}

#[test]
fn a_faulty_binding_is_reported_at_its_fault() {
    let faults = [
        (&["method: GET"][..], "TOOL_BINDING_INVALID move_bed"),
        (&["endpoint: https://beds.example/"], "TOOL_BINDING_INVALID move_bed"),
        (&["method: FETCH\nendpoint: https://beds.example/"], "TOOL_BINDING_INVALID FETCH"),
        (&["method: GET\nendpoint: https://beds.example/{wart}"], "TOOL_BINDING_INVALID {wart}"),
        (&["method: GET\nendpoint: file:///beds"], "TOOL_BINDING_INVALID file:///beds"),
        (&[GET, "headers:\n  Two Words: x"], "TOOL_BINDING_INVALID Two Words"),
        (&[POST, "body: \"note={{input.note}}\""], "TOOL_BINDING_INVALID body"),
        (&[GET, "query_params:\n  n: \"{note}\""], "SINGLE_BRACE note"),
        (&[GET, "headers:\n  X-Api-Key: abc123"], "PLAINTEXT_HTTP_HEADER_SECRET abc123"),
        (&[GET, "body: \"{}\""], "IGNORED body"),
    ];
    for (keys, expected) in faults {
        assert_eq!(problems(keys), [expected]);
    }
    assert_eq!(declare("f()\ntype: htpp").problems, ["TOOL_BINDING_INVALID htpp"]);
}

#[test]
fn what_the_server_cannot_run_has_no_binding_and_says_why() {
    let passed_on = [
        (&[POST, "protocol: soap\nsoap_action: move"][..], "IGNORED protocol"),
        (&[POST, "request_variants:\n  - name: eu"], "IGNORED request_variants"),
        (&[POST, "SECRET_ACCESS:\n  READ: [k]\nheaders:\n  X-Token: \"{{_secret.k}}\""], "IGNORED SECRET_ACCESS"),
        (&[POST, "auth: saml"], "IGNORED saml"),
        (&["method: GET\nendpoint: /wards"], "IGNORED /wards"),
        (&[GET, "headers:\n  X-Home: \"{{env.HOME}}\""], "UNDEFINED_TEMPLATE_VAR {{env.HOME}}"),
    ];
    for (keys, expected) in passed_on {
        let compiled = declare(&format!("{SIGNATURE}\n{}", keys.join("\n")));
        assert_eq!(compiled.problems, [expected]);
        assert!(compiled.tools[0].binding.is_none());
    }
}

#[test]
fn a_lookup_sends_its_value_and_field_as_the_query() {
    let binding =
        HttpBinding::for_lookup("https://beds.example/find?v=2", [("X-Key", "{{config.KEY}}")], 5000).unwrap();
    let request = send(&binding, &json!({"value": "St Ann's", "field": "name"})).unwrap();
    assert_eq!(request.url, "https://beds.example/find?v=2&value=St%20Ann%27s&field=name");
    assert_eq!(headers(&request), ["X-Key: hush&\"1"]);
    assert_eq!(HttpBinding::for_lookup("/find", [], 5000).unwrap_err(), "the URL has no host");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_words_arrive_whole_and_change_nothing_else(words in r#"x([/\\?#&=%.:@"{} \r\n]|\PC){0,12}"#) {
        let template = "body: |\n  {\"said\": \"re {{input.note}}\", \"admin\": false}";
        let request = request(&[POST, template], json!({"ward": words, "note": words}));
        let segment = request.url.strip_prefix("https://beds.example/wards/").unwrap();
        prop_assert!(!segment.contains(['/', '\\', '?', '#']));
        prop_assert_eq!(percent_decode_str(segment).decode_utf8().unwrap(), &*words);
        prop_assert_eq!(request.body.unwrap().parse::<Json>().unwrap(), json!({"said": format!("re {words}"), "admin": false}));
    }
}

#[test]
fn a_long_number_is_sent_as_the_number_that_its_parameter_declares() {
    let id = "314159265358979323846264338327";
    let args = json!({"id": id, "label": id, "lines": [{"cents": id}]});
    let body = |keys: &str| {
        let signature = "refund(id: integer, label: string, lines: {cents: number}[])";
        let declared = format!("{signature}\ntype: http\nmethod: POST\nendpoint: \"https://till.example\"\n{keys}");
        send(&tool(&declared).binding.unwrap(), &args).unwrap().body.unwrap().replace(id, "7")
    };
    assert_eq!(body(""), r#"{"id":7,"label":"7","lines":[{"cents":7}]}"#);
    assert_eq!(
        body("body_template: \"[{{input.id}}, {{input.label}}, {{input.lines}}]\""),
        r#"[7, "7", [{"cents":7}]]"#
    );
}
