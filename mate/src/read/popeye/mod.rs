//! Popeye's input language, as far as it describes orthodox problems.
//!
//! A fault refuses its problem, or in a twin that twin, and reading goes on at the next command.

mod board;
mod options;
mod twins;
mod vocabulary;
mod words;

use std::io::Read;

use reedswitch_chess::{TextLines, excerpt};

use super::operations::not_understood;
use super::{Reader, Refusal, men};
use crate::problem::Problem;
use twins::{Composition, Fault, Twin};
pub(super) use vocabulary::Language;
use vocabulary::{Change, Command};
use words::Words;

/// The lines of a heading that are kept, and the characters of each.
const MOST_CREDITS: (usize, usize) = (12, 200);
const MOST_TWINS: usize = 1000;

/// Whether a line begins with a command that only a file of Popeye's would have.
pub(super) fn begins(line: &str) -> bool {
    let word = line.split_whitespace().next().unwrap_or_default();
    Language::ALL.into_iter().any(|language| match language.command(word) {
        Some(Command::Begin) => true,
        Some(Command::Stipulation | Command::Pieces | Command::Forsyth) => word.len() > 3,
        _ => false,
    })
}

pub(super) fn read_all(
    reader: Reader,
    language: Language,
    lines: TextLines<&mut dyn Read>,
) -> Vec<Result<Problem, Refusal>> {
    let (mut words, mut problems, mut number) = (Words::new(language, lines), Vec::new(), 1);
    skip_lines(&mut words, |word| language.command(word).is_some());
    loop {
        let mut composition = Composition::default();
        let ending = read_problem(&mut words, &mut composition);
        if ending == Some(Command::End) {
            // Files are joined end to end, perhaps in another language.
            let language_of = |word: &str| {
                Language::ALL.into_iter().find(|it| it.command(word) == Some(Command::Begin))
            };
            let failure = words.failure.take();
            skip_lines(&mut words, |word| language_of(word).is_some());
            words.language = language_of(words.peek()).unwrap_or(language);
            composition.fail(failure.map(Fault::from));
        } else {
            composition.fail(words.failure.take().map(Fault::from));
        }
        if !composition.is_blank() {
            problems.extend(composition.problems(reader, number));
            number += 1;
        }
        if ending.is_none() {
            return problems;
        }
    }
}

/// Passes over a title, or over notes after the end, up to a line whose first word is wanted.
fn skip_lines(words: &mut Words, is_wanted: impl Fn(&str) -> bool) {
    while !words.peek().is_empty() && !is_wanted(words.peek()) {
        words.take();
        words.rest_of_line();
    }
}

/// Reads up to the command that ends a problem, and returns that; none at the end of the input.
fn read_problem(words: &mut Words, composition: &mut Composition) -> Option<Command> {
    while !words.peek().is_empty() {
        let (command, change) = (words.peek_command(), peek_change(words, composition));
        if let Some(Command::Begin | Command::Next | Command::End) = command {
            words.take();
            return command;
        }
        let is_in_twin = change.is_some()
            || matches!(command, None | Some(Command::Stipulation | Command::Condition));
        let outcome = match composition.twins.last_mut().filter(|_| is_in_twin) {
            Some(twin) => {
                words.taken.clear();
                let word = words.take();
                let outcome = match change {
                    Some(change) => board::change(words, change, &mut twin.board),
                    None => read_rule(words, command, &word, twin),
                };
                twin.note(&words.taken, outcome.err().map(|cause| Fault::new(words.line, cause)));
                Ok(())
            }
            None => read_command(words, command, composition),
        };
        composition.fail(outcome.err().map(|cause| Fault::new(words.line, cause)));
    }
    None
}

/// `rem` removes a man if a square follows it, and otherwise begins a remark.
fn peek_change(words: &mut Words, composition: &Composition) -> Option<Change> {
    let language = words.language;
    let change = language.change(words.peek()).filter(|_| !composition.twins.is_empty())?;
    let is_clear = words.peek_command().is_none() || men::squares(words.peek_second()).is_some();
    is_clear.then_some(change)
}

/// The commands that a twin may have too.
fn read_rule(
    words: &mut Words,
    command: Option<Command>,
    word: &str,
    twin: &mut Twin,
) -> Result<(), String> {
    match command {
        Some(Command::Stipulation) => {
            let is_missing = words.peek_command().is_some();
            let mut text =
                words.expect("a stipulation", |it| (!is_missing).then(|| it.to_owned()))?;
            text.extend(
                words.take_if(|it| it.starts_with(char::is_numeric).then(|| it.to_owned())),
            );
            twin.stipulation = Some(text.parse().map_err(|error| format!("{error}"))?);
            Ok(())
        }
        Some(Command::Condition) => Err(format!(
            "the condition '{}' is not supported; only orthodox problems are solved",
            excerpt(words.peek())
        )),
        _ => Err(not_understood(word)),
    }
}

fn read_command(
    words: &mut Words,
    command: Option<Command>,
    composition: &mut Composition,
) -> Result<(), String> {
    let (word, language) = (words.take(), words.language);
    if composition.diagram.line == 0 {
        composition.diagram.line = words.line;
    }
    match command {
        Some(Command::Credit) => {
            let credit: String = words.rest_of_line().chars().take(MOST_CREDITS.1).collect();
            if !credit.is_empty() && composition.credits.len() < MOST_CREDITS.0 {
                composition.credits.push(credit);
            }
        }
        Some(Command::Remark) => drop(words.rest_of_line()),
        Some(Command::Output) => {
            let file = excerpt(words.rest_of_line());
            composition.warning = Some(format!("'{file}' is not written; redirect the output"));
        }
        Some(Command::Option) => composition.options.read(words)?,
        Some(Command::Pieces | Command::Forsyth) if !composition.twins.is_empty() => {
            return Err(format!("'{word}' must come before the twins"));
        }
        Some(Command::Pieces) => board::pieces(words, &mut composition.diagram.board, false)?,
        Some(Command::Forsyth) => {
            board::forsyth(language, &words.take(), &mut composition.diagram.board)?;
        }
        Some(Command::Twin | Command::ZeroPosition) => {
            if composition.twins.len() == MOST_TWINS {
                return Err(format!("a problem may have {MOST_TWINS} twins at most"));
            }
            let continues =
                |word: &str| (language.change(word)? == Change::Continued).then_some(());
            let line = words.line;
            composition.has_zero_position |= command == Some(Command::ZeroPosition);
            composition.begin_twin(line, words.take_if(continues).is_some());
        }
        _ => read_rule(words, command, &word, &mut composition.diagram)?,
    }
    Ok(())
}
