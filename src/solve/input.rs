//! The problems that the command line names.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use reedswitch_chess::{Epd, EpdReader, LineError, Position, excerpt};
use reedswitch_mate::MAX_LENGTH;

const DEFAULT_LENGTH: u8 = 16;

pub(super) struct Problem {
    /// The EPD's `id`, else the line's number; empty for a bare FEN on the command line.
    pub(super) id: String,
    pub(super) position: Position,
    /// The most moves that a mate may take.
    pub(super) within: u8,
    /// The length that the EPD claims.
    pub(super) stipulation: Option<u8>,
}

pub(super) struct BadLine {
    pub(super) id: String,
    pub(super) error: LineError<String>,
}

type Lines = Vec<Result<Problem, BadLine>>;

/// Reads a file, or a position that the shell may have split into `words`.
pub(super) fn read(words: &[String], within: Option<u8>) -> anyhow::Result<Lines> {
    const RANK_SEPARATORS: usize = 7;
    let text = words.join(" ");
    if text == "-" {
        return read_file(io::stdin().lock(), within).context("standard input");
    }
    // A faulty FEN should be explained, not reported as a missing file.
    let board = text.split_whitespace().next().unwrap_or_default();
    let is_board = board.chars().all(|c| c == '/' || "12345678pnbrqkPNBRQK".contains(c));
    let is_fen = board.contains('/') && (is_board || !text.contains('.') && text.contains(' '))
        || board.matches('/').count() == RANK_SEPARATORS && !board.starts_with(['/', '.']);
    if is_fen && !Path::new(&text).exists() {
        let epd: Epd = text.parse().context("bad FEN")?;
        return Ok(vec![Ok(problem(&epd, epd.text("id").unwrap_or_default(), within)?)]);
    }
    ensure!(words.len() == 1, "give one FEN or one file, not '{}'", excerpt(&text));
    let lines = File::open(&text).map_err(anyhow::Error::new).and_then(|f| read_file(f, within));
    lines.with_context(|| format!("cannot read '{text}'"))
}

fn read_file(source: impl Read, within: Option<u8>) -> anyhow::Result<Lines> {
    let unnamed = |line| format!("line {line}");
    let bad = |id, line, cause| BadLine { id, error: LineError { line, cause } };
    let lines = EpdReader::new(source).map(|line| match line {
        Ok(epd) => {
            let id = epd.text("id").unwrap_or_else(|| unnamed(epd.line));
            problem(&epd, id.clone(), within).map_err(|cause| bad(id, epd.line, cause.to_string()))
        }
        Err(LineError { line, cause }) => Err(bad(unnamed(line), line, cause.to_string())),
    });
    let lines: Lines = lines.collect();
    ensure!(!lines.is_empty(), "it holds no position");
    Ok(lines)
}

fn problem(epd: &Epd, id: String, within: Option<u8>) -> anyhow::Result<Problem> {
    let stipulation = stipulation(epd);
    let (within, stipulation) = match (within, stipulation) {
        (Some(within), stipulation) => (within, stipulation.ok().flatten()),
        (None, Ok(Some(length))) => (length, Some(length)),
        (None, Ok(None)) => (disproved_length(epd)?.unwrap_or(DEFAULT_LENGTH), None),
        (None, Err(cause)) => return Err(cause),
    };
    Ok(Problem { id, position: epd.position, within, stipulation })
}

fn stipulation(epd: &Epd) -> anyhow::Result<Option<u8>> {
    epd.mate_in()?.map(|length| checked_length(length.into())).transpose()
}

/// The N of `c0 "no mate in N"`.
fn disproved_length(epd: &Epd) -> anyhow::Result<Option<u8>> {
    let comment = epd.text("c0").unwrap_or_default().to_lowercase();
    let words: Vec<_> =
        comment.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    let claim = words.windows(4).find(|words| words[..3] == ["no", "mate", "in"]);
    claim.and_then(|words| words[3].parse().ok()).map(checked_length).transpose()
}

fn checked_length(length: i64) -> anyhow::Result<u8> {
    ensure!(length >= 0, "mate in {length} is a mate against the side to move, which must attack");
    let valid = u8::try_from(length).ok().filter(|length| (1..=MAX_LENGTH).contains(length));
    valid.with_context(|| format!("mate in {length} is outside 1 to {MAX_LENGTH}; use --mate"))
}
