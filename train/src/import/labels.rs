//! From a match runner's game, with comments such as `{+0.25/12 0.1s}`, to training records.

use std::fmt;

use reedswitch_chess::{Color, GameResult, Outcome, Pgn, Position};
use reedswitch_engine::WinModel;

use crate::games::Record;

const LONGEST_GAME: usize = 17_697;
/// The search's value of a mate on the board.
const MATE: i16 = 32_000;
/// The value of a win whose length is unknown.
const WON: i16 = 31_000;
/// A score of this many pawns is a tablebase's verdict and not an evaluation.
const WON_PAWNS: f64 = 100.0;

/// Why a game gives no labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Skip {
    OtherEngine,
    /// It has no result, or one that the clock or a crash decided.
    Unfinished,
    Unscored,
    Duplicate,
    Unreadable,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::OtherEngine => "of other engines",
            Self::Unfinished => "not played out",
            Self::Unscored => "without scores",
            Self::Duplicate => "already there",
            Self::Unreadable => "unreadable",
        })
    }
}

/// A record for each run of scored moves: as a rule one, from the end of the book on.
pub(crate) fn records<'a>(
    pgn: &Pgn,
    remarks: impl Iterator<Item = &'a str>,
) -> Result<Vec<Record>, Skip> {
    let (positions, moves) = (pgn.game.positions(), pgn.game.moves());
    if !Color::ALL.into_iter().all(|color| is_reedswitch(pgn, color)) {
        return Err(Skip::OtherEngine);
    }
    if moves.len() > LONGEST_GAME || !moves.iter().all(|mv| mv.is_some()) {
        return Err(Skip::Unreadable);
    }
    let plies: Vec<_> = (positions.iter().zip(moves).zip(remarks))
        .map(|((position, &mv), remark)| (position, mv, read_value(remark, position)))
        .collect();
    let last_scored = plies.iter().rev().find_map(|&(position, _, value)| Some((position, value?)));
    let (position, value) = last_scored.ok_or(Skip::Unscored)?;
    let white_half_points = white_half_points(pgn, i32::from(value) * position.turn().sign())
        .ok_or(Skip::Unfinished)?;
    let runs = plies.split(|(_, _, value)| value.is_none()).filter_map(|run| {
        let moves = run.iter().filter_map(|&(_, mv, value)| Some((mv, value?))).collect();
        Some(Record { start: *run.first()?.0, moves, white_half_points })
    });
    Ok(runs.collect())
}

/// fastchess also records what each engine calls itself, which counts for more than a nickname.
fn is_reedswitch(pgn: &Pgn, color: Color) -> bool {
    let name = pgn.tag(&format!("Engine{color}Name")).or_else(|| pgn.tag(&color.to_string()));
    name.is_some_and(|name| name.trim().to_ascii_lowercase().starts_with("reedswitch"))
}

/// None unless the play decided the game. OpenBench drops the `Termination` tag, so a forfeit
/// shows only as a win that the last value, here for White, does not bear out.
fn white_half_points(pgn: &Pgn, last_value: i32) -> Option<u8> {
    let termination = pgn.tag("Termination").unwrap_or("normal").to_ascii_lowercase();
    let is_mate = pgn.game.outcome() == Some(Outcome::Checkmate);
    match pgn.result {
        _ if !matches!(termination.as_str(), "normal" | "adjudication") => None,
        GameResult::Draw if !is_mate => Some(1),
        GameResult::Win(winner) => {
            let lead = f64::from(last_value * winner.sign());
            let is_earned = if is_mate {
                pgn.game.position().turn() != winner
            } else {
                lead >= units_per_pawn(pgn.game.position())
            };
            is_earned.then_some([2, 0][winner])
        }
        _ => None,
    }
}

/// The search's value of a displayed +1.00, which is the one that wins half its games.
fn units_per_pawn(position: &Position) -> f64 {
    let [bare, full] = WinModel::FITTED.midpoint;
    bare + (full - bare) * WinModel::fullness(position)
}

