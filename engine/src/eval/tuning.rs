//! For `reedswitch-train`: the hand-written evaluation as a linear model, and the search's
//! parameters.

use std::fmt::Write;

use reedswitch_chess::{Color, Kind, Position};

use super::terms::{self, TERMS, Tally, Term, WEIGHT_COUNT};
use super::{FULL_PHASE, endgame, phase, weights::WEIGHTS};
use crate::search::selective::params;

/// The name and default of each parameter of the search; none without the `tune` feature.
pub const SEARCH_PARAMETERS: &[(&str, i32)] = params::TUNABLE;

/// Has the calling thread search with the default parameters but for some, each given by its place
/// in [`SEARCH_PARAMETERS`], whatever the options say.
pub fn use_on_this_thread(changes: impl Iterator<Item = (usize, i32)>) {
    params::use_on_this_thread(changes);
}

/// A position as the weights see it. Its value for White is the sum of count times weight, with
/// the middlegame and endgame sums blended by `phase`, times the leader's `winnability`.
#[derive(Clone, Debug)]
pub struct Features {
    /// A weight's number, and White's count less Black's.
    pub counts: Vec<(u16, i16)>,
    /// 1 in the middlegame, 0 in a pawn ending.
    pub phase: f32,
    /// By colour, from 0 to 1.
    pub winnability: [f32; 2],
}

struct Counts([i16; WEIGHT_COUNT]);

impl Tally for Counts {
    fn add(&mut self, color: Color, term: Term, index: usize, count: i32) {
        debug_assert!(index < TERMS[term as usize].2 * TERMS[term as usize].3, "{term:?}");
        self.0[term.offset() + index] += (count * color.sign()) as i16;
    }
}

impl Features {
    /// None where the weights play no part: in the hunt of a bare king.
    pub fn of(position: &Position) -> Option<Self> {
        if endgame::hunter(position).is_some() {
            return None;
        }
        let mut counts = Counts([0; WEIGHT_COUNT]);
        terms::tally_all(position, &mut counts);
        let share =
            |color| endgame::winnability(position, color) as f32 / endgame::FULLY_WINNABLE as f32;
        Some(Self {
            counts: (0..).zip(counts.0).filter(|&(_, count)| count != 0).collect(),
            phase: phase(position) as f32 / FULL_PHASE as f32,
            winnability: Color::ALL.map(share),
        })
    }
}

/// The value for the side to move.
#[inline(always)]
pub fn value(position: &Position) -> i32 {
    super::by_hand(position).0
}

/// The built-in weights, middlegame and endgame.
pub fn weights() -> Vec<[f32; 2]> {
    WEIGHTS.iter().map(|pair| [pair.middlegame() as f32, pair.endgame() as f32]).collect()
}

/// What to believe of each weight without evidence: the traditional piece values, and nothing else.
pub fn priors() -> Vec<[f32; 2]> {
    let mut priors = vec![[0.0; 2]; WEIGHT_COUNT];
    for &kind in &Kind::ALL[..Kind::King as usize] {
        priors[Term::Material.offset() + kind as usize] = [kind.value() as f32; 2];
    }
    priors
}

/// The text of `engine/src/eval/weights.rs` for these weights.
pub fn source(weights: &[[f32; 2]]) -> String {
    const PER_LINE: usize = 8;
    let mut text = String::from(
        "//! Written by `reedswitch-train tune` from our own games. `terms/mod.rs` explains the tables.\n\n\
         use super::pair::{Pair, p};\nuse super::terms::WEIGHT_COUNT;\n\n\
         #[rustfmt::skip]\npub(super) static WEIGHTS: [Pair; WEIGHT_COUNT] = [\n",
    );
    for &(term, _, rows, columns) in TERMS {
        let _ = writeln!(text, "    // {term:?}");
        let table = weights[term.offset()..][..rows * columns].chunks(columns);
        for line in table.flat_map(|row| row.chunks(PER_LINE)) {
            let pair = |weight: &[f32; 2]| {
                format!("p({:4},{:4}),", weight[0].round() as i32, weight[1].round() as i32)
            };
            let _ = writeln!(text, "    {}", line.iter().map(pair).collect::<Vec<_>>().join(" "));
        }
    }
    text + "];\n"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::tests::random_positions;

    #[test]
    fn the_linear_model_is_the_evaluation() {
        let weights = weights();
        for position in random_positions(20) {
            let Some(features) = Features::of(&position) else { continue };
            let term = |&(index, count): &(u16, i16)| {
                let [middlegame, endgame] = weights[usize::from(index)];
                f32::from(count) * (middlegame * features.phase + endgame * (1.0 - features.phase))
            };
            let sum: f32 = features.counts.iter().map(term).sum();
            let expected = value(&position) * position.turn().sign();
            let value = sum * features.winnability[usize::from(sum <= 0.0)];
            assert!((value - expected as f32).abs() < 1.01, "{position:?}: {value} for {expected}");
        }
    }

    #[test]
    fn the_weights_file_is_as_the_tuner_writes_it() {
        assert_eq!(source(&weights()), include_str!("weights.rs").replace('\r', ""));
    }
}
