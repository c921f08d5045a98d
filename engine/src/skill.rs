//! Playing like a person of a given rating.
//!
//! A weaker player sees less far, misjudges a little on every move, and now and then plays what
//! looks good at a glance. The search scores the candidates truly, so a slip is always a natural
//! move, and never costs more than players of that rating lose in one move.

use fastrand::Rng;
use reedswitch_chess::{Game, Kind, Move, Position};

use crate::eval::{Classic, hunter};
use crate::search::RootMove;

/// One kind of player. Values are in the evaluation's units, of which a pawn has about 100.
#[derive(Clone, Copy, Debug)]
struct Player {
    elo: f64,
    /// In plies; a fraction is the chance of one more.
    depth: f64,
    /// The same for a move played at a glance.
    glance_depth: f64,
    /// The size of the error in judging a move.
    noise: f64,
    /// The share of moves played at a glance.
    carelessness: f64,
    /// The most that such a move loses.
    worst_slip: f64,
}

const fn player(
    elo: u32,
    [depth, glance_depth]: [f64; 2],
    noise: u32,
    carelessness: f64,
    worst_slip: u32,
) -> Player {
    Player {
        elo: elo as f64,
        depth,
        glance_depth,
        noise: noise as f64,
        carelessness,
        worst_slip: worst_slip as f64,
    }
}

/// The ratings between these are interpolated. `tools/calibrate.py` measures the first column.
const PLAYERS: [Player; 8] = [
    player(600, [1.0, 1.0], 85, 0.65, 1500),
    player(1000, [1.7, 1.15], 56, 0.52, 600),
    player(1400, [2.3, 1.75], 47, 0.47, 345),
    player(1600, [2.8, 2.0], 41, 0.42, 270),
    player(1800, [4.8, 2.15], 28, 0.30, 220),
    player(2200, [6.4, 2.7], 20, 0.21, 185),
    player(2600, [8.2, 3.6], 14, 0.14, 140),
    player(2800, [9.3, 4.3], 10, 0.10, 110),
];

/// From this rating a player knows how to mate a bare king, which takes a search this deep.
const KNOWS_BASIC_MATES: (u32, u32) = (1200, 9);
/// An attentive player rejects a move that is worse than the best by this many times the noise.
const NOISE_REACH: f64 = 3.0;

/// How one move is to be found.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Attention {
    pub(crate) depth: u32,
    /// The most that the move may lose.
    pub(crate) margin: i32,
    noise: f64,
    is_glance: bool,
}

impl Player {
    fn rated(elo: f64) -> Self {
        let above = PLAYERS.partition_point(|player| player.elo < elo).clamp(1, PLAYERS.len() - 1);
        let (low, high) = (PLAYERS[above - 1], PLAYERS[above]);
        let share = ((elo - low.elo) / (high.elo - low.elo)).clamp(0.0, 1.0);
        let blend = |of: fn(Self) -> f64| of(low) + (of(high) - of(low)) * share;
        Self {
            elo,
            depth: blend(|player| player.depth),
            glance_depth: blend(|player| player.glance_depth),
            noise: blend(|player| player.noise),
            carelessness: blend(|player| player.carelessness),
            worst_slip: blend(|player| player.worst_slip),
        }
    }
}

impl Attention {
    pub(crate) fn new(elo: u32, position: &Position, rng: &mut Rng) -> Self {
        let player = Player::rated(elo.into());
        if elo >= KNOWS_BASIC_MATES.0 && hunter(position) == Some(position.turn()) {
            return Self { depth: KNOWS_BASIC_MATES.1.max(player.depth as u32), ..Self::default() };
        }
        let is_glance = rng.f64() < player.carelessness;
        let depth = (if is_glance { player.glance_depth } else { player.depth } + rng.f64()) as u32;
        let margin = if is_glance { player.worst_slip } else { NOISE_REACH * player.noise };
        Self { depth, margin: margin as i32, noise: player.noise, is_glance }
    }

    /// How good a searched move seems.
    pub(crate) fn appeal(&self, game: &Game, root_move: &RootMove, rng: &mut Rng) -> f64 {
        let position = game.position();
        let value =
            if self.is_glance { at_a_glance(position, root_move.mv) } else { root_move.value.0 };
        // The sum of three even draws is near enough to a bell curve.
        let error = 2.0 * (rng.f64() + rng.f64() + rng.f64() - 1.5);
        f64::from(value) + self.noise * (error + habit(game, root_move.mv))
    }
}

/// How much people like or dislike a move for what it is, in multiples of the noise. Without this
/// the errors are aimless moves that no person would consider.
fn habit(game: &Game, mv: Move) -> f64 {
    const OPENING_MOVES: u32 = 12;
    let (position, played) =
        (game.position(), |plies_ago: usize| game.moves().iter().rev().nth(plies_ago - 1));
    let (us, kind, is_quiet) = (position.turn(), position.mover(mv), !mv.is_noisy());
    let is_early = is_quiet && position.fullmove_number() <= OPENING_MOVES;
    let from_edge = mv.to().file().min(7 - mv.to().file());
    let leaves_home =
        mv.from().relative_to(us).rank() == 0 && matches!(kind, Kind::Knight | Kind::Bishop);
    let recaptures = played(1).is_some_and(|last| last.is_capture() && last.to() == mv.to());
    let gives_up_castling = position.play(mv).castling_rooks() != position.castling_rooks();
    let habits = [
        (recaptures && position.exchange_wins(mv, Kind::Pawn.value()), 6.0),
        (mv.castling().is_some(), 2.5),
        (is_quiet && gives_up_castling && mv.castling().is_none(), -3.0),
        (
            is_quiet && played(2).is_some_and(|own| own.from() == mv.to() && own.to() == mv.from()),
            -2.0,
        ),
        (is_early && played(2).is_some_and(|own| own.to() == mv.from()), -1.0),
        (is_early && leaves_home && from_edge > 0, 1.5),
        (is_early && kind == Kind::Pawn && from_edge == 3, 1.5),
        (is_early && from_edge == 0, -1.5),
    ];
    habits.into_iter().filter_map(|(applies, liking)| applies.then_some(liking)).sum()
}

/// The position as it looks after the move, minding only whether the man that moved can be taken.
/// Threats elsewhere on the board and all combinations go unseen.
fn at_a_glance(position: &Position, mv: Move) -> i32 {
    let at_risk = if position.exchange_wins(mv, position.material_gain(mv)) {
        0
    } else {
        position.mover(mv).value()
    };
    -Classic::evaluate_once(&position.play(mv)).0 - at_risk
}

#[test]
fn every_trait_improves_with_the_rating() {
    for pair in PLAYERS.windows(2) {
        let (weak, strong) = (pair[0], pair[1]);
        assert!(weak.elo < strong.elo && weak.depth <= strong.depth && weak.noise >= strong.noise);
        assert!(weak.glance_depth <= strong.glance_depth);
        assert!(weak.carelessness >= strong.carelessness && weak.worst_slip >= strong.worst_slip);
    }
}
