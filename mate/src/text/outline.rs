//! A tree with a move to a row, as problemists lay it out.

use std::fmt;

use reedswitch_chess::{Move, Position};

use crate::problem::Problem;
use crate::stipulation::Genre;
use crate::tree::{Attack, Effect, Tree, Variation};

/// A row of a tree. It displays with its indent.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(clippy::large_enum_variant)] // Nearly all rows are moves.
pub enum Row {
    /// `Set play`, `Tries` or `Solution`.
    Heading(&'static str),
    /// A move of the phase that the last heading names.
    Move {
        /// The plies before it, a threat's pass included.
        depth: usize,
        /// The position in which it is played.
        before: Position,
        /// The move.
        mv: Move,
        /// With its number and marks: `1.Ra6! zugzwang`, `but 1...a6!`.
        text: String,
    },
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Heading(heading) => write!(f, "\n{heading}"),
            Self::Move { depth, text, .. } => write!(f, "  {}{text}", "    ".repeat(*depth)),
        }
    }
}

impl Problem {
    /// The rows of this problem's tree.
    pub fn outline(&self, tree: &Tree) -> Vec<Row> {
        let (position, mut outline) = (&self.position, Outline { problem: self, rows: Vec::new() });
        if let Some(passed) = position.pass().filter(|_| !tree.set_play.is_empty()) {
            outline.rows.push(Row::Heading("Set play"));
            outline.variations(&passed, &tree.set_play, 1);
        }
        for (heading, attacks, mark) in [("Tries", &tree.tries, "?"), ("Solution", &tree.keys, "!")]
        {
            outline.rows.extend((!attacks.is_empty()).then_some(Row::Heading(heading)));
            for attack in attacks {
                outline.attack(position, attack, 0, mark);
            }
        }
        outline.rows
    }
}

struct Outline<'a> {
    problem: &'a Problem,
    rows: Vec<Row>,
}

impl Outline<'_> {
    fn row(&mut self, before: &Position, mv: Move, depth: usize, [prefix, suffix]: [&str; 2]) {
        let (dots, san) = ([".", "..."][depth % 2], self.problem.san(before, mv));
        let text = format!("{prefix}{}{dots}{san}{suffix}", depth / 2 + 1);
        self.rows.push(Row::Move { depth, before: *before, mv, text });
    }

    fn attack(&mut self, position: &Position, attack: &Attack, depth: usize, mark: &str) {
        let next = position.play(attack.mv);
        // In a reflexmate it is the rule that compels the last move.
        let is_reflex = self.problem.stipulation.genre() == Genre::Reflexmate
            && attack.variations.first().is_some_and(|it| it.continuations.is_empty());
        let effect = match attack.effect {
            Effect::Threat(_) => " threat:",
            Effect::Zugzwang if !is_reflex => " zugzwang",
            _ => "",
        };
        self.row(position, attack.mv, depth, ["", &format!("{mark}{effect}")]);
        if let (Effect::Threat(threats), Some(passed)) = (&attack.effect, next.pass()) {
            for threat in threats {
                self.attack(&passed, threat, depth + 2, "");
            }
        }
        self.variations(&next, &attack.variations, depth + 1);
        if let Some(refutation) = attack.refutation {
            self.row(&next, refutation, depth + 1, ["but ", "!"]);
        }
    }

    fn variations(&mut self, position: &Position, variations: &[Variation], depth: usize) {
        for Variation { defence, continuations } in variations {
            self.row(position, *defence, depth, ["", ""]);
            let mark = if continuations.len() > 1 { " (dual)" } else { "" };
            for attack in continuations {
                self.attack(&position.play(*defence), attack, depth + 1, mark);
            }
        }
    }
}
