//! The transposition table in a file, for `Save Hash` and `Load Hash`.
//!
//! | Bytes | Holds, with the low byte first |
//! | --- | --- |
//! | 7, 1 | `RSHASH\0`, and the version: 1 |
//! | 4, 4 | The network's checksum, and what a draw was worth to White in centipawns |
//! | 8, 8 | The searches that the table has seen, and its number of buckets |
//! | 4, and that many | The last analysis's best lines: see [`Bookmark::to_bytes`] |
//! | 1, and 11 an entry | Each bucket: its number of entries, and for each its word and its key's low 21 bits |
//! | 4 | The CRC-32 of all that |

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;
use crc32fast::Hasher;
use reedswitch_base::Output;
use thiserror::Error;

use super::{Bucket, CHECK_BITS, CHECK_MASK, ENTRIES, Entry, HashTable, check};
use crate::search::Bookmark;
use crate::value::Value;

const MAGIC: &[u8; 7] = b"RSHASH\0";
const VERSION: u8 = 1;
const RECORD: usize = 11;
/// The bytes that are read, summed or written at a time.
const CHUNK: usize = 1 << 16;
/// More than the most lines of the greatest length take.
const LARGEST_BOOKMARK: u32 = 1 << 17;

/// Why a file is not read or written.
#[derive(Debug, Error)]
pub(crate) enum Fault {
    #[error("it is empty")]
    Empty,
    #[error("it is not a hash file of this program")]
    Foreign,
    #[error("its format is version {0}, and this program reads version {VERSION}")]
    Version(u8),
    #[error("it was made with another network")]
    Network,
    #[error("it is cut off")]
    CutOff,
    #[error("it is damaged")]
    Damaged,
    #[error(transparent)]
    Io(io::Error),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        if error.kind() == ErrorKind::UnexpectedEof { Self::CutOff } else { Self::Io(error) }
    }
}

/// What a table's values depend on, besides their positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    pub(crate) network: u32,
    pub(crate) draw_for_white: i32,
}

/// An entry, and the bits of its key that its check holds.
#[derive(Clone, Copy)]
struct Record {
    word: u64,
    low_key: u64,
}

impl Record {
    fn all_of(bucket: &Bucket) -> impl Iterator<Item = Self> {
        let checks = bucket[ENTRIES].load(Relaxed);
        let record = move |place: usize| {
            let word = bucket[place].load(Relaxed);
            // Folding the entry in a second time takes it out again.
            Self { word, low_key: check(checks >> (CHECK_BITS * place), word) }
        };
        (0..ENTRIES).map(record).filter(|record| record.is_sound())
    }

    fn is_sound(self) -> bool {
        let entry = Entry::unpack(self.word);
        entry.bound.is_some() && entry.value.0.abs() < Value::INFINITE.0
    }

    fn to_bytes(self) -> impl Iterator<Item = u8> {
        let both = u128::from(self.word) | u128::from(self.low_key) << 64;
        both.to_le_bytes().into_iter().take(RECORD)
    }

    fn from_bytes(bytes: &[u8; RECORD]) -> Self {
        let mut both = [0; 16];
        both[..RECORD].copy_from_slice(bytes);
        let both = u128::from_le_bytes(both);
        Self { word: both as u64, low_key: (both >> 64) as u64 & CHECK_MASK }
    }

    /// Takes the place of the bucket's shallowest entry, if it is deeper.
    fn enter(self, bucket: &Bucket) {
        let depth = |place: &usize| Entry::unpack(bucket[*place].load(Relaxed)).depth;
        let place = (0..ENTRIES).min_by_key(depth).unwrap_or(0);
        if Entry::unpack(self.word).depth > depth(&place) {
            let shift = CHECK_BITS * place;
            let other_checks = bucket[ENTRIES].load(Relaxed) & !(CHECK_MASK << shift);
            bucket[place].store(self.word, Relaxed);
            bucket[ENTRIES].store(other_checks | check(self.low_key, self.word) << shift, Relaxed);
        }
    }
}

/// A file that has been read through and found whole.
pub(crate) struct HashFile {
    file: File,
    pub(crate) origin: Origin,
    pub(crate) positions: u64,
    pub(crate) bookmark: Bookmark,
}

impl HashFile {
    pub(crate) fn open(path: &Path, network: u32) -> Result<Self, Fault> {
        // Opening a named pipe would wait for its writer.
        if !path.metadata()?.is_file() {
            return Err(Fault::Foreign);
        }
        let (file, mut positions) = (File::open(path)?, 0);
        let header = read(&file, |_, _, records| positions += records.len() as u64)?;
        if header.origin.network != network {
            return Err(Fault::Network);
        }
        Ok(Self { file, origin: header.origin, positions, bookmark: header.bookmark })
    }
}

struct Header {
    origin: Origin,
    searches: u64,
    buckets: u64,
    bookmark: Bookmark,
}

/// Sums all that is read through it.
struct Summed<R>(R, Hasher);

