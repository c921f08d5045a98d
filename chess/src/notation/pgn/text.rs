//! A game as it is cut from its file: words that are not yet moves.

use super::GameResult;
use super::token::read_result;
use crate::Square;

/// The most memory that the notes and variations of one game may take.
pub(super) const MAX_NOTES: usize = 16 << 20;
/// Longer words are no scores, and would only take memory.
const LONGEST_REMARK: usize = 32;

/// A game as cut from its file, before its position and moves are checked.
#[derive(Clone, Debug, Default)]
pub struct GameText {
    /// Names and values in turn, run together.
    tags: String,
    /// Where each tag's name ends, and where its value does.
    tag_ends: Vec<(usize, usize)>,
    pub(in crate::notation) tags_line: usize,
    /// The words of the main line, run together.
    text: String,
    words: Vec<Word>,
    /// Each with the index of its move.
    remarks: Vec<(usize, String)>,
    /// Each with the number of words of the main line before it.
    notes: Vec<(usize, Note)>,
    notes_size: usize,
    /// The result after the moves.
    pub(super) marker: Option<GameResult>,
}

/// What stands between the moves of the main line.
#[derive(Clone, Debug)]
pub(super) enum Note {
    Comment(String),
    /// Such as `$14` or `+=`.
    Signs(String),
    Open,
    /// A move of a variation.
    Move(String),
    Close,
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
        self.tags.extend([name, value]);
        self.tag_ends.push((self.tags.len() - value.len(), self.tags.len()));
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

    /// False if there is no room left for it.
    pub(super) fn push_note(&mut self, note: Note) -> bool {
        self.notes_size += size_of::<(usize, Note)>();
        if let Note::Comment(text) | Note::Signs(text) | Note::Move(text) = &note {
            self.notes_size += text.len();
        }
        let has_room = self.notes_size <= MAX_NOTES;
        self.notes.extend(has_room.then_some((self.words.len(), note)));
        has_room
    }

    /// The notes that follow so many words of the main line.
    pub(super) fn notes_after(&self, words: usize) -> impl Iterator<Item = &Note> {
        let from_first = &self.notes[self.notes.partition_point(|(after, _)| *after < words)..];
        from_first.iter().take_while(move |(after, _)| *after == words).map(|(_, note)| note)
    }

    /// Takes over the comments of a text that has nothing else.
    pub(super) fn adopt_comments(&mut self, other: &Self) {
        for note in other.notes_after(0).filter(|note| matches!(note, Note::Comment(_))) {
            self.push_note(note.clone());
        }
    }

    /// A double forfeit ends in `0-0`, which only the `Result` tag tells from castling.
    pub(super) fn drop_forfeit(&mut self) {
        let is_nil_all = |word: &str| word.trim().replace(['–', '—', ':'], "-") == "0-0";
        if self.marker.is_none()
            && self.tag("Result").is_some_and(is_nil_all)
            && self.words().last().is_some_and(|(word, _)| is_nil_all(word))
        {
            self.words.pop();
            let count = self.words.len();
            self.notes.iter_mut().for_each(|(after, _)| *after = count.min(*after));
        }
    }

    pub(super) fn clear(&mut self) {
        self.notes.clear();
        self.notes_size = 0;
        self.remarks.clear();
        self.tags.clear();
        self.tag_ends.clear();
        self.text.clear();
        self.words.clear();
        self.marker = None;
    }

    /// The bytes of its tags and moves.
    pub fn size(&self) -> usize {
        self.tags.len() + self.text.len()
    }

    /// Whether it is only a title or a remark between games. Such text has no tags, and may well
    /// name squares, as in "Team B1" or "Sicilian, 1.e4 c5". A game with a slip in it must not pass.
    pub(super) fn is_prose(&self, is_above_game: bool) -> bool {
        const SQUARES_PER_WORD: usize = 4;
        if !self.tags.is_empty() {
            return false;
        }
        let names_square = |word: &str| {
            (0..word.len()).any(|at| word.get(at..at + 2).and_then(Square::parse).is_some())
        };
        let is_plain =
            |word: &str| !names_square(word) && word.matches(char::is_alphabetic).count() > 2;
        let count = |test: &dyn Fn(&str) -> bool| self.words().filter(|it| test(it.0)).count();
        let (squares, plain) = (count(&names_square), count(&is_plain));
        if is_above_game && self.marker.is_none() && squares > 0 {
            (squares <= SQUARES_PER_WORD * plain || self.words.len() == 1)
                && self.replay(|_, _| ()).is_err()
        } else {
            squares == 0 || (squares <= plain && self.words().take(1).all(|it| is_plain(it.0)))
        }
    }

    /// Whether it has no tags but those of a position, as in a list of `FEN` tags.
    pub(super) fn is_bare_position(&self) -> bool {
        self.tags().take(3).all(|(name, _)| matches!(name, "FEN" | "SetUp"))
            && self.tag("FEN").is_some()
    }

    /// Whether move 1 cannot come again. From a set-up position, numbering is not to be trusted.
    pub(super) fn is_past_first_move(&self) -> bool {
        let has_moved = self.words.len() > 1 || (self.words.len() == 1 && self.tags.is_empty());
        has_moved && self.tag("FEN").is_none()
    }

    pub(super) fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut start = 0;
        self.tag_ends.iter().map(move |&(middle, end)| {
            (&self.tags[std::mem::replace(&mut start, end)..middle], &self.tags[middle..end])
        })
    }

    /// The value of a tag, whose name matches in either case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub(in crate::notation) fn words(&self) -> impl Iterator<Item = (&str, usize)> {
        let mut start = 0;
        self.words.iter().map(move |word| {
            (&self.text[std::mem::replace(&mut start, word.end)..word.end], word.line)
        })
    }

    /// The result after the moves or, failing that, in the tag.
    pub fn result(&self) -> GameResult {
        match self.marker.unwrap_or_default() {
            GameResult::Unknown => self.tag("Result").and_then(read_result).unwrap_or_default(),
            known => known,
        }
    }
}
