//! Correction history: how far searches have found the evaluation to be off in positions with a
//! feature in common.

use bytemuck::Zeroable;
use reedswitch_chess::{Color, Kind, Position, cpu};

use super::history::{Arrival, nudge};
use super::params as p;

const INDEX_BITS: u32 = 14;
/// For both sides to move.
const ENTRIES: usize = 2 << INDEX_BITS;
const FEATURES: usize = 6;
/// An entry counts in this fraction of a unit of evaluation.
const GRAIN: i32 = 128;
const LIMIT: i32 = 128 * GRAIN;
/// The share of an error, times the depth, that one lesson moves an entry by: in grains.
const LEARNING_RATE: i32 = 2;
const LARGEST_LESSON: i32 = LIMIT / 4;

/// The entries that apply to one position.
#[derive(Clone, Copy, Default)]
pub(super) struct CorrectionKeys([u16; FEATURES]);

impl CorrectionKeys {
    /// By pawns, by each side's pieces, by the kings with the minor pieces and with the major ones,
    /// and by the last two moves.
    #[inline(always)]
    pub(super) fn of(position: &Position, [last, before]: [Arrival; 2]) -> Self {
        let mix = |word: u64| word.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let with_kings = |one: Kind, other: Kind| {
            let squares = position.kind(one) | position.kind(other) | position.kind(Kind::King);
            let white = squares & position.side(Color::White);
            let parts = [squares, white, position.kind(one) | position.kind(Kind::King)];
            parts.iter().fold(0, |key: u64, part| mix(key.rotate_left(29) ^ part.0))
        };
        let index =
            |key: u64| 2 * (key >> (u64::BITS - INDEX_BITS)) as u16 + position.turn() as u16;
        Self([
            index(position.pawn_key()),
            index(position.piece_key(Color::White)),
            index(position.piece_key(Color::Black)),
            index(with_kings(Kind::Knight, Kind::Bishop)),
            index(with_kings(Kind::Rook, Kind::Queen)),
            index(mix((last.index() << 16 | before.index()) as u64)),
        ])
    }

    #[inline(always)]
    fn index(&self, feature: usize) -> usize {
        usize::from(self.0[feature]) % ENTRIES
    }
}

#[derive(Zeroable)]
pub(super) struct Corrections([[i16; ENTRIES]; FEATURES]);

impl Corrections {
    #[inline(always)]
    pub(super) fn prefetch(&self, keys: &CorrectionKeys) {
        for (feature, table) in self.0.iter().enumerate() {
            cpu::prefetch(&table[keys.index(feature)]);
        }
    }

    /// What to add to the evaluation.
    #[inline(always)]
    pub(super) fn get(&self, keys: &CorrectionKeys) -> i32 {
        let entry = |feature: usize| i32::from(self.0[feature][keys.index(feature)]);
        let sum = entry(0) * p::pawn_correction_weight()
            + (entry(1) + entry(2)) * p::piece_correction_weight()
            + entry(3) * p::minor_correction_weight()
            + entry(4) * p::major_correction_weight()
            + entry(5) * p::sequence_correction_weight();
        sum / (128 * GRAIN)
    }

    /// A search of `depth` has found the corrected evaluation to be `error` too low.
    #[inline(always)]
    pub(super) fn teach(&mut self, keys: &CorrectionKeys, error: i32, depth: i32) {
        let lesson = (error * depth * LEARNING_RATE).clamp(-LARGEST_LESSON, LARGEST_LESSON);
        for (feature, table) in self.0.iter_mut().enumerate() {
            nudge(&mut table[keys.index(feature)], lesson, LIMIT);
        }
    }
}
