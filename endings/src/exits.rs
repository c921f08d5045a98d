//! Captures and promotions, which leave an ending for one that is already solved.

use reedswitch_chess::{Bitboard, Color, Kind, Piece, Square, attacks};

use crate::Verdict;
use crate::kings::{both, moved, steps};
use crate::material::{COLUMN, Material, Men, PROMOTIONS, ROW};
use crate::shelf;
use crate::table::View;

/// The best exit of each position in a plane.
pub(crate) struct Offers {
    /// 0 where there is none.
    merits: [[u8; 64]; 64],
    made: [u64; 64],
}

impl Offers {
    pub(crate) fn new() -> Self {
        Self { merits: [[0; 64]; 64], made: [0; 64] }
    }

    #[inline(always)]
    fn add(&mut self, [row, column]: [Square; 2], verdict: Verdict) {
        let merit = &mut self.merits[row][column];
        *merit = verdict.merit().max(*merit);
        self.made[row] |= column.bit().0;
    }

    /// Hands over the offers for the `legal` positions of a row, in sets of one verdict.
    #[inline(always)]
    pub(crate) fn take(&mut self, row: usize, legal: u64, mut visit: impl FnMut(Verdict, u64)) {
        let mut left = std::mem::take(&mut self.made[row]) & legal;
        let merits = std::mem::replace(&mut self.merits[row], [0; 64]);
        while left != 0 {
            let merit = merits[Bitboard(left).first()];
            let alike = equal_bytes(&merits, merit) & left;
            visit(Verdict::from_merit(merit), alike);
            left ^= alike;
        }
    }
}

/// A bit for each byte that has this value.
#[inline(always)]
fn equal_bytes(bytes: &[u8; 64], value: u8) -> u64 {
    /// Moves the lowest bit of each byte into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let flags = bytes.map(|byte| u8::from(byte == value));
    let eights = flags.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight));
    eights.rev().fold(0, |bits, eight| bits << 8 | eight.wrapping_mul(GATHER) >> 56)
}

/// What one man of an ending has to do with one side's exits.
enum Role {
    /// The king can take it, which leads here.
    Prey(View<'static>),
    /// It is the side's own.
    Own {
        /// Where taking the other man leads, if that is an enemy.
        capture: Option<View<'static>>,
        /// Where a pawn's four promotions lead, without a capture and with one.
        promotions: Vec<View<'static>>,
        capturing_promotions: Vec<View<'static>>,
    },
}

/// The exits of one side.
pub(crate) struct Exits {
    material: Material,
    us: Color,
    roles: [Option<(Piece, Role)>; 2],
}

/// The squares of both men, given that of `man` and the other's.
#[inline(always)]
fn placing(man: usize, its: Square, others: Square) -> [Square; 2] {
    if man == ROW { [its, others] } else { [others, its] }
}

#[inline(always)]
fn best_of(views: &[View], kings: [Square; 2], squares: [Square; 2]) -> Verdict {
    let merits = views.iter().map(|view| view.get(kings, squares).earlier().merit());
    Verdict::from_merit(merits.fold(1, u8::max))
}

impl Exits {
    /// None unless all the sequels of the ending are on the shelf.
    pub(crate) fn new(material: Material, us: Color) -> Option<Self> {
        let view = |men: Men| shelf::view(men, !us);
        let role = |man: usize, piece: Piece| {
            if piece.color != us {
                return view(material.with(man, None)).map(Role::Prey);
            }
            let has_enemy = material.0[1 - man].is_some_and(|other| other.color != us);
            let alone = Material(material.with(1 - man, None));
            let promotions = |from: Material, is_possible: bool| {
                let kinds = PROMOTIONS.iter().filter(|_| is_possible && piece.kind == Kind::Pawn);
                kinds.map(|&kind| view(from.with(man, Some(kind)))).collect::<Option<_>>()
            };
            Some(Role::Own {
                capture: if has_enemy { Some(view(alone.0)?) } else { None },
                promotions: promotions(material, true)?,
                capturing_promotions: promotions(alone, has_enemy)?,
            })
        };
        let mut roles = [None, None];
        for (man, piece) in material.0.into_iter().enumerate() {
            if let Some(piece) = piece {
                roles[man] = Some((piece, role(man, piece)?));
            }
        }
        Some(Self { material, us, roles })
    }

    /// Offers every exit of a plane, and some from illegal positions too.
    #[inline(always)]
    pub(crate) fn offer(&self, kings: [Square; 2], offers: &mut Offers) {
        let us = self.us;
        for man in [ROW, COLUMN] {
            let Some((piece, role)) = &self.roles[man] else { continue };
            let others = self.material.squares(1 - man, both(kings));
            match role {
                Role::Prey(view) => {
                    for at in steps(kings, us) {
                        let kings = moved(kings, us, at);
                        for other in others & !self.checking_squares(1 - man, kings, both(kings)) {
                            let squares = placing(man, at, other);
                            offers.add(squares, view.get(kings, squares).earlier());
                        }
                    }
                }
                Role::Own { capture, promotions, capturing_promotions } => {
                    for (view, to) in
                        capture.iter().flat_map(|view| others.into_iter().map(move |to| (view, to)))
                    {
                        let promotes = piece.kind == Kind::Pawn && Bitboard::rank(us, 7).has(to);
                        let views = if promotes {
                            capturing_promotions
                        } else {
                            std::slice::from_ref(view)
                        };
                        let verdict = best_of(views, kings, [to, to]);
                        for from in attacks::of(!us, piece.kind, to, both(kings)) {
                            offers.add(placing(man, from, to), verdict);
                        }
                    }
                    if piece.kind == Kind::Pawn {
                        self.offer_promotions(man, promotions, kings, offers);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn offer_promotions(
        &self,
        man: usize,
        views: &[View],
        kings: [Square; 2],
        offers: &mut Offers,
    ) {
        for to in Bitboard::rank(self.us, 7) & !both(kings) {
            let occupied = both(kings) | to.bit();
            let others = self.material.squares(1 - man, occupied);
            for other in others & !self.checking_squares(1 - man, kings, occupied) {
                let verdict = best_of(views, kings, placing(man, to, other));
                offers.add(placing(man, to.forward(!self.us), other), verdict);
            }
        }
    }

    /// The squares from which a man would give check to our king.
    #[inline(always)]
    fn checking_squares(&self, man: usize, kings: [Square; 2], occupied: Bitboard) -> Bitboard {
        match self.material.0[man] {
            Some(enemy) if enemy.color != self.us => {
                attacks::of(self.us, enemy.kind, kings[self.us], occupied)
            }
            _ => Bitboard::EMPTY,
        }
    }

    /// With a pawn a side: each position where the opponent's double step lets us take en passant,
    /// and what that gives us.
    #[inline(always)]
    pub(crate) fn en_passant(
        &self,
        kings: [Square; 2],
        mut visit: impl FnMut([Square; 2], Verdict),
    ) {
        let ours = if self.us == Color::White { COLUMN } else { ROW };
        let Some((_, Role::Own { capture: Some(view), .. })) = &self.roles[ours] else { return };
        for from in Bitboard::rank(!self.us, 1) {
            let skipped = from.forward(!self.us);
            let verdict = view.get(kings, [skipped, skipped]).earlier();
            for taker in attacks::pawn(!self.us, skipped) {
                visit(placing(ours, taker, from), verdict);
            }
        }
    }
}
