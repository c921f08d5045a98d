//! The Play view: a face of the session, over the same saved game and record as `play`.

mod request;
mod settings;
mod show;
mod tell;

use std::io;
use std::path::Path;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use reedswitch_chess::{Color, Game, GameTree, Position};
use reedswitch_engine::{Engine, Level, Options, Runner, Setting};
use reedswitch_review::Review;
use reedswitch_session::{Arbiter, Background, Command, Report, Session, Sides};
use reedswitch_store::Store;

use super::hub::Message;
use super::pages::Pages;
use super::request::View;
use super::{Answer, scene};
pub(super) use request::Request;
use show::Thoughts;

/// Self-play shows each move for at least this long.
const WATCHABLE: Duration = Duration::from_millis(400);

pub(super) struct Play {
    session: Session,
    store: Store,
    thoughts: Thoughts,
    /// No page shows the game, so it waits.
    is_held: bool,
    /// In self-play, when the next search may start.
    resting_until: Option<Instant>,
    shown_revision: Option<u64>,
}

impl Play {
    /// Takes up the saved game, or begins one.
    pub(super) fn open(
        engine: Engine,
        sender: Sender<Message>,
        pages: &mut Pages,
    ) -> io::Result<Self> {
        let thinker = Background::new(Runner::new(engine)?, sender);
        let session = Session::new(thinker, Arbiter::Session, &[Setting::ponder(true)]);
        let (store, news) = Store::open_to_resume().map_or_else(|_| Store::open(), |it| (it, None));
        tell::relay(news, pages);
        let (thoughts, resting_until, shown_revision) = Default::default();
        let mut play =
            Self { session, store, thoughts, is_held: false, resting_until, shown_revision };
        play.begin(pages).map_err(io::Error::other)?;
        pages.set("catalogue", &settings::catalogue());
        Ok(play)
    }

    fn begin(&mut self, pages: &mut Pages) -> Answer {
        let asked = self.options().clone();
        if let Some(state) = self.store.waiting().cloned() {
            self.order(Command::Resume(Box::new(state)), pages)?;
            self.store.note_resumed();
            return asked
                .chosen()
                .iter()
                .try_for_each(|it| self.order(Command::Set(it.clone()), pages));
        }
        self.order(Command::Open(Position::default()), pages)?;
        // Few who simply move a piece on their first visit would want the engine's full strength.
        if asked.level() == Level::Off && asked.elo_limit().is_none() {
            self.order(Command::Level("auto".parse()?), pages)?;
        }
        Ok(())
    }

    pub(super) fn folder(&self) -> Option<&Path> {
        self.store.path()
    }

    pub(super) fn options(&self) -> &Options {
        self.session.options()
    }

    pub(super) fn notation(&self) -> &'static str {
        self.session.preferences().get("notation")
    }

    pub(super) fn bottom(&self) -> Color {
        self.session.preferences().bottom()
    }

    pub(super) fn pgn(&self) -> String {
        reedswitch_store::pgn_text(&self.session.state(Instant::now()))
    }

    /// The game for another view, where the person gets help with it.
    pub(super) fn lend(&mut self, pages: &mut Pages) -> Answer<GameTree> {
        if self.session.ending().is_none() && !self.session.game().moves().is_empty() {
            self.order(Command::NoteHelp, pages)?;
        }
        let today = chrono::Local::now().format("%Y.%m.%d").to_string();
        Ok(self.session.state(Instant::now()).pgn(&today))
    }

    /// If the review is of this game, its notes are saved with it from now on.
    pub(super) fn take_review(&mut self, game: &Game, review: &Review) {
        if self.session.state(Instant::now()).game() == game {
            self.session.take_review(review, None);
        }
    }

    pub(super) fn set_up(&mut self, position: Position, pages: &mut Pages) -> Answer {
        self.replace_game(Command::SetUp(position), pages)
    }

    pub(super) fn load(&mut self, tree: Box<GameTree>, pages: &mut Pages) -> Answer {
        self.replace_game(Command::Load(tree), pages)
    }

    fn order(&mut self, command: Command, pages: &mut Pages) -> Answer {
        let events = self.session.obey(command, Instant::now()).map_err(|it| tell::explain(&it))?;
        self.tell(events, pages);
        Ok(())
    }

    /// Gives a command that puts another game on the board, once this one is on the shelf.
    fn replace_game(&mut self, command: Command, pages: &mut Pages) -> Answer {
        let state = self.session.state(Instant::now());
        match self.store.shelve(&state) {
            Ok(news) => tell::relay(news, pages),
            // Without a folder no game is kept, as the person has been told.
            Err(_) if self.folder().is_none() => {}
            Err(cause) => {
                return Err(scene::sentence(format!(
                    "this game stays, as it cannot be kept: {cause}"
                )));
            }
        }
        self.order(command, pages)?;
        (self.thoughts, self.is_held) = (Thoughts::default(), false);
        Ok(())
    }

    /// Tells whether the report has changed the game.
    pub(super) fn hear(&mut self, report: Report, pages: &mut Pages) -> bool {
        let (revision, was_advising) = (self.session.revision(), self.session.is_advising());
        let events = self.session.hear(report, Instant::now());
        self.tell(events, pages);
        self.session.revision() != revision || self.session.is_advising() != was_advising
    }

    fn rest_after_move(&mut self, thought_for: Duration) {
        let rest =
            WATCHABLE.checked_sub(thought_for).filter(|_| self.session.sides() == Sides::Both);
        self.resting_until = rest.map(|rest| Instant::now() + rest);
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        self.resting_until.or(self.session.deadline())
    }

    pub(super) fn settle(&mut self, pages: &mut Pages, now: Instant) {
        let is_held = !pages.is_watched(View::Play, now);
        if std::mem::replace(&mut self.is_held, is_held) != is_held {
            self.order(Command::Hold(is_held), pages).unwrap_or_else(|cause| pages.warn(cause));
        }
        self.resting_until.take_if(|until| *until <= now);
        if self.resting_until.is_none() {
            let events = self.session.advance(now);
            self.tell(events, pages);
        }
        tell::relay(self.store.keep(&mut self.session, now), pages);
        if self.shown_revision.replace(self.session.revision()) != Some(self.session.revision()) {
            pages.set("moves", &self.show_moves());
            pages.set("settings", &settings::values(&self.session));
        }
        pages.set("game", &self.show_game());
        pages.set("clocks", &self.show_clocks(now));
        pages.set("thoughts", &self.show_thoughts());
    }

    pub(super) fn close(mut self) {
        for news in self.store.keep_for_good(&mut self.session, Instant::now()) {
            if let reedswitch_store::News::NotSaved(cause) = news {
                log::warn!("the game cannot be saved: {cause}");
            }
        }
        self.session.close();
    }
}
