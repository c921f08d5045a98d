//! `reedswitch-train import`.

pub(crate) mod labels;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use reedswitch_base::Input;
use reedswitch_chess::PgnReader;

use crate::games::{self, Record, Writer};
use crate::progress::Progress;
use labels::Skip;

/// A file may have millions of bad games; the first few tell the story.
const MOST_WARNINGS: u64 = 20;

/// Adds the games of PGN files from OpenBench, fastchess or cutechess-cli to a file of self-play
///
/// Only finished games of Reedswitch against Reedswitch are taken, and each only once, so the same
/// command may be run again. Scores are read on this build's scale: use the build that played.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  reedswitch-train import games.rsg match.pgn\n  \
                        tar -xOf 12.pgn.tar | bzcat | reedswitch-train import games.rsg -")]
pub(crate) struct Args {
    /// The file to create or to add to
    file: PathBuf,
    /// Games with a score after each move, plain or compressed; - is standard input
    #[arg(required = true)]
    pgn: Vec<PathBuf>,
}

struct Import<'a> {
    file: &'a Path,
    /// Opened for the first game, so that a failed import leaves no file behind.
    writer: Option<Writer>,
    known: HashSet<u64>,
    games: u64,
    positions: u64,
    skipped: BTreeMap<Skip, u64>,
    progress: Progress,
}

pub(crate) fn run(args: &Args) -> Result<String> {
    let has_games = fs::metadata(&args.file).is_ok_and(|file| file.len() > 0);
    let earlier = if has_games { games::read(std::slice::from_ref(&args.file))? } else { vec![] };
    let mut import = Import {
        file: &args.file,
        writer: None,
        known: earlier.iter().map(Record::fingerprint).collect(),
        games: 0,
        positions: 0,
        skipped: BTreeMap::new(),
        progress: Progress::new("games", 0, None),
    };
    args.pgn.iter().try_for_each(|path| import.read(path))?;
    let summary = import.summary();
    let has_taken_any = import.games > 0 || import.skipped.contains_key(&Skip::Duplicate);
    ensure!(has_taken_any, "no game could be taken: {summary}");
    Ok(summary)
}

impl Import<'_> {
    fn read(&mut self, path: &Path) -> Result<()> {
        let cannot_read = || format!("cannot read {}", path.display());
        let input = Input::open(path, &["pgn"]).map_err(|error| error.cause);
        let mut reader = PgnReader::new(input.with_context(cannot_read)?).with_remarks();
        while let Some(text) = reader.next_text() {
            match text.and_then(|text| Ok(labels::records(&text.parse()?, text.remarks()))) {
                Ok(Ok(records)) => self.add(records)?,
                Ok(Err(reason)) => _ = self.skip(reason),
                Err(error) if error.cause.is_fatal() => Err(error).with_context(cannot_read)?,
                Err(error) => {
                    if self.skip(Skip::Unreadable) <= MOST_WARNINGS {
                        log::warn!("{}, {error}", path.display());
                    }
                }
            }
            self.progress.advance(1, format!("{} positions", self.positions));
        }
        Ok(())
    }

    fn add(&mut self, mut records: Vec<Record>) -> Result<()> {
        let cannot_write = || format!("cannot write {}", self.file.display());
        // At a fixed number of nodes, the two games of a pair are often the same.
        records.retain(|record| self.known.insert(record.fingerprint()));
        if records.is_empty() {
            self.skip(Skip::Duplicate);
            return Ok(());
        }
        let writer = match &mut self.writer {
            Some(writer) => writer,
            none => none.insert(Writer::open(self.file).with_context(cannot_write)?),
        };
        for record in records {
            writer.append(&record).with_context(cannot_write)?;
            self.positions += record.moves.len() as u64;
        }
        self.games += 1;
        Ok(())
    }

    /// Returns how many have been skipped for this reason.
    fn skip(&mut self, reason: Skip) -> u64 {
        *self.skipped.entry(reason).and_modify(|count| *count += 1).or_insert(1)
    }

    fn summary(&self) -> String {
        let reasons = self.skipped.iter().map(|(reason, count)| format!("{count} {reason}"));
        let reasons = reasons.collect::<Vec<_>>().join(", ");
        let reasons = if reasons.is_empty() { reasons } else { format!(" ({reasons})") };
        let skipped: u64 = self.skipped.values().sum();
        format!("{} games, {} positions, {skipped} skipped{reasons}", self.games, self.positions)
    }
}
