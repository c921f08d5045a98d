//! `reedswitch-train loop`: play, train, test, report, and again.
//!
//! Two lines of networks run through the generations. The trunk learns from every batch of games at
//! a constant rate, and so carries all that was ever played, even once the games are gone. A
//! copy of it is cooled to a rate of zero, and plays the next games if it beats the best so far.
//!
//! Every step can be repeated, and none destroys what an earlier one needs, so a run that was killed
//! begins its generation again and soon comes to where it was.

mod report;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::value_parser;
use reedswitch_base::Output;

use self::report::{Report, Row};
use crate::duel::Duel;
use crate::net::{self, BUILT_IN, Growth, fraction};
use crate::parameters::Parameters;
use crate::play::{self, Budget, Contestant};
use crate::{games, selfplay};

/// The share of the game's result in each target.
const RESULT_WEIGHT: f32 = 0.05;
/// The share of the latest games that a copy of the trunk reads while it cools.
const COOLING_PASSES: f32 = 0.5;
/// A round of training has one batch for this many positions of a generation, up to the usual 256.
const POSITIONS_PER_BATCH: u64 = 8000;

/// Plays, trains, tests against the best network so far and reports, for ever
///
/// FOLDER keeps the games, report.tsv, best.rsnn and trunk.rsnn. Stop it at any time, even by
/// killing it: the same command goes on. To go on elsewhere without the games, give those two
/// networks as --best and --trunk.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nice reedswitch-train loop run --positions 12000000")]
pub(crate) struct Args {
    /// The folder to create or to go on in
    folder: PathBuf,
    /// For a new folder: the network that plays first
    #[arg(long, value_name = "FILE", default_value = BUILT_IN)]
    best: PathBuf,
    /// For a new folder: the network to train on from [default: the best]
    #[arg(long, value_name = "FILE")]
    trunk: Option<PathBuf>,
    #[command(flatten)]
    growth: Growth,
    /// Stops when this many generations are finished [default: never]
    #[arg(long, value_name = "N")]
    generations: Option<u32>,
    /// The positions to play in each generation
    #[arg(long, value_name = "N", default_value_t = 8_000_000, value_parser = value_parser!(u64).range(5000..))]
    positions: u64,
    /// Each move is played after the first iteration that ends beyond this many nodes
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = value_parser!(u64).range(1..=1 << 40))]
    nodes: u64,
    /// The search's parameters, as `spsa` writes them [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    parameters: Option<PathBuf>,
    /// Each generation trains once on the games of this many, the latest
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..=1000))]
    window: u32,
    /// The trunk's learning rate
    #[arg(long, default_value_t = 0.0001, value_parser = fraction)]
    rate: f32,
    /// What each later value of a game weighs in a target, as a share of the one before; near 1 it
    /// needs a low --rate and a --window of 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.5, value_parser = fraction)]
    hindsight: f32,
    /// The share of examples that the best network labels at a glance, against forgetting
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = fraction)]
    free: f32,
    /// The games of each test; they count among the next generation's
    #[arg(long, value_name = "N", default_value_t = 6000, value_parser = value_parser!(u64).range(2..))]
    test_games: u64,
    /// Threads to play and train on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

pub(crate) fn run(args: &Args) -> Result<String> {
    let cannot_use = || format!("cannot use {}", args.folder.display());
    std::fs::create_dir_all(&args.folder).with_context(cannot_use)?;
    let _lock = games::claim(&args.folder.join("lock"), "another loop is running in it")
        .with_context(cannot_use)?;
    let report_path = args.folder.join("report.tsv");
    let mut report = Report::open(&report_path)
        .with_context(|| format!("cannot read {}", report_path.display()))?;
    let [first_best, first_trunk] = [args.network(0), args.trunk(0)];
    if report.0.is_empty() && !first_trunk.exists() {
        copy(&args.best, &first_best)?;
        copy(args.trunk.as_ref().unwrap_or(&args.best), &first_trunk)?;
    }
    say(report::HEADINGS);
    loop {
        let last = report.0.last().copied();
        let (finished, best) = last.map_or((0, 0), |row| (row.generation, row.best));
        args.growth.of(net::open_network(&args.trunk(finished))?.shape())?;
        args.publish(finished, best)?;
        if args.generations.is_some_and(|wanted| finished >= wanted) {
            let best = args.folder.join("best.rsnn");
            return Ok(format!("{finished} generations; the best network is {}", best.display()));
        }
        let row = args.generation(finished + 1, best, last.map_or(0, |row| row.positions))?;
        report.0.push(row);
        Output::new(&report_path)?.replace(|file| write!(file, "{report}"))?;
        say(row);
    }
}

