//! What can go wrong with a file. Every message names it.

use std::io;
use std::path::{Path, PathBuf};

use reedswitch_base::FileError;
use reedswitch_chess::{LineError, TextError};
use thiserror::Error;

/// A file that cannot be used. It is left as it was.
#[derive(Debug, Error)]
#[error("{}: {fault}", path.display())]
pub struct BookError {
    path: PathBuf,
    fault: Fault,
}

impl From<FileError> for BookError {
    fn from(error: FileError) -> Self {
        Self { path: error.path, fault: error.cause.into() }
    }
}

#[derive(Debug, Error)]
pub(crate) enum Fault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Text(#[from] TextError),
    #[error("this is not a regular file")]
    NotAFile,
    #[error("the file is empty")]
    Empty,
    #[error("the file is cut off, or is not a {0}")]
    CutOff(&'static str),
    #[error("this is not a {0}")]
    Foreign(&'static str),
    #[error("the file is damaged at byte {0}")]
    Damaged(u64),
    #[error("the file has version {0} of its format, which this program cannot read")]
    Version(u32),
    #[error("no line of play was found{}", .0.as_ref().map_or(String::new(), |why| format!(" ({why})")))]
    NoMoves(Option<String>),
    #[error("not written, because no move qualifies for the book")]
    NothingToWrite,
}

impl Fault {
    pub(crate) fn at(self, path: &Path) -> BookError {
        BookError { path: path.to_owned(), fault: self }
    }
}

/// A game or a row that was not read in full, in a file that is used otherwise.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{}: line {line}: {message}", path.display())]
pub struct Warning {
    path: PathBuf,
    line: usize,
    message: String,
}

impl Warning {
    pub(crate) fn new(path: &Path, error: &LineError<impl ToString>) -> Self {
        Self { path: path.to_owned(), line: error.line, message: error.cause.to_string() }
    }

    pub(crate) fn without_path(&self) -> String {
        format!("line {}: {}", self.line, self.message)
    }
}
