//! What a face can ask of a session, and why it may be refused.

use std::time::Instant;

use reedswitch_chess::{Color, GameTree, Move, Position};
use reedswitch_engine::Setting;
use thiserror::Error;

use crate::advice::Question;
use crate::{
    ClockChoice, Ending, LevelChoice, Mode, Preference, Session, Sides, State, Term, Thinker,
};

/// Something that the user wants.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Command {
    /// A person's first game, from this position, at level A1 unless a level is set.
    Open(Position),
    /// A new game, with the person on this side or on the usual one.
    NewGame(Option<Color>),
    /// A new game with every option and preference as at first.
    Reset,
    /// A game from this position. Under a GUI only the board changes.
    SetUp(Position),
    /// Goes on from the end of a game, whose tags, notes and result are kept.
    Load(Box<GameTree>),
    /// Goes on with a saved game, under its clocks and settings.
    Resume(Box<State>),

    /// A move that is not the engine's own choice. [`Move::NONE`] is a pass.
    Play(Move),
    /// Withdraws a resignation, an agreed draw or a fallen flag, or else takes back one move.
    Undo,
    /// Takes back up to this many of the person's moves, with their replies.
    TakeBack(usize),
    /// Replays as many of them.
    Replay(usize),
    /// Takes back exactly this many plies, whoever is then to move.
    TakeBackPlies(usize),
    /// Goes back or forward to the position after this many plies, and pauses there. The game
    /// stays whole, with its result, until another move is made.
    GoTo(usize),

    /// Gives the engine these sides, in this game and the next.
    Seat(Sides),
    /// Has the engine take the side to move, in this game.
    Go,
    /// Ends the search for a move or for advice, which gives its best so far.
    MoveNow,
    /// That, and self-play pauses after the move.
    Interrupt,
    /// Has the engine replace its last move by the best one that it has not tried.
    Next,
    /// Stops the clocks and the engine, or starts them again.
    Pause,
    /// Starts or ends analysis.
    Analyse(bool),
    /// Keeps the clocks and the engine still while the face has no position to show, as when one is
    /// being edited. Another game on the board ends it too.
    Hold(bool),
    /// Takes these moves out of the search of this position.
    Exclude(Vec<Move>),
    /// Brings them back.
    Include(Vec<Move>),

    /// Asks for [`Event::Hint`](crate::Event::Hint).
    Hint,
    /// Asks for [`Event::Expected`](crate::Event::Expected).
    Line,
    /// Asks for [`Event::Judged`](crate::Event::Judged).
    Judge,
    /// The person has had help from elsewhere, so the record lists this game apart.
    NoteHelp,
    /// Offers the engine a draw or accepts its offer, or agrees one between two people.
    OfferDraw,
    /// The person gives up or, between two, the side to move.
    Resign,

    /// Changes an option.
    Set(Setting),
    /// Changes a preference to a value that [`Preference::read`] takes.
    Prefer(&'static Preference, String),
    /// Changes the level.
    Level(LevelChoice),
    /// Starts or ends book practice.
    Practice(bool),
    /// Starts it, with the engine steering into the opening of this name or ECO code.
    PracticeOpening(String),
    /// Gives both sides a clock from now on, in this game and the next, or takes it away.
    Clock(ClockChoice),
    /// One of a GUI's limits.
    Limit(Term),
}

/// Why a command changed nothing.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Refusal {
    #[error("the game is over: {0}")]
    Over(Ending),
    #[error("the computer is thinking")]
    Thinking,
    #[error("that move is illegal")]
    Illegal,
    #[error("in check")]
    PassInCheck,
    #[error("no move to take back")]
    NothingToTakeBack,
    #[error("no move to replay")]
    NothingToReplay,
    #[error("the last move was not the computer's own choice")]
    NotItsMove,
    #[error("it has no other move")]
    NoOtherMove,
    #[error("the game has no such move")]
    NoSuchMove,
    #[error("no move has been made yet")]
    NothingToReview,
    #[error("no opening is called '{0}'")]
    NoSuchOpening(String),
    /// Why an option or a preference stays as it was.
    #[error("{0}")]
    Option(String),
}

