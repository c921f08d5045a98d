//! A game with someone: sides, clocks, take-backs, offers, endings and the saved state.
//!
//! XBoard and the terminal are faces of one [`Session`]. A face only parses and shows: it passes on
//! each [`Command`] of its user's and each [`Report`] of the engine's, lets time
//! [`advance`](Session::advance) after either, and shows the [`Event`]s that come back. The session
//! does no I/O and never reads a clock. It reaches the engine through a [`Thinker`].
//!
//! ```
//! use std::sync::mpsc;
//! use std::time::Instant;
//!
//! use reedswitch_chess::Position;
//! use reedswitch_engine::{Engine, Runner};
//! use reedswitch_session::{Arbiter, Background, Command, Event, Report, Session};
//!
//! let (sender, reports) = mpsc::channel::<Report>();
//! let thinker = Background::new(Runner::new(Engine::new(&[])?)?, sender);
//! let mut session = Session::new(thinker, Arbiter::Session, &[]);
//! session.obey(Command::Open(Position::default()), Instant::now())?;
//! session.obey(Command::Play(session.position().parse_move("e4")?), Instant::now())?;
//! session.advance(Instant::now());
//! while session.is_thinking() {
//!     for event in session.hear(reports.recv()?, Instant::now()) {
//!         if let Event::Moved { before, mv, .. } = event {
//!             println!("It answers {}", before.san(mv));
//!         }
//!     }
//! }
//! assert_eq!(session.game().moves().len(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod clocks;
mod command;
mod control;
mod draws;
#[cfg(feature = "review")]
mod drill;
mod ending;
mod event;
mod games;
mod level;
mod moves;
mod opinion;
mod pace;
mod pairing;
mod pgn;
mod practice;
mod preferences;
mod record;
mod scorecard;
mod search;
mod settings;
mod sides;
mod state;
mod terms;
mod thinker;
pub mod words;

use std::sync::Arc;
use std::time::{Duration, Instant};

use reedswitch_chess::{Color, Game, GameTree, Move, Position};
use reedswitch_engine::{Decision, Options, Setting, TimeControl};

pub use clocks::Dial;
pub use command::{Command, Refusal};
pub use control::ClockChoice;
#[cfg(feature = "review")]
pub use drill::Drill;
pub use ending::Ending;
pub use event::Event;
pub use games::edited_position;
pub use level::{LEVELS, LevelChoice, LevelEntry};
pub use preferences::{PREFERENCES, Preference, Preferences, read_switch};
pub use record::{Entry, Rating, Record, RecordFault, Tally};
pub use sides::{Sides, read_color};
pub use state::State;
pub use terms::Term;
pub use thinker::{Background, Report, Thinker, Ticket};

use clocks::Clocks;
use level::Persona;
use opinion::Opinion;
use practice::Syllabus;
use scorecard::Scorecard;
use search::Search;
use terms::Terms;

/// Who sees to it that the rules are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arbiter {
    /// The session keeps the clocks, ends the game, and refuses a move out of turn.
    Session,
    /// A GUI does. The session takes any legal move, and its endings are only claims.
    Gui,
}

/// What the session does while left alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// The clock of the side to move runs, and the engine moves for its sides.
    Playing,
    /// The clocks stand and the engine waits, until a move is made.
    Paused,
    /// The engine studies each position and never moves.
    Analysing,
}

/// A game in progress, and the engine that plays in it.
#[allow(clippy::struct_excessive_bools)]
pub struct Session<T = Background> {
    thinker: T,
    arbiter: Arbiter,
    /// The engine's last answer. The session never changes it.
    options: Options,
    /// The level that the rating limit belongs to, and ends with.
    persona: Option<Persona>,
    /// The person's time at level B2, if it is not the computer's.
    person_time: Option<Duration>,
    /// The clock for a game at any other level: the person's, and the computer's.
    clock: Option<[TimeControl; 2]>,
    syllabus: Option<Syllabus>,
    preferences: Preferences,
    record: Record,
    /// The games that have ended and are not in the record yet.
    results: Vec<Entry>,

    game: Game,
    /// The moves taken back, the next to be replayed last.
    undone: Vec<Move>,
    /// The tags, notes and result that the game was loaded with, or has had from a review.
    loaded: Option<Arc<GameTree>>,
    /// An ending that the board does not show.
    declared: Option<Ending>,
    /// The one that comes after the last of `undone`, while a finished game is looked through.
    declared_ahead: Option<Ending>,
    card: Scorecard,
    /// The face knows that the game is over.
    is_announced: bool,
    /// A GUI wants a move, even if a draw can be claimed.
    must_move: bool,
    /// The ply at which the opponent offered a draw that has had no answer.
    draw_offered_at: Option<usize>,

    sides: Sides,
    /// The computer's sides in a new game; `Go` changes them for one game only.
    usual_sides: Sides,
    mode: Mode,
    is_held: bool,
    pauses_after_move: bool,
    clocks: Clocks,
    terms: Terms,

