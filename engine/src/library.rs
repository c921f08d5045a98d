//! What the engine knows before it searches: its books, and the losses that it has learnt from.

use std::path::PathBuf;

use fastrand::Rng;
use reedswitch_book::{Books, Learning};
use reedswitch_chess::{Game, Move, Position};

use crate::{Options, Score};

/// A bad text book can have a complaint for every row; the first few tell the story.
const MOST_WARNINGS: usize = 20;

/// The files that the options name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Files {
    pub(crate) book: Option<PathBuf>,
    pub(crate) user_book: Option<PathBuf>,
    pub(crate) learning: Option<PathBuf>,
}

#[derive(Default)]
pub(crate) struct Library {
    pub(crate) books: Books,
    learning: Option<Learning>,
}

impl Library {
    /// Follows a change of the options, and returns what to tell the user. A file that cannot be
    /// used is taken out of `wanted`, so that play goes on without it and naming it again retries.
    pub(crate) fn update(&mut self, old: &Options, wanted: &mut Options) -> Vec<String> {
        (self.books.practice, self.books.depth) = (wanted.book_practice, wanted.book_depth);
        let (old, files, mut notices) = (&old.files, &mut wanted.files, Vec::new());
        if files.book != old.book
            && let Err(error) = self.books.set_book_file(files.book.as_deref())
        {
            notices.push(format!("BookFile is not used: {error}"));
            files.book = None;
        }
        if files.user_book != old.user_book {
            match self.books.set_user_book(files.user_book.as_deref()) {
                Ok(warnings) => {
                    notices.extend(warnings.iter().take(MOST_WARNINGS).map(ToString::to_string));
                    let more = warnings.len().saturating_sub(MOST_WARNINGS);
                    notices.extend(
                        (more > 0).then(|| format!("and {more} more rows with a bad move")),
                    );
                }
                Err(error) => {
                    notices.push(format!("UserBook is not used: {error}"));
                    files.user_book = None;
                }
            }
        }
        if files.learning != old.learning {
            self.learning =
                files.learning.as_deref().map(Learning::open).transpose().unwrap_or_else(|error| {
                    notices.push(format!("LearningFile is not used: {error}"));
                    files.learning = None;
                    None
                });
            if let Some(path) = &files.learning
                && self.learning.as_ref().is_some_and(Learning::is_new)
            {
                notices.push(format!("{}: a new learning file was started", path.display()));
            }
        }
        notices
    }

    /// Takes the moves that have led to losses out of `moves`, unless none would be left.
    pub(crate) fn strike_known_losses(&self, position: &Position, moves: &mut Vec<Move>) {
        let Some(avoided) = self.learning.as_ref().map(|learning| learning.avoided(position))
        else {
            return;
        };
        if moves.iter().any(|mv| !avoided.contains(mv)) {
            moves.retain(|mv| !avoided.contains(mv));
        }
    }

    pub(crate) fn book_move(
        &self,
        position: &Position,
        allowed: &[Move],
        rng: &mut Rng,
    ) -> Option<Move> {
        self.books.choose(position, |mv| allowed.contains(&mv), rng)
    }

    /// Takes in the score of a move that is to be played, and returns what to tell the user.
    pub(crate) fn learn(&mut self, game: &Game, score: Score) -> Option<String> {
        const MATE: i32 = 30_000;
        let centipawns = match score {
            Score::Centipawns(centipawns) => centipawns,
            Score::Mate(moves) => {
                if moves > 0 {
                    MATE
                } else {
                    -MATE
                }
            }
        };
        let error = self.learning.as_mut()?.record(game, centipawns).err()?;
        self.learning = None;
        Some(format!("LearningFile is no longer used: {error}"))
    }
}
