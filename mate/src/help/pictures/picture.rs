//! A final picture, and whether there are the moves to bring it about.

use reedswitch_chess::Bitboard;

use super::cast::{KING, MOST_MEN, Men, Troop};
use super::distance::{ATLAS, FAR, LONGEST, Pawns};
use super::routes::{Goal, Trips};
use crate::help::{BLACK, Moves, WHITE};

/// One side's part. A man of which it says nothing may do anything.
#[derive(Clone, Copy)]
pub(super) struct Roles {
    pub(super) goals: [Goal; MOST_MEN],
    /// The men that have a goal.
    pub(super) placed: Men,
    /// Those that must be taken.
    pub(super) doomed: Men,
    /// Those that must not stay where the diagram has them.
    pub(super) leaving: Men,
}

#[derive(Clone, Copy)]
pub(super) struct Picture {
    pub(super) sides: [Roles; 2],
    /// The white man that has to make the last move, if one has.
    pub(super) last: Men,
}

impl Picture {
    pub(super) const BLANK: Self = {
        let (goals, none) = ([Goal::OPEN; MOST_MEN], Men(0));
        Self { sides: [Roles { goals, placed: none, doomed: none, leaving: none }; 2], last: none }
    };

    /// The moves that are left over when each placed man has gone straight to its goal; none if the
    /// picture is out of reach.
    #[inline(always)]
    pub(super) fn spare(&self, cast: [&Troop; 2], left: Moves, trips: &mut Trips) -> Option<Moves> {
        let mut spare = left;
        for side in [WHITE, BLACK] {
            let (roles, troop) = (&self.sides[side], cast[side]);
            if roles.placed.except(troop.alive).any() {
                return None;
            }
            for number in roles.placed.iter() {
                let moves = troop.routes[number].to(roles.goals[number]);
                spare[side] = spare[side].checked_sub(moves).filter(|_| moves < FAR)?;
            }
        }
        self.allows_for_the_rest(cast, left, spare, trips).then_some(spare)
    }

    /// Whether the `spare` moves are enough for the last move, the captures and the men in the way.
    #[inline(always)]
    pub(super) fn allows_for_the_rest(
        &self,
        cast: [&Troop; 2],
        left: Moves,
        spare: Moves,
        trips: &mut Trips,
    ) -> bool {
        let white = (cast[WHITE], &self.sides[WHITE]);
        let is_early = |number: usize| white.0.routes[number].to(white.1.goals[number]) == 0;
        let early = self.last.iter().find(|&number| is_early(number));
        let switchback = early.map_or(0, |it| if white.0.pawns.has(it) { u8::MAX } else { 2 });
        self.detours(BLACK, cast, left, spare, trips).is_some_and(|moves| moves <= spare[BLACK])
            && self
                .detours(WHITE, cast, left, spare, trips)
                .is_some_and(|moves| moves.saturating_add(switchback) <= spare[WHITE])
    }

    /// The moves that a side's men without a goal must make, to be taken or to get out of the way.
    #[inline(always)]
    fn detours(
        &self,
        side: usize,
        cast: [&Troop; 2],
        left: Moves,
        spare: Moves,
        trips: &mut Trips,
    ) -> Option<u8> {
        let (troop, roles, enemy) = (cast[side], &self.sides[side], 1 - side);
        let (takers, their_roles) = (cast[enemy], &self.sides[enemy]);
        let free = troop.alive.except(roles.placed);
        let (doomed, leaving) =
            (roles.doomed.and(free), roles.leaving.and(free).and(troop.unmoved));
        if doomed.len() > left[enemy] {
            return None;
        }
        let prey = free.without(KING);
        let pawns = Pawns::new(
            troop.color,
            takers.alive.except(their_roles.placed).without(KING).len().into(),
        );
        let way = |number: usize, squares: Bitboard| {
            let man = troop.men[number];
            let ranges = ATLAS.ranges(pawns, man.kind, man.square);
            (0..=spare[side].min(LONGEST))
                .find(|&moves| (ranges[usize::from(moves)] & squares).any())
        };

        let mut trip = |number: usize| {
            *trips.get(takers.color, takers.men[number], their_roles.goals[number], spare[enemy])
        };
        let (mut costs, mut total) = ([0; MOST_MEN], 0_u8);
        if doomed.any() || leaving.any() {
            let mut zone = if takers.may_castle { Bitboard::FULL } else { Bitboard::EMPTY };
            for number in takers.alive.iter() {
                zone |= trip(number).zone;
            }
            for number in leaving.iter() {
                costs[number] = u8::from(!zone.has(troop.men[number].square));
            }
            // A king and a rook leave in one move, and a doomed man's way may be its leaving.
            costs[KING] *= u8::from(!troop.may_castle);
            for number in doomed.iter() {
                costs[number] = way(number, zone)?;
            }
            total = costs.iter().sum();
        }
        let mut victims = 0;
        for number in their_roles.placed.and(takers.pawns).iter() {
            if takers.men[number].square.file() != their_roles.goals[number].square().file() {
                let trip = trip(number);
                if trip.victims > 0 {
                    let more = |it| Some(way(it, trip.pawn_zone)?.saturating_sub(costs[it]));
                    let least = prey.iter().filter_map(more).min()?;
                    total = total.saturating_add(least * trip.victims);
                    victims += trip.victims;
                }
            }
        }
        (victims <= prey.len()).then_some(total)
    }
}
