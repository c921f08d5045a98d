//! Solutions for programs to read.

use std::time::Duration;

use reedswitch_chess::{Move, Position};
use reedswitch_mate::{Answer, Attack, Effect, Problem, Refusal, Solution, Tree, Variation};
use serde_json::{Value, json};

pub(super) fn answer(problem: &Problem, answer: &Answer, time: Duration, chess960: bool) -> String {
    let (position, stipulation) = (&problem.position, problem.stipulation);
    let notation = Notation { chess960: chess960 || position.needs_chess960() };
    let status = match (answer.solutions.is_empty(), answer.is_complete) {
        (false, _) => ["solved", "mate"],
        (true, true) => ["no-solution", "no-mate"],
        (true, false) => ["unknown"; 2],
    };
    let keys = answer.solutions.iter().filter(|_| !stipulation.genre().is_cooperative());
    let written = answer.solutions.iter().map(|solution| problem.notation(solution.line()));
    let mut object = json!({
        "id": problem.id,
        "fen": position.fen(),
        "status": status[usize::from(stipulation.is_direct_mate())],
        "mate_in": answer.solutions.first().map(Solution::length),
        "shortest": answer.is_shortest(),
        "all_keys": answer.is_complete,
        "keys": keys.map(|key| notation.key(position, key)).collect::<Value>(),
        "nodes": answer.nodes,
        "seconds": time.as_micros() as f64 / 1e6,
        "no_mate_within": answer.none_within,
        "stipulation": stipulation.to_string(),
        "solutions": notation.solutions(problem, answer),
        "lines": written.collect::<Value>(),
        "short": answer.solutions.first().is_some_and(|first| problem.is_short(first)),
        "castling_assumed": problem.assumes_castling,
    });
    if !problem.credits.is_empty() {
        object["credits"] = json!(problem.credits);
    }
    if let Some(twin) = &problem.twin {
        object["twin"] = json!(twin);
    }
    if let Some(set_play) = &answer.set_play {
        object["set_play"] = notation.solutions(problem, set_play);
    }
    if let Some(tree) = &answer.tree {
        object["tree"] = notation.tree(position, tree);
    }
    object.to_string()
}

pub(super) fn refusal(refusal: &Refusal) -> String {
    let object = json!({
        "id": refusal.id, "fen": null, "status": "error", "mate_in": null, "shortest": false,
        "all_keys": false, "keys": [], "nodes": 0, "seconds": 0.0,
        "line": refusal.line, "error": refusal.to_string(), "stipulation": null, "solutions": [],
    });
    object.to_string()
}

#[derive(Clone, Copy)]
struct Notation {
    chess960: bool,
}

impl Notation {
    fn named(self, position: &Position, mv: Move) -> Value {
        json!({ "uci": mv.uci(self.chess960), "san": position.san(mv) })
    }

    fn line(self, moves: &[Move]) -> Value {
        moves.iter().map(|mv| mv.uci(self.chess960)).collect()
    }

    /// Whole lines where nobody resists, and otherwise the keys alone.
    fn solutions(self, problem: &Problem, answer: &Answer) -> Value {
        let is_whole = problem.stipulation.genre().is_cooperative();
        let lines = answer.solutions.iter().map(Solution::line);
        lines.map(|line| self.line(if is_whole { line } else { &line[..1] })).collect()
    }

    fn key(self, position: &Position, solution: &Solution) -> Value {
        let mut object = self.named(position, solution.key());
        object["mate_in"] = solution.length().into();
        object["pv"] = self.line(solution.line());
        object
    }

    fn tree(self, position: &Position, tree: &Tree) -> Value {
        json!({
            "set_play": self.variations(&position.pass().unwrap_or(*position), &tree.set_play),
            "tries": self.attacks(position, &tree.tries),
            "keys": self.attacks(position, &tree.keys),
            "cut_after": tree.cut_after,
        })
    }

    fn attacks(self, position: &Position, attacks: &[Attack]) -> Value {
        attacks.iter().map(|attack| self.attack(position, attack)).collect()
    }

    fn attack(self, position: &Position, attack: &Attack) -> Value {
        let (mut object, next) = (self.named(position, attack.mv), position.play(attack.mv));
        object["effect"] = json!(match attack.effect {
            Effect::Mate => "mate",
            Effect::Check => "check",
            Effect::Threat(_) => "threat",
            Effect::Zugzwang => "zugzwang",
            Effect::Omitted => "omitted",
        });
        if let (Effect::Threat(threats), Some(passed)) = (&attack.effect, next.pass()) {
            object["threats"] = self.attacks(&passed, threats);
        }
        object["variations"] = self.variations(&next, &attack.variations);
        if let Some(refutation) = attack.refutation {
            object["refutation"] = self.named(&next, refutation);
        }
        object
    }

    fn variations(self, position: &Position, variations: &[Variation]) -> Value {
        let describe = |Variation { defence, continuations }: &Variation| {
            let mut object = self.named(position, *defence);
            object["continuations"] = self.attacks(&position.play(*defence), continuations);
            object
        };
        variations.iter().map(describe).collect()
    }
}
