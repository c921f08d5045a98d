//! Judging a game: where it was lost, and what to play instead. It prints nothing.
//!
//! A [`Reviewer`] runs the searches on all cores. A caller that runs its own gives their
//! [`Finding`]s to [`Review::new`].
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use reedswitch_chess::GameTree;
//! use reedswitch_review::{Effort, Reviewer};
//!
//! let mut tree: GameTree = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#".parse()?;
//! let (reviewer, stop) = (Reviewer::new(&[], 2)?, AtomicBool::new(false));
//! let review = reviewer.review(&tree.game(), Effort::Nodes(2000), &stop, &mut |_| {}).unwrap();
//! review.annotate(&mut tree);
//! assert!(tree.to_string().contains("Blunder: allows mate in 1."));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod finding;
mod material;
mod notes;
mod puzzle;
mod reason;
mod review;
mod reviewer;
mod season;
mod stage;
mod summary;
mod verdict;

pub use finding::{Finding, expected_score};
pub use notes::erase_notes;
pub use puzzle::Puzzle;
pub use reason::Reason;
pub use review::Review;
pub use reviewer::{Effort, Progress, Reviewer};
pub use season::{Results, Season};
pub use stage::Stage;
pub use summary::Summary;
pub use verdict::{MoveReview, Verdict};
