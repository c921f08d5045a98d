//! Reading the arguments of `position`, `go` and `setoption`.
//!
//! `vampirc-uci` 0.11 cannot be trusted with these: it panics on `depth 256`, drops `ponder` and
//! `movetime` when clocks follow, cuts move lists short in silence and rejects four-field and
//! Shredder FENs.

use std::time::Duration;

use reedswitch_chess::{Color, Game, Position, excerpt};
use reedswitch_engine::{Clock, Limits, Setting, read_integer};

/// Longer times are cut to this, about thirty years, so that no sum of them overflows.
const LONGEST_MILLISECONDS: i64 = 1 << 40;
const GO_NUMBERS: [&str; 10] =
    ["wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime", "perft"];
const GO_WORDS: [&str; 3] = ["searchmoves", "ponder", "infinite"];

/// Splits a text round the first of its words that is wanted: before, the word, after.
pub(super) fn split_at_word(
    text: &str,
    is_wanted: impl Fn(&str) -> bool,
) -> Option<(&str, &str, &str)> {
    let word = text.split_whitespace().find(|word| is_wanted(word))?;
    let start = word.as_ptr().addr() - text.as_ptr().addr();
    Some((text[..start].trim(), word, text[start + word.len()..].trim()))
}

fn split_at_keyword<'a>(text: &'a str, keyword: &str) -> Option<(&'a str, &'a str)> {
    split_at_word(text, |word| word.eq_ignore_ascii_case(keyword))
        .map(|(before, _, after)| (before, after))
}

pub(super) fn setoption(arguments: &str) -> Result<Setting, String> {
    let (_, rest) =
        split_at_keyword(arguments, "name").ok_or("setoption needs 'name NAME value VALUE'")?;
    let (name, value) = split_at_keyword(rest, "value").unwrap_or((rest, ""));
    Setting::new(name, value).map_err(|error| error.to_string())
}

/// The game, and what had to be left out of its FEN.
pub(super) fn position(arguments: &str, chess960: bool) -> Result<(Game, Option<String>), String> {
    let (start, moves) = split_at_keyword(arguments, "moves").unwrap_or((arguments, ""));
    let (start, warning) = match split_at_keyword(start, "fen") {
        Some((_, fen)) => {
            Position::read_fen(fen, chess960).map_err(|error| format!("bad FEN: {error}"))?
        }
        None if start.eq_ignore_ascii_case("startpos") => (Position::default(), None),
        None => {
            return Err(format!(
                "position needs 'startpos' or 'fen FEN', not '{}'",
                excerpt(start)
            ));
        }
    };
    let mut game = Game::new(start);
    for (number, text) in (1..).zip(moves.split_whitespace()) {
        if text != "0000" {
            let mv = game.position().parse_uci(text);
            game.play(mv.map_err(|error| format!("move {number} of the list: {error}"))?);
        } else if !game.pass() {
            return Err(format!("move {number} of the list: a side in check cannot pass"));
        }
    }
    Ok((game, warning))
}

/// What a `go` asks for.
#[derive(Debug, Default)]
pub(super) struct Go {
    pub(super) limits: Limits,
    pub(super) perft: Option<u32>,
    /// The parts that made no sense and were left out.
    pub(super) complaints: Vec<String>,
}

pub(super) fn go(arguments: &str, position: &Position) -> Go {
    let is_keyword = |word: &&str| GO_NUMBERS.contains(word) || GO_WORDS.contains(word);
    let mut go = Go::default();
    let mut numbers = [None; GO_NUMBERS.len()];
    let mut words = arguments.split_whitespace().peekable();
    while let Some(word) = words.next() {
        if let Some(index) = GO_NUMBERS.iter().position(|&keyword| keyword == word) {
            let text = words.next_if(|next| !is_keyword(next)).unwrap_or_default();
            numbers[index] = read_integer(text.split_once('.').map_or(text, |(whole, _)| whole));
            if numbers[index].is_none() {
                go.complaints.push(format!("{word} needs a number, not '{}'", excerpt(text)));
            }
        } else if word == "searchmoves" {
            while let Some(text) = words.next_if(|next| !is_keyword(next)) {
                match position.parse_uci(text) {
                    Ok(mv) => go.limits.search_moves.push(mv),
                    Err(error) => go.complaints.push(format!("searchmoves: {error}")),
                }
            }
        } else if word == "ponder" {
            go.limits.ponder = true;
        } else if word == "infinite" {
            go.limits.infinite = true;
        } else {
            go.complaints.push(format!("go has no '{}'", excerpt(word)));
        }
    }

    let [wtime, btime, winc, binc, moves_to_go, depth, nodes, mate, move_time, perft] = numbers;
    let time = |millis: i64| Duration::from_millis(millis.clamp(0, LONGEST_MILLISECONDS) as u64);
    let count = |number: i64| number.clamp(0, u32::MAX.into()) as u32;
    let (ours, theirs, increment) = match position.turn() {
        Color::White => (wtime, btime, winc),
        Color::Black => (btime, wtime, binc),
    };
    // With only the opponent's clock given, a timed search is still nearer the intent than none.
    go.limits.clock = ours.or(theirs).map(|remaining| Clock {
        remaining: time(remaining),
        increment: time(increment.unwrap_or(0)),
        moves_to_go: moves_to_go.map(count).filter(|&moves| moves > 0),
    });
    go.limits.move_time = move_time.map(time);
    go.limits.depth = depth.map(count);
    go.limits.nodes = nodes.map(|nodes| nodes.max(0) as u64);
    go.limits.mate = mate.map(|moves| count(moves).max(1));
    go.perft = perft.map(count);
    go
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_limit_of_one_go_is_kept() {
        let text = "ponder movetime 50 depth 256 wtime -5 btime 9 winc 20 movestogo 300 \
                    searchmoves e2e4 0000 d2d4 nodes 99999999999999999999 mate x";
        let Go { limits, complaints, .. } = go(text, &Position::default());
        let increment = Duration::from_millis(20);
        assert_eq!(
            limits.clock,
            Some(Clock { remaining: Duration::ZERO, increment, moves_to_go: Some(300) })
        );
        assert_eq!(limits.move_time, Some(Duration::from_millis(50)));
        assert_eq!(
            (limits.depth, limits.nodes, limits.mate),
            (Some(256), Some(i64::MAX as u64), None)
        );
        assert_eq!((limits.ponder, limits.search_moves.len()), (true, 2));
        assert_eq!(
            complaints,
            ["searchmoves: '0000' is not a move", "mate needs a number, not 'x'"]
        );
    }

    #[test]
    fn a_path_keeps_its_spaces_and_keywords() {
        let setting = setoption("name debug  LOG file value C:\\my  name value\\日志.txt").unwrap();
        assert_eq!(setting.to_string(), "Debug Log File=C:\\my  name value\\日志.txt");
    }
}
