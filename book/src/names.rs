//! The names of openings.
//!
//! They are stored in alphabetical order, each as five bytes of its position's Polyglot key, the
//! three letters of its code, the number of bytes that it shares with the name before, and the
//! length and bytes of the remainder.

use std::fmt;

use reedswitch_chess::{Game, Position};

use crate::{builtin, polyglot_key};

/// No named line is nearly this long, even by a detour.
const MAX_PLIES: usize = 80;

/// An opening's code and name. It displays as `B20 Sicilian Defense`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    /// Its code in the Encyclopaedia of Chess Openings, `A00` to `E99`.
    pub eco: String,
    /// In English, as `Family: Variation, Subvariation`.
    pub name: String,
}

pub(crate) fn short_key(position: &Position) -> [u8; 5] {
    let [key @ .., _, _, _] = polyglot_key(position).to_be_bytes();
    key
}

impl Opening {
    /// The opening of the last named position that a game has passed through, by any move order.
    pub fn of(game: &Game) -> Option<Self> {
        let keys: Vec<_> = game.positions().iter().take(MAX_PLIES).map(short_key).collect();
        let mut latest: Option<(usize, Self)> = None;
        for_each(|key, opening| {
            if let Some(ply) = keys.iter().rposition(|&reached| reached == key)
                && latest.as_ref().is_none_or(|(earlier, _)| *earlier < ply)
            {
                latest = Some((ply, opening()));
            }
        });
        latest.map(|(_, opening)| opening)
    }
}

/// Visits each named position's short key, with a way to spell out its opening.
pub(crate) fn for_each(mut visit: impl FnMut([u8; 5], &dyn Fn() -> Opening)) {
    let (mut rest, mut name) = (builtin::name_section(), Vec::new());
    while let Some((&[key @ .., letter, tens, units, shared, length], tail)) =
        rest.split_first_chunk::<10>()
        && let Some((remainder, tail)) = tail.split_at_checked(length.into())
    {
        name.truncate(shared.into());
        name.extend_from_slice(remainder);
        rest = tail;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        visit(key, &|| Opening { eco: text(&[letter, tens, units]), name: text(&name) });
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.eco, self.name)
    }
}

pub(crate) fn encode(openings: &[(Position, Opening)]) -> Vec<u8> {
    let mut sorted: Vec<_> = openings.iter().collect();
    sorted.sort_by_key(|(_, opening)| &opening.name);
    let (mut bytes, mut previous) = (Vec::new(), &[][..]);
    for (position, Opening { eco, name }) in sorted {
        let name = &name.as_bytes()[..name.floor_char_boundary(u8::MAX.into())];
        let shared = name.iter().zip(previous).take_while(|(a, b)| a == b).count();
        bytes.extend(short_key(position));
        bytes.extend(eco.bytes().chain(*b"???").take(3));
        bytes.extend([shared as u8, (name.len() - shared) as u8]);
        bytes.extend(&name[shared..]);
        previous = name;
    }
    bytes
}
