//! Completing a best line from the hash table: GUIs want a reply to ponder on, and a mate shown to
//! its end.

use arrayvec::ArrayVec;
use reedswitch_chess::{Move, Position};

use crate::hash::HashTable;
use crate::search::root::RootMove;
use crate::value::MAX_PLY;

/// The positions that one look for the end of a mate may visit.
const PATIENCE: u32 = 400;

pub(super) fn complete_line(table: &HashTable, root: &Position, root_move: &mut RootMove) {
    let (mut position, sequel) = (root.play(root_move.mv), &mut root_move.sequel);
    if let Some(plies) = root_move.value.plies_to_mate().filter(|&plies| plies <= MAX_PLY) {
        if let Some(missing @ 1..) = plies.checked_sub(1 + sequel.len()) {
            sequel.iter().for_each(|&mv| position.make(mv));
            extend_to_mate(table, &position, missing, sequel, &mut { PATIENCE });
        }
    } else if sequel.is_empty() {
        let reply = table.probe(position.key(), 0).best;
        sequel.extend((reply.is_some() && position.is_legal(reply)).then_some(reply));
    }
}

/// Appends exactly `plies` moves that end in mate, or none.
fn extend_to_mate(
    table: &HashTable,
    position: &Position,
    plies: usize,
    line: &mut ArrayVec<Move, MAX_PLY>,
    patience: &mut u32,
) -> bool {
    if plies == 0 {
        return position.is_checkmate();
    }
    let Some(left) = patience.checked_sub(1) else { return false };
    *patience = left;
    let (is_winner, hash_move) = (plies % 2 == 1, table.probe(position.key(), 0).best);
    position.legal_moves().iter().any(|&mv| {
        let next = position.play(mv);
        let known = table.probe(next.key(), 0).value;
        // The last two plies need no advice.
        let is_on_course = plies <= 2
            || (is_winner && mv == hash_move)
            || (known.plies_to_mate() == Some(plies - 1) && known.is_loss() == is_winner);
        if !is_on_course {
            return false;
        }
        line.push(mv);
        let has_mated = extend_to_mate(table, &next, plies - 1, line, patience);
        if !has_mated {
            line.pop();
        }
        has_mated
    })
}
