//! UCI as real clients speak it, and as nobody should.

mod support;

use std::fs;

use reedswitch_chess::{Game, Outcome};
use support::{MIDDLEGAME, Search, Uci, command, field, game, number, pv};
use vampirc_uci::UciMessage;

const MATE_IN_ONE: &str = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1";
/// No search of this position ends by itself before the tests' patience does.
const FOREVER: &str = "wtime 999999999 btime 999999999";

#[test]
fn arena_sends_xboard_and_then_uci() {
    let mut engine = Uci::spawn(&mut command(&[]));
    let greeting = engine.ask("xboard\nuci", "uciok");
    assert!(greeting[0].starts_with("id name Reedswitch"), "{greeting:?}");
    assert_eq!(engine.search(MATE_IN_ONE, "depth 2").best(), "a1a8");
}

#[test]
fn arena_uses_mate_search_searchmoves_currmove_hashfull_and_elo() {
    let mut engine = Uci::with(&["UCI_Elo=1200"]);
    assert_eq!(field(engine.search(MATE_IN_ONE, "mate 1").last(), "mate"), Some("1"));
    assert_eq!(engine.search(MATE_IN_ONE, "depth 3 searchmoves g1f1").best(), "g1f1");

    let lines = engine.ask(&format!("position fen {MIDDLEGAME}\ngo infinite"), "info depth 1 ");
    assert_eq!(number(&lines[lines.len() - 1], "hashfull"), 0);
    let current = loop {
        let line = engine.ask("", "info").pop().unwrap();
        if line.contains("currmove") {
            break line;
        }
    };
    assert!(number(&current, "currmovenumber") >= 1);
    assert!(number(Search(engine.ask("stop", "bestmove")).last(), "hashfull") > 0);
}

#[test]
fn cute_chess_sends_signed_clocks_and_several_limits_at_once() {
    let mut engine = Uci::with(&[]);
    engine.send(
        "ucinewgame\nsetoption name Hash value 2\nposition startpos\nposition startpos moves e2e4",
    );
    for clock in ["wtime -30 btime 999999", "wtime 0 btime 999999 winc 99999 movestogo 3"] {
        assert!(number(engine.search(MIDDLEGAME, clock).last(), "nodes") <= 256);
    }
    assert_eq!(
        number(engine.search(MIDDLEGAME, "movetime 999999 depth 3 nodes 999999").last(), "depth"),
        3
    );
    assert_eq!(
        number(engine.search(MIDDLEGAME, "movetime 999999 depth 99 nodes 5000").last(), "nodes"),
        5000
    );
    assert!(
        number(
            engine.search(MIDDLEGAME, &format!("{FOREVER} movetime 20 depth 99")).last(),
            "time"
        ) >= 20
    );
}

#[test]
fn cute_chess_starts_it_in_an_empty_folder_and_wants_ponder_announced() {
    let folder = tempfile::tempdir().unwrap();
    let mut engine = Uci::spawn(command(&[]).current_dir(&folder));
    let greeting = engine.ask("uci", "uciok");
    assert!(greeting.contains(&"option name Ponder type check default false".to_owned()));
    let search = Search(engine.ask("position startpos\ngo ponder depth 4\nponderhit", "bestmove"));
    assert_eq!(field(search.0.last().unwrap(), "ponder"), Some(pv(search.last())[1]));
}

#[test]
fn fastchess_repeats_isready_options_and_stop_to_no_effect() {
    let second_search = |between: &str| {
        let mut engine = Uci::with(&["Hash=8"]);
        let first = number(engine.search(MIDDLEGAME, "depth 8").last(), "nodes");
        engine.answers(between);
        let second = number(engine.search(MIDDLEGAME, "depth 8").last(), "nodes");
        (first, second)
    };
    let (first, undisturbed) = second_search("");
    assert_ne!(first, undisturbed);
    assert_eq!(
        second_search("stop\nsetoption name Hash value 8\nsetoption name Threads value 1").1,
        undisturbed
    );
    assert_eq!(second_search("setoption name Clear Hash").1, first);
}

/// What fastchess checks after each move under `-check-mate-pvs`.
fn assert_no_warning(before: &Game, search: &Search) {
    assert_eq!(pv(search.last())[0], search.best());
    for line in search.lines() {
        let mut game = before.clone();
        for text in pv(line) {
            assert!(matches!(game.outcome(), None | Some(Outcome::InsufficientMaterial)), "{line}");
            game.play(game.position().parse_uci(text).unwrap());
        }
        if let Some(moves) = field(line, "mate").filter(|_| !line.contains("bound")) {
            let moves: i32 = moves.parse().unwrap();
            assert_eq!(
                pv(line).len() as i32,
                if moves > 0 { 2 * moves - 1 } else { -2 * moves },
                "{line}"
            );
            assert_eq!(game.outcome(), Some(Outcome::Checkmate), "{line}");
        }
    }
}

