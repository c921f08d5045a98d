//! The file of self-play games: about five bytes a position, and only ever appended to.
//!
//! All numbers are little-endian. The file is `RSGAMES` and a version byte, then the records:
//!
//! | Bytes | Field |
//! | --- | --- |
//! | 4 | The length of the body |
//! | 4 | The CRC-32 of the body |
//! | 1 | Body: White's result, 0 for a loss, 1 for a draw, 2 for a win |
//! | 1 + n | The length and the text of the first position's FEN |
//! | 4 each | `Move::to_bits`, and the search's value for the side that makes the move |

use std::fs::{File, TryLockError};
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use reedswitch_base::Input;
use reedswitch_chess::{Move, Position};

const MAGIC: &[u8; 7] = b"RSGAMES";
const VERSION: u8 = 1;
const HEADER_BYTES: u64 = 8;
/// Above the longest legal game.
const LONGEST_BODY: u64 = 1 << 17;

/// One game, with the value that the search gave each position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) start: Position,
    pub(crate) moves: Vec<(Move, i16)>,
    pub(crate) white_half_points: u8,
}

/// A position of a game, and what the game says about it.
pub(crate) struct Sample {
    pub(crate) position: Position,
    /// The moves of the record before it.
    pub(crate) ply: usize,
    /// For White, as is `result`, which is 0, 0.5 or 1.
    pub(crate) value: i32,
    pub(crate) result: f32,
}

impl Record {
    /// The positions that an evaluation can be expected to judge: no check, no capture or
    /// promotion as the best move, and no mate in sight.
    pub(crate) fn quiet_samples(&self) -> impl Iterator<Item = Sample> {
        const MATE_IN_SIGHT: u16 = 20_000;
        let (mut next, result) = (self.start, f32::from(self.white_half_points) / 2.0);
        self.moves.iter().enumerate().filter_map(move |(ply, &(mv, value))| {
            let position = next;
            next.make(mv);
            let is_quiet =
                !position.in_check() && !mv.is_noisy() && value.unsigned_abs() < MATE_IN_SIGHT;
            is_quiet.then(|| Sample {
                position,
                ply,
                value: i32::from(value) * position.turn().sign(),
                result,
            })
        })
    }

    /// Equal for games with the same moves from the same position.
    pub(crate) fn fingerprint(&self) -> u64 {
        let mix = |hash: u64, word: u64| fastrand::Rng::with_seed(hash ^ word).u64(..);
        self.moves
            .iter()
            .fold(mix(0, self.start.key()), |hash, (mv, _)| mix(hash, mv.to_bits().into()))
    }

    fn encode(&self) -> Vec<u8> {
        let fen = self.start.fen();
        let mut body = [&[self.white_half_points, fen.len() as u8], fen.as_bytes()].concat();
        for (mv, value) in &self.moves {
            body.extend(mv.to_bits().to_le_bytes());
            body.extend(value.to_le_bytes());
        }
        [&(body.len() as u32).to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body[..]]
            .concat()
    }

    fn decode(body: &[u8]) -> Option<Self> {
        let &[white_half_points @ 0..=2, fen_length, ref rest @ ..] = body else { return None };
        let (fen, rest) = rest.split_at_checked(fen_length.into())?;
        let start = Position::from_fen(str::from_utf8(fen).ok()?).ok()?;
        let (mut position, mut moves) = (start, Vec::with_capacity(rest.len() / 4));
        for &[m0, m1, v0, v1] in rest.as_chunks().0 {
            let mv = Move::from_bits(u16::from_le_bytes([m0, m1]));
            position.is_legal(mv).then(|| position.make(mv))?;
            moves.push((mv, i16::from_le_bytes([v0, v1])));
        }
        Some(Self { start, moves, white_half_points })
    }
}

/// Reads every whole record and returns the offset after the last. The game in hand of a writer
/// that was killed, or still runs, is cut short by the end of the file; after a power cut, by zeros.
fn scan(source: impl Read, mut visit: impl FnMut(Record)) -> Result<u64> {
    let mut reader = BufReader::new(source);
    read_header(&mut reader)?;
    let mut offset = HEADER_BYTES;
    loop {
        let frame = take(&mut reader, 8)?;
        let [length, checksum] = frame.as_chunks().0 else { return Ok(offset) };
        let damaged = || format!("the game at byte {offset} is damaged");
        let length = u64::from(u32::from_le_bytes(*length));
        ensure!(length <= LONGEST_BODY, damaged());
        let body = take(&mut reader, length)?;
        if (body.len() as u64) < length {
            return Ok(offset);
        }
        let is_whole = crc32fast::hash(&body).to_le_bytes() == *checksum;
        let Some(record) = is_whole.then(|| Record::decode(&body)).flatten() else {
            let last = body.last().unwrap_or(&frame[7]);
            ensure!(*last == 0 && reader.bytes().all(|byte| matches!(byte, Ok(0))), damaged());
            return Ok(offset);
        };
        visit(record);
        offset += 8 + length;
    }
}

