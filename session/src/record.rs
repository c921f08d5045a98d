//! The game written up as PGN, with all that its file said if it was loaded.

use reedswitch_chess::{Color, GameResult, GameTree};
use reedswitch_engine::NAME;

use crate::State;

impl State {
    /// The game as PGN. A loaded one keeps its tags and notes, and its result while its moves are
    /// the same. `today` is in PGN's form, such as `1989.10.31`.
    pub fn pgn(&self, today: &str) -> GameTree {
        let fresh = || GameTree::new(self.game.positions()[0]);
        let mut tree = self.loaded.as_deref().cloned().unwrap_or_else(fresh);
        tree.set_main_line(self.game.moves());
        if tree.tags.is_empty() {
            tree.set_tag("Event", "Casual game");
            tree.set_tag("Date", today);
            for color in Color::ALL {
                let player = if self.sides.has(color) { NAME } else { "Player" };
                tree.set_tag(&color.to_string(), player);
            }
        }
        // A file knows better than the board: a game may be lost on time in a repeated position.
        let is_news = self.declared.is_some() || tree.result == GameResult::Unknown;
        if let Some(ending) = self.ending().filter(|_| is_news) {
            tree.result = ending.result();
            tree.set_tag("Termination", ending.late().map_or("normal", |_| "time forfeit"));
        }
        tree.complete_tags();
        tree
    }
}
