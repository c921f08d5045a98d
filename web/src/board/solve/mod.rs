//! The Solve view: a problem, its solution to click through, and a person's own attempt at it.

mod collection;
mod show;
mod work;

use std::sync::mpsc::Sender;
use std::time::Instant;

use reedswitch_chess::{GameTree, Move, NodeId, Position};
use reedswitch_engine::Options;
use reedswitch_mate::{Answer as Findings, Response, Solution, Stipulation};
use serde::{Deserialize, Serialize};

use super::desk::Desk;
use super::hub::Message;
use super::job::Work;
use super::pages::Pages;
use super::request::View;
use super::{Answer, scene};
pub(super) use collection::Collection;
use collection::Task;
pub(super) use work::Report;

/// What a first visit finds.
const EXAMPLES: &str = include_str!("examples.epd");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Request {
    /// A problem of the collection, counted from 0.
    Choose(usize),
    Stipulate(String),
    Solve,
    Stop,
    /// A move of the person's attempt, in the position that the page saw as `fen`.
    Move {
        text: String,
        fen: String,
    },
    /// Takes back the person's last move, with its answer.
    Undo,
    Restart,
}

/// Which problem of the collection is open.
#[derive(Clone, Default, Deserialize, Serialize)]
struct Choice {
    index: usize,
    stipulation: Option<String>,
}

#[derive(Default)]
struct Attempt {
    /// With the defender's answers.
    played: Vec<Move>,
    /// How many moves had been played before each of the person's.
    turns: Vec<usize>,
    /// To the person's last move.
    response: Option<Response>,
    judging: Work,
}

#[allow(clippy::struct_excessive_bools)]
pub(super) struct Solve {
    sender: Sender<Message>,
    collection: Collection,
    choice: Choice,
    task: Answer<Task>,
    solving: Work,
    /// None until the person asks for the solution.
    findings: Option<Findings>,
    attempt: Attempt,
    is_collection_new: bool,
    is_collection_saved: bool,
    is_choice_saved: bool,
    is_solution_shown: bool,
}

impl Solve {
    pub(super) fn open(desk: &Desk, sender: Sender<Message>, pages: &mut Pages) -> Self {
        let saved = desk.read("problems", pages, |text: String| Collection::read(text.as_bytes()));
        let example = || Collection::read(EXAMPLES.as_bytes()).expect("the examples are problems");
        let collection = saved.unwrap_or_else(example);
        let mut view = Self {
            sender,
            task: collection.task(0, None),
            collection,
            choice: Choice::default(),
            solving: Work::Idle,
            findings: None,
            attempt: Attempt::default(),
            is_collection_new: true,
            is_collection_saved: true,
            is_choice_saved: true,
            is_solution_shown: false,
        };
        // A choice that does not fit was made in the collection before.
        desk.read("solve", pages, |choice| Ok(view.choose(choice).is_ok()));
        view.is_choice_saved = true;
        view
    }

    pub(super) fn load(&mut self, collection: Collection) -> Answer {
        let index = collection.first_sound();
        (self.collection, self.is_collection_new, self.is_collection_saved) =
            (collection, true, false);
        self.choose(Choice { index, stipulation: None })
    }

    pub(super) fn set_up(&mut self, position: &Position) -> Answer {
        self.load(Collection::read(position.epd().as_bytes())?)
    }

    /// The attempt so far as the main line, and the solutions that have been shown.
    pub(super) fn lend(&self) -> Answer<(GameTree, NodeId)> {
        let problem = &self.task.as_ref()?.problem;
        let solutions =
            self.findings.iter().flat_map(|it| &it.solutions).take(show::MOST_SOLUTIONS);
        let mut tree = GameTree::new(problem.position);
        for line in [&self.attempt.played[..]].into_iter().chain(solutions.map(Solution::line)) {
            problem.replay(line).fold(NodeId::ROOT, |node, (before, mv)| {
                let has_passed = tree[node].position().turn() != before.turn();
                let node = if has_passed { tree.add(node, Move::NONE) } else { node };
                tree.add(node, mv)
            });
        }
        Ok((tree, NodeId::ROOT))
    }

    fn choose(&mut self, choice: Choice) -> Answer {
        if choice.index >= self.collection.len() {
            return Err("There is no such problem.".to_owned());
        }
        let stipulation = choice.stipulation.as_deref().map(str::parse::<Stipulation>).transpose();
        let stipulation = stipulation.map_err(scene::sentence)?;
        let task = self.collection.task(choice.index, stipulation);
        // A problem that its file spoils is shown as such, but a slip of the person's changes nothing.
        self.task = if stipulation.is_some() { Ok(task?) } else { task };
        (self.choice, self.solving, self.findings) = (choice, Work::Idle, None);
        (self.attempt, self.is_choice_saved, self.is_solution_shown) = Default::default();
        Ok(())
    }