fn take(reader: impl Read, count: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(count as usize);
    reader.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn read_header(reader: impl Read) -> Result<()> {
    match take(reader, HEADER_BYTES)?.strip_prefix(MAGIC) {
        Some([VERSION]) => Ok(()),
        Some([other]) => {
            bail!("its format is version {other}, and this program reads version {VERSION}")
        }
        _ => bail!("it is not a file of Reedswitch games"),
    }
}

/// Holds a lock on a file for as long as it is open.
pub(crate) fn claim(path: &Path, if_taken: &'static str) -> Result<File> {
    let file = File::options().append(true).create(true).open(path)?;
    ensure!(!matches!(file.try_lock(), Err(TryLockError::WouldBlock)), if_taken);
    Ok(file)
}

/// All games of some files, which may be compressed; `-` is standard input.
pub(crate) fn read(paths: &[PathBuf]) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for path in paths {
        let input = Input::open(path, &["rsg"]).map_err(|error| error.cause.into());
        match input.and_then(|input| scan(input, |record| records.push(record))) {
            Err(error) if error.downcast_ref().is_some_and(is_cut_off) => {
                log::warn!("{}: {error}; the games before the cut are used", path.display());
            }
            outcome => _ = outcome.with_context(|| format!("cannot read {}", path.display()))?,
        }
    }
    Ok(records)
}

fn is_cut_off(error: &std::io::Error) -> bool {
    error.kind() == std::io::ErrorKind::UnexpectedEof
}

/// Appends games to a file that no other writer has open.
pub(crate) struct Writer {
    file: File,
    /// On `FILE.lock`: on Windows a lock on the file itself would keep readers out.
    _lock: File,
    pub(crate) games: u64,
    pub(crate) positions: u64,
}

impl Writer {
    /// Creates the file, or goes on after its last whole game.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        if file.metadata()?.len() > 0 {
            read_header(&file)?;
            file.rewind()?;
        }
        let lock_path = path.canonicalize()?.with_added_extension("lock");
        let lock = claim(&lock_path, "another self-play is writing to it")?;
        let (mut games, mut positions) = (0, 0);
        if file.metadata()?.len() == 0 {
            file.write_all(&[&MAGIC[..], &[VERSION]].concat())?;
            file.sync_all()?;
        } else {
            let end = scan(&file, |record| {
                games += 1;
                positions += record.moves.len() as u64;
            })?;
            file.set_len(end)?;
            file.seek(SeekFrom::Start(end))?;
        }
        Ok(Self { file, _lock: lock, games, positions })
    }

    /// One unbuffered write, so that a finished game is never lost with the process.
    pub(crate) fn append(&mut self, record: &Record) -> Result<()> {
        self.file.write_all(&record.encode())?;
        self.games += 1;
        self.positions += record.moves.len() as u64;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn record() -> Record {
        let start = Position::from_fen("4k3/8/8/8/8/8/8/4K2R w K - 0 1").unwrap();
        Record {
            start,
            moves: vec![(start.parse_move("O-O").unwrap(), -300)],
            white_half_points: 2,
        }
    }

    /// Users keep these files: this must go on passing as it stands.
    #[test]
    fn version_1_is_read() {
        let body = b"\x02\x1e4k3/8/8/8/8/8/8/4K2R w K - 0 1\x07\x21\xd4\xfe";
        let bytes =
            [b"RSGAMES\x01\x24\0\0\0", &crc32fast::hash(body).to_le_bytes()[..], body].concat();
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        assert_eq!(read(&[file.path().to_owned()]).unwrap(), [record()]);
    }

    #[test]
    fn a_file_cut_or_zeroed_from_anywhere_in_its_last_game_resumes_without_it() {
        let folder = tempfile::tempdir().unwrap();
        let file = tempfile::NamedTempFile::new_in(&folder).unwrap();
        let whole = [b"RSGAMES\x01".to_vec(), record().encode(), record().encode()].concat();
        let last = record().encode().len();
        for (lost, zeros) in (1..=last).flat_map(|lost| [0, 1, lost, 5000].map(|n| (lost, n))) {
            fs::write(&file, [&whole[..whole.len() - lost], &vec![0; zeros]].concat()).unwrap();
            let mut writer = Writer::open(file.path()).unwrap();
            assert_eq!(writer.games, 1);
            writer.append(&record()).unwrap();
            assert_eq!(fs::read(&file).unwrap(), whole);
        }
    }

    #[test]
    fn a_foreign_damaged_or_busy_file_is_refused_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let file = tempfile::NamedTempFile::new_in(&folder).unwrap();
        let mut damaged = [b"RSGAMES\x01".to_vec(), record().encode(), record().encode()].concat();
        damaged[20] ^= 1;
        for (bytes, cause) in [
            (&b"[Event \"?\"]"[..], "it is not a file of Reedswitch games"),
            (b"RSGAMES\x09", "its format is version 9, and this program reads version 1"),
            (&damaged, "the game at byte 8 is damaged"),
        ] {
            fs::write(&file, bytes).unwrap();
            assert_eq!(Writer::open(file.path()).err().unwrap().to_string(), cause);
            assert_eq!(fs::read(&file).unwrap(), bytes);
        }
        fs::write(&file, b"").unwrap();
        let _first = Writer::open(file.path()).unwrap();
        assert_eq!(
            Writer::open(file.path()).err().unwrap().to_string(),
            "another self-play is writing to it"
        );
        // Where locks are mandatory, a reader needs what this needs.
        file.as_file().try_lock().unwrap();
    }
}
