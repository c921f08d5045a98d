//! A solver with no shortcut at all, and random problems to compare on.

use fastrand::Rng;
use reedswitch_chess::{Bitboard, Color, Kind, Move, Piece, Position, Setup, Square};
use reedswitch_mate::Mate;

pub(crate) fn attacker_mates(position: &Position, moves: u8) -> bool {
    moves > 0
        && position.legal_moves().iter().any(|&mv| defender_loses(&position.play(mv), moves - 1))
}

pub(crate) fn defender_loses(position: &Position, moves: u8) -> bool {
    if moves == 0 {
        return position.is_checkmate();
    }
    let defences = position.legal_moves();
    let all_lose = defences.iter().all(|&mv| attacker_mates(&position.play(mv), moves));
    all_lose && (position.in_check() || !defences.is_empty())
}

/// Every first move that mates within `moves`, after its shortest length, in ascending order.
pub(crate) fn keys(position: &Position, moves: u8) -> Vec<(u8, Move)> {
    let length = |mv| (1..=moves).find(|length| defender_loses(&position.play(mv), length - 1));
    let legal = position.legal_moves().into_iter();
    let mut keys: Vec<_> = legal.filter_map(|mv| Some((length(mv)?, mv))).collect();
    keys.sort_unstable();
    keys
}

pub(crate) fn assert_line_mates(start: &Position, mate: &Mate) {
    let mut position = *start;
    for &mv in mate.line() {
        assert!(position.legal_moves().contains(&mv), "{}: {mate:?}", start.fen());
        position.make(mv);
    }
    assert!(position.is_checkmate(), "{}: {mate:?}", start.fen());
    assert_eq!(mate.line().len(), 2 * usize::from(mate.length()) - 1);
}

/// A king under siege by up to `men` men, with castling, en passant and promotion all common.
pub(crate) fn random_problem(rng: &mut Rng, men: usize) -> Position {
    loop {
        let turn = Color::ALL[rng.usize(..2)];
        let mut setup = Setup { turn, castling_rooks: Bitboard::FULL, ..Setup::default() };
        let mut put = |color, kind, file, rank| {
            let square = Square::new(file, rank).relative_to(color);
            setup.board[square] = Some(Piece { color, kind });
            square
        };
        for (color, most) in [(turn, men), (!turn, men - 2)] {
            for _ in 0..rng.usize(most / 2..=most) {
                let kind = Kind::ALL[rng.usize(..7).saturating_sub(2)];
                let rank = if kind == Kind::Pawn { rng.usize(1..9).min(6) } else { rng.usize(..8) };
                put(color, kind, rng.usize(..8), rank);
            }
        }
        let (file, mut skipped) = (rng.usize(..7), None);
        if rng.u8(..4) == 0 {
            put(turn, Kind::Pawn, file + 1, 4);
            skipped = Some(put(!turn, Kind::Pawn, file, 3).forward(turn));
        }
        for color in Color::ALL {
            let rank = if rng.bool() { 0 } else { rng.usize(..8) };
            if rng.u8(..3) == 0 {
                put(color, Kind::Rook, 7 * rng.usize(..2), 0);
            }
            put(color, Kind::King, if rng.u8(..3) == 0 { 4 } else { rng.usize(..8) }, rank);
        }
        setup.en_passant = skipped;
        if let Ok(position) = Position::from_setup(&setup) {
            return position;
        }
    }
}
