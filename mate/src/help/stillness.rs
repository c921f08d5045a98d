//! What a stalemate adds to the lower bound: every black man must be taken, pinned or *stuck*.
//! A pawn is stuck behind any man, and an officer inside a [tomb](super::tombs) of its own men.

use reedswitch_chess::{Bitboard, Kind, Position, Square, attacks};

use super::blocks::{Blockers, Target};
use super::distance::FAR;
use super::tombs::{OFFICERS, tomb};

/// After this many steps, the men are taken to be able to get stuck.
const PATIENCE: u32 = 64;

/// A part of the final picture, as it is worked out.
#[derive(Clone, Copy)]
struct Picture {
    /// The squares that need a black man.
    filled: Bitboard,
    /// Those of them whose man must be stuck, and has not been given a kind yet.
    open: Bitboard,
    /// The moves that the men of the chosen kinds need beyond those of the nearest men.
    detours: u32,
}

impl Blockers<'_> {
    /// Whether Black has the moves to bring each man to a square where it might be taken, pinned
    /// or stuck, and one to each hole.
    #[inline(always)]
    pub(super) fn rest_in_time(&self, position: &Position, target: &Target) -> bool {
        if position.en_passant().is_some() {
            return true;
        }
        let (black, white) = (self.pawns.color, position.side(!self.pawns.color));
        let places = self.graves().into_iter().fold(target.zone | target.holes, |all, it| all | it);
        let prey = if self.pawns.can_capture() { target.zone | white } else { Bitboard::EMPTY };
        let walls = places | white | target.king.bit();
        let (men, pawns) =
            (position.side(black) & !position.kind(Kind::King), position.kind(Kind::Pawn));
        let (mut left, mut costs) = (self.moves - self.king[target.king], [0; 16]);
        for man in men & !places & !(pawns & walls.forward(!black)) {
            let cost = match position.kind_on(man) {
                Some(Kind::Pawn) | None => self.pawns_way(man, [places, prey, walls], left),
                Some(kind) => {
                    (1..=left.min(7)).find(|&n| (self.atlas.range(kind, man, n) & places).any())
                }
            };
            let Some(cost) = cost else { return false };
            left -= cost;
            costs[(men & Bitboard(man.bit().0 - 1)).len()] = cost;
        }
        let detour = |hole: Square| {
            let men = self.men.iter().zip(&costs);
            men.map(|(man, &cost)| u32::from(man[hole].saturating_sub(cost))).min().unwrap_or(0)
        };
        target.holes.into_iter().map(detour).sum::<u32>() <= left.into()
    }

    /// The moves, up to `most`, that a pawn needs to come to one of the `places`, to capture on
    /// a square of its `prey`, or to stand behind one of the `walls` or a pawn that does.
    #[inline(always)]
    fn pawns_way(
        &self,
        pawn: Square,
        [places, prey, walls]: [Bitboard; 3],
        most: u8,
    ) -> Option<u8> {
        let black = self.pawns.color;
        let (mut stops, mut more) = (Bitboard::EMPTY, walls.forward(!black));
        // Only by a capture does another pawn get in front of it that is not there already.
        let fellows = self.position.pieces(black, Kind::Pawn) ^ pawn.bit();
        let mut fronts = fellows | fellows.span(black);
        let captures = attacks::pawns(black, fronts) & prey;
        if self.moves > 0 && captures.any() {
            fronts = if self.moves > 1 { Bitboard::FULL } else { fronts | captures };
        }
        for _ in 0..=fellows.len() {
            stops |= more;
            more = (more & fronts).forward(!black);
        }
        let (mut squares, mut officers) = (pawn.bit(), None);
        for moves in 0..=most {
            let promoted = officers.map_or(Bitboard::EMPTY, |(last, since)| {
                self.atlas.range(Kind::Queen, last, moves - since)
                    | self.atlas.range(Kind::Knight, last, moves - since)
            });
            if ((squares & stops) | ((squares | promoted) & places)).any() {
                return Some(moves);
            }
            if (attacks::pawns(black, squares) & prey).any() {
                return (moves < most).then_some(moves + 1);
            }
            let last = squares & Bitboard::rank(black, 7);
            officers = officers.or(last.any().then(|| (last.first(), moves)));
            squares = squares.forward(black);
            if moves == 0 {
                squares |= (squares & Bitboard::rank(black, 2)).forward(black);
            }
        }
        None
    }

    /// Whether men can reach the holes and be stuck there. None of them is pinned, for the man that
    /// pinned it would guard its square, which then were no hole.
    pub(super) fn fill_for_good(&self, target: &Target) -> bool {
        let picture = Picture { filled: target.holes, open: target.holes, detours: 0 };
        self.complete(target, picture, &mut { PATIENCE })
    }

    fn complete(&self, target: &Target, picture: Picture, patience: &mut u32) -> bool {
        if picture.open.is_empty() || *patience == 0 {
            return self.fill(target.king, picture.filled, 0);
        }
        *patience -= 1;
        let (king, square) = (target.king, picture.open.first());
        let pinnable = attacks::diagonals(king) | attacks::straights(king);
        [Kind::Pawn].into_iter().chain(OFFICERS).any(|kind| {
            let walls = match kind {
                Kind::Pawn => (square.bit() & target.unstopped).forward(self.pawns.color),
                _ => tomb(kind, square),
            };
            let walls = walls & !picture.filled & !king.bit();
            let filled = picture.filled | walls;
            let Some(slack) = self.slack(king, filled, picture.detours) else { return false };
            let detour = u32::from(self.distance(kind, square) - self.nearest[square]);
            let open = (picture.open ^ square.bit()) | (walls & !pinnable);
            let next = Picture { filled, open, detours: picture.detours + detour };
            detour <= slack && self.complete(target, next, patience)
        })
    }

    /// The moves that it takes to bring a man of this kind to a square.
    #[inline(always)]
    fn distance(&self, kind: Kind, to: Square) -> u8 {
        let (atlas, black, mut least) = (self.atlas, self.pawns.color, FAR);
        let (pawns, last_rank) =
            (self.position.pieces(black, Kind::Pawn), Bitboard::rank(black, 7));
        if kind == Kind::Pawn {
            let distances = pawns.into_iter().map(|from| atlas.pawn(self.pawns, from)[to]);
            return distances.min().filter(|_| !last_rank.has(to)).unwrap_or(FAR);
        }
        for from in self.position.pieces(black, kind) {
            least = least.min(atlas.officer(kind, from)[to]);
        }
        for from in pawns {
            let steps = atlas.pawn(self.pawns, from);
            for last in last_rank {
                least = least.min(steps[last] + atlas.officer(kind, to)[last]);
            }
        }
        least
    }

    /// Whether White's moves and pins are enough for all men that cannot get stuck without them,
    /// with the black king on one of `kings`.
    #[inline(always)]
    pub(super) fn can_all_rest(&self, white_moves: u8, kings: Bitboard) -> bool {
        let (position, black, takes) = (self.position, self.pawns.color, usize::from(white_moves));
        if self.men.len() <= takes {
            return true;
        }
        let (white, men) =
            (position.side(!black), position.side(black) & !position.kind(Kind::King));
        let mut loose = men & !position.kind(Kind::Pawn);
        for (graves, kind) in self.graves().into_iter().zip(OFFICERS) {
            for officer in loose & position.kind(kind) {
                if (self.atlas.range(kind, officer, self.moves) & graves).any() {
                    loose ^= officer.bit();
                }
            }
        }
        // A move of Black's can stop the pawn that makes it and one behind it. White's castling or
        // capture en passant can stop one more than its other moves.
        let free = position.pieces(black, Kind::Pawn).forward(black) & !position.occupied();
        let stopped = 2 * usize::from(self.moves)
            + usize::from((position.castling_rooks() & white).any())
            + usize::from(position.en_passant().is_some());
        let pins = (loose.len() + free.len().saturating_sub(stopped)).saturating_sub(takes);

        let promotes = |pawn: &Square| (7 - pawn.relative_to(!black).rank()).min(5) <= takes;
        let pinners = ((position.diagonal_sliders() | position.straight_sliders()) & white).len()
            + position.pieces(!black, Kind::Pawn).into_iter().filter(promotes).count();
        (loose & position.kind(Kind::Queen)).len() <= takes
            && pins <= pinners
            && (pins == 0 || kings.into_iter().any(|king| self.most_pins(king, takes) >= pins))
    }

    /// A pin needs a slider and a man on a line of the king's, and each that is not there yet takes
    /// a move.
    #[inline(always)]
    fn most_pins(&self, king: Square, white_moves: usize) -> usize {
        let (position, black) = (self.position, self.pawns.color);
        let (diagonals, straights) = (attacks::diagonals(king), attacks::straights(king));
        let (across, along) = (position.diagonal_sliders(), position.straight_sliders());
        let men = position.side(black)
            & !position.kind(Kind::King)
            & ((diagonals & !across) | (straights & !along));
        let arrivals = usize::from(self.moves.saturating_sub(self.king[king]));
        let aimed = ((diagonals & across) | (straights & along)) & position.side(!black);
        let ready =
            aimed.into_iter().filter(|&it| (attacks::between(king, it) & men).any()).count();
        white_moves.saturating_add(aimed.len().min(ready + arrivals)).min(men.len() + arrivals)
    }
}
