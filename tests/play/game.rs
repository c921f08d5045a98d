//! Moves, levels and the commands that change the game or its settings.

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use crate::home::{Home, fen_after, play};
use crate::support::{Finished, MIDDLEGAME, Uci};
use crate::{FOUR_KEYS, QUEEN_UP, QUICK};

#[test]
fn it_starts_at_a1_with_the_person_as_white_and_answers_from_the_book_in_ascii() {
    let said = play("d4; computer none; undo; Nf6; c4; g6; Nc3; d5; book; quit; fen");
    said.has(&["Level A1", "You play White", "Reedswitch plays 1...", "from the book", "Grunfeld"]);
    assert!(said.0.is_ascii() && said.fens().is_empty());
}

#[test]
fn moves_are_read_in_every_spelling() {
    let script = "computer none; e2e4; D7-D5; E4:D5; nf6; B1-C3; 3... e6; BB5+; c6; NF3; a6; 0-0; \
                  fen; setup 8/P6k/8/8/8/8/8/K7 w; a8; fen; undo; A7-A8=N; fen";
    let said = play(script);
    said.has(&[
        "4.Bb5+. Check.",
        &fen_after("e4 d5 exd5 Nf6 Nc3 e6 Bb5 c6 Nf3 a6 O-O"),
        "Q7/",
        "N7/",
    ]);
}

#[test]
fn a_slip_is_explained_and_changes_nothing() {
    let fen = "4k3/8/8/b7/8/8/3N4/R3K2R w - - 0 1";
    let script = format!(
        "setup {fen}; Nf3; O-O; hlep; udno; levle A2; xyzzy; go away; set hsah 1; \
                          level esay; undo x; computer; setup 8/8/8/8/8/8/8/K7 w; fen"
    );
    play(&script).lacks("plays").has(&[
        "the knight is pinned",
        "no right to castle",
        "Did you mean 'help'?",
        "Did you mean 'undo'?",
        "Did you mean 'level'?",
        "'help' lists the commands",
        "Type it as: go",
        "Did you mean 'Hash'?",
        "Did you mean 'easy'?",
        "Type it as: undo [N]",
        "Type it as: computer white|black|both|none",
        "Black has no king",
        fen,
    ]);
    play("setup 4k3/8/8/8/8/8/4K3/R6R w; Rd1").has(&["ambiguous", "Rad1"]);
    play(&format!("{}; e4", "e".repeat(2 << 20))).has(&["over 1 MiB", "White plays 1.e4"]);
}

#[test]
fn new_keeps_the_settings_and_reset_does_not() {
    let script = "level B4 2; set bell on; new; set Level; set bell; new black; reset; set Level; \
                  set bell; set OwnBook; fen";
    play(script).has(&[
        "Level is B4",
        "bell is on. Rings",
        "You play Black",
        "Reedswitch plays 1.",
        "You play White",
        "Level is A1",
        "bell is off",
        "OwnBook is true",
        &fen_after(""),
    ]);
}

#[test]
fn level_sets_and_lists_every_level() {
    let script = "level; level a3; level B4 6; level B2 5:00 3:00; board; level average 3; level match; \
                  level easy; set UCI_Elo; level B7 2; level elo 1700; level elo off; \
                  level B3 40/60:30; level B5 3; level B6 99; level B1; level B2 5; level A1 4";
    play(script).has(&[
        "Now: Level A1",
        "B7 5",
        "Level A3, 60 moves in 30 minutes.",
        "Level B4, full width to depth 6.",
        "Black 3:00",
        "White 5:00",
        "Level B3, time control 20/60.",
        "Level Match",
        "UCI_Elo is 800",
        "Level B7, 2 s a move.",
        "Level B7, 2 s a move, at about 1700 Elo.",
        "Level B7, 2 s a move.",
        "time control 40/60:30",
        "one pass at depth 3",
        "B6_MateIn runs from 1 to 16",
        "Level B1",
        "'5' is not a time such as 5:00",
        "takes nothing after its name",
    ]);
}

