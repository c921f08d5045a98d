//! Static exchange evaluation (SEE): the material outcome of all captures on one square.

use crate::{Bitboard, Kind, Move, Position, Square, attacks};

impl Position {
    /// The material that a legal move wins at once, by capture and by promotion.
    #[inline(always)]
    pub fn material_gain(&self, mv: Move) -> i32 {
        let promotion = mv.promotion().map_or(0, |kind| kind.value() - Kind::Pawn.value());
        self.victim(mv).map_or(0, Kind::value) + promotion
    }

    /// Whether a legal move wins at least `threshold` centipawns once both sides have taken on its
    /// square, cheapest man first, for as long as it pays. Pins are ignored.
    #[doc(alias("SEE", "static exchange evaluation"))]
    #[inline(always)]
    pub fn exchange_wins(&self, mv: Move, threshold: i32) -> bool {
        // `surplus` is how far above its goal the side that has just captured stands.
        let mut surplus = self.material_gain(mv) - threshold;
        let mut exposed = mv.promotion().unwrap_or(self.mover(mv));
        if surplus < 0 || surplus >= exposed.value() {
            return surplus >= 0;
        }

        let (square, mut last_to_take) = (mv.to(), self.turn());
        let mut occupied = self.occupied() ^ mv.from().bit();
        if mv.is_en_passant() {
            occupied ^= square.forward(!last_to_take).bit();
        }
        let mut attackers = self.attackers(square, occupied) & occupied;
        loop {
            let takers = attackers & self.side(!last_to_take);
            if takers.is_empty() {
                break;
            }
            let (cheapest, taker) = self.cheapest(takers);
            if cheapest == Kind::King && (attackers & self.side(last_to_take)).any() {
                break;
            }
            last_to_take = !last_to_take;
            surplus = exposed.value() - surplus - 1;
            exposed = cheapest;
            if surplus >= exposed.value() {
                break;
            }
            occupied ^= taker.bit();
            attackers |= (attacks::bishop(square, occupied) & self.diagonal_sliders())
                | (attacks::rook(square, occupied) & self.straight_sliders());
            attackers &= occupied;
        }
        last_to_take == self.turn()
    }

    /// The least of some men. Which kind that is cannot be predicted, so there is no branch.
    #[inline(always)]
    fn cheapest(&self, men: Bitboard) -> (Kind, Square) {
        let mut least = men;
        for kind in [Kind::Queen, Kind::Rook, Kind::Bishop, Kind::Knight, Kind::Pawn] {
            let of_kind = men & self.kind(kind);
            least = std::hint::select_unpredictable(of_kind.any(), of_kind, least);
        }
        (self.kind_on(least.first()).unwrap_or(Kind::King), least.first())
    }
}

#[test]
fn exchanges_have_their_exact_value() {
    for (fen, text, value) in [
        ("4k3/8/8/3p4/4P3/8/8/4K3 w", "exd5", 100),
        ("4k3/8/2p5/3p4/8/8/8/3QK3 w", "Qxd5", -800),
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w", "Rxd5", 100),
        ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w", "Rxd5", -400),
        ("4k3/5p2/8/8/2B5/8/8/4KR2 w", "Bxf7", 100),
        ("4k3/5p2/8/8/2B5/8/8/4K3 w", "Bxf7", -200),
        ("3rk3/8/8/3pP3/8/8/8/3RK3 w - d6", "exd6", 100),
        ("r3k3/1P6/8/8/8/8/8/4K3 w", "b8=Q", -100),
        ("4k3/8/4p3/8/8/2N5/8/4K3 w", "Nd5", -300),
        ("4k3/8/8/8/8/8/8/4K2R w K", "O-O", 0),
    ] {
        let position = Position::from_fen(fen).unwrap();
        let mv = position.parse_move(text).unwrap();
        assert!(position.exchange_wins(mv, value), "{fen} {text}");
        assert!(!position.exchange_wins(mv, value + 1), "{fen} {text}");
    }
}
