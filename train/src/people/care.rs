//! Calibrating the care: people avoid some mistakes that no feature shows, so the model alone errs
//! more than they do. With the right care its mistakes cost as much as theirs, in the same positions.

use std::fmt::Write;

use anyhow::{Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;
use reedswitch_chess::{Game, Move};
use reedswitch_engine::people::{Impression, Model, Player, Scene, loss, regret};
use reedswitch_engine::{Engine, Limits, Setting};

use super::rated::{Choice, RatedGame};
use crate::progress::Progress;

/// Equally many positions come from the 200 points that start at each of these ratings.
const BANDS: [u32; 6] = [900, 1100, 1300, 1500, 1700, 1900];
const ROUNDS: u64 = 8;
/// The moves drawn in each position in a round.
const DRAWS: u64 = 6;
/// The least losses of a slip and of a disaster.
const MISTAKES: [f32; 2] = [5.0, 20.0];

/// A person's choice, with the searches that have been needed so far.
struct Trial<'a> {
    choice: Choice<'a>,
    player: Player,
    impressions: Vec<Impression>,
    best: Option<(Option<Move>, i16)>,
    losses: Vec<Option<f32>>,
}

/// The person's loss, and those of our draws with whether each was the person's move.
struct Outcome {
    elo: u32,
    theirs: f32,
    ours: Vec<(f32, bool)>,
}

fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values.into_iter().fold((0.0, 0_u32), |(sum, n), it| (sum + it, n + 1));
    sum / count.max(1) as f32
}

impl Trial<'_> {
    fn run(&mut self, engine: &mut Engine, care: [f32; 3], seed: u64) -> Outcome {
        let Self { choice, player, impressions, best, losses } = self;
        let (game, mut limits): (Game, _) = (choice.before(), Limits::depth(player.depth));
        // With a depth alone it would follow checks further than the rated opponent does.
        limits.nodes = Some(u64::MAX);
        let (best_move, best) = *best.get_or_insert_with(|| {
            let decision = engine.search(&game, &limits);
            (decision.best_move(), decision.value)
        });
        let mut loss_of = |index: usize| {
            *losses[index].get_or_insert_with(|| {
                let mv = impressions[index].candidate.mv;
                limits.search_moves = vec![mv];
                if Some(mv) == best_move {
                    0.0
                } else {
                    loss(best, engine.search(&game, &limits).value)
                }
            })
        };
        let played = impressions.iter().position(|it| it.candidate.mv == choice.played());
        let theirs = played.map_or(0.0, &mut loss_of);
        player.care = Player::calibrated_care(care, choice.elo);
        // Or the care would make up for it.
        player.rigour = 0.0;
        // The same luck in every round lets the care settle, and needs few new searches.
        let draw = |draw| {
            let drawn = player.choose(
                impressions,
                &mut Rng::with_seed(seed * DRAWS + draw),
                &mut loss_of,
            )?;
            Some((loss_of(drawn), Some(drawn) == played))
        };
        Outcome { elo: choice.elo, theirs, ours: (0..DRAWS).filter_map(draw).collect() }
    }
}

fn trials<'a>(model: &Model, games: &'a [RatedGame], count: usize) -> Vec<Trial<'a>> {
    let mut rng = Rng::with_seed(1983);
    let mut choices: Vec<Choice> = games.iter().flat_map(RatedGame::choices).collect();
    rng.shuffle(&mut choices);
    let in_band = |least: u32| {
        let is_wanted =
            move |it: &&Choice| it.is_compared() && (least..least + 200).contains(&it.elo);
        choices.iter().filter(is_wanted).take(count.div_ceil(BANDS.len()))
    };
    let trial = |&choice: &Choice<'a>| {
        let game = choice.before();
        let impressions = model.impressions(&Scene::of(&game), choice.elo);
        let player = Player::new(model, choice.elo, game.position());
        Trial { choice, player, losses: vec![None; impressions.len()], impressions, best: None }
    };
    BANDS.into_iter().flat_map(in_band).map(trial).collect()
}

/// The loss, if it is a mistake. Smaller losses are left out: the second draw makes them smaller
/// than people's, and to match their sum would take too many disasters.
fn damage(loss: f32) -> f32 {
    if loss < MISTAKES[0] { 0.0 } else { loss }
}

/// Newton's step for the care at one rating: the mean damage falls with it by the covariance of
/// damage and regret.
fn step(outcomes: &[Outcome], knot: usize) -> f32 {
    const LARGEST: f32 = 0.5;
    let only_this_knot = std::array::from_fn(|it| f32::from(it == knot));
    let (mut excess, mut slope) = (0.0, f32::EPSILON);
    for outcome in outcomes {
        let share = Player::calibrated_care(only_this_knot, outcome.elo);
        let losses = || outcome.ours.iter().map(|&(loss, _)| loss);
        let usual = mean(losses().map(damage));
        excess += share * (usual - damage(outcome.theirs));
        slope += share * mean(losses().map(|loss| (damage(loss) - usual) * regret(loss)));
    }
    (excess / slope).clamp(-LARGEST, LARGEST)
}

fn report(care: [f32; 3], outcomes: &[Outcome]) -> String {
    let mut table = format!(
        "Care {care:.2?}. Ours and people's, by our own search\n\
         rating  positions  same move        slips    disasters"
    );
    for least in BANDS {
        let band = || outcomes.iter().filter(|it| (least..least + 200).contains(&it.elo));
        let draws = || band().flat_map(|it| &it.ours);
        let same = 100.0 * mean(draws().map(|draw| f32::from(draw.1)));
        let _ = write!(table, "\n{:>6}  {:>9}  {same:>8.1}%", least + 100, band().count());
        for losses in [MISTAKES[0]..MISTAKES[1], MISTAKES[1]..f32::MAX] {
            let percent = |loss: f32| 100.0 * f32::from(losses.contains(&loss));
            let ours = mean(draws().map(|draw| percent(draw.0)));
            let theirs = mean(band().map(|it| percent(it.theirs)));
            let _ = write!(table, "  {ours:>4.1}% {theirs:>4.1}%");
        }
    }
    table
}

/// Sets the model's care, and returns a table of how it then compares with people.
pub(super) fn calibrate(model: &mut Model, games: &[RatedGame], count: usize) -> Result<String> {
    let mut trials = trials(model, games, count);
    ensure!(!trials.is_empty(), "there are no middlegames of people rated 900 to 2100");
    let progress = Progress::new("trials", 0, Some(ROUNDS * trials.len() as u64));
    let share = trials.len().div_ceil(rayon::current_num_threads());
    let mut outcomes = Vec::new();
    for round in 0..ROUNDS {
        if round > 0 {
            model.care = std::array::from_fn(|knot| model.care[knot] + step(&outcomes, knot));
        }
        let care = model.care;
        let run = |(part, trials): (usize, &mut [Trial])| -> Result<Vec<Outcome>> {
            let mut engine = Engine::new(&[Setting::new("Hash", "1")?])?;
            let run = |(trial, seed): (&mut Trial, usize)| {
                progress.advance(1, format!("care {care:.2?}"));
                trial.run(&mut engine, care, seed as u64)
            };
            Ok(trials.iter_mut().zip(part * share..).map(run).collect())
        };
        let parts: Result<Vec<_>> = trials.par_chunks_mut(share).enumerate().map(run).collect();
        outcomes = parts?.into_iter().flatten().collect();
    }
    Ok(report(model.care, &outcomes))
}
