//! A book as a set of games.

use std::collections::HashSet;

use reedswitch_chess::Game;

use crate::{BookMove, Books, polyglot_key};

/// A depth-first walk, heaviest move first. A game ends where the book does, or at a position that
/// has been reached before.
#[derive(Debug)]
pub struct Lines<'a> {
    books: &'a Books,
    game: Game,
    /// For each position of `game`, the moves still to be followed.
    waiting: Vec<std::vec::IntoIter<BookMove>>,
    seen: HashSet<u64>,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(books: &'a Books) -> Self {
        let game = Game::default();
        let waiting = vec![books.moves(game.position()).into_iter()];
        Self { books, seen: HashSet::from([polyglot_key(game.position())]), game, waiting }
    }
}

impl Iterator for Lines<'_> {
    type Item = Game;

    fn next(&mut self) -> Option<Game> {
        loop {
            let Some(known) = self.waiting.last_mut()?.next() else {
                self.waiting.pop();
                self.game.undo();
                continue;
            };
            self.game.play(known.mv);
            let position = self.game.position();
            let is_new = self.seen.insert(polyglot_key(position));
            let moves = if is_new { self.books.moves(position) } else { Vec::new() };
            let ends = moves.is_empty();
            self.waiting.push(moves.into_iter());
            if ends {
                return Some(self.game.clone());
            }
        }
    }
}