/// The report is on the disk too, so a closed pipe is no reason to stop.
fn say(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

fn copy(network: &Path, to: &Path) -> Result<()> {
    let bytes = net::open_network(network)?.to_bytes();
    Ok(Output::new(to)?.replace(|file| file.write_all(&bytes))?)
}

impl Args {
    fn games(&self, generation: u32) -> PathBuf {
        self.folder.join(format!("{generation:04}.rsg"))
    }

    fn trunk(&self, generation: u32) -> PathBuf {
        self.folder.join(format!("{generation:04}-trunk.rsnn"))
    }

    fn network(&self, generation: u32) -> PathBuf {
        self.folder.join(format!("{generation:04}.rsnn"))
    }

    fn threads(&self) -> u16 {
        let cores =
            || std::thread::available_parallelism().map_or(1, |it| it.get().min(1024) as u16);
        self.threads.unwrap_or_else(cores)
    }

    /// Gives the latest trunk and the best network their standing names.
    fn publish(&self, finished: u32, best: u32) -> Result<()> {
        copy(&self.trunk(finished), &self.folder.join("trunk.rsnn"))?;
        copy(&self.network(best), &self.folder.join("best.rsnn"))
    }

    fn generation(&self, generation: u32, best: u32, earlier_positions: u64) -> Result<Row> {
        log::info!("generation {generation}: playing");
        let (_, positions) = selfplay::run(&selfplay::Args {
            file: self.games(generation),
            positions: Some(self.positions),
            nodes: self.nodes,
            threads: self.threads(),
            network: Some(self.network(best)),
            parameters: self.parameters.clone(),
            seed: None,
        })?;

        log::info!("generation {generation}: training");
        let (trunk, network) = (self.trunk(generation), self.network(generation));
        let training = self.training(generation, best);
        if !trunk.exists() {
            net::run(&training)?;
        }
        let cooling = net::Args {
            start: Some(trunk),
            out: network.clone(),
            passes: Some(COOLING_PASSES),
            cool: 1.0,
            seed: !training.seed,
            ..training
        };
        let summary = net::run(&cooling)?;

        log::info!("generation {generation}: testing");
        let parameters = Parameters::open_or_default(self.parameters.as_deref())?;
        let contestants = [network, self.network(best)]
            .map(|network| Contestant { network: Some(network), parameters: parameters.clone() });
        let budget = Budget::SoftNodes(self.nodes);
        let test = Duel { contestants, budget, games: self.test_games, threads: self.threads() };
        let elo = test.play(Some(play::open_games(&self.games(generation + 1))?))?.elo();
        Ok(Row {
            generation,
            positions: earlier_positions + positions,
            losses: [summary.validation_loss, summary.teachers_loss],
            elo,
            best: if elo.0 > 0.0 { generation } else { best },
        })
    }

    /// The run of `net` that makes a generation's trunk.
    fn training(&self, generation: u32, best: u32) -> net::Args {
        let latest = generation.saturating_sub(self.window) + 1..=generation;
        net::Args {
            // Old games may have been deleted to make room.
            games: latest.map(|at| self.games(at)).filter(|path| path.exists()).collect(),
            out: self.trunk(generation),
            force: false,
            start: Some(self.trunk(generation - 1)),
            growth: self.growth,
            rounds: 1,
            passes: Some(1.0),
            batches: (self.positions / POSITIONS_PER_BATCH).clamp(1, 256) as u16,
            rate: self.rate,
            cool: 0.0,
            decay: 0.01,
            result_weight: RESULT_WEIGHT,
            hindsight: self.hindsight,
            free: self.free,
            teacher: Some(self.network(best)),
            threads: self.threads(),
            seed: generation.into(),
        }
    }
}
