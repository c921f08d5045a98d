//! Every command of `reedswitch play`, scripted through a pipe.

mod support;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use reedswitch_chess::{Game, Position};
use support::{Finished, MIDDLEGAME, Uci, command};
use tempfile::TempDir;

const FOUR_KEYS: &str = "8/1K1P1P2/4k3/8/3B4/5Q2/8/8 w - - 0 1";
const QUEEN_UP: &str = "4k3/pppp4/8/8/8/8/PPPP4/3QK3 w - - 0 1";
/// A quick opponent that leaves the book at once.
const QUICK: &str = "level B4 2; set OwnBook off";

/// A folder that is a person's home, state folder and working folder.
struct Home(TempDir);

/// All that one run printed.
struct Said(String);

impl Home {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = command(&[&["play"], arguments].concat());
        command
            .current_dir(&self.0)
            .env("XDG_STATE_HOME", self.0.path())
            .env("HOME", self.0.path())
            .env("PATH", self.0.path());
        command
    }

    /// Runs a script, whose lines semicolons separate.
    fn run(&self, arguments: &[&str], script: &str) -> Finished {
        fs::write(self.path("script"), script.replace("; ", "\n")).unwrap();
        Finished::of(self.command(arguments).stdin(fs::File::open(self.path("script")).unwrap()))
    }

    fn play(&self, arguments: &[&str], script: &str) -> Said {
        let run = self.run(arguments, script);
        assert_eq!((run.status, run.err.as_str()), (0, ""), "{}", run.out);
        Said(run.out)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn state(&self) -> String {
        self.read("reedswitch/game.state")
    }
}

fn play(script: &str) -> Said {
    Home::new().play(&[], script)
}

fn fen_after(moves: &str) -> String {
    let mut game = Game::default();
    game.play_line(moves).unwrap();
    game.position().fen()
}

impl Said {
    /// Requires these texts, in this order.
    #[track_caller]
    fn has(&self, texts: &[&str]) -> &Self {
        texts.iter().fold(self.0.as_str(), |rest, text| {
            rest.split_once(text).unwrap_or_else(|| panic!("no {text:?} in:\n{}", self.0)).1
        });
        self
    }

    #[track_caller]
    fn lacks(&self, text: &str) -> &Self {
        assert!(!self.0.contains(text), "{text:?} in:\n{}", self.0);
        self
    }

    /// The rest of each line that has this start.
    fn after(&self, start: &str) -> Vec<&str> {
        self.0.lines().filter_map(|line| line.strip_prefix(start)).collect()
    }

    fn fens(&self) -> Vec<&str> {
        self.0.lines().filter(|line| Position::from_fen(line).is_ok()).collect()
    }

