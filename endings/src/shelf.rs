//! The tables that have been made, and what they say of a position.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use reedswitch_chess::{Color, Position};

use crate::Verdict;
use crate::material::{Material, Men, men_of};
use crate::table::{Metric, Table, View};

/// A table comes here after all that its ending leads to, and stays: all of them fit in memory.
static MATES: [OnceLock<Table>; Material::COUNT] = [const { OnceLock::new() }; _];
/// Only a root position needs the other metric, so only the latest such table is kept.
static ZEROING: Mutex<Option<Arc<Table>>> = Mutex::new(None);

pub(crate) fn zeroing_table(material: Material) -> Option<Arc<Table>> {
    let latest = ZEROING.lock().unwrap_or_else(PoisonError::into_inner);
    latest.clone().filter(|table| table.material == material)
}

pub(crate) fn has(material: Material, metric: Metric) -> bool {
    match metric {
        Metric::Mate => MATES[material.index()].get().is_some(),
        Metric::Zeroing => zeroing_table(material).is_some(),
    }
}

pub(crate) fn put(table: Table, metric: Metric) {
    match metric {
        Metric::Mate => drop(MATES[table.material.index()].set(table)),
        Metric::Zeroing => {
            *ZEROING.lock().unwrap_or_else(PoisonError::into_inner) = Some(Arc::new(table));
        }
    }
}

/// The distances to mate for these men with this side to move, if they are kept.
pub(crate) fn view(men: Men, turn: Color) -> Option<View<'static>> {
    let (material, disguise) = Material::new(men);
    MATES[material.index()].get()?.view(disguise, turn)
}

pub(crate) fn mate(position: &Position) -> Option<Verdict> {
    look_up(MATES[Material::of(position)?.index()].get()?, position, mate)
}

pub(crate) fn zeroing(table: &Table, position: &Position) -> Option<Verdict> {
    look_up(table, position, |next| match next.halfmove_clock() {
        0 => mate(next).map(Verdict::afresh),
        _ => zeroing(table, next),
    })
}

/// A position that the table does not keep is worth what its best move is, by `after_move`.
fn look_up(
    table: &Table,
    position: &Position,
    after_move: impl Fn(&Position) -> Option<Verdict>,
) -> Option<Verdict> {
    let (men, squares) = men_of(position)?;
    if let Some(view) = table.view(Material::new(men).1, position.turn())
        && position.en_passant().is_none()
    {
        return Some(view.get(Color::ALL.map(|color| position.king(color)), squares));
    }
    let mut best = None;
    for mv in position.legal_moves() {
        best = best.max(Some(after_move(&position.play(mv))?.earlier()));
    }
    Some(best.unwrap_or(if position.in_check() { Verdict::Loss(0) } else { Verdict::Draw }))
}
