//! The Analyse view's topics.

use reedswitch_book::Opening;
use reedswitch_chess::{Game, GameResult, GameTree, Move, NodeId, Outcome};
use reedswitch_engine::Line;
use reedswitch_review::expected_score;
use reedswitch_session::words;
use serde_json::{Value, json};

use super::{Analyse, keeping};
use crate::board::scene;

/// The plies of a line that are shown.
const LONGEST_LINE: usize = 16;

/// Every node, each before its continuations. Notes that a node lacks are left out.
pub(super) fn tree(tree: &GameTree, notation: &str) -> Value {
    let describe = |id: NodeId| {
        let node = &tree[id];
        let mut value = match node.parent() {
            Some(parent) => {
                scene::step(tree[parent].position(), node.mv(), node.position(), notation)
            }
            None => scene::frame(node.position(), Move::NONE),
        };
        value["id"] = id.number().into();
        value["parent"] = json!(node.parent().map(NodeId::number));
        if !node.glyphs.is_empty() {
            value["glyphs"] = json!(node.glyphs);
        }
        for (name, notes) in [("introduction", &node.introduction), ("comment", &node.comments)] {
            if !notes.is_empty() {
                value[name] = notes.join(" ").into();
            }
        }
        value
    };
    json!({
        "title": scene::title_of(tree),
        "result": (tree.result != GameResult::Unknown).then(|| tree.result.to_string()),
        "nodes": tree.nodes().map(describe).collect::<Vec<_>>(),
    })
}

impl Analyse {
    pub(super) fn show_node(&self, game: &Game, notation: &str) -> Value {
        let position = game.position();
        let share = |it| if it == Outcome::Checkmate { [0, 100][position.turn()] } else { 50 };
        let is_variation = |step| keeping::rank(&self.tree, step) > 0;
        json!({
            "id": self.node.number(),
            "legal": scene::legal_moves(position),
            "book": scene::book(position, &self.analyst.book, notation),
            "opening": Opening::of(game).map(|opening| opening.to_string()),
            "outcome": game.outcome().map(scene::sentence),
            "share": game.outcome().map(share),
            "isVariation": self.tree.path(self.node).into_iter().any(is_variation),
            "canRestore": !self.before_deletions.is_empty(),
            "isEngineOn": self.is_engine_on,
            "lines": self.lines,
            "bottom": scene::color(self.bottom),
        })
    }

    pub(super) fn show_lines(&self, notation: &str) -> Value {
        let start = self.tree[self.node].position();
        let describe = |line: &Line| {
            let moves = &line.moves[..line.moves.len().min(LONGEST_LINE)];
            let score = scene::for_white(line.score, start.turn());
            let mut position = *start;
            let spell = |&mv: &Move| {
                let word = words::spell(&position, mv, notation);
                position = position.play(mv);
                word
            };
            json!({
                "score": score.to_string(),
                "share": expected_score(score).round(),
                "squares": scene::squares(moves[0]),
                "uci": moves.iter().map(|mv| mv.uci(true)).collect::<Vec<_>>(),
                "san": moves.iter().map(spell).collect::<Vec<_>>(),
            })
        };
        let lines = &self.analyst.lines;
        let latest = lines.iter().max_by_key(|line| line.nodes);
        json!({
            "node": self.node.number(),
            "ply": start.ply(),
            "depth": lines.first().map(|line| line.depth),
            "speed": latest.map(|it| (it.nodes as f64 / it.elapsed.as_secs_f64().max(0.001)) as u64),
            "lines": lines.iter().map(describe).collect::<Vec<_>>(),
        })
    }
}
