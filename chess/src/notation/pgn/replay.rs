//! Turning the words of a main line into moves.

use std::sync::LazyLock;

use super::token::{Token, Tokens, read_result};
use super::{GameResult, Pgn, PgnError};
use crate::notation::{LineError, MoveError, excerpt};
use crate::{Game, Move, Position, Square};

/// Longer words are no scores, and would only take memory.
const LONGEST_REMARK: usize = 32;

/// A game as cut from its file, before its position and moves are checked.
#[derive(Clone, Debug, Default)]
pub struct GameText {
    /// Names and values in turn, each ending in a line feed.
    tags: String,
    tags_line: usize,
    /// The words of the main line, run together.
    text: String,
    words: Vec<Word>,
    /// Each with the index of its move.
    remarks: Vec<(usize, String)>,
    /// The result after the moves.
    pub(super) marker: GameResult,
}

#[derive(Clone, Copy, Debug)]
struct Word {
    end: usize,
    line: usize,
}

impl GameText {
    pub(super) fn push_tag(&mut self, name: &str, value: &str, line: usize) {
        if self.tags.is_empty() {
            self.tags_line = line;
        }
        self.tags.extend([name, "\n", value, "\n"]);
    }

    #[inline]
    pub(super) fn push_word(&mut self, word: &str, line: usize) {
        self.text.push_str(word);
        self.words.push(Word { end: self.text.len(), line });
    }

    /// Only the first remark on a move counts.
    pub(super) fn push_remark(&mut self, word: &str) {
        if let Some(index) = self.words.len().checked_sub(1)
            && (1..=LONGEST_REMARK).contains(&word.len())
            && self.remarks.last().is_none_or(|(last, _)| *last < index)
        {
            self.remarks.push((index, word.to_owned()));
        }
    }

    /// For each move, the first word of the comment after it, which is where match runners put the
    /// score. It is empty without one, or without [`with_remarks`](super::PgnReader::with_remarks).
    pub fn remarks(&self) -> impl Iterator<Item = &str> {
        let mut remarks = self.remarks.iter().peekable();
        (0..self.words.len())
            .map(move |index| remarks.next_if(|(at, _)| *at == index).map_or("", |(_, word)| word))
    }

    pub(super) fn clear(&mut self) {
        self.remarks.clear();
        self.tags.clear();
        self.text.clear();
        self.words.clear();
        self.marker = GameResult::Unknown;
    }

    /// The bytes of its tags and moves.
    pub fn size(&self) -> usize {
        self.tags.len() + self.text.len()
    }

    /// Whether it is only a title or a remark between games: no tag, and no square named.
    pub(super) fn is_prose(&self) -> bool {
        let names_square = |word: &str| {
            (0..word.len()).any(|at| word.get(at..at + 2).and_then(Square::parse).is_some())
        };
        self.tags.is_empty() && !self.words().any(|(word, _)| names_square(word))
    }

    /// Whether move 1 cannot come again. From a set-up position, numbering is not to be trusted.
    pub(super) fn is_past_first_move(&self) -> bool {
        let has_moved = self.words.len() > 1 || (self.words.len() == 1 && self.tags.is_empty());
        has_moved && self.tag("FEN").is_none()
    }

    fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut fields = self.tags.split_terminator('\n');
        std::iter::from_fn(move || fields.next().zip(fields.next()))
    }

    pub(super) fn tag(&self, name: &str) -> Option<&str> {
        self.tags().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    fn words(&self) -> impl Iterator<Item = (&str, usize)> {
        let mut start = 0;
        self.words.iter().map(move |word| {
            (&self.text[std::mem::replace(&mut start, word.end)..word.end], word.line)
        })
    }

    /// The result after the moves or, failing that, in the tag.
    pub fn result(&self) -> GameResult {
        match self.marker {
            GameResult::Unknown => self.tag("Result").and_then(read_result).unwrap_or_default(),
            known => known,
        }
    }

    fn start(&self) -> Result<Position, PgnError> {
        static STANDARD: LazyLock<Position> = LazyLock::new(Position::default);
        let variant = self.tag("Variant").unwrap_or_default();
        let is_chess960 = match variant.to_ascii_lowercase().replace([' ', '-'], "").as_str() {
            "" | "?" | "standard" | "normal" | "chess" | "classical" | "fromposition" => false,
            name if name.contains("960") || name.starts_with("fische") || name == "frc" => true,
            _ => return Err(PgnError::Variant(excerpt(variant))),
        };
        Ok(match self.tag("FEN").map(str::trim) {
            None | Some("" | "?") => *STANDARD,
            Some(fen) if is_chess960 => Position::from_fen_960(fen)?,
            Some(fen) => Position::from_fen(fen)?,
        })
    }

    /// Calls `visit` with each position and the move made in it, which is [`Move::NONE`] for a
    /// null move, and returns the last position.
    #[inline]
    pub fn replay(
        &self,
        mut visit: impl FnMut(&Position, Move),
    ) -> Result<Position, LineError<PgnError>> {
        let mut position =
            self.start().map_err(|cause| LineError { line: self.tags_line, cause })?;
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
fn read_word(position: &Position, word: &str) -> Result<Move, MoveError> {
    if let Some(mv) = position.quick_san(word.as_bytes()) {
        Ok(mv)
    } else if !matches!(word.trim_end_matches(['!', '?']), "--" | "Z0" | "z0" | "0000") {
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
        let comment = line.find(" #").or_else(|| line.find("\t#")).unwrap_or(line.len());
        let mut nesting = 0_usize;
        for token in Tokens::new(&line[..comment]) {
            match token {
                Token::OpenVariation => nesting += 1,
                Token::CloseVariation => nesting = nesting.saturating_sub(1),
                Token::Word(word) if nesting == 0 => {
                    self.play_or_pass(read_word(self.position(), word)?);
                }
                _ => {}
            }
        }
        Ok(())
    }
}
