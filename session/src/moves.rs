//! Making moves, and taking them back.

use std::sync::Arc;
use std::time::Instant;

use reedswitch_chess::Move;

use crate::opinion::Opinion;
use crate::{Ending, Event, Mode, Refusal, Session, Sides, Thinker};

impl<T: Thinker> Session<T> {
    pub(crate) fn play(&mut self, mv: Move, now: Instant) -> Result<(), Refusal> {
        self.may_move()?;
        let before = Box::new(*self.position());
        if mv == Move::NONE && before.in_check() {
            return Err(Refusal::PassInCheck);
        } else if mv.is_some() && !before.is_legal(mv) {
            return Err(Refusal::Illegal);
        }
        let lesson = mv.is_some().then(|| self.lesson()).flatten();
        self.card.note_play(before.turn());
        if mv == Move::NONE {
            self.card.note_help();
        }
        self.meet(mv, now);
        self.opinion.follow(mv);
        self.make(mv, now);
        self.clocks.press(before.turn(), &self.game);
        self.events.push(Event::Moved { before: before.clone(), mv, decision: None });
        if let Some(lesson) = lesson {
            self.mark(lesson, before, mv);
        }
        Ok(())
    }

    /// Puts a move on the board, whoever chose it.
    pub(crate) fn make(&mut self, mv: Move, now: Instant) {
        self.clocks.run(None, now);
        // A game that was played to its end is not lost by trying something else in it.
        if self.card.is_closed() && self.undone.last().is_some_and(|&played| played != mv) {
            self.loaded = Some(Arc::new(self.whole_tree()));
        }
        if self.undone.pop() != Some(mv) {
            self.undone.clear();
            self.declared_ahead = None;
        }
        self.game.play_or_pass(mv);
        self.revision += 1;
        self.leave_position();
        self.end_pause();
    }

    pub(crate) fn undo(&mut self, now: Instant) -> Result<(), Refusal> {
        if self.declared.take().is_none() {
            return self.take_back(1, now);
        }
        self.is_announced = false;
        self.events.push(Event::Reopened);
        self.raise_flags(now);
        Ok(())
    }

    pub(crate) fn take_back(&mut self, moves: usize, now: Instant) -> Result<(), Refusal> {
        let plies = self.retrace(moves, Self::step_back).ok_or(Refusal::NothingToTakeBack)?;
        self.events.push(Event::TookBack(self.undone.iter().rev().take(plies).copied().collect()));
        self.raise_flags(now);
        Ok(())
    }

    pub(crate) fn replay(&mut self, moves: usize, now: Instant) -> Result<(), Refusal> {
        let step = |session: &mut Self| session.step_forward(now);
        let plies = self.retrace(moves, step).ok_or(Refusal::NothingToReplay)?;
        self.events.push(Event::Replayed(plies));
        Ok(())
    }

    /// Steps through the game and counts the plies, if any. Against the computer a move ends with
    /// the person to move, and otherwise it is a ply.
    fn retrace(&mut self, mut moves: usize, step: impl Fn(&mut Self) -> bool) -> Option<usize> {
        let mut plies = 0;
        while moves > 0 && step(self) {
            plies += 1;
            moves -= usize::from(self.sides != Sides::One(self.position().turn()));
        }
        // Otherwise the computer would at once replay what was taken back.
        if plies > 0 && self.sides.has(self.position().turn()) {
            self.set_mode(Mode::Paused);
        }
        (plies > 0).then_some(plies)
    }

    pub(crate) fn take_back_plies(&mut self, plies: usize) -> Result<(), Refusal> {
        let kept = self.game.moves().len().checked_sub(plies).ok_or(Refusal::NothingToTakeBack)?;
        self.events.push(Event::TookBack(self.game.moves()[kept..].to_vec()));
        for _ in 0..plies {
            self.step_back();
        }
        Ok(())
    }

    pub(crate) fn go_to(&mut self, plies: usize, now: Instant) -> Result<(), Refusal> {
        let on_the_board = self.game.moves().len();
        if plies > on_the_board + self.undone.len() {
            return Err(Refusal::NoSuchMove);
        }
        if plies < on_the_board {
            self.declared_ahead = self.declared.or(self.declared_ahead);
            self.raise_flags(now);
        }
        for _ in plies..on_the_board {
            self.step_back();
        }
        for _ in on_the_board..plies {
            self.step_forward(now);
        }
        self.set_mode(if self.mode == Mode::Analysing { self.mode } else { Mode::Paused });
        self.events.push(Event::WentTo);
        Ok(())
    }

    /// Takes back one ply, and leaves the clocks alone; false if there is none.
    pub(crate) fn step_back(&mut self) -> bool {
        let Some(mv) = self.game.undo() else { return false };
        self.undone.push(mv);
        self.card.note_help();
        self.unsettle();
        true
    }

    fn step_forward(&mut self, now: Instant) -> bool {
        let Some(&mv) = self.undone.last() else { return false };
        self.make(mv, now);
        self.unsettle();
        self.declared = self.declared_ahead.take_if(|_| self.undone.is_empty());
        true
    }

    /// Takes back the engine's last move, so that it plays the best one that it has not tried.
    pub(crate) fn try_another(&mut self) -> Result<(), Refusal> {
        let (tried, mate_in) = (self.opinion.tried.clone(), self.opinion.mate_in);
        let before = self.game.positions().iter().rev().nth(1);
        let is_final = self.declared.is_some_and(|ending| ending != Ending::Agreed);
        let before = before.filter(|_| !tried.is_empty() && !is_final);
        if before.ok_or(Refusal::NotItsMove)?.count_moves() == tried.len() {
            return Err(Refusal::NoOtherMove);
        }
        self.step_back();
        self.take_the_move();
        (self.excluded, self.opinion.mate_in) = (tried, mate_in);
        Ok(())
    }

    pub(crate) fn filter(&mut self, moves: &[Move], excludes: bool) {
        self.abandon_search();
        let legal = self.position().legal_moves().into_iter();
        let is_excluded =
            |mv: &Move| if moves.contains(mv) { excludes } else { self.excluded.contains(mv) };
        self.excluded = legal.filter(is_excluded).collect();
    }

    /// Forgets all that was known about the position, which has changed other than by a move.
    pub(crate) fn unsettle(&mut self) {
        self.abandon_search();
        self.leave_position();
        (self.opinion, self.draw_offered_at) = (Opinion::default(), None);
    }

    fn leave_position(&mut self) {
        self.excluded.clear();
        (self.declared, self.is_announced, self.must_move) = (None, false, false);
    }
}
