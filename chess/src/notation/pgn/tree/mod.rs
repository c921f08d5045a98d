//! A game with all that its file says: variations, comments, glyphs and tags.

mod read;
mod write;

use std::iter::successors;
use std::ops::{Index, IndexMut};

pub use read::GameTrees;

use super::{GameResult, Pgn, tags};
use crate::{Game, Move, Position};

/// A place in a [`GameTree`]. It stays good whatever is added, reordered or removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

impl NodeId {
    /// The start position.
    pub const ROOT: Self = Self(0);

    /// A small number that stands for it, which [`GameTree::find`] takes back.
    pub fn number(self) -> usize {
        self.0
    }
}

/// A move, the position after it, and the notes on it.
#[derive(Clone, Debug)]
pub struct Node {
    /// Comments before the move, as at the start of a variation.
    pub introduction: Vec<String>,
    /// Numeric annotation glyphs: 1 for `!`, 2 for `?` and so on.
    #[doc(alias = "NAG")]
    pub glyphs: Vec<u8>,
    /// Comments after the move. The root's stand before the first move.
    pub comments: Vec<String>,
    mv: Move,
    position: Position,
    parent: Option<NodeId>,
    children: Vec<NodeId>,
}

impl Node {
    fn new(mv: Move, position: Position, parent: Option<NodeId>) -> Self {
        let (introduction, glyphs, comments, children) = Default::default();
        Self { introduction, glyphs, comments, mv, position, parent, children }
    }

    /// The move that leads here: [`Move::NONE`] for a null move and at the root.
    pub fn mv(&self) -> Move {
        self.mv
    }

    /// The position after the move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The node before; none at the root.
    pub fn parent(&self) -> Option<NodeId> {
        self.parent
    }

    /// The continuations: the main one, and then its variations.
    pub fn children(&self) -> &[NodeId] {
        &self.children
    }
}

/// A PGN game as a tree of moves. It displays as PGN that reads back as an equal tree.
///
/// ```
/// use reedswitch_chess::{GameTree, NodeId};
///
/// let mut tree: GameTree = "1. e4 {a note} e5! (1... c5 2. Nf3) 2. Nf3 *".parse()?;
/// let e4 = tree[NodeId::ROOT].children()[0];
/// assert_eq!(tree[e4].comments, ["a note"]);
///
/// let french = tree.add(e4, tree[e4].position().parse_move("e6")?);
/// tree[french].glyphs.push(5);
/// let text = "1. e4 {a note} 1... e5 $1 (1... c5 2. Nf3) (1... e6 $5) 2. Nf3 *";
/// assert_eq!(tree.to_string().trim(), text);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("RAV", "variations", "annotations"))]
pub struct GameTree {
    /// Names and values, in the order in which they are written. Where `Result`, `FEN` or
    /// `Variant` contradict the game, the game's own are written.
    pub tags: Vec<(String, String)>,
    /// The result after the moves or, failing that, in the tag.
    pub result: GameResult,
    /// Flat, so that no game is too long or too deep to copy, compare or drop.
    nodes: Vec<Node>,
}

impl GameTree {
    /// A game with no moves and no tags.
    pub fn new(start: Position) -> Self {
        let nodes = vec![Node::new(Move::NONE, start, None)];
        Self { tags: Vec::new(), result: GameResult::Unknown, nodes }
    }

