//! Keeps a flow's calls off the machine and the network that it runs on, except where the operator allows.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

use super::error::SendError;
use crate::error::Error;

#[derive(Clone)]
pub(super) struct HostGuard {
    allowed: Arc<[Host]>,
}

impl HostGuard {
    pub(super) fn allowing(hosts: &[impl AsRef<str>]) -> Result<Self, Error> {
        let unusable = || {
            let expected = "a name or an IP address, such as crm.internal, with no scheme, port, path or wildcard";
            Error::Setup(format!("--allow-host takes {expected}"))
        };
        let hosts = hosts.iter().map(|host| parse_host(host.as_ref()).ok_or_else(unusable));
        Ok(Self { allowed: hosts.collect::<Result<_, _>>()? })
    }

    /// A URL that holds an IP address is never resolved, so it is judged here. A name is judged when it is resolved.
    pub(super) fn check_url(&self, url: &Url) -> Result<(), SendError> {
        let host = url.host_str().ok_or(SendError::Unsendable)?;
        match url.host() {
            Some(Host::Ipv4(address)) => self.check(host, [address.into()]),
            Some(Host::Ipv6(address)) => self.check(host, [address.into()]),
            _ => Ok(()),
        }
    }

    /// Whether the operator has named it.
    pub(super) fn allows(&self, host: &str) -> bool {
        parse_host(host).is_some_and(|host| self.allowed.contains(&host))
    }

    fn check(&self, host: &str, addresses: impl IntoIterator<Item = IpAddr>) -> Result<(), SendError> {
        if self.allows(host) || addresses.into_iter().all(is_public) { Ok(()) } else { Err(SendError::HostRefused) }
    }
}

/// The client connects to the addresses that this returns, so a name cannot change between the check and the call.
impl Resolve for HostGuard {
    fn resolve(&self, name: Name) -> Resolving {
        let guard = self.clone();
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await;
            let addresses: Vec<_> =
                found.map_err(|_| SendError::Network("the host's name does not resolve"))?.collect();
            guard.check(name.as_str(), addresses.iter().map(SocketAddr::ip))?;
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

fn parse_host(text: &str) -> Option<Host> {
    let text = text.trim().trim_end_matches('.');
    text.parse().map(Host::Ipv6).or_else(|_| Host::parse(text)).ok().filter(|_| !text.contains(['*', ',']))
}

fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let is_special = matches!(
        address.octets(),
        [0, ..] // this network, which reaches this machine
            | [100, 64..=127, ..] // shared by a carrier or a cloud
            | [192, 0, 0, _] // protocol assignments
            | [198, 18..=19, ..] // benchmarking
            | [224..=255, ..] // multicast, reserved and broadcast
    );
    !(is_special || address.is_loopback() || address.is_private() || address.is_link_local())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        // Mapped, NAT64 and 6to4 addresses lead to the IPv4 address within them.
        [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            is_public_v4((u32::from(high) << 16 | u32::from(low)).into())
        }
        // Teredo tunnels.
        [0x2001, 0, ..] => false,
        // Global unicast.
        [first, ..] => (0x2000..=0x3fff).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(allowed: &[&str], host: &str) -> bool {
        HostGuard::allowing(allowed).unwrap().check_url(&format!("http://{host}/").parse().unwrap()).is_ok()
    }

    #[test]
    fn an_inner_address_is_refused_however_it_is_spelled() {
        let hosts = "127.0.0.1 127.8.9.1 0.0.0.0 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.7.7 100.64.0.1 \
                     224.0.0.1 255.255.255.255 2130706433 0x7f.1 0177.0.0.1 127.0.0.1. shop.example@10.0.0.1 [::1] [::] \
                     [fe80::1] [fd12::1] [fec0::1] [ff02::1] [::ffff:127.0.0.1] [::ffff:a9fe:707] [::10.0.0.1] \
                     [64:ff9b::10.0.0.1] [64:ff9b:1::1] [2002:c0a8:101::1] [2001:0:1::1]";
        assert_eq!(hosts.split(' ').filter(|host| passes(&[], host)).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn an_address_beside_an_inner_range_passes() {
        let hosts = "172.15.255.255 172.32.0.1 100.128.0.1 169.255.0.1 [2a00::1] [::ffff:11.0.0.1] [64:ff9b::11.0.0.1]";
        assert_eq!(hosts.split(' ').filter(|host| !passes(&[], host)).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn allowing_a_host_allows_no_other() {
        assert!(passes(&["10.0.0.7"], "10.0.0.7:8443") && passes(&["::1"], "[::1]") && passes(&["[::1]"], "[0::1]"));
        assert!(!passes(&["10.0.0.7"], "10.0.0.8"));
        let (guard, inner) = (HostGuard::allowing(&["CRM.Internal"]).unwrap(), [IpAddr::from([10, 0, 0, 7])]);
        assert_eq!(guard.check("crm.internal.", inner), Ok(()));
        assert_eq!(guard.check("eu.crm.internal", inner), Err(SendError::HostRefused));
    }

    #[test]
    fn a_name_with_any_inner_address_is_refused() {
        let guard = HostGuard::allowing(&[""; 0]).unwrap();
        let (outer, inner) = (IpAddr::from([203, 0, 113, 9]), IpAddr::from([192, 168, 0, 9]));
        assert_eq!(guard.check("shop.example", [outer]), Ok(()));
        assert_eq!(guard.check("shop.example", [outer, inner]), Err(SendError::HostRefused));
    }

    #[test]
    fn an_allowed_host_that_could_never_match_is_an_error() {
        for host in ["", "crm.internal:80", "http://crm.internal", "*.internal", "10.0.0.0/8", "a,b"] {
            assert!(HostGuard::allowing(&[host]).is_err(), "{host}");
        }
    }
}
