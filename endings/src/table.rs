//! A solved ending in little memory, and looking a position up in it.
//!
//! Distances are bit-sliced: a row is one word for each binary digit. A plane leaves out the rows
//! that hold only draws, and the digits that none of its rows has.

use reedswitch_chess::{Bitboard, Color, Square};

use crate::Verdict;
use crate::kings::Kings;
use crate::material::{Disguise, Material};

/// What a table counts the plies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Metric {
    Mate,
    /// A capture, a pawn move or mate.
    Zeroing,
}

/// The lowest digit marks the wins, and the others count the distance from 1 up.
const DIGITS: usize = 8;

impl Metric {
    /// The winner makes the last move before mate, so those plies need no lowest digit.
    #[inline(always)]
    fn dropped_digits(self) -> u8 {
        u8::from(self == Self::Mate)
    }

    fn encode(self, is_win: bool, plies: u8) -> u8 {
        ((plies >> self.dropped_digits()) + 1) << 1 | u8::from(is_win)
    }

    #[inline(always)]
    fn decode(self, code: u8) -> Verdict {
        let Some(distance) = (code >> 1).checked_sub(1) else { return Verdict::Draw };
        let plies = distance << self.dropped_digits();
        if code & 1 == 0 {
            Verdict::Loss(plies)
        } else {
            Verdict::Win(plies + self.dropped_digits())
        }
    }
}

/// One side's positions while they are being solved.
pub(crate) struct Draft {
    metric: Metric,
    digits: [Vec<u64>; DIGITS],
}

impl Draft {
    pub(crate) fn new(metric: Metric, words: usize) -> Self {
        Self { metric, digits: std::array::from_fn(|_| vec![0; words]) }
    }

    /// Writes down the positions in some words from `start` on.
    #[inline(always)]
    pub(crate) fn record(&mut self, start: usize, positions: &[u64], is_win: bool, plies: u8) {
        for digit in Bitboard(self.metric.encode(is_win, plies).into()) {
            let words = self.digits[digit.index()][start..].iter_mut();
            words.zip(positions).for_each(|(word, positions)| *word |= positions);
        }
    }

    pub(crate) fn pack(self, rows: usize) -> Half {
        let (mut headers, mut length) = (Vec::new(), 0);
        for first in (0..self.digits[0].len()).step_by(rows) {
            let mut header = Header { rows: 0, start: length, digits: 0 };
            for (digit, words) in self.digits.iter().enumerate() {
                let used = (words[first..][..rows].iter().rev())
                    .fold(0, |used, &word| used << 1 | u64::from(word != 0));
                header.rows |= used;
                header.digits |= u8::from(used != 0) << digit;
            }
            length += header.rows.count_ones() * header.digits.count_ones();
            headers.push(header);
        }
        let mut words = Vec::with_capacity(length as usize);
        for (plane, header) in headers.iter().enumerate() {
            for row in Bitboard(header.rows) {
                let digits = Bitboard(header.digits.into()).into_iter();
                words.extend(
                    digits.map(|digit| self.digits[digit.index()][plane * rows + row.index()]),
                );
            }
        }
        Half { metric: self.metric, headers: headers.into(), words: words.into() }
    }
}

struct Header {
    /// The rows and the digits that a plane keeps, and where its words begin.
    rows: u64,
    digits: u8,
    start: u32,
}

/// The positions with one side to move.
pub(crate) struct Half {
    metric: Metric,
    headers: Box<[Header]>,
    words: Box<[u64]>,
}

impl Half {
    #[inline(always)]
    fn get(&self, plane: usize, row: usize, column: usize) -> Verdict {
        let header = &self.headers[plane];
        if header.rows >> row & 1 == 0 {
            return Verdict::Draw;
        }
        let rows_before = (header.rows & !(!0 << row)).count_ones();
        let words =
            &self.words[(header.start + rows_before * header.digits.count_ones()) as usize..];
        let digits = Bitboard(header.digits.into()).into_iter().zip(words);
        let code =
            digits.fold(0, |code, (digit, word)| code | (word >> column & 1) << digit.index());
        self.metric.decode(code as u8)
    }
}

/// A solved ending.
pub(crate) struct Table {
    pub(crate) material: Material,
    /// By the side to move, where the material [keeps](Material::keeps) it. Bare kings have neither.
    pub(crate) halves: [Option<Half>; 2],
}

impl Table {
    pub(crate) fn bytes(&self) -> usize {
        let bytes = |half: &Half| size_of_val(&*half.headers) + size_of_val(&*half.words);
        self.halves.iter().flatten().map(bytes).sum()
    }

    /// None if it does not keep the positions with this side to move.
    pub(crate) fn view(&self, disguise: Disguise, turn: Color) -> Option<View<'_>> {
        let turn = if disguise.swaps_colors { !turn } else { turn };
        self.material.keeps(turn).then(|| View {
            half: self.halves[turn].as_ref(),
            kings: Kings::of(self.material),
            row_mask: self.material.rows() - 1,
            disguise,
        })
    }
}

/// A table as seen with some order and colours of its men, and one side to move.
pub(crate) struct View<'a> {
    half: Option<&'a Half>,
    kings: &'static Kings,
    row_mask: usize,
    disguise: Disguise,
}

impl View<'_> {
    /// The square of a missing man is ignored. An illegal position gets some verdict.
    #[inline(always)]
    pub(crate) fn get(&self, mut kings: [Square; 2], mut squares: [Square; 2]) -> Verdict {
        let Some(half) = self.half else { return Verdict::Draw };
        if self.disguise.swaps_colors {
            let flipped = |square: Square| square.relative_to(Color::Black);
            kings = [flipped(kings[1]), flipped(kings[0])];
            squares = [flipped(squares[0]), flipped(squares[1])];
        }
        if self.disguise.swaps_men {
            squares = [squares[1], squares[0]];
        }
        let place = self.kings.place(kings);
        let row = place.symmetry.apply(squares[0].index()) & self.row_mask;
        half.get(place.plane(), row, place.symmetry.apply(squares[1].index()))
    }
}
