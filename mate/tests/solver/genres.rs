//! Every genre against its definition, on seeded random problems.

use fastrand::Rng;
use reedswitch_chess::{Move, Position};
use reedswitch_mate::{Aim, Answer, Genre, Phases, Problem, Response, Solver, Stipulation};

use crate::compose::{compose, crowd, is_over, plies};

/// A length and a whole line, or a length and a key.
type Solutions = Vec<(u8, Vec<Move>)>;

#[derive(Clone, Copy)]
struct Rules {
    genre: Genre,
    aim: Aim,
}

impl Rules {
    fn is_over(self, position: &Position) -> bool {
        is_over(self.aim, position)
    }

    fn can_end(self, position: &Position) -> bool {
        position.legal_moves().iter().any(|&mv| self.is_over(&position.play(mv)))
    }

    fn attacks(self, position: &Position, moves: u8) -> impl Iterator<Item = Move> {
        let is_barred = moves == 0 || self.genre == Genre::Reflexmate && self.can_end(position);
        let works = move |mv: &Move| !is_barred && self.is_lost(&position.play(*mv), moves - 1);
        position.legal_moves().into_iter().filter(works)
    }

    fn is_lost(self, position: &Position, moves: u8) -> bool {
        let loses = |&mv: &Move| {
            let next = position.play(mv);
            self.genre == Genre::Selfmate && self.is_over(&next)
                || self.attacks(&next, moves).next().is_some()
        };
        let defences = position.legal_moves();
        self.genre == Genre::Direct && self.is_over(position)
            || self.genre == Genre::Reflexmate && self.can_end(position)
            || !defences.is_empty() && defences.iter().all(loses)
    }

    /// The lines of exactly `plies` moves.
    fn lines(self, position: &Position, plies: u8, path: &mut Vec<Move>, to: &mut Vec<Vec<Move>>) {
        let passes =
            self.genre == Genre::Series || self.genre == Genre::SeriesHelpmate && plies > 2;
        for mv in position.legal_moves() {
            let next = position.play(mv);
            path.push(mv);
            if plies == 1 {
                to.extend(self.is_over(&next).then(|| path.clone()));
            } else if let Some(next) = if passes { next.pass() } else { Some(next) } {
                self.lines(&next, plies - 1, path, to);
            }
            path.pop();
        }
    }
}

fn brute_force(position: &Position, stipulation: Stipulation) -> Solutions {
    let rules = Rules { genre: stipulation.genre(), aim: stipulation.aim() };
    let mut solutions = Solutions::new();
    for length in 1..=stipulation.moves() {
        let mut lines = Vec::new();
        if rules.genre.is_cooperative() {
            rules.lines(
                position,
                plies(stipulation.with_moves(length)),
                &mut Vec::new(),
                &mut lines,
            );
        } else {
            lines.extend(rules.attacks(position, length).map(|key| vec![key]));
            lines.retain(|key| solutions.iter().all(|known| known.1 != *key));
        }
        solutions.extend(lines.into_iter().map(|line| (length, line)));
    }
    solutions.sort();
    solutions
}

fn solutions(problem: &Problem, answer: &Answer) -> Solutions {
    let (stipulation, is_whole) =
        (problem.stipulation, problem.stipulation.genre().is_cooperative());
    let rules = Rules { genre: stipulation.genre(), aim: stipulation.aim() };
    let checked = |solution: &reedswitch_mate::Solution| {
        let line = solution.line();
        let (before, last) = problem.replay(line).nth(line.len() - 1).unwrap();
        assert_eq!(before.turn(), stipulation.last_mover(problem.position.turn()));
        assert!(rules.is_over(&before.play(last)), "{problem:?}: {line:?}");
        (solution.length(), if is_whole { line } else { &line[..1] }.to_vec())
    };
    answer.solutions.iter().map(checked).collect()
}

fn compare(text: &str, count: usize, men: usize, threads: usize) {
    compare_with(text, count, threads, |rng, stipulation| compose(rng, men, stipulation));
}

