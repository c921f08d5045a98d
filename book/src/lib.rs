//! Opening books: from a position to weighted moves.
//!
//! [`Books`] is what an engine plays from, [`Learning`] keeps it out of losses that it has seen,
//! and [`Builder`] makes Polyglot books.
//!
//! ```
//! use reedswitch_book::{Books, Opening};
//! use reedswitch_chess::Game;
//!
//! let mut game = Game::default();
//! game.play_line("1.e4 c5")?;
//! assert_eq!(Opening::of(&game).unwrap().name, "Sicilian Defense");
//!
//! let mv = Books::default().choose(game.position(), |_| true, &mut fastrand::Rng::new());
//! assert!(game.position().is_legal(mv.unwrap()));
//! # Ok::<(), reedswitch_chess::MoveError>(())
//! ```

mod books;
mod build;
pub mod builtin;
mod entry;
mod error;
mod files;
mod key;
mod learning;
mod lines;
mod names;
mod polyglot;
mod routes;
mod rows;
mod source;
mod text;

pub use books::Books;
pub use build::{Builder, Report};
pub use entry::BookMove;
pub use error::{BookError, Warning};
pub use files::Output;
pub use key::polyglot_key;
pub use learning::Learning;
pub use lines::Lines;
pub use names::Opening;
pub use polyglot::POLYGLOT;
pub use routes::Routes;
