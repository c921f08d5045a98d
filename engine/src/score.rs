//! Scores as users see them, and the chances of winning behind them.

use std::fmt;

use reedswitch_chess::{Kind, Position};

use crate::value::Value;

/// A judgement for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// +100 is about an even chance of winning.
    Centipawns(i32),
    /// Mate in this many moves: by the side to move if positive, against it if not.
    Mate(i32),
}

/// Whether a score is the value or only a limit to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The value is at most this.
    Upper = 1,
    /// The value is at least this.
    Lower = 2,
    /// The value is this.
    Exact = 3,
}

impl Bound {
    /// The bound in the lowest two bits.
    #[inline(always)]
    pub(crate) fn from_bits(bits: u64) -> Option<Self> {
        match bits & 3 {
            0 => None,
            1 => Some(Self::Upper),
            2 => Some(Self::Lower),
            _ => Some(Self::Exact),
        }
    }

    /// What a search within a window has shown about its result.
    #[inline(always)]
    pub(crate) fn of(value: Value, alpha: Value, beta: Value) -> Self {
        if value >= beta {
            Self::Lower
        } else if value > alpha {
            Self::Exact
        } else {
            Self::Upper
        }
    }

    /// Whether a value with this bound settles on which side of `threshold` the truth lies.
    #[inline(always)]
    pub(crate) fn settles(self, value: Value, threshold: Value) -> bool {
        self != if value >= threshold { Self::Upper } else { Self::Lower }
    }
}

/// The chance of winning is a logistic curve in the search's value. Its midpoint and its spread
/// each run linearly from a bare board to a full one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WinModel {
    /// The value that wins half its games.
    pub midpoint: [f64; 2],
    /// The change in value that multiplies the odds by e.
    pub spread: [f64; 2],
}

impl WinModel {
    /// Fitted to our own games by `reedswitch-train wdl`.
    pub const FITTED: Self = Self { midpoint: [304.0, 103.0], spread: [80.0, 120.0] };

    /// How full the board is, from 0 to 1.
    pub fn fullness(position: &Position) -> f64 {
        const AT_THE_START: f64 = 7800.0;
        let worth = |kind: Kind| kind.value() * position.kind(kind).len() as i32;
        (f64::from(Kind::ALL.into_iter().map(worth).sum::<i32>()) / AT_THE_START).min(1.0)
    }

    /// The chance that a side with this value wins.
    pub fn chance(&self, value: f64, fullness: f64) -> f64 {
        let distance = blend(self.midpoint, fullness) - value;
        1.0 / (1.0 + (distance / blend(self.spread, fullness)).exp())
    }

    /// The units of value in one centipawn of score.
    pub(crate) fn units_per_centipawn(position: &Position) -> f64 {
        blend(Self::FITTED.midpoint, Self::fullness(position)) / 100.0
    }
}

fn blend([bare, full]: [f64; 2], fullness: f64) -> f64 {
    bare + (full - bare) * fullness
}

impl Score {
    /// How a win in the tablebases is shown, less one for each ply until they are reached.
    const TABLE_WIN: i32 = 20_000;

    pub(crate) fn from_value(value: Value, units_per_centipawn: f64) -> Self {
        match value.plies_to_mate() {
            Some(plies) => Self::Mate(value.0.signum() * plies.div_ceil(2) as i32),
            None if value.is_decisive() => {
                let plies = Value::table_win_in(0).0 - value.0.abs();
                Self::Centipawns(value.0.signum() * (Self::TABLE_WIN - plies))
            }
            None => Self::Centipawns((f64::from(value.0) / units_per_centipawn).round() as i32),
        }
    }

    /// The wins, draws and losses to expect from a position in a thousand games.
    pub fn wdl(self, position: &Position) -> [u32; 3] {
        let per_mille = |sign: i32| match self {
            Self::Mate(moves) => 1000 * u32::from((moves > 0) == (sign > 0)),
            Self::Centipawns(centipawns) => {
                let value = f64::from(sign * centipawns) * WinModel::units_per_centipawn(position);
                (1000.0 * WinModel::FITTED.chance(value, WinModel::fullness(position))).round()
                    as u32
            }
        };
        let (wins, losses) = (per_mille(1), per_mille(-1));
        [wins, 1000_u32.saturating_sub(wins + losses), losses]
    }
}

impl fmt::Display for Score {
    /// `+0.35` in pawns, or `#3` and `#-3` for mates.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&match *self {
            Self::Centipawns(centipawns) => format!("{:+.2}", f64::from(centipawns) / 100.0),
            Self::Mate(moves) => format!("#{moves}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hundred_centipawns_win_half_the_games() {
        for fen in [&Position::default().fen(), "4k3/pp3r2/8/8/8/8/PP3R2/4K3 w"] {
            let position = Position::from_fen(fen).unwrap();
            assert_eq!(Score::Centipawns(100).wdl(&position)[0], 500);
            assert_eq!(Score::Centipawns(-100).wdl(&position)[2], 500);
            assert_eq!(Score::Mate(0).wdl(&position), [0, 0, 1000]);
        }
    }

    #[test]
    fn mates_count_moves() {
        assert_eq!(Score::from_value(Value::mate_in(3), 1.0), Score::Mate(2));
        assert_eq!(Score::from_value(Value::mated_in(4), 1.0), Score::Mate(-2));
    }
}
