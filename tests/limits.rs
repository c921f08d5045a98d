//! The largest inputs and settings, under the shell's caps on memory and processor time.
#![cfg(target_os = "linux")]

mod support;

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::process::Command;

use reedswitch_chess::{Game, Pgn, PgnReader, Position};
use support::{Finished, MIDDLEGAME, Uci, number};
use tempfile::TempDir;

const CAP_MEGABYTES: u64 = 128;
/// Of processor time, which a busy machine does not stretch.
const CAP_SECONDS: u64 = 20;
/// A reader that held such a line would break the cap.
const HUGE_LINE: u64 = (2 * CAP_MEGABYTES) << 20;
const LONGEST_GAME: usize = 17_697;
const MATE_IN_ONE: &str = "6k1/5ppp/8/8/8/8/8/R5K1 w - - bm Ra8#; dm 1;";

fn capped(megabytes: u64, arguments: &[&str]) -> Command {
    let caps = format!("ulimit -d {} && ulimit -t {CAP_SECONDS} && exec \"$@\"", megabytes << 10);
    let mut command = Command::new("sh");
    command.args(["-c", &caps, "sh", env!("CARGO_BIN_EXE_reedswitch")]).args(arguments);
    // Each thread's stack counts as memory.
    command.env("RAYON_NUM_THREADS", "2");
    command
}

/// A working folder, which is the state folder too.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("input", "");
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    /// `before` runs on into a huge line, most of which is a hole in the file.
    fn write_huge(&self, name: &str, before: &str, after: &str) {
        let file = File::create(self.0.path().join(name)).unwrap();
        file.write_all_at(format!("{before}{}", " x".repeat(1 << 20)).as_bytes(), 0).unwrap();
        file.write_all_at(format!("\n{after}\n").as_bytes(), HUGE_LINE).unwrap();
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = capped(CAP_MEGABYTES, arguments);
        command.current_dir(&self.0).env("XDG_STATE_HOME", self.0.path());
        command
    }

    /// Runs on the file `input`, and expects all these texts among what is printed.
    #[track_caller]
    fn expect(&self, arguments: &[&str], texts: &[&str]) {
        let input = File::open(self.0.path().join("input")).unwrap();
        let Finished { status, out, err } = Finished::of(self.command(arguments).stdin(input));
        let printed = out + &err;
        assert!(status <= 1 && printed.len() < 1 << 20, "{arguments:?}: {status}");
        for text in texts {
            assert!(printed.contains(text), "{arguments:?}: no '{text}' in {printed:.2000}");
        }
    }
}

const REFEREE: [&str; 3] = ["play", "--color", "both"];

#[test]
fn each_protocol_refuses_a_huge_line_and_obeys_the_next() {
    let folder = Folder::new();
    folder.write_huge("input", "position startpos moves", "go depth 1\nisready");
    folder.expect(&[], &["a line of over 1 MiB was ignored", "bestmove 0000", "readyok"]);
    folder.write_huge("input", "xboard\nforce\nusermove", "ping 7");
    folder.expect(&[], &["Error (a line of over 1 MiB)", "pong 7"]);
    folder.write_huge("input", "load", "e4");
    folder.expect(&REFEREE, &["A line of over 1 MiB was ignored", "1.e4"]);
}

