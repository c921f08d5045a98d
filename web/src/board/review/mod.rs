//! The Review view: one game's report, which fills in as it is computed, and second tries.

mod trial;

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use reedswitch_chess::{Color, Game, GameTree};
use reedswitch_engine::Options;
use reedswitch_review::{Effort, MoveReview, Progress, Puzzle, Review as Verdicts, Reviewer};
use reedswitch_session::Drill;
use serde::Deserialize;
use serde_json::{Value, json};

use super::desk::Desk;
use super::hub::Message;
use super::job::{Job, JobId, Work};
use super::pages::Pages;
use super::request::View;
use super::{Answer, machine, scene};
use crate::report;
use trial::Trial;

const NAME: &str = "review";
/// One game has no work for more.
const MOST_THREADS: usize = 8;
/// A draft is a whole report, which the page draws anew.
const DRAFT_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Request {
    /// Begins the second tries, at the move that has this many before it if that is a mistake.
    Retry(Option<usize>),
    Trial(trial::Request),
}

pub(super) struct Report(JobId, Outcome);

enum Outcome {
    /// With the share of the work that is done, which is 1 only for the last.
    Verdicts(Verdicts, f64),
    Puzzles(Vec<Puzzle>),
    Tried(Box<MoveReview>),
}

#[derive(Default)]
struct Subject {
    tree: GameTree,
    /// Made when it is first needed, and kept for second tries.
    reviewer: Option<Arc<Reviewer>>,
    reviewing: Work,
    verdicts: Option<Verdicts>,
    share: f64,
    puzzles: Option<Vec<Puzzle>>,
    trial: Option<Trial>,
    is_saved: bool,
    is_shown: bool,
    /// The finished verdicts have been offered to the game in Play.
    is_handed_on: bool,
}

pub(super) struct Review {
    sender: Sender<Message>,
    subject: Option<Subject>,
    /// Tells a page a new game from a newer draft.
    games_opened: u64,
}

impl Review {
    pub(super) fn open(desk: &Desk, sender: Sender<Message>, pages: &mut Pages) -> Self {
        let read = |pgn: String| pgn.parse::<GameTree>().map_err(|error| error.to_string());
        let subject = desk.read(NAME, pages, read).map(|tree| Subject {
            tree,
            reviewing: Work::Wanted,
            is_saved: true,
            ..Subject::default()
        });
        Self { sender, subject, games_opened: 0 }
    }

    pub(super) fn load(&mut self, tree: GameTree) -> Answer {
        if tree.main_line().next().is_none() {
            return Err("The game has no moves to review.".to_owned());
        }
        // The verdicts rest on the moves alone.
        if let Some(same) = self.subject.as_mut().filter(|it| it.tree.game() == tree.game()) {
            (same.tree, same.is_saved, same.is_shown) = (tree, false, false);
            (same.trial, same.is_handed_on) = (None, false);
        } else {
            self.subject = Some(Subject { tree, reviewing: Work::Wanted, ..Subject::default() });
            self.games_opened += 1;
        }
        Ok(())
    }

    pub(super) fn reader(&self) -> Option<Color> {
        self.subject.as_ref()?.reader()
    }

    fn finished(&self) -> Answer<(&Subject, &Verdicts)> {
        let subject = self.subject.as_ref().ok_or("No game is being reviewed.")?;
        let verdicts = subject.verdicts.as_ref().filter(|_| subject.share >= 1.0);
        Ok((subject, verdicts.ok_or("The review is not finished yet.")?))
    }

    pub(super) fn annotated(&self) -> Answer<GameTree> {
        let (subject, verdicts) = self.finished()?;
        let mut tree = subject.tree.clone();
        verdicts.annotate(&mut tree);
        Ok(tree)
    }

    pub(super) fn report(&self) -> Answer<String> {
        let ((subject, verdicts), mut html) = (self.finished()?, Vec::new());
        report::begin(&mut html)
            .and_then(|()| report::add_game(&mut html, 1, &subject.tree, verdicts, None))
            .and_then(|()| report::end(&mut html, None))
            .map_err(scene::sentence)?;
        String::from_utf8(html).map_err(scene::sentence)
    }

    pub(super) fn puzzles(&self) -> Answer<String> {
        let (subject, _) = self.finished()?;
        match subject.puzzles.as_deref() {
            None => Err("The puzzles are still being checked.".to_owned()),
            Some([]) => Err("No mistake of this game had one clear answer.".to_owned()),
            Some(all) => Ok(all.iter().map(|puzzle| puzzle.epd(&subject.tree, 1) + "\n").collect()),
        }
    }

    /// The game and its verdicts, once, when they are final.
    pub(super) fn hand_on(&mut self) -> Option<(Game, &Verdicts)> {
        let subject = self.subject.as_mut().filter(|it| it.share >= 1.0 && !it.is_handed_on)?;
        subject.is_handed_on = true;
        Some((subject.tree.game(), subject.verdicts.as_ref()?))
    }

