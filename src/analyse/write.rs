//! An analysis as text for a person, as EPD and as JSON.

use reedswitch_chess::{Color, Move, Position};
use reedswitch_engine::{Bound, Line, Score};
use serde_json::{Value, json};

use super::crew::Analysis;

/// The operations that an analysis replaces.
const OURS: [&str; 5] = ["bm", "ce", "acd", "acn", "pv"];
/// EPD's `ce` for a mate, less one for each ply until it.
const MATE: i32 = 32_767;

impl Analysis {
    /// The depth of the best line, and the nodes of the whole search.
    fn effort(&self) -> (u32, u64) {
        let nodes = self.lines.iter().map(|line| line.nodes).max().unwrap_or(0);
        (self.lines.first().map_or(0, |line| line.depth), nodes)
    }

    fn playable(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| !line.moves.is_empty())
    }

    /// Scores are for White here, as in books and GUIs.
    pub(super) fn text(&self) -> String {
        let (position, (depth, nodes)) = (&self.epd.position, self.effort());
        let side = if position.turn() == Color::White { "White" } else { "Black" };
        let mut rows = vec![position.diagram().trim_end().to_owned(), String::new()];
        rows.push(match self.playable().next() {
            Some(_) => {
                format!("{side} to move. Depth {depth}, {nodes} nodes. Scores are for White.")
            }
            None if position.in_check() => format!("{side} is checkmated."),
            None => format!("{side} is stalemated."),
        });
        rows.extend(self.playable().map(|line| {
            let sign = position.turn().sign();
            let score = match line.score {
                Score::Centipawns(centipawns) => Score::Centipawns(sign * centipawns),
                Score::Mate(moves) => Score::Mate(sign * moves),
            };
            let bound = match line.bound {
                Bound::Exact => "",
                bound if (bound == Bound::Lower) == (sign > 0) => ">=",
                _ => "<=",
            };
            format!("{:>8}  {}", format!("{bound}{score}"), position.san_line(&line.moves))
        }));
        rows.join("\n")
    }

    pub(super) fn epd(&self) -> String {
        let (position, (depth, nodes)) = (&self.epd.position, self.effort());
        let mut operations = Vec::new();
        if let Some(best) = self.lines.first() {
            let line = sans(position, &best.moves);
            operations.extend(line.first().map(|mv| format!("bm {mv}")));
            operations.push(format!("ce {}", evaluation(best.score)));
            operations.extend([format!("acd {depth}"), format!("acn {nodes}")]);
            operations.extend((!line.is_empty()).then(|| format!("pv {}", line.join(" "))));
        }
        // A FEN's counters have no field in EPD.
        for (opcode, count, usual) in
            [("hmvc", position.halfmove_clock().into(), 0), ("fmvn", position.fullmove_number(), 1)]
        {
            if count != usual && self.epd.operands(opcode).is_none() {
                operations.push(format!("{opcode} {count}"));
            }
        }
        let is_ours = |opcode: &str| OURS.iter().any(|ours| ours.eq_ignore_ascii_case(opcode));
        let kept = self.epd.operations().filter(|(opcode, _)| !is_ours(opcode));
        operations.extend(kept.map(|(opcode, operands)| operation(opcode, operands)));
        format!("{} {};", position.epd(), operations.join("; "))
    }

    pub(super) fn json(&self, chess960: bool) -> String {
        let (position, (depth, nodes)) = (&self.epd.position, self.effort());
        let uci = |mv: &Move| mv.uci(chess960 || position.needs_chess960());
        let describe = |line: &Line| {
            let (unit, score) = match line.score {
                Score::Centipawns(centipawns) => ("cp", centipawns),
                Score::Mate(moves) => ("mate", moves),
            };
            let (first, pv) = (line.moves[0], line.moves.iter().map(uci).collect::<Vec<_>>());
            json!({ "uci": uci(&first), "san": position.san(first), unit: score, "pv": pv })
        };
        let lines: Vec<Value> = self.playable().map(describe).collect();
        let mut all =
            json!({ "fen": position.fen(), "depth": depth, "nodes": nodes, "lines": lines });
        if let Some(id) = self.epd.text("id") {
            all["id"] = id.into();
        }
        all.to_string()
    }
}

fn sans(position: &Position, line: &[Move]) -> Vec<String> {
    let step = |position: &mut Position, &mv: &Move| {
        Some(std::mem::replace(position, position.play(mv)).san(mv))
    };
    line.iter().scan(*position, step).collect()
}

fn evaluation(score: Score) -> i32 {
    match score {
        Score::Centipawns(centipawns) => centipawns,
        Score::Mate(moves @ 1..) => MATE - (2 * moves - 1),
        Score::Mate(moves) => -MATE - 2 * moves,
    }
}

/// Comments and names are always in quotation marks, and other words where they need them.
fn operation(opcode: &str, operands: &[String]) -> String {
    let word = |text: &str, is_text: bool| {
        let is_plain = |c: char| !c.is_whitespace() && !matches!(c, ';' | '"' | '“');
        if !is_text && !text.is_empty() && text.chars().all(is_plain) {
            return text.to_owned();
        }
        format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
    };
    let is_text = matches!(
        opcode.to_ascii_lowercase().as_bytes(),
        b"id" | b"eco" | b"nic" | [b'c' | b'v', b'0'..=b'9']
    );
    let operands = operands.iter().map(|operand| word(operand, is_text));
    [word(opcode, false)].into_iter().chain(operands).collect::<Vec<_>>().join(" ")
}
