//! Problems: Popeye's input language, piece lists, and stipulations after a position.
#![no_main]

use libfuzzer_sys::fuzz_target;
use reedswitch_fuzz::check_position;
use reedswitch_mate::{Reader, Solver};

/// The problems of one input that are searched, and the nodes of each.
const EFFORT: (usize, u64) = (2, 2000);

fuzz_target!(|bytes: &[u8]| {
    let problems: Vec<_> = Reader::default().read(bytes).into_iter().flatten().collect();
    for problem in &problems {
        check_position(&problem.position);
        assert_eq!(problem.stipulation.to_string().parse(), Ok(problem.stipulation));
    }
    for problem in problems.iter().take(EFFORT.0) {
        let answer = Solver::new(1, 1).unwrap().answer(problem, &|nodes| nodes > EFFORT.1, &|_| {});
        for line in answer.solutions.iter().map(|solution| solution.line()) {
            assert_eq!(problem.after(line).unwrap().count_moves(), 0);
        }
        let _ = problem.describe(&answer);
    }
});
