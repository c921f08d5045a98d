//! Opening files without hanging, and replacing them without risk.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{BookError, Fault};

/// A file and its size. Opening a named pipe would wait for ever, so the kind is checked first.
pub(crate) fn open_regular(path: &Path) -> Result<(File, u64), Fault> {
    let metadata = fs::metadata(path)?;
    match metadata.len() {
        _ if !metadata.is_file() => Err(Fault::NotAFile),
        0 => Err(Fault::Empty),
        size => Ok((File::open(path)?, size)),
    }
}

pub(crate) fn read_at(mut file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(buffer)
}

/// A temporary file in the folder of `path`, so that renaming it to `path` is atomic.
pub(crate) fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let create = |draft: &Path| File::create_new(draft);
    tempfile::Builder::new().prefix(".reedswitch-").make_in(folder, create)
}

/// A path that gets its new contents all at once, or not at all.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    /// Where `path` leads, so that a symbolic link stays one.
    target: PathBuf,
}

impl Output {
    /// Checks that the path can be written, before any long work and without touching it.
    pub fn new(path: &Path) -> Result<Self, BookError> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if target.exists() && !target.is_file() {
            return Err(Fault::NotAFile.at(path));
        }
        draft_beside(&target).map_err(|error| Fault::from(error).at(path))?;
        Ok(Self { path: path.to_owned(), target })
    }

    /// Whether another path names the same file.
    pub fn is_at(&self, other: &Path) -> bool {
        fs::canonicalize(other).is_ok_and(|other| other == self.target)
    }

    /// Replaces the file by what `write` writes, once all of that is on the disk.
    pub fn replace(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), BookError> {
        const BUFFER: usize = 1 << 20;
        let attempt = || {
            let draft = draft_beside(&self.target)?;
            if let Ok(old) = fs::metadata(&self.target) {
                draft.as_file().set_permissions(old.permissions())?;
            }
            let mut writer = BufWriter::with_capacity(BUFFER, draft.as_file());
            write(&mut writer)?;
            writer.into_inner()?.sync_all()?;
            draft.persist(&self.target).map(drop).map_err(io::Error::from)
        };
        attempt().map_err(|error| self.refuse(error.into()))
    }

    pub(crate) fn refuse(&self, fault: Fault) -> BookError {
        fault.at(&self.path)
    }
}
