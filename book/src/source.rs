//! Telling what a file of moves is: games, rows or a Polyglot book, compressed or not.

use std::io::Read;
use std::path::Path;

use reedswitch_base::Input;
use reedswitch_chess::{TextLines, is_pgn};

use crate::error::Fault;
use crate::polyglot::Polyglot;

pub(crate) enum Source {
    Text(Text, Input),
    Polyglot(Polyglot),
}

#[derive(Clone, Copy)]
pub(crate) enum Text {
    Games,
    Rows,
}

impl Source {
    /// The path may be `-` or a pipe.
    pub(crate) fn open(path: &Path) -> Result<Self, Fault> {
        let mut input = Input::open(path, &["pgn", "bin"]).map_err(|error| error.cause)?;
        let head = input.head();
        if head.is_empty() {
            // An archive may be too damaged to give anything.
            Err(input.read(&mut [0]).err().map_or(Fault::Empty, Fault::Io))
        } else if is_pgn(head) || is_named(path, "pgn") {
            Ok(Self::Text(Text::Games, input))
        } else if is_named(path, "bin") || matches!(TextLines::new(head).next_line(), Some(Err(_)))
        {
            let is_in_place = !input.is_archive() && path.is_file();
            if is_in_place { Polyglot::open(path) } else { Polyglot::copy_of(input) }
                .map(Self::Polyglot)
        } else {
            Ok(Self::Text(Text::Rows, input))
        }
    }
}

/// `games.pgn.zst` is named as PGN too.
fn is_named(path: &Path, extension: &str) -> bool {
    let has = |path: &Path, wanted: &str| {
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted))
    };
    let is_packed = ["zst", "gz", "bz2", "zip"].iter().any(|packing| has(path, packing));
    has(if is_packed { Path::new(path.file_stem().unwrap_or_default()) } else { path }, extension)
}
