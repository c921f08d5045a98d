//! Zstandard: any number of frames, as in Lichess's database.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy::UptoBlocks, FrameDecoder};

pub(super) fn unpack(source: impl Read, out: &mut impl Write) -> io::Result<()> {
    let (mut source, mut decoder) = (BufReader::new(source), FrameDecoder::new());
    while !source.fill_buf()?.is_empty() {
        match decoder.reset(&mut source) {
            Ok(()) => unpack_frame(&mut decoder, &mut source, out)?,
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => {
                let length = length.into();
                if io::copy(&mut source.by_ref().take(length), &mut io::sink())? < length {
                    return Err(ErrorKind::UnexpectedEof.into());
                }
            }
            Err(FrameDecoderError::WindowSizeTooBig { .. }) => {
                let message = "unpacking it takes over 128 MiB: pipe it through zstd -dc --long=31";
                return Err(io::Error::new(ErrorKind::Unsupported, message));
            }
            Err(error) => return Err(io::Error::other(error)),
        }
    }
    Ok(())
}

fn unpack_frame(
    decoder: &mut FrameDecoder,
    source: &mut impl Read,
    out: &mut impl Write,
) -> io::Result<()> {
    /// An empty last block, and a checksum.
    const ENDING: &[u8] = &[1, 0, 0, 0, 0, 0, 0];
    while !decoder.is_finished() {
        let decoded = decoder.decode_blocks(&mut *source, UptoBlocks(1));
        if decoded.is_err() {
            // The decoder holds back a window of several megabytes until its frame ends.
            drop(decoder.decode_blocks(ENDING, UptoBlocks(1)));
        }
        decoder.collect_to_writer(&mut *out)?;
        decoded.map_err(io::Error::other)?;
    }
    match decoder.get_checksum_from_data() {
        Some(sum) if Some(sum) != decoder.get_calculated_checksum() => {
            Err(io::Error::other("its checksum is wrong"))
        }
        _ => Ok(()),
    }
}
