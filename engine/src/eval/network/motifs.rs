//! Motifs: the threats, safe checks, pins and running pawns that each side has.
//!
//! A sum over men cannot tell whether a line is open, and takes billions of positions to learn which
//! square attacks which. These inputs say so outright. Networks are trained on their exact meaning
//! and order, so both are part of the file format; `tests/motifs.rs` shows each one on a board.

use bytemuck::Zeroable;
use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Bitboard, Kind, Position, Square, dispatch};

use super::reach::{Reach, Squares, men};
use super::simd::{Quad, Simd};

/// The number of motifs: half for the side to move, then the same for the other.
pub const MOTIFS: usize = 8 * Motifs::GROUPS;

/// The motifs that a position has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
pub struct Motifs(u64);

impl Motifs {
    /// They come in groups of eight.
    pub(super) const GROUPS: usize = 8;
    pub(super) const NONE: Self = Self(0);

    /// Finds them.
    pub fn of(position: &Position) -> Self {
        dispatch!(|isa| isa.run(
            #[inline(always)]
            move || Self::find(isa, position)
        ))
    }

    #[inline(always)]
    pub(super) fn find(simd: impl Simd, position: &Position) -> Self {
        Self::within(Reach::of(simd.quad(), position), position)
    }

    /// The same for a caller that already has the men's reach.
    #[inline(always)]
    pub(super) fn within(reach: Reach<impl Quad>, position: &Position) -> Self {
        let attack = Attack::of(reach, position);
        let flags = [
            Quad::flags(attack.on_pieces()),
            Quad::flags(attack.on_the_king()),
            Quad::flags(attack.on_pawns()),
            Quad::flags(attack.to_come()),
        ];
        let groups = std::array::from_fn(|group| flags[group % 4][group / 4]);
        Self(u64::from_le_bytes(groups).rotate_left(32 * position.turn() as u32))
    }

    /// Their numbers, in rising order.
    #[inline(always)]
    pub fn indices(self) -> impl Iterator<Item = usize> {
        Bitboard(self.0).into_iter().map(Square::index)
    }

    #[inline(always)]
    pub(super) fn group(self, group: usize) -> u8 {
        (self.0 >> (8 * group)) as u8
    }
}

/// Each side's play against the other. A motif is a set of squares, and is there if that has any.
struct Attack<'a, Q> {
    position: &'a Position,
    ours: Q,
    empty: Q,
    reach: Reach<Q>,
    /// The other side's minor pieces, rooks and queens.
    prey: Q,
    /// Those of them that a lesser man attacks.
    harried: Q,
    /// Those that are harried or hang.
    threatened: Q,
    /// What the other side attacks.
    defended: Q,
    /// The same, but only with its king or its queen.
    weak: Q,
    /// Attacked twice and defended once, but not by a pawn.
    outnumbered: Q,
    /// Where a man could go: undefended, or weak and supported.
    safe: Q,
    /// Where a pawn could not.
    held: Q,
}

impl<'a, Q: Quad> Attack<'a, Q> {
    #[inline(always)]
    fn of(reach: Reach<Q>, position: &'a Position) -> Self {
        let (ours, theirs) = (reach.sides, reach.sides.swap_sides());
        let (defended, by_their_pawns) = (reach.all.swap_sides(), reach.pawns.swap_sides());
        let weak = ((reach.king | reach.queens) & !reach.twice).swap_sides();
        let prey = theirs & !ours.both((position.kind(Kind::Pawn) | position.kind(Kind::King)).0);
        let by_minors = reach.knights | reach.sliders.swap_halves();
        let harried = prey
            & (reach.pawns
                | (by_minors & ours.both(position.straight_sliders().0))
                | (reach.sliders & ours.both(position.kind(Kind::Queen).0)));
        Self {
            position,
            ours,
            empty: !(ours | theirs),
            reach,
            prey,
            harried,
            threatened: harried | (prey & reach.all & !defended),
            defended,
            weak,
            outnumbered: reach.twice & defended & !(reach.twice.swap_sides() | by_their_pawns),
            safe: !ours & (!defended | (weak & reach.twice)),
            held: by_their_pawns | (defended & !reach.all),
        }
    }

    #[inline(always)]
    fn theirs(&self, kind: Kind) -> Q {
        men(self.ours.swap_sides(), self.position, kind, kind)
    }

    #[inline(always)]
    fn their_minors(&self) -> Q {
        self.theirs(Kind::Knight) | self.theirs(Kind::Bishop)
    }

