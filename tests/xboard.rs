//! XBoard as real clients speak it. `.ci/xboard` holds the engine to the specification itself.

mod support;

use std::process::Command;

use reedswitch_chess::{Game, Kind};
use reedswitch_engine::OPTIONS;
use support::{Finished, MIDDLEGAME, Uci, command, game};

const MATE_IN_2: &str = "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 1";
const QUEEN_UP: &str = "4k3/pppp4/8/8/8/8/PPPP4/3QK3 w - - 0 1";
const SILENCE: [&str; 0] = [];

struct XBoard {
    process: Uci,
    features: Vec<String>,
}

impl XBoard {
    fn new() -> Self {
        let mut process = Uci::spawn(&mut command(&[]));
        let features = process.ask("xboard\nprotover 2", "feature done=1");
        Self { process, features }
    }

    /// All that it says to these commands, which semicolons separate. A move that they ask for is
    /// among it, because `ping` waits for that.
    fn says(&mut self, commands: &str) -> Vec<String> {
        let script = commands.replace("; ", "\n") + "\nping 1";
        let mut lines = self.process.ask(&script, "pong 1");
        lines.pop();
        lines
    }

    /// What it says when it is to move in a position, under these limits.
    fn plays(&mut self, fen: &str, limits: &str) -> Vec<String> {
        let lines = self.says(&format!("new; force; setboard {fen}; post; {limits}; go"));
        assert!(game(fen).position().parse_move(the_move(&lines)).is_ok(), "{lines:?}");
        lines
    }
}

fn the_move(lines: &[String]) -> &str {
    let moves: Vec<&str> = lines.iter().filter_map(|line| line.strip_prefix("move ")).collect();
    assert_eq!(moves.len(), 1, "{lines:?}");
    moves[0]
}

/// The last line of thinking: its depth, score, centiseconds and nodes, and its moves.
fn last_thought(lines: &[String]) -> ([i64; 4], Vec<&str>) {
    let line = lines.iter().rfind(|line| line.starts_with(|c: char| c.is_ascii_digit())).unwrap();
    let mut words = line.split(' ');
    (std::array::from_fn(|_| words.next().unwrap().parse().unwrap()), words.collect())
}

/// The nodes that it searches for a move.
fn nodes(engine: &mut XBoard, limits: &str) -> i64 {
    last_thought(&engine.plays(MIDDLEGAME, limits)).0[3]
}

#[test]
fn what_every_client_sends_is_taken_silently() {
    let chatter = "accepted ping; rejected san; computer; name A. N. Other; rating 2100 1500; \
                   level 40 0:30 0; level 0 2:05 0.25; time 12500; otim -3; ics -";
    assert_eq!(XBoard::new().says(chatter), SILENCE);
}

#[test]
fn time_is_in_centiseconds_and_is_the_budget() {
    // Ten hours would outlast the tests' patience.
    let mut engine = XBoard::new();
    engine.plays(MIDDLEGAME, "level 0 600 0; time 100; otim 3600000");
    assert_eq!(nodes(&mut engine, "nps 1000; level 1 600 0; time 600"), 3000);
}

#[test]
fn xboards_preamble_changes_nothing_and_random_does_not_weaken() {
    let mut engine = XBoard::new();
    let plain = engine.plays(MIDDLEGAME, "sd 7");
    for _ in 0..2 {
        let said = engine.says("memory 16; cores 1; egtpath syzygy /no/such/folder; new; random");
        assert!(said.iter().all(|line| line.starts_with('#')), "{said:?}");
        let lines = engine.plays(MIDDLEGAME, "random; hard; easy; sd 7");
        assert_eq!(last_thought(&lines).0[3], last_thought(&plain).0[3]);
        assert_eq!(the_move(&lines), the_move(&plain));
    }
}

#[test]
fn every_option_is_announced_and_outlives_new() {
    let mut engine = XBoard::new();
    for spec in OPTIONS {
        let start = format!("feature option=\"{} -", spec.name);
        assert!(engine.features.iter().any(|line| line.starts_with(&start)), "{}", spec.name);
    }
    assert!(engine.features.contains(&"feature option=\"OwnBook -check 1\"".to_owned()));
    assert_eq!(engine.says("option Level=B4; option B4_Depth=3"), SILENCE);
    assert_eq!(last_thought(&engine.plays(MIDDLEGAME, "level 0 60 0")).0[0], 3);
    assert_eq!(engine.says("option B4_Depth=99"), ["# B4_Depth runs from 1 to 32; using 32"]);
    assert!(engine.says("option Level=Z9")[0].starts_with("Error (Level cannot be 'Z9'"));
}

#[test]
fn st_0_leaves_the_budget_to_time() {
    assert_eq!(nodes(&mut XBoard::new(), "nps 10000; st 0; time 50"), 5000);
}

#[test]
fn sd_needs_no_level() {
    assert_eq!(last_thought(&XBoard::new().plays(MIDDLEGAME, "sd 5")).0[0], 5);
}

