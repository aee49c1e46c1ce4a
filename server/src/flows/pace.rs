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
const LARGE_INPUT_BYTES: usize = 2_000;

/// What the server has learnt of one flow's speed: how many of its next turns get a thread of their own.
#[derive(Clone, Default)]
pub(crate) struct Pace(Arc<AtomicU64>);

impl Pace {
    /// Runs `turn`, on a thread of its own if its input is large or a recent turn of the flow was slow.
    pub(crate) async fn run<T: Send + 'static>(
        self,
        input_bytes: usize,
        turn: impl Future<Output = T> + Send + 'static,
    ) -> Result<T, JoinError> {
        let was_slow = self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1)).is_ok();
        if input_bytes > LARGE_INPUT_BYTES {
            // It is not timed, or one caller could mark the flow as slow for all.
            spawn_blocking(move || Handle::current().block_on(turn)).await
        } else if was_slow {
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
                // The square, so that a busy machine's short stall is soon forgotten and a rare slow step is not.
                self.0.fetch_max((took.as_millis() as u64).saturating_pow(2), Ordering::Relaxed);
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

    async fn runs_aside(pace: &Pace, input_bytes: usize) -> bool {
        pace.clone().run(input_bytes, async { thread::current().id() }).await.unwrap() != thread::current().id()
    }

    #[tokio::test]
    async fn only_a_large_input_gets_a_thread_in_a_quick_flow() {
        assert!(runs_aside(&Pace::default(), LARGE_INPUT_BYTES + 1).await);
        assert!(!runs_aside(&Pace::default(), LARGE_INPUT_BYTES).await);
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
