//! Solutions for people to read.

use std::fmt;

use reedswitch_chess::{Move, Position, excerpt};
use reedswitch_mate::{Attack, Effect, Report, Tree, Variation};

use super::Solution;
use super::input::Problem;

const INDENT: &str = "    ";

/// A number with its noun.
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub(super) fn solution(
    problem: &Problem,
    solution: &Solution,
    wants_tree: bool,
    is_one_of_many: bool,
) -> String {
    let (position, report) = (&problem.position, &solution.report);
    let mut lines = Vec::new();
    lines.extend((!problem.id.is_empty()).then(|| excerpt(&problem.id)));
    lines.extend([position.diagram(), position.fen(), String::new()]);
    for mate in &report.mates {
        let (key, line) = (position.san(mate.key()), numbered_line(position, mate.line()));
        lines.push(format!("Key {key}, mate in {}: {line}", mate.length()));
    }
    match &solution.tree {
        Some(tree) => Outline(&mut lines).tree(position, tree),
        None if wants_tree => lines.push("The tree was not finished in time.".to_owned()),
        None => {}
    }
    lines.push(verdict(problem, report));
    lines.push(format!("{} nodes, {:.3} s", report.nodes, solution.time.as_secs_f64()));
    lines.extend(is_one_of_many.then(String::new));
    lines.join("\n")
}

/// Problems count from move 1, whatever the FEN says.
fn numbered_line(position: &Position, line: &[Move]) -> String {
    let (mut position, mut words) = (*position, Vec::new());
    for (ply, &mv) in line.iter().enumerate() {
        let san = position.san(mv);
        words.push(if ply % 2 == 0 { format!("{}.{san}", ply / 2 + 1) } else { san });
        position.make(mv);
    }
    words.join(" ")
}

fn verdict(problem: &Problem, report: &Report) -> String {
    let (side, keys) = (problem.position.turn(), count(report.mates.len(), "key"));
    let disproved = report.no_mate_within;
    let Some(length) = report.mates.first().map(reedswitch_mate::Mate::length) else {
        return match (report.is_complete, disproved) {
            (true, _) => format!("No mate in {}.", problem.within),
            (false, 0) => "Unknown: stopped before anything was proved.".to_owned(),
            (false, _) => format!(
                "Unknown: stopped early. Any mate takes more than {}.",
                count(disproved.into(), "move")
            ),
        };
    };
    let judgement = match problem.stipulation {
        Some(claim) if length < claim => format!("Cooked: shorter than the stated mate in {claim}"),
        _ if !report.is_shortest() => {
            "Stopped early: a shorter mate or other keys may exist".into()
        }
        _ if !report.is_complete => format!("Stopped early: {keys} so far"),
        _ if report.mates.len() > 1 => format!("Cooked: {keys}"),
        _ => format!("Sound: {keys}"),
    };
    format!("{side} mates in {length}. {judgement}.")
}

/// The state of a running search, for the progress bar.
pub(super) fn progress(problem: &Problem, report: &Report) -> String {
    let found = report
        .mates
        .first()
        .map(|mate| format!(", {} mates in {}", problem.position.san(mate.key()), mate.length()));
    let (id, disproved) = (excerpt(&problem.id), report.no_mate_within);
    format!("{id} searched to {disproved} of {}{}", problem.within, found.unwrap_or_default())
}

/// The last line for a file.
#[derive(Default)]
pub(super) struct Tally {
    mates: usize,
    no_mates: usize,
    unknown: usize,
}

impl Tally {
    pub(super) fn add(&mut self, report: &Report) {
        match (report.mates.is_empty(), report.is_complete) {
            (false, _) => self.mates += 1,
            (true, true) => self.no_mates += 1,
            (true, false) => self.unknown += 1,
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { mates, no_mates, unknown } = self;
        let problems = count(mates + no_mates + unknown, "problem");
        write!(f, "{problems}: {mates} with a mate, {no_mates} without, {unknown} unknown")
    }
}

/// Writes a tree with a move to a line, indented by its ply.
struct Outline<'a>(&'a mut Vec<String>);

impl Outline<'_> {
    fn tree(&mut self, position: &Position, tree: &Tree) {
        if let Some(passed) = position.pass().filter(|_| !tree.set_play.is_empty()) {
            self.0.push("\nSet play".to_owned());
            self.variations(&passed, &tree.set_play, 1);
        }
        for (heading, attacks, mark) in [("Tries", &tree.tries, "?"), ("Solution", &tree.keys, "!")]
        {
            self.0.extend((!attacks.is_empty()).then(|| format!("\n{heading}")));
            for attack in attacks {
                self.attack(position, attack, 0, mark);
            }
        }
        self.0.push(String::new());
        let cut = |moves| format!("The tree is too large, so its lines end at move {moves}.");
        self.0.extend(tree.cut_after.map(cut));
    }

    fn line(&mut self, position: &Position, mv: Move, ply: usize, suffix: &str) {
        let (indent, dots) = (INDENT.repeat(ply), [".", "..."][ply % 2]);
        self.0.push(format!("  {indent}{}{dots}{}{suffix}", ply / 2 + 1, position.san(mv)));
    }

    fn attack(&mut self, position: &Position, attack: &Attack, ply: usize, mark: &str) {
        let next = position.play(attack.mv);
        let effect = match attack.effect {
            Effect::Threat(_) => " threat:",
            Effect::Zugzwang => " zugzwang",
            Effect::Mate | Effect::Check | Effect::Omitted => "",
        };
        self.line(position, attack.mv, ply, &format!("{mark}{effect}"));
        if let (Effect::Threat(threats), Some(passed)) = (&attack.effect, next.pass()) {
            for threat in threats {
                self.attack(&passed, threat, ply + 2, "");
            }
        }
        self.variations(&next, &attack.variations, ply + 1);
        if let Some(refutation) = attack.refutation {
            self.0.push(format!("  {INDENT}but 1...{}!", next.san(refutation)));
        }
    }

    fn variations(&mut self, position: &Position, variations: &[Variation], ply: usize) {
        for Variation { defence, continuations } in variations {
            self.line(position, *defence, ply, "");
            let mark = if continuations.len() > 1 { " (dual)" } else { "" };
            for attack in continuations {
                self.attack(&position.play(*defence), attack, ply + 1, mark);
            }
        }
    }
}
