//! Help and series play, in which nobody resists: all solutions, one length after the other.
//!
//! "White" is the side that mates, whatever its colour. Two complete searches race at each length.
//! The one by [`pictures`] is far the quicker for a composed problem, whose end is hard to reach.
//! The [`plain`] one wins if there are countless ends, or if the men are walled in.

mod lines;
mod pictures;
mod plain;
#[cfg(test)]
mod tests;

use std::sync::atomic::Ordering::Relaxed;

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Color, Move, Position};

use crate::searcher::{Interrupt, Searched, Searcher};
use crate::stipulation::Genre;
pub(crate) use lines::Lines;

const WHITE: usize = 0;
const BLACK: usize = 1;

/// A number of moves for [`WHITE`] and for [`BLACK`].
type Moves = [u8; 2];

/// The nodes after which the plain search has its first turn.
const FIRST_TURN: u64 = 1 << 12;

/// One thread's work.
pub(crate) struct Helper<'a, I> {
    searcher: Searcher<'a, I>,
    lines: &'a Lines<'a>,
    white: Color,
    /// The length in hand, and the team's news when it was begun.
    length: u8,
    news: u32,
    path: Vec<Move>,
}

impl<'a, I: Isa> Helper<'a, I> {
    pub(crate) fn new(searcher: Searcher<'a, I>, lines: &'a Lines<'a>) -> Self {
        let white = lines.stipulation.last_mover(lines.position.turn());
        Self { searcher, lines, white, length: 0, news: 0, path: Vec::new() }
    }

    /// The first thread to finish a length makes all go on to the next.
    pub(crate) fn work(mut self) {
        loop {
            self.news = self.searcher.team.news.load(Relaxed);
            let Some(length) = self.lines.next_length() else { break };
            self.length = length;
            if self.race() == Err(Interrupt::Stopped) {
                break;
            }
        }
        self.searcher.report_nodes();
    }

    fn race(&mut self) -> Searched<()> {
        self.searcher.start_turn(u64::MAX, self.news);
        pictures::solve(self, FIRST_TURN)?;
        // Other threads may still be at their pictures.
        self.search_plainly(u64::MAX)
    }

    /// Gives the plain search a turn, in which it goes on where it was, by the table. It pauses its
    /// caller once the length is over.
    fn search_plainly(&mut self, nodes: u64) -> Searched<()> {
        let (team, news) = (self.searcher.team, self.news);
        let go_on =
            || if team.news.load(Relaxed) == news { Ok(()) } else { Err(Interrupt::Paused) };
        go_on()?;
        self.searcher.start_turn(self.searcher.nodes.saturating_add(nodes), news);
        let searched = self.try_everything(self.lines.position, self.moves());
        self.searcher.start_turn(u64::MAX, news);
        self.path.clear();
        match searched {
            Ok(_) => self.lines.finish(self.length, team),
            Err(Interrupt::Paused) => {}
            Err(Interrupt::Stopped) => return Err(Interrupt::Stopped),
        }
        go_on()
    }

    /// What the length allows.
    fn moves(&self) -> Moves {
        match self.searcher.genre {
            Genre::Series => [self.length, 0],
            Genre::SeriesHelpmate => [1, self.length],
            _ => [self.length, self.length - u8::from(self.lines.position.turn() == self.white)],
        }
    }

    #[inline(always)]
    fn side_to_move(&self, position: &Position) -> usize {
        if position.turn() == self.white { WHITE } else { BLACK }
    }

    /// Where the play goes on after a move whose side has `moves` left. In a series the other side
    /// passes, but a check ends Black's series and is not allowed in White's.
    #[inline(always)]
    fn sequel(&self, played: &Position, moves: u8) -> Option<Position> {
        match self.searcher.genre {
            Genre::Series => played.pass(),
            Genre::SeriesHelpmate if moves > 0 => played.pass().or(Some(*played)),
            _ => Some(*played),
        }
    }

    /// Notes each of White's moves that ends the play here, and says whether there is one.
    #[inline(always)]
    fn finish(&mut self, position: &Position) -> Searched<bool> {
        if self.searcher.aim_in_one(position).is_none() {
            return Ok(false);
        }
        self.lines.add(&self.path, &self.searcher.last_moves(position), self.searcher.team)?;
        Ok(true)
    }
}
