//! Making a Polyglot book from games, text books and other Polyglot books.

mod tally;

use std::io::Read;
use std::path::Path;

use rayon::prelude::*;
use reedswitch_base::Input;
use reedswitch_chess::{GameResult, GameText, LineError, Move, PgnError, PgnReader, Position};
use tally::{Count, Tally};

use crate::entry::MoveCode;
use crate::error::Fault;
use crate::key::KeyTracker;
use crate::polyglot::Polyglot;
use crate::rows::read_rows;
use crate::source::{Source, Text};
use crate::{BookError, Output, Warning};

/// A loss earns nothing, and the floor of 1 that keeps its move stays below a draw.
const WIN_POINTS: u32 = 4;
const DRAW_POINTS: u32 = 2;
/// The text that is cut into games while the batch before is replayed.
const BATCH_BYTES: usize = 1 << 20;
/// What a game adds to a batch besides its text, so that empty games fill one too.
const GAME_OVERHEAD: usize = 128;
const GAMES_PER_TASK: usize = 64;

type Batch = Vec<Result<GameText, LineError<PgnError>>>;

/// What a [`Builder`] tells while it reads.
#[derive(Debug)]
pub enum Report {
    /// This many more bytes have been read.
    Progress(u64),
    /// A game was skipped, or a row cut short.
    Warning(Warning),
}

/// Gathers moves from any number of files, in memory that grows only with the distinct moves.
pub struct Builder {
    max_ply: usize,
    tally: Tally,
    games: u64,
    skipped: u64,
}

/// The counts of some games.
struct Harvest {
    max_ply: usize,
    keys: KeyTracker,
    counts: Vec<Count>,
    faults: Vec<LineError<String>>,
}

impl Harvest {
    fn new(max_ply: usize) -> Self {
        Self { max_ply, keys: KeyTracker::default(), counts: Vec::new(), faults: Vec::new() }
    }

    /// Counts the moves before any null move. A bad game counts for nothing.
    #[inline]
    fn add_game(&mut self, game: &GameText) -> Result<(), LineError<PgnError>> {
        let (first, result, mut plies_left) = (self.counts.len(), game.result(), self.max_ply);
        self.keys = KeyTracker::default();
        let replayed = game.replay(|position, mv| {
            if plies_left > 0 && mv.is_some() {
                self.add_move(position, mv, result);
                plies_left -= 1;
            } else {
                plies_left = 0;
            }
        });
        replayed.map(drop).inspect_err(|_| self.counts.truncate(first))
    }

    #[inline]
    fn add_move(&mut self, position: &Position, mv: Move, result: GameResult) {
        let points = match result {
            GameResult::Win(winner) => WIN_POINTS * u32::from(winner == position.turn()),
            GameResult::Draw | GameResult::Unknown => DRAW_POINTS,
        };
        self.counts.push(Count {
            key: self.keys.key_before(position, mv),
            code: MoveCode::of(mv),
            points,
            games: 1,
        });
    }

    fn of(games: &[Result<GameText, LineError<PgnError>>], max_ply: usize) -> Self {
        let mut harvest = Self::new(max_ply);
        let describe =
            |e: &LineError<PgnError>| LineError { line: e.line, cause: e.cause.to_string() };
        for game in games {
            let fault = match game {
                Ok(game) => harvest.add_game(game).err().as_ref().map(describe),
                Err(fault) => Some(describe(fault)),
            };
            harvest.faults.extend(fault);
        }
        harvest
    }
}

/// Reports how much of the file, as it is stored, has been read.
struct Metered<'a> {
    input: Input,
    reported: u64,
    report: &'a (dyn Fn(Report) + Sync),
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let (count, bytes) = (self.input.read(buffer)?, self.input.meter().bytes());
        (self.report)(Report::Progress(bytes - std::mem::replace(&mut self.reported, bytes)));
        Ok(count)
    }
}

fn read_batch(reader: &mut PgnReader<impl Read>) -> Result<Batch, Fault> {
    let (mut batch, mut bytes) = (Batch::new(), 0);
    while bytes < BATCH_BYTES {
        match reader.next_text() {
            None => break,
            Some(Err(LineError { cause: PgnError::Text(cause), .. })) if cause.spoils_file() => {
                return Err(cause.into());
            }
            Some(game) => {
                bytes += GAME_OVERHEAD + game.as_ref().map_or(0, GameText::size);
                batch.push(game);
            }
        }
    }
    Ok(batch)
}

