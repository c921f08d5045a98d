//! The shape of the full-width tree: its check, recapture and pawn extensions, and its draws.
//!
//! All that these rules know of the way to a node is its [`Path`]. A hash entry is only used on an
//! equal path, so it can never change a value.

use arrayvec::ArrayVec;
use reedswitch_chess::{Color, Game, Kind, Move, Position, Square};

use crate::eval::material;
use crate::options::choices;
use crate::search::trail::FIFTY_MOVES;
use crate::value::MAX_PLY;

/// The most plies that one line gains.
pub(super) const MOST_GAINED: u8 = 8;
/// From this ply of quiescence only recaptures are followed, or a board full of queens would
/// take for ever.
pub(super) const RECAPTURES_ONLY: usize = 6;
/// `NearRootScore` wants the material within this of the root's.
const HALF_A_PAWN: i32 = 50;

choices! {
    pub(crate) CheckExtension { All, NonCapturingReply, Consecutive, SingleReply, Off }
}
choices! {
    pub(crate) RecaptureExtension { EqualValue, NearRootScore, Off }
}
choices! {
    pub(crate) QuiescenceChecks { FirstPly, TwoPlies, CapturesOnly, Off }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rules {
    pub(crate) check: CheckExtension,
    pub(crate) recapture: RecaptureExtension,
    pub(crate) quiescence: QuiescenceChecks,
    pub(crate) pawn: bool,
}

impl QuiescenceChecks {
    /// The plies of quiescence on which quiet checks are tried.
    #[inline(always)]
    pub(super) fn plies(self) -> usize {
        match self {
            Self::FirstPly => 1,
            Self::TwoPlies => 2,
            Self::CapturesOnly | Self::Off => 0,
        }
    }
}

/// What is remembered of the moves that led to a node.
#[derive(Clone, Copy, Default)]
pub(super) struct Path {
    gained: u8,
    /// The last move took a man of this value on this square.
    capture: Option<(i16, Square)>,
    /// By colour: how many plies ago the side's unbroken run of checks began, or 0. A capture or
    /// a pawn move cuts it to that move, since nothing before it can come again.
    checking_for: [u8; 2],
}

/// The rules, as they apply to one root.
pub(super) struct Tree {
    pub(super) rules: Rules,
    pub(super) root_path: Path,
    /// For White.
    root_material: i32,
    /// The root, and the positions that the game has had twice.
    drawn: ArrayVec<u64, { FIFTY_MOVES + 1 }>,
    /// The position at each ply of the line being searched.
    keys: [u64; MAX_PLY],
}

#[inline(always)]
fn capture(position: &Position, mv: Move) -> Option<(i16, Square)> {
    position.victim(mv).map(|kind| (kind.value() as i16, mv.to()))
}

impl Tree {
    pub(super) fn new(rules: Rules, game: &Game) -> Self {
        let (root, mut root_path) = (game.position(), Path::default());
        let earlier = |plies| game.positions().iter().rev().nth(plies);
        root_path.capture =
            earlier(1).zip(game.moves().last()).and_then(|(before, &mv)| capture(before, mv));
        root_path.checking_for[!root.turn()] = root.in_check().into();
        root_path.checking_for[root.turn()] = earlier(1).is_some_and(Position::in_check).into();

        let past = || game.repeatable_positions().iter().rev().take(FIFTY_MOVES).map(Position::key);
        let twice = past().filter(|&key| past().filter(|&other| other == key).count() > 1);
        let drawn = twice.chain([root.key()]).collect();
        Self {
            rules,
            root_path,
            root_material: material(root, Color::White),
            drawn,
            keys: [root.key(); MAX_PLY],
        }
    }

    /// The path to `next`, and the depth that is left there. A move that several rules would
    /// extend gains only what the most generous gives.
    #[inline(always)]
    pub(super) fn follow(
        &self,
        position: &Position,
        mv: Move,
        next: &Position,
        path: Path,
        depth: u8,
    ) -> (Path, u8) {
        let us = position.turn();
        let for_check = match self.rules.check {
            CheckExtension::All => next.in_check().into(),
            CheckExtension::NonCapturingReply => {
                let taken = if mv.is_en_passant() { mv.to().forward(!us) } else { mv.to() };
                (position.in_check() && !position.checkers().has(taken)).into()
            }
            CheckExtension::Consecutive => (next.in_check() && path.checking_for[us] > 0).into(),
            CheckExtension::SingleReply if next.in_check() => 1 + u8::from(next.count_moves() == 1),
            CheckExtension::SingleReply | CheckExtension::Off => 0,
        };
        let capture = capture(position, mv);
        let for_recapture = capture.is_some()
            && match self.rules.recapture {
                RecaptureExtension::EqualValue => capture == path.capture,
                RecaptureExtension::NearRootScore => {
                    (material(next, Color::White) - self.root_material).abs() <= HALF_A_PAWN
                }
                RecaptureExtension::Off => false,
            };
        let for_pawn = self.rules.pawn
            && position.mover(mv) == Kind::Pawn
            && mv.to().relative_to(us).rank() == 6;
        let gain =
            u8::max(for_check, (for_recapture || for_pawn).into()).min(MOST_GAINED - path.gained);

        let longest_run = next.halfmove_clock().min(MAX_PLY as u16) as u8 + 1;
        let mut checking_for = path.checking_for;
        checking_for[us] =
            if next.in_check() { (checking_for[us] + 1).min(longest_run) } else { 0 };
        checking_for[!us] = (checking_for[!us] + u8::from(checking_for[!us] > 0)).min(longest_run);
        (Path { gained: path.gained + gain, capture, checking_for }, depth - 1 + gain)
    }

    /// The positions before `ply` that lie in a run of checks.
    #[inline(always)]
    fn run_of_checks(&self, path: Path, ply: usize) -> &[u64] {
        let plies = usize::from(path.checking_for[0].max(path.checking_for[1])).saturating_sub(1);
        &self.keys[ply.saturating_sub(plies)..ply]
    }

    /// Steps into a node, and tells whether it is drawn. Repetition counts if it is of the root,
    /// of a position that the game has had twice, or within a perpetual check. Other repetitions
    /// inside the tree would make every value depend on the whole path.
    #[inline(always)]
    pub(super) fn enter(&mut self, position: &Position, path: Path, ply: usize) -> bool {
        let (key, idle) = (position.key(), usize::from(position.halfmove_clock()));
        self.keys[ply] = key;
        if idle >= FIFTY_MOVES {
            return !position.is_checkmate();
        }
        position.has_insufficient_material()
            || (idle >= 4
                && (self.drawn.contains(&key) || self.run_of_checks(path, ply).contains(&key)))
    }

    /// A hash of all, besides the position, on which the value of a node depends.
    #[inline(always)]
    pub(super) fn context(&self, position: &Position, path: Path, depth: u8, ply: usize) -> u64 {
        let idle = position.halfmove_clock();
        let plies_left = u16::from(depth + MOST_GAINED - path.gained);
        let matters = |holds: bool, number: u64| if holds { number } else { 0 };
        let capture =
            path.capture.map_or(0, |(value, square)| (value as u64) << 6 | square.index() as u64);
        let state = u64::from(depth)
            | u64::from(path.gained) << 8
            | u64::from(u16::from_le_bytes(path.checking_for)) << 16
            | matters(self.rules.recapture == RecaptureExtension::EqualValue, capture) << 32
            | matters(usize::from(idle + plies_left) >= FIFTY_MOVES, u64::from(idle) + 1) << 48;
        let mix = |hash: u64, word: u64| {
            let product = (hash ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            product ^ product >> 32
        };
        self.run_of_checks(path, ply).iter().fold(mix(0, state), |hash, &key| mix(hash, key))
    }
}
