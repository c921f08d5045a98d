//! `reedswitch-train wdl`: fitting the chance of a win to the search's value.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use reedswitch_engine::WinModel;

use crate::games;

/// Beyond this value a game is as good as decided, and says nothing about the curve's shape.
const LARGEST_VALUE: i32 = 800;
const FULLNESS_STEPS: f64 = 20.0;

/// Fits the model behind `UCI_ShowWDL` and the scale of centipawns; paste it into score.rs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  reedswitch-train wdl games.rsg")]
pub(crate) struct Args {
    /// Files written by `selfplay`, best with many nodes a move
    #[arg(required = true)]
    games: Vec<PathBuf>,
}

/// White's losses, draws and wins, by White's value and by the step of fullness.
type Tally = BTreeMap<(i32, u8), [f64; 3]>;

fn surprise(model: &WinModel, tally: &Tally) -> f64 {
    let of_cell = |(&(value, step), counts): (&(i32, u8), &[f64; 3])| {
        let chance = |value: i32| model.chance(value.into(), f64::from(step) / FULLNESS_STEPS);
        let (win, loss) = (chance(value), chance(-value));
        let chances = [loss, 1.0 - win - loss, win];
        -counts
            .iter()
            .zip(chances)
            .map(|(count, chance)| count * chance.max(1e-12).ln())
            .sum::<f64>()
    };
    tally.iter().map(of_cell).sum()
}

/// Maximum likelihood, by trying ever smaller steps in each of the four numbers.
fn fit(tally: &Tally) -> WinModel {
    let model = |[a, b, c, d]: [f64; 4]| WinModel { midpoint: [a, b], spread: [c, d] };
    let (mut best, mut step) = ([200.0, 200.0, 100.0, 100.0], 64.0_f64);
    while step >= 1.0 {
        let neighbours = (0..8).map(|choice| {
            let mut neighbour = best;
            neighbour[choice / 2] =
                (best[choice / 2] + [step, -step][choice % 2]).clamp(1.0, 4000.0);
            neighbour
        });
        let least = surprise(&model(best), tally);
        match neighbours.into_iter().find(|&neighbour| surprise(&model(neighbour), tally) < least) {
            Some(better) => best = better,
            None => step /= 2.0,
        }
    }
    model(best)
}

pub(crate) fn run(args: &Args) -> Result<String> {
    let mut tally = Tally::new();
    let records = games::read(&args.games)?;
    for sample in records.iter().flat_map(games::Record::quiet_samples) {
        if sample.value.abs() <= LARGEST_VALUE {
            let step = (WinModel::fullness(&sample.position) * FULLNESS_STEPS).round() as u8;
            tally.entry((sample.value, step)).or_default()[(sample.result * 2.0) as usize] += 1.0;
        }
    }
    ensure!(!tally.is_empty(), "there are no games to fit the model to");
    Ok(format!("{} games: {:?}", records.len(), fit(&tally)))
}

#[test]
fn a_known_model_is_recovered() {
    let truth = WinModel { midpoint: [150.0, 260.0], spread: [60.0, 130.0] };
    let mut tally = Tally::new();
    for (value, step) in (-20..=20).flat_map(|value| [0, 10, 20].map(|step| (value * 30, step))) {
        let chance = |value: i32| truth.chance(value.into(), f64::from(step) / FULLNESS_STEPS);
        tally.insert(
            (value, step),
            [chance(-value), 1.0 - chance(value) - chance(-value), chance(value)],
        );
    }
    let fitted = fit(&tally);
    for (found, expected) in [fitted.midpoint, fitted.spread]
        .concat()
        .iter()
        .zip([truth.midpoint, truth.spread].concat())
    {
        assert!((found - expected).abs() <= 2.0, "{fitted:?}");
    }
}
