//! Never losing a game: saving it after every change, shelving it before another takes its place,
//! and bringing it back.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use reedswitch_chess::{Color, Game};

use super::folder::{Folder, write_whole};
use super::state::State;
use super::{Answer, Terminal, words};
use crate::session::{Clocks, Mode};

/// A countdown is saved this often between moves.
const COUNTDOWN_INTERVAL: Duration = Duration::from_secs(2);

/// Whether the command being obeyed may destroy something.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Consent {
    #[default]
    NotSought,
    Sought,
    Given,
}

#[derive(Default)]
pub(super) struct Keeper {
    folder: Option<Folder>,
    /// The game of the last run. It stays in the state file until this run has one of its own.
    waiting: Option<State>,
    /// It has left the state file for the shelf, and `resume` still brings it back.
    is_waiting_shelved: bool,
    /// When the state was saved, if nothing but the clocks has changed since.
    saved_at: Option<Instant>,
    /// The last attempt to save failed, and the person knows.
    has_failed: bool,
    /// Where `save` last put this game, and what it wrote.
    pub(super) saved_as: Option<(PathBuf, String)>,
    pub(super) consent: Consent,
}

impl Keeper {
    pub(super) fn note_change(&mut self) {
        self.saved_at = None;
    }

    /// Stops a command with a question, unless it has been answered.
    pub(super) fn confirm(&mut self, question: &str) -> Answer {
        if self.consent == Consent::Given {
            return Ok(());
        }
        self.consent = Consent::Sought;
        Err(format!("{question} (yes or no)"))
    }

    pub(super) fn last_shelved(&self) -> Option<PathBuf> {
        self.folder.as_ref()?.last_shelved()
    }

    fn shelve(&self, state: &State) -> Result<String, String> {
        let folder = self.folder.as_ref().ok_or("there is no state folder")?;
        let path = folder.shelve(&state.pgn().to_string())?;
        // The shorter form keeps the message on one line.
        let home = std::env::home_dir().filter(|_| cfg!(unix));
        let short =
            home.and_then(|home| Some(PathBuf::from("~").join(path.strip_prefix(home).ok()?)));
        Ok(format!("The last game is kept in {}", short.unwrap_or(path).display()))
    }
}

fn is_worth_keeping(game: &Game) -> bool {
    *game != Game::default()
}

impl Terminal {
    /// Finds the last run's game. Trouble with the folder is an error only if that game is needed.
    pub(super) fn open_folder(&mut self, needs_game: bool) -> Answer {
        match self.find_waiting_game(needs_game) {
            Err(cause) if needs_game => return Err(format!("cannot resume: {cause}")),
            Err(cause) => self.view.refuse(&format!("This game cannot be resumed later: {cause}.")),
            Ok(()) => {}
        }
        Ok(())
    }

    fn find_waiting_game(&mut self, needs_game: bool) -> Answer {
        let folder = self.keeper.folder.insert(Folder::open()?);
        if folder.is_taken() {
            return Err("another 'reedswitch play' is running".to_owned());
        }
        let text = folder.read_state().map_err(|error| error.to_string());
        let named = |cause| format!("{}: {cause}", folder.state_path().display());
        match text.and_then(|text| text.as_deref().map(State::read).transpose()).map_err(named) {
            Ok(None) if needs_game => return Err("no game has been saved yet".to_owned()),
            Ok(state) => {
                self.keeper.waiting = state.filter(|it| needs_game || is_worth_keeping(&it.game));
            }
            Err(cause) if needs_game => return Err(cause),
            Err(cause) => {
                let Ok(path) = folder.set_state_aside() else {
                    self.keeper.folder = None;
                    return Err(cause);
                };
                self.view.refuse(&format!("{cause}. It is now {}", path.display()));
            }
        }
        Ok(())
    }

    pub(super) fn mention_waiting_game(&mut self) {
        if let Some(state) = self.keeper.waiting.as_ref().filter(|state| state.ending().is_none()) {
            let number = state.game.position().fullmove_number();
            self.view
                .stress(&format!("Your last game stands at move {number}: 'resume' continues it."));
        }
    }

