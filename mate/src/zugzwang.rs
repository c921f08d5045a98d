//! The last move of a stalemate or a selfmate must take away all the enemy's harmless moves. Each
//! such move is a *witness* that only a few squares can silence, so few moves need to be played.

use reedswitch_chess::{Bitboard, Kind, MoveList, MoveSet, Position, Square, attacks};

use crate::checks::{Checks, guarded_by, moves_two_men, pawn_reach};

/// What a move must do to silence every witness heard so far.
struct Silence {
    /// Where each kind of man has to land.
    squares: [Bitboard; 6],
    /// The men that might do it from anywhere, by opening a line.
    openers: Bitboard,
}

impl Silence {
    /// A free square beside the enemy king has to be attacked.
    #[inline(always)]
    fn of_flight(&mut self, position: &Position, flight: Square) {
        let us = position.turn();
        let (ours, occupied) = (position.side(us), position.occupied() ^ position.king(!us).bit());
        let (diagonal, straight) =
            (attacks::bishop(flight, occupied), attacks::rook(flight, occupied));
        let (pawn, knight) = (attacks::pawn(!us, flight), attacks::knight(flight));
        let guards = [pawn, knight, diagonal, straight, diagonal | straight, attacks::king(flight)];
        for kind in Kind::ALL {
            self.squares[kind] &= guards[kind];
        }
        let aimed = (attacks::diagonals(flight) & position.diagonal_sliders())
            | (attacks::straights(flight) & position.straight_sliders());
        for slider in aimed & ours {
            self.openers |= attacks::between(flight, slider) & (diagonal | straight) & ours;
        }
    }

    /// A man with a move has to be taken or pinned, or a pawn blocked. A move that checks is no
    /// witness if `checks_count` is false.
    #[inline(always)]
    fn of_man(&mut self, position: &Position, man: Square, checks_count: bool) {
        let (us, kind) = (position.turn(), position.kind_on(man).unwrap_or(Kind::Pawn));
        let (their_king, lines) =
            (position.king(!us), attacks::of(!us, kind, man, Bitboard::EMPTY));
        let mut steps = match kind {
            Kind::Pawn => man.bit().forward(!us) & !position.occupied(),
            _ => attacks::of(!us, kind, man, Bitboard::FULL) & !position.side(!us),
        };
        if !checks_count {
            let promotions =
                if kind == Kind::Pawn { Bitboard::rank(us, 0) } else { Bitboard::EMPTY };
            steps &= !attacks::of(us, kind, position.king(us), Bitboard::EMPTY) & !promotions;
        }
        // Pinned along its own line, it could still move.
        let slides = checks_count && kind > Kind::Knight && lines.has(their_king);
        let pins = if slides { Bitboard::EMPTY } else { attacks::ray(their_king, man) };
        if steps.is_empty() || (pins & sliders(position) & position.side(us)).any() {
            return;
        }
        let stops = man.bit() | if kind == Kind::Pawn { steps } else { Bitboard::EMPTY };
        for kind in [Kind::Pawn, Kind::Knight, Kind::King] {
            self.squares[kind] &= stops;
        }
        for kind in [Kind::Bishop, Kind::Rook, Kind::Queen] {
            self.squares[kind] &= stops | pins;
        }
    }
}

#[inline(always)]
fn sliders(position: &Position) -> Bitboard {
    position.diagonal_sliders() | position.straight_sliders()
}

/// Lists every legal move after which the enemy has no move, or with `allow_checks` none but
/// checks, and a few other moves, not all of them legal. Moves that check are listed only with
/// `allow_checks`.
#[inline(always)]
pub(crate) fn list_candidates(position: &Position, allow_checks: bool, moves: &mut MoveList) {
    let (us, occupied) = (position.turn(), position.occupied());
    let (ours, theirs) = (position.side(us), position.side(!us));
    let (king, their_king) = (position.king(us), position.king(!us));
    let mut silence = Silence { squares: [Bitboard::FULL; 6], openers: Bitboard::EMPTY };
    let mut witnesses = theirs;
    if allow_checks {
        for slider in sliders(position) & theirs {
            witnesses &= !attacks::between(king, slider);
        }
    }
    for man in witnesses & !their_king.bit() {
        silence.of_man(position, man, !allow_checks);
    }
    if witnesses.has(their_king) && silence.squares[Kind::Queen].any() {
        for flight in attacks::king(their_king) & !theirs & !guarded_by(position, us) {
            silence.of_flight(position, flight);
        }
    }
    if allow_checks {
        let checks = Checks::new(position);
        silence.openers |= checks.discoverers | king.bit();
        for kind in Kind::ALL {
            silence.squares[kind] |= checks.squares[kind];
        }
    }

    let promoting = position.pieces(us, Kind::Pawn) & Bitboard::rank(us, 6);
    for from in ours & !promoting {
        let kind = position.kind_on(from).unwrap_or(Kind::King);
        let wanted = if silence.openers.has(from) { !ours } else { silence.squares[kind] & !ours };
        if wanted.any() {
            let reach = match kind {
                Kind::Pawn => pawn_reach(position, from.bit()),
                _ => attacks::of(us, kind, from, occupied),
            };
            for to in reach & wanted {
                moves.push(position.plain_move(from, to));
            }
        }
    }
    let may_castle = (position.castling_rooks() & ours).any();
    if may_castle || position.en_passant().is_some() || promoting.any() {
        position.for_each_move(if may_castle { MoveSet::All } else { MoveSet::Noisy }, |mv| {
            if mv.promotion().is_some() || moves_two_men(mv) {
                moves.push(mv);
            }
        });
    }
}
