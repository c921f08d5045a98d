//! Problems and their solutions as problemists write them.

mod outline;

use reedswitch_chess::{Color, Move, Position, excerpt};

use crate::answer::{Answer, Solution};
use crate::problem::Problem;
use crate::stipulation::{Aim, Genre};
pub use outline::Row;

/// A number with its noun.
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl Problem {
    /// The heading, the diagram, the solutions, the tree if there is one, and the verdict.
    pub fn describe(&self, answer: &Answer) -> String {
        let mut lines = Vec::new();
        lines.extend((!self.id.is_empty()).then(|| excerpt(&self.id)));
        lines.extend(self.credits.iter().chain(&self.twin).map(|line| printable(line)));
        lines.extend([self.lettered(self.position.diagram()), self.position.fen()]);
        lines.extend(self.assumptions());
        lines.push(String::new());
        if let Some((set, answer)) = self.set_play().zip(answer.set_play.as_deref()) {
            let solutions = answer.solutions.iter().map(|it| set.notation(it.line()));
            lines.extend(solutions.map(|line| format!("Set play: {line}")));
            lines.extend((!answer.is_complete).then(|| "The set play is not complete.".to_owned()));
        }
        lines.extend(answer.solutions.iter().map(|solution| self.entry(solution)));
        let wants_tree = self.phases.any() && !self.stipulation.genre().is_cooperative();
        match &answer.tree {
            Some(tree) => {
                let cut =
                    |moves| format!("The tree is too large, so its lines end at move {moves}.");
                lines.extend(self.outline(tree).iter().map(Row::to_string));
                lines.push(String::new());
                lines.extend(tree.cut_after.map(cut));
            }
            None if wants_tree => lines.push("The tree was not finished in time.".to_owned()),
            None => {}
        }
        lines.push(self.verdict(answer));
        lines.join("\n")
    }

    /// A sentence for each thing that a reader of the diagram might not expect.
    pub fn assumptions(&self) -> Vec<String> {
        let (stipulation, first) = (self.stipulation, self.position.turn());
        let mut sentences = Vec::new();
        if !stipulation.is_direct_mate() {
            let last = stipulation.last_mover(first);
            let ends = if stipulation.aim() == Aim::Mate { "mates" } else { "stalemates" };
            let who = if last == first { " and".to_owned() } else { format!(", and {last}") };
            sentences.push(format!("{stipulation}: {first} begins{who} {ends}."));
        }
        if self.assumes_castling {
            let rights = self.position.epd().split(' ').nth(2).unwrap_or_default().to_owned();
            sentences.push(format!("Castling ({rights}) is allowed by problem convention."));
        }
        sentences
    }

    /// A move of this problem's play in SAN, with `=` for the stalemate that is asked for.
    pub fn san(&self, position: &Position, mv: Move) -> String {
        let aim = self.stipulation.aim();
        let stalemates = aim == Aim::Stalemate && aim.is_reached(&position.play(mv));
        self.lettered(position.san(mv)) + if stalemates { "=" } else { "" }
    }

    fn lettered(&self, text: String) -> String {
        if self.knight_is_s { text.replace('N', "S").replace('n', "s") } else { text }
    }

    /// A line from the diagram: `1.Qf6 Sc5 2.Qb2 Ra4#`. It counts from move 1 whatever the FEN
    /// says, and the side that begins has the numbers, except in a helpmate of a half move.
    pub fn notation(&self, line: &[Move]) -> String {
        let first = self.position.turn();
        let is_half = self.stipulation.genre() == Genre::Helpmate
            && self.stipulation.first_mover() == Color::White;
        let (numbered, mut number) = if is_half { (!first, 1) } else { (first, 0) };
        let words = self.replay(line).enumerate().map(|(ply, (position, mv))| {
            let san = self.san(&position, mv);
            if position.turn() == numbered {
                number += 1;
                format!("{number}.{san}")
            } else if ply == 0 {
                format!("1...{san}")
            } else {
                san
            }
        });
        words.collect::<Vec<_>>().join(" ")
    }

    /// Whether a solution is shorter than the composer claims.
    pub fn is_short(&self, solution: &Solution) -> bool {
        self.stated_length.is_some_and(|stated| solution.length() < stated)
    }

    fn entry(&self, solution: &Solution) -> String {
        let (line, length) = (self.notation(solution.line()), solution.length());
        let (key, stipulation) = (self.san(&self.position, solution.key()), self.stipulation);
        if stipulation.is_direct_mate() {
            format!("Key {key}, mate in {length}: {line}")
        } else if !stipulation.genre().is_cooperative() {
            format!("Key {key}, {}: {line}", stipulation.with_moves(length))
        } else if self.is_short(solution) {
            format!("{line} (short: {})", stipulation.with_moves(length))
        } else {
            line
        }
    }

    /// What is proved, in a line: `White mates in 2. Sound: 1 key.`
    pub fn verdict(&self, answer: &Answer) -> String {
        let Some(best) = answer.solutions.first() else { return self.without_solution(answer) };
        let stipulation = self.stipulation;
        let (is_direct, is_help) =
            (stipulation.is_direct_mate(), stipulation.genre().is_cooperative());
        let found = count(answer.solutions.len(), if is_help { "solution" } else { "key" });
        let stated = self.stated_length.unwrap_or_default();
        let judgement = if self.is_short(best) && is_direct {
            format!("Cooked: shorter than the stated mate in {stated}")
        } else if self.is_short(best) {
            let extent = if answer.is_complete { "in all" } else { "so far" };
            let stated = stipulation.with_moves(stated);
            format!("Cooked: shorter than the stated {stated}, with {found} {extent}")
        } else if answer.is_cut {
            format!("Stopped at {found}: there are more")
        } else if !answer.is_shortest() {
            let (one, others) = if is_direct { ("mate", "keys") } else { ("solution", "ones") };
            format!("Stopped early: a shorter {one} or other {others} may exist")
        } else if !answer.is_complete {
            format!("Stopped early: {found} so far")
        } else if is_help {
            // Helpmates are composed with several solutions, so their number proves no cook.
            format!("Complete: {found}")
        } else {
            format!("{}: {found}", if answer.solutions.len() > 1 { "Cooked" } else { "Sound" })
        };
        if is_direct {
            format!("{} mates in {}. {judgement}.", self.position.turn(), best.length())
        } else {
            format!("Solved as {}. {judgement}.", stipulation.with_moves(best.length()))
        }
    }

    fn without_solution(&self, answer: &Answer) -> String {
        let (stipulation, disproved) = (self.stipulation, answer.none_within);
        match (answer.is_complete, stipulation.is_direct_mate()) {
            (true, true) => format!("No mate in {}.", stipulation.moves()),
            (true, false) => format!("No solution to {stipulation}."),
            _ if disproved == 0 => "Unknown: stopped before anything was proved.".to_owned(),
            (false, true) => {
                let moves = count(disproved.into(), "move");
                format!("Unknown: stopped early. Any mate takes more than {moves}.")
            }
            (false, false) => {
                let shorter = stipulation.with_moves(disproved);
                format!("Unknown: stopped early. Any solution is longer than {shorter}.")
            }
        }
    }
}
