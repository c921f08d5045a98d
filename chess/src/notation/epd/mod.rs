//! Extended position descriptions: a FEN, with or without its counters, and then operations.

mod reader;
mod words;

use std::str::FromStr;

use thiserror::Error;

pub use reader::EpdReader;

use super::{FenError, MoveError, PgnError, TextError, excerpt};
use crate::{Move, Position};

/// Why an EPD line, or one of its operations, was refused.
#[derive(Debug, Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum EpdError {
    #[error(transparent)]
    Text(#[from] TextError),
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error("a quotation mark is not closed")]
    OpenQuote,
    #[error("{opcode} needs a number, not '{operand}'")]
    Number { opcode: String, operand: String },
    #[error("in {opcode}, {cause}")]
    Move { opcode: String, cause: MoveError },
    #[error(transparent)]
    Game(PgnError),
    #[error("this is a PGN file, and none of its games has a FEN tag")]
    OnlyGames,
}

impl EpdError {
    /// Whether the rest of the file is lost too.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Text(error) if error.is_fatal()) || matches!(self, Self::OnlyGames)
    }
}

/// A position with its operations. Opcodes match in either case.
///
/// ```
/// use reedswitch_chess::Epd;
///
/// let epd: Epd = r#"7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; dm 1; id "back rank";"#.parse()?;
/// assert_eq!(epd.moves("bm")?[0].uci(false), "a1a8");
/// assert_eq!(epd.mate_in()?, Some(1));
/// assert_eq!(epd.text("id").as_deref(), Some("back rank"));
/// # Ok::<(), reedswitch_chess::EpdError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Epd {
    /// The position, with the counters of `hmvc` and `fmvn`.
    pub position: Position,
    /// Its line in the file, counted from 1.
    pub line: usize,
    /// Each is an opcode and then its operands.
    operations: Vec<Vec<String>>,
    warning: Option<String>,
}

impl Epd {
    /// Reads a line, whose semicolons may be missing. `KQkq` name the outermost rooks, as in X-FEN,
    /// if `chess960` is set or the position is plainly an opening of Chess960.
    pub fn read(text: &str, chess960: bool) -> Result<Self, EpdError> {
        let text = words::unwrap(text);
        let (fen, operations) = words::split_fen(&text);
        let chess960 = chess960 || Position::from_fen_960(fen)?.is_shuffled_opening();
        let (position, warning) = Position::read_fen(fen, chess960)?;
        let operations = words::read_operations(operations)?;
        let mut epd = Self { position, line: 1, operations, warning };
        let (clock, number) = (epd.number("hmvc")?, epd.number("fmvn")?);
        if clock.is_some() || number.is_some() {
            let mut setup = position.to_setup();
            setup.halfmove_clock = clock.unwrap_or(setup.halfmove_clock);
            setup.fullmove_number = number.unwrap_or(setup.fullmove_number);
            epd.position = Position::from_setup(&setup).map_err(FenError::from)?;
        }
        Ok(epd)
    }

    /// For the user, if castling rights that the board contradicts were dropped.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// Each opcode with its operands, without their quotation marks.
    pub fn operations(&self) -> impl Iterator<Item = (&str, &[String])> {
        let split = self.operations.iter().filter_map(|words| words.split_first());
        split.map(|(opcode, operands)| (opcode.as_str(), operands))
    }

    /// The operands of an opcode, if the line has it.
    pub fn operands(&self, opcode: &str) -> Option<&[String]> {
        let found = self.operations().find(|(name, _)| name.eq_ignore_ascii_case(opcode));
        found.map(|(_, operands)| operands)
    }

    /// The operands as one text, for `id` and `c0` to `c9`.
    pub fn text(&self, opcode: &str) -> Option<String> {
        self.operands(opcode).map(|operands| operands.join(" "))
    }

    /// The operand as a number, for `dm`, `acd`, `D5` and the like.
    pub fn number<T: FromStr>(&self, opcode: &str) -> Result<Option<T>, EpdError> {
        self.text(opcode).map(|operand| read_number(opcode, &operand)).transpose()
    }

    /// The legal moves that an operation such as `bm`, `am` or `c9` lists; none if it is absent.
    pub fn moves(&self, opcode: &str) -> Result<Vec<Move>, EpdError> {
        let text = self.text(opcode).unwrap_or_default();
        let is_move = |word: &&str| !matches!(*word, "" | "e.p." | "ep") && !word.starts_with('#');
        let moves = text.split([' ', ',']).filter(is_move).map(|w| self.position.parse_move(w));
        let moves: Result<_, _> = moves.collect();
        moves.map_err(|cause| EpdError::Move { opcode: opcode.to_owned(), cause })
    }

    /// The length of the mate that `dm N` or `bm #N` claims, negative if the mover is mated.
    pub fn mate_in(&self) -> Result<Option<i32>, EpdError> {
        let mut best = self.operands("bm").unwrap_or_default().iter();
        match (self.number("dm")?, best.find_map(|operand| operand.strip_prefix('#'))) {
            (None, Some(length)) => read_number("bm #", length).map(Some),
            (length, _) => Ok(length),
        }
    }

    /// The depth and the count of each operation like `D2 400`.
    pub fn perft_counts(&self) -> Result<Vec<(u32, u64)>, EpdError> {
        let counts = self.operations().filter_map(|(opcode, operands)| {
            let depth = opcode.strip_prefix(['D', 'd'])?.parse().ok()?;
            Some(read_number(opcode, &operands.join(" ")).map(|count| (depth, count)))
        });
        counts.collect()
    }
}

fn read_number<T: FromStr>(opcode: &str, operand: &str) -> Result<T, EpdError> {
    let refusal = |_| EpdError::Number { opcode: excerpt(opcode), operand: excerpt(operand) };
    operand.trim().parse().map_err(refusal)
}

impl FromStr for Epd {
    type Err = EpdError;

    fn from_str(text: &str) -> Result<Self, EpdError> {
        Self::read(text, false)
    }
}
