//! What both sides attack, found for whole sets of men at once. There is no branch to mispredict,
//! and no table to crowd the weights out of the cache.
//!
//! Only the first half of a [`Quad`] counts, unless it is said what the second holds.

use std::ops::Range;

use reedswitch_chess::{Bitboard, Color, Kind, Position};

use super::simd::Quad;

const NOT_A: u64 = !Bitboard::file(0).0;
const NOT_H: u64 = !Bitboard::file(7).0;

/// A straight line for the first half and a diagonal for the second.
struct Axis {
    steps: [u64; 4],
    /// Where a step up the line can land, and one down it.
    lands: [[u64; 4]; 2],
}

const AXES: [Axis; 2] = [
    Axis { steps: [1, 1, 9, 9], lands: [[NOT_A; 4], [NOT_H; 4]] },
    Axis { steps: [8, 8, 7, 7], lands: [[!0, !0, NOT_H, NOT_H], [!0, !0, NOT_A, NOT_A]] },
];

/// Moving and marking sets of squares.
pub(super) trait Squares: Quad {
    #[inline(always)]
    fn both(self, squares: u64) -> Self {
        self.with([squares; 4])
    }

    /// The squares on each side's own ranks, counted from 0.
    #[inline(always)]
    fn on_ranks(self, ranks: Range<usize>) -> Self {
        let white = u64::MAX << (8 * ranks.start) & u64::MAX >> (64 - 8 * ranks.end);
        self & self.with([white, white.swap_bytes(), white, white.swap_bytes()])
    }

    #[inline(always)]
    fn forward(self) -> Self {
        self.up([8, 64, 8, 64]) | self.down([64, 8, 64, 8])
    }

    /// All squares from which a pawn would come to these.
    #[inline(always)]
    fn behind(self) -> Self {
        let mut all = self;
        for count in [8, 16, 32] {
            all = all | all.down([count, 64, count, 64]) | all.up([64, count, 64, count]);
        }
        all.down([8, 64, 8, 64]) | all.up([64, 8, 64, 8])
    }

    #[inline(always)]
    fn east(self) -> Self {
        self.up([1; 4]) & self.both(NOT_A)
    }

    #[inline(always)]
    fn west(self) -> Self {
        self.down([1; 4]) & self.both(NOT_H)
    }

    #[inline(always)]
    fn beside(self) -> Self {
        self.east() | self.west()
    }

    #[inline(always)]
    fn jumps(self) -> Self {
        let (one, two) = (self.beside(), self.east().east() | self.west().west());
        one.up([16; 4]) | one.down([16; 4]) | two.up([8; 4]) | two.down([8; 4])
    }

    #[inline(always)]
    fn around(self) -> Self {
        let row = self | self.beside();
        self.beside() | row.up([8; 4]) | row.down([8; 4])
    }

    /// What rooks on the first half's squares attack, and in the second half bishops.
    #[inline(always)]
    fn lines(self, empty: Self) -> Self {
        slide(self, empty, &AXES[0]) | slide(self, empty, &AXES[1])
    }

    /// The squares of both halves.
    #[inline(always)]
    fn merged(self) -> Self {
        self | self.swap_halves()
    }
}

impl<Q: Quad> Squares for Q {}

/// A Kogge-Stone fill: what sliders attack along one axis, up to the first occupied square.
#[inline(always)]
fn slide<Q: Quad>(sliders: Q, empty: Q, axis: &Axis) -> Q {
    let (lands_up, lands_down) = (empty.with(axis.lands[0]), empty.with(axis.lands[1]));
    let (mut up, mut open_up) = (sliders, empty & lands_up);
    let (mut down, mut open_down) = (sliders, empty & lands_down);
    let [straight, _, diagonal, _] = axis.steps;
    for far in [1, 2, 4] {
        let counts = [far * straight, far * straight, far * diagonal, far * diagonal];
        (up, open_up) = (up | (open_up & up.up(counts)), open_up & open_up.up(counts));
        (down, open_down) =
            (down | (open_down & down.down(counts)), open_down & open_down.down(counts));
    }
    (up.up(axis.steps) & lands_up) | (down.down(axis.steps) & lands_down)
}

/// Each side's men of one kind in the first half, and of another in the second.
#[inline(always)]
pub(super) fn men<Q: Quad>(sides: Q, position: &Position, first: Kind, second: Kind) -> Q {
    let (first, second) = (position.kind(first).0, position.kind(second).0);
    sides & sides.with([first, first, second, second])
}

