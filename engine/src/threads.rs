//! The search threads: the caller's own, and a private pool of helpers.

use std::sync::{Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};
use reedswitch_base::processors;

use crate::EngineError;
use crate::search::selective::Memory;

/// Room for the deepest search, with the large frames of an unoptimised build.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// The threads of Lazy SMP, each with its own history tables.
pub(crate) struct Threads {
    own: Box<Memory>,
    /// Each helper locks only its own, so no lock is ever contended.
    helpers: Vec<Mutex<Box<Memory>>>,
    pool: Option<ThreadPool>,
}

impl Threads {
    pub(crate) fn new(count: usize) -> Result<Self, EngineError> {
        let refused = |cause: String| EngineError::Threads { count, cause };
        let memory =
            || bytemuck::try_zeroed_box().map_err(|()| refused("out of memory".to_owned()));
        let helpers = (1..count).map(|_| memory().map(Mutex::new)).collect::<Result<_, _>>()?;
        let builder = ThreadPoolBuilder::new()
            .num_threads(count - 1)
            .stack_size(STACK_BYTES)
            .start_handler(move |index| processors::spread(index + 1, count))
            .thread_name(|index| format!("helper {index}"));
        let pool = (count > 1).then(|| builder.build()).transpose();
        Ok(Self {
            own: memory()?,
            helpers,
            pool: pool.map_err(|error| refused(error.to_string()))?,
        })
    }

    pub(crate) fn pool(&self) -> Option<&ThreadPool> {
        self.pool.as_ref()
    }

    /// What the caller's thread has learnt.
    pub(crate) fn own(&mut self) -> &mut Memory {
        &mut self.own
    }

    /// Forgets all that the threads have learnt.
    pub(crate) fn clear(&mut self) {
        let forget = |memory: &mut Memory| bytemuck::write_zeroes(memory);
        self.run(forget, forget);
    }

    /// Runs `main` on this thread and `helper` on each of the others, all at once, and returns
    /// what the helpers return.
    pub(crate) fn run<R: Send>(
        &mut self,
        main: impl FnOnce(&mut Memory),
        helper: impl Fn(&mut Memory) -> R + Sync,
    ) -> Vec<R> {
        let Self { own, helpers, pool } = self;
        let results = Mutex::new(Vec::new());
        if let Some(pool) = pool {
            // A broadcast gives each thread one job; plain spawns could queue behind an endless one.
            pool.in_place_scope(|scope| {
                scope.spawn_broadcast(|_, thread| {
                    let result = helper(
                        &mut helpers[thread.index()].lock().unwrap_or_else(PoisonError::into_inner),
                    );
                    results.lock().unwrap_or_else(PoisonError::into_inner).push(result);
                });
                main(own);
            });
        } else {
            main(own);
        }
        results.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
