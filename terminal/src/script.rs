//! A game that follows a script and never waits for a clock, for the fuzz targets.

use std::sync::mpsc;

use reedswitch_engine::Engine;
use reedswitch_session::State;

use crate::keyboard::Typed;
use crate::{Message, Start, Terminal};

/// Obeys each line as [`play`](crate::play) does, and has the computer move at once.
pub fn play(engine: Engine, resume: bool, script: &str) -> Result<(), String> {
    let (sender, messages) = mpsc::channel();
    let mut terminal = Terminal::new(engine, sender).map_err(|error| error.to_string())?;
    terminal.open(&Start { resume, ..Start::default() }, None)?;
    for line in script.lines() {
        terminal.take(Typed::Line(line.trim().to_owned()));
        terminal.settle();
        terminal.take(if terminal.is_judging() {
            Typed::Interrupt
        } else {
            Typed::Line(String::new())
        });
        while terminal.is_searching()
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
    text.parse::<State>().map(|state| state.to_string())
}
