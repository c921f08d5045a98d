//! Saving and loading games.

use std::fs;
use std::process::Command;

use crate::home::{Home, fen_after, play};
use crate::support::Finished;

#[test]
fn save_and_load_keep_a_game_under_any_name() {
    let home = Home::new();
    let script = "computer none; e4; e5; save my game 2; Nf3; save \"my game 2\"; new; \
                  load my game 2; fen; new; load 'my game 2' 1; fen";
    assert_eq!(home.play(&[], script).lacks("exists").fens(), [&fen_after("e4 e5 Nf3"); 2]);
    fs::write(home.path("two.pgn"), "[White \"Ann\"]\n1. d4 1-0\n\n1. c4 c5 *").unwrap();
    home.play(&[], "load two.pgn; save out.pgn; load two.pgn 2; fen").has(&[
        "Loaded Ann - ?, 1 move, 1-0",
        "more games",
        &fen_after("c4 c5"),
    ]);
    assert!(fs::read_to_string(home.path("out.pgn")).unwrap().contains("[White \"Ann\"]"));
}

#[test]
fn save_asks_before_it_replaces_another_file() {
    let home = Home::new();
    fs::write(home.path("notes"), "mine").unwrap();
    let text = || fs::read_to_string(home.path("notes")).unwrap();
    home.play(&[], "save notes; no; save notes; fen; yes; save .; save no/folder").has(&[
        "exists. Replace it?",
        "Nothing was changed",
        "Cannot save",
        "Cannot save",
    ]);
    assert_eq!(text(), "mine");
    home.play(&[], "save notes; yes");
    assert!(text().starts_with("[Event"));
}

#[test]
fn load_and_save_keep_the_result_and_the_notes_even_across_a_restart() {
    let home = Home::new();
    let moves = "1. e4 {a note} 1... e5 $1 (1... c5 2. Nf3) 2. Nf3 Qh4 3. Nxh4";
    let tags = "[Result \"1-0\"]\n[Termination \"normal\"]\n";
    fs::write(home.path("in.pgn"), format!("Team B1 games\n\n{tags}\n{moves} 1-0")).unwrap();
    home.play(&["--color", "both"], "load in.pgn");
    home.play(&["--resume"], "save same.pgn; d6; save longer.pgn");
    assert!(home.read("same.pgn").ends_with(&format!("{tags}\n{moves} 1-0\n\n")));
    assert!(home.read("longer.pgn").ends_with(&format!("[Result \"*\"]\n\n{moves} d6 *\n\n")));
}

#[test]
fn save_offers_to_add_to_a_file_of_games_and_then_replaces_only_its_own() {
    let (home, others) = (Home::new(), "1. d4 1-0\r\n\r\n1. c4 c5");
    fs::write(home.path("club.pgn"), others).unwrap();
    let script = "computer none; e4; save club.pgn; add; e5; save club.pgn; new; h4; \
                  save --add club.pgn; load club.pgn 2; fen; load club.pgn 3; fen; \
                  load club.pgn 4; fen; load club.pgn 5";
    let said = home.play(&[], script);
    said.has(&["exists. Replace it?", "It has 2 games: 'add'", "Added to", "it has 4 games"]);
    assert_eq!(said.fens(), ["c4 c5", "e4 e5", "h4"].map(fen_after));
    assert!(home.read("club.pgn").starts_with(others));
    home.play(&[], "save club.pgn --force").lacks("exists");
    assert!(home.read("club.pgn").starts_with("[Event"));
}

#[test]
fn a_packed_or_utf_16_file_is_loaded_and_never_added_to() {
    let home = Home::new();
    let gzip = b"\x1f\x8b\x08\0\0\0\0\0\x02\x03\x33\xd4\x53\x48\x31\x51\xd0\x02\x00\xb6\xfa\x06\xb6\x07\x00\x00\x00".to_vec();
    let utf16 = "\u{FEFF}1. d4 *".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, cause) in [(gzip, "not a plain PGN file"), (utf16, "in UTF-16")] {
        fs::write(home.path("games"), &bytes).unwrap();
        home.play(&[], "load ~/games; fen; save games --add; save games; add").has(&[
            &fen_after("d4"),
            "Cannot add to games",
            "Replace it?",
            cause,
        ]);
        assert_eq!(fs::read(home.path("games")).unwrap(), bytes);
    }
    home.play(&[], "e4; save new.pgn.GZ").has(&["saved as plain PGN"]);
    assert!(!home.path("new.pgn.GZ").exists());
}

#[test]
fn a_foreign_piece_is_no_pawn_and_a_pasted_fen_is_read() {
    let fen = "4k3/8/8/8/8/8/8/R3K3 w KQ - 0 1";
    let forms = [format!("\"{fen}\""), format!("[FEN \"{fen}\"]"), fen.replace("0 1", "bm Ra8+;")];
    let said = play(&format!("Cc3\n{}", forms.map(|it| format!("setup {it}\nfen\n")).concat()));
    said.lacks("plays").has(&["a knight in French", "castling rights K: dropped"]);
    assert_eq!(said.fens(), [&fen.replace("KQ", "Q"); 3]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_for_its_output_is_a_failure_with_the_cause() {
    let run = Finished::of(Home::new().command(&[]).stdout(fs::File::create("/dev/full").unwrap()));
    assert!(run.status == 1 && run.err.contains("No space left"), "{}", run.err);
}

#[test]
fn a_bad_file_leaves_the_game_alone() {
    let home = Home::new();
    fs::write(home.path("bad.pgn"), "1. e4 e5\n2. Ke3 *").unwrap();
    fs::write(home.path("empty.pgn"), "").unwrap();
    let script =
        "computer none; d4; load bad.pgn; load bad.pgn 5; load empty.pgn; load gone; load .; fen";
    home.play(&[], script).has(&[
        "Cannot load bad.pgn: line 2: Ke3 is illegal",
        "it has 1 game.",
        "it has 0 games",
        "Cannot load gone",
        "it is not a file",
        &fen_after("d4"),
    ]);
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn saved_games_open_in_python_chess() {
    let home = Home::new();
    let chess960 = "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w HAha - 0 1";
    let script = format!(
        "level B4 1; computer both; fen; save 0.pgn; computer none; setup {chess960}; \
                          O-O; pass; e3; resign; fen; save 1.pgn"
    );
    let said = home.play(&[], &script);
    let reader = "import chess.pgn\nfor name in '0.pgn', '1.pgn':\n \
                  game = chess.pgn.read_game(open(name))\n \
                  assert not game.errors and game.headers['Result'] != '*'\n \
                  print(game.end().board().board_fen())";
    let read = Finished::of(Command::new("python3").args(["-c", reader]).current_dir(&home.0));
    let boards: Vec<_> = said.fens().iter().filter_map(|fen| fen.split(' ').next()).collect();
    assert_eq!((read.out.lines().collect::<Vec<_>>(), read.status), (boards, 0), "{}", read.err);
}
