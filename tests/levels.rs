//! The levels, the two styles and limited strength, through UCI.

mod support;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use reedswitch_chess::{Color, Game, Outcome};
use support::{MIDDLEGAME, Search, Uci, field, game, number, pv};

fn depths(search: &Search) -> BTreeSet<i64> {
    search.lines().iter().map(|line| number(line, "depth")).collect()
}

#[test]
fn b4_deepens_and_b5_scores_every_move_in_one_pass() {
    let mut engine = Uci::with(&["level=b4", "B4_Depth=3", "B5_Depth=3"]);
    let b4 = engine.search(MIDDLEGAME, "");
    engine.set("Level=B5");
    let b5 = engine.search(MIDDLEGAME, "");
    assert_eq!((depths(&b4), depths(&b5)), ([1, 2, 3].into(), [3].into()));
    assert_eq!(number(b4.last(), "cp"), number(b5.last(), "cp"));
    let scored: BTreeSet<&str> = b5.lines().into_iter().map(|line| pv(line)[0]).collect();
    assert_eq!(scored.len(), game(MIDDLEGAME).position().count_moves());
    assert_eq!(pv(b5.lines().last().unwrap())[0], b5.best());
    assert_eq!(depths(&engine.search(MIDDLEGAME, "depth 2")), [2].into());
}

#[test]
fn b5_stopped_early_plays_the_best_of_the_moves_scored() {
    let search = Uci::with(&["Level=B5", "B5_Depth=4"]).search(MIDDLEGAME, "nodes 40000");
    let lines = search.lines();
    assert!((3..game(MIDDLEGAME).position().count_moves()).contains(&lines.len()), "{search:?}");
    assert_eq!(
        lines.iter().map(|line| number(line, "cp")).max(),
        Some(number(search.last(), "cp"))
    );
}

#[test]
fn every_search_gives_a_legal_move_when_stopped() {
    for options in [
        &["Level=B1"][..],
        &["Level=B4", "B4_Depth=32"],
        &["Level=B5", "B5_Depth=32"],
        &["Level=B6", "B6_MateIn=16"],
        &["Level=A8", "Style=Classic"],
        &["Level=A8", "NodesPerSecond=1"],
    ] {
        let mut engine = Uci::with(options);
        for pause in [0, 30] {
            engine.send(&format!("position fen {MIDDLEGAME}\ngo"));
            std::thread::sleep(Duration::from_millis(pause));
            let search = Search(engine.ask("stop", "bestmove"));
            assert!(game(MIDDLEGAME).position().parse_uci(search.best()).is_ok());
            assert_eq!(pv(search.lines().last().unwrap())[0], search.best());
        }
    }
}

#[test]
fn levels_end_by_themselves_at_a_mate_a_forced_move_or_the_guis_clock() {
    let (mate, forced) = ("6k1/5ppp/8/8/8/8/8/R5K1 w", "R5k1/5pp1/7p/8/8/8/5PPP/6K1 b");
    assert_eq!(Uci::with(&["Level=B1"]).search(mate, "").best(), "a1a8");
    for level in ["Level=A8", "Level=B2", "Level=B3", "Level=B7", "Level=Match"] {
        let answer = Uci::with(&[level, "B7_MoveSeconds=639"]).search(forced, "");
        assert!(number(answer.last(), "nodes") < 300_000, "{level}");
    }
    for level in ["Level=A8", "Level=B1", "Level=B4", "Level=B5", "Level=B6", "Level=B7"] {
        let mut engine =
            Uci::with(&[level, "B4_Depth=32", "B5_Depth=32", "B6_MateIn=16", "B7_MoveSeconds=639"]);
        engine.play(&mut game(MIDDLEGAME), "wtime 100 btime 100");
    }
}

#[test]
fn a_bad_time_control_is_refused_and_the_old_one_stays() {
    let mut engine = Uci::with(&["Level=B3", "B3_TimeControl=40/0.2"]);
    assert_eq!(
        engine.set("B3_TimeControl=40/two hours"),
        [
            "info string B3_TimeControl cannot be '40/two hours': 'two hours' is not a number of seconds up to 10000000"
        ]
    );
    // The default control would outlast the tests' patience.
    engine.play(&mut game(MIDDLEGAME), "");
}

#[test]
fn nodes_per_second_holds_the_search_back() {
    let mut engine = Uci::with(&["Style=Classic", "NodesPerSecond=2000"]);
    let started = Instant::now();
    assert_eq!(number(engine.search(MIDDLEGAME, "nodes 1000").last(), "nodes"), 1000);
    assert!(started.elapsed() >= Duration::from_millis(480));
}

