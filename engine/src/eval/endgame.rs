//! What a sum of weights cannot know: which leads do not win, and how to corner a bare king.

use reedswitch_chess::{Bitboard, Color, Kind, Position, Square};

pub(super) const FULLY_WINNABLE: i32 = 64;
/// No pawn, and at most a minor piece ahead.
const PAWNLESS: i32 = 10;
/// Bishops of opposite colours and nothing else, and what each pawn ahead adds to that.
const OPPOSITE_BISHOPS: (i32, i32) = (20, 10);
/// With no pawn, and what each pawn of the leader adds to that, in a late ending.
const FEW_PAWNS: (i32, i32) = (44, 5);
/// More officers than this on the board, and few pawns are no reason to doubt a lead.
const LATE_ENDING: usize = 6;

/// Puts a forced win over a bare king above the same material with the defender's pawns left.
const CERTAIN_WIN: i32 = 1500;
const PER_STEP_TO_THE_EDGE: i32 = 20;
const PER_STEP_OF_APPROACH: i32 = 10;
const PER_STEP_TO_THE_CORNER: i32 = 60;

#[inline(always)]
fn officer_material(position: &Position, color: Color) -> i32 {
    let worth = |kind: Kind| kind.value() * position.pieces(color, kind).len() as i32;
    worth(Kind::Knight) + worth(Kind::Bishop) + worth(Kind::Rook) + worth(Kind::Queen)
}

#[inline(always)]
fn on_both_colours(squares: Bitboard) -> bool {
    (squares & Bitboard::DARK).any() && (squares & !Bitboard::DARK).any()
}

/// Whether a side's officers can force mate on a bare king.
#[inline(always)]
fn can_force_mate(position: &Position, color: Color) -> bool {
    let (bishops, knights) =
        (position.pieces(color, Kind::Bishop), position.pieces(color, Kind::Knight));
    (position.straight_sliders() & position.side(color)).any()
        || on_both_colours(bishops)
        || (bishops.any() && knights.any())
        || knights.len() > 2
}

/// How much of its lead `leader` keeps, out of [`FULLY_WINNABLE`].
#[inline(always)]
pub(super) fn winnability(position: &Position, leader: Color) -> i32 {
    let officers = position.officers(Color::White) | position.officers(Color::Black);
    if officers.len() > LATE_ENDING {
        return FULLY_WINNABLE;
    }
    let pawns = position.pieces(leader, Kind::Pawn);
    if pawns.is_empty() {
        let lead = officer_material(position, leader) - officer_material(position, !leader);
        if !can_force_mate(position, leader) {
            return 0;
        } else if lead <= Kind::Bishop.value() {
            return PAWNLESS;
        }
    } else if has_only_helpless_rook_pawns(position, leader) {
        return 0;
    }
    let bishops = position.kind(Kind::Bishop);
    let is_one_each = officers.len() == 2 && position.officers(leader).len() == 1;
    let (base, step, count) = if officers == bishops && is_one_each && on_both_colours(bishops) {
        let ahead = pawns.len().saturating_sub(position.pieces(!leader, Kind::Pawn).len());
        (OPPOSITE_BISHOPS.0, OPPOSITE_BISHOPS.1, ahead)
    } else {
        (FEW_PAWNS.0, FEW_PAWNS.1, pawns.len())
    };
    (base + step * count as i32).min(FULLY_WINNABLE)
}

/// Pawns on one rook's file, with no officer that can drive the enemy king from their corner.
#[inline(always)]
pub(super) fn has_only_helpless_rook_pawns(position: &Position, color: Color) -> bool {
    let pawns = position.pieces(color, Kind::Pawn);
    let file = pawns.first().file();
    if !matches!(file, 0 | 7) || (pawns & !Bitboard::file(file)).any() {
        return false;
    }
    let corner = Square::new(file, 7).relative_to(color);
    let other_colour = if Bitboard::DARK.has(corner) { !Bitboard::DARK } else { Bitboard::DARK };
    let useful = position.officers(color) & !(position.kind(Kind::Bishop) & other_colour);
    useful.is_empty() && position.king(!color).distance(corner) <= 1
}

/// The side that can force mate on a bare king.
#[inline(always)]
pub(crate) fn hunter(position: &Position) -> Option<Color> {
    let hunts =
        |&color: &Color| !position.side(!color).several() && can_force_mate(position, color);
    Color::ALL.into_iter().find(hunts)
}

/// How far `hunter` has come in cornering the enemy king, and the most that there is to gain.
#[inline(always)]
pub(super) fn progress_of_hunt(position: &Position, hunter: Color) -> (i32, i32) {
    let (king, prey) = (position.king(hunter), position.king(!hunter));
    let from_centre = |line: usize| line.max(7 - line) as i32 - 4;
    let apart = king.file().abs_diff(prey.file()) + king.rank().abs_diff(prey.rank());
    let complete = 6 * PER_STEP_TO_THE_EDGE + 12 * PER_STEP_OF_APPROACH;
    let progress = PER_STEP_TO_THE_EDGE * (from_centre(prey.file()) + from_centre(prey.rank()))
        + PER_STEP_OF_APPROACH * (14 - apart as i32);
    let bishops = position.kind(Kind::Bishop);
    if position.straight_sliders().is_empty() && bishops.any() && !on_both_colours(bishops) {
        // Bishop and knight mate only in a corner of the bishop's colour.
        let file = if (bishops & Bitboard::DARK).any() { 7 - prey.file() } else { prey.file() };
        let cornered = PER_STEP_TO_THE_CORNER * file.abs_diff(prey.rank()) as i32;
        return (progress + cornered, complete + 7 * PER_STEP_TO_THE_CORNER);
    }
    (progress, complete)
}

/// The value for White where one side can force mate on a bare king.
#[inline(always)]
pub(super) fn hunt_bare_king(position: &Position) -> Option<i32> {
    let hunter = hunter(position)?;
    let pawns = Kind::Pawn.value() * position.kind(Kind::Pawn).len() as i32;
    let material = officer_material(position, hunter) + pawns;
    Some((CERTAIN_WIN + material + progress_of_hunt(position, hunter).0) * hunter.sign())
}
