//! The search that tries every move. The transposition table remembers the positions that failed,
//! in any problem.

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Move, MoveList, MoveSet, Position};

use super::{Helper, Moves, WHITE};
use crate::checks::lacks_material;
use crate::searcher::Searched;
use crate::stipulation::Aim;
use crate::table::{Fact, Key};

/// With fewer plies left, a search is too small to share between threads.
const SHARED_FROM: u8 = 4;

impl<I: Isa> Helper<'_, I> {
    /// Whether there is a solution within the moves `left`.
    pub(super) fn try_everything(&mut self, position: &Position, left: Moves) -> Searched<bool> {
        self.searcher.isa.run(
            #[inline(always)]
            || {
                self.searcher.enter_node()?;
                let side = self.side_to_move(position);
                if side == WHITE && left[WHITE] == 1 {
                    return self.finish(position);
                }
                let key = if side == WHITE { Key::attacker } else { Key::defender }(position);
                let (table, start) = (self.searcher.team.table, self.searcher.nodes);
                if table.get(key).no_mate >= left[side]
                    || (self.searcher.aim == Aim::Mate && lacks_material(position, self.white))
                {
                    return Ok(false);
                }
                let is_solved = (side == WHITE && self.finish(position)?)
                    | self.try_each_move(position, side, left)?;
                if !is_solved {
                    let nodes = self.searcher.nodes - start;
                    table.add(key, Fact::NoMate(left[side]), Move::NONE, nodes);
                }
                Ok(is_solved)
            },
        )
    }

    /// A move that another thread is searching is put off until the end.
    #[inline(always)]
    fn try_each_move(
        &mut self,
        position: &Position,
        side: usize,
        mut left: Moves,
    ) -> Searched<bool> {
        left[side] -= 1;
        let (mut moves, mut is_solved) = (MoveList::new(), false);
        position.for_each_move(MoveSet::All, |mv| moves.push(mv));
        for may_wait in [left[0].saturating_add(left[1]) >= SHARED_FROM, false] {
            let mut put_off = 0;
            for index in 0..moves.len() {
                let (mv, played) = (moves[index], position.play(moves[index]));
                let Some(next) = self.sequel(&played, left[side]) else { continue };
                let Some(_claim) = self.searcher.team.claim(&next, may_wait) else {
                    moves[put_off] = mv;
                    put_off += 1;
                    continue;
                };
                self.path.push(mv);
                if side != WHITE && next.turn() != played.turn() {
                    is_solved |= self.finish(&played)?;
                }
                is_solved |= self.try_everything(&next, left)?;
                self.path.pop();
            }
            moves.truncate(put_off);
        }
        Ok(is_solved)
    }
}
