//! The one-move tactics that the side to move has. With the turn passed, they are the threats.

use reedswitch_chess::{Bitboard, Kind, Move, MoveSet, Position, attacks};

#[derive(Clone, Copy, Default)]
pub(super) struct Chances {
    pub(super) moves: usize,
    /// The capture or promotion that wins most material, and how much.
    pub(super) best: Option<Move>,
    pub(super) gain: i32,
    /// The squares on which material can be won.
    pub(super) prey: Bitboard,
    pub(super) safe_checks: usize,
    pub(super) can_fork: bool,
    pub(super) can_mate: bool,
    pub(super) can_castle: bool,
}

/// What a move wins once the exchange on its square is over, rounded down to a usual outcome.
pub(super) fn exchange(position: &Position, mv: Move) -> i32 {
    const OUTCOMES: [i32; 13] =
        [-900, -600, -500, -400, -300, -200, -100, 0, 100, 200, 300, 500, 800];
    OUTCOMES[OUTCOMES[1..].partition_point(|&outcome| position.exchange_wins(mv, outcome))]
}

impl Chances {
    pub(super) fn of(position: &Position) -> Self {
        let (us, them, guarded) = (position.turn(), !position.turn(), position.threats());
        let men = |kind| position.pieces(them, kind);
        let loose = (position.side(them) & !men(Kind::Pawn) & !guarded) | men(Kind::King);
        let worth_forking = |by| match by {
            Kind::Pawn => position.side(them) & !men(Kind::Pawn),
            Kind::Knight | Kind::Bishop => loose | men(Kind::Rook) | men(Kind::Queen),
            Kind::Rook => loose | men(Kind::Queen),
            Kind::Queen | Kind::King => loose,
        };
        let mut chances = Self::default();
        position.for_each_move_given(guarded, MoveSet::All, |mv| {
            chances.moves += 1;
            if mv.castling().is_some() {
                chances.can_castle = true;
                return;
            }
            if mv.is_noisy() && position.exchange_wins(mv, 1) {
                chances.prey |= mv.to().bit();
                let gain = exchange(position, mv);
                if gain > chances.gain {
                    (chances.best, chances.gain) = (Some(mv), gain);
                }
            }
            let kind = mv.promotion().unwrap_or(position.mover(mv));
            let hits = attacks::of(us, kind, mv.to(), position.occupied() ^ mv.from().bit());
            let (checks, forks) =
                ((hits & men(Kind::King)).any(), (hits & worth_forking(kind)).several());
            if (checks || forks) && position.exchange_wins(mv, 0) {
                chances.safe_checks += usize::from(checks);
                chances.can_fork |= forks;
                chances.can_mate |= checks && position.play(mv).is_checkmate();
            }
        });
        chances
    }

    /// The chances of the side that is not to move; none while it gives check.
    pub(super) fn threatened(position: &Position) -> Self {
        position.pass().map(|passed| Self::of(&passed)).unwrap_or_default()
    }
}

#[test]
fn mates_forks_and_loose_men_are_seen_for_either_side() {
    let position = Position::from_fen("r3k3/8/8/1N6/7b/8/6PP/7K w").unwrap();
    let (ours, theirs) = (Chances::of(&position), Chances::threatened(&position));
    assert_eq!((ours.can_fork, ours.can_mate, ours.safe_checks, ours.gain), (true, false, 2, 0));
    assert_eq!((theirs.can_fork, theirs.can_mate), (false, true));
    assert_eq!(Chances::of(&Position::from_fen("4k3/8/4p3/3r4/8/2N5/8/4K3 w").unwrap()).gain, 200);
}
