//! Cutting a stream of PGN into games.

use std::collections::VecDeque;
use std::io::Read;

use super::text::{MAX_NOTES, Note};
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
    keeps_notes: bool,
    /// The lines so far of the unfinished comment, if notes are kept.
    comment: String,
    /// The line of the last result. A comment that begins on it is still that game's.
    result_line: usize,
    is_past_tags: bool,
    /// The line on which an unfinished comment began.
    open_comment: Option<usize>,
    nesting: usize,
    /// The line on which the outermost unfinished variation began.
    variation_line: usize,
    /// The game so far as it stands in the file, if notes are kept.
    source: String,
    /// Each with its source.
    finished: VecDeque<(Split, String)>,
}

impl Splitter {
    fn read_line(&mut self, Line { number, mut text }: Line) {
        if let Some(first_line) = self.open_comment {
            // One missing brace must not swallow the games that follow.
            if text.starts_with("[Event \"") {
                self.finish_game(true);
            } else if let Some((comment, rest)) = text.split_once('}') {
                self.copy(&text[..=comment.len()]);
                self.read_comment(comment);
                self.end_comment(first_line);
                (self.open_comment, text) = (None, rest);
            } else {
                self.copy(text);
                self.copy("\n");
                return self.read_comment(text);
            }
        }
        let mut tokens = Tokens::new(text);
        while let Some(token) = tokens.next() {
            if self.keeps_notes {
                // A result ends its own game. Any other token that ends one belongs to the next.
                let (read, is_result) =
                    (text.len() - tokens.rest().len(), matches!(token, Token::Result(_)));
                self.copy(if is_result { &text[..read] } else { "" });
                self.read_token(token, number);
                self.copy(if is_result { "" } else { &text[..read] });
                text = &text[read..];
            } else {
                self.read_token(token, number);
            }
            if self.game.size() > MAX_LINE {
                self.refuse(number, PgnError::TooLong);
                self.game = GameText::default();
            }
        }
        self.copy(text);
        self.copy("\n");
    }

    #[inline]
    fn copy(&mut self, text: &str) {
        if self.keeps_notes && self.source.len() <= MAX_NOTES {
            self.source.push_str(text);
        }
    }

