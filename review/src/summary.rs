//! Accuracy, average loss and counts.

use crate::{Finding, MoveReview, Verdict};

/// A move's accuracy is 100, halved for each such loss: that of a blunder.
const HALVING_LOSS: f64 = 15.0;
/// No single move pulls the harmonic mean to nothing.
const LEAST_ACCURACY: f64 = 10.0;
/// Beyond this a score in centipawns means only that the game is won.
const MOST_CENTIPAWNS: i32 = 1000;

/// How some moves were played. It is collected from them, and null moves do not count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Summary {
    moves: u32,
    counts: [u32; Verdict::ALL.len()],
    loss: f64,
    centipawn_loss: f64,
    accuracy: f64,
    inverse_accuracy: f64,
}

impl Summary {
    /// The number of moves.
    pub fn moves(&self) -> u32 {
        self.moves
    }

    /// The number of moves with this verdict.
    pub fn count(&self, verdict: Verdict) -> u32 {
        self.counts[verdict as usize]
    }

    /// From 0 to 100: midway between the moves' mean and their harmonic mean, so that many easy moves
    /// do not hide a blunder. Like the averages, it is none without a move.
    pub fn accuracy(&self) -> Option<f64> {
        Some(self.mean(self.accuracy)?.midpoint(1.0 / self.mean(self.inverse_accuracy)?))
    }

    /// The points of expected score that a move lost.
    pub fn average_loss(&self) -> Option<f64> {
        self.mean(self.loss)
    }

    /// The centipawns that a move lost.
    #[doc(alias = "ACPL")]
    pub fn average_centipawn_loss(&self) -> Option<f64> {
        self.mean(self.centipawn_loss)
    }

    fn mean(&self, sum: f64) -> Option<f64> {
        (self.moves > 0).then(|| sum / f64::from(self.moves))
    }
}

impl<'a> Extend<&'a MoveReview> for Summary {
    fn extend<I: IntoIterator<Item = &'a MoveReview>>(&mut self, moves: I) {
        let centipawns = |found: &Finding| found.worth().clamp(-MOST_CENTIPAWNS, MOST_CENTIPAWNS);
        for judged in moves.into_iter().filter(|judged| judged.mv.is_some()) {
            let accuracy = 100.0 * (-judged.loss() / HALVING_LOSS).exp2();
            self.moves += 1;
            self.loss += judged.loss();
            self.centipawn_loss += f64::from(centipawns(&judged.best) - centipawns(&judged.played));
            self.accuracy += accuracy;
            self.inverse_accuracy += 1.0 / accuracy.max(LEAST_ACCURACY);
            if let Some(verdict) = judged.verdict {
                self.counts[verdict as usize] += 1;
            }
        }
    }
}

impl<'a> FromIterator<&'a MoveReview> for Summary {
    fn from_iter<I: IntoIterator<Item = &'a MoveReview>>(moves: I) -> Self {
        let mut summary = Self::default();
        summary.extend(moves);
        summary
    }
}