#[test]
fn nps_with_st_is_a_node_limit_in_either_order() {
    let mut engine = XBoard::new();
    for limits in ["st 1; nps 5000; time 100", "nps 1; st 5000", "nps 10000; st 0.5"] {
        let nodes = nodes(&mut engine, limits);
        assert!((4500..=5000).contains(&nodes), "{nodes} nodes under {limits}");
    }
}

#[test]
fn a_bare_move_may_come_before_setboard() {
    let lines =
        XBoard::new().says(&format!("new; force; b2b3; @@@@; setboard {MATE_IN_2}; sd 6; go"));
    assert_eq!(lines, ["move e2e8"]);
}

#[test]
fn it_answers_ping_while_it_ponders_and_meets_both_the_expected_move_and_another() {
    for is_hit in [true, false] {
        let (mut engine, mut game) = (XBoard::new(), game(MIDDLEGAME));
        let lines = engine.plays(MIDDLEGAME, "hard; sd 6");
        game.play(game.position().parse_move(the_move(&lines)).unwrap());
        let before_move = lines.split(|line| line.starts_with("move")).next().unwrap();
        let expected = last_thought(before_move).1[1];
        let mut pondered = lines[before_move.len()..].to_vec();
        if !pondered.iter().any(|line| line.starts_with("6 ")) {
            pondered.extend(engine.process.ask("", "6 "));
        }
        assert_eq!(last_thought(&pondered).1[0], expected);
        assert!(engine.says("").iter().all(|line| !line.starts_with("move")));

        let expected = game.position().parse_move(expected).unwrap();
        let reply =
            game.position().legal_moves().into_iter().find(|&mv| (mv == expected) == is_hit);
        game.play(reply.unwrap());
        let lines = engine.says(&format!("usermove {}", reply.unwrap().uci(false)));
        assert!(game.position().parse_uci(the_move(&lines)).is_ok());
        // After a hit there is nothing left to search. What follows the move is the next pondering.
        let mut thoughts = lines.iter().take_while(|line| !line.starts_with("move"));
        assert_eq!(thoughts.any(|line| line.starts_with("1 ")), !is_hit, "{lines:?}");
    }
}

#[test]
fn only_a_refused_move_is_illegal_and_only_thinking_starts_with_a_digit() {
    let mut engine = XBoard::new();
    let script = "option Hash=0; option BookFile=404.bin; 123; Illegal; variant crazyhouse; undo; \
                  st x; level 1; exclude e2e5; setboard 8/8 w; go; new; sd 2; go";
    let lines = engine.says(script);
    let is_safe = |line: &&String| {
        ["# ", "Error (", "tellusererror ", "move "].iter().any(|start| line.starts_with(start))
    };
    assert_eq!(lines.iter().find(|line| !is_safe(line)), None);
    assert_eq!(lines.iter().filter(|line| line.starts_with("Error")).count(), 8, "{lines:?}");
    let refusal = "Illegal move (the pawn on e2 cannot go to e5): e2e5";
    assert_eq!(engine.says("new; usermove e2e5"), [refusal]);
}

#[test]
fn the_period_is_counted_from_the_last_level() {
    let mut engine = XBoard::new();
    let moves = "new; force; post; nps 1000; option OwnBook=0; a2a3; a7a6";
    let [fresh, old] =
        [format!("{moves}; level 2 0:06 0"), moves.replace("post", "post; level 2 0:06 0")]
            .map(|script| last_thought(&engine.says(&format!("{script}; go"))).0[3]);
    assert_eq!([fresh, old], [2000, 3000]);
}

#[test]
fn uci_after_xboard_switches_back_with_ucis_defaults_and_the_users_options() {
    let is_from_book = |engine: &mut XBoard| {
        engine.process.ask("uci", "uciok");
        let search = engine.process.search("startpos", "depth 2");
        search.notices().iter().any(|notice| notice.starts_with("book move"))
    };
    let mut engine = XBoard::new();
    assert!(engine.says("new; go")[0].starts_with("# book move"));
    assert!(!is_from_book(&mut engine));
    assert_eq!(engine.says("xboard; option OwnBook=1"), SILENCE);
    engine.process.send(&format!("setboard {MIDDLEGAME}\nst 600\ngo"));
    assert!(is_from_book(&mut engine));
}

#[test]
fn a_search_that_is_interrupted_never_moves() {
    let mut engine = XBoard::new();
    for interruption in ["force", "undo", "new", "result * {Adjourned}", "playother"] {
        let script = format!("new; force; h2h4; a7a5; h4h5; a5a4; st 600; go; {interruption}");
        assert_eq!(engine.says(&script), SILENCE, "{interruption}");
    }
}

#[test]
fn remove_takes_back_a_move_each_and_keeps_the_sides() {
    let mut engine = XBoard::new();
    the_move(&engine.says("new; sd 2; f2f3"));
    let mut game = Game::default();
    game.play_line("f4").unwrap();
    assert!(game.position().parse_uci(the_move(&engine.says("remove; f2f4"))).is_ok());
}

