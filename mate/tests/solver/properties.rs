//! Agreement with brute force on seeded random problems.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fastrand::Rng;
use reedswitch_chess::{Move, Position};
use reedswitch_mate::{Goal, Query, Report, Solver};

use crate::brute_force::{self, assert_line_mates, attacker_mates, random_problem};
use crate::solve;

fn keys(report: &Report) -> Vec<(u8, Move)> {
    report.mates.iter().map(|mate| (mate.length(), mate.key())).collect()
}

fn assert_longest_defence(start: &Position, line: &[Move]) {
    let mut position = *start;
    for (index, &[attack, defence]) in line.as_chunks().0.iter().enumerate() {
        position = position.play(attack).play(defence);
        let one_less = (line.len() / 2 - index - 1) as u8;
        assert!(!attacker_mates(&position, one_less), "{}: {line:?}", start.fen());
    }
}

/// Compares all three goals, and returns the keys that the problems had.
fn compare(
    solver: &mut Solver,
    seed: u64,
    problems: usize,
    men: usize,
    within: u8,
) -> Vec<(u8, Move)> {
    let (mut rng, mut all_keys) = (Rng::with_seed(seed), Vec::new());
    for _ in 0..problems {
        let position = random_problem(&mut rng, men);
        let (expected, fen) = (brute_force::keys(&position, within), position.fen());
        let shortest = expected.iter().filter(|key| key.0 == expected[0].0).copied().collect();
        let any = solve(solver, &position, within, Goal::AnyMate);
        assert_eq!(any.mates.is_empty(), expected.is_empty(), "{fen}");
        for (length, mv) in keys(&any) {
            assert!(expected.iter().any(|key| key.1 == mv && key.0 <= length), "{fen}");
        }
        for (goal, expected) in [(Goal::Shortest, &shortest), (Goal::EveryKey, &expected)] {
            let report = solve(solver, &position, within, goal);
            assert_eq!(&keys(&report), expected, "{fen}");
            assert_eq!(report.no_mate_within, expected.first().map_or(within, |key| key.0 - 1));
            for mate in &report.mates {
                assert_longest_defence(&position, mate.line());
            }
        }
        all_keys.extend(expected);
    }
    all_keys
}

#[test]
fn mates_in_one_include_every_special_move() {
    let keys = compare(&mut Solver::new(1, 1).unwrap(), 1, 20_000, 12, 1);
    assert!(keys.iter().any(|(_, mv)| mv.castling().is_some()));
    assert!(keys.iter().any(|(_, mv)| mv.is_en_passant()));
    assert!(keys.iter().any(|(_, mv)| mv.promotion().is_some()));
}

#[test]
fn mates_in_two_agree() {
    let keys = compare(&mut Solver::new(4, 1).unwrap(), 2, 8000, 9, 2);
    assert!(keys.iter().filter(|key| key.0 == 2).count() > 1000);
}

#[test]
fn mates_in_three_agree_with_the_smallest_table_and_with_threads() {
    for (seed, threads) in [(3, 1), (4, 3)] {
        let keys = compare(&mut Solver::new(1, threads).unwrap(), seed, 500, 6, 3);
        assert!(keys.iter().filter(|key| key.0 == 3).count() > 100);
    }
}

/// Beyond brute force, the hunter's quick answers must fit the prover's complete ones.
#[test]
fn long_mates_are_never_shorter_than_the_shortest() {
    let (mut hunting, mut proving) = (Solver::new(1, 2).unwrap(), Solver::new(4, 1).unwrap());
    let (mut rng, mut long_mates) = (Rng::with_seed(5), 0);
    for _ in 0..120 {
        let position = random_problem(&mut rng, 4);
        let (any, fen) = (solve(&mut hunting, &position, 5, Goal::AnyMate), position.fen());
        let shortest = solve(&mut proving, &position, 5, Goal::Shortest);
        assert_eq!(any.mates.is_empty(), shortest.mates.is_empty(), "{fen}");
        for mate in &any.mates {
            let first_moves = &[mate.key()];
            let query =
                Query { first_moves, ..Query::new(&position, mate.length(), Goal::Shortest) };
            assert_eq!(proving.solve(&query, &|_| false, &|_| {}).mates.len(), 1, "{fen}");
            long_mates += usize::from(shortest.no_mate_within >= 3);
        }
    }
    assert!(long_mates >= 10, "{long_mates}");
}

#[test]
fn a_stopped_search_claims_only_what_is_true_and_spoils_no_later_one() {
    let (mut solver, mut referee) = (Solver::new(1, 2).unwrap(), Solver::new(4, 1).unwrap());
    let (mut rng, mut stopped) = (Rng::with_seed(6), 0);
    for _ in 0..300 {
        let position = random_problem(&mut rng, 5);
        let truth = solve(&mut referee, &position, 4, Goal::Shortest);
        let (polls, limit) = (AtomicU32::new(0), rng.u32(..40));
        let query = Query::new(&position, 4, Goal::Shortest);
        let report = solver.solve(&query, &|_| polls.fetch_add(1, Relaxed) >= limit, &|_| {});
        assert!(report.no_mate_within <= truth.no_mate_within);
        assert!(!report.is_complete || keys(&report) == keys(&truth));
        for mate in &report.mates {
            assert_line_mates(&position, mate);
            assert!(mate.length() > truth.no_mate_within);
        }
        stopped += usize::from(!report.is_complete);
        assert_eq!(keys(&solve(&mut solver, &position, 4, Goal::Shortest)), keys(&truth));
    }
    assert!(stopped >= 20, "{stopped}");
}

#[test]
fn the_trees_tries_have_one_refutation_and_its_keys_none() {
    let (mut solver, mut rng, mut tries) = (Solver::new(1, 1).unwrap(), Rng::with_seed(7), 0);
    for _ in 0..300 {
        let position = random_problem(&mut rng, 7);
        let tree = solver.tree(&position, 2, &|_| false).unwrap();
        for mv in position.legal_moves() {
            let next = position.play(mv);
            let mut holding = next.legal_moves();
            holding.retain(|defence| !attacker_mates(&next.play(*defence), 1));
            let refutation = tree.tries.iter().find(|t| t.mv == mv).and_then(|t| t.refutation);
            assert_eq!(refutation, holding.first().copied().filter(|_| holding.len() == 1));
            let is_key = tree.keys.iter().any(|key| key.mv == mv);
            assert_eq!(is_key, brute_force::defender_loses(&next, 1));
        }
        tries += tree.tries.len();
    }
    assert!(tries > 100);
}
