//! `review`: how the game was played, and its mistakes to try again.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};
use std::thread::{self, JoinHandle};

use reedswitch_chess::{Color, Game, Move};
use reedswitch_review::{Effort, Progress, Review, Reviewer, Summary, Verdict};
use reedswitch_session::{Command, Drill, read_color, words};

use crate::obey::{explain, misuse};
use crate::thinking::Thoughts;
use crate::{Answer, Terminal};

/// One game has no work for more.
const MOST_THREADS: usize = 8;
/// This many plies show why a move is good or bad.
const PROOF_PLIES: usize = 5;
const ADVICE: &str = "'hint' helps, 'next' shows the answer and 'done' ends the review.";

/// These work in a review as at any other time.
const ASIDE: [&str; 8] = ["board", "flip", "fen", "history", "record", "save", "set", "quit"];
/// These end it first.
const LEAVING: [&str; 7] = ["new", "reset", "load", "resume", "setup", "goto", "review"];

pub(crate) enum Reviewing {
    Judging(Judging),
    Drilling(Box<Drill>, Reviewer),
}

/// The game is being judged on other threads, which end once this is dropped.
pub(crate) struct Judging {
    side: Option<Color>,
    watch: Arc<Watch>,
    thread: Option<JoinHandle<(Option<Review>, Reviewer)>>,
}

#[derive(Default)]
struct Watch {
    percent: AtomicU8,
    stop: AtomicBool,
}

impl Judging {
    fn start(reviewer: Reviewer, game: Game, side: Option<Color>) -> Result<Self, String> {
        let watch = Arc::new(Watch::default());
        let theirs = Arc::clone(&watch);
        let work = move || {
            let mut tell =
                |it: &Progress| theirs.percent.store((100.0 * it.share()) as u8, Relaxed);
            (reviewer.review(&game, Effort::default(), &theirs.stop, &mut tell), reviewer)
        };
        let thread = thread::Builder::new().name("review".to_owned()).spawn(work);
        let thread = thread.map_err(|error| format!("The review cannot start: {error}."))?;
        Ok(Self { side, watch, thread: Some(thread) })
    }
}

impl Drop for Judging {
    fn drop(&mut self) {
        self.watch.stop.store(true, Relaxed);
    }
}

impl Reviewing {
    pub(crate) fn status(&self) -> String {
        match self {
            Self::Judging(judging) => {
                format!("Reviewing, {}%; Ctrl-C stops it", judging.watch.percent.load(Relaxed))
            }
            Self::Drilling(drill, _) => {
                let (number, all) = drill.place();
                let task = if drill.is_answered() { "Enter goes on" } else { "find a better move" };
                format!("Mistake {number} of {all}; {task}")
            }
        }
    }
}

fn sum_up(color: Color, summary: &Summary) -> Option<String> {
    let count = |verdict, noun| words::count(summary.count(verdict) as usize, noun);
    Some(format!(
        "{color}: accuracy {:.0}%, {}, {}, {}.",
        summary.accuracy()?,
        count(Verdict::Inaccuracy, "inaccuracy"),
        count(Verdict::Mistake, "mistake"),
        count(Verdict::Blunder, "blunder"),
    ))
}

impl Terminal {
    pub(crate) fn is_judging(&self) -> bool {
        matches!(self.reviewing, Some(Reviewing::Judging(_)))
    }

    pub(crate) fn drill(&self) -> Option<&Drill> {
        if let Some(Reviewing::Drilling(drill, _)) = &self.reviewing { Some(drill) } else { None }
    }

