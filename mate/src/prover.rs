//! The exact AND/OR search: it tries every move, so both of its answers are proofs.
//!
//! It serves every genre with a defence. "Mate" stands for the stipulation's aim, which only
//! [the last move](crate::ending) tells apart.

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Move, MoveList, MoveSet, Position};

use crate::checks::Checks;
use crate::defences::refine;
use crate::ranked::Ranked;
use crate::searcher::{Searched, Searcher};
use crate::table::{Fact, Key};

/// With fewer moves left, a search is too small to share between threads.
const SHARED_FROM: u8 = 4;
/// With fewer moves left, playing every defence to rank it costs more than it saves.
const CAREFUL_FROM: u8 = 3;

impl<I: Isa> Searcher<'_, I> {
    /// The first move and length of a mate within `moves` for the side to move.
    pub(crate) fn attack(
        &mut self,
        position: &Position,
        moves: u8,
    ) -> Searched<Option<(Move, u8)>> {
        self.isa.run(
            #[inline(always)]
            || {
                match moves {
                    0 => return Ok(self.has_won(position).then_some((Move::NONE, 0))),
                    1 => return Ok(self.win_in_one(position)),
                    _ => self.enter_node()?,
                }
                let key = Key::attacker(position);
                let known = self.team.table.get(key);
                if let Some(length) = known.mate_within(moves) {
                    return Ok(Some((known.best_move(), length)));
                }
                if known.no_mate >= moves || self.is_hopeless(position) {
                    return Ok(None);
                }
                if known.no_mate == 0
                    && let win @ Some(_) = self.win_in_one(position)
                {
                    return Ok(win);
                }
                // Internal iterative deepening at every node keeps the proofs against weak defences small.
                let start = self.nodes;
                for moves in known.no_mate.max(1) + 1..=moves {
                    let mate = self.try_every_attack(position, moves)?;
                    let (mv, fact) = match mate {
                        Some((mv, length)) => (mv, Fact::Mate(length)),
                        None => (Move::NONE, Fact::NoMate(moves)),
                    };
                    self.team.table.add(key, fact, mv, self.nodes - start);
                    if mate.is_some() {
                        self.winners[usize::from(moves)] = mv;
                        return Ok(mate);
                    }
                }
                Ok(None)
            },
        )
    }

    #[inline(always)]
    fn try_every_attack(&mut self, position: &Position, moves: u8) -> Searched<Option<(Move, u8)>> {
        let mut attacks = MoveList::new();
        self.list_attacks(position, moves, &mut attacks);
        if moves > 2 {
            for &mv in &attacks {
                self.team.table.prefetch(Key::defender(&position.play(mv)));
            }
        }
        let mut may_wait = moves >= SHARED_FROM;
        while !attacks.is_empty() {
            let mut put_off = 0;
            for index in 0..attacks.len() {
                let (mv, next) = (attacks[index], position.play(attacks[index]));
                let Some(_claim) = self.team.claim(&next, may_wait) else {
                    attacks[put_off] = mv;
                    put_off += 1;
                    continue;
                };
                if let Some(length) = self.defend(&next, moves - 1)? {
                    return Ok(Some((mv, length + 1)));
                }
            }
            attacks.truncate(put_off);
            may_wait = false;
        }
        Ok(None)
    }

    /// Move ordering: the killer move, then checks, then the rest. Those stay grouped
    /// by man, because one defence tends to refute all moves of a man.
    #[inline(always)]
    fn list_attacks(&self, position: &Position, moves: u8, attacks: &mut MoveList) {
        position.for_each_move(MoveSet::All, |mv| attacks.push(mv));
        let (checks, winner) = (Checks::new(position), self.winners[usize::from(moves)]);
        let mut front = 0;
        for index in 0..attacks.len() {
            let mv = attacks[index];
            if mv == winner || checks.is_likely(position.mover(mv), mv) {
                attacks.swap(index, front);
                attacks.swap(front, if mv == winner { 0 } else { front });
                front += 1;
            }
        }
    }

    /// The length of a mate within `moves` against every move of the side to move.
    pub(crate) fn defend(&mut self, position: &Position, moves: u8) -> Searched<Option<u8>> {
        match moves {
            0 => Ok(self.is_lost(position).then_some(0)),
            _ if self.must_reflex(position) => Ok(Some(0)),
            1 => Ok(self.defend_last_move(position)),
            _ => self.defend_deeply(position, moves),
        }
    }

    /// Most nodes are of this kind. They cost less than a look at the table, and the defence that
    /// held last time usually holds again, so that no move is generated.
    fn defend_last_move(&mut self, position: &Position) -> Option<u8> {
        self.isa.run(
            #[inline(always)]
            || {
                let parry = self.last_parries[usize::from(position.in_check())];
                if position.is_legal(parry) && self.win_in_one(&position.play(parry)).is_none() {
                    return None;
                }
                let mut defences = Ranked::new();
                self.rank_defences(position, 1, Move::NONE, false, &mut defences);
                if defences.len() == 0 {
                    return self.without_moves(position);
                }
                while let Some((mv, _)) = defences.pop() {
                    if mv != parry && self.win_in_one(&position.play(mv)).is_none() {
                        self.last_parries[usize::from(position.in_check())] = mv;
                        return None;
                    }
                }
                Some(1)
            },
        )
    }

    pub(crate) fn rank_defences(
        &self,
        position: &Position,
        moves: u8,
        held: Move,
        with_care: bool,
        ranked: &mut Ranked,
    ) {
        self.isa.run(
            #[inline(always)]
            || {
                self.defences.rank(
                    position,
                    moves,
                    if with_care { Move::NONE } else { held },
                    ranked,
                );
                if with_care {
                    refine(self.team.table, position, moves, held, ranked);
                }
            },
        );
    }

    fn defend_deeply(&mut self, position: &Position, moves: u8) -> Searched<Option<u8>> {
        self.isa.run(
            #[inline(always)]
            || {
                self.enter_node()?;
                let (key, start) = (Key::defender(position), self.nodes);
                let known = self.team.table.get(key);
                if known.no_mate >= moves {
                    return Ok(None);
                }
                if let Some(length) = known.mate_within(moves) {
                    return Ok(Some(length));
                }
                let defences = &mut Ranked::new();
                self.rank_defences(
                    position,
                    moves,
                    known.best_move(),
                    moves >= CAREFUL_FROM,
                    defences,
                );
                if defences.len() == 0 {
                    return Ok(self.without_moves(position));
                }
                let mut longest = 0;
                while let Some((mv, _)) = defences.pop() {
                    let Some((_, length)) = self.attack(&position.play(mv), moves)? else {
                        self.defences.note_held(position, moves, mv);
                        self.team.table.add(key, Fact::NoMate(moves), mv, self.nodes - start);
                        return Ok(None);
                    };
                    self.defences.note_failed(position, mv);
                    longest = longest.max(length);
                }
                self.team.table.add(key, Fact::Mate(longest), Move::NONE, self.nodes - start);
                Ok(Some(longest))
            },
        )
    }
}
