//! A position as someone describes it, before it is checked against the rules.

use thiserror::Error;

use crate::{Bitboard, Color, Kind, Piece, Position, Square, Wing};

/// An editable board that need not be legal. [`Position::from_setup`] checks it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// The man on each square.
    pub board: [Option<Piece>; 64],
    /// The side to move.
    pub turn: Color,
    /// The rooks that may castle.
    pub castling_rooks: Bitboard,
    /// The square that a pawn has just skipped.
    pub en_passant: Option<Square>,
    /// The plies since the last capture or pawn move.
    pub halfmove_clock: u16,
    /// The number of the next move.
    pub fullmove_number: u32,
}

/// Why a set-up cannot be played.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum SetupError {
    #[error("{0} has no king")]
    NoKing(Color),
    #[error("{0} has more than one king")]
    SeveralKings(Color),
    #[error("{0} has more than 16 men")]
    TooManyMen(Color),
    #[error("the pawn on {0} stands on a back rank")]
    PawnOnBackRank(Square),
    #[error("{0} is in check but not to move")]
    CheckOutOfTurn(Color),
}

impl Default for Setup {
    /// An empty board with White to move.
    fn default() -> Self {
        Self {
            board: [None; 64],
            turn: Color::White,
            castling_rooks: Bitboard::EMPTY,
            en_passant: None,
            halfmove_clock: 0,
            fullmove_number: 1,
        }
    }
}

impl Setup {
    fn squares_with(&self, is_wanted: impl Fn(Piece) -> bool) -> Bitboard {
        let squares = Bitboard::FULL.into_iter().filter(|&s| self.board[s].is_some_and(&is_wanted));
        squares.fold(Bitboard::EMPTY, |all, square| all | square.bit())
    }

    fn pieces(&self, color: Color, kind: Kind) -> Bitboard {
        self.squares_with(|piece| piece == Piece { color, kind })
    }

    /// The rooks on a side's back rank, on one wing of a king that is on that rank too.
    pub(crate) fn rooks_on_wing(&self, color: Color, wing: Wing) -> Bitboard {
        let home = Bitboard::rank(color, 0);
        let king = self.pieces(color, Kind::King) & home;
        if king.is_empty() {
            return Bitboard::EMPTY;
        }
        let below_king = Bitboard(king.first().bit().0 - 1);
        self.pieces(color, Kind::Rook) & home & [!below_king, below_king][wing]
    }

    fn drop_impossible_rights(&mut self) {
        let mut kept = Bitboard::EMPTY;
        for color in Color::ALL {
            for wing in Wing::ALL {
                let rooks = self.rooks_on_wing(color, wing) & self.castling_rooks;
                kept |= rooks & outermost(rooks, wing).bit();
            }
        }
        self.castling_rooks = kept;

        let (us, board) = (self.turn, self.board);
        self.en_passant = self.en_passant.filter(|&skipped| {
            skipped.relative_to(us).rank() == 5
                && board[skipped.forward(!us)] == Some(Piece { color: !us, kind: Kind::Pawn })
                && board[skipped].is_none()
                && board[skipped.forward(us)].is_none()
        });
    }
}

pub(crate) fn outermost(rooks: Bitboard, wing: Wing) -> Square {
    [rooks.last(), rooks.first()][wing]
}

/// The back rank with Scharnagl's number, 0 to 959.
fn chess960_rank(number: usize) -> [Kind; 8] {
    use Kind::{Bishop, King, Knight, Queen, Rook};
    const KNIGHT_PAIRS: [(usize, usize); 10] =
        [(0, 1), (0, 2), (0, 3), (0, 4), (1, 2), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)];
    // Built from the inside out: each piece's number counts only the squares left free for it.
    let mut rank = vec![Rook, King, Rook];
    let (first_knight, second_knight) = KNIGHT_PAIRS[number / 96];
    rank.insert(first_knight, Knight);
    rank.insert(second_knight, Knight);
    rank.insert(number / 16 % 6, Queen);
    let (light, dark) = (number % 4 * 2 + 1, number / 4 % 4 * 2);
    rank.insert(light.min(dark), Bishop);
    rank.insert(light.max(dark), Bishop);
    std::array::from_fn(|file| rank[file])
}

impl Position {
    /// The Scharnagl number of the standard start position.
    const STANDARD: usize = 518;

    /// Checks a set-up. Castling and en-passant rights that its board contradicts are dropped.
    pub fn from_setup(setup: &Setup) -> Result<Self, SetupError> {
        for color in Color::ALL {
            match setup.pieces(color, Kind::King).len() {
                0 => return Err(SetupError::NoKing(color)),
                1 => {}
                _ => return Err(SetupError::SeveralKings(color)),
            }
            if setup.squares_with(|piece| piece.color == color).len() > 16 {
                return Err(SetupError::TooManyMen(color));
            }
        }
        let back_ranks = Bitboard::rank(Color::White, 0) | Bitboard::rank(Color::Black, 0);
        let strays = setup.squares_with(|piece| piece.kind == Kind::Pawn) & back_ranks;
        if strays.any() {
            return Err(SetupError::PawnOnBackRank(strays.first()));
        }
        let mut setup = setup.clone();
        setup.drop_impossible_rights();
        let position = Self::assemble(&setup);
        let attackers = position.attackers(position.king(!setup.turn), position.occupied());
        if (attackers & position.side(setup.turn)).any() {
            return Err(SetupError::CheckOutOfTurn(!setup.turn));
        }
        Ok(position)
    }

    /// This position as an editable set-up.
    pub fn to_setup(&self) -> Setup {
        Setup {
            board: std::array::from_fn(|index| self.piece_on(Square::from_index(index))),
            turn: self.turn(),
            castling_rooks: self.castling_rooks(),
            en_passant: self.skipped_square(),
            halfmove_clock: self.halfmove_clock(),
            fullmove_number: self.fullmove_number(),
        }
    }

    /// The start position of double Chess960 with each side's Scharnagl number, modulo 960. Equal
    /// numbers give Chess960, and 518 twice gives standard chess.
    #[doc(alias("FRC", "DFRC", "Fischer random"))]
    pub fn chess960(white: usize, black: usize) -> Self {
        let mut setup = Setup::default();
        for (color, number) in [(Color::White, white), (Color::Black, black)] {
            for (file, kind) in chess960_rank(number % 960).into_iter().enumerate() {
                let home = Square::new(file, 0).relative_to(color);
                setup.board[home] = Some(Piece { color, kind });
                setup.board[home.forward(color)] = Some(Piece { color, kind: Kind::Pawn });
            }
        }
        setup.castling_rooks = setup.squares_with(|piece| piece.kind == Kind::Rook);
        Self::assemble(&setup)
    }
}

impl Default for Position {
    /// The standard start position.
    fn default() -> Self {
        Self::chess960(Self::STANDARD, Self::STANDARD)
    }
}