fn assert_mates_a_bare_king(options: &[&str], fen: &str, limits: &str) {
    let (mut hunter, mut defender, mut game) = (Uci::with(options), Uci::with(&[]), game(fen));
    while game.outcome().is_none() {
        match game.position().turn() {
            Color::White => hunter.play(&mut game, limits),
            Color::Black => defender.play(&mut game, "nodes 10000"),
        };
    }
    assert_eq!(
        game.outcome(),
        Some(Outcome::Checkmate),
        "{options:?}: {}",
        game.positions()[0].san_line(game.moves())
    );
}

const KQ: &str = "8/8/8/3k4/8/8/8/KQ6 w";
const KR: &str = "8/8/8/3k4/8/8/8/KR6 w";

#[test]
fn classic_wins_the_basic_endings() {
    // A small part of what a second gives.
    for fen in [KQ, KR, "8/8/8/3k4/8/8/8/KBB5 w"] {
        assert_mates_a_bare_king(&["Style=Classic"], fen, "nodes 150000");
    }
}

#[test]
fn a_player_of_1200_wins_with_queen_or_rook() {
    for fen in [KQ, KR] {
        assert_mates_a_bare_king(&["UCI_LimitStrength=true", "UCI_Elo=1200"], fen, "wtime 9999999");
    }
}

/// The moves played in a position under forty seeds.
fn choices(options: &[&str], position: &str, limits: &str) -> Vec<String> {
    let mut engine = Uci::with(options);
    let mut choose = |seed| {
        engine.answers(&format!("ucinewgame\nsetoption name Seed value {seed}"));
        engine.search(position, limits).best().to_owned()
    };
    (1..=40).map(&mut choose).collect()
}

/// How many of forty moves at a rating are of some kind.
fn count_at(elo: u32, position: &str, is_counted: impl Fn(&str) -> bool) -> usize {
    let options = ["UCI_LimitStrength=true", &format!("UCI_Elo={elo}"), "OwnBook=true"];
    choices(&options, position, "wtime 9999999").iter().filter(|mv| is_counted(mv)).count()
}

#[test]
fn club_players_recapture_and_keep_their_queens_and_beginners_may_not() {
    let knight_taken = "startpos moves e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5c6";
    assert!(count_at(1500, knight_taken, |mv| mv.ends_with("c6")) >= 38);
    let queen_attacked =
        "startpos moves e2e4 e7e5 d1h5 b8c6 f1c4 g7g6 h5f3 g8f6 d2d3 d7d6 b1c3 c8g4";
    let kept = |elo| count_at(elo, queen_attacked, |mv| mv.starts_with("f3") || mv == "c4f7");
    assert!(kept(1800) >= 39 && kept(600) < kept(1800), "{} {}", kept(600), kept(1800));
}

#[test]
fn a_beginner_overlooks_a_mate_in_one_and_a_master_does_not() {
    let legals_mate = "fen rn1q1bnr/ppp1kB1p/3p2p1/4N3/4P3/2N5/PPPP1PPP/R1BbK2R w KQ - 0 7";
    let mates = |elo| count_at(elo, legals_mate, |mv| mv == "c3d5");
    assert!(mates(600) < 25 && mates(2800) == 40, "{} {}", mates(600), mates(2600));
}

#[test]
fn people_open_as_their_equals_do_and_promote_to_a_queen() {
    let usual = count_at(1500, "startpos", |mv| ["e2e4", "d2d4", "c2c4", "g1f3"].contains(&mv));
    assert!(usual >= 32, "{usual}");
    let sicilians = |elo| count_at(elo, "startpos moves e2e4", |mv| mv == "c7c5");
    assert!(sicilians(800) < sicilians(2100), "{} {}", sicilians(800), sicilians(2100));
    for elo in [600, 1500] {
        let promotion = "fen 8/P4pk1/6p1/8/8/8/5PPP/6K1 w - - 0 40";
        assert_eq!(count_at(elo, promotion, |mv| mv.len() == 5 && !mv.ends_with('q')), 0);
    }
}

#[test]
fn a_skill_level_stands_for_a_rating() {
    let with = |options: &[&str]| choices(options, MIDDLEGAME, "depth 6");
    let (rated_900, full) =
        (["UCI_LimitStrength=true", "UCI_Elo=900", "Skill Level=19"], with(&[]));
    assert_eq!(with(&["Skill Level=3"]), with(&rated_900));
    assert_ne!(with(&["Skill Level=3"]), full);
    assert_eq!(with(&["Skill Level=20"]), full);
}

