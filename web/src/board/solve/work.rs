//! The solver's two jobs: answering a problem, and answering a person's move in it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use reedswitch_chess::Move;
use reedswitch_engine::Options;
use reedswitch_mate::{Answer as Findings, Phases, Problem, Response, Solver};

use crate::board::hub::Message;
use crate::board::job::{Job, JobId};
use crate::board::{Answer, machine, scene};

/// A wrong move in a long problem may take hours to disprove.
const PATIENCE: Duration = Duration::from_secs(20);

pub(in crate::board) enum Report {
    Progress(JobId, Box<Findings>),
    Done(JobId, Box<Findings>),
    /// None if the move could not be judged in time.
    Response(JobId, Option<Response>),
}

fn solver(options: &Options) -> Answer<Solver> {
    Solver::new(machine::megabytes(options), machine::threads(options)).map_err(scene::sentence)
}

pub(super) fn solve(mut problem: Problem, options: &Options, hub: Sender<Message>) -> Answer<Job> {
    let mut solver = solver(options)?;
    problem.phases = Phases::ALL;
    Job::start(move |id, should_stop| {
        let send = |report| drop(hub.send(Message::Solve(report)));
        let on_progress = |it: &Findings| send(Report::Progress(id, Box::new(it.clone())));
        let findings = solver.answer(&problem, &|_| should_stop.load(Relaxed), &on_progress);
        send(Report::Done(id, Box::new(findings)));
    })
}

pub(super) fn respond(
    mut problem: Problem,
    played: Vec<Move>,
    options: &Options,
    hub: Sender<Message>,
) -> Answer<Job> {
    let (mut solver, started) = (solver(options)?, Instant::now());
    Job::start(move |id, should_stop| {
        let should_stop = |_| should_stop.load(Relaxed) || started.elapsed() > PATIENCE;
        // With no length given, the person is asked for the shortest.
        if problem.stated_length.is_none() {
            problem.phases = Phases::default();
            let findings = solver.answer(&problem, &should_stop, &|_| {});
            if let Some(shortest) = findings.solutions.first() {
                problem.stipulation = problem.stipulation.with_moves(shortest.length());
            }
        }
        let response = solver.respond(&problem, &played, &should_stop);
        drop(hub.send(Message::Solve(Report::Response(id, response))));
    })
}
