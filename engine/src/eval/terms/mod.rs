//! The features of a position. They are counted into a [`Tally`], which weighs them for the
//! search, or lists them for the tuner and for `eval`.

mod king;
mod officers;
mod passers;
mod pawns;
mod threats;

use reedswitch_chess::{Bitboard, Color, Kind, Position, Square, attacks};

pub(super) trait Tally {
    /// `color` has `count` times the feature at `index` within `term`.
    fn add(&mut self, color: Color, term: Term, index: usize, count: i32);

    #[inline(always)]
    fn one(&mut self, color: Color, term: Term, index: usize) {
        self.add(color, term, index, 1);
    }

    #[inline(always)]
    fn each(&mut self, color: Color, term: Term, index: usize, squares: Bitboard) {
        self.add(color, term, index, squares.len() as i32);
    }
}

macro_rules! terms {
    ($($group:literal { $($(#[$doc:meta])* $name:ident: $rows:literal x $columns:literal,)+ })+) => {
        /// A table of weights. Ranks count from the owner's side, and files from the nearer edge.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Term { $($($(#[$doc])* $name,)+)+ }

        /// Each term with its heading in `eval`, its rows and its columns.
        pub(super) const TERMS: &[(Term, &str, usize, usize)] =
            &[$($((Term::$name, $group, $rows, $columns),)+)+];
    };
}

terms! {
    "Material" {
        Material: 1 x 5,
        BishopPair: 1 x 1,
        /// For each officer, times its side's pawns.
        OfficerWithPawns: 1 x 4,
    }
    "Placement" {
        /// By kind and square, mirrored so that the owner's king is on the right.
        Placement: 48 x 8,
    }
    "Mobility" {
        KnightMobility: 1 x 9,
        BishopMobility: 2 x 7,
        RookMobility: 2 x 8,
        QueenMobility: 4 x 7,
    }
    "Pieces" {
        /// Knight, bishop.
        Outpost: 1 x 2,
        MinorBehindPawn: 1 x 1,
        /// The owner's pawns on a bishop's colour: all of them, and the blocked ones.
        BishopPawns: 1 x 2,
        /// Half open, open.
        RookFile: 1 x 2,
        /// Pinned men of the side to move, by kind.
        Pinned: 1 x 5,
    }
    "Pawns" {
        /// By whether the file ahead is free of enemy pawns, and by file.
        Isolated: 2 x 4,
        Doubled: 1 x 4,
        /// By whether the file ahead is free of enemy pawns, and by rank.
        Backward: 2 x 7,
        Phalanx: 1 x 7,
        Supported: 1 x 7,
    }
    "Passed pawns" {
        /// By whether a pawn supports it, and by rank.
        Passed: 2 x 7,
        /// It can force its way past its sentries; by rank.
        Candidate: 1 x 7,
        /// By rank from the fourth, and by that king's distance from the square ahead.
        PassedOwnKing: 4 x 8,
        PassedEnemyKing: 4 x 8,
        /// By whether its path is blocked, guarded at once, guarded further on or free, and by rank
        /// from the fourth.
        PassedPath: 4 x 4,
        /// Out of the enemy king's reach in a pawn ending.
        Unstoppable: 1 x 1,
    }
    "King safety" {
        /// By the file, and the rank of the nearest own pawn on it; the king's own file comes last.
        Shelter: 8 x 7,
        /// By the file, and the rank of the nearest enemy pawn on it; blocked pawns come last.
        Storm: 5 x 7,
        /// The squares near the enemy king that an officer attacks, by kind.
        ZoneAttack: 1 x 4,
        /// This and the next three: by whether the attacker has a queen, and by a count or a kind.
        ZoneAttackers: 2 x 6,
        WeakZoneSquares: 2 x 8,
        KingExposure: 2 x 12,
        /// A safe check by kind, times the number of officers that attack the zone.
        SafeCheckPressure: 2 x 4,
        /// By whether the side that could check is to move, and by kind.
        SafeCheck: 2 x 4,
        UnsafeCheck: 1 x 4,
    }
    "Threats" {
        /// These five: by whether the attacker is to move, and by the victim's kind.
        ThreatByPawn: 2 x 5,
        ThreatByMinor: 2 x 5,
        ThreatByRook: 2 x 5,
        ThreatByKing: 2 x 5,
        Hanging: 2 x 5,
        ThreatByPawnPush: 1 x 1,
        /// A safe square from which a knight, a bishop or a rook would attack the queen.
        QueenHarassment: 1 x 3,
        /// Squares that both sides attack and the enemy does not hold firmly.
        Restriction: 1 x 1,
    }
    "Tempo" {
        Tempo: 1 x 1,
    }
}

/// Where each term's weights start; the last element is the number of weights.
const OFFSETS: [usize; TERMS.len() + 1] = {
    let mut offsets = [0; TERMS.len() + 1];
    let mut i = 0;
    while i < TERMS.len() {
        offsets[i + 1] = offsets[i] + TERMS[i].2 * TERMS[i].3;
        i += 1;
    }
    offsets
};

pub(super) const WEIGHT_COUNT: usize = OFFSETS[TERMS.len()];

impl Term {
    #[inline(always)]
    pub(super) const fn offset(self) -> usize {
        OFFSETS[self as usize]
    }

    /// The index of a weight in this term's table.
    #[inline(always)]
    const fn at(self, row: usize, column: usize) -> usize {
        row * TERMS[self as usize].3 + column
    }
}

/// What one side attacks.
#[derive(Clone, Copy)]
struct Reach {
    by: [Bitboard; 6],
    all: Bitboard,
    twice: Bitboard,
    /// The squares round its own king.
    king_zone: Bitboard,
    /// The number of its officers that attack the enemy king's zone.
    zone_attackers: usize,
}

impl Reach {
    #[inline(always)]
    fn of_king_and_pawns(position: &Position, color: Color) -> Self {
        let (king, ahead) =
            (position.king(color), position.pieces(color, Kind::Pawn).forward(color));
        let (by_pawns, by_king) = (ahead.beside(), attacks::king(king));
        let mut by = [Bitboard::EMPTY; 6];
        (by[Kind::Pawn], by[Kind::King]) = (by_pawns, by_king);
        // A king on the edge gets the zone of its neighbour, so that the corner is no hiding place.
        let centre = Square::new(king.file().clamp(1, 6), king.rank().clamp(1, 6));
        Self {
            by,
            all: by_pawns | by_king,
            twice: (ahead.east() & ahead.west()) | (by_pawns & by_king),
            king_zone: attacks::king(centre) | centre.bit(),
            zone_attackers: 0,
        }
    }

    #[inline(always)]
    fn include(&mut self, kind: Kind, attacked: Bitboard) {
        self.by[kind] |= attacked;
        self.twice |= self.all & attacked;
        self.all |= attacked;
    }
}

/// What to XOR a square's number with to see it from `color`'s side with its king on the right.
#[inline(always)]
fn orientation(position: &Position, color: Color) -> usize {
    [0, 56][color] ^ if position.king(color).file() < 4 { 7 } else { 0 }
}

#[inline(always)]
fn from_edge(file: usize) -> usize {
    file.min(7 - file)
}

/// Counts the features of kings and pawns alone, and returns the passed pawns.
#[inline(always)]
pub(super) fn tally_kings_and_pawns(position: &Position, tally: &mut impl Tally) -> Bitboard {
    king::tally_cover(position, Color::White, tally);
    king::tally_cover(position, Color::Black, tally);
    pawns::tally(position, Color::White, tally) | pawns::tally(position, Color::Black, tally)
}

/// Counts all other features. The sides are spelled out so that each gets code of its own.
#[inline(always)]
fn tally_the_rest(position: &Position, passed: Bitboard, tally: &mut impl Tally) {
    let mut white = Reach::of_king_and_pawns(position, Color::White);
    let mut black = Reach::of_king_and_pawns(position, Color::Black);
    officers::tally(position, Color::White, &mut white, &black, tally);
    officers::tally(position, Color::Black, &mut black, &white, tally);
    tally_contact(position, Color::White, passed, &white, &black, tally);
    tally_contact(position, Color::Black, passed, &black, &white, tally);
    for square in position.pinned() {
        tally.one(
            position.turn(),
            Term::Pinned,
            position.kind_on(square).map_or(0, |kind| kind as usize),
        );
    }
    tally.one(position.turn(), Term::Tempo, 0);
}

/// The features that need both sides' attacks.
#[inline(always)]
fn tally_contact(
    position: &Position,
    us: Color,
    passed: Bitboard,
    ours: &Reach,
    theirs: &Reach,
    tally: &mut impl Tally,
) {
    king::tally_attack(position, us, ours, theirs, tally);
    threats::tally(position, us, ours, theirs, tally);
    passers::tally_paths(position, us, passed, theirs, tally);
}

/// Counts only the squares that the officers stand on.
#[inline(always)]
pub(super) fn tally_placement(position: &Position, tally: &mut impl Tally) {
    for color in Color::ALL {
        let orientation = orientation(position, color);
        for square in position.officers(color) {
            let kind = position.kind_on(square).unwrap_or(Kind::King);
            tally.one(color, Term::Placement, 64 * kind as usize + (square.index() ^ orientation));
        }
    }
}

#[inline(always)]
pub(super) fn tally_all(position: &Position, tally: &mut impl Tally) {
    let passed = tally_kings_and_pawns(position, tally);
    tally_the_rest(position, passed, tally);
}