#[test]
fn each_file_reader_refuses_a_huge_line_and_reads_the_next() {
    const REFUSAL: &str = "line 1: the line is longer than 1 MiB";
    let folder = Folder::new();
    folder.write_huge("a.epd", MATE_IN_ONE, &format!("{MATE_IN_ONE}\n{MIDDLEGAME}"));
    folder.expect(&["solve", "a.epd", "--mate", "1", "--option", "Hash=8"], &[REFUSAL, "Ra8#"]);
    folder.expect(&["suite", "a.epd", "--depth", "2"], &[REFUSAL, "1/1 solved"]);
    folder.expect(&["genfens 1 book a.epd", "quit"], &[REFUSAL, "info string genfens "]);

    folder.write_huge("rows.txt", "e4", "h4 h5");
    folder.expect(&["book", "show", "--option", "UserBook=rows.txt"], &[REFUSAL, "h4"]);
    folder.expect(&["book", "build", "rows.txt", "-o", "a.bin"], &[REFUSAL, "1 games, 1 skipped"]);

    folder.write_huge("a.pgn", "1. e4 {", "[White \"Next\"]\n1. d4 *");
    folder.expect(&["book", "build", "a.pgn", "-o", "a.bin"], &[REFUSAL, "1 games, 1 skipped"]);
    folder.write("input", "load a.pgn\nload a.pgn 2\n");
    folder.expect(&REFEREE, &[REFUSAL, "Loaded Next"]);

    folder.write_huge("reedswitch/game.state", "reedswitch-state 1\ntag Event", "end");
    folder.expect(&["play", "--resume"], &["game.state: it is over 64 MiB"]);
}

#[test]
fn variations_nest_a_thousand_deep_and_no_deeper() {
    const REFUSAL: &str = "variations are nested over 1000 deep";
    let game = |depth: usize| {
        format!("[White \"Deep\"]\n1. e4\n{}{}*\n", "(1. d4\n".repeat(depth), ")\n".repeat(depth))
    };
    let folder = Folder::new();
    folder.write("a.pgn", &[1001, 2_000_000, 1000].map(game).concat());
    folder.expect(&["book", "build", "a.pgn", "-o", "a.bin"], &[REFUSAL, "1 games, 2 skipped"]);
    folder.write("input", "load a.pgn\nload a.pgn 3\n");
    folder.expect(&REFEREE, &[REFUSAL, "Loaded Deep"]);
}

/// Each way in for a game that ends in mate must follow it, and a search must find that mate.
fn follow(game: &Game) {
    assert_eq!(game.moves().len(), LONGEST_GAME);
    let (fen, mut moves) = (game.position().fen(), Vec::new());
    moves.extend(game.moves().iter().map(|mv| mv.uci(false)));
    let (folder, row) = (Folder::new(), moves.join(" "));
    let all_but_last = &moves[..LONGEST_GAME - 1];

    let mut engine = Uci::spawn(&mut folder.command(&[]));
    assert!(engine.answers(&format!("position startpos moves {row}\nd")).concat().contains(&fen));
    for option in ["Level=Off", "Level=B4", "Level=B6"] {
        engine.set(option);
        let search =
            engine.search(&format!("startpos moves {}", all_but_last.join(" ")), "depth 3");
        assert_eq!(number(search.last(), "mate"), 1, "{option}");
    }
    let script = format!("xboard\nnew\nforce\nusermove {}\n", moves.join("\nusermove "));
    let said = engine.ask(&format!("{script}go\nping 1"), "pong 1").concat();
    assert!(said.contains("1-0 {") && !said.contains("Illegal"), "{said:.2000}");

    folder.write("rows.txt", &row);
    folder.write("a.pgn", &Pgn::new(game.clone()).to_string());
    let build = ["book", "build", "a.pgn", "rows.txt", "-o", "a.bin"];
    folder.expect(&build, &["2 games, 0 skipped"]);
    folder.write("input", "load a.pgn\nhistory\nundo all\nredo all\nsave b.pgn\n");
    folder.expect(&REFEREE, &["8849 moves", "8849.", "Saved in b.pgn"]);
    let saved = File::open(folder.0.path().join("b.pgn")).unwrap();
    assert!(PgnReader::new(saved).next().unwrap().unwrap().game == *game);
    folder.write("input", "fen\n");
    folder.expect(&["play", "--resume"], &[&fen]);
}

