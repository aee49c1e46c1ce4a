//! Reads a `postgres://` URL as hosted services hand it out. The driver knows only some of libpq's parameters.

use std::net::IpAddr;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};

use super::tls::TlsSettings;
use crate::store::sql::StoreError;

/// Prisma's and Supabase's settings for a pooler. Every statement here is safe behind one.
const POOLER_HINTS: [&str; 4] = ["pgbouncer", "supa", "connection_limit", "pool_timeout"];
/// The driver lacks these, and they ask for what happens anyway.
const ALREADY_SO: [&str; 2] = ["sslaccept=strict", "gssencmode=disable"];

/// The driver's settings, and those for TLS unless it is not to be used.
///
/// Another machine is reached over TLS, with its certificate checked, unless the URL says `sslmode=disable`.
pub(super) fn parse(url: &str) -> Result<(Config, Option<TlsSettings>), StoreError> {
    // As the driver reads it, a password may hold a `?`.
    let (credentials, rest) = url.split_at(url.find('@').unwrap_or(0));
    let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (mut mode, mut tls, mut for_driver) = (None, TlsSettings::default(), Vec::new());
    for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
        let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
        let value = Some(percent_decode_str(value).decode_utf8_lossy().into_owned()).filter(|value| !value.is_empty());
        match name {
            "sslmode" => mode = value,
            "ssl" if value.as_deref() == Some("true") => mode = mode.or(Some("require".to_owned())),
            "sslrootcert" => tls.root_file = value,
            "sslcert" => tls.certificate_file = value,
            "sslkey" => tls.key_file = value,
            _ if POOLER_HINTS.contains(&name) || ALREADY_SO.contains(&parameter) => {}
            _ => for_driver.push(parameter),
        }
    }
    let mut config: Config = format!("{credentials}{place}?{}", for_driver.join("&")).parse()?;
    let uses_tls = match mode.as_deref() {
        Some("disable") => false,
        None | Some("allow" | "prefer") => is_remote(&config) || tls != TlsSettings::default(),
        Some("require" | "verify-ca" | "verify-full") => true,
        Some(_) => {
            let rule = "`sslmode` must be disable, allow, prefer, require, verify-ca or verify-full";
            return Err(StoreError::Unreadable(rule.to_owned()));
        }
    };
    tls.root_file.take_if(|file| file == "system");
    tls.takes_any_host_name = tls.root_file.is_some() && matches!(mode.as_deref(), Some("require" | "verify-ca"));
    config.ssl_mode(if uses_tls { SslMode::Require } else { SslMode::Disable });
    Ok((config, uses_tls.then_some(tls)))
}

fn is_remote(config: &Config) -> bool {
    let is_remote_host = |host: &Host| match host {
        Host::Tcp(name) => name != "localhost" && !name.parse().is_ok_and(|address: IpAddr| address.is_loopback()),
        #[cfg(unix)]
        Host::Unix(_) => false,
    };
    // `hostaddr` is connected to in place of the host.
    config.get_hostaddrs().iter().any(|address| !address.is_loopback()) || config.get_hosts().iter().any(is_remote_host)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tls(rest: &str) -> Option<TlsSettings> {
        parse(&format!("postgres://{rest}")).unwrap().1
    }

    #[test]
    fn another_machine_needs_tls_unless_the_url_turns_it_off() {
        for (rest, expected) in [
            ("localhost/ivr", false),
            ("localhost/ivr?sslmode=require", true),
            ("localhost/ivr?ssl=true", true),
            ("localhost/ivr?sslrootcert=ca.pem", true),
            ("localhost/ivr?hostaddr=192.0.2.7", true),
            ("db.example/ivr", true),
            ("db.example/ivr?sslmode=allow", true),
            ("db.example/ivr?sslmode=disable", false),
        ] {
            assert_eq!(tls(rest).is_some(), expected, "{rest}");
        }
    }

    #[test]
    fn the_host_name_goes_unchecked_only_under_a_ca_that_the_url_names() {
        for (query, expected) in [
            ("sslmode=verify-ca&sslrootcert=ca.pem", true),
            ("sslmode=require&sslrootcert=ca.pem", true),
            ("sslmode=verify-full&sslrootcert=ca.pem", false),
            ("sslrootcert=ca.pem", false),
            ("sslmode=verify-ca&sslrootcert=system", false),
            ("sslmode=verify-ca", false),
        ] {
            assert_eq!(tls(&format!("db.example/ivr?{query}")).unwrap().takes_any_host_name, expected, "{query}");
        }
    }

    #[test]
    fn the_driver_gets_the_rest_of_the_url_as_it_was_written() {
        let url = "postgresql://ivr:a?b%40@db.example:6543/ivr?pgbouncer=true&sslrootcert=my%20ca.pem&options=-cx%3D1";
        let (config, tls) = parse(url).unwrap();
        assert_eq!((config.get_password(), config.get_options()), (Some(b"a?b@".as_slice()), Some("-cx=1")));
        assert_eq!(tls.unwrap().root_file.unwrap(), "my ca.pem");
        assert!(parse("postgres://db.example/ivr?pgbouncer=true&connection_limit=1&sslaccept=strict").is_ok());
        for slip in ["sslmode=verify", "sslmod=require"] {
            let error = parse(&format!("postgres://ivr:tide@db.example/ivr?{slip}")).unwrap_err().to_string();
            assert!(error.contains("sslmod") && !error.contains("tide"), "{error}");
        }
    }
}
