//! Engines that take a position each, and whose results come out in the order of the positions.

use std::collections::BTreeMap;
use std::process;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use anyhow::Context;
use indicatif::ProgressBar;
use reedswitch_chess::{Epd, Game};
use reedswitch_engine::{Decision, Engine, Event, Limits, Line, Listener, Runner, Setting};

/// What was found in one position.
pub(super) struct Analysis {
    pub(super) epd: Epd,
    /// Best first. Where the game is over there is one, without moves.
    pub(super) lines: Vec<Line>,
    /// It ran to its limit, and was not stopped by Ctrl-C.
    pub(super) is_whole: bool,
}

enum News {
    Done { runner: usize, index: usize, analysis: Box<Analysis> },
    Interrupted,
}

/// Keeps the latest line of each rank.
struct Scribe {
    runner: usize,
    index: usize,
    analysis: Box<Analysis>,
    news: Sender<News>,
    progress: ProgressBar,
}

impl Listener for Scribe {
    fn hear(&mut self, event: Event) {
        let Analysis { epd, lines, .. } = &mut *self.analysis;
        match event {
            Event::Line(line) => {
                // Level B5 reports each move once, at the rank that it has so far.
                lines.retain(|old| old.moves.first() != line.moves.first());
                lines.insert(lines.len().min(line.rank - 1), line.clone());
                if line.rank == 1 && !self.progress.is_hidden() {
                    let start = epd.position.san_line(&line.moves[..line.moves.len().min(6)]);
                    let (number, Line { depth, score, .. }) = (self.index + 1, line);
                    self.progress
                        .set_message(format!("position {number}, depth {depth}: {score} {start}"));
                }
            }
            Event::Notice(text) => self.progress.suspend(|| log::warn!("{text}")),
            Event::Examining { .. } => {}
        }
    }

    fn decided(self, _: Decision) {
        let Self { runner, index, analysis, news, .. } = self;
        drop(news.send(News::Done { runner, index, analysis }));
    }
}

pub(super) struct Crew(Vec<Runner>);

impl Crew {
    pub(super) fn new(settings: &[Setting], size: usize) -> anyhow::Result<Self> {
        let first = Engine::new(settings)?;
        // What the first has refused need not be refused again.
        let accepted = first.options().chosen().to_vec();
        let others = (1..size).map(|_| Engine::new(&accepted));
        let start = |engine: Result<_, _>| Runner::new(engine?).context("cannot start a thread");
        [Ok(first)].into_iter().chain(others).map(start).collect::<Result<_, _>>().map(Self)
    }

    /// Changes an option of the first engine.
    pub(super) fn set(&self, setting: &Setting) -> anyhow::Result<()> {
        let setting = setting.clone();
        self.0[0].ask(move |engine| engine.set(&setting)).context("the engine has failed")??;
        Ok(())
    }

    /// Searches each position from a fresh start, so that none depends on another. It tells whether
    /// it came to the end without Ctrl-C.
    pub(super) fn analyse(
        &self,
        positions: impl Iterator<Item = Epd>,
        limits: &Limits,
        mut deliver: impl FnMut(Analysis),
    ) -> bool {
        let ((sender, news), progress) = (mpsc::channel(), ProgressBar::new_spinner());
        progress.enable_steady_tick(Duration::from_millis(100));
        listen_for_interrupt(sender.clone());
        let mut positions = positions.enumerate();
        let mut start = |runner: usize| {
            let Some((index, epd)) = positions.next() else { return 0 };
            let game = Game::new(epd.position);
            let analysis = Box::new(Analysis { epd, lines: Vec::new(), is_whole: false });
            let (news, progress) = (sender.clone(), progress.clone());
            let engine = &self.0[runner];
            // The clock of a search starts when it is asked for.
            engine.ask(Engine::new_game);
            engine.go(game, limits.clone(), Scribe { runner, index, analysis, news, progress });
            1
        };

        let wanted_lines = self.0[0].options().multi_pv();
        let mut running: usize = (0..self.0.len()).map(&mut start).sum();
        let (mut early, mut due, mut is_whole) = (BTreeMap::new(), 0, true);
        while running > 0 {
            let Ok(News::Done { runner, index, mut analysis }) = news.recv() else {
                self.0.iter().for_each(Runner::stop);
                is_whole = false;
                continue;
            };
            analysis.lines.truncate(wanted_lines);
            analysis.is_whole = is_whole;
            early.insert(index, analysis);
            while let Some(analysis) = early.remove(&due) {
                progress.suspend(|| deliver(*analysis));
                due += 1;
            }
            running = running - 1 + if is_whole { start(runner) } else { 0 };
        }
        progress.finish_and_clear();
        is_whole
    }
}

/// A second Ctrl-C ends the program, which may be waiting for its input.
fn listen_for_interrupt(news: Sender<News>) {
    const INTERRUPTED_STATUS: i32 = 130;
    let was_interrupted = AtomicBool::new(false);
    let _ = ctrlc::set_handler(move || {
        if was_interrupted.swap(true, Relaxed) {
            process::exit(INTERRUPTED_STATUS);
        }
        drop(news.send(News::Interrupted));
    });
}