    /// The moves that the engine must not consider in this position.
    excluded: Vec<Move>,
    search: Option<Search>,
    /// The search's decision while it is held back, and until when.
    musing: Option<(Box<Decision>, Instant)>,
    searches_started: u64,
    opinion: Opinion,
    /// What has happened since the face last heard.
    events: Vec<Event>,
    revision: u64,
}

impl<T: Thinker> Session<T> {
    /// The standard position, with the engine as Black. `presets` are the face's own defaults for
    /// options; `OwnBook` is on in every face.
    pub fn new(thinker: T, arbiter: Arbiter, presets: &[Setting]) -> Self {
        let mut session = Self {
            thinker,
            arbiter,
            options: Options::new(),
            persona: None,
            person_time: None,
            clock: None,
            syllabus: None,
            record: Record::default(),
            results: Vec::new(),
            preferences: Preferences::default(),
            game: Game::default(),
            undone: Vec::new(),
            loaded: None,
            declared: None,
            declared_ahead: None,
            card: Scorecard::default(),
            is_announced: false,
            must_move: false,
            draw_offered_at: None,
            sides: Sides::default(),
            usual_sides: Sides::default(),
            mode: Mode::Playing,
            is_held: false,
            pauses_after_move: false,
            clocks: Clocks::default(),
            terms: Terms::default(),
            excluded: Vec::new(),
            search: None,
            musing: None,
            searches_started: 0,
            opinion: Opinion::default(),
            events: Vec::new(),
            revision: 0,
        };
        session.preset([presets, &[Setting::own_book(true)]].concat());
        session
    }

    /// Carries out a command that was given at `now`. It starts no search for a move, so a face may
    /// give several before it lets time [`advance`](Self::advance).
    pub fn obey(&mut self, command: Command, now: Instant) -> Result<Vec<Event>, Refusal> {
        self.check_flag(now);
        self.revision += 1;
        self.dispatch(command, now)?;
        Ok(std::mem::take(&mut self.events))
    }

    /// Acts on a report that came at `now`. Any change to the game abandons the search under way,
    /// and a report from an abandoned search is dropped, so a stale move is never played.
    pub fn hear(&mut self, report: Report, now: Instant) -> Vec<Event> {
        self.check_flag(now);
        self.act_on(report, now);
        std::mem::take(&mut self.events)
    }

    /// Does what is due at `now`: a flag falls, the game ends, a clock or a search starts. Call it
    /// after commands and reports, and at the [`deadline`](Self::deadline).
    pub fn advance(&mut self, now: Instant) -> Vec<Event> {
        self.check_flag(now);
        self.end_musing(now);
        if !self.is_held {
            self.announce();
        }
        self.run_clock(now);
        self.proceed(now);
        std::mem::take(&mut self.events)
    }

    /// When something will next happen by itself, if ever.
    pub fn deadline(&self) -> Option<Instant> {
        let moves_at = self.musing.as_ref().map(|&(_, until)| until);
        [self.clocks.flag_falls_at(), self.glance_ends_at(), moves_at].into_iter().flatten().min()
    }

    /// Ends any search and gives the engine up, with the user's options and no others.
    pub fn close(mut self) -> T {
        self.preset(Vec::new());
        self.thinker
    }

    /// A number that rises whenever the [`state`](Self::state) may have changed, other than by a
    /// running clock.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The moves up to the position on the board.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The moves that have been taken back and can be replayed, the next one first.
    pub fn moves_ahead(&self) -> impl ExactSizeIterator<Item = Move> {
        self.undone.iter().rev().copied()
    }

    /// The position on the board.
    pub fn position(&self) -> &Position {
        self.game.position()
    }

    /// The sides that the engine plays.
    pub fn sides(&self) -> Sides {
        self.sides
    }

    /// What it does while left alone.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Why the game is over, if it is.
    pub fn ending(&self) -> Option<Ending> {
        self.declared.or_else(|| Ending::on_the_board(&self.game))
    }

    /// Whether the engine would be asked to move, were the game not over.
    pub fn is_engine_to_move(&self) -> bool {
        self.mode == Mode::Playing && self.sides.has(self.position().turn())
    }

    /// The moves that the engine must not consider in this position.
    pub fn excluded(&self) -> &[Move] {
        &self.excluded
    }

    /// A side's clock as it reads at `now`.
    pub fn dial(&self, color: Color, now: Instant) -> Dial {
        self.clocks.dial(color, now)
    }

    /// How long a side's clock has been running at `now`, if it is.
    pub fn this_move(&self, color: Color, now: Instant) -> Option<Duration> {
        self.clocks.this_move(color, now)
    }

    /// The time that passes on the GUI's clock during a search, which may be counted in nodes.
    pub fn time_of(&self, elapsed: Duration, nodes: u64) -> Duration {
        self.terms.time_of(elapsed, nodes)
    }

    fn is_arbiter(&self) -> bool {
        self.arbiter == Arbiter::Session
    }
}
