//! A move in sixteen bits.

use std::fmt;

use arrayvec::ArrayVec;

use crate::{Kind, Square, Wing};

/// More moves than any accepted position has: fifteen centralised queens and a king that castles.
pub const MAX_MOVES: usize = 15 * 27 + 8 + 2;

/// The moves of one position, on the stack.
pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// A move. Castling goes from the king to its own rook, in standard chess as in Chess960.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(u16);

/// The top four bits of a move. A promotion adds its piece, knight = 0 to queen = 3.
pub(crate) mod flag {
    pub(crate) const QUIET: u16 = 0;
    pub(crate) const DOUBLE_STEP: u16 = 1;
    pub(crate) const CASTLING: u16 = 2;
    pub(crate) const CAPTURE: u16 = 4;
    pub(crate) const EN_PASSANT: u16 = 5;
    pub(crate) const PROMOTION: u16 = 8;
}

impl Move {
    /// No move; never legal.
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub(crate) const fn new(from: Square, to: Square, flags: u16) -> Self {
        Self(to.index() as u16 | (from.index() as u16) << 6 | flags << 12)
    }

    /// The move that [`to_bits`](Self::to_bits) packed. Any bits are safe to pass to
    /// [`Position::is_legal`](crate::Position::is_legal).
    #[inline(always)]
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// The packed form, for tables and files.
    #[inline(always)]
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// Whether it is anything but [`NONE`](Self::NONE).
    #[inline(always)]
    pub const fn is_some(self) -> bool {
        self.0 != 0
    }

    /// Where the man starts.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::from_index(self.0 as usize >> 6)
    }

    /// Where the man lands; for castling, where the rook stands.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::from_index(self.0 as usize)
    }

    #[inline(always)]
    pub(crate) const fn flags(self) -> u16 {
        self.0 >> 12
    }

    /// Whether it takes a man, en passant included.
    #[inline(always)]
    pub const fn is_capture(self) -> bool {
        self.flags() & flag::CAPTURE != 0
    }

    /// Whether it changes the material: a capture or a promotion.
    #[inline(always)]
    pub const fn is_noisy(self) -> bool {
        self.flags() >= flag::CAPTURE
    }

    /// Whether it is a capture en passant.
    #[inline(always)]
    pub const fn is_en_passant(self) -> bool {
        self.flags() == flag::EN_PASSANT
    }

    /// The wing that it castles to, if it castles.
    #[inline(always)]
    pub fn castling(self) -> Option<Wing> {
        (self.flags() == flag::CASTLING).then(|| Wing::of(self.from(), self.to()))
    }

    /// What the pawn becomes, if it promotes.
    #[inline(always)]
    pub const fn promotion(self) -> Option<Kind> {
        if self.flags() & flag::PROMOTION == 0 {
            return None;
        }
        Some(Kind::ALL[1 + (self.flags() & 3) as usize])
    }

    /// Its UCI text. Castling is king-takes-rook under `chess960`, and also wherever the king's
    /// two-square step of standard chess would not describe it.
    pub fn uci(self, chess960: bool) -> String {
        if !self.is_some() {
            return "0000".to_owned();
        }
        let to = match self.castling() {
            Some(wing) if !chess960 && self.from().file() == 4 => wing.king_target(self.from()),
            _ => self.to(),
        };
        let mut text = format!("{}{to}", self.from());
        text.extend(self.promotion().map(|kind| kind.letter().to_ascii_lowercase()));
        text
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.uci(true))
    }
}
