//! Running the searches of a review: a glance at each position, a survey, and second looks.

mod crew;
mod effort;
mod proof;
mod puzzles;

use std::sync::atomic::AtomicBool;

use reedswitch_chess::{Game, Move};
use reedswitch_engine::{EngineError, Limits, Line, Score, Setting};

use crate::{Finding, MoveReview, Review, Verdict};
use crew::{Crew, Errand, Look};
pub use effort::Effort;

/// What anyone sees at once: a move and its answer, and the captures that follow.
const GLANCE_DEPTH: u32 = 2;
/// For wild set-ups, whose captures have no end.
const GLANCE_NODES: u64 = 2000;
/// The multiples of the effort for a position in the survey, and for a second look at one.
const SURVEY: f64 = 0.45;
const SECOND_LOOK: f64 = 1.5;
/// The most plies of one errand in each round. Longer ones gain more from the hash table, and shorter
/// ones keep more threads busy.
const GLANCE_PLIES: usize = 256;
const SURVEY_PLIES: usize = 12;
const SECOND_LOOK_PLIES: usize = 4;
/// A loss of this many points may prove a mistake.
const SUSPECT_LOSS: f64 = 7.0;
/// A later position has a say in a verdict if another move there comes within this many points.
const CONTENDING: f64 = 15.0;

/// Engines that review games. Several threads may use it at once, and keep all its engines busy.
pub struct Reviewer(Crew);

/// How far a review has come.
pub struct Progress<'a> {
    game: &'a Game,
    findings: Vec<Finding>,
    first_thoughts: Vec<Move>,
    share: f64,
    nodes: u64,
}

impl Progress<'_> {
    /// An estimate that rises from 0 towards 1.
    pub fn share(&self) -> f64 {
        self.share
    }

    /// The nodes searched so far.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The review as it stands: whole, but rough where the longer searches have yet to come.
    pub fn draft(&self) -> Review {
        Review::judge(self.game, &self.findings, &self.first_thoughts)
    }

    fn record(&mut self, ply: usize, line: &Line) {
        self.findings[ply] = line.into();
        self.nodes += line.nodes;
    }

    /// The positions on which a grave verdict rests: the move's own and, for as long as the game
    /// follows the best line, those in which it could have left it.
    fn doubts(&self, review: &Review) -> Vec<bool> {
        const REACH: usize = 4;
        let mut doubts = vec![false; self.findings.len()];
        let is_grave =
            |it: &&MoveReview| it.loss() >= SUSPECT_LOSS || it.verdict == Some(Verdict::OnlyMove);
        for &MoveReview { ply, .. } in review.moves.iter().filter(is_grave) {
            doubts[ply] = true;
            for later in (ply + 1..doubts.len()).take(REACH) {
                let Some(next) = review.moves.get(later).filter(|it| it.best == it.played) else {
                    doubts[later] = true;
                    break;
                };
                doubts[later] |= next.best.points() - self.findings[later].points() < CONTENDING;
            }
        }
        doubts
    }
}

impl Reviewer {
    /// Of the `settings` it takes `Hash`, which is for each thread, `EvalFile` and those of the
    /// tablebases. The others would make the judge partial, or weak.
    pub fn new(settings: &[Setting], threads: usize) -> Result<Self, EngineError> {
        let is_wanted = |setting: &&Setting| {
            matches!(setting.name(), "Hash" | "EvalFile") || setting.name().starts_with("Syzygy")
        };
        let mut settings: Vec<Setting> = settings.iter().filter(is_wanted).cloned().collect();
        settings.extend(Setting::new("UCI_AnalyseMode", "true"));
        Crew::new(&settings, threads).map(Self)
    }

