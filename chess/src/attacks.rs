//! The squares that each kind of man attacks, and the lines between squares.

pub use crate::sliders::{bishop, rook};
use crate::{Bitboard, Color, Kind, Square};

type Steps = &'static [(i32, i32)];

const STRAIGHT: Steps = &[(1, 0), (-1, 0), (0, 1), (0, -1)];
const DIAGONAL: Steps = &[(1, 1), (-1, -1), (1, -1), (-1, 1)];
const AROUND: Steps = &[(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];
const JUMPS: Steps = &[(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

static PAWN: [[Bitboard; 64]; 2] = [reach(&[(1, 1), (-1, 1)], 1), reach(&[(1, -1), (-1, -1)], 1)];
static KNIGHT: [Bitboard; 64] = reach(JUMPS, 1);
static KING: [Bitboard; 64] = reach(AROUND, 1);
static DIAGONALS: [Bitboard; 64] = reach(DIAGONAL, 7);
static STRAIGHTS: [Bitboard; 64] = reach(STRAIGHT, 7);
static BETWEEN: [[Bitboard; 64]; 64] = lines(false);
static RAY: [[Bitboard; 64]; 64] = lines(true);

/// The squares passed when `step` is repeated up to `count` times.
pub(crate) const fn walk(from: usize, step: (i32, i32), count: i32) -> u64 {
    let (mut squares, mut n) = (0, 1);
    while n <= count {
        let (file, rank) = (from as i32 % 8 + n * step.0, from as i32 / 8 + n * step.1);
        if file >= 0 && file < 8 && rank >= 0 && rank < 8 {
            squares |= 1 << (rank * 8 + file);
        }
        n += 1;
    }
    squares
}

const fn reach(steps: Steps, count: i32) -> [Bitboard; 64] {
    let mut table = [Bitboard::EMPTY; 64];
    let mut i = 0;
    while i < 64 * steps.len() {
        table[i % 64].0 |= walk(i % 64, steps[i / 64], count);
        i += 1;
    }
    table
}

#[allow(clippy::large_stack_arrays)] // Evaluated by the compiler.
const fn lines(to_the_edge: bool) -> [[Bitboard; 64]; 64] {
    let mut table = [[Bitboard::EMPTY; 64]; 64];
    let mut i = 0;
    while i < 64 * 64 {
        let (from, to) = (i / 64, i % 64);
        let (files, ranks) = (to as i32 % 8 - from as i32 % 8, to as i32 / 8 - from as i32 / 8);
        if from != to && (files == 0 || ranks == 0 || files.abs() == ranks.abs()) {
            let distance = if files == 0 { ranks.abs() } else { files.abs() };
            let count = if to_the_edge { 7 } else { distance - 1 };
            table[from][to].0 = walk(from, (files.signum(), ranks.signum()), count);
        }
        i += 1;
    }
    table
}

/// The squares that one pawn attacks.
#[inline(always)]
pub fn pawn(color: Color, square: Square) -> Bitboard {
    PAWN[color][square]
}

/// The squares that a set of pawns attacks.
#[inline(always)]
pub fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    pawns.forward(color).beside()
}

/// The squares that a knight attacks.
#[inline(always)]
pub fn knight(square: Square) -> Bitboard {
    KNIGHT[square]
}

/// The squares that a king attacks.
#[inline(always)]
pub fn king(square: Square) -> Bitboard {
    KING[square]
}

/// The squares that a man of any kind attacks.
#[inline(always)]
pub fn of(color: Color, kind: Kind, square: Square, occupied: Bitboard) -> Bitboard {
    match kind {
        Kind::Pawn => pawn(color, square),
        Kind::Knight => knight(square),
        Kind::Bishop => bishop(square, occupied),
        Kind::Rook => rook(square, occupied),
        Kind::Queen => bishop(square, occupied) | rook(square, occupied),
        Kind::King => king(square),
    }
}

/// A bishop's attacks on an empty board.
#[inline(always)]
pub fn diagonals(square: Square) -> Bitboard {
    DIAGONALS[square]
}

/// A rook's attacks on an empty board.
#[inline(always)]
pub fn straights(square: Square) -> Bitboard {
    STRAIGHTS[square]
}

/// The squares strictly between two on one line; none if they share no line.
#[inline(always)]
pub fn between(from: Square, to: Square) -> Bitboard {
    BETWEEN[from][to]
}

/// The squares from beside `from`, through `through`, to the edge; none if they share no line.
#[inline(always)]
pub fn ray(from: Square, through: Square) -> Bitboard {
    RAY[from][through]
}
