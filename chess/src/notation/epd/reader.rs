//! A file of positions: EPD, FEN, or the `FEN` tags of PGN.

use std::io::Read;

use super::words::is_comment;
use super::{Epd, EpdError};
use crate::notation::pgn::is_tag_line;
use crate::notation::{GameText, Line, LineError, PgnError, PgnReader, TextLines};

type Item = Result<Epd, LineError<EpdError>>;

/// The positions of an EPD or FEN file. A title above them, empty rows and those that start with
/// `#`, `%`, `;` or `//` are passed over; after a bad line the rest are read.
///
/// Of a PGN file it gives each game that has a `FEN` tag. The players or the event are its `id`,
/// the first move its `bm`, and a `Stipulation` tag its `stipulation`. That tag's `#3`, or
/// `Mate in 3` for a name, is its `dm`.
pub struct EpdReader<R> {
    /// One of these two reads on.
    lines: Option<TextLines<R>>,
    games: Option<PgnReader<R>>,
    chess960: bool,
    has_begun: bool,
    /// What to say if the file ends before anything has begun.
    verdict: Option<LineError<EpdError>>,
}

impl<R: Read> EpdReader<R> {
    /// Takes any encoding and line ending that [`TextLines`] does.
    pub fn new(source: R) -> Self {
        let lines = Some(TextLines::new(source));
        Self { lines, games: None, chess960: false, has_begun: false, verdict: None }
    }

    /// Says whether the lines are known to be Chess960, as for [`Epd::read`].
    pub fn chess960(self, chess960: bool) -> Self {
        Self { chess960, ..self }
    }

    fn next_line(&mut self) -> Option<Item> {
        loop {
            let Line { number: line, text } = match self.lines.as_mut()?.next_line()? {
                Ok(line) => line,
                Err(LineError { line, cause }) => {
                    return Some(Err(LineError { line, cause: cause.into() }));
                }
            };
            let text = text.trim_start_matches([' ', '\t', ',']);
            if text.is_empty() || text.starts_with(';') || is_comment(text) {
                continue;
            }
            if !self.has_begun && is_tag_line(text) {
                let text = text.to_owned();
                let first = Line { number: line, text: &text };
                self.games = self.lines.take().map(|lines| PgnReader::resume(first, lines));
                self.verdict = Some(LineError { line, cause: EpdError::OnlyGames });
                return None;
            }
            match Epd::read(text, self.chess960) {
                Ok(epd) => return Some(Ok(Epd { line, ..epd })),
                Err(cause) if self.has_begun || has_board(text) => {
                    return Some(Err(LineError { line, cause }));
                }
                Err(cause) => drop(self.verdict.get_or_insert(LineError { line, cause })),
            }
        }
    }

    fn next_game(&mut self) -> Option<Item> {
        let refusal = |LineError { line, cause }| match cause {
            PgnError::Text(cause) => LineError { line, cause: cause.into() },
            cause => LineError { line, cause: EpdError::Game(cause) },
        };
        loop {
            match self.games.as_mut()?.next_text()? {
                Ok(game) if game.tag("FEN").is_none() => {}
                game => return Some(game.and_then(|game| of_game(&game)).map_err(refusal)),
            }
        }
    }
}

impl<R: Read> Iterator for EpdReader<R> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        let next = self.next_line().or_else(|| self.next_game());
        let verdict = self.verdict.take().filter(|_| !self.has_begun);
        self.has_begun = true;
        next.or(verdict.map(Err))
    }
}

/// A date has two strokes.
fn has_board(line: &str) -> bool {
    line.split_whitespace().any(|word| word.matches('/').count() > 2 && !word.contains("//"))
}

fn of_game(game: &GameText) -> Result<Epd, LineError<PgnError>> {
    let known = |name: &&str| game.tag(name).filter(|value| !matches!(value.trim(), "" | "?"));
    let players: Vec<&str> = ["White", "Black"].iter().filter_map(known).collect();
    let id = if players.is_empty() {
        known(&"Event").map(str::to_owned)
    } else {
        Some(players.join(" - "))
    };
    // Elsewhere, `#3` is the problem's number.
    let told = ["Event", "White", "Black"]
        .iter()
        .filter_map(known)
        .find_map(|it| number_after("mate in ", it));
    let mate = known(&"Stipulation").map_or(told, |it| number_after("#", it));
    let operations = [
        ("bm", game.words().next().map(|(word, _)| word.to_owned())),
        ("dm", mate.map(|moves| moves.to_string())),
        ("id", id),
        ("stipulation", known(&"Stipulation").map(str::to_owned)),
    ];
    let operations =
        operations.into_iter().filter_map(|(opcode, operand)| Some(vec![opcode.into(), operand?]));
    Ok(Epd {
        position: game.start()?,
        line: game.tags_line,
        operations: operations.collect(),
        warning: None,
    })
}

fn number_after(prefix: &str, value: &str) -> Option<u8> {
    value.trim().to_ascii_lowercase().strip_prefix(prefix)?.parse().ok()
}
