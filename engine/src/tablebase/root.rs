//! Keeping to the root moves that hold the best result, with the fifty-move count as it stands.

use reedswitch_chess::{Game, Move, Position};

use super::{Tablebase, Verdict};
use crate::search::FIFTY_MOVES;
use crate::value::Value;

/// The search may choose freely among wins that convert by this count, well clear of rounding.
const SAFE_COUNT: i32 = 90;
/// It does so only if a conversion is this near, where the tables would sacrifice for the sake of it.
const NEAR: i32 = 2;
/// Once it has made no progress for this many plies, the tables lead the way.
const PATIENCE: u16 = 20;

/// What the tables say of a root position.
#[derive(Clone, Copy)]
pub(crate) struct Ruling {
    /// For the side to move; none for a draw.
    pub(crate) value: Option<Value>,
    /// The moves that are left are sure to make progress, so the search need not probe.
    pub(crate) is_complete: bool,
    pub(crate) probes: u64,
}

/// A move's result for the side that makes it.
#[derive(Clone, Copy)]
struct Outlook {
    verdict: Verdict,
    /// From the root to the next capture, pawn move or mate; none without a DTZ table.
    plies: Option<i32>,
}

impl Tablebase {
    /// Takes the worse moves out of `moves`, if the tables know them all.
    pub(crate) fn rule(&self, game: &Game, moves: &mut Vec<Move>) -> Option<Ruling> {
        let root = game.position();
        if !self.covers(root) {
            return None;
        }
        let outlooks: Vec<Outlook> =
            moves.iter().map(|&mv| self.outlook(game, &root.play(mv))).collect::<Option<_>>()?;
        let count = i32::from(root.halfmove_clock());
        let wins = outlooks.iter().filter(|outlook| outlook.verdict == Verdict::Win);
        let is_far = wins.filter_map(|win| win.plies).min().is_none_or(|plies| plies > NEAR);
        let needs_leading = is_far || root.halfmove_clock() >= PATIENCE || has_repeated(game);
        let merit = |outlook: &Outlook| {
            let plies = outlook.plies.unwrap_or(0);
            let is_urgent = count + plies > SAFE_COUNT;
            let haste = match outlook.verdict {
                Verdict::Win | Verdict::SpoiltWin if is_urgent || needs_leading => -plies,
                Verdict::Loss | Verdict::SavedLoss if is_urgent => plies,
                _ => 0,
            };
            (outlook.verdict, haste)
        };
        let best = *outlooks.iter().max_by_key(|outlook| merit(outlook))?;
        let mut merits = outlooks.iter().map(merit);
        moves.retain(|_| merits.next() == Some(merit(&best)));
        let value = match best.verdict {
            Verdict::Win => Some(Value::table_win_in(0)),
            Verdict::Loss => Some(-Value::table_win_in(0)),
            _ => None,
        };
        let is_complete = outlooks.iter().all(|outlook| outlook.plies.is_some());
        Some(Ruling { value, is_complete, probes: outlooks.len() as u64 })
    }

    fn outlook(&self, game: &Game, next: &Position) -> Option<Outlook> {
        let count = i32::from(next.halfmove_clock());
        if next.is_checkmate() {
            return Some(Outlook { verdict: Verdict::Win, plies: Some(0) });
        } else if count >= FIFTY_MOVES as i32 || game.occurrences_of(next) >= 2 {
            return Some(Outlook { verdict: Verdict::Draw, plies: Some(0) });
        }
        let verdict = self.verdict(next)?.reversed();
        let further = if count == 0 { Some(0) } else { self.distance(next).map(i32::abs) };
        let is_too_slow = further.is_some_and(|further| count + further > FIFTY_MOVES as i32);
        let verdict = match verdict {
            Verdict::Win if is_too_slow => Verdict::SpoiltWin,
            Verdict::Loss if is_too_slow => Verdict::SavedLoss,
            _ => verdict,
        };
        Some(Outlook { verdict, plies: further.map(|further| further + 1) })
    }
}

fn has_repeated(game: &Game) -> bool {
    game.repeatable_positions().iter().any(|position| game.occurrences_of(position) > 1)
}
