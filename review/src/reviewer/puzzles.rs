//! Making sure that a mistake had one clear answer.

use std::sync::atomic::AtomicBool;

use reedswitch_chess::Game;

use super::crew::{Errand, Look};
use super::{Effort, Reviewer};
use crate::verdict::PLAYABLE;
use crate::{Finding, MoveReview, Puzzle};

/// The points by which the answer beats every other move.
const MARGIN: f64 = 22.0;
/// The multiples of the effort for weeding out, and for making sure of what is left.
const ROUNDS: [f64; 2] = [0.3, 4.0];

impl Reviewer {
    /// The puzzles among these moves: the mistakes in whose place one move, and only one, was good. It
    /// gives none once `stop` is set.
    pub fn puzzles<'a>(
        &self,
        moves: impl IntoIterator<Item = &'a MoveReview>,
        effort: Effort,
        stop: &AtomicBool,
    ) -> Option<Vec<Puzzle>> {
        let mistakes = moves.into_iter().filter(|it| it.is_mistake());
        let mut puzzles: Vec<Puzzle> = mistakes
            .filter(|it| is_clear(&it.best, &it.played))
            .map(|it| Puzzle { mistake: it.clone(), answer: it.best.clone() })
            .collect();
        for factor in ROUNDS {
            // Whoever solves it does not know the moves that led there.
            let games: Vec<Game> =
                puzzles.iter().map(|it| Game::new(it.mistake.position)).collect();
            let errands: Vec<Errand> = games
                .iter()
                .zip(&puzzles)
                .map(|(game, it)| errand(game, it, effort, factor))
                .collect();
            let mut findings = vec![Vec::new(); puzzles.len()];
            self.0
                .run(&errands, stop, |index, _, line| findings[index].push(Finding::from(line)))?;

            let confirmed = puzzles.into_iter().zip(findings).filter_map(|(puzzle, findings)| {
                let [rival, answer] = findings.try_into().ok()?;
                is_clear(&answer, &rival).then_some(Puzzle { answer, ..puzzle })
            });
            puzzles = confirmed.collect();
        }
        Some(puzzles)
    }
}

fn is_clear(answer: &Finding, rival: &Finding) -> bool {
    answer.points() >= PLAYABLE.max(rival.points() + MARGIN)
}

/// A search of all other moves, and then one of the answer.
fn errand<'a>(game: &'a Game, puzzle: &Puzzle, effort: Effort, factor: f64) -> Errand<'a> {
    let mut alone = effort.times(factor / 2.0);
    alone.search_moves.extend(puzzle.answer.mv());
    let others = effort.without(factor, game.position(), &alone.search_moves);
    let looks = others.into_iter().chain([alone]).map(|limits| Look { ply: 0, limits });
    Errand { game, looks: looks.collect() }
}
