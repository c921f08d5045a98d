//! Writing a tree in PGN's export format.

use std::fmt;

use super::{GameTree, NodeId};
use crate::Color;
use crate::notation::pgn::tags;

const LINE_WIDTH: usize = 79;

/// Fills lines with words.
#[derive(Default)]
struct Movetext {
    text: String,
    column: usize,
    /// A variation has opened, and its first word is to bring the parenthesis.
    opens: bool,
    /// Something stands between two moves, so that Black's needs its number too.
    is_interrupted: bool,
}

impl Movetext {
    fn word(&mut self, word: &str) {
        let opening = if std::mem::take(&mut self.opens) { "(" } else { "" };
        let width = opening.len() + word.lines().next().unwrap_or_default().len();
        if self.column > 0 {
            self.append(if self.column + 1 + width <= LINE_WIDTH { " " } else { "\n" });
        }
        self.append(opening);
        self.append(word);
    }

    fn append(&mut self, text: &str) {
        self.text.push_str(text);
        self.column = text.rsplit_once('\n').map_or(self.column + text.len(), |(_, it)| it.len());
    }

    /// A comment keeps its own line breaks and gets no others. Whatever it holds, it stays one.
    fn comments(&mut self, comments: &[String]) {
        for comment in comments {
            let comment = comment.replace("\r\n", "\n").replace('\r', "\n");
            if comment.contains('}') {
                comment.lines().for_each(|line| self.word(&format!("; {line}\n")));
            } else {
                // Readers take that tag for the next game, even in a comment.
                self.word(&format!("{{{}}}", comment.replace("\n[Event \"", "\n [Event \"")));
            }
            self.is_interrupted = true;
        }
    }

    fn node(&mut self, tree: &GameTree, id: NodeId) {
        let node = &tree[id];
        self.comments(&node.introduction);
        if let Some(parent) = node.parent {
            let before = tree[parent].position();
            let (number, san) = (before.fullmove_number(), before.san(node.mv));
            self.word(&match before.turn() {
                Color::White => format!("{number}. {san}"),
                Color::Black if self.is_interrupted => format!("{number}... {san}"),
                Color::Black => san,
            });
        }
        self.is_interrupted = node.parent.is_none();
        node.glyphs.iter().for_each(|glyph| self.word(&format!("${glyph}")));
        self.comments(&node.comments);
    }
}

/// What is still to be written. A stack of these stands in for recursion.
enum Task {
    Continuations(NodeId),
    Variation(NodeId),
    Close,
}

impl fmt::Display for GameTree {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let tags = tags::as_written(&self.tags, self[NodeId::ROOT].position(), self.result);
        for (name, value) in &tags {
            writeln!(f, "[{name} \"{}\"]", value.replace('\\', r"\\").replace('"', "\\\""))?;
        }
        let (mut out, mut tasks) = (Movetext::default(), vec![Task::Continuations(NodeId::ROOT)]);
        out.node(self, NodeId::ROOT);
        while let Some(task) = tasks.pop() {
            match task {
                Task::Continuations(node) => {
                    let Some((&main, others)) = self[node].children.split_first() else { continue };
                    out.node(self, main);
                    tasks.push(Task::Continuations(main));
                    tasks.extend(others.iter().rev().copied().map(Task::Variation));
                }
                Task::Variation(node) => {
                    (out.opens, out.is_interrupted) = (true, true);
                    out.node(self, node);
                    tasks.extend([Task::Close, Task::Continuations(node)]);
                }
                Task::Close => {
                    out.append(if out.column < LINE_WIDTH { ")" } else { "\n)" });
                    out.is_interrupted = true;
                }
            }
        }
        out.word(&self.result.to_string());
        write!(f, "{}{}\n\n", if tags.is_empty() { "" } else { "\n" }, out.text)
    }
}
