//! A problem on one line: a FEN or a piece list, a stipulation, and EPD operations.
//!
//! The position is completed to a FEN of four fields, and the rest is left to the EPD reader.

use std::io::Read;
use std::ops::Range;

use reedswitch_chess::{Color, Epd, EpdError, FenError, LineError, Position, Square, TextLines};

use super::{Limits, Reader, Refusal, men, operations, unnamed};
use crate::problem::Problem;
use crate::stipulation::Stipulation;

const QUOTES: [char; 8] = ['"', '\'', '`', '“', '”', '„', '‘', '’'];
const DASHES: [&str; 4] = ["-", "–", "—", "−"];

fn is_wrapping(c: char) -> bool {
    c.is_whitespace() || QUOTES.contains(&c) || "[],;".contains(c)
}

fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(is_wrapping).unwrap_or(text.len()))
}

/// Where the ranks of a FEN stand, after any label or quotation mark. A date has two strokes.
pub(super) fn find_board(text: &str) -> Option<Range<usize>> {
    let mut rest = text.trim_start_matches(is_wrapping);
    if rest.get(..3).is_some_and(|label| label.eq_ignore_ascii_case("fen")) {
        rest = rest[3..].trim_start_matches(|c| is_wrapping(c) || ":=".contains(c));
    }
    let (start, word) = (text.len() - rest.len(), split_word(rest).0);
    (word.matches('/').count() > 2 && !word.contains("//")).then_some(start..start + word.len())
}

/// A line, cut up.
struct Parts {
    board: String,
    knight_is_s: bool,
    /// The fields of the FEN after the board, as far as they are given.
    fields: Vec<String>,
    stipulation: Option<Stipulation>,
    operations: String,
}

impl Parts {
    fn new(text: &str) -> Result<Self, String> {
        let (board, knight_is_s, mut rest) = if men::is_list(text) {
            let (board, rest) = men::read_list(text)?;
            (men::forsyth(&board), !text[..text.len() - rest.len()].contains(['N', 'n']), rest)
        } else {
            let start = text.len() - text.trim_start().len();
            let range = find_board(text).unwrap_or(start..start + split_word(text).0.len());
            let (board, rest) = (&text[range.clone()], &text[range.end..]);
            (board.replace('S', "N").replace('s', "n"), board.contains(['S', 's']), rest)
        };
        let mut fields = Vec::new();
        while let (word, after) = split_word(rest)
            && is_field(fields.len(), word)
        {
            fields.push(word.to_owned());
            rest = after;
        }
        // A spreadsheet quotes the whole line, and doubles the marks within.
        let is_quoted = text.trim_start().starts_with(QUOTES) && !rest.starts_with(QUOTES);
        let rest = match rest.trim_end().strip_suffix(QUOTES).filter(|_| is_quoted) {
            Some(inside) => inside.replace("\"\"", "\""),
            None => rest.to_owned(),
        };
        let (stipulation, operations) = take_stipulation(rest.trim_start_matches(is_wrapping))?;
        Ok(Self { board, knight_is_s, fields, stipulation, operations: operations.to_owned() })
    }

    fn epd(&self, turn: Color, chess960: bool) -> Result<Epd, EpdError> {
        let defaults = [["w", "b"][turn], "-", "-"];
        let given = self.fields.iter().map(String::as_str);
        let fields: Vec<_> = given.chain(defaults.into_iter().skip(self.fields.len())).collect();
        Epd::read(&format!("{} {} ;{}", self.board, fields.join(" "), self.operations), chess960)
    }
}

fn is_field(index: usize, word: &str) -> bool {
    let is_dash = DASHES.contains(&word);
    let is_right = |c: char| "kqabcdefgh-".contains(c.to_ascii_lowercase());
    match index {
        _ if word.is_empty() => false,
        0 => matches!(word, "w" | "W" | "b" | "B"),
        1 => is_dash || word.chars().all(is_right) && word != "acd",
        2 => is_dash || Square::parse(word).is_some_and(|square| matches!(square.rank(), 2 | 5)),
        3 | 4 => is_dash || word.bytes().all(|byte| byte.is_ascii_digit()),
        _ => false,
    }
}

