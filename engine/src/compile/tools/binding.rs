//! A tool's `type` and, for `http`, the request that it stands for.

use std::collections::BTreeSet;

use super::auth::{self, AuthScheme};
use super::{choice, retry};
use crate::diagnostic::{Code, Problem, Report};
use crate::http::{EndpointError, check_endpoint, is_json_template};
use crate::program::{
    Binding, BindingPart, BindingText, BodyType, Braces, DEFAULT_TIMEOUT_MS, HttpBinding, Member, ParameterType,
    Payload, PlaceholderError, Tool,
};
use crate::source::{Snippet, Span};
use crate::syntax::{Keys, Node};

/// Each type, and whether it is `http`.
const TYPES: [(&str, bool); 8] = [
    ("http", true),
    ("mcp", false),
    ("sandbox", false),
    ("lambda", false),
    ("async_webhook", false),
    ("workflow", false),
    ("searchai", false),
    ("table", false),
];

#[rustfmt::skip]
const HTTP_KEYS: &[&str] = &[
    "endpoint", "method", "query_params", "headers", "body_type", "body_mode", "body_template", "body", "timeout",
    "retry", "retry_delay", "retry_policy", "idempotency_header", "auth", "auth_config", "auth_profile", "protocol",
    "request_variants", "secret_access",
];

/// The keys of the other types, and of the parts of `http` that are not run.
#[rustfmt::skip]
const FOREIGN_KEYS: &[&str] = &[
    "server", "server_tool", "tool", "runtime", "memory_mb", "function", "callback_url_field", "timeout_seconds",
    "workflow_id", "workflow_version", "trigger_id", "mode", "timeout_ms", "param_mapping", "index_id", "kb_name",
    "search_instructions", "tenant_id", "table", "table_name", "tables", "scope", "operations", "query_template",
    "body_schema", "use_body_schema", "soap_version", "soap_action", "on_soap_fault", "wsdl_asset", "wsdl_asset_id",
    "wsdl_version", "wsdl_version_id", "wsdl_operation", "wsdl_service", "wsdl_port", "wsdl_binding",
    "wsdl_target_namespace", "wsdl_element",
];

/// What a library says for all its HTTP tools.
pub(super) struct Defaults<'n> {
    base_url: Option<Snippet>,
    headers: Option<&'n Node>,
    timeout: Option<u32>,
    pub(super) auth: Option<(AuthScheme, Span)>,
    pub(super) retry: Option<u32>,
    pub(super) retry_delay: Option<u32>,
}

impl<'n> Defaults<'n> {
    pub(super) const KEYS: [&'static str; 6] = ["base_url", "headers", "timeout", "auth", "retry", "retry_delay"];

    pub(super) fn take(keys: &mut Keys<'n>, report: &mut Report) -> Self {
        keys.ignore(&["rate_limit"], report);
        Self {
            base_url: keys.take("base_url").map(|url| url.text(report)),
            headers: keys.take("headers"),
            timeout: timeout(keys, report),
            auth: keys.take("auth").and_then(|auth| auth::scheme(auth, report)),
            retry: keys.take("retry").and_then(|retry| retry::count(retry, report)),
            retry_delay: retry::delay(keys.take("retry_delay"), report),
        }
    }
}

/// The tool that is being bound, and what it inherits.
pub(super) struct BoundTool<'a> {
    pub(super) tool: &'a Tool,
    pub(super) defaults: &'a Defaults<'a>,
    pub(super) declares_side_effects: bool,
    pub(super) hinted_timeout: Option<u32>,
    pub(super) tool_timeout: Option<u32>,
}

/// Takes the keys of the binding. There is one only if the server can make the call.
pub(super) fn read(subject: &BoundTool, keys: &mut Keys, report: &mut Report) -> Option<HttpBinding> {
    let tool = subject.tool;
    let computed = tool.process.arguments.iter().map(|(name, _)| &**name);
    let parameters = tool.parameters.iter().map(|parameter| &*parameter.name).chain(computed).collect();
    let mut reader = BindingReader { subject, parameters, can_run: true, report };
    let Some(kind) = keys.take("type") else {
        if let Some(endpoint) = keys.take("endpoint") {
            reader.pass_on(endpoint.span(), "this tool has no `type`", "add `type: http`");
            reader.skip_keys(keys);
        }
        keys.ignore(HTTP_KEYS, reader.report);
        keys.ignore(FOREIGN_KEYS, reader.report);
        return None;
    };
    match choice(kind, &TYPES, Code::ToolBindingInvalid, reader.report) {
        Some(true) => return reader.http(keys),
        Some(false) => reader.pass_on(kind.value_span(), "only `http` tools are run", BindingReader::ANSWER_IT),
        None => {}
    }
    reader.skip_keys(keys);
    None
}

pub(super) struct BindingReader<'a> {
    pub(super) subject: &'a BoundTool<'a>,
    /// The declared ones, and those that `process.before` computes.
    parameters: BTreeSet<&'a str>,
    can_run: bool,
    pub(super) report: &'a mut Report,
}

