//! The rows of a text book. Each is a line of play from the start position, unless its move numbers
//! show that it goes on from the row above.

use std::io::Read;
use std::path::Path;

use reedswitch_chess::{Game, LineError, MoveError, TextLines};

use crate::error::{Fault, Warning};

/// What the move numbers of a row say, in plies from the start.
#[derive(Default)]
struct Numbering {
    /// Where the row begins, going by its first numbered move.
    first: Option<usize>,
    /// A number at its end, whose move is on the next row.
    dangling: Option<usize>,
}

impl Numbering {
    fn of(row: &str) -> Self {
        let moves = row.split(['{', '(', ';']).next().unwrap_or_default();
        let (mut numbering, mut played) = (Self::default(), 0);
        for word in
            moves.split([' ', '\t', ',']).take_while(|word| !word.starts_with(['#', '/', '%']))
        {
            let dotted = word.trim_start_matches(|c: char| c.is_ascii_digit());
            let bare = dotted.trim_start_matches(['.', '…']);
            let dots = dotted.len() - bare.len();
            match word[..word.len() - dotted.len()].parse::<u16>() {
                Ok(number) if dots > 0 => {
                    let ply = 2 * usize::from(number.saturating_sub(1)) + usize::from(dots > 1);
                    numbering.dangling = Some(ply);
                }
                // As in `3. ... Nf6`.
                _ if dots > 1 => numbering.dangling = numbering.dangling.map(|ply| ply | 1),
                _ => {}
            }
            if bare.contains(char::is_alphabetic) || matches!(word, "0-0" | "0-0-0") {
                let start = numbering.dangling.take().map(|ply| ply.saturating_sub(played));
                numbering.first = numbering.first.or(start);
                played += 1;
            }
        }
        numbering
    }
}

/// The line of play that is being read, which the next row may still lengthen.
#[derive(Default)]
struct Rows {
    game: Game,
    dangling: Option<usize>,
    is_numbered: bool,
    has_begun: bool,
}

impl Rows {
    /// Whether the row goes on from the last. One that begins in the middle of nothing is an error.
    fn is_continued_by(&self, row: &str, first: Option<usize>) -> Result<bool, String> {
        let fits = |mut game: Game| game.play_line(row).is_ok();
        match first.or(self.dangling) {
            Some(0) => Ok(false),
            Some(ply) if ply == self.game.moves().len() => Ok(true),
            Some(ply) if first.is_some() => Err(format!(
                "the row begins at move {}, which is neither the start nor where the row above ends",
                ply / 2 + 1
            )),
            // The last of Black's moves may have been wrapped onto a row of its own.
            _ => Ok(self.is_numbered && !fits(Game::default()) && fits(self.game.clone())),
        }
    }

    fn finish(&mut self, warning: Option<Warning>, visit: &mut impl FnMut(&Game, Option<Warning>)) {
        if warning.is_some() || !self.game.moves().is_empty() {
            visit(&self.game, warning);
            *self = Self { has_begun: true, ..Self::default() };
        }
    }

    fn is_title(&self, fault: &MoveError) -> bool {
        let is_word =
            matches!(fault, MoveError::Unreadable(word) if !word.contains(char::is_numeric));
        is_word && !self.has_begun && self.game.moves().is_empty()
    }
}

/// Calls `visit` with each line of play: its moves up to the first bad one, and what was wrong with
/// that. A title above them is passed over.
pub(crate) fn read_rows(
    path: &Path,
    source: impl Read,
    mut visit: impl FnMut(&Game, Option<Warning>),
) -> Result<(), Fault> {
    let (mut lines, mut rows, mut title) = (TextLines::new(source), Rows::default(), None);
    while let Some(line) = lines.next_line() {
        let row = match line {
            Ok(row) => row,
            Err(error) if error.cause.spoils_file() => {
                return Err(error.cause.into());
            }
            Err(error) => {
                rows.finish(None, &mut visit);
                rows.finish(Some(Warning::new(path, &error)), &mut visit);
                continue;
            }
        };
        let warning =
            |cause: String| Some(Warning::new(path, &LineError { line: row.number, cause }));
        let Numbering { first, dangling } = Numbering::of(row.text);
        if Game::words_of(row.text).next().is_none() {
            rows.dangling = dangling.or(rows.dangling);
            continue;
        }
        let continues = rows.is_continued_by(row.text, first);
        if continues != Ok(true) {
            rows.finish(None, &mut visit);
        }
        match continues.map(|_| rows.game.play_line(row.text)) {
            Err(cause) => rows.finish(warning(cause), &mut visit),
            Ok(Err(fault)) if rows.is_title(&fault) => title = title.or(warning(fault.to_string())),
            Ok(Err(fault)) => rows.finish(warning(fault.to_string()), &mut visit),
            Ok(Ok(())) => {
                (rows.dangling, rows.is_numbered) = (dangling, rows.is_numbered || first.is_some());
            }
        }
    }
    rows.finish(None, &mut visit);
    // With nothing under it, it was no title.
    rows.finish(title.filter(|_| !rows.has_begun), &mut visit);
    Ok(())
}