    pub(crate) fn review(&mut self, side: &str) -> Answer {
        let color = read_color(side);
        if color.is_none() && !side.is_empty() {
            return Err(misuse("review"));
        }
        // Each thread would take all of `Hash`.
        let mut settings = self.session.options().chosen().to_vec();
        settings.retain(|setting| setting.name() != "Hash");
        let threads = thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS);
        let reviewer = Reviewer::new(&settings, threads).map_err(|error| format!("{error}."))?;
        let game = self.session.begin_review().map_err(|why| explain(&why))?;
        self.thoughts = Thoughts::default();
        match Judging::start(reviewer, game, color) {
            Ok(judging) => self.reviewing = Some(Reviewing::Judging(judging)),
            Err(cause) => return self.order(Command::Hold(false)).and(Err(cause)),
        }
        Ok(())
    }

    /// Shows the review if it has just been finished, and asks about its first mistake.
    pub(crate) fn collect_review(&mut self) -> Answer {
        let Some(Reviewing::Judging(judging)) = &mut self.reviewing else { return Ok(()) };
        let Some(thread) = judging.thread.take_if(|it| it.is_finished()) else { return Ok(()) };
        let side = judging.side;
        let Ok((Some(review), reviewer)) = thread.join() else { return self.end_review() };
        self.view.say_all(Color::ALL.into_iter().filter_map(|it| sum_up(it, &review.summary(it))));
        let Some(drill) = self.session.take_review(&review, side) else {
            self.view.say("There is no mistake to try again.");
            return self.end_review();
        };
        self.reviewing = Some(Reviewing::Drilling(Box::new(drill), reviewer));
        self.pose();
        self.view.say(ADVICE);
        Ok(())
    }

    pub(crate) fn end_review(&mut self) -> Answer {
        let text = match self.drill().map(Drill::score) {
            Some((found, all @ 1..)) => {
                format!("You put right {found} of {}. ", words::count(all, "mistake"))
            }
            _ => String::new(),
        };
        let text = match self.reviewing.take() {
            None => return Ok(()),
            Some(Reviewing::Judging(Judging { thread: Some(_), .. })) => {
                "The review is broken off.".to_owned()
            }
            Some(_) => text + "'save FILE' keeps the game with the review's notes.",
        };
        self.view.say(&text);
        self.order(Command::Hold(false))
    }

    /// Obeys a line in a review; none if it is to be obeyed as usual. `name` is its command.
    pub(crate) fn obey_in_review(&mut self, name: Option<&str>, text: &str) -> Option<Answer> {
        let is_answered = self.drill()?.is_answered();
        Some(match name {
            Some(name) if ASIDE.contains(&name) => return None,
            Some(name) if LEAVING.contains(&name) => return self.end_review().err().map(Err),
            Some("next") if is_answered => self.next_mistake(),
            Some("next") => {
                self.reveal();
                Ok(())
            }
            None if ["done", "cancel"].contains(&text.to_lowercase().as_str()) => self.end_review(),
            _ if is_answered => Err("'next' goes on, and 'done' ends the review.".to_owned()),
            Some("hint") => self.give_clue(),
            Some(_) => Err(format!("Type a better move. {ADVICE}")),
            None => self.read_move(text).and_then(|mv| self.try_again(mv)),
        })
    }

    /// What Enter does, once a mistake has its answer.
    pub(crate) fn next_mistake(&mut self) -> Answer {
        if let Some(Reviewing::Drilling(drill, _)) = &mut self.reviewing
            && drill.is_answered()
        {
            if !drill.go_on() {
                return self.end_review();
            }
            self.pose();
        }
        Ok(())
    }

    fn pose(&mut self) {
        self.show_board_if_wanted();
        let Some(drill) = self.drill() else { return };
        let (number, all) = drill.place();
        let fault = words::verdict(drill.mistake(), self.preference("notation"));
        self.view.stress(&format!("Mistake {number} of {all}: {fault} Find a better move."));
    }

    fn give_clue(&mut self) -> Answer {
        let square = self.drill().and_then(Drill::clue).ok_or("The computer has no idea.")?;
        let man = self.on_show().position().to_setup().board[square];
        self.view.say_all(man.map(|man| format!("Hint: move the {} on {square}.", man.kind)));
        Ok(())
    }

    /// One search, which is too short to need a thread.
    fn try_again(&mut self, mv: Move) -> Answer {
        let Some(Reviewing::Drilling(drill, reviewer)) = &mut self.reviewing else { return Ok(()) };
        let (effort, never) = (Effort::default(), AtomicBool::new(false));
        let tried = reviewer.attempt(drill.game(), drill.mistake(), mv, effort, &never);
        let tried = tried.ok_or("That move could not be judged.")?;
        let is_good = drill.mark(&tried);
        let mut text = words::verdict(&tried, self.preference("notation"));
        if let line @ [_, _, ..] = &tried.played.line[..] {
            let line = self.spell_line(&tried.position, &line[..line.len().min(PROOF_PLIES)]);
            text = format!("{text} It expects {line}.");
        }
        is_good.then(|| self.show_answer(&text)).ok_or(text + " Try again.")
    }

    fn reveal(&mut self) {
        let Some(Reviewing::Drilling(drill, _)) = &mut self.reviewing else { return };
        let (position, line) = (drill.mistake().position, drill.reveal().to_vec());
        self.show_answer(&format!("Best was {}.", self.spell_line(&position, &line)));
    }

    fn show_answer(&mut self, text: &str) {
        // On a screen the status line tells the way on.
        let way_on = if self.view.is_screen() { "" } else { " 'next' goes on." };
        self.view.stress(&format!("{text}{way_on}"));
    }
}
