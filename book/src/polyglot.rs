//! Polyglot books: sixteen-byte entries sorted by key, read from the disk as they are needed.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use reedswitch_base::{FileKind, Input};
use reedswitch_chess::Position;

use crate::entry::{BookMove, MoveCode, legal_moves};
use crate::error::Fault;
use crate::files::{open_regular, read_at, regular_file};
use crate::polyglot_key;

const FORMAT: &str = "Polyglot book";
const ENTRY_SIZE: usize = 16;
/// The entries of one read: more than a position has legal moves.
const PAGE: u64 = 256;
/// How many entries, spread over the file, vouch for it besides its first and last page.
const SAMPLES: u64 = 64;

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) key: u64,
    pub(crate) code: MoveCode,
    pub(crate) weight: u16,
}

impl Entry {
    fn from_bytes(bytes: [u8; ENTRY_SIZE]) -> Self {
        let bits = u128::from_be_bytes(bytes);
        Self {
            key: (bits >> 64) as u64,
            code: MoveCode((bits >> 48) as u16),
            weight: (bits >> 32) as u16,
        }
    }

    pub(crate) fn to_bytes(self) -> [u8; ENTRY_SIZE] {
        let (key, code, weight) =
            (u128::from(self.key), u128::from(self.code.0), u128::from(self.weight));
        (key << 64 | code << 48 | weight << 32).to_be_bytes()
    }
}

/// A Polyglot book, for a command that is about to replace it.
pub const POLYGLOT: FileKind = FileKind::new("a Polyglot book", |start| {
    // A very short text could pass for an entry, but has no zero bytes.
    start.len() % ENTRY_SIZE == 0 && start.contains(&0) && is_genuine(&entries_in(start))
});

fn entries_in(bytes: &[u8]) -> Vec<Entry> {
    bytes.as_chunks().0.iter().copied().map(Entry::from_bytes).collect()
}

/// The format has no magic number, so a book is known by its order and its moves.
fn is_genuine(sample: &[Entry]) -> bool {
    let is_text = |entry: &Entry| entry.to_bytes()[..12].iter().all(|b| (b'\t'..=b'~').contains(b));
    sample.is_sorted_by_key(|entry| entry.key)
        && sample.iter().any(|entry| entry.key != 0 && entry.code.is_plausible())
        && !sample.iter().all(is_text)
}

/// An open book. It is read rather than mapped, so a file that shrinks cannot kill the engine.
#[derive(Debug)]
pub(crate) struct Polyglot {
    file: Mutex<File>,
    len: u64,
}

impl Polyglot {
    /// A compressed book is unpacked into a temporary file.
    pub(crate) fn open(path: &Path) -> Result<Self, Fault> {
        Self::of_file(open_regular(path)?.0).or_else(|fault| {
            let input = Input::open(&regular_file(path)?, &["bin"]).map_err(|error| error.cause)?;
            if input.is_archive() { Self::copy_of(input) } else { Err(fault) }
        })
    }

    pub(crate) fn copy_of(mut input: Input) -> Result<Self, Fault> {
        if !is_genuine(&entries_in(input.head())) {
            return Err(Fault::Foreign(FORMAT));
        }
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut input, &mut copy)?;
        Self::of_file(copy)
    }

    fn of_file(file: File) -> Result<Self, Fault> {
        let size = file.metadata()?.len();
        if size % ENTRY_SIZE as u64 != 0 {
            return Err(Fault::CutOff(FORMAT));
        }
        let book = Self { file: Mutex::new(file), len: size / ENTRY_SIZE as u64 };
        if book.looks_genuine()? { Ok(book) } else { Err(Fault::Foreign(FORMAT)) }
    }

    fn looks_genuine(&self) -> io::Result<bool> {
        let mut sample = self.read(0, PAGE)?;
        let last_page = self.len.saturating_sub(PAGE).max(PAGE);
        for index in (PAGE..last_page).step_by((self.len / SAMPLES + 1) as usize) {
            sample.extend(self.read(index, 1)?);
        }
        sample.extend(self.read(last_page, PAGE)?);
        Ok(is_genuine(&sample))
    }

    /// Up to `count` entries from index `first` on.
    fn read(&self, first: u64, count: u64) -> io::Result<Vec<Entry>> {
        let mut entries = vec![[0; ENTRY_SIZE]; count.min(self.len.saturating_sub(first)) as usize];
        let file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        read_at(&file, first * ENTRY_SIZE as u64, entries.as_flattened_mut())?;
        Ok(entries.into_iter().map(Entry::from_bytes).collect())
    }

    fn entries_of(&self, key: u64) -> io::Result<Vec<Entry>> {
        let (mut low, mut high) = (0, self.len);
        while high - low > PAGE {
            let middle = low.midpoint(high);
            if self.read(middle, 1)?[0].key < key {
                low = middle;
            } else {
                high = middle;
            }
        }
        let mut entries = self.read(low, 2 * PAGE)?;
        entries.retain(|entry| entry.key == key);
        Ok(entries)
    }

    /// A book that can no longer be read has no moves.
    pub(crate) fn moves(&self, position: &Position) -> Vec<BookMove> {
        let entries = self.entries_of(polyglot_key(position)).unwrap_or_default();
        legal_moves(position, entries.iter().map(|entry| (entry.code, entry.weight.into())))
    }

    /// Visits every move. Entries with key 0 are a header, by convention.
    pub(crate) fn scan(self, mut visit: impl FnMut(Entry)) -> Result<(), Fault> {
        let mut reader =
            BufReader::new(self.file.into_inner().unwrap_or_else(PoisonError::into_inner));
        reader.rewind()?;
        let (mut bytes, mut last_key) = ([0; ENTRY_SIZE], 0);
        for index in 0..self.len {
            reader.read_exact(&mut bytes)?;
            let entry = Entry::from_bytes(bytes);
            if entry.key < std::mem::replace(&mut last_key, entry.key) {
                return Err(Fault::Damaged(index * ENTRY_SIZE as u64));
            }
            if entry.key != 0 && entry.code.is_plausible() {
                visit(entry);
            }
        }
        Ok(())
    }
}
