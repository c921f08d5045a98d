//! Forsyth-Edwards notation, with the castling fields of X-FEN and Shredder-FEN.

use std::fmt;

use thiserror::Error;

use super::excerpt;
use crate::setup::outermost;
use crate::{Bitboard, Color, Piece, Position, Setup, SetupError, Square, Wing};

/// Why a FEN was refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum FenError {
    #[error("the FEN is empty")]
    Empty,
    #[error("the board needs 8 ranks and has {0}")]
    RankCount(usize),
    #[error("rank {rank} needs 8 squares and has {squares}")]
    RankLength { rank: usize, squares: usize },
    #[error("{0:?} is not a piece")]
    Piece(char),
    #[error("the side to move is missing")]
    NoTurn,
    #[error("'{text}' is not {expected}")]
    Field { text: String, expected: &'static str },
    #[error(transparent)]
    Illegal(#[from] SetupError),
}

fn bad_field(text: &str, expected: &'static str) -> FenError {
    FenError::Field { text: excerpt(text), expected }
}

fn read_board(text: &str) -> Result<[Option<Piece>; 64], FenError> {
    let ranks = text.trim_end_matches('/').split('/');
    let count = ranks.clone().count();
    if count != 8 {
        return Err(FenError::RankCount(count));
    }
    let mut board = [None; 64];
    for (rank, row) in (0..8).rev().zip(ranks) {
        let mut file = 0;
        for letter in row.chars() {
            if let Some(gap @ 1..) = letter.to_digit(10) {
                file += gap as usize;
            } else {
                let piece = Piece::from_letter(letter).ok_or(FenError::Piece(letter))?;
                board[Square::new(file.min(7), rank)] = Some(piece);
                file += 1;
            }
        }
        if file != 8 {
            return Err(FenError::RankLength { rank: rank + 1, squares: file });
        }
    }
    Ok(board)
}

/// `K` and `Q` name the outermost rook of a wing. In standard chess that must be a corner rook
/// with the king on the e-file; anything else is a right left over from an edited board.
fn read_castling(text: &str, setup: &Setup, chess960: bool) -> Result<Bitboard, FenError> {
    let mut rooks = Bitboard::EMPTY;
    for letter in text.chars().filter(|&letter| letter != '-') {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        let home = |file| Square::new(file, 0).relative_to(color);
        let wing = match letter.to_ascii_lowercase() {
            'k' => Wing::King,
            'q' => Wing::Queen,
            file @ 'a'..='h' => {
                rooks |= home(file as usize - 'a' as usize).bit();
                continue;
            }
            _ => return Err(bad_field(text, "a set of castling rights")),
        };
        let candidates = setup.rooks_on_wing(color, wing);
        if chess960 {
            rooks |= candidates & outermost(candidates, wing).bit();
        } else if setup.board[home(4)] == Some(Piece { color, kind: crate::Kind::King }) {
            rooks |= home([7, 0][wing]).bit();
        }
    }
    Ok(rooks)
}

/// A counter too large for its type saturates; `-` stands for a missing one.
fn read_counter(text: Option<&str>, expected: &'static str) -> Result<u32, FenError> {
    match text {
        None | Some("-") => Ok(0),
        Some(digits) if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            Ok(digits.parse().unwrap_or(u32::MAX))
        }
        Some(other) => Err(bad_field(other, expected)),
    }
}

pub(super) const QUOTES: [char; 8] = ['"', '\'', '`', '“', '”', '„', '‘', '’'];

/// What follows a label such as `FEN:` or `[FEN`, or else all of the text.
pub(super) fn without_label(text: &str) -> &str {
    let text = text.trim_start();
    match text.trim_start_matches(['[', ' ']).split_at_checked(3) {
        Some((label, rest)) if label.eq_ignore_ascii_case("fen") => {
            rest.trim_start_matches([' ', '\t', ':', '='])
        }
        _ => text,
    }
}

/// The fields of a FEN, which may have been pasted with its quotation marks or its PGN tag.
fn fields(fen: &str) -> impl Iterator<Item = &str> {
    let is_wrapping = |c: char| c.is_whitespace() || QUOTES.contains(&c) || "];,".contains(c);
    let fen = without_label(fen.trim_matches(is_wrapping)).trim_matches(is_wrapping);
    // Word processors turn a lone hyphen into a dash.
    fen.split_whitespace().map(|field| if matches!(field, "–" | "—" | "−") { "-" } else { field })
}

fn read(fen: &str, chess960: bool) -> Result<Position, FenError> {
    let mut fields = fields(fen);
    let board = read_board(fields.next().ok_or(FenError::Empty)?)?;
    let turn = match fields.next().ok_or(FenError::NoTurn)? {
        "w" | "W" => Color::White,
        "b" | "B" => Color::Black,
        other => return Err(bad_field(other, "a side to move (w or b)")),
    };
    let mut setup = Setup { board, turn, ..Setup::default() };
    setup.castling_rooks = read_castling(fields.next().unwrap_or("-"), &setup, chess960)?;
    if let Some(text) = fields.next().filter(|&text| text != "-") {
        let square = Square::parse(text).ok_or_else(|| bad_field(text, "an en-passant square"))?;
        setup.en_passant = Some(square);
    }
    let clock = read_counter(fields.next(), "a halfmove clock")?;
    setup.halfmove_clock = clock.try_into().unwrap_or(u16::MAX);
    setup.fullmove_number = read_counter(fields.next(), "a move number")?;
    if let Some(extra) = fields.next() {
        return Err(bad_field(extra, "part of a FEN, which has six fields"));
    }
    Ok(Position::from_setup(&setup)?)
}

