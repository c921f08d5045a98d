//! The textbook draws, in which a lead of any size cannot win. Self-play meets them too seldom for
//! the network to learn them. Each pattern is one that the defender can keep up for ever.

use reedswitch_chess::{Bitboard, Color, Kind, Position, Square, attacks};

use super::endgame::has_only_helpless_rook_pawns;
use crate::value::Value;

/// No pattern has more officers than this on the board.
const MOST_OFFICERS: usize = 3;
/// A lead against a fortress is divided by this, and cut to the next. What is left makes the leader
/// keep its men.
const DISCOUNT: i32 = 64;
const LARGEST_LEFT: i32 = 24;

/// The value of the network's output, which is for the side to move.
#[inline(always)]
pub(super) fn discount(position: &Position, output: i32) -> Value {
    if is_late(position) && holds_against(position, leader(position, output)) {
        Value((output / DISCOUNT + output.signum()).clamp(-LARGEST_LEFT, LARGEST_LEFT))
    } else {
        Value::evaluation(output)
    }
}

/// Whether a value is what [`discount`] has left of a lead. Correction history must leave it alone,
/// or the wins that look alike would bring the lead back.
#[inline(always)]
pub(crate) fn is_discounted(position: &Position, value: Value) -> bool {
    is_late(position)
        && value.0.abs() <= LARGEST_LEFT
        && holds_against(position, leader(position, value.0))
}

/// Whether the draw is certain, so that a search need go no further: a bare king has reached the
/// corner of rook's pawns, from which nothing can drive it.
#[inline(always)]
pub(crate) fn is_dead_draw(position: &Position) -> bool {
    Color::ALL.into_iter().any(|leader| {
        !position.side(!leader).several()
            && position.pieces(leader, Kind::Pawn).any()
            && has_only_helpless_rook_pawns(position, leader)
    })
}

#[inline(always)]
fn is_late(position: &Position) -> bool {
    (position.occupied() ^ position.kind(Kind::Pawn)).len() <= MOST_OFFICERS + 2
}

#[inline(always)]
fn leader(position: &Position, output: i32) -> Color {
    if output > 0 { position.turn() } else { !position.turn() }
}

/// Whether the other side has a fortress against `leader`.
fn holds_against(position: &Position, leader: Color) -> bool {
    let (officers, pawns) = (position.officers(leader), position.pieces(leader, Kind::Pawn));
    if officers.several() {
        false
    } else if pawns.is_empty() {
        let has_queen = (officers & position.kind(Kind::Queen)).any();
        (officers & position.straight_sliders()).is_empty()
            || (has_queen && (is_rook_and_pawn(position, leader) || is_karstedt(position, leader)))
    } else {
        (officers & !position.kind(Kind::Bishop)).is_empty()
            && (is_wrong_corner(position, leader)
                || is_sealed_corner(position, leader)
                || is_blockade(position, leader))
    }
}

/// Rook's pawns, alone or with the wrong bishop. An enemy pawn on the knight's file might have to
/// let one of them capture.
#[inline(always)]
fn is_wrong_corner(position: &Position, leader: Color) -> bool {
    let ahead = position.pieces(leader, Kind::Pawn).span(leader);
    has_only_helpless_rook_pawns(position, leader)
        && (ahead.beside() & position.pieces(!leader, Kind::Pawn)).is_empty()
}

/// A pawn on a6 or b6 against one on a7 or b7, with the king on a8 or b8: to come near is stalemate.
#[inline(always)]
fn is_sealed_corner(position: &Position, leader: Color) -> bool {
    let (pawns, king) = (position.pieces(leader, Kind::Pawn), position.king(!leader));
    let wing = if king.file() < 4 { 0 } else { 6 };
    let edge = Bitboard::file(wing) | Bitboard::file(wing + 1);
    !pawns.several()
        && (pawns & edge & Bitboard::rank(leader, 5)).any()
        && position.pieces(!leader, Kind::Pawn) == pawns.forward(leader)
        && (edge & Bitboard::rank(leader, 7)).has(king)
}

/// A rook on the third rank, guarded by a pawn at home beside its king, keeps the queen's king out.
/// A rook's pawn gives the rook only one post, which is not enough.
fn is_rook_and_pawn(position: &Position, leader: Color) -> bool {
    let (defender, rook) = (!leader, position.pieces(!leader, Kind::Rook));
    let rank = |color: Color| position.king(color).relative_to(defender).rank();
    let guards = position.pieces(defender, Kind::Pawn)
        & Bitboard::rank(defender, 1)
        & !(Bitboard::file(0) | Bitboard::file(7))
        & attacks::king(position.king(defender));
    (attacks::pawns(defender, guards) & rook).any() && rank(defender) <= 1 && rank(leader) >= 3
}

