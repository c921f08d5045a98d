//! King safety: the pawns that cover a king, and the force aimed at it.

use reedswitch_chess::{Bitboard, Color, Kind, Position, attacks};

use super::{Reach, Tally, Term, from_edge, orientation};

/// Counts where a king stands and the nearest pawns on the three files before it.
#[inline(always)]
pub(super) fn tally_cover(position: &Position, us: Color, tally: &mut impl Tally) {
    let king = position.king(us);
    tally.one(
        us,
        Term::Placement,
        64 * Kind::King as usize + (king.index() ^ orientation(position, us)),
    );

    let not_behind = !Bitboard::rank(Color::White, king.rank()).span(!us);
    let centre = king.file().clamp(1, 6);
    for file in centre - 1..centre + 2 {
        // Rank 0, where no pawn can stand, means that there is none.
        let nearest = |color| {
            let pawns = position.pieces(color, Kind::Pawn) & Bitboard::file(file) & not_behind;
            let square = [pawns.first(), pawns.last()][us];
            if pawns.any() { square.relative_to(us).rank() } else { 0 }
        };
        let (shield, stormer, edge) = (nearest(us), nearest(!us), from_edge(file));
        tally.one(
            us,
            Term::Shelter,
            Term::Shelter.at(edge + 4 * usize::from(file == king.file()), shield),
        );
        let is_blocked = shield != 0 && stormer == shield + 1;
        tally.one(us, Term::Storm, Term::Storm.at(if is_blocked { 4 } else { edge }, stormer));
    }
}

/// Counts our attack on the enemy king.
#[inline(always)]
pub(super) fn tally_attack(
    position: &Position,
    us: Color,
    ours: &Reach,
    theirs: &Reach,
    tally: &mut impl Tally,
) {
    let (king, occupied) = (position.king(!us), position.occupied());
    let has_queen = usize::from(position.pieces(us, Kind::Queen).any());
    let attackers = ours.zone_attackers.min(5);
    // Defended once at most, and then by a man too valuable to stand its ground.
    let weak =
        ours.all & !theirs.twice & (!theirs.all | theirs.by[Kind::King] | theirs.by[Kind::Queen]);
    let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
    let exposure = ((diagonal | straight) & !position.side(!us)).len() / 2;
    for (term, count) in [
        (Term::ZoneAttackers, attackers),
        (Term::WeakZoneSquares, (weak & theirs.king_zone).len().min(7)),
        (Term::KingExposure, exposure.min(11)),
    ] {
        tally.one(us, term, term.at(has_queen, count));
    }

    let safe = !theirs.all | (weak & ours.twice);
    let to_move = usize::from(position.turn() == us);
    let checking_squares = [attacks::knight(king), diagonal, straight, diagonal | straight];
    for (officer, squares) in checking_squares.into_iter().enumerate() {
        let checks = squares & ours.by[officer + 1] & !position.side(us);
        let pressure = i32::from((checks & safe).any()) * attackers as i32;
        tally.each(us, Term::SafeCheck, Term::SafeCheck.at(to_move, officer), checks & safe);
        tally.add(
            us,
            Term::SafeCheckPressure,
            Term::SafeCheckPressure.at(has_queen, officer),
            pressure,
        );
        tally.each(us, Term::UnsafeCheck, officer, checks & !safe);
    }
}
