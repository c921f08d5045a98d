//! The last move of each genre, which is all that the searches need to know of it.

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Move, MoveList, MoveSet, Position};

use crate::checks::lacks_material;
use crate::searcher::{Searcher, after};
use crate::stipulation::{Aim, Genre};
use crate::zugzwang;

impl Aim {
    /// Whether the side to move has met this end.
    #[inline(always)]
    pub(crate) fn is_reached(self, position: &Position) -> bool {
        position.in_check() == (self == Self::Mate) && position.count_moves() == 0
    }
}

impl<I: Isa> Searcher<'_, I> {
    /// [`Aim::is_reached`] after a move, out of line.
    pub(crate) fn ends_play(&self, position: &Position, mv: Move) -> bool {
        self.isa.run(
            #[inline(always)]
            || self.aim.is_reached(&position.play(mv)),
        )
    }

    /// A move that mates or stalemates, whichever is the aim.
    #[inline(always)]
    pub(crate) fn aim_in_one(&mut self, position: &Position) -> Option<Move> {
        match self.aim {
            Aim::Mate => self.mate_in_one(position),
            Aim::Stalemate => self.stalemate_in_one(position),
        }
    }

    fn stalemate_in_one(&mut self, position: &Position) -> Option<Move> {
        self.nodes += 1;
        self.isa.run(
            #[inline(always)]
            || {
                let mut candidates = MoveList::new();
                zugzwang::list_candidates(position, false, &mut candidates);
                candidates
                    .into_iter()
                    .find(|&mv| position.is_legal(mv) && self.ends_play(position, mv))
            },
        )
    }

    /// The attacker's move that fulfils the stipulation at once, and the length 1. If the defender
    /// of a selfmate has just given the mate, there is no move and the length is 0.
    #[inline(always)]
    pub(crate) fn win_in_one(&mut self, position: &Position) -> Option<(Move, u8)> {
        match self.genre {
            Genre::Direct => self.aim_in_one(position).map(|mv| (mv, 1)),
            _ => self.compel_in_one(position),
        }
    }

    #[inline(always)]
    pub(crate) fn has_won(&self, position: &Position) -> bool {
        self.genre != Genre::Direct && self.aim.is_reached(position)
    }

    fn compel_in_one(&mut self, position: &Position) -> Option<(Move, u8)> {
        self.nodes += 1;
        self.isa.run(
            #[inline(always)]
            || {
                if self.has_won(position) {
                    return Some((Move::NONE, 0));
                }
                let mut attacks = MoveList::new();
                if (self.genre, self.aim) == (Genre::Selfmate, Aim::Mate) {
                    zugzwang::list_candidates(position, true, &mut attacks);
                } else if !self.is_hopeless(position) {
                    position.for_each_move(MoveSet::All, |mv| attacks.push(mv));
                }
                for &mv in &attacks {
                    if position.is_legal(mv) && self.is_lost(&position.play(mv)) {
                        return Some((mv, 1));
                    }
                }
                None
            },
        )
    }

    /// Whether the defender, who is to move, has lost with no further move of the attacker.
    #[inline(always)]
    pub(crate) fn is_lost(&mut self, position: &Position) -> bool {
        match self.genre {
            Genre::Selfmate => self.must_end_play(position),
            Genre::Reflexmate => self.aim_in_one(position).is_some(),
            _ => self.aim.is_reached(position),
        }
    }

    /// Whether there is a move, and each reaches the aim.
    fn must_end_play(&self, position: &Position) -> bool {
        self.isa.run(
            #[inline(always)]
            || {
                let mut moves = MoveList::new();
                position.for_each_move(MoveSet::All, |mv| moves.push(mv));
                // The king's moves come last, and are the least likely to mate.
                !moves.is_empty() && moves.iter().rev().all(|&mv| self.ends_play(position, mv))
            },
        )
    }

    /// The verdict on a defender who has no move.
    #[inline(always)]
    pub(crate) fn without_moves(&self, position: &Position) -> Option<u8> {
        let is_the_aim = position.in_check() == (self.aim == Aim::Mate);
        (self.genre == Genre::Direct && is_the_aim).then_some(0)
    }

    /// Whether the attacker, who is to move, fails at any length: for lack of material, or because
    /// the reflex rule makes it end the play itself.
    #[inline(always)]
    pub(crate) fn is_hopeless(&mut self, position: &Position) -> bool {
        let mating = if self.genre == Genre::Direct { position.turn() } else { !position.turn() };
        (self.aim == Aim::Mate && lacks_material(position, mating)) || self.must_reflex(position)
    }

    #[inline(always)]
    pub(crate) fn must_reflex(&mut self, position: &Position) -> bool {
        self.genre == Genre::Reflexmate && self.aim_in_one(position).is_some()
    }

    /// All moves that reach the aim.
    pub(crate) fn last_moves(&self, position: &Position) -> MoveList {
        let mut moves = position.legal_moves();
        moves.retain(|mv| self.aim.is_reached(&after(position, *mv)));
        moves
    }
}
