//! The result of a match, as Elo with its uncertainty.

use std::fmt;

/// How many pairs of games gave the first player each number of half points. The games of a pair
/// share an opening, so only pairs are independent: this is the pentanomial model.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally([u64; 5]);

fn elo(score: f64) -> f64 {
    const SURE: f64 = 0.999;
    let score = score.clamp(1.0 - SURE, SURE);
    400.0 * (score / (1.0 - score)).log10()
}

impl Tally {
    pub(crate) fn add(&mut self, half_points: u8) {
        self.0[usize::from(half_points)] += 1;
    }

    pub(crate) fn games(&self) -> u64 {
        2 * self.0.iter().sum::<u64>()
    }

    /// The first player's lead, and half the width of its 95% interval.
    pub(crate) fn elo(&self) -> (f64, f64) {
        let pairs = (self.games() / 2).max(1) as f64;
        let mean = |of: &dyn Fn(f64) -> f64| -> f64 {
            (0..)
                .zip(self.0)
                .map(|(half, count)| of(f64::from(half) / 4.0) * count as f64)
                .sum::<f64>()
                / pairs
        };
        let score = mean(&|score| score);
        let margin = 1.96 * (mean(&|one| (one - score).powi(2)) / pairs).sqrt();
        (elo(score), (elo(score + margin) - elo(score - margin)) / 2.0)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (lead, margin) = self.elo();
        write!(f, "{} games, {lead:+.1} +- {margin:.1} Elo, pairs {:?}", self.games(), self.0)
    }
}

#[test]
fn a_score_of_three_quarters_is_191_elo_and_its_margin_follows_the_pairs() {
    assert_eq!(
        Tally([0, 0, 0, 100, 0]).to_string(),
        "200 games, +190.8 +- 0.0 Elo, pairs [0, 0, 0, 100, 0]"
    );
    // A pair's score deviates by a half, so the mean of 400 by 0.025: 4.9% either way.
    assert_eq!(Tally([200, 0, 0, 0, 200]).elo().1.round() as i32, 34);
}
