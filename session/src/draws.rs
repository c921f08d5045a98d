//! Offers of a draw, the opponent's and the engine's own.

use std::time::Instant;

use reedswitch_chess::{Bitboard, Color, Kind, Position, attacks};

use crate::advice::Question;
use crate::opinion::LEVEL_MARGIN;
use crate::{Ending, Event, Refusal, Session, Sides, Thinker, words};

/// An offer that was passed over is not made again for this many plies.
const PLIES_BETWEEN_OFFERS: usize = 20;

/// Kings and pawns alone, where no pawn can ever move and no king can ever take one.
pub(crate) fn is_locked(position: &Position) -> bool {
    let pawns = position.kind(Kind::Pawn);
    let is_stuck = |color: Color| {
        let (ours, theirs) = (pawns & position.side(color), pawns & position.side(!color));
        let open = !(ours | attacks::pawns(!color, theirs));
        let (mut reach, mut before) = (position.king(color).bit(), Bitboard::EMPTY);
        while reach != before {
            before = reach;
            reach = before.into_iter().fold(reach, |all, it| all | (attacks::king(it) & open));
        }
        (ours.forward(color) & !pawns).is_empty()
            && ((attacks::pawns(color, ours) | reach) & theirs).is_empty()
    };
    position.occupied() == pawns | position.kind(Kind::King)
        && position.en_passant().is_none()
        && Color::ALL.into_iter().all(is_stuck)
}

/// Whether nothing is left to play for, after this many moves in a row with a level score.
fn is_played_out(position: &Position, level_moves: u32) -> bool {
    let is_bare = position.kind(Kind::Pawn).is_empty()
        && Color::ALL.into_iter().all(|color| position.side(color).len() <= 2);
    let idle_plies = if words::stage(position) == "endgame" { 16 } else { 40 };
    is_bare && level_moves >= 2 || level_moves >= 6 && position.halfmove_clock() >= idle_plies
}

impl<T: Thinker> Session<T> {
    /// Whether the engine has offered a draw with its last move, which
    /// [`Command::OfferDraw`](crate::Command::OfferDraw) accepts.
    pub fn offers_draw(&self) -> bool {
        self.opinion.offered_at == Some(self.game.moves().len()) && self.ending().is_none()
    }

    pub(crate) fn offer_draw(&mut self, now: Instant) -> Result<(), Refusal> {
        self.require_play()?;
        if !self.is_arbiter() {
            // A client may be in force mode between moves, where the engine has no side to ask for.
            self.draw_offered_at = Some(self.game.moves().len());
            self.consider_offer();
        } else if self.sides.person().is_some() && !self.offers_draw() {
            self.advise(Question::Draw, now);
        } else {
            self.declare(Ending::Agreed);
        }
        Ok(())
    }

    /// An offer that came through a GUI stands until the engine has moved. It comes just before or
    /// just after the opponent's move. True if it is accepted.
    pub(crate) fn consider_offer(&mut self) -> bool {
        let stands = self.draw_offered_at.is_some_and(|ply| self.game.moves().len() <= ply + 1);
        let accepts = stands && self.wants_draw();
        if accepts {
            self.draw_offered_at = None;
            self.events.push(Event::DrawOffered);
        }
        accepts
    }

    pub(crate) fn wants_draw(&self) -> bool {
        let Sides::One(ours) = self.sides else { return false };
        self.opinion.welcomes_draw(ours, self.options.draw_score()) || self.is_dead()
    }

    /// Whether to offer a draw with the move that the engine has just made.
    pub(crate) fn makes_offer(&mut self) -> bool {
        let ply = self.game.moves().len();
        let is_due = self.opinion.offered_at.is_none_or(|last| ply >= last + PLIES_BETWEEN_OFFERS);
        let offers = is_due && self.ending().is_none() && self.is_dead();
        if offers {
            self.opinion.offered_at = Some(ply);
        }
        offers
    }

    /// An engine that is told to shun draws plays even a dead position out.
    fn is_dead(&self) -> bool {
        let (Sides::One(ours), draw_score @ 0..) = (self.sides, self.options.draw_score()) else {
            return false;
        };
        is_locked(self.position())
            || self.opinion.welcomes_draw(ours, draw_score + LEVEL_MARGIN)
                && is_played_out(self.position(), self.opinion.level_moves)
    }
}

#[test]
fn a_wall_of_pawns_is_locked_only_if_nothing_can_move_or_get_through() {
    for (fen, expected) in [
        ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w", true),
        ("4k3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/4K3 w", true),
        ("4k3/8/8/p1p1p3/P1P1P3/8/8/4K3 w", false),
        ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/7P/4K3 w", false),
        ("4k3/8/8/ppp1p1p1/PPP1P1P1/8/8/4K3 w", false),
        ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4KN2 w", false),
    ] {
        assert_eq!(is_locked(&Position::from_fen(fen).unwrap()), expected, "{fen}");
    }
}
