//! Work in parallel, results in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

use anyhow::Context;
use reedswitch_mate::{STACK_BYTES, Solver};

/// Gives each solver a thread and the next free job, until `work` declines one. `deliver` gets each
/// result as soon as all earlier ones are in.
pub(super) fn run_in_order<'a, Job: Sync, Outcome: Send>(
    solvers: Vec<Solver>,
    jobs: &'a [Job],
    work: impl Fn(&mut Solver, &'a Job) -> Option<Outcome> + Sync,
    mut deliver: impl FnMut(Outcome),
) -> anyhow::Result<()> {
    let (taken, (sender, results)) = (AtomicUsize::new(0), mpsc::channel());
    let serve = |mut solver: Solver, sender: mpsc::Sender<_>| -> Option<()> {
        loop {
            let index = taken.fetch_add(1, Relaxed);
            sender.send((index, work(&mut solver, jobs.get(index)?)?)).ok()?;
        }
    };
    thread::scope(|scope| {
        for (index, solver) in solvers.into_iter().enumerate() {
            let (sender, builder) =
                (sender.clone(), thread::Builder::new().stack_size(STACK_BYTES));
            let started = builder.spawn_scoped(scope, || serve(solver, sender));
            // One thread is enough to finish the work.
            if index == 0 {
                started.context("cannot start a thread")?;
            }
        }
        drop(sender);
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, outcome) in results {
            early.insert(index, outcome);
            while let Some(outcome) = early.remove(&due) {
                deliver(outcome);
                due += 1;
            }
        }
        Ok(())
    })
}
