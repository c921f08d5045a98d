//! What the policy sees of a position and of a move in it.
//!
//! Every feature is a small number that selects one row of weights within its group.

use reedswitch_chess::{Bitboard, Color, Kind, Move, MoveList, Position, Square, attacks};

use crate::checks::{Checks, guarded_by, list_candidates};

/// The rows in each group of [`View::of_position`], [`View::of_move`] and [`View::of_outcome`].
const POSITION: [usize; 12] = [12, 24, 9, 12, 12, 10, 12, 12, 6, 8, 4, 10];
const MOVE: [usize; 9] = [6 * 20, 6 * 8, 6 * 8, 6 * 6, 24, 6 * 8, 6 * 5, 25, 16];
const OUTCOME: [usize; 7] = [3 * 12, 5 * 5, 12, 9, 8, 8, 12];

const MOVE_START: usize = sum(POSITION);
const OUTCOME_START: usize = MOVE_START + sum(MOVE);
pub(super) const ROWS: usize = OUTCOME_START + sum(OUTCOME);

const fn sum<const N: usize>(sizes: [usize; N]) -> usize {
    let (mut total, mut group) = (0, 0);
    while group < N {
        total += sizes[group];
        group += 1;
    }
    total
}

/// Turns features into row numbers. A value beyond its group selects the group's last row.
#[inline(always)]
fn rows<const N: usize>(mut start: usize, sizes: [usize; N], mut values: [usize; N]) -> [usize; N] {
    for group in 0..N {
        values[group] = start + values[group].min(sizes[group] - 1);
        start += sizes[group];
    }
    values
}

/// A count on a scale from 0 to 11 that grows coarser as it rises.
#[inline(always)]
fn coarse(count: usize) -> usize {
    const SCALE: &[u8; 36] = b"012345566677778888899999999::::::::;";
    usize::from(SCALE[count.min(SCALE.len() - 1)] - b'0')
}

/// A side's officers, counting 1 for a minor piece, 2 for a rook and 4 for a queen.
#[inline(always)]
fn strength(position: &Position, color: Color) -> usize {
    let officers = position.officers(color);
    let (majors, queens) = (position.straight_sliders(), position.kind(Kind::Queen));
    officers.len() + (officers & majors).len() + 2 * (officers & queens).len()
}

/// The two moves that led to a position.
#[derive(Clone, Copy, Default)]
pub(crate) struct Trail {
    pub(crate) attack: Move,
    pub(crate) defence: Move,
}

/// The defending king's freedom.
struct Cage {
    flights: Bitboard,
    /// The squares that it could reach in two steps.
    room: Bitboard,
}

impl Cage {
    #[inline(always)]
    fn new(position: &Position, defender: Color, guarded: Bitboard) -> Self {
        let free = !guarded & !position.side(defender);
        let flights = attacks::king(position.king(defender)) & free;
        let row = flights | flights.beside();
        Self { flights, room: (row | row.forward(Color::White) | row.forward(Color::Black)) & free }
    }
}

