//! The searches, and the little that they share: budget, root moves, history and reporting.

mod batch;
mod bookmark;
mod control;
pub(crate) mod full_width;
mod largest;
mod mate;
mod pace;
mod report;
mod root;
pub(crate) mod selective;
mod trail;

use reedswitch_chess::Game;

pub(crate) use self::bookmark::Bookmark;
pub(crate) use self::control::Control;
pub(crate) use self::mate::MateSearch;
pub(crate) use self::report::Reporter;
pub(crate) use self::root::{RootMove, RootMoves};
pub(crate) use self::trail::FIFTY_MOVES;
use crate::hash::HashTable;
use crate::network::Network;
use crate::tablebase::{OwnEndings, Tablebase};
use crate::value::Value;

/// What a search works on.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) game: &'a Game,
    pub(crate) network: &'a Network,
    pub(crate) table: &'a HashTable,
    pub(crate) tablebase: Option<&'a Tablebase>,
    pub(crate) endings: OwnEndings,
    pub(crate) control: &'a Control<'a>,
    /// Contempt: what a draw is worth to the side to move at the root.
    pub(crate) draw: Value,
    /// Moves within this of the best are scored too, so that one of them may be played instead.
    pub(crate) margin: i32,
    /// Over 1 if the best root moves have their results from a [`Bookmark`].
    pub(crate) first_depth: u32,
}

impl Job<'_> {
    /// The most moves that a margin brings into play, in a search deeper than the next.
    const MOST_CHOICES: usize = 10;
    const CHEAP_DEPTH: u32 = 3;

    /// What a draw is worth to the side to move at `ply`.
    #[inline(always)]
    fn draw_at(&self, ply: usize) -> Value {
        if ply.is_multiple_of(2) { self.draw } else { -self.draw }
    }

    /// Whether an iteration that has settled this many of the best moves should find the next.
    fn wants_another_line(&self, moves: &RootMoves, settled: usize) -> bool {
        let may_be_choice = || {
            self.margin > 0
                && (settled < Self::MOST_CHOICES || self.control.plan.depth <= Self::CHEAP_DEPTH)
                && !moves[0].value.is_decisive()
                && moves[0].value - moves[settled - 1].value <= self.margin
        };
        settled < moves.len() && (settled < self.control.plan.lines || may_be_choice())
    }
}
