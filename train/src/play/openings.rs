//! Where games begin.

use std::ops::RangeInclusive;

use fastrand::Rng;
use reedswitch_bench::random_opening;
use reedswitch_book::Books;
use reedswitch_chess::{Color, Kind, Piece, Position, Setup};

const RANDOM_PLIES: RangeInclusive<u32> = 8..=11;
const BOOK_PLIES: RangeInclusive<u32> = 4..=16;
const PLIES_AFTER_BOOK: RangeInclusive<u32> = 2..=5;
/// The men that each side loses to make the material odd.
const ODDS: RangeInclusive<usize> = 1..=3;
const MEN_IN_ENDING: RangeInclusive<usize> = 5..=9;
/// An ending's men beside the kings are drawn from these.
const KINDS_IN_ENDING: [Kind; 12] = {
    use Kind::{Bishop, Knight, Pawn, Queen, Rook};
    [Pawn, Pawn, Pawn, Pawn, Pawn, Pawn, Knight, Bishop, Bishop, Rook, Rook, Queen]
};

#[derive(Default)]
pub(crate) struct Openings {
    book: Books,
}

impl Openings {
    /// A mix of all that a network should know, with more endings and odd material than games from
    /// the start would show it.
    pub(crate) fn varied(&self, rng: &mut Rng) -> Position {
        match rng.u32(..100) {
            0..32 => self.usual(rng),
            32..62 => random_opening(Position::default(), RANDOM_PLIES, rng),
            62..70 => {
                let start = Position::chess960(rng.usize(..960), rng.usize(..960));
                random_opening(start, RANDOM_PLIES, rng)
            }
            70..78 => until_legal(|| with_odd_material(&self.usual(rng), rng)),
            _ => until_legal(|| ending(rng)),
        }
    }

    /// A line of the built-in book, and a few random moves.
    pub(crate) fn usual(&self, rng: &mut Rng) -> Position {
        let mut position = Position::default();
        for _ in 0..rng.u32(BOOK_PLIES) {
            let moves = self.book.moves(&position);
            // By the root of the weight, or a few main lines would be nearly all.
            let lot = |weight: u32| weight.isqrt();
            let total: u32 = moves.iter().map(|known| lot(known.weight)).sum();
            let (ticket, mut reached) = (rng.u32(..total.max(1)), 0);
            let drawn = moves.iter().find(|known| {
                reached += lot(known.weight);
                reached > ticket
            });
            let Some(drawn) = drawn else { break };
            position.make(drawn.mv);
        }
        random_opening(position, PLIES_AFTER_BOOK, rng)
    }
}

fn until_legal(mut draw: impl FnMut() -> Setup) -> Position {
    loop {
        if let Ok(position) = Position::from_setup(&draw()) {
            return position;
        }
    }
}

fn with_odd_material(position: &Position, rng: &mut Rng) -> Setup {
    let mut setup = position.to_setup();
    for color in Color::ALL {
        let men = position.side(color) & !position.kind(Kind::King);
        let count = rng.usize(ODDS);
        for square in rng.choose_multiple(men, count) {
            setup.board[square] = None;
        }
    }
    setup
}

fn ending(rng: &mut Rng) -> Setup {
    let mut setup = Setup { turn: Color::ALL[rng.usize(..2)], ..Setup::default() };
    let count = rng.usize(MEN_IN_ENDING);
    let mut squares: [usize; 64] = std::array::from_fn(|square| square);
    rng.shuffle(&mut squares);
    for (index, &square) in squares[..count].iter().enumerate() {
        let kind = if index < 2 {
            Kind::King
        } else {
            KINDS_IN_ENDING[rng.usize(..KINDS_IN_ENDING.len())]
        };
        // The last two take either side, so that the material may be lopsided.
        let color = Color::ALL[if index + 2 < count { index % 2 } else { rng.usize(..2) }];
        setup.board[square] = Some(Piece { color, kind });
    }
    setup
}

#[test]
fn openings_are_varied_and_survive_their_fen() {
    let (openings, mut rng) = (Openings::default(), Rng::with_seed(1983));
    let drawn: Vec<Position> = (0..500).map(|_| openings.varied(&mut rng)).collect();
    let keys: std::collections::HashSet<u64> = drawn.iter().map(Position::key).collect();
    assert_eq!(keys.len(), drawn.len());
    assert!(drawn.iter().any(Position::needs_chess960));
    for men in [5, 9, 27, 32] {
        assert!(drawn.iter().any(|position| position.occupied().len() == men), "{men}");
    }
    for position in drawn {
        assert_eq!(Position::from_fen(&position.fen()).unwrap().key(), position.key());
    }
}
