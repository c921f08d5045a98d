//! What OpenBench asks of an engine besides UCI.

mod support;

use std::collections::HashSet;
use std::fs;

use reedswitch_chess::Position;
use support::{Uci, number, run};

const PREFIX: &str = "info string genfens ";

fn fens(request: &str) -> Vec<String> {
    let finished = run(&[&format!("genfens {request} "), "quit"]);
    assert_eq!((finished.status, finished.err.as_str()), (0, ""));
    finished.out.lines().map(|line| line.strip_prefix(PREFIX).unwrap().to_owned()).collect()
}

#[test]
fn a_seed_gives_the_same_distinct_openings_on_the_command_line_and_in_uci() {
    let request = format!("20 seed {} book None", u64::MAX);
    let openings = fens(&request);
    assert!(openings.iter().all(|fen| fen.split(' ').count() == 6));
    let neighbours = fens(&format!("20 seed {} book None", u64::MAX - 1));
    assert_eq!(openings.iter().chain(&neighbours).collect::<HashSet<_>>().len(), 40);

    let lines: Vec<String> = openings.iter().map(|fen| format!("{PREFIX}{fen}")).collect();
    let mut engine = Uci::with(&["OwnBook=true", "Style=Classic"]);
    assert_eq!(engine.answers(&format!("genfens {request}")), lines);
    assert!(engine.answers("genfens 1000000000\nstop").len() < 1000);
}

#[test]
fn openings_are_balanced_by_a_deeper_search_too() {
    let mut engine = Uci::with(&[]);
    let mut mean_score = |request: &str| {
        let scores = fens(request).into_iter().map(|fen| {
            let search = engine.search(&fen, "nodes 10000");
            if search.last().contains(" cp ") { number(search.last(), "cp").abs() } else { 1000 }
        });
        scores.sum::<i64>() / 20
    };
    assert!(2 * mean_score("20 margin 50") < mean_score("20 margin 100000"));
}

#[test]
fn a_book_gives_the_starts_less_those_that_are_over_or_lopsided() {
    const LEVEL: &str = "4k3/pppp4/8/8/8/8/PPPP4/4K3 w - - 0 1";
    const HOPELESS: &str = "7k/5Q2/6K1/8/8/8/8/8 b - -\r\n4k3/8/8/8/8/8/8/QQ2K3 b - -\r\n";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my book.epd");
    let request = format!("5 seed 1 book {}", path.display());

    fs::write(&path, format!("\u{FEFF}# Endings\r\n{HOPELESS}{LEVEL}")).unwrap();
    assert_eq!(fens(&format!("{request} plies 0")), [LEVEL; 5]);
    for fen in fens(&request) {
        let opening = Position::from_fen(&fen).unwrap();
        assert!(opening.ply() >= 2 && opening.occupied().len() <= 10, "{fen}");
    }

    fs::write(&path, format!("8/8/8/8/8 w\n{LEVEL}")).unwrap();
    assert!(run(&["genfens", &request]).out.contains("my book.epd, such as line 1: "));

    fs::write(&path, format!("Endings\n[FEN \"{LEVEL}\"]\n1. a3 a6 *")).unwrap();
    assert!(fens(&format!("{request} plies 0"))[0].starts_with("4k3/1ppp4/p7/8/8/P7/"));

    fs::write(&path, "1r2k1r1/pp4p1/8/8/8/8/PP4P1/1R2K1R1 w KQkq -").unwrap();
    assert!(fens(&format!("{request} plies 0"))[0].contains(" w GBgb - "));

    for (book, cause) in [
        ("7k/5Q2/6K1/8/8/8/8/8 b - -", "1000 openings in a row were over"),
        ("", "my book.epd: it has no position"),
        ("8/8/8/8/8/8/8/4K3 w", "my book.epd: line 1: Black has no king"),
    ] {
        fs::write(&path, book).unwrap();
        let finished = run(&[&format!("genfens {request}"), "quit"]);
        assert!(finished.status == 1 && finished.err.contains(cause), "{}", finished.err);
    }
}

#[test]
#[cfg(unix)]
fn make_hands_cargo_an_absolute_network_and_the_tune_feature() {
    let root = fs::canonicalize(env!("CARGO_MANIFEST_DIR")).unwrap();
    let plan = |arguments: &[&str]| {
        let mut make = std::process::Command::new("make");
        make.current_dir(&root).env_remove("EVALFILE").args(["-n", "CARGO=true"]).args(arguments);
        support::Finished::of(&mut make).out
    };
    let relative = plan(&["EXE=Reedswitch-1A2B", "EVALFILE=my nets/a.bin", "TUNE=1"]);
    assert!(relative.contains(&format!("EVALFILE=\"{}/my nets/a.bin\"", root.display())));
    assert!(relative.contains("--features tune") && relative.contains("\"Reedswitch-1A2B\""));
    assert!(plan(&["EVALFILE=/my nets/a.bin"]).contains("EVALFILE=\"/my nets/a.bin\""));
    let plain = plan(&["TUNE=0", "LLVM_PROFDATA="]);
    assert!(plain.contains("EVALFILE=\"\"") && !plain.contains("--features"), "{plain}");
    assert!(!plain.contains("-Cprofile"), "{plain}");
    let profiled = plan(&["LLVM_PROFDATA=/my tools/profdata", "CARGO_TARGET_DIR=my builds"]);
    let profile = format!("-Cprofile-use={}/my builds/profiling/bench.profdata\"", root.display());
    assert!(profiled.contains("\"/my tools/profdata\" merge") && profiled.contains(&profile));
}
