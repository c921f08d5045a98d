//! Driving the real binary as a GUI or a shell would.
#![allow(dead_code)] // Each test file uses its own part.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use reedswitch_chess::{Game, Position};
use vampirc_uci::UciMessage;

const BINARY: &str = env!("CARGO_BIN_EXE_reedswitch");
/// Only a hang takes this long, however busy the machine.
const PATIENCE: Duration = Duration::from_mins(1);

pub(crate) const MIDDLEGAME: &str =
    "r2q1rk1/pp1nbppp/2p1pn2/3p1b2/2PP4/1PN2NP1/PB2PPBP/R2Q1RK1 w - - 3 10";

/// A file of the public test data.
pub(crate) fn shared(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("REEDSWITCH_SHARED").unwrap()).join(path)
}

pub(crate) fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command.args(arguments);
    command
}

pub(crate) struct Finished {
    pub(crate) status: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Finished {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    pub(crate) fn last_line(&self) -> &str {
        self.out.lines().last().unwrap_or_default()
    }
}

pub(crate) fn run(arguments: &[&str]) -> Finished {
    Finished::of(&mut command(arguments))
}

/// The word after `key` in a line.
pub(crate) fn field<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.split(' ').skip_while(|&word| word != key).nth(1)
}

pub(crate) fn number(line: &str, key: &str) -> i64 {
    field(line, key).unwrap_or_else(|| panic!("no {key} in {line}")).parse().unwrap()
}

pub(crate) fn pv(line: &str) -> Vec<&str> {
    line.split(' ').skip_while(|&word| word != "pv").skip(1).collect()
}

/// All that one `go` printed, up to and including `bestmove`.
#[derive(Debug)]
pub(crate) struct Search(pub(crate) Vec<String>);

impl Search {
    pub(crate) fn best(&self) -> &str {
        field(self.0.last().unwrap(), "bestmove").unwrap()
    }

    pub(crate) fn lines(&self) -> Vec<&str> {
        self.0
            .iter()
            .map(String::as_str)
            .filter(|line| line.starts_with("info depth") && line.contains(" pv "))
            .collect()
    }

    /// The last line of the best move.
    pub(crate) fn last(&self) -> &str {
        self.lines().into_iter().rfind(|line| number(line, "multipv") == 1).unwrap()
    }

    pub(crate) fn notices(&self) -> Vec<&str> {
        self.0.iter().filter_map(|line| line.strip_prefix("info string ")).collect()
    }
}

pub(crate) struct Uci {
    child: Child,
    input: ChildStdin,
    lines: Receiver<String>,
}

impl Uci {
    pub(crate) fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, input, lines }
    }

    /// An engine past its handshake, with these `NAME=VALUE` options set and no complaint made.
    pub(crate) fn with(options: &[&str]) -> Self {
        let mut engine = Self::spawn(&mut command(&[]));
        engine.ask("uci", "uciok");
        for option in options {
            assert_eq!(engine.set(option), [""; 0]);
        }
        engine
    }

    pub(crate) fn id(&self) -> u32 {
        self.child.id()
    }

    pub(crate) fn send(&mut self, text: &str) {
        self.input.write_all(format!("{text}\n").as_bytes()).unwrap();
    }

    /// The lines up to and including the first that starts with `last`.
    pub(crate) fn ask(&mut self, text: &str, last: &str) -> Vec<String> {
        self.send(text);
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(last)) {
            lines.push(
                self.lines
                    .recv_timeout(PATIENCE)
                    .unwrap_or_else(|_| panic!("no {last} after {lines:?}")),
            );
        }
        lines
    }

    /// What some commands make it say.
    pub(crate) fn answers(&mut self, text: &str) -> Vec<String> {
        let mut lines = self.ask(&format!("{text}\nisready"), "readyok");
        lines.pop();
        lines
    }

    pub(crate) fn set(&mut self, option: &str) -> Vec<String> {
        let (name, value) = option.split_once('=').unwrap();
        self.answers(&format!("setoption name {name} value {value}"))
    }

    /// `position` is `startpos` or a FEN, with or without moves.
    pub(crate) fn search(&mut self, position: &str, limits: &str) -> Search {
        let kind = if position.starts_with("startpos") { "" } else { "fen " };
        let search =
            Search(self.ask(&format!("position {kind}{position}\ngo {limits}"), "bestmove"));
        assert!(
            matches!(vampirc_uci::parse_one(search.0.last().unwrap()), UciMessage::BestMove { .. })
                || search.best() == "0000"
        );
        search
    }

    /// Searches the end of a game and plays the move.
    pub(crate) fn play(&mut self, game: &mut Game, limits: &str) -> Search {
        let moves: Vec<String> = game.moves().iter().map(|mv| mv.uci(true)).collect();
        let search = self
            .search(&format!("{} moves {}", game.positions()[0].fen(), moves.join(" ")), limits);
        game.play(game.position().parse_uci(search.best()).unwrap());
        search
    }
}

impl Drop for Uci {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(crate) fn game(fen: &str) -> Game {
    Game::new(Position::from_fen(fen).unwrap())
}
