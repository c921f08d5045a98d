//! Drawing start positions from a file of openings.

use std::path::Path;

use fastrand::Rng;
use reedswitch_base::Input;
use reedswitch_chess::{Epd, EpdReader, PgnError, PgnReader, Position, TextLines, is_pgn};

use crate::{BenchError, Print};

/// Only a sample is parsed: some books have millions of lines, and OpenBench waits 15 seconds.
const SAMPLE_SIZE: usize = 1 << 14;

/// Reservoir sampling, and the first fault that was met on the way.
struct Sample<'a, T> {
    drawn: Vec<T>,
    fault: Option<String>,
    rng: &'a mut Rng,
}

impl<'a, T> Sample<'a, T> {
    fn new(rng: &'a mut Rng) -> Self {
        Self { drawn: Vec::new(), fault: None, rng }
    }

    /// Offers the item of this number, counted from 1, which is only read if it is drawn.
    fn offer(&mut self, number: usize, read: impl FnOnce() -> Option<Result<T, String>>) {
        let count = self.drawn.len();
        let slot = if count < SAMPLE_SIZE { count } else { self.rng.usize(..number) };
        match (slot < SAMPLE_SIZE).then(read).flatten() {
            Some(Ok(item)) if slot == count => self.drawn.push(item),
            Some(Ok(item)) => self.drawn[slot] = item,
            Some(Err(fault)) => self.note(fault),
            None => {}
        }
    }

    fn note(&mut self, fault: String) {
        self.fault.get_or_insert(fault);
    }
}

type Drawn = Result<(Vec<Position>, Option<String>), String>;

/// Positions from all over an EPD file, or the last ones of a PGN file's games: at least one. The
/// first fault that it meets is reported.
pub(crate) fn sample_book(
    path: &Path,
    rng: &mut Rng,
    print: Print,
) -> Result<Vec<Position>, BenchError> {
    let refusal = |cause: String| BenchError(format!("cannot read {}: {cause}", path.display()));
    let input =
        Input::open(path, &["epd", "fen", "pgn"]).map_err(|it| refusal(it.cause.to_string()))?;
    let drawn = if is_pgn(input.head()) { of_games(input, rng) } else { of_lines(input, rng) };
    let (positions, fault) = drawn.map_err(refusal)?;
    if positions.is_empty() {
        return Err(refusal(fault.unwrap_or_else(|| "it has no position".to_owned())));
    }
    if let Some(fault) = fault {
        print(&format!("info string skipping bad lines of {}, such as {fault}", path.display()));
    }
    Ok(positions)
}

fn of_games(input: Input, rng: &mut Rng) -> Drawn {
    let (mut games, mut sample) = (PgnReader::new(input), Sample::new(rng));
    for (number, game) in (1..).zip(std::iter::from_fn(|| games.next_text())) {
        match game {
            Ok(game) => {
                sample.offer(number, || Some(game.replay(|_, _| ()).map_err(|it| it.to_string())));
            }
            Err(error) if matches!(&error.cause, PgnError::Text(it) if it.spoils_file()) => {
                return Err(error.to_string());
            }
            Err(error) => sample.note(error.to_string()),
        }
    }
    Ok((sample.drawn, sample.fault))
}

fn of_lines(input: Input, rng: &mut Rng) -> Drawn {
    let (mut lines, mut sample) = (TextLines::new(input), Sample::new(rng));
    while let Some(line) = lines.next_line() {
        match line {
            Ok(line) => sample.offer(line.number, || {
                let read =
                    |chess960| EpdReader::new(line.text.as_bytes()).chess960(chess960).next();
                let both =
                    read(false)?.and_then(|epd| Ok([epd.clone(), read(true).unwrap_or(Ok(epd))?]));
                Some(both.map_err(|error| format!("line {}: {}", line.number, error.cause)))
            }),
            Err(error) if error.cause.spoils_file() => {
                return Err(error.to_string());
            }
            Err(error) => sample.note(error.to_string()),
        }
    }
    let reading = usize::from(is_chess960(&sample.drawn));
    Ok((sample.drawn.iter().map(|both| both[reading].position).collect(), sample.fault))
}

/// Whether most lines that have castling rights are true only in X-FEN. Each is given as read for
/// standard chess and for Chess960.
fn is_chess960(lines: &[[Epd; 2]]) -> bool {
    let x_fens = lines.iter().map(|[_, x_fen]| x_fen);
    let claims = x_fens.filter(|it| it.position.castling_rooks().any() || it.warning().is_some());
    let is_shuffled = |epd: &&Epd| epd.position.needs_chess960() && epd.warning().is_none();
    2 * claims.clone().filter(is_shuffled).count() > claims.count()
}