    pub(super) fn obey(&mut self, request: Request, pages: &mut Pages) -> Answer {
        self.finished()?;
        let Some(subject) = &mut self.subject else { return Ok(()) };
        match request {
            Request::Retry(ply) => {
                let drill = subject.drill().ok_or("There is no mistake to try again.")?;
                subject.trial = Some(Trial::new(drill, ply));
            }
            Request::Trial(request) => {
                let trial = subject.trial.as_mut().ok_or("No move is being tried again.")?;
                if !trial.obey(request)? {
                    trial.sum_up().into_iter().for_each(|text| pages.say(text));
                    subject.trial = None;
                }
            }
        }
        Ok(())
    }

    /// Tells whether it is news.
    pub(super) fn hear(&mut self, Report(id, outcome): Report) -> bool {
        let Some(subject) = &mut self.subject else { return false };
        match (outcome, &mut subject.trial) {
            (Outcome::Verdicts(verdicts, share), _) if subject.reviewing.is(id) => {
                // Begun anew for its puzzles, it has nothing to add to a finished review.
                if subject.share < 1.0 {
                    (subject.verdicts, subject.share, subject.is_shown) =
                        (Some(verdicts), share, false);
                }
            }
            (Outcome::Puzzles(puzzles), _) if subject.reviewing.is(id) => {
                (subject.puzzles, subject.reviewing) = (Some(puzzles), Work::Idle);
            }
            (Outcome::Tried(judged), Some(trial)) if trial.attempt.judging.is(id) => {
                trial.mark(*judged);
            }
            _ => return false,
        }
        true
    }

    pub(super) fn settle(
        &mut self,
        options: &Options,
        notation: &str,
        desk: &mut Desk,
        pages: &mut Pages,
        now: Instant,
    ) {
        let Some(subject) = &mut self.subject else { return pages.set("review", &Value::Null) };
        if !std::mem::replace(&mut subject.is_saved, true) {
            desk.write(NAME, &subject.tree.to_string(), pages);
        }
        let is_watched = pages.is_watched(View::Review, now);
        subject.work(is_watched, options, &self.sender, pages);
        if is_watched {
            if !std::mem::replace(&mut subject.is_shown, true) {
                pages.set("review", &subject.show(self.games_opened));
            }
            pages.set("trial", &subject.trial.as_ref().map(|it| it.show(notation)).into());
        }
    }
}

impl Subject {
    fn work(
        &mut self,
        is_watched: bool,
        options: &Options,
        hub: &Sender<Message>,
        pages: &mut Pages,
    ) {
        let Self { tree, reviewer, reviewing, trial, .. } = self;
        let mut equipment = || -> Answer<_> {
            // Each thread would take all of `Hash`.
            let mut settings = options.chosen().to_vec();
            settings.retain(|setting| setting.name() != "Hash");
            let threads = machine::threads(options).min(MOST_THREADS);
            let made = || Reviewer::new(&settings, threads).map(Arc::new);
            let ready = reviewer.take().map_or_else(made, Ok).map_err(scene::sentence)?;
            let hub = hub.clone();
            let send = move |id, outcome| drop(hub.send(Message::Review(Report(id, outcome))));
            Ok((Arc::clone(reviewer.insert(ready)), tree.game(), send))
        };
        reviewing.settle(is_watched, pages, || {
            let (reviewer, game, send) = equipment()?;
            Job::start(move |id, stop| {
                let mut due = Instant::now();
                let mut listener = |progress: &Progress| {
                    if Instant::now() >= due {
                        send(id, Outcome::Verdicts(progress.draft(), progress.share().min(0.99)));
                        due = Instant::now() + DRAFT_INTERVAL;
                    }
                };
                let effort = Effort::default();
                let Some(verdicts) = reviewer.review(&game, effort, stop, &mut listener) else {
                    return;
                };
                send(id, Outcome::Verdicts(verdicts.clone(), 1.0));
                if let Some(puzzles) = reviewer.puzzles(&verdicts.moves, effort, stop) {
                    send(id, Outcome::Puzzles(puzzles));
                }
            })
        });
        let Some(Trial { drill, attempt, .. }) = trial else { return };
        let Some(mv) = attempt.mv else { return };
        attempt.judging.settle(is_watched, pages, || {
            let ((reviewer, game, send), original) = (equipment()?, drill.mistake().clone());
            Job::start(move |id, stop| {
                if let Some(judged) =
                    reviewer.attempt(&game, &original, mv, Effort::default(), stop)
                {
                    send(id, Outcome::Tried(Box::new(judged)));
                }
            })
        });
    }

    /// The person's side, in a game against this engine.
    fn reader(&self) -> Option<Color> {
        let is_ours = |side: Color| {
            self.tree.tag(&side.to_string()).is_some_and(|it| it.starts_with("Reedswitch"))
        };
        Color::ALL.into_iter().find(|&side| !is_ours(side) && is_ours(!side))
    }

    fn drill(&self) -> Option<Drill> {
        let verdicts = self.verdicts.as_ref().filter(|_| self.share >= 1.0)?;
        Drill::new(self.tree.game(), verdicts, self.reader())
    }

    fn show(&self, number: u64) -> Value {
        json!({
            "number": number,
            "title": scene::title_of(&self.tree),
            "player": self.reader().map(scene::color),
            "share": self.share,
            "hasMistakes": self.drill().is_some(),
            "game": self.verdicts.as_ref().map(|verdicts| report::game_json(&self.tree, verdicts)),
        })
    }
}