/// Compares `count` problems, of which some must be solvable.
fn compare_with(
    text: &str,
    count: usize,
    threads: usize,
    make: impl Fn(&mut Rng, Stipulation) -> Position,
) {
    let stipulation: Stipulation = text.parse().unwrap();
    let scale = std::env::var("REEDSWITCH_PROBLEMS").map_or(1, |scale| scale.parse().unwrap());
    let (mut solver, mut rng) = (Solver::new(1, threads).unwrap(), Rng::with_seed(scale as u64));
    let mut solvable = 0;
    for _ in 0..count * scale {
        let mut problem = Problem::new(make(&mut rng, stipulation), stipulation);
        problem.most_solutions = usize::MAX;
        let expected = brute_force(&problem.position, stipulation);
        let answer = solver.answer(&problem, &|_| false, &|_| {});
        assert!(solutions(&problem, &answer) == expected, "{} {text}", problem.position.epd());
        let none_within = expected.first().map_or(stipulation.moves(), |first| first.0 - 1);
        assert!(answer.is_complete && answer.none_within == none_within);
        solvable += usize::from(!expected.is_empty());
    }
    assert!(solvable >= 3, "{text}: {solvable}");
}

#[test]
fn stalemates_agree() {
    compare("=1", 200, 8, 1);
    compare("=2", 60, 6, 1);
    compare("=3", 12, 3, 2);
}

#[test]
fn selfmates_agree() {
    compare("s#1", 80, 8, 1);
    compare("s#2", 24, 6, 1);
    compare("s#3", 20, 4, 2);
    compare("s=1", 60, 5, 1);
}

#[test]
fn reflexmates_agree() {
    compare("r#1", 100, 8, 1);
    compare("r#2", 40, 6, 2);
    compare("r#3", 12, 3, 1);
}

#[test]
fn helpmates_agree() {
    compare("h#1", 200, 10, 1);
    compare("h#1.5", 60, 7, 1);
    compare("h#2", 30, 5, 1);
    compare("h#2.5", 8, 3, 2);
}

#[test]
fn helpstalemates_agree() {
    compare("h=1", 200, 7, 1);
    compare("h=2", 30, 5, 1);
    compare("h=2.5", 8, 3, 2);
}

#[test]
fn series_agree() {
    compare("ser-#2", 150, 8, 1);
    compare("ser-#4", 12, 3, 2);
    compare("ser-=3", 20, 5, 1);
    compare("ser-h#2", 60, 7, 1);
    compare("ser-h#4", 6, 4, 2);
    compare("ser-h=3", 30, 5, 1);
}

#[test]
fn the_bounds_allow_for_castling_and_for_men_walled_in() {
    for (text, count) in [("h#1.5", 300), ("ser-h#2", 200), ("h=1.5", 300), ("ser-h=3", 200)] {
        compare_with(text, count, 1, crowd);
    }
}

#[test]
fn a_move_by_hand_is_right_if_a_solution_begins_with_it() {
    let (mut solver, mut rng, mut right) = (Solver::new(1, 1).unwrap(), Rng::with_seed(1), 0);
    for text in ["#2", "=2", "s#2", "r#2", "h#2", "h#1.5", "ser-#2", "ser-h#1"].repeat(4) {
        let stipulation = text.parse().unwrap();
        let problem = Problem::new(compose(&mut rng, 5, stipulation), stipulation);
        let expected = brute_force(&problem.position, stipulation);
        for mv in problem.position.legal_moves() {
            let response = solver.respond(&problem, &[mv], &|_| false).unwrap();
            let is_right = expected.iter().any(|(_, line)| line[0] == mv);
            assert_eq!(!matches!(response, Response::Wrong(_)), is_right, "{problem:?} {mv:?}");
            right += usize::from(is_right);
        }
        for (_, line) in expected.iter().take(3).filter(|_| stipulation.genre().is_cooperative()) {
            assert_eq!(solver.respond(&problem, line, &|_| false), Some(Response::Solved(None)));
        }
    }
    assert!(right > 20, "{right}");
}

#[test]
fn every_genres_tree_has_its_keys_and_can_be_written() {
    let (mut solver, mut rng, mut keys) = (Solver::new(1, 1).unwrap(), Rng::with_seed(2), 0);
    for text in ["=2", "s#1", "s#2", "r#1", "r#2"].repeat(10) {
        let stipulation = text.parse().unwrap();
        let mut problem = Problem::new(compose(&mut rng, 5, stipulation), stipulation);
        problem.phases = Phases::ALL;
        let answer = solver.answer(&problem, &|_| false, &|_| {});
        let (text, tree) = (problem.describe(&answer), answer.tree.unwrap());
        assert_eq!(tree.keys.len(), answer.solutions.len(), "{text}");
        for key in &tree.keys {
            assert!(text.contains(&format!("  1.{}!", problem.san(&problem.position, key.mv))));
        }
        keys += tree.keys.len();
    }
    assert!(keys > 20, "{keys}");
}
