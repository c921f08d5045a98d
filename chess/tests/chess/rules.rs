//! FEN, move notation and the ends of a game, case by case.

use reedswitch_chess::{Color, Game, MoveError, Outcome, Position};

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

fn position(fen: &str) -> Position {
    Position::from_fen(fen).unwrap()
}

fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(position(fen));
    for text in moves.split_whitespace() {
        game.play(game.position().parse_move(text).unwrap());
    }
    game
}

#[test]
fn well_known_perft_counts() {
    assert_eq!(Position::default().perft(5), 4_865_609);
    assert_eq!(position(KIWIPETE).perft(4), 4_085_603);
}

#[test]
fn sloppy_fens_are_read_as_meant() {
    for (written, meant) in [
        ("4k3/8/8/8/8/8/8/4K2R w – –", "4k3/8/8/8/8/8/8/4K2R w - - 0 1"),
        ("\"4k3/8/8/8/8/8/8/4K2R w K - 0 1\"", "4k3/8/8/8/8/8/8/4K2R w K - 0 1"),
        ("[FEN \"4k3/8/8/8/8/8/8/4K2R w K - 0 1\"]", "4k3/8/8/8/8/8/8/4K2R w K - 0 1"),
        ("FEN: “4k3/8/8/8/8/8/8/4K2R w K”", "4k3/8/8/8/8/8/8/4K2R w K - 0 1"),
        ("4k3/8/8/8/8/8/8/4K2R w K", "4k3/8/8/8/8/8/8/4K2R w K - 0 1"),
        (" 4k3/8/8/8/8/8/8/4K2R\tB  KQkq - 7 0 ", "4k3/8/8/8/8/8/8/4K2R b K - 7 1"),
        ("4k3/8/8/8/8/8/8/R2K3R w KQ - 0 1", "4k3/8/8/8/8/8/8/R2K3R w - - 0 1"),
        ("4k3/8/8/8/8/8/8/4KR2 w K - 0 1", "4k3/8/8/8/8/8/8/4KR2 w - - 0 1"),
        ("4k3/8/8/8/8/8/8/R3K2R w AH - 0 1", "4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1"),
        ("4k3/8/8/8/8/8/8/RK4RR w G - 0 1", "4k3/8/8/8/8/8/8/RK4RR w G - 0 1"),
        ("4k3/8/8/3nP3/8/8/8/4K3 w - d6 0 1", "4k3/8/8/3nP3/8/8/8/4K3 w - - 0 1"),
        ("4k3/8/8/K2pP2r/8/8/8/8 w - d6 0 1", "4k3/8/8/K2pP2r/8/8/8/8 w - - 0 1"),
        (
            "rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/RKRNNQBB w KQkq -",
            "rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/RKRNNQBB w CAca - 0 1",
        ),
    ] {
        assert_eq!(position(written).fen(), meant);
    }
    let x_fen = Position::from_fen_960("4k3/8/8/8/8/8/8/R2K2RR w KQ - 0 1").unwrap();
    assert_eq!(x_fen.epd(), "4k3/8/8/8/8/8/8/R2K2RR w HA -");
}

#[test]
fn counters_that_have_run_out_still_read_back() {
    let fen = game("4k3/8/8/8/8/8/8/R3K3 b - - 99999 99999999999", "Kd8 Ra2 Kd7").position().fen();
    assert_eq!(position(&fen).fen(), fen);
}

#[test]
fn bad_fens_are_refused_with_the_cause() {
    for (fen, cause) in [
        ("", "the FEN is empty"),
        ("4k3/8/8 w", "the board needs 8 ranks and has 3"),
        ("4k3/ppppppppp/8/8/8/8/8/4K3 w", "rank 7 needs 8 squares and has 9"),
        ("4k3/8/8/8/8/8/8/4K2X w", "'X' is not a piece"),
        ("4k3/8/8/8/8/8/8/4K3", "the side to move is missing"),
        ("4k3/8/8/8/8/8/8/4K3 w - - x", "'x' is not a halfmove clock"),
        ("8/8/8/8/8/8/8/4K3 w", "Black has no king"),
        ("4k3/8/8/8/8/8/8/3KK3 w", "White has more than one king"),
        ("P3k3/8/8/8/8/8/8/4K3 w", "the pawn on a8 stands on a back rank"),
        ("4k3/8/8/8/8/8/4R3/4K3 w", "Black is in check but not to move"),
        ("8/8/8/8/8/8/8/3kK3 w", "Black is in check but not to move"),
        ("4k3/8/8/8/8/PPPPPPPP/PPPPPPPP/4K3 w", "White has more than 16 men"),
    ] {
        assert_eq!(Position::from_fen(fen).unwrap_err().to_string(), cause);
    }
}

#[test]
fn moves_are_read_in_every_common_spelling() {
    let b_file = "4k3/P7/8/8/8/2p5/1P6/1N2BK2 w";
    for (fen, spellings, san) in [
        (START, "Nc3 nc3 NC3 B1-C3 b1c3 Nb1-c3 ♘c3 Nc3!?", "Nc3"),
        (START, "b4 B4 b2b4 Pb4 B2–B4", "b4"),
        (KIWIPETE, "O-O 0-0 o-o OO e1g1 e1h1", "O-O"),
        (KIWIPETE, "dxe6 de6 D5:E6+ d5xe6", "dxe6"),
        (b_file, "bxc3 b2c3 BXC3", "bxc3"),
        (b_file, "Bxc3 Bc3 B1c3 e1c3", "Bxc3"),
        (b_file, "bd2 BD2", "Bd2"),
        (b_file, "a8 a8Q a8=q a7a8 a8(Q)", "a8=Q+"),
        (b_file, "A7-A8=B a7a8b", "a8=B"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "exd6 exd6ep exd6e.p.", "exd6"),
    ] {
        for text in spellings.split(' ') {
            let position = position(fen);
            assert_eq!(position.san(position.parse_move(text).unwrap()), san, "{text}");
        }
    }
}

