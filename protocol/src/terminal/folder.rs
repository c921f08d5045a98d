//! The user's state folder: the game in progress, and the shelf of earlier ones.

use std::env;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use reedswitch_book::Output;

/// Ten times the state of the longest legal game.
const LARGEST_STATE: u64 = 1 << 20;

/// Replaces a file all at once, or not at all. An error names the file.
pub(super) fn write_whole(path: &Path, text: &str) -> Result<(), String> {
    let replace = |output: Output| output.replace(|file| file.write_all(text.as_bytes()));
    Output::new(path).and_then(replace).map_err(|error| error.to_string())
}

fn state_home() -> Option<PathBuf> {
    let named = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    named("XDG_STATE_HOME").or_else(|| match env::consts::OS {
        "windows" => named("LOCALAPPDATA"),
        "macos" => Some(env::home_dir()?.join("Library/Application Support")),
        _ => Some(env::home_dir()?.join(".local/state")),
    })
}

/// A process that is killed while it saves leaves its draft behind.
fn remove_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(".reedswitch-") {
            drop(fs::remove_file(entry.path()));
        }
    }
}

pub(super) struct Folder {
    path: PathBuf,
    /// Held by the one process that may write the game in progress.
    lock: Option<File>,
}

impl Folder {
    pub(super) fn open() -> Result<Self, String> {
        let path = state_home().ok_or("there is no home folder")?.join("reedswitch");
        let named = |error: io::Error| format!("{}: {error}", path.display());
        fs::create_dir_all(path.join("games")).map_err(named)?;
        let file = File::create(path.join("lock")).map_err(named)?;
        // Where a file system has no locks, saving is still better than not.
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        if !is_taken {
            remove_drafts(&path);
        }
        Ok(Self { lock: (!is_taken).then_some(file), path })
    }

    /// Whether another process has the game in progress.
    pub(super) fn is_taken(&self) -> bool {
        self.lock.is_none()
    }

    pub(super) fn state_path(&self) -> PathBuf {
        self.path.join("game.state")
    }

    pub(super) fn read_state(&self) -> io::Result<Option<String>> {
        match File::open(self.state_path()) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            file => io::read_to_string(file?.take(LARGEST_STATE)).map(Some),
        }
    }

    /// Moves a state that cannot be read out of the way, and tells where to.
    pub(super) fn set_state_aside(&self) -> io::Result<PathBuf> {
        let path = self.free_name("state");
        fs::rename(self.state_path(), &path).map(|()| path)
    }

    /// Keeps a game's PGN, and tells where.
    pub(super) fn shelve(&self, pgn: &str) -> Result<PathBuf, String> {
        let path = self.free_name("pgn");
        write_whole(&path, pgn).map(|()| path)
    }

    pub(super) fn last_shelved(&self) -> Option<PathBuf> {
        let paths = fs::read_dir(self.path.join("games")).ok()?.flatten().map(|entry| entry.path());
        let games = paths.filter(|path| path.extension().is_some_and(|ending| ending == "pgn"));
        games.max_by_key(|path| (path.metadata().and_then(|it| it.modified()).ok(), path.clone()))
    }

    /// Today's date with the first number that is not in use.
    fn free_name(&self, extension: &str) -> PathBuf {
        let today = chrono::Local::now().format("%Y-%m-%d");
        let name =
            |number| self.path.join("games").join(format!("{today}-{number:02}.{extension}"));
        (1..u32::MAX).map(name).find(|path| !path.exists()).unwrap_or_else(|| name(0))
    }
}
