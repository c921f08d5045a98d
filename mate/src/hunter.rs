//! The first pass for long mates: an AND/OR search on a budget (realization probability search).
//!
//! Each attacking move costs the more, the less likely the [policy](crate::policy) thinks it, and
//! a line ends where the budget does. Forcing lines are thus followed to the end long before the
//! prover gets there. Every defence is still answered, so a mate that it finds is proved.

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Move, MoveList, MoveSet, Position};

use crate::checks::lacks_material;
use crate::policy::{Policy, Trail};
use crate::ranked::Ranked;
use crate::searcher::{Searched, Searcher};
use crate::table::{Entry, Fact, Key};

/// The price of a mate that does not exist.
pub(crate) const NEVER: i32 = u8::MAX as i32;
/// The greatest budget. A price above it is still no proof.
pub(crate) const MAX_BUDGET: i32 = NEVER - 2;
/// Each budget exceeds the last by at least this, which buys about four times the nodes.
pub(crate) const BUDGET_STEP: i32 = 8;

/// With a smaller budget, a search is too small to share between threads.
const SHARED_FROM: i32 = 24;
/// With a smaller budget, playing every defence to rank it costs more than it saves.
const CAREFUL_FROM: i32 = 20;
/// A smaller budget buys only the test for mate in one.
const LEAST_USEFUL: i32 = 2;
/// No move is free, so that checks cannot go on for ever.
const LEAST_COST: i32 = 1;
/// The move that won against another defence pays only this fraction of its cost.
const WINNER_DISCOUNT: i32 = 4;
/// As defences fall, the attack that they answer earns back up to this many times its cost.
const REFUND: i32 = 2;

#[derive(Clone, Copy)]
pub(crate) enum Hunt {
    /// A mate within this many moves is proved.
    Mate(u8),
    /// None was found, nor will be with a budget under this.
    Price(i32),
}

impl Hunt {
    #[inline(always)]
    fn exact(mate: Option<u8>) -> Self {
        mate.map_or(Self::Price(NEVER), Self::Mate)
    }

    /// What the table says, if that settles the search.
    #[inline(always)]
    fn known(entry: Entry, moves: u8, budget: i32) -> Option<Self> {
        let price = if entry.no_mate >= moves { NEVER } else { entry.price(moves).into() };
        entry.mate_within(moves).map(Self::Mate).or((price > budget).then_some(Self::Price(price)))
    }

    #[inline(always)]
    fn fact(self, moves: u8) -> Fact {
        match self {
            Self::Mate(length) => Fact::Mate(length),
            Self::Price(NEVER) => Fact::NoMate(moves),
            Self::Price(price) => Fact::Price { price: price as u8, moves },
        }
    }

    /// The same, seen from before an attacking move of this cost. Only a proof reaches [`NEVER`].
    #[inline(always)]
    fn before_move(self, cost: i32) -> Self {
        match self {
            Self::Mate(length) => Self::Mate(length + 1),
            Self::Price(NEVER) => self,
            Self::Price(price) => Self::Price((price + cost).min(MAX_BUDGET + 1)),
        }
    }
}