    pub(super) fn snapshot(&self) -> State {
        let (session, game) = (&self.session, self.session.whole_game());
        State {
            taken_back: game.moves().len() - session.game().moves().len(),
            game,
            declared: session.declared(),
            sides: session.sides(),
            usual_sides: self.usual_sides,
            is_paused: session.mode() == Mode::Paused && self.editor.is_none(),
            dials: Color::ALL.map(|color| session.clocks.dial(color)),
            level_time: session.clocks.level,
            person_time: self.person_time,
            settings: session.options().chosen().to_vec(),
            preferences: self.preferences.chosen.clone(),
            tags: self.tags.clone(),
        }
    }

    /// Brings back the last run's game, with its clocks and settings.
    pub(super) fn resume(&mut self) -> Answer {
        let gone = "No game is waiting. 'load last' brings back the one before this.";
        if self.keeper.waiting.is_some() {
            self.shelve_game()?;
        }
        let state = self.keeper.waiting.take().ok_or(gone)?;
        self.session.reset_options()?;
        for setting in state.settings {
            // A book may have gone, or memory, and the game is still worth having.
            if let Err(cause) = self.change(&[setting]) {
                self.view.refuse(&cause);
            }
        }
        (self.usual_sides, self.person_time) = (state.usual_sides, state.person_time);
        self.begin(state.game, state.sides);
        for _ in 0..state.taken_back {
            self.session.undo();
        }
        (self.preferences.chosen, self.tags) = (state.preferences, state.tags);
        self.session.clocks = Clocks::new(state.dials, state.level_time);
        self.session.set_mode(if state.is_paused { Mode::Paused } else { Mode::Playing });
        if let Some(ending) = state.declared {
            self.session.declare(ending);
        }
        let played = words::count(self.session.game().moves().len().div_ceil(2), "move");
        let (level, sides) = (self.level_text(), self.sides_text());
        self.view.say(&format!("Resumed after {played}. {level}. {sides}"));
        Ok(())
    }

    /// Puts the game on the shelf, because another is about to take its place.
    pub(super) fn shelve_game(&mut self) -> Answer {
        if is_worth_keeping(&self.session.whole_game()) {
            match self.keeper.shelve(&self.snapshot()) {
                Ok(message) => self.view.say(&message),
                Err(cause) => {
                    self.keeper.confirm(&format!("This game cannot be kept: {cause}. Drop it?"))?;
                }
            }
        }
        self.keeper.saved_as = None;
        Ok(())
    }

    /// Saves the state, if that is due.
    pub(super) fn keep(&mut self) {
        let (clocks, turn) = (&self.session.clocks, self.session.position().turn());
        let counts_down = clocks.dial(turn).limit.is_some() && clocks.this_move(turn).is_some();
        let is_stale = |at: Instant| counts_down && at.elapsed() >= COUNTDOWN_INTERVAL;
        if !self.keeper.saved_at.is_none_or(is_stale) {
            return;
        }
        self.keeper.saved_at = Some(Instant::now());
        let outcome = self.write_state();
        let had_failed = std::mem::replace(&mut self.keeper.has_failed, outcome.is_err());
        if let (Err(cause), false) = (outcome, had_failed) {
            self.view.refuse(&format!("The game cannot be saved for --resume: {cause}."));
        }
    }

    fn write_state(&mut self) -> Answer {
        let Some(folder) = self.keeper.folder.as_ref().filter(|folder| !folder.is_taken()) else {
            return Ok(());
        };
        let path = folder.state_path();
        if let Some(waiting) =
            self.keeper.waiting.as_ref().filter(|_| !self.keeper.is_waiting_shelved)
        {
            if !is_worth_keeping(&self.session.whole_game()) {
                return Ok(());
            }
            self.view.say(&self.keeper.shelve(waiting)?);
            self.keeper.is_waiting_shelved = true;
        }
        write_whole(&path, &self.snapshot().to_string())
    }

    /// The last save of this run.
    pub(super) fn keep_for_good(&mut self) {
        self.keeper.note_change();
        self.keep();
        let is_taken = self.keeper.folder.as_ref().map(Folder::is_taken);
        let is_unfinished =
            is_worth_keeping(&self.session.whole_game()) && self.session.ending().is_none();
        if is_taken == Some(true) {
            self.shelve_game().unwrap_or_else(|cause| self.view.refuse(&cause));
        } else if is_taken.is_some() && is_unfinished && !self.keeper.has_failed {
            self.view.say("'reedswitch play --resume' continues this game.");
        }
    }
}
