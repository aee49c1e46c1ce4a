//! Who may use the API.

use std::net::IpAddr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::Problem;

/// Headers that a proxy or a tunnel adds. Through one, a loopback port is anyone's.
const FORWARDED: [&str; 6] =
    ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

pub(crate) enum Access {
    /// Whoever sends a token with one of these digests. Digests have one length, so comparing them tells nothing of a
    /// token's.
    Tokens(Vec<[u8; 32]>),
    /// Programs on this machine.
    Local,
}

impl Access {
    /// With no token, it is local.
    pub(crate) fn new<'a>(tokens: impl IntoIterator<Item = &'a str>) -> Self {
        let digests: Vec<_> = tokens.into_iter().map(digest).collect();
        if digests.is_empty() { Self::Local } else { Self::Tokens(digests) }
    }

    pub(crate) fn check(&self, headers: &HeaderMap) -> Result<(), Problem> {
        let Self::Tokens(accepted) = self else { return require_local(headers) };
        let credentials = headers.get(header::AUTHORIZATION).and_then(|value| str::from_utf8(value.as_bytes()).ok());
        let bearer = credentials
            .and_then(|text| text.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let sent = bearer.map(|(_, token)| digest(token));
        if sent.is_some_and(|sent| accepted.iter().any(|digest| digest.ct_eq(&sent).into())) {
            return Ok(());
        }
        Err(Problem::new(
            StatusCode::UNAUTHORIZED,
            "unauthorized",
            "send `Authorization: Bearer` and a token that opens this route",
        ))
    }
}

fn digest(token: &str) -> [u8; 32] {
    Sha256::digest(token.trim()).into()
}

/// Refuses what reaches a loopback port from elsewhere: through a proxy, or from another site's page in a browser.
pub(crate) fn require_local(headers: &HeaderMap) -> Result<(), Problem> {
    let host = headers.get(header::HOST).map(|host| host.as_bytes());
    let is_same_origin = headers
        .get(header::ORIGIN)
        .is_none_or(|origin| host.is_some() && origin.as_bytes().strip_prefix(b"http://") == host);
    if host.is_none_or(is_loopback) && is_same_origin && !headers.keys().any(|name| FORWARDED.contains(&name.as_str()))
    {
        return Ok(());
    }
    let detail = "this route takes requests only from this machine, to `localhost`, and none from another site's page; \
                  to use the API from elsewhere, set GATHERFLOW_TOKEN";
    Err(Problem::new(StatusCode::FORBIDDEN, "not_local", detail))
}

fn is_loopback(host: &[u8]) -> bool {
    Authority::try_from(host).is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    })
}