impl<I: Isa> Searcher<'_, I> {
    /// Looks for a mate within `moves`, at least two, for the side to move.
    pub(crate) fn hunt(
        &mut self,
        position: &Position,
        trail: Trail,
        moves: u8,
        budget: i32,
    ) -> Searched<Hunt> {
        self.isa.run(
            #[inline(always)]
            || {
                self.enter_node()?;
                let (key, start) = (Key::attacker(position), self.nodes);
                self.team.table.prefetch(key);
                if lacks_material(position, position.turn()) {
                    return Ok(Hunt::Price(NEVER));
                }
                if self.mate_in_one(position).is_some() {
                    return Ok(Hunt::Mate(1));
                }
                if let Some(known) = Hunt::known(self.team.table.get(key), moves, budget) {
                    return Ok(known);
                }
                if budget < LEAST_USEFUL {
                    return Ok(Hunt::Price(LEAST_USEFUL));
                }
                // Deciding a mate in two costs no more than pricing its first moves.
                if moves == 2 {
                    return Ok(Hunt::exact(
                        self.attack(position, moves)?.map(|(_, length)| length),
                    ));
                }
                let (mv, result) = self.try_likely_attacks(position, trail, moves, budget)?;
                self.team.table.add(key, result.fact(moves), mv, self.nodes - start);
                Ok(result)
            },
        )
    }

    #[inline(always)]
    fn try_likely_attacks(
        &mut self,
        position: &Position,
        trail: Trail,
        moves: u8,
        budget: i32,
    ) -> Searched<(Move, Hunt)> {
        let (policy, winner) =
            (Policy::new(position, trail, moves), self.winners[usize::from(moves)]);
        let discounted = |mv, cost| if mv == winner { cost / WINNER_DISCOUNT } else { cost };
        let (mut legal, mut attacks, mut cheapest) = (MoveList::new(), Ranked::new(), NEVER);
        position.for_each_move(MoveSet::All, |mv| legal.push(mv));
        for &mv in &legal {
            match discounted(mv, policy.rough_cost(mv)) + LEAST_COST {
                cost if cost > budget => cheapest = cheapest.min(cost),
                cost => attacks.push(mv, -cost),
            }
        }
        while let Some((mv, rank)) = attacks.pop() {
            let next = position.play(mv);
            self.team.table.prefetch(Key::defender(&next));
            let cost = policy.cost(mv, &next, self.threatens_mate(&next));
            let cost = discounted(mv, cost).max(LEAST_COST);
            if cost > budget {
                cheapest = cheapest.min(cost);
                continue;
            }
            let may_wait = budget - cost >= SHARED_FROM && rank != Ranked::LAST;
            let Some(_claim) = self.team.claim(&next, may_wait) else {
                attacks.push(mv, Ranked::LAST);
                continue;
            };
            match self.pursue(&next, mv, cost, moves, budget)? {
                Hunt::Price(price) => cheapest = cheapest.min(price),
                mate @ Hunt::Mate(_) => {
                    self.winners[usize::from(moves)] = mv;
                    return Ok((mv, mate));
                }
            }
        }
        Ok((Move::NONE, Hunt::Price(cheapest)))
    }

    /// Looks for a mate within `moves`, at least three, that begins with `attack`, which led to
    /// `position`. The length, the budget and the result all include that move and its cost.
    pub(crate) fn pursue(
        &mut self,
        position: &Position,
        attack: Move,
        cost: i32,
        moves: u8,
        budget: i32,
    ) -> Searched<Hunt> {
        self.isa.run(
            #[inline(always)]
            || {
                self.enter_node()?;
                let (moves, budget) = (moves - 1, budget - cost);
                let (key, start) = (Key::defender(position), self.nodes);
                let known = self.team.table.get(key);
                if let Some(result) = Hunt::known(known, moves, budget) {
                    return Ok(result.before_move(cost));
                }
                let defences = &mut Ranked::new();
                self.rank_defences(
                    position,
                    moves,
                    known.best_move(),
                    budget >= CAREFUL_FROM,
                    defences,
                );
                let total = defences.len() as i32;
                if total == 0 {
                    return Ok(Hunt::exact(self.without_moves(position)).before_move(cost));
                }
                let (mut longest, mut beaten) = (0, 0);
                while let Some((defence, _)) = defences.pop() {
                    let (next, trail) = (position.play(defence), Trail { attack, defence });
                    let raised = (budget + REFUND * cost * beaten / total).min(MAX_BUDGET);
                    let held = match self.hunt(&next, trail, moves, raised)? {
                        Hunt::Mate(length) => {
                            (longest, beaten) = (longest.max(length), beaten + 1);
                            self.defences.note_failed(position, defence);
                            continue;
                        }
                        Hunt::Price(NEVER) => Hunt::Price(NEVER),
                        Hunt::Price(price) => Hunt::Price(price - (raised - budget)),
                    };
                    // Most first defences hold only because the budget is spent.
                    if beaten > 0 {
                        self.defences.note_held(position, moves, defence);
                    }
                    self.team.table.add(key, held.fact(moves), defence, self.nodes - start);
                    return Ok(held.before_move(cost));
                }
                self.team.table.add(key, Fact::Mate(longest), Move::NONE, self.nodes - start);
                Ok(Hunt::Mate(longest + 1))
            },
        )
    }
}
