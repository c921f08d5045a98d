//! `--json`: a line for each game.

use reedswitch_chess::Color;
use reedswitch_engine::Score;
use reedswitch_review::{MoveReview, Verdict};
use serde_json::{Value, json};

use super::batch::Reviewed;

pub(super) fn game(number: usize, Reviewed { tree, review, nodes, .. }: &Reviewed) -> String {
    let [white, black] = [Color::White, Color::Black].map(|color| {
        let summary = review.summary(color);
        json!({
            "accuracy": summary.accuracy().map(tenths),
            "average_loss": summary.average_loss().map(tenths),
            "average_cp_loss": summary.average_centipawn_loss().map(tenths),
            "inaccuracies": summary.count(Verdict::Inaccuracy),
            "mistakes": summary.count(Verdict::Mistake),
            "blunders": summary.count(Verdict::Blunder),
            "only_moves": summary.count(Verdict::OnlyMove),
            "name": tree.tag(&color.to_string()),
        })
    });
    let opening = review.opening.as_ref();
    json!({
        "game": number,
        "white": white,
        "black": black,
        "result": tree.result.to_string(),
        "eco": opening.map(|it| &it.eco),
        "opening": opening.map(|it| &it.name),
        "nodes": nodes,
        "moves": review.moves.iter().map(judged_move).collect::<Vec<_>>(),
    })
    .to_string()
}

fn judged_move(judged: &MoveReview) -> Value {
    let (unit, score) = match judged.eval() {
        Score::Centipawns(centipawns) => ("cp", centipawns),
        Score::Mate(moves) => ("mate", moves),
    };
    let mut json = json!({
        "san": judged.position.san(judged.mv),
        unit: score,
        "glyph": judged.verdict.map_or(0, Verdict::glyph),
        "best": judged.best.mv().map(|best| judged.position.san(best)),
        "loss": tenths(judged.loss()),
    });
    if let Some(reason) = judged.reason {
        json["reason"] = json!(reason.to_string());
    }
    let mut position = judged.position;
    let sans = judged.better_line().iter().map(|&mv| {
        let san = position.san(mv);
        position = position.play(mv);
        san
    });
    if let line @ [_, ..] = &sans.collect::<Vec<_>>()[..] {
        json["line"] = json!(line);
    }
    json
}

fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}
