//! Random problems that are likely to have a solution: a final picture, with moves taken back.

use fastrand::Rng;
use reedswitch_chess::{Bitboard, Color, Kind, Piece, Position, Setup, Square};
use reedswitch_mate::{Aim, Genre, Stipulation};

use crate::brute_force::random_problem;

const TRIALS: usize = 400;

pub(crate) fn is_over(aim: Aim, position: &Position) -> bool {
    position.in_check() == (aim == Aim::Mate) && position.count_moves() == 0
}

/// The plies of the longest solution.
pub(crate) fn plies(stipulation: Stipulation) -> u8 {
    let (moves, first) = (stipulation.moves(), Color::White);
    match stipulation.genre() {
        Genre::Series => moves,
        Genre::SeriesHelpmate => moves + 1,
        _ => 2 * moves - u8::from(stipulation.last_mover(first) == first),
    }
}

fn any_of(rng: &mut Rng, squares: Bitboard) -> Square {
    squares.into_iter().nth(rng.usize(..squares.len())).unwrap()
}

/// Moves or removes one man after another until nothing is wrong.
fn climb(rng: &mut Rng, start: Position, faults: impl Fn(&Position) -> usize) -> Option<Position> {
    let (mut best, mut least) = (start, faults(&start));
    for _ in 0..TRIALS {
        let (mut setup, from) = (best.to_setup(), any_of(rng, best.occupied()));
        let is_kept = best.side(!best.turn()).has(from) || rng.u8(..8) > 0;
        setup.board[any_of(rng, !best.occupied())] = setup.board[from].take().filter(|_| is_kept);
        if let Ok(next) = Position::from_setup(&setup)
            && faults(&next) <= least
        {
            (best, least) = (next, faults(&next));
        }
        if least == 0 {
            return Some(best);
        }
    }
    None
}

/// A position one move of `color` earlier, which may have been a capture or a promotion.
fn retract(rng: &mut Rng, position: &Position, color: Color) -> Option<Position> {
    let men = |it: &Position| (it.pawn_key(), Color::ALL.map(|color| it.piece_key(color)));
    (0..TRIALS).find_map(|_| {
        let (mut setup, to) = (position.to_setup(), any_of(rng, position.side(color)));
        let (from, mut man) = (any_of(rng, !position.occupied()), setup.board[to]);
        if Bitboard::rank(color, 7).has(to) && rng.bool() {
            man = Some(Piece { color, kind: Kind::Pawn });
        }
        let victim = Piece { color: !color, kind: Kind::ALL[rng.usize(..5)] };
        (setup.board[from], setup.board[to]) = (man, (rng.u8(..6) == 0).then_some(victim));
        (setup.turn, setup.castling_rooks) = (color, Bitboard::FULL);
        let before = Position::from_setup(&setup).ok()?;
        let mut moves = before.legal_moves().into_iter().filter(|mv| mv.from() == from);
        moves.any(|mv| men(&before.play(mv)) == men(position)).then_some(before)
    })
}

fn try_to_compose(rng: &mut Rng, men: usize, stipulation: Stipulation) -> Option<Position> {
    let (genre, aim) = (stipulation.genre(), stipulation.aim());
    let start = random_problem(rng, men).pass()?;
    let end = climb(rng, start, |it| {
        it.count_moves() + 2 * usize::from(it.in_check() != (aim == Aim::Mate))
    })?;
    let last = !end.turn();
    let mut position = retract(rng, &end, last)?;
    if genre == Genre::Selfmate {
        position = climb(rng, position, |it| {
            let harmless = it.legal_moves().into_iter().filter(|&mv| !is_over(aim, &it.play(mv)));
            let harmless = harmless.count();
            if harmless < it.count_moves() { harmless } else { usize::MAX }
        })?;
    }
    for _ in 1..plies(stipulation) {
        let color = match genre {
            Genre::Series => last,
            Genre::SeriesHelpmate => !last,
            _ => !position.turn(),
        };
        // A defender with few moves is more likely to be forced.
        let defends = !genre.is_cooperative() && (color == last) != (genre == Genre::Direct);
        let choices = (0..if defends { 48 } else { 1 }).map(|_| retract(rng, &position, color));
        position = choices.map_while(|it| it).min_by_key(Position::count_moves)?;
    }
    Some(position)
}

/// One in four is a plain random position, as those are richer in castling and en passant.
pub(crate) fn compose(rng: &mut Rng, men: usize, stipulation: Stipulation) -> Position {
    if rng.u8(..4) == 0 {
        return random_problem(rng, men);
    }
    std::iter::repeat_with(|| try_to_compose(rng, men, stipulation)).flatten().next().unwrap()
}

/// Black's men crowd a corner of White's first rank, and White may often castle; or the same on
/// Black's own rank, where Black may.
pub(crate) fn crowd(rng: &mut Rng, stipulation: Stipulation) -> Position {
    loop {
        let (turn, home) = (stipulation.first_mover(), Color::ALL[rng.usize(..2)]);
        let mut setup = Setup { turn, castling_rooks: Bitboard::FULL, ..Setup::default() };
        let mut put = |color, kind, file, rank| {
            setup.board[Square::new(file, rank).relative_to(home)] = Some(Piece { color, kind });
        };
        for _ in 0..rng.usize(1..=3) {
            put(
                Color::Black,
                Kind::ALL[rng.usize(..7).saturating_sub(3)],
                rng.usize(..3),
                rng.usize(..3),
            );
        }
        put(Color::White, Kind::ALL[rng.usize(..5)], rng.usize(..8), rng.usize(..4));
        put(!home, Kind::King, rng.usize(..4), rng.usize(..3));
        if rng.bool() {
            put(home, Kind::Rook, 7 * rng.usize(..2), 0);
            put(home, Kind::King, 4, 0);
        } else {
            put(home, Kind::King, rng.usize(..4), rng.usize(..4));
        }
        if let Ok(position) = Position::from_setup(&setup) {
            return position;
        }
    }
}