    /// The value of a tag, whose name matches in either case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        tags::get(&self.tags, name)
    }

    /// Gives a tag a new value where it stands, or adds it.
    pub fn set_tag(&mut self, name: &str, value: impl Into<String>) {
        tags::set(&mut self.tags, name, value.into());
    }

    /// Removes a tag, if it is there.
    pub fn remove_tag(&mut self, name: &str) {
        tags::remove(&mut self.tags, name);
    }

    /// Puts the seven tags that PGN's export format demands first, with `?` for those missing.
    pub fn complete_tags(&mut self) {
        self.tags = tags::for_export(&self.tags, self[NodeId::ROOT].position(), self.result);
    }

    /// The nodes of the main line's moves, which leaves out the root.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> {
        successors(Some(NodeId::ROOT), |&node| self[node].children.first().copied()).skip(1)
    }

    /// The last node of the main line.
    pub fn end(&self) -> NodeId {
        self.main_line().last().unwrap_or(NodeId::ROOT)
    }

    /// Every node from the root on, each before its continuations, and the main one first.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        let mut waiting = vec![NodeId::ROOT];
        std::iter::from_fn(move || {
            waiting.pop().inspect(|&node| waiting.extend(self[node].children.iter().rev()))
        })
    }

    /// The node of this [number](NodeId::number), if it is still part of the game.
    pub fn find(&self, number: usize) -> Option<NodeId> {
        self.nodes().find(|node| node.0 == number)
    }

    /// The nodes of the moves that lead to a node, its own last.
    pub fn path(&self, node: NodeId) -> Vec<NodeId> {
        let upwards = successors(Some(node), |&node| self[node].parent);
        let mut path: Vec<NodeId> = upwards.filter(|&node| node != NodeId::ROOT).collect();
        path.reverse();
        path
    }

    /// The main line as a game.
    pub fn game(&self) -> Game {
        self.game_to(self.end())
    }

    /// The game that leads to a node.
    pub fn game_to(&self, node: NodeId) -> Game {
        let mut game = Game::new(self[NodeId::ROOT].position);
        self.path(node).into_iter().for_each(|node| game.play_or_pass(self[node].mv));
        game
    }

    /// The continuation of `parent` with this move, which must be legal or a possible null move.
    /// If there is none yet, it becomes the last variation, or else the main line.
    pub fn add(&mut self, parent: NodeId, mv: Move) -> NodeId {
        let known = self[parent].children.iter().copied().find(|&child| self[child].mv == mv);
        known.unwrap_or_else(|| self.push(parent, mv))
    }

    /// [Adds](Self::add) each of these moves after the one before, and returns the last node.
    pub fn add_line(&mut self, parent: NodeId, moves: &[Move]) -> NodeId {
        moves.iter().fold(parent, |node, &mv| self.add(node, mv))
    }

    /// Files do give the same move twice, with different notes.
    fn push(&mut self, parent: NodeId, mv: Move) -> NodeId {
        let (node, before) = (NodeId(self.nodes.len()), self[parent].position);
        debug_assert!(!mv.is_some() || before.is_legal(mv), "{mv:?} in {before:?}");
        let position = if mv.is_some() { before.play(mv) } else { before.pass().unwrap_or(before) };
        self.nodes.push(Node::new(mv, position, Some(parent)));
        self[parent].children.push(node);
        node
    }

    /// Makes a node the main continuation of its parent. The former one is the first variation.
    pub fn promote(&mut self, node: NodeId) {
        if let Some(parent) = self[node].parent
            && let Some(index) = self[parent].children.iter().position(|&child| child == node)
        {
            self[parent].children[..=index].rotate_right(1);
        }
    }

    /// [Promotes](Self::promote) a node and all that lead to it, so that it is on the main line.
    pub fn promote_to_main_line(&mut self, node: NodeId) {
        self.path(node).into_iter().for_each(|node| self.promote(node));
    }

    /// Takes a node and all that follows it out of the game. The root stays.
    pub fn remove(&mut self, node: NodeId) {
        if let Some(parent) = self[node].parent {
            self[parent].children.retain(|&child| child != node);
        }
    }

    /// Makes these moves the main line. Those already in the tree keep their notes, and what they
    /// displace stays as a variation. So does what followed the last of them: it becomes a
    /// variation that begins by repeating that move, since PGN has no other place for it. With no
    /// moves at all, nothing stays.
    ///
    /// If the main line changes, the result becomes unknown and a `Termination` tag goes.
    pub fn set_main_line(&mut self, moves: &[Move]) {
        if self.main_line().map(|node| self[node].mv).eq(moves.iter().copied()) {
            return;
        }
        let last = self.add_line(NodeId::ROOT, moves);
        self.promote_to_main_line(last);
        let sequel = std::mem::take(&mut self[last].children);
        if let Some(parent) = self[last].parent.filter(|_| !sequel.is_empty()) {
            let twin = self.push(parent, self[last].mv);
            for &child in &sequel {
                self[child].parent = Some(twin);
            }
            self[twin].children = sequel;
        }
        self.result = GameResult::Unknown;
        self.remove_tag("Termination");
        if self.tag("Result").is_some() {
            self.set_tag("Result", "*");
        }
        if self.tag("PlyCount").is_some() {
            self.set_tag("PlyCount", moves.len().to_string());
        }
    }
}

impl Default for GameTree {
    /// A new game of standard chess.
    fn default() -> Self {
        Self::new(Position::default())
    }
}

impl From<&Pgn> for GameTree {
    /// The game, with [complete tags](Self::complete_tags).
    fn from(pgn: &Pgn) -> Self {
        let mut tree = Self::new(pgn.game.positions()[0]);
        pgn.game.moves().iter().fold(NodeId::ROOT, |node, &mv| tree.push(node, mv));
        (tree.tags, tree.result) = (pgn.tags.clone(), pgn.result);
        tree.complete_tags();
        tree
    }
}

impl Index<NodeId> for GameTree {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node.0]
    }
}

impl IndexMut<NodeId> for GameTree {
    fn index_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node.0]
    }
}

impl PartialEq for GameTree {
    /// The same tags, moves and notes, in whatever order they were added.
    fn eq(&self, other: &Self) -> bool {
        let is_alike = |a: &Node, b: &Node| {
            (a.mv, a.position, a.children.len()) == (b.mv, b.position, b.children.len())
                && (&a.introduction, &a.glyphs, &a.comments)
                    == (&b.introduction, &b.glyphs, &b.comments)
        };
        (&self.tags, self.result) == (&other.tags, other.result)
            && self.nodes().zip(other.nodes()).all(|(a, b)| is_alike(&self[a], &other[b]))
    }
}

impl Eq for GameTree {}