/// A position with the attacker to move, and what all its moves' features share.
pub(super) struct View<'a> {
    position: &'a Position,
    trail: Trail,
    checks: Checks,
    /// The defending king.
    king: Square,
    cage: Cage,
    guarded: Bitboard,
    threatened: Bitboard,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub(super) fn new(position: &'a Position, trail: Trail) -> Self {
        let us = position.turn();
        let (guarded, threatened) = (guarded_by(position, us), position.threats());
        let (king, cage) = (position.king(!us), Cage::new(position, !us, guarded));
        Self { position, trail, checks: Checks::new(position), king, cage, guarded, threatened }
    }

    #[inline(always)]
    pub(super) fn of_position(
        &self,
        moves_left: u8,
        legal_moves: usize,
    ) -> [usize; POSITION.len()] {
        let Self { position, king, cage, trail, .. } = self;
        let us = position.turn();
        let (file, rank) = (king.file().min(7 - king.file()), king.rank().min(7 - king.rank()));
        let front_pawn = match us {
            Color::White => position.pieces(us, Kind::Pawn).0 | 1,
            Color::Black => position.pieces(us, Kind::Pawn).0.swap_bytes() | 1,
        };
        let passed = position.pass();
        let king_moved = trail.defence.is_some() && trail.defence.to() == *king;
        let values = [
            coarse(usize::from(moves_left) - 2),
            2 * coarse(legal_moves) + usize::from(position.in_check()),
            cage.flights.len(),
            coarse(cage.room.len()),
            match &passed {
                Some(passed) => coarse(passed.count_moves()),
                None => 0,
            },
            3 * file.min(rank).min(2) + file.max(rank).min(2),
            strength(position, us),
            strength(position, !us),
            position.king(us).distance(*king) - 2,
            front_pawn.ilog2() as usize / 8,
            2 * usize::from(trail.defence.is_capture()) + usize::from(king_moved),
            (attacks::king(*king) & self.guarded).len(),
        ];
        rows(0, POSITION, values)
    }

    /// What can be told without playing the move.
    #[inline(always)]
    pub(super) fn of_move(&self, mv: Move) -> [usize; MOVE.len()] {
        let Self { position, king, cage, trail, checks, .. } = self;
        let (us, from, to, mover) = (position.turn(), mv.from(), mv.to(), position.mover(mv));
        let (kind, man) = (mv.promotion().unwrap_or(mover), mover as usize);
        let reach = attacks::of(us, kind, to, position.occupied() ^ from.bit() ^ king.bit());
        let (files, ranks) = (to.file().abs_diff(king.file()), to.rank().abs_diff(king.rank()));
        let (near, far) = (files.min(ranks), files.max(ranks));
        let ring = attacks::king(*king);
        let is_check = reach.has(*king);
        let prepares_check = (reach & checks.squares[kind] & !position.side(us)).any();
        let advance = if mover == Kind::Pawn { to.relative_to(us).rank() } else { 0 };
        let follows = trail.attack.is_some() && from == trail.attack.to();
        let values = [
            20 * man + if far <= 4 { far * (far + 1) / 2 + near } else { 15 + near.min(4) },
            8 * man + from.distance(*king),
            8 * man + bits([is_check, checks.discoverers.has(from), prepares_check]),
            6 * man + position.victim(mv).map_or(5, |victim| victim as usize),
            2 * mv.promotion().map_or(advance, |kind| 7 + kind as usize) + usize::from(is_check),
            8 * man + bits([self.threatened.has(to), ring.has(to), self.threatened.has(from)]),
            5 * man + (reach & ring).len().min(4),
            5 * (cage.flights & !reach).len().min(4) + (cage.room & reach).len().min(4),
            bits([follows, to == trail.attack.from(), to == trail.defence.to(), is_check]),
        ];
        rows(MOVE_START, MOVE, values)
    }

    /// What the move leaves to the defender.
    #[inline(always)]
    pub(super) fn of_outcome(
        &self,
        mv: Move,
        next: &Position,
        threatens_mate: bool,
    ) -> [usize; OUTCOME.len()] {
        let (defender, guarded) = (next.turn(), next.threats());
        let cage = Cage::new(next, defender, guarded);
        let force = if next.in_check() { 2 } else { usize::from(threatens_mate) };
        let takers = next.attackers(mv.to(), next.occupied()) & next.side(defender);
        let (by_king, by_pawn) = (next.kind(Kind::King), next.kind(Kind::Pawn));
        let (mut counterchecks, mut next_checks) = (MoveList::new(), MoveList::new());
        if let Some(passed) = next.pass() {
            list_candidates(next, &mut counterchecks);
            list_candidates(&passed, &mut next_checks);
        }
        let values = [
            12 * force + coarse(next.count_moves()),
            5 * self.cage.flights.len().min(4) + cage.flights.len().min(4),
            coarse(cage.room.len()),
            (attacks::king(self.king) & guarded).len(),
            bits([(takers & !by_king).any(), (takers & by_pawn).any(), guarded.has(mv.to())]),
            4 * usize::from(threatens_mate) + counterchecks.len().min(3),
            coarse(next_checks.len()),
        ];
        rows(OUTCOME_START, OUTCOME, values)
    }
}

#[inline(always)]
fn bits<const N: usize>(flags: [bool; N]) -> usize {
    flags.into_iter().fold(0, |number, flag| 2 * number + usize::from(flag))
}
