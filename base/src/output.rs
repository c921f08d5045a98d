//! Replacing a file without risk: all at once, and only the file that the user can have meant.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::FileError;
use crate::input::is_standard_input;

const DRAFT_PREFIX: &str = ".reedswitch-";
/// The random letters and digits that follow the prefix.
const DRAFT_LETTERS: usize = 6;

/// The kind of file that a command writes.
#[derive(Clone, Copy, Debug)]
pub struct FileKind {
    name: &'static str,
    recognises: fn(&[u8]) -> bool,
}

impl FileKind {
    /// How much of a file's start `recognises` is given, at most.
    const HEAD: u64 = 64 << 10;

    /// `name` has its article, as in "a Polyglot book". `recognises` judges the first 64 KiB.
    pub const fn new(name: &'static str, recognises: fn(&[u8]) -> bool) -> Self {
        Self { name, recognises }
    }
}

/// A path that gets its new contents all at once, or not at all.
///
/// ```
/// use reedswitch_base::{FileKind, Output};
///
/// const GREETING: FileKind = FileKind::new("a greeting", |start| start.starts_with(b"Hello"));
/// # let folder = tempfile::tempdir()?;
/// # let (path, names) = (folder.path().join("out.txt"), folder.path().join("names.txt"));
/// let output = Output::guarded(&path, GREETING, [&names], false)?;
/// output.replace(|file| file.write_all(b"Hello, Judit"))?;
/// assert!(Output::guarded(&path, GREETING, [&path], false).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[doc(alias = "atomic write")]
pub struct Output {
    path: PathBuf,
    /// Where `path` leads, so that a symbolic link stays one.
    target: PathBuf,
}

impl Output {
    /// Checks that the path can be written, before any long work and without touching it. It also
    /// clears the folder of drafts that killed processes left.
    pub fn new(path: &Path) -> Result<Self, FileError> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let output = Self { path: path.to_owned(), target };
        if output.target.exists() && !output.target.is_file() {
            return Err(output.refusal("this is not a regular file".to_owned()));
        }
        clear_drafts(output.folder());
        output.draft().map_err(FileError::at(path))?;
        Ok(output)
    }

    /// As [`new`](Self::new), but unless `force` is set it refuses one of the command's `inputs`
    /// (`-` included) and an existing file of another kind. The message names `--force`.
    pub fn guarded(
        path: &Path,
        kind: FileKind,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
        force: bool,
    ) -> Result<Self, FileError> {
        let output = Self::new(path)?;
        if force || !output.target.exists() {
            return Ok(output);
        }
        let mut start = Vec::new();
        File::open(&output.target)
            .and_then(|file| file.take(FileKind::HEAD).read_to_end(&mut start))
            .map_err(FileError::at(path))?;
        let reason = if inputs.into_iter().any(|input| output.is_at(input.as_ref())) {
            "it is also an input".to_owned()
        } else if !start.is_empty() && !(kind.recognises)(&start) {
            format!("it exists and is not {}", kind.name)
        } else {
            return Ok(output);
        };
        Err(output.refusal(format!("not replaced, because {reason} (--force replaces it)")))
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether another path, or standard input for `-`, leads to the same file.
    pub fn is_at(&self, other: &Path) -> bool {
        let other = if is_standard_input(other) {
            Handle::stdin()
        } else if other.is_file() {
            Handle::from_path(other)
        } else {
            // Opening a named pipe would wait for its writer.
            return false;
        };
        other.is_ok_and(|other| Handle::from_path(&self.target).is_ok_and(|own| own == other))
    }

    /// Replaces the file by what `write` writes, once all of that is on the disk.
    pub fn replace(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), FileError> {
        let persisted = self.written(write).and_then(|draft| Ok(draft.persist(&self.target)?));
        persisted.map(drop).map_err(FileError::at(&self.path))
    }

    /// Makes the file, all at once, unless one is there by then. It tells whether it did.
    pub fn create(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<bool, FileError> {
        match self.written(write).and_then(|draft| Ok(draft.persist_noclobber(&self.target)?)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
            outcome => outcome.map(|_| true).map_err(FileError::at(&self.path)),
        }
    }

    fn written(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<NamedTempFile> {
        const BUFFER: usize = 1 << 20;
        let draft = self.draft()?;
        if let Ok(old) = fs::metadata(&self.target) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        let mut writer = BufWriter::with_capacity(BUFFER, draft.as_file());
        write(&mut writer)?;
        writer.into_inner()?.sync_all()?;
        Ok(draft)
    }

    /// A temporary file in the same folder, so that renaming it is atomic. Its lock tells other
    /// processes that it is in use, and ends with this one.
    fn draft(&self) -> io::Result<NamedTempFile> {
        let create = |path: &Path| {
            let file = File::create_new(path)?;
            // Another process may have cleared it away before the lock was taken.
            if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !path.exists() {
                return Err(ErrorKind::AlreadyExists.into());
            }
            Ok(file)
        };
        let mut builder = tempfile::Builder::new();
        builder.prefix(DRAFT_PREFIX).rand_bytes(DRAFT_LETTERS).make_in(self.folder(), create)
    }

    fn folder(&self) -> &Path {
        self.target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
    }

    fn refusal(&self, message: String) -> FileError {
        FileError::at(&self.path)(io::Error::other(message))
    }
}

fn clear_drafts(folder: &Path) {
    let is_random = |end: &str| {
        end.len() == DRAFT_LETTERS && end.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().strip_prefix(DRAFT_PREFIX).is_some_and(is_random)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(draft) = File::open(entry.path())
            && draft.try_lock().is_ok()
        {
            drop(fs::remove_file(entry.path()));
        }
    }
}
