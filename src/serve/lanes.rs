//! Keeps heavy requests from holding up light ones.
//!
//! Nobody can tell from a position how long its search will take. So every request first gets a
//! moment in the quick lane, and one that needs more starts again in the slow lane, which has its
//! own places and its own queue. The places bound the server's threads and its memory.

use std::sync::Arc;
use std::time::{Duration, Instant};

use hyper::StatusCode;
use tokio::sync::{AcquireError, OwnedSemaphorePermit, Semaphore};

use super::reply::Reply;

const MOMENT: Duration = Duration::from_millis(100);
/// The quick lane has this many places for each of the slow lane's.
const QUICK_PLACES: usize = 8;

pub struct Lanes {
    quick: Arc<Semaphore>,
    slow: Arc<Semaphore>,
    time: Duration,
    /// In both lanes together.
    pub places: usize,
}

impl Lanes {
    /// For `searches` long requests at once, each of up to `time`.
    pub fn new(searches: usize, time: Duration) -> Self {
        let lane = |places| Arc::new(Semaphore::new(places));
        let quick = QUICK_PLACES * searches;
        Self { quick: lane(quick), slow: lane(searches), time, places: quick + searches }
    }

    /// `attempt` is told how much time it has, and must fail with a limit once that is up.
    pub async fn run(&self, attempt: impl Fn(Duration) -> Reply + Clone + Send + 'static) -> Reply {
        let place = self.quick.clone().acquire_owned().await;
        let (reply, took) = work(place, attempt.clone(), MOMENT.min(self.time)).await;
        if !reply.is_past_a_limit() || took < MOMENT || self.time <= MOMENT {
            return reply;
        }
        let patience = self.time.saturating_mul(2);
        match tokio::time::timeout(patience, self.slow.clone().acquire_owned()).await {
            Ok(place) => work(place, attempt, self.time).await.0,
            Err(_) => Reply::refusal(
                StatusCode::SERVICE_UNAVAILABLE,
                "this needs a long search, and the server is busy with others; try again soon",
            ),
        }
    }
}

/// The reply, and how long it took. The place stays taken until then, even if the client leaves.
async fn work(
    place: Result<OwnedSemaphorePermit, AcquireError>,
    attempt: impl FnOnce(Duration) -> Reply + Send + 'static,
    time: Duration,
) -> (Reply, Duration) {
    let done = tokio::task::spawn_blocking(move || {
        let (_place, start) = (place, Instant::now());
        (attempt(time), start.elapsed())
    });
    done.await.unwrap_or_else(|_| {
        (Reply::refusal(StatusCode::INTERNAL_SERVER_ERROR, "the server failed"), Duration::ZERO)
    })
}