#[test]
fn it_takes_a_draw_by_its_score_and_draw_desirability() {
    let mut engine = XBoard::new();
    engine.plays(QUEEN_UP, "sd 4");
    assert_eq!(engine.says("draw"), SILENCE);
    assert_eq!(engine.says("option DrawDesirability=9; draw"), ["offer draw"]);
    engine.plays(&QUEEN_UP.replace(" w ", " b "), "option DrawDesirability=5; sd 4");
    assert_eq!(engine.says("draw"), ["offer draw"]);
}

#[test]
fn an_offer_made_in_force_mode_stands_for_its_next_move_only() {
    let mut engine = XBoard::new();
    engine.plays("4k3/8/8/8/8/8/3Q4/4K3 b - - 0 1", "nopost; sd 5");
    let lines = engine.says("force; usermove e1e2; draw; go");
    assert_eq!((lines[0].as_str(), lines.len()), ("offer draw", 2), "{lines:?}");
    assert_eq!(engine.says("force; usermove e2e1; go").len(), 1);
}

#[test]
fn root_moves_may_be_chosen_before_analyze_and_last_for_that_analysis() {
    let mut engine = XBoard::new();
    for (choice, is_a3) in [("exclude all; include a2a3", true), ("post", false)] {
        assert_eq!(engine.says(&format!("force; {choice}")), SILENCE);
        let lines = engine.process.ask("analyze", "4 ");
        assert_eq!(last_thought(&lines).1[0].starts_with("a3"), is_a3, "{lines:?}");
        engine.says("exit");
    }
}

#[test]
fn asked_to_move_in_a_drawn_position_it_offers_claims_and_moves() {
    let mut engine = XBoard::new();
    for (position, cause) in [
        ("g1f3; g8f6; f3g1; f6g8; g1f3; g8f6; f3g1; f6g8", "threefold repetition"),
        ("setboard 4k3/8/8/8/8/8/8/R3K3 w - - 100 90", "the fifty-move rule"),
    ] {
        let lines = engine.says(&format!("new; force; sd 2; {position}; go"));
        assert_eq!(lines[..2], ["offer draw".to_owned(), format!("1/2-1/2 {{Draw by {cause}}}")]);
        the_move(&lines);
    }
    let stalemate = "new; force; setboard 7k/5Q2/6K1/8/8/8/8/8 b; go";
    assert_eq!(engine.says(stalemate), ["1/2-1/2 {Draw by stalemate}"]);
}

#[test]
fn an_option_whose_name_has_a_space_has_one_without_too() {
    let mut engine = XBoard::new();
    assert_eq!(engine.says("option MoveOverhead=70; option ClearHash"), SILENCE);
    let features = engine.process.ask("protover 2", "feature done=1");
    for name in ["MoveOverhead", "Move Overhead"] {
        assert!(features.contains(&format!("feature option=\"{name} -spin 70 0 5000\"")));
    }
}

#[test]
fn a_refused_file_is_not_shown_as_set_and_dropped_castling_rights_are_named() {
    let mut engine = XBoard::new();
    assert!(engine.says("option BookFile=404.bin")[0].starts_with("# BookFile is not used"));
    assert!(!engine.process.ask("protover 2", "feature done=1").concat().contains("404.bin"));
    let said = engine.says("force; setboard 4k3/8/8/8/8/8/8/R3K3 w KQ - 0 1");
    assert_eq!(said, ["# the board contradicts the castling rights K: dropped"]);
}

#[test]
fn it_resigns_only_when_allowed() {
    let mut engine = XBoard::new();
    let script = format!("new; force; setboard {MATE_IN_2}; e2e8; sd 4; go");
    assert_eq!(engine.says(&script), ["move a8e8"]);
    assert_eq!(engine.says(&format!("option Resign=1; {script}")), ["resign"]);

    let mut game = game("4k3/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b");
    let mut lines =
        engine.says(&format!("new; force; setboard {}; sd 1; go", game.position().fen()));
    while lines != ["resign"] {
        game.play(game.position().parse_uci(the_move(&lines)).unwrap());
        // Pawn moves leave it no repetition to hope for.
        let position = *game.position();
        let mut replies = position.legal_moves().into_iter();
        let reply = replies.find(|&mv| position.mover(mv) == Kind::Pawn).unwrap();
        game.play(reply);
        lines = engine.says(&reply.uci(false));
    }
    assert_eq!(game.moves().len(), 8);
}

#[test]
fn bk_lists_the_book_and_hint_follows_it() {
    let lines = XBoard::new().says("new; force; e2e4; c7c5; bk; hint");
    assert!(lines[0].starts_with(" Nf3 "), "{lines:?}");
    assert_eq!(lines[lines.len() - 2..], ["", "Hint: g1f3"]);
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn python_chess_plays_whole_games_and_analyses() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/xboard_client.py");
    let client =
        Finished::of(Command::new("python3").args([script, env!("CARGO_BIN_EXE_reedswitch")]));
    assert_eq!((client.status, client.last_line()), (0, "2 games"), "{}", client.err);
}
