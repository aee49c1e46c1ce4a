//! Whose request it is, when it comes through a proxy.

use std::net::{IpAddr, SocketAddr};
use std::sync::Once;

use axum::http::HeaderMap;
use ipnet::IpNet;

use crate::error::Error;

/// The address of a request's client. Every request has it as an extension.
#[derive(Clone, Copy)]
pub(crate) struct Peer(pub(crate) IpAddr);

/// The proxies whose `X-Forwarded-For` is believed: those on this machine, and those that the operator names.
pub(crate) struct TrustedProxies(Vec<IpNet>);

impl TrustedProxies {
    pub(crate) fn parse(networks: &[String]) -> Result<Self, Error> {
        let parse = |text: &str| text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)).ok();
        let networks: Option<_> = networks.iter().map(|text| parse(text.trim())).collect();
        let rule = "--trusted-proxy must be an address or a network, such as 10.0.0.7 or 10.0.0.0/8";
        networks.map(Self).ok_or_else(|| Error::Setup(rule.to_owned()))
    }

    /// Each proxy adds the address that it heard from to the end of the header. So the client is the last one there
    /// that is no trusted proxy, and whatever stands before it is only the client's own claim.
    pub(super) fn client(&self, connected: IpAddr, headers: &HeaderMap) -> Peer {
        static ADVICE: Once = Once::new();
        let lines = headers.get_all("x-forwarded-for");
        let mut hops = lines.iter().flat_map(|line| line.as_bytes().split(|&byte| byte == b',')).rev().peekable();
        let mut client = connected.to_canonical();
        if hops.peek().is_some() && !self.trusts(client) {
            let advice = "if this is your proxy, name it with --trusted-proxy, or all its clients share one rate limit";
            ADVICE.call_once(|| tracing::warn!(from = %client, "X-Forwarded-For is ignored: {advice}"));
        }
        while self.trusts(client)
            && let Some(earlier) = hops.next().and_then(read_hop)
        {
            client = earlier.to_canonical();
        }
        Peer(client)
    }

    fn trusts(&self, address: IpAddr) -> bool {
        address.is_loopback() || self.0.iter().any(|network| network.contains(&address))
    }
}

/// Some proxies add the port.
fn read_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().or_else(|_| hop.parse().map(|address: SocketAddr| address.ip())).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_client_is_the_last_hop_that_is_no_trusted_proxy() {
        let proxies = TrustedProxies::parse(&["10.0.0.0/8".to_owned(), "2001:db8::9".to_owned()]).unwrap();
        for (connected, lines, expected) in [
            ("127.0.0.1", [].as_slice(), "127.0.0.1"),
            ("127.0.0.1", &["192.0.2.7"], "192.0.2.7"),
            ("::ffff:10.1.1.1", &["203.0.113.1, 192.0.2.7:4100, 10.2.2.2"], "192.0.2.7"),
            ("2001:db8::9", &["203.0.113.1", "[2001:db8:1::1]:443"], "2001:db8:1::1"),
            ("10.1.1.1", &["127.0.0.1, 192.0.2.7"], "192.0.2.7"),
            ("10.1.1.1", &["203.0.113.1, unknown"], "10.1.1.1"),
            ("192.0.2.7", &["203.0.113.1"], "192.0.2.7"),
        ] {
            let headers =
                lines.iter().map(|line| ("x-forwarded-for".parse().unwrap(), line.parse().unwrap())).collect();
            assert_eq!(proxies.client(connected.parse().unwrap(), &headers).0.to_string(), expected, "{lines:?}");
        }
    }
}
