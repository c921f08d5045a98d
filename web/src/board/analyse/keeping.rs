//! Saving the analysis. A tree that has been worked on has a PGN file of its own on the shelf, so
//! that neither the next tree nor a second server can displace it.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use reedswitch_chess::{Color, GameTree, NodeId};
use serde::{Deserialize, Serialize};

use super::{Analyse, Change, MOST_LINES};
use crate::board::desk::Desk;
use crate::board::pages::Pages;
use crate::board::shelf;

const NAME: &str = "analysis";
/// Stepping through a game is saved no more often than this.
const PLACE_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Saved {
    tree: Source,
    /// At each step to the node in hand, the place of its move among the continuations.
    path: Vec<usize>,
    is_engine_on: bool,
    lines: usize,
    is_flipped: bool,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
enum Source {
    Pgn(String),
    /// Its name in `analyses/`.
    File(String),
}

/// A move's place among its parent's continuations.
pub(super) fn rank(tree: &GameTree, node: NodeId) -> usize {
    let siblings = tree[node].parent().map_or(&[][..], |parent| tree[parent].children());
    siblings.iter().position(|&sibling| sibling == node).unwrap_or(0)
}

impl Analyse {
    pub(super) fn resume(&mut self, desk: &Desk, pages: &mut Pages) {
        desk.read(NAME, pages, |saved: Saved| {
            let (pgn, file) = match saved.tree {
                Source::Pgn(pgn) => (pgn, None),
                Source::File(name) => {
                    let path =
                        desk.folder().unwrap_or(Path::new("")).join(shelf::ANALYSES).join(name);
                    let named = |error| format!("{}: {error}", path.display());
                    (fs::read_to_string(&path).map_err(named)?, Some(path))
                }
            };
            let tree = pgn.parse::<GameTree>().map_err(|error| error.to_string())?;
            let step =
                |node: NodeId, &rank: &usize| *tree[node].children().get(rank).unwrap_or(&node);
            self.node = saved.path.iter().fold(NodeId::ROOT, step);
            (self.tree, self.is_edited, self.file) = (tree, file.is_some(), file);
            (self.is_engine_on, self.lines) =
                (saved.is_engine_on, saved.lines.clamp(1, MOST_LINES));
            self.bottom = Color::ALL[usize::from(saved.is_flipped)];
            Ok(())
        });
    }

    /// Saves what has changed. Without the time, it is the last chance to.
    pub(in crate::board) fn keep(
        &mut self,
        desk: &mut Desk,
        pages: &mut Pages,
        now: Option<Instant>,
    ) {
        let can_wait = now.is_some_and(|now| now < self.saved_at + PLACE_INTERVAL);
        if self.unsaved == Change::None || self.unsaved == Change::Place && can_wait {
            return;
        }
        let is_tree_new = std::mem::replace(&mut self.unsaved, Change::None) == Change::Tree;
        self.saved_at = now.unwrap_or(self.saved_at);
        if let Some(folder) = desk.folder().filter(|_| is_tree_new && self.is_edited) {
            let pgn = self.pgn();
            if let failure @ Err(_) = shelf::keep_analysis(folder, &mut self.file, &pgn) {
                return desk.report(failure, pages);
            }
        }
        let name = self.file.as_ref().and_then(|path| Some(path.file_name()?.to_str()?.to_owned()));
        let saved = Saved {
            tree: name.map_or_else(|| Source::Pgn(self.pgn()), Source::File),
            path: self.tree.path(self.node).into_iter().map(|it| rank(&self.tree, it)).collect(),
            is_engine_on: self.is_engine_on,
            lines: self.lines,
            is_flipped: self.bottom == Color::Black,
        };
        desk.write(NAME, &saved, pages);
    }
}
