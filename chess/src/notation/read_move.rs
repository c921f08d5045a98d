//! Reading a move: strictly from a GUI, and in any common spelling from a person or a file.

use arrayvec::ArrayString;
use thiserror::Error;

use super::excerpt;
use super::foreign::explain_letter;
use crate::{Bitboard, Color, Kind, Move, MoveList, Position, Square, Wing, attacks};

/// Why a text is not a move in a position.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum MoveError {
    #[error("'{0}' is not a move")]
    Unreadable(String),
    #[error("{text} is illegal: {reason}")]
    Illegal { text: String, reason: String },
    #[error("{text} is ambiguous: it could be {}", candidates.join(" or "))]
    Ambiguous { text: String, candidates: Vec<String> },
    #[error("'{text}' is not a move in English notation: {letter} is {meaning}; use K, Q, R, B, N")]
    ForeignPiece { text: String, letter: char, meaning: &'static str },
}

/// What a text says about a move other than castling.
#[derive(Clone, Copy)]
struct Pattern {
    kind: Option<Kind>,
    from: Bitboard,
    to: Square,
    promotion: Option<Kind>,
}

/// A move's text, and the signs for check and of judgement that follow it.
pub(super) fn split_signs(text: &str) -> (&str, &str) {
    let is_sign = |c: char| !c.is_alphanumeric() && !matches!(c, '♔'..='♟' | ')' | '.');
    text.split_at(text.trim_end_matches(is_sign).len())
}

/// The letters and digits that identify the move: no signs, and figurines turned into letters.
fn essence(text: &str) -> Option<ArrayString<8>> {
    let text = split_signs(text.trim_start()).0;
    let text = text.strip_suffix("e.p.").or_else(|| text.strip_suffix("ep")).unwrap_or(text);
    let mut letters = ArrayString::new();
    for c in split_signs(text).0.chars() {
        let letter = match c {
            'x' | 'X' | '×' | ':' | '-' | '‑' | '–' | '—' | '=' | '/' | '(' | ')' => {
                continue;
            }
            '♔'..='♟' => ['K', 'Q', 'R', 'B', 'N', 'P'][(c as usize - '♔' as usize) % 6],
            '0' | 'o' => 'O',
            _ if c.is_ascii_alphanumeric() => c,
            _ => return None,
        };
        letters.try_push(letter).ok()?;
    }
    Some(letters)
}

impl Pattern {
    /// Reads `letters`, taking a leading `b` or `B` for a bishop or for a file as told.
    fn read(letters: &str, b_is_bishop: bool) -> Option<Self> {
        let promotion = letters.chars().next_back().and_then(Kind::from_letter);
        let letters = &letters[..letters.len() - usize::from(promotion.is_some())];
        let (mut origin, target) = letters.split_at(letters.len().checked_sub(2)?);
        let mut kind = origin.chars().next().and_then(Kind::from_letter);
        kind = kind.filter(|&kind| kind != Kind::Bishop || b_is_bishop);
        origin = &origin[usize::from(kind.is_some())..];
        let to = Square::parse(target)?;
        let from = match origin.as_bytes() {
            [] if kind.is_none_or(|kind| kind == Kind::Pawn) => Bitboard::file(to.file()),
            [] => Bitboard::FULL,
            &[rank @ b'1'..=b'8'] => Bitboard::rank(Color::White, usize::from(rank - b'1')),
            &[file @ (b'a'..=b'h' | b'A'..=b'H')] => {
                Bitboard::file(usize::from(file.to_ascii_lowercase() - b'a'))
            }
            _ => Square::parse(origin)?.bit(),
        };
        // Without a letter it is a pawn's move, unless the starting square says who moves.
        let kind = kind.or(from.several().then_some(Kind::Pawn));
        Some(Self { kind, from, to, promotion })
    }

    fn matches(&self, position: &Position, mv: Move) -> bool {
        let lands = match mv.castling() {
            // Only coordinates may stand for castling, and a king's single step comes first.
            Some(wing) => {
                let is_leap =
                    self.to == wing.king_target(mv.from()) && self.to.distance(mv.from()) > 1;
                !self.from.several() && (self.to == mv.to() || is_leap)
            }
            None => mv.to() == self.to,
        };
        lands
            && self.from.has(mv.from())
            && self.kind.is_none_or(|kind| kind == position.mover(mv))
            && mv.promotion() == self.promotion.or(mv.promotion().and(Some(Kind::Queen)))
    }

