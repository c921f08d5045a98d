//! Syzygy tablebases, as a GUI sees them.

mod support;

use std::fs;
use std::path::Path;

use reedswitch_chess::Outcome;
use support::{Uci, field, game, number, shared};

const KQKR: &str = "8/8/8/3rk3/8/8/8/KQ6 w - - 0 1";
const KBNK: &str = "8/8/8/4k3/8/8/8/KBN5 w - - 0 1";

fn with_tables(folders: &[&Path]) -> (Uci, String) {
    let list: Vec<_> = folders.iter().map(|folder| folder.to_str().unwrap()).collect();
    let mut engine = Uci::with(&[]);
    let notices = engine.set(&format!("SyzygyPath={}", list.join(";")));
    (engine, notices.join("\n"))
}

fn four_men() -> Uci {
    let (engine, notices) = with_tables(&[&shared("data/syzygy/3-4")]);
    assert_eq!(notices, "info string SyzygyPath: 35 WDL and 35 DTZ tables of up to 4 men");
    engine
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn the_hard_endings_are_won_at_depth_one_against_the_tables() {
    let (mut attacker, mut defender) = (four_men(), four_men());
    for fen in [KQKR, KBNK, "8/8/8/4k3/8/8/8/KBN5 w - - 30 1"] {
        let mut game = game(fen);
        while game.outcome().is_none() {
            let is_attackers_turn = game.moves().len().is_multiple_of(2);
            let engine = if is_attackers_turn { &mut attacker } else { &mut defender };
            let search =
                engine.play(&mut game, if is_attackers_turn { "depth 1" } else { "depth 5" });
            assert!(number(search.last(), "tbhits") > 0);
            assert_eq!(game.occurrences(), 1, "{fen}: {:?}", game.moves());
        }
        assert_eq!(game.outcome(), Some(Outcome::Checkmate), "{fen}: {:?}", game.moves());
        assert!(game.moves().len() % 2 == 1);
    }
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn the_score_follows_the_tables_and_the_fifty_move_count() {
    let mut engine = four_men();
    for (fen, centipawns) in [
        (KBNK, 20_000),
        ("8/8/8/4k3/8/8/8/KBN5 b - - 0 1", -20_000),
        ("8/8/8/4k3/8/8/8/KBN5 w - - 70 1", 0),
        // The table counts in moves, and by its rounded distance the second would just be won.
        ("8/8/8/4k3/8/8/8/KBN5 w - - 40 80", 20_000),
        ("8/8/8/4k3/8/8/8/KBN5 w - - 42 80", 0),
        ("8/8/8/8/8/4k3/4P3/4K3 w - - 0 1", 0),
    ] {
        assert_eq!(number(engine.search(fen, "depth 3").last(), "cp"), centipawns, "{fen}");
    }
    // Five men: the search must find the exchange into a won pawn ending.
    let search = engine.search("3r3k/8/8/8/8/8/P2R4/K7 w - - 0 1", "depth 6");
    assert!(number(search.last(), "cp") > 19_900 && number(search.last(), "tbhits") > 0);
    assert_eq!(field(engine.search("k7/8/1K6/8/8/8/8/7R w", "depth 3").last(), "mate"), Some("1"));
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn as_many_lines_are_given_as_were_asked_for() {
    const FEN: &str = "8/8/8/3k4/8/2r5/3K4/7R w - - 0 1";
    let mut engine = four_men();
    engine.set("MultiPV=4");
    for (limits, expected) in [
        ("depth 5", &[20_000, 0, 0, 0][..]),
        ("depth 5 searchmoves h1c1 h1h2 d2c3", &[20_000, 0, 0]),
        ("depth 5 searchmoves h1h3 h1h2", &[0, -20_000]),
    ] {
        let search = engine.search(FEN, limits);
        let last = search.lines().into_iter().filter(|line| number(line, "depth") == 5);
        assert_eq!(last.map(|line| number(line, "cp")).collect::<Vec<_>>(), expected, "{limits}");
    }
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn the_probing_options_take_effect() {
    const EXCHANGE: &str = "3r3k/8/8/8/8/8/P2R4/K7 w - - 0 1";
    let mut engine = four_men();
    let mut hits = |option| {
        engine.set(option);
        number(engine.search("4r2k/p7/8/8/8/8/P2R4/K7 w", "depth 12").last(), "tbhits")
    };
    let [usual, deep, none] =
        ["SyzygyProbeDepth=1", "SyzygyProbeDepth=100", "SyzygyProbeLimit=2"].map(&mut hits);
    assert!(usual > deep && none == 0, "{usual} {deep} {none}");
    engine.set("SyzygyProbeLimit=3");
    assert!(number(engine.search(EXCHANGE, "depth 1").last(), "cp") < 10_000);

    let mut engine = four_men();
    engine.set("Syzygy50MoveRule=false");
    let late = engine.search("8/8/8/4k3/8/8/8/KBN5 w - - 70 1", "depth 3");
    assert_eq!(number(late.last(), "cp"), 20_000);
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn several_folders_add_up_and_gaps_are_named() {
    let folders = [&*shared("data/syzygy/3-4"), Path::new("/no/such"), &shared("data/syzygy/5")];
    let (mut engine, notices) = with_tables(&folders);
    for part in ["/no/such is not used", "36 WDL and 35 DTZ", "109 of the 110 WDL tables of 5"] {
        assert!(notices.contains(part), "{notices}");
    }
    // Only the WDL table is there, and for the second position none.
    assert_eq!(number(engine.search("8/8/2n1k3/8/8/8/8/KBN5 w", "depth 4").last(), "cp"), 0);
    assert!(number(engine.search("8/8/4k3/7p/8/8/8/KQR5 w", "depth 3").last(), "depth") > 0);
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn a_damaged_table_is_named_and_play_goes_on() {
    let folder = tempfile::Builder::new().prefix("end games ").tempdir().unwrap();
    let whole = |name: &str| fs::read(shared("data/syzygy/3-4").join(name)).unwrap();
    for name in ["KQvK.rtbw", "KRvK.rtbw", "KQvKR.rtbz"] {
        fs::write(folder.path().join(name), whole(name)).unwrap();
    }
    let table = whole("KQvKR.rtbw");
    let mut scrambled = table.clone();
    scrambled[4..200].fill(0xFF);
    for (bytes, cause) in [
        (&[][..], "KQvKR.rtbw is not used: it is empty"),
        (&table[..1000], "KQvKR.rtbw is not used: it is cut off"),
        (b"<html>Not found</html>", "KQvKR.rtbw is not used: it is not a Syzygy table"),
        (&scrambled, "table KQvKR is damaged"),
    ] {
        fs::write(folder.path().join("KQvKR.rtbw"), bytes).unwrap();
        let (mut engine, notices) = with_tables(&[folder.path()]);
        let said = notices + &engine.play(&mut game(KQKR), "depth 5").notices().concat();
        assert!(said.contains(cause), "{said}");
    }

    // Damage further in may go unnoticed, but it must not bring the engine down.
    let mut rng = fastrand::Rng::with_seed(1983);
    for _ in 0..40 {
        let mut bytes = table.clone();
        for _ in 0..10 {
            let reach = if rng.bool() { 2000 } else { table.len() };
            bytes[rng.usize(4..reach)] = rng.u8(..);
        }
        fs::write(folder.path().join("KQvKR.rtbw"), bytes).unwrap();
        with_tables(&[folder.path()]).0.play(&mut game(KQKR), "depth 3");
    }
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn a_table_that_shrinks_in_use_is_named_once_and_probed_no_more() {
    const KRK: &str = "8/8/8/4k3/8/8/8/KR6 w - - 0 1";
    let folder = tempfile::tempdir().unwrap();
    let (path, whole) = (folder.path().join("KRvK.rtbw"), shared("data/syzygy/3-4/KRvK.rtbw"));
    fs::write(&path, fs::read(&whole).unwrap()).unwrap();
    let (mut engine, _) = with_tables(&[folder.path()]);
    assert!(number(engine.search(KRK, "depth 3").last(), "tbhits") > 0);

    fs::write(&path, "").unwrap();
    let said = engine.search(KRK, "depth 3").notices().concat();
    assert!(said.contains("table KRvK is damaged"), "{said}");

    fs::write(&path, fs::read(&whole).unwrap()).unwrap();
    let search = engine.search(KRK, "depth 3");
    assert!(search.notices().is_empty() && number(search.last(), "tbhits") == 0, "{search:?}");
}

#[test]
fn a_missing_folder_is_named_and_play_goes_on() {
    let (mut engine, notices) = with_tables(&[Path::new("./syzygy/")]);
    assert!(notices.contains("./syzygy/ is not used") && notices.contains("no WDL tables"));
    assert_eq!(number(engine.play(&mut game(KQKR), "depth 3").last(), "tbhits"), 0);
}
