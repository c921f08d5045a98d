//! Alpha-beta below the root, and the quiescence search below that.

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Move, MoveList, MoveSet, Position, Square};

use super::claims::Claim;
use super::order::{by_victim, list_likely_checks};
use super::rules::{Path, RECAPTURES_ONLY};
use super::{QuiescenceChecks, Searcher};
use crate::Bound;
use crate::search::batch::Batch;
use crate::search::control::Stopped;
use crate::value::{MAX_PLY, Value};

/// A node whose moves are being searched.
pub(super) struct Node<'p> {
    position: &'p Position,
    path: Path,
    depth: u8,
    ply: usize,
    pub(super) alpha: Value,
    beta: Value,
    best: Value,
    best_move: Move,
}

impl<'p> Node<'p> {
    #[inline(always)]
    pub(super) fn new(
        position: &'p Position,
        path: Path,
        depth: u8,
        ply: usize,
        (alpha, beta): (Value, Value),
    ) -> Self {
        Self {
            position,
            path,
            depth,
            ply,
            alpha,
            beta,
            best: -Value::INFINITE,
            best_move: Move::NONE,
        }
    }
}

/// Where a node of the quiescence search stands.
#[derive(Clone, Copy)]
struct Beyond {
    ply: usize,
    /// The plies since the horizon.
    plies: usize,
    last_target: Square,
}