#[test]
fn fastchess_finds_nothing_to_warn_of_in_whole_games() {
    for (options, limits) in [
        (&[][..], "nodes 4000"),
        (&["Threads=2", "MultiPV=2"], "nodes 4000"),
        (&["Style=Classic", "Variety=30"], "nodes 4000"),
        (&["Level=B5", "B5_Depth=2"], ""),
        (&["UCI_LimitStrength=true"], FOREVER),
        (&["OwnBook=true"], "nodes 1"),
    ] {
        let mut engine = Uci::with(options);
        let endings = ["8/8/3k4/8/8/8/1Q6/K7 w", "8/8/3k1r2/8/8/8/1R6/K7 w - - 80 90"].map(game);
        for mut game in endings.into_iter().chain([Game::default()]) {
            while game.outcome().is_none() && game.moves().len() < 120 {
                let before = game.clone();
                assert_no_warning(&before, &engine.play(&mut game, limits));
            }
        }
    }
}

#[test]
fn python_chess_takes_back_sets_960_late_and_sends_a_null_searchmove() {
    let mut engine = Uci::with(&[]);
    engine.search("startpos moves f2f3 e7e5 g2g4 a7a6", "depth 4");
    assert_eq!(
        engine.search("startpos moves f2f3 e7e5 g2g4", "depth 4 searchmoves 0000").best(),
        "d8h4"
    );
    let castling_mates = "4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1";
    assert_eq!(engine.search(castling_mates, "depth 3 searchmoves e1g1").best(), "e1g1");
    engine.send("ucinewgame\nsetoption name UCI_Chess960 value true");
    assert_eq!(engine.search(castling_mates, "depth 3 searchmoves e1h1").best(), "e1h1");
}

#[test]
fn lichess_bot_sets_its_stock_options_and_may_have_a_millisecond_left() {
    let mut engine = Uci::with(&["Move Overhead=100", "Threads=4", "Hash=512", "UCI_ShowWDL=true"]);
    assert!(engine.set("SyzygyPath=./syzygy/").concat().contains("no WDL tables"));
    let search = engine.search(MIDDLEGAME, "wtime 1 btime 1 winc 999999 binc 999999");
    assert!(number(search.last(), "nodes") <= 4 * 256);
    let shares = search.last().split(' ').skip_while(|&word| word != "wdl").skip(1).take(3);
    assert_eq!(shares.map(|share| share.parse::<u32>().unwrap()).sum::<u32>(), 1000);
}

