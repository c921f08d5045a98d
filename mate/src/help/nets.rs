//! White's half of the lower bound: the mating nets that it can weave in its remaining moves.
//!
//! Each man is moved on an empty board, so the answer depends on White's men alone and is cached.
//! For one square of the black king, a net is known by its *holes*: the flights that it leaves for
//! Black's own men to block. In a stalemate such a man must have no move itself, so it also counts
//! whether a white man stands in the way of a pawn on the hole, and each net has a *zone*: the squares
//! on which White can take or pin a man with the moves that the net leaves it.

use arrayvec::ArrayVec;
use reedswitch_chess::{Bitboard, Color, Kind, Position, Square, attacks};

use super::blocks::Target;
use super::distance::{ATLAS, Distances, FAR, Pawns, castled, within};
use crate::stipulation::Aim;

/// The nine squares of a king's field, a bit each. For a stalemate they follow again from bit
/// [`STOPS`], where a square counts as guarded too if a black pawn on it could not step on.
type Field = u32;

const STOPS: u32 = 9;
const CENTRE: Field = 1 << 4;
const CACHE_ENTRIES: usize = 1 << 12;
const MOST_NETS: usize = 20;
/// After this many combinations of posts, White is taken to be able to do anything.
const PATIENCE: u32 = 20_000;
/// With more moves than this, too.
const MOST_MOVES: u8 = 14;
/// With more white men, all nets share the widest zone: theirs would differ little.
const FEW_MEN: usize = 4;

/// One man's part of a zone, by the moves that it makes.
type Zones = [Bitboard; MOST_MOVES as usize + 1];

#[inline(always)]
fn field(squares: Bitboard, king: Square) -> Field {
    let near = squares & (attacks::king(king) | king.bit());
    let rows = near.0.rotate_left(9).rotate_right(king.index() as u32);
    (rows & 7 | (rows >> 8 & 7) << 3 | (rows >> 16 & 7) << 6) as Field
}

#[inline(always)]
fn squares(field: Field, king: Square) -> Bitboard {
    let field = u64::from(field);
    let rows = field & 7 | (field >> 3 & 7) << 8 | (field >> 6 & 7) << 16;
    Bitboard(rows.rotate_left(king.index() as u32).rotate_right(9))
}

/// What a man does for the net from one square, and the moves that it takes to get there.
#[derive(Clone, Copy, Default)]
struct Post {
    moves: u8,
    guards: Field,
    /// Its own square, if that is a flight: it then needs a guard.
    stands: Field,
}

impl Post {
    fn new(aim: Aim, color: Color, kind: Kind, square: Square, king: Square) -> Option<Self> {
        // A stalemated king is shielded from any line that points at it.
        let obstacle = if aim == Aim::Mate { Bitboard::EMPTY } else { king.bit() };
        let guards = field(attacks::of(color, kind, square, obstacle), king);
        let is_sure_check = attacks::of(color, kind, square, Bitboard::FULL).has(king);
        let is_barred = is_sure_check && (kind == Kind::King || aim == Aim::Stalemate);
        let stops = (guards | field(square.bit().forward(color), king)) & !CENTRE;
        let guards = if aim == Aim::Mate { guards } else { guards & !CENTRE | stops << STOPS };
        let post = Self { moves: 0, guards, stands: field(square.bit(), king) };
        (guards != 0 && square != king && !is_barred).then_some(post)
    }

    fn is_as_good_as(self, other: Self) -> bool {
        self.moves <= other.moves
            && other.guards & !self.guards == 0
            && self.stands & !other.stands == 0
    }
}

/// The nets around one square. None has all the holes of another and no more of a zone.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Nets {
    key: u64,
    count: u16,
    holes: [Field; MOST_NETS],
    zones: [Bitboard; MOST_NETS],
}