impl<I: Isa> Searcher<'_, I> {
    /// Principal variation search (PVS): the value of one move, exact inside the node's window. All
    /// but a node's first move get a null window, and are searched again if they beat alpha.
    #[inline(always)]
    pub(super) fn search_move(
        &mut self,
        node: &Node,
        mv: Move,
        is_first: bool,
    ) -> Result<Value, Stopped> {
        let (next, ply) = (node.position.play(mv), node.ply + 1);
        self.note_move(node.position, mv, ply)?;
        let (path, depth) = self.tree.follow(node.position, mv, &next, node.path, node.depth);
        if self.tree.enter(&next, path, ply) {
            return Ok(self.job.draw_at(node.ply));
        }
        if depth == 0 {
            let beyond = Beyond { ply, plies: 0, last_target: mv.to() };
            return Ok(-self.quiesce(&next, -node.beta, -node.alpha, beyond)?);
        }
        if !is_first && node.beta - node.alpha > 1 {
            let value =
                -self.search(Node::new(&next, path, depth, ply, (-node.alpha - 1, -node.alpha)))?;
            if value <= node.alpha {
                return Ok(value);
            }
        }
        Ok(-self.search(Node::new(&next, path, depth, ply, (-node.beta, -node.alpha)))?)
    }

    #[inline(always)]
    fn search(&mut self, node: Node) -> Result<Value, Stopped> {
        self.isa.run(
            #[inline(always)]
            move || self.search_node(node),
        )
    }

    #[inline(always)]
    fn search_node(&mut self, mut node: Node) -> Result<Value, Stopped> {
        let Node { position, depth, ply, alpha, beta, .. } = node;
        let context = self.tree.context(position, node.path, depth, ply);
        let (hash_move, known) = self.table.probe(position.key(), context, ply);
        // An open window is searched regardless, so that its line is whole.
        if let Some((value, bound)) = known
            && beta - alpha == 1
            && bound.settles(value, beta)
        {
            return Ok(value);
        }
        let hash_move = if position.is_legal(hash_move) { hash_move } else { Move::NONE };
        self.search_moves(&mut node, hash_move)?;
        if node.best == -Value::INFINITE {
            return Ok(if position.in_check() {
                Value::mated_in(ply)
            } else {
                self.job.draw_at(ply)
            });
        }
        let best_move = if node.best_move.is_some() { node.best_move } else { hash_move };
        self.table.store(
            position.key(),
            context,
            (ply, depth),
            best_move,
            node.best,
            Bound::of(node.best, alpha, beta),
        );
        Ok(node.best)
    }

    /// Staged move generation: the hash move, the captures that lose nothing by SEE, the rest, and
    /// last the moves that were left to other threads.
    #[inline(always)]
    fn search_moves(&mut self, node: &mut Node, hash_move: Move) -> Result<(), Stopped> {
        let (position, mut batch, mut losing) = (node.position, Batch::new(), MoveList::new());
        let mut deferred = MoveList::new();
        if hash_move.is_some() && self.refutes(node, hash_move)? {
            return Ok(());
        }
        position.for_each_move(MoveSet::Noisy, |mv| batch.moves.push(mv));
        batch.score(|mv| by_victim(position, mv));
        while let Some(mv) = batch.take_best(self.isa) {
            if !position.exchange_wins(mv, 0) {
                losing.push(mv);
            } else if mv != hash_move && self.refutes_unless_claimed(node, mv, &mut deferred)? {
                return Ok(());
            }
        }
        batch.moves.clear();
        batch.moves.extend(losing.iter().copied());
        self.ordering.add_quiet_moves(position, node.ply, &mut batch);
        while let Some(mv) = batch.take_best(self.isa) {
            if mv != hash_move && self.refutes_unless_claimed(node, mv, &mut deferred)? {
                return Ok(());
            }
        }
        for &mv in &deferred {
            if self.refutes(node, mv)? {
                break;
            }
        }
        Ok(())
    }

    /// Puts a move off if another thread is at it. A node's first move is everybody's business: it
    /// mostly makes the others needless, or sets their window.
    #[inline(always)]
    fn refutes_unless_claimed(
        &mut self,
        node: &mut Node,
        mv: Move,
        deferred: &mut MoveList,
    ) -> Result<bool, Stopped> {
        let claims = self.claims.filter(|_| node.best != -Value::INFINITE);
        let Some(_claim) = Claim::take(claims, node.position, mv, node.depth) else {
            deferred.push(mv);
            return Ok(false);
        };
        self.refutes(node, mv)
    }

    /// Searches one move into the node's result, and tells whether it reaches beta.
    #[inline(always)]
    fn refutes(&mut self, node: &mut Node, mv: Move) -> Result<bool, Stopped> {
        self.isa.run(
            #[inline(always)]
            move || {
                let value = self.search_move(node, mv, node.best == -Value::INFINITE)?;
                node.best = node.best.max(value);
                if value > node.alpha {
                    (node.alpha, node.best_move) = (value, mv);
                    if value < node.beta {
                        self.lines.extend(node.ply, mv);
                    }
                }
                // Blame is kept for the upper plies, where a wrong order costs most.
                if !mv.is_noisy() && (value >= node.beta || node.depth > 2) {
                    self.ordering.teach(
                        node.position,
                        mv,
                        node.ply,
                        node.depth,
                        value >= node.beta,
                    );
                }
                Ok(value >= node.beta)
            },
        )
    }

    /// Quiescence search. Most of its nodes stand pat, so that part is inlined into the caller.
    #[inline(always)]
    fn quiesce(
        &mut self,
        position: &Position,
        alpha: Value,
        beta: Value,
        beyond: Beyond,
    ) -> Result<Value, Stopped> {
        let must_answer = position.in_check()
            && self.tree.rules.quiescence != QuiescenceChecks::Off
            && beyond.ply < MAX_PLY - 1;
        let stand_pat = if must_answer {
            Value::mated_in(beyond.ply)
        } else {
            self.evaluate(position, beyond.ply)
        };
        if stand_pat >= beta || beyond.ply >= MAX_PLY - 1 {
            return Ok(stand_pat);
        }
        self.isa.run(
            #[inline(always)]
            move || self.quiesce_moves(position, stand_pat, (alpha, beta), beyond, must_answer),
        )
    }

    #[inline(always)]
    fn quiesce_moves(
        &mut self,
        position: &Position,
        mut best: Value,
        (alpha, beta): (Value, Value),
        beyond: Beyond,
        must_answer: bool,
    ) -> Result<Value, Stopped> {
        let (ply, mut batch) = (beyond.ply + 1, Batch::new());
        self.deepest_ply = self.deepest_ply.max(beyond.ply);
        let mut wants_quiet_moves =
            must_answer || beyond.plies < self.tree.rules.quiescence.plies();
        position.for_each_move(MoveSet::Noisy, |mv| batch.moves.push(mv));
        loop {
            batch.score(|mv| by_victim(position, mv));
            while let Some(mv) = batch.take_best(self.isa) {
                let is_too_far = beyond.plies >= RECAPTURES_ONLY && mv.to() != beyond.last_target;
                if !must_answer && mv.is_noisy() && (is_too_far || !position.exchange_wins(mv, 0)) {
                    continue;
                }
                let next = position.play(mv);
                if !(must_answer || mv.is_noisy() || next.in_check()) {
                    continue;
                }
                self.note_move(position, mv, ply)?;
                let value = if next.has_insufficient_material() {
                    self.job.draw_at(beyond.ply)
                } else {
                    let further = Beyond { ply, plies: beyond.plies + 1, last_target: mv.to() };
                    -self.quiesce(&next, -beta, -alpha.max(best), further)?
                };
                if value >= beta {
                    return Ok(value);
                }
                if value > alpha.max(best) {
                    self.lines.extend(beyond.ply, mv);
                }
                best = best.max(value);
            }
            if !std::mem::take(&mut wants_quiet_moves) {
                return Ok(best);
            }
            batch.moves.clear();
            if must_answer {
                position.for_each_move(MoveSet::Quiet, |mv| batch.moves.push(mv));
            } else {
                list_likely_checks(position, &mut batch);
            }
        }
    }
}
