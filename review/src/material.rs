//! What a line of play wins and loses.

use reedswitch_chess::{Kind, Move, Position, attacks};

/// A loss that takes more plies than this to show is no plain one.
const HORIZON: usize = 8;

/// The men that change hands in a line, for the side that begins it, less the even trades.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trade {
    won: Vec<Kind>,
    lost: Vec<Kind>,
    /// In centipawns, promotions included.
    pub(crate) balance: i32,
    /// How far into the line the last capture or promotion comes.
    plies: usize,
}

impl Trade {
    /// Counts only where the dust has settled, and stops at the first such place that tells the
    /// story: pawns that are picked up later are not part of it.
    pub(crate) fn of(start: &Position, line: &[Move]) -> Self {
        let (mut position, mut trade, mut settled) = (*start, Self::default(), Vec::new());
        for (index, &mv) in line.iter().enumerate().take_while(|(_, mv)| mv.is_some()) {
            if index >= HORIZON && !settled.is_empty() {
                break;
            }
            trade.add(&position, mv, position.turn() == start.turn());
            if mv.is_noisy() {
                trade.plies = index + 1;
            }
            position = position.play(mv);
            let goes_on = match line.get(index + 1) {
                Some(next) => next.is_noisy(),
                None => position.legal_moves().iter().any(|reply| reply.to() == mv.to()),
            };
            if !goes_on && !position.in_check() {
                settled.push(trade.clone());
            }
        }
        let last = settled.last().map_or(0, |trade| trade.balance);
        let tells_it = |trade: &Self| {
            trade.balance.signum() == last.signum()
                && (trade.balance - last).abs() <= Kind::Pawn.value()
        };
        settled.into_iter().find(tells_it).unwrap_or_default()
    }

    fn add(&mut self, position: &Position, mv: Move, is_ours: bool) {
        self.balance += position.material_gain(mv) * if is_ours { 1 } else { -1 };
        let (taken, given) =
            if is_ours { (&mut self.won, &mut self.lost) } else { (&mut self.lost, &mut self.won) };
        if let Some(victim) = position.victim(mv) {
            match given.iter().position(|kind| kind.value() == victim.value()) {
                Some(equal) => drop(given.remove(equal)),
                None => taken.push(victim),
            }
        }
    }

    /// The best man that is won, if that is worth more than any that is lost, and the best piece
    /// that is given for it. A pawn counts only if it falls soon.
    pub(crate) fn gain(&self) -> Option<(Kind, Option<Kind>)> {
        const PAWN_HORIZON: usize = 6;
        let man = self.won.iter().copied().max()?;
        let in_return = self.lost.iter().copied().max().filter(|&kind| kind != Kind::Pawn);
        let is_plain = man != Kind::Pawn || self.plies <= PAWN_HORIZON;
        (self.balance > 0 && Some(man) > in_return && is_plain).then_some((man, in_return))
    }

    pub(crate) fn gives_up(&self, man: Kind) -> bool {
        self.lost.contains(&man)
    }

    /// As the other side sees it.
    pub(crate) fn reversed(self) -> Self {
        Self { won: self.lost, lost: self.won, balance: -self.balance, ..self }
    }

    /// Whether it owes more than a rook's worth to promotion.
    pub(crate) fn queens(&self) -> bool {
        self.balance > self.captures() + Kind::Rook.value()
    }

    fn captures(&self) -> i32 {
        let sum = |kinds: &[Kind]| kinds.iter().map(|kind| kind.value()).sum::<i32>();
        sum(&self.won) - sum(&self.lost)
    }
}

/// Whether a line's first move attacks two men at once, and its third takes one of them, of this kind.
pub(crate) fn is_fork(position: &Position, line: &[Move], prey: Kind) -> bool {
    let &[fork, reply, capture, ..] = line else { return false };
    if !fork.is_some() || !reply.is_some() || !capture.is_some() {
        return false;
    }
    let (us, forker, after) = (position.turn(), position.mover(fork), position.play(fork));
    let reach = attacks::of(us, forker, fork.to(), after.occupied());
    let targets = reach & (after.officers(!us) | after.king(!us).bit());
    targets.several()
        && position.victim(fork) != Some(prey)
        && capture.from() == fork.to()
        && targets.has(capture.to())
        && after.play(reply).victim(capture) == Some(prey)
}
