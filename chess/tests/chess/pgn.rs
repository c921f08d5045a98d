//! Reading and writing PGN.

use proptest::prelude::*;
use reedswitch_chess::{Color, Game, GameResult, Pgn, PgnReader, Position};

/// Each game as its line and result, or as its error.
fn read(text: &str) -> Vec<String> {
    let describe = |Pgn { game, result, .. }| {
        format!("{} {result}", game.positions()[0].san_line(game.moves()))
    };
    let games = PgnReader::new(text.as_bytes());
    games.map(|pgn| pgn.map_or_else(|error| error.to_string(), describe)).collect()
}

#[test]
fn every_spelling_of_a_game_reads_alike() {
    for text in [
        "[Result \"1-0\"]\n\n1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. O-O",
        "My games\n\n1.e4 1...e5\n\n2.♘f3 2…♞f6 3.♗c4 ± ♝c5 +/- 4.0-0!? 1–0",
        "E2E4 E7E5 G1-F3 G8-F6 F1C4 F8C5 E1G1 1:0",
        "%escape\n1 e4$1 e5(1...c5 {)} (1...e6 *))2 nf3 {a\n[b] ;c\n} nf6 ;x\n3 Bc4 Bc5 o-o 1-0 1-0",
        "[result 1-0]\r1. e4, e5, 2. Nf3 N Nf6 [%clk 0:01] 3. Bc4 3. ... Bc5 4. O-O *",
    ] {
        assert_eq!(read(text), ["1.e4 e5 2.Nf3 Nf6 3.Bc4 Bc5 4.O-O 1-0"], "{text}");
    }
}

#[test]
fn games_are_told_apart_without_tags_results_or_blank_lines() {
    let text = "1. e4 e5\n1. d4\n[Event \"a\"]\n[Event \"b\"] c4 ½-½ Nf3 --";
    assert_eq!(read(text), ["1.e4 e5 *", "1.d4 *", " *", "1.c4 1/2-1/2", "1.Nf3 -- *"]);
}

#[test]
fn what_arbiters_and_annotators_write_is_read_as_meant() {
    let from_zero = format!("[FEN \"{} 0 0\"]\n\n0. e4 e5 1. Nf3 Nc6 *", Position::default().epd());
    for (text, game) in [
        ("[Result \"0-0\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 0-0", "1.e4 e5 2.Nf3 Nc6 3.Bc4 Bc5 *"),
        ("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. 0-0", "1.e4 e5 2.Nf3 Nc6 3.Bc4 Bc5 4.O-O *"),
        ("1. e4 e5 2. Nf3 f6?± 3. Nxe5+- *", "1.e4 e5 2.Nf3 f6 3.Nxe5 *"),
        (&from_zero, "1.e4 e5 2.Nf3 Nc6 *"),
        ("1. d4 d5 2. c4 <> 3. Nc3 *", "1.d4 d5 2.c4 -- 3.Nc3 *"),
        ("Team B1 games\n\n[White \"A\"]\n\n1. c4 e5 *", "1.c4 e5 *"),
        ("Round 3 (board A1), 1.e4 games\n[White \"A\"]\n1. c4 e5 *", "1.c4 e5 *"),
    ] {
        assert_eq!(read(text), [game], "{text}");
    }
}

#[test]
fn a_bad_game_is_explained_and_the_next_is_read() {
    let (deep, wide, long) = ("(".repeat(1001), "e4 ".repeat(400_000), "Nf3\n".repeat(400_000));
    for (bad, message) in [
        ("1. e4\ne5 2. Ke3 *", "line 2: Ke3 is illegal: no king of White's can go to e3"),
        (
            "1. e4 Sf6 *",
            "line 1: 'Sf6' is not a move in English notation: S is a knight in German; use K, Q, R, B, N",
        ),
        ("1. e4 Zf6 *", "line 1: 'Zf6' is not a move"),
        ("1. e4 f5 2. Qh5+ -- *", "line 1: -- is illegal: a side in check cannot pass"),
        ("1. e4 {never\nclosed *", "line 1: a comment is not closed"),
        ("1. e4 (1. d4 *", "line 1: a variation is not closed"),
        ("1. e4 ) e5 *", "line 1: ')' closes no variation"),
        ("[Variant \"Atomic\"] e4 *", "line 1: the variant 'Atomic' is not supported"),
        ("[FEN \"8/8/8/8/8/8/8/K7 w\"] *", "line 1: in the FEN tag, Black has no king"),
        (&deep, "line 1: variations are nested over 1000 deep"),
        (&format!("e4\n{wide}"), "line 2: the line is longer than 1 MiB"),
        (&long, "line 349526: the game is longer than the rules allow"),
    ] {
        assert_eq!(read(&format!("{bad}\n[Event \"next\"]\n1. d4 *")), [message, "1.d4 *"]);
    }
    assert_eq!(read(&format!("{wide}\n[Event \"next\"]\n1. d4 *")).len(), 2);
}

