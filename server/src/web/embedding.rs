//! Which sites may show the chat in a frame.

use url::Url;

use crate::config::Config;
use crate::error::Error;

/// The sources of `frame-ancestors`. None if no site is listed.
pub(super) fn ancestors(config: &Config) -> Result<Option<String>, Error> {
    let origins = config.embed_origins.iter().map(|text| {
        origin(text).ok_or_else(|| {
            Error::Setup(format!("--embed-origin: `{text}` must be a site with no path, such as https://shop.example"))
        })
    });
    let origins = origins.collect::<Result<Vec<_>, _>>()?;
    Ok((!origins.is_empty()).then(|| origins.join(" ")))
}

/// A host may hold marks, such as `*` and `;`, that mean something else in a policy.
fn origin(text: &str) -> Option<String> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let origin = url.origin().ascii_serialization();
    let is_plain = url.host_str()?.chars().all(|mark| mark.is_ascii_alphanumeric() || matches!(mark, '.' | '-'));
    (is_plain && url.as_str() == format!("{origin}/")).then_some(origin)
}
