//! Help and series play, in which nobody resists: iterative deepening A* (IDA*) for all solutions.
//!
//! "White" is the side that mates, whatever its colour. Each node holds the *targets* that are not
//! yet ruled out: a square for the black king, and the flights that Black must block there. They
//! come from two lower bounds, on White's moves ([`nets`]) and on Black's ([`blocks`]), to which a
//! stalemate adds its own ([`stillness`]). A line ends when it has no target left, and the
//! transposition table remembers the positions that failed.

mod blocks;
mod distance;
mod lines;
mod nets;
mod stillness;
mod tombs;

use std::sync::atomic::Ordering::Relaxed;

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Bitboard, Color, Kind, Move, MoveList, MoveSet, Position};

use crate::searcher::{Interrupt, Searched, Searcher};
use crate::stipulation::{Aim, Genre};
use crate::table::{Fact, Key};
use blocks::{Blockers, Target};
use distance::{ATLAS, Atlas};
pub(crate) use lines::Lines;
use nets::Loom;

/// With fewer plies left, a search is too small to share between threads.
const SHARED_FROM: u16 = 5;

/// The moves that each side has left.
#[derive(Clone, Copy)]
struct Left {
    white: u8,
    black: u8,
}

impl Left {
    #[inline(always)]
    fn plies(self) -> u16 {
        u16::from(self.white) + u16::from(self.black)
    }
}

/// One thread's search.
pub(crate) struct Helper<'a, I> {
    searcher: Searcher<'a, I>,
    lines: &'a Lines<'a>,
    white: Color,
    atlas: &'static Atlas,
    loom: Loom,
    /// The targets of each node on the path, one node's after the other's.
    targets: Vec<Target>,
    path: Vec<Move>,
}

impl<'a, I: Isa> Helper<'a, I> {
    pub(crate) fn new(searcher: Searcher<'a, I>, lines: &'a Lines<'a>) -> Self {
        let white = lines.stipulation.last_mover(lines.position.turn());
        let loom = Loom::new(searcher.aim, white);
        Self { searcher, lines, white, atlas: &ATLAS, loom, targets: Vec::new(), path: Vec::new() }
    }

    /// Searches one length after the other. The first thread to finish one makes all go on.
    pub(crate) fn work(mut self) {
        let (position, team) = (self.lines.position, self.searcher.team);
        loop {
            self.searcher.start_turn(u64::MAX, team.news.load(Relaxed));
            let Some(length) = self.lines.next_length() else { break };
            let left = match self.searcher.genre {
                Genre::Series => Left { white: length, black: 0 },
                Genre::SeriesHelpmate => Left { white: 1, black: length },
                _ => {
                    Left { white: length, black: length - u8::from(position.turn() == self.white) }
                }
            };
            self.targets.clear();
            self.path.clear();
            let blockers = self.blockers(position, left);
            self.find_targets(position, left, &blockers, Bitboard::FULL);
            match self.search(position, left, 0) {
                Ok(_) => self.lines.finish(length, team),
                Err(Interrupt::Paused) => {}
                Err(Interrupt::Stopped) => break,
            }
        }
        self.searcher.report_nodes();
    }

