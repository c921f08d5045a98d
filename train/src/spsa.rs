//! `reedswitch-train spsa`: tuning the search's parameters by simultaneous perturbation.
//!
//! Each pair of games moves every parameter a little, one way for one player and the other way for
//! the other, and then moves all of them towards the winner. What a parameter gets from the others'
//! doing is noise, which cancels over thousands of pairs.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::value_parser;
use fastrand::Rng;
use reedswitch_base::Output;
use reedswitch_engine::tuning::SEARCH_PARAMETERS;

use crate::net::fraction;
use crate::parameters::{self, Parameters};
use crate::play::{self, Budget, Contestant, Openings, Player, lock};
use crate::progress::Progress;

const SAVING_INTERVAL: Duration = Duration::from_secs(5);
/// The least by which a whole number can be tried above and below its value.
const LEAST_PROBE: f64 = 0.5;

/// Tunes parameters of the search in games; needs a build with `--features tune`
///
/// FILE holds the values so far. Stop it at any time, even by killing it: the same command goes on.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  reedswitch-train spsa tuned.txt futility_base futility_margin")]
pub(crate) struct Args {
    /// The file of parameters to create or to go on with; all that it names are tuned
    file: PathBuf,
    /// Parameters to add to it, as named in params.rs; a name that ends in * stands for all that
    /// begin so
    names: Vec<String>,
    /// The games of the whole run
    #[arg(long, value_name = "N", default_value_t = 15_000, value_parser = value_parser!(u64).range(2..))]
    games: u64,
    /// Nodes a move, or a clock in seconds such as 2+0.02
    #[arg(long, value_name = "BUDGET", default_value = "10000")]
    each: Budget,
    /// How far a parameter is tried either way, as a share of its built-in value
    #[arg(long, value_name = "SHARE", default_value_t = 0.25, value_parser = fraction)]
    probe: f32,
    /// The share of that by which a game more won than lost moves it; it falls to zero by the end
    #[arg(long, value_name = "SHARE", default_value_t = 0.02, value_parser = fraction)]
    rate: f32,
    /// The network to play with [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Appends the games to this file of self-play, to train on
    #[arg(long, value_name = "FILE")]
    keep: Option<PathBuf>,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
}

/// The walk of the values, apart from chess.
struct Walk {
    /// For each value: how far it is tried, and where it must stay.
    probes: Vec<(f64, std::ops::RangeInclusive<f64>)>,
    rate: f64,
    games: u64,
}

impl Walk {
    fn direction(&self, rng: &mut Rng) -> Vec<f64> {
        self.probes.iter().map(|&(probe, _)| if rng.bool() { probe } else { -probe }).collect()
    }

    fn shift(
        &self,
        parameters: &mut Parameters,
        direction: &[f64],
        mut by: impl FnMut(f64) -> f64,
    ) {
        for (((_, value), &step), (_, range)) in
            parameters.values.iter_mut().zip(direction).zip(&self.probes)
        {
            *value = (*value + by(step)).clamp(*range.start(), *range.end());
        }
    }

    /// The two players' values. Both get the same dither, so that rounding is right on average and
    /// a small whole number still differs between them.
    fn rivals(&self, centre: &Parameters, direction: &[f64], rng: &mut Rng) -> [Parameters; 2] {
        let dither = rng.fork();
        [1.0, -1.0].map(|sign| {
            let (mut rival, mut dither) = (centre.clone(), dither.clone());
            self.shift(&mut rival, direction, |step| sign * step + dither.f64() - 0.5);
            rival
        })
    }

    /// The first rival has scored this many half points in a pair of games.
    fn learn(&self, centre: &mut Parameters, direction: &[f64], half_points: u8) {
        let left = (1.0 - centre.games as f64 / self.games as f64).max(0.0);
        let pull = self.rate * left * (f64::from(half_points) - 2.0);
        self.shift(centre, direction, |step| pull * step);
        centre.games += 2;
    }
}

