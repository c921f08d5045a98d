//! Help play backwards from its end: first every final *picture* that the men could reach in time
//! on an empty board ([`painter`]), then the real ways to them ([`gallery`]).
//!
//! A picture is a true mate or stalemate, and says which man goes where. So the moves that it still
//! needs are a tight lower bound, and most moves waste more than any picture has to spare.

mod cast;
mod distance;
mod gallery;
mod painter;
mod picture;
mod routes;
mod sketch;

use reedswitch_chess::cpu::Isa;

use super::{Helper, Moves};
use crate::searcher::Searched;
use cast::{Troop, kings_route};
use gallery::Gallery;
use painter::{Painter, Patron};
use picture::Picture;
use routes::Trips;

/// For each node of the plain search, the pictures get this many, unless they are countless.
const ADVANTAGE: u64 = 8;

/// Shares one thread between the painter, the gallery and the plain search.
struct Studio<'a, 'h, I> {
    gallery: Gallery<'a, 'h, I>,
    /// The node count at which the plain search last had a turn, and how long it now waits.
    last_turn: u64,
    interval: u64,
    has_filled_a_batch: bool,
    /// The parts of the painter's work that have gone by, and those of them that it did.
    parts: u64,
    own_parts: u64,
    next_own_part: Option<u64>,
}

/// Finds the solutions in those parts of the work that no other thread has taken. The plain search
/// has a turn after `first_turn` nodes, and each later one after twice as many.
pub(super) fn solve<I: Isa>(helper: &mut Helper<I>, first_turn: u64) -> Searched<()> {
    let (lines, position, team) = (helper.lines, helper.lines.position, helper.searcher.team);
    let (length, left, aim) = (helper.length, helper.moves(), helper.searcher.aim);
    let kings = [helper.white, !helper.white].map(|color| (color, kings_route(position, color)));
    let troops = kings.each_ref().map(|(color, route)| Troop::new(position, *color, route));
    let mut studio = Studio {
        last_turn: helper.searcher.nodes,
        gallery: Gallery::new(helper, troops.each_ref()),
        interval: first_turn,
        has_filled_a_batch: false,
        parts: 0,
        own_parts: 0,
        next_own_part: None,
    };
    Painter::new(&mut studio, aim, troops.each_ref(), left).paint()?;
    studio.gallery.search_batch()?;
    lines.finish_parts(length, studio.own_parts, studio.parts, team);
    Ok(())
}

impl<I: Isa> Patron for Studio<'_, '_, I> {
    #[inline(always)]
    fn step(&mut self) -> Searched<()> {
        let helper = &mut *self.gallery.helper;
        let spent = helper.searcher.nodes - self.last_turn;
        if spent >= self.interval {
            helper.search_plainly(if self.has_filled_a_batch {
                spent
            } else {
                spent / ADVANTAGE
            })?;
            (self.last_turn, self.interval) = (helper.searcher.nodes, 2 * self.interval);
        }
        helper.searcher.enter_node()
    }

    #[inline(always)]
    fn trips(&mut self) -> &mut Trips {
        &mut self.gallery.trips
    }

    fn takes_part(&mut self) -> bool {
        let helper = &self.gallery.helper;
        let next = self.next_own_part.get_or_insert_with(|| helper.lines.take_part(helper.length));
        let is_own = *next == self.parts;
        self.parts += 1;
        if is_own {
            (self.own_parts, self.next_own_part) = (self.own_parts + 1, None);
        }
        is_own
    }

    fn accept(&mut self, picture: &Picture, spare: Moves) -> Searched<()> {
        if self.gallery.hang(picture, spare) {
            self.has_filled_a_batch = true;
            self.gallery.search_batch()?;
        }
        Ok(())
    }
}
