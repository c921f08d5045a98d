//! `reedswitch book`, and agreement with python-chess on the Polyglot format.

mod support;

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use reedswitch_book::{Books, polyglot_key};
use reedswitch_chess::{Game, Position};
use serde_json::{Value, json};
use support::{Finished, shared};
use tempfile::tempdir;

fn command(folder: &Path, args: &str) -> Command {
    let mut command = support::command(&["book"]);
    command.current_dir(folder).args(args.split(' '));
    command
}

/// The exit status, standard output and standard error.
fn book(folder: &Path, args: &str) -> (i32, String, String) {
    let Finished { status, out, err } = Finished::of(&mut command(folder, args));
    (status, out, err)
}

fn data(name: &str) -> PathBuf {
    shared("data").join(name)
}

const OLD_BOOK: &[u8] = b"\x46\x3B\x96\x18\x16\x91\xFC\x9C\x03\x1C\0\x01\0\0\0\0";

#[test]
fn a_book_is_built_shown_and_written_back_as_games() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let games = "1. Nf3 d5 2. d4 Bf5 1-0\n1. d4 d5 2. Nf3 Bf5 0-1\n1. e4 e4 *\n";
    fs::write(folder.join("in.pgn"), games).unwrap();
    let (status, out, errors) = book(folder, "build in.pgn -o out.bin");
    assert_eq!((status, out.lines().last()), (0, Some("2 games, 1 skipped")));
    assert!(errors.starts_with("warning: in.pgn: line 3: e4 is illegal"), "{errors}");

    let shown: Value = book(folder, "show --book out.bin --moves Nf3 --json").1.parse().unwrap();
    let moves = json!([{"uci": "d7d5", "san": "d5", "weight": 1}]);
    assert_eq!(shown, json!({"opening": "Zukertort Opening", "eco": "A04", "moves": moves}));

    let lines = book(folder, "lines --book out.bin").1;
    let move_texts: Vec<&str> = lines.lines().filter(|line| line.starts_with('1')).collect();
    assert_eq!(move_texts, ["1. Nf3 d5 2. d4 Bf5 *", "1. d4 d5 2. Nf3 *"]);
}

#[test]
fn a_failed_build_names_its_cause_and_leaves_the_old_book() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    for (name, contents) in
        [("old.bin", OLD_BOOK), ("good.txt", b"e4"), ("cut.bin", b"\0\x01"), ("empty", b"")]
    {
        fs::write(folder.join(name), contents).unwrap();
    }
    for (args, cause) in [
        ("good.txt missing.pgn -o old.bin", "missing.pgn: "),
        ("good.txt cut.bin -o old.bin", "cut.bin: the file is cut off"),
        ("good.txt empty -o old.bin", "empty: the file is empty"),
        ("good.txt -o old.bin --min-games 2", "old.bin: not written"),
        ("good.txt -o nowhere/new.bin", "nowhere/new.bin: "),
    ] {
        let (status, _, errors) = book(folder, &format!("build {args}"));
        assert!(status == 1 && errors.contains(cause), "{args}: {errors}");
    }
    assert_eq!(fs::read(folder.join("old.bin")).unwrap(), OLD_BOOK);
    assert_eq!(fs::read_dir(folder).unwrap().count(), 4);
}

#[test]
fn a_build_replaces_an_input_or_another_kind_of_file_only_by_force() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let files = [("a.pgn", &b"1. d4 *"[..]), ("games.pgn", b"1. c4 *"), ("old.bin", OLD_BOOK)];
    for (args, reason) in [
        ("a.pgn -o games.pgn", "it exists and is not a Polyglot book"),
        ("a.pgn -o ./a.pgn", "it is also an input"),
        ("a.pgn old.bin -o old.bin", "it is also an input"),
    ] {
        let is_intact = |(name, bytes): &(_, &[u8])| fs::read(folder.join(name)).unwrap() == *bytes;
        files.iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes)).unwrap();
        let (status, _, errors) = book(folder, &format!("build {args}"));
        assert!(status == 1 && errors.contains(reason) && errors.contains("--force"), "{errors}");
        assert!(files.iter().all(is_intact));
        assert_eq!(book(folder, &format!("build {args} --force")).0, 0);
        assert!(!files.iter().all(is_intact));
    }
    assert_eq!(book(folder, "build a.pgn -o old.bin").0, 0);
}

