//! Which move a person of a given rating plays. A [`Scene`] describes each move as a person
//! sees it, and the [`Model`], fitted by `reedswitch-train people`, says how much it appeals. A
//! [`Player`] chooses by that and by a search.
//!
//! This is public only for the trainer, and may change in any release.

mod chances;
mod features;
mod format;
mod glance;
mod model;
mod scene;
mod traits;

pub use self::{
    format::{MODEL_FILE, ModelError},
    model::{Activity, Head, Impression, Model, NARROW, Row, WIDE, Weights, softmax},
    scene::{Candidate, Scene},
};
pub use crate::skill::{Player, loss, regret};