impl<T: Thinker> Session<T> {
    pub(crate) fn dispatch(&mut self, command: Command, now: Instant) -> Result<(), Refusal> {
        match command {
            Command::Open(position) => self.open(position, now)?,
            Command::NewGame(person) => self.new_game(person, now),
            Command::Reset => self.reset(now)?,
            Command::SetUp(position) => self.set_up(position, now),
            Command::Load(tree) => self.load(*tree, now),
            Command::Resume(state) => self.resume(*state, now)?,

            Command::Play(mv) => self.play(mv, now)?,
            Command::Undo => self.undo(now)?,
            Command::TakeBack(moves) => self.take_back(moves, now)?,
            Command::Replay(moves) => self.replay(moves, now)?,
            Command::TakeBackPlies(plies) => self.take_back_plies(plies)?,
            Command::GoTo(plies) => self.go_to(plies, now)?,

            Command::Seat(sides) => self.seat(sides, now),
            Command::Go => self.go(now)?,
            Command::MoveNow => self.move_now(now),
            Command::Interrupt => {
                self.pauses_after_move = self.sides == Sides::Both && self.is_thinking();
                self.move_now(now);
            }
            Command::Next => self.try_another()?,
            Command::Pause => {
                self.require_play()?;
                self.set_mode(if self.mode == Mode::Paused { Mode::Playing } else { Mode::Paused });
            }
            Command::Analyse(true) => {
                self.set_sides(Sides::Neither);
                self.set_mode(Mode::Analysing);
            }
            Command::Analyse(false) => {
                self.set_mode(Mode::Playing);
                // They were for this analysis, and a client expects the next to have all moves.
                self.excluded.clear();
            }
            Command::Hold(is_held) => {
                self.abandon_search();
                self.is_held = is_held;
            }
            Command::Exclude(moves) => self.filter(&moves, true),
            Command::Include(moves) => self.filter(&moves, false),

            Command::Hint => {
                self.may_move()?;
                self.advise(Question::Hint, now);
            }
            Command::Line => {
                self.require_play()?;
                self.advise(Question::Line, now);
            }
            Command::Judge => {
                self.may_judge()?;
                self.advise(Question::Score, now);
            }
            Command::NoteHelp => self.card.note_help(),
            Command::OfferDraw => self.offer_draw(now)?,
            Command::Resign => {
                self.require_play()?;
                let loser = self.sides.person().unwrap_or(self.position().turn());
                self.card.note_play(loser);
                self.declare(Ending::Resigned(loser));
            }

            Command::Set(setting) => self.set(&setting, now)?,
            Command::Prefer(preference, text) => {
                let value = preference.read(&text).map_err(Refusal::Option)?;
                self.preferences.set(preference.name, value);
            }
            Command::Level(choice) => self.choose_level(&choice, now)?,
            Command::Practice(is_on) => self.practise(is_on, now)?,
            Command::PracticeOpening(name) => self.practise_opening(name, now)?,
            Command::Clock(choice) => self.choose_clock(choice, now)?,
            Command::Limit(term) => self.terms.set(term, self.game.moves().len()),
        }
        Ok(())
    }

    /// Whether a move would be taken now, so that a face can say why not before it reads one.
    pub fn may_move(&self) -> Result<(), Refusal> {
        self.require_play()?;
        if self.is_arbiter() && self.is_thinking() { Err(Refusal::Thinking) } else { Ok(()) }
    }

    /// A GUI may play on past any ending.
    pub(crate) fn require_play(&self) -> Result<(), Refusal> {
        self.ending().filter(|_| self.is_arbiter()).map_or(Ok(()), |it| Err(Refusal::Over(it)))
    }
}
