//! Growing a tree from a game's words and notes.

use std::io::Read;
use std::str::FromStr;

use super::{GameTree, NodeId};
use crate::notation::pgn::glyph::{read_signs, without_check};
use crate::notation::pgn::replay::read_word;
use crate::notation::pgn::text::Note;
use crate::notation::pgn::{GameText, PgnError, PgnReader, tags};
use crate::notation::read_move::split_signs;
use crate::notation::{LineError, MoveError};

/// The main line or a variation, while it is being read.
#[derive(Clone, Copy)]
struct Branch {
    /// Its last move or, before it has any, the node that it starts from.
    tip: NodeId,
    has_moved: bool,
}

struct Grower {
    tree: GameTree,
    branch: Branch,
    /// The branches that wait for this one to close.
    outer: Vec<Branch>,
    /// Notes that wait for the next move.
    introduction: Vec<String>,
    glyphs: Vec<u8>,
}

impl Grower {
    fn play(&mut self, word: &str) -> Result<(), MoveError> {
        let mv = read_word(self.tree[self.branch.tip].position(), word)?;
        let tip = self.tree.push(self.branch.tip, mv);
        self.branch = Branch { tip, has_moved: true };
        self.tree[tip].introduction = std::mem::take(&mut self.introduction);
        self.tree[tip].glyphs = std::mem::take(&mut self.glyphs);
        let signs = if mv.is_some() { split_signs(word).1 } else { null_move_signs(word) };
        self.judge(without_check(signs, self.tree[tip].position().in_check()));
        Ok(())
    }

    /// Signs that have no glyph are kept as a comment.
    fn judge(&mut self, signs: &str) {
        let numbered = signs.strip_prefix('$').and_then(|number| number.parse().ok());
        match numbered.map(|glyph| vec![glyph]).or_else(|| read_signs(signs)) {
            Some(glyphs) if self.is_before_variation() => self.glyphs.extend(glyphs),
            Some(glyphs) => self.tree[self.branch.tip].glyphs.extend(glyphs),
            None => self.comment(signs),
        }
    }

    fn is_before_variation(&self) -> bool {
        !self.branch.has_moved && !self.outer.is_empty()
    }

    fn comment(&mut self, text: &str) {
        let tip = self.branch.tip;
        let follows_variations = self.tree[tip].parent.is_some_and(
            |parent| matches!(self.tree[parent].children[..], [main, _, ..] if main == tip),
        );
        let list = if self.is_before_variation() || follows_variations {
            &mut self.introduction
        } else {
            &mut self.tree[tip].comments
        };
        list.push(text.trim().to_owned());
    }

    /// False where there is no move yet to which it could be the alternative.
    fn open(&mut self) -> bool {
        let start = self.tree[self.branch.tip].parent.filter(|_| self.branch.has_moved);
        if let Some(tip) = start {
            self.outer.push(std::mem::replace(&mut self.branch, Branch { tip, has_moved: false }));
        }
        start.is_some()
    }

    /// Ends a branch. Notes that still wait for a move go to the last one.
    fn close(&mut self) {
        let ended = self.branch;
        self.branch = self.outer.pop().unwrap_or(ended);
        let last = &mut self.tree[if ended.has_moved { ended.tip } else { self.branch.tip }];
        last.comments.append(&mut self.introduction);
        last.glyphs.append(&mut self.glyphs);
    }

    /// What cannot be played is not thrown away: the rest of its variation becomes a comment.
    fn note<'a>(&mut self, note: &'a Note, rest: &mut impl Iterator<Item = &'a Note>) {
        match note {
            Note::Comment(text) => self.comment(text),
            Note::Signs(signs) => self.judge(signs),
            Note::Open if self.open() => {}
            Note::Open => self.comment(&quote(rest)),
            Note::Move(word) if self.play(word).is_ok() => {}
            Note::Move(_) => {
                self.comment(&quote(std::iter::once(note).chain(rest)));
                self.close();
            }
            Note::Close => self.close(),
        }
    }
}

fn null_move_signs(word: &str) -> &str {
    &word[word.trim_end_matches(['!', '?']).len()..]
}

/// The notes up to the end of their variation, as text.
fn quote<'a>(notes: impl Iterator<Item = &'a Note>) -> String {
    let (mut words, mut nesting) = (Vec::new(), 0);
    for note in notes {
        match note {
            Note::Close if nesting == 0 => break,
            Note::Close => {
                nesting -= 1;
                words.push(")");
            }
            Note::Open => {
                nesting += 1;
                words.push("(");
            }
            Note::Comment(text) | Note::Signs(text) | Note::Move(text) => {
                words.extend(text.split_whitespace());
            }
        }
    }
    words.join(" ")
}

impl GameText {
    fn tree(&self) -> Result<GameTree, LineError<PgnError>> {
        let start = self.start()?;
        let mut tree = GameTree::new(start);
        tree.result = self.result();
        let read: Vec<_> = self.tags().map(|(name, value)| (name.into(), value.into())).collect();
        tree.tags = tags::as_written(&read, &start, tree.result);

        let branch = Branch { tip: NodeId::ROOT, has_moved: false };
        let (outer, introduction, glyphs) = Default::default();
        let mut grower = Grower { tree, branch, outer, introduction, glyphs };
        let mut words = self.words();
        for played in 0.. {
            let mut notes = self.notes_after(played);
            while let Some(note) = notes.next() {
                grower.note(note, &mut notes);
            }
            let Some((word, line)) = words.next() else { break };
            grower.play(word).map_err(|cause| LineError { line, cause: cause.into() })?;
        }
        grower.close();
        Ok(grower.tree)
    }
}

/// The games of a PGN file as trees. They are told apart and refused exactly as by [`PgnReader`]:
/// a variation that cannot be played does not spoil its game, and is kept as a comment.
pub struct GameTrees<R>(PgnReader<R>);

impl<R: Read> GameTrees<R> {
    /// Reads nothing yet.
    pub fn new(source: R) -> Self {
        Self(PgnReader::new(source).with_notes())
    }

    /// The text of the game that was given or refused last, up to 16 MiB of it: for copying a bad
    /// game through as it is.
    pub fn last_text(&self) -> &str {
        self.0.last_source()
    }

    /// Passes over a game without playing its moves; none at the end of the file.
    pub fn skip_game(&mut self) -> Option<Result<(), LineError<PgnError>>> {
        Some(self.0.next_text()?.map(drop))
    }
}

impl<R: Read> Iterator for GameTrees<R> {
    type Item = Result<GameTree, LineError<PgnError>>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next_text()?.and_then(|text| text.tree()))
    }
}

impl FromStr for GameTree {
    type Err = LineError<PgnError>;

    /// The first game of a text.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let first = GameTrees::new(text.as_bytes()).next();
        first.unwrap_or(Err(LineError { line: 1, cause: PgnError::NoGame }))
    }
}
