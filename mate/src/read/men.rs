//! Piece lists, such as `White Ke1 Ra1h1 Black Kh8`, and the castling that convention grants.

use reedswitch_chess::{Bitboard, Color, Kind, Piece, Square, excerpt};

pub(super) type Board = [Option<Piece>; 64];

/// Squares without a break between them: `a1h1`.
pub(super) fn squares(word: &str) -> Option<Vec<Square>> {
    let pairs = (0..word.len()).step_by(2).map(|start| Square::parse(word.get(start..start + 2)?));
    pairs.collect::<Option<Vec<_>>>().filter(|squares| !squares.is_empty())
}

/// A letter or two, and the squares after them: `Ra1h1`.
pub(super) fn split_man(word: &str) -> Option<(&str, Vec<Square>)> {
    let (letters, rest) = word.split_at_checked(2 - word.len() % 2)?;
    Some((letters, squares(rest)?))
}

pub(super) fn fairy_piece(word: &str) -> String {
    format!("'{}' is a fairy piece; only orthodox problems are solved", excerpt(word))
}

pub(super) fn put(board: &mut Board, piece: Piece, square: Square) -> Result<(), String> {
    board[square].replace(piece).map_or(Ok(()), |_| Err(format!("{square} is given two men")))
}

/// By problem convention, a king and a rook at home may castle.
pub(super) fn castling_by_convention(board: &Board) -> Bitboard {
    let mut rooks = Bitboard::EMPTY;
    for color in Color::ALL {
        let home = |file| Square::new(file, 0).relative_to(color);
        let is_home = |kind, file| board[home(file)] == Some(Piece { color, kind });
        for file in [0, 7] {
            if is_home(Kind::King, 4) && is_home(Kind::Rook, file) {
                rooks |= home(file).bit();
            }
        }
    }
    rooks
}

pub(super) fn color(word: &str) -> Option<Color> {
    let name = word.trim_end_matches(':');
    Color::ALL.into_iter().find(|color| color.to_string().eq_ignore_ascii_case(name))
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;:\"'“”".contains(c)
}

/// Whether a text begins with a colour and a man.
pub(super) fn is_list(text: &str) -> bool {
    let mut words = text.split(is_separator).filter(|word| !word.is_empty());
    words.next().and_then(color).is_some() && words.next().and_then(split_man).is_some()
}

/// The board of a list, and the text after it.
pub(super) fn read_list(mut text: &str) -> Result<(Board, &str), String> {
    let (mut board, mut piece) = ([None; 64], Piece { color: Color::White, kind: Kind::Pawn });
    loop {
        let rest = text.trim_start_matches(is_separator);
        let (word, after) = rest.split_at(rest.find(is_separator).unwrap_or(rest.len()));
        let places = if let Some(color) = color(word) {
            piece = Piece { color, kind: Kind::Pawn };
            Vec::new()
        } else if let Some(places) = squares(word).filter(|_| !is_comment_opcode(word, after)) {
            // `Bc4,f4` are two bishops, but some lists mean a pawn by `Bc4 f4`.
            let is_joined = text.len() == rest.len() + 1 && text.starts_with(',');
            match piece.kind {
                Kind::Pawn | Kind::King => piece.kind = Kind::Pawn,
                _ if is_joined => {}
                _ => {
                    return Err(format!(
                        "'{}' needs its man's letter, P for a pawn",
                        excerpt(word)
                    ));
                }
            }
            places
        } else if let Some((letter, places)) = split_man(word) {
            piece.kind = kind(letter).ok_or_else(|| fairy_piece(word))?;
            places
        } else {
            return Ok((board, rest));
        };
        places.into_iter().try_for_each(|square| put(&mut board, piece, square))?;
        text = after;
    }
}

/// `c1 "text"` is an EPD comment.
fn is_comment_opcode(word: &str, after: &str) -> bool {
    word.starts_with('c') && after.starts_with(" \"")
}

fn kind(letter: &str) -> Option<Kind> {
    match letter.as_bytes() {
        b"S" | b"s" => Some(Kind::Knight),
        &[letter] => Kind::from_letter(letter.into()),
        _ => None,
    }
}

/// The first field of a FEN.
pub(super) fn forsyth(board: &Board) -> String {
    let letter = |man: &Option<Piece>| man.map_or('1', Piece::letter);
    let ranks = board.chunks(8).rev().map(|rank| rank.iter().map(letter).collect::<String>());
    ranks.collect::<Vec<_>>().join("/")
}
