//! The quiet moves of a whole plane at once. Each function adds to `origins` the positions from which
//! one man's move reaches a position of `targets`.
//!
//! Targets are legal positions, so a move onto a man or into check finds none. Origins may be
//! illegal, and are for the caller to mask.

use reedswitch_chess::{Bitboard, Color, Kind, Square, attacks};

use crate::kings::Symmetry;

/// Room for a plane.
pub(crate) type Plane = [u64; 64];

const NOT_A: u64 = !Bitboard::file(0).0;
const NOT_H: u64 = !Bitboard::file(7).0;

/// A step's change in the index of a square, and the squares that it can arrive on.
type Direction = (i32, u64);
const STRAIGHT: [Direction; 4] = [(8, !0), (-8, !0), (1, NOT_A), (-1, NOT_H)];
const DIAGONAL: [Direction; 4] = [(9, NOT_A), (-9, NOT_H), (7, NOT_H), (-7, NOT_A)];

/// The men that a mover in the bits cannot pass.
#[derive(Clone, Copy)]
pub(crate) struct Obstacles {
    pub(crate) kings: u64,
    /// All bits if a man chooses the row, and none in an ending of three men.
    pub(crate) has_row_man: u64,
}

impl Obstacles {
    #[inline(always)]
    fn empty_squares(self, row: usize) -> u64 {
        !(self.kings | (1 << (row & 63)) & self.has_row_man)
    }
}

#[inline(always)]
fn shift(board: u64, step: i32) -> u64 {
    if step > 0 { board << step } else { board >> -step }
}

/// A king's step leads into another plane, which may be kept in another orientation.
#[inline(always)]
pub(crate) fn of_king(origins: &mut [u64], targets: &[u64], symmetry: Symmetry) {
    if symmetry.is_identity() {
        origins.iter_mut().zip(targets).for_each(|(origin, target)| *origin |= target);
        return;
    }
    let turned = &mut [0; 64][..targets.len()];
    turned.copy_from_slice(targets);
    symmetry.undo(turned);
    for (row, origin) in origins.iter_mut().enumerate() {
        *origin |= turned[symmetry.apply(row) & (turned.len() - 1)];
    }
}

/// The officer whose square chooses the bit. Its moves are their own inverse.
#[inline(always)]
pub(crate) fn of_column_officer(
    origins: &mut [u64],
    targets: &[u64],
    kind: Kind,
    obstacles: Obstacles,
) {
    if kind == Kind::Knight {
        for (origin, &target) in origins.iter_mut().zip(targets) {
            let (east, west) = (target << 1 & NOT_A, target >> 1 & NOT_H);
            let (near, far) = (east | west, (east << 1 & NOT_A) | (west >> 1 & NOT_H));
            *origin |= near << 16 | near >> 16 | far << 8 | far >> 8;
        }
    }
    if matches!(kind, Kind::Rook | Kind::Queen) {
        slide_in_rows(origins, targets, STRAIGHT, obstacles);
    }
    if matches!(kind, Kind::Bishop | Kind::Queen) {
        slide_in_rows(origins, targets, DIAGONAL, obstacles);
    }
}

#[inline(always)]
fn slide_in_rows(origins: &mut [u64], targets: &[u64], ways: [Direction; 4], obstacles: Obstacles) {
    /// A Kogge-Stone fill.
    #[inline(always)]
    fn slide(mut reached: u64, empty: u64, (step, arrivals): Direction) -> u64 {
        let mut free = empty & arrivals;
        reached |= free & shift(reached, step);
        free &= shift(free, step);
        reached |= free & shift(reached, 2 * step);
        free &= shift(free, 2 * step);
        reached |= free & shift(reached, 4 * step);
        shift(reached, step) & arrivals
    }
    for (row, (origin, &target)) in origins.iter_mut().zip(targets).enumerate() {
        let empty = obstacles.empty_squares(row);
        *origin |= slide(target, empty, ways[0])
            | slide(target, empty, ways[1])
            | slide(target, empty, ways[2])
            | slide(target, empty, ways[3]);
    }
}

/// The officer whose square chooses the row.
#[inline(always)]
pub(crate) fn of_row_officer(origins: &mut Plane, targets: &Plane, kind: Kind, kings: u64) {
    if kind == Kind::Knight {
        for (row, origin) in origins.iter_mut().enumerate() {
            for to in attacks::knight(Square::from_index(row)) {
                *origin |= targets[to];
            }
        }
        return;
    }
    // For each square, the squares of the other man that leave it free to pass.
    let passable: Plane =
        std::array::from_fn(|row| if kings >> row & 1 == 0 { !(1 << row) } else { 0 });
    if kind != Kind::Bishop {
        slide_across_rows(origins, targets, &passable, STRAIGHT[0]);
        slide_across_rows(origins, targets, &passable, STRAIGHT[1]);
        slide_across_rows(origins, targets, &passable, STRAIGHT[2]);
        slide_across_rows(origins, targets, &passable, STRAIGHT[3]);
    }
    if kind != Kind::Rook {
        slide_across_rows(origins, targets, &passable, DIAGONAL[0]);
        slide_across_rows(origins, targets, &passable, DIAGONAL[1]);
        slide_across_rows(origins, targets, &passable, DIAGONAL[2]);
        slide_across_rows(origins, targets, &passable, DIAGONAL[3]);
    }
}

/// A square reaches what its neighbour is, and what its neighbour reaches.
#[inline(always)]
fn slide_across_rows(
    origins: &mut Plane,
    targets: &Plane,
    passable: &Plane,
    (step, arrivals): Direction,
) {
    let (mut reached, distance) = ([0; 64], step.unsigned_abs() as usize);
    for count in distance..64 {
        let (from, to) =
            if step > 0 { (63 - count, 63 - count + distance) } else { (count, count - distance) };
        if arrivals >> to & 1 != 0 {
            reached[from] = targets[to] | (reached[to] & passable[to]);
            origins[from] |= reached[from];
        }
    }
}

/// The pawn whose square chooses the bit, which is White's. It makes no double step from `barred`.
#[inline(always)]
pub(crate) fn of_column_pawn(
    origins: &mut [u64],
    targets: &[u64],
    obstacles: Obstacles,
    barred: &Plane,
) {
    const THIRD_RANK: u64 = Bitboard::rank(Color::White, 2).0;
    for (row, ((origin, target), barred)) in origins.iter_mut().zip(targets).zip(barred).enumerate()
    {
        let single = target >> 8;
        *origin |= single | ((single & THIRD_RANK & obstacles.empty_squares(row)) >> 8 & !barred);
    }
}

/// The pawn whose square chooses the row, likewise.
#[inline(always)]
pub(crate) fn of_row_pawn(
    origins: &mut Plane,
    targets: &Plane,
    color: Color,
    kings: u64,
    barred: &Plane,
) {
    let ahead = if color == Color::White { &targets[16..] } else { &targets[..48] };
    origins[8..56].iter_mut().zip(ahead).for_each(|(origin, target)| *origin |= target);
    for from in Bitboard::rank(color, 1) {
        let skipped = from.forward(color);
        if !Bitboard(kings).has(skipped) {
            origins[from] |= targets[skipped.forward(color)] & !skipped.bit().0 & !barred[from];
        }
    }
}