/// What each side attacks.
#[derive(Clone, Copy)]
pub(super) struct Reach<Q> {
    /// Its men, in both halves.
    pub(super) sides: Q,
    pub(super) pawns: Q,
    pub(super) knights: Q,
    /// The rooks' squares, and in the second half the bishops'.
    pub(super) sliders: Q,
    pub(super) queens: Q,
    pub(super) king: Q,
    pub(super) all: Q,
    /// By two pawns, or by men of two kinds.
    pub(super) twice: Q,
    /// Where a rook would attack the other side's queens, and in the second half a bishop.
    pub(super) lines_to_queens: Q,
    /// Likewise for the other side's king.
    pub(super) lines_to_king: Q,
    pub(super) jumps_to_king: Q,
    /// The squares of men that stand alone between a slider and the other side's king.
    pub(super) screens: Q,
}

impl<Q: Quad> Reach<Q> {
    /// Any `quad` will do: it only names the instruction set.
    #[inline(always)]
    pub(super) fn of(quad: Q, position: &Position) -> Self {
        let (white, black) = (position.side(Color::White).0, position.side(Color::Black).0);
        let sides = quad.with([white, black, white, black]);
        let empty = !(sides | sides.swap_sides());
        let rooks_and_bishops = men(sides, position, Kind::Rook, Kind::Bishop);
        let queens = men(sides, position, Kind::Queen, Kind::Queen);
        let kings = men(sides, position, Kind::King, Kind::King);
        let [mut sliders, mut queen_lines, mut lines_to_king, mut screens] = [sides.both(0); 4];
        for axis in &AXES {
            let (by_sliders, by_queens) =
                (slide(rooks_and_bishops, empty, axis), slide(queens, empty, axis));
            let to_king = slide(kings.swap_sides(), empty, axis);
            sliders = sliders | by_sliders;
            queen_lines = queen_lines | by_queens;
            lines_to_king = lines_to_king | to_king;
            screens = screens | ((by_sliders | by_queens) & to_king);
        }
        let ahead = men(sides, position, Kind::Pawn, Kind::Pawn).forward();
        let jumps = men(sides, position, Kind::Knight, Kind::King).jumps();
        let (pawns, queens, king) = (ahead.beside(), queen_lines.merged(), kings.around());
        let (mut all, mut twice) = (pawns, ahead.east() & ahead.west());
        for squares in [king, jumps, sliders, sliders.swap_halves(), queens] {
            (all, twice) = (all | squares, twice | (all & squares));
        }
        Self {
            sides,
            pawns,
            knights: jumps,
            sliders,
            queens,
            king,
            all,
            twice,
            lines_to_queens: queen_lines.swap_sides(),
            lines_to_king,
            jumps_to_king: jumps.swap_halves().swap_sides(),
            screens: screens.merged(),
        }
    }
}

#[cfg(test)]
mod tests {
    use reedswitch_chess::cpu::{Cpu, Isa};
    use reedswitch_chess::{attacks, dispatch};

    use super::super::simd::Simd;
    use super::*;

    fn check(simd: impl Simd, position: &Position) {
        let reach = Reach::of(simd.quad(), position);
        for color in Color::ALL {
            let attacked = |kind| {
                let squares = position.pieces(color, kind).into_iter();
                squares.fold(0, |all, at| all | attacks::of(color, kind, at, position.occupied()).0)
            };
            let Reach { pawns, knights, sliders, queens, king, .. } = reach;
            let found = [pawns, knights, sliders.swap_halves(), sliders, queens, king];
            assert_eq!(found.map(|it| it.lanes()[color as usize]), Kind::ALL.map(attacked));
        }
        if !position.in_check() {
            let screens = Bitboard(reach.screens.lanes()[!position.turn() as usize]);
            assert_eq!(screens & position.side(position.turn()), position.pinned(), "{position:?}");
        }
    }

    #[test]
    fn every_instruction_set_finds_the_attacks_and_pins_that_the_tables_give() {
        let mut rng = fastrand::Rng::with_seed(1983);
        for cpu in Cpu::available().flat_map(|cpu| [cpu; 10]) {
            let mut position = Position::chess960(rng.usize(..960), rng.usize(..960));
            while let Some(mv) =
                rng.choice(position.legal_moves().to_vec()).filter(|_| position.ply() < 200)
            {
                position.make(mv);
                dispatch!(cpu, |isa| isa.run(|| check(isa, &position)));
            }
        }
    }
}
