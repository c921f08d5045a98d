//! Positions and moves as the page takes them. It knows no rules, so it is told what is legal.

use reedswitch_chess::{Bitboard, Color, GameTree, Kind, Move, Position, Wing, attacks};
use reedswitch_engine::Score;
use reedswitch_session::words;
use serde_json::{Value, json};

use super::Answer;

pub(super) fn color(color: Color) -> &'static str {
    ["white", "black"][color]
}

/// A position, and the move that led to it.
pub(super) fn frame(position: &Position, mv: Move) -> Value {
    json!({
        "fen": position.fen(),
        "last": mv.is_some().then(|| squares(mv)),
        "check": position.in_check().then(|| position.king(position.turn()).to_string()),
    })
}

/// The same, with the move as it is written.
pub(super) fn step(before: &Position, mv: Move, after: &Position, notation: &str) -> Value {
    let mut step = frame(after, mv);
    step["san"] = words::spell(before, mv, notation).into();
    step["ply"] = before.ply().into();
    step
}

/// Where the mover stands before and after.
pub(super) fn squares(mv: Move) -> [String; 2] {
    let to = mv.castling().map_or(mv.to(), |wing| wing.king_target(mv.from()));
    [mv.from(), to].map(|square| square.to_string())
}

/// Castling is king-takes-rook, which is one move in Chess960 too.
pub(super) fn legal_moves(position: &Position) -> Vec<String> {
    position.legal_moves().into_iter().map(|mv| mv.uci(true)).collect()
}

/// The moves that the side not to move could have after some reply.
pub(super) fn premoves(position: &Position) -> Vec<String> {
    let (side, mut moves) = (!position.turn(), Vec::new());
    for kind in Kind::ALL {
        for from in position.pieces(side, kind) {
            let mut reach = attacks::of(side, kind, from, Bitboard::EMPTY);
            if kind == Kind::Pawn {
                let step = from.bit().forward(side);
                reach |= step | (step & Bitboard::rank(side, 2)).forward(side);
            } else if kind == Kind::King {
                let rooks = Wing::ALL.map(|wing| position.castling_rook(side, wing));
                reach = rooks.into_iter().flatten().fold(reach, |all, rook| all | rook.bit());
            }
            moves.extend(reach.into_iter().map(|to| format!("{from}{to}")));
        }
    }
    moves
}

/// A move that was clicked or typed, perhaps with its number.
pub(super) fn read_move(position: &Position, text: &str) -> Answer<Move> {
    let numbered = text.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('.');
    let bare = numbered.map_or(text, |rest| rest.trim_start_matches('.')).replace(' ', "");
    let mv = position.parse_uci(&bare).or_else(|_| position.parse_move(&bare));
    mv.map_err(|error| format!("{error}."))
}

/// Another page, or the computer, may have moved since the person saw the board.
pub(super) fn require_unchanged(position: &Position, fen: &str) -> Answer {
    if position.fen() == fen { Ok(()) } else { Err("The position has changed.".to_owned()) }
}

pub(super) fn for_white(score: Score, turn: Color) -> Score {
    match score {
        Score::Centipawns(value) => Score::Centipawns(value * turn.sign()),
        Score::Mate(moves) => Score::Mate(moves * turn.sign()),
    }
}

/// The book's moves, each with its share in percent: 0 for one that is known but never chosen.
pub(super) fn book(position: &Position, moves: &[(Move, u32)], notation: &str) -> Vec<Value> {
    let total = moves.iter().map(|&(_, weight)| f64::from(weight)).sum::<f64>().max(1.0);
    let describe = |&(mv, weight): &(Move, u32)| {
        let share = (100.0 * f64::from(weight) / total).round().max(weight.min(1).into());
        json!({ "uci": mv.uci(true), "san": words::spell(position, mv, notation), "share": share })
    };
    moves.iter().map(describe).collect()
}

/// `Réti – Tartakower, Vienna, 1910, 1-0`, of as much as the tags tell.
pub(super) fn title<'a>(tag: impl Fn(&'static str) -> Option<&'a str>) -> String {
    let known =
        |name| tag(name).filter(|value| !value.trim_matches(['?', '.', '*', ' ']).is_empty());
    let players = [known("White"), known("Black")].into_iter().flatten().collect::<Vec<_>>();
    let date = known("Date").map(|date| date.trim_end_matches(['?', '.']));
    let players = Some(players.join(" – ")).filter(|players| !players.is_empty());
    let parts = [players.as_deref(), known("Event"), date, known("Result")];
    parts.into_iter().flatten().map(reedswitch_chess::excerpt).collect::<Vec<_>>().join(", ")
}

pub(super) fn title_of(tree: &GameTree) -> String {
    title(|name| tree.tag(name))
}

/// A cause as a sentence of its own.
pub(super) fn sentence(cause: impl std::fmt::Display) -> String {
    let cause = cause.to_string();
    let mut letters = cause.trim_end_matches('.').chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).chain(['.']).collect()
}
