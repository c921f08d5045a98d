//! The learning file: a header, and then lessons that are only ever appended.
//!
//! Each lesson is one write of sixteen aligned bytes in append mode, which the system makes whole
//! or not at all, and the file comes into being with its header by a rename. So engines share it
//! without a lock, and one that is killed or frozen cannot harm or hold up another.

use std::fs::{File, OpenOptions};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use reedswitch_base::Output;

use crate::entry::MoveCode;
use crate::error::Fault;
use crate::files::{open_regular, read_at};

const FORMAT: &str = "learning file";
const MAGIC: &[u8; 12] = b"REEDLEARNING";
const VERSION: u32 = 1;
const RECORD_SIZE: u64 = 16;

/// What a move turned out to be worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lesson {
    pub(super) key: u64,
    pub(super) code: MoveCode,
    pub(super) score: i16,
}

impl Lesson {
    /// Key, move, score and a checksum, big-endian.
    fn to_bits(self) -> u128 {
        const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;
        let rest = u64::from(self.code.0) << 48 | u64::from(self.score as u16) << 32;
        let mixed = (!self.key).wrapping_mul(MIXER).rotate_left(32) ^ rest >> 32;
        u128::from(self.key) << 64 | u128::from(rest | mixed.wrapping_mul(MIXER) >> 32)
    }

    fn from_bits(bits: u128) -> Option<Self> {
        let lesson = Self {
            key: (bits >> 64) as u64,
            code: MoveCode((bits >> 48) as u16),
            score: (bits >> 32) as i16,
        };
        (lesson.to_bits() == bits).then_some(lesson)
    }
}

#[derive(Debug)]
pub(super) struct LessonFile {
    file: File,
    /// How many bytes have been read.
    seen: u64,
}

impl LessonFile {
    /// Makes the file if there is none, and tells whether it did.
    pub(super) fn create(path: &Path) -> io::Result<bool> {
        if path.try_exists()? {
            return Ok(false);
        }
        let header = [&MAGIC[..], &VERSION.to_be_bytes()].concat();
        let created = Output::new(path).and_then(|it| it.create(|file| file.write_all(&header)));
        created.map_err(|error| error.cause)
    }

    pub(super) fn open(path: &Path) -> Result<Self, Fault> {
        let (file, size) = open_regular(path)?;
        if size < RECORD_SIZE {
            return Err(Fault::CutOff(FORMAT));
        }
        let mut header = [0; RECORD_SIZE as usize];
        read_at(&file, 0, &mut header)?;
        match (header.starts_with(MAGIC), u128::from_be_bytes(header) as u32) {
            (false, _) => Err(Fault::Foreign(FORMAT)),
            (true, VERSION) => Ok(Self {
                file: OpenOptions::new().read(true).append(true).open(path)?,
                seen: RECORD_SIZE,
            }),
            (true, other) => Err(Fault::Version(other)),
        }
    }

    /// Visits the lessons that anyone has added since the last call.
    pub(super) fn read_new(&mut self, mut visit: impl FnMut(Lesson)) -> Result<(), Fault> {
        let size = self.file.metadata()?.len();
        if size < self.seen || size % RECORD_SIZE != 0 {
            return Err(Fault::CutOff(FORMAT));
        }
        self.file.seek(SeekFrom::Start(self.seen))?;
        let mut reader = BufReader::new(&self.file);
        while self.seen < size {
            let mut bytes = [0; RECORD_SIZE as usize];
            reader.read_exact(&mut bytes)?;
            visit(Lesson::from_bits(u128::from_be_bytes(bytes)).ok_or(Fault::Damaged(self.seen))?);
            self.seen += RECORD_SIZE;
        }
        Ok(())
    }

    pub(super) fn append(&mut self, lesson: Lesson) -> io::Result<()> {
        self.file.write_all(&lesson.to_bits().to_be_bytes())
    }
}
