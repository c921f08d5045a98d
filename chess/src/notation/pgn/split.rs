//! Cutting a stream of PGN into games.

use std::collections::VecDeque;
use std::io::Read;

use super::token::{Token, Tokens};
use super::{GameText, Pgn, PgnError};
use crate::notation::{Line, LineError, MAX_LINE, TextLines};

pub(super) const MAX_NESTING: usize = 1000;

type Split = Result<GameText, LineError<PgnError>>;

/// A game ends at its result, at the next game's tags, or where a line starts again from move 1.
/// Blank lines mean nothing: real files have them anywhere.
#[derive(Default)]
struct Splitter {
    game: GameText,
    /// The first thing wrong with the game, whose remainder is then only scanned for its end.
    fault: Option<LineError<PgnError>>,
    keeps_remarks: bool,
    is_past_tags: bool,
    /// The line on which an unfinished comment began.
    open_comment: Option<usize>,
    nesting: usize,
    /// The line on which the outermost unfinished variation began.
    variation_line: usize,
    finished: VecDeque<Split>,
}

impl Splitter {
    fn read_line(&mut self, Line { number, mut text }: Line) {
        if self.open_comment.is_some() {
            // One missing brace must not swallow the games that follow.
            if text.starts_with("[Event \"") {
                self.finish_game();
            } else if let Some((comment, rest)) = text.split_once('}') {
                self.read_comment(comment);
                (self.open_comment, text) = (None, rest);
            } else {
                return self.read_comment(text);
            }
        }
        for token in Tokens::new(text) {
            self.read_token(token, number);
            if self.game.size() > MAX_LINE {
                self.refuse(number, PgnError::TooLong);
                self.game = GameText::default();
            }
        }
    }

    #[inline]
    fn read_token(&mut self, token: Token, line: usize) {
        match token {
            Token::Tag { name, value } => {
                if self.is_past_tags || (name == "Event" && self.game.tag(name).is_some()) {
                    self.finish_game();
                }
                self.game.push_tag(name, &value, line);
            }
            Token::Comment(text) => self.read_comment(text),
            Token::OpenComment(text) => {
                self.read_comment(text);
                self.open_comment = Some(line);
            }
            Token::OpenVariation => {
                self.is_past_tags = true;
                self.nesting += 1;
                if self.nesting == 1 {
                    self.variation_line = line;
                } else if self.nesting > MAX_NESTING {
                    self.refuse(line, PgnError::TooDeep);
                }
            }
            Token::CloseVariation if self.nesting == 0 => {
                self.refuse(line, PgnError::StrayParenthesis);
            }
            Token::CloseVariation => self.nesting -= 1,
            _ if self.nesting > 0 => {}
            Token::Word(word) => {
                self.is_past_tags = true;
                self.game.push_word(word, line);
            }
            Token::FirstMoveNumber if self.game.is_past_first_move() => self.finish_game(),
            Token::FirstMoveNumber => {}
            Token::Result(result) => {
                self.game.marker = result;
                self.finish_game();
            }
        }
    }

    fn read_comment(&mut self, text: &str) {
        if self.keeps_remarks && self.nesting == 0 {
            self.game.push_remark(text.split_whitespace().next().unwrap_or_default());
        }
    }

    fn refuse(&mut self, line: usize, cause: PgnError) {
        self.fault.get_or_insert(LineError { line, cause });
    }

    fn finish_game(&mut self) {
        if let Some(line) = self.open_comment.take() {
            self.refuse(line, PgnError::OpenComment);
        }
        if std::mem::take(&mut self.nesting) > 0 {
            self.refuse(self.variation_line, PgnError::OpenVariation);
        }
        if let Some(fault) = self.fault.take() {
            self.finished.push_back(Err(fault));
        } else if !self.game.is_prose() {
            // The copy is no larger than it needs to be, and the buffers here keep their room.
            self.finished.push_back(Ok(self.game.clone()));
        }
        self.game.clear();
        self.is_past_tags = false;
    }
}

/// The games of a PGN file, in any encoding that [`TextLines`] reads. Only main lines are kept and
/// checked. After a bad game the rest are read, unless the error [is fatal](PgnError::is_fatal).
pub struct PgnReader<R> {
    lines: TextLines<R>,
    splitter: Splitter,
}

impl<R: Read> PgnReader<R> {
    /// Reads nothing yet.
    pub fn new(source: R) -> Self {
        Self { lines: TextLines::new(source), splitter: Splitter::default() }
    }

    /// Has it keep the [remarks](GameText::remarks) on the moves too.
    pub fn with_remarks(mut self) -> Self {
        self.splitter.keeps_remarks = true;
        self
    }

    /// The next game with its moves still unread: quick, for skipping or for another thread.
    pub fn next_text(&mut self) -> Option<Result<GameText, LineError<PgnError>>> {
        while self.splitter.finished.is_empty() {
            match self.lines.next_line() {
                Some(Ok(line)) => self.splitter.read_line(line),
                Some(Err(LineError { line, cause })) if cause.is_fatal() => {
                    self.splitter = Splitter::default();
                    return Some(Err(LineError { line, cause: cause.into() }));
                }
                Some(Err(LineError { line, cause })) => {
                    // A lost line between games must not cost the next game too.
                    self.splitter.is_past_tags |= self.splitter.game.size() == 0;
                    self.splitter.refuse(line, cause.into());
                }
                None => {
                    self.splitter.finish_game();
                    break;
                }
            }
        }
        self.splitter.finished.pop_front()
    }
}

impl<R: Read> Iterator for PgnReader<R> {
    type Item = Result<Pgn, LineError<PgnError>>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_text()?.and_then(|text| text.parse()))
    }
}
