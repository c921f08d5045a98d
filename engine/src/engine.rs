//! The engine's front door: options in, a move out.

use std::path::PathBuf;
use std::sync::Arc;

use reedswitch_base::memory::OutOfMemory;
use reedswitch_chess::{Game, Move, Position};
use reedswitch_mate::Solver;
use thiserror::Error;

use crate::hash::{HashFile, HashTable, Origin};
use crate::level::LevelClock;
use crate::library::Library;
use crate::network::Network;
use crate::options::{CLEAR_HASH, LOAD_HASH, OPPONENT, SAVE_HASH};
use crate::plan::{Method, Plan};
use crate::search::Bookmark;
use crate::tablebase::Tablebase;
use crate::threads::Threads;
use crate::{Clock, Options, Setting};

/// Why an option could not take effect. The old value stays.
#[derive(Debug, Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum EngineError {
    #[error("Hash is unchanged: {0}")]
    Hash(#[from] OutOfMemory),
    #[error("Threads is unchanged: {count} threads cannot be started: {cause}")]
    Threads { count: usize, cause: String },
    #[error("the hash table is not saved: {0}")]
    SaveHash(String),
    #[error("the hash table is not loaded: {0}")]
    LoadHash(String),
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
    pub(crate) options: Options,
    pub(crate) network: Arc<Network>,
    pub(crate) table: HashTable,
    pub(crate) threads: Threads,
    pub(crate) clock: LevelClock,
    pub(crate) library: Library,
    pub(crate) tablebase: Option<Tablebase>,
    /// While there is one, it has most of `Hash` and the table has the rest.
    pub(crate) solver: Option<Solver>,
    /// None while the table is empty.
    tenant: Option<Tenant>,
    /// The table comes from `HashFile`, and no search has used it yet.
    is_table_loaded: bool,
    /// Where the table's last analysis had got to.
    pub(crate) bookmark: Bookmark,
}

/// Whose entries the transposition table holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tenant {
    Selective { draw_for_white: i32 },
    FullWidth,
}

impl Tenant {
    pub(crate) fn of(plan: &Plan, root: &Position) -> Self {
        match plan.method {
            Method::FullWidth { .. } => Self::FullWidth,
            Method::Mate { .. } => Self::Selective { draw_for_white: 0 },
            Method::Selective | Method::Limited { .. } => {
                Self::Selective { draw_for_white: plan.draw_score * root.turn().sign() }
            }
        }
    }
}

