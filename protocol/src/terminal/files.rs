//! `save` and `load`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use reedswitch_chess::{GameResult, Pgn, PgnReader};

use super::folder::write_whole;
use super::obey::misuse;
use super::state::State;
use super::{Answer, Terminal, words};

/// A path as a person types it: perhaps in quotes, perhaps from `~`.
fn read_path(text: &str) -> PathBuf {
    let unquoted = ['"', '\''].iter().find_map(|&mark| text.strip_prefix(mark)?.strip_suffix(mark));
    let text = unquoted.unwrap_or(text);
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    }
}

/// A file and the number of a game in it. A name may itself end in a number.
fn read_source(text: &str) -> (PathBuf, Option<usize>) {
    let numbered = text.rsplit_once(' ').filter(|_| !read_path(text).exists());
    match numbered.and_then(|(name, number)| Some((name, number.parse().ok()?))) {
        Some((name, number)) => (read_path(name.trim_end()), Some(number)),
        None => (read_path(text), None),
    }
}

/// A game, counted from 1, and whether more follow.
fn read_game(path: &Path, number: usize) -> Result<(Pgn, bool), String> {
    // Opening a named pipe would wait for ever.
    if !fs::metadata(path).map_err(|error| error.to_string())?.is_file() {
        return Err("it is not a file".to_owned());
    }
    let mut games = PgnReader::new(File::open(path).map_err(|error| error.to_string())?);
    let skip = number.checked_sub(1).ok_or("games are counted from 1")?;
    let mut skipped = 0;
    while skipped < skip {
        match games.next_text() {
            Some(Err(error)) if error.cause.is_fatal() => return Err(error.to_string()),
            Some(_) => skipped += 1,
            None => break,
        }
    }
    let pgn = games.next().ok_or_else(|| format!("it has {}", words::count(skipped, "game")))?;
    Ok((pgn.map_err(|error| error.to_string())?, games.next_text().is_some()))
}

impl Terminal {
    pub(super) fn save(&mut self, name: &str) -> Answer {
        let path = read_path(name);
        if path.as_os_str().is_empty() {
            return Err(misuse("save"));
        }
        // Saving a game again is no reason to ask, unless the file has changed in between.
        let is_ours = self.keeper.saved_as.as_ref().is_some_and(|(saved, text)| {
            *saved == path && fs::read(&path).is_ok_and(|bytes| bytes == text.as_bytes())
        });
        if path.is_file() && !is_ours {
            self.keeper.confirm(&format!("{} exists. Replace it?", path.display()))?;
        }
        let text = State { game: self.session.game().clone(), ..self.snapshot() }.pgn().to_string();
        write_whole(&path, &text).map_err(|cause| format!("Cannot save {cause}."))?;
        self.view.say(&format!("Saved in {}", path.display()));
        self.keeper.saved_as = Some((path, text));
        Ok(())
    }

    pub(super) fn load(&mut self, arguments: &str) -> Answer {
        let (mut path, number) = read_source(arguments);
        if path.as_os_str().is_empty() {
            return Err(misuse("load"));
        } else if arguments == "last" && !path.exists() {
            path = self.keeper.last_shelved().ok_or("No earlier game has been kept.")?;
        }
        let refusal = |cause| format!("Cannot load {}: {cause}.", path.display());
        let (pgn, has_more) = read_game(&path, number.unwrap_or(1)).map_err(refusal)?;
        self.shelve_game()?;

        let length = words::count(pgn.game.moves().len().div_ceil(2), "move");
        let [white, black] = ["White", "Black"].map(|tag| pgn.tag(tag).unwrap_or("?"));
        let result = Some(pgn.result).filter(|&result| result != GameResult::Unknown);
        let result = result.map(|result| format!(", {result}")).unwrap_or_default();
        let turn = pgn.game.position().turn();
        self.view.say(&format!("Loaded {white} - {black}, {length}{result}. {turn} to move."));
        if has_more && number.is_none() {
            self.view.say("The file has more games: add a number to choose one.");
        }
        self.begin_with(pgn.game);
        self.tags = pgn.tags;
        self.show_board_if_wanted();
        Ok(())
    }
}