impl<R: Read> Read for Summed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| self.1.update(&buffer[..length]))
    }
}

fn take<const N: usize>(source: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    source.read_exact(&mut bytes).map(|()| bytes)
}

fn check_magic(file: &File) -> Result<(), Fault> {
    let mut start = Vec::new();
    file.take(MAGIC.len() as u64).read_to_end(&mut start)?;
    match start.len() {
        0 => Err(Fault::Empty),
        _ if MAGIC.starts_with(&start) => Ok(()),
        _ => Err(Fault::Foreign),
    }
}

fn read_bookmark(source: &mut impl Read) -> Result<Bookmark, Fault> {
    let length = u32::from_le_bytes(take(source)?);
    if length > LARGEST_BOOKMARK {
        return Err(Fault::Damaged);
    }
    let mut bytes = vec![0; length as usize];
    source.read_exact(&mut bytes)?;
    Bookmark::from_bytes(&bytes).ok_or(Fault::Damaged)
}

/// Hands over each bucket that has entries, with its index. Only the end tells if all was well.
fn read(mut file: &File, mut visit: impl FnMut(&Header, u64, &[Record])) -> Result<Header, Fault> {
    file.rewind()?;
    check_magic(file)?;
    file.rewind()?;
    let summed = file.metadata()?.len().saturating_sub(size_of::<u32>() as u64);
    let mut source = BufReader::with_capacity(CHUNK, Summed(file.take(summed), Hasher::new()));
    let [.., version] = take::<8>(&mut source)?;
    if version != VERSION {
        return Err(Fault::Version(version));
    }
    let header = Header {
        origin: Origin {
            network: u32::from_le_bytes(take(&mut source)?),
            draw_for_white: i32::from_le_bytes(take(&mut source)?),
        },
        searches: u64::from_le_bytes(take(&mut source)?),
        buckets: u64::from_le_bytes(take(&mut source)?),
        bookmark: read_bookmark(&mut source)?,
    };
    for index in 0..header.buckets {
        let ([count], mut records) = (take(&mut source)?, ArrayVec::<Record, ENTRIES>::new());
        for _ in 0..count {
            let record = Record::from_bytes(&take(&mut source)?);
            if !record.is_sound() || records.try_push(record).is_err() {
                return Err(Fault::Damaged);
            }
        }
        if count > 0 {
            visit(&header, index, &records);
        }
    }
    let is_at_end = source.read(&mut [0])? == 0;
    if !is_at_end || take(&mut file)? != source.into_inner().1.finalize().to_le_bytes() {
        return Err(Fault::Damaged);
    }
    Ok(header)
}

impl HashTable {
    /// Returns the number of entries, or why not, with the file's name. A file of another kind
    /// stays as it is.
    pub(crate) fn save(
        &self,
        path: &Path,
        origin: Origin,
        bookmark: &Bookmark,
    ) -> Result<u64, String> {
        let output = Output::new(path).map_err(|error| error.to_string())?;
        if let Ok(Err(Fault::Foreign)) = File::open(path).as_ref().map(check_magic) {
            return Err(format!("{}: {}, so it stays", path.display(), Fault::Foreign));
        }
        let mut positions = 0;
        let written =
            output.replace(|file| self.write(file, origin, bookmark).map(|all| positions = all));
        written.map(|()| positions).map_err(|error| error.to_string())
    }

    fn write(&self, file: &mut dyn Write, origin: Origin, bookmark: &Bookmark) -> io::Result<u64> {
        let mut bytes = [&MAGIC[..], &[VERSION]].concat();
        bytes.extend(origin.network.to_le_bytes());
        bytes.extend(origin.draw_for_white.to_le_bytes());
        bytes.extend(self.searches.to_le_bytes());
        bytes.extend((self.buckets.len() as u64).to_le_bytes());
        let bookmark = bookmark.to_bytes();
        bytes.extend((bookmark.len() as u32).to_le_bytes());
        bytes.extend(bookmark);
        let (mut sum, mut positions) = (Hasher::new(), 0);
        for buckets in self.buckets.chunks(CHUNK / size_of::<Bucket>()) {
            for bucket in buckets {
                let records: ArrayVec<Record, ENTRIES> = Record::all_of(bucket).collect();
                bytes.push(records.len() as u8);
                bytes.extend(records.iter().flat_map(|record| record.to_bytes()));
                positions += records.len() as u64;
            }
            sum.update(&bytes);
            file.write_all(&bytes)?;
            bytes.clear();
        }
        file.write_all(&sum.finalize().to_le_bytes()).map(|()| positions)
    }

