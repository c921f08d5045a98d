//! Knights, bishops, rooks and queens: where they stand and where they can go.

use reedswitch_chess::{Bitboard, Color, Kind, Position, attacks};

use super::{Reach, Tally, Term, orientation};

/// Counts one side's officers and adds their attacks to `ours`.
#[inline(always)]
pub(super) fn tally(
    position: &Position,
    us: Color,
    ours: &mut Reach,
    theirs: &Reach,
    tally: &mut impl Tally,
) {
    let (pawns, occupied) = (position.pieces(us, Kind::Pawn), position.occupied());
    let blocked_pawns = pawns & occupied.forward(!us);
    let area = !(theirs.by[Kind::Pawn] | blocked_pawns | position.pieces(us, Kind::King));
    let orientation = orientation(position, us);
    // Batteries see through their own front piece.
    let diagonal_blockers = occupied ^ position.pieces(us, Kind::Queen);
    let straight_blockers = diagonal_blockers ^ position.pieces(us, Kind::Rook);

    macro_rules! tally_kind {
        ($kind:expr, $mobility:expr, $blockers:expr) => {
            let (men, officer) = (position.pieces(us, $kind), $kind as usize - 1);
            tally.each(us, Term::Material, $kind as usize, men);
            tally.add(
                us,
                Term::OfficerWithPawns,
                officer,
                men.len() as i32 * (pawns.len() as i32 - 5),
            );
            for square in men {
                let attacked = attacks::of(us, $kind, square, $blockers);
                ours.include($kind, attacked);
                ours.zone_attackers += usize::from((attacked & theirs.king_zone).any());
                tally.one(
                    us,
                    Term::Placement,
                    64 * $kind as usize + (square.index() ^ orientation),
                );
                tally.one(us, $mobility, (attacked & area).len());
                tally.each(us, Term::ZoneAttack, officer, attacked & theirs.king_zone);
            }
        };
    }
    tally_kind!(Kind::Knight, Term::KnightMobility, occupied);
    tally_kind!(Kind::Bishop, Term::BishopMobility, diagonal_blockers);
    tally_kind!(Kind::Rook, Term::RookMobility, straight_blockers);
    tally_kind!(Kind::Queen, Term::QueenMobility, occupied);

    let (knights, bishops) = (position.pieces(us, Kind::Knight), position.pieces(us, Kind::Bishop));
    let ever_attacked = theirs.by[Kind::Pawn] | theirs.by[Kind::Pawn].span(!us);
    let forward_ranks = Bitboard::rank(us, 3) | Bitboard::rank(us, 4) | Bitboard::rank(us, 5);
    let outposts = forward_ranks & ours.by[Kind::Pawn] & !ever_attacked;
    tally.each(us, Term::Outpost, 0, knights & outposts);
    tally.each(us, Term::Outpost, 1, bishops & outposts);
    tally.each(
        us,
        Term::MinorBehindPawn,
        0,
        (knights | bishops) & position.kind(Kind::Pawn).forward(!us),
    );

    let if_held =
        |colour: Bitboard| if (bishops & colour).any() { colour } else { Bitboard::EMPTY };
    let bishop_colours = if_held(Bitboard::DARK) | if_held(!Bitboard::DARK);
    tally.add(us, Term::BishopPair, 0, i32::from(bishop_colours == Bitboard::FULL));
    tally.each(us, Term::BishopPawns, 0, pawns & bishop_colours);
    tally.each(us, Term::BishopPawns, 1, blocked_pawns & bishop_colours);

    let unobstructed = position.pieces(us, Kind::Rook) & !pawns.span(!us);
    let facing_pawns = position.pieces(!us, Kind::Pawn).span(!us);
    tally.each(us, Term::RookFile, 0, unobstructed & facing_pawns);
    tally.each(us, Term::RookFile, 1, unobstructed & !facing_pawns);
}
