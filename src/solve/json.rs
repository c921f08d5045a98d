//! Solutions for programs to read.

use reedswitch_chess::{Move, Position};
use reedswitch_mate::{Attack, Effect, Mate, Tree, Variation};
use serde_json::{Value, json};

use super::Solution;
use super::input::{BadLine, Problem};

pub(super) fn solution(problem: &Problem, solution: &Solution, chess960: bool) -> String {
    let (position, report) = (&problem.position, &solution.report);
    let notation = Notation { chess960: chess960 || position.needs_chess960() };
    let status = match (report.mates.is_empty(), report.is_complete) {
        (false, _) => "mate",
        (true, true) => "no-mate",
        (true, false) => "unknown",
    };
    let mut object = json!({
        "id": problem.id,
        "fen": position.fen(),
        "status": status,
        "mate_in": report.mates.first().map(Mate::length),
        "shortest": report.is_shortest(),
        "all_keys": report.is_complete,
        "keys": report.mates.iter().map(|mate| notation.key(position, mate)).collect::<Value>(),
        "nodes": report.nodes,
        "seconds": solution.time.as_micros() as f64 / 1e6,
        "no_mate_within": report.no_mate_within,
    });
    if let Some(tree) = &solution.tree {
        object["tree"] = notation.tree(position, tree);
    }
    object.to_string()
}

pub(super) fn bad_line(bad: &BadLine) -> String {
    let object = json!({
        "id": bad.id, "fen": null, "status": "error", "mate_in": null, "shortest": false,
        "all_keys": false, "keys": [], "nodes": 0, "seconds": 0.0,
        "line": bad.error.line, "error": bad.error.to_string(),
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

    fn key(self, position: &Position, mate: &Mate) -> Value {
        let mut object = self.named(position, mate.key());
        object["mate_in"] = mate.length().into();
        object["pv"] = mate.line().iter().map(|mv| mv.uci(self.chess960)).collect();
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
