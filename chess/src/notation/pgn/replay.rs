//! Turning the words of a main line into moves.

use super::token::{Token, Tokens, is_null_move};
use super::{GameText, Pgn, PgnError, tags};
use crate::notation::{LineError, MoveError, excerpt};
use crate::{Game, Move, Position};

impl GameText {
    pub(in crate::notation) fn start(&self) -> Result<Position, LineError<PgnError>> {
        tags::start(self.tag("Variant"), self.tag("FEN"))
            .map_err(|cause| LineError { line: self.tags_line, cause })
    }

    /// Calls `visit` with each position and the move made in it, which is [`Move::NONE`] for a
    /// null move, and returns the last position.
    #[inline]
    pub fn replay(
        &self,
        mut visit: impl FnMut(&Position, Move),
    ) -> Result<Position, LineError<PgnError>> {
        let mut position = self.start()?;
        for (word, line) in self.words() {
            let mv = read_word(&position, word).map_err(|e| LineError { line, cause: e.into() })?;
            visit(&position, mv);
            if mv.is_some() {
                position.make(mv);
            } else {
                position = position.pass().unwrap_or(position);
            }
        }
        Ok(position)
    }

    /// Checks the game and keeps all of it.
    pub fn parse(&self) -> Result<Pgn, LineError<PgnError>> {
        let mut game = None;
        let last = self.replay(|position, mv| {
            game.get_or_insert_with(|| Game::new(*position)).play_or_pass(mv);
        })?;
        Ok(Pgn {
            tags: self.tags().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            game: game.unwrap_or_else(|| Game::new(last)),
            result: self.result(),
        })
    }
}

#[inline]
pub(super) fn read_word(position: &Position, word: &str) -> Result<Move, MoveError> {
    if let Some(mv) = position.quick_san(word.as_bytes()) {
        Ok(mv)
    } else if !is_null_move(word) {
        position.parse_move(word)
    } else if position.in_check() {
        let reason = "a side in check cannot pass".to_owned();
        Err(MoveError::Illegal { text: excerpt(word), reason })
    } else {
        Ok(Move::NONE)
    }
}

impl Game {
    /// Plays a legal move, or passes for [`Move::NONE`].
    pub fn play_or_pass(&mut self, mv: Move) {
        if mv.is_some() {
            self.play(mv);
        } else {
            self.pass();
        }
    }

    /// Plays a line of moves such as `1.e4 e5 2.Nf3 {main line}` or `E2E4 E7E5`, up to a `#`
    /// comment. At a bad move it stops, and keeps those before.
    pub fn play_line(&mut self, line: &str) -> Result<(), MoveError> {
        for word in Self::words_of(line) {
            self.play_or_pass(read_word(self.position(), word)?);
        }
        Ok(())
    }

    /// The words that [`play_line`](Self::play_line) takes for moves.
    pub fn words_of(line: &str) -> impl Iterator<Item = &str> {
        let comment = line.find(" #").or_else(|| line.find("\t#")).unwrap_or(line.len());
        let mut nesting = 0_usize;
        Tokens::new(&line[..comment]).filter_map(move |token| {
            match token {
                Token::OpenVariation => nesting += 1,
                Token::CloseVariation => nesting = nesting.saturating_sub(1),
                Token::Word(word) if nesting == 0 => return Some(word),
                _ => {}
            }
            None
        })
    }
}
