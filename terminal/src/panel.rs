//! The board with what stands beside it: players, clocks, the last moves and the thinking.

use std::time::{Duration, Instant};

use reedswitch_book::Opening;
use reedswitch_chess::{Bitboard, Color, Kind};
use reedswitch_session::{Mode, Sides, words};

use crate::Terminal;
use crate::board::Board;
use crate::screen::{self, BOLD, FAINT};

const MOVE_ROWS: usize = 8;
/// The width of the players' column, which stands between the board and the moves.
const PLAYER_WIDTH: usize = 22;
/// The columns of the board, the players and the moves together.
const FULL_WIDTH: usize = 75;
const GAP: &str = "    ";

impl Terminal {
    fn board(&self) -> Board {
        let game = self.on_show();
        let position = game.position();
        let mut board = Board {
            pieces: position.to_setup().board,
            bottom: self.session.preferences().bottom(),
            moved: Bitboard::EMPTY,
            checked: Bitboard::EMPTY,
            has_color: self.view.has_color(),
            has_letters: self.prefers("pieces", "letters"),
        };
        if let Some(editor) = &self.editor {
            return Board { pieces: editor.board, ..board };
        }
        if let Some(mv) = game.moves().last().filter(|mv| mv.is_some()) {
            let to = mv.castling().map_or(mv.to(), |wing| wing.king_target(mv.from()));
            board.moved = mv.from().bit() | to.bit();
        }
        let is_hidden = |color| self.session.preferences().hides(color);
        board.pieces = board.pieces.map(|piece| piece.filter(|piece| !is_hidden(piece.color)));
        if position.in_check() && !is_hidden(position.turn()) {
            board.checked = position.king(position.turn()).bit();
        }
        board
    }

    /// The time left in a countdown, which shows 0:00 only once it is over, or else the time used.
    fn clock_text(&self, color: Color) -> String {
        let dial = self.session.dial(color, Instant::now());
        words::time(dial.left().map_or(dial.used, |left| left + Duration::from_millis(999)))
    }

    /// A screen always has the board, unless `autoboard` is off.
    pub(crate) fn show_board(&mut self) {
        let mut rows = self.board().rows();
        if self.view.is_screen() {
            self.board_shown_at = Some(self.on_show().position().key());
            return;
        }
        let bottom = self.session.preferences().bottom();
        for (row, color) in [(0, !bottom), (7, bottom)] {
            let mark = if self.is_to_move(color) { "  to move" } else { "" };
            rows[row] = format!("{}{GAP}{color} {}{mark}", rows[row], self.clock_text(color));
        }
        self.view.say_all(rows.iter().map(|row| row.trim_end()));
    }

    pub(crate) fn show_board_if_wanted(&mut self) {
        if self.prefers("autoboard", "on") {
            self.show_board();
        }
    }

    fn turn(&self) -> Color {
        self.editor.as_ref().map_or(self.on_show().position().turn(), |editor| editor.turn)
    }

    fn is_to_move(&self, color: Color) -> bool {
        let is_live = self.drill().map_or(self.session.ending().is_none(), |it| !it.is_answered());
        self.turn() == color && is_live
    }

    pub(crate) fn panel(&self) -> Vec<String> {
        let is_shown = self.prefers("autoboard", "on")
            || self.editor.is_some()
            || self.board_shown_at == Some(self.on_show().position().key());
        let board = if is_shown { self.board().rows() } else { vec![String::new(); 9] };
        let near = self.session.preferences().bottom();
        let [[top, top_notes], [bottom, bottom_notes]] =
            [!near, near].map(|color| self.player(color));
        let mut players = vec![" ".repeat(PLAYER_WIDTH); MOVE_ROWS];
        (players[0], players[1], players[6], players[7]) = (top, top_notes, bottom_notes, bottom);
        // A move that is cut off would read as another.
        let is_wide = screen::columns() >= FULL_WIDTH;
        let moves = if is_wide { self.last_moves() } else { vec![String::new(); MOVE_ROWS] };
        let beside = players.into_iter().zip(moves).map(|(left, right)| left + &right);
        let beside = beside.chain([String::new()]);
        let opening = Opening::of(&self.on_show()).filter(|_| self.editor.is_none());
        let opening = opening.map(|opening| opening.to_string()).unwrap_or_default();

        let title = format!(" {BOLD}Reedswitch{BOLD:#}  {}", self.session.describe_level());
        let mut rows = vec![title, format!(" {FAINT}{opening}{FAINT:#}"), String::new()];
        rows.extend(board.iter().zip(beside).map(|(row, beside)| format!("{row}{GAP}{beside}")));
        let thoughts = self.thoughts.rows().filter(|_| self.shows_search());
        let thoughts: Vec<_> = thoughts.map(|text| format!(" {FAINT}{text}{FAINT:#}")).collect();
        rows.extend(if thoughts.is_empty() { vec![String::new()] } else { thoughts });
        rows
    }

