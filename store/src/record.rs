//! The file of the person's results. Any program may add to it, one at a time.

use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::thread;
use std::time::Duration;

use reedswitch_session::{Entry, Record, RecordFault};

use crate::folder::{Folder, read_bounded, write_whole};
use crate::{News, today};

/// Another program holds the lock for one write, unless it has been stopped in the middle of it.
const LOCK_TRIES: u32 = 500;
const LOCK_PAUSE: Duration = Duration::from_millis(10);

enum Found {
    Sound(Record),
    Damaged { cause: String, rest: Record, bytes: Vec<u8> },
}

fn find(folder: &Folder) -> Result<Found, String> {
    let path = folder.path().join("record");
    let named = |cause: &dyn std::fmt::Display| format!("{}: {cause}", path.display());
    let bytes = match read_bounded(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return Ok(Found::Sound(Record::default()));
        }
        bytes => bytes.map_err(|error| named(&error))?,
    };
    match Record::read(&String::from_utf8_lossy(&bytes)) {
        Ok(record) => Ok(Found::Sound(record)),
        Err(RecordFault::Damaged { cause, rest }) => {
            Ok(Found::Damaged { cause: named(&cause), rest, bytes })
        }
        Err(RecordFault::Newer(version)) => {
            Err(named(&format!("it has version {version}, of a later release")))
        }
    }
}

fn lock(folder: &Folder) -> Result<File, String> {
    let path = folder.path().join("record.lock");
    let file = File::create(&path).map_err(|error| format!("{}: {error}", path.display()))?;
    for _ in 0..LOCK_TRIES {
        // Where a file system has no locks, saving is still better than not.
        if !matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Ok(file);
        }
        thread::sleep(LOCK_PAUSE);
    }
    Err(format!("{}: another program holds it", path.display()))
}

/// Adds these games to the record, and gives all of it. A damaged file is first copied to the
/// shelf, and its sound lines go on.
pub(crate) fn update(
    folder: &Folder,
    entries: &[Entry],
    news: &mut Vec<News>,
) -> Result<Record, String> {
    // The file is only ever replaced whole, so reading needs no lock.
    if let ([], Found::Sound(record)) = (entries, find(folder)?) {
        return Ok(record);
    }
    let _lock = lock(folder)?;
    let mut record = match find(folder)? {
        Found::Sound(record) => record,
        Found::Damaged { cause, rest, bytes } => {
            let path = folder.shelve("record", &bytes)?;
            news.push(News::RecordMended { cause, path, games: rest.games() });
            rest
        }
    };
    let today = today();
    for entry in entries {
        record.add(entry, &today);
    }
    write_whole(&folder.path().join("record"), &record.to_string())?;
    Ok(record)
}
