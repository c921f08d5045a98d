//! The Solve view's topics.

use reedswitch_chess::{Move, Position};
use reedswitch_mate::{Aim, Answer as Findings, Genre, Problem, Response, Row};
use serde_json::{Value, json};

use super::collection::Task;
use super::{Attempt, Solve};
use crate::board::pages::Pages;
use crate::board::scene;

const MOST_TITLES: usize = 2000;
pub(super) const MOST_SOLUTIONS: usize = 200;
const MOST_ROWS: usize = 3000;

fn step(before: &Position, mv: Move, text: &str) -> Value {
    let mut step = scene::frame(&before.play(mv), mv);
    step["san"] = text.into();
    step
}

/// A line from the diagram, with a word for each move.
fn steps(problem: &Problem, line: &[Move]) -> Vec<Value> {
    let words = problem.notation(line);
    let steps = problem.replay(line).zip(words.split(' '));
    steps.map(|((before, mv), word)| step(&before, mv, word)).collect()
}

/// The stipulation for someone who is no problemist.
fn demand(Task { problem, best_moves }: &Task) -> String {
    let (stipulation, first) = (problem.stipulation, problem.position.turn());
    let (last, moves) = (stipulation.last_mover(first), stipulation.moves());
    let aim = if stipulation.aim() == Aim::Mate { "mate" } else { "stalemate" };
    match stipulation.genre() {
        _ if best_moves.is_some() => format!("Find the best move for {first}"),
        _ if problem.stated_length.is_none() => format!("{first} to move: find the shortest {aim}"),
        Genre::Selfmate => format!("{first} forces {last} to {aim} in {moves}"),
        Genre::Reflexmate => {
            format!("{first} forces {last} to {aim} in {moves}; either side must if it can")
        }
        Genre::Helpmate if first == last => {
            format!("{first} begins, and {aim}s in {moves} with help")
        }
        Genre::Helpmate => format!("{first} begins, and helps {last} to {aim} in {moves}"),
        Genre::SeriesHelpmate => {
            format!("{first} makes {moves} moves in a row; then {last} {aim}s")
        }
        Genre::Series => format!("{first} makes {moves} moves in a row, and {aim}s with the last"),
        _ => format!("{first} to move and {aim} in {moves}"),
    }
}

fn rows(Task { problem, best_moves }: &Task, findings: &Findings) -> Vec<Value> {
    let line = |problem: &Problem, moves: &[Move]| json!({ "steps": steps(problem, moves) });
    let lines = |problem: &Problem, findings: &Findings, heading: &str| {
        let solutions = findings.solutions.iter().take(MOST_SOLUTIONS);
        let heading = (solutions.len() > 0).then(|| json!({ "heading": heading }));
        heading.into_iter().chain(solutions.map(|it| line(problem, it.line()))).collect::<Vec<_>>()
    };
    if let Some(best_moves) = best_moves {
        return best_moves.iter().map(|&mv| line(problem, &[mv])).collect();
    }
    let is_help = problem.stipulation.genre().is_cooperative();
    let mut rows = lines(problem, findings, if is_help { "Solutions" } else { "Keys" });
    if let Some((set, findings)) = problem.set_play().zip(findings.set_play.as_deref()) {
        rows.extend(lines(&set, findings, "Set play"));
    }
    let outline = findings.tree.as_ref().map_or(Vec::new(), |tree| problem.outline(tree));
    // The solution stands last, and is the part that must not be cut.
    let phases = outline.chunk_by(|_, next| !matches!(next, Row::Heading(_))).rev();
    rows.extend(phases.flatten().take(MOST_ROWS).map(|row| match row {
        Row::Heading(heading) => json!({ "heading": heading }),
        Row::Move { depth, before, mv, text } => {
            json!({ "depth": depth, "steps": [step(before, *mv, text)] })
        }
    }));
    let is_cut = outline.len() > MOST_ROWS
        || findings.solutions.len() > MOST_SOLUTIONS
        || findings.tree.as_ref().is_some_and(|tree| tree.cut_after.is_some());
    rows.extend(is_cut.then(|| json!({ "heading": "There is more than can be shown" })));
    rows
}

impl Solve {
    pub(super) fn show(&mut self, pages: &mut Pages) {
        if std::mem::take(&mut self.is_collection_new) {
            pages.set("problems", &self.collection.titles().take(MOST_TITLES).collect());
        }
        if !std::mem::replace(&mut self.is_solution_shown, true) {
            pages.set("solution", &self.show_solution().into());
        }
        let mut problem = match &self.task {
            Ok(task) => self.show_task(task),
            Err(refusal) => json!({ "refusal": refusal }),
        };
        (problem["index"], problem["count"]) =
            (self.choice.index.into(), self.collection.len().into());
        pages.set("problem", &problem);
    }

    fn show_task(&self, task: &Task) -> Value {
        let (problem, Attempt { played, response, judging, .. }) = (&task.problem, &self.attempt);
        let mut notes: Vec<String> = problem.credits.iter().chain(&problem.twin).cloned().collect();
        notes.extend(problem.warnings.iter().map(scene::sentence));
        notes.extend(problem.assumptions().pop().filter(|_| problem.assumes_castling));
        let to_move = self.position_to_move_in();
        json!({
            // A problem without a name is called by its line, which says nothing if it is alone.
            "title": if self.collection.len() == 1 && problem.id == "line 1" { "" } else { &problem.id },
            "notes": notes,
            "demand": demand(task),
            "stipulation": problem.stated_length.map(|_| problem.stipulation.to_string()),
            "diagram": scene::frame(&problem.position, Move::NONE),
            "bottom": scene::color(task.best_moves.as_ref().map_or(reedswitch_chess::Color::White, |_| problem.position.turn())),
            "isCooperative": problem.stipulation.genre().is_cooperative(),
            "isSolving": !self.solving.is_idle(),
            "played": steps(problem, played),
            "fen": to_move.as_ref().map(Position::fen),
            "legal": to_move.as_ref().map(scene::legal_moves),
            "standing": match response {
                _ if !judging.is_idle() => "judging",
                Some(Response::Solved(_)) => "solved",
                Some(Response::Wrong(_)) => "wrong",
                _ if played.is_empty() => "start",
                _ => "right",
            },
        })
    }

    fn show_solution(&self) -> Option<Value> {
        let (task, findings) = (self.task.as_ref().ok()?, self.findings.as_ref()?);
        let verdict = match findings.none_within {
            _ if task.best_moves.is_some() => "The best move:".to_owned(),
            _ if self.solving.is_idle() => task.problem.verdict(findings),
            0 => "Solving…".to_owned(),
            moves => {
                format!("Solving… Nothing works as {}.", task.problem.stipulation.with_moves(moves))
            }
        };
        Some(json!({ "verdict": verdict, "rows": rows(task, findings) }))
    }
}
