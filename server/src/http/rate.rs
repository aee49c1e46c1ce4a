//! A limit on how often one address may ask.

use std::net::{IpAddr, Ipv6Addr};
use std::num::{NonZeroU32, NonZeroUsize};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use lru::LruCache;

use super::Problem;

/// Past this many, the address that has been quiet longest is forgotten.
const MAX_ADDRESSES: NonZeroUsize = NonZeroUsize::new(65_536).unwrap();

/// Lets each address make `count` requests at once, and `count` more in each `period`.
pub(crate) struct RateLimit {
    count: NonZeroU32,
    period: Duration,
    spares_loopback: bool,
    /// When each address will have its whole allowance again.
    rested_at: Mutex<LruCache<IpAddr, Instant>>,
}

impl RateLimit {
    pub(crate) fn new(count: NonZeroU32, period: Duration) -> Self {
        Self { count, period, spares_loopback: false, rested_at: Mutex::new(LruCache::sparse(MAX_ADDRESSES)) }
    }

    /// The operator's count a second, for every address. If none was chosen, `count` in each `period` for other machines.
    pub(crate) fn chosen_or(chosen: Option<NonZeroU32>, count: NonZeroU32, period: Duration) -> Self {
        match chosen {
            Some(count) => Self::new(count, Duration::from_secs(1)),
            None => Self { spares_loopback: true, ..Self::new(count, period) },
        }
    }

    pub(crate) fn check(&self, address: IpAddr) -> Result<(), Problem> {
        if (self.spares_loopback && address.is_loopback()) || self.admits(address, Instant::now()) {
            return Ok(());
        }
        let detail = format!("an address may make {} requests in {} s: slow down", self.count, self.period.as_secs());
        Err(Problem::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", detail))
    }

    fn admits(&self, address: IpAddr, now: Instant) -> bool {
        let mut addresses = self.rested_at.lock().unwrap_or_else(PoisonError::into_inner);
        let rested_at = addresses.get_or_insert_mut(subscriber(address), || now);
        let after_this = now.max(*rested_at) + self.period / self.count.get();
        let is_allowed = after_this <= now + self.period;
        if is_allowed {
            *rested_at = after_this;
        }
        is_allowed
    }
}

/// One IPv6 subscriber has a whole /64.
fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_rate_spares_loopback() {
        let usual = RateLimit::chosen_or(None, NonZeroU32::MIN, Duration::from_secs(3600));
        let twice = |address: &str| [(); 2].map(|()| usual.check(address.parse().unwrap()).is_ok());
        assert_eq!([twice("127.0.0.1"), twice("192.0.2.7")], [[true, true], [true, false]]);
    }

    #[test]
    fn an_allowance_is_per_subscriber_and_comes_back_evenly() {
        let limit = RateLimit::new(NonZeroU32::new(2).unwrap(), Duration::from_secs(2));
        let start = Instant::now();
        let admits =
            |address: &str, seconds| limit.admits(address.parse().unwrap(), start + Duration::from_secs(seconds));
        assert_eq!(["2001:db8::1", "2001:db8::2", "2001:db8::3"].map(|it| admits(it, 0)), [true, true, false]);
        assert!(admits("2001:db8:0:1::1", 0));
        assert_eq!([1, 1].map(|second| admits("2001:db8::1", second)), [true, false]);
    }
}
