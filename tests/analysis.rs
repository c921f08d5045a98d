//! Analysis and the built-in endings, as a GUI and a shell see them.

mod support;

use std::fs;

use reedswitch_chess::{Epd, Game, Outcome, Position};
use support::{MIDDLEGAME, Search, Uci, field, game, number, pv, run};

const KBNK: &str = "8/8/8/4k3/8/8/8/KBN5 w - - 0 1";
const KQKR: &str = "8/8/3rk3/8/8/8/8/KQ6 w - - 0 1";
const KBBK: &str = "8/8/8/4k3/8/8/8/KBB5 w - - 0 1";

/// The score and the line of each of the last `count` reports.
fn last_lines(search: &Search, count: usize) -> Vec<(String, Vec<&str>)> {
    let lines = search.lines();
    let score = |line| {
        let unit = field(line, "score").unwrap();
        format!("{unit} {}", field(line, unit).unwrap())
    };
    lines[lines.len() - count..].iter().map(|&line| (score(line), pv(line))).collect()
}

fn after(fen: &str, moves: &[&str]) -> Game {
    let mut game = game(fen);
    for text in moves {
        game.play(game.position().parse_uci(text).unwrap());
    }
    game
}

#[test]
fn no_option_of_the_player_touches_an_analysis() {
    let character = ["OwnBook=true", "UCI_LimitStrength=true", "Variety=100", "DrawDesirability=9"];
    for position in ["startpos", "6k1/6p1/8/7Q/8/7K/rr6/q7 w"] {
        let plain = Uci::with(&["UCI_AnalyseMode=true"]).search(position, "depth 7");
        let mut engine = Uci::with(&character);
        let kind = if position == "startpos" { "" } else { "fen " };
        let asked = format!("position {kind}{position}\ngo infinite depth 7");
        let endless = Search(engine.ask(&asked, "info depth 7"));
        engine.ask("stop", "bestmove");
        engine.answers("ucinewgame\nsetoption name UCI_AnalyseMode value true");
        for search in [endless, engine.search(position, "depth 7")] {
            assert_eq!(last_lines(&search, 1), last_lines(&plain, 1));
        }
    }
}

#[test]
fn the_textbook_endings_are_won_in_the_moves_announced() {
    let mut engine = Uci::with(&[]);
    for (fen, moves) in [(KBNK, 30), (KQKR, 31), (KBBK, 17), ("8/8/8/3k4/8/8/8/R3K3 w - - 0 1", 14)]
    {
        let mut game = game(fen);
        let first = engine.play(&mut game, "nodes 100");
        assert_eq!(number(first.last(), "mate"), moves, "{fen}");
        assert!(after(fen, &pv(first.last())).position().is_checkmate());
        while game.outcome().is_none() {
            engine.play(&mut game, "nodes 100");
        }
        assert_eq!(game.outcome(), Some(Outcome::Checkmate));
        assert_eq!(game.moves().len() as i64, 2 * moves - 1);
    }
    let without = Uci::with(&["OwnEndings=false"]).search(KBNK, "nodes 100");
    assert_eq!(field(without.last(), "mate"), None);
}

#[test]
fn a_built_in_ending_heeds_the_fifty_move_count() {
    let mut engine = Uci::with(&[]);
    for (fen, score) in [
        ("8/8/8/4k3/8/8/8/KBN5 w - - 41 80", "mate 30"),
        ("8/8/8/4k3/8/8/8/KBN5 w - - 42 80", "cp 0"),
        // Too late for the mate, but not for winning the rook.
        ("8/8/3rk3/8/8/8/8/KQ6 w - - 45 80", "cp 20000"),
        ("8/8/3rk3/8/8/8/8/KQ6 w - - 90 80", "cp 0"),
    ] {
        assert_eq!(last_lines(&engine.search(fen, "depth 4"), 1)[0].0, score, "{fen}");
    }
}

#[test]
fn several_lines_in_a_built_in_ending_are_best_first() {
    let search = Uci::with(&["MultiPV=4"]).search("8/8/8/3k4/8/2r5/3K4/7R w - - 0 1", "depth 6");
    let lines = last_lines(&search, 4);
    assert!(lines[0].0.starts_with("mate ") && search.best() == "d2c3", "{lines:?}");
    assert!(lines[1..].iter().all(|(score, _)| score == "cp 0"), "{lines:?}");
}

#[test]
fn analysis_follows_an_exchange_into_a_built_in_ending_to_the_mate() {
    let fen = "8/8/8/3k4/8/2r5/8/KN1B4 w - - 0 1";
    let search = Uci::with(&["UCI_AnalyseMode=true"]).search(fen, "depth 5");
    let line = pv(search.last());
    assert_eq!(line.len() as i64, 2 * number(search.last(), "mate") - 1);
    assert!(line.len() > 30 && after(fen, &line).position().is_checkmate());
}

#[test]
fn the_textbook_draws_score_near_zero() {
    let mut engine = Uci::with(&[]);
    for fen in [
        "7k/8/7P/7P/4K3/8/4B3/8 w - - 0 1",
        "3Q4/8/8/3K4/8/8/1kp5/8 w - - 0 1",
        "k7/1p6/1P6/8/4K3/8/5B2/8 w - - 0 1",
        "6k1/6p1/5r2/8/4K3/3Q4/8/8 w - - 0 1",
        "8/8/8/8/3nK3/8/1b2Q3/1k6 w - - 0 1",
        "8/4k3/8/1p1p1p1p/1P1P1P1P/8/3BK3/8 w - - 0 1",
    ] {
        let search = engine.search(fen, "depth 12");
        assert!(number(search.last(), "cp").abs() < 30, "{fen}: {}", search.last());
    }
    let deep = engine.search("7k/8/7P/7P/4K3/8/4B3/8 w - - 0 1", "depth 30");
    assert_eq!(number(deep.last(), "cp"), 0);
}