impl Nets {
    #[inline(always)]
    pub(super) fn targets(&self, king: Square) -> impl Iterator<Item = Target> {
        self.holes[..self.count.into()].iter().zip(&self.zones).map(move |(&holes, &zone)| Target {
            king,
            holes: squares(holes, king),
            unstopped: squares(holes >> STOPS, king),
            zone,
        })
    }

    fn add(&mut self, mut holes: Field, mut zone: Bitboard) {
        let count = usize::from(self.count);
        let mut known = self.holes[..count].iter().zip(self.zones);
        if known.any(|(other, wider)| other & !holes == 0 && (zone & !wider).is_empty()) {
            return;
        }
        // With the same holes or no room left, two nets become one that is better than both.
        let same = self.holes[..count].iter().position(|&other| other == holes);
        if let Some(index) = same.or((count == MOST_NETS).then_some(MOST_NETS - 1)) {
            (holes, zone) = (holes & self.holes[index], zone | self.zones[index]);
        }
        let mut kept = 0;
        for index in 0..count {
            (self.holes[kept], self.zones[kept]) = (self.holes[index], self.zones[index]);
            kept += usize::from(holes & !self.holes[kept] != 0 || (self.zones[kept] & !zone).any());
        }
        (self.holes[kept], self.zones[kept], self.count) = (holes, zone, kept as u16 + 1);
    }
}

/// Tries the combinations of one post or none for each man.
struct Weaver<'a> {
    /// The squares of the field that are on the board, less the king's in a stalemate.
    wanted: Field,
    nets: &'a mut Nets,
    patience: u32,
    /// The zone if each man could make all the moves.
    widest: Bitboard,
    /// If White has few men: those of each, the last first.
    zones: ArrayVec<Zones, FEW_MEN>,
    /// The moves that each man takes to its post, the last first.
    spent: [u8; 16],
}

impl Weaver<'_> {
    fn zone(&self, spare: u8) -> Bitboard {
        let parts = self.zones.iter().zip(self.spent);
        let parts = parts.map(|(zones, spent)| zones[usize::from(spent + spare)]);
        parts.reduce(|all, part| all | part).unwrap_or(self.widest)
    }

    fn weave(&mut self, men: &[(Option<Post>, &[Post])], moves: u8, guards: Field, stands: Field) {
        if self.patience == 0 {
            return;
        }
        let Some((&(home, posts), others)) = men.split_first() else {
            let holes = self.wanted & !guards;
            self.patience -= 1;
            if holes & (CENTRE | stands) == 0 {
                let zone = self.zone(moves);
                self.nets.add(holes, zone);
                self.patience *= u32::from(holes != 0 || zone != self.widest);
            }
            return;
        };
        self.spent[others.len()] = 0;
        if let Some(home) = home.filter(|home| home.stands & stands == 0) {
            self.weave(others, moves, guards | home.guards, stands | home.stands);
        }
        if home.is_none_or(|home| home.stands != 0) {
            self.weave(others, moves, guards, stands);
        }
        for post in posts.iter().take_while(|post| post.moves <= moves) {
            // A post that guards nothing new is wasted.
            if post.stands & stands == 0 && post.guards & !guards != 0 {
                self.spent[others.len()] = post.moves;
                self.weave(others, moves - post.moves, guards | post.guards, stands | post.stands);
            }
        }
    }
}

/// The squares on which a white man can land within `moves`, or pin a man against `king`.
fn zone(pawns: Pawns, kind: Kind, from: Square, king: Square, moves: u8) -> Bitboard {
    let (range, pinners) = match kind {
        Kind::Pawn => {
            let range = within(ATLAS.man(pawns, kind, from), moves);
            let promotes = (range & Bitboard::rank(pawns.color, 7)).any();
            (range, if promotes { range } else { Bitboard::EMPTY })
        }
        Kind::Knight | Kind::King => (ATLAS.range(kind, from, moves), Bitboard::EMPTY),
        _ => (ATLAS.range(kind, from, moves), ATLAS.range(kind, from, moves)),
    };
    let slider = if kind == Kind::Pawn { Kind::Queen } else { kind };
    let pinners = pinners & attacks::of(pawns.color, slider, king, Bitboard::EMPTY);
    let landings = if moves < 2 { range & !from.bit() } else { range };
    pinners.into_iter().fold(landings, |all, pinner| all | attacks::between(king, pinner))
}

