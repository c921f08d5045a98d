//! The tables against the rules of chess.

use fastrand::Rng;
use reedswitch_chess::{Color, Piece, Position, Setup, Square};
use reedswitch_endings::{Verdict, Zeroing, mating_line, prepare, probe, solve};

/// The men beside the kings in every ending, as in a FEN.
fn endings() -> Vec<String> {
    let kinds = ["Q", "R", "B", "N", "P"];
    let mut endings = kinds.map(str::to_owned).to_vec();
    for (index, first) in kinds.iter().enumerate() {
        for second in &kinds[index..] {
            endings
                .extend([format!("{first}{second}"), format!("{first}{}", second.to_lowercase())]);
        }
    }
    endings
}

fn random_position(men: &str, halfmove_clock: u16, rng: &mut Rng) -> Position {
    loop {
        let (mut board, swaps_colors) = ([None; 64], rng.bool());
        for letter in men.chars().chain(['K', 'k']) {
            let piece = Piece::from_letter(letter).unwrap();
            let color = if swaps_colors { !piece.color } else { piece.color };
            board[Square::from_index(rng.usize(..64))] = Some(Piece { color, ..piece });
        }
        let turn = Color::ALL[rng.usize(..2)];
        if let Ok(position) =
            Position::from_setup(&Setup { board, turn, halfmove_clock, ..Setup::default() })
            && position.occupied().len() == men.len() + 2
        {
            return position;
        }
    }
}

fn by_its_moves(position: &Position, after_move: impl Fn(&Position) -> Verdict) -> Verdict {
    let verdicts =
        position.legal_moves().into_iter().map(|mv| after_move(&position.play(mv)).earlier());
    verdicts.max().unwrap_or(if position.in_check() { Verdict::Loss(0) } else { Verdict::Draw })
}

fn solved(fen: &str) -> Option<Verdict> {
    solve(&Position::from_fen(fen).unwrap())
}

/// Only the true distances satisfy this everywhere.
#[test]
fn every_position_is_worth_what_its_best_move_is() {
    let mut rng = Rng::with_seed(1983);
    assert_eq!(endings().len(), 35);
    for men in endings() {
        for _ in 0..if men == "Pp" { 40_000 } else { 1000 } {
            let position = random_position(&men, 0, &mut rng);
            let verdict = solve(&position).unwrap();
            assert_eq!(
                verdict,
                by_its_moves(&position, |next| probe(next).unwrap()),
                "{position:?}"
            );
            assert!(verdict.is_in_time(&position));
        }
    }
}

#[test]
fn likewise_in_plies_to_a_capture_or_a_pawn_move() {
    let mut rng = Rng::with_seed(1984);
    let after_move =
        |next: &Position, zeroing: &Zeroing| match (next.halfmove_clock(), probe(next).unwrap()) {
            (0, Verdict::Win(_)) => Verdict::Win(0),
            (0, Verdict::Loss(_)) => Verdict::Loss(0),
            (_, Verdict::Draw) => Verdict::Draw,
            _ => zeroing.probe(next).unwrap(),
        };
    for (men, samples) in [("P", 1000), ("RB", 1000), ("Qr", 1000), ("Rp", 1000), ("Pp", 10_000)] {
        let mut checked = 0;
        for _ in 0..samples {
            let position = random_position(men, 99, &mut rng);
            let zeroing = prepare(&position, || true);
            if let Some(verdict) = zeroing.probe(&position) {
                assert_eq!(
                    verdict,
                    by_its_moves(&position, |next| after_move(next, &zeroing)),
                    "{position:?}"
                );
                checked += 1;
            }
        }
        // A position whose moves all draw needs no such table.
        assert!(checked > samples / 2, "{men}");
    }
}

#[test]
fn a_mating_line_is_as_long_as_the_verdict_says() {
    let mut rng = Rng::with_seed(1985);
    for men in ["R", "BN", "Qr", "Pp"] {
        for _ in 0..20 {
            let position = random_position(men, 0, &mut rng);
            let verdict = solve(&position).unwrap();
            let line: Vec<_> = mating_line(&position).collect();
            let end = line.iter().fold(position, |position, &mv| position.play(mv));
            match verdict {
                Verdict::Draw => assert!(line.is_empty()),
                Verdict::Win(plies) | Verdict::Loss(plies) => {
                    assert!(end.is_checkmate() && line.len() == usize::from(plies), "{position:?}");
                }
            }
        }
    }
}

#[test]
fn the_right_to_take_en_passant_counts_and_the_right_to_castle_is_not_covered() {
    assert!(matches!(solved("8/8/8/8/Pp6/8/8/k6K b - a3"), Some(Verdict::Win(_))));
    assert_ne!(solved("8/8/8/8/Pp6/8/8/k6K b - a3"), solved("8/8/8/8/Pp6/8/8/k6K b - -"));
    assert_eq!(solved("8/8/8/3k4/8/8/8/R3K3 w Q -"), None);
    assert_eq!(solved("8/8/8/3k4/8/8/PP6/R3K3 w - -"), None);
    assert_eq!(solved("8/8/8/3k4/8/8/8/4K3 w - -"), Some(Verdict::Draw));
}
