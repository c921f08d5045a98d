//! Drawing the board, in colour or in plain ASCII.

use anstyle::{Ansi256Color, Style};
use reedswitch_chess::{Bitboard, Color, Piece, Square};

/// Light and dark squares. All are middle tones, on which both white and black pieces stand out.
const PLAIN: [u8; 2] = [109, 66];
const MOVED: [u8; 2] = [179, 136];
const CHECKED: u8 = 167;
/// White and black, from outside the sixteen colours that a theme may change.
const INK: [u8; 2] = [231, 16];
/// Both sides get the solid shapes, which are easier to see. The pawn's second character keeps it
/// from being drawn as an emoji, which would ignore its colour.
const SOLID: [&str; 6] = ["♟\u{FE0E}", "♞", "♝", "♜", "♛", "♚"];

pub(crate) struct Board {
    pub(crate) pieces: [Option<Piece>; 64],
    pub(crate) bottom: Color,
    /// The squares of the last move.
    pub(crate) moved: Bitboard,
    /// A king in check.
    pub(crate) checked: Bitboard,
    pub(crate) has_color: bool,
    pub(crate) has_letters: bool,
}

impl Board {
    /// The eight ranks and the file letters, all of the same width.
    pub(crate) fn rows(&self) -> Vec<String> {
        let along = |index: usize| [index, 7 - index][self.bottom];
        let squares = |rank| (0..8).map(move |column| Square::new(along(column), rank));
        let row = |index: usize| {
            let rank = along(7 - index);
            let cells: String = squares(rank).map(|square| self.cell(square)).collect();
            format!(" {} {cells}", rank + 1)
        };
        let letters = squares(0).flat_map(|square| [' ', square.file_letter(), ' ']);
        (0..8).map(row).chain(["   ".chars().chain(letters).collect()]).collect()
    }

    fn cell(&self, square: Square) -> String {
        let piece = self.pieces[square];
        if !self.has_color {
            let [open, close] = if self.moved.has(square) { ['[', ']'] } else { [' '; 2] };
            return format!("{open}{}{close}", piece.map_or('.', Piece::letter));
        }
        let shades = if self.moved.has(square) { MOVED } else { PLAIN };
        let shade = shades[usize::from(Bitboard::DARK.has(square))];
        let shade = if self.checked.has(square) { CHECKED } else { shade };
        let ink = INK[piece.map_or(Color::Black, |piece| piece.color)];
        let style: Style = Ansi256Color(ink).on(Ansi256Color(shade));
        let (style, shape) = match piece {
            Some(piece) if self.has_letters => (style.bold(), piece.kind.letter().to_string()),
            Some(piece) => (style, SOLID[piece.kind].to_owned()),
            None => (style, " ".to_owned()),
        };
        format!("{style} {shape} {style:#}")
    }
}
