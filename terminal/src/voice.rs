//! Speech, through a program that the system may have.

use std::process::{Command, Stdio};
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use reedswitch_base::places::find_program;

const PROGRAMS: [&str; 2] = ["espeak-ng", "say"];
/// Sentences beyond these are dropped, so that the voice never falls far behind the game.
const MOST_WAITING: usize = 3;

#[derive(Default)]
pub(crate) struct Voice(Option<SyncSender<String>>);

impl Voice {
    /// Gets ready to speak, if it is not yet.
    pub(crate) fn wake(&mut self) -> Result<(), String> {
        if self.0.is_some() {
            return Ok(());
        }
        let program = PROGRAMS.into_iter().find_map(find_program);
        let program = program.ok_or("The voice needs espeak-ng or say: neither is here.")?;
        let (sender, sentences) = mpsc::sync_channel::<String>(MOST_WAITING);
        let speak = move |sentence| {
            let mut command = Command::new(&program);
            command.arg(sentence).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
            if let Err(error) = command.status() {
                log::debug!("{} cannot speak: {error}", program.display());
            }
        };
        let thread = thread::Builder::new().spawn(move || sentences.into_iter().for_each(speak));
        thread.map_err(|error| format!("The voice cannot start: {error}."))?;
        self.0 = Some(sender);
        Ok(())
    }

    /// Speaks without waiting, after whatever it is saying.
    pub(crate) fn say(&mut self, sentence: &str) {
        if let (Ok(()), Some(sentences)) = (self.wake(), &self.0) {
            drop(sentences.try_send(sentence.to_owned()));
        }
    }
}