    #[inline]
    fn read_token(&mut self, token: Token, line: usize) {
        match token {
            Token::Tag { name, value } => {
                let is_repeated = match name {
                    "Event" => self.game.tag(name).is_some(),
                    "FEN" => self.game.is_bare_position(),
                    _ => false,
                };
                if self.is_past_tags || is_repeated {
                    self.finish_game(true);
                }
                self.game.push_tag(name, &value, line);
            }
            Token::Comment(text) => {
                self.read_comment(text);
                self.end_comment(line);
            }
            Token::LineComment(text) => self.keep(line, || Note::Comment(text.to_owned())),
            Token::Signs(signs) if self.is_past_tags => {
                self.keep(line, || Note::Signs(signs.to_owned()));
            }
            Token::OpenComment(text) => {
                self.read_comment(text);
                self.open_comment = Some(line);
            }
            Token::OpenVariation => {
                self.is_past_tags = true;
                self.keep(line, || Note::Open);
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
            Token::CloseVariation => {
                self.keep(line, || Note::Close);
                self.nesting -= 1;
            }
            Token::Word(word) if self.nesting > 0 => {
                self.keep(line, || Note::Move(word.to_owned()));
            }
            _ if self.nesting > 0 => {}
            Token::Word(word) => {
                self.is_past_tags = true;
                self.game.push_word(word, line);
            }
            Token::FirstMoveNumber if self.game.is_past_first_move() => self.finish_game(true),
            // Before the moves, a glyph by number is the game's. Other signs there rule a title.
            Token::Signs(signs) if signs.starts_with('$') => {
                self.keep(line, || Note::Signs(signs.to_owned()));
            }
            Token::FirstMoveNumber | Token::Signs(_) => {}
            Token::Result(result) => {
                self.game.marker = Some(result);
                self.finish_game(false);
                self.result_line = line;
            }
        }
    }

    fn read_comment(&mut self, text: &str) {
        if self.keeps_remarks && self.nesting == 0 {
            self.game.push_remark(text.split_whitespace().next().unwrap_or_default());
        }
        if self.keeps_notes && self.comment.len() <= MAX_NOTES {
            self.comment.extend([text, "\n"]);
        }
    }

    fn end_comment(&mut self, first_line: usize) {
        let comment = std::mem::take(&mut self.comment);
        self.keep(first_line, || Note::Comment(comment));
    }

    #[inline]
    fn keep(&mut self, line: usize, note: impl FnOnce() -> Note) {
        if !self.keeps_notes {
            return;
        }
        let follows_result = line == self.result_line && self.game.size() == 0;
        let game = match self.finished.back_mut() {
            Some((Ok(last), _)) if follows_result && !self.is_past_tags => last,
            _ => &mut self.game,
        };
        if !game.push_note(note()) {
            self.refuse(line, PgnError::TooManyNotes);
        }
    }

    fn refuse(&mut self, line: usize, cause: PgnError) {
        self.fault.get_or_insert(LineError { line, cause });
    }

    fn finish_game(&mut self, is_above_game: bool) {
        if let Some(line) = self.open_comment.take() {
            self.comment.clear();
            self.refuse(line, PgnError::OpenComment);
        }
        if std::mem::take(&mut self.nesting) > 0 {
            self.refuse(self.variation_line, PgnError::OpenVariation);
        }
        self.game.drop_forfeit();
        let is_prose = self.game.is_prose(is_above_game);
        let is_punctuation = |fault: &LineError<PgnError>| {
            is_prose && matches!(fault.cause, PgnError::OpenVariation | PgnError::StrayParenthesis)
        };
        let source = std::mem::take(&mut self.source);
        if let Some(fault) = self.fault.take().filter(|fault| !is_punctuation(fault)) {
            self.finished.push_back((Err(fault), source));
        } else if !is_prose {
            // The copy is no larger than it needs to be, and the buffers here keep their room.
            self.finished.push_back((Ok(self.game.clone()), source));
        } else if let Some((Ok(last), _)) = self.finished.back_mut() {
            last.adopt_comments(&self.game);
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
    last_source: String,
}

impl<R: Read> PgnReader<R> {
    /// Reads nothing yet.
    pub fn new(source: R) -> Self {
        Self::of_lines(TextLines::new(source))
    }

    fn of_lines(lines: TextLines<R>) -> Self {
        Self { lines, splitter: Splitter::default(), last_source: String::new() }
    }

    /// Goes on with a file whose line `first` has shown it to be PGN.
    pub(in crate::notation) fn resume(first: Line, lines: TextLines<R>) -> Self {
        let mut reader = Self::of_lines(lines);
        reader.splitter.read_line(first);
        reader
    }

    pub(super) fn last_source(&self) -> &str {
        self.last_source.trim()
    }

    /// Has it keep the [remarks](GameText::remarks) on the moves too.
    pub fn with_remarks(mut self) -> Self {
        self.splitter.keeps_remarks = true;
        self
    }

    pub(super) fn with_notes(mut self) -> Self {
        self.splitter.keeps_notes = true;
        self
    }

    /// The next game with its moves still unread: quick, for skipping or for another thread.
    pub fn next_text(&mut self) -> Option<Result<GameText, LineError<PgnError>>> {
        // Comments may follow a game's result, so a game with notes waits for the next.
        while self.splitter.finished.len() <= usize::from(self.splitter.keeps_notes) {
            match self.lines.next_line() {
                Some(Ok(line)) => self.splitter.read_line(line),
                Some(Err(LineError { line, cause })) if cause.is_fatal() => {
                    let mut finished = std::mem::take(&mut self.splitter.finished);
                    let source = std::mem::take(&mut self.splitter.source);
                    finished.push_back((Err(LineError { line, cause: cause.into() }), source));
                    self.splitter = Splitter { finished, ..Splitter::default() };
                }
                Some(Err(LineError { line, cause })) => {
                    // A lost line between games must not cost the next game too.
                    self.splitter.is_past_tags |= self.splitter.game.size() == 0;
                    self.splitter.refuse(line, cause.into());
                }
                None => {
                    self.splitter.finish_game(false);
                    break;
                }
            }
        }
        let (game, source) = self.splitter.finished.pop_front()?;
        self.last_source = source;
        Some(game)
    }
}

impl<R: Read> Iterator for PgnReader<R> {
    type Item = Result<Pgn, LineError<PgnError>>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_text()?.and_then(|text| text.parse()))
    }
}
