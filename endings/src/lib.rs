//! Every ending of up to four men, solved by retrograde analysis: tablebases with the distance to
//! mate (DTM) that need no file. A table is made when it is first wanted, and then serves the whole
//! process.
//!
//! ```
//! use reedswitch_chess::Position;
//! use reedswitch_endings::{Verdict, solve};
//!
//! let position = Position::from_fen("k7/8/2K5/8/8/8/8/7R w")?;
//! assert_eq!(solve(&position), Some(Verdict::Win(3)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `material` names the endings and `kings` numbers their positions. `retrograde` solves one, 64
//! positions to a machine word, with the quiet moves of `steps` and the captures and promotions of
//! `exits`. `table` packs the result, `shelf` keeps it and `workshop` decides what to make next.

mod exits;
mod kings;
mod material;
mod retrograde;
mod shelf;
mod steps;
mod table;
mod verdict;
mod workshop;

use std::sync::Arc;

use reedswitch_chess::{Move, Position};

use crate::material::Material;
use crate::table::{Metric, Table};
pub use crate::verdict::Verdict;
use crate::workshop::Order;

/// The most men in an ending, kings included.
pub const MOST_MEN: usize = 4;
/// The halfmove clock at which the game is drawn.
const FIFTY_MOVES: u32 = 100;

/// Whether the tables hold a position: it has few enough men, and no right to castle.
#[inline(always)]
pub fn covers(position: &Position) -> bool {
    position.occupied().len() <= MOST_MEN && position.castling_rooks().is_empty()
}

/// The result and the plies to mate, once this thread has made whatever tables are missing. None if
/// the position is not [covered](covers).
///
/// The halfmove clock is not looked at: see [`Verdict::is_in_time`]. From a clock of zero, every
/// mate is in time.
pub fn solve(position: &Position) -> Option<Verdict> {
    Order::mates(Material::of(position)?).fulfil();
    probe(position)
}

/// The same as [`solve`], but none if the table is not there yet.
pub fn probe(position: &Position) -> Option<Verdict> {
    covers(position).then(|| shelf::mate(position))?
}

/// The distances to the next capture, pawn move or mate (DTZ) in one ending, where [`prepare`] has
/// found that the fifty-move rule matters.
#[derive(Default)]
pub struct Zeroing(Option<Arc<Table>>);

impl Zeroing {
    /// The result and those plies, never rounded.
    pub fn probe(&self, position: &Position) -> Option<Verdict> {
        let is_its_own = |table: &&Table| Some(table.material) == Material::of(position);
        shelf::zeroing(self.0.as_deref().filter(is_its_own)?, position)
    }
}

/// The quickest mate against the longest defence; no moves for a draw, or without the table.
pub fn mating_line(position: &Position) -> impl Iterator<Item = Move> + use<> {
    let mut position = *position;
    std::iter::from_fn(move || {
        let verdict = probe(&position).filter(|&verdict| verdict != Verdict::Draw)?;
        let keeps = |&mv: &Move| probe(&position.play(mv)).map(Verdict::earlier) == Some(verdict);
        let mv = position.legal_moves().into_iter().find(keeps)?;
        position.make(mv);
        Some(mv)
    })
}

/// Has a position's table made in the background, after those that were asked for earlier.
pub fn request(position: &Position) {
    if let Some(material) = Material::of(position) {
        workshop::order_once(material);
    }
}

/// Has all that it takes to judge a position's moves made in the background, before anything else.
/// Returns when it is there, or within a millisecond of when `may_wait` says no.
pub fn prepare(position: &Position, may_wait: impl Fn() -> bool) -> Zeroing {
    let Some(material) = Material::of(position).filter(|_| covers(position)) else {
        return Zeroing::default();
    };
    workshop::hurry(Order::mates(material), &may_wait);
    let is_late = |mv: Move| {
        let next = position.play(mv);
        probe(&next).is_some_and(|verdict| !verdict.is_in_time(&next))
    };
    if !position.legal_moves().into_iter().any(is_late) {
        return Zeroing::default();
    }
    workshop::hurry(Order { material, metric: Metric::Zeroing }, &may_wait);
    Zeroing(shelf::zeroing_table(material))
}
