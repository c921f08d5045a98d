//! Turning a search's findings into events that a strict GUI accepts.

use std::time::Duration;

use reedswitch_chess::{Game, Move};

use super::control::Control;
use super::root::{RootMove, RootMoves};
use super::trail::{FIFTY_MOVES, Trail};
use crate::network::Network;
use crate::value::Value;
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
    /// What the tablebases say of the root; it is shown in place of any value but a mate.
    pub(crate) known_value: Option<Value>,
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
            known_value: None,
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
        for (index, root_move) in moves.iter().take(self.control.plan.lines).enumerate() {
            if index == 0 || root_move.depth > 0 {
                self.one_line(root_move, index + 1, hash_full);
            }
        }
        self.reported_at = Some(self.control.nodes());
    }

    /// Decides on the first of `moves`, and reports it if anything has happened since it last was.
    pub(crate) fn conclude(&mut self, moves: &RootMoves) -> Decision {
        let Some(best) = moves.first() else { return self.game_over() };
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

    /// A search stopped before its first result has only the evaluation to offer.
    fn value_of(&self, root_move: &RootMove) -> Value {
        let is_mate = root_move.depth > 0 && root_move.value.plies_to_mate().is_some();
        if let Some(value) = self.known_value.filter(|_| !is_mate) {
            value
        } else if root_move.depth > 0 {
            root_move.value
        } else {
            self.control.plan.style().evaluate(self.network, self.game.position())
        }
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
        let moves = self.playable_part(root_move);
        // Any mate is proved to be no longer than it says, and GUIs drop a line that has a bound.
        let is_proved = value.plies_to_mate().is_some() && value.is_win();
        let bound = if is_proved { Bound::Exact } else { root_move.bound };
        let (depth, selective_depth) =
            (root_move.depth, root_move.selective_depth.max(root_move.depth));
        Line { rank, depth, selective_depth, bound, moves, ..self.bare_line(value) }
    }

    /// A move's line up to where an arbiter would end the game.
    fn playable_part(&mut self, root_move: &RootMove) -> Variation {
        let (mut position, trail) = (*self.game.position(), &mut self.trail);
        let mut moves = Variation::new();
        for &mv in std::iter::once(&root_move.mv).chain(&root_move.sequel) {
            debug_assert!(position.is_legal(mv), "{mv:?} in {position:?}");
            position.make(mv);
            moves.push(mv);
            trail.record(&position, moves.len());
            if trail.is_threefold(moves.len())
                || usize::from(position.halfmove_clock()) >= FIFTY_MOVES
            {
                break;
            }
        }
        moves
    }
}
