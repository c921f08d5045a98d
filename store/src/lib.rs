//! Never losing a game. The faces of a [`Session`] share one folder, so a game begun in one goes on
//! in another, with its clocks, options and preferences, and all add to one record of results.
//!
//! A face calls [`Store::keep`] whenever it has let the session advance, and before it shows a move.
//! It calls [`Store::shelve`] before any command that puts another game on the board.

mod folder;
mod record;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use reedswitch_session::{Entry, Rating, Session, State, Thinker};

use folder::{Folder, write_whole};

/// A countdown is saved this often between moves.
const COUNTDOWN_INTERVAL: Duration = Duration::from_secs(2);

fn today() -> String {
    chrono::Local::now().format("%Y.%m.%d").to_string()
}

/// A game as the text of a PGN file, dated today unless it has tags of its own.
pub fn pgn_text(state: &State) -> String {
    state.pgn(&today()).to_string()
}

/// What a person should know about the folder.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum News {
    /// An earlier game is now in this PGN file.
    Shelved(PathBuf),
    /// The saved game could not be read, and has been moved out of the way.
    SetAside {
        /// What was wrong with it.
        cause: String,
        /// Where it is now.
        path: PathBuf,
    },
    /// Why no game of this run can be resumed later.
    NotResumable(String),
    /// Why the game was not saved. It is told once, until a save has worked again.
    NotSaved(String),
    /// A game has gone into the record, and has made the person's rating this.
    Rated(Rating),
    /// The record was damaged, and goes on with the games that could be read.
    RecordMended {
        /// What was wrong with it.
        cause: String,
        /// Where the damaged file is kept.
        path: PathBuf,
        /// How many those are.
        games: usize,
    },
    /// Why the record cannot be used. It is told once, until it can.
    NoRecord(String),
}

/// The folder as one running program has it. The first program keeps its game in `game.state`, and
/// any other keeps its own on the shelf.
#[derive(Default)]
pub struct Store {
    folder: Option<Folder>,
    /// The game of the last run. It stays in the state file until this run has one of its own.
    waiting: Option<State>,
    /// It has left the state file for the shelf, and can still be resumed.
    is_waiting_shelved: bool,
    /// The session's revision at the last save, and its time.
    saved: Option<(u64, Instant)>,
    has_failed: bool,
    /// This game's place on the shelf, while another program has the state file.
    spare: Option<PathBuf>,
    /// The games that the record has yet to take.
    unrecorded: Vec<Entry>,
    record_has_failed: bool,
}

impl Store {
    /// Opens the folder for a new game, which can be played whatever the trouble.
    pub fn open() -> (Self, Option<News>) {
        let mut store = Self::default();
        let news = match store.find_saved_game() {
            Ok(state) => {
                store.waiting = state.filter(State::is_worth_keeping);
                None
            }
            Err(cause) => Some(store.make_room(cause)),
        };
        (store, news)
    }

    /// Opens the folder for its [`waiting`](Self::waiting) game, or tells why there is none.
    pub fn open_to_resume() -> Result<Self, String> {
        let mut store = Self::default();
        store.waiting = Some(store.find_saved_game()?.ok_or("no game has been saved yet")?);
        Ok(store)
    }

    fn find_saved_game(&mut self) -> Result<Option<State>, String> {
        let folder = self.folder.insert(Folder::open()?);
        if folder.is_taken() {
            return Err("another 'reedswitch play' or 'reedswitch board' is running".to_owned());
        }
        let text = folder.read_state().map_err(|error| error.to_string());
        let state = text.and_then(|text| text.as_deref().map(str::parse).transpose());
        state.map_err(|cause| format!("{}: {cause}", folder.state_path().display()))
    }

    /// A state that cannot be read is never overwritten.
    fn make_room(&mut self, cause: String) -> News {
        match self.folder.as_ref().filter(|it| !it.is_taken()).map(Folder::set_state_aside) {
            Some(Ok(path)) => return News::SetAside { cause, path },
            Some(Err(_)) => self.folder = None,
            None => {}
        }
        News::NotResumable(cause)
    }

    /// The folder, if there is one, for whatever else the faces keep there.
    pub fn path(&self) -> Option<&Path> {
        self.folder.as_ref().map(Folder::path)
    }

    /// The last run's game, until it is resumed.
    pub fn waiting(&self) -> Option<&State> {
        self.waiting.as_ref()
    }

