//! Turning a search's findings into events that a strict GUI accepts.

use std::cmp::Reverse;
use std::time::Duration;

use arrayvec::ArrayVec;
use reedswitch_chess::{Game, MAX_MOVES, Move};
use reedswitch_endings::{self as endings, Verdict};

use super::control::Control;
use super::root::{RootMove, RootMoves};
use super::trail::{FIFTY_MOVES, Trail};
use crate::network::Network;
use crate::plan::MAX_DEPTH;
use crate::value::{MAX_PLY, Value};
use crate::{Bound, Decision, Event, Line, Variation};

/// News from inside an iteration is only worth its cost once a search is this old.
const CHATTY_AFTER: Duration = Duration::from_secs(2);

/// The main thread's voice.
pub(crate) struct Reporter<'a> {
    game: &'a Game,
    trail: Trail,
    network: &'a Network,
    control: &'a Control<'a>,
    listener: &'a mut dyn FnMut(Event),
    /// The node count at the last report of all best lines.
    reported_at: Option<u64>,
    /// The best lines have changed since, with no node searched.
    pub(crate) is_outdated: bool,
    /// A mate may end in a built-in table, which then has the rest of its line.
    pub(crate) may_use_endings: bool,
    hash_full: u32,
}

impl<'a> Reporter<'a> {
    pub(crate) fn new(
        game: &'a Game,
        network: &'a Network,
        control: &'a Control<'a>,
        listener: &'a mut dyn FnMut(Event),
    ) -> Self {
        Self {
            game,
            trail: Trail::new(game),
            network,
            control,
            listener,
            reported_at: None,
            is_outdated: false,
            may_use_endings: false,
            hash_full: 0,
        }
    }

    pub(crate) fn is_chatty(&self) -> bool {
        !self.control.is_young() && self.control.elapsed() >= CHATTY_AFTER
    }

    pub(crate) fn examining(&mut self, depth: u32, mv: Move, number: usize) {
        if self.is_chatty() {
            (self.listener)(Event::Examining { depth, mv, number });
        }
    }

    pub(crate) fn one_line(&mut self, root_move: &RootMove, rank: usize, hash_full: u32) {
        self.hash_full = hash_full;
        let line = self.line(root_move, rank);
        (self.listener)(Event::Line(&line));
    }

    /// Reports the lines that the plan asks for, as far as they have been searched.
    pub(crate) fn best_lines(&mut self, moves: &RootMoves, hash_full: u32) {
        for (index, root_move) in self.shown(moves).into_iter().enumerate() {
            if index == 0 || root_move.depth > 0 || root_move.known.is_some() {
                self.one_line(root_move, index + 1, hash_full);
            }
        }
        self.reported_at = Some(self.control.nodes());
    }

    /// Decides on the first of `moves`, and reports it if anything has happened since it last was.
    pub(crate) fn conclude(&mut self, moves: &RootMoves) -> Decision {
        let Some(&best) = self.shown(moves).first() else { return self.game_over() };
        if self.is_outdated || self.reported_at != Some(self.control.nodes()) {
            self.best_lines(moves, self.hash_full);
        }
        Decision {
            line: self.line(best, 1),
            value: self.value_of(best).0 as i16,
            is_from_book: false,
        }
    }

    fn game_over(&mut self) -> Decision {
        let value = if self.game.position().in_check() { Value::mated_in(0) } else { Value::DRAW };
        let line = self.bare_line(value);
        (self.listener)(Event::Line(&line));
        Decision { line, value: value.0 as i16, is_from_book: false }
    }

