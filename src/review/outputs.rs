//! Where the results go: the files, standard output, and standard error for summaries that would
//! otherwise mix with the PGN.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use reedswitch_base::{FileKind, Output};
use reedswitch_chess::{EpdReader, PGN, is_pgn};
use reedswitch_review::Season;
use reedswitch_web::report;

use super::batch::Reviewed;
use super::{Args, json, text};
use crate::console;

const EPD: FileKind = FileKind::new("an EPD file", |start| {
    !is_pgn(start) && EpdReader::new(start).next().is_some_and(|line| line.is_ok())
});

/// A file's contents, which wait in a nameless file beside it until they replace it.
struct Spool {
    output: Output,
    waiting: BufWriter<File>,
}

impl Spool {
    fn open(path: Option<&PathBuf>, kind: FileKind, args: &Args) -> Result<Option<Self>> {
        let Some(path) = path else { return Ok(None) };
        let output = Output::guarded(path, kind, [&args.file], args.force)?;
        let waiting = tempfile::tempfile_in(folder(path)).with_context(|| cannot_write(path))?;
        Ok(Some(Self { output, waiting: BufWriter::new(waiting) }))
    }

    fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        write(&mut self.waiting).with_context(|| cannot_write(self.output.path()))
    }

    fn finish(self) -> Result<()> {
        Ok(self.output.replace(|out| {
            let mut contents = self.waiting.into_inner()?;
            contents.rewind()?;
            io::copy(&mut contents, out).map(drop)
        })?)
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn folder(path: &Path) -> PathBuf {
    Path::new(".").join(path.parent().unwrap_or(path))
}

/// The same for all ways to name a file, which need not exist.
fn identity(path: &Path) -> Option<PathBuf> {
    let unborn = || Some(folder(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(unborn)
}

/// What goes to standard output.
#[derive(PartialEq, Eq)]
enum Printed {
    Pgn,
    Json,
    Summaries,
}

pub(super) struct Outputs {
    pgn: Option<Spool>,
    html: Option<Spool>,
    epd: Option<Spool>,
    printed: Printed,
    has_files: bool,
    print_failure: Option<io::Error>,
    is_in_place: bool,
    games: usize,
    copies: usize,
    puzzles: usize,
}

impl Outputs {
    pub(super) fn open(args: &Args) -> Result<Self> {
        let paths: Vec<_> =
            [&args.output, &args.html, &args.puzzles].into_iter().flatten().collect();
        for (index, path) in paths.iter().enumerate() {
            let is_new =
                |own| paths[..index].iter().all(|other| identity(other).as_ref() != Some(&own));
            ensure!(
                identity(path).is_none_or(is_new),
                "{} is named for two outputs",
                path.display()
            );
        }
        let pgn = Spool::open(args.output.as_ref(), PGN, args)?;
        let mut html = Spool::open(args.html.as_ref(), report::REPORT, args)?;
        if let Some(html) = &mut html {
            html.write(report::begin)?;
        }
        let epd = Spool::open(args.puzzles.as_ref(), EPD, args)?;
        let is_in_place = pgn.as_ref().is_some_and(|pgn| pgn.output.is_at(&args.file));
        let printed = match pgn {
            _ if args.json => Printed::Json,
            Some(_) => Printed::Summaries,
            None => Printed::Pgn,
        };
        let (has_files, (print_failure, games, copies, puzzles)) =
            (!paths.is_empty(), Default::default());
        Ok(Self {
            pgn,
            html,
            epd,
            printed,
            has_files,
            print_failure,
            is_in_place,
            games,
            copies,
            puzzles,
        })
    }

    /// Whether the PGN replaces the input.
    pub(super) fn is_in_place(&self) -> bool {
        self.is_in_place
    }

    pub(super) fn add(
        &mut self,
        number: usize,
        game: &Reviewed,
        season: Option<&Season>,
    ) -> Result<()> {
        let Reviewed { tree, review, puzzles, .. } = game;
        self.games += 1;
        self.puzzles += puzzles.len();
        self.write_pgn(tree.to_string().trim_end())?;
        if let Some(html) = &mut self.html {
            html.write(|out| report::add_game(out, number, tree, review, season))?;
        }
        if let Some(epd) = &mut self.epd {
            epd.write(|out| {
                puzzles.iter().try_for_each(|it| writeln!(out, "{}", it.epd(tree, number)))
            })?;
        }
        if self.printed == Printed::Json {
            self.print(&json::game(number, game));
        }
        self.tell(&text::game(number, tree, review));
        Ok(())
    }

    /// Passes a game's text on as it is.
    pub(super) fn copy(&mut self, source: &str) -> Result<()> {
        if source.is_empty() {
            return Ok(());
        }
        self.copies += 1;
        self.write_pgn(source)
    }

    fn write_pgn(&mut self, game: &str) -> Result<()> {
        match &mut self.pgn {
            Some(pgn) => pgn.write(|out| write!(out, "{game}\n\n"))?,
            None if self.printed == Printed::Pgn => self.print(&format!("{game}\n")),
            None => {}
        }
        Ok(())
    }

    fn tell(&mut self, lines: &str) {
        match self.printed {
            Printed::Json => {}
            Printed::Summaries => self.print(lines),
            Printed::Pgn => drop(writeln!(io::stderr(), "{lines}")),
        }
    }

    /// A closed pipe ends the program only if no file would be lost by that.
    fn print(&mut self, lines: &str) {
        if !self.has_files {
            console::print(lines);
        } else if self.print_failure.is_none() {
            self.print_failure = writeln!(io::stdout(), "{lines}").err();
        }
    }

    /// A run that has reviewed nothing replaces nothing. One file's failure does not cost the others.
    pub(super) fn finish(mut self, season: Option<&Season>) -> Result<()> {
        if self.games == 0 {
            let new_copy = self.pgn.filter(|pgn| self.copies > 0 && !pgn.output.path().exists());
            return new_copy.map_or(Ok(()), Spool::finish);
        }
        let html = self.html.take().map(|mut html| {
            html.write(|out| report::end(out, season))?;
            html.finish()
        });
        let puzzles = self.epd.is_some().then_some(self.puzzles);
        let epd = self.epd.take().map(Spool::finish);
        let pgn = self.pgn.take().map(Spool::finish);
        [pgn, html, epd].into_iter().flatten().collect::<Result<()>>()?;
        self.tell(&text::end(self.games, puzzles, season));
        let failure = self.print_failure.filter(|it| it.kind() != io::ErrorKind::BrokenPipe);
        failure.map_or(Ok(()), Err).context("cannot write the results")
    }
}
