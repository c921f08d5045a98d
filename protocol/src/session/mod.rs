//! A game against the engine, with all that XBoard and the terminal have in common: who plays
//! which side, clocks, pondering, take-backs, draws and resignation.
//!
//! A front end changes the session as its user asks and then calls [`Session::proceed`], which
//! starts whichever search is due. It passes that search's [`Report`]s to [`Session::hear`]. Any
//! change abandons the search under way, and a report from an abandoned search is dropped, so a
//! stale move is never played.

mod clocks;
mod ending;
mod opinion;
mod search;
mod settings;
mod terms;

use std::sync::Arc;
use std::sync::mpsc::Sender;

use reedswitch_chess::{Color, Game, Kind, Move, Piece, Position, Setup, SetupError, Square};
use reedswitch_engine::Setting;

pub(crate) use clocks::{Clocks, Dial, LevelTime};
pub(crate) use ending::Ending;
pub(crate) use search::{News, Report};
pub(crate) use terms::Terms;

use crate::Host;
use opinion::Opinion;
use search::Search;

/// The sides that the engine plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    /// It referees.
    Neither,
    /// It plays against someone.
    One(Color),
    /// It plays itself.
    Both,
}

impl Sides {
    pub(crate) fn has(self, color: Color) -> bool {
        self == Self::Both || self == Self::One(color)
    }
}

/// What the session does while left alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Playing,
    /// The clocks stand and the engine waits, until a move is made.
    Paused,
    /// The engine studies each position and never moves.
    Analysing,
}

/// A board set up by hand, on which a king and a rook on their home squares may castle.
pub(crate) fn edited_position(
    board: &[Option<Piece>; 64],
    turn: Color,
) -> Result<Position, SetupError> {
    let mut setup = Setup { board: *board, turn, ..Setup::default() };
    for color in Color::ALL {
        let home = |file| Square::new(file, 0).relative_to(color);
        if board[home(4)] == Some(Piece { color, kind: Kind::King }) {
            setup.castling_rooks |= home(0).bit() | home(7).bit();
        }
    }
    Position::from_setup(&setup)
}

pub(crate) struct Session {
    host: Host,
    /// The front end's own defaults for options.
    presets: Vec<Setting>,
    deliver: Arc<dyn Fn(Report) + Send + Sync>,
    game: Game,
    /// The moves taken back, the next to be replayed last.
    undone: Vec<Move>,
    declared: Option<Ending>,
    sides: Sides,
    mode: Mode,
    /// The moves that the engine must not consider in this position.
    excluded: Vec<Move>,
    search: Option<Search>,
    searches_started: u64,
    opinion: Opinion,
    pub(crate) clocks: Clocks,
    pub(crate) terms: Terms,
}

impl Session {
    /// A new game in which the engine has Black. Reports go to `messages`.
    pub(crate) fn new<M: From<Report> + Send + 'static>(host: Host, messages: Sender<M>) -> Self {
        Self {
            host,
            presets: Vec::new(),
            // A front end that has left has no use for a report.
            deliver: Arc::new(move |report| drop(messages.send(report.into()))),
            game: Game::default(),
            undone: Vec::new(),
            declared: None,
            sides: Sides::One(Color::Black),
            mode: Mode::Playing,
            excluded: Vec::new(),
            search: None,
            searches_started: 0,
            opinion: Opinion::default(),
            clocks: Clocks::default(),
            terms: Terms::default(),
        }
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    /// The game with the moves that have been taken back and could be replayed.
    pub(crate) fn whole_game(&self) -> Game {
        let mut game = self.game.clone();
        self.undone.iter().rev().for_each(|&mv| game.play_or_pass(mv));
        game
    }

    pub(crate) fn position(&self) -> &Position {
        self.game.position()
    }

    pub(crate) fn sides(&self) -> Sides {
        self.sides
    }

    pub(crate) fn mode(&self) -> Mode {
        self.mode
    }