#[test]
fn the_command_line_sets_level_clock_colour_and_position() {
    Home::new()
        .play(&["--clock", "3+2 1", "--color", "both"], "")
        .has(&["Black 1:00", "White 3:00"]);
    let home = Home::new();
    let arguments = ["--level", "B4 2", "--color", "black", "--fen", MIDDLEGAME];
    let said = home.play(&arguments, "");
    said.has(&["Level B4", "You play Black", "Reedswitch plays 10."]);
    assert_eq!(said.board()[8], "hgfedcba");
    home.play(&["--option", "Level=A2", "--color", "both"], "e4; e5")
        .has(&["Level A2", "Black plays"]);
    assert_eq!(home.run(&["--level", "Z9"], "").status, 2);
    assert_eq!(home.run(&["--fen", "8/8 w"], "").status, 1);
}

#[test]
fn go_changes_sides_and_computer_chooses_them() {
    let said = play(&format!("{QUICK}; go; go; computer none; a3; computer black; computer white"));
    said.has(&["Reedswitch plays 1.", "Reedswitch plays 1...", "White plays 2.a3"]);
    said.has(&["Reedswitch plays 2...", "Reedswitch plays 3."]);
    play("level B4 3; setup 7k/8/5K2/8/8/8/8/6R1 w; computer both; history").has(&[
        "Reedswitch plays 1.",
        "Reedswitch plays 1...",
        "White wins by checkmate. 1-0",
        "# 1-0",
    ]);
}

#[test]
fn in_a_pipe_the_next_line_ends_level_b1() {
    play(&format!("level B1; setup {MIDDLEGAME}; go; history"))
        .has(&["Reedswitch plays 10.", "\n10."]);
}

#[test]
fn next_plays_each_other_move_once() {
    let said = play(&format!("{QUICK}; next; setup 7k/8/8/8/8/8/r7/K7 w; go; next; next"));
    said.has(&[
        "not the computer's own choice",
        "1.Kxa2",
        "insufficient",
        "1.Kb1",
        "no other move",
    ]);
}

#[test]
fn next_finds_every_key_at_b6() {
    let said = play(&format!("level B6 3; setup {FOUR_KEYS}; go; next; next; next; next; history"));
    let mut keys = said.after("Reedswitch plays 1.");
    assert!(keys.iter().all(|key| key.contains("announces mate in 2")), "{keys:?}");
    keys = keys.iter().filter_map(|key| key.split(' ').next()).collect();
    said.has(&["no other key", keys[3]]);
    keys.sort_unstable();
    assert_eq!(keys, ["d8=B", "d8=R", "f8=N+", "f8=Q"]);
}

#[test]
fn undo_goes_back_to_the_first_move_and_redo_returns() {
    let script = "a3; fen; h3; b3; fen; undo; undo 1; fen; undo 9; undo; fen; redo 3; redo; fen";
    let said = play(&format!("{QUICK}; {script}"));
    let fens = said.has(&["no move to undo", "no move to redo"]).fens();
    assert_eq!([fens[2], fens[3], fens[4]], [fens[0], &fen_after(""), fens[1]]);
    assert_eq!(said.after("Reedswitch plays").len(), 3);
    play(&format!("{QUICK}; go; undo; fen; h4; h5")).has(&[
        "Type 'go'",
        &fen_after(""),
        "plays 2.",
    ]);
}

#[test]
fn board_flip_blindfold_fen_and_history_show_the_game() {
    let show =
        |commands: &str| play(&format!("set autoboard off; computer none; e4; c5; {commands}"));
    let board = show("board").has(&["[p]"]).board();
    assert_eq!([&board[0], &board[4], &board[8]], ["8rnbqkbnr", "4....P...", "abcdefgh"]);
    assert_eq!(show("flip").board()[0], "1RNBKQBNR");
    for (hidden, top, bottom) in [
        ("all", "8........", "1........"),
        ("white", "8rnbqkbnr", "1........"),
        ("black", "8........", "1RNBQKBNR"),
        ("all; blindfold off", "8rnbqkbnr", "1RNBQKBNR"),
    ] {
        let board = show(&format!("blindfold {hidden}; board")).board();
        assert_eq!([&board[0], &board[7]], [top, bottom]);
    }
    let said = show("fen; history");
    said.has(&[&fen_after("e4 c5"), "1.e4 c5"]);
    assert_eq!(said.after(" 8 ").len(), 1);
}

#[test]
fn setup_edits_piece_by_piece() {
    let script = "setup; clear; Ke1 Rh1; done; ke8, bQe4; Pa2 Zz9; turn; done; x e4; done; fen; \
                  setup; clear; cancel; fen";
    let said = play(script);
    said.has(&["Black has no king", "'Zz9' is not a piece", "White is in check but not to move"]);
    assert_eq!(said.fens(), ["4k3/8/8/8/8/8/8/4K2R b K - 0 1"; 2]);
}