fn first_parameters(args: &Args) -> Result<Parameters> {
    let earlier = Some(args.file.as_path()).filter(|path| path.exists());
    let mut parameters = Parameters::open_or_default(earlier)?;
    for name in &args.names {
        let begins_so = |&place: &usize| {
            name.strip_suffix('*')
                .is_some_and(|start| SEARCH_PARAMETERS[place].0.starts_with(start))
        };
        let mut places: Vec<usize> = (0..SEARCH_PARAMETERS.len()).filter(begins_so).collect();
        if places.is_empty() {
            places.push(parameters::place_of(name)?);
        }
        places.retain(|&place| parameters.values.iter().all(|known| known.0 != place));
        parameters.values.extend(places.iter().map(|&at| (at, f64::from(SEARCH_PARAMETERS[at].1))));
    }
    ensure!(!parameters.values.is_empty(), "name the parameters to tune");
    Ok(parameters)
}

pub(crate) fn run(args: &Args) -> Result<Parameters> {
    let (centre, out) = (first_parameters(args)?, Output::new(&args.file)?);
    let save = |centre: &Parameters| out.replace(|file| writeln!(file, "{centre}"));
    let probe = |&(place, _): &(usize, f64)| {
        let probe = f64::from(args.probe) * f64::from(SEARCH_PARAMETERS[place].1);
        (probe.max(LEAST_PROBE), parameters::range(place))
    };
    let probes = centre.values.iter().map(probe).collect();
    let walk = Walk { probes, rate: args.rate.into(), games: args.games };
    let progress = Progress::new("games", centre.games, Some(args.games));
    let writer = args.keep.as_deref().map(play::open_games).transpose()?;
    let (shared, openings) = (Mutex::new((centre, writer, Instant::now())), Openings::default());

    play::on_threads(args.threads, play::seed(None, 0), |rng| {
        let contestant = Contestant { network: args.network.clone(), ..Contestant::default() };
        let mut players =
            [Player::new(&contestant, args.each)?, Player::new(&contestant, args.each)?];
        while lock(&shared).0.games < args.games {
            let direction = walk.direction(rng);
            [players[0].parameters, players[1].parameters] =
                walk.rivals(&lock(&shared).0, &direction, rng);
            let Some((records, half_points)) = play::play_pair(&mut players, openings.usual(rng))
            else {
                continue;
            };
            let (centre, writer, saved_at) = &mut *lock(&shared);
            walk.learn(centre, &direction, half_points);
            progress.advance(2, String::new());
            play::keep(writer.as_mut(), &records)?;
            if saved_at.elapsed() >= SAVING_INTERVAL {
                save(centre)?;
                *saved_at = Instant::now();
            }
        }
        Ok(())
    })?;
    let centre = lock(&shared).0.clone();
    save(&centre)?;
    Ok(centre)
}

#[test]
fn noisy_games_lead_to_the_best_values() {
    const BEST: [f64; 3] = [160.0, 60.0, 2.0];
    let mut rng = Rng::with_seed(1983);
    let mut centre = Parameters { values: vec![(0, 100.0), (1, 100.0), (2, 4.0)], games: 0 };
    let probes = vec![(25.0, 1.0..=400.0), (25.0, 1.0..=400.0), (1.0, 1.0..=16.0)];
    let walk = Walk { probes, rate: 0.02, games: 15_000 };
    // The first values cost some 20 Elo each.
    let elo = |player: &Parameters| -> f64 {
        let misses = player.values.iter().zip(BEST).zip(&walk.probes);
        misses.map(|((it, best), probe)| -5.0 * ((it.1.round() - best) / probe.0).powi(2)).sum()
    };
    while centre.games < walk.games {
        let direction = walk.direction(&mut rng);
        let [first, second] = walk.rivals(&centre, &direction, &mut rng);
        let chance = 1.0 / (1.0 + 10_f64.powf((elo(&second) - elo(&first)) / 400.0));
        let half_points = (0..4).map(|_| u8::from(rng.f64() < chance)).sum();
        walk.learn(&mut centre, &direction, half_points);
    }
    assert!(elo(&centre) > -3.0, "{centre:?}");
}
