//! Running a script in a folder of its own, and reading what was said.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use reedswitch_chess::{Game, Position};
use tempfile::TempDir;

use crate::support::{Finished, command};

/// A folder that is a person's home, state folder and working folder.
pub(crate) struct Home(pub(crate) TempDir);

/// All that one run printed.
pub(crate) struct Said(pub(crate) String);

impl Home {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = command(&[&["play"], arguments].concat());
        command
            .current_dir(&self.0)
            .env("XDG_STATE_HOME", self.0.path())
            .env("HOME", self.0.path())
            .env("PATH", self.0.path());
        command
    }

    /// Runs a script, whose lines semicolons separate.
    pub(crate) fn run(&self, arguments: &[&str], script: &str) -> Finished {
        fs::write(self.path("script"), script.replace("; ", "\n")).unwrap();
        Finished::of(self.command(arguments).stdin(fs::File::open(self.path("script")).unwrap()))
    }

    pub(crate) fn play(&self, arguments: &[&str], script: &str) -> Said {
        let run = self.run(arguments, script);
        assert_eq!((run.status, run.err.as_str()), (0, ""), "{}", run.out);
        Said(run.out)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn state(&self) -> String {
        self.read("reedswitch/game.state")
    }
}

pub(crate) fn play(script: &str) -> Said {
    Home::new().play(&[], script)
}

pub(crate) fn fen_after(moves: &str) -> String {
    let mut game = Game::default();
    game.play_line(moves).unwrap();
    game.position().fen()
}

impl Said {
    /// Requires these texts, in this order.
    #[track_caller]
    pub(crate) fn has(&self, texts: &[&str]) -> &Self {
        texts.iter().fold(self.0.as_str(), |rest, text| {
            rest.split_once(text).unwrap_or_else(|| panic!("no {text:?} in:\n{}", self.0)).1
        });
        self
    }

    #[track_caller]
    pub(crate) fn lacks(&self, text: &str) -> &Self {
        assert!(!self.0.contains(text), "{text:?} in:\n{}", self.0);
        self
    }

    /// The rest of each line that has this start.
    pub(crate) fn after(&self, start: &str) -> Vec<&str> {
        self.0.lines().filter_map(|line| line.strip_prefix(start)).collect()
    }

    pub(crate) fn fens(&self) -> Vec<&str> {
        self.0.lines().filter(|line| Position::from_fen(line).is_ok()).collect()
    }

    /// The last board, as its rows without the clocks.
    pub(crate) fn board(&self) -> Vec<String> {
        let rows = self.0.lines().rev().skip_while(|row| !row.starts_with("    ")).take(9);
        let cells = |row: &str| row.chars().take(27).filter(|c| !" []".contains(*c)).collect();
        rows.map(cells).collect::<Vec<_>>().into_iter().rev().collect()
    }
}
