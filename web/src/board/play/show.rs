//! The Play view's topics.

use std::time::Instant;

use reedswitch_book::Opening;
use reedswitch_chess::{Color, Game, Kind, Move, Piece, Position};
use reedswitch_engine::Line;
use reedswitch_session::{Ending, Mode, Record, Sides, Tally, words};
use serde_json::{Value, json};

use super::Play;
use crate::board::scene;

const MOST_LINES: usize = 4;
const LONGEST_LINE: usize = 10;

/// The latest news of the engine's search.
#[derive(Default)]
pub(super) struct Thoughts {
    position: Position,
    /// By rank.
    lines: Vec<Line>,
    /// The move being tried, and its place among the legal ones.
    trying: Option<(Move, usize)>,
}

impl Thoughts {
    pub(super) fn note(&mut self, position: &Position, line: Line) {
        if self.position != *position {
            *self = Self { position: *position, ..Self::default() };
        }
        // Each iteration begins with the best move of the last.
        self.trying = line.moves.first().map(|&mv| (mv, line.rank));
        match self.lines.get_mut(line.rank - 1) {
            Some(earlier) => *earlier = line,
            None => self.lines.extend(Some(line).filter(|line| line.rank <= MOST_LINES)),
        }
    }

    pub(super) fn note_trying(&mut self, position: &Position, mv: Move, number: usize) {
        self.trying = (self.position == *position).then_some((mv, number));
    }

    /// The rest of its line would give its plan away.
    pub(super) fn after_move(before: &Position, mut line: Line) -> Self {
        line.moves.clear();
        Self { position: *before, lines: vec![line], trying: None }
    }
}

/// The men that a side has taken, as FEN's letters, the least first.
fn captures(game: &Game, side: Color) -> String {
    let played = game.positions().iter().zip(game.moves());
    let own = played.filter(|(before, mv)| before.turn() == side && mv.is_some());
    let mut kinds: Vec<Kind> = own.filter_map(|(before, &mv)| before.victim(mv)).collect();
    kinds.sort_by_key(|&kind| kind as usize);
    kinds.into_iter().map(|kind| Piece { color: !side, kind }.letter()).collect()
}

/// A side's men in pawns, as players count them.
fn material(position: &Position, side: Color) -> usize {
    Kind::ALL.into_iter().map(|it| [1, 3, 3, 5, 9, 0][it] * position.pieces(side, it).len()).sum()
}

fn by_color(describe: impl Fn(Color) -> Value) -> Value {
    json!({ "white": describe(Color::White), "black": describe(Color::Black) })
}

pub(super) fn record(record: &Record) -> Value {
    let row = |tally: Tally| json!({ "level": tally.level, "results": tally.results });
    let table = |is_apart| record.tallies(is_apart).into_iter().map(row).collect::<Vec<_>>();
    let rating = record.rating();
    json!({
        "rating": rating.value.round(),
        "uncertainty": rating.uncertainty().round(),
        "ratedGames": rating.games,
        "unaided": table(false),
        "apart": table(true),
    })
}

impl Play {
    /// The start, and each move with those that can be replayed.
    pub(super) fn show_moves(&self) -> Value {
        let mut game = self.session.game().clone();
        let opening = Opening::of(&game).map(|opening| opening.to_string());
        self.session.moves_ahead().for_each(|mv| game.play_or_pass(mv));
        let positions = game.positions();
        let step =
            |(pair, &mv): (&[Position], _)| scene::step(&pair[0], mv, &pair[1], self.notation());
        let steps = positions.windows(2).zip(game.moves()).map(step);
        let frames: Vec<_> =
            [scene::frame(&positions[0], Move::NONE)].into_iter().chain(steps).collect();
        json!({ "frames": frames, "opening": opening })
    }

    /// Whether the game is a usual one in which the person has yet to move.
    pub(super) fn is_fresh(&self) -> bool {
        let (session, game) = (&self.session, self.session.game());
        game.positions()[0] == Position::default()
            && game.moves().len() <= usize::from(session.sides() == Sides::One(Color::White))
            && session.moves_ahead().len() == 0
            && session.ending().is_none()
    }

    pub(super) fn show_game(&self) -> Value {
        let (session, position) = (&self.session, self.session.position());
        let (is_live, is_engine_to_move) =
            (session.ending().is_none(), session.is_engine_to_move());
        let is_waiting = is_live && is_engine_to_move && session.sides().person().is_some();
        let player = |side| {
            json!({
                "isComputer": session.sides().has(side),
                "captures": captures(session.game(), side),
                "lead": material(position, side).saturating_sub(material(position, !side)),
            })
        };
        // A level keeps its own name only if no rating counts at it.
        let is_rated = !session.level_text().starts_with('B');
        let rating = session.options().elo_limit().filter(|_| is_rated);
        let ending =
            |it: Ending| json!({ "text": it.to_string(), "result": it.result().to_string() });
        json!({
            "plies": session.game().moves().len(),
            "isFresh": self.is_fresh(),
            "turn": scene::color(position.turn()),
            "legal": (is_live && !is_engine_to_move).then(|| scene::legal_moves(position)),
            "premoves": is_waiting.then(|| scene::premoves(position)),
            "players": by_color(player),
            "computer": session.sides().to_string(),
            "ending": session.ending().map(ending),
            "isThinking": is_live && is_engine_to_move,
            "isPaused": session.mode() == Mode::Paused,
            "offersDraw": session.offers_draw(),
            "level": session.level_text(),
            "strength": rating.map_or_else(|| session.level_text(), |elo| elo.to_string()),
            "levelInWords": session.describe_level(),
            "clock": session.clock().to_string(),
            "practice": session.practised().map(|routes| routes.opening().name.clone()),
        })
    }

    /// In milliseconds, as they read now. The page runs them on.
    pub(super) fn show_clocks(&self, now: Instant) -> Value {
        by_color(|side| {
            let dial = self.session.dial(side, now);
            json!({
                "time": dial.left().unwrap_or(dial.used).as_millis() as u64,
                "countsDown": dial.limit.is_some(),
                "isRunning": self.session.this_move(side, now).is_some(),
                "movesToGo": self.session.moves_to_control(side, now),
            })
        })
    }

    pub(super) fn show_thoughts(&self) -> Value {
        let Thoughts { position, lines, trying } = &self.thoughts;
        let (preferences, notation) = (self.session.preferences(), self.notation());
        let best = lines.first().filter(|it| it.depth > 0 && self.session.shows_search());
        let Some(best) = best else { return Value::Null };
        let describe = |line: &Line| {
            let moves = &line.moves[..line.moves.len().min(LONGEST_LINE)];
            json!({
                "score": words::score(line.score, preferences.get("score") == "hex"),
                "wdl": self.options().show_wdl().then(|| line.score.wdl(position)),
                "moves": words::spell_line(position, moves, notation),
            })
        };
        let trying = trying.filter(|_| self.session.is_thinking()).map(|(mv, number)| {
            format!(
                "{} ({number} of {})",
                words::spell(position, mv, notation),
                position.count_moves()
            )
        });
        let shown = lines.iter().filter(|_| self.session.shows_score());
        json!({
            "depth": best.depth,
            "nodes": lines.iter().map(|line| line.nodes).max(),
            "stage": words::stage(position),
            "trying": trying,
            "lines": shown.map(describe).collect::<Vec<_>>(),
        })
    }
}
