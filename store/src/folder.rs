//! The files of the user's state folder.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use reedswitch_base::{Output, places};

/// Room for the longest legal game, and for the most notes that a loaded one can have.
const LARGEST_FILE: u64 = 64 << 20;

/// Replaces a file all at once, or not at all. An error names the file.
pub(crate) fn write_whole(path: &Path, text: &str) -> Result<(), String> {
    let replace = |output: Output| output.replace(|file| file.write_all(text.as_bytes()));
    Output::new(path).and_then(replace).map_err(|error| error.to_string())
}

/// The whole of one of our own files.
pub(crate) fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a named pipe would wait for ever.
    match fs::metadata(path)? {
        file if !file.is_file() => Err(io::Error::other("it is not a file")),
        file if file.len() > LARGEST_FILE => Err(io::Error::other("it is over 64 MiB")),
        _ => fs::read(path),
    }
}

pub(crate) struct Folder {
    path: PathBuf,
    /// Held by the one process that may write the game in progress.
    lock: Option<File>,
}

impl Folder {
    pub(crate) fn open() -> Result<Self, String> {
        let path = places::state_folder().ok_or("there is no home folder")?;
        let named = |error: io::Error| format!("{}: {error}", path.display());
        fs::create_dir_all(path.join("games")).map_err(named)?;
        // Preparing to write in a folder clears it of the drafts that a killed program left.
        drop(["lock", "games/lock"].map(|name| Output::new(&path.join(name))));
        let file = File::create(path.join("lock")).map_err(named)?;
        // Where a file system has no locks, saving is still better than not.
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        Ok(Self { lock: (!is_taken).then_some(file), path })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether another process has the game in progress.
    pub(crate) fn is_taken(&self) -> bool {
        self.lock.is_none()
    }

    pub(crate) fn state_path(&self) -> PathBuf {
        self.path.join("game.state")
    }

    pub(crate) fn read_state(&self) -> io::Result<Option<String>> {
        match read_bounded(&self.state_path()) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            bytes => io::read_to_string(&bytes?[..]).map(Some),
        }
    }

    /// Moves a state that cannot be read out of the way, and tells where to.
    pub(crate) fn set_state_aside(&self) -> io::Result<PathBuf> {
        let path = self.free_name("state");
        fs::rename(self.state_path(), &path).map(|()| path)
    }

    /// Keeps a game's PGN or a damaged file, and tells where.
    pub(crate) fn shelve(&self, extension: &str, bytes: &[u8]) -> Result<PathBuf, String> {
        let create = |output: Output| output.create(|file| file.write_all(bytes));
        // Another process may take the name first.
        loop {
            let path = self.free_name(extension);
            if Output::new(&path).and_then(create).map_err(|error| error.to_string())? {
                return Ok(path);
            }
        }
    }

    pub(crate) fn last_shelved(&self, except: Option<&Path>) -> Option<PathBuf> {
        let paths = fs::read_dir(self.path.join("games")).ok()?.flatten().map(|entry| entry.path());
        let games = paths.filter(|path| path.extension().is_some_and(|ending| ending == "pgn"));
        let games = games.filter(|path| Some(path.as_path()) != except);
        games.max_by_key(|path| (path.metadata().and_then(|it| it.modified()).ok(), path.clone()))
    }

    /// Today's date with the first number that is not in use.
    fn free_name(&self, extension: &str) -> PathBuf {
        let today = chrono::Local::now().format("%Y-%m-%d");
        let name =
            |number| self.path.join("games").join(format!("{today}-{number:02}.{extension}"));
        (1..u32::MAX)
            .map(name)
            .find(|path| path.symlink_metadata().is_err())
            .unwrap_or_else(|| name(0))
    }
}
