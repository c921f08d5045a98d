//! Pawn structure.

use reedswitch_chess::{Bitboard, Color, Kind, Position, attacks};

use super::{Tally, Term, from_edge, orientation, passers};

/// Counts one side's pawns and returns the passed ones.
#[inline(always)]
pub(super) fn tally(position: &Position, us: Color, tally: &mut impl Tally) -> Bitboard {
    let (ours, theirs) = (position.pieces(us, Kind::Pawn), position.pieces(!us, Kind::Pawn));
    let (our_attacks, their_attacks) = (attacks::pawns(us, ours), attacks::pawns(!us, theirs));
    let (behind_ours, before_theirs) = (ours.span(!us), theirs.span(!us));
    let level_or_ahead = ours | ours.span(us);
    let rank = |square: reedswitch_chess::Square| square.relative_to(us).rank();
    let is_open = |square| usize::from(!before_theirs.has(square));

    tally.each(us, Term::Material, Kind::Pawn as usize, ours);
    let orientation = orientation(position, us);
    for square in ours {
        tally.one(us, Term::Placement, square.index() ^ orientation);
    }

    let isolated = ours & !(level_or_ahead | behind_ours).beside();
    for square in isolated {
        tally.one(us, Term::Isolated, Term::Isolated.at(is_open(square), from_edge(square.file())));
    }
    for square in ours & behind_ours {
        tally.one(us, Term::Doubled, from_edge(square.file()));
    }
    // No pawn can come to its support, and it cannot advance safely.
    let held_back = (their_attacks | theirs).forward(!us);
    for square in ours & held_back & !level_or_ahead.beside() & !isolated {
        tally.one(us, Term::Backward, Term::Backward.at(is_open(square), rank(square)));
    }
    for square in ours & ours.east() {
        tally.one(us, Term::Phalanx, rank(square));
    }
    for square in ours & our_attacks {
        tally.one(us, Term::Supported, rank(square));
    }

    let unopposed = ours & !before_theirs & !behind_ours;
    let passed = unopposed & !before_theirs.beside();
    for square in unopposed & !passed {
        let sentries = square.bit().span(us).beside() & theirs;
        let helpers = (square.bit() | square.bit().forward(!us)).beside() & ours;
        tally.add(us, Term::Candidate, rank(square), i32::from(helpers.len() >= sentries.len()));
    }
    for square in passed {
        tally.one(us, Term::Passed, Term::Passed.at(our_attacks.has(square).into(), rank(square)));
    }
    passers::tally_kings(position, us, passed, tally);
    passed
}
