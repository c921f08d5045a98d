//! Choosing a move. [`Engine`] takes options, a game and [`Limits`], and gives a [`Decision`];
//! it prints nothing and knows no protocol.

mod engine;
mod eval;
mod event;
mod hash;
mod level;
mod library;
mod limits;
mod options;
#[doc(hidden)]
pub mod people;
mod plan;
mod runner;
mod score;
mod search;
mod skill;
mod tablebase;
mod think;
mod threads;
mod time;
mod value;

pub use engine::{Engine, EngineError};
pub use eval::{network, tuning};
pub use event::{Decision, Event, Line, Variation};
pub use level::{Level, TimeControl};
pub use limits::{Clock, Limits, Signals};
pub use options::{OPTIONS, OptionError, OptionKind, OptionSpec, Options, Setting, read_integer};
pub use runner::{Listener, Runner};
pub use score::{Bound, Score, WinModel};

/// The name and version, as GUIs and saved games show them.
pub const NAME: &str = concat!("Reedswitch ", env!("CARGO_PKG_VERSION"));
