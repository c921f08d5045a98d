//! Earlier games and analyses: PGN files in `games/` and `analyses/` of the state folder.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use chrono::{DateTime, Local};
use reedswitch_base::Output;
use reedswitch_chess::PgnReader;
use serde_json::{Value, json};

use super::import::{self, Matter};
use super::{Answer, scene};

pub(super) const ANALYSES: &str = "analyses";
const GAMES: &str = "games";
const MOST_LISTED: usize = 100;
const PLIES_SHOWN: usize = 8;

/// Today's date with the first number that is not in use.
pub(super) fn free_name(folder: &Path, extension: &str) -> PathBuf {
    let today = Local::now().format("%Y-%m-%d");
    let name = |number| folder.join(format!("{today}-{number:02}.{extension}"));
    (1..u32::MAX).map(name).find(|it| it.symlink_metadata().is_err()).unwrap_or_else(|| name(0))
}

/// Writes an analysis over its own file, or to a new one if it has none yet.
pub(super) fn keep_analysis(folder: &Path, file: &mut Option<PathBuf>, pgn: &str) -> Answer {
    let write = |file: &mut dyn std::io::Write| file.write_all(pgn.as_bytes());
    if let Some(path) = file {
        return Output::new(path).and_then(|it| it.replace(write)).map_err(|it| it.to_string());
    }
    let folder = folder.join(ANALYSES);
    fs::create_dir_all(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    // Another server may take the name first.
    while file.is_none() {
        let path = free_name(&folder, "pgn");
        let is_made = Output::new(&path).and_then(|it| it.create(write));
        *file = is_made.map_err(|error| error.to_string())?.then_some(path);
    }
    Ok(())
}

/// The files that pages have been shown. They know each by its place here, and never by name.
#[derive(Default)]
pub(super) struct Shelf(Vec<PathBuf>);

impl Shelf {
    /// The latest first.
    pub(super) fn list(&mut self, folder: &Path) -> Vec<Value> {
        let entries = [GAMES, ANALYSES].map(|name| fs::read_dir(folder.join(name)));
        let paths = entries.into_iter().flatten().flatten().flatten().map(|entry| entry.path());
        let mut files: Vec<_> = paths
            .filter(|path| path.is_file() && path.extension().is_some_and(|it| it == "pgn"))
            .filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path)))
            .collect();
        files.sort_by_key(|file| Reverse(file.clone()));
        let describe = |(time, path): (_, PathBuf)| {
            let pgn = PgnReader::new(File::open(&path).ok()?).next()?.ok()?;
            let (start, moves) = (&pgn.game.positions()[0], pgn.game.moves());
            let tag = |name| pgn.tag(name).filter(|_| !matches!(name, "Date" | "Event"));
            Some(json!({
                "isAnalysis": path.parent()?.ends_with(ANALYSES),
                "key": self.key(path),
                "time": DateTime::<Local>::from(time).format("%Y-%m-%d %H:%M").to_string(),
                "title": scene::title(tag),
                "start": start.san_line(&moves[..moves.len().min(PLIES_SHOWN)]),
                "moves": moves.len().div_ceil(2),
            }))
        };
        files.into_iter().filter_map(describe).take(MOST_LISTED).collect()
    }

    fn key(&mut self, path: PathBuf) -> usize {
        self.0.iter().position(|known| *known == path).unwrap_or_else(|| {
            self.0.push(path);
            self.0.len() - 1
        })
    }

    pub(super) fn read(&self, key: usize) -> Answer<Matter> {
        let path = self.0.get(key).ok_or("There is no such game.")?;
        import::game(&fs::read(path).map_err(|error| format!("{}: {error}.", path.display()))?, 0)
    }
}
