//! The trainer's commands, through the real binary.

mod cycle;
mod import;
mod net;
mod people;
mod released;
mod selfplay;

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

/// A folder of its own, in which commands run. Their arguments are the words of a line.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_reedswitch-train"));
        command.current_dir(&self.0).args(line.split_whitespace());
        command
    }

    /// The output of a command that must succeed.
    fn run(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// The errors of a command that must fail on its input.
    fn refusal(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{line}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// Kills a command once a file has grown beyond a size. The command must have so much more to
    /// do that it cannot end first.
    fn kill_when_written(&self, line: &str, name: &str, size: u64) {
        let mut child = self.command(line).stdout(Stdio::null()).spawn().unwrap();
        while fs::metadata(self.path(name)).map_or(0, |file| file.len()) <= size {
            assert!(child.try_wait().unwrap().is_none(), "{line} ended without {name}");
            thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
}

/// The word of a summary at an index, as a number.
fn figure(summary: &str, index: usize) -> f64 {
    summary.split_whitespace().nth(index).unwrap().parse().unwrap()
}
