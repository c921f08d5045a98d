//! Engine mode: talking to a GUI over standard input and output.

mod input;
mod output;
mod uci;

use std::io;

use reedswitch_engine::{Engine, Runner};

use crate::input::Input;
use crate::output::Output;

/// The name that GUIs show.
const NAME: &str = concat!("Reedswitch ", env!("CARGO_PKG_VERSION"));

/// Obeys standard input until `quit` or its end. The process exits if standard output closes.
pub fn serve(engine: Engine) -> io::Result<()> {
    let output = Output::default();
    let mut input = Input::new(io::stdin().lock(), output.clone());
    let options = engine.options().clone();
    if let Err(message) = output.log_to(options.debug_log_file()) {
        return Err(io::Error::other(message));
    }
    uci::Session::new(Runner::new(engine)?, options, output).run(&mut input)
}
