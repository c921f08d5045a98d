//! The one thread that changes anything.

use std::io;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use reedswitch_chess::{Color, GameTree, NodeId};
use reedswitch_engine::Engine;
use reedswitch_session::Report;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use super::Answer;
use super::analyse::{self, Analyse};
use super::desk::Desk;
use super::import::Matter;
use super::pages::{PageId, Pages};
use super::play::Play;
use super::request::{Download, Request, View};
use super::review::{self, Review};
use super::shelf::Shelf;
use super::solve::{self, Solve};

/// A search's progress is sent no more often than this. All else is sent at once.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// With nothing to do, it still looks this often at what is due by the clock.
const TICK: Duration = Duration::from_millis(500);

pub(super) enum Message {
    Joined(PageId, mpsc::Sender<String>),
    Left(PageId),
    /// With a [`Request`] as JSON.
    Asked(PageId, String),
    Upload(View, Matter, oneshot::Sender<Answer<Value>>),
    Download(Download, oneshot::Sender<Answer<String>>),
    Play(Report),
    Analyse(analyse::Report),
    Review(review::Report),
    Solve(solve::Report),
    Quit,
}

impl From<Report> for Message {
    fn from(report: Report) -> Self {
        Self::Play(report)
    }
}

pub(super) struct Hub {
    pages: Pages,
    desk: Desk,
    shelf: Shelf,
    play: Play,
    analyse: Analyse,
    review: Review,
    solve: Solve,
}

impl Hub {
    pub(super) fn new(engine: Engine, sender: &Sender<Message>) -> io::Result<Self> {
        let mut pages = Pages::default();
        let play = Play::open(engine, sender.clone(), &mut pages)?;
        let desk = Desk::open(play.folder());
        let analyse = Analyse::open(&desk, sender.clone(), &mut pages)?;
        let review = Review::open(&desk, sender.clone(), &mut pages);
        let solve = Solve::open(&desk, sender.clone(), &mut pages);
        Ok(Self { pages, desk, shelf: Shelf::default(), play, analyse, review, solve })
    }

    pub(super) fn run(mut self, messages: &Receiver<Message>) {
        let mut due = Instant::now();
        loop {
            match messages.recv_timeout(due.saturating_duration_since(Instant::now())) {
                Ok(Message::Quit) => break,
                Ok(message) => {
                    let is_urgent = self.take(message);
                    let now = Instant::now();
                    due = due.min(now + PROGRESS_INTERVAL);
                    if !is_urgent && now < due {
                        continue;
                    }
                }
                Err(_) => {}
            }
            self.settle(Instant::now());
            let tick = Instant::now() + TICK;
            due = self.play.deadline().map_or(tick, |deadline| deadline.min(tick));
        }
        self.analyse.keep(&mut self.desk, &mut self.pages, None);
        self.play.close();
    }

    /// Acts on a message, and tells whether someone is waiting for what comes of it.
    fn take(&mut self, message: Message) -> bool {
        match message {
            Message::Joined(page, outbox) => self.pages.join(page, outbox),
            Message::Left(page) => self.pages.leave(page, Instant::now()),
            Message::Asked(page, text) => {
                let request =
                    serde_json::from_str(&text).map_err(|it| format!("Bad request: {it}."));
                let answer = request.and_then(|request| self.obey(page, request));
                self.pages.answer(page, answer);
            }
            Message::Upload(view, matter, reply) => drop(reply.send(self.open(view, matter))),
            Message::Download(what, reply) => drop(reply.send(self.download(what))),
            Message::Play(report) => return self.play.hear(report, &mut self.pages),
            Message::Analyse(report) => return self.analyse.hear(report),
            Message::Review(report) => return self.review.hear(report),
            Message::Solve(report) => return self.solve.hear(report, &mut self.pages),
            Message::Quit => {}
        }
        true
    }