    #[inline(always)]
    fn blockers<'p>(&self, position: &'p Position, left: Left) -> Blockers<'p> {
        Blockers::new(self.atlas, position, self.searcher.aim, !self.white, left.black)
    }

    /// The black king's squares in the targets from `first` on.
    #[inline(always)]
    fn kings(&self, first: usize) -> Bitboard {
        self.targets[first..].iter().fold(Bitboard::EMPTY, |all, it| all | it.king.bit())
    }

    /// A position's key in the table, and the moves that its side to move has left.
    #[inline(always)]
    fn entry(&self, position: &Position, left: Left) -> (Key, u8) {
        if position.turn() == self.white {
            (Key::attacker(position), left.white)
        } else {
            (Key::defender(position), left.black)
        }
    }

    /// A look at the table before the bounds. Only a stalemate's cost more than waiting for it.
    #[inline(always)]
    fn has_failed(&self, position: &Position, left: Left) -> bool {
        let ((key, moves), table) = (self.entry(position, left), self.searcher.team.table);
        table.prefetch(key);
        self.searcher.aim == Aim::Stalemate && table.get(key).no_mate >= moves
    }

    /// Adds the targets that both sides can reach, with the black king on one of `kings`.
    #[inline(always)]
    fn find_targets(&mut self, position: &Position, left: Left, by: &Blockers, kings: Bitboard) {
        let key = self.loom.key(position, left.white);
        for king in kings {
            if by.king_reaches(king) {
                for target in self.loom.nets(position, left.white, key, king).targets(king) {
                    if by.reach(position, &target) {
                        self.targets.push(target);
                    }
                }
            }
        }
    }

    /// Whether there is a solution within the moves left. The node's targets begin at `first`.
    fn search(&mut self, position: &Position, left: Left, first: usize) -> Searched<bool> {
        self.searcher.isa.run(
            #[inline(always)]
            || {
                let is_white = position.turn() == self.white;
                if is_white && left.white == 1 {
                    return self.finish(position);
                }
                self.searcher.enter_node()?;
                let (key, moves) = self.entry(position, left);
                let (table, start) = (self.searcher.team.table, self.searcher.nodes);
                let known = table.get(key).no_mate;
                if known >= moves {
                    return Ok(false);
                }
                let is_solved = if self.searcher.aim == Aim::Stalemate
                    && !self.blockers(position, left).can_all_rest(left.white, self.kings(first))
                {
                    false
                } else if is_white {
                    (known == 0 && self.finish(position)?)
                        | self.try_white(position, left, first)?
                } else {
                    self.try_black(position, left, first)?
                };
                if !is_solved {
                    table.add(key, Fact::NoMate(moves), Move::NONE, self.searcher.nodes - start);
                }
                Ok(is_solved)
            },
        )
    }

    /// Notes each of White's moves that ends the play here.
    #[inline(always)]
    fn finish(&mut self, position: &Position) -> Searched<bool> {
        if self.searcher.aim_in_one(position).is_none() {
            return Ok(false);
        }
        self.lines.add(&self.path, &self.searcher.last_moves(position), self.searcher.team)?;
        Ok(true)
    }

    #[inline(always)]
    fn try_white(&mut self, position: &Position, left: Left, first: usize) -> Searched<bool> {
        let (end, left) = (self.targets.len(), Left { white: left.white - 1, ..left });
        let kings = self.kings(first);
        let (blockers, mut moves) = (self.blockers(position, left), MoveList::new());
        position.for_each_move(MoveSet::All, |mv| moves.push(mv));
        self.try_each(
            &mut moves,
            left,
            #[inline(always)]
            |helper, mv, may_wait| {
                let mut next = position.play(mv);
                if helper.searcher.genre == Genre::Series {
                    let Some(passed) = next.pass() else { return Ok(Some(false)) };
                    next = passed;
                }
                if helper.has_failed(&next, left) {
                    return Ok(Some(false));
                }
                helper.targets.truncate(end);
                let fewer = mv.is_capture().then(|| helper.blockers(&next, left));
                helper.find_targets(&next, left, fewer.as_ref().unwrap_or(&blockers), kings);
                helper.descend(&next, left, end, may_wait)
            },
        )
    }

    #[inline(always)]
    fn try_black(&mut self, position: &Position, left: Left, first: usize) -> Searched<bool> {
        let (end, mut moves) = (self.targets.len(), MoveList::new());
        self.list_black_moves(position, left, first, &mut moves);
        let left = Left { black: left.black - 1, ..left };
        self.try_each(
            &mut moves,
            left,
            #[inline(always)]
            |helper, mv, may_wait| {
                let next = position.play(mv);
                if left.plies() == 1 {
                    return helper.finish(&next).map(Some);
                }
                let passed = match helper.searcher.genre {
                    Genre::SeriesHelpmate if next.in_check() => {
                        return helper.finish(&next).map(Some);
                    }
                    Genre::SeriesHelpmate => next.pass(),
                    _ => None,
                };
                let child = passed.as_ref().unwrap_or(&next);
                if helper.has_failed(child, left) {
                    return Ok(Some(passed.is_some() && helper.finish(&next)?));
                }
                helper.targets.truncate(end);
                let blockers = helper.blockers(child, left);
                if mv.is_capture() {
                    helper.find_targets(child, left, &blockers, helper.kings(first));
                } else {
                    for index in first..end {
                        if blockers.reach(child, &helper.targets[index]) {
                            helper.targets.push(helper.targets[index]);
                        }
                    }
                }
                let is_short =
                    passed.is_some() && helper.targets.len() > end && helper.finish(&next)?;
                Ok(helper
                    .descend(child, left, end, may_wait)?
                    .map(|is_solved| is_solved | is_short))
            },
        )
    }

    /// Black's moves, or if it has none to spare, only those towards a target.
    #[inline(always)]
    fn list_black_moves(&self, position: &Position, left: Left, first: usize, to: &mut MoveList) {
        let (blockers, targets) = (self.blockers(position, left), &self.targets[first..]);
        position.for_each_move(MoveSet::All, |mv| to.push(mv));
        let (mut kings, mut holes) = (Bitboard::EMPTY, Bitboard::EMPTY);
        for &target in targets {
            if blockers.fill(target.king, target.holes, 1) {
                return;
            }
            (kings, holes) = (kings | target.king.bit(), holes | target.holes);
        }
        to.retain(|&mut mv| {
            let wanted = if position.mover(mv) == Kind::King { kings } else { holes };
            mv.castling().is_some() || blockers.approaches(mv, wanted)
        });
    }

    /// Calls `visit` with each move on the path. One for which it returns none is another
    /// thread's for now, and is visited again at the end.
    #[inline(always)]
    fn try_each(
        &mut self,
        moves: &mut MoveList,
        left: Left,
        mut visit: impl FnMut(&mut Self, Move, bool) -> Searched<Option<bool>>,
    ) -> Searched<bool> {
        let (mut is_solved, mut may_wait) = (false, left.plies() >= SHARED_FROM);
        while !moves.is_empty() {
            let mut put_off = 0;
            for index in 0..moves.len() {
                let mv = moves[index];
                self.path.push(mv);
                if let Some(found) = visit(self, mv, may_wait)? {
                    is_solved |= found;
                } else {
                    moves[put_off] = mv;
                    put_off += 1;
                }
                self.path.pop();
            }
            moves.truncate(put_off);
            may_wait = false;
        }
        Ok(is_solved)
    }

    #[inline(always)]
    fn descend(
        &mut self,
        position: &Position,
        left: Left,
        first: usize,
        may_wait: bool,
    ) -> Searched<Option<bool>> {
        if self.targets.len() == first {
            if self.searcher.aim == Aim::Stalemate {
                let (key, moves) = self.entry(position, left);
                self.searcher.team.table.add(key, Fact::NoMate(moves), Move::NONE, 0);
                self.searcher.enter_node()?;
            }
            return Ok(Some(false));
        }
        let Some(_claim) = self.searcher.team.claim(position, may_wait) else { return Ok(None) };
        self.search(position, left, first).map(Some)
    }
}
