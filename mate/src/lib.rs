//! A mate solver whose every answer is a proof.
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

mod checks;
mod defences;
mod findings;
mod hunter;
mod line;
mod policy;
mod prover;
mod query;
mod ranked;
mod root;
mod searcher;
mod solver;
mod table;
mod team;
mod tree;

#[cfg(feature = "train")]
pub use policy::train::train_policy;
pub use query::{Goal, MAX_LENGTH, Mate, Query, Report};
pub use solver::{STACK_BYTES, Solver};
pub use tree::{Attack, Effect, Tree, Variation};
