//! Turns a pending tool call into the HTTP request that makes it. Sending the request is the caller's job.

mod body;
mod credentials;
mod headers;
#[cfg(test)]
mod tests;
mod url;
mod values;

use std::fmt;
use std::time::Duration;

use serde_json::{Map, Value as Json};

use crate::input::ToolError;
use crate::program::{Auth, Binding, BindingText, Braces, HttpBinding, Payload};
pub(crate) use body::is_json_template;
pub(crate) use credentials::names_credential;
pub(crate) use headers::{HeaderError, check_header};
pub(crate) use url::{EndpointError, check_endpoint};
use values::Values;

const IDEMPOTENCY_HEADER: &str = "Idempotency-Key";

/// A request that is ready to send. It holds secrets and unmasked arguments, which its `Debug` leaves out.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct HttpRequest {
    /// `GET`, `POST`, `PUT`, `PATCH` or `DELETE`.
    pub method: &'static str,
    /// An `http` or `https` URL. Whether its host may be reached is for the sender to check.
    pub url: String,
    /// Names and values. No name is there twice, and `Content-Type` is there if a body is.
    pub headers: Vec<(String, String)>,
    /// The body, if there is one.
    pub body: Option<String>,
    /// How long each try may take.
    pub timeout: Duration,
    /// The wait before each retry, so also how many there may be.
    pub retry_delays: Vec<Duration>,
    /// A header for the sender to add, with a value that is the same for every try of one call. A call with side
    /// effects has one, unless the flow sets `Idempotency-Key` itself.
    pub idempotency_header: Option<String>,
    /// A token to fetch first, and to send as `Authorization: Bearer TOKEN`.
    pub client_credentials: Option<ClientCredentials>,
    /// The credentials that went into it, for the sender to remove from a result that echoes them.
    pub credentials: Vec<String>,
}

/// What an OAuth 2.0 client-credentials grant needs. Its `Debug` shows none of it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct ClientCredentials {
    /// Where to ask for the token. The sender checks its host, as for [`HttpRequest::url`].
    pub token_url: String,
    /// The client's name.
    pub client_id: String,
    /// The client's password.
    pub client_secret: String,
    /// The scopes to ask for, with spaces between them. Empty if there are none.
    pub scope: String,
    /// The API that the token is for. Empty if the provider needs none.
    pub audience: String,
}

impl HttpBinding {
    pub(crate) fn new(binding: Binding) -> Self {
        Self(Box::new(binding))
    }

    /// `GET endpoint?value=…&field=…`. The error says why the server could not send that.
    pub(crate) fn for_lookup<'t>(
        endpoint: &str,
        headers: impl IntoIterator<Item = (&'t str, &'t str)>,
        timeout_ms: u32,
    ) -> Result<Self, String> {
        let is_parameter = |name: &str| matches!(name, "value" | "field");
        let parse = |text, braces| BindingText::parse(text, braces, &is_parameter).map_err(|fault| fault.to_string());
        let endpoint = parse(endpoint, Braces::SingleToo)?;
        check_endpoint(&endpoint).map_err(|fault| fault.to_string())?;
        let mut binding =
            Binding { method: "GET", endpoint, payload: Payload::Query, timeout_ms, ..Binding::default() };
        for (name, value) in headers {
            let value = parse(value, Braces::Double)?;
            check_header(name, &value).map_err(|fault| fault.to_string())?;
            binding.headers.push((name.to_owned(), value));
        }
        Ok(Self::new(binding))
    }

    /// Whether a call may change something: its method is not `GET`, or its tool is declared to.
    pub fn has_side_effects(&self) -> bool {
        self.0.method != "GET" || self.0.declares_side_effects
    }

    /// The request for a call with these [`args`](crate::ToolRequest::args).
    ///
    /// `secrets` gives the value of an environment variable. It is asked only for names that begin with
    /// `GATHERFLOW_CONFIG_` or `GATHERFLOW_AUTH_`.
    ///
    /// # Errors
    ///
    /// The error is the outcome to give the conversation, and holds no value. Its subtype is `auth_failure` if a
    /// variable is missing or unusable, and `invalid_arguments` if an argument cannot be sent safely.
    pub fn request(
        &self,
        args: &Map<String, Json>,
        secrets: &dyn Fn(&str) -> Option<String>,
    ) -> Result<HttpRequest, ToolError> {
        let binding = &*self.0;
        let values = Values { args, secrets };
        let unused = url::unused_arguments(binding, args);
        let url = url::build(binding, &unused, &values)?;
        let body = body::build(binding, &unused, &values)?;
        let content_type = body.as_ref().map(|_| body::content_type(binding.body_type));
        let headers = headers::build(binding, content_type, &values)?;
        let has_own_key = headers.iter().any(|(name, _)| name.eq_ignore_ascii_case(IDEMPOTENCY_HEADER));
        let usual_key = (self.has_side_effects() && !has_own_key).then(|| IDEMPOTENCY_HEADER.to_owned());
        let duration = |milliseconds: u32| Duration::from_millis(milliseconds.into());
        Ok(HttpRequest {
            method: binding.method,
            url,
            headers,
            body,
            timeout: duration(binding.timeout_ms),
            retry_delays: binding.retry_delays_ms.iter().copied().map(duration).collect(),
            idempotency_header: binding.idempotency_header.clone().or(usual_key),
            client_credentials: client_credentials(&binding.auth, &values)?,
            credentials: credentials::collect(binding, &values),
        })
    }
}

fn client_credentials(auth: &Auth, values: &Values) -> Result<Option<ClientCredentials>, ToolError> {
    let Auth::Client { token_url, client_id, client_secret, scopes, audience } = auth else { return Ok(None) };
    Ok(Some(ClientCredentials {
        token_url: url::fill(token_url, values)?,
        client_id: values.plain(client_id)?,
        client_secret: values.plain(client_secret)?,
        scope: values.plain(scopes)?,
        audience: values.plain(audience)?,
    }))
}

impl fmt::Debug for HttpBinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HttpBinding").field("method", &self.0.method).finish_non_exhaustive()
    }
}

impl fmt::Debug for HttpRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header_names: Vec<&String> = self.headers.iter().map(|(name, _)| name).collect();
        let mut request = f.debug_struct("HttpRequest");
        request.field("method", &self.method).field("headers", &header_names);
        request.field("timeout", &self.timeout).field("retry_delays", &self.retry_delays).finish_non_exhaustive()
    }
}

impl fmt::Debug for ClientCredentials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClientCredentials").finish_non_exhaustive()
    }
}
