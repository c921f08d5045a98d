//! Moves, scores and times as a person reads them.

use std::time::Duration;

use reedswitch_chess::{Color, Kind, Move, Position};
use reedswitch_engine::{Clock, Score, TimeControl};

const OUTLINED: [char; 6] = ['♙', '♘', '♗', '♖', '♕', '♔'];
/// With no more than this in officers on the board, in centipawns, it is an endgame.
const ENDGAME_MATERIAL: i32 = 2700;

/// A move in the notation of this name: `san`, `long` or `figurine`.
pub fn spell(position: &Position, mv: Move, notation: &str) -> String {
    let san = position.san(mv);
    match notation {
        "long" if mv.is_some() && mv.castling().is_none() => {
            let piece = san.chars().take(1).filter(char::is_ascii_uppercase).collect::<String>();
            let target = san.rfind(&mv.to().to_string()).unwrap_or(0);
            let sign = if mv.is_capture() { 'x' } else { '-' };
            format!("{piece}{}{sign}{}", mv.from(), &san[target..])
        }
        "figurine" => {
            let figurine = |c: char| Kind::from_letter(c).filter(|_| c.is_ascii_uppercase());
            san.chars().map(|c| figurine(c).map_or(c, |kind| OUTLINED[kind])).collect()
        }
        _ => san,
    }
}

/// A line with its move numbers: `12...Nf6 13.e5`.
pub fn spell_line(start: &Position, moves: &[Move], notation: &str) -> String {
    let (mut position, mut words) = (*start, Vec::new());
    for &mv in moves {
        let number = match position.turn() {
            Color::White => format!("{}.", position.fullmove_number()),
            Color::Black if words.is_empty() => format!("{}...", position.fullmove_number()),
            Color::Black => String::new(),
        };
        words.push(number + &spell(&position, mv, notation));
        position =
            if mv.is_some() { position.play(mv) } else { position.pass().unwrap_or(position) };
    }
    words.join(" ")
}

/// A move for the voice, which would read a bare `a` as the article.
pub fn speak(position: &Position, mv: Move) -> String {
    if let Some(wing) = mv.castling() {
        return format!("Castles {} side", ["king", "queen"][wing]);
    }
    let [from, to] = [mv.from(), mv.to()].map(|square| square.to_string().to_uppercase());
    let action = position.victim(mv).map_or("to".to_owned(), |victim| format!("takes {victim} on"));
    let promotion = mv.promotion().map(|kind| format!(", promotes to {kind}"));
    format!("{} from {from} {action} {to}{}", position.mover(mv), promotion.unwrap_or_default())
}

/// In hex, as on the Elite, a pawn is 0100 and a mate is 7FFF less its length.
pub fn score(score: Score, is_hex: bool) -> String {
    const PAWN: i32 = 0x100;
    const MATE: i32 = 0x7FFF;
    const BELOW_ANY_MATE: i32 = 0x7EFF;
    let (is_bad, size) = match score {
        _ if !is_hex => return score.to_string(),
        Score::Centipawns(value) => (value < 0, (value.abs() * PAWN / 100).min(BELOW_ANY_MATE)),
        Score::Mate(moves) => (moves <= 0, MATE - moves.abs()),
    };
    format!("{}{size:04X}", if is_bad { '-' } else { '+' })
}

/// `opening`, `middlegame` or `endgame`.
pub fn stage(position: &Position) -> &'static str {
    /// The opening is taken to last this many moves, unless the pieces come off sooner.
    const OPENING_MOVES: u32 = 10;
    let officers = [Kind::Knight, Kind::Bishop, Kind::Rook, Kind::Queen].into_iter();
    let material: i32 = officers.map(|kind| kind.value() * position.kind(kind).len() as i32).sum();
    match position.fullmove_number() {
        _ if material <= ENDGAME_MATERIAL => "endgame",
        ..=OPENING_MOVES => "opening",
        _ => "middlegame",
    }
}

/// `4:05` or `1:04:05`.
pub fn time(time: Duration) -> String {
    let seconds = time.as_secs();
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// `40 moves in 1:30:00 + 30 s a move, then 30:00 + 30 s a move`.
pub fn time_control(control: &TimeControl) -> String {
    let period = |clock: &Clock| {
        let moves = clock.moves_to_go.map(|moves| count(moves as usize, "move") + " in ");
        let increment = Some(clock.increment.as_secs_f64()).filter(|&seconds| seconds > 0.0);
        let increment = increment.map(|seconds| format!(" + {seconds} s a move"));
        [moves, Some(time(clock.remaining)), increment].into_iter().flatten().collect()
    };
    control.periods().iter().map(period).collect::<Vec<String>>().join(", then ")
}

/// A judged move, with nothing that gives a better one away: `12...Nf6?? loses the rook.`
#[cfg(feature = "review")]
pub fn verdict(judged: &reedswitch_review::MoveReview, notation: &str) -> String {
    use reedswitch_review::Verdict;
    let mv = spell_line(&judged.position, &[judged.mv], notation);
    match (judged.verdict.filter(|&it| it != Verdict::OnlyMove), judged.reason) {
        (None, _) if judged.best.mv() == Some(judged.mv) => format!("{mv} is the best move."),
        (None, _) => format!("{mv} is a good move."),
        (Some(fault), Some(reason)) => format!("{mv}{} {reason}.", fault.sign()),
        (Some(fault), None) => {
            let [before, after] = [&judged.best, &judged.played].map(|it| it.score);
            format!("{mv}{} takes the score from {before} to {after}.", fault.sign())
        }
    }
}

/// `1 move`, `2 moves` or `2 inaccuracies`.
pub fn count(number: usize, thing: &str) -> String {
    match thing.strip_suffix("cy") {
        _ if number == 1 => format!("1 {thing}"),
        Some(stem) => format!("{number} {stem}cies"),
        None => format!("{number} {thing}s"),
    }
}

#[test]
fn a_move_is_spelt_in_each_notation() {
    let position = Position::from_fen("1n2k3/P7/8/8/8/8/8/1N2K2R w K").unwrap();
    let spelt = |text, notation| spell(&position, position.parse_move(text).unwrap(), notation);
    assert_eq!(["axb8", "Nc3", "O-O"].map(|mv| spelt(mv, "long")), ["a7xb8=Q+", "Nb1-c3", "O-O"]);
    assert_eq!(["axb8=B", "Nc3"].map(|mv| spelt(mv, "figurine")), ["axb8=♗", "♘c3"]);
}

#[test]
fn a_pawn_is_a_hundred_in_hex() {
    let scores = [Score::Centipawns(100), Score::Centipawns(-350), Score::Mate(2)];
    assert_eq!(scores.map(|value| score(value, true)), ["+0100", "-0380", "+7FFD"]);
}
