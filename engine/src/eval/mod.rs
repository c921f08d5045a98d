//! The evaluations. The network plays tournaments. The hand-written one, a weighted sum of features
//! tapered from middlegame to endgame, is its first teacher and the basis of the Classic style.

mod classic;
mod endgame;
mod explain;
pub(crate) mod fortress;
pub mod network;
mod pair;
mod terms;
pub mod tuning;
mod weights;

use reedswitch_chess::{Color, Kind, Position};

pub(crate) use classic::{Classic, material};
pub(crate) use endgame::hunter;
pub(crate) use explain::explain;
use network::Network;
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
    pub(crate) fn evaluate(self, network: &Network, position: &Position) -> Value {
        match self {
            Self::Modern => network.evaluate(position),
            Self::Classic => Classic::evaluate_once(position),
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

/// One thread's state for evaluating along a line, in either style.
#[derive(bytemuck::Zeroable)]
pub(crate) struct Evaluators {
    pub(crate) modern: network::Accumulators,
    pub(crate) classic: Classic,
}

/// The phase with all officers on the board; it falls to 0 as they leave.
const FULL_PHASE: i32 = 24;

/// The weighted sum, for White.
#[derive(Default)]
struct Sum(Pair);

impl Tally for Sum {
    #[inline(always)]
    fn add(&mut self, color: Color, term: Term, index: usize, count: i32) {
        self.0 += weights::WEIGHTS[term.offset() + index] * (count * color.sign());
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

/// The hand-written value for the side to move.
#[inline(always)]
fn by_hand(position: &Position) -> Value {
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
    fn neither_colour_nor_wing_is_favoured() {
        let network = Network::built_in();
        let values = |position: &Position| (by_hand(position), network.evaluate(position));
        for position in random_positions(40) {
            assert_eq!(values(&transformed(&position, true)), values(&position), "{position:?}");
            assert_eq!(values(&transformed(&position, false)), values(&position), "{position:?}");
        }
    }

    #[test]
    fn fifteen_queens_do_not_overflow() {
        let position = Position::from_fen("kn6/pp6/8/8/8/8/KQQQQQQQ/QQQQQQQQ w").unwrap();
        assert!((10_000..31_000).contains(&by_hand(&position).0));
        assert!(Network::built_in().evaluate(&position).0 > 1000);
    }
}
