//! Keeps a slow turn off the few threads that take everyone's turns.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio::task::{JoinError, spawn_blocking};

/// Work that runs this long without a pause holds others up.
const SLOW: Duration = Duration::from_millis(5);
/// The hardest words to read take a few milliseconds at this length.
const LONG_TEXT_BYTES: usize = 2_000;
/// Slow work sets one later turn aside for each of these that it took. That is several times the cost of doing so.
const MICROS_PER_TURN_ASIDE: u128 = 100;

/// What the server has learnt of one flow's speed: how many of its next turns get a thread of their own.
#[derive(Clone, Default)]
pub(crate) struct Pace(Arc<AtomicU64>);

impl Pace {
    /// Runs `turn`, which reads `text_bytes` of a user's words. It gets a thread of its own if those are long, or if a
    /// recent turn of the flow was slow.
    pub(crate) async fn run<T: Send + 'static>(
        self,
        text_bytes: usize,
        turn: impl Future<Output = T> + Send + 'static,
    ) -> Result<T, JoinError> {
        let was_slow = self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1)).is_ok();
        if was_slow || text_bytes > LONG_TEXT_BYTES {
            spawn_blocking(move || Handle::current().block_on(self.time(turn))).await
        } else {
            Ok(self.time(turn).await)
        }
    }

    /// Only the time between pauses counts, so a slow store does not make a flow slow.
    async fn time<T>(self, turn: impl Future<Output = T>) -> T {
        let mut turn = pin!(turn);
        poll_fn(|context| {
            let since = Instant::now();
            let (polled, took) = (turn.as_mut().poll(context), since.elapsed());
            if took > SLOW {
                self.0.fetch_max((took.as_micros() / MICROS_PER_TURN_ASIDE) as u64, Ordering::Relaxed);
            }
            polled
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    async fn runs_aside(pace: &Pace, text_bytes: usize) -> bool {
        pace.clone().run(text_bytes, async { thread::current().id() }).await.unwrap() != thread::current().id()
    }

    #[tokio::test]
    async fn only_a_long_text_gets_a_thread_in_a_quick_flow() {
        assert!(runs_aside(&Pace::default(), LONG_TEXT_BYTES + 1).await);
        assert!(!runs_aside(&Pace::default(), LONG_TEXT_BYTES).await);
    }

    #[tokio::test]
    async fn a_slow_turn_sets_the_next_aside_until_they_have_long_been_quick() {
        let pace = Pace::default();
        pace.clone().run(0, async { thread::sleep(2 * SLOW) }).await.unwrap();
        let mut turns_aside = 0;
        while runs_aside(&pace, 0).await {
            turns_aside += 1;
        }
        assert!(turns_aside >= 100, "{turns_aside}");
    }
}
