//! Another UCI engine, in a child process.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::BenchError;

/// The time that an answer may take when nothing is being computed.
const PROMPT: Duration = Duration::from_secs(10);

pub(crate) struct Peer {
    pub(crate) name: String,
    options: Vec<String>,
    child: Child,
    input: ChildStdin,
    lines: Receiver<String>,
}

impl Peer {
    pub(crate) fn start(program: &Path) -> Result<Self, BenchError> {
        let name = program.display().to_string();
        let cannot_start =
            |cause: &dyn std::fmt::Display| BenchError(format!("cannot start {name}: {cause}"));
        let mut command = Command::new(program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().map_err(|error| cannot_start(&error))?;
        let (input, output) =
            child.stdin.take().zip(child.stdout.take()).ok_or_else(|| cannot_start(&"no pipe"))?;
        let (sender, lines) = mpsc::sync_channel(1024);
        std::thread::spawn(move || {
            let mut lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).trim().to_owned()))
        });

        let mut peer = Self { name, options: Vec::new(), child, input, lines };
        peer.send("uci")?;
        for line in peer.read_until("uciok", PROMPT, |line| line == "uciok")? {
            if let Some(name) = line.strip_prefix("id name ") {
                name.clone_into(&mut peer.name);
            } else if let Some(option) = line.strip_prefix("option name ") {
                peer.options.extend(option.split(" type ").next().map(str::to_owned));
            }
        }
        Ok(peer)
    }

    pub(crate) fn send(&mut self, command: &str) -> Result<(), BenchError> {
        let sent = self.input.write_all(format!("{command}\n").as_bytes());
        sent.map_err(|_| BenchError(format!("{} has exited; is it a UCI engine?", self.name)))
    }

    /// Sets an option if the engine has it.
    pub(crate) fn offer(&mut self, name: &str, value: &str) -> Result<(), BenchError> {
        if self.options.iter().any(|option| option.eq_ignore_ascii_case(name)) {
            self.send(&format!("setoption name {name} value {value}"))?;
        }
        Ok(())
    }

    /// Waits until the engine has dealt with all input, and returns what it said meanwhile.
    pub(crate) fn sync(&mut self) -> Result<Vec<String>, BenchError> {
        self.send("isready")?;
        self.read_until("readyok", PROMPT, |line| line == "readyok")
    }

    /// The lines up to and including the first that `is_last`, which is described as `awaited`.
    pub(crate) fn read_until(
        &mut self,
        awaited: &str,
        patience: Duration,
        is_last: impl Fn(&str) -> bool,
    ) -> Result<Vec<String>, BenchError> {
        const MOST_LINES: usize = 100_000;
        let (deadline, mut lines) = (Instant::now() + patience, Vec::<String>::new());
        while !lines.last().is_some_and(|line| is_last(line)) {
            let fault =
                match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                    Ok(line) if lines.len() < MOST_LINES => {
                        lines.push(line);
                        continue;
                    }
                    Err(RecvTimeoutError::Disconnected) => "exited before it said",
                    _ => "did not say",
                };
            return Err(BenchError(format!(
                "{} {fault} {awaited}; is it a UCI engine?",
                self.name
            )));
        }
        Ok(lines)
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let _ = self.send("quit");
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
