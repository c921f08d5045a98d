//! Piece letters of other languages. We do not read them, since a letter means different men in
//! different languages, but they must not pass for a file or a pawn: `Cc3` is not c3.

use super::{MoveError, excerpt};
use crate::Kind::{self, Bishop, Knight, Queen, Rook};
use crate::{Move, Position, Square};

/// From the PGN standard's table, less the letters that are English too.
const LETTERS: [(char, &[Kind], &str); 13] = [
    ('A', &[Bishop], "a bishop in Spanish and Italian"),
    ('C', &[Knight], "a knight in French, Spanish and Italian"),
    ('D', &[Queen], "a queen in most of Europe"),
    ('F', &[Bishop], "a bishop in French"),
    ('G', &[Bishop], "a bishop in Polish"),
    ('H', &[Knight, Queen], "a knight in Hungarian and a queen in Polish"),
    ('J', &[Knight], "a knight in Czech"),
    ('L', &[Bishop], "a bishop in German and Dutch"),
    ('P', &[Knight], "a knight in Dutch"),
    ('S', &[Knight], "a knight in German"),
    ('T', &[Rook], "a rook in most of Europe"),
    ('V', &[Rook, Queen], "a rook in Czech and a queen in Hungarian"),
    ('W', &[Rook], "a rook in Polish"),
];

fn refusal(text: &str, letter: char) -> Option<MoveError> {
    let &(letter, _, meaning) =
        LETTERS.iter().find(|known| known.0 == letter.to_ascii_uppercase())?;
    Some(MoveError::ForeignPiece { text: excerpt(text), letter, meaning })
}

impl Position {
    /// Refuses a text that reads as a pawn's move or as coordinates but is, or may as well be, a
    /// foreign piece's move. `letters` is the text without its signs.
    pub(super) fn doubt_first_letter(&self, text: &str, letters: &str) -> Option<MoveError> {
        let first = text.trim_start().chars().next()?;
        let (_, kinds, _) = LETTERS.iter().find(|known| known.0 == first.to_ascii_uppercase())?;
        let (origin, to) = letters.get(1..)?.split_at_checked(letters.len().checked_sub(3)?)?;
        let to = Square::parse(to)?;
        let is_origin = |from: Square| match origin.as_bytes() {
            [] => true,
            // `C1d2` means the same either way if the knight stands on c1.
            &[rank @ b'1'..=b'8'] => {
                from.rank() == usize::from(rank - b'1')
                    && !first.eq_ignore_ascii_case(&from.file_letter())
            }
            _ => false,
        };
        let is_meant =
            |&mv: &Move| mv.to() == to && is_origin(mv.from()) && kinds.contains(&self.mover(mv));
        // Nobody names a pawn's file twice.
        let is_doubled = origin.is_empty() && first.eq_ignore_ascii_case(&to.file_letter());
        let is_capital = first.is_uppercase() && letters.contains(char::is_lowercase);
        (is_doubled || (is_capital && self.legal_moves().iter().any(is_meant)))
            .then(|| refusal(text, first))?
    }
}

/// Explains a text that would be a move if its first or last letter were English.
pub(super) fn explain_letter(
    text: &str,
    letters: &str,
    is_move: impl Fn(&str) -> bool,
) -> Option<MoveError> {
    let (first, last) = (letters.chars().next()?, letters.chars().next_back()?);
    if is_move(&format!("N{}", &letters[1..])) {
        refusal(text, first)
    } else if is_move(&format!("{}Q", &letters[..letters.len() - 1])) {
        refusal(text, last)
    } else {
        None
    }
}
