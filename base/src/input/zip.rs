//! The files of a zip archive as one stream.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;
use zip::ZipArchive;
use zip::read::read_zipfile_from_stream_with_compressed_size;
use zip::result::ZipError;

use super::{Input, Meter, Metered};

pub(super) fn unpack(
    mut stored: Input,
    path: Option<PathBuf>,
    extensions: &[&str],
    out: &mut impl Write,
) -> io::Result<()> {
    // The archive's index is at its end, so what comes through a pipe goes to the disk first.
    let mut file = if let Some(path) = path {
        BufReader::new(Metered(File::open(path)?, stored.meter()))
    } else {
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut stored, &mut copy)?;
        BufReader::new(Metered(copy, Meter::default()))
    };
    // From here on, the end of the file says nothing about a fault.
    stored.meter.0.has_ended.store(false, std::sync::atomic::Ordering::Relaxed);
    let Ok(mut archive) = ZipArchive::new(&mut file) else {
        file.rewind()?;
        drop(salvage(&mut file, extensions, out));
        return Err(ErrorKind::UnexpectedEof.into());
    };
    let names = (0..archive.len()).filter_map(|at| Some((at, archive.name_for_index(at)?.ok()?)));
    let mut members: Vec<_> = names
        .filter(|(_, name)| is_content(name))
        .map(|(at, name)| (at, has_extension(&name, extensions)))
        .collect();
    if members.iter().any(|&(_, is_wanted)| is_wanted) {
        members.retain(|&(_, is_wanted)| is_wanted);
    }
    for (count, (at, _)) in members.into_iter().enumerate() {
        append(archive.by_index(at).map_err(explain)?, count, out)?;
    }
    Ok(())
}

/// Reads an archive without its index from the front, as far as that goes.
fn salvage(file: &mut impl Read, extensions: &[&str], out: &mut impl Write) -> io::Result<()> {
    let mut count = 0;
    // The size is used only for a member whose header gives none.
    while let Some(member) = read_zipfile_from_stream_with_compressed_size(file, u64::MAX)? {
        if member.name().is_ok_and(|name| is_content(&name) && has_extension(&name, extensions)) {
            append(member, count, out)?;
            count += 1;
        }
    }
    Ok(())
}

/// Each member may have an encoding of its own, and its last line may lack an ending.
fn append(member: impl Read, count: usize, out: &mut impl Write) -> io::Result<()> {
    out.write_all(if count > 0 { b"\n" } else { b"" })?;
    io::copy(&mut DecodeReaderBytes::new(member), out).map(drop)
}

/// Not a folder, nor what macOS adds.
fn is_content(name: &str) -> bool {
    let is_hidden = name.rsplit('/').next().is_none_or(|last| last.starts_with('.'));
    !name.ends_with('/') && !is_hidden
}

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    let own = Path::new(name).extension().unwrap_or_default();
    extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension))
}

fn explain(error: ZipError) -> io::Error {
    match error {
        ZipError::Io(_) | ZipError::InvalidArchive(_) => error.into(),
        _ => io::Error::new(ErrorKind::Unsupported, format!("{error}: unpack it first")),
    }
}
