//! Talking to a GUI over standard input and output, in UCI or XBoard.

#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod uci;
mod xboard;

use std::io::{self, BufRead};

use reedswitch_base::dialogue::Reader;
use reedswitch_engine::{Engine, Runner};

// Released under these paths.
#[cfg(feature = "play")]
pub use reedswitch_terminal::{LevelChoice, Sides, Start, play};

/// How a protocol's turn ends.
enum Parting {
    Quit,
    /// The GUI has asked for the other protocol, which gets the engine.
    Switch(Runner),
}

/// Engine mode: obeys standard input until `quit` or its end, in UCI or, between `xboard` and
/// `uci`, in XBoard. The process exits if standard output closes.
pub fn serve(engine: Engine) -> io::Result<()> {
    serve_from(engine, io::stdin().lock())
}

fn serve_from(engine: Engine, source: impl BufRead) -> io::Result<()> {
    let runner = Runner::new(engine)?;
    let mut input = Reader::new(source, runner.log().clone());
    let mut uci = uci::Uci::new(runner);
    while let Parting::Switch(runner) = uci.run(&mut input)?
        && let Parting::Switch(runner) = xboard::run(runner, &mut input)?
    {
        uci = uci::Uci::new(runner);
        uci.introduce();
    }
    Ok(())
}