#[test]
fn badly_escaped_tags_are_read_as_meant() {
    let text = r#"[A "C:\"]
        [B "the "Immortal" game"] [C “curly”] [D "\\\"]"] *"#;
    let pgn = PgnReader::new(text.as_bytes()).next().unwrap().unwrap();
    let values: Vec<&str> = pgn.tags.iter().map(|(_, value)| value.as_str()).collect();
    assert_eq!(values, [r"C:\", r#"the "Immortal" game"#, "curly", r#"\"]"#]);
}

#[test]
fn a_tag_cannot_break_out_of_its_line() {
    let mut pgn = Pgn::default();
    pgn.set_tag("White", "x\"]\n[Result \"1-0\"]\r\n1. e4");
    pgn.set_tag("] e4 [", "y");
    let back: Vec<Pgn> = PgnReader::new(pgn.to_string().as_bytes()).flatten().collect();
    assert_eq!((back.len(), back[0].tags.len(), back[0].game.moves().len()), (1, 8, 0));
    assert_eq!(back[0].tag("white"), Some("x\"] [Result \"1-0\"]  1. e4"));
}

fn random_game(start: Position, choices: &[usize]) -> Game {
    const ONE_PASS_IN: usize = 20;
    let mut game = Game::new(start);
    for &choice in choices {
        let moves = game.position().legal_moves();
        if !(moves.is_empty() || choice % ONE_PASS_IN == 0 && game.pass()) {
            game.play(moves[choice % moves.len()]);
        }
    }
    game
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn what_is_written_is_read_back(
        number in prop_oneof![Just(518), 0..960_usize],
        choices in prop::collection::vec(any::<usize>(), 0..200),
        lead in 0..4_usize,
        name in r#"[a-zé"\\\[\] ]{0,12}"#,
    ) {
        let (lead, choices) = choices.split_at(lead.min(choices.len()));
        let start = random_game(Position::chess960(number, number), lead).position().fen();
        let game = random_game(Position::from_fen(&start)?, choices);
        let mut pgn = Pgn { result: GameResult::Win(Color::Black), ..Pgn::new(game) };
        pgn.set_tag("Black", &name);
        let text = pgn.to_string();
        let back = PgnReader::new(text.as_bytes()).next().unwrap()?;
        prop_assert_eq!(&back.game, &pgn.game);
        prop_assert_eq!((back.result, back.tag("Black")), (pgn.result, Some(name.as_str())));
        prop_assert_eq!(back.to_string(), text);
    }

    #[test]
    fn the_quick_path_agrees_with_the_full_move_reader(
        choices in prop::collection::vec(any::<usize>(), 0..120),
        words in prop::collection::vec("[NBRQK]?[a-h1-8]?x?[a-h][1-8]", 200),
    ) {
        let position = *random_game(Position::default(), &choices).position();
        for word in words.iter().filter(|word| !word.starts_with(char::is_numeric)) {
            let mut game = Game::new(position);
            let quick = game.play_line(word).map(|()| game.moves()[0]);
            prop_assert_eq!(quick, position.parse_move(word));
        }
    }

    #[test]
    fn no_text_makes_more_games_than_it_has_characters(text in r#"[\[\]{}()"\\$;*\n .01e4é½…Q/-]{0,60}"#) {
        prop_assert!(read(&text).len() <= text.len());
    }
}