#[test]
fn limited_strength_ignores_the_clock_and_the_threads() {
    let with = |threads, clock| choices(&["UCI_LimitStrength=true", threads], MIDDLEGAME, clock);
    assert_eq!(with("Threads=1", "wtime 100000"), with("Threads=2", "wtime 9999999"));
}

#[test]
fn variety_picks_among_near_equals_and_a_seed_repeats_it() {
    for level in ["Level=Off", "Level=B4", "Level=B5"] {
        let varied = choices(&[level, "Variety=60"], "startpos", "depth 2");
        assert_eq!(varied, choices(&[level, "Variety=60"], "startpos", "depth 2"));
        assert!(varied.iter().collect::<BTreeSet<_>>().len() > 1, "{level}");
        let queen_hangs = "startpos moves e2e4 e7e5 g1f3 d8h4";
        assert!(
            choices(&[level, "Variety=100"], queen_hangs, "depth 2").iter().all(|mv| mv == "f3h4")
        );
    }
}

#[test]
fn draw_desirability_sets_the_worth_of_a_draw() {
    let can_repeat = "startpos moves g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1";
    for style in ["Style=Modern", "Style=Classic"] {
        let mut engine = Uci::with(&[style]);
        for (desirability, score) in [(2, -200), (4, -50), (5, 0), (7, 100)] {
            engine.set(&format!("DrawDesirability={desirability}"));
            let search = engine.search(can_repeat, "depth 4 searchmoves f6g8");
            // A unit of the search's value can be more than a centipawn.
            assert!((number(search.last(), "cp") - score).abs() <= 1, "{style}: {search:?}");
        }
        for (desirability, repeats) in [(1, false), (9, true)] {
            engine.set(&format!("DrawDesirability={desirability}"));
            assert_eq!(engine.search(can_repeat, "depth 4").best() == "f6g8", repeats, "{style}");
        }
    }
}

#[test]
fn the_level_may_change_at_every_move() {
    let (mut engine, mut game) =
        (Uci::with(&["B4_Depth=2", "B5_Depth=2", "B6_MateIn=1"]), Game::default());
    for level in
        ["A1", "B4", "Off", "B5", "B6", "Match", "B2", "B1", "B7", "B3"].iter().cycle().take(30)
    {
        engine.set(&format!("Level={level}"));
        if game.outcome().is_none() {
            engine.play(&mut game, "nodes 2000");
        }
    }
    assert!(game.moves().len() > 10);
}

const FOUR_KEYS: &str = "8/1K1P1P2/4k3/8/3B4/5Q2/8/8 w - -";

#[test]
fn b6_reports_every_key_of_the_elite_manuals_problem() {
    let search = Uci::with(&["Level=B6"]).search(FOUR_KEYS, "");
    let lines = search.lines();
    let keys: BTreeSet<&str> = lines.iter().map(|line| pv(line)[0]).collect();
    let ranks: BTreeSet<i64> = lines.iter().map(|line| number(line, "multipv")).collect();
    assert_eq!((keys, ranks), (["d7d8b", "d7d8r", "f7f8n", "f7f8q"].into(), [1, 2, 3, 4].into()));
    assert!(lines.iter().all(|line| number(line, "mate") == 2 && pv(line).len() == 3));
    assert_eq!(pv(lines[lines.len() - 1])[0], search.best());
}

#[test]
fn no_mate_is_said_only_when_it_is_proved_and_a_sensible_move_follows() {
    let queen_hangs = "startpos moves e2e4 e7e5 g1f3 d8h4";
    for (options, limits) in
        [("B6_MateIn=2", "mate 2"), ("Level=B6", "mate 2"), ("Level=B6", "depth 3")]
    {
        let search = Uci::with(&[options]).search(queen_hangs, limits);
        assert_eq!((search.notices(), search.best()), (vec!["no mate in 2"], "f3h4"));
    }
    for limits in ["mate 12 nodes 20000", "mate 12 movetime 20", "mate 12\nstop"] {
        let search = Uci::with(&[]).search(queen_hangs, limits);
        assert!(
            search.notices()[0].starts_with("unsolved") && search.notices().len() == 1,
            "{search:?}"
        );
    }
}

#[test]
fn beyond_the_provers_reach_go_mate_shows_the_selective_searchs_lines() {
    let mut engine = Uci::with(&[]);
    let lines = engine.ask(&format!("position fen {MIDDLEGAME}\ngo mate 30"), "info depth 5 ");
    assert!(field(&lines[lines.len() - 1], "cp").is_some());
    engine.ask("stop", "bestmove");
}