    /// The last board, as its rows without the clocks.
    fn board(&self) -> Vec<String> {
        let rows = self.0.lines().rev().skip_while(|row| !row.starts_with("    ")).take(9);
        let cells = |row: &str| row.chars().take(27).filter(|c| !" []".contains(*c)).collect();
        rows.map(cells).collect::<Vec<_>>().into_iter().rev().collect()
    }
}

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
fn hint_and_line_give_good_advice_even_at_the_easiest_level() {
    let said = play("level easy; setup r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w; hint; line");
    said.has(&["Hint: Re8+", "1.Re8+ Rxe8 2.Rxe8#"]).lacks("plays");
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
fn book_names_the_opening_and_practice_warns() {
    let home = Home::new();
    home.play(&[], "computer none; e4; c5; book; Ba6; book").has(&[
        "B20 Sicilian Defense",
        "Book moves: Nf3",
        "no move here",
    ]);
    fs::write(home.path("line.txt"), "1. e4 e5").unwrap();
    Finished::of(command(&["book", "build", "line.txt", "-o", "line.bin"]).current_dir(&home.0));
    let script = "set BookFile line.bin; practice on; e4; undo; computer none; e4; b5; undo; e5; \
                  practice off; new; e4; b5";
    let said = home.play(&[], script);
    said.has(&["from the book", "end of the book", "leaves the book", "end of the book", "is off"]);
    assert_eq!(said.after("That leaves").len(), 1);
}

#[test]
fn a_draw_is_taken_by_score_and_draw_desirability() {
    play(&format!("setup {QUEEN_UP}; draw")).has(&["Draw by agreement. 1/2-1/2"]);
    let behind = QUEEN_UP.replace(" w ", " b ");
    play(&format!("setup {behind}; draw; set DrawDesirability 9; draw"))
        .has(&["declines", "agreement"]);
}

#[test]
fn either_side_may_resign() {
    play("resign; e4; undo; e4").has(&[
        "White resigns. 0-1",
        "game is over",
        "goes on",
        "plays 1.e4",
    ]);
    play("level B4 3; set Resign on; setup r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w; Re8")
        .has(&["Black resigns. 1-0"]);
}

#[test]
fn each_rule_ends_the_game_by_name() {
    for (script, ending) in [
        ("f3; e5; g4; Qh4", "Black wins by checkmate. 0-1"),
        ("setup 7k/8/6K1/8/8/8/8/5Q2 w; Qf7", "Draw by stalemate"),
        ("Nf3; Nf6; Ng1; Ng8; Nf3; Nf6; Ng1; Ng8", "Draw by threefold repetition"),
        ("setup 4k3/8/8/8/8/8/8/R3K3 w - - 99 80; Ra2", "Draw by the fifty-move rule"),
        ("setup 4k3/8/8/3p4/8/2N5/8/4K3 w; Nxd5", "Draw by insufficient material"),
    ] {
        play(&format!("computer none; {script}; go")).has(&[ending, "The game is over"]);
    }
}

#[test]
fn a_flag_falls_while_the_person_thinks_and_undo_lets_the_game_go_on() {
    let home = Home::new();
    let mut game = Uci::spawn(&mut home.command(&["--color", "both", "--level", "B2 10:00 1s"]));
    game.ask("e4", "Black's flag fell: White wins on time. 1-0");
    game.ask("undo\ne5", "Black plays 1...e5");
}

#[test]
fn the_clock_is_shown_and_a_saved_game_names_it_and_the_level() {
    let home = Home::new();
    let script = "clock; clock 40/90:30+30; clock 5+x; clock 10+5 1; board; level 1500; clock 10+5; \
                  save a.pgn; clock off";
    home.play(&[], script).has(&[
        "The clock is off",
        "40 moves in 1:30:00 + 30 s a move, then 30:00 + 30 s a move, for each side",
        "'x' is not a number of seconds",
        "Black 1:00",
        "White 10:00",
        "Level 1500 Elo.",
        "The clock is off",
    ]);
    Said(home.read("a.pgn")).has(&[
        "[BlackElo \"1500\"]",
        "[Level \"1500 Elo",
        "Control \"600+5\"",
    ]);
}

#[test]
fn the_record_lists_games_by_level_and_those_with_help_apart() {
    let home = Home::new();
    let script = "record; set pace off; level auto; e4; resign; new; level; level B4 1; e4; undo; d4; resign";
    home.play(&[], script).has(&[
        "no rating yet",
        "resigns",
        "now 1325 +/- 487",
        "auto, about 1320",
    ]);
    let said = home.play(&["--level", "auto"], "record");
    said.has(&["about 1320 Elo", "auto", "0     0     1", "Apart", "B4 1", "487, from 1 game."]);
    home.play(&["--resume"], "undo; resign");
    assert_eq!(home.read("reedswitch/record").lines().count(), 4);
}

#[test]
fn programs_that_run_at_once_or_are_killed_lose_no_result_that_they_have_shown() {
    let home = Home::new();
    let mut games = [(); 3].map(|()| Uci::spawn(&mut home.command(&["--level", "1500"])));
    for _ in 0..5 {
        for game in &mut games {
            game.send("new\nresign");
        }
    }
    for mut game in games {
        for _ in 0..5 {
            game.ask("", "White resigns");
        }
    }
    home.play(&[], "record").lacks("damaged").has(&["from 15 games"]);
}

#[test]
fn a_damaged_record_is_named_and_kept_and_a_later_one_is_left_alone() {
    let (home, name) = (Home::new(), "reedswitch/record");
    home.play(&["--level", "900"], "resign; new; resign");
    let mut damaged = home.read(name).into_bytes();
    damaged.splice(damaged.len() - 20.., [0xFF, 0]);
    fs::write(home.path(name), &damaged).unwrap();
    let said = home.play(&["--level", "900"], "resign; record");
    said.has(&["record: its end is cut off", "the 1 game that it could read", "from 2 games"]);
    let kept = said.0.split("It is kept as ").nth(1).unwrap().lines().next().unwrap();
    assert_eq!(fs::read(kept).unwrap(), damaged);

    fs::write(home.path(name), "reedswitch-record 2\n").unwrap();
    home.play(&[], "resign; record").has(&["record: it has version 2"]);
    assert_eq!(home.read(name), "reedswitch-record 2\n");
}

#[test]
fn practice_takes_an_openings_name_or_code() {
    let script = "practice nonesuch; practice gruenfeld; h4; practice C00; new; e4";
    play(&format!("{QUICK}; {script}")).has(&[
        "No opening is called 'nonesuch'",
        "Practising D80 Grunfeld Defense: 1.d4 Nf6",
        "leaves the opening, which has d4",
        "'new' starts one",
        "1...e6",
        "This is C00 French Defense.",
    ]);
}

#[test]
fn goto_and_eval_look_through_a_game() {
    let script = "computer none; f3; e5; g4; Qh4; goto 2...; eval; fen; goto 2; fen; goto 9; goto x; \
                  goto 0; fen; goto end";
    play(script).has(&[
        "went on with 2...Qh4#",
        "Score #-1 for White",
        &fen_after("f3 e5 g4"),
        &fen_after("f3 e5"),
        "no such move",
        "Type it as: goto",
        &fen_after(""),
        "Black wins by checkmate",
    ]);
}

#[test]
fn review_offers_each_mistake_again_and_leaves_the_game_as_it_was() {
    let home = Home::new();
    let game = "review; computer none; setup 6k1/5ppp/8/8/8/8/r4PPP/1R4K1 w; Rb7; Ra1+";
    let tries =
        "review; fen; undo; Rb9; Rb2; hint; Rb8; Rb8; ; fen; save g.pgn; review white; next; done";
    home.play(&[], &format!("{game}; {tries}")).has(&[
        "no move to review",
        "White: accuracy",
        "1 blunder",
        "Mistake 1 of 1: 1.Rb7?? allows mate in 2.",
        "r4PPP/1R4K1 w",
        "Type a better move",
        "'Rb9'",
        "1.Rb2??",
        "Try again",
        "the rook on b1",
        "1.Rb8# is the best move",
        "'next' goes on, and",
        "You put right 1 of 1",
        "5PPP/r5K1 w",
        "Best was 1.Rb8#",
        "You put right 0 of 1",
    ]);
    Said(home.read("g.pgn")).has(&["[White \"Player\"]", "1. Rb7 $4", "(1. Rb8#)"]);
}

#[test]
fn thinking_shows_nodes_and_the_move_being_tried_and_the_score_only_when_on() {
    let thoughts = |value| play(&format!("{QUICK}; set thinking {value}; e4"));
    thoughts("brief").lacks("score").has(&["depth 2  opening", "nodes ", "trying "]);
    thoughts("on").has(&["depth 2  score ", "nodes ", "trying "]);
}

#[test]
fn a_draw_is_offered_in_a_dead_position() {
    play(&format!("{QUICK}; setup 4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w; Kd1; draw")).has(&[
        "Reedswitch plays",
        "offers a draw",
        "Draw by agreement",
    ]);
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
fn a_game_that_gives_way_to_another_is_shelved() {
    let home = Home::new();
    for command in ["new", "reset", "undo all; new", &format!("setup {QUEEN_UP}")] {
        let said = home.play(&[], &format!("computer none; h4; a5; {command}; load last; fen"));
        said.has(&["1...a5", "The last game is kept in", &fen_after("h4 a5")]);
    }
    home.play(&[], "level A2").has(&["stands at move 2"]).lacks("kept in");
    home.play(&["--color", "black"], "resume; fen").has(&[
        "kept in",
        "Resumed",
        "both sides",
        &fen_after("h4 a5"),
    ]);
    home.play(&[], "computer none; e4; load last; fen").has(&["kept in", &fen_after("h4 a5")]);
}

#[test]
fn resume_brings_back_the_game_the_clocks_and_the_settings() {
    let home = Home::new();
    let mut game =
        Uci::spawn(&mut home.command(&["--level", "B2 9:00 1:00:00", "--color", "both"]));
    game.ask("set notation long\nset Variety 7\ne4", "White plays");
    game.ask("e5\nNf3\nundo\npause\nfen", "rnbq");
    drop(game);
    let state = home.state();
    let said = home.play(&["--resume"], "");
    said.has(&["Level B2, 9:00 against 1:00:00", "both sides"]);
    assert_eq!(home.state(), state);
    home.play(&["--resume", "--level", "A4"], "redo; set Variety; set Level").has(&[
        "2.Ng1-f3",
        "Variety is 7",
        "Level is A4",
    ]);

    home.play(&[], "level A5; e4");
    home.play(&["--resume"], "undo; d4");
    assert!(home.state().contains("\nlevel-clock 3600000 2\n"), "{}", home.state());
}

#[test]
fn killed_at_any_moment_it_loses_no_move_that_it_has_shown() {
    let home = Home::new();
    for round in 0..12 {
        let mut game = Uci::spawn(&mut home.command(&["--level", "B4 1", "--color", "none"]));
        let shown = game.ask("", &format!("Reedswitch plays {}...", round % 3 + 1));
        sleep(Duration::from_micros(round * 700));
        drop(game);
        let last = shown.last().unwrap().split("...").nth(1).unwrap().split([' ', '.']).next();
        let said = home.play(&["--resume", "--color", "both"], "history");
        let history = said.has(&["Level B4"]).after("1.")[0];
        assert_eq!(history.split(' ').nth(round as usize % 3 * 2 + 1), last);
    }
}

#[test]
fn a_state_that_cannot_be_read_is_named_and_kept() {
    let home = Home::new();
    let refusal = || Some(home.run(&["--resume"], "")).filter(|run| run.status == 1).unwrap().err;
    assert!(refusal().contains("no game has been saved"));
    fs::write(home.path("reedswitch/game.state"), "reedswitch-state 99\n").unwrap();
    assert!(refusal().contains("game.state: it has version 99"));
    let said = home.play(&[], "");
    let aside = said.0.split("It is now ").nth(1).unwrap().lines().next().unwrap();
    assert_eq!(fs::read_to_string(aside).unwrap(), "reedswitch-state 99\n");
}

#[test]
fn a_second_game_does_not_overwrite_the_first() {
    let home = Home::new();
    let mut first = Uci::spawn(&mut home.command(&["--color", "both"]));
    first.ask("a4", "White plays");
    home.play(&["--color", "both"], "h4").has(&["another 'reedswitch play'", "kept in"]);
    assert!(home.state().contains("moves a2a4\n"));
}

#[test]
fn a_second_game_is_kept_once_even_if_its_program_is_killed() {
    let home = Home::new();
    let start = || Uci::spawn(&mut home.command(&["--color", "both"]));
    let mut first = start();
    first.ask("a4", "White plays");
    start().ask("h4\nh5", "Black plays");
    let games = fs::read_dir(home.path("reedswitch/games")).unwrap();
    let games: Vec<_> = games.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()).collect();
    assert_eq!(games.iter().filter(|game| game.contains("1. h4")).count(), 1);
    assert!(games.concat().contains("1. h4 h5 *"));
}

#[test]
fn the_drafts_of_a_killed_program_are_cleared_by_the_next() {
    let home = Home::new();
    home.play(&["--color", "both"], "e4");
    let drafts = ["", "games/"].map(|it| home.path(&format!("reedswitch/{it}.reedswitch-a1B2c3")));
    for draft in &drafts {
        fs::write(draft, "half").unwrap();
    }
    home.play(&[], "");
    assert!(!drafts.iter().any(|draft| draft.exists()));
}

#[test]
fn without_a_state_folder_it_plays_and_asks_before_it_drops_a_game() {
    let home = Home::new();
    fs::write(home.path("reedswitch"), "").unwrap();
    home.play(&["--color", "both"], "e4; new; fen; new; yes; fen").has(&[
        "cannot be resumed",
        "Drop it?",
        &fen_after("e4"),
        "New game",
        &fen_after(""),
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
