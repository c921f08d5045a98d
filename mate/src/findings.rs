//! What is proved about each first move, and what the goal still needs.

use reedswitch_chess::Move;

use crate::query::{Goal, MAX_LENGTH, Mate, Query, Report};

struct FirstMove {
    mv: Move,
    /// It does not mate within this many moves.
    refuted: u8,
    mate: Option<Mate>,
    /// Whether `mate` is its shortest, with the longest defence.
    is_settled: bool,
}

pub(crate) struct Findings {
    goal: Goal,
    within: u8,
    moves: Vec<FirstMove>,
}

/// First moves to search for a mate within a length.
pub(crate) struct Task {
    pub(crate) moves: Vec<Move>,
    pub(crate) length: u8,
}

impl Findings {
    pub(crate) fn new(query: &Query) -> Self {
        let legal = query.position.legal_moves().into_iter();
        let moves = legal
            .filter(|mv| query.first_moves.is_empty() || query.first_moves.contains(mv))
            .map(|mv| FirstMove { mv, refuted: 0, mate: None, is_settled: false });
        Self { goal: query.goal, within: query.within.min(MAX_LENGTH), moves: moves.collect() }
    }

    pub(crate) fn shortest(&self) -> Option<u8> {
        self.moves.iter().filter_map(|first| first.mate.as_ref()).map(Mate::length).min()
    }

    fn task(&self, length: u8, is_wanted: impl Fn(&FirstMove) -> bool) -> Option<Task> {
        let open = self.moves.iter().filter(|first| first.refuted < length && is_wanted(first));
        let moves: Vec<_> = open.map(|first| first.mv).collect();
        (!moves.is_empty()).then_some(Task { moves, length })
    }

    /// The shortest length that is not yet decided; none once the goal is reached.
    pub(crate) fn prover_task(&self) -> Option<Task> {
        let longest = match (self.goal, self.shortest()) {
            (Goal::AnyMate, Some(_)) => return None,
            (Goal::Shortest, Some(shortest)) => shortest,
            _ => self.within,
        };
        let open = self.moves.iter().filter(|first| !first.is_settled);
        let decided = open.map(|first| first.refuted).min()?;
        self.task(longest.min(decided + 1), |first| !first.is_settled)
    }

    /// The longest mate that would be news.
    pub(crate) fn hunter_task(&self) -> Option<Task> {
        match (self.goal, self.shortest()) {
            (Goal::AnyMate | Goal::Shortest, Some(shortest)) => self.task(shortest - 1, |_| true),
            _ => self.task(self.within, |first| first.mate.is_none()),
        }
    }

    fn first_move(&mut self, mv: Move) -> &mut FirstMove {
        self.moves.iter_mut().find(|first| first.mv == mv).expect("tasks hold only these moves")
    }

    pub(crate) fn refute(&mut self, mv: Move, length: u8) {
        let first = self.first_move(mv);
        first.refuted = first.refuted.max(length);
    }

    pub(crate) fn refute_all(&mut self) {
        self.moves.clear();
    }

    /// Notes a mate, and says whether its key or its length is new.
    pub(crate) fn add_mate(&mut self, mate: Mate, is_settled: bool) -> bool {
        let first = self.first_move(mate.key());
        let is_new = first.mate.as_ref().is_none_or(|known| mate.length() < known.length());
        if is_new || is_settled {
            (first.mate, first.is_settled) = (Some(mate), is_settled);
        }
        is_new
    }

    pub(crate) fn no_mate_within(&self) -> u8 {
        self.moves.iter().map(|first| first.refuted).min().unwrap_or(self.within)
    }

    pub(crate) fn report(&self, nodes: u64) -> Report {
        let mut mates: Vec<_> = self.moves.iter().filter_map(|first| first.mate.clone()).collect();
        mates.sort_by_key(|mate| (mate.length(), mate.key()));
        if self.goal != Goal::EveryKey {
            let shortest = self.shortest();
            mates.retain(|mate| Some(mate.length()) == shortest);
        }
        let is_complete = self.prover_task().is_none();
        Report { mates, no_mate_within: self.no_mate_within(), is_complete, nodes }
    }
}
