//! What an analyst relies on: true scores and whole lines, wherever the search is stopped.

use std::time::Duration;

use reedswitch_chess::{Game, Position};
use reedswitch_engine::{Bound, Clock, Decision, Engine, Event, Limits, Line, Score, Signals};

const LASKER_THOMAS: &str = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ - 0 11";
const ROOK_SACRIFICE: &str = "2q1nk1r/4Rp2/1ppp1P2/6Pp/3p1B2/3P3P/PPP1Q3/6K1 w - - 0 1";
const SICILIAN: &str = "rnbqkbnr/pp2pppp/3p4/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 3";

fn analyse(options: &[&str], fen: &str, limits: &Limits) -> (Decision, Vec<Line>) {
    let options = options.iter().chain(&["Hash=1"]);
    let settings: Vec<_> = options.map(|option| option.parse().unwrap()).collect();
    let (game, mut lines) = (Game::new(Position::from_fen(fen).unwrap()), Vec::new());
    let mut listener = |event: Event| {
        if let Event::Line(line) = event {
            lines.push(line.clone());
        }
    };
    let decision =
        Engine::new(&settings).unwrap().think(&game, limits, &Signals::default(), &mut listener);
    (decision, lines)
}

#[test]
fn iterations_after_a_mate_are_cheap() {
    for (fen, moves) in [(LASKER_THOMAS, 7), (ROOK_SACRIFICE, 5)] {
        let line = analyse(&[], fen, &Limits::depth(20)).0.line;
        assert_eq!((line.depth, line.score), (20, Score::Mate(moves)), "{fen}");
        assert!(line.nodes < 2_000_000, "{fen}: {}", line.nodes);
    }
}

#[test]
fn a_mate_has_no_bound_and_its_whole_line_at_any_stop() {
    let mut mates = 0;
    for nodes in (1..12).map(|step| step * step * 500) {
        for line in analyse(&[], ROOK_SACRIFICE, &Limits::nodes(nodes)).1 {
            let Score::Mate(moves) = line.score else { continue };
            let start = Position::from_fen(ROOK_SACRIFICE).unwrap();
            let end = line.moves.iter().fold(start, |position, &mv| position.play(mv));
            assert!(end.is_checkmate() && line.bound == Bound::Exact, "{line:?}");
            assert_eq!(line.moves.len(), 2 * moves as usize - 1);
            mates += 1;
        }
    }
    assert!(mates > 0);
}

#[test]
fn a_mate_by_way_of_a_built_in_ending_has_its_whole_line_at_any_stop() {
    // The search is stopped on its way to the ending, or has a reply from before it got there.
    for fen in ["8/8/8/p2k4/r7/1p6/8/2K5 b - - 1 90", "8/8/8/1K1k1p1P/8/7Q/8/8 w - - 0 1"] {
        let (start, mut mates) = (Position::from_fen(fen).unwrap(), 0);
        for nodes in (1..40).map(|step| step * 250) {
            for line in analyse(&["UCI_AnalyseMode=true"], fen, &Limits::nodes(nodes)).1 {
                let Score::Mate(moves) = line.score else { continue };
                let end = line.moves.iter().fold(start, |position, &mv| position.play(mv));
                assert!(end.is_checkmate(), "{line:?}");
                assert_eq!(line.moves.len(), 2 * moves as usize - 1);
                mates += 1;
            }
        }
        assert!(mates > 0, "{fen}");
    }
}

#[test]
fn a_full_width_mate_that_is_broken_off_is_played_but_not_shown_without_its_line() {
    let fen = "r5k1/pb4pp/4p1p1/1pP1q3/8/PP2P3/3K4/1RB5 b - - 4 32";
    let key = Position::from_fen(fen).unwrap().parse_uci("a8d8").unwrap();
    let mut broken_off = 0;
    for nodes in (1..100).map(|step| step * 100) {
        let line = analyse(&["Style=Classic", "Variety=30"], fen, &Limits::nodes(nodes)).0.line;
        if let Score::Mate(moves) = line.score {
            assert_eq!(line.moves.len(), 2 * moves as usize - 1, "{line:?}");
        }
        broken_off += u32::from(line.bound == Bound::Lower && line.moves[0] == key);
    }
    assert!(broken_off > 0);
}

#[test]
fn a_board_full_of_queens_gets_its_first_ply_quickly() {
    let fen = "krQNq3/nb5Q/1q4Q1/1Q1Qq2q/2qQn3/RqQ1q1Q1/4Q1BN/r1q2qRK w - - 0 1";
    assert!(analyse(&[], fen, &Limits::depth(1)).0.line.nodes < 10_000);
    assert_eq!(analyse(&[], fen, &Limits::nodes(100_000)).0.line.score, Score::Mate(2));
}

#[test]
fn an_unfinished_iteration_claims_no_loss() {
    let fen = "3qkb1r/1p2np2/1p1p1r2/P2NN1pp/3PP1n1/P1P2P1b/6BR/3RK3 b - - 3 30";
    for nodes in (1..40).map(|step| step * step) {
        let line = analyse(&[], fen, &Limits::nodes(nodes)).0.line;
        assert!(!matches!(line.score, Score::Mate(..0)), "{nodes}: {line:?}");
    }
}

#[test]
fn a_forced_move_is_prompt_and_has_a_searched_score_and_a_reply() {
    let fen = "rn3rk1/pbppq1pQ/1p2pb2/4N3/3PN3/3B4/PPP2PPP/R3K2R b KQ - 0 11";
    let mut limits = Limits::default();
    limits.clock = Some(Clock { remaining: Duration::from_hours(10), ..Clock::default() });
    let decision = analyse(&[], fen, &limits).0;
    assert_eq!(decision.line.score, Score::Mate(-6));
    assert!(decision.ponder_move().is_some() && decision.line.nodes < 300_000);
}

#[test]
fn the_last_lines_are_best_first_and_there_is_a_move_to_ponder_on() {
    for nodes in (2..16).map(|step| step * 2000) {
        let lines = analyse(&["MultiPV=4"], SICILIAN, &Limits::nodes(nodes)).1;
        let last = lines[lines.len() - 4..].iter().map(|line| match line.score {
            Score::Centipawns(centipawns) => centipawns,
            Score::Mate(moves) => panic!("mate in {moves}"),
        });
        assert!(last.rev().is_sorted(), "{nodes}");
        assert!(analyse(&[], SICILIAN, &Limits::nodes(nodes)).0.ponder_move().is_some(), "{nodes}");
    }
}
