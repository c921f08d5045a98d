//! The solution as a problemist reads it: set play, threats, variations, duals and tries.

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Move, Position};

use crate::problem::Phases;
use crate::searcher::{Searched, Searcher, after};
use crate::stipulation::Genre;

/// The attacking moves that a tree may hold. Duals make a long mate's tree grow without measure.
const MAX_ATTACKS: usize = 20_000;

/// The whole play of a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree {
    /// The defences that would lose in one move less if the defender had to begin.
    pub set_play: Vec<Variation>,
    /// The first moves that fail to exactly one defence.
    pub tries: Vec<Attack>,
    /// The first moves that mate in time.
    pub keys: Vec<Attack>,
    /// The number of moves after which lines are cut short, if the whole tree is too large.
    pub cut_after: Option<u8>,
}

/// An attacking move and what follows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attack {
    /// The move.
    pub mv: Move,
    /// How it forces matters.
    pub effect: Effect,
    /// The defences that parry a threat, if there is one, and still lose.
    pub variations: Vec<Variation>,
    /// The one defence that defeats a try.
    pub refutation: Option<Move>,
}

/// How an attacking move forces matters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It ends the play: checkmate, or stalemate if that is the aim.
    Mate,
    /// It gives check.
    Check,
    /// If the defender could pass, each of these would begin a shortest mate.
    Threat(Vec<Attack>),
    /// It threatens no mate in time.
    Zugzwang,
    /// The tree is cut short here.
    Omitted,
}

/// A defence and every answer that mates soonest. More than one is a dual.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    /// The defender's move.
    pub defence: Move,
    /// The answers. There are none if the defence is the last move of a selfmate or reflexmate.
    pub continuations: Vec<Attack>,
}

/// Grows the tree one move deeper at a time, and keeps the last that fits.
pub(crate) fn grow<I: Isa>(
    searcher: &mut Searcher<I>,
    root: &Position,
    moves: u8,
    phases: Phases,
) -> Searched<Tree> {
    let mut builder = Builder { searcher, phases, attacks: 0 };
    let mut tree = builder.tree(root, moves, 1)?;
    for levels in 2..=moves {
        builder.attacks = 0;
        let deeper = builder.tree(root, moves, levels)?;
        if builder.attacks > MAX_ATTACKS {
            break;
        }
        tree = deeper;
    }
    Ok(tree)
}

/// In its methods, `moves` counts the attacker's moves to come, and `levels` those to be shown.
struct Builder<'s, 'a, I> {
    searcher: &'s mut Searcher<'a, I>,
    phases: Phases,
    attacks: usize,
}

impl<I: Isa> Builder<'_, '_, I> {
    fn tree(&mut self, root: &Position, moves: u8, levels: u8) -> Searched<Tree> {
        let cut_after = (levels < moves).then_some(levels);
        let mut tree =
            Tree { set_play: Vec::new(), tries: Vec::new(), keys: Vec::new(), cut_after };
        let Some(rest) = moves.checked_sub(1) else { return Ok(tree) };
        if self.searcher.must_reflex(root) {
            return Ok(tree);
        }
        if let Some(passed) =
            root.pass().filter(|_| self.phases.set_play && (levels > 1 || rest == 0))
        {
            tree.set_play = self.variations(&passed, &[], rest, levels - 1)?;
        }
        for mv in root.legal_moves() {
            let next = after(root, mv);
            if self.searcher.defend(&next, rest)?.is_some() {
                tree.keys.push(self.attack(root, mv, rest, levels - 1)?);
            } else if self.phases.tries
                && let refutation @ Some(_) = self.only_refutation(&next, rest)?
            {
                tree.tries.push(Attack { refutation, ..self.attack(root, mv, rest, levels - 1)? });
            }
        }
        Ok(tree)
    }

