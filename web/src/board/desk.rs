//! What the views other than Play have open, kept between runs in `board/` of the state folder.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use reedswitch_base::Output;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::pages::Pages;
use super::{Answer, shelf};

/// The magic word and the version, on the line before the JSON.
const HEADER: &str = "reedswitch-board 1";

#[derive(Default)]
pub(super) struct Desk {
    /// The state folder.
    folder: Option<PathBuf>,
    /// Held by the one server that keeps its views here. Another keeps only its analyses.
    lock: Option<File>,
    has_failed: bool,
}

impl Desk {
    pub(super) fn open(folder: Option<&Path>) -> Self {
        let lock = |folder: &Path| {
            fs::create_dir_all(folder.join("board")).ok()?;
            let file = File::create(folder.join("board/lock")).ok()?;
            // Where a file system has no locks, saving is still better than not.
            (!matches!(file.try_lock(), Err(TryLockError::WouldBlock))).then_some(file)
        };
        Self { folder: folder.map(Path::to_owned), lock: folder.and_then(lock), has_failed: false }
    }

    pub(super) fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        let folder = self.folder().filter(|_| self.lock.is_some())?;
        Some(folder.join("board").join(name).with_extension("state"))
    }

    /// What `revive` makes of a saved view. A file that cannot be used is named, and moved aside.
    pub(super) fn read<Saved: DeserializeOwned, T>(
        &self,
        name: &str,
        pages: &mut Pages,
        revive: impl FnOnce(Saved) -> Answer<T>,
    ) -> Option<T> {
        let path = self.path(name)?;
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return None,
            text => text.map_err(|error| error.to_string()),
        };
        let parse = |text: String| match text.split_once('\n') {
            Some((HEADER, json)) => serde_json::from_str(json).map_err(|error| error.to_string()),
            _ => Err("it is damaged, or from a later release".to_owned()),
        };
        let cause = match text.and_then(parse).and_then(revive) {
            Ok(view) => return Some(view),
            Err(cause) => cause,
        };
        let aside = shelf::free_name(path.parent()?, &format!("{name}.state"));
        let fate = fs::rename(&path, &aside).map(|()| format!(" It is now {}.", aside.display()));
        let cause = cause.trim_end_matches('.');
        pages.warn(format!("{}: {cause}.{}", path.display(), fate.unwrap_or_default()));
        None
    }

    pub(super) fn write(&mut self, name: &str, saved: &impl Serialize, pages: &mut Pages) {
        let Some(path) = self.path(name) else { return };
        let outcome = Output::new(&path).and_then(|output| {
            output.replace(|file| {
                writeln!(file, "{HEADER}")?;
                serde_json::to_writer(file, saved).map_err(io::Error::from)
            })
        });
        self.report(outcome.map_err(|error| error.to_string()), pages);
    }

    /// A failure is told once, until saving has worked again.
    pub(super) fn report(&mut self, outcome: Answer, pages: &mut Pages) {
        let had_failed = std::mem::replace(&mut self.has_failed, outcome.is_err());
        if let (Err(cause), false) = (outcome, had_failed) {
            pages
                .warn(format!("Your work cannot be saved: {cause}. Download what you would miss."));
        }
    }
}
