//! Where examples come from: the searches of self-play, and a teacher's glance at free positions.

use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;
use reedswitch_base::cpu::Isa;
use reedswitch_base::dispatch;
use reedswitch_chess::{Move, MoveSet, Position};
use reedswitch_engine::network::Network;
use reedswitch_engine::tuning;

use super::example::{Example, Labelling};
use crate::games::Record;

/// One game in this many is held out, and fewer once that gives more than a number.
const HELD_OUT: (usize, usize) = (16, 6000);
/// The plies of a random walk away from a position of a game.
const WALK: usize = 6;
/// The free examples that one task makes.
const FREE_CHUNK: usize = 1 << 14;

/// An evaluation that labels positions without searching them.
pub(super) enum Teacher {
    HandWritten,
    Network(Arc<Network>),
}

impl Teacher {
    #[inline(always)]
    fn value(&self, position: &Position) -> i32 {
        match self {
            Self::HandWritten => tuning::value(position),
            Self::Network(network) => network.output(position),
        }
    }

    #[inline(always)]
    fn label(&self, position: &Position) -> Example {
        let mut example = Example::new(position, 0.0);
        example.target = example.score(self.value(position));
        example
    }
}

pub(super) struct Supply {
    games: Vec<Record>,
    teacher: Teacher,
    pub(super) searched: Vec<Example>,
    /// How often those have been shuffled, which is once for each pass over them.
    shuffles: u64,
    /// From games that nothing else comes from.
    pub(super) validation: Vec<Example>,
    /// The teacher's mean squared error on those.
    pub(super) teachers_loss: f64,
}

impl Supply {
    pub(super) fn new(records: Vec<Record>, labelling: Labelling, teacher: Teacher) -> Self {
        let every = HELD_OUT.0.max(records.len() / HELD_OUT.1).next_power_of_two() as u64;
        let (mut games, mut validation, mut teachers_loss) = (Vec::new(), Vec::new(), 0.0);
        for record in records {
            // By the game itself, so that a later run on other files holds out the same ones.
            if !record.fingerprint().is_multiple_of(every) {
                games.push(record);
                continue;
            }
            for (position, target) in labelling.label(&record) {
                let example = Example::new(&position, target);
                let guess = example.score(teacher.value(&position));
                teachers_loss += f64::from(guess - target).powi(2);
                validation.push(example);
            }
        }
        teachers_loss /= validation.len() as f64;
        let pack = |(position, target)| Example::new(&position, target);
        let searched = games.iter().flat_map(|record| labelling.label(record).map(pack)).collect();
        Self { games, teacher, searched, shuffles: 0, validation, teachers_loss }
    }

    /// Fills `examples` for one round, of which the first `free` are the teacher's before they are
    /// shuffled. It does not depend on which earlier rounds were filled, so a resumed run gets the same.
    pub(super) fn fill(&mut self, examples: &mut [Example], free: usize, round: u64, seed: u64) {
        let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ round);
        let (free, searched) = examples.split_at_mut(free);
        let chunks: Vec<_> = free.chunks_mut(FREE_CHUNK).map(|chunk| (chunk, rng.fork())).collect();
        chunks.into_par_iter().for_each(|(chunk, mut rng)| {
            dispatch!(|isa| isa.run(
                #[inline(always)]
                || self.invent(chunk, &mut rng)
            ));
        });
        let count = self.searched.len() as u64;
        for (turn, slot) in (round * searched.len() as u64..).zip(searched) {
            while self.shuffles <= turn / count {
                self.shuffles += 1;
                let seed = Rng::with_seed(seed).u64(..).wrapping_sub(self.shuffles);
                Rng::with_seed(seed).shuffle(&mut self.searched);
            }
            *slot = self.searched[(turn % count) as usize];
        }
        rng.shuffle(examples);
    }

    /// Strays from the positions of random games. A walk takes whatever is left hanging, so its
    /// quiet positions have every balance of material.
    #[inline(always)]
    fn invent(&self, examples: &mut [Example], rng: &mut Rng) {
        let mut slots = examples.iter_mut();
        loop {
            let record = &self.games[rng.usize(..self.games.len())];
            let mut played = record.start;
            for &(mv, _) in &record.moves {
                let mut position = played;
                played.make(mv);
                for _ in 0..WALK {
                    let capture = winning_capture(&position);
                    if capture.is_none() && !position.in_check() {
                        let Some(slot) = slots.next() else { return };
                        *slot = self.teacher.label(&position);
                    }
                    let Some(mv) = capture.or_else(|| plausible_move(&position, rng)) else {
                        break;
                    };
                    position.make(mv);
                }
            }
        }
    }
}

#[inline(always)]
fn winning_capture(position: &Position) -> Option<Move> {
    let mut found = None;
    position.for_each_move(MoveSet::Noisy, |mv| {
        if found.is_none() && position.exchange_wins(mv, 1) {
            found = Some(mv);
        }
    });
    found
}

/// A random move, with a second draw if the first gives material away.
#[inline(always)]
fn plausible_move(position: &Position, rng: &mut Rng) -> Option<Move> {
    let moves = position.legal_moves();
    let first = *rng.choice(&moves)?;
    Some(if position.exchange_wins(first, 0) { first } else { *rng.choice(&moves)? })
}
