//! A game that follows a script and never waits for a clock, for the fuzz targets.

use std::sync::mpsc;

use reedswitch_engine::Engine;

use super::keyboard::Typed;
use super::state::State;
use super::view::View;
use super::{Message, Start, Terminal};
use crate::Host;
use crate::session::Session;

/// Obeys each line as [`play`](crate::play) does, and has the computer move at once.
pub fn play(engine: Engine, resume: bool, script: &str) -> Result<(), String> {
    let host = Host::new(engine).map_err(|error| error.to_string())?;
    let (sender, messages) = mpsc::channel::<Message>();
    let view = View::new(host.output.clone());
    let mut terminal = Terminal::new(Session::new(host, sender), view);
    terminal.open(&Start { resume, ..Start::default() })?;
    for line in script.lines() {
        terminal.take(Typed::Line(line.trim().to_owned()));
        terminal.settle();
        terminal.session.move_now();
        while terminal.session.is_thinking()
            && let Ok(Message::Report(report)) = messages.recv()
        {
            terminal.hear(report);
        }
    }
    terminal.close();
    Ok(())
}

/// Reads a saved game and writes it again.
pub fn reread_state(text: &str) -> Result<String, String> {
    State::read(text).map(|state| state.to_string())
}
