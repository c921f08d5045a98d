//! What the engine thinks of the game: advice, draw offers, resignation and second choices.

use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use reedswitch_chess::{Color, Move};
use reedswitch_engine::{Bound, Decision, Event, Level, Limits, Line, Listener, Score, Setting};

use super::{Ending, Session, Sides};

/// The time for a look at a position that no search has judged.
const GLANCE: Duration = Duration::from_millis(400);
/// The engine resigns after this many moves in a row with a score this bad, in centipawns.
const HOPELESS_MOVES: u32 = 5;
const HOPELESS_SCORE: i32 = -700;
const LIMIT_STRENGTH: &str = "UCI_LimitStrength";

#[derive(Debug, Default)]
pub(super) struct Opinion {
    /// The latest score, and the side that it is for.
    score: Option<(Color, Score)>,
    /// The play expected from the present position.
    expected: Vec<Move>,
    /// If the last move was the engine's: those that it has played in that position, in order.
    tried: Vec<Move>,
    /// The length of the mate that the last of those begins, if it does.
    mate_in: Option<i32>,
    hopeless_moves: [u32; 2],
}

fn mate_in(line: &Line) -> Option<i32> {
    if let Score::Mate(moves @ 1..) = line.score { Some(moves) } else { None }
}

impl Opinion {
    pub(super) fn expected_move(&self) -> Option<Move> {
        self.expected.first().copied()
    }

    /// Notes a line from the present position, in which `turn` is to move.
    pub(super) fn note(&mut self, turn: Color, line: &Line) {
        if line.rank == 1 {
            self.score = (line.depth > 0).then_some((turn, line.score));
            self.expected = line.moves.to_vec();
        }
    }

    pub(super) fn note_decision(&mut self, turn: Color, decision: &Decision) {
        self.note(turn, &decision.line);
        self.mate_in = mate_in(&decision.line);
        if decision.is_from_book {
            // The line behind a book move is only for show.
            self.score = None;
            self.expected.clear();
        }
    }

    pub(super) fn follow(&mut self, mv: Move) {
        if self.expected_move() == Some(mv) {
            self.expected.remove(0);
        } else {
            self.expected.clear();
        }
        self.tried.clear();
    }

    /// Follows a move of the engine's, which it chose from all but `rejected`.
    pub(super) fn follow_own(&mut self, mv: Move, rejected: &[Move]) {
        self.follow(mv);
        self.tried = [rejected, &[mv]].concat();
    }

    /// Counts the line that a side has decided on, and tells whether it is time to give up.
    pub(super) fn despairs(&mut self, turn: Color, line: &Line) -> bool {
        let (is_mated, is_hopeless) = match line.score {
            Score::Mate(moves) => (moves < 0 && line.bound != Bound::Lower, moves < 0),
            Score::Centipawns(centipawns) => (false, centipawns <= HOPELESS_SCORE),
        };
        let count = &mut self.hopeless_moves[turn];
        *count = if is_hopeless { *count + 1 } else { 0 };
        is_mated || *count >= HOPELESS_MOVES
    }
}

struct DecisionOnly(Sender<Decision>);

impl Listener for DecisionOnly {
    fn hear(&mut self, _: Event) {}

    fn decided(self, decision: Decision) {
        drop(self.0.send(decision));
    }
}

impl Session {
    /// The book's moves in this position, with their weights, the heaviest first.
    pub(crate) fn book_moves(&mut self) -> Vec<(Move, u32)> {
        let game = self.game.clone();
        let mut moves = self.ask(move |engine| engine.book_moves(&game)).unwrap_or_default();
        moves.sort_by_key(|&(_, weight)| std::cmp::Reverse(weight));
        moves
    }

    /// The play that the engine expects from here. Its first move is the hint.
    pub(crate) fn expected_line(&mut self) -> &[Move] {
        if self.opinion.expected.is_empty() || self.is_on(LIMIT_STRENGTH) {
            self.glance();
        }
        &self.opinion.expected
    }

    /// Forms an opinion of this position, unless the engine is doing so already. It looks at full
    /// strength, because advice should be good at any level, and off the level's clock.
    pub(crate) fn glance(&mut self) {
        if self.is_thinking() {
            return;
        }
        let book = if self.is_on("OwnBook") { self.book_moves() } else { Vec::new() };
        let main_line = book.first().filter(|&&(_, weight)| weight > 0);
        let strength = self.options().get(LIMIT_STRENGTH);
        self.borrow_setting(Setting::new(LIMIT_STRENGTH, "false").ok());
        let (mut limits, (sender, decision)) = (Limits::default(), mpsc::channel());
        limits.infinite = true;
        limits.search_moves.extend(main_line.map(|&(mv, _)| mv));
        self.host.runner.go(self.game.clone(), limits, DecisionOnly(sender));
        thread::sleep(GLANCE);
        self.host.runner.stop();
        if let Ok(decision) = decision.recv() {
            self.opinion.note(self.position().turn(), &decision.line);
        }
        self.borrow_setting(strength);
    }

    fn borrow_setting(&mut self, setting: Option<Setting>) {
        if let Some(Err(error)) = setting.map(|setting| self.tell_engine(setting)) {
            log::warn!("{error}");
        }
    }

    /// Whether a draw is worth at least as much to the engine as its last score.
    pub(crate) fn wants_draw(&self) -> bool {
        let (Sides::One(ours), Some((side, score))) = (self.sides, self.opinion.score) else {
            return false;
        };
        let sign = ours.sign() * side.sign();
        match score {
            Score::Mate(moves) => sign * moves < 0,
            Score::Centipawns(centipawns) => sign * centipawns <= self.options().draw_score(),
        }
    }

    /// Takes back the engine's last move, so that it plays the best one that it has not tried.
    pub(crate) fn try_another(&mut self) -> Result<(), &'static str> {
        let (tried, mate_in) = (self.opinion.tried.clone(), self.opinion.mate_in);
        let before = self.game.positions().iter().rev().nth(1);
        let is_final = self.declared.is_some_and(|ending| ending != Ending::Agreed);
        match before.filter(|_| !tried.is_empty() && !is_final) {
            None => Err("the last move was not the computer's own choice"),
            Some(before) if before.count_moves() == tried.len() => Err("it has no other move"),
            Some(_) => {
                self.undo();
                self.go();
                self.exclude(tried);
                self.opinion.mate_in = mate_in;
                Ok(())
            }
        }
    }

    /// At the mate solver's level only a mate that is as short may replace a key. If `line` is none,
    /// this is the key that stays.
    pub(super) fn last_key(&self, line: &Line) -> Option<Move> {
        let shortest = self.opinion.mate_in.filter(|_| self.options().level() == Level::B6)?;
        let is_key = mate_in(line).is_some_and(|moves| moves <= shortest);
        self.excluded.last().copied().filter(|_| !is_key)
    }
}
