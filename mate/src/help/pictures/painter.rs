//! Finds every final picture that the men can reach in time: first the black king, then the check
//! if it is a mate, then a man for each flaw, then the men that are left.

use reedswitch_chess::{Bitboard, Kind, Square, attacks};

use super::cast::{KING, MOST_MEN, Men, Troop};
use super::distance::LONGEST;
use super::picture::Picture;
use super::routes::{Goal, PROMOTIONS, Trips};
use super::sketch::{Remedy, Sketch};
use crate::help::{BLACK, Moves, WHITE};
use crate::searcher::Searched;
use crate::stipulation::Aim;

/// What the painter works for.
pub(super) trait Patron {
    /// Counts a step of the work, and may end it.
    fn step(&mut self) -> Searched<()>;
    fn trips(&mut self) -> &mut Trips;
    /// Whether this thread is to do the next part, as all threads come to them in the same order.
    fn takes_part(&mut self) -> bool;
    fn accept(&mut self, picture: &Picture, spare: Moves) -> Searched<()>;
}

/// With this many men placed, the rest of a picture is one thread's.
const MEN_OF_A_PART: usize = 2;

/// By the moves allowed: where one man can be, as each kind.
type Ranges = [[Bitboard; 6]; LONGEST as usize + 1];

pub(super) struct Painter<'a, P> {
    patron: &'a mut P,
    aim: Aim,
    cast: [&'a Troop<'a>; 2],
    left: Moves,
    ranges: Box<[[Ranges; MOST_MEN]; 2]>,
    /// The places that an earlier branch has tried, so that no picture is found twice.
    tried: [[[Bitboard; 6]; MOST_MEN]; 2],
    picture: Picture,
}

impl<'a, P: Patron> Painter<'a, P> {
    pub(super) fn new(patron: &'a mut P, aim: Aim, cast: [&'a Troop<'a>; 2], left: Moves) -> Self {
        let ranges = Box::new(cast.map(|troop| {
            troop.routes.map(|route| {
                std::array::from_fn(|moves| Kind::ALL.map(|kind| route.range(kind, moves as u8)))
            })
        }));
        Self { patron, aim, cast, left, ranges, tried: Default::default(), picture: Picture::BLANK }
    }

    pub(super) fn paint(&mut self) -> Searched<()> {
        for king in self.places(BLACK, KING, self.left)[Kind::King] {
            let sketch = Sketch::new(self.cast[BLACK].color, king);
            self.tried[WHITE][KING][Kind::King] = attacks::king(king);
            self.place(
                &sketch,
                self.left,
                (BLACK, KING, Kind::King, king),
                |it, sketch, spare| match it.aim {
                    Aim::Mate => it.give_check(sketch, spare),
                    Aim::Stalemate => it.mend(sketch, spare),
                },
            )?;
        }
        Ok(())
    }

    #[inline(always)]
    fn places(&self, side: usize, number: usize, spare: Moves) -> [Bitboard; 6] {
        let range = &self.ranges[side][number][usize::from(spare[side].min(LONGEST))];
        Kind::ALL.map(|kind| range[kind] & !self.tried[side][number][kind])
    }

    #[inline(always)]
    fn undecided(&self, side: usize) -> Men {
        let roles = &self.picture.sides[side];
        self.cast[side].alive.except(roles.placed).except(roles.doomed)
    }

    /// Goes on with `then` if the picture can be reached with a man in this place.
    #[inline(always)]
    fn place(
        &mut self,
        sketch: &Sketch,
        mut spare: Moves,
        (side, number, kind, square): (usize, usize, Kind, Square),
        then: impl FnOnce(&mut Self, &Sketch, Moves) -> Searched<()>,
    ) -> Searched<()> {
        let (goal, roles) = (Goal::new(kind, square), &mut self.picture.sides[side]);
        spare[side] -= self.cast[side].routes[number].to(goal);
        (roles.goals[number], roles.placed) = (goal, roles.placed.with(number));
        let sketch = sketch.with(side, kind, square);
        if sketch.occupied().len() != MEN_OF_A_PART || self.patron.takes_part() {
            then(self, &sketch, spare)?;
        }
        let roles = &mut self.picture.sides[side];
        (roles.goals[number], roles.placed) = (Goal::OPEN, roles.placed.without(number));
        Ok(())
    }

    #[inline(always)]
    fn is_in_reach(&mut self, spare: Moves) -> bool {
        self.picture.allows_for_the_rest(self.cast, self.left, spare, self.patron.trips())
    }

    /// Calls `then` with each white man on each square from which it checks.
    fn each_check(
        &mut self,
        sketch: &Sketch,
        spare: Moves,
        then: impl Fn(&mut Self, &Sketch, Moves, (usize, Kind, Square)) -> Searched<()>,
    ) -> Searched<()> {
        let posts = Sketch::posts(self.cast[WHITE].color, sketch.king(), sketch.occupied());
        for number in self.undecided(WHITE).without(KING).iter() {
            let places = self.places(WHITE, number, spare);
            for kind in Kind::ALL {
                for square in places[kind] & posts[kind] & sketch.vacant() {
                    let place = (WHITE, number, kind, square);
                    self.place(&sketch.with_check(square), spare, place, |it, sketch, spare| {
                        then(it, sketch, spare, (number, kind, square))
                    })?;
                }
            }
        }
        Ok(())
    }

