//! History heuristics: what has refuted other positions, as a guide to ordering, pruning and
//! reducing moves.

use bytemuck::Zeroable;
use reedswitch_chess::{Bitboard, Color, Kind, Move, Position, Square};

use super::params as p;

const LIMIT: i32 = 16_384;

/// History gravity: moves an entry towards ±`limit`, by less the nearer it is, so that old lessons
/// fade.
#[inline(always)]
pub(super) fn nudge(entry: &mut i16, bonus: i32, limit: i32) {
    *entry += (bonus - i32::from(*entry) * bonus.abs() / limit) as i16;
}

#[inline(always)]
pub(super) fn bonus(depth: i32) -> i32 {
    (p::bonus_per_ply() * depth - p::bonus_offset()).min(p::bonus_limit())
}

#[inline(always)]
pub(super) fn malus(depth: i32) -> i32 {
    -(p::malus_per_ply() * depth - p::malus_offset()).min(p::malus_limit())
}

/// A man arriving on a square: what makes moves in different positions alike.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Arrival(u16);

impl Arrival {
    const COUNT: usize = 2 * 6 * 64;
    /// Stands for a pass and for the time before the root: no white pawn arrives on a1.
    pub(super) const NONE: Self = Self(0);

    #[inline(always)]
    pub(super) fn new(color: Color, kind: Kind, square: Square) -> Self {
        Self(((color as usize * 6 + kind as usize) * 64 + square.index()) as u16)
    }

    #[inline(always)]
    pub(super) fn of(position: &Position, mv: Move) -> Self {
        Self::new(position.turn(), position.mover(mv), mv.to())
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        usize::from(self.0).min(Self::COUNT - 1)
    }
}

/// The circumstances in which a quiet move is played.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    /// The squares that the opponent attacks.
    pub(super) threats: Bitboard,
    /// The moves of one, two and four plies ago.
    pub(super) earlier: [Arrival; 3],
}

#[derive(Zeroable)]
pub(super) struct History {
    /// Butterfly history: by side, by threats on the move's two squares, and by those squares.
    butterfly: [[[i16; 64 * 64]; 4]; 2],
    /// Continuation history (countermove and follow-up): by an earlier move, then by this one.
    continuation: [[i16; Arrival::COUNT]; Arrival::COUNT],
    /// Capture history: by the move, then by its victim; a king stands for none.
    noisy: [[i16; 6]; Arrival::COUNT],
}

#[inline(always)]
fn quiet_index(threats: Bitboard, mv: Move) -> (usize, usize) {
    let danger = 2 * usize::from(threats.has(mv.from())) + usize::from(threats.has(mv.to()));
    (danger, usize::from(mv.to_bits()) % (64 * 64))
}

/// The rows that apply to the quiet moves of one node, looked up once for them all.
#[derive(Clone, Copy)]
pub(super) struct QuietHistory<'h> {
    threats: Bitboard,
    butterfly: &'h [[i16; 64 * 64]; 4],
    continuations: [&'h [i16; Arrival::COUNT / 2]; 3],
}

impl QuietHistory<'_> {
    #[inline(always)]
    pub(super) fn of(self, mover: Kind, mv: Move) -> i32 {
        let (danger, squares) = quiet_index(self.threats, mv);
        let arrival = mover as usize * 64 + mv.to().index();
        let after = |back: usize| i32::from(self.continuations[back][arrival]);
        i32::from(self.butterfly[danger][squares]) + after(0) + after(1) + after(2) / 2
    }
}

impl History {
    /// Between searches: the butterfly history knows least of its positions, so it dates soonest.
    pub(super) fn age(&mut self) {
        for entry in self.butterfly.as_flattened_mut().as_flattened_mut() {
            *entry -= *entry / 4;
        }
    }

    #[inline(always)]
    pub(super) fn quiets(&self, turn: Color, context: &Context) -> QuietHistory<'_> {
        let after = |back: usize| {
            &self.continuation[context.earlier[back].index()].as_chunks().0[turn as usize]
        };
        QuietHistory {
            threats: context.threats,
            butterfly: &self.butterfly[turn],
            continuations: [after(0), after(1), after(2)],
        }
    }

    #[inline(always)]
    pub(super) fn noisy(&self, position: &Position, mv: Move) -> i32 {
        let victim = position.victim(mv).unwrap_or(Kind::King);
        i32::from(self.noisy[Arrival::of(position, mv).index()][victim])
    }

    #[inline(always)]
    pub(super) fn teach_quiet(
        &mut self,
        position: &Position,
        context: &Context,
        mv: Move,
        bonus: i32,
    ) {
        self.teach_butterfly(position.turn(), context.threats, mv, bonus);
        self.teach_continuation(context, Arrival::of(position, mv), bonus);
    }

    #[inline(always)]
    pub(super) fn teach_butterfly(
        &mut self,
        color: Color,
        threats: Bitboard,
        mv: Move,
        bonus: i32,
    ) {
        let (danger, squares) = quiet_index(threats, mv);
        nudge(&mut self.butterfly[color][danger][squares], bonus, LIMIT);
    }

    #[inline(always)]
    pub(super) fn teach_continuation(&mut self, context: &Context, arrival: Arrival, bonus: i32) {
        for earlier in context.earlier {
            if earlier != Arrival::NONE {
                nudge(&mut self.continuation[earlier.index()][arrival.index()], bonus, LIMIT);
            }
        }
    }

    #[inline(always)]
    pub(super) fn teach_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        let victim = position.victim(mv).unwrap_or(Kind::King);
        nudge(&mut self.noisy[Arrival::of(position, mv).index()][victim], bonus, LIMIT);
    }
}
