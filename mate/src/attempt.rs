//! Judging the moves of someone who solves a problem by hand.

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Move, Position};

use crate::problem::Problem;
use crate::query::Goal;
use crate::searcher::{Searched, Searcher, after};
use crate::stipulation::Genre;

/// What a move has achieved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Response {
    /// It fulfils the stipulation; in a selfmate or reflexmate, with this last move.
    Solved(Option<Move>),
    /// It works, and this defence holds out longest.
    Defence(Move),
    /// In help or series play, a solution goes on from it.
    GoOn,
    /// It fails; to this defence, if it takes one.
    Wrong(Option<Move>),
}

impl Problem {
    /// The position in which play goes on after these moves; none if one is illegal. The side that
    /// plays a series keeps the turn until it checks or has no move left.
    pub fn after(&self, played: &[Move]) -> Option<Position> {
        let Some(last) = played.len().checked_sub(1) else { return Some(self.position) };
        let (before, mv) = self.replay(played).nth(last)?;
        let keeps_turn = matches!(self.stipulation.genre(), Genre::Series | Genre::SeriesHelpmate)
            && before.turn() == self.position.turn()
            && played.len() < self.stipulation.moves().into();
        let next = after(&before, mv);
        Some(next.pass().filter(|_| keeps_turn).unwrap_or(next))
    }

    /// Whether these moves end in the mate or stalemate that is asked for.
    pub(crate) fn is_ended_by(&self, played: &[Move]) -> bool {
        let ends = |(before, mv): (Position, Move)| {
            before.turn() == self.stipulation.last_mover(self.position.turn())
                && self.stipulation.aim().is_reached(&after(&before, mv))
        };
        self.replay(played).last().is_some_and(ends)
    }

    /// What is left of help or series play after these moves, if anything. It asks for one solution.
    pub(crate) fn remainder(&self, played: &[Move]) -> Option<Self> {
        let position = self.after(played)?;
        let stipulation =
            self.stipulation.after(played.len(), position.turn() == self.position.turn())?;
        // In a series, the other side moves only to end the play.
        let first = self.position.turn();
        let is_over = self.stipulation.genre() != Genre::Helpmate
            && self.replay(played).any(|(before, _)| before.turn() != first);
        let rest =
            Self { goal: Goal::AnyMate, most_solutions: 1, ..Self::new(position, stipulation) };
        (!is_over).then_some(rest)
    }
}

impl<I: Isa> Searcher<'_, I> {
    /// The defender's answer in `position`, after which the attacker has `moves` left.
    pub(crate) fn respond(&mut self, position: &Position, moves: u8) -> Searched<Response> {
        if self.defend(position, 0)?.is_some() {
            return Ok(Response::Solved(self.last_moves(position).first().copied()));
        }
        for length in 1..=moves {
            if self.defend(position, length)?.is_some() {
                return self.longest_defence(position, length).map(Response::Defence);
            }
        }
        for mv in position.legal_moves() {
            if self.attack(&after(position, mv), moves)?.is_none() {
                return Ok(Response::Wrong(Some(mv)));
            }
        }
        Ok(Response::Wrong(None))
    }
}
