//! The books that an engine plays from, and the choice of a move.

use std::path::Path;

use reedswitch_base::is_standard_input;
use reedswitch_chess::{Move, Position, TextError};

use crate::error::Fault;
use crate::files::regular_file;
use crate::polyglot::Polyglot;
use crate::source::Source;
use crate::text::TextBook;
use crate::{BookError, BookMove, Lines, Warning, builtin};

/// The user's own lines, then a Polyglot file or else the built-in book. Making one costs nothing.
#[derive(Debug)]
pub struct Books {
    /// Choose evenly among all known moves, those of weight 0 included.
    pub practice: bool,
    /// No move is chosen after this many plies, going by the move number.
    pub depth: u32,
    user: Option<TextBook>,
    main: Main,
}

#[derive(Debug)]
enum Main {
    BuiltIn,
    File(Polyglot),
    Absent,
}

impl Default for Books {
    /// The built-in book alone.
    fn default() -> Self {
        Self { practice: false, depth: Self::DEFAULT_DEPTH, user: None, main: Main::BuiltIn }
    }
}

impl Books {
    /// The plies that books are played and built to, unless told otherwise.
    pub const DEFAULT_DEPTH: u32 = 60;

    /// One file alone, whether Polyglot, text or PGN, or standard input for `-`.
    pub fn only(path: &Path) -> Result<(Self, Vec<Warning>), BookError> {
        let read = || -> Result<_, Fault> {
            if !is_standard_input(path) {
                regular_file(path)?;
            }
            let (user, main, warnings) = match Source::open(path)? {
                Source::Polyglot(book) => (None, Main::File(book), Vec::new()),
                Source::Text(text, input) => {
                    let (book, warnings) = TextBook::read(path, text, input)?;
                    (Some(book), Main::Absent, warnings)
                }
            };
            Ok((Self { user, main, ..Self::default() }, warnings))
        };
        read().map_err(|fault| fault.at(path))
    }

    /// Reads the user's text book, or drops it, and returns the rows that were cut short. After an
    /// error there is no user book.
    pub fn set_user_book(&mut self, path: Option<&Path>) -> Result<Vec<Warning>, BookError> {
        self.user = None;
        let Some(path) = path else { return Ok(Vec::new()) };
        let read = || match Source::open(&regular_file(path)?)? {
            Source::Text(text, input) => TextBook::read(path, text, input),
            Source::Polyglot(_) => Err(TextError::NotText.into()),
        };
        let (book, warnings) = read().map_err(|fault: Fault| fault.at(path))?;
        self.user = Some(book);
        Ok(warnings)
    }

    /// Opens a Polyglot book in place of the built-in one, which is back with no path and after an
    /// error.
    pub fn set_book_file(&mut self, path: Option<&Path>) -> Result<(), BookError> {
        self.main = Main::BuiltIn;
        if let Some(path) = path {
            self.main = Main::File(Polyglot::open(path).map_err(|fault| fault.at(path))?);
        }
        Ok(())
    }

    /// Each book's moves, in the order in which the books are asked.
    fn listings(&self, position: &Position) -> impl Iterator<Item = Vec<BookMove>> {
        let main = std::iter::once_with(|| match &self.main {
            Main::BuiltIn => builtin::moves(position),
            Main::File(book) => book.moves(position),
            Main::Absent => Vec::new(),
        });
        self.user.iter().map(|book| book.moves(position)).chain(main)
    }

    /// The legal moves of the first book that knows the position, heaviest first, at any depth.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        self.listings(position).find(|moves| !moves.is_empty()).unwrap_or_default()
    }

    /// A legal move, at random by weight among those that `is_allowed` accepts.
    pub fn choose(
        &self,
        position: &Position,
        is_allowed: impl Fn(Move) -> bool,
        rng: &mut fastrand::Rng,
    ) -> Option<Move> {
        if position.ply() >= self.depth {
            return None;
        }
        let share = |known: &BookMove| if self.practice { 1 } else { u64::from(known.weight) };
        self.listings(position).find_map(|mut moves| {
            moves.retain(|known| is_allowed(known.mv) && share(known) > 0);
            let total: u64 = moves.iter().map(share).sum();
            let (ticket, mut reached) = ((total > 0).then(|| rng.u64(..total))?, 0);
            moves.iter().find_map(|known| {
                reached += share(known);
                (reached > ticket).then_some(known.mv)
            })
        })
    }

    /// Games from the start position that between them play every move that it can lead to.
    pub fn lines(&self) -> Lines<'_> {
        Lines::new(self)
    }
}