/// Karstedt's fortress against the queen: a knight on d4, a bishop that waits on a1 and b2, and the
/// king beside it.
fn is_karstedt(position: &Position, leader: Color) -> bool {
    let (king, far_king) = (position.king(!leader), position.king(leader));
    let mirror = (7 * usize::from(king.file() > 3)) | (56 * usize::from(king.rank() > 3));
    let diagonal = |step: usize| Square::from_index((9 * step) ^ mirror);
    (position.pieces(!leader, Kind::Bishop) & (diagonal(0).bit() | diagonal(1).bit())).any()
        && position.pieces(!leader, Kind::Knight).has(diagonal(3))
        && king.distance(diagonal(0)) <= 1
        && far_king.distance(diagonal(0)) >= 3
}

/// All that a flood reaches from `seeds`, a `step` at a time through `open` squares.
#[inline(always)]
fn flood(mut seeds: Bitboard, open: Bitboard, step: impl Fn(Bitboard) -> Bitboard) -> Bitboard {
    loop {
        let reached = seeds | (step(seeds) & open);
        if reached == seeds {
            return seeds;
        }
        seeds = reached;
    }
}

/// Blocked pawns: none can ever pass or capture, and neither the leader's king nor its bishop can
/// get at one.
#[inline(always)]
fn is_blockade(position: &Position, leader: Color) -> bool {
    let [ours, theirs] = [leader, !leader].map(|color| position.pieces(color, Kind::Pawn));
    let (our_wall, their_wall) = (ours & theirs.forward(!leader), theirs & ours.forward(leader));
    // Fewer rams than this cannot close the board.
    if our_wall.len() < 3 {
        return false;
    }
    let our_ways = flood(ours, !theirs, |pawns| pawns.forward(leader));
    let their_ways = flood(theirs, !ours, |pawns| pawns.forward(!leader));
    if (our_ways & Bitboard::rank(leader, 7)).any()
        || (attacks::pawns(leader, our_ways) & their_ways).any()
    {
        return false;
    }
    let up_and_down = |squares: Bitboard| squares.forward(leader) | squares.forward(!leader);
    let kings_realm = flood(
        position.king(leader).bit(),
        !(our_wall | attacks::pawns(!leader, their_wall)),
        |squares| squares.beside() | up_and_down(squares | squares.beside()),
    );
    let bishops_realm =
        flood(position.officers(leader), !our_wall, |squares| up_and_down(squares.beside()));
    ((kings_realm | bishops_realm) & their_ways).is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_held(fen: &str) -> bool {
        holds_against(&Position::from_fen(fen).unwrap(), Color::White)
    }

    #[test]
    fn each_fortress_is_told_from_a_win_that_looks_like_it() {
        for (fortress, win) in [
            ("7k/8/7P/7P/4K3/8/4B3/8 w", "7k/8/7P/7P/4K3/8/3B4/8 w"),
            ("1k6/8/8/P7/P7/P7/3BK3/8 w", "k7/1p6/8/P7/8/8/3BK3/8 w"),
            ("k7/1p6/1P6/8/4K3/8/5B2/8 w", "8/1p1k4/1P6/8/4K3/8/5B2/8 w"),
            ("1k6/p7/P7/8/4K3/8/4B3/8 w", "1k6/8/p7/P7/4K3/8/4B3/8 w"),
            ("6k1/6p1/5r2/8/4K3/3Q4/8/8 w", "6k1/4K1p1/5r2/8/8/3Q4/8/8 w"),
            ("8/4kp2/4r3/2K5/8/3Q4/8/8 w", "8/5k2/5p2/4r3/2K5/3Q4/8/8 w"),
            ("8/8/8/8/3nK3/8/1b2Q3/1k6 w", "8/8/8/8/2n1K3/8/1b2Q3/1k6 w"),
            ("8/4k3/8/1p1p1p1p/1P1P1P1P/1P1P4/4K3/8 w", "8/4k3/8/1p1p1p1p/1P1P1P1P/2P5/4K3/8 w"),
            ("8/4k3/8/1p1p1p1p/1P1P1P1P/8/3BK3/8 w", "8/4k3/8/1p1p1p1p/1P1P1P1P/8/2B1K3/8 w"),
            ("8/4k3/8/p2p2p1/P2P2P1/6P1/4K3/8 w", "8/4k3/8/p2p1p2/P2P1P2/5P2/4K3/8 w"),
        ] {
            assert!(is_held(fortress), "{fortress}");
            assert!(!is_held(win), "{win}");
        }
    }
}
