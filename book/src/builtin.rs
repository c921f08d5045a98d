//! The built-in book and its format. It is searched where it lies in the binary, so it needs no
//! start-up and no memory but the few pages that a look-up touches.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 8, 4, 4 | Magic number, version and the number of entries, big-endian |
//! | 7 each | Entries in order: 34 bits of the Polyglot key, 15 of move, 7 of the weight's root |
//! | The rest | The names of openings |

use reedswitch_chess::Position;

use crate::entry::{MoveCode, legal_moves};
use crate::{BookMove, Opening, names, polyglot_key};

const DATA: &[u8] = include_bytes!("../data/builtin.book");
const MAGIC_AND_VERSION: &[u8; 12] = b"REEDBOOK\0\0\0\x01";
const ENTRY_SIZE: usize = 7;
/// With the test for legality, enough for a false move about once in millions of look-ups.
const KEY_BITS: u32 = 34;
const ROOT_BITS: u32 = 7;
/// Weights are stored as square roots, which keeps rare moves rare: from 1 to 10,000.
const HEAVIEST_ROOT: f64 = 100.0;

type Entry = [u8; ENTRY_SIZE];

fn sections() -> Option<(&'static [Entry], &'static [u8])> {
    let (count, body) = DATA.strip_prefix(MAGIC_AND_VERSION)?.split_first_chunk()?;
    let (entries, names) =
        body.split_at_checked(u32::from_be_bytes(*count) as usize * ENTRY_SIZE)?;
    Some((entries.as_chunks().0, names))
}

pub(crate) fn name_section() -> &'static [u8] {
    sections().unwrap_or_default().1
}

fn short_key(position: &Position) -> u64 {
    polyglot_key(position) >> (u64::BITS - KEY_BITS)
}

fn unpack(entry: Entry) -> (u64, MoveCode, u32) {
    let bits = entry.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    let code = (bits >> ROOT_BITS) % (1 << MoveCode::BITS);
    let root = (bits % (1 << ROOT_BITS)) as u32;
    (bits >> (ROOT_BITS + MoveCode::BITS), MoveCode(code as u16), root * root)
}

fn look_up(entries: &[Entry], position: &Position) -> Vec<BookMove> {
    let key = short_key(position);
    let from_first = &entries[entries.partition_point(|&entry| unpack(entry).0 < key)..];
    let found = from_first.iter().copied().map(unpack).take_while(|entry| entry.0 == key);
    legal_moves(position, found.map(|(_, code, weight)| (code, weight)))
}

pub(crate) fn moves(position: &Position) -> Vec<BookMove> {
    look_up(sections().unwrap_or_default().0, position)
}

/// The file for some positions with their moves, and some names. It fails, giving the position, if
/// the shortened keys would lend one position another's move.
pub fn encode(
    book: &[(Position, Vec<BookMove>)],
    openings: &[(Position, Opening)],
) -> Result<Vec<u8>, Box<Position>> {
    let mut entries: Vec<Entry> = Vec::new();
    for (position, moves) in book {
        let heaviest = moves.iter().map(|known| known.weight).fold(1, u32::max);
        for known in moves {
            let share = f64::from(known.weight) / f64::from(heaviest);
            let root =
                ((HEAVIEST_ROOT * share.sqrt()).round() as u64).max((known.weight > 0).into());
            let code = u64::from(MoveCode::of(known.mv).0);
            let [_, entry @ ..] =
                ((short_key(position) << MoveCode::BITS | code) << ROOT_BITS | root).to_be_bytes();
            entries.push(entry);
        }
    }
    entries.sort_unstable();
    if let Some(clash) = book.iter().find(|(at, moves)| look_up(&entries, at).len() != moves.len())
    {
        return Err(Box::new(clash.0));
    }
    let count = (entries.len() as u32).to_be_bytes();
    Ok([MAGIC_AND_VERSION, &count[..], entries.as_flattened(), &names::encode(openings)].concat())
}
