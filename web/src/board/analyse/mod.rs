//! The Analyse view: a tree of moves with notes, and an engine that studies the one in hand.

mod analyst;
mod keeping;
mod show;

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::time::Instant;

use reedswitch_chess::{Color, GameTree, Move, NodeId, Position};
use reedswitch_engine::Options;
use serde::Deserialize;

use super::desk::Desk;
use super::hub::Message;
use super::pages::Pages;
use super::request::View;
use super::{Answer, scene};
use analyst::Analyst;
pub(super) use analyst::Report;

const MOST_LINES: usize = 8;
/// The deletions that can be undone.
const MOST_UNDONE: usize = 20;
/// The glyphs `!` to `?!`, of which a move has one at most.
const MOVE_GLYPHS: std::ops::RangeInclusive<u8> = 1..=6;

/// Nodes are given by their [numbers](NodeId::number).
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Request {
    New,
    Goto(usize),
    /// Plays these moves from a node, whose position the page saw as `fen`. `--` is a pass.
    Moves {
        node: usize,
        fen: String,
        moves: Vec<String>,
    },
    /// Moves the variation that a node is in one step towards the main line.
    Promote(usize),
    MakeMainLine(usize),
    Delete(usize),
    Restore,
    Comment {
        node: usize,
        text: String,
    },
    /// Sets or clears a move's sign.
    Glyph {
        node: usize,
        glyph: u8,
    },
    Engine(bool),
    Lines(usize),
    Flip,
}

/// What has yet to reach the pages, or the disk.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    None,
    /// The node in hand, the engine's settings or the side at the bottom.
    Place,
    Tree,
}

pub(super) struct Analyse {
    tree: GameTree,
    node: NodeId,
    /// The tree and the node before each deletion, until anything else changes the tree.
    before_deletions: Vec<(GameTree, NodeId)>,
    analyst: Analyst,
    is_engine_on: bool,
    lines: usize,
    /// The side at the bottom of the board.
    bottom: Color,

    /// The person has worked on it, so it has or will have a `file` of its own.
    is_edited: bool,
    file: Option<PathBuf>,
    unsaved: Change,
    saved_at: Instant,
    unshown: Change,
    shown_notation: &'static str,
}

impl Analyse {
    pub(super) fn open(
        desk: &Desk,
        sender: Sender<Message>,
        pages: &mut Pages,
    ) -> io::Result<Self> {
        let mut view = Self {
            tree: GameTree::default(),
            node: NodeId::ROOT,
            before_deletions: Vec::new(),
            analyst: Analyst::new(sender)?,
            is_engine_on: true,
            lines: 3,
            bottom: Color::White,
            is_edited: false,
            file: None,
            unsaved: Change::None,
            saved_at: Instant::now(),
            unshown: Change::Tree,
            shown_notation: "",
        };
        view.resume(desk, pages);
        Ok(view)
    }

    /// The tree that gives way is already in its file, if any work went into it.
    pub(super) fn load(&mut self, tree: GameTree, node: NodeId) {
        (self.tree, self.node, self.is_edited, self.file) = (tree, node, false, None);
        self.before_deletions.clear();
        self.note(Change::Tree);
    }

    pub(super) fn turn_to(&mut self, bottom: Color) {
        self.bottom = bottom;
    }

    pub(super) fn set_up(&mut self, position: Position) {
        self.load(GameTree::new(position), NodeId::ROOT);
    }

    pub(super) fn lend(&self) -> (GameTree, NodeId) {
        (self.tree.clone(), self.node)
    }

    pub(super) fn pgn(&self) -> String {
        let mut tree = self.tree.clone();
        tree.complete_tags();
        tree.to_string()
    }