    /// Judges each move of a game, calling `listener` on this thread after each search. It gives none
    /// once `stop` is set.
    pub fn review(
        &self,
        game: &Game,
        effort: Effort,
        stop: &AtomicBool,
        listener: &mut dyn FnMut(&Progress),
    ) -> Option<Review> {
        /// The parts of the work still left that the survey and each later round are taken to be.
        const SHARES: (f64, f64) = (0.55, 0.85);
        let mut progress = self.glance(game, stop)?;
        listener(&progress);

        let mut has_second_look = vec![false; game.positions().len()];
        let mut wanted: Vec<usize> = (0..has_second_look.len()).collect();
        let (mut factor, mut plies, mut share) = (SURVEY, SURVEY_PLIES, SHARES.0);
        loop {
            let errands = errands(game, &wanted, effort, factor, plies);
            let looks: usize = errands.iter().map(|errand| errand.looks.len()).sum();
            let step = share * (1.0 - progress.share) / looks.max(1) as f64;
            self.0.run(&errands, stop, |_, ply, line| {
                progress.record(ply, line);
                progress.share += step;
                listener(&progress);
            })?;

            let review = progress.draft();
            let doubts = progress.doubts(&review);
            wanted =
                (0..doubts.len()).filter(|&ply| doubts[ply] && !has_second_look[ply]).collect();
            if wanted.is_empty() {
                return Some(review);
            }
            for &ply in &wanted {
                has_second_look[ply] = true;
            }
            (factor, plies, share) = (SECOND_LOOK, SECOND_LOOK_PLIES, SHARES.1);
        }
    }

    /// Judges a legal move that is tried in the place of one of a game's. It gives none once `stop` is
    /// set.
    pub fn attempt(
        &self,
        game: &Game,
        instead_of: &MoveReview,
        mv: Move,
        effort: Effort,
        stop: &AtomicBool,
    ) -> Option<MoveReview> {
        let (moves, mut game) = (&game.moves()[..instead_of.ply], game.clone());
        crew::go_to(&mut game, moves);
        game.play(mv);
        let looks = vec![Look { ply: instead_of.ply + 1, limits: effort.times(SECOND_LOOK) }];
        let mut tried = None;
        self.0.run(&[Errand { game: &game, looks }], stop, |_, _, reply| {
            tried = Some(instead_of.retry(&game, &reply.into()));
        })?;
        tried
    }

    /// Forwards, so that the hash table does not give away what follows.
    fn glance<'a>(&self, game: &'a Game, stop: &AtomicBool) -> Option<Progress<'a>> {
        let plies: Vec<usize> = (0..game.positions().len()).collect();
        let mut limits = Limits::depth(GLANCE_DEPTH);
        (limits.soft_nodes, limits.nodes) = (Some(GLANCE_NODES), Some(GLANCE_NODES));
        let look = |&ply: &usize| Look { ply, limits: limits.clone() };
        let has_moves = |ply: &&usize| game.positions()[**ply].count_moves() > 0;
        let errand = |plies: &[usize]| Errand {
            game,
            looks: plies.iter().filter(has_moves).map(look).collect(),
        };
        let errands: Vec<_> = plies.chunks(GLANCE_PLIES).map(errand).collect();

        let findings = vec![Finding { score: Score::Centipawns(0), line: vec![] }; plies.len()];
        let mut progress =
            Progress { game, findings, first_thoughts: vec![], share: 0.0, nodes: 0 };
        self.0.run(&errands, stop, |_, ply, line| progress.record(ply, line))?;
        let first_thoughts = progress.findings.iter().map(|it| it.mv().unwrap_or_default());
        progress.first_thoughts = first_thoughts.collect();
        Some(progress)
    }
}

/// Searches for the best move that was not played in each of these positions, a stretch of
/// neighbours at a time, and each stretch backwards.
fn errands<'a>(
    game: &'a Game,
    plies: &[usize],
    effort: Effort,
    factor: f64,
    most: usize,
) -> Vec<Errand<'a>> {
    let look = |&ply: &usize| {
        let played = game.moves().get(ply..=ply).unwrap_or_default();
        Some(Look { ply, limits: effort.without(factor, &game.positions()[ply], played)? })
    };
    let stretches = plies.chunk_by(|a, b| a + 1 == *b).flat_map(|run| run.chunks(most));
    stretches.map(|it| Errand { game, looks: it.iter().rev().filter_map(look).collect() }).collect()
}
