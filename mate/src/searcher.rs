//! One thread's state, and the points at which its search may be interrupted.

use std::sync::atomic::Ordering::Relaxed;

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Move, Position};

use crate::checks;
use crate::defences::DefenceOrder;
use crate::stipulation::{Aim, Genre};
use crate::team::Team;

/// Nodes between two looks at the caller's stop test: well under a millisecond.
const POLL_INTERVAL: u64 = 512;
/// The nodes that the first thread searches alone, so that an easy problem never waits for others.
const ALONE: u64 = 16_384;

/// One slot for each number of moves left.
pub(crate) type ByMovesLeft = [Move; 1 << u8::BITS];

/// [`Position::play`] out of line, for code that is compiled for every instruction set but rarely
/// runs.
#[inline(never)]
pub(crate) fn after(position: &Position, mv: Move) -> Position {
    position.play(mv)
}

/// Why a search returned no answer. All that it had proved is in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interrupt {
    /// The caller asked.
    Stopped,
    /// Its share of nodes is spent, or another thread has news.
    Paused,
}

pub(crate) type Searched<T> = Result<T, Interrupt>;

pub(crate) struct Searcher<'a, I> {
    pub(crate) isa: I,
    pub(crate) team: &'a Team<'a>,
    pub(crate) genre: Genre,
    pub(crate) aim: Aim,
    /// Starts the threads that are free to join in.
    recruit: &'a dyn Fn(),
    pub(crate) defences: DefenceOrder,
    /// The attacker's killer moves: the one that last succeeded.
    pub(crate) winners: ByMovesLeft,
    /// The defence that last stopped a mate in one: to a quiet move, and to a check.
    pub(crate) last_parries: [Move; 2],
    pub(crate) nodes: u64,
    reported_nodes: u64,
    /// The node count at which to pause, and the team's news that this thread has seen.
    turn: Option<(u64, u32)>,
}

impl<'a, I: Isa> Searcher<'a, I> {
    pub(crate) fn new(isa: I, team: &'a Team<'a>, recruit: &'a dyn Fn()) -> Self {
        Self {
            isa,
            team,
            genre: team.stipulation.genre(),
            aim: team.stipulation.aim(),
            recruit,
            defences: DefenceOrder::new(),
            winners: [Move::NONE; _],
            last_parries: [Move::NONE; _],
            nodes: 0,
            reported_nodes: 0,
            turn: None,
        }
    }

    /// Makes searches pause at `end` nodes, or once the team's news count differs from `news`.
    pub(crate) fn start_turn(&mut self, end: u64, news: u32) {
        self.turn = Some((end, news));
    }

    /// Runs a search that only the caller's stop may interrupt.
    pub(crate) fn without_pause<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> T {
        let turn = self.turn.take();
        let result = search(self);
        self.turn = turn;
        result
    }

    /// Counts a node, and now and then asks whether to go on.
    #[inline(always)]
    pub(crate) fn enter_node(&mut self) -> Searched<()> {
        self.nodes += 1;
        if self.nodes - self.reported_nodes < POLL_INTERVAL { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Searched<()> {
        self.report_nodes();
        let nodes = self.team.nodes.load(Relaxed);
        if (self.team.should_stop)(nodes) {
            return Err(Interrupt::Stopped);
        }
        self.team.table.make_room(nodes);
        if self.nodes >= ALONE {
            (self.recruit)();
        }
        match self.turn {
            Some((end, news)) if self.nodes >= end || news != self.team.news.load(Relaxed) => {
                Err(Interrupt::Paused)
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn report_nodes(&mut self) {
        self.team.nodes.fetch_add(self.nodes - self.reported_nodes, Relaxed);
        self.reported_nodes = self.nodes;
    }

    /// A null-move test: whether the attacker, who has just moved, could mate if the defender passed.
    #[inline(always)]
    pub(crate) fn threatens_mate(&mut self, position: &Position) -> bool {
        let Some(passed) = position.pass() else { return false };
        self.mate_in_one(&passed).is_some()
    }

    #[inline(never)]
    pub(crate) fn mate_in_one(&mut self, position: &Position) -> Option<Move> {
        self.nodes += 1;
        self.isa.run(
            #[inline(always)]
            || checks::mate_in_one(position),
        )
    }
}
