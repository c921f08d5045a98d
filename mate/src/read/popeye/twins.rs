//! A composition as it is read, and the problems that its twins and options make of it.

use reedswitch_chess::{Bitboard, Color, LineError, Position, Setup, Square, TextError};

use super::options::{Options, Sides};
use crate::problem::Problem;
use crate::query::Goal;
use crate::read::men::{self, Board};
use crate::read::{Limits, Reader, Refusal};
use crate::stipulation::Stipulation;

/// A twin's description keeps about this many bytes.
const LONGEST_DESCRIPTION: usize = 200;

#[derive(Clone)]
pub(super) struct Fault {
    line: usize,
    cause: String,
}

impl Fault {
    pub(super) fn new(line: usize, cause: String) -> Self {
        Self { line, cause }
    }
}

impl From<LineError<TextError>> for Fault {
    fn from(error: LineError<TextError>) -> Self {
        Self::new(error.line, error.cause.to_string())
    }
}

#[derive(Clone)]
pub(super) struct Twin {
    pub(super) board: Board,
    pub(super) stipulation: Option<Stipulation>,
    /// Where it begins.
    pub(super) line: usize,
    /// Its changes as they were written, each after a space.
    description: String,
    /// The first, as the others may follow from it.
    fault: Option<Fault>,
}

impl Default for Twin {
    fn default() -> Self {
        Self {
            board: [None; 64],
            stipulation: None,
            line: 0,
            description: String::new(),
            fault: None,
        }
    }
}

impl Twin {
    pub(super) fn note(&mut self, change: &str, fault: Option<Fault>) {
        if self.description.len() < LONGEST_DESCRIPTION {
            self.description.push_str(change);
        }
        self.fault = self.fault.take().or(fault);
    }
}

#[derive(Default)]
pub(super) struct Composition {
    /// A fault of this refuses all twins.
    pub(super) diagram: Twin,
    pub(super) twins: Vec<Twin>,
    /// Whether the diagram itself is not for solving.
    pub(super) has_zero_position: bool,
    pub(super) options: Options,
    pub(super) credits: Vec<String>,
    pub(super) warning: Option<String>,
}

impl Composition {
    pub(super) fn fail(&mut self, fault: Option<Fault>) {
        self.diagram.note("", fault);
    }

    /// Whether it has nothing but a heading, as after a last `NextProblem`.
    pub(super) fn is_blank(&self) -> bool {
        let Twin { board, stipulation, fault, .. } = &self.diagram;
        *board == [None; 64] && stipulation.is_none() && fault.is_none() && self.twins.is_empty()
    }

    pub(super) fn begin_twin(&mut self, line: usize, is_continued: bool) {
        let start = self.twins.last().filter(|_| is_continued).unwrap_or(&self.diagram);
        let description = if is_continued { " continued:" } else { "" }.to_owned();
        self.twins.push(Twin { line, description, ..start.clone() });
    }

    /// `number` counts the compositions of the file.
    pub(super) fn problems(&self, reader: Reader, number: usize) -> Vec<Result<Problem, Refusal>> {
        let refuse = |id, Fault { line, cause }| Refusal { id, line, cause };
        if let Some(fault) = self.diagram.fault.clone() {
            return vec![Err(refuse(format!("problem {number}"), fault))];
        }
        let reversals: &[bool] = match self.options.sides {
            Sides::Usual => &[false],
            Sides::Both => &[false, true],
            Sides::Reversed => &[true],
        };
        let twins =
            (!self.has_zero_position).then_some(&self.diagram).into_iter().chain(&self.twins);
        let mut problems = Vec::new();
        for (index, twin) in twins.enumerate() {
            let letter = if self.twins.is_empty() { String::new() } else { letter(index) };
            let label = (!letter.is_empty()).then(|| format!("{letter}){}", twin.description));
            for &is_reversed in reversals {
                let id =
                    format!("problem {number}{letter}{}", if is_reversed { " duplex" } else { "" });
                let problem = twin.fault.clone().map_or_else(
                    || self.pose(reader, twin, is_reversed).map_err(|it| Fault::new(twin.line, it)),
                    Err,
                );
                problems.push(match problem {
                    Ok(problem) => Ok(Problem { id, twin: label.clone(), ..problem }),
                    Err(fault) => Err(refuse(id, fault)),
                });
            }
        }
        problems
    }

    fn pose(&self, reader: Reader, twin: &Twin, is_reversed: bool) -> Result<Problem, String> {
        let options = &self.options;
        let mut stated =
            reader.stipulation.or(twin.stipulation).ok_or("the stipulation is missing")?;
        if options.white_to_play {
            let refusal = || format!("the option WhiteToPlay does not go with {stated}");
            stated = stated.without_first_move().ok_or_else(refusal)?;
        }
        let turn = if is_reversed { !stated.first_mover() } else { stated.first_mover() };
        let mut castling_rooks = men::castling_by_convention(&twin.board) & !options.no_castling;
        for color in Color::ALL {
            if options.no_castling.has(Square::new(4, 0).relative_to(color)) {
                castling_rooks &= !Bitboard::rank(color, 0);
            }
        }
        let (board, en_passant) = (twin.board, options.en_passant);
        let setup = Setup { board, turn, castling_rooks, en_passant, ..Setup::default() };
        let position = Position::from_setup(&setup).map_err(|error| error.to_string())?;

        let limits = Limits { stated: Some(stated), disproved: None };
        let mut problem = Reader { stipulation: None, ..reader }.pose(position, limits);
        problem.credits.clone_from(&self.credits);
        problem.warnings.extend(self.warning.clone());
        if let Some(square) = en_passant.filter(|_| position.skipped_square().is_none()) {
            problem.warnings.push(format!("no pawn of {} has just skipped {square}", !turn));
        }
        (problem.assumes_castling, problem.knight_is_s) = (castling_rooks.any(), true);
        (problem.phases, problem.time) = (options.phases, options.time);
        problem.most_solutions = options.most_solutions.unwrap_or(problem.most_solutions);
        problem.goal = if options.shortest_only { Goal::Shortest } else { problem.goal };
        Ok(problem)
    }
}

/// `a` to `z`, and then `z1`.
fn letter(index: usize) -> String {
    ('a'..='z').nth(index).map_or_else(|| format!("z{}", index - 25), String::from)
}
