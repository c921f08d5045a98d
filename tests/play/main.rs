//! Every command of `reedswitch play`, scripted through a pipe.

mod files;
mod game;
mod home;
mod record;
mod results;
mod resume;
mod study;
#[path = "../support/mod.rs"]
mod support;

const FOUR_KEYS: &str = "8/1K1P1P2/4k3/8/3B4/5Q2/8/8 w - - 0 1";
const QUEEN_UP: &str = "4k3/pppp4/8/8/8/8/PPPP4/3QK3 w - - 0 1";
/// A quick opponent that leaves the book at once.
const QUICK: &str = "level B4 2; set OwnBook off";