/// One thread's store of posts and nets, for one aim and one mating side.
pub(super) struct Loom {
    aim: Aim,
    white: Color,
    /// Where in `posts` those of a man are, by its sort, its square and the king's; zero if they
    /// have not been needed yet.
    index: Vec<(u32, u32)>,
    posts: Vec<Post>,
    cache: Vec<Nets>,
}

impl Loom {
    pub(super) fn new(aim: Aim, white: Color) -> Self {
        let index = vec![(0, 0); (Kind::ALL.len() + Pawns::SORTS) * 64 * 64];
        let cache = vec![Nets::default(); CACHE_ENTRIES];
        Self { aim, white, index, posts: vec![Post::default()], cache }
    }

    /// Names all that the nets depend on, but for the king's square.
    #[inline(always)]
    pub(super) fn key(&self, position: &Position, moves: u8) -> u64 {
        let pawns = position.pieces(self.white, Kind::Pawn);
        let sort = if pawns.any() { Pawns::of(position, self.white, 1).index() } else { 0 };
        let rights = (position.castling_rooks() & position.side(self.white)).0;
        position.piece_key(self.white)
            ^ scramble(scramble(pawns.0 | (sort as u64) << 56 | u64::from(moves)) ^ rights)
    }

    /// The nets around `king` within `moves`, for which `key` was made.
    #[inline(always)]
    pub(super) fn nets(&mut self, position: &Position, moves: u8, key: u64, king: Square) -> &Nets {
        let key = key.wrapping_add(king.index() as u64);
        let slot = key as usize % CACHE_ENTRIES;
        if self.cache[slot].key != key {
            self.cache[slot] = Nets { key, ..self.weave(position, moves, king) };
        }
        &self.cache[slot]
    }

    #[inline(never)]
    fn weave(&mut self, position: &Position, moves: u8, king: Square) -> Nets {
        let mut nets = Nets::default();
        self.add_nets(position, moves, king, None, &mut nets);
        for rook in position.castling_rooks() & position.side(self.white) {
            self.add_nets(position, moves - 1, king, Some(rook), &mut nets);
        }
        nets
    }

    /// Adds the nets that take `moves`, beside the castling with `rook`.
    fn add_nets(
        &mut self,
        position: &Position,
        moves: u8,
        king: Square,
        rook: Option<Square>,
        nets: &mut Nets,
    ) {
        let flights = field(attacks::king(king), king);
        let unstopped = flights & !field(king.bit().forward(self.white), king);
        let wanted = flights | if self.aim == Aim::Mate { CENTRE } else { unstopped << STOPS };
        let patience = if moves > MOST_MOVES { 0 } else { PATIENCE };
        let (widest, zones, spent) = Default::default();
        let mut weaver = Weaver { wanted, nets, patience, widest, zones, spent };
        let has_zones = self.aim == Aim::Stalemate
            && position.side(self.white).len() <= FEW_MEN
            && patience > 0;

        let (pawns, mut found) = (Pawns::of(position, self.white, 1), ArrayVec::<_, 16>::new());
        for from in position.side(self.white) {
            let kind = position.kind_on(from).unwrap_or(Kind::King);
            let landing = rook
                .filter(|&rook| kind == Kind::King || rook == from)
                .map(|rook| castled(position.king(self.white), rook)[usize::from(rook == from)]);
            let square = landing.unwrap_or(from);
            let zone = |moves| {
                zone(pawns, kind, square, king, moves)
                    | landing.map_or(Bitboard::EMPTY, Square::bit)
            };
            if self.aim == Aim::Stalemate {
                weaver.widest |= zone(moves.min(MOST_MOVES));
            }
            if has_zones {
                let mut zones = Zones::default();
                (0..=moves).for_each(|own| zones[usize::from(own)] = zone(own));
                weaver.zones.insert(0, zones);
            }
            let home = Post::new(self.aim, self.white, kind, square, king).map(|post| {
                let may_check = rook.is_some() || self.may_uncover(position, moves, square, king);
                Post { guards: post.guards & !(CENTRE * Field::from(!may_check)), ..post }
            });
            found.push((home, self.find_posts(pawns, kind, square, king)));
        }
        let men = found.into_iter().map(|(home, range)| (home, &self.posts[range]));
        let is_useful = |(home, posts): &(Option<Post>, &[Post])| {
            has_zones || home.is_some() || posts.first().is_some_and(|post| post.moves <= moves)
        };
        weaver.weave(&men.filter(is_useful).collect::<ArrayVec<_, 16>>(), moves, 0, 0);
        if weaver.patience == 0 {
            weaver.nets.add(0, weaver.widest);
        }
    }

