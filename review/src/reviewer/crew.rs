//! An engine and a solver on each thread, and errands for them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
use reedswitch_base::processors;
use reedswitch_chess::{Game, Move};
use reedswitch_engine::{Bound, Engine, EngineError, Limits, Line, Setting, Signals};
use reedswitch_mate::Solver;

use super::proof;

/// Room for the deepest search, with the large frames of an unoptimised build.
const STACK_BYTES: usize = 8 << 20;
/// How soon a search notices the stop flag.
const POLL: Duration = Duration::from_millis(20);

/// One search of the position that a game has after `ply` moves.
pub(super) struct Look {
    pub(super) ply: usize,
    pub(super) limits: Limits,
}

/// Searches that one engine runs in a row, so that each profits from the hash table of those before.
/// It starts empty, so the findings depend neither on the number of threads nor on their timing.
pub(super) struct Errand<'a> {
    pub(super) game: &'a Game,
    pub(super) looks: Vec<Look>,
}

pub(super) struct Crew {
    pool: ThreadPool,
    /// Each thread locks only its own.
    members: Vec<Mutex<(Engine, Solver)>>,
}

impl Crew {
    pub(super) fn new(settings: &[Setting], threads: usize) -> Result<Self, EngineError> {
        // The others get what the first has accepted, so that a refusal is reported once.
        let first = Engine::new(settings)?;
        let accepted = first.options().chosen().to_vec();
        let solver = || Solver::new(proof::TABLE_MEGABYTES, 1);
        let mut members = vec![Mutex::new((first, solver()?))];
        for _ in 1..threads {
            members.push(Mutex::new((Engine::new(&accepted)?, solver()?)));
        }
        let count = members.len();
        let builder = ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES);
        let pool = builder.start_handler(move |index| processors::spread(index, count)).build();
        let refusal = |cause| EngineError::Threads { count, cause };
        Ok(Self { pool: pool.map_err(|error| refusal(error.to_string()))?, members })
    }

    /// Tells `found`, on the calling thread, each look's errand, ply and best line. None if stopped.
    pub(super) fn run(
        &self,
        errands: &[Errand],
        stop: &AtomicBool,
        mut found: impl FnMut(usize, usize, &Line),
    ) -> Option<()> {
        let running: Vec<Mutex<Arc<Signals>>> = errands.iter().map(|_| Mutex::default()).collect();
        self.pool.in_place_scope_fifo(|scope| {
            let (sender, receiver) = mpsc::channel();
            for (index, (errand, running)) in errands.iter().zip(&running).enumerate() {
                // With nothing to search, it must not queue behind another game's searches.
                if errand.looks.is_empty() {
                    continue;
                }
                let sender = sender.clone();
                scope.spawn_fifo(move |_| {
                    let send = |ply, line| drop(sender.send((index, ply, line)));
                    self.carry_out(errand, stop, running, send);
                });
            }
            drop(sender);
            loop {
                match receiver.recv_timeout(POLL) {
                    Err(RecvTimeoutError::Disconnected) => break,
                    _ if stop.load(Relaxed) => running.iter().for_each(|it| lock(it).stop()),
                    Ok((errand, ply, line)) => found(errand, ply, &line),
                    Err(RecvTimeoutError::Timeout) => {}
                }
            }
        });
        (!stop.load(Relaxed)).then_some(())
    }

    fn carry_out(
        &self,
        errand: &Errand,
        stop: &AtomicBool,
        running: &Mutex<Arc<Signals>>,
        found: impl Fn(usize, Line),
    ) {
        if stop.load(Relaxed) {
            return;
        }
        let mut member = lock(&self.members[self.pool.current_thread_index().unwrap_or_default()]);
        let (engine, solver) = &mut *member;
        engine.new_game();
        solver.clear();
        let mut game = Game::new(errand.game.positions()[0]);
        for Look { ply, limits } in errand.looks.iter().take_while(|_| !stop.load(Relaxed)) {
            go_to(&mut game, &errand.game.moves()[..*ply]);
            let signals = Arc::new(Signals::default());
            *lock(running) = Arc::clone(&signals);
            let mut search =
                |limits: &Limits| engine.think(&game, limits, &signals, &mut |_| {}).line;
            let mut line = search(limits);
            if let Some(limits) = completion(&line) {
                let sequel = search(&limits);
                (line.moves, line.nodes) = (sequel.moves, line.nodes + sequel.nodes);
            }
            proof::look_for_mate(solver, &game, &limits.search_moves, stop, &mut line);
            found(*ply, line);
        }
    }
}

/// A search that is broken off after a fail high knows a move and nothing of its sequel. With the hash
/// table still warm, a short search of that move supplies one.
fn completion(line: &Line) -> Option<Limits> {
    const SHORT: usize = 4;
    const SHARE: u64 = 8;
    let mut limits = Limits::nodes(line.nodes / SHARE + 1);
    limits.search_moves.push(*line.moves.first()?);
    (line.bound != Bound::Exact && line.moves.len() < SHORT).then_some(limits)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes a game backwards or forwards along these moves, to their end.
pub(super) fn go_to(game: &mut Game, moves: &[Move]) {
    while game.moves().len() > moves.len() {
        game.undo();
    }
    for &mv in &moves[game.moves().len()..] {
        if mv.is_some() {
            game.play(mv);
        } else {
            game.pass();
        }
    }
}
