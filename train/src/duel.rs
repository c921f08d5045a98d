//! `reedswitch-train match`: two networks, or two sets of parameters, in one process.

use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Result;
use clap::value_parser;

use crate::games::Writer;
use crate::parameters::Parameters;
use crate::play::{self, Budget, Contestant, Openings, Player, Tally, lock};
use crate::progress::Progress;

/// Plays a network or a set of parameters against another, and gives the first one's lead in Elo
#[derive(clap::Args)]
#[command(after_help = "Example:\n  reedswitch-train match --network next.rsnn --each 1000")]
pub(crate) struct Args {
    /// The first player's network [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// The first player's parameters, as `spsa` writes them [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    parameters: Option<PathBuf>,
    /// The second player's network [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    against_network: Option<PathBuf>,
    /// The second player's parameters [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    against_parameters: Option<PathBuf>,
    /// Nodes a move, or a clock in seconds such as 2+0.02
    #[arg(long, value_name = "BUDGET", default_value = "1000")]
    each: Budget,
    /// Games to play, in pairs that share an opening
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(2..))]
    games: u64,
    /// Appends the games to this file of self-play, to train on
    #[arg(long, value_name = "FILE")]
    keep: Option<PathBuf>,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
}

pub(crate) struct Duel {
    pub(crate) contestants: [Contestant; 2],
    pub(crate) budget: Budget,
    pub(crate) games: u64,
    pub(crate) threads: u16,
}

pub(crate) fn run(args: &Args) -> Result<Tally> {
    let contestant = |network: &Option<PathBuf>, parameters: &Option<PathBuf>| -> Result<_> {
        let parameters = Parameters::open_or_default(parameters.as_deref())?;
        Ok(Contestant { network: network.clone(), parameters })
    };
    let contestants = [
        contestant(&args.network, &args.parameters)?,
        contestant(&args.against_network, &args.against_parameters)?,
    ];
    let writer = args.keep.as_deref().map(play::open_games).transpose()?;
    Duel { contestants, budget: args.each, games: args.games, threads: args.threads }.play(writer)
}

impl Duel {
    pub(crate) fn play(&self, writer: Option<Writer>) -> Result<Tally> {
        let (shared, openings) = (Mutex::new((Tally::default(), writer)), Openings::default());
        let progress = Progress::new("games", 0, Some(self.games));
        play::on_threads(self.threads, play::seed(None, 0), |rng| {
            let [first, second] =
                self.contestants.each_ref().map(|it| Player::new(it, self.budget));
            let mut players = [first?, second?];
            while lock(&shared).0.games() < self.games {
                let Some((records, half_points)) =
                    play::play_pair(&mut players, openings.usual(rng))
                else {
                    continue;
                };
                let (tally, writer) = &mut *lock(&shared);
                if tally.games() >= self.games {
                    break;
                }
                tally.add(half_points);
                progress.advance(2, tally.to_string());
                play::keep(writer.as_mut(), &records)?;
            }
            Ok(())
        })?;
        Ok(lock(&shared).0)
    }
}
