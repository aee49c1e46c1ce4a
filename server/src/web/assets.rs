//! The page's files, which are part of the binary.

use axum::Router;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::get;

use super::words;

/// Only this server's own files run or load, and no script can turn a string into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

#[derive(Clone, Copy)]
pub(super) struct Asset {
    name: &'static str,
    text: &'static str,
}

macro_rules! embed {
    ($name:literal) => {
        Asset { name: $name, text: include_str!(concat!("page/", $name)) }
    };
}

pub(super) const CHAT_PAGE: Asset = embed!("chat.html");
pub(super) const CHAT_FILES: &[Asset] = &[
    embed!("buttons.js"),
    embed!("chat.css"),
    embed!("chat.js"),
    embed!("dom.js"),
    embed!("drafts.js"),
    embed!("flows.js"),
    embed!("form.js"),
    embed!("frame.js"),
    embed!("icon.svg"),
    embed!("kept.js"),
    embed!("pane.js"),
    embed!("request.js"),
    embed!("rich.js"),
    embed!("words.js"),
];
pub(super) const EMBED_FILES: &[Asset] = &[embed!("embed.js")];
pub(super) const DEV_PAGE: Asset = embed!("dev.html");
pub(super) const DEV_FILES: &[Asset] = &[
    embed!("dev.css"),
    embed!("dev.js"),
    embed!("diagnostics.js"),
    embed!("graph.js"),
    embed!("held.js"),
    embed!("inspector.js"),
    embed!("phone.js"),
    embed!("sealed.js"),
    embed!("settings.js"),
    embed!("tool.js"),
    embed!("transcript.js"),
    embed!("why.js"),
];

/// An HTML file, with its words in the language of `locale`. Only `ancestors` may frame it.
pub(super) fn page(file: Asset, locale: Option<&str>, ancestors: Option<&str>) -> Response {
    respond(file, words::fill(file.text, locale), ancestors)
}

/// Serves each under `/page/`.
pub(super) fn files(files: &[Asset]) -> Router {
    files.iter().fold(Router::new(), |routes, &file| {
        routes.route(&format!("/page/{}", file.name), get(async move || respond(file, file.text, None)))
    })
}

fn respond(file: Asset, body: impl IntoResponse, ancestors: Option<&str>) -> Response {
    let content_type = match file.name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let policy = format!("{POLICY}; frame-ancestors {}", ancestors.unwrap_or("'none'"));
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, policy.as_str()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, body).into_response()
}