impl Engine {
    /// An engine with these options set and the others at their defaults.
    pub fn new(settings: &[Setting]) -> Result<Self, EngineError> {
        let options = Options::new();
        let mut engine = Self {
            network: Network::built_in(),
            table: HashTable::new(options.hash_megabytes)?,
            threads: Threads::new(options.threads)?,
            clock: LevelClock::new(&options),
            library: Library::default(),
            tablebase: None,
            solver: None,
            tenant: None,
            is_table_loaded: false,
            bookmark: Bookmark::default(),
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
        #[cfg(feature = "tune")]
        crate::search::selective::params::tune(setting);
        match setting.name() {
            OPPONENT => log::info!("the opponent is {:?}", setting.value()),
            CLEAR_HASH => self.forget(),
            SAVE_HASH => return Ok(vec![self.save_hash().map_err(EngineError::SaveHash)?]),
            LOAD_HASH => return Ok(vec![self.load_hash().map_err(EngineError::LoadHash)?]),
            _ => {}
        }
        self.adopt(wanted)
    }

    /// Gives options a front end's own defaults, in place of the last front end's. What the user
    /// has chosen stands.
    pub fn preset(&mut self, presets: &[Setting]) -> Result<Vec<String>, EngineError> {
        self.adopt(Options::layered(presets, self.options.chosen()))
    }

    /// Forgets what the user has chosen. The presets stand.
    pub fn reset_options(&mut self) -> Result<Vec<String>, EngineError> {
        self.adopt(Options::layered(self.options.presets(), &[]))
    }

    /// The one place where the options in force change. What is refused here is in none of them.
    fn adopt(&mut self, mut wanted: Options) -> Result<Vec<String>, EngineError> {
        let mut threads = None;
        if wanted.threads != self.options.threads {
            threads = Some(Threads::new(wanted.threads)?);
        }
        if wanted.hash_megabytes != self.options.hash_megabytes {
            self.table = HashTable::new(wanted.hash_megabytes)?;
            (self.solver, self.tenant) = (None, None);
        }
        if let Some(threads) = threads {
            self.threads = threads;
        }
        if (wanted.level, wanted.time_control())
            != (self.options.level, self.options.time_control())
        {
            self.clock = LevelClock::new(&wanted);
        }
        let mut notices = self.library.update(&self.options, &mut wanted);
        if wanted.eval_file != self.options.eval_file {
            notices.extend(self.change_network(&mut wanted.eval_file));
        }
        if wanted.syzygy_path != self.options.syzygy_path {
            notices.extend(self.change_tablebase(&mut wanted.syzygy_path));
        }
        if let Some(tablebase) = &mut self.tablebase
            && std::mem::replace(&mut tablebase.probing, wanted.probing) != wanted.probing
        {
            self.forget();
        }
        wanted.forget_refused_files();
        self.options = wanted;
        Ok(notices)
    }

    /// A file that cannot be used is taken out of `wanted`, so that naming it again retries.
    fn change_network(&mut self, wanted: &mut Option<PathBuf>) -> Option<String> {
        let open = |path: &PathBuf| {
            Network::open(path)
                .map_err(|error| format!("EvalFile is not used: {}: {error}", path.display()))
        };
        let (network, refusal) = match wanted.as_ref().map(open) {
            Some(Ok(network)) => (Arc::new(network), None),
            other => (Network::built_in(), other.and_then(Result::err)),
        };
        wanted.take_if(|_| refusal.is_some());
        if network != self.network {
            self.network = network;
            self.forget();
        }
        refusal
    }

    /// Likewise for folders that hold no table.
    fn change_tablebase(&mut self, wanted: &mut Option<PathBuf>) -> Vec<String> {
        let (tablebase, notices) = wanted.as_deref().map(Tablebase::open).unwrap_or_default();
        wanted.take_if(|_| tablebase.is_none());
        if tablebase.is_some() || self.tablebase.is_some() {
            self.tablebase = tablebase;
            self.forget();
        }
        notices
    }

    /// The evaluation of a position as a table, for the `eval` command.
    pub fn explain(&self, position: &Position) -> Vec<String> {
        crate::eval::explain(&self.network, position)
    }

    /// The moves that the books know in a game's position with their weights, heaviest first,
    /// whether or not `OwnBook` is on.
    pub fn book_moves(&self, game: &Game) -> Vec<(Move, u32)> {
        let known = self.library.books.moves(game.position());
        known.iter().map(|known| (known.mv, known.weight)).collect()
    }

    /// What is left on the level's own clock, at the levels that play to a time control.
    pub fn level_clock(&self) -> Option<Clock> {
        self.clock.reading()
    }

    /// Puts a reading back on the level's clock, in the period that follows `moves_made` of the
    /// engine's moves: for resuming a saved game.
    pub fn restore_level_clock(&mut self, remaining: std::time::Duration, moves_made: u32) {
        self.clock = LevelClock::new(&self.options);
        self.clock.restore(remaining, moves_made);
    }

    /// Does now whatever would otherwise delay the next search.
    pub fn get_ready(&mut self) {
        self.table.touch(self.threads.pool());
    }

    /// Forgets the last game, so that what follows depends on nothing before it. A table that has
    /// just been loaded stays, since GUIs start a new game before they analyse.
    pub fn new_game(&mut self) {
        self.clock = LevelClock::new(&self.options);
        if !self.is_table_loaded {
            self.forget();
        }
    }

    fn hash_file(&self) -> Result<PathBuf, String> {
        self.options.hash_file.clone().ok_or_else(|| "HashFile is not set".to_owned())
    }

    /// The full-width search's values hold for one search only, so there is no use in saving them.
    fn save_hash(&self) -> Result<String, String> {
        let path = self.hash_file()?;
        let Some(Tenant::Selective { draw_for_white }) = self.tenant else {
            return Err("it holds no analysis".to_owned());
        };
        let origin = Origin { network: self.network.fingerprint(), draw_for_white };
        let positions = self.table.save(&path, origin, &self.bookmark)?;
        Ok(format!("{positions} positions were saved to {}", path.display()))
    }

    fn load_hash(&mut self) -> Result<String, String> {
        let path = self.hash_file()?;
        let named = |cause| format!("{}: {cause}", path.display());
        let file = HashFile::open(&path, self.network.fingerprint()).map_err(named)?;
        let (draw_for_white, positions) = (file.origin.draw_for_white, file.positions);
        self.divide_memory(false).map_err(|error| error.to_string())?;
        self.forget();
        self.table.load(&file).map_err(named).inspect_err(|_| self.forget())?;
        (self.tenant, self.is_table_loaded) = (Some(Tenant::Selective { draw_for_white }), true);
        self.bookmark = file.bookmark;
        Ok(format!("{positions} positions were loaded from {}", path.display()))
    }

    fn forget(&mut self) {
        (self.tenant, self.is_table_loaded) = (None, false);
        self.bookmark = Bookmark::default();
        self.solver.iter_mut().for_each(Solver::clear);
        self.table.clear(self.threads.pool());
        self.threads.clear();
    }

    /// Shares `Hash` between a solver and the table, or gives it all back to the table.
    pub(crate) fn divide_memory(&mut self, wants_solver: bool) -> Result<(), OutOfMemory> {
        const SCOUTS_SHARE: usize = 8;
        if wants_solver != self.solver.is_some() {
            let all = self.options.hash_megabytes;
            let for_table = if wants_solver { all.div_ceil(SCOUTS_SHARE) } else { all };
            // The old memory goes first, so that both are never held at once.
            self.solver = None;
            self.table = HashTable::new(for_table)?;
            self.tenant = None;
            self.solver = wants_solver.then(|| Solver::new(all - for_table, 1)).transpose()?;
        }
        self.solver.iter_mut().for_each(|solver| solver.set_threads(self.options.threads));
        Ok(())
    }

    /// Hands the hash table to a search, emptied if what is in it would mislead that one. A table
    /// that has just been loaded comes with its bookmark.
    pub(crate) fn move_in(&mut self, tenant: Tenant) -> Option<Bookmark> {
        let is_loaded = std::mem::take(&mut self.is_table_loaded);
        if self.tenant.replace(tenant).is_some_and(|last| last != tenant) {
            self.bookmark = Bookmark::default();
            self.table.clear(self.threads.pool());
        }
        is_loaded.then(|| self.bookmark.clone())
    }
}
