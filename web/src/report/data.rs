//! What the page is told. `page/reviewed.js` has the same shapes as types.

use reedswitch_chess::{Color, GameTree, Move, Node, NodeId, Position};
use reedswitch_engine::Score;
use reedswitch_review::{
    MoveReview, Results, Review, Season, Stage, Summary, Verdict, erase_notes, expected_score,
};
use serde_json::{Value, json};

const SIDES: [Color; 2] = [Color::White, Color::Black];

/// A game with its review, for `ReviewView` in `page/review.js`. The tree may be annotated or not.
pub fn game_json(tree: &GameTree, review: &Review) -> Value {
    let mut tree = tree.clone();
    erase_notes(&mut tree);
    let tag = |name: &str| tree.tag(name).filter(|it| !it.trim_matches(['?', '.', '-']).is_empty());
    let [white, black] = SIDES.map(|color| {
        let mut side = summary(&review.summary(color));
        side["name"] = json!(tag(&color.to_string()));
        side["rating"] = json!(tag(&format!("{color}Elo")));
        without_blanks(side)
    });
    let root = &tree[NodeId::ROOT];
    let start = review.moves.first().map(|first| for_white(first, first.best.score));
    let turning_points = review.turning_points(tree.result);
    let moves = tree.main_line().zip(&review.moves).map(|(node, it)| move_json(&tree[node], it));
    without_blanks(json!({
        "white": white,
        "black": black,
        "result": tree.result.to_string(),
        "event": tag("Event"),
        "date": tag("Date").map(|date| date.trim_end_matches(['?', '.'])),
        "opening": review.opening.as_ref().map(ToString::to_string),
        "fen": root.position().fen(),
        "points": start.unwrap_or(50.0),
        "note": note(root),
        "turningPoints": turning_points.iter().map(|it| it.ply).collect::<Vec<_>>(),
        "losingMove": review.losing_move(tree.result).map(|it| it.ply),
        "moves": moves.collect::<Vec<_>>(),
    }))
}

fn move_json(node: &Node, judged: &MoveReview) -> Value {
    const SEQUEL_PLIES: usize = 7;
    let (position, better) = (&judged.position, judged.better_line());
    let mut json = step(position, judged.mv);
    json["eval"] = json!(match judged.eval() {
        Score::Mate(0) => "Mate".to_owned(),
        score => score.to_string(),
    });
    json["points"] = json!(for_white(judged, judged.played.score));
    json["stage"] = json!(judged.stage as usize);
    json["book"] = json!(judged.is_book.then_some(true));
    json["note"] = json!(note(node));
    json["verdict"] = json!(judged.verdict.map(verdict_name));
    json["reason"] = json!(judged.reason.map(|reason| reason.to_string()));
    if judged.best != judged.played {
        json["loss"] = json!(tenths(judged.loss()));
        json["better"] =
            line(position, if better.is_empty() { &judged.best.line[..1] } else { better });
    }
    if !better.is_empty() {
        let sequel = &judged.played.line[1..];
        json["sequel"] = line(node.position(), &sequel[..sequel.len().min(SEQUEL_PLIES)]);
    }
    without_blanks(json)
}

fn step(position: &Position, mv: Move) -> Value {
    json!({ "san": position.san(mv), "uci": mv.uci(true) })
}

fn line(start: &Position, moves: &[Move]) -> Value {
    let mut position = *start;
    let steps = moves.iter().take_while(|mv| mv.is_some()).map(|&mv| {
        let step = step(&position, mv);
        position = position.play(mv);
        step
    });
    steps.collect()
}

fn note(node: &Node) -> Option<String> {
    Some([&node.introduction[..], &node.comments].concat().join(" ")).filter(|it| !it.is_empty())
}

fn summary(summary: &Summary) -> Value {
    let mut json = json!({
        "moves": summary.moves(),
        "accuracy": summary.accuracy().map(tenths),
        "loss": summary.average_loss().map(tenths),
        "centipawnLoss": summary.average_centipawn_loss().map(f64::round),
    });
    for verdict in Verdict::ALL {
        json[verdict_name(verdict)] = json!(summary.count(verdict));
    }
    without_blanks(json)
}

pub(super) fn season_json(season: &Season) -> Value {
    let results = |name: &str, Results { games, wins, draws, losses, play, .. }: &Results| {
        let play = summary(play);
        json!({ "name": name, "games": games, "wins": wins, "draws": draws, "losses": losses, "play": play })
    };
    let mut json = results(season.name(), season.results());
    json["stages"] = Stage::ALL.iter().map(|&stage| summary(season.stage(stage))).collect();
    json["weakest"] = json!(season.weakest_stage().map(|stage| stage as usize));
    for color in SIDES {
        let openings = season.openings(color).into_iter();
        json[side(color)] = openings.map(|(name, played)| results(name, played)).collect();
    }
    without_blanks(json)
}

pub(super) fn side(color: Color) -> &'static str {
    ["white", "black"][color]
}

fn verdict_name(verdict: Verdict) -> &'static str {
    ["only", "inaccuracy", "mistake", "blunder"][verdict as usize]
}

fn for_white(judged: &MoveReview, score: Score) -> f64 {
    let points = expected_score(score);
    tenths([points, 100.0 - points][judged.color()])
}

fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}

fn without_blanks(mut json: Value) -> Value {
    if let Some(object) = json.as_object_mut() {
        object.retain(|_, value| !value.is_null());
    }
    json
}
