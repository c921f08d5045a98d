//! A position and its moves, turned into the model's inputs.

use reedswitch_chess::{Game, Move, Position};

use super::features::{MoveView, View};
use super::{glance, traits};

/// The first inputs are the men: ours and theirs, by kind and square.
const MEN: usize = 2 * 6 * 64;
/// The model knows popular positions only this early in a game.
const OPENING_PLIES: u32 = 24;

/// A legal move.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// The move.
    pub mv: Move,
    /// Early in a game, the name of the position that it leads to; otherwise 0.
    pub opening: u32,
    pub(crate) mates: bool,
    /// It loses a piece's worth, or nearly, to the captures that follow.
    pub(crate) drops_piece: bool,
}

impl Candidate {
    /// The name of a position among the openings, or 0 if it comes too late to be one.
    pub fn opening_of(position: &Position) -> u32 {
        if position.ply() <= OPENING_PLIES { position.key() as u32 } else { 0 }
    }
}

/// The inputs that are on.
pub struct Scene {
    /// Every legal move.
    pub candidates: Vec<Candidate>,
    /// The inputs that all moves share.
    pub shared: Vec<u16>,
    /// Equally many for each move.
    own: Vec<u16>,
    /// The number of inputs that exist, unless no move is legal.
    pub inputs: usize,
}

impl Scene {
    /// The inputs of one candidate.
    #[inline(always)]
    pub fn own(&self, candidate: usize) -> &[u16] {
        let each = self.own.len() / self.candidates.len();
        &self.own[candidate * each..][..each]
    }

    /// Describes a game's last position.
    pub fn of(game: &Game) -> Self {
        let (position, moves) = (game.position(), game.position().legal_moves());
        let glances = glance::at_each(position, &moves);
        let view = View::new(game, &glances);

        let mut shared = Vec::new();
        for square in position.occupied() {
            let is_ours = position.side(position.turn()).has(square);
            let man = position.kind_on(square).map(|kind| {
                traits::flag(is_ours) * traits::kind(kind) * traits::square(square, position.turn())
            });
            traits::encode(man.as_slice(), 0, &mut shared);
        }
        let first_own = traits::encode(&view.traits(), MEN, &mut shared);

        let (mut own, mut inputs) = (Vec::new(), first_own);
        let describe = |(&mv, &glance)| {
            let seen = MoveView::new(&view, mv, glance);
            inputs = seen.encode(first_own, &mut own);
            Candidate {
                mv,
                opening: Candidate::opening_of(&seen.next),
                mates: seen.mates(),
                drops_piece: glance.material <= -200,
            }
        };
        let candidates = moves.iter().zip(&glances).map(describe).collect();
        own.shrink_to_fit();
        Self { candidates, shared, own, inputs }
    }
}
