//! Legal move generation. One generator hands sets of target squares to a sink, which lists or
//! counts them.

use crate::moves::flag;
use crate::{Bitboard, Kind, Move, MoveList, Position, Square, attacks};

/// Which of the legal moves to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias("movegen", "staged move generation", "tactical moves"))]
pub enum MoveSet {
    /// Captures and promotions.
    Noisy,
    /// All the others.
    Quiet,
    /// Both.
    All,
}

trait Sink {
    /// Moves of one man; those that land on `enemies` capture.
    fn piece(&mut self, from: Square, targets: Bitboard, enemies: Bitboard);
    /// Pawn moves that each cover `step` squares.
    fn pawns(&mut self, targets: Bitboard, step: i32, flags: u16);
    /// The same, in four promotions each.
    fn promotions(&mut self, targets: Bitboard, step: i32, flags: u16);
    fn single(&mut self, mv: Move);
}

struct Each<F>(F);

impl<F: FnMut(Move)> Sink for Each<F> {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard, enemies: Bitboard) {
        for to in targets {
            self.0(Move::new(from, to, flag::CAPTURE * u16::from(enemies.has(to))));
        }
    }

    #[inline(always)]
    fn pawns(&mut self, targets: Bitboard, step: i32, flags: u16) {
        for to in targets {
            self.0(Move::new(to.offset(-step), to, flags));
        }
    }

    #[inline(always)]
    fn promotions(&mut self, targets: Bitboard, step: i32, flags: u16) {
        for to in targets {
            for piece in (0..4).rev() {
                self.0(Move::new(to.offset(-step), to, flags | flag::PROMOTION | piece));
            }
        }
    }

    #[inline(always)]
    fn single(&mut self, mv: Move) {
        self.0(mv);
    }
}

struct Count(usize);

impl Sink for Count {
    #[inline(always)]
    fn piece(&mut self, _: Square, targets: Bitboard, _: Bitboard) {
        self.0 += targets.len();
    }

    #[inline(always)]
    fn pawns(&mut self, targets: Bitboard, _: i32, _: u16) {
        self.0 += targets.len();
    }

    #[inline(always)]
    fn promotions(&mut self, targets: Bitboard, _: i32, _: u16) {
        self.0 += 4 * targets.len();
    }

    #[inline(always)]
    fn single(&mut self, _: Move) {
        self.0 += 1;
    }
}

impl Position {
    /// Calls `visit` with each legal move of a set.
    #[inline(always)]
    pub fn for_each_move(&self, set: MoveSet, visit: impl FnMut(Move)) {
        self.generate(set, None, &mut Each(visit));
    }

    /// The same for a caller that already has [`threats`](Self::threats).
    #[inline(always)]
    pub fn for_each_move_given(&self, threats: Bitboard, set: MoveSet, visit: impl FnMut(Move)) {
        self.generate(set, Some(threats), &mut Each(visit));
    }

