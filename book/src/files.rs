//! Opening files without hanging, and replacing them without risk.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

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

/// The path of a file that can be read without waiting, in a form that never means standard input.
pub(crate) fn regular_file(path: &Path) -> Result<PathBuf, Fault> {
    open_regular(path).map(|_| Path::new(".").join(path))
}

pub(crate) fn read_at(mut file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(buffer)
}

/// A [`reedswitch_base::Output`] whose errors are a book's.
#[derive(Debug)]
pub struct Output(reedswitch_base::Output);

impl From<reedswitch_base::Output> for Output {
    fn from(output: reedswitch_base::Output) -> Self {
        Self(output)
    }
}

impl Output {
    /// Checks that the path can be written, before any long work and without touching it.
    pub fn new(path: &Path) -> Result<Self, BookError> {
        Ok(Self(reedswitch_base::Output::new(path)?))
    }

    /// Whether another path names the same file.
    pub fn is_at(&self, other: &Path) -> bool {
        self.0.is_at(other)
    }

    /// Replaces the file by what `write` writes, once all of that is on the disk.
    pub fn replace(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), BookError> {
        Ok(self.0.replace(write)?)
    }

    pub(crate) fn refuse(&self, fault: Fault) -> BookError {
        fault.at(self.0.path())
    }
}
