//! An officer that is not pinned is without a move only inside a *tomb* of its own men. A square
//! where that can come about in time is a *grave*.

use std::sync::LazyLock;

use reedswitch_chess::{Bitboard, Color, Kind, Square, attacks};

use super::blocks::Blockers;
use super::distance::within;

pub(super) const OFFICERS: [Kind; 4] = [Kind::Bishop, Kind::Rook, Kind::Knight, Kind::Queen];

/// By the number of walls, up to eight: the squares whose tomb has no more, for each kind.
static SITES: LazyLock<[[Bitboard; 4]; 9]> = LazyLock::new(|| {
    let sites = |kind, walls| {
        let sites = Bitboard::FULL.into_iter().filter(|&it| tomb(kind, it).len() <= walls);
        sites.fold(Bitboard::EMPTY, |all, site| all | site.bit())
    };
    std::array::from_fn(|walls| OFFICERS.map(|kind| sites(kind, walls)))
});

/// The walls around an officer.
#[inline(always)]
pub(super) fn tomb(kind: Kind, square: Square) -> Bitboard {
    match kind {
        Kind::Knight => attacks::knight(square),
        Kind::Rook => attacks::king(square) & attacks::straights(square),
        Kind::Bishop => attacks::king(square) & attacks::diagonals(square),
        _ => attacks::king(square),
    }
}

/// The squares whose tombs have at least one, two and three walls among `gaps`.
#[inline(always)]
fn lacking(kind: Kind, gaps: Bitboard) -> [Bitboard; 3] {
    let mut counts = [Bitboard::EMPTY; 3];
    let mut count = |more: Bitboard| {
        counts = [counts[0] | more, counts[1] | counts[0] & more, counts[2] | counts[1] & more];
    };
    let sides = [gaps.east(), gaps.west()];
    for (color, side) in Color::ALL.into_iter().zip(sides) {
        if matches!(kind, Kind::Rook | Kind::Queen) {
            count(gaps.forward(color));
            count(side);
        }
        if matches!(kind, Kind::Bishop | Kind::Queen) {
            count(sides[0].forward(color));
            count(sides[1].forward(color));
        }
        if kind == Kind::Knight {
            count(sides[0].forward(color).forward(color));
            count(sides[1].forward(color).forward(color));
            count(sides[0].east().forward(color));
            count(sides[1].west().forward(color));
        }
    }
    counts
}

impl Blockers<'_> {
    /// The graves of each of [`OFFICERS`].
    #[inline(always)]
    pub(super) fn graves(&self) -> [Bitboard; 4] {
        if let Some(graves) = self.graves.get() {
            return graves;
        }
        let (position, black) = (self.position, self.pawns.color);
        let mut promotions = [Bitboard::EMPTY; 6];
        for pawn in position.pieces(black, Kind::Pawn) {
            let steps = self.atlas.pawn(self.pawns, pawn);
            for last in Bitboard::rank(black, 7) {
                if let Some(squares) = promotions.get_mut(usize::from(steps[last]).min(6)) {
                    *squares |= last.bit();
                }
            }
        }
        let beyond = !(within(&self.nearest, self.moves) | within(&self.king, self.moves));
        // Castling brings the king to a wall with no move of its own.
        let gaps = !(position.side(black) | within(&self.king, 0));
        let mut graves = SITES[self.men.len().min(8)];
        for (graves, kind) in graves.iter_mut().zip(OFFICERS) {
            *graves &= self.ranges(kind, &promotions, self.moves);
            if graves.any() {
                let [one, two, three] = lacking(kind, gaps);
                let mut in_time = !one;
                for (spare, fitting) in (1..=self.moves).zip([!two, !three, Bitboard::FULL]) {
                    in_time |= fitting & self.ranges(kind, &promotions, self.moves - spare);
                }
                *graves &= in_time & !lacking(kind, beyond)[0];
            }
        }
        self.graves.set(Some(graves));
        graves
    }

    /// Where an officer of a kind can be within `moves`. The squares of `promotions` are listed by
    /// the moves that they take.
    #[inline(always)]
    fn ranges(&self, kind: Kind, promotions: &[Bitboard], moves: u8) -> Bitboard {
        let (black, mut range) = (self.pawns.color, Bitboard::EMPTY);
        for from in self.position.pieces(black, kind) {
            range |= self.atlas.range(kind, from, moves);
        }
        for (steps, &squares) in (0..=moves).zip(promotions) {
            for last in squares {
                range |= self.atlas.range(kind, last, moves - steps);
            }
        }
        range
    }
}
