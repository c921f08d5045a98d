//! Long work on a thread of its own, which ends when nobody wants it any more.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;

use super::Answer;
use super::pages::Pages;

/// Marks reports as one job's, so that those of a job that was dropped can be told apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct JobId(u64);

/// Dropping it tells the work to stop, and does not wait for that.
pub(super) struct Job {
    id: JobId,
    should_stop: Arc<AtomicBool>,
}

impl Job {
    pub(super) fn start(work: impl FnOnce(JobId, &AtomicBool) + Send + 'static) -> Answer<Self> {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        let job = Self { id: JobId(STARTED.fetch_add(1, Relaxed)), should_stop: Arc::default() };
        let (id, should_stop) = (job.id, Arc::clone(&job.should_stop));
        let thread = thread::Builder::new().stack_size(reedswitch_mate::STACK_BYTES);
        let started = thread.spawn(move || work(id, &should_stop));
        started.map(|_| job).map_err(|error| format!("A thread cannot be started: {error}."))
    }

    /// Asks for the result so far.
    pub(super) fn stop(&self) {
        self.should_stop.store(true, Relaxed);
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop();
    }
}

/// A job that runs only while a page shows its view, and begins anew when one comes back.
#[derive(Default)]
pub(super) enum Work {
    #[default]
    Idle,
    Wanted,
    Running(Job),
}

impl Work {
    pub(super) fn is_idle(&self) -> bool {
        matches!(self, Self::Idle)
    }

    pub(super) fn is(&self, id: JobId) -> bool {
        matches!(self, Self::Running(job) if job.id == id)
    }

    pub(super) fn settle(
        &mut self,
        is_watched: bool,
        pages: &mut Pages,
        start: impl FnOnce() -> Answer<Job>,
    ) {
        match self {
            Self::Running(_) if !is_watched => *self = Self::Wanted,
            Self::Wanted if is_watched => {
                *self =
                    start().map_err(|cause| pages.warn(cause)).map_or(Self::Idle, Self::Running);
            }
            _ => {}
        }
    }
}