    fn only_refutation(&mut self, position: &Position, moves: u8) -> Searched<Option<Move>> {
        let mut refutation = None;
        for mv in position.legal_moves() {
            let holds = self.searcher.attack(&after(position, mv), moves)?.is_none();
            if holds && refutation.replace(mv).is_some() {
                return Ok(None);
            }
        }
        Ok(refutation)
    }

    fn attack(&mut self, before: &Position, mv: Move, moves: u8, levels: u8) -> Searched<Attack> {
        self.attacks += 1;
        let position = after(before, mv);
        let leaf = |effect| Ok(Attack { mv, effect, variations: Vec::new(), refutation: None });
        let is_direct = self.searcher.genre == Genre::Direct;
        if is_direct && self.searcher.aim.is_reached(&position) {
            return leaf(Effect::Mate);
        }
        if (levels == 0 && (is_direct || moves > 0)) || self.attacks > MAX_ATTACKS {
            return leaf(Effect::Omitted);
        }
        let (effect, threats) = match position.pass() {
            None => (Effect::Check, Vec::new()),
            Some(_) if self.searcher.must_reflex(&position) => (Effect::Zugzwang, Vec::new()),
            Some(passed) => match self.shortest_mates(&passed, moves)? {
                none if none.is_empty() => (Effect::Zugzwang, none),
                threats => (Effect::Threat(self.attacks(&passed, &threats, levels)?), threats),
            },
        };
        let variations = self.variations(&position, &threats, moves, levels)?;
        Ok(Attack { mv, effect, variations, refutation: None })
    }

    fn attacks(
        &mut self,
        position: &Position,
        mates: &[(Move, u8)],
        levels: u8,
    ) -> Searched<Vec<Attack>> {
        mates
            .iter()
            .map(|&(mv, length)| self.attack(position, mv, length - 1, levels - 1))
            .collect()
    }

    fn variations(
        &mut self,
        position: &Position,
        threats: &[(Move, u8)],
        moves: u8,
        levels: u8,
    ) -> Searched<Vec<Variation>> {
        let mut variations = Vec::new();
        let is_bound = self.searcher.must_reflex(position);
        for defence in position.legal_moves() {
            let next = after(position, defence);
            if self.searcher.has_won(&next) {
                // Beside a threat, it is as pointless as a defence that allows a faster mate.
                if threats.is_empty() || is_bound {
                    variations.push(Variation { defence, continuations: Vec::new() });
                }
            } else if !is_bound && self.parries(&next, threats)? {
                let mates = self.shortest_mates(&next, moves)?;
                if !mates.is_empty() {
                    let continuations = self.attacks(&next, &mates, levels)?;
                    variations.push(Variation { defence, continuations });
                }
            }
        }
        Ok(variations)
    }

    /// Whether a defence is worth showing: there is no threat, or it stops one without allowing a
    /// faster mate. A threat that now captures is still the same threat.
    fn parries(&mut self, position: &Position, threats: &[(Move, u8)]) -> Searched<bool> {
        let Some(&(_, length)) = threats.first() else { return Ok(true) };
        let outline = |mv: Move| (mv.from(), mv.to(), mv.promotion());
        let mut working = 0;
        for mv in position.legal_moves() {
            if threats.iter().any(|&(threat, _)| outline(threat) == outline(mv)) {
                let mate = self.searcher.defend(&after(position, mv), length - 1)?;
                working += usize::from(mate.is_some());
            }
        }
        Ok(working < threats.len() && self.searcher.attack(position, length - 1)?.is_none())
    }

    /// Every first move of the shortest mate within `moves`, with its length.
    fn shortest_mates(&mut self, position: &Position, moves: u8) -> Searched<Vec<(Move, u8)>> {
        let mut mates = Vec::new();
        for length in 1..=moves {
            self.searcher.enter_node()?;
            if self.searcher.attack(position, length)?.is_some() {
                for mv in position.legal_moves() {
                    let mate = self.searcher.defend(&after(position, mv), length - 1)?;
                    mates.extend(mate.map(|_| (mv, length)));
                }
                break;
            }
        }
        Ok(mates)
    }
}
