//! The solutions that all threads have found.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use reedswitch_chess::{Move, Position};

use crate::answer::{Answer, Solution};
use crate::problem::Problem;
use crate::query::Goal;
use crate::searcher::{Interrupt, Searched};
use crate::stipulation::{Genre, Stipulation};
use crate::team::Team;

#[derive(Default)]
struct Found {
    /// Threads may find a line twice.
    solutions: BTreeSet<Solution>,
    /// All solutions of this length or less are among them.
    searched: u8,
    is_cut: bool,
    /// Of the pictures of the next length.
    parts_taken: u64,
    parts_done: u64,
}

pub(crate) struct Lines<'a> {
    pub(super) position: &'a Position,
    pub(super) stipulation: Stipulation,
    /// Whether to stop at the first length that has a solution.
    shortest_only: bool,
    most: usize,
    found: Mutex<Found>,
    on_progress: &'a (dyn Fn(&Answer) + Sync),
}

impl<'a> Lines<'a> {
    pub(crate) fn new(problem: &'a Problem, on_progress: &'a (dyn Fn(&Answer) + Sync)) -> Self {
        Self {
            position: &problem.position,
            stipulation: problem.stipulation,
            shortest_only: problem.goal != Goal::EveryKey,
            most: problem.most_solutions,
            found: Mutex::default(),
            on_progress,
        }
    }

    fn found(&self) -> MutexGuard<'_, Found> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_complete(&self, found: &Found) -> bool {
        let has_shortest = found.solutions.first().is_some_and(|s| s.length() <= found.searched);
        found.searched == self.stipulation.moves() || (self.shortest_only && has_shortest)
    }

    pub(super) fn next_length(&self) -> Option<u8> {
        let found = self.found();
        (!found.is_cut && !self.is_complete(&found)).then(|| found.searched + 1)
    }

    /// Notes that a length is searched to its end.
    pub(super) fn finish(&self, length: u8, team: &Team) {
        let mut found = self.found();
        if length > found.searched {
            (found.searched, found.parts_taken, found.parts_done) = (length, 0, 0);
            team.news.fetch_add(1, Relaxed);
            (self.on_progress)(&self.answer_of(&found, team));
        }
    }

    /// The number of the first part that no thread has; one that never comes if the length is over.
    pub(super) fn take_part(&self, length: u8) -> u64 {
        let mut found = self.found();
        if length <= found.searched {
            return u64::MAX;
        }
        found.parts_taken += 1;
        found.parts_taken - 1
    }

    /// Notes that so many of `all` parts are searched to their end.
    pub(super) fn finish_parts(&self, length: u8, parts: u64, all: u64, team: &Team) {
        let mut found = self.found();
        if length > found.searched {
            found.parts_done += parts;
            if found.parts_done == all {
                drop(found);
                self.finish(length, team);
            }
        }
    }

    /// Adds a line for each of the last moves, unless that makes too many.
    #[cold]
    pub(super) fn add(&self, path: &[Move], last_moves: &[Move], team: &Team) -> Searched<()> {
        let length = match self.stipulation.genre() {
            Genre::Series => path.len() + 1,
            Genre::SeriesHelpmate => path.len(),
            _ => path.len() / 2 + 1,
        };
        let mut found = self.found();
        for &last in last_moves {
            let solution = Solution::new(length as u8, [path, &[last]].concat());
            if found.solutions.len() >= self.most && !found.solutions.contains(&solution) {
                found.is_cut = true;
                team.news.fetch_add(1, Relaxed);
                return Err(Interrupt::Paused);
            }
            found.solutions.insert(solution);
        }
        Ok(())
    }

    pub(crate) fn answer(&self, team: &Team) -> Answer {
        self.answer_of(&self.found(), team)
    }

    fn answer_of(&self, found: &Found, team: &Team) -> Answer {
        let shorter = found.solutions.first().map_or(u8::MAX, |first| first.length() - 1);
        Answer {
            solutions: found.solutions.iter().cloned().collect(),
            none_within: found.searched.min(shorter),
            is_complete: self.is_complete(found),
            is_cut: found.is_cut,
            nodes: team.nodes.load(Relaxed),
            ..Answer::default()
        }
    }
}
