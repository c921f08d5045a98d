//! `edit`, the way to set up a position from before `setboard`.

use reedswitch_chess::{Color, Kind, Piece, Position, Setup, SetupError, Square};
use reedswitch_session::edited_position;

pub(super) struct Editor {
    board: [Option<Piece>; 64],
    turn: Color,
    /// The colour of the men being placed.
    color: Color,
}

impl Editor {
    pub(super) fn new(position: &Position) -> Self {
        let Setup { board, turn, .. } = position.to_setup();
        Self { board, turn, color: Color::White }
    }

    /// Obeys `#`, `c`, `Pa4` or `xa4`; none for anything else.
    pub(super) fn obey(&mut self, command: &str) -> Option<()> {
        match command {
            "#" => self.board = [None; 64],
            "c" => self.color = !self.color,
            _ => {
                let (letter, square) = command.split_at_checked(1)?;
                let kind = match letter {
                    "x" | "X" => None,
                    _ => Some(Kind::from_letter(letter.parse().ok()?)?),
                };
                let color = self.color;
                self.board[Square::parse(square)?] = kind.map(|kind| Piece { color, kind });
            }
        }
        Some(())
    }

    pub(super) fn finish(&self) -> Result<Position, SetupError> {
        edited_position(&self.board, self.turn)
    }
}