#[test]
fn setup_takes_eight_ranks_in_chekmos_notation() {
    let script = "setup; BRBNBB1BK1BNBR; BPBPBP2BPBPBP; 9; 7; 3XP4; 3WZ4; 8; BB3WP3; 7BQ; 2wnwp2bn1; \
                  WPWPWP4WP; WR1WBWQWKWBWNWR; fen; setup; BK7; 8; BB7; 8; 8; 8; 8; 7WK; fen";
    play(script).has(&[
        "this has 9",
        "this has 7",
        "starts with W or B",
        "followed by K, Q",
        "rnb1k1nr/ppp2ppp/8/b3P3/7q/2NP2n1/PPP4P/R1BQKBNR w KQkq",
        "k7/8/b7/8/8/8/8/7K w",
    ]);
}

#[test]
fn pass_gives_the_move_away_except_in_check() {
    play(&format!("{QUICK}; pass; history; setup 4k3/8/8/8/8/8/8/r3K3 w; pass")).has(&[
        "White passes",
        "Reedswitch plays 1...",
        "1.-- ",
        "cannot pass while in check",
    ]);
}

#[test]
fn thinking_shows_nodes_and_the_move_being_tried_and_the_score_only_when_on() {
    let thoughts = |value| play(&format!("{QUICK}; set thinking {value}; e4"));
    thoughts("brief").lacks("score").has(&["depth 2  opening", "nodes ", "trying "]);
    thoughts("on").has(&["depth 2  score ", "nodes ", "trying "]);
}

#[test]
fn chekmos_commands_work() {
    let ranks = "6BK1; 5BPBPBP; 8; 8; 8; 8; 8; WR3WK3";
    let script =
        format!("BM; TM; {QUICK}; PN; e4; SK; bd; PB; d4; PN; RE; PW; PN; RE; IP; {ranks}; MV");
    play(&script).has(&[
        "20/60",
        "Level A1",
        "referees",
        "Black passes",
        "to move",
        "You play White",
        "Reedswitch plays 2...",
        "New game",
        "You play Black",
        "Reedswitch plays 1.Ra8#",
    ]);
    play("level B4 3; setup 7k/8/5K2/8/8/8/8/6R1 w; PB; PW").has(&["plays both", "checkmate"]);
}

#[test]
fn set_changes_options_and_what_is_shown() {
    let script = format!(
        "{QUICK}; set move overhead 30; set MultiPV=2; set clear hash; set Style baroque; \
                          set; setup {QUEEN_UP}; set thinking on; set notation long; set bell on; go; \
                          set score hex; set notation figurine; setup {QUEEN_UP}; Qh5"
    );
    play(&script).has(&[
        "Move Overhead is 30.",
        "MultiPV is 2.",
        "Clear Hash: done.",
        "it is one of Modern, Classic",
        "B4_Depth           2",
        "depth 2  score +",
        "endgame",
        "-",
        "\x07",
        "White plays 1.♕h5+",
        "score -0",
    ]);
    play("set notation long; computer none; Nf3; help; help undo").has(&[
        "1.Ng1-f3",
        "load FILE [GAME]",
        "undo [N]: takes back",
    ]);
}

#[cfg(unix)]
#[test]
fn the_voice_speaks_through_a_program_if_there_is_one() {
    let home = Home::new();
    home.play(&[], "set voice on; set voice").has(&["needs espeak-ng or say", "voice is off"]);
    // `touch` leaves a file named after each sentence.
    std::os::unix::fs::symlink("/usr/bin/touch", home.path("espeak-ng")).unwrap();
    let mut game = Uci::spawn(&mut home.command(&["--color", "both"]));
    game.ask("set voice on\nNf3", "White plays");
    let is_spoken = |_| {
        sleep(Duration::from_millis(10));
        home.path("knight from G1 to F3").exists()
    };
    assert!((0..6000).any(is_spoken));
}

#[cfg(unix)]
#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn on_a_terminal_enter_ctrl_c_tab_and_history_work() {
    let (home, script) =
        (Home::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/terminal.py"));
    let mut python = Command::new("python3");
    python.args([script, env!("CARGO_BIN_EXE_reedswitch")]).env("XDG_STATE_HOME", home.0.path());
    let run = Finished::of(&mut python);
    assert_eq!(run.status, 0, "{}", run.err);
}
