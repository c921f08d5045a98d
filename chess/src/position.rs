//! A legal position, and the making of a move in it.

use crate::moves::flag;
use crate::{Bitboard, Color, Kind, Move, Piece, Setup, Square, Wing, attacks, zobrist};

/// Move numbers stop here, in play as in a FEN, so that every position's FEN reads back.
const LAST_MOVE_NUMBER: u32 = 1 << 30;

/// A playable position. Moves are made on a copy, so nothing is ever unmade.
///
/// ```
/// use reedswitch_chess::Position;
///
/// let start = Position::default();
/// let next = start.play(start.parse_move("e4")?);
/// assert_eq!(next.fen(), "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
/// # Ok::<(), reedswitch_chess::MoveError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct Position {
    kinds: [Bitboard; 6],
    sides: [Bitboard; 2],
    board: [Option<Kind>; 64],
    key: u64,
    pawn_key: u64,
    piece_keys: [u64; 2],
    checkers: Bitboard,
    pinned: Bitboard,
    castling_rooks: Bitboard,
    ply: u32,
    halfmove_clock: u16,
    /// The square that a pawn has just skipped, or 0; with [`CAN_TAKE`] if it can be taken there.
    skipped: u8,
    turn: Color,
}

const CAN_TAKE: u8 = 64;

impl Position {
    /// Builds the position of a set-up that has one king a side and only rights that its board
    /// supports.
    pub(crate) fn assemble(setup: &Setup) -> Self {
        let mut position = Self {
            kinds: [Bitboard::EMPTY; 6],
            sides: [Bitboard::EMPTY; 2],
            board: [None; 64],
            key: zobrist::castling(setup.castling_rooks) ^ [0, zobrist::BLACK_TO_MOVE][setup.turn],
            pawn_key: 0,
            piece_keys: [0; 2],
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            castling_rooks: setup.castling_rooks,
            ply: 2 * (setup.fullmove_number.clamp(1, LAST_MOVE_NUMBER) - 1) + setup.turn as u32,
            halfmove_clock: setup.halfmove_clock,
            skipped: 0,
            turn: setup.turn,
        };
        for square in Bitboard::FULL {
            if let Some(Piece { color, kind }) = setup.board[square] {
                position.put(color, kind, square);
            }
        }
        position.find_checks_and_pins();
        if let Some(square) = setup.en_passant {
            position.note_double_step(square);
        }
        position
    }

    /// The side to move.
    #[inline(always)]
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// All men of one side.
    #[inline(always)]
    pub fn side(&self, color: Color) -> Bitboard {
        self.sides[color]
    }

    /// All men of one kind.
    #[inline(always)]
    pub fn kind(&self, kind: Kind) -> Bitboard {
        self.kinds[kind]
    }

    /// One side's men of one kind.
    #[inline(always)]
    pub fn pieces(&self, color: Color, kind: Kind) -> Bitboard {
        self.sides[color] & self.kinds[kind]
    }

