//! Move ordering for the defender. One move is enough to refute, so the cheapest should come first.

use reedswitch_chess::{Kind, Move, MoveList, MoveSet, Position, attacks};

use crate::checks::Checks;
use crate::ranked::Ranked;
use crate::searcher::ByMovesLeft;
use crate::table::{Key, Table};

// Scores, on the scale of centipawns: a capture or promotion adds what it gains.
const CAPTURE: i32 = 200;
const SAFE_CHECK: i32 = 900;
const UNSAFE_CHECK: i32 = 300;
const SAFE_SQUARE: i32 = 100;
const PER_FREE_SQUARE: i32 = 70;
const KILLER: i32 = 400;
const HISTORY: i16 = 400;
/// A move's history goes this fraction of the way to its latest result.
const HISTORY_INERTIA: i16 = 8;
const PER_ATTACKING_MOVE: i32 = -40;
const HELD_BEFORE: i32 = 300;
const HOLDS_ONE_MOVE_LESS: i32 = 200;

/// Learns which defences hold: the killer heuristic and the history heuristic.
pub(crate) struct DefenceOrder {
    /// The defence that last held.
    killers: ByMovesLeft,
    history: [[i16; 64]; 6],
}

impl DefenceOrder {
    pub(crate) fn new() -> Self {
        Self { killers: [Move::NONE; _], history: [[0; _]; _] }
    }

    /// Lists the legal moves, `first` ahead of all. Checks and captures leave the attacker few
    /// moves, and the king's steps into the open leave few mates.
    #[inline(always)]
    pub(crate) fn rank(&self, position: &Position, moves: u8, first: Move, ranked: &mut Ranked) {
        let (checks, threats) = (Checks::new(position), position.threats());
        let free = !threats & !(position.side(position.turn()) & !position.kind(Kind::King));
        let killer = self.killers[usize::from(moves)];
        let mut legal = MoveList::new();
        position.for_each_move_given(threats, MoveSet::All, |mv| legal.push(mv));
        for &mv in &legal {
            let (kind, to) = (position.mover(mv), mv.to());
            let is_safe = !threats.has(to);
            let mut score = i32::from(self.history[kind][to]);
            score += position.victim(mv).map_or(0, |victim| CAPTURE + victim.value());
            score += mv.promotion().map_or(0, |kind| kind.value() - Kind::Pawn.value());
            if checks.is_likely(kind, mv) {
                score += if is_safe { SAFE_CHECK } else { UNSAFE_CHECK };
            }
            if kind == Kind::King {
                score += PER_FREE_SQUARE * (attacks::king(to) & free).len() as i32;
            }
            score += KILLER * i32::from(mv == killer) + SAFE_SQUARE * i32::from(is_safe);
            ranked.push(mv, if mv == first { Ranked::FIRST } else { score });
        }
    }

    #[inline(always)]
    pub(crate) fn note_held(&mut self, position: &Position, moves: u8, mv: Move) {
        self.killers[usize::from(moves)] = mv;
        self.nudge(position, mv, HISTORY);
    }

    #[inline(always)]
    pub(crate) fn note_failed(&mut self, position: &Position, mv: Move) {
        self.nudge(position, mv, -HISTORY);
    }

    #[inline(always)]
    fn nudge(&mut self, position: &Position, mv: Move, target: i16) {
        let history = &mut self.history[position.mover(mv)][mv.to()];
        *history += (target - *history) / HISTORY_INERTIA;
    }
}

/// Far from the leaves it pays to play each defence: one may transpose to a position that is
/// already disproved (enhanced transposition cutoff, ETC), and otherwise the one that leaves the
/// attacker fewest moves is cheapest.
#[inline(always)]
pub(crate) fn refine(
    table: &Table,
    position: &Position,
    moves: u8,
    held: Move,
    ranked: &mut Ranked,
) {
    let rough = std::mem::replace(ranked, Ranked::new());
    for (mv, _) in rough.iter() {
        table.prefetch(Key::attacker(&position.play(mv)));
    }
    for (mv, mut score) in rough.iter() {
        let next = position.play(mv);
        let known = table.get(Key::attacker(&next));
        if known.no_mate >= moves {
            return ranked.push(mv, Ranked::FIRST);
        }
        score += PER_ATTACKING_MOVE * next.count_moves() as i32
            + HELD_BEFORE * i32::from(mv == held)
            + HOLDS_ONE_MOVE_LESS * i32::from(known.no_mate + 1 == moves);
        ranked.push(mv, if known.mate_within(moves).is_some() { Ranked::LAST } else { score });
    }
}
