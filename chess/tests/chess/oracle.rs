//! The move generator against an independent one, over seeded random games.

use proptest::prelude::*;
use reedswitch_chess::{Move, MoveSet, Position};

fn sorted(mut moves: Vec<String>) -> Vec<String> {
    moves.sort();
    moves
}

/// Plays a game of double Chess960 on both boards and calls `check` in each position.
fn walk(start: (u32, u32), choices: &[usize], check: impl Fn(&Position, &cozy_chess::Board)) {
    let mut ours = Position::chess960(start.0 as usize, start.1 as usize);
    let mut theirs = cozy_chess::Board::double_chess960_startpos(start.0, start.1);
    for choice in choices {
        check(&ours, &theirs);
        let moves = ours.legal_moves();
        if moves.is_empty() {
            return;
        }
        let mv = moves[choice % moves.len()];
        ours = ours.play(mv);
        theirs.play(mv.uci(true).parse().unwrap());
    }
}

fn starts() -> impl Strategy<Value = (u32, u32)> {
    prop_oneof![Just((518, 518)), (0..960_u32, 0..960_u32)]
}

fn choices(plies: usize) -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(0..10_000_usize, plies)
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn moves_checks_and_pins_agree(start in starts(), choices in choices(250)) {
        walk(start, &choices, |ours, theirs| {
            let mut expected = Vec::new();
            theirs.generate_moves(|moves| {
                expected.extend(moves.into_iter().map(|mv| mv.to_string()));
                false
            });
            let mut staged = Vec::new();
            for (set, noisy) in [(MoveSet::Noisy, true), (MoveSet::Quiet, false)] {
                ours.for_each_move(set, |mv| {
                    assert_eq!(mv.is_noisy(), noisy);
                    staged.push(mv.uci(true));
                });
            }
            let all = sorted(ours.legal_moves().iter().map(|mv| mv.uci(true)).collect());
            assert_eq!(all, sorted(expected), "{ours:?}");
            assert_eq!(all, sorted(staged), "{ours:?}");
            assert_eq!(all.len(), ours.count_moves());
            assert_eq!(ours.checkers().0, theirs.checkers().0);
            assert_eq!(ours.pinned().0, (theirs.pinned() & theirs.colors(theirs.side_to_move())).0);
        });
    }

    #[test]
    fn notation_and_keys_survive_a_round_trip(start in starts(), choices in choices(120)) {
        walk(start, &choices, |ours, _| {
            let read = Position::from_fen(&ours.fen()).unwrap();
            assert_eq!(read.fen(), ours.fen());
            assert_eq!((read.key(), read.pawn_key()), (ours.key(), ours.pawn_key()));
            assert_eq!(Position::from_setup(&ours.to_setup()).as_ref(), Ok(ours));
            for mv in ours.legal_moves() {
                assert_eq!(ours.parse_move(&ours.san(mv)), Ok(mv), "{ours:?}");
                assert_eq!(ours.parse_uci(&mv.uci(true)), Ok(mv), "{ours:?}");
                assert_eq!(ours.parse_uci(&mv.uci(false)), Ok(mv), "{ours:?}");
            }
        });
    }

    #[test]
    fn only_the_bits_of_legal_moves_are_legal(start in starts(), choices in choices(160)) {
        walk(start, &choices, |ours, _| {
            if ours.key() % 16 == 0 || ours.en_passant().is_some() {
                let mut legal = ours.legal_moves().to_vec();
                legal.sort();
                let all = (0..=u16::MAX).map(Move::from_bits);
                assert_eq!(all.filter(|&mv| ours.is_legal(mv)).collect::<Vec<_>>(), legal, "{ours:?}");
            }
        });
    }
}