    pub(super) fn obey(&mut self, request: Request) -> Answer {
        match request {
            Request::New => self.set_up(Position::default()),
            Request::Goto(node) => self.node = self.find(node)?,
            Request::Moves { node, fen, moves } => self.play(self.find(node)?, &fen, &moves)?,
            Request::Promote(node) => {
                let is_variation = |&step: &NodeId| keeping::rank(&self.tree, step) > 0;
                let fork = self.tree.path(self.find(node)?).into_iter().rfind(is_variation);
                let fork = fork.ok_or("That is the main line.")?;
                self.edit().promote(fork);
            }
            Request::MakeMainLine(node) => {
                let node = self.find(node)?;
                self.edit().promote_to_main_line(node);
            }
            Request::Delete(node) => self.delete(self.find(node)?)?,
            Request::Restore => {
                (self.tree, self.node) =
                    self.before_deletions.pop().ok_or("Nothing was deleted.")?;
                self.note(Change::Tree);
            }
            Request::Comment { node, text } => {
                let (node, text) = (self.find(node)?, text.trim().to_owned());
                self.edit()[node].comments =
                    Some(text).into_iter().filter(|it| !it.is_empty()).collect();
            }
            Request::Glyph { node, glyph } => self.toggle_glyph(self.find(node)?, glyph)?,
            Request::Engine(is_on) => self.is_engine_on = is_on,
            Request::Lines(lines) => self.lines = lines.clamp(1, MOST_LINES),
            Request::Flip => self.bottom = !self.bottom,
        }
        self.note(Change::Place);
        Ok(())
    }

    fn find(&self, number: usize) -> Answer<NodeId> {
        self.tree.find(number).ok_or_else(|| "That move is no longer in the game.".to_owned())
    }

    fn note(&mut self, change: Change) {
        (self.unsaved, self.unshown) = (self.unsaved.max(change), self.unshown.max(change));
    }

    fn edit(&mut self) -> &mut GameTree {
        self.is_edited = true;
        self.before_deletions.clear();
        self.note(Change::Tree);
        &mut self.tree
    }

    fn play(&mut self, mut node: NodeId, fen: &str, texts: &[String]) -> Answer {
        let mut game = reedswitch_chess::Game::new(*self.tree[node].position());
        scene::require_unchanged(game.position(), fen)?;
        for text in texts {
            if text != "--" {
                game.play(scene::read_move(game.position(), text)?);
            } else if !game.pass() {
                return Err("A side in check cannot pass.".to_owned());
            }
        }
        for &mv in game.moves() {
            node = self.child(node, mv).unwrap_or_else(|| self.edit().add(node, mv));
        }
        self.node = node;
        Ok(())
    }

    fn child(&self, node: NodeId, mv: Move) -> Option<NodeId> {
        self.tree[node].children().iter().copied().find(|&child| self.tree[child].mv() == mv)
    }

    fn delete(&mut self, node: NodeId) -> Answer {
        let parent = self.tree[node].parent().ok_or("There is no move to delete.")?;
        let mut history = std::mem::take(&mut self.before_deletions);
        history.push(self.lend());
        history.drain(..history.len().saturating_sub(MOST_UNDONE));
        if self.tree.path(self.node).contains(&node) {
            self.node = parent;
        }
        self.edit().remove(node);
        self.before_deletions = history;
        Ok(())
    }

    fn toggle_glyph(&mut self, node: NodeId, glyph: u8) -> Answer {
        if node == NodeId::ROOT || !MOVE_GLYPHS.contains(&glyph) {
            return Err("Only a move can have a sign, from ! to ?!.".to_owned());
        }
        let glyphs = &mut self.edit()[node].glyphs;
        let is_new = !glyphs.contains(&glyph);
        glyphs.retain(|other| !MOVE_GLYPHS.contains(other));
        glyphs.splice(..0, is_new.then_some(glyph));
        Ok(())
    }

    pub(super) fn hear(&mut self, report: Report) -> bool {
        self.analyst.hear(report)
    }

    pub(super) fn settle(
        &mut self,
        options: &Options,
        notation: &'static str,
        pages: &mut Pages,
        now: Instant,
    ) {
        if !pages.is_watched(View::Analyse, now) {
            return self.analyst.rest();
        }
        if std::mem::replace(&mut self.shown_notation, notation) != notation {
            self.unshown = Change::Tree;
        }
        let game = self.tree.game_to(self.node);
        let lines = if self.is_engine_on { self.lines } else { 0 };
        self.analyst.study(&game, lines, options, pages);
        if std::mem::replace(&mut self.unshown, Change::None) == Change::Tree {
            pages.set("tree", &show::tree(&self.tree, notation));
        }
        pages.set("node", &self.show_node(&game, notation));
        pages.set("lines", &self.show_lines(notation));
    }
}