#[test]
fn refused_moves_are_explained() {
    for (fen, text, message) in [
        (START, "hello", "'hello' is not a move"),
        (START, "e5", "e5 is illegal: no pawn of White's can go to e5"),
        (START, "e3e4", "e3e4 is illegal: White has no piece on e3"),
        (START, "f1c4", "f1c4 is illegal: the bishop on f1 cannot go to c4"),
        (START, "Nd2", "Nd2 is illegal: White already has a piece on d2"),
        (START, "O-O", "O-O is illegal: a piece is in the way"),
        ("4k3/8/8/8/8/2p5/1P6/5K2 w", "Bxc3", "Bxc3 is illegal: no bishop of White's can go to c3"),
        (
            "4kr2/8/8/8/8/8/8/4K2R w K",
            "e1g1",
            "e1g1 is illegal: a king may not castle through or into check",
        ),
        ("4kr2/8/8/8/8/8/8/4K2R w K", "Kf1", "Kf1 is illegal: the king would be in check on f1"),
        ("3kr3/8/8/8/8/8/4N3/4K3 w", "Nc3", "Nc3 is illegal: the knight is pinned to the king"),
        ("3kr3/8/8/8/8/8/P7/4K3 w", "a3", "a3 is illegal: it leaves the king in check"),
        ("4k3/8/8/8/8/8/8/1N2KN2 w", "Nd2", "Nd2 is ambiguous: it could be Nbd2 or Nfd2"),
    ] {
        assert_eq!(position(fen).parse_move(text).unwrap_err().to_string(), message);
    }
}

#[test]
fn games_end_by_every_rule() {
    let shuffle = "Nf3 Nf6 Ng1 Ng8 ";
    for (fen, moves, outcome) in [
        ("7k/8/6K1/5Q2/8/8/8/8 w", "Qf7", Some(Outcome::Stalemate)),
        ("6k1/5ppp/8/8/8/8/8/R5K1 w - - 99 80", "Ra8", Some(Outcome::Checkmate)),
        ("6k1/5ppp/8/8/8/8/8/R5K1 w - - 99 80", "Ra7", Some(Outcome::FiftyMoves)),
        ("4kb2/8/8/8/8/8/8/2B1K3 w", "", Some(Outcome::InsufficientMaterial)),
        ("4kb2/8/8/8/8/8/8/3BK3 w", "", None),
        ("4k3/8/8/8/8/8/8/1N2KN2 w", "", None),
        (START, shuffle, None),
        (START, &shuffle.repeat(2), Some(Outcome::Repetition)),
        // The first time, en passant was legal, so that position was another one.
        ("4k3/3p4/8/4P3/8/8/8/4K3 b", "d5 Kd1 Kd8 Ke1 Ke8 Kd1 Kd8 Ke1 Ke8", None),
        // Here the capture was never legal, so the first time counts.
        (
            "k3r3/3p4/8/4P3/8/8/8/4K3 b",
            "d5 Ke2 Kb8 Ke1 Ka8 Ke2 Kb8 Ke1 Ka8",
            Some(Outcome::Repetition),
        ),
    ] {
        assert_eq!(game(fen, moves).outcome(), outcome, "{fen} {moves}");
    }
}

#[test]
fn a_foreign_piece_letter_never_passes_for_a_file() {
    let (open, promotion) = (*game(START, "e4 d5 Nc3 e6").position(), "4k3/P7/8/8/8/8/8/4K3 w");
    for (position, texts) in [
        (position(START), "Cc3 cc3 Cf3 Sf3 Pf3"),
        (open, "Dg4 Df3 Fc4 Lb5+ Ac4 Tb1 Cxd5 Cge2 C1e2"),
        (position(promotion), "a8=D"),
    ] {
        for text in texts.split(' ') {
            let read = position.parse_move(text);
            assert!(matches!(read, Err(MoveError::ForeignPiece { .. })), "{text}: {read:?}");
        }
    }
    for (text, san) in [("Exd5", "exd5"), ("C3d5", "Nxd5"), ("D1-G4", "Qg4"), ("F4", "f4")] {
        assert_eq!(open.san(open.parse_move(text).unwrap()), san);
    }
}

#[test]
fn who_can_mate_depends_on_both_sides_men() {
    for (fen, white, black) in [
        ("8/8/4k3/8/2n5/8/7Q/6K1 w", true, false),
        ("8/8/4k3/8/2n5/8/7R/6K1 w", true, true),
        ("8/8/4k3/8/2b5/8/7R/6K1 w", true, false),
        ("8/8/4k3/8/2b5/8/7P/6K1 w", true, true),
        ("8/8/4k3/8/2b5/8/7B/6K1 w", true, true),
        ("8/8/4k3/8/2b5/8/6B1/6K1 w", false, false),
        ("8/8/4k3/8/8/8/6NN/6K1 w", true, false),
    ] {
        assert_eq!(Color::ALL.map(|color| position(fen).can_mate(color)), [white, black], "{fen}");
    }
}