#[test]
#[cfg(target_os = "linux")]
fn rating_lists_find_the_hash_resident_at_readyok_and_little_beside_it() {
    let resident_megabytes = |engine: &Uci| {
        let status = fs::read_to_string(format!("/proc/{}/status", engine.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmRSS")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() / 1024
    };
    let mut engine = Uci::with(&["Hash=200", "Move Overhead=5000"]);
    assert!((200..250).contains(&resident_megabytes(&engine)));
    for (options, limits) in [
        ("Style=Modern", "wtime 5200 movestogo 40"),
        ("Level=B4", "depth 4"),
        ("Level=B6", "mate 2"),
    ] {
        engine.set(options);
        engine.search(MIDDLEGAME, limits);
        assert!(resident_megabytes(&engine) < 250);
    }
}

#[test]
fn a_position_that_is_already_drawn_still_gets_a_move() {
    let mut engine = Uci::with(&[]);
    let repeated = format!("startpos moves {}", "g1f3 g8f6 f3g1 f6g8 ".repeat(4));
    for position in [&repeated, "8/8/4k3/8/8/8/8/R3K3 w - - 150 120", "8/8/4k3/8/8/8/8/4K3 w"] {
        assert_ne!(engine.search(position, "depth 4").best(), "0000");
    }
}

#[test]
fn analysis_follows_a_queen_sacrifice_through_a_quiet_move_to_mate() {
    // 1 Qxg7+ Kxg7 2 Bf6+ Kg8 3 Rh4. The depth that finds it varies widely with the network.
    let search = Uci::with(&["UCI_AnalyseMode=true"])
        .search("3r2k1/1p1q1pp1/p3b1p1/3p2B1/3Q1R2/P7/1PP3PP/6K1 w", "depth 22");
    assert_eq!((search.best(), field(search.last(), "mate")), ("d4g7", Some("4")));
}

#[test]
fn the_longest_legal_game_is_followed() {
    let moves = "g1f3 g8f6 f3g1 f6g8 ".repeat(17_696 / 4);
    assert_eq!(
        Uci::with(&[]).search(&format!("startpos moves {moves} f2f3 e7e5 g2g4"), "depth 3").best(),
        "d8h4"
    );
}

#[test]
fn bad_input_is_named_and_the_engine_lives_on() {
    let mut engine = Uci::with(&[]);
    for (input, cause) in [
        ("frobnicate", "unknown command 'frobnicate'; try 'help'"),
        ("setoption name Hsah value 1", "there is no option 'Hsah'"),
        (
            "setoption name hash value lots",
            "Hash cannot be 'lots': it is a whole number from 1 to 1048576",
        ),
        ("setoption name MultiPV value -3", "MultiPV runs from 1 to 256; using 1"),
        ("setoption name Ponder value maybe", "Ponder cannot be 'maybe': it is true or false"),
        (
            "setoption name Style value Retro",
            "Style cannot be 'Retro': it is one of Modern, Classic",
        ),
        (
            "setoption name Hash value 1048576",
            "Hash is unchanged: 1048576 MB of memory are not available",
        ),
        (
            "position fen 4k2r/8/8/8/8/8/8/R3K3 w KQkq - 0 1",
            "the board contradicts the castling rights Kq: dropped",
        ),
        ("position fen 8/8/8/8/8/8/8/4K3 w", "bad FEN: Black has no king"),
        (
            "position startpos moves e2e4 e2e4",
            "move 2 of the list: e2e4 is illegal: Black has no piece on e2",
        ),
        (&"x".repeat(2 << 20), "a line of over 1 MiB was ignored"),
    ] {
        assert_eq!(engine.answers(input), [format!("info string {cause}")]);
    }
    assert_eq!(Search(engine.ask("go depth 1", "bestmove")).best(), "0000");
    assert_eq!(engine.search(MATE_IN_ONE, "depth 2").best(), "a1a8");
}

#[test]
fn odd_set_ups_are_played_by_every_search() {
    for options in ["Level=Off", "Level=B4", "Level=B5", "Style=Classic", "UCI_LimitStrength=true"]
    {
        let mut engine = Uci::with(&[options]);
        for fen in ["qqqqqqqk/qqqqqqqq/8/8/8/8/QQQQQQQQ/KQQQQQQQ w", "4k3/8/3N1N2/8/8/8/4R3/4K3 b"]
        {
            engine.play(&mut game(fen), "nodes 30000");
        }
    }
}

#[test]
fn its_output_is_uci_to_an_independent_parser() {
    let mut engine = Uci::spawn(&mut command(&[]));
    let mut lines = engine.ask("uci", "uciok");
    lines.extend(engine.search(MIDDLEGAME, "depth 5").0);
    for line in lines {
        assert!(!matches!(vampirc_uci::parse_one(&line), UciMessage::Unknown(..)), "{line}");
    }
}

#[test]
fn the_log_has_both_sides_and_a_bad_path_keeps_the_old_log() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my log ♞.txt");
    let mut engine = Uci::with(&[&format!("Debug Log File={}", path.display())]);
    let refusal =
        engine.set(&format!("Debug Log File={}", folder.path().join("no/such").display()));
    assert!(refusal[0].starts_with("info string cannot write the log"), "{refusal:?}");
    engine.search(MATE_IN_ONE, "depth 1");
    engine.set("Debug Log File=<empty>");
    engine.answers("d");
    let log = fs::read_to_string(path).unwrap();
    assert!(
        log.contains("> go depth 1") && log.contains("< bestmove a1a8") && !log.contains("Fen:"),
        "{log}"
    );
}

#[test]
fn the_commands_beyond_uci_work() {
    let mut engine = Uci::with(&[]);
    assert!(
        engine
            .answers(&format!("position fen {MIDDLEGAME}\nd"))
            .contains(&format!("Fen: {MIDDLEGAME}"))
    );
    let terms = engine.answers("eval");
    assert!(
        terms.iter().any(|line| line.starts_with("King safety"))
            && terms.last().unwrap().starts_with("Evaluation: ")
    );
    assert_eq!(
        engine.answers("position startpos\ngo perft 3").last().unwrap(),
        "Nodes searched: 8902"
    );
    assert_eq!(engine.answers("go perft 20\nstop"), ["info string perft was stopped"]);
    assert_eq!(engine.answers("bench 60\nstop").last().unwrap(), "info string bench was stopped");
    assert!(engine.answers("bench 2").last().unwrap().ends_with(" nps"));
}