    pub(crate) fn excluded(&self) -> &[Move] {
        &self.excluded
    }

    /// An ending that the board does not show.
    pub(crate) fn declared(&self) -> Option<Ending> {
        self.declared
    }

    /// Why the game is over, if it is.
    pub(crate) fn ending(&self) -> Option<Ending> {
        self.declared.or_else(|| Ending::on_the_board(&self.game))
    }

    /// Starts afresh from a game, with the clocks at zero and nothing remembered.
    pub(crate) fn begin(&mut self, game: Game) {
        self.replace(game);
        self.clocks = Clocks::default();
        self.terms.restart();
        self.ask(|engine| {
            engine.new_game();
            engine.get_ready();
        });
    }

    /// Puts another game on the board, and leaves the clocks and the hash table alone.
    pub(crate) fn replace(&mut self, game: Game) {
        self.game = game;
        self.undone.clear();
        self.unsettle();
    }

    pub(crate) fn set_sides(&mut self, sides: Sides) {
        self.abandon_search();
        self.sides = sides;
    }

    pub(crate) fn set_mode(&mut self, mode: Mode) {
        self.abandon_search();
        self.mode = mode;
    }

    /// Has the engine take the side to move, and only that.
    pub(crate) fn go(&mut self) {
        self.set_sides(Sides::One(self.position().turn()));
        self.set_mode(Mode::Playing);
    }

    pub(crate) fn exclude(&mut self, moves: Vec<Move>) {
        self.abandon_search();
        self.excluded = moves;
    }

    /// Ends the game.
    pub(crate) fn declare(&mut self, ending: Ending) {
        self.abandon_search();
        self.undone.clear();
        self.declared = Some(ending);
    }

    /// Plays a legal move that is not the engine's. A draw that could be claimed does not prevent
    /// it, since a GUI may play on.
    pub(crate) fn play(&mut self, mv: Move) {
        self.meet(mv);
        self.opinion.follow(mv);
        self.record(mv);
    }

    /// Gives the move to the other side; false in check.
    pub(crate) fn pass(&mut self) -> bool {
        let may_pass = !self.position().in_check();
        if may_pass {
            self.play(Move::NONE);
        }
        may_pass
    }

    fn record(&mut self, mv: Move) {
        self.clocks.run(None);
        if self.undone.pop() != Some(mv) {
            self.undone.clear();
        }
        self.game.play_or_pass(mv);
        self.excluded.clear();
        self.declared = None;
        if self.mode == Mode::Paused {
            self.mode = Mode::Playing;
        }
    }

    /// Takes back one ply, and leaves the clocks alone; false if there is none.
    pub(crate) fn undo(&mut self) -> bool {
        let Some(mv) = self.game.undo() else { return false };
        self.undone.push(mv);
        self.unsettle();
        true
    }

    /// Replays the ply last taken back; false if there is none.
    pub(crate) fn redo(&mut self) -> bool {
        let Some(&mv) = self.undone.last() else { return false };
        self.record(mv);
        self.unsettle();
        true
    }

    /// Lets a game go on that was ended off the board; false if it was not, or if the flag that
    /// ended it is still down.
    pub(crate) fn reopen(&mut self) -> bool {
        !self.is_flag_down() && self.declared.take().is_some()
    }

    /// Forgets all that was known about the position, which has changed other than by a move.
    fn unsettle(&mut self) {
        self.abandon_search();
        self.excluded.clear();
        self.declared = None;
        self.opinion = Opinion::default();
    }

    fn is_flag_down(&self) -> bool {
        self.clocks.dial(self.position().turn()).left().is_some_and(|left| left.is_zero())
    }

    /// Ends the game if a countdown has run out.
    pub(crate) fn check_flag(&mut self) {
        if self.is_flag_down() && self.ending().is_none() {
            self.declare(Ending::on_time(self.position().turn(), self.position()));
        }
    }
}
