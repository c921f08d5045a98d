//! What the engine shows of its search.

use reedswitch_chess::{Move, Position};
use reedswitch_engine::Line;
use reedswitch_session::words;

use crate::Terminal;
use crate::show::ROW_PLIES;

/// A screen has room for this many lines of `MultiPV`.
const MOST_LINES: usize = 4;

/// The search's latest news, which a screen keeps under the board.
#[derive(Default)]
pub(crate) struct Thoughts {
    /// By rank.
    lines: Vec<String>,
    nodes: u64,
    /// As on Clock Chess's display: the nodes, and the move being tried.
    progress: Option<String>,
}

impl Thoughts {
    pub(crate) fn rows(&self) -> impl Iterator<Item = &String> {
        self.lines.iter().chain(&self.progress)
    }
}

impl Terminal {
    pub(crate) fn shows_search(&self) -> bool {
        self.session.shows_search() && !self.prefers("thinking", "off")
    }

    fn judgement(&self, position: &Position, line: &Line) -> String {
        let mut parts = vec![format!("depth {}", line.depth)];
        if self.session.shows_score() {
            parts.push(format!("score {}", words::score(line.score, self.prefers("score", "hex"))));
            if self.session.options().show_wdl() {
                let [wins, draws, losses] = line.score.wdl(position);
                parts.push(format!("wdl {wins} {draws} {losses}"));
            }
        }
        parts.push(words::stage(position).to_owned());
        parts.join("  ")
    }

    pub(crate) fn think_aloud(&mut self, line: &Line) {
        let is_open = self.session.shows_score();
        if !self.shows_search() || line.depth == 0 || line.rank > 1 && !is_open {
            return;
        }
        let position = self.session.position();
        let mut text = self.judgement(position, line);
        if is_open {
            let shown = &line.moves[..line.moves.len().min(ROW_PLIES)];
            text = format!("{text}  {}", self.spell_line(position, shown));
        }
        let lines = &mut self.thoughts.lines;
        if !self.view.is_screen() {
            self.view.say(&text);
        } else if line.rank <= MOST_LINES {
            lines.resize(lines.len().max(line.rank), String::new());
            lines[line.rank - 1] = text;
        }
        self.thoughts.nodes = line.nodes;
        // Each iteration begins with the best move of the last.
        if let Some(&best) = line.moves.first().filter(|_| line.rank == 1) {
            self.show_progress(best, 1);
        }
    }

    /// The search is at its `number`th move.
    pub(crate) fn show_progress(&mut self, mv: Move, number: usize) {
        if !self.shows_search() {
            return;
        }
        let (nodes, total) = (self.thoughts.nodes, self.session.position().count_moves());
        let text = format!("nodes {nodes}  trying {} ({number} of {total})", self.spell(mv));
        if self.view.is_screen() {
            self.thoughts.progress = Some(text);
        } else {
            self.view.say(&text);
        }
    }

    /// The rest of its line would give its plan away; `line` shows that to those who ask.
    pub(crate) fn sum_up(&mut self, before: &Position, line: &Line) {
        let text = format!("{}  nodes {}", self.judgement(before, line), line.nodes);
        self.thoughts.lines = vec![text];
    }
}