    fn why_illegal(&self, position: &Position) -> String {
        let (us, to, occupied) = (position.turn(), self.to, position.occupied());
        let men = self.kind.map_or(position.side(us), |kind| position.pieces(us, kind)) & self.from;
        let name = self.kind.or(position.kind_on(men.first())).unwrap_or(Kind::Pawn);
        let reaches = |from: Square| match position.kind_on(from) {
            Some(Kind::Pawn) => {
                let step = from.bit().forward(us) & !occupied;
                let double_step = (step & Bitboard::rank(us, 2)).forward(us) & !occupied;
                let skipped = position.skipped_square().map_or(Bitboard::EMPTY, Square::bit);
                (step | double_step | (attacks::pawn(us, from) & (occupied | skipped))).has(to)
            }
            kind => kind.is_some_and(|kind| attacks::of(us, kind, from, occupied).has(to)),
        };
        let promotes = name == Kind::Pawn && Bitboard::rank(us, 7).has(to);
        if men.is_empty() && !self.from.several() {
            let man = self.kind.map_or("piece".to_owned(), |kind| kind.to_string());
            format!("{us} has no {man} on {}", self.from.first())
        } else if position.side(us).has(to) {
            format!("{us} already has a piece on {to}")
        } else if !men.into_iter().any(reaches) {
            if self.from.several() {
                format!("no {name} of {us}'s can go to {to}")
            } else {
                format!("the {name} on {} cannot go to {to}", men.first())
            }
        } else if self.promotion.is_some() && !promotes {
            "only a pawn that reaches the last rank is promoted".to_owned()
        } else if matches!(self.promotion, Some(Kind::Pawn | Kind::King)) {
            "a pawn becomes a queen, rook, bishop or knight".to_owned()
        } else if name == Kind::King {
            format!("the king would be in check on {to}")
        } else if position.in_check() {
            "it leaves the king in check".to_owned()
        } else {
            format!("the {name} is pinned to the king")
        }
    }
}

impl Position {
    /// The legal move with this UCI text. Castling may be king-takes-rook or, where that is no
    /// other move, the king's two-square step.
    pub fn parse_uci(&self, text: &str) -> Result<Move, MoveError> {
        let square = |range| text.get(range).and_then(Square::parse);
        if square(0..2).is_none() || square(2..4).is_none() || text.len() > 5 {
            return Err(MoveError::Unreadable(excerpt(text)));
        }
        self.read_move(text, true)
    }

    /// The legal move that a person means: SAN in either case or with figurines, or coordinates,
    /// such as `Nf3`, `e2e4`, `B1-C3`, `E4:D5+`, `0-0` or `a7-a8=N`. A pawn becomes a queen unless
    /// another piece is named. Capture and check signs are not checked. Another language's piece
    /// letter is refused.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        self.read_move(text, false)
    }

    fn read_move(&self, text: &str, is_coordinates: bool) -> Result<Move, MoveError> {
        let unreadable = || MoveError::Unreadable(excerpt(text));
        let illegal = |reason| MoveError::Illegal { text: excerpt(text), reason };
        let letters = essence(text).ok_or_else(unreadable)?;
        let legal = self.legal_moves();
        if let Some(wing) = Wing::ALL.into_iter().find(|&wing| *letters == *["OO", "OOO"][wing]) {
            let castling = legal.into_iter().find(|mv| mv.castling() == Some(wing));
            return castling.ok_or_else(|| illegal(self.why_not_castle(wing)));
        }

        if let Some(doubt) = self.doubt_first_letter(text, &letters).filter(|_| !is_coordinates) {
            return Err(doubt);
        }

        // The case of a leading b decides between bishop and file, if the text has both cases.
        let bishop_first = letters.starts_with('B') && letters.contains(char::is_lowercase);
        let readings = if is_coordinates { &[false][..] } else { &[bishop_first, !bishop_first] };
        let mut patterns = readings.iter().filter_map(|&bishop| Pattern::read(&letters, bishop));
        // Proper SAN for a bishop that cannot move there must not turn into a pawn's capture.
        let tries = if bishop_first && letters.len() < 4 { 1 } else { 2 };
        for pattern in patterns.clone().take(tries) {
            let found: MoveList =
                legal.iter().copied().filter(|&mv| pattern.matches(self, mv)).collect();
            match found[..] {
                [] => {}
                [mv] => return Ok(mv),
                _ => {
                    let candidates = found.iter().map(|&mv| self.san(mv)).collect();
                    return Err(MoveError::Ambiguous { text: excerpt(text), candidates });
                }
            }
        }
        let is_move = |letters: &str| Pattern::read(letters, false).is_some();
        let pattern = patterns
            .next()
            .ok_or_else(|| explain_letter(text, &letters, is_move).unwrap_or_else(unreadable))?;
        let (king, to) = (self.king(self.turn()), pattern.to);
        let is_leap =
            pattern.from == king.bit() && to.rank() == king.rank() && to.distance(king) == 2;
        Err(illegal(if is_leap {
            self.why_not_castle(Wing::of(king, to))
        } else {
            pattern.why_illegal(self)
        }))
    }

    fn why_not_castle(&self, wing: Wing) -> String {
        let us = self.turn();
        let Some(rook) = self.castling_rook(us, wing) else {
            return format!("{us} has no right to castle {}", ["kingside", "queenside"][wing]);
        };
        let reason = if self.in_check() {
            "a king may not castle out of check"
        } else if self.open_castling_path(self.king(us), rook).is_none() && !self.pinned().has(rook)
        {
            "a piece is in the way"
        } else {
            "a king may not castle through or into check"
        };
        reason.to_owned()
    }
}