    #[inline(always)]
    fn knight_checks(&self) -> Q {
        self.reach.knights & self.reach.jumps_to_king & self.safe
    }

    /// The rooks', and in the second half the bishops'.
    #[inline(always)]
    fn slider_checks(&self) -> Q {
        self.reach.sliders & self.reach.lines_to_king & self.safe.first_half_twice()
    }

    #[inline(always)]
    fn queen_checks(&self) -> Q {
        let Reach { queens, lines_to_king, .. } = self.reach;
        queens & lines_to_king.merged() & self.safe & !queens.swap_sides()
    }

    #[inline(always)]
    fn on_pieces(&self) -> [Q; 8] {
        let hanging = self.reach.all & !self.defended;
        [
            self.their_minors() & hanging,
            self.theirs(Kind::Rook) & hanging,
            self.their_minors() & self.harried,
            self.theirs(Kind::Rook) & self.harried,
            self.theirs(Kind::Queen) & self.harried,
            self.threatened.without_first(),
            self.trapped(),
            self.prey & self.outnumbered,
        ]
    }

    /// The threatened pieces, if none of them has anywhere to go.
    #[inline(always)]
    fn trapped(&self) -> Q {
        let Self { position, ours, reach, threatened, .. } = *self;
        if threatened.is_empty() {
            return threatened;
        }
        let sliders = men(threatened.first_half_twice(), position, Kind::Rook, Kind::Bishop)
            | men(threatened.first_half_twice(), position, Kind::Queen, Kind::Queen);
        let moves =
            sliders.lines(self.empty).merged() | (threatened & self.theirs(Kind::Knight)).jumps();
        let refuges = !(ours.swap_sides() | reach.pawns) & (!reach.all | reach.twice.swap_sides());
        threatened & !(moves & refuges).any()
    }

    #[inline(always)]
    fn on_the_king(&self) -> [Q; 8] {
        let (reach, ring) = (&self.reach, self.reach.king.swap_sides());
        [
            self.knight_checks(),
            self.slider_checks().swap_halves(),
            self.slider_checks(),
            self.queen_checks(),
            self.queen_checks() & ring,
            ring & self.weak & reach.all,
            // A pinned piece, and one that is attacked again.
            reach.screens & self.prey,
            reach.screens & self.prey & reach.twice,
        ]
    }

    #[inline(always)]
    fn on_pawns(&self) -> [Q; 8] {
        let Self { ours, empty, reach, held, .. } = *self;
        let (targets, pawns) = (self.theirs(Kind::Pawn), self.theirs(Kind::Pawn).swap_sides());
        let steps = pawns.forward() & empty;
        let pushes = (steps | (steps.on_ranks(2..3).forward() & empty)) & !held;
        let runners = pawns & !(ours.swap_sides() | held).behind();
        [
            targets & reach.all & !self.defended,
            targets & self.outnumbered,
            targets & reach.pawns,
            targets & reach.king,
            self.prey & pushes.forward().beside(),
            runners,
            runners.on_ranks(4..7),
            pushes.on_ranks(6..8),
        ]
    }

    /// What could win material in a move or two.
    #[inline(always)]
    fn to_come(&self) -> [Q; 8] {
        let Self { reach, prey, safe, .. } = *self;
        let loose = prey & !self.defended;
        let forkable = loose | self.theirs(Kind::Rook) | self.theirs(Kind::Queen);
        [
            loose.without_first(),
            prey & self.weak & reach.all,
            // Exchanges on offer.
            self.their_minors() & (reach.knights | reach.sliders.swap_halves()),
            self.theirs(Kind::Queen) & reach.queens,
            // A move that attacks the queen, a discovered check, and checks that fork.
            (reach.sliders & reach.lines_to_queens).merged() & safe & reach.twice,
            reach.screens & prey.swap_sides(),
            self.knight_checks() & forkable.jumps(),
            self.checks_on_lines_to(loose),
        ]
    }

    /// The safe checks by sliders that also attack one of `targets`.
    #[inline(always)]
    fn checks_on_lines_to(&self, targets: Q) -> Q {
        let checks = self.slider_checks() | self.queen_checks().first_half_twice();
        let hopeful = checks.merged() & targets.any();
        if hopeful.is_empty() {
            return hopeful;
        }
        (checks & targets.first_half_twice().lines(self.empty)).merged()
    }
}
