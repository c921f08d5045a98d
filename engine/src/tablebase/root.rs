//! Ranking the root's moves by their results, with the fifty-move count as it stands.

use reedswitch_chess::{Game, Move, Position};

use super::{Tablebase, Verdict};
use crate::search::{FIFTY_MOVES, RootMoves};
use crate::value::Value;

/// The search may choose freely among wins that convert by this count, well clear of rounding.
const SAFE_COUNT: i32 = 90;
/// It does so only if a conversion is this near, where the tables would sacrifice for the sake of it.
const NEAR: i32 = 2;
/// Once it has made no progress for this many plies, the tables lead the way.
const PATIENCE: u16 = 20;

/// What the tables say of each move of a root position.
pub(crate) struct Ruling {
    outlooks: Vec<(Move, Outlook)>,
    count: i32,
    /// Left to itself among the winning moves, the search might never get on.
    needs_leading: bool,
    /// The positions that were found in Syzygy tables.
    pub(crate) probes: u64,
}

/// A move's result for the side that makes it.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    pub(super) verdict: Verdict,
    /// From the root to the next capture, pawn move or mate; none without a DTZ table.
    pub(super) plies: Option<i32>,
    /// From the root to mate, where that is known and sure to beat the fifty-move rule.
    pub(super) mate: Option<usize>,
}

impl Outlook {
    pub(super) const DRAW: Self = Self { verdict: Verdict::Draw, plies: Some(0), mate: None };
    const MATE: Self = Self { verdict: Verdict::Win, plies: Some(0), mate: Some(1) };

    /// None for a draw.
    fn value(self) -> Option<Value> {
        let win = self.mate.map_or(Value::table_win_in(0), Value::mate_in);
        match self.verdict {
            Verdict::Win => Some(win),
            Verdict::Loss => Some(-win),
            _ => None,
        }
    }
}

impl Ruling {
    /// None unless `judge` knows the position after each move that does not end the game.
    pub(super) fn new(
        game: &Game,
        moves: &RootMoves,
        judge: impl Fn(&Position) -> Option<Outlook>,
    ) -> Option<Self> {
        let root = game.position();
        let outlook = |mv| match root.play(mv) {
            next if next.is_checkmate() => Some(Outlook::MATE),
            next if game.occurrences_of(&next) >= 2 => Some(Outlook::DRAW),
            next => judge(&next),
        };
        let outlooks: Vec<_> =
            moves.iter().map(|it| Some((it.mv, outlook(it.mv)?))).collect::<Option<_>>()?;
        let wins = outlooks.iter().filter(|(_, outlook)| outlook.verdict == Verdict::Win);
        let is_far = wins.filter_map(|(_, win)| win.plies).min().is_none_or(|plies| plies > NEAR);
        let needs_leading = is_far || root.halfmove_clock() >= PATIENCE || has_repeated(game);
        Some(Self { outlooks, count: root.halfmove_clock().into(), needs_leading, probes: 0 })
    }

    /// Whether the best moves are sure to make progress, so that the search need not probe.
    pub(crate) fn is_complete(&self) -> bool {
        self.outlooks.iter().all(|(_, outlook)| outlook.plies.is_some())
    }

    /// Sorts the moves into tiers, and keeps the tiers that it takes to fill this many `lines`.
    pub(crate) fn apply(&self, moves: &mut RootMoves, lines: usize, draw: Value) {
        for &(mv, outlook) in &self.outlooks {
            let Some(index) = moves.index_of(mv) else { continue };
            let is_better =
                |(_, other): &&(Move, Outlook)| self.merit(*other) > self.merit(outlook);
            moves[index].tier = self.outlooks.iter().filter(is_better).count();
            moves[index].known = Some(outlook.value().unwrap_or(draw));
        }
        moves.keep_tiers_below(lines);
    }

    fn merit(&self, outlook: Outlook) -> (Verdict, Option<Value>, i32) {
        let plies = outlook.plies.unwrap_or(0);
        let is_urgent = self.count + plies > SAFE_COUNT;
        let haste = match outlook.verdict {
            Verdict::Win | Verdict::SpoiltWin if is_urgent || self.needs_leading => -plies,
            Verdict::Loss | Verdict::SavedLoss if is_urgent => plies,
            _ => 0,
        };
        (outlook.verdict, outlook.value(), haste)
    }
}

fn has_repeated(game: &Game) -> bool {
    game.repeatable_positions().iter().any(|position| game.occurrences_of(position) > 1)
}

impl Tablebase {
    /// None unless the tables know all the moves.
    pub(crate) fn rule(&self, game: &Game, moves: &RootMoves) -> Option<Ruling> {
        if !self.covers(game.position()) {
            return None;
        }
        let ruling = Ruling::new(game, moves, |next| self.outlook(next))?;
        Some(Ruling { probes: moves.len() as u64, ..ruling })
    }

    fn outlook(&self, next: &Position) -> Option<Outlook> {
        let count = i32::from(next.halfmove_clock());
        let is_late =
            |further| self.probing.heeds_fifty_moves && count + further > FIFTY_MOVES as i32;
        if is_late(1) {
            return Some(Outlook::DRAW);
        }
        let verdict = self.verdict(next)?.reversed();
        let further = if count == 0 { Some(0) } else { self.distance(next).map(i32::abs) };
        // Where rounding leaves it open, no result is claimed; the move still ranks by its distance.
        let may_be_late = further.is_some_and(|further| {
            is_late(further) || (is_late(further + 1) && self.may_be_rounded(next))
        });
        Some(Outlook {
            verdict: if may_be_late { verdict.spoilt() } else { verdict },
            plies: further.map(|further| further + 1),
            mate: None,
        })
    }
}
