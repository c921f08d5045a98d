//! Entry points for the targets in fuzz/. Each panics if the input shows a fault.
#![allow(clippy::missing_panics_doc)]

use std::fs;

use reedswitch_chess::{Pgn, Position};

use crate::games;
use crate::import::labels;
pub use crate::net::fuzzing::checkpoint;

/// A file of games that opens must still do so after it has been added to; any other must be left
/// alone. It is written into the working folder.
pub fn games(bytes: &[u8], check_position: fn(&Position)) {
    let paths = ["games.rsg".into()];
    fs::write(&paths[0], bytes).unwrap();
    let (records, writer) = (games::read(&paths), games::Writer::open(&paths[0]));
    let Ok(mut writer) = writer else {
        return assert_eq!(fs::read(&paths[0]).unwrap(), bytes);
    };
    let records = if bytes.is_empty() { Vec::new() } else { records.unwrap() };
    for record in &records {
        check_position(&record.start);
        record.quiet_samples().for_each(|sample| check_position(&sample.position));
        writer.append(record).unwrap();
    }
    assert_eq!(games::read(&paths).unwrap().len(), 2 * records.len());
}

/// Whatever the remarks on a game say, the records made of it have legal moves.
pub fn labels<'a>(pgn: &Pgn, remarks: impl Iterator<Item = &'a str>) {
    for record in labels::records(pgn, remarks).unwrap_or_default() {
        record.moves.iter().fold(record.start, |position, &(mv, _)| {
            assert!(position.is_legal(mv));
            position.play(mv)
        });
    }
}
