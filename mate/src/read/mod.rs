//! Problems as people write them: a position on each line, PGN, or Popeye's input language.

mod line;
mod men;
mod operations;
mod popeye;

use std::io::{self, Cursor, Read};

use reedswitch_chess::{EpdReader, LineError, Position, TextLines, is_pgn};
use thiserror::Error;

use crate::problem::Problem;
use crate::stipulation::Stipulation;
use popeye::Language;

/// The limit of a direct mate whose length nobody gives.
const DEFAULT_LENGTH: u8 = 16;
/// How much of a file's start shows its format.
const HEAD: u64 = 64 << 10;

/// Why a problem or a twin cannot be solved. It displays as `line 3: CAUSE`.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct Refusal {
    /// What [`Problem::id`] would have been.
    pub id: String,
    /// Where the fault is, counted from 1.
    pub line: usize,
    /// It names what was not understood.
    pub cause: String,
}

impl Refusal {
    fn of_line(line: usize, cause: &impl ToString) -> Self {
        Self { id: unnamed(line), line, cause: cause.to_string() }
    }
}

fn unnamed(line: usize) -> String {
    format!("line {line}")
}

/// Reads problems. Whatever it does not understand, it refuses by name.
///
/// ```
/// use reedswitch_mate::Reader;
///
/// let text = "Stipulation h#2  Pieces White Kg4 Rb4 Sd3 Black Ka3 Qa6
///             Twin Add Black Ra6
///             Twin Condition Circe";
/// let twins = Reader::default().read(text.as_bytes());
/// assert_eq!(twins[1].as_ref().unwrap().position.epd(), "8/8/r7/8/1R4K1/k2N4/8/8 b - -");
/// assert!(twins[2].as_ref().unwrap_err().cause.contains("'Circe'"));
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Reader {
    /// Replaces each problem's own.
    pub stipulation: Option<Stipulation>,
    /// Replaces the length of each problem's search.
    pub moves: Option<u8>,
    /// Whether `KQkq` name the outermost rooks.
    pub chess960: bool,
}

enum Format {
    Lines,
    Pgn,
    Popeye(Language),
}

impl Format {
    fn of(head: &[u8]) -> Self {
        let (mut lines, mut text) = (TextLines::new(head), Vec::new());
        while let Some(Ok(line)) = lines.next_line() {
            text.push(line.text.to_owned());
        }
        for line in &text {
            if is_pgn(line.as_bytes()) {
                return Self::Pgn;
            } else if popeye::begins(line) {
                return Self::Popeye(Language::of(&text));
            } else if Reader::is_position(line) {
                break;
            }
        }
        Self::Lines
    }
}

/// Gives an error that was met early to whoever reads as far.
struct Failure(Option<io::Error>);

impl Read for Failure {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

impl Reader {
    /// Every problem and twin of a file or a pasted text, in order, in any encoding.
    pub fn read(&self, mut source: impl Read) -> Vec<Result<Problem, Refusal>> {
        let mut head = Vec::new();
        let failure = Failure(source.by_ref().take(HEAD).read_to_end(&mut head).err());
        let format = Format::of(&head);
        let source: &mut dyn Read = &mut Cursor::new(head).chain(failure).chain(source);
        match format {
            Format::Lines => line::read_all(*self, TextLines::new(source)),
            Format::Popeye(language) => popeye::read_all(*self, language, TextLines::new(source)),
            Format::Pgn => self.read_games(source),
        }
    }

    /// One position with what follows it, such as `White Ke1 Qa7 Rh1 Black Kc1 #2`.
    pub fn read_position(&self, text: &str) -> Result<Problem, Refusal> {
        line::read(*self, text).map_err(|cause| Refusal { id: String::new(), line: 1, cause })
    }

    /// Whether a text begins like a FEN or a piece list, be it faulty or not.
    pub fn is_position(text: &str) -> bool {
        line::find_board(text).is_some() || men::is_list(text)
    }

    /// Whether a text is in Popeye's input language.
    pub fn is_popeye(text: &str) -> bool {
        matches!(Format::of(text.as_bytes()), Format::Popeye(_))
    }

    fn read_games(self, source: impl Read) -> Vec<Result<Problem, Refusal>> {
        let games = EpdReader::new(source).chess960(self.chess960).map(|game| {
            let epd = game.map_err(|LineError { line, cause }| Refusal::of_line(line, &cause))?;
            let id = epd.text("id").unwrap_or_else(|| unnamed(epd.line));
            match operations::limits(self, &epd, None) {
                Ok(limits) => Ok(Problem { id, ..self.pose(epd.position, limits) }),
                Err(cause) => Err(Refusal { id, line: epd.line, cause }),
            }
        });
        games.collect()
    }

    /// The stipulation that is solved, given what the input says.
    fn choose(self, limits: Limits) -> Stipulation {
        let default = Stipulation::mate_in(limits.disproved.unwrap_or(DEFAULT_LENGTH));
        let stipulation = self.stipulation.or(limits.stated).unwrap_or(default);
        self.moves.map_or(stipulation, |moves| stipulation.with_moves(moves))
    }

    fn pose(self, position: Position, limits: Limits) -> Problem {
        let stated_length = self.stipulation.or(limits.stated).map(Stipulation::moves);
        Problem { stated_length, ..Problem::new(position, self.choose(limits)) }
    }
}

/// What the input says of a problem's length.
#[derive(Clone, Copy, Default)]
struct Limits {
    stated: Option<Stipulation>,
    /// The N of `c0 "no mate in N"`.
    disproved: Option<u8>,
}