    /// All men.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.sides[0] | self.sides[1]
    }

    /// The bishops and queens of both sides.
    #[inline(always)]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.kinds[Kind::Bishop] | self.kinds[Kind::Queen]
    }

    /// The rooks and queens of both sides.
    #[inline(always)]
    pub fn straight_sliders(&self) -> Bitboard {
        self.kinds[Kind::Rook] | self.kinds[Kind::Queen]
    }

    /// One side's men other than its king and pawns.
    #[inline(always)]
    pub fn officers(&self, color: Color) -> Bitboard {
        self.sides[color] & !(self.kinds[Kind::Pawn] | self.kinds[Kind::King])
    }

    /// Where a side's king stands.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        self.pieces(color, Kind::King).first()
    }

    /// The kind of man on a square.
    #[inline(always)]
    pub fn kind_on(&self, square: Square) -> Option<Kind> {
        self.board[square]
    }

    /// The man on a square.
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        let color = if self.side(Color::White).has(square) { Color::White } else { Color::Black };
        self.board[square].map(|kind| Piece { color, kind })
    }

    /// The kind of man that makes a legal move.
    #[inline(always)]
    pub fn mover(&self, mv: Move) -> Kind {
        self.board[mv.from()].unwrap_or(Kind::King)
    }

    /// The kind of man that a legal move takes.
    #[inline(always)]
    pub fn victim(&self, mv: Move) -> Option<Kind> {
        mv.is_capture().then(|| self.board[mv.to()].unwrap_or(Kind::Pawn))
    }

    /// The men that give check.
    #[inline(always)]
    pub fn checkers(&self) -> Bitboard {
        self.checkers
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// The men of the side to move that are pinned to their king.
    #[inline(always)]
    pub fn pinned(&self) -> Bitboard {
        self.pinned
    }

    /// The rooks of both sides that may still castle.
    #[inline(always)]
    pub fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    /// The square on which a capture en passant is legal.
    #[inline(always)]
    pub fn en_passant(&self) -> Option<Square> {
        (self.skipped & CAN_TAKE != 0).then(|| Square::from_index(self.skipped.into()))
    }

    /// The square that a pawn's double step has just skipped, whether or not it can be taken.
    pub fn skipped_square(&self) -> Option<Square> {
        (self.skipped != 0).then(|| Square::from_index(self.skipped.into()))
    }

    /// The plies since the last capture or pawn move.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u16 {
        self.halfmove_clock
    }

    /// The plies since the start of the game, going by the move number.
    pub fn ply(&self) -> u32 {
        self.ply
    }

    /// The number of the move about to be made, from 1.
    pub fn fullmove_number(&self) -> u32 {
        (self.ply / 2 + 1).min(LAST_MOVE_NUMBER)
    }

    /// A hash of all that the repetition rule compares.
    #[doc(alias("Zobrist", "hash"))]
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    /// A hash of the pawns alone.
    #[doc(alias = "pawn hash")]
    #[inline(always)]
    pub fn pawn_key(&self) -> u64 {
        self.pawn_key
    }

    /// A hash of one side's men other than pawns.
    #[inline(always)]
    pub fn piece_key(&self, color: Color) -> u64 {
        self.piece_keys[color]
    }

    /// The key after a man goes from one square to another, without making the move. Exact unless
    /// the move promotes, castles, or changes a right to castle or to take en passant.
    #[inline(always)]
    pub fn key_after(&self, from: Square, to: Square) -> u64 {
        let (us, kind) = (self.turn, self.board[from].unwrap_or(Kind::King));
        let taken = self.board[to].map_or(0, |victim| zobrist::piece(!us, victim, to));
        let moved = zobrist::piece(us, kind, from) ^ zobrist::piece(us, kind, to);
        self.key ^ zobrist::BLACK_TO_MOVE ^ moved ^ taken
    }

    /// The men of both sides that would attack a square if only `occupied` blocked their way.
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        (attacks::pawn(Color::White, square) & self.pieces(Color::Black, Kind::Pawn))
            | (attacks::pawn(Color::Black, square) & self.pieces(Color::White, Kind::Pawn))
            | (attacks::knight(square) & self.kinds[Kind::Knight])
            | (attacks::king(square) & self.kinds[Kind::King])
            | (attacks::bishop(square, occupied) & self.diagonal_sliders())
            | (attacks::rook(square, occupied) & self.straight_sliders())
    }

    /// The squares that the side not to move attacks, looking through the king of the side to move.
    #[inline(always)]
    pub fn threats(&self) -> Bitboard {
        let them = !self.turn;
        let occupied = self.occupied() ^ self.pieces(self.turn, Kind::King);
        let mut threats =
            attacks::pawns(them, self.pieces(them, Kind::Pawn)) | attacks::king(self.king(them));
        for square in self.pieces(them, Kind::Knight) {
            threats |= attacks::knight(square);
        }
        for square in self.diagonal_sliders() & self.sides[them] {
            threats |= attacks::bishop(square, occupied);
        }
        for square in self.straight_sliders() & self.sides[them] {
            threats |= attacks::rook(square, occupied);
        }
        threats
    }

    /// Whether neither side can mate by any series of moves, going by the material: a lone
    /// knight, or only bishops on squares of one colour.
    #[inline(always)]
    pub fn has_insufficient_material(&self) -> bool {
        if (self.kinds[Kind::Pawn] | self.straight_sliders()).any() {
            return false;
        }
        let minors = self.kinds[Kind::Knight] | self.kinds[Kind::Bishop];
        let one_colour =
            (minors & Bitboard::DARK).is_empty() || (minors & !Bitboard::DARK).is_empty();
        !minors.several() || (self.kinds[Kind::Knight].is_empty() && one_colour)
    }

    /// Whether a side could mate by some series of legal moves, going by the material. If not, the
    /// other side's fallen flag is a draw (FIDE Laws, article 6.9).
    #[doc(alias("timeout", "mating material"))]
    pub fn can_mate(&self, color: Color) -> bool {
        let (knights, bishops) = (self.kinds[Kind::Knight], self.kinds[Kind::Bishop]);
        let men = self.side(color) & !self.kinds[Kind::King];
        if (men & !(knights | bishops)).any() {
            true
        } else if (men & knights).any() {
            // A lone knight needs a man to block the king's flight, and a queen would take it.
            let blockers = self.side(!color) & !(self.kinds[Kind::King] | self.kinds[Kind::Queen]);
            men.several() || blockers.any()
        } else {
            // A rook or a queen that blocked the flight could also parry a bishop's check.
            let both_colours =
                (bishops & Bitboard::DARK).any() && (bishops & !Bitboard::DARK).any();
            men.any() && (both_colours || (knights | self.kinds[Kind::Pawn]).any())
        }
    }

    /// The position after a move, which must be legal here.
    #[doc(alias("make move", "copy-make"))]
    #[inline(always)]
    pub fn play(&self, mv: Move) -> Self {
        let mut next = *self;
        next.make(mv);
        next
    }

    /// Makes a legal move in place. Copying into a slot and calling this saves the second copy
    /// that assigning the result of [`play`](Self::play) can cost.
    #[inline(always)]
    pub fn make(&mut self, mv: Move) {
        let (us, from, to, kind) = (self.turn, mv.from(), mv.to(), self.mover(mv));
        self.hand_over();
        self.lift(us, kind, from);
        if mv.flags() == flag::CASTLING {
            let wing = Wing::of(from, to);
            self.lift(us, Kind::Rook, to);
            self.put(us, Kind::Rook, wing.rook_target(from));
            self.put(us, Kind::King, wing.king_target(from));
        } else {
            if let Some(victim) = self.victim(mv) {
                self.lift(!us, victim, if mv.is_en_passant() { to.forward(!us) } else { to });
            }
            self.put(us, mv.promotion().unwrap_or(kind), to);
            if kind == Kind::Pawn || mv.is_capture() {
                self.halfmove_clock = 0;
            }
        }
        let left = if kind == Kind::King { Bitboard::rank(us, 0) } else { from.bit() };
        let lost_rights = self.castling_rooks & (left | to.bit());
        self.castling_rooks ^= lost_rights;
        self.key ^= zobrist::castling(lost_rights);
        self.find_checks_and_pins();
        if mv.flags() == flag::DOUBLE_STEP {
            self.note_double_step(from.forward(us));
        }
    }

    /// The position with the other side to move; none in check.
    #[doc(alias = "null move")]
    #[inline(always)]
    pub fn pass(&self) -> Option<Self> {
        if self.in_check() {
            return None;
        }
        let mut next = *self;
        next.hand_over();
        next.find_checks_and_pins();
        Some(next)
    }

    /// The pawns of the side to move that may legally take en passant on `target`.
    #[inline(always)]
    pub(crate) fn en_passant_takers(&self, target: Square) -> Bitboard {
        let (us, victim) = (self.turn, target.forward(!self.turn).bit());
        let mut takers = Bitboard::EMPTY;
        for from in attacks::pawn(!us, target) & self.pieces(us, Kind::Pawn) {
            // Two pawns leave one rank at once, which the pins do not foresee.
            let occupied = self.occupied() ^ from.bit() ^ victim ^ target.bit();
            if (self.attackers(self.king(us), occupied) & self.sides[!us] & !victim).is_empty() {
                takers |= from.bit();
            }
        }
        takers
    }

    #[inline(always)]
    fn hand_over(&mut self) {
        self.key ^= zobrist::BLACK_TO_MOVE ^ self.en_passant().map_or(0, zobrist::en_passant);
        self.skipped = 0;
        self.turn = !self.turn;
        self.ply = self.ply.wrapping_add(1);
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
    }

    #[inline(always)]
    fn note_double_step(&mut self, skipped: Square) {
        self.skipped = skipped.index() as u8;
        if self.en_passant_takers(skipped).any() {
            self.skipped |= CAN_TAKE;
            self.key ^= zobrist::en_passant(skipped);
        }
    }

    #[inline(always)]
    fn put(&mut self, color: Color, kind: Kind, square: Square) {
        self.toggle(color, kind, square);
        self.board[square] = Some(kind);
    }

    #[inline(always)]
    fn lift(&mut self, color: Color, kind: Kind, square: Square) {
        self.toggle(color, kind, square);
        self.board[square] = None;
    }

    #[inline(always)]
    fn toggle(&mut self, color: Color, kind: Kind, square: Square) {
        self.kinds[kind] ^= square.bit();
        self.sides[color] ^= square.bit();
        let key = zobrist::piece(color, kind, square);
        let pawn_key = if kind == Kind::Pawn { key } else { 0 };
        self.key ^= key;
        self.pawn_key ^= pawn_key;
        self.piece_keys[color] ^= key ^ pawn_key;
    }

    #[inline(always)]
    fn find_checks_and_pins(&mut self) {
        let (us, king, occupied) = (self.turn, self.king(self.turn), self.occupied());
        let leapers = (attacks::pawn(us, king) & self.kinds[Kind::Pawn])
            | (attacks::knight(king) & self.kinds[Kind::Knight]);
        let aimed = (attacks::diagonals(king) & self.diagonal_sliders())
            | (attacks::straights(king) & self.straight_sliders());
        let (mut checkers, mut shields) = (leapers & self.sides[!us], Bitboard::EMPTY);
        for slider in aimed & self.sides[!us] {
            let blockers = attacks::between(king, slider) & occupied;
            checkers |= if blockers.is_empty() { slider.bit() } else { Bitboard::EMPTY };
            shields |= if blockers.several() { Bitboard::EMPTY } else { blockers };
        }
        self.checkers = checkers;
        self.pinned = shields & self.sides[us];
    }
}