    /// The session has taken up the waiting game.
    pub fn note_resumed(&mut self) {
        self.waiting = None;
    }

    /// Whether the next run can resume what [`keep`](Self::keep) was last given.
    pub fn is_resumable(&self) -> bool {
        self.folder.as_ref().is_some_and(|folder| !folder.is_taken()) && !self.has_failed
    }

    /// The PGN file of the game that was shelved last.
    pub fn last_shelved(&self) -> Option<PathBuf> {
        self.folder.as_ref()?.last_shelved(self.spare.as_deref())
    }

    /// Adds the games that have ended to the record, and gives the session all of it, with whatever
    /// other programs have added.
    pub fn recall(&mut self, session: &mut Session<impl Thinker>, now: Instant) -> Vec<News> {
        let mut news = Vec::new();
        self.unrecorded.extend(session.take_results());
        let Some(folder) = &self.folder else { return news };
        let outcome = record::update(folder, &self.unrecorded, &mut news);
        let had_failed = std::mem::replace(&mut self.record_has_failed, outcome.is_err());
        match outcome {
            Ok(record) => {
                if std::mem::take(&mut self.unrecorded).iter().any(Entry::is_rated) {
                    news.push(News::Rated(record.rating()));
                }
                session.recall(record, now);
            }
            Err(cause) => news.extend((!had_failed).then_some(News::NoRecord(cause))),
        }
        news
    }

    /// Saves the game if it has changed, or if a countdown has run on for a while. Between games it
    /// also [recalls](Self::recall) the record.
    pub fn keep(&mut self, session: &mut Session<impl Thinker>, now: Instant) -> Vec<News> {
        let is_fresh = |(revision, at): (u64, Instant)| {
            revision == session.revision()
                && (!session.is_counting_down() || now < at + COUNTDOWN_INTERVAL)
        };
        if self.saved.is_some_and(is_fresh) {
            return Vec::new();
        }
        // The record goes first. If the program is killed before the state follows, the game ends
        // again when it is resumed, and the record knows that it has it.
        self.unrecorded.extend(session.take_results());
        let is_due = self.saved.is_none()
            || session.game().moves().is_empty()
            || !self.unrecorded.is_empty();
        let mut news = if is_due { self.recall(session, now) } else { Vec::new() };
        self.saved = Some((session.revision(), now));
        let outcome = self.write(&session.state(now), &mut news);
        let had_failed = std::mem::replace(&mut self.has_failed, outcome.is_err());
        news.extend(outcome.err().filter(|_| !had_failed).map(News::NotSaved));
        news
    }

    /// The last save of this run, to the millisecond.
    pub fn keep_for_good(
        &mut self,
        session: &mut Session<impl Thinker>,
        now: Instant,
    ) -> Vec<News> {
        self.saved = None;
        let mut news = self.keep(session, now);
        news.extend(self.spare.take().map(News::Shelved));
        news
    }

    /// Writes a game that is about to give way to the shelf, if a person could miss it. An error is
    /// why it would be lost.
    pub fn shelve(&mut self, state: &State) -> Result<Option<News>, String> {
        let path = state.is_worth_keeping().then(|| self.write_pgn(state)).transpose();
        self.spare = None;
        Ok(path?.map(News::Shelved))
    }

    fn write(&mut self, state: &State, news: &mut Vec<News>) -> Result<(), String> {
        let Some(folder) = &self.folder else { return Ok(()) };
        if folder.is_taken() {
            if state.is_worth_keeping() {
                self.spare = Some(self.write_pgn(state)?);
            }
            return Ok(());
        }
        if let Some(waiting) = self.waiting.as_ref().filter(|_| !self.is_waiting_shelved) {
            if !state.is_worth_keeping() {
                return Ok(());
            }
            news.push(News::Shelved(self.write_pgn(waiting)?));
            self.is_waiting_shelved = true;
        }
        write_whole(&folder.state_path(), &state.to_string())
    }

    /// Writes a game to the shelf, over its own earlier copy if it has one, and tells where.
    fn write_pgn(&self, state: &State) -> Result<PathBuf, String> {
        let folder = self.folder.as_ref().ok_or("there is no state folder")?;
        match &self.spare {
            Some(path) => write_whole(path, &pgn_text(state)).map(|()| path.clone()),
            None => folder.shelve("pgn", pgn_text(state).as_bytes()),
        }
    }
}
