//! The judgement of one move.

use std::fmt;

use reedswitch_chess::{Color, Game, Move, Position};
use reedswitch_engine::Score;

use crate::{Finding, Reason, Stage};

/// An only move is this many points better than any other.
const ONLY_MOVE_LEAD: f64 = 15.0;
/// A move that leaves fewer points than this saves nothing, however bad the others are.
pub(crate) const PLAYABLE: f64 = 35.0;

/// What a move deserves a glyph for. The worse comes later in the order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The only good move, and not an obvious one.
    OnlyMove,
    /// It loses 5 points of expected score or more.
    Inaccuracy,
    /// It loses 10 or more.
    Mistake,
    /// It loses 15 or more.
    Blunder,
}

impl Verdict {
    /// From the best to the worst.
    pub const ALL: [Self; 4] = [Self::OnlyMove, Self::Inaccuracy, Self::Mistake, Self::Blunder];

    fn of_loss(points: f64) -> Option<Self> {
        let limits = [(15.0, Self::Blunder), (10.0, Self::Mistake), (5.0, Self::Inaccuracy)];
        limits.into_iter().find(|&(least, _)| points >= least).map(|(_, verdict)| verdict)
    }

    /// Its numeric annotation glyph (NAG).
    pub fn glyph(self) -> u8 {
        [1, 6, 2, 4][self as usize]
    }

    /// `!`, `?!`, `?` or `??`.
    pub fn sign(self) -> &'static str {
        ["!", "?!", "?", "??"][self as usize]
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["The only good move", "Inaccuracy", "Mistake", "Blunder"][*self as usize])
    }
}

/// One move, judged. Its findings are for the side that made it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveReview {
    /// The number of moves before it in its game.
    pub ply: usize,
    /// Before the move.
    pub position: Position,
    /// [`Move::NONE`] is a null move, which is not judged.
    pub mv: Move,
    /// The move, and the best play after it.
    pub played: Finding,
    /// The best line. It is `played` if there is no better.
    pub best: Finding,
    /// None for an ordinary move.
    pub verdict: Option<Verdict>,
    /// What was wrong with it, where that is plain.
    pub reason: Option<Reason>,
    /// The built-in book knows it.
    pub is_book: bool,
    /// The stage in which it was made.
    pub stage: Stage,
}

impl MoveReview {
    /// The side that made it.
    pub fn color(&self) -> Color {
        self.position.turn()
    }

    /// The points of expected score that it gives away, from 0 to 100.
    pub fn loss(&self) -> f64 {
        if self.mv.is_some() { (self.best.points() - self.played.points()).max(0.0) } else { 0.0 }
    }

    /// Whether it is a mistake or a blunder.
    pub fn is_mistake(&self) -> bool {
        self.verdict >= Some(Verdict::Mistake)
    }

    /// The score after it, for White. `Mate(0)` is checkmate, by whichever side moved.
    pub fn eval(&self) -> Score {
        let sign = self.color().sign();
        match self.played.score {
            Score::Centipawns(centipawns) => Score::Centipawns(sign * centipawns),
            Score::Mate(moves) => Score::Mate(sign * (moves - i32::from(moves > 0))),
        }
    }

    /// The line to show in its place: none unless it is at fault.
    pub fn better_line(&self) -> &[Move] {
        const PLIES: usize = 7;
        match self.best.score {
            _ if self.verdict < Some(Verdict::Inaccuracy) && self.reason.is_none() => &[],
            Score::Mate(1..) => &self.best.line,
            _ => &self.best.line[..self.best.line.len().min(PLIES)],
        }
    }

    /// Such as `12...Nf6??`.
    pub fn label(&self) -> String {
        self.position.san_line(&[self.mv]) + self.verdict.map_or("", Verdict::sign)
    }

    /// The verdict in words, such as `Blunder: loses the rook. Nf3 was best.`
    pub fn comment(&self) -> Option<String> {
        let judgement = match (self.verdict, self.reason) {
            (Some(verdict), Some(reason)) => format!("{verdict}: {reason}."),
            (Some(verdict), None) => format!("{verdict}."),
            (None, Some(reason)) => format!("This {reason}."),
            (None, None) => return None,
        };
        Some(match self.better_line().first() {
            Some(&best) => format!("{judgement} {} was best.", self.position.san(best)),
            None => judgement,
        })
    }

    /// Judges a second try. `game` ends with the move that was tried in this one's place, and
    /// `reply` is what a search found at its end.
    pub fn retry(&self, game: &Game, reply: &Finding) -> Self {
        let mv = game.moves().last().copied().unwrap_or(Move::NONE);
        let played = match [&self.best, &self.played].into_iter().find(|it| it.mv() == Some(mv)) {
            Some(known) => known.clone(),
            None => Finding::by_rule(game).as_ref().unwrap_or(reply).preceded_by(mv),
        };
        let best = if played.worth() > self.best.worth() { &played } else { &self.best }.clone();
        let mut tried = Self { mv, played, best, is_book: false, ..*self };
        let mut before = game.clone();
        before.undo();
        tried.find_fault(&mut before, false);
        tried
    }

    /// `game` ends before the move, and is given back as it was.
    pub(crate) fn find_fault(&mut self, game: &mut Game, leaves_book: bool) {
        self.verdict = Verdict::of_loss(self.loss());
        self.reason = Reason::find(self, game, leaves_book);
    }

    /// Whether it is the only good move, given the best of the others, and takes some finding.
    pub(crate) fn is_a_find(&self, rival: &Finding, previous: Option<Move>) -> bool {
        let (position, mv, points) = (&self.position, self.mv, self.played.points());
        let is_only = mv.is_some() && points >= PLAYABLE.max(rival.points() + ONLY_MOVE_LEAD);
        let is_obvious = || {
            let takes_back = previous.is_some_and(|it| it.is_capture() && it.to() == mv.to());
            let takes_safely = mv.is_noisy() && position.exchange_wins(mv, 0);
            self.is_book || position.in_check() || takes_back || takes_safely
        };
        is_only && !is_obvious()
    }
}
