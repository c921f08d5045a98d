//! In a race one search hides what the other misses, so here each runs alone.

use fastrand::Rng;
use reedswitch_chess::{Position, dispatch};

use super::{Helper, Lines, pictures};
use crate::answer::Solution;
use crate::problem::Problem;
use crate::searcher::Searcher;
use crate::table::Table;
use crate::team::Team;

fn solutions(problem: &Problem, by_pictures: bool) -> Vec<Solution> {
    let mut table = Table::new(1).unwrap();
    table.begin_search(problem.stipulation);
    let team = Team::new(&table, problem.stipulation, false, &|_| false);
    let lines = Lines::new(problem, &|_| {});
    dispatch!(|isa| {
        let mut helper = Helper::new(Searcher::new(isa, &team, &|| {}), &lines);
        helper.length = problem.stipulation.moves();
        if by_pictures {
            pictures::solve(&mut helper, u64::MAX).unwrap();
        } else {
            helper.try_everything(&problem.position, helper.moves()).unwrap();
        }
    });
    lines.answer(&team).solutions
}

#[test]
fn both_searches_find_the_same_lines() {
    // Rich in castling, en passant, promotion, batteries and pins.
    const STARTS: [&str; 8] = [
        "r3k2r/8/4b1P1/2N5/8/8/8/R3K2R b KQkq -",
        "1r2k3/8/8/8/8/2b5/6P1/1RK4R w BHb -",
        "8/2pp4/8/1kP1P2R/2p5/8/1P1P4/3K1B2 b - -",
        "8/1p3p2/8/R1P1P2k/6pp/8/5P2/3B2K1 b - -",
        "1n3rk1/2P1P3/8/8/8/8/1p1p4/2B3K1 b - -",
        "k7/pb6/1n6/3N4/8/8/6B1/R3K3 b Q -",
        "8/8/8/8/7p/4Q2K/6pp/6bk b - -",
        "k7/2K5/8/8/1p6/8/P1p5/1R6 b - -",
    ];
    let scale = std::env::var("REEDSWITCH_PROBLEMS").map_or(1, |scale| scale.parse().unwrap());
    let mut rng = Rng::with_seed(scale as u64);
    for text in ["h#2", "h#2.5", "h=2", "ser-#4", "ser-=3", "ser-h#3", "ser-h=4"] {
        let mut solvable = 0;
        for start in STARTS.repeat(3 * scale) {
            let mut position = Position::from_fen(start).unwrap();
            for _ in 0..rng.usize(..6) {
                let mv = rng.choice(position.legal_moves());
                position = mv.map_or(position, |mv| position.play(mv));
            }
            let mut problem = Problem::new(position, text.parse().unwrap());
            problem.most_solutions = usize::MAX;
            let expected = solutions(&problem, false);
            assert!(solutions(&problem, true) == expected, "{} {text}", position.epd());
            solvable += usize::from(!expected.is_empty());
        }
        assert!(solvable > 0, "{text}");
    }
}
