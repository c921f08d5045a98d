//! The Universal Chess Interface.

mod parse;
mod write;

use std::io::{self, BufRead};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use reedswitch_base::dialogue::{Line, Reader, Writer};
use reedswitch_bench::{Bench, BenchError, Genfens, Perft};
use reedswitch_chess::{Game, Position, excerpt};
use reedswitch_engine::{Engine, Runner};

use crate::Parting;

const COMMANDS: [&str; 17] = [
    "uci",
    "isready",
    "setoption",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "debug",
    "register",
    "xboard",
    "bench",
    "genfens",
    "d",
    "eval",
    "help",
];
/// A line may have thousands of faults; the first few tell the story.
const MOST_COMPLAINTS: usize = 5;

pub(crate) struct Uci {
    runner: Runner,
    output: Writer,
    /// None after a refused `position`: a move for any other position would be a wrong one.
    game: Option<Game>,
    /// Ends each `bench`, `perft` and `genfens` asked for since the last `stop`.
    task_stop: Arc<AtomicBool>,
}

impl Uci {
    pub(crate) fn new(runner: Runner) -> Self {
        let output = Writer::new(runner.log().clone());
        Self { runner, output, game: Some(Game::default()), task_stop: Arc::default() }
    }

    /// Answers `uci`.
    pub(crate) fn introduce(&self) {
        write::introduction(&self.output);
    }

    /// At the end of the input, searches with a limit still run to it, as a shell pipe expects.
    pub(crate) fn run(mut self, input: &mut Reader<impl BufRead>) -> io::Result<Parting> {
        while let Some(Line { text, is_too_long, .. }) = input.next_line()? {
            // UCI has unknown words skipped and the rest of the line obeyed.
            let command = parse::split_at_word(&text, |word| COMMANDS.contains(&word));
            let outcome = match command {
                _ if is_too_long => {
                    self.game.take_if(|_| text.starts_with("position"));
                    Err("a line of over 1 MiB was ignored".to_owned())
                }
                Some((_, "quit", _)) => {
                    self.runner.stop();
                    break;
                }
                Some(("", "xboard", _)) => {
                    self.stop();
                    return Ok(Parting::Switch(self.runner));
                }
                Some((_, command, arguments)) => self.obey(command, arguments),
                None if text.is_empty() => Ok(()),
                None => Err(format!("unknown command '{}'; try 'help'", excerpt(&text))),
            };
            if let Err(message) = outcome {
                write::notice(&self.output, &message);
            }
        }
        Ok(Parting::Quit)
    }

    fn stop(&mut self) {
        self.runner.stop();
        std::mem::take(&mut self.task_stop).store(true, Relaxed);
    }

    fn obey(&mut self, command: &str, arguments: &str) -> Result<(), String> {
        match command {
            "uci" => self.introduce(),
            "isready" if self.runner.is_searching() => write::ready(&self.output),
            "isready" => self.in_turn(|engine, output| {
                engine.get_ready();
                write::ready(output);
            }),
            "setoption" => self.set_option(arguments)?,
            "ucinewgame" => {
                self.runner.stop_if_endless();
                self.runner.queue(Engine::new_game);
            }
            "position" => {
                self.game = None;
                let (game, warning) = parse::position(arguments, self.runner.options().chess960())?;
                self.game = Some(game);
                if let Some(warning) = warning {
                    write::notice(&self.output, &warning);
                }
            }
            "go" => self.go(arguments),
            "stop" => self.stop(),
            "ponderhit" => self.runner.ponder_hit(),
            "bench" => self.bench(arguments)?,
            "genfens" => self.genfens(arguments)?,
            "d" => self.show(describe(self.position()?)),
            "eval" => self.explain(*self.position()?),
            "help" => self.show([
                "This is a UCI and XBoard engine, made to be loaded into a chess GUI.",
                "Besides UCI it takes: d, eval, bench [DEPTH], go perft DEPTH, genfens N.",
                "In a shell, 'reedswitch play' starts a game and 'reedswitch --help' tells all.",
            ]),
            _ => {}
        }
        Ok(())
    }

    /// Runs a task after all that was asked for before it.
    fn in_turn(&self, task: impl FnOnce(&mut Engine, &Writer) + Send + 'static) {
        let output = self.output.clone();
        self.runner.queue(move |engine| task(engine, &output));
    }

    /// Queues a long task that prints its own lines, and that `stop` ends.
    fn start_task<T>(
        &self,
        task: impl FnOnce(&mut Engine, &AtomicBool, &mut dyn FnMut(&str)) -> Result<T, BenchError>
        + Send
        + 'static,
    ) {
        let stop = Arc::clone(&self.task_stop);
        self.runner.stop_if_endless();
        self.in_turn(move |engine, output| {
            if let Err(error) = task(engine, &stop, &mut |line| output.line(line)) {
                write::notice(output, &error.to_string());
            }
        });
    }

    fn show(&self, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        lines.into_iter().for_each(|line| self.output.line(line.as_ref()));
    }

    fn explain(&self, position: Position) {
        self.in_turn(move |engine, output| {
            for line in engine.explain(&position) {
                output.line(&line);
            }
        });
    }

    fn position(&self) -> Result<&Position, String> {
        let game = self.game.as_ref().ok_or("there is no position: the last one was refused")?;
        Ok(game.position())
    }

    fn set_option(&self, arguments: &str) -> Result<(), String> {
        let setting = parse::setoption(arguments)?;
        if let Some(warning) = setting.warning() {
            write::notice(&self.output, &warning);
        }
        let output = self.output.clone();
        self.runner.set(setting, move |answer| {
            for notice in answer.unwrap_or_else(|refusal| vec![refusal]) {
                write::notice(&output, &notice);
            }
        });
        Ok(())
    }

    fn go(&self, arguments: &str) {
        let Some(game) = &self.game else {
            self.runner.stop_if_endless();
            return self.in_turn(|_, output| {
                write::notice(output, "there is no position to search: the last one was refused");
                write::no_move(output);
            });
        };
        let position = *game.position();
        let go = parse::go(arguments, &position);
        for complaint in go.complaints.iter().take(MOST_COMPLAINTS) {
            write::notice(&self.output, complaint);
        }
        if let Some(depth) = go.perft {
            let chess960 = self.runner.options().chess960();
            let perft = Perft { depth, threads: 1, hash_megabytes: 0, chess960 };
            self.start_task(move |_, stop, print| perft.run(&position, stop, print));
        } else {
            let writer =
                write::SearchWriter::new(self.output.clone(), position, &self.runner.options());
            self.runner.go(game.clone(), go.limits, writer);
        }
    }

    fn bench(&self, arguments: &str) -> Result<(), String> {
        let request = arguments.parse::<Bench>().map_err(|error| error.to_string())?;
        self.start_task(move |engine, stop, print| request.run(engine, stop, print));
        Ok(())
    }

    fn genfens(&self, arguments: &str) -> Result<(), String> {
        let request = arguments.parse::<Genfens>().map_err(|error| error.to_string())?;
        self.start_task(move |_, stop, print| request.run(stop, print));
        Ok(())
    }
}

fn describe(position: &Position) -> Vec<String> {
    let checkers: Vec<String> =
        position.checkers().into_iter().map(|square| square.to_string()).collect();
    let facts = [
        format!("Fen: {}", position.fen()),
        format!("Key: {:016X}", position.key()),
        format!("Checkers: {}", checkers.join(" ")),
    ];
    position.diagram().lines().map(str::to_owned).chain(facts).collect()
}
