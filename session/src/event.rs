//! What a session tells its face.

use reedswitch_book::Opening;
use reedswitch_chess::{Color, Move, Position};
use reedswitch_engine::{Decision, Line, Score};

use crate::Ending;

/// Something that has happened. The session already shows its outcome.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A move was made.
    Moved {
        /// The position in which it was made.
        before: Box<Position>,
        /// [`Move::NONE`] is a pass.
        mv: Move,
        /// If it was the engine's own choice.
        decision: Option<Box<Decision>>,
    },
    /// These moves, from the position now on the board, were taken back.
    TookBack(Vec<Move>),
    /// The game's last plies, this many, were replayed.
    Replayed(usize),
    /// The board shows another moment of the game.
    WentTo,
    /// A game that was ended off the board goes on.
    Reopened,
    /// So that the game can go on, the clock whose flag fell no longer counts down.
    FlagRaised(Color),
    /// The game is over or, under a GUI, the engine claims that it is.
    Ended(Ending),

    /// The engine's line.
    Thinking {
        /// From the present position or, while it ponders, from the one after `ponder_move`.
        line: Box<Line>,
        /// The move that it expects of the opponent.
        ponder_move: Option<Move>,
    },
    /// The search turns to another move.
    Examining {
        /// The move.
        mv: Move,
        /// Its place in this iteration, counted from 1.
        number: usize,
    },
    /// The mate solver has no further key, so its last one is on the board again.
    NoOtherKey,

    /// A good move, if there is any.
    Hint(Option<Move>),
    /// The play that the engine expects from the present position.
    Expected(Vec<Move>),
    /// The score of the present position, at full strength.
    Judged {
        /// For White.
        score: Score,
        /// The plies searched.
        depth: u32,
    },
    /// The engine would have a draw. A GUI decides whether that accepts an offer or claims one.
    DrawOffered,
    /// The engine plays on.
    DrawDeclined,
    /// In practice, the last move is none of those that the book knows.
    LeftBook {
        /// The position in which it was made.
        before: Box<Position>,
        /// The book's moves there.
        known: Vec<Move>,
    },
    /// In practice, the last move was the book's last.
    EndOfBook,
    /// The last move leaves the way to the opening that is being practised.
    LeftOpening {
        /// The position in which it was made.
        before: Box<Position>,
        /// The usual moves there.
        known: Vec<Move>,
    },
    /// The last move has reached that opening.
    ReachedOpening(Opening),

    /// Words of the engine's for the user.
    Notice(String),
    /// Why a saved setting could not be brought back.
    SettingLost(String),
}
