//! The evaluation of the Classic style: the Elite's piece values, and under one pawn for the rest.

use bytemuck::Zeroable;
use reedswitch_chess::{Color, Kind, Position};

use super::pair::Pair;
use super::terms::{self, Tally, Term};
use super::{FULL_PHASE, Sum, endgame, phase};
use crate::value::Value;

const LARGEST_POSITIONAL: i32 = 99;
/// A positional lead of this many of the hand-written evaluation's units earns half the largest.
const HALF_WAY: i32 = 130;

#[inline(always)]
pub(crate) fn material(position: &Position, color: Color) -> i32 {
    let lead = |kind: Kind| {
        kind.value()
            * (position.pieces(color, kind).len() as i32
                - position.pieces(!color, kind).len() as i32)
    };
    lead(Kind::Pawn)
        + lead(Kind::Knight)
        + lead(Kind::Bishop)
        + lead(Kind::Rook)
        + lead(Kind::Queen)
}

/// The value in centipawns for the side to move. The positional part is the cheap terms of the
/// hand-written evaluation, squeezed; `skeleton` is the sum of those for kings and pawns.
#[inline(always)]
fn evaluate(position: &Position, skeleton: impl FnOnce() -> Sum) -> Value {
    let positional = if let Some(hunter) = endgame::hunter(position) {
        let (progress, complete) = endgame::progress_of_hunt(position, hunter);
        hunter.sign() * LARGEST_POSITIONAL * progress / complete
    } else {
        let mut sum = skeleton();
        for color in Color::ALL {
            sum.add(
                color,
                Term::Material,
                Kind::Pawn as usize,
                -(position.pieces(color, Kind::Pawn).len() as i32),
            );
        }
        terms::tally_placement(position, &mut sum);
        let phase = phase(position);
        let lead = sum.0.middlegame() * phase + sum.0.endgame() * (FULL_PHASE - phase);
        LARGEST_POSITIONAL * lead / (lead.abs() + HALF_WAY * FULL_PHASE)
    };
    Value((material(position, Color::White) + positional) * position.turn().sign())
}

#[inline(always)]
fn skeleton(position: &Position) -> Sum {
    let mut sum = Sum::default();
    terms::tally_kings_and_pawns(position, &mut sum);
    sum
}

/// One thread's evaluator. It remembers the terms for kings and pawns, which few moves change.
#[derive(Zeroable)]
pub(crate) struct Classic {
    skeletons: [(u32, Pair); 1 << 14],
}

impl Classic {
    pub(crate) fn evaluate_once(position: &Position) -> Value {
        evaluate(position, || skeleton(position))
    }

    /// Call it inside `Isa::run`.
    #[inline(always)]
    pub(crate) fn evaluate(&mut self, position: &Position) -> Value {
        evaluate(
            position,
            #[inline(always)]
            || self.skeleton(position),
        )
    }

    #[inline(always)]
    fn skeleton(&mut self, position: &Position) -> Sum {
        let kings = position.king(Color::White).index() << 6 | position.king(Color::Black).index();
        let key = position.pawn_key() ^ (kings as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let (check, sum) = &mut self.skeletons[(key >> 32) as usize % self.skeletons.len()];
        if *check != key as u32 {
            (*check, *sum) = (key as u32, skeleton(position).0);
        }
        Sum(*sum)
    }
}

#[test]
fn position_is_worth_less_than_a_pawn() {
    let mut classic = bytemuck::zeroed_box::<Classic>();
    let mut largest = 0;
    for position in super::tests::random_positions(40) {
        let value = classic.evaluate(&position);
        assert_eq!(value, Classic::evaluate_once(&position));
        largest = largest.max((value.0 - material(&position, position.turn())).abs());
    }
    assert!((50..100).contains(&largest), "{largest}");
}
