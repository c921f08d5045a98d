//! Text books: a line of play on each row.

use std::io::Read;
use std::path::Path;

use reedswitch_chess::{Game, LineError, PgnReader, Position, TextLines};

use crate::entry::{BookMove, MoveCode, legal_moves};
use crate::error::{Fault, Warning};
use crate::files::open_regular;
use crate::polyglot_key;

/// How much of a file's start tells PGN from rows.
pub(crate) const HEAD: u64 = 64 << 10;

/// Whether a file, of which this is the start, is PGN by its name or by a tag.
pub(crate) fn is_pgn(path: &Path, head: &[u8]) -> bool {
    let mut lines = TextLines::new(head);
    while let Some(Ok(line)) = lines.next_line() {
        if line.text.trim_start().starts_with('[') && line.text.contains(" \"") {
            return true;
        }
    }
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"))
}

/// Calls `visit` with each row that says anything: its moves up to the first bad one, and what was
/// wrong with that.
pub(crate) fn read_rows(
    path: &Path,
    source: impl Read,
    mut visit: impl FnMut(&Game, Option<Warning>),
) -> Result<(), Fault> {
    let (mut lines, empty) = (TextLines::new(source), Game::default());
    while let Some(line) = lines.next_line() {
        let mut game = empty.clone();
        let warning = match line {
            Ok(row) => game
                .play_line(row.text)
                .err()
                .map(|cause| Warning::new(path, &LineError { line: row.number, cause })),
            Err(error) if error.cause.is_fatal() => return Err(error.cause.into()),
            Err(error) => Some(Warning::new(path, &error)),
        };
        if warning.is_some() || !game.moves().is_empty() {
            visit(&game, warning);
        }
    }
    Ok(())
}

/// A text book in memory. A move weighs as much as the rows that play it.
#[derive(Debug, Default)]
pub(crate) struct TextBook {
    /// Sorted by key, with a move as often as it was played.
    entries: Vec<(u64, MoveCode)>,
}

impl TextBook {
    /// The warnings beyond this many are dropped: the file is hardly a book then.
    const MAX_WARNINGS: usize = 100;

    /// Takes the main lines of a PGN file too.
    pub(crate) fn open(path: &Path) -> Result<(Self, Vec<Warning>), Fault> {
        let (mut file, _) = open_regular(path)?;
        let mut head = Vec::new();
        file.by_ref().take(HEAD).read_to_end(&mut head)?;
        let source = head.as_slice().chain(file);

        let (mut entries, mut warnings) = (Vec::new(), Vec::new());
        let mut add = |game: &Game, warning: Option<Warning>| {
            let plies =
                game.positions().iter().zip(game.moves()).take_while(|(_, mv)| mv.is_some());
            entries.extend(plies.map(|(position, &mv)| (polyglot_key(position), MoveCode::of(mv))));
            warnings.extend(warning.filter(|_| warnings.len() < Self::MAX_WARNINGS));
        };
        if is_pgn(path, &head) {
            for pgn in PgnReader::new(source) {
                match pgn {
                    Ok(pgn) => add(&pgn.game, None),
                    Err(error) => add(&Game::default(), Some(Warning::new(path, &error))),
                }
            }
        } else {
            read_rows(path, source, add)?;
        }
        if entries.is_empty() {
            return Err(Fault::NoMoves(warnings.first().map(Warning::without_path)));
        }
        entries.sort_unstable();
        Ok((Self { entries }, warnings))
    }

    pub(crate) fn moves(&self, position: &Position) -> Vec<BookMove> {
        let key = polyglot_key(position);
        let from_first = &self.entries[self.entries.partition_point(|entry| entry.0 < key)..];
        let found = from_first.iter().take_while(|entry| entry.0 == key);
        legal_moves(position, found.map(|&(_, code)| (code, 1)))
    }
}
