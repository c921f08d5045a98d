//! The positions that led to a node, for the draws that depend on them.

use reedswitch_chess::{Bitboard, Color, Game, Position, attacks};

use crate::value::MAX_PLY;

/// The halfmove clock at which the game is drawn; no older position can matter either.
pub(crate) const FIFTY_MOVES: usize = 100;

#[derive(Clone, Copy, Default)]
struct Step {
    key: u64,
    sides: [Bitboard; 2],
    /// How many plies back a position could be the same as this one.
    reach: usize,
    /// It had already come up twice when the search began.
    is_second_time: bool,
}

/// The end of the game so far, followed by the line being searched.
pub(crate) struct Trail {
    steps: [Step; FIFTY_MOVES + MAX_PLY + 1],
}

impl Step {
    #[inline(always)]
    fn new(position: &Position, reach: usize) -> Self {
        let sides = [position.side(Color::White), position.side(Color::Black)];
        Self { key: position.key(), sides, reach, is_second_time: false }
    }
}

impl Trail {
    /// The index of ply 0.
    const ROOT: usize = FIFTY_MOVES;

    pub(crate) fn new(game: &Game) -> Self {
        let past = game.repeatable_positions();
        let past = &past[past.len().saturating_sub(Self::ROOT + 1)..];
        let mut steps = [Step::default(); _];
        for (index, position) in past.iter().enumerate() {
            let is_second_time =
                past[..index].iter().any(|earlier| earlier.key() == position.key());
            steps[Self::ROOT + 1 + index - past.len()] =
                Step { is_second_time, ..Step::new(position, index) };
        }
        Self { steps }
    }

    /// Records the position that a move has reached at `ply`.
    #[inline(always)]
    pub(crate) fn record(&mut self, position: &Position, ply: usize) {
        let index = Self::ROOT + ply;
        let reach = (self.steps[index - 1].reach + 1).min(position.halfmove_clock().into());
        self.steps[index] = Step::new(position, reach);
    }

    /// Records the position after a pass, across which nothing counts as repeated.
    #[inline(always)]
    pub(crate) fn record_pass(&mut self, position: &Position, ply: usize) {
        self.steps[Self::ROOT + ply] = Step::new(position, 0);
    }

    /// Whether the position recorded at `ply` is drawn by repetition or the fifty-move rule. One
    /// repetition is enough inside the search: what was best once will be best again.
    #[inline(always)]
    pub(crate) fn is_draw(&self, position: &Position, ply: usize) -> bool {
        if usize::from(position.halfmove_clock()) >= FIFTY_MOVES {
            return !position.is_checkmate();
        }
        let index = Self::ROOT + ply;
        let mut back = 4;
        while back <= self.steps[index].reach {
            let earlier = &self.steps[index - back];
            if earlier.key == position.key() && (back < ply || earlier.is_second_time) {
                return true;
            }
            back += 2;
        }
        false
    }

    /// Upcoming repetition, with no cuckoo table: a move that draws by repetition leads to an
    /// earlier position that differs from this one by one man of the side to move.
    #[inline(always)]
    pub(crate) fn can_repeat(&self, position: &Position, ply: usize) -> bool {
        let (index, us) = (Self::ROOT + ply, position.turn());
        let mut back = 3;
        while back <= self.steps[index].reach {
            let earlier = &self.steps[index - back];
            let moved = earlier.sides[us] ^ position.side(us);
            if earlier.sides[!us] == position.side(!us) && moved.len() == 2 {
                let (from, to) =
                    ((moved & position.side(us)).first(), (moved & earlier.sides[us]).first());
                if position.key_after(from, to) == earlier.key
                    && (back < ply || earlier.is_second_time)
                    && position.kind_on(from).is_some_and(|kind| {
                        attacks::of(us, kind, from, position.occupied()).has(to)
                    })
                {
                    return true;
                }
            }
            back += 2;
        }
        false
    }

    /// Whether the position recorded at `ply` is there for the third time, as an arbiter counts.
    pub(crate) fn is_threefold(&self, ply: usize) -> bool {
        let index = Self::ROOT + ply;
        let Step { key, reach, .. } = self.steps[index];
        self.steps[index - reach..index].iter().filter(|earlier| earlier.key == key).count() >= 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The trail of a game and a line searched after it, with the last position and its ply.
    fn after(played: &str, searched: &str) -> (Trail, Position, usize) {
        let mut game = Game::default();
        for text in played.split_whitespace() {
            game.play(game.position().parse_move(text).unwrap());
        }
        let (mut trail, mut position, mut ply) = (Trail::new(&game), *game.position(), 0);
        for text in searched.split_whitespace() {
            position = position.play(position.parse_move(text).unwrap());
            ply += 1;
            trail.record(&position, ply);
        }
        (trail, position, ply)
    }

    #[test]
    fn a_repetition_is_seen_when_made_and_one_move_before() {
        for (played, searched, last, is_draw) in [
            ("", "e4 Nf6 Nf3 Ng8", "Ng1", true),
            ("Nf3 Nf6", "Ng1", "Ng8", false),
            ("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6", "Ng1", "Ng8", true),
            ("", "e4 Nf6 Nf3 Ng4", "Ng1", false),
        ] {
            let (trail, position, ply) = after(played, searched);
            assert_eq!(trail.can_repeat(&position, ply), is_draw, "{played} | {searched}");
            let (trail, position, ply) = after(played, &format!("{searched} {last}"));
            assert_eq!(trail.is_draw(&position, ply), is_draw, "{played} | {searched}");
        }
    }
}
