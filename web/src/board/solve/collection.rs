//! The problems and puzzles of one text.

use std::collections::HashMap;

use reedswitch_chess::{EpdReader, Move, TextLines, excerpt};
use reedswitch_mate::{Problem, Reader, Refusal, Stipulation};

use crate::board::Answer;

const LARGEST: usize = 4 << 20;

/// What is asked in one position.
#[derive(Clone)]
pub(super) struct Task {
    pub(super) problem: Problem,
    /// A puzzle asks for one of these moves, and not for a mate.
    pub(super) best_moves: Option<Vec<Move>>,
}

pub(in crate::board) struct Collection {
    pub(super) text: String,
    /// At least one of them is a problem.
    problems: Vec<Result<Problem, Refusal>>,
    /// The `bm` of each position that has one, by its key.
    best_moves: HashMap<u64, Vec<Move>>,
}

fn explain(refusal: &Refusal) -> String {
    format!("The problem cannot be read: {refusal}.")
}

impl Collection {
    pub(in crate::board) fn read(bytes: &[u8]) -> Answer<Self> {
        if bytes.len() > LARGEST {
            return Err(format!("A file of problems can have up to {} MiB.", LARGEST >> 20));
        }
        let (mut lines, mut text) = (TextLines::new(bytes), String::new());
        while let Some(line) = lines.next_line() {
            text.extend([line.map_err(|it| format!("The file cannot be read: {it}."))?.text, "\n"]);
        }
        let problems = Reader::default().read(text.as_bytes());
        if problems.iter().all(Result::is_err) {
            let first = problems.first().and_then(|problem| problem.as_ref().err());
            return Err(first.map_or("There is no problem in it.".to_owned(), explain));
        }
        let puzzles = EpdReader::new(text.as_bytes()).flatten().filter_map(|epd| {
            Some((epd.position.key(), epd.moves("bm").ok().filter(|moves| !moves.is_empty())?))
        });
        Ok(Self { best_moves: puzzles.collect(), problems, text })
    }

    pub(super) fn len(&self) -> usize {
        self.problems.len()
    }

    pub(super) fn first_sound(&self) -> usize {
        self.problems.iter().position(Result::is_ok).unwrap_or(0)
    }

    pub(super) fn titles(&self) -> impl Iterator<Item = String> {
        self.problems.iter().map(|problem| match problem {
            Ok(Problem { id, credits, twin, .. }) => {
                let parts = [id].into_iter().chain(twin).chain(credits.first());
                parts.map(|part| excerpt(part)).collect::<Vec<_>>().join(", ")
            }
            Err(refusal) => format!("{}, refused", excerpt(&refusal.id)),
        })
    }

    /// One of them, under its own stipulation or another.
    pub(super) fn task(&self, index: usize, stipulation: Option<Stipulation>) -> Answer<Task> {
        let problem = if stipulation.is_some() {
            // Who begins may depend on the genre.
            let mut reader = Reader::default();
            reader.stipulation = stipulation;
            reader.read(self.text.as_bytes()).into_iter().nth(index)
        } else {
            self.problems.get(index).cloned()
        };
        let problem = problem.ok_or("There is no such problem.")?.map_err(|it| explain(&it))?;
        let best_moves = self.best_moves.get(&problem.position.key());
        Ok(Task {
            best_moves: best_moves.filter(|_| problem.stated_length.is_none()).cloned(),
            problem,
        })
    }
}
