//! A file or standard input, unpacked on the way if it is compressed.

mod unpack;
mod zip;
mod zstd;

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::FileError;
use crate::text::MAX_LINE;
use unpack::Packing;

/// Whether a path is `-`.
pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// How far an [`Input`] has come, in bytes as they are stored. Any thread may ask.
#[derive(Clone, Debug, Default)]
pub struct Meter(Arc<Reading>);

#[derive(Debug, Default)]
struct Reading {
    bytes: AtomicU64,
    has_ended: AtomicBool,
}

impl Meter {
    /// The bytes read so far.
    pub fn bytes(&self) -> u64 {
        self.0.bytes.load(Relaxed)
    }
}

struct Metered<R>(R, Meter);

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (count, reading) = (self.0.read(buffer)?, &self.1.0);
        reading.bytes.fetch_add(count as u64, Relaxed);
        reading.has_ended.store(count == 0 && !buffer.is_empty(), Relaxed);
        Ok(count)
    }
}

impl<R: Seek> Seek for Metered<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// Gives up in a line without end, which a pipe or a small archive can hold.
struct Bounded<R> {
    source: R,
    unended: usize,
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const ENDLESS: usize = 64 * MAX_LINE;
        if self.unended > ENDLESS {
            return Err(io::Error::other("the line is longer than 1 MiB, and reading stops in it"));
        }
        let count = self.source.read(buffer)?;
        let ending = memchr::memrchr2(b'\n', b'\r', &buffer[..count]);
        self.unended = ending.map_or(self.unended + count, |at| count - at);
        Ok(count)
    }
}

/// The contents of a file, or of standard input for `-`. Zstandard, gzip, bzip2 and zip are known
/// by their first bytes, and unpacked on a thread of their own in bounded memory.
///
/// An archive that is cut off gives all that can be unpacked, and then an error of the kind
/// [`UnexpectedEof`](io::ErrorKind::UnexpectedEof). A damaged one ends in
/// [`InvalidData`](io::ErrorKind::InvalidData). Both say so in words.
#[doc(alias("zst", "gz", "bz2", "zip", "stdin", "decompress"))]
pub struct Input {
    head: Cursor<Vec<u8>>,
    /// What ended the reading of the head, for whoever reads as far.
    failure: Option<io::Error>,
    rest: Box<dyn Read + Send>,
    meter: Meter,
    is_archive: bool,
}

impl Input {
    const HEAD: u64 = 64 << 10;

    /// Opens it and reads its [`head`](Self::head). Of a zip archive it reads, one after the other,
    /// the files that have one of these `extensions` (such as `"pgn"`), or all if none has.
    pub fn open(path: &Path, extensions: &'static [&'static str]) -> Result<Self, FileError> {
        Self::try_open(path, extensions).map_err(FileError::at(path))
    }

    /// The same for a file's bytes, such as an upload's.
    pub fn of_bytes(bytes: Vec<u8>, extensions: &'static [&'static str]) -> io::Result<Self> {
        let meter = Meter::default();
        let stored = Self::new(Box::new(Metered(Cursor::new(bytes), meter.clone())), meter.clone());
        let Some(packing) = Packing::of(stored.head())? else { return Ok(stored) };
        Ok(Self::new(Box::new(packing.unpack(stored, None, extensions)?), meter))
    }

    fn try_open(path: &Path, extensions: &'static [&'static str]) -> io::Result<Self> {
        let meter = Meter::default();
        let stored: Box<dyn Read + Send> = if is_standard_input(path) {
            Box::new(Metered(io::stdin(), meter.clone()))
        } else {
            Box::new(Metered(File::open(path)?, meter.clone()))
        };
        let mut stored = Self::new(stored, meter.clone());
        stored.failure.take().map_or(Ok(()), Err)?;
        let file = (!is_standard_input(path) && path.is_file()).then(|| path.to_owned());
        let input = match Packing::of(stored.head())? {
            None if file.is_some() => return Ok(stored),
            None => stored,
            Some(packing) => {
                let unpacked = packing.unpack(stored, file, extensions)?;
                Self { is_archive: true, ..Self::new(Box::new(unpacked), meter) }
            }
        };
        Ok(Self { rest: Box::new(Bounded { source: input.rest, unended: 0 }), ..input })
    }

    fn new(mut source: Box<dyn Read + Send>, meter: Meter) -> Self {
        let mut head = Vec::new();
        let failure = source.by_ref().take(Self::HEAD).read_to_end(&mut head).err();
        // A terminal would wait for a second end of input.
        let rest = if head.len() as u64 == Self::HEAD { source } else { Box::new(io::empty()) };
        Self { head: Cursor::new(head), failure, rest, meter, is_archive: false }
    }

    /// The first 64 KiB, unpacked, by which to tell what kind of file it is. They are still read.
    pub fn head(&self) -> &[u8] {
        self.head.get_ref()
    }

    /// Whether it is unpacked on the way.
    pub fn is_archive(&self) -> bool {
        self.is_archive
    }

    /// For a progress bar whose length is the size of the file.
    pub fn meter(&self) -> Meter {
        self.meter.clone()
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.head.read(buffer)? {
            0 => self.failure.take().map_or_else(|| self.rest.read(buffer), Err),
            count => Ok(count),
        }
    }
}
