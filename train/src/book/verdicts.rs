//! Searching many positions, with a journal so that no search is done twice.

use std::collections::HashMap;
use std::fmt::Write as _;
use std::fs::{File, OpenOptions};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use reedswitch_book::polyglot_key;
use reedswitch_chess::{Game, Move, Position};
use reedswitch_engine::{Engine, Limits, Score};

use crate::progress::Progress;

/// The magic number and version. Each further line is a key, nodes, a score and a move.
const HEADER: &str = "reedswitch book journal 1\n";
/// Neighbours share a hash table, which starts empty for each run of this many, so the results
/// depend neither on the number of threads nor on where a run was stopped.
const RUN: usize = 512;
const MATE: i32 = 30_000;

/// A position and the nodes to spend on it.
pub(super) type Task = (Position, u64);

/// What a search thinks of a position.
#[derive(Clone, Copy, Debug)]
pub(super) struct Verdict {
    /// In centipawns, for the side to move.
    pub(super) score: i32,
    /// [`Move::NONE`] if the game is over.
    pub(super) best: Move,
}

pub(super) struct Verdicts {
    known: HashMap<(u64, u64), Verdict>,
    journal: Option<File>,
}

fn id((position, nodes): &Task) -> (u64, u64) {
    (polyglot_key(position), *nodes)
}

fn read_line(line: &str) -> Option<((u64, u64), Verdict)> {
    let [key, nodes, score, best] = line.strip_suffix(';')?.split(' ').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let verdict = Verdict { score: score.parse().ok()?, best: Move::from_bits(best.parse().ok()?) };
    Some(((key.parse().ok()?, nodes.parse().ok()?), verdict))
}

fn search_one(engine: &mut Engine, (position, nodes): &Task) -> Verdict {
    let decision = engine.search(&Game::new(*position), &Limits::nodes(*nodes));
    let score = match decision.line.score {
        Score::Centipawns(centipawns) => centipawns,
        Score::Mate(moves) if moves > 0 => MATE,
        Score::Mate(_) => -MATE,
    };
    Verdict { score, best: decision.best_move().unwrap_or(Move::NONE) }
}

impl Verdicts {
    pub(super) fn open(journal: Option<&Path>) -> Result<Self> {
        let Some(path) = journal else { return Ok(Self { known: HashMap::new(), journal: None }) };
        let attempt = || {
            let mut file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
            let mut text = String::new();
            file.read_to_string(&mut text)?;
            ensure!(text.is_empty() || text.starts_with(HEADER), "this is not a book journal");
            // The line feed closes a line that a kill has cut short.
            file.write_all(if text.is_empty() { HEADER } else { "\n" }.as_bytes())?;
            Ok(Self { known: text.lines().filter_map(read_line).collect(), journal: Some(file) })
        };
        attempt().with_context(|| path.display().to_string())
    }

    /// One verdict for each task, in order.
    pub(super) fn search(&self, tasks: &[Task]) -> Result<Vec<Verdict>> {
        let progress = Progress::new("positions", 0, Some(tasks.len() as u64));
        let runs = tasks.par_chunks(RUN).map(|run| {
            let recalled = run.iter().map(|task| self.known.get(&id(task)).copied()).collect();
            let verdicts = match recalled {
                Some(verdicts) => verdicts,
                None => self.search_run(run)?,
            };
            progress.advance(run.len() as u64, format!("of {}", tasks.len()));
            Ok(verdicts)
        });
        Ok(runs.collect::<Result<Vec<Vec<Verdict>>>>()?.concat())
    }

    fn search_run(&self, run: &[Task]) -> Result<Vec<Verdict>> {
        let mut engine = Engine::new(&[])?;
        let verdicts: Vec<Verdict> = run.iter().map(|task| search_one(&mut engine, task)).collect();
        if let Some(mut journal) = self.journal.as_ref() {
            let mut lines = String::new();
            for ((key, nodes), Verdict { score, best }) in run.iter().map(id).zip(&verdicts) {
                writeln!(lines, "{key} {nodes} {score} {};", best.to_bits())?;
            }
            journal.write_all(lines.as_bytes()).context("cannot write the journal")?;
        }
        Ok(verdicts)
    }
}