    /// Fills an empty table of any size. Of the key's high bits only the old bucket is known, so an
    /// entry goes into each bucket that the keys of that one now have.
    pub(crate) fn load(&mut self, file: &HashFile) -> Result<(), Fault> {
        let own = self.buckets.len() as u128;
        let header = read(&file.file, |header, index, records| {
            let (index, saved) = (u128::from(index), u128::from(header.buckets));
            let (first, end) = (index * own / saved, ((index + 1) * own).div_ceil(saved));
            for bucket in &self.buckets[first as usize..end as usize] {
                for record in records {
                    record.enter(bucket);
                }
            }
        })?;
        // The next search gets the number of the one that was saved, whose entries then count as
        // its own. They hold only the number's low bits, and the rest must leave room to count on.
        self.searches = u64::from((header.searches as u32).wrapping_sub(1));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use reedswitch_chess::{Game, Move, Position};

    use super::*;
    use crate::{Bound, Engine, Limits, Setting};

    const ORIGIN: Origin = Origin { network: 7, draw_for_white: -50 };

    fn entries() -> impl Iterator<Item = (u64, Entry)> {
        let mut rng = fastrand::Rng::with_seed(1983);
        (0..500).map(move |_| {
            let (best, value) = (Move::from_bits(rng.u16(..)), Value(rng.i32(-32_000..=32_000)));
            let depth = rng.i32(-1..100);
            (rng.u64(..), Entry { best, value, bound: Some(Bound::Upper), depth, was_pv: false })
        })
    }

    fn saved() -> tempfile::NamedTempFile {
        let (table, file) = (HashTable::new(2).unwrap(), tempfile::NamedTempFile::new().unwrap());
        entries().for_each(|(key, entry)| table.store(key, 0, entry));
        assert_eq!(table.save(file.path(), ORIGIN, &Bookmark::default()), Ok(500));
        file
    }

    #[test]
    fn every_entry_is_found_again_in_a_table_of_any_size() {
        let file = HashFile::open(saved().path(), ORIGIN.network).unwrap();
        assert_eq!((file.origin, file.positions), (ORIGIN, 500));
        for megabytes in [1, 2, 3, 16] {
            let mut table = HashTable::new(megabytes).unwrap();
            table.load(&file).unwrap();
            assert!(entries().all(|(key, entry)| table.probe(key, 0) == entry), "{megabytes}");
        }
    }

    /// A change of the entries' layout, or of the keys, needs a new version and a way to read this.
    #[test]
    fn version_one_stays_as_it_is() {
        let bytes = std::fs::read(saved().path()).unwrap();
        assert_eq!(crc32fast::hash(&bytes[..bytes.len() - 4]), 660_565_836);
        assert_eq!(Position::default().key(), 0xCD1B_21E5_221C_0E3D);
    }

    #[test]
    fn any_damage_and_any_cut_is_noticed() {
        let file = saved();
        let (whole, mut rng) = (std::fs::read(file.path()).unwrap(), fastrand::Rng::with_seed(1));
        let fault = |bytes: &[u8]| {
            std::fs::write(file.path(), bytes).unwrap();
            HashFile::open(file.path(), ORIGIN.network).err().unwrap()
        };
        let (near_ends, length) = ((1..50).chain(whole.len() - 8..whole.len()), whole.len());
        for place in near_ends.chain((0..40).map(|_| rng.usize(1..length))) {
            assert!(matches!(fault(&whole[..place]), Fault::CutOff), "{place}");
            let mut bytes = whole.clone();
            bytes[place] ^= 1 << (place % 8);
            fault(&bytes);
        }
        assert!(matches!(fault(&[&whole[..], &[0]].concat()), Fault::Damaged));
    }

    /// Any move and any value may then be in the table, and in the lines to go on from.
    #[test]
    fn nonsense_under_a_right_checksum_is_refused_or_harmless() {
        let (file, game) = (tempfile::NamedTempFile::new().unwrap(), Game::default());
        let set = |name, value: &str| Setting::new(name, value).unwrap();
        let path = file.path().to_string_lossy();
        let mut engine = Engine::new(&[set("Hash", "1"), set("HashFile", &path)]).unwrap();
        engine.search(&game, &Limits::depth(7));
        engine.set(&set("Save Hash", "")).unwrap();
        let (whole, mut rng) = (std::fs::read(file.path()).unwrap(), fastrand::Rng::with_seed(1));
        // A zero is mostly an empty bucket's count, and a change there only shifts the rest.
        let places: Vec<usize> = (0..whole.len() - 4).filter(|&at| whole[at] != 0).collect();
        let mut loaded = 0;
        for round in 0..200 {
            let mut bytes = whole[..whole.len() - 4].to_vec();
            for _ in 0..3 {
                let reach = if round % 2 == 0 { 40 } else { places.len() };
                bytes[places[rng.usize(..reach)]] = rng.u8(..);
            }
            bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
            std::fs::write(file.path(), bytes).unwrap();
            loaded += u32::from(engine.set(&set("Load Hash", "")).is_ok());
            let line = engine.search(&game, &Limits::nodes(2000)).line;
            let step = |at: Position, &mv: &Move| at.is_legal(mv).then(|| at.play(mv));
            assert!(line.moves.iter().try_fold(*game.position(), step).is_some(), "{round}");
            assert!(!line.moves.is_empty(), "{round}");
        }
        assert!((50..200).contains(&loaded), "{loaded}");
    }
}
