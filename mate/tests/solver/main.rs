//! The solver through its public interface.

mod brute_force;
mod compose;
mod genres;
mod properties;
mod reading;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use reedswitch_chess::Position;
use reedswitch_mate::{Goal, MAX_LENGTH, Query, Report, STACK_BYTES, Solver};

/// Edward Lasker against George Thomas, London 1912: the king is drawn down the board.
const KING_HUNT: &str = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ -";

/// Searches to the end, and checks every line on the way.
fn solve(solver: &mut Solver, position: &Position, within: u8, goal: Goal) -> Report {
    let check = |report: &Report| {
        for mate in &report.mates {
            brute_force::assert_line_mates(position, mate);
            assert!(mate.length() <= within);
        }
    };
    let report = solver.solve(&Query::new(position, within, goal), &|_| false, &check);
    check(&report);
    assert!(report.is_complete);
    report
}

fn set_up(fen: &str) -> (Solver, Position) {
    (Solver::new(1, 1).unwrap(), Position::from_fen(fen).unwrap())
}

#[test]
fn the_hunter_finds_a_long_mate_that_the_prover_cannot_reach() {
    let (mut solver, position) = set_up(KING_HUNT);
    let report = solve(&mut solver, &position, 7, Goal::AnyMate);
    assert_eq!(position.san(report.mates[0].key()), "Qxh7+");
    assert!(!report.is_shortest() && report.nodes < 1_000_000, "{report:?}");
}

#[test]
fn a_claim_is_verified_or_disproved() {
    let (mut solver, position) = set_up(KING_HUNT);
    let mut verify = |key, within| {
        let report =
            solver.verify(&position, position.parse_move(key).unwrap(), within, &|_| false);
        assert!(report.is_complete);
        report.mates.first().map(reedswitch_mate::Mate::length)
    };
    assert_eq!(verify("Qxh7+", 7), Some(7));
    assert_eq!(verify("Qxh7+", 5), None);
    assert_eq!(verify("a3", 3), None);
}

#[test]
fn progress_names_each_disproved_length_and_then_the_mate() {
    let (mut solver, position) = set_up("k7/8/2K5/8/8/8/8/1B1R4 w - -");
    let seen = Mutex::new(Vec::new());
    let note =
        |report: &Report| seen.lock().unwrap().push((report.no_mate_within, report.mates.len()));
    solver.solve(&Query::new(&position, 5, Goal::AnyMate), &|_| false, &note);
    assert_eq!(seen.into_inner().unwrap(), [(1, 0), (1, 1)]);
}

#[test]
fn hopeless_positions_are_disproved_at_any_length() {
    let mated = "R5k1/5ppp/8/8/8/8/8/4K3 b - -";
    let stalemated = "k7/8/1Q6/8/8/8/8/4K3 b - -";
    let bare_king = "4k3/8/8/8/8/8/PPP5/RQ2K3 b - -";
    let lone_knight = "4k3/8/8/8/8/8/8/1N2K3 w - -";
    let locked_pawns = "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - -";
    for fen in [mated, stalemated, bare_king, lone_knight, locked_pawns] {
        let (mut solver, position) = set_up(fen);
        let report = solve(&mut solver, &position, u8::MAX, Goal::Shortest);
        assert_eq!((report.mates.len(), report.no_mate_within), (0, MAX_LENGTH), "{fen}");
    }
}

#[test]
fn the_longest_search_fits_the_stated_stack_and_stops() {
    let search = || {
        let (mut solver, position) = set_up("7k/8/8/3q4/8/8/8/K1Q5 w - -");
        let (query, polls) = (Query::new(&position, MAX_LENGTH, Goal::AnyMate), AtomicU32::new(0));
        solver.solve(&query, &|_| polls.fetch_add(1, Relaxed) > 2000, &|_| {})
    };
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(search).unwrap();
    let report = thread.join().unwrap();
    assert!(!report.is_complete && report.mates.is_empty());
}