    /// All legal moves.
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.for_each_move(MoveSet::All, |mv| moves.push(mv));
        moves
    }

    /// The number of legal moves, several times faster than listing them.
    #[inline(always)]
    pub fn count_moves(&self) -> usize {
        let mut count = Count(0);
        self.generate(MoveSet::All, None, &mut count);
        count.0
    }

    /// Whether the side to move is checkmated.
    pub fn is_checkmate(&self) -> bool {
        self.in_check() && self.count_moves() == 0
    }

    /// The move of a man from one square to another, legal or not. It is never a promotion,
    /// castling or a capture en passant.
    #[inline(always)]
    pub fn plain_move(&self, from: Square, to: Square) -> Move {
        let is_double_step = self.kind(Kind::Pawn).has(from) && from.index() ^ to.index() == 16;
        let capture = flag::CAPTURE * u16::from(self.occupied().has(to));
        Move::new(from, to, capture | (flag::DOUBLE_STEP * u16::from(is_double_step)))
    }

    /// Whether any sixteen bits, such as a move out of a hash table, are a legal move here.
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        let (us, from, to) = (self.turn(), mv.from(), mv.to());
        if !self.side(us).has(from) {
            return false;
        }
        let (kind, occupied, enemies) = (self.mover(mv), self.occupied(), self.side(!us));
        let capture = flag::CAPTURE * u16::from(enemies.has(to));
        let (reach, flags) = match (kind, mv.flags()) {
            (Kind::King, flag::CASTLING) => {
                return (self.castling_rooks() & self.side(us)).has(to)
                    && !self.in_check()
                    && self.open_castling_path(from, to).is_some_and(|path| self.is_safe(path));
            }
            (Kind::Pawn, flag::EN_PASSANT) => {
                return self.en_passant() == Some(to) && self.en_passant_takers(to).has(from);
            }
            (Kind::Pawn, flag::DOUBLE_STEP) => {
                let skipped = from.bit().forward(us) & Bitboard::rank(us, 2) & !occupied;
                (skipped.forward(us) & !occupied, flag::DOUBLE_STEP)
            }
            (Kind::Pawn, flags) => {
                let reach =
                    (from.bit().forward(us) & !occupied) | (attacks::pawn(us, from) & enemies);
                let promotes = Bitboard::rank(us, 7).has(to);
                (reach, capture | if promotes { flag::PROMOTION | (flags & 3) } else { 0 })
            }
            _ => (attacks::of(us, kind, from, occupied) & !self.side(us), capture),
        };
        if mv.flags() != flags || !reach.has(to) {
            false
        } else if kind == Kind::King {
            self.is_safe(to.bit())
        } else {
            let king = self.king(us);
            self.check_answers(king).has(to)
                && (!self.pinned().has(from) || attacks::ray(king, from).has(to))
        }
    }

    /// Whether the king to move could stand on each of these squares.
    #[inline(always)]
    fn is_safe(&self, squares: Bitboard) -> bool {
        let occupied = self.occupied() ^ self.pieces(self.turn(), Kind::King);
        for square in squares {
            if (self.attackers(square, occupied) & self.side(!self.turn())).any() {
                return false;
            }
        }
        true
    }

    /// Where a man other than the king must land so as not to leave a check unanswered.
    #[inline(always)]
    fn check_answers(&self, king: Square) -> Bitboard {
        match self.checkers() {
            Bitboard::EMPTY => Bitboard::FULL,
            checkers if checkers.several() => Bitboard::EMPTY,
            checker => checker | attacks::between(king, checker.first()),
        }
    }

    #[inline(always)]
    fn generate(&self, set: MoveSet, threats: Option<Bitboard>, sink: &mut impl Sink) {
        let (us, occupied) = (self.turn(), self.occupied());
        let (king, ours, pinned) = (self.king(us), self.side(us), self.pinned());
        let (wanted, enemies) = match set {
            MoveSet::Noisy => (self.side(!us), Bitboard::FULL),
            MoveSet::Quiet => (!occupied, Bitboard::EMPTY),
            MoveSet::All => (!ours, self.side(!us)),
        };
        let answers = self.check_answers(king);
        let targets = wanted & answers;

        self.generate_pawn_moves(set, king, answers, sink);
        for from in self.kind(Kind::Knight) & ours & !pinned {
            sink.piece(from, attacks::knight(from) & targets, enemies);
        }
        for from in self.diagonal_sliders() & ours & !pinned {
            sink.piece(from, attacks::bishop(from, occupied) & targets, enemies);
        }
        for from in self.straight_sliders() & ours & !pinned {
            sink.piece(from, attacks::rook(from, occupied) & targets, enemies);
        }
        let along_their_pin = (self.diagonal_sliders() & attacks::diagonals(king))
            | (self.straight_sliders() & attacks::straights(king));
        for from in pinned & along_their_pin {
            let reach = attacks::bishop(from, occupied) | attacks::rook(from, occupied);
            sink.piece(from, reach & attacks::ray(king, from) & targets, enemies);
        }

        let steps = attacks::king(king) & wanted;
        let may_castle = set != MoveSet::Noisy && !self.in_check();
        let rooks = if may_castle { self.castling_rooks() & ours } else { Bitboard::EMPTY };
        // A castling king needs an empty square beside it, or in Chess960 the rook there.
        if (steps | (rooks & attacks::king(king))).any() {
            let threats = if let Some(known) = threats { known } else { self.threats() };
            sink.piece(king, steps & !threats, enemies);
            for rook in rooks {
                if self.open_castling_path(king, rook).is_some_and(|p| (p & threats).is_empty()) {
                    sink.single(Move::new(king, rook, flag::CASTLING));
                }
            }
        }
    }

    #[inline(always)]
    fn generate_pawn_moves(
        &self,
        set: MoveSet,
        king: Square,
        answers: Bitboard,
        sink: &mut impl Sink,
    ) {
        let (us, empty) = (self.turn(), !self.occupied());
        let (up, last_rank) = (8 * us.sign(), Bitboard::rank(us, 7));
        let pawns = self.pieces(us, Kind::Pawn);
        let (free, pinned) = (pawns & !self.pinned(), pawns & self.pinned());
        let pushes = (free | (pinned & Bitboard::file(king.file()))).forward(us) & empty;

        if set != MoveSet::Quiet {
            // A pawn that leaves one of its king's diagonals by a capture cannot land on the other.
            let diagonals = attacks::diagonals(king);
            let (free, pinned) = (free.forward(us), (pinned & diagonals).forward(us));
            let prey = self.side(!us) & answers;
            let east = (free.east() | (pinned.east() & diagonals)) & prey;
            let west = (free.west() | (pinned.west() & diagonals)) & prey;
            sink.pawns(east & !last_rank, up + 1, flag::CAPTURE);
            sink.pawns(west & !last_rank, up - 1, flag::CAPTURE);
            if ((east | west | pushes) & last_rank).any() {
                sink.promotions(east & last_rank, up + 1, flag::CAPTURE);
                sink.promotions(west & last_rank, up - 1, flag::CAPTURE);
                sink.promotions(pushes & answers & last_rank, up, flag::QUIET);
            }
            if let Some(target) = self.en_passant() {
                for from in self.en_passant_takers(target) {
                    sink.single(Move::new(from, target, flag::EN_PASSANT));
                }
            }
        }
        if set != MoveSet::Noisy {
            let double_steps = (pushes & Bitboard::rank(us, 2)).forward(us) & empty;
            sink.pawns(pushes & answers & !last_rank, up, flag::QUIET);
            sink.pawns(double_steps & answers, 2 * up, flag::DOUBLE_STEP);
        }
    }
}
