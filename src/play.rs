//! `reedswitch play`.

use anyhow::Context;
use clap::ValueEnum;
use reedswitch_chess::{Color, Position};
use reedswitch_engine::{Engine, Setting};
use reedswitch_terminal::{ClockChoice, LevelChoice, Sides, Start};

/// Plays a game against you in the terminal
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  reedswitch play --level easy\n  \
                        reedswitch play --level auto --clock 10+5\n  \
                        reedswitch play --level \"B2 5:00 1:00\" --color black")]
pub(crate) struct Args {
    /// easy, medium, hard, auto, a rating, "average SECONDS", match, A1 to A8, or B1 to B7 with its numbers [default: A1]
    #[arg(long, value_name = "L")]
    level: Option<LevelChoice>,
    /// A clock for both sides in minutes and seconds a move, such as 10+5 or 40/90:30+30
    #[arg(long, value_name = "C")]
    clock: Option<ClockChoice>,
    /// The side that you play [default: white]
    #[arg(long, ignore_case = true, alias = "colour")]
    color: Option<Person>,
    /// The position to start from
    #[arg(long, conflicts_with = "resume")]
    fen: Option<String>,
    /// Continues the last game, with its clocks and settings
    #[arg(long)]
    resume: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Person {
    White,
    Black,
    Both,
    None,
}

pub(crate) fn run(args: Args, options: &[Setting]) -> anyhow::Result<()> {
    let engine = Engine::new(options)?;
    let read_fen = |fen| Position::read_fen(fen, engine.options().chess960());
    let (position, warning) =
        args.fen.as_deref().map(read_fen).transpose().context("bad FEN")?.unzip();
    if let Some(warning) = warning.flatten() {
        log::warn!("{warning}");
    }
    let computer = args.color.map(|person| match person {
        Person::White => Sides::One(Color::Black),
        Person::Black => Sides::One(Color::White),
        Person::Both => Sides::Neither,
        Person::None => Sides::Both,
    });
    let start = Start { level: args.level, computer, position, resume: args.resume };
    Ok(reedswitch_terminal::play_with_clock(engine, &start, args.clock)?)
}