impl Builder {
    /// Takes the first `max_ply` plies of each game or row.
    pub fn new(max_ply: usize) -> Self {
        Self { max_ply, tally: Tally::default(), games: 0, skipped: 0 }
    }

    /// The games and rows that were used.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// The games and rows that were not.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// Reads PGN, a text book or all of a Polyglot book, which may be compressed, a pipe or `-`. Of
    /// an archive that breaks off, the games before the break count, with a warning. The work runs
    /// on rayon's threads, and warnings come in the order of the file.
    pub fn add(&mut self, path: &Path, report: &(dyn Fn(Report) + Sync)) -> Result<(), BookError> {
        self.add_file(path, report).map_err(|fault| fault.at(path))
    }

    fn add_file(&mut self, path: &Path, report: &(dyn Fn(Report) + Sync)) -> Result<(), Fault> {
        let read_before = self.games + self.skipped;
        let metered = |input| Metered { input, reported: 0, report };
        match Source::open(path)? {
            Source::Polyglot(book) => return self.add_polyglot(book),
            Source::Text(Text::Games, input) => {
                self.add_pgn(path, PgnReader::new(metered(input)), report)?;
            }
            Source::Text(Text::Rows, input) => self.add_rows(path, metered(input), report)?,
        }
        if self.games + self.skipped > read_before { Ok(()) } else { Err(Fault::NoMoves(None)) }
    }

    fn add_pgn(
        &mut self,
        path: &Path,
        mut reader: PgnReader<impl Read + Send>,
        report: &(dyn Fn(Report) + Sync),
    ) -> Result<(), Fault> {
        let mut batch = read_batch(&mut reader)?;
        while !batch.is_empty() {
            batch =
                rayon::join(|| read_batch(&mut reader), || self.add_batch(path, &batch, report))
                    .0?;
        }
        Ok(())
    }

    fn add_batch(&mut self, path: &Path, batch: &Batch, report: &(dyn Fn(Report) + Sync)) {
        let tasks = batch.par_chunks(GAMES_PER_TASK);
        let harvests: Vec<Harvest> = tasks.map(|games| Harvest::of(games, self.max_ply)).collect();
        self.games += batch.len() as u64;
        for harvest in harvests {
            self.tally.add(&harvest.counts);
            for fault in &harvest.faults {
                self.games -= 1;
                self.skipped += 1;
                report(Report::Warning(Warning::new(path, fault)));
            }
        }
    }

    fn add_rows(
        &mut self,
        path: &Path,
        source: impl Read,
        report: &(dyn Fn(Report) + Sync),
    ) -> Result<(), Fault> {
        let mut harvest = Harvest::new(self.max_ply);
        read_rows(path, source, |game, warning| {
            harvest.keys = KeyTracker::default();
            let plies = game.positions().iter().zip(game.moves()).take(self.max_ply);
            for (position, &mv) in plies.take_while(|(_, mv)| mv.is_some()) {
                harvest.add_move(position, mv, GameResult::Unknown);
            }
            self.tally.add(&harvest.counts);
            harvest.counts.clear();
            *(if game.moves().is_empty() { &mut self.skipped } else { &mut self.games }) += 1;
            if let Some(warning) = warning {
                report(Report::Warning(warning));
            }
        })
    }

    fn add_polyglot(&mut self, book: Polyglot) -> Result<(), Fault> {
        book.scan(|entry| {
            let (key, code, points) = (entry.key, entry.code, entry.weight.into());
            self.tally.add(&[Count { key, code, points, games: Count::FROM_BOOK }]);
        })
    }

    /// Writes the moves that were played in at least `min_games` games, and returns their number.
    /// With none, it fails and leaves the output alone.
    pub fn write(self, output: &Output, min_games: u16) -> Result<usize, BookError> {
        let mut counts = self.tally.finish(min_games);
        if counts.is_empty() {
            return Err(output.refuse(Fault::NothingToWrite));
        }
        output.replace(|out| tally::write_polyglot(&mut counts, out))?;
        Ok(counts.len())
    }
}