    /// A player's name and clock, and a row of notes.
    fn player(&self, color: Color) -> [String; 2] {
        let name = match self.session.sides() {
            sides if sides.has(color) => "Reedswitch".to_owned(),
            Sides::One(_) => "You".to_owned(),
            _ => color.to_string(),
        };
        let clock = if self.is_to_move(color) { BOLD.invert() } else { BOLD };
        let this_move = self.session.this_move(color, Instant::now());
        let this_move = this_move.filter(|time| time.as_secs() > 0);
        let to_go = self.session.moves_to_control(color, Instant::now());
        let notes = [
            to_go
                .map(|moves| format!("{} to go", words::count(moves as usize, "move")))
                .or(this_move.map(|time| format!("this move {}", words::time(time)))),
            self.lead(color).map(|pawns| format!("+{pawns}")),
        ];
        let notes = notes.into_iter().flatten().collect::<Vec<_>>().join("  ");
        let (name, time) = (format!("{name:<11}"), format!(" {} ", self.clock_text(color)));
        let rest = " ".repeat(PLAYER_WIDTH.saturating_sub(name.len() + time.len()));
        [
            format!("{BOLD}{name}{BOLD:#}{clock}{time}{clock:#}{rest}"),
            format!("{FAINT}{notes:<PLAYER_WIDTH$}{FAINT:#}"),
        ]
    }

    /// A side's lead in material, in pawns.
    fn lead(&self, color: Color) -> Option<i32> {
        const WORTH: [i32; 6] = [1, 3, 3, 5, 9, 0];
        let position = *self.on_show().position();
        let count = |color, kind| position.pieces(color, kind).len() as i32;
        let surplus = |kind: Kind| WORTH[kind] * (count(color, kind) - count(!color, kind));
        let lead: i32 = Kind::ALL.into_iter().map(surplus).sum();
        (lead > 0 && self.editor.is_none()).then_some(lead)
    }

    fn last_moves(&self) -> Vec<String> {
        let (game, notation) = (self.on_show(), self.preference("notation"));
        let plies = game.positions().iter().zip(game.moves()).filter(|_| self.editor.is_none());
        let mut rows: Vec<String> = Vec::new();
        for (position, &mv) in plies.skip(game.moves().len().saturating_sub(2 * MOVE_ROWS)) {
            let (number, text) = (position.fullmove_number(), words::spell(position, mv, notation));
            match (position.turn(), rows.last_mut()) {
                (Color::White, _) => rows.push(format!("{FAINT}{number:>3}.{FAINT:#} {text:<9}")),
                (Color::Black, Some(row)) => row.push_str(&text),
                (Color::Black, None) => {
                    rows.push(format!("{FAINT}{number:>3}.{FAINT:#} {:<9}{text}", "..."));
                }
            }
        }
        rows.drain(..rows.len().saturating_sub(MOVE_ROWS));
        rows.resize(MOVE_ROWS, String::new());
        rows
    }

    /// What the person can do now.
    pub(crate) fn status(&self) -> String {
        if let Some(reviewing) = &self.reviewing {
            return reviewing.status();
        }
        let (turn, sides) = (self.turn(), self.session.sides());
        let check = if self.session.position().in_check() { ", in check" } else { "" };
        match self.session.ending() {
            _ if self.editor.is_some() => format!("Setting up, {turn} to move; 'done' ends it"),
            Some(ending) => format!("{ending}; 'review' or 'new'"),
            None if self.session.mode() == Mode::Paused && sides.has(turn) => {
                "Paused; 'go' lets the computer move".to_owned()
            }
            None if self.session.mode() == Mode::Paused => format!("Paused, {turn} to move"),
            None if sides == Sides::Both => "Self-play; Ctrl-C pauses it".to_owned(),
            None if sides.has(turn) => "Thinking; Enter makes it move now".to_owned(),
            None if sides == Sides::Neither => format!("{turn} to move{check}"),
            None if self.session.offers_draw() => format!("Your move{check}; it offers a draw"),
            None => format!("Your move{check}"),
        }
    }
}
