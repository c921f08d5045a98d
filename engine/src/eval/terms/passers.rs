//! The prospects of passed pawns that have crossed to the fourth rank or beyond.

use reedswitch_chess::{Bitboard, Color, Position, Square};

use super::{Reach, Tally, Term};

const FIRST_RANK: usize = 3;

#[inline(always)]
fn advanced(pawns: Bitboard, us: Color) -> Bitboard {
    pawns & Bitboard::rank(us, FIRST_RANK - 1).span(us)
}

#[inline(always)]
pub(super) fn tally_kings(
    position: &Position,
    us: Color,
    passed: Bitboard,
    tally: &mut impl Tally,
) {
    for square in advanced(passed, us) {
        let row = square.relative_to(us).rank() - FIRST_RANK;
        for (term, color) in [(Term::PassedOwnKing, us), (Term::PassedEnemyKing, !us)] {
            tally.one(us, term, term.at(row, position.king(color).distance(square.forward(us))));
        }
    }
}

#[inline(always)]
pub(super) fn tally_paths(
    position: &Position,
    us: Color,
    passed: Bitboard,
    theirs: &Reach,
    tally: &mut impl Tally,
) {
    let passed = passed & position.side(us);
    for square in advanced(passed, us) {
        let (next, path) = (square.forward(us), square.bit().span(us));
        let freedom = if position.occupied().has(next) {
            0
        } else {
            let is_free = (path & (theirs.all | position.side(!us))).is_empty();
            1 + usize::from(!theirs.all.has(next)) + usize::from(is_free)
        };
        let column = square.relative_to(us).rank() - FIRST_RANK;
        tally.one(us, Term::PassedPath, Term::PassedPath.at(freedom, column));
    }
    if position.officers(!us).is_empty() {
        let outruns_king = |square: Square| {
            let goal = Square::new(square.file(), 7).relative_to(us);
            let head_start = usize::from(position.turn() != us);
            square.distance(goal).min(5) + head_start < position.king(!us).distance(goal)
        };
        tally.add(us, Term::Unstoppable, 0, passed.into_iter().any(outruns_king).into());
    }
}
