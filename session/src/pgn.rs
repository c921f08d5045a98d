//! The game written up as PGN, with all that its file said if it was loaded.

use reedswitch_chess::{Color, Game, GameResult, GameTree};
use reedswitch_engine::NAME;

use crate::pairing::Pairing;
use crate::{Sides, State};

/// A set-up position and a review bring these. A game with no others is the person's own.
const IMPERSONAL_TAGS: [&str; 6] = ["FEN", "SetUp", "Variant", "ECO", "Opening", "Annotator"];

/// A game as the main line of its notes, of which the moves that it has left become a variation.
pub(crate) fn with_notes(game: &Game, notes: Option<&GameTree>) -> GameTree {
    let mut tree = notes.cloned().unwrap_or_else(|| GameTree::new(game.positions()[0]));
    tree.set_main_line(game.moves());
    tree
}

impl State {
    /// The game as PGN. A loaded one keeps its tags and notes, and its result while its moves are
    /// the same. `today` is in PGN's form, such as `1989.10.31`.
    pub fn pgn(&self, today: &str) -> GameTree {
        let mut tree = with_notes(&self.game, self.loaded.as_deref());
        if tree.tags.iter().all(|(name, _)| IMPERSONAL_TAGS.contains(&name.as_str())) {
            tree.set_tag("Event", "Casual game");
            tree.set_tag("Date", today);
            self.name_players(&mut tree);
            self.name_clock(&mut tree);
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

    fn name_players(&self, tree: &mut GameTree) {
        let (options, has_clock) = (&self.options(), self.clock.is_some());
        let pairing =
            Pairing { options, persona: self.persona, person_time: self.person_time, has_clock };
        for color in Color::ALL {
            tree.set_tag(&color.to_string(), if self.sides.has(color) { NAME } else { "Player" });
            if let Some(rating) = pairing.rating().filter(|_| self.sides.has(color)) {
                tree.set_tag(&format!("{color}Elo"), rating.to_string());
            }
        }
        if self.sides != Sides::Neither {
            tree.set_tag("Level", pairing.to_string());
        }
    }

    /// PGN has no tag for a game at odds of time, so that has Cute Chess's two.
    fn name_clock(&self, tree: &mut GameTree) {
        let controls = self.schedules.each_ref().map(|schedule| {
            schedule.as_ref().map_or_else(|| "-".to_owned(), |it| it.control.to_string())
        });
        match controls {
            [white, black] if white != black => {
                tree.set_tag("WhiteTimeControl", white);
                tree.set_tag("BlackTimeControl", black);
            }
            [both, _] => tree.set_tag("TimeControl", both),
        }
    }
}
