//! Extended position descriptions: a FEN, with or without its counters, and then operations.

use std::io::Read;
use std::str::FromStr;

use thiserror::Error;

use super::{FenError, LineError, MoveError, TextError, TextLines, excerpt};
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
}

impl EpdError {
    /// Whether the rest of the file is lost too.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Text(error) if error.is_fatal())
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
}

impl Epd {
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

fn is_comment(text: &str) -> bool {
    text.starts_with(['#', '%']) || text.starts_with("//")
}

fn split_word(text: &str) -> (&str, &str) {
    let ends_word = |c: char| c.is_whitespace() || matches!(c, ';' | '"' | '“');
    text.split_at(text.find(ends_word).unwrap_or(text.len()))
}

/// Splits off the FEN, which may stop after any field from the side to move on.
fn split_fen(line: &str) -> (&str, &str) {
    const OPCODES: [&str; 6] = ["bm", "am", "dm", "id", "c0", "D1"];
    let mut rest = line;
    for field in 0..6 {
        let (word, after) = split_word(rest.trim_start());
        let belongs = if field < 4 {
            !OPCODES.iter().any(|opcode| opcode.eq_ignore_ascii_case(word))
        } else {
            word.starts_with(|c: char| c.is_ascii_digit() || c == '-')
        };
        if word.is_empty() || !belongs {
            break;
        }
        rest = after;
    }
    line.split_at(line.len() - rest.len())
}

/// Splits off a quoted operand, whose opening mark is gone already.
fn split_quoted(text: &str, closing: char) -> Result<(String, &str), EpdError> {
    let (mut operand, mut chars) = (String::new(), text.chars());
    loop {
        let (c, rest) = (chars.next().ok_or(EpdError::OpenQuote)?, chars.as_str());
        // A backslash before the line's last quotation mark is text, as in a Windows path.
        let escapes =
            rest.starts_with('\\') || rest.strip_prefix('"').is_some_and(|r| r.contains('"'));
        match c {
            '\\' if escapes => operand.extend(chars.next()),
            _ if c == closing => return Ok((operand, rest)),
            _ => operand.push(c),
        }
    }
}

fn read_operations(mut text: &str) -> Result<Vec<Vec<String>>, EpdError> {
    let (mut operations, mut words) = (Vec::new(), Vec::new());
    loop {
        text = text.trim_start();
        let mut chars = text.chars();
        let first = chars.next().filter(|_| !(words.is_empty() && is_comment(text)));
        let (word, rest) = match first {
            Some('"') => split_quoted(chars.as_str(), '"')?,
            Some('“') => split_quoted(chars.as_str(), '”')?,
            Some(';') | None => {
                operations.extend((!words.is_empty()).then(|| std::mem::take(&mut words)));
                if first.is_none() {
                    return Ok(operations);
                }
                text = chars.as_str();
                continue;
            }
            Some(_) => {
                let (word, rest) = split_word(text);
                (word.to_owned(), rest)
            }
        };
        words.push(word);
        text = rest;
    }
}

impl FromStr for Epd {
    type Err = EpdError;

    fn from_str(text: &str) -> Result<Self, EpdError> {
        let (fen, operations) = split_fen(text);
        let position = Position::from_fen(fen)?;
        let mut epd = Self { position, line: 1, operations: read_operations(operations)? };
        let (clock, number) = (epd.number("hmvc")?, epd.number("fmvn")?);
        if clock.is_some() || number.is_some() {
            let mut setup = position.to_setup();
            setup.halfmove_clock = clock.unwrap_or(setup.halfmove_clock);
            setup.fullmove_number = number.unwrap_or(setup.fullmove_number);
            epd.position = Position::from_setup(&setup).map_err(FenError::from)?;
        }
        Ok(epd)
    }
}

/// The positions of an EPD or FEN file. Blank lines and those that start with `#`, `%`, `;` or
/// `//` are passed over; after a bad line the rest are read.
pub struct EpdReader<R>(TextLines<R>);

impl<R: Read> EpdReader<R> {
    /// Takes any encoding and line ending that [`TextLines`] does.
    pub fn new(source: R) -> Self {
        Self(TextLines::new(source))
    }
}

impl<R: Read> Iterator for EpdReader<R> {
    type Item = Result<Epd, LineError<EpdError>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (line, epd) = match self.0.next_line()? {
                Ok(line) => match line.text.trim() {
                    text if text.is_empty() || text.starts_with(';') || is_comment(text) => {
                        continue;
                    }
                    text => (line.number, text.parse()),
                },
                Err(LineError { line, cause }) => (line, Err(cause.into())),
            };
            return Some(
                epd.map(|epd| Epd { line, ..epd }).map_err(|cause| LineError { line, cause }),
            );
        }
    }
}
