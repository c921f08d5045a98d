//! Text books: a line of play on each row.

use std::path::Path;

use reedswitch_base::Input;
use reedswitch_chess::{Game, PgnReader, Position};

use crate::entry::{BookMove, MoveCode, legal_moves};
use crate::error::{Fault, Warning};
use crate::polyglot_key;
use crate::rows::read_rows;
use crate::source::Text;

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
    pub(crate) fn read(
        path: &Path,
        text: Text,
        source: Input,
    ) -> Result<(Self, Vec<Warning>), Fault> {
        let (mut entries, mut warnings) = (Vec::new(), Vec::new());
        let mut add = |game: &Game, warning: Option<Warning>| {
            let plies =
                game.positions().iter().zip(game.moves()).take_while(|(_, mv)| mv.is_some());
            entries.extend(plies.map(|(position, &mv)| (polyglot_key(position), MoveCode::of(mv))));
            warnings.extend(warning.filter(|_| warnings.len() < Self::MAX_WARNINGS));
        };
        if let Text::Games = text {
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
