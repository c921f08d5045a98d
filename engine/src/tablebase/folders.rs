//! Finding the tables that `SyzygyPath` names, and saying what is wrong with them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::Tablebase;

/// Each kind of table: its extension, its name and its first bytes.
const KINDS: [(&str, &str, [u8; 4]); 2] =
    [("rtbw", "WDL", [0x71, 0xE8, 0x23, 0x5D]), ("rtbz", "DTZ", [0xD7, 0x66, 0x0C, 0xA5])];
/// How many tables a complete set has for each number of men.
const COMPLETE: [(usize, usize); 5] = [(3, 5), (4, 30), (5, 110), (6, 365), (7, 1001)];
/// A broken download can have hundreds of bad files; the first few tell the story.
const MOST_COMPLAINTS: usize = 10;

/// Folders are joined by `;`, or outside Windows, where no drive letter is in the way, by `:`.
fn split(list: &Path) -> Vec<PathBuf> {
    if list.is_dir() {
        return vec![list.to_owned()];
    }
    let list = list.to_string_lossy();
    let folders = list.split(|letter| letter == ';' || (letter == ':' && !cfg!(windows)));
    let bare = folders.map(|folder| folder.trim().trim_matches('"'));
    bare.filter(|folder| !folder.is_empty()).map(PathBuf::from).collect()
}

fn check(path: &Path, magic: [u8; 4]) -> io::Result<()> {
    let (metadata, mut start) = (fs::metadata(path)?, [0; 4]);
    let cause = match metadata.len() {
        _ if !metadata.is_file() => "it is not a file",
        0 => "it is empty",
        _ if File::open(path)?.read_exact(&mut start).is_err() || start != magic => {
            "it is not a Syzygy table"
        }
        // Every table ends with a checksum of 16 bytes on a boundary of 64.
        size if size % 64 != 16 => "it is cut off",
        _ => return Ok(()),
    };
    Err(io::Error::other(cause))
}

impl Tablebase {
    /// The usable tables in a list of folders, and what to tell the user.
    pub(crate) fn open(list: &Path) -> (Option<Self>, Vec<String>) {
        let (mut tablebase, mut notices) = (Self::new(), Vec::new());
        let mut names = [BTreeSet::new(), BTreeSet::new()];
        let mut complain = |path: &Path, error: io::Error| {
            if notices.len() < MOST_COMPLAINTS {
                notices.push(format!("SyzygyPath: {} is not used: {error}", path.display()));
            }
        };
        for folder in split(list) {
            let entries = fs::read_dir(&folder).map_err(|error| complain(&folder, error));
            for path in entries.into_iter().flatten().flatten().map(|entry| entry.path()) {
                let is_kind =
                    |&kind: &usize| path.extension().is_some_and(|end| end == KINDS[kind].0);
                let Some(kind) = (0..KINDS.len()).find(is_kind) else { continue };
                match check(&path, KINDS[kind].2).and_then(|()| tablebase.add(&path)) {
                    Ok(()) => names[kind].extend(path.file_stem().map(ToOwned::to_owned)),
                    Err(error) => complain(&path, error),
                }
            }
        }

        let (men, [wdl, dtz]) = (tablebase.men(), names.each_ref().map(BTreeSet::len));
        if wdl == 0 {
            notices.push(format!("SyzygyPath: no WDL tables were found in {}", list.display()));
            return (None, notices);
        }
        notices.push(format!("SyzygyPath: {wdl} WDL and {dtz} DTZ tables of up to {men} men"));
        for ((_, kind, _), names) in KINDS.iter().zip(&names) {
            for (men, complete) in COMPLETE.into_iter().filter(|&(size, _)| size <= men) {
                // A name is a letter for each man, and a `v`.
                let found = names.iter().filter(|name| name.len() == men + 1).count();
                if found < complete {
                    let missing = complete - found;
                    notices.push(format!(
                        "SyzygyPath: {missing} of the {complete} {kind} tables of {men} men are missing"
                    ));
                }
            }
        }
        (Some(tablebase), notices)
    }
}