    pub(super) fn obey(&mut self, request: Request) -> Answer {
        match request {
            Request::Choose(index) => self.choose(Choice { index, stipulation: None })?,
            Request::Stipulate(text) => {
                let stipulation = Some(text).filter(|text| !text.trim().is_empty());
                self.choose(Choice { stipulation, ..self.choice })?;
            }
            Request::Solve => {
                let is_puzzle = self.task.as_ref()?.best_moves.is_some();
                self.solving = if is_puzzle { Work::Idle } else { Work::Wanted };
                (self.findings, self.is_solution_shown) = (Some(Findings::default()), false);
            }
            Request::Stop => {
                if let Work::Running(job) = &self.solving {
                    job.stop();
                }
            }
            Request::Move { text, fen } => self.try_move(&text, &fen)?,
            Request::Undo => {
                let Attempt { mut played, mut turns, .. } = std::mem::take(&mut self.attempt);
                played.truncate(turns.pop().unwrap_or(0));
                self.attempt = Attempt { played, turns, ..Attempt::default() };
            }
            Request::Restart => self.attempt = Attempt::default(),
        }
        Ok(())
    }

    /// The position in which the person may move, if there is one.
    fn position_to_move_in(&self) -> Option<Position> {
        let Attempt { played, response, judging, .. } = &self.attempt;
        let is_over = matches!(response, Some(Response::Solved(_) | Response::Wrong(_)));
        self.task.as_ref().ok()?.problem.after(played).filter(|_| !is_over && judging.is_idle())
    }

    fn try_move(&mut self, text: &str, fen: &str) -> Answer {
        let position = self.position_to_move_in().ok_or("No move can be made now.")?;
        scene::require_unchanged(&position, fen)?;
        let (mv, attempt) = (scene::read_move(&position, text)?, &mut self.attempt);
        attempt.turns.push(attempt.played.len());
        attempt.played.push(mv);
        (attempt.response, attempt.judging) = match &self.task.as_ref()?.best_moves {
            Some(best) if best.contains(&mv) => (Some(Response::Solved(None)), Work::Idle),
            Some(_) => (Some(Response::Wrong(None)), Work::Idle),
            None => (None, Work::Wanted),
        };
        Ok(())
    }

    /// Tells whether some work has ended.
    pub(super) fn hear(&mut self, report: Report, pages: &mut Pages) -> bool {
        match report {
            Report::Progress(id, findings) if self.solving.is(id) => {
                (self.findings, self.is_solution_shown) = (Some(*findings), false);
                return false;
            }
            Report::Done(id, findings) if self.solving.is(id) => {
                (self.findings, self.is_solution_shown) = (Some(*findings), false);
                self.solving = Work::Idle;
            }
            Report::Response(id, response) if self.attempt.judging.is(id) => {
                (self.attempt.response, self.attempt.judging) = (response, Work::Idle);
                match response {
                    Some(
                        Response::Defence(mv)
                        | Response::Solved(Some(mv))
                        | Response::Wrong(Some(mv)),
                    ) => {
                        self.attempt.played.push(mv);
                    }
                    Some(_) => {}
                    None => {
                        self.attempt.played.truncate(self.attempt.turns.pop().unwrap_or(0));
                        pages.warn("That move could not be proved right or wrong in time.");
                    }
                }
            }
            _ => return false,
        }
        true
    }

    pub(super) fn settle(
        &mut self,
        options: &Options,
        desk: &mut Desk,
        pages: &mut Pages,
        now: Instant,
    ) {
        if !std::mem::replace(&mut self.is_collection_saved, true) {
            desk.write("problems", &self.collection.text, pages);
        }
        if !std::mem::replace(&mut self.is_choice_saved, true) {
            desk.write("solve", &self.choice, pages);
        }
        let is_watched = pages.is_watched(View::Solve, now);
        if let Ok(Task { problem, .. }) = &self.task {
            let (hub, Attempt { played, judging, .. }) = (&self.sender, &mut self.attempt);
            let respond = || work::respond(problem.clone(), played.clone(), options, hub.clone());
            judging.settle(is_watched, pages, respond);
            let solve = || work::solve(problem.clone(), options, hub.clone());
            self.solving.settle(is_watched, pages, solve);
        }
        if is_watched {
            self.show(pages);
        }
    }
}
