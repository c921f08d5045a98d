//! The problems that the command line names.

use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use reedswitch_base::Input;
use reedswitch_chess::excerpt;
use reedswitch_mate::{Problem, Reader, Refusal};

/// The files of a zip archive that are read.
const EXTENSIONS: &[&str] = &["epd", "fen", "pgn", "inp"];

/// Reads a file, or a position that the shell may have split into `words`.
pub(super) fn read(
    words: &[String],
    reader: Reader,
) -> anyhow::Result<Vec<Result<Problem, Refusal>>> {
    let text = words.join(" ");
    let path = Path::new(&text);
    if !path.exists() && is_position(&text) {
        let what = if text.contains('/') { "FEN" } else { "position" };
        let problem = reader.read_position(&text);
        return Ok(vec![Ok(problem.map_err(|refusal| anyhow!("bad {what}: {}", refusal.cause))?)]);
    }
    if !path.exists() && text.contains(char::is_whitespace) && Reader::is_popeye(&text) {
        let problems = reader.read(text.as_bytes());
        ensure!(!problems.is_empty(), "'{}' holds no position", excerpt(&text));
        return Ok(problems);
    }
    ensure!(words.len() == 1, "give one FEN or one file, not '{}'", excerpt(&text));
    let read = || {
        let problems = reader.read(Input::open(path, EXTENSIONS).map_err(|error| error.cause)?);
        ensure!(!problems.is_empty(), "it holds no position");
        Ok(problems)
    };
    let name = if text == "-" { "standard input".into() } else { format!("cannot read '{text}'") };
    read().context(name)
}

/// A faulty FEN should be explained, and a missing file reported as missing.
fn is_position(text: &str) -> bool {
    const RANK_SEPARATORS: usize = 7;
    let Some(board) = text.split_whitespace().find(|word| word.contains('/')) else {
        return Reader::is_position(text);
    };
    board.chars().all(|c| c == '/' || "12345678pnsbrqkPNSBRQK".contains(c))
        || text.contains(' ') && !text.contains('.')
        || board.matches('/').count() == RANK_SEPARATORS && !board.starts_with(['/', '.'])
        || !text.starts_with(board) && Reader::is_position(text)
}