#[test]
fn a_game_of_the_greatest_length_is_followed_everywhere() {
    let mut game = Game::default();
    game.play_line(&"Nf3 Nf6 Ng1 Ng8 ".repeat((LONGEST_GAME - 5) / 4)).unwrap();
    game.play_line("e4 f6 d4 g5 Qh5#").unwrap();
    follow(&game);
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn the_longest_legal_game_is_followed_everywhere() {
    let file = File::open(support::shared("data/pgn/chesslib/longest.pgn")).unwrap();
    follow(&PgnReader::new(file).next().unwrap().unwrap().game);
}

#[test]
fn sixty_four_threads_search_and_stop() {
    let mut engine = Uci::spawn(&mut capped(2048, &[]));
    assert_eq!(engine.set("Threads=64"), [""; 0]);
    let position = Position::from_fen(MIDDLEGAME).unwrap();
    assert!(fs::read_dir(format!("/proc/{}/task", engine.id())).unwrap().count() >= 64);
    for (level, limits) in
        [("Off", "depth 6"), ("Off", "movetime 50"), ("Off", "infinite\nstop"), ("B6", "mate 2")]
    {
        engine.set(&format!("Level={level}"));
        assert!(position.parse_uci(engine.search(MIDDLEGAME, limits).best()).is_ok(), "{limits}");
    }
}

#[test]
fn what_does_not_fit_in_memory_is_refused_and_play_goes_on() {
    let mut engine = Uci::spawn(&mut capped(CAP_MEGABYTES, &[]));
    assert_eq!(
        engine.set("Hash=4096"),
        ["info string Hash is unchanged: 4096 MB of memory are not available"]
    );
    assert!(engine.set("Threads=1024")[0].contains("Threads is unchanged"));
    assert_eq!(number(engine.search(MIDDLEGAME, "depth 6").last(), "depth"), 6);
}

#[test]
fn a_command_that_cannot_have_its_memory_says_so_and_fails() {
    let folder = Folder::new();
    for (arguments, cause) in [
        (&["bench", "4096", "1", "1"][..], "4096 MB of memory are not available"),
        (&["perft", "1", "--hash", "4096"], "4096 MB of memory are not available"),
        (&["bench", "1", "1024", "1"], "error: "),
        (&["perft", "1", "--threads", "1024"], "error: "),
    ] {
        let Finished { status, err, .. } = Finished::of(&mut folder.command(arguments));
        assert!(status == 1 && err.contains(cause), "{arguments:?}: {status}, {err}");
    }
}

#[test]
fn the_whole_hash_is_resident_before_the_first_search() {
    const HASH_MEGABYTES: u64 = 128;
    let mut engine = Uci::spawn(&mut capped(HASH_MEGABYTES + CAP_MEGABYTES, &[]));
    assert_eq!(engine.set(&format!("Hash={HASH_MEGABYTES}")), [""; 0]);
    let report = fs::read_to_string(format!("/proc/{}/status", engine.id())).unwrap();
    let resident = report.split_whitespace().skip_while(|&word| word != "VmRSS:").nth(1);
    assert!(resident.unwrap().parse::<u64>().unwrap() >= HASH_MEGABYTES << 10);
    assert_eq!(number(engine.search(MIDDLEGAME, "depth 8").last(), "depth"), 8);
}

#[test]
fn a_position_with_one_move_is_searched_to_the_greatest_depth() {
    // Both kings are walled in, each with one square to go to, for ever.
    const SHUTTLE: &str = "k1b5/1p1p4/1P1P4/8/8/4p1p1/4P1P1/5B1K w - - 0 1";
    let mut engine = Uci::spawn(&mut capped(CAP_MEGABYTES, &[]));
    assert_eq!(Position::from_fen(SHUTTLE).unwrap().count_moves(), 1);
    for (level, deepest) in [("Style=Modern", 120), ("Style=Classic", 64)] {
        engine.set(level);
        let search = engine.search(SHUTTLE, "depth 100000");
        assert_eq!((search.best(), number(search.last(), "depth")), ("h1g1", deepest));
        engine.ask("go infinite", &format!("info depth {deepest} "));
        assert!(!engine.answers("").iter().any(|line| line.starts_with("bestmove")));
        assert!(engine.ask("stop", "bestmove").concat().contains("bestmove h1g1"));
    }
}
