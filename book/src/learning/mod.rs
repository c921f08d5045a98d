//! Learning from losses: which move to blame when the score collapses, and when to avoid it.

mod file;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use file::{Lesson, LessonFile};
use reedswitch_chess::{Game, Move, MoveList, Position};

use crate::entry::MoveCode;
use crate::error::Fault;
use crate::{BookError, polyglot_key};

/// A score has collapsed when it is this low, in centipawns,
const LOSING: i32 = -150;
/// and this far below an earlier one of the same game.
const COLLAPSE: i32 = 150;
/// No move is to blame in a position that was this bad already.
const HOPELESS: i32 = -300;
/// Stands in a lesson for the best of the moves that were not avoided.
const THE_REST: MoveCode = MoveCode(0);

/// One search of the game in progress.
#[derive(Clone, Copy, Debug)]
struct Search {
    ply: usize,
    key: u64,
    score: i32,
}

/// The moves that have led to losses, kept in a file that several engines may share.
#[derive(Debug)]
pub struct Learning {
    path: PathBuf,
    file: LessonFile,
    is_new: bool,
    /// The latest score of each move, by position.
    lessons: HashMap<u64, Vec<(MoveCode, i16)>>,
    searches: Vec<Search>,
}

impl Learning {
    /// Reads a learning file, or starts one if its folder has no such file.
    pub fn open(path: &Path) -> Result<Self, BookError> {
        let attempt = || {
            let is_new = LessonFile::create(path)?;
            let file = LessonFile::open(path)?;
            let mut learning = Self {
                path: path.to_owned(),
                file,
                is_new,
                lessons: HashMap::new(),
                searches: Vec::new(),
            };
            learning.catch_up().map(|()| learning)
        };
        attempt().map_err(|fault| fault.at(path))
    }

    /// Whether [`open`](Self::open) had to start the file: worth telling a user who has mistyped.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// The moves to keep out of the search and the book's choice. They are legal, and never all
    /// the legal moves. A move is forgiven once the others have proved worse.
    pub fn avoided(&self, position: &Position) -> MoveList {
        let legal = position.legal_moves();
        let blamed: Vec<MoveCode> = self.blamed(position).map(|lesson| lesson.0).collect();
        let mut avoided = legal.clone();
        avoided.retain(|mv| blamed.contains(&MoveCode::of(*mv)));
        if avoided.len() == legal.len() {
            avoided.clear();
        }
        avoided
    }

    fn blamed(&self, position: &Position) -> impl Iterator<Item = (MoveCode, i16)> {
        let lessons = self.lessons.get(&polyglot_key(position)).map_or(&[][..], Vec::as_slice);
        let rest = lessons.iter().find(|lesson| lesson.0 == THE_REST).map_or(i16::MAX, |l| l.1);
        lessons.iter().copied().filter(move |&(code, score)| code != THE_REST && score <= rest)
    }

    /// Takes the score, in centipawns for the side to move, of a search of the game's position
    /// whose move is to be played. It also picks up what other engines have learnt. After an
    /// error the file is not written to, and this should be dropped.
    pub fn record(&mut self, game: &Game, score: i32) -> Result<(), BookError> {
        self.learn(game, score).map_err(|fault| fault.at(&self.path))
    }

    fn learn(&mut self, game: &Game, score: i32) -> Result<(), Fault> {
        let (positions, ply) = (game.positions(), game.moves().len());
        let stored = score.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        let lesson = |at, code| Lesson { key: polyglot_key(at), code, score: stored };
        let is_worse_than_blamed = self.blamed(game.position()).any(|lesson| stored < lesson.1);

        self.catch_up()?;
        if is_worse_than_blamed {
            self.file.append(lesson(game.position(), THE_REST))?;
        }
        // This also forgets other games and moves that were taken back.
        self.searches
            .retain(|search| search.ply < ply && positions[search.ply].key() == search.key);
        if let Some(culprit) = self.culprit(ply, score).filter(|&at| game.moves()[at] != Move::NONE)
        {
            self.file.append(lesson(&positions[culprit], MoveCode::of(game.moves()[culprit])))?;
            self.searches.retain(|search| search.ply % 2 != ply % 2);
        }
        self.searches.push(Search { ply, key: game.position().key(), score });
        self.catch_up()
    }

    /// The ply of our last move made while all seemed well, if the score has now collapsed.
    fn culprit(&self, ply: usize, score: i32) -> Option<usize> {
        if score > LOSING {
            return None;
        }
        let mut ours = self.searches.iter().rev().filter(|s| s.ply % 2 == ply % 2).peekable();
        if ours.peek().is_none() {
            // Lost on leaving the book.
            return ply.checked_sub(2);
        }
        let before =
            ours.find(|search| search.score > HOPELESS && search.score >= score + COLLAPSE);
        before.map(|search| search.ply)
    }

    fn catch_up(&mut self) -> Result<(), Fault> {
        self.file.read_new(|Lesson { key, code, score }| {
            let lessons = self.lessons.entry(key).or_default();
            lessons.retain(|lesson| lesson.0 != code);
            lessons.push((code, score));
        })
    }
}