impl Position {
    /// Reads a FEN. All after the side to move may be missing, and rights that the board
    /// contradicts are dropped. Chess960 rights are recognised by their file letters, and as `KQkq`
    /// in a start position. It may stand in quotation marks, or in a PGN tag.
    pub fn from_fen(fen: &str) -> Result<Self, FenError> {
        let x_fen = read(fen, true)?;
        if x_fen.is_shuffled_start() { Ok(x_fen) } else { read(fen, false) }
    }

    /// Reads a FEN of a game known to be Chess960, where `KQkq` always name the outermost rooks.
    pub fn from_fen_960(fen: &str) -> Result<Self, FenError> {
        read(fen, true)
    }

    /// Reads a FEN as [`from_fen_960`](Self::from_fen_960) or [`from_fen`](Self::from_fen) does,
    /// with a warning for the user if castling rights were dropped.
    ///
    /// ```
    /// use reedswitch_chess::Position;
    ///
    /// let (_, warning) = Position::read_fen("4k2r/8/8/8/8/8/8/R3K3 w KQkq -", false)?;
    /// assert_eq!(warning.unwrap(), "the board contradicts the castling rights Kq: dropped");
    /// # Ok::<(), reedswitch_chess::FenError>(())
    /// ```
    pub fn read_fen(fen: &str, chess960: bool) -> Result<(Self, Option<String>), FenError> {
        let position = if chess960 { Self::from_fen_960(fen) } else { Self::from_fen(fen) }?;
        let is_dropped = |letter: &char| {
            let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
            let rooks = Wing::ALL.map(|wing| position.castling_rook(color, wing));
            match letter.to_ascii_lowercase() {
                '-' => false,
                'k' => rooks[Wing::King].is_none(),
                'q' => rooks[Wing::Queen].is_none(),
                file => !rooks.iter().flatten().any(|rook| rook.file_letter() == file),
            }
        };
        let claimed = fields(fen).nth(2).unwrap_or_default();
        let dropped: String = claimed.chars().filter(is_dropped).collect();
        let warning =
            format!("the board contradicts the castling rights {}: dropped", excerpt(&dropped));
        Ok((position, (!dropped.is_empty()).then_some(warning)))
    }

    /// Whether both sides may castle both ways from the same files, with most men still there. A
    /// FEN of standard chess with rights left over hardly looks so.
    pub(super) fn is_shuffled_opening(&self) -> bool {
        const FEWEST_MEN: u32 = 24;
        let files = |color| Wing::ALL.map(|wing| self.castling_rook(color, wing).map(Square::file));
        let [white, black] = Color::ALL.map(|color| (self.king(color).file(), files(color)));
        white == black && !white.1.contains(&None) && self.occupied().0.count_ones() >= FEWEST_MEN
    }

    /// Whether all 32 men stand on the two ranks nearest their owners, as before the first move.
    fn is_shuffled_start(&self) -> bool {
        let is_home =
            |color| self.side(color) == Bitboard::rank(color, 0) | Bitboard::rank(color, 1);
        Color::ALL.into_iter().all(is_home)
    }

    /// Its FEN, which [`from_fen`](Self::from_fen) reads back: castling rights are file letters
    /// (Shredder-FEN) if standard chess could not have them.
    pub fn fen(&self) -> String {
        format!("{} {} {}", self.epd(), self.halfmove_clock(), self.fullmove_number())
    }

    /// The first four fields of its FEN.
    pub fn epd(&self) -> String {
        let ranks: Vec<String> = (0..8).rev().map(|rank| self.write_rank(rank)).collect();
        let en_passant = self.en_passant().map_or("-".to_owned(), |square| square.to_string());
        let turn = ['w', 'b'][self.turn()];
        format!("{} {turn} {} {en_passant}", ranks.join("/"), self.write_castling())
    }

    fn write_rank(&self, rank: usize) -> String {
        let (mut text, mut gap) = (String::new(), 0);
        let digit = |gap| char::from_digit(gap, 10).filter(|_| gap > 0);
        for file in 0..8 {
            if let Some(piece) = self.piece_on(Square::new(file, rank)) {
                text.extend(digit(std::mem::take(&mut gap)));
                text.push(piece.letter());
            } else {
                gap += 1;
            }
        }
        text.extend(digit(gap));
        text
    }

    fn write_castling(&self) -> String {
        let mut text = String::new();
        for color in Color::ALL {
            for wing in Wing::ALL {
                let Some(rook) = self.castling_rook(color, wing) else { continue };
                let letter =
                    if self.needs_chess960() { rook.file_letter() } else { ['k', 'q'][wing] };
                text.push([letter.to_ascii_uppercase(), letter][color]);
            }
        }
        if text.is_empty() { "-".to_owned() } else { text }
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.fen())
    }
}
