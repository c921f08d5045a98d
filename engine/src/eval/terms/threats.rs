//! Attacks on enemy men, present and one move away.

use reedswitch_chess::{Bitboard, Color, Kind, Position, attacks};

use super::{Reach, Tally, Term};

#[inline(always)]
pub(super) fn tally(
    position: &Position,
    us: Color,
    ours: &Reach,
    theirs: &Reach,
    tally: &mut impl Tally,
) {
    let (occupied, officers) = (position.occupied(), position.officers(!us));
    let firmly_held = theirs.by[Kind::Pawn] | (theirs.twice & !ours.twice);
    let prey = position.side(!us) & !position.kind(Kind::King);
    let weak = prey & !firmly_held;
    let to_move = usize::from(position.turn() == us);
    let by_minors = ours.by[Kind::Knight] | ours.by[Kind::Bishop];
    for (term, victims) in [
        (Term::ThreatByPawn, officers & ours.by[Kind::Pawn]),
        (Term::ThreatByMinor, (weak | officers) & by_minors),
        (Term::ThreatByRook, (weak | position.pieces(!us, Kind::Queen)) & ours.by[Kind::Rook]),
        (Term::ThreatByKing, weak & ours.by[Kind::King]),
        (Term::Hanging, prey & ours.all & !theirs.all),
    ] {
        for square in victims {
            tally.one(
                us,
                term,
                term.at(to_move, position.kind_on(square).map_or(0, |kind| kind as usize)),
            );
        }
    }
    tally.each(us, Term::Restriction, 0, ours.all & theirs.all & !firmly_held);

    let steps = position.pieces(us, Kind::Pawn).forward(us) & !occupied;
    let pushes = steps | ((steps & Bitboard::rank(us, 2)).forward(us) & !occupied);
    let safe_pushes = pushes & !theirs.by[Kind::Pawn] & (ours.all | !theirs.all);
    tally.each(us, Term::ThreatByPawnPush, 0, attacks::pawns(us, safe_pushes) & officers);

    let queens = position.pieces(!us, Kind::Queen);
    if queens.len() == 1 {
        let (queen, safe) = (queens.first(), !firmly_held & !position.side(us));
        let by_bishop = attacks::bishop(queen, occupied) & ours.by[Kind::Bishop];
        let by_rook = attacks::rook(queen, occupied) & ours.by[Kind::Rook];
        tally.each(
            us,
            Term::QueenHarassment,
            0,
            attacks::knight(queen) & ours.by[Kind::Knight] & safe,
        );
        tally.each(us, Term::QueenHarassment, 1, by_bishop & safe & ours.twice);
        tally.each(us, Term::QueenHarassment, 2, by_rook & safe & ours.twice);
    }
}
