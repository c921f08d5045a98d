//! One look at all attacks in a position, which serves the network and the search alike.

use bytemuck::Zeroable;
use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Bitboard, Color, Kind, Move, Position};

use super::reach::{Reach, Squares, men};
use super::simd::{Quad, Simd, with_simd};
use super::{Motifs, Network};

/// A set of squares for White and one for Black.
type BySide = [u64; 2];

/// Its methods speak for the side to move.
#[derive(Zeroable)]
pub(crate) struct Survey {
    /// None in check, or if the network has no use for them.
    pub(crate) motifs: Motifs,
    is_blacks_turn: bool,
    attacked: BySide,
    /// For each kind of man, where it would give check.
    checks: [BySide; 6],
    /// For each kind, where a lesser man could take one of the other side's.
    perils: [BySide; 6],
    quiet_checks: BySide,
}

impl Survey {
    /// Surveys another position. Call it inside `Isa::run`.
    #[inline(always)]
    pub(crate) fn renew<I: Isa>(&mut self, isa: I, network: &Network, position: &Position) {
        with_simd!(isa, |simd| {
            let reach = Reach::of(simd.quad(), position);
            self.note(&reach, position);
            self.motifs = Motifs::NONE;
            if network.shape.has_motifs() && !position.in_check() {
                self.motifs = Motifs::within(reach, position);
            }
        });
        if position.in_check() {
            // Only these go on through the king.
            self.attacked[!position.turn()] = position.threats().0;
        }
    }

    #[inline(always)]
    fn note<Q: Quad>(&mut self, reach: &Reach<Q>, position: &Position) {
        let Reach { sides, pawns, knights, sliders, queens, lines_to_king, jumps_to_king, .. } =
            *reach;
        let own = |kind| men(sides, position, kind, kind);
        let pawn_checks = own(Kind::King).forward().beside().swap_sides();
        self.is_blacks_turn = position.turn() == Color::Black;
        self.attacked = by_side(reach.all);
        self.checks[Kind::Pawn] = by_side(pawn_checks);
        self.checks[Kind::Knight] = by_side(jumps_to_king);
        self.checks[Kind::Bishop] = by_side(lines_to_king.swap_halves());
        self.checks[Kind::Rook] = by_side(lines_to_king);
        self.checks[Kind::Queen] = by_side(lines_to_king.merged());

        let by_minors = pawns | knights | sliders.swap_halves();
        self.perils[Kind::Knight] = by_side(pawns);
        self.perils[Kind::Bishop] = by_side(pawns);
        self.perils[Kind::Rook] = by_side(by_minors);
        self.perils[Kind::Queen] = by_side(by_minors | sliders);

        let by_pieces = (knights & jumps_to_king) | ((sliders | queens) & lines_to_king).merged();
        let steps = own(Kind::Pawn).forward();
        let by_pawns = (steps | steps.forward().on_ranks(3..4)) & pawn_checks;
        let empty = !(sides | sides.swap_sides());
        self.quiet_checks = by_side(((by_pieces & !pawns.swap_sides()) | by_pawns) & empty);
    }

    #[inline(always)]
    fn ours(&self, sets: &BySide) -> Bitboard {
        Bitboard(sets[usize::from(self.is_blacks_turn)])
    }

    #[inline(always)]
    fn theirs(&self, sets: &BySide) -> Bitboard {
        Bitboard(sets[usize::from(!self.is_blacks_turn)])
    }

    /// The same as [`Position::threats`].
    #[inline(always)]
    pub(crate) fn threats(&self) -> Bitboard {
        self.theirs(&self.attacked)
    }

    /// Whether the man that moves gives check, which is nearly all checks and needs no move made.
    #[inline(always)]
    pub(crate) fn gives_direct_check(&self, position: &Position, mv: Move) -> bool {
        self.checks(position.mover(mv)).has(mv.to())
    }

    /// The squares from which a man of this kind gives check.
    #[inline(always)]
    pub(crate) fn checks(&self, kind: Kind) -> Bitboard {
        self.ours(&self.checks[kind])
    }

    /// False if every quiet move that gives a direct check puts a piece where a pawn takes it.
    #[inline(always)]
    pub(crate) fn may_check_quietly(&self) -> bool {
        self.ours(&self.quiet_checks).any()
    }

    /// The squares on which a lesser man could take one of this kind.
    #[inline(always)]
    pub(crate) fn perils(&self, kind: Kind) -> Bitboard {
        self.theirs(&self.perils[kind])
    }

    /// The same as [`Position::exchange_wins`], but quick where nothing can take back.
    #[inline(always)]
    pub(crate) fn exchange_wins(&self, position: &Position, mv: Move, threshold: i32) -> bool {
        // A slider behind the man attacks the square that it leaves.
        let is_unopposed = (self.threats() & (mv.from().bit() | mv.to().bit())).is_empty();
        if is_unopposed && !mv.is_en_passant() {
            position.material_gain(mv) >= threshold
        } else {
            position.exchange_wins(mv, threshold)
        }
    }
}

#[inline(always)]
fn by_side(squares: impl Quad) -> BySide {
    let [white, black, ..] = squares.lanes();
    [white, black]
}

#[cfg(test)]
mod tests {
    use reedswitch_chess::cpu::Cpu;
    use reedswitch_chess::{attacks, dispatch};

    use super::*;
    use crate::eval::tests::random_positions;

    fn check(survey: &Survey, position: &Position) {
        let (us, occupied) = (position.turn(), position.occupied());
        assert_eq!(survey.threats(), position.threats(), "{position:?}");
        for mv in position.legal_moves() {
            let kind = position.mover(mv);
            let checks = attacks::of(us, kind, mv.to(), occupied).has(position.king(!us));
            assert_eq!(survey.gives_direct_check(position, mv), checks && kind != Kind::King);
            if checks && kind != Kind::King && !mv.is_noisy() && position.exchange_wins(mv, 0) {
                assert!(survey.may_check_quietly(), "{position:?}");
            }
            let mut takers =
                (position.attackers(mv.to(), occupied) & position.side(!us)).into_iter();
            let is_lesser = |taker: Kind| taker != Kind::King && taker.value() + 100 < kind.value();
            let is_perilous = takers.any(|at| position.kind_on(at).is_some_and(is_lesser));
            assert_eq!(survey.perils(kind).has(mv.to()), is_perilous && kind != Kind::King);
            for threshold in [-300, 0, 1, 300] {
                let wins = position.exchange_wins(mv, threshold);
                assert_eq!(survey.exchange_wins(position, mv, threshold), wins, "{position:?}");
            }
        }
    }

    #[test]
    fn every_instruction_set_says_what_the_tables_of_attacks_do() {
        let (network, mut survey) = (Network::built_in(), Survey::zeroed());
        for position in random_positions(10) {
            for cpu in Cpu::available() {
                dispatch!(cpu, |isa| isa.run(|| survey.renew(isa, &network, &position)));
                check(&survey, &position);
            }
        }
    }
}