#[test]
#[cfg(unix)]
fn a_killed_build_leaves_the_old_book() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("old.bin"), OLD_BOOK).unwrap();
    let mut build = command(folder.path(), "build /dev/stdin -o old.bin");
    let mut child = build.stdin(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the build is under way when this returns.
    let games = "[Event \"?\"]\n1. e4 e5 1-0\n".repeat(100_000);
    child.stdin.as_mut().unwrap().write_all(games.as_bytes()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(fs::read(folder.path().join("old.bin")).unwrap(), OLD_BOOK);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_closed_pipe_ends_the_listing_quietly() {
    let mut lines = command(Path::new("."), "lines");
    let mut child = lines.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn keys_match_the_published_examples() {
    for row in fs::read_to_string(data("polyglot/keys.tsv")).unwrap().lines().skip(1) {
        let fields: Vec<&str> = row.split('\t').collect();
        let mut game = Game::default();
        game.play_line(fields[2]).unwrap();
        for position in [game.position(), &Position::from_fen(fields[0]).unwrap()] {
            assert_eq!(format!("{:016x}", polyglot_key(position)), fields[1]);
        }
    }
}

/// Asserts that both readers find the same moves from a position on, and returns them in SAN.
fn moves_agreed_with_python(path: &Path, start: Position) -> Vec<String> {
    let (books, _) = Books::only(path).unwrap();
    let (mut ours, mut sans) = (BTreeSet::new(), Vec::new());
    let (mut waiting, mut seen) = (vec![start], HashSet::new());
    while let Some(position) = waiting.pop() {
        let key = polyglot_key(&position);
        if !seen.insert(key) {
            continue;
        }
        for known in books.moves(&position) {
            ours.insert(format!("{key:016x} {} {}", known.mv.uci(false), known.weight));
            sans.push(position.san(known.mv));
            waiting.push(position.play(known.mv));
        }
    }
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/book/scripts/list_moves.py");
    let output = Command::new("python3").arg(script).arg(path).arg(start.fen()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let theirs = String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect();
    assert_eq!(ours.symmetric_difference(&theirs).next(), None);
    sans
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn we_read_the_reference_books_as_python_chess_does() {
    let small = moves_agreed_with_python(&data("polyglot/book_small.bin"), Position::default());
    assert!(small.len() > 20_000, "{}", small.len());
    let mut game = Game::default();
    game.play_line("d4 d5 c4 e5 dxe5 d4 e3 Bb4+ Bd2 dxe3 Bxb4 exf2+ Ke2").unwrap();
    let trap = data("polyglot/lasker-trap.bin");
    let black_to_move = game.positions().iter().skip(1).step_by(2);
    let answers = black_to_move.flat_map(|&position| moves_agreed_with_python(&trap, position));
    assert_eq!(answers.collect::<Vec<_>>().join(" "), "d5 e5 d4 Bb4+ dxe3 exf2+ fxg1=N+");
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn python_chess_reads_our_books() {
    let folder = tempdir().unwrap();
    let rows = "e4 a6 e5 d5 exd6 b6 dxc7 Bb7 cxb8=N Qd7 Nf3 Rxb8 Be2 a5 O-O\n\
                d4 h5 Nc3 h4 g4 hxg3 Bf4 gxh2 Qd2 hxg1=Q O-O-O";
    fs::write(folder.path().join("rows.txt"), rows).unwrap();
    fs::copy(data("pgn/pgn-extract/fischer.pgn"), folder.path().join("games.pgn")).unwrap();
    assert_eq!(book(folder.path(), "build rows.txt games.pgn -o out.bin --max-ply 300").0, 0);
    let moves = moves_agreed_with_python(&folder.path().join("out.bin"), Position::default());
    for special in ["exd6", "hxg3", "cxb8=N", "hxg1=Q", "O-O", "O-O-O"] {
        assert!(moves.iter().any(|san| san == special), "{special}");
    }
}
