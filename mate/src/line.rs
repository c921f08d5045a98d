//! Main lines (principal variations, PV), read back from proofs.
//! What the table has lost is proved again.

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Move, Position};

use crate::hunter::{BUDGET_STEP, Hunt, MAX_BUDGET};
use crate::policy::Trail;
use crate::searcher::{Searched, Searcher, after};
use crate::stipulation::Genre;
use crate::table::{Fact, Key};

/// A defence, and the attack that mates within `length` after it.
struct Branch {
    defence: Move,
    attack: Move,
    length: u8,
    line: Option<Vec<Move>>,
}

impl<I: Isa> Searcher<'_, I> {
    /// The line of `key`, which mates in exactly `moves`, with the longest defence at every turn.
    pub(crate) fn best_line(
        &mut self,
        root: &Position,
        key: Move,
        moves: u8,
    ) -> Searched<Vec<Move>> {
        let (mut position, mut line) = (after(root, key), vec![key]);
        for moves in (1..moves).rev() {
            let defence = self.longest_defence(&position, moves)?;
            position = after(&position, defence);
            let (attack, _) = self.attack(&position, moves)?.expect("the mate is proved");
            position = after(&position, attack);
            line.extend([defence, attack]);
        }
        if self.genre != Genre::Direct {
            line.extend(self.last_moves(&position).first());
        }
        Ok(line)
    }

    pub(crate) fn longest_defence(&mut self, position: &Position, moves: u8) -> Searched<Move> {
        // A defence that the table knows to hold out saves refuting the others.
        let mut defences = position.legal_moves();
        defences.sort_by_key(|&mv| {
            self.team.table.get(Key::attacker(&after(position, mv))).no_mate < moves - 1
        });
        for mv in defences {
            if self.attack(&after(position, mv), moves - 1)?.is_none() {
                return Ok(mv);
            }
        }
        unreachable!("a shorter mate is disproved")
    }

    /// A line of `key`, which mates within `moves`. Every defence is proved to lose at least as
    /// fast as the line, but the attacker might do better.
    pub(crate) fn proved_line(
        &mut self,
        root: &Position,
        key: Move,
        moves: u8,
    ) -> Searched<Vec<Move>> {
        let position = after(root, key);
        let mut branches = Vec::new();
        for defence in position.legal_moves() {
            let (attack, length) = self.prove_again(&after(&position, defence), moves - 1)?;
            branches.push(Branch { defence, attack, length, line: None });
        }
        // A branch may turn out shorter than its bound; then another one may be the longest.
        let rank = |branch: &&mut Branch| (branch.length, branch.line.is_some());
        while let Some(longest) = branches.iter_mut().max_by_key(rank) {
            if let Some(line) = longest.line.take() {
                return Ok([vec![key, longest.defence], line].concat());
            }
            let (next, attack) = (after(&position, longest.defence), longest.attack);
            let line = self.proved_line(&next, attack, longest.length)?;
            longest.length = line.len().div_ceil(2) as u8;
            longest.line = Some(line);
            self.team.table.add(Key::attacker(&next), Fact::Mate(longest.length), attack, 0);
        }
        Ok(vec![key])
    }

    /// The first move and length of a mate that is known to exist.
    fn prove_again(&mut self, position: &Position, moves: u8) -> Searched<(Move, u8)> {
        self.enter_node()?;
        let mut budget = 0;
        while moves > 1 && budget <= MAX_BUDGET {
            match self.hunt(position, Trail::default(), moves, budget)? {
                Hunt::Price(price) => budget = price.max(budget + BUDGET_STEP),
                Hunt::Mate(_) => break,
            }
        }
        if let Some(mv) = self.mate_in_one(position) {
            return Ok((mv, 1));
        }
        Ok(self.attack(position, moves)?.expect("the mate is proved"))
    }
}
