//! Unpacking on a thread of its own, so that the reader's thread has no more to do than for a
//! plain file.

use std::io::{self, Cursor, ErrorKind, Read, Write};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;

use super::{Input, zip, zstd};

const CHUNK: usize = 128 << 10;
const CHUNKS_AHEAD: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum Packing {
    Zstd,
    Gzip,
    Bzip2,
    Zip,
}

impl Packing {
    /// By the magic number. One that we know and cannot read is an error.
    pub(super) fn of(start: &[u8]) -> io::Result<Option<Self>> {
        let refuse = |name| {
            let message = format!("this is {name} archive: unpack it first");
            Err(io::Error::new(ErrorKind::Unsupported, message))
        };
        Ok(Some(match start {
            // The second is a skippable frame, with which `pzstd` begins.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Self::Zstd,
            [0x1F, 0x8B, 8, ..] => Self::Gzip,
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Self::Bzip2,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => return refuse("an xz"),
            [b'7', b'z', 0xBC, 0xAF, ..] => return refuse("a 7z"),
            [b'R', b'a', b'r', b'!', 0x1A, ..] => return refuse("a RAR"),
            _ => return Ok(None),
        }))
    }

    /// `file` is where `stored` comes from, if that can be opened again.
    pub(super) fn unpack(
        self,
        stored: Input,
        file: Option<PathBuf>,
        extensions: &'static [&'static str],
    ) -> io::Result<Unpacked> {
        let (sender, chunks) = mpsc::sync_channel(CHUNKS_AHEAD);
        thread::Builder::new().name("unpack".to_owned()).spawn(move || {
            let (meter, mut out) = (stored.meter(), Chunker { sender, chunk: Vec::new() });
            let outcome = match self {
                Self::Zstd => zstd::unpack(stored, &mut out),
                Self::Gzip => io::copy(&mut MultiGzDecoder::new(stored), &mut out).map(drop),
                Self::Bzip2 => io::copy(&mut MultiBzDecoder::new(stored), &mut out).map(drop),
                Self::Zip => zip::unpack(stored, file, extensions, &mut out),
            };
            // Sending fails only when the reader has gone, and then nobody is left to tell.
            if let (Ok(()), Err(error)) = (out.flush(), outcome) {
                drop(out.sender.send(Err(explain(error, meter.0.has_ended.load(Relaxed)))));
            }
        })?;
        Ok(Unpacked { chunks, chunk: Cursor::default() })
    }
}

/// Each library has its own words for the same two faults.
fn explain(error: io::Error, has_ended: bool) -> io::Error {
    if error.raw_os_error().is_some() || error.kind() == ErrorKind::Unsupported {
        error
    } else if has_ended || error.kind() == ErrorKind::UnexpectedEof {
        io::Error::new(ErrorKind::UnexpectedEof, "the archive is cut off")
    } else {
        io::Error::new(ErrorKind::InvalidData, format!("the archive is damaged ({error})"))
    }
}

struct Chunker {
    sender: SyncSender<io::Result<Vec<u8>>>,
    chunk: Vec<u8>,
}

impl Write for Chunker {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.chunk.len() == CHUNK {
            self.flush()?;
        }
        let count = bytes.len().min(CHUNK - self.chunk.len());
        self.chunk.extend_from_slice(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        let chunk = std::mem::replace(&mut self.chunk, Vec::with_capacity(CHUNK));
        self.sender.send(Ok(chunk)).map_err(|_| ErrorKind::BrokenPipe.into())
    }
}

pub(super) struct Unpacked {
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let Ok(next) = self.chunks.recv() else { break };
            self.chunk = Cursor::new(next?);
        }
        self.chunk.read(buffer)
    }
}
