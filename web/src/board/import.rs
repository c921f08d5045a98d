//! Reading what was pasted or uploaded.

use std::io::Read;

use reedswitch_base::Input;
use reedswitch_chess::{EpdReader, GameTree, GameTrees, PgnReader, Position, TextLines, is_pgn};
use reedswitch_mate::{Reader, Stipulation};

use super::request::View;
use super::solve::Collection;
use super::{Answer, scene};

const LARGEST_UNPACKED: u64 = 128 << 20;
/// The games of a file that are listed. The others can be chosen by number.
const MOST_TITLES: usize = 2000;
/// The longest legal game has 17,697.
const MOST_MOVES: usize = 50_000;

/// Something for a view to open.
pub(super) enum Matter {
    /// With a warning if it had to be corrected.
    Position(Box<Position>, Option<String>),
    Game(Box<GameTree>),
    Problems(Box<Collection>),
}

pub(super) enum Found {
    One(Matter),
    /// The person has to choose.
    Several {
        titles: Vec<String>,
        count: usize,
    },
}

/// Game or position `number` of a file, counted from 1, or else the only one.
pub(super) fn read(bytes: Vec<u8>, view: View, number: Option<usize>) -> Answer<Found> {
    let bytes = unpack(bytes)?;
    let head = head(&bytes);
    if head.trim_start().starts_with("http") {
        return Err(
            "That is a link, and the board fetches nothing. Paste its PGN or FEN.".to_owned()
        );
    }
    if view == View::Solve || has_problems(&head) || view != View::Analyse && has_puzzles(&head) {
        return Ok(Found::One(Matter::Problems(Box::new(Collection::read(&bytes)?))));
    }
    let has_positions = has_positions(&head);
    if number.is_none() {
        let (titles, count) =
            if has_positions { list_positions(&bytes) } else { list_games(&bytes) };
        if count > 1 {
            return Ok(Found::Several { titles, count });
        }
    }
    let skip = number.unwrap_or(1).checked_sub(1).ok_or("Games are counted from 1.")?;
    if has_positions { position(&bytes, skip) } else { game(&bytes, skip) }.map(Found::One)
}

fn unpack(bytes: Vec<u8>) -> Answer<Vec<u8>> {
    let mut unpacked = Vec::new();
    Input::of_bytes(bytes, &["pgn", "epd"])
        .and_then(|input| input.take(LARGEST_UNPACKED + 1).read_to_end(&mut unpacked))
        .map_err(|error| format!("The file cannot be read: {error}."))?;
    if unpacked.len() as u64 > LARGEST_UNPACKED {
        return Err(format!("Unpacked, the file is larger than {} MiB.", LARGEST_UNPACKED >> 20));
    }
    Ok(unpacked)
}

/// The first lines, by which the kind of a file is told.
fn head(bytes: &[u8]) -> String {
    let (mut lines, mut head) = (TextLines::new(&bytes[..bytes.len().min(4096)]), String::new());
    while let Some(Ok(line)) = lines.next_line() {
        head.extend([line.text, "\n"]);
    }
    head
}

/// Popeye's language, a list of pieces, or a position with a stipulation after it.
fn has_problems(head: &str) -> bool {
    let is_problem = |line: &str| {
        let is_stipulated = line.split(' ').any(|it| it.parse::<Stipulation>().is_ok());
        Reader::is_position(line) && (is_stipulated || !line.contains('/'))
    };
    Reader::is_popeye(head) || head.trim_start().lines().next().is_some_and(is_problem)
}

/// EPD that asks for a best move or a mate.
fn has_puzzles(head: &str) -> bool {
    let first = EpdReader::new(head.as_bytes()).next().filter(|_| has_positions(head));
    first
        .and_then(Result::ok)
        .is_some_and(|epd| ["bm", "dm"].iter().any(|it| epd.text(it).is_some()))
}

/// Whether a line begins with ranks, in a file that has no tags but `FEN`.
fn has_positions(head: &str) -> bool {
    // A drawn result has two strokes.
    let is_ranks = |word: &str| word.matches('/').count() > 2;
    let mut first_words = head.lines().filter_map(|line| line.split_whitespace().next());
    first_words.any(is_ranks) && !is_pgn(head.as_bytes())
}

fn list(titles: impl Iterator<Item = String>) -> (Vec<String>, usize) {
    let mut titles = titles.fuse();
    let listed: Vec<String> = titles.by_ref().take(MOST_TITLES).collect();
    let count = listed.len() + titles.count();
    (listed, count)
}

fn list_positions(bytes: &[u8]) -> (Vec<String>, usize) {
    list(EpdReader::new(bytes).map(|epd| match epd {
        Ok(epd) => epd.text("id").unwrap_or_else(|| epd.position.epd()),
        Err(error) => scene::sentence(error),
    }))
}

fn list_games(bytes: &[u8]) -> (Vec<String>, usize) {
    let mut games = PgnReader::new(bytes);
    list(std::iter::from_fn(|| {
        let text = games.next_text()?;
        Some(text.map_or_else(scene::sentence, |text| scene::title(|name| text.tag(name))))
    }))
}

fn position(bytes: &[u8], skip: usize) -> Answer<Matter> {
    let epd = EpdReader::new(bytes).nth(skip).ok_or("The file has no such position.")?;
    let epd = epd.map_err(|error| format!("The position cannot be read: {}.", error.cause))?;
    Ok(Matter::Position(Box::new(epd.position), epd.warning().map(scene::sentence)))
}

pub(super) fn game(bytes: &[u8], skip: usize) -> Answer<Matter> {
    let mut games = GameTrees::new(bytes);
    let missing = if skip == 0 {
        "There is no game or position in it."
    } else {
        "The file has no such game."
    };
    for _ in 0..skip {
        drop(games.skip_game().ok_or(missing)?);
    }
    let tree = games.next().ok_or(missing)?;
    let tree = tree.map_err(|error| format!("The game cannot be read: {error}."))?;
    if tree.nodes().count() > MOST_MOVES {
        return Err(format!("With its variations, the game has over {MOST_MOVES} moves."));
    }
    Ok(Matter::Game(Box::new(tree)))
}

#[test]
fn what_is_pasted_is_told_by_its_contents() {
    let kind = |text: &str, view| match read(text.into(), view, None) {
        Ok(Found::One(Matter::Position(..))) => "position".to_owned(),
        Ok(Found::One(Matter::Game(_))) => "game".to_owned(),
        Ok(Found::One(Matter::Problems(_))) => "problems".to_owned(),
        Ok(Found::Several { count, .. }) => format!("one of {count}"),
        Err(cause) => cause,
    };
    for (text, view, expected) in [
        ("POS 0 1", View::Play, "position"),
        ("POS\r\nPOS\r\n", View::Play, "one of 2"),
        ("POS", View::Solve, "problems"),
        ("POS h#2", View::Analyse, "problems"),
        ("POS bm Ra8#;", View::Play, "problems"),
        ("POS bm Ra8#;", View::Analyse, "position"),
        ("White Kg4 Rb4 Black Ka3", View::Play, "problems"),
        ("[FEN \"POS 0 1\"]\n\n1. Ra8# 1-0", View::Play, "game"),
        ("1. e4 e5 1/2-1/2", View::Review, "game"),
        ("1. e4 *\n\n1. d4 *", View::Review, "one of 2"),
        ("https://example.org/a/game", View::Play, "That is a link"),
        ("", View::Play, "There is no game"),
    ] {
        let found = kind(&text.replace("POS", "6k1/5ppp/8/8/8/8/8/R5K1 w - -"), view);
        assert!(found.starts_with(expected), "{text}: {found}");
    }
}
