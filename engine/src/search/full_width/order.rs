//! Move ordering in the full-width search. It changes the time, never the value.

use reedswitch_chess::{Bitboard, Kind, Move, MoveSet, Position, attacks};

use crate::search::batch::Batch;
use crate::value::MAX_PLY;

/// History stays below the killers, which stay below the captures that lose nothing.
const HISTORY_LIMIT: i32 = 1 << 14;
const KILLER: i32 = 2 * HISTORY_LIMIT;

pub(super) struct Ordering {
    /// Killer moves: the last two quiet moves that caused a beta cutoff at each ply.
    killers: [[Move; 2]; MAX_PLY],
    /// The history heuristic, by side, kind and target: how much quiet moves like this have refuted.
    history: [[[i32; 64]; 6]; 2],
}

/// MVV-LVA: most valuable victim first, then least valuable attacker.
#[inline(always)]
pub(super) fn by_victim(position: &Position, mv: Move) -> i32 {
    position.material_gain(mv) - position.mover(mv) as i32
}

impl Ordering {
    pub(super) fn new() -> Self {
        Self { killers: [[Move::NONE; 2]; _], history: [[[0; 64]; 6]; 2] }
    }

    /// Adds the quiet moves to a batch that holds the losing captures, and scores them all.
    #[inline(always)]
    pub(super) fn add_quiet_moves(&self, position: &Position, ply: usize, batch: &mut Batch) {
        let threats = position.threats();
        position.for_each_move_given(threats, MoveSet::Quiet, |mv| batch.moves.push(mv));
        let ([first, second], history) = (self.killers[ply], &self.history[position.turn()]);
        batch.score(
            #[inline(always)]
            |mv| {
                let danger = i32::from(threats.has(mv.to())) - i32::from(threats.has(mv.from()));
                let killer = 2 * i32::from(mv == first) + i32::from(mv == second);
                history[position.mover(mv)][mv.to()] + KILLER * killer - danger * HISTORY_LIMIT / 4
            },
        );
    }

    /// History bonus or malus, with gravity: a quiet move has caused a beta cutoff, or failed to.
    #[inline(always)]
    pub(super) fn teach(
        &mut self,
        position: &Position,
        mv: Move,
        ply: usize,
        depth: u8,
        has_refuted: bool,
    ) {
        let size = (32 * i32::from(depth).pow(2)).min(HISTORY_LIMIT / 4);
        let entry = &mut self.history[position.turn()][position.mover(mv)][mv.to()];
        *entry += if has_refuted { size } else { -size } - *entry * size / HISTORY_LIMIT;
        if has_refuted && self.killers[ply][0] != mv {
            self.killers[ply] = [mv, self.killers[ply][0]];
        }
    }
}

/// Lists the quiet moves that may give check: all that do, and a few that do not.
#[inline(always)]
pub(super) fn list_likely_checks(position: &Position, batch: &mut Batch) {
    let (us, occupied) = (position.turn(), position.occupied());
    let king = position.king(!us);
    let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
    let direct = [
        attacks::pawn(!us, king),
        attacks::knight(king),
        diagonal,
        straight,
        diagonal | straight,
        Bitboard::EMPTY,
    ];
    let aimed = (attacks::diagonals(king) & position.diagonal_sliders())
        | (attacks::straights(king) & position.straight_sliders());
    let mut screens = Bitboard::EMPTY;
    for slider in aimed & position.side(us) {
        let blockers = attacks::between(king, slider) & occupied;
        screens |= if blockers.several() { Bitboard::EMPTY } else { blockers };
    }
    position.for_each_move(
        MoveSet::Quiet,
        #[inline(always)]
        |mv| {
            let kind = position.mover(mv);
            if direct[kind].has(mv.to())
                || screens.has(mv.from())
                || (kind == Kind::King && mv.castling().is_some())
            {
                batch.moves.push(mv);
            }
        },
    );
}
