//! A position in which a mistake was made, and one move was clearly right.

use reedswitch_chess::{GameTree, Position};

use crate::{Finding, MoveReview};

/// A mistake to try again.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Puzzle {
    /// What was played, and where.
    pub mistake: MoveReview,
    /// The one good move, and the play after it.
    pub answer: Finding,
}

impl Puzzle {
    /// A line of EPD. `bm` is the answer, `id` names the game, and `c0` tells what was played in it.
    pub fn epd(&self, tree: &GameTree, game_number: usize) -> String {
        let position: &Position = &self.mistake.position;
        let answer = position.san(self.answer.mv().unwrap_or_default());
        let (clock, number) = (position.halfmove_clock(), position.fullmove_number());
        let [white, black] = ["White", "Black"].map(|side| operand(tree.tag(side).unwrap_or("?")));
        format!(
            "{} bm {answer}; id \"{white} - {black}, game {game_number}, move {number}\"; \
             c0 \"{} was played\"; hmvc {clock}; fmvn {number};",
            position.epd(),
            self.mistake.label(),
        )
    }
}

/// EPD has no escapes that all readers agree on, and a string holds 255 bytes at most.
fn operand(text: &str) -> String {
    const LONGEST: usize = 100;
    let text = text.replace(['"', '“', '”'], "'");
    let text = text.replace(|c: char| c.is_control() || matches!(c, ';' | '\\'), " ");
    text[..text.floor_char_boundary(LONGEST)].to_owned()
}