    fn give_check(&mut self, sketch: &Sketch, spare: Moves) -> Searched<()> {
        self.each_check(sketch, spare, |it, sketch, spare, (number, _, square)| {
            let line = attacks::between(sketch.king(), square);
            // Only a line can be opened by another man.
            it.picture.last = if line.any() { Men(0) } else { Men(0).with(number) };
            it.mend(sketch, spare)?;
            if line.any() {
                it.each_check(sketch, spare, |it, sketch, spare, second| {
                    let may_be_double = it.may_open(line, sketch.king(), spare, second);
                    if may_be_double { it.mend(sketch, spare) } else { Ok(()) }
                })?;
            }
            Ok(())
        })
    }

    /// Whether the move that makes a placed man check can open `line` too.
    fn may_open(
        &self,
        line: Bitboard,
        king: Square,
        spare: Moves,
        (number, kind, square): (usize, Kind, Square),
    ) -> bool {
        let (white, black) = (self.cast[WHITE], self.cast[BLACK]);
        let route = white.routes[number];
        let moves = spare[WHITE] + route.to(Goal::new(kind, square));
        let comes_from = |kind, squares: Bitboard| {
            moves > 0 && (route.range(kind, moves - 1) & squares & line).any()
        };
        let behind = square.bit().forward(black.color);
        let is_pawn = kind == Kind::Pawn || Bitboard::rank(white.color, 7).has(square);
        let fifth = Bitboard::rank(white.color, 4);
        // A capture en passant empties two squares, the taker's and the one beside it.
        let is_opened_in_passing = white.pawns.any()
            && black.pawns.any()
            && (line & fifth & (behind | attacks::between(king, square).beside())).any();
        is_opened_in_passing
            || (is_pawn
                && comes_from(Kind::Pawn, behind | behind.beside() | behind.forward(black.color)))
            || (PROMOTIONS.contains(&kind)
                && comes_from(kind, attacks::of(white.color, kind, square, Bitboard::EMPTY)))
    }

    fn mend(&mut self, sketch: &Sketch, spare: Moves) -> Searched<()> {
        self.patron.step()?;
        let flaw = sketch.flaw(self.undecided(BLACK).len().into());
        let Some(remedy) = flaw else { return self.settle_the_rest(sketch, spare) };
        self.try_each(sketch, spare, &remedy, [WHITE, BLACK].map(|side| self.undecided(side)))
    }

    #[inline(always)]
    fn try_each(
        &mut self,
        sketch: &Sketch,
        spare: Moves,
        remedy: &Remedy,
        men: [Men; 2],
    ) -> Searched<()> {
        let mut branches = arrayvec::ArrayVec::<_, { 2 * MOST_MEN * 5 }>::new();
        for (side, wanted) in [(WHITE, &remedy.white), (BLACK, &[remedy.black; 6])] {
            for number in men[side].iter() {
                let places = self.places(side, number, spare);
                for kind in Kind::ALL {
                    let squares = places[kind] & wanted[kind] & sketch.vacant();
                    if squares.any() {
                        branches.push((side as u8, number as u8, kind, squares));
                    }
                }
            }
        }
        if branches.is_empty() || !self.is_in_reach(spare) {
            return Ok(());
        }
        for &(side, number, kind, squares) in &branches {
            let (side, number) = (usize::from(side), usize::from(number));
            for square in squares {
                self.place(sketch, spare, (side, number, kind, square), Self::mend)?;
            }
            self.tried[side][number][kind] |= squares;
        }
        for &(side, number, kind, squares) in &branches {
            self.tried[usize::from(side)][usize::from(number)][kind] ^= squares;
        }
        Ok(())
    }

    /// The sketch has no flaw. In a stalemate each other black man is taken or has a place too. Any
    /// other man matters only if it would spoil the picture by staying where it is.
    fn settle_the_rest(&mut self, sketch: &Sketch, spare: Moves) -> Searched<()> {
        if !self.is_in_reach(spare) {
            return Ok(());
        }
        if let Some(number) = self.undecided(BLACK).iter().next()
            && self.aim == Aim::Stalemate
        {
            let anywhere = Remedy { black: Bitboard::FULL, ..Remedy::default() };
            self.try_each(sketch, spare, &anywhere, [Men(0), Men(0).with(number)])?;
            let doomed = self.picture.sides[BLACK].doomed;
            self.picture.sides[BLACK].doomed = doomed.with(number);
            self.settle_the_rest(sketch, spare)?;
            self.picture.sides[BLACK].doomed = doomed;
            return Ok(());
        }
        for side in [BLACK, WHITE] {
            let leaving = self.picture.sides[side].leaving;
            for number in self.undecided(side).except(leaving).iter() {
                let man = self.cast[side].men[number];
                let is_vacant = sketch.vacant().has(man.square);
                if is_vacant && sketch.with(side, man.kind, man.square).flaw(0).is_none() {
                    continue;
                }
                if is_vacant && self.places(side, number, spare)[man.kind].has(man.square) {
                    self.place(sketch, spare, (side, number, man.kind, man.square), Self::mend)?;
                }
                let tried = self.tried[side][number][man.kind];
                self.tried[side][number][man.kind] |= man.square.bit();
                self.picture.sides[side].leaving = leaving.with(number);
                self.settle_the_rest(sketch, spare)?;
                self.picture.sides[side].leaving = leaving;
                self.tried[side][number][man.kind] = tried;
                return Ok(());
            }
        }
        self.patron.accept(&self.picture, spare)
    }
}
