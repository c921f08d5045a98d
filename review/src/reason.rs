//! Why a move is bad, in plain words.

use std::fmt;

use reedswitch_chess::{Game, Kind, Move, Outcome};
use reedswitch_engine::Score;

use crate::MoveReview;
use crate::material::{Trade, is_fork};

/// A mate this short is worth a word even where the move played wins as well.
const SHORT_MATE: i32 = 3;

/// What is plainly wrong with a move. It displays as `allows mate in 3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Reason {
    /// In this many moves.
    AllowsMate(i32),
    MissesMate(i32),
    AllowsDraw(Outcome),
    AllowsPromotion,
    /// A man, for nothing but pawns or `in_return` for a lesser piece.
    Loses {
        man: Kind,
        in_return: Option<Kind>,
        to_fork: bool,
    },
    /// The best line would have won a man, likewise.
    MissesWinning {
        man: Kind,
        in_return: Option<Kind>,
        by_fork: bool,
    },
    LeavesBook,
}

impl Reason {
    /// `game` ends before the move, and is given back as it was.
    pub(crate) fn find(judged: &MoveReview, game: &mut Game, leaves_book: bool) -> Option<Self> {
        let (best, played) = (judged.best.score, judged.played.score);
        let missed_mate = match (best, played) {
            (_, Score::Mate(1..)) => None,
            (Score::Mate(moves @ 1..), _) if judged.mv.is_some() => Some(moves),
            _ => None,
        };
        if judged.verdict.is_none() {
            return missed_mate.filter(|&moves| moves <= SHORT_MATE).map(Self::MissesMate);
        }
        if let Score::Mate(moves @ ..0) = played {
            return Some(Self::AllowsMate(-moves));
        }
        let is_level = played == Score::Centipawns(0);
        let draw = is_level.then(|| draw_in(game, &judged.played.line)).flatten();
        (draw.map(Self::AllowsDraw))
            .or(missed_mate.map(Self::MissesMate))
            .or_else(|| Self::material(judged))
            .or(leaves_book.then_some(Self::LeavesBook))
    }

    /// Material is named only if it accounts for the fall of the score: not a pawn when the game is
    /// gone, nor a queen that is given up for an attack.
    fn material(judged: &MoveReview) -> Option<Self> {
        const FACTOR: i32 = 3;
        let MoveReview { position, best, played, .. } = judged;
        let ours = Trade::of(position, &best.line);
        let theirs = Trade::of(position, &played.line).reversed();
        let (gap, fall) = (ours.balance + theirs.balance, best.worth() - played.worth());
        if gap <= 0 || gap > FACTOR * fall {
            return None;
        }
        let explains = |&(man, _): &(Kind, _)| man != Kind::Pawn || fall <= FACTOR * gap;
        let loses = theirs.gain().filter(explains).map(|(man, in_return)| {
            let to_fork = is_fork(&position.play(judged.mv), &played.line[1..], man);
            Self::Loses { man, in_return, to_fork }
        });
        let loses = if theirs.queens() { Some(Self::AllowsPromotion) } else { loses };
        let is_missed = |&(man, _): &(Kind, _)| !theirs.gives_up(man);
        let misses = ours.gain().filter(explains).filter(is_missed).map(|(man, in_return)| {
            Self::MissesWinning { man, in_return, by_fork: is_fork(position, &best.line, man) }
        });
        // The lesser of the two is named only if it is more than a pawn.
        let (greater, lesser) =
            if theirs.balance >= ours.balance { (loses, misses) } else { (misses, loses) };
        greater.or(lesser.filter(|_| theirs.balance.min(ours.balance) > Kind::Pawn.value()))
    }
}

/// The draw in which a line ends by the rules, if it does.
fn draw_in(game: &mut Game, line: &[Move]) -> Option<Outcome> {
    let (&mv, rest) = line.split_first().filter(|(mv, _)| mv.is_some())?;
    game.play(mv);
    let outcome = game.outcome().or_else(|| draw_in(game, rest));
    game.undo();
    outcome.filter(|&outcome| outcome != Outcome::Checkmate)
}

fn booty(man: Kind, in_return: Option<Kind>) -> String {
    match (man, in_return) {
        (Kind::Pawn, _) => "a pawn".to_owned(),
        (Kind::Rook, Some(_)) => "the exchange".to_owned(),
        (_, Some(lesser)) => format!("the {man} for a {lesser}"),
        (_, None) => format!("the {man}"),
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::AllowsMate(moves) => write!(f, "allows mate in {moves}"),
            Self::MissesMate(moves) => write!(f, "misses mate in {moves}"),
            Self::AllowsDraw(Outcome::Stalemate) => write!(f, "allows stalemate"),
            Self::AllowsDraw(outcome) => write!(f, "allows a draw by {outcome}"),
            Self::AllowsPromotion => write!(f, "lets a pawn queen"),
            Self::Loses { man, in_return, to_fork } => {
                let how = if to_fork { " to a fork" } else { "" };
                write!(f, "loses {}{how}", booty(man, in_return))
            }
            Self::MissesWinning { man, in_return, by_fork } => {
                let how = if by_fork { "a fork that wins" } else { "winning" };
                write!(f, "misses {how} {}", booty(man, in_return))
            }
            Self::LeavesBook => write!(f, "leaves the book"),
        }
    }
}
