//! The engine's front door: options in, a move out.

use reedswitch_chess::Game;
use reedswitch_chess::memory::OutOfMemory;
use thiserror::Error;

use crate::hash::HashTable;
use crate::options::CLEAR_HASH;
use crate::plan::Plan;
use crate::search::{Control, Reporter, RootMoves, selective};
use crate::threads::Threads;
use crate::{Decision, Event, Limits, Options, Setting, Signals};

/// Why an option could not take effect. The old value stays.
#[derive(Debug, Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum EngineError {
    #[error("Hash is unchanged: {0}")]
    Hash(#[from] OutOfMemory),
    #[error("Threads is unchanged: {count} threads cannot be started: {cause}")]
    Threads { count: usize, cause: String },
}

/// A chess engine that thinks on its caller's thread. [`Runner`](crate::Runner) gives it its own.
///
/// ```
/// use reedswitch_chess::{Game, Position};
/// use reedswitch_engine::{Engine, Limits, Score};
///
/// let game = Game::new(Position::from_fen("6k1/5ppp/8/8/8/8/8/R5K1 w")?);
/// let decision = Engine::new(&[])?.search(&game, &Limits::depth(4));
/// assert_eq!(decision.line.score, Score::Mate(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    options: Options,
    table: HashTable,
    threads: Threads,
}

impl Engine {
    /// An engine with these options set and the others at their defaults.
    pub fn new(settings: &[Setting]) -> Result<Self, EngineError> {
        let options = Options::new();
        let mut engine = Self {
            table: HashTable::new(options.hash_megabytes)?,
            threads: Threads::new(options.threads)?,
            options,
        };
        for setting in settings {
            engine.set(setting)?.iter().for_each(|notice| log::warn!("{notice}"));
        }
        Ok(engine)
    }

    /// The options in force.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Changes an option. Setting the value that it already has costs nothing and clears nothing.
    /// Returns what the user should be told about it.
    pub fn set(&mut self, setting: &Setting) -> Result<Vec<String>, EngineError> {
        let mut wanted = self.options.clone();
        wanted.apply(setting);
        if wanted.threads != self.options.threads {
            self.threads = Threads::new(wanted.threads)?;
        }
        if wanted.hash_megabytes != self.options.hash_megabytes {
            self.table = HashTable::new(wanted.hash_megabytes)?;
        }
        if setting.name() == CLEAR_HASH {
            self.forget();
        }
        self.options = wanted;
        Ok(Vec::new())
    }

    /// Does now whatever would otherwise delay the next search.
    pub fn get_ready(&mut self) {
        self.table.touch(self.threads.pool());
    }

    /// Forgets the last game, so that what follows depends on nothing before it.
    pub fn new_game(&mut self) {
        self.forget();
    }

    fn forget(&mut self) {
        self.table.clear(self.threads.pool());
        self.threads.clear();
    }

    /// Searches to a limit, silently.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Decision {
        self.think(game, limits, &Signals::default(), &mut |_| {})
    }

    /// Searches until a limit or a signal ends it, telling `listener` what it finds. The last line
    /// of rank 1 that it reports is the one that it decides on.
    pub fn think(
        &mut self,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        listener: &mut dyn FnMut(Event),
    ) -> Decision {
        let plan = Plan::new(&self.options, limits);
        log::debug!("searching {:?} with {plan:?}", game.position());
        let control = Control::new(plan, signals);
        let mut reporter = Reporter::new(game, &control, listener);
        let mut moves = RootMoves::new(game.position(), &limits.search_moves);
        if !moves.is_empty() {
            self.table.grow_older();
            let job = selective::Job { game, table: &self.table, control: &control };
            selective::search(job, &mut self.threads, &mut moves, &mut reporter);
        }
        let decision = reporter.conclude(&moves, self.table.fullness());
        control.await_release();
        decision
    }
}
