//! `load`.

use std::fs;
use std::path::{Path, PathBuf};

use reedswitch_base::Input;
use reedswitch_base::places::expand_home;
use reedswitch_chess::{GameResult, GameTree, GameTrees};
use reedswitch_session::{Command, words};

use crate::obey::misuse;
use crate::{Answer, Terminal};

/// A path as a person types it: perhaps in quotes, perhaps from `~`.
pub(crate) fn read_path(text: &str) -> PathBuf {
    let unquoted = ['"', '\''].iter().find_map(|&mark| text.strip_prefix(mark)?.strip_suffix(mark));
    expand_home(unquoted.unwrap_or(text))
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
fn read_game(path: &Path, number: usize) -> Result<(GameTree, bool), String> {
    if path == Path::new("-") {
        return Err("standard input has your commands; a file of that name is ./-".to_owned());
    }
    // Opening a named pipe would wait for ever.
    if !fs::metadata(path).map_err(|error| error.to_string())?.is_file() {
        return Err("it is not a file".to_owned());
    }
    let input = Input::open(path, &["pgn"]).map_err(|error| error.cause.to_string())?;
    let mut games = GameTrees::new(input);
    let skip = number.checked_sub(1).ok_or("games are counted from 1")?;
    let mut skipped = 0;
    while skipped < skip {
        match games.skip_game() {
            Some(Err(error)) if error.cause.is_fatal() => return Err(error.to_string()),
            Some(_) => skipped += 1,
            None => break,
        }
    }
    let tree = games.next().ok_or_else(|| format!("it has {}", words::count(skipped, "game")))?;
    Ok((tree.map_err(|error| error.to_string())?, games.skip_game().is_some()))
}

fn introduce(tree: &GameTree) -> String {
    let length = words::count(tree.main_line().count().div_ceil(2), "move");
    let [white, black] = ["White", "Black"].map(|tag| tree.tag(tag).unwrap_or("?"));
    let result = Some(tree.result).filter(|&result| result != GameResult::Unknown);
    let result = result.map(|result| format!(", {result}")).unwrap_or_default();
    let turn = tree[tree.end()].position().turn();
    format!("Loaded {white} - {black}, {length}{result}. {turn} to move.")
}

impl Terminal {
    pub(crate) fn load(&mut self, arguments: &str) -> Answer {
        let (mut path, number) = read_source(arguments);
        if path.as_os_str().is_empty() {
            return Err(misuse("load"));
        } else if arguments == "last" && !path.exists() {
            path = self.store.last_shelved().ok_or("No earlier game has been kept.")?;
        }
        let refusal = |cause| format!("Cannot load {}: {cause}.", path.display());
        let (tree, has_more) = read_game(&path, number.unwrap_or(1)).map_err(refusal)?;
        let introduction = introduce(&tree);
        self.replace_game(Command::Load(Box::new(tree)))?;
        self.view.say(&introduction);
        if has_more && number.is_none() {
            self.view.say("The file has more games: add a number to choose one.");
        }
        self.show_board_if_wanted();
        Ok(())
    }
}
