//! The hand-written evaluation: a weighted sum of features, tapered from middlegame to endgame.

mod classic;
mod endgame;
mod explain;
mod pair;
mod terms;
pub mod tuning;
mod weights;

use bytemuck::Zeroable;
use reedswitch_chess::{Bitboard, Color, Kind, Position, cpu};

pub(crate) use classic::material;
pub(crate) use endgame::hunter;
pub use explain::explain;
use pair::Pair;
use terms::{Tally, Term};

use crate::options::choices;
use crate::score::WinModel;
use crate::value::Value;

choices! {
    /// The tournament evaluation, or the Elite's.
    pub(crate) Style { Modern, Classic }
}

impl Style {
    pub(crate) fn evaluate(self, position: &Position) -> Value {
        match self {
            Self::Modern => evaluate_once(position),
            Self::Classic => classic::evaluate_once(position),
        }
    }

    fn units_per_centipawn(self, position: &Position) -> f64 {
        match self {
            Self::Modern => WinModel::units_per_centipawn(position),
            Self::Classic => 1.0,
        }
    }

    /// How a value is shown.
    pub(crate) fn score(self, value: Value, position: &Position) -> crate::Score {
        crate::Score::from_value(value, self.units_per_centipawn(position))
    }

    /// The value that is shown as this many centipawns.
    pub(crate) fn value(self, centipawns: i32, position: &Position) -> Value {
        const LARGEST: f64 = 25_000.0;
        Value(
            (f64::from(centipawns) * self.units_per_centipawn(position))
                .round()
                .clamp(-LARGEST, LARGEST) as i32,
        )
    }
}

/// The phase with all officers on the board; it falls to 0 as they leave.
const FULL_PHASE: i32 = 24;
const SKELETON_SLOTS: usize = 1 << 14;

/// The weighted sum, for White.
#[derive(Default)]
struct Sum(Pair);

impl Tally for Sum {
    #[inline(always)]
    fn add(&mut self, color: Color, term: Term, index: usize, count: i32) {
        self.0 += weights::WEIGHTS[term.offset() + index] * (count * color.sign());
    }
}

/// The sum of the terms that look at kings and pawns alone, which few moves change.
#[derive(Clone, Copy, Zeroable)]
struct Skeleton {
    check: u32,
    sum: Pair,
    passed_pawns: u64,
}

impl Skeleton {
    /// A position's slot in the cache, and the check that it has there.
    #[inline(always)]
    fn address(position: &Position) -> (usize, u32) {
        let kings = position.king(Color::White).index() << 6 | position.king(Color::Black).index();
        let key = position.pawn_key() ^ (kings as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((key >> 32) as usize % SKELETON_SLOTS, key as u32)
    }
}

/// One thread's evaluator.
#[derive(Zeroable)]
pub(crate) struct Evaluator {
    skeletons: [Skeleton; SKELETON_SLOTS],
}

impl Evaluator {
    /// The value for the side to move. Call it inside `Isa::run`.
    #[inline(always)]
    pub(crate) fn evaluate(&mut self, position: &Position) -> Value {
        if let Some(value) = endgame::hunt_bare_king(position) {
            return Value(value * position.turn().sign());
        }
        let skeleton = self.skeleton(position);
        let mut sum = Sum(skeleton.sum);
        terms::tally_the_rest(position, Bitboard(skeleton.passed_pawns), &mut sum);
        Value::evaluation(taper(position, sum.0) * position.turn().sign())
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, position: &Position) {
        cpu::prefetch(&self.skeletons[Skeleton::address(position).0]);
    }

    #[inline(always)]
    fn skeleton(&mut self, position: &Position) -> Skeleton {
        let (slot, check) = Skeleton::address(position);
        let skeleton = &mut self.skeletons[slot];
        if skeleton.check != check {
            let mut sum = Sum::default();
            let passed_pawns = terms::tally_kings_and_pawns(position, &mut sum).0;
            *skeleton = Skeleton { check, sum: sum.0, passed_pawns };
        }
        *skeleton
    }
}

#[inline(always)]
fn phase(position: &Position) -> i32 {
    let count = |kind| position.kind(kind).len() as i32;
    let minors = count(Kind::Knight) + count(Kind::Bishop);
    (minors + 2 * count(Kind::Rook) + 4 * count(Kind::Queen)).min(FULL_PHASE)
}

/// Blends the two halves of a sum by the phase, and shrinks it where the lead is hard to convert.
#[inline(always)]
fn taper(position: &Position, sum: Pair) -> i32 {
    let phase = phase(position);
    let blend = sum.middlegame() * phase + sum.endgame() * (FULL_PHASE - phase);
    let leader = if blend > 0 { Color::White } else { Color::Black };
    blend * endgame::winnability(position, leader) / (FULL_PHASE * endgame::FULLY_WINNABLE)
}

/// The value of a position for the side to move, without a cache to set up.
pub(crate) fn evaluate_once(position: &Position) -> Value {
    let for_white = endgame::hunt_bare_king(position).unwrap_or_else(|| {
        let mut sum = Sum::default();
        terms::tally_all(position, &mut sum);
        taper(position, sum.0)
    });
    Value::evaluation(for_white * position.turn().sign())
}

#[cfg(test)]
pub(crate) mod tests {
    use reedswitch_chess::{Piece, Setup, Square};

    use super::*;

    /// The positions of some seeded random games.
    pub(crate) fn random_positions(games: usize) -> Vec<Position> {
        let mut rng = fastrand::Rng::with_seed(1983);
        let mut positions = Vec::new();
        for _ in 0..games {
            let step = |position: &Position| {
                rng.choice(position.legal_moves().to_vec()).map(|mv| position.play(mv))
            };
            positions.extend(std::iter::successors(Some(Position::default()), step).take(300));
        }
        positions
    }

    fn transformed(position: &Position, swap_colors: bool) -> Position {
        let flip = |piece: Piece| Piece {
            color: if swap_colors { !piece.color } else { piece.color },
            ..piece
        };
        let source = |index| Square::from_index(index ^ if swap_colors { 56 } else { 7 });
        let board = std::array::from_fn(|index| position.piece_on(source(index)).map(flip));
        let turn = if swap_colors { !position.turn() } else { position.turn() };
        Position::from_setup(&Setup { board, turn, ..Setup::default() }).unwrap()
    }

    #[test]
    fn neither_colour_nor_wing_is_favoured_and_the_cache_changes_nothing() {
        let mut evaluator = bytemuck::zeroed_box::<Evaluator>();
        for position in random_positions(40) {
            let value = evaluate_once(&position);
            assert_eq!(evaluator.evaluate(&position), value, "{position:?}");
            assert_eq!(evaluate_once(&transformed(&position, true)), value, "{position:?}");
            assert_eq!(evaluate_once(&transformed(&position, false)), value, "{position:?}");
        }
    }

    #[test]
    fn fifteen_queens_do_not_overflow() {
        let position = Position::from_fen("kn6/pp6/8/8/8/8/KQQQQQQQ/QQQQQQQQ w").unwrap();
        assert!((10_000..31_000).contains(&evaluate_once(&position).0));
    }
}
