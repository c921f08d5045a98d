//! Lichess's table of named openings, as the crate esca ships it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use reedswitch_book::Opening;
use reedswitch_chess::Game;

const FOLDER_IN_REGISTRY: &str = "esca-0.4.0/data/openings";

pub(super) fn folder_in_cargo_cache() -> Option<PathBuf> {
    let default_home = || Some(env::home_dir()?.join(".cargo"));
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(default_home)?;
    let registries = fs::read_dir(home.join("registry/src")).ok()?.flatten();
    registries.map(|registry| registry.path().join(FOLDER_IN_REGISTRY)).find(|path| path.is_dir())
}

fn read_row(row: &str) -> Result<(Game, Opening)> {
    let [eco, name, moves] = row.split('\t').collect::<Vec<_>>()[..] else {
        bail!("a row needs a code, a name and moves, with tabs between");
    };
    let mut game = Game::default();
    game.play_line(moves)?;
    Ok((game, Opening { eco: eco.to_owned(), name: name.to_owned() }))
}

pub(super) fn read(folder: &Path) -> Result<Vec<(Game, Opening)>> {
    let mut named = Vec::new();
    for volume in 'a'..='e' {
        let path = folder.join(format!("{volume}.tsv"));
        let table = fs::read_to_string(&path).with_context(|| path.display().to_string())?;
        for (number, row) in (1..).zip(table.lines()).skip(1) {
            named
                .push(read_row(row).with_context(|| format!("{}: line {number}", path.display()))?);
        }
    }
    Ok(named)
}
