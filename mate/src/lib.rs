//! A solver of chess problems whose every answer is a proof: direct mates, and the other genres.
//!
//! It follows problem convention: the side to move attacks, stalemate is no mate, and there is no
//! repetition or fifty-move rule. Two searches take turns on one table. The *prover* tries every
//! move, so it can show that a mate is the shortest or that there is none. The *hunter* tries
//! likely moves first, and finds long mates far beyond the prover's reach.
//!
//! ```
//! use reedswitch_chess::Position;
//! use reedswitch_mate::{Goal, Query, Solver};
//!
//! let position = Position::from_fen("kbK5/pp6/1P6/8/8/8/8/R7 w - -")?;
//! let query = Query::new(&position, 3, Goal::Shortest);
//! let report = Solver::new(16, 1)?.solve(&query, &|_| false, &|_| {});
//! assert!(report.is_complete && report.mates.len() == 1);
//! assert_eq!((position.san(report.mates[0].key()), report.mates[0].length()), ("Ra6".into(), 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Reader`] makes a [`Problem`] of any genre from text, and [`Solver::answer`] solves it.
//!
//! ```
//! use reedswitch_mate::{Reader, Solver};
//!
//! let problem = Reader::default().read_position("White Kg4 Rb4 Sd3 Black Ka3 Qa6 h#2")?;
//! let answer = Solver::new(16, 1)?.answer(&problem, &|_| false, &|_| {});
//! assert_eq!(problem.notation(answer.solutions[0].line()), "1.Qf6 Sc5 2.Qb2 Ra4#");
//! assert_eq!(problem.verdict(&answer), "Solved as h#2. Complete: 1 solution.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod attempt;
mod checks;
mod defences;
mod ending;
mod findings;
mod help;
mod hunter;
mod line;
mod policy;
mod problem;
mod prover;
mod query;
mod ranked;
mod read;
mod root;
mod searcher;
mod solver;
mod stipulation;
mod table;
mod team;
mod text;
mod tree;
mod zugzwang;

pub use answer::{Answer, Solution};
pub use attempt::Response;
#[cfg(feature = "train")]
pub use policy::train::train_policy;
pub use problem::{Phases, Problem};
pub use query::{Goal, MAX_LENGTH, Mate, Query, Report};
pub use read::{Reader, Refusal};
pub use solver::{STACK_BYTES, Solver};
pub use stipulation::{Aim, Genre, Stipulation, StipulationError};
pub use text::Row;
pub use tree::{Attack, Effect, Tree, Variation};
