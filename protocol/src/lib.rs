//! Talking over standard input and output: to a GUI in UCI or XBoard, or to a person.

#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod input;
mod output;
mod session;
mod terminal;
mod uci;
mod xboard;

use std::io::{self, BufRead};

use reedswitch_engine::{Engine, Options, Runner};

pub use session::Sides;
pub use terminal::{LevelChoice, Start, play};

use crate::input::Input;
use crate::output::Output;

/// The name that GUIs show.
const NAME: &str = concat!("Reedswitch ", env!("CARGO_PKG_VERSION"));

/// The engine with its options and its voice, which one protocol hands on to the next.
struct Host {
    runner: Runner,
    /// As the user has set them.
    options: Options,
    output: Output,
}

/// How a protocol's turn ends.
enum Parting {
    Quit,
    /// The GUI has asked for the other protocol.
    Switch(Box<Host>),
}

impl Host {
    fn new(engine: Engine) -> io::Result<Self> {
        let (options, output) = (engine.options().clone(), Output::default());
        output.log_to(options.debug_log_file()).map_err(io::Error::other)?;
        Ok(Self { runner: Runner::new(engine)?, options, output })
    }
}

/// Engine mode: obeys standard input until `quit` or its end, in UCI or, between `xboard` and
/// `uci`, in XBoard. The process exits if standard output closes.
pub fn serve(engine: Engine) -> io::Result<()> {
    serve_from(engine, io::stdin().lock())
}

fn serve_from(engine: Engine, reader: impl BufRead) -> io::Result<()> {
    let host = Host::new(engine)?;
    let mut input = Input::new(reader, host.output.clone());
    let mut uci = uci::Session::new(host);
    while let Parting::Switch(host) = uci.run(&mut input)?
        && let Parting::Switch(host) = xboard::run(*host, &mut input)?
    {
        uci = uci::Session::new(*host);
        uci.introduce();
    }
    Ok(())
}
