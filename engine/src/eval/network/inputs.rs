//! What a network sees of a position. The trainer uses the same definitions.

use reedswitch_chess::{Color, Kind, Position, Square};

/// The number of inputs: a kind of man, of a colour, on a square.
pub const INPUTS: usize = 6 * 2 * 64;
/// The number of output buckets: sets of output weights.
pub const BUCKETS: usize = 8;

/// The set of output weights for a board with this many men.
#[inline(always)]
pub fn bucket(men: usize) -> usize {
    (men.saturating_sub(1) * BUCKETS / 32).min(BUCKETS - 1)
}

/// A man on a square.
#[derive(Clone, Copy, Debug, bytemuck::Zeroable)]
pub struct Input(u16);

impl Input {
    /// Laid out so that swapping colours, ranks or files only flips bits.
    #[inline(always)]
    pub fn new(color: Color, kind: Kind, square: Square) -> Self {
        Self((kind as u16) << 7 | (color as u16) << 6 | square.index() as u16)
    }

    /// Visits every man of a position.
    #[inline(always)]
    pub fn for_each(position: &Position, mut visit: impl FnMut(Self)) {
        for color in Color::ALL {
            for square in position.side(color) {
                visit(Self::new(color, position.kind_on(square).unwrap_or(Kind::King), square));
            }
        }
    }
}

/// How one side looks at the board: as White, with its king on files a to d.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View(u16);

impl View {
    /// The view of a side whose king is on this square.
    #[inline(always)]
    pub fn new(color: Color, king: Square) -> Self {
        const OTHER_COLOUR_AND_RANKS: u16 = 0b1_111_000;
        const OTHER_FILES: u16 = 0b111;
        Self(color as u16 * OTHER_COLOUR_AND_RANKS + u16::from(king.file() >= 4) * OTHER_FILES)
    }

    #[inline(always)]
    pub(super) fn is_mirrored(self) -> bool {
        self.0 & 1 != 0
    }

    #[inline(always)]
    pub(super) fn square(self, square: Square) -> Square {
        Square::from_index((square.index() ^ usize::from(self.0)) % 64)
    }

    /// The row of weights that a man adds, counted from the first of the king's bucket.
    #[inline(always)]
    pub fn row(self, input: Input) -> usize {
        usize::from(input.0 ^ self.0)
    }
}
