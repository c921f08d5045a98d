//! The positions of the book and the moves between them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use reedswitch_book::{Books, polyglot_key};
use reedswitch_chess::{Game, Move, Position};

pub(super) struct Edge {
    pub(super) mv: Move,
    pub(super) child: usize,
    /// Its weight among masters; 0 for a move that only has a name.
    pub(super) popularity: u32,
}

pub(super) struct Node {
    pub(super) position: Position,
    pub(super) edges: Vec<Edge>,
    /// That of the most popular move to here.
    pub(super) popularity: u32,
}

/// Node 0 is the start position.
#[derive(Default)]
pub(super) struct Graph {
    pub(super) nodes: Vec<Node>,
    indices: HashMap<u64, usize>,
    edge_count: usize,
}

impl Graph {
    /// Every first move, every named line, and then the masters' moves, the most popular first,
    /// until there are `moves` in all.
    pub(super) fn grow<'a>(
        masters: &Books,
        named: impl Iterator<Item = &'a Game>,
        moves: usize,
    ) -> Self {
        let mut graph = Self::default();
        let start = graph.index_of(&Position::default());
        for mv in Position::default().legal_moves() {
            graph.connect(start, mv, 0);
        }
        for game in named {
            game.moves().iter().fold(start, |parent, &mv| graph.connect(parent, mv, 0));
        }

        let (mut frontier, mut expanded) = (BinaryHeap::new(), 0);
        loop {
            for (index, node) in graph.nodes.iter().enumerate().skip(expanded) {
                let played = masters.moves(&node.position).into_iter();
                frontier.extend(played.map(|known| (known.weight, Reverse(index), known.mv)));
            }
            expanded = graph.nodes.len();
            match frontier.pop() {
                Some((popularity, Reverse(parent), mv)) if graph.edge_count < moves => {
                    graph.connect(parent, mv, popularity);
                }
                _ => return graph,
            }
        }
    }

    fn index_of(&mut self, position: &Position) -> usize {
        *self.indices.entry(polyglot_key(position)).or_insert_with(|| {
            self.nodes.push(Node { position: *position, edges: Vec::new(), popularity: 0 });
            self.nodes.len() - 1
        })
    }

    /// Adds a move, or gives a known one its popularity, and returns where it leads.
    fn connect(&mut self, parent: usize, mv: Move, popularity: u32) -> usize {
        let child = self.index_of(&self.nodes[parent].position.play(mv));
        self.nodes[child].popularity = self.nodes[child].popularity.max(popularity);
        let edges = &mut self.nodes[parent].edges;
        if let Some(known) = edges.iter_mut().find(|edge| edge.mv == mv) {
            known.popularity = popularity;
        } else {
            edges.push(Edge { mv, child, popularity });
            self.edge_count += 1;
        }
        child
    }

    /// Every node after those that it leads to, repetitions aside. Searching in this order also
    /// leaves each position's children in the hash table.
    pub(super) fn leaves_first(&self) -> Vec<usize> {
        let (mut order, mut is_seen) = (Vec::new(), vec![false; self.nodes.len()]);
        let mut path = vec![(0, self.nodes[0].edges.iter())];
        is_seen[0] = true;
        while let Some((index, edges)) = path.last_mut() {
            if let Some(edge) = edges.find(|edge| !is_seen[edge.child]) {
                is_seen[edge.child] = true;
                path.push((edge.child, self.nodes[edge.child].edges.iter()));
            } else {
                order.push(*index);
                path.pop();
            }
        }
        order
    }
}