    /// The last move gives the check. So a man that never moves checks only from behind another,
    /// or from behind a pawn that is taken en passant.
    fn may_uncover(&self, position: &Position, moves: u8, man: Square, king: Square) -> bool {
        let line = attacks::between(man, king);
        let takers = position.pieces(self.white, Kind::Pawn) & Bitboard::rank(self.white, 4);
        line.any() && (moves > 1 || (line & (position.side(self.white) | takers.beside())).any())
    }

    fn find_posts(
        &mut self,
        pawns: Pawns,
        kind: Kind,
        from: Square,
        king: Square,
    ) -> std::ops::Range<usize> {
        let sort = if kind == Kind::Pawn { Kind::ALL.len() + pawns.index() } else { kind as usize };
        let slot = (sort * 64 + from.index()) * 64 + king.index();
        if self.index[slot].0 == 0 {
            let start = self.posts.len();
            self.posts.extend(self.best_posts(pawns, kind, from, king));
            self.index[slot] = (start as u32, self.posts.len() as u32);
        }
        self.index[slot].0 as usize..self.index[slot].1 as usize
    }

    /// The posts that a man can move to, cheapest first, less those that another one beats.
    fn best_posts(&self, pawns: Pawns, kind: Kind, from: Square, king: Square) -> Vec<Post> {
        let mut posts: Vec<Post> = Vec::new();
        let mut add = |kind, distances: &Distances| {
            for to in Bitboard::FULL.into_iter().filter(|&to| distances[to] < FAR) {
                let Some(post) = Post::new(self.aim, self.white, kind, to, king) else { continue };
                let post = Post { moves: distances[to], ..post };
                if !posts.iter().any(|other| other.is_as_good_as(post)) {
                    posts.retain(|&other| !post.is_as_good_as(other));
                    posts.push(post);
                }
            }
        };
        if kind == Kind::Pawn {
            let mut steps = *ATLAS.pawn(pawns, from);
            steps[from] = FAR;
            // A mate needs no rook or bishop: the queen guards as much. A stalemate may.
            let all = [Kind::Queen, Kind::Knight, Kind::Rook, Kind::Bishop];
            for &kind in &all[..if self.aim == Aim::Mate { 2 } else { 4 }] {
                let mut promoted = [FAR; 64];
                for last in Bitboard::rank(self.white, 7) {
                    for (best, onwards) in promoted.iter_mut().zip(ATLAS.officer(kind, last)) {
                        *best = (*best).min(steps[last] + onwards);
                    }
                }
                add(kind, &promoted);
            }
            add(kind, &steps);
        } else {
            let mut distances = *ATLAS.officer(kind, from);
            // A switchback.
            distances[from] = 2;
            add(kind, &distances);
        }
        posts.sort_by_key(|post| post.moves);
        posts
    }
}

/// The finaliser of `SplitMix64`: no two numbers give the same.
#[inline(always)]
fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}