/// Reads `SCORE/DEPTH` for the side that moves: in pawns, or `+M3` for a mate in three plies.
fn read_value(remark: &str, position: &Position) -> Option<i16> {
    let (score, depth) = remark.trim_end_matches(',').split_once('/')?;
    depth.parse::<u32>().ok().filter(|&depth| depth > 0)?;
    let (sign, size) = match score.strip_prefix('-') {
        Some(size) => (-1, size),
        None => (1, score.strip_prefix('+').unwrap_or(score)),
    };
    if let Some(plies) = size.strip_prefix('M') {
        return Some(sign * (MATE - plies.parse::<u16>().ok()?.min((MATE - WON) as u16) as i16));
    }
    // The point tells a score from a remark such as `1/2`.
    let pawns = size.parse::<f64>().ok().filter(|&pawns| pawns >= 0.0 && size.contains('.'))?;
    let value = if pawns < WON_PAWNS { pawns * units_per_pawn(position) } else { WON.into() };
    Some(sign * value.round().min(WON.into()) as i16)
}

#[cfg(test)]
mod tests {
    use reedswitch_chess::{Game, PgnReader};
    use reedswitch_engine::{Engine, Limits};

    use super::*;

    const OURS: &str = "[White \"Reedswitch-dev\"]\n[Black \"reedswitch 0.1.0\"]\n";

    fn label(text: &str) -> Result<Vec<Record>, Skip> {
        let game = PgnReader::new(text.as_bytes()).with_remarks().next_text().unwrap().unwrap();
        records(&game.parse().unwrap(), game.remarks())
    }

    #[test]
    fn a_displayed_score_gives_back_the_searchs_value() {
        for fen in [
            "rnbqkb1r/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -",
            "rnbqkb1r/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq -",
            "4k3/pp3r2/8/8/8/8/PPPP1R2/4K3 b",
        ] {
            let game = Game::new(Position::from_fen(fen).unwrap());
            let decision = Engine::new(&[]).unwrap().search(&game, &Limits::depth(3));
            let value = read_value(&format!("{}/3", decision.line.score), game.position()).unwrap();
            let rounding = (units_per_pawn(game.position()) / 200.0).ceil() as i16;
            assert!(decision.value.abs() > 20 * rounding, "{fen}");
            assert!((value - decision.value).abs() <= rounding, "{value} {decision:?}");
        }
    }

    #[test]
    fn the_book_is_left_out_and_a_move_without_a_score_parts_the_game() {
        let moves = "1. f3 {book} e5 {0.00/5 0.1s, n=9} 2. a3 {unknown} a6 {\n+0.00/7}\n\
                     3. g4 {-M2/9, line=x} (3. e4 {+9.00/9}) Qh4# {+M1/2 0s, Black mates} 0-1";
        let runs = label(&format!("{OURS}{moves}")).unwrap();
        let values = |run: &Record| run.moves.iter().map(|ply| ply.1).collect::<Vec<_>>();
        assert_eq!(runs.iter().map(values).collect::<Vec<_>>(), [&[0][..], &[0, -31_998, 31_999]]);
        assert_eq!((runs[0].start.ply(), runs[1].start.ply()), (1, 3));
        assert!(runs.iter().all(|run| run.white_half_points == 0));
    }

    #[test]
    fn only_our_own_finished_games_are_labels() {
        let won = "e4 {+5.00/9} e5 {-5.00/9} 1-0";
        let renamed = "[White \"a\"][Black \"b\"]\
                       [EngineWhiteName \"Reedswitch 0.1.0\"][EngineBlackName \"Reedswitch 0.2\"]";
        assert_eq!(label(&format!("{renamed}{won}")).unwrap()[0].white_half_points, 2);
        for (text, reason) in [
            (format!("[White \"Reedswitch\"][Black \"Other\"]{won}"), Skip::OtherEngine),
            (format!("{OURS}[EngineBlackName \"Other 2\"]{won}"), Skip::OtherEngine),
            (won.to_owned(), Skip::OtherEngine),
            (format!("{OURS}[Termination \"time forfeit\"]{won}"), Skip::Unfinished),
            (format!("{OURS}e4 {{+0.20/9}} e5 {{-0.20/9}} 1-0"), Skip::Unfinished),
            (format!("{OURS}e4 {{+5.00/9}} e5 {{-5.00/9}} 0-1"), Skip::Unfinished),
            (format!("{OURS}e4 {{+5.00/9}} *"), Skip::Unfinished),
            (format!("{OURS}e4 {{1/2}} e5 {{0.00/0 0s}} d4 1/2-1/2"), Skip::Unscored),
            (format!("{OURS}e4 {{0.00/9}} -- {{0.00/9}} 1/2-1/2"), Skip::Unreadable),
        ] {
            assert_eq!(label(&text), Err(reason), "{text}");
        }
    }
}