#[test]
fn a_saved_analysis_goes_on_where_it_was_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let option = format!("HashFile={}", folder.path().join("my analysis.hash").display());
    let mut first = Uci::with(&[&option, "Hash=2", "MultiPV=2"]);
    let before = first.search(MIDDLEGAME, "depth 12");
    assert!(first.answers("setoption name Save Hash")[0].contains("positions were saved"));
    for size in ["Hash=1", "Hash=5"] {
        let mut second = Uci::with(&[&option, size, "MultiPV=2"]);
        let said = second.answers("setoption name Load Hash\nucinewgame\nucinewgame");
        assert!(said[0].contains("positions were loaded"), "{said:?}");
        assert_eq!(last_lines(&second.search(MIDDLEGAME, "depth 12"), 2), last_lines(&before, 2));
        for (limits, depths) in [("depth 13", &[12, 12, 13, 13][..]), ("depth 1", &[1, 1])] {
            second.answers("setoption name Load Hash");
            let search = second.search(MIDDLEGAME, limits);
            let found: Vec<i64> = search.lines().iter().map(|line| number(line, "depth")).collect();
            assert_eq!(found, depths);
        }
        second.answers("ucinewgame");
        assert!(second.answers("setoption name Save Hash")[0].ends_with("it holds no analysis"));
    }
}

#[test]
fn a_bad_hash_file_is_refused_by_name_and_the_table_stays() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.hash");
    let mut engine = Uci::with(&["Hash=1"]);
    assert!(engine.answers("setoption name Load Hash")[0].ends_with("HashFile is not set"));
    engine.set(&format!("HashFile={}", path.display()));
    engine.search(MIDDLEGAME, "depth 8");
    engine.answers("setoption name Save Hash");
    let whole = fs::read(&path).unwrap();
    let mut damaged = whole.clone();
    damaged[10] ^= 1;
    for (bytes, cause) in [
        (&b"[Event \"?\"]"[..], "it is not a hash file"),
        (&whole[..whole.len() / 2], "it is cut off"),
        (&damaged, "it is damaged"),
        (&[], "it is empty"),
    ] {
        fs::write(&path, bytes).unwrap();
        let said = engine.answers("setoption name Load Hash");
        assert!(said[0].contains(&format!("kept.hash: {cause}")), "{said:?}");
        // Only a file of another kind is never written over.
        engine.answers("setoption name Save Hash");
        let expected = if cause.contains("not a hash") { bytes } else { &whole };
        assert!(fs::read(&path).unwrap() == expected, "{cause}");
    }
}

#[test]
fn analyse_prints_a_diagram_and_lines_in_san() {
    let out = run(&["analyze", "6k1/r7/8/8/8/8/5PPP/6K1", "b", "--depth", "3", "--lines", "2"]).out;
    let rows: Vec<&str> = out.lines().rev().map(str::trim).collect();
    assert_eq!(rows[1], "#-1  1...Ra1#");
    assert!(rows[0].contains("1...") && rows[2].starts_with("Black to move. Depth 3"), "{out}");
    assert!(run(&["analyse", "R5k1/5ppp/8/8/8/8/8/6K1 b"]).out.contains("Black is checkmated"));
    for (source, cause) in [("8/8/8/8/8/8/8/K7 w", "bad FEN"), ("no/such.epd", "no/such.epd: ")] {
        let finished = run(&["analyse", source]);
        assert!(finished.status == 1 && finished.err.contains(cause), "{}", finished.err);
    }
}

#[test]
fn analyse_keeps_a_files_order_and_operations_on_any_number_of_threads() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mate = r#"6k1/5ppp/8/8/8/8/8/R5K1 w - - bm Kf1; id "a; \"b\" c:\\"; am Kh1 Kh2; c0 x;"#;
    let stalemate = "7k/5Q2/8/8/8/8/8/K7 b - -";
    fs::write(&file, format!("{MIDDLEGAME}\n{mate}\n8/8/8/8/8/8/8/8 w\n{stalemate}\n")).unwrap();
    let path = file.path().to_str().unwrap();
    let analyse = |more: &[&str]| run(&[&["analyse", path, "--depth", "9"], more].concat());
    let (one, three) = (analyse(&["--threads", "1"]), analyse(&["--threads", "3"]));
    assert!(one.out == three.out && one.status == 1 && one.err.contains("line 3"), "{}", one.err);

    let epds: Vec<Epd> = one.out.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(epds[0].position, Position::from_fen(MIDDLEGAME).unwrap());
    let texts = ["bm", "ce", "acd", "pv", "id", "am", "c0"].map(|it| epds[1].text(it).unwrap());
    assert_eq!(texts, ["Ra8#", "32766", "9", "Ra8#", r#"a; "b" c:\"#, "Kh1 Kh2", "x"]);
    assert_eq!((epds[2].text("bm"), epds[2].text("ce").unwrap().as_str()), (None, "0"));

    let json = analyse(&["--json", "--lines", "3"]).out;
    let rows: Vec<serde_json::Value> =
        json.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let best = serde_json::json!({ "uci": "a1a8", "san": "Ra8#", "mate": 1, "pv": ["a1a8"] });
    assert_eq!((&rows[0]["fen"], &rows[1]["lines"][0]), (&MIDDLEGAME.into(), &best));
    let counts: Vec<usize> =
        rows.iter().map(|row| row["lines"].as_array().unwrap().len()).collect();
    assert_eq!(counts, [3, 3, 0]);
}
