//! Completing a best line from the hash table: GUIs want a reply to ponder on, and a mate shown to
//! its end.

use arrayvec::ArrayVec;
use reedswitch_chess::{Move, Position};

use crate::search::Job;
use crate::search::root::RootMove;
use crate::value::MAX_PLY;

/// The positions that one look for the end of a mate may visit.
const PATIENCE: u32 = 400;

pub(super) fn complete_line(job: &Job, root: &Position, root_move: &mut RootMove) {
    let (mut position, sequel) = (root.play(root_move.mv), &mut root_move.sequel);
    if let Some(plies) = root_move.value.plies_to_mate().filter(|&plies| plies <= MAX_PLY) {
        if let Some(missing @ 1..) = plies.checked_sub(1 + sequel.len()) {
            sequel.iter().for_each(|&mv| position.make(mv));
            extend_to_mate(job, &position, missing, sequel, &mut { PATIENCE });
        }
    } else if sequel.is_empty() {
        let reply = job.table.probe(position.key(), 0).best;
        sequel.extend((reply.is_some() && position.is_legal(reply)).then_some(reply));
    }
}

/// Appends the moves of a mate in exactly `plies`, or none. They stop at a built-in ending, where the
/// hash table has no more and the report goes on by that ending's table.
fn extend_to_mate(
    job: &Job,
    position: &Position,
    plies: usize,
    line: &mut ArrayVec<Move, MAX_PLY>,
    patience: &mut u32,
) -> bool {
    if plies == 0 {
        return position.is_checkmate();
    }
    if job.endings.plies_to_mate(position) == Some(plies) {
        return true;
    }
    let Some(left) = patience.checked_sub(1) else { return false };
    *patience = left;
    let (is_winner, hash_move) = (plies % 2 == 1, job.table.probe(position.key(), 0).best);
    position.legal_moves().iter().any(|&mv| {
        let next = position.play(mv);
        let known = job.table.probe(next.key(), 0).value;
        // The last two plies need no advice.
        let is_on_course = plies <= 2
            || (is_winner && mv == hash_move)
            || (known.plies_to_mate() == Some(plies - 1) && known.is_loss() == is_winner);
        if !is_on_course {
            return false;
        }
        line.push(mv);
        let has_mated = extend_to_mate(job, &next, plies - 1, line, patience);
        if !has_mated {
            line.pop();
        }
        has_mated
    })
}
