//! Saving, shelving and resuming the game, and what the person is told of that.

use std::path::Path;
use std::time::Instant;

use reedswitch_session::{Command, words};
use reedswitch_store::{News, Store};

use crate::question::Reply;
use crate::thinking::Thoughts;
use crate::{Answer, Terminal};

/// The form with `~` keeps a message on one line.
fn shorten(path: &Path) -> String {
    let home = std::env::home_dir().filter(|_| cfg!(unix));
    let short = home.and_then(|home| Some(Path::new("~").join(path.strip_prefix(home).ok()?)));
    short.as_deref().unwrap_or(path).display().to_string()
}

impl Terminal {
    pub(crate) fn relay(&mut self, news: impl IntoIterator<Item = News>) {
        for item in news {
            match item {
                News::Shelved(path) => {
                    self.view.say(&format!("The last game is kept in {}", shorten(&path)));
                }
                News::SetAside { cause, path } => {
                    self.view.refuse(&format!("{cause}. It is now {}", path.display()));
                }
                News::NotResumable(cause) => {
                    self.view.refuse(&format!("This game cannot be resumed later: {cause}."));
                }
                News::NotSaved(cause) => {
                    self.view.refuse(&format!("The game cannot be saved for --resume: {cause}."));
                }
                News::Rated(rating) => self.view.say(&format!("Your rating is now {rating}.")),
                News::RecordMended { cause, path, games } => {
                    let (path, games) = (path.display(), words::count(games, "game"));
                    self.view.refuse(&format!("{cause}. It is kept as {path}"));
                    self.view
                        .say(&format!("Your record goes on with the {games} that it could read."));
                }
                News::NoRecord(cause) => {
                    self.view.refuse(&format!("Your results cannot be recorded: {cause}."));
                }
                _ => {}
            }
        }
    }

    /// Trouble with the folder is an error only if the last run's game is needed.
    pub(crate) fn open_store(&mut self, needs_game: bool) -> Answer {
        let news;
        (self.store, news) = if needs_game {
            (Store::open_to_resume().map_err(|cause| format!("cannot resume: {cause}"))?, None)
        } else {
            Store::open()
        };
        self.relay(news);
        self.recall();
        Ok(())
    }

    pub(crate) fn recall(&mut self) {
        let news = self.store.recall(&mut self.session, Instant::now());
        self.relay(news);
    }

    pub(crate) fn mention_waiting_game(&mut self) {
        if let Some(state) = self.store.waiting().filter(|state| state.ending().is_none()) {
            let number = state.game().position().fullmove_number();
            self.view
                .stress(&format!("Your last game stands at move {number}: 'resume' continues it."));
        }
    }

    /// Brings back the last run's game, with its clocks and settings.
    pub(crate) fn resume(&mut self) -> Answer {
        let gone = "No game is waiting. 'load last' brings back the one before this.";
        let state = self.store.waiting().cloned().ok_or(gone)?;
        self.replace_game(Command::Resume(Box::new(state)))?;
        self.store.note_resumed();
        let played = words::count(self.session.game().moves().len().div_ceil(2), "move");
        let (level, sides) = (self.session.describe_level(), self.sides_text());
        self.view.say(&format!("Resumed after {played}. {level}. {sides}"));
        Ok(())
    }

    /// Gives a command that puts another game on the board, once this one is on the shelf.
    pub(crate) fn replace_game(&mut self, command: Command) -> Answer {
        match self.store.shelve(&self.session.state(Instant::now())) {
            Ok(news) => self.relay(news),
            Err(cause) => {
                let question = format!("This game cannot be kept: {cause}. Drop it? (yes or no)");
                self.question.ask(question, &[Reply::Yes])?;
            }
        }
        self.order(command)?;
        (self.editor, self.thoughts, self.saved) = (None, Thoughts::default(), None);
        Ok(())
    }

    pub(crate) fn keep(&mut self) {
        let news = self.store.keep(&mut self.session, Instant::now());
        self.relay(news);
    }

    pub(crate) fn keep_for_good(&mut self) {
        let now = Instant::now();
        let news = self.store.keep_for_good(&mut self.session, now);
        self.relay(news);
        let is_unfinished =
            self.session.state(now).is_worth_keeping() && self.session.ending().is_none();
        if is_unfinished && self.store.is_resumable() {
            self.view.say("'reedswitch play --resume' continues this game.");
        }
    }
}
