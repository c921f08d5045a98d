//! A check generator, and mates in one found without generating the other moves.

use reedswitch_chess::{Bitboard, Color, Kind, Move, MoveList, MoveSet, Position, Square, attacks};

/// Where the side to move can give check from.
pub(crate) struct Checks {
    /// The squares from which each kind of man attacks the enemy king.
    pub(crate) squares: [Bitboard; 6],
    /// The front men of batteries, whose moves give discovered check.
    pub(crate) discoverers: Bitboard,
}

impl Checks {
    #[inline(always)]
    pub(crate) fn new(position: &Position) -> Self {
        let (us, occupied) = (position.turn(), position.occupied());
        let (king, ours) = (position.king(!us), position.side(us));
        let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        let aimed = (attacks::diagonals(king) & position.diagonal_sliders())
            | (attacks::straights(king) & position.straight_sliders());
        let mut discoverers = Bitboard::EMPTY;
        for slider in aimed & ours {
            let blockers = attacks::between(king, slider) & occupied;
            discoverers |= if blockers.several() { Bitboard::EMPTY } else { blockers & ours };
        }
        let (pawn, knight) = (attacks::pawn(!us, king), attacks::knight(king));
        let squares = [pawn, knight, diagonal, straight, diagonal | straight, Bitboard::EMPTY];
        Self { squares, discoverers }
    }

    /// A quick guess, for ordering: wrong only for rare moves and ones along a battery's line.
    #[inline(always)]
    pub(crate) fn is_likely(&self, kind: Kind, mv: Move) -> bool {
        self.squares[mv.promotion().unwrap_or(kind)].has(mv.to()) || self.discoverers.has(mv.from())
    }

    /// Adds the moves of one man, to squares in `reach`, that check.
    #[inline(always)]
    fn add(
        &self,
        position: &Position,
        kind: Kind,
        from: Square,
        reach: Bitboard,
        to: &mut MoveList,
    ) {
        let mut checking = self.squares[kind];
        if self.discoverers.has(from) {
            checking |= !attacks::ray(position.king(!position.turn()), from);
        }
        for target in reach & checking {
            to.push(position.plain_move(from, target));
        }
    }
}

/// Lists every legal check, and a few other moves, not all of them legal.
#[inline(always)]
pub(crate) fn list_candidates(position: &Position, moves: &mut MoveList) {
    let (us, occupied, checks) = (position.turn(), position.occupied(), Checks::new(position));
    let (ours, king, their_king) = (position.side(us), position.king(us), position.king(!us));
    // A defender's check leaves so few squares that it usually refutes at no further cost.
    let open = match position.checkers() {
        Bitboard::EMPTY => !ours,
        checkers if checkers.several() => Bitboard::EMPTY,
        checker => checker | attacks::between(king, checker.first()),
    };
    for from in position.pieces(us, Kind::Queen) {
        checks.add(
            position,
            Kind::Queen,
            from,
            attacks::of(us, Kind::Queen, from, occupied) & open,
            moves,
        );
    }
    for from in position.pieces(us, Kind::Rook) {
        checks.add(position, Kind::Rook, from, attacks::rook(from, occupied) & open, moves);
    }
    for from in position.pieces(us, Kind::Bishop) {
        checks.add(position, Kind::Bishop, from, attacks::bishop(from, occupied) & open, moves);
    }
    for from in position.pieces(us, Kind::Knight) {
        checks.add(position, Kind::Knight, from, attacks::knight(from) & open, moves);
    }
    if checks.discoverers.has(king) {
        checks.add(position, Kind::King, king, attacks::king(king) & !ours, moves);
    }
    let pawns = position.pieces(us, Kind::Pawn);
    let promoting = pawns & Bitboard::rank(us, 6);
    let behind = checks.squares[Kind::Pawn].forward(!us);
    let near = behind | behind.beside() | (behind.forward(!us) & Bitboard::rank(us, 1));
    for from in pawns & !promoting & (near | checks.discoverers) {
        checks.add(position, Kind::Pawn, from, pawn_reach(position, from.bit()) & open, moves);
    }

    let may_castle = (position.castling_rooks() & ours).any();
    if may_castle || position.en_passant().is_some() || pawn_reach(position, promoting).any() {
        position.for_each_move(if may_castle { MoveSet::All } else { MoveSet::Noisy }, |mv| {
            let promotes_with_check = mv.promotion().is_some_and(|kind| {
                checks.discoverers.has(mv.from())
                    || attacks::of(us, kind, mv.to(), occupied ^ mv.from().bit()).has(their_king)
            });
            if promotes_with_check || moves_two_men(mv) {
                moves.push(mv);
            }
        });
    }
}

#[inline(always)]
pub(crate) fn moves_two_men(mv: Move) -> bool {
    mv.is_en_passant() || mv.castling().is_some()
}

/// Where some pawns of the side to move can step or capture, pins aside.
#[inline(always)]
pub(crate) fn pawn_reach(position: &Position, pawns: Bitboard) -> Bitboard {
    let (us, empty) = (position.turn(), !position.occupied());
    let step = pawns.forward(us) & empty;
    let double_step = (step & Bitboard::rank(us, 2)).forward(us) & empty;
    step | double_step | (attacks::pawns(us, pawns) & position.side(!us))
}

/// The squares that a side attacks, looking through the enemy king.
#[inline(always)]
pub(crate) fn guarded_by(position: &Position, color: Color) -> Bitboard {
    let (men, occupied) = (position.side(color), position.occupied() ^ position.king(!color).bit());
    let mut guarded = attacks::pawns(color, position.pieces(color, Kind::Pawn))
        | attacks::king(position.king(color));
    for square in position.pieces(color, Kind::Knight) {
        guarded |= attacks::knight(square);
    }
    for square in position.diagonal_sliders() & men {
        guarded |= attacks::bishop(square, occupied);
    }
    for square in position.straight_sliders() & men {
        guarded |= attacks::rook(square, occupied);
    }
    guarded
}

/// Whether the enemy king can surely step away after a move, given its flights before it.
#[inline(always)]
fn leaves_a_flight(position: &Position, flights: Bitboard, mv: Move) -> bool {
    let (us, from, to) = (position.turn(), mv.from(), mv.to());
    let king = position.king(!us);
    let occupied = (position.occupied() ^ king.bit() ^ from.bit()) | to.bit();
    let kind = mv.promotion().unwrap_or(position.mover(mv));
    let exits = (flights | (attacks::king(king) & to.bit())) & !attacks::of(us, kind, to, occupied);
    // The move may have opened a line to the exit.
    let others = position.side(us) ^ from.bit();
    exits.any() && (position.attackers(exits.first(), occupied) & others).is_empty()
}

/// A move that mates at once. Only a check that may cover every flight is played to make sure.
#[inline(always)]
pub(crate) fn mate_in_one(position: &Position) -> Option<Move> {
    let mut candidates = MoveList::new();
    list_candidates(position, &mut candidates);
    if candidates.is_empty() {
        return None;
    }
    let us = position.turn();
    let flights =
        attacks::king(position.king(!us)) & !position.side(!us) & !guarded_by(position, us);
    for &mv in &candidates {
        if (moves_two_men(mv) || !leaves_a_flight(position, flights, mv)) && position.is_legal(mv) {
            let next = position.play(mv);
            if next.in_check() && next.count_moves() == 0 {
                return Some(mv);
            }
        }
    }
    None
}

/// Insufficient material: whether the attacker can never mate, whatever the defender does.
#[inline(always)]
pub(crate) fn lacks_material(position: &Position, attacker: Color) -> bool {
    !position.side(attacker).several() || position.has_insufficient_material()
}