/// Takes out the stipulation that stands before the operations or after them.
fn take_stipulation(text: &str) -> Result<(Option<Stipulation>, &str), String> {
    let parse = |word: &str| word.trim_matches(['(', ')', ',', ';']).parse::<Stipulation>();
    let ends_word = |c: char| c.is_whitespace() || c == ';';
    let first = text.find(ends_word).unwrap_or(text.len());
    let (word, after) = text.split_at(first);
    // `h# 2` is written too, but `# 2 keys` and `#note` begin comments.
    let second = text.len() - split_word(after).1.len();
    if let Some(stipulation) = parse(&text[..second]).ok().filter(|_| word != "#") {
        return Ok((Some(stipulation), &text[second..]));
    }
    let is_comment = word.strip_prefix('#').is_some_and(|rest| !rest.starts_with(char::is_numeric));
    if word.contains(['#', '=', '‡', '≠']) && !is_comment {
        return Ok((Some(parse(word).map_err(|error| error.to_string())?), after));
    }
    let (before, last) =
        text.trim_end_matches(ends_word).rsplit_once(ends_word).unwrap_or_default();
    let opcode = before.rsplit(ends_word).find(|word| !word.is_empty()).unwrap_or_default();
    let is_operand =
        operations::STIPULATION_OPCODES.iter().any(|it| it.eq_ignore_ascii_case(opcode));
    // After an operation, `#2` belongs to `bm` or is a comment.
    Ok(match parse(last) {
        _ if is_operand => (None, text),
        Ok(stipulation) if !stipulation.is_direct_mate() && !before.contains(['#', '%']) => {
            (Some(stipulation), before)
        }
        _ => (None, text),
    })
}

fn explain(error: EpdError) -> String {
    match error {
        EpdError::Fen(FenError::Piece(letter)) if letter.is_alphabetic() => {
            format!("{letter:?} is not a piece of orthodox chess")
        }
        error => error.to_string(),
    }
}

pub(super) fn read(reader: Reader, text: &str) -> Result<Problem, String> {
    read_named(reader, text, &mut String::new())
}

/// `id` becomes the line's own, if it has one, even if the line is refused.
fn read_named(reader: Reader, text: &str, id: &mut String) -> Result<Problem, String> {
    let parts = Parts::new(text)?;
    let stipulation = reader.choose(Limits { stated: parts.stipulation, disproved: None });
    let guess = stipulation.first_mover();
    // The operations may name another genre, and so another first mover.
    let epd = parts.epd(guess, reader.chess960);
    let epd =
        epd.or_else(|error| parts.epd(!guess, reader.chess960).map_err(|_| explain(error)))?;
    *id = epd.text("id").unwrap_or_else(|| id.clone());
    let mut warnings = operations::check(&epd, &parts.operations)?;
    warnings.extend(epd.warning().map(str::to_owned));
    let limits = operations::limits(reader, &epd, parts.stipulation)?;

    let mut setup = epd.position.to_setup();
    if parts.fields.is_empty() {
        setup.turn = reader.choose(limits).first_mover();
    }
    let by_convention = parts.fields.len() < 2;
    if by_convention {
        setup.castling_rooks = men::castling_by_convention(&setup.board);
    }
    let position = Position::from_setup(&setup).map_err(|error| error.to_string())?;
    Ok(Problem {
        id: id.clone(),
        assumes_castling: by_convention && setup.castling_rooks.any(),
        knight_is_s: parts.knight_is_s,
        warnings,
        ..reader.pose(position, limits)
    })
}

/// Whether a line goes on with the problem before it: Black's men, or the stipulation.
fn continues(before: &str, text: &str) -> bool {
    let is_list = men::is_list(before);
    let names_black = |text: &str| {
        text.split([' ', '\t', ':', ',', ';']).any(|word| men::color(word) == Some(Color::Black))
    };
    match text.parse::<Stipulation>() {
        // Beside a FEN, `#2` on a line of its own is a comment.
        Ok(stipulation) => (is_list || !stipulation.is_direct_mate()) && !before.contains('#'),
        Err(_) => is_list && men::is_list(text) && names_black(text) && !names_black(before),
    }
}

/// A title above the first position, empty rows and comments are passed over.
pub(super) fn read_all(
    reader: Reader,
    mut lines: TextLines<impl Read>,
) -> Vec<Result<Problem, Refusal>> {
    let (mut rows, mut title) = (Vec::<Result<(usize, String), Refusal>>::new(), None);
    while let Some(line) = lines.next_line() {
        let (number, text) = match line {
            Ok(line) => (line.number, line.text.trim_start_matches([' ', '\t', ','])),
            Err(LineError { line, cause }) => {
                rows.push(Err(Refusal::of_line(line, &cause)));
                continue;
            }
        };
        if let Some(Ok((_, before))) = rows.last_mut()
            && continues(before, text)
        {
            before.extend([" ", text]);
        } else if text.is_empty() || text.starts_with(['#', '%', ';']) || text.starts_with("//") {
        } else if rows.is_empty()
            && !text.split_whitespace().any(Reader::is_position)
            && !men::is_list(text)
        {
            title.get_or_insert((number, text.to_owned()));
        } else {
            rows.push(Ok((number, text.to_owned())));
        }
    }
    // With no position below it, the title was meant to be one.
    rows.extend(title.filter(|_| rows.is_empty()).map(Ok));
    let problems = rows.into_iter().map(|row| {
        let (line, text) = row?;
        let mut id = unnamed(line);
        read_named(reader, &text, &mut id).map_err(|cause| Refusal { id, line, cause })
    });
    problems.collect()
}