    /// The moves to report, best first. A mate that the search has found goes before any other win
    /// that the tablebases know, whatever their tiers.
    fn shown<'m>(&self, moves: &'m RootMoves) -> ArrayVec<&'m RootMove, MAX_MOVES> {
        let mut shown: ArrayVec<_, _> = moves.iter().take(self.control.plan.lines).collect();
        if shown.iter().all(|root_move| root_move.known.is_some()) {
            shown.sort_by_key(|root_move| Reverse(self.value_of(root_move)));
        }
        shown
    }

    /// A search stopped before its first result has only the evaluation to offer.
    fn value_of(&self, root_move: &RootMove) -> Value {
        if let Some(value) = Self::ruled_value(root_move) {
            value
        } else if root_move.depth > 0 {
            root_move.value
        } else {
            self.control.plan.style().evaluate(self.network, self.game.position())
        }
    }

    /// What the tablebases say, unless they know no distance and the search has found the mate.
    fn ruled_value(root_move: &RootMove) -> Option<Value> {
        let is_mate = root_move.depth > 0 && root_move.value.plies_to_mate().is_some();
        root_move.known.filter(|_| root_move.is_solved() || !is_mate)
    }

    fn bare_line(&self, value: Value) -> Line {
        Line {
            rank: 1,
            depth: 0,
            selective_depth: 0,
            score: self.control.plan.style().score(value, self.game.position()),
            bound: Bound::Exact,
            moves: Variation::new(),
            nodes: self.control.nodes(),
            elapsed: self.control.elapsed(),
            hash_full: self.hash_full,
            tablebase_hits: self.control.tablebase_hits(),
        }
    }

    fn line(&mut self, root_move: &RootMove, rank: usize) -> Line {
        let value = self.value_of(root_move);
        let moves = self.playable_part(root_move, value);
        // Any mate is proved to be no longer than it says, and GUIs drop a line that has a bound.
        let is_proved = (value.plies_to_mate().is_some() && value.is_win())
            || Self::ruled_value(root_move).is_some();
        let bound = if is_proved { Bound::Exact } else { root_move.bound };
        let depth = match (root_move.depth, self.control.plan.depth) {
            // What the tables know holds at any depth.
            (0, MAX_DEPTH) if root_move.known.is_some() => moves.len() as u32,
            (0, asked) if root_move.is_solved() => asked,
            (searched, _) => searched,
        };
        let selective_depth = root_move.selective_depth.max(depth);
        Line { rank, depth, selective_depth, bound, moves, ..self.bare_line(value) }
    }

    /// A move and its sequel. A mate goes on by a built-in table from the first position at which
    /// that agrees: the sequel may hold a reply from before the table was consulted.
    fn whole_line(&self, root_move: &RootMove, value: Value) -> Variation {
        let sequel = if root_move.is_solved() { &[] } else { &root_move.sequel[..] };
        let searched = [root_move.mv].into_iter().chain(sequel.iter().copied());
        let Some(plies) = value.plies_to_mate().filter(|_| self.may_use_endings) else {
            return searched.collect();
        };
        let (mut position, mut line) = (*self.game.position(), Variation::new());
        for mv in searched {
            position.make(mv);
            line.push(mv);
            // The tables know nothing of repetition or the fifty-move count, and the search does.
            let may_take_over = position.halfmove_clock() == 0 || line.len() > sequel.len();
            if may_take_over
                && let Some(Verdict::Win(rest) | Verdict::Loss(rest)) = endings::probe(&position)
                && line.len() + usize::from(rest) == plies
            {
                line.extend(endings::mating_line(&position).take(line.remaining_capacity()));
                break;
            }
        }
        line
    }

    /// A move's line up to where an arbiter would end the game.
    fn playable_part(&mut self, root_move: &RootMove, value: Value) -> Variation {
        let (mut position, mut moves) = (*self.game.position(), Variation::new());
        for mv in self.whole_line(root_move, value) {
            debug_assert!(position.is_legal(mv), "{mv:?} in {position:?}");
            position.make(mv);
            moves.push(mv);
            // Only the tables' part of a line goes further than the trail, and that never repeats.
            let is_on_trail = moves.len() <= MAX_PLY;
            if is_on_trail {
                self.trail.record(&position, moves.len());
            }
            if (is_on_trail && self.trail.is_threefold(moves.len()))
                || usize::from(position.halfmove_clock()) >= FIFTY_MOVES
            {
                break;
            }
        }
        moves
    }
}