    fn obey(&mut self, page: PageId, request: Request) -> Answer<Value> {
        match request {
            Request::Look(view) => self.pages.look(page, view),
            Request::Carry { from, to, ply } => return self.carry(from, to, ply),
            Request::Earlier => {
                return Ok(json!(self.desk.folder().map_or(Vec::new(), |it| self.shelf.list(it))));
            }
            Request::Recall { key, to } => return self.open(to, self.shelf.read(key)?),
            Request::Play(request) => return self.play.obey(request, &mut self.pages),
            Request::Analyse(request) => self.analyse.obey(request)?,
            Request::Review(request) => self.review.obey(request, &mut self.pages)?,
            Request::Solve(request) => self.solve.obey(request)?,
        }
        Ok(Value::Null)
    }

    fn carry(&mut self, from: View, to: View, ply: Option<usize>) -> Answer<Value> {
        let at_ply = |tree: GameTree| {
            let node = tree.main_line().take(ply.unwrap_or(usize::MAX)).last();
            (tree, node.unwrap_or(NodeId::ROOT))
        };
        let (mut tree, node) = match from {
            View::Play => at_ply(self.play.lend(&mut self.pages)?),
            View::Analyse => self.analyse.lend(),
            View::Review => at_ply(self.review.annotated()?),
            View::Solve => self.solve.lend()?,
        };
        match to {
            View::Analyse => {
                let bottom = match from {
                    View::Play => Some(self.play.bottom()),
                    View::Review => self.review.reader(),
                    _ => None,
                };
                self.analyse.turn_to(bottom.unwrap_or(Color::White));
                self.analyse.load(tree, node);
            }
            View::Solve => self.solve.set_up(tree[node].position())?,
            View::Review => return self.open(to, Matter::Game(Box::new(tree))),
            View::Play => {
                let game = tree.game_to(node);
                tree.set_main_line(game.moves());
                return self.open(to, Matter::Game(Box::new(tree)));
            }
        }
        Ok(json!({ "view": to }))
    }

    /// Answers with the view that shows it.
    fn open(&mut self, view: View, matter: Matter) -> Answer<Value> {
        if let Matter::Position(_, Some(warning)) = &matter {
            self.pages.warn(warning);
        }
        let shown = match (view, matter) {
            (_, Matter::Problems(problems)) => self.solve.load(*problems).map(|()| View::Solve)?,
            (View::Play, Matter::Position(position, _)) => {
                self.play.set_up(*position, &mut self.pages).map(|()| view)?
            }
            (View::Play, Matter::Game(tree)) => {
                self.play.load(tree, &mut self.pages).map(|()| view)?
            }
            (View::Review, Matter::Game(tree)) => self.review.load(*tree).map(|()| view)?,
            (_, Matter::Position(position, _)) => {
                self.analyse.set_up(*position);
                View::Analyse
            }
            (_, Matter::Game(tree)) => {
                let end = tree.end();
                self.analyse.load(*tree, end);
                View::Analyse
            }
        };
        Ok(json!({ "view": shown }))
    }

    fn download(&self, what: Download) -> Answer<String> {
        match what {
            Download::Game => Ok(self.play.pgn()),
            Download::Analysis => Ok(self.analyse.pgn()),
            Download::Review => self.review.annotated().map(|tree| tree.to_string()),
            Download::Report => self.review.report(),
            Download::Puzzles => self.review.puzzles(),
        }
    }

    /// Each view starts or stops its work, and is saved before it is shown.
    fn settle(&mut self, now: Instant) {
        let Self { pages, desk, play, analyse, review, solve, .. } = self;
        if let Some((game, verdicts)) = review.hand_on() {
            play.take_review(&game, verdicts);
        }
        play.settle(pages, now);
        let (options, notation) = (play.options(), play.notation());
        analyse.keep(desk, pages, Some(now));
        analyse.settle(options, notation, pages, now);
        review.settle(options, notation, desk, pages, now);
        solve.settle(options, desk, pages, now);
        pages.flush();
    }
}