impl BindingReader<'_> {
    pub(super) const ANSWER_IT: &'static str = "answer the call from the program that uses the API";

    /// Notes why the server leaves the call to its client.
    pub(super) fn pass_on(&mut self, span: Span, reason: &str, help: &str) {
        self.can_run = false;
        self.report
            .add(Code::Ignored, span, format!("{reason}, so the server passes the call on to its client"))
            .help(help);
    }

    /// A fault is reported, and gives a text with no parts.
    pub(super) fn text(&mut self, written: &Snippet, braces: Braces) -> BindingText {
        if braces == Braces::Double {
            self.check_single_braces(written);
        }
        let is_parameter = |name: &str| self.parameters.contains(name);
        let fault = match BindingText::parse(written.text(), braces, &is_parameter) {
            Ok(text) => return text,
            Err(fault) => fault,
        };
        self.can_run = false;
        let mut message = fault.to_string();
        let (code, placeholder, help) = match fault {
            PlaceholderError::Unclosed(open) => (Code::ToolBindingInvalid, open, "close the braces".to_owned()),
            PlaceholderError::NoParameter(placeholder) => {
                let name = placeholder.trim_matches(['{', '}', ' ']).trim_start_matches("input.");
                let help = self.report.did_you_mean(name, self.parameters.iter().copied());
                (Code::ToolBindingInvalid, placeholder, help.unwrap_or_else(|| "add it to the signature".to_owned()))
            }
            PlaceholderError::Unreadable(placeholder) => {
                message.push_str(", so the server passes the call on to its client");
                (Code::UndefinedTemplateVar, placeholder, "write `{{input.NAME}}` or `{{config.NAME}}`".to_owned())
            }
        };
        self.report.add(code, written.part(placeholder).span(), message).help(help);
        BindingText::default()
    }

    fn check_single_braces(&mut self, written: &Snippet) {
        let text = written.text();
        let opened = text.split('{').skip(1).filter_map(|rest| rest.split_once('}'));
        let mut single = opened.filter(|(name, after)| self.parameters.contains(name) && !after.starts_with('}'));
        if let Some((name, _)) = single.next() {
            let message = format!("only an endpoint fills `{{{name}}}`: here it is sent as it is");
            self.report
                .add(Code::SingleBrace, written.part(name).span(), message)
                .help(format!("write `{{{{input.{name}}}}}`"));
        }
    }

    pub(super) fn check_url(&mut self, url: &BindingText, span: Span) {
        let Err(fault) = check_endpoint(url) else { return };
        if url.parts.is_empty() && !self.can_run {
            return;
        }
        let help = match fault {
            EndpointError::Relative => {
                return self.pass_on(span, &fault.to_string(), "write the whole URL, or give the library a `base_url`");
            }
            EndpointError::NotHttp => "write it as `https://host/path`",
            EndpointError::ArgumentInHost => "write the host out or as `{{config.NAME}}`, with a `/` after it",
            EndpointError::Fragment => "remove it, or write `%23`",
        };
        self.can_run = false;
        self.report.add(Code::ToolBindingInvalid, span, fault.to_string()).help(help);
    }

    /// Takes the keys of a binding that is not run. Its headers may still hold a credential.
    fn skip_keys(&mut self, keys: &mut Keys) {
        if let Some(headers) = keys.take("headers") {
            let mut all = Report::default();
            BindingReader { report: &mut all, parameters: BTreeSet::new(), ..*self }.headers(headers);
            let is_secret = |problem: &Problem| problem.code == Code::PlaintextHttpHeaderSecret;
            self.report.problems.extend(all.problems.into_iter().filter(is_secret));
        }
        keys.withhold(FOREIGN_KEYS);
        for key in HTTP_KEYS.iter().chain(FOREIGN_KEYS) {
            keys.take(key);
        }
    }

    fn http(&mut self, keys: &mut Keys) -> Option<HttpBinding> {
        const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
        let methods = METHODS.map(|method| (method, method));
        let method = self.required("method", "GET", keys);
        let method = method.and_then(|method| choice(method, &methods, Code::ToolBindingInvalid, self.report));
        let endpoint = self.required("endpoint", "\"https://host/path\"", keys).map(|endpoint| self.endpoint(endpoint));
        if self.needs_upstream(keys) {
            self.skip_keys(keys);
            return None;
        }
        let BoundTool { defaults, hinted_timeout, tool_timeout, declares_side_effects, .. } = *self.subject;
        let timeout = timeout(keys, self.report).or(hinted_timeout).or(defaults.timeout).or(tool_timeout);
        let headers = [defaults.headers, keys.take("headers")].into_iter().flatten();
        let parameters = self.subject.tool.parameters.iter();
        let members =
            parameters.map(|it| Member { name: it.name.clone(), required: it.required, kind: it.kind.clone() });
        let mut binding = Binding {
            parameters: ParameterType::Object(members.collect()),
            method: method.unwrap_or("POST"),
            headers: headers.flat_map(|headers| self.headers(headers)).collect(),
            query: keys.take("query_params").map(|query| self.query(query)).unwrap_or_default(),
            timeout_ms: timeout.unwrap_or(DEFAULT_TIMEOUT_MS),
            retry_delays_ms: retry::delays(keys, defaults, self.report),
            idempotency_header: keys.take("idempotency_header").map(|name| self.header_name(name)),
            declares_side_effects,
            ..Binding::default()
        };
        self.body(keys, &mut binding);
        self.auth(keys, &mut binding);
        keys.ignore(FOREIGN_KEYS, self.report);
        binding.endpoint = endpoint?;
        (self.can_run && method.is_some()).then(|| HttpBinding::new(binding))
    }

    fn required<'n>(&mut self, key: &'static str, example: &str, keys: &mut Keys<'n>) -> Option<&'n Node> {
        let node = keys.take(key).filter(|node| !matches!(node.raw(), "" | "\"\""));
        if node.is_none() {
            let Tool { name, span, .. } = self.subject.tool;
            let message = format!("the HTTP tool `{name}` has no `{key}`");
            self.report.add(Code::ToolBindingInvalid, *span, message).help(format!("add `{key}: {example}`"));
        }
        node
    }

    fn needs_upstream(&mut self, keys: &mut Keys) -> bool {
        const IS_SOAP: [(&str, bool); 2] = [("rest", false), ("soap", true)];
        let is_soap =
            |protocol: &&Node| choice(protocol, &IS_SOAP, Code::ToolBindingInvalid, self.report) == Some(true);
        let unrun = [
            (keys.take("protocol").filter(is_soap), "SOAP is not spoken here"),
            (keys.take("request_variants"), "`request_variants` are not read here"),
            (keys.take("secret_access"), "there is no vault for `SECRET_ACCESS` to read"),
        ];
        let unrun: Vec<(&Node, &str)> = unrun.into_iter().filter_map(|(node, reason)| Some((node?, reason))).collect();
        unrun.iter().for_each(|(node, reason)| self.pass_on(node.span(), reason, Self::ANSWER_IT));
        !unrun.is_empty()
    }

    fn endpoint(&mut self, node: &Node) -> BindingText {
        let written = node.text(self.report);
        let mut endpoint = self.text(&written, Braces::SingleToo);
        let is_relative = matches!(endpoint.parts.first(), Some(BindingPart::Argument { .. }))
            || check_endpoint(&endpoint) == Err(EndpointError::Relative);
        if let Some(base_url) = self.subject.defaults.base_url.as_ref().filter(|_| is_relative) {
            let mut parts = self.text(base_url, Braces::SingleToo).parts;
            parts.extend((!written.text().starts_with(['/', '?'])).then(|| BindingPart::Literal("/".to_owned())));
            endpoint.parts.splice(..0, parts);
        }
        self.check_url(&endpoint, node.value_span());
        endpoint
    }

    fn body(&mut self, keys: &mut Keys, binding: &mut Binding) {
        const TYPES: [(&str, BodyType); 4] =
            [("json", BodyType::Json), ("form", BodyType::Form), ("xml", BodyType::Xml), ("text", BodyType::Text)];
        const SENDS_BODY: [(&str, bool); 2] = [("auto", true), ("none", false)];
        let body_type = keys.take("body_type").map(|kind| choice(kind, &TYPES, Code::ToolBindingInvalid, self.report));
        binding.body_type = body_type.map_or(BodyType::Json, |known| known.unwrap_or(BodyType::Text));
        let sends_body =
            keys.take("body_mode").and_then(|mode| choice(mode, &SENDS_BODY, Code::ToolBindingInvalid, self.report));
        binding.payload = match (binding.method, sends_body) {
            ("GET", _) => Payload::Query,
            (_, Some(false)) => Payload::Nowhere,
            _ => match keys.take_any(&["body_template", "body"]) {
                Some(template) => Payload::Template(self.body_template(template, binding.body_type)),
                None => Payload::Body,
            },
        };
        keys.ignore(&["body_template", "body"], self.report);
    }

    /// A text, or a block of keys that stands for its JSON.
    fn body_template(&mut self, node: &Node, body_type: BodyType) -> BindingText {
        let written = if node.has_value() || body_type != BodyType::Json {
            node.text(self.report)
        } else {
            Snippet::new(node.data(self.report).to_json().to_string(), node.span())
        };
        let template = self.text(&written, Braces::Double);
        if body_type == BodyType::Json && !template.parts.is_empty() && !is_json_template(&template) {
            self.report
                .add(Code::ToolBindingInvalid, node.span(), "this body is not valid JSON")
                .help("write it in a `|` block, where quotes need no backslash, or set `body_type`");
        }
        template
    }
}

fn timeout(keys: &mut Keys, report: &mut Report) -> Option<u32> {
    keys.take("timeout")?.whole(1..=u32::MAX, report)
}
