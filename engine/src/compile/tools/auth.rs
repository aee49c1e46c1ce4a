//! A binding's `auth`, `auth_config` and `auth_profile`.

use super::binding::BindingReader;
use super::{block, choice};
use crate::diagnostic::{Code, NameKind, NameRole, Report};
use crate::program::{Auth, Binding, BindingPart, BindingText, Braces, Variable};
use crate::source::Span;
use crate::syntax::{Keys, Node};

const DEFAULT_KEY_HEADER: &str = "X-API-Key";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AuthScheme {
    None,
    Bearer,
    ApiKey,
    Custom,
    Client,
    /// It needs the user's own sign-in.
    User,
}

/// The value of an `auth` key, and its place.
pub(super) fn scheme(node: &Node, report: &mut Report) -> Option<(AuthScheme, Span)> {
    const SCHEMES: [(&str, AuthScheme); 7] = [
        ("none", AuthScheme::None),
        ("bearer", AuthScheme::Bearer),
        ("api_key", AuthScheme::ApiKey),
        ("custom", AuthScheme::Custom),
        ("oauth2_client", AuthScheme::Client),
        ("oauth2_user", AuthScheme::User),
        ("saml", AuthScheme::User),
    ];
    Some((choice(node, &SCHEMES, Code::ToolBindingInvalid, report)?, node.value_span()))
}

impl BindingReader<'_> {
    pub(super) fn auth(&mut self, keys: &mut Keys, binding: &mut Binding) {
        let own = keys.take("auth").and_then(|auth| scheme(auth, self.report));
        let (scheme, span) = own.or(self.subject.defaults.auth).unwrap_or((AuthScheme::None, self.subject.tool.span));
        let profile = keys.take("auth_profile");
        let profile_name = profile.map(|profile| profile.word(self.report));
        let secret = Variable::auth(profile_name.as_ref().map_or(&self.subject.tool.name, |name| name.text()));
        if profile.is_none() && !matches!(scheme, AuthScheme::None) {
            let role = NameRole::Tied("its secret is found by this name; give it an `auth_profile`");
            self.report.mention_within(NameKind::Tool, role, &self.subject.tool.name, span);
        }
        let block = keys.take("auth_config").map(|config| block(config, self.report));
        let mut config = Keys::new(block.iter().flat_map(|block| block.children()));
        match scheme {
            AuthScheme::None => profile.into_iter().for_each(|profile| report_idle_profile(profile, self.report)),
            AuthScheme::Bearer => {
                binding.auth = Auth::Header { name: "Authorization".into(), prefix: "Bearer ", secret }
            }
            AuthScheme::ApiKey => {
                let name = config.take("header_name").map_or(DEFAULT_KEY_HEADER.into(), |name| self.header_name(name));
                binding.auth = Auth::Header { name, prefix: "", secret };
            }
            AuthScheme::Custom => match config.take("custom_headers") {
                Some(headers) => binding.headers.extend(self.headers(headers)),
                None => self.pass_on(span, "`auth_config` has no `custom_headers`", "add them"),
            },
            AuthScheme::Client => binding.auth = self.client(&mut config, secret, span),
            AuthScheme::User => self.pass_on(span, "this `auth` needs the user's own sign-in", Self::ANSWER_IT),
        }
        let others = [
            "header_name",
            "custom_headers",
            "token_url",
            "client_id",
            "client_secret",
            "scopes",
            "audience",
            "provider",
        ];
        config.ignore(&others, self.report);
        config.finish(self.report);
    }

    fn client(&mut self, config: &mut Keys, secret: Variable, span: Span) -> Auth {
        let (Some(token_url), Some(client_id)) = (config.take("token_url"), config.take("client_id")) else {
            self.pass_on(span, "`auth_config` lacks `token_url` or `client_id`", "add both");
            return Auth::None;
        };
        let client_secret = match config.take("client_secret") {
            Some(node) => {
                let written = node.text(self.report);
                self.check_not_written_out(&written);
                self.operator_text(node)
            }
            None => BindingText { parts: vec![BindingPart::Setting(secret)] },
        };
        let url = self.operator_text(token_url);
        self.check_url(&url, token_url.value_span());
        let scopes = config.take("scopes").map(|scopes| self.scopes(scopes)).unwrap_or_default();
        let audience = config.take("audience").map(|audience| self.operator_text(audience)).unwrap_or_default();
        Auth::Client { token_url: url, client_id: self.operator_text(client_id), client_secret, scopes, audience }
    }

    /// One text, or a list of them.
    fn scopes(&mut self, node: &Node) -> BindingText {
        let mut parts = Vec::new();
        for scope in node.list(self.report) {
            parts.extend((!parts.is_empty()).then(|| BindingPart::Literal(" ".to_owned())));
            parts.extend(self.text(&scope, Braces::Double).parts);
        }
        self.without_arguments(BindingText { parts }, node)
    }

    fn operator_text(&mut self, node: &Node) -> BindingText {
        let written = node.text(self.report);
        let text = self.text(&written, Braces::Double);
        self.without_arguments(text, node)
    }

    /// A user must not choose where the client's secret goes, or what its token allows.
    fn without_arguments(&mut self, text: BindingText, node: &Node) -> BindingText {
        if text.arguments().next().is_some() {
            let message = format!("`{}` cannot hold an argument", node.key());
            self.report.add(Code::ToolBindingInvalid, node.value_span(), message).help("write `{{config.NAME}}`");
        }
        text
    }
}

fn report_idle_profile(profile: &Node, report: &mut Report) {
    let message = "`auth_profile` only names a secret, and with no `auth` none is sent";
    report.add(Code::Ignored, profile.span(), message).help("add `auth: bearer` or `auth: api_key`");
}
