//! `genfens`: random but playable openings for self-play, as OpenBench asks for them.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fastrand::Rng;
use reedswitch_base::is_standard_input;
use reedswitch_chess::{Game, Position, excerpt};
use reedswitch_engine::{Engine, Limits, Score, Setting};

use crate::sample::sample_book;
use crate::{BenchError, Print};

const KEYWORDS: [&str; 4] = ["seed", "book", "plies", "margin"];
const PLIES_FROM_START: RangeInclusive<u32> = 8..=11;
const PLIES_FROM_BOOK: RangeInclusive<u32> = 2..=5;
const MOST_PLIES: u32 = 200;
/// In centipawns.
const DEFAULT_MARGIN: u32 = 300;
/// Enough to see a piece hanging or a fork coming.
const JUDGING_NODES: u64 = 3000;
/// After this many failures in a row, the book or the margin is at fault.
const MOST_FAILURES: u32 = 1000;

/// Random moves from a position, most of which at least do not give material away.
pub fn random_opening(start: Position, plies: RangeInclusive<u32>, rng: &mut Rng) -> Position {
    let mut position = start;
    for _ in 0..rng.u32(plies) {
        let moves = position.legal_moves();
        let Some(&first) = rng.choice(&moves) else { break };
        let second = moves[rng.usize(..moves.len())];
        position.make(if position.exchange_wins(first, 0) { first } else { second });
    }
    position
}

/// The arguments of `genfens`: `N [seed S] [book FILE|None] [plies P] [margin CP]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Genfens {
    count: u64,
    seed: u64,
    book: Option<PathBuf>,
    plies: Option<u32>,
    margin: u32,
    owns_input: bool,
}

/// A text up to its first keyword, and from there on. A path keeps its spaces this way.
fn split_before_keyword(text: &str) -> (&str, &str) {
    let keyword = text.split_whitespace().find(|word| KEYWORDS.contains(word));
    let start = keyword.map_or(text.len(), |word| word.as_ptr().addr() - text.as_ptr().addr());
    (text[..start].trim(), &text[start..])
}

fn read_number<T: FromStr>(name: &str, text: &str) -> Result<T, BenchError> {
    let refusal = |_| BenchError(format!("{name} needs a whole number, not '{}'", excerpt(text)));
    text.parse().map_err(refusal)
}

impl FromStr for Genfens {
    type Err = BenchError;

    fn from_str(arguments: &str) -> Result<Self, BenchError> {
        let (count, mut rest) = split_before_keyword(arguments);
        let count = read_number("the count", count)?;
        let mut request = Self {
            count,
            seed: 0,
            book: None,
            plies: None,
            margin: DEFAULT_MARGIN,
            owns_input: false,
        };
        while let Some(keyword) = KEYWORDS.into_iter().find(|word| rest.starts_with(word)) {
            let value;
            (value, rest) = split_before_keyword(&rest[keyword.len()..]);
            match keyword {
                "seed" => request.seed = read_number(keyword, value)?,
                "plies" => request.plies = Some(read_number(keyword, value)?),
                "margin" => request.margin = read_number(keyword, value)?,
                _ if value.is_empty() => {
                    return Err(BenchError("book needs a file or None".into()));
                }
                _ => request.book = (!value.eq_ignore_ascii_case("none")).then(|| value.into()),
            }
        }
        if request.plies > Some(MOST_PLIES) {
            return Err(BenchError(format!("plies runs from 0 to {MOST_PLIES}")));
        }
        Ok(request)
    }
}

impl Genfens {
    /// Lets the book `-` be standard input, which in a UCI session it cannot be.
    pub fn with_standard_input(self) -> Self {
        Self { owns_input: true, ..self }
    }

    /// Prints each opening as it is found. They depend on nothing but the request and the build.
    pub fn run(&self, stop: &AtomicBool, print: Print) -> Result<(), BenchError> {
        let mut rng = Rng::with_seed(self.seed);
        let (starts, usual_plies) = match &self.book {
            Some(path) if is_standard_input(path) && !self.owns_input => {
                return Err(BenchError("standard input is in use, and cannot be the book".into()));
            }
            Some(path) => (sample_book(path, &mut rng, print)?, PLIES_FROM_BOOK),
            None => (vec![Position::default()], PLIES_FROM_START),
        };
        let plies = self.plies.map_or(usual_plies, |plies| plies..=plies);
        let mut judge = small_engine().map_err(|error| BenchError(error.to_string()))?;
        let (mut found, mut failures) = (0, 0);
        while found < self.count && !stop.load(Relaxed) {
            let start = starts[rng.usize(..starts.len())];
            let opening = random_opening(start, plies.clone(), &mut rng);
            if self.is_playable(opening, &mut judge) {
                print(&format!("info string genfens {}", opening.fen()));
                (found, failures) = (found + 1, 0);
            } else if failures < MOST_FAILURES {
                failures += 1;
            } else {
                return Err(BenchError(format!(
                    "{MOST_FAILURES} openings in a row were over or beyond the margin of {} cp",
                    self.margin
                )));
            }
        }
        Ok(())
    }

    fn is_playable(&self, opening: Position, judge: &mut Engine) -> bool {
        let game = Game::new(opening);
        judge.new_game();
        game.outcome().is_none()
            && matches!(
                judge.search(&game, &Limits::nodes(JUDGING_NODES)).line.score,
                Score::Centipawns(score) if score.unsigned_abs() <= self.margin
            )
    }
}

/// An engine that is quick to clear, and that no level or book of the user's can sway.
fn small_engine() -> Result<Engine, Box<dyn std::error::Error>> {
    Ok(Engine::new(&[Setting::new("Hash", "1")?])?)
}

#[test]
fn a_request_takes_any_seed_and_a_path_with_spaces() {
    let text = "7 seed 18446744073709551615 book Books/my  seeds.epd margin 50 ";
    let book = Some("Books/my  seeds.epd".into());
    assert_eq!(
        text.parse::<Genfens>().unwrap(),
        Genfens { count: 7, seed: u64::MAX, book, plies: None, margin: 50, owns_input: false }
    );
    for (text, cause) in [
        ("", "the count needs a whole number, not ''"),
        ("1 seed -1", "seed needs a whole number, not '-1'"),
        ("1 seed 1 depth 8", "seed needs a whole number, not '1 depth 8'"),
        ("1 book", "book needs a file or None"),
        ("1 plies 201", "plies runs from 0 to 200"),
    ] {
        assert_eq!(text.parse::<Genfens>().unwrap_err().to_string(), cause);
    }
}
