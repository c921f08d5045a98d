//! Taking a person's time over a move. Limited strength decides in an instant, so the session holds
//! its move back: briefly for a recapture, and longest where there is much to look at.

use std::time::{Duration, Instant};

use reedswitch_chess::{Game, Kind, Move, Position};
use reedswitch_engine::{Clock, Decision, Level};

use crate::search::UNGUIDED_TIME;
use crate::{Session, Thinker};

/// Sudden death is spread over this many moves.
const HORIZON: u32 = 40;
/// Nobody wants to wait longer for an opponent who only seems to think.
const LONGEST_SHARE: Duration = Duration::from_mins(1);
/// An obvious move is as quick at a slow level as at one with this much time a move.
const LONGEST_SHARE_IF_OBVIOUS: Duration = Duration::from_secs(10);
/// No move takes more than this part of what is left on a clock.
const LARGEST_PART: u32 = 8;
/// About what [`effort`] comes to over a game.
const MEAN_EFFORT: f64 = 0.5;

/// The part of an even share of the time that a move takes, if it needs no thought.
fn obvious_effort(game: &Game, mv: Move) -> Option<f64> {
    let position = game.position();
    let recaptures = game.moves().last().is_some_and(|it| it.is_capture() && it.to() == mv.to());
    if position.count_moves() == 1 {
        Some(0.05)
    } else if recaptures && position.exchange_wins(mv, 0) {
        Some(0.12)
    } else {
        let takes_a_piece = mv.is_capture() && position.exchange_wins(mv, Kind::Knight.value());
        (takes_a_piece || position.play(mv).is_checkmate()).then_some(0.2)
    }
}

/// The same for any other move. It grows with the choice, with the captures and checks that either
/// side has, and as the familiar first moves run out.
fn effort(position: &Position) -> f64 {
    const FAMILIAR_MOVES: f64 = 12.0;
    let forcing = |position: Position| {
        let moves = position.legal_moves().into_iter();
        moves.filter(|&mv| mv.is_noisy() || position.play(mv).in_check()).count()
    };
    let tension = forcing(*position) + position.pass().map_or(0, forcing);
    let full = 0.2 + 0.008 * position.count_moves().min(45) as f64 + 0.05 * tension.min(12) as f64;
    full * (0.2 + f64::from(position.fullmove_number()) / FAMILIAR_MOVES).min(1.0)
}

fn even_share(clock: Clock) -> Duration {
    clock.remaining / clock.moves_to_go.unwrap_or(HORIZON).max(1) + clock.increment
}

impl<T: Thinker> Session<T> {
    /// How long after its clock started the engine is to make this move.
    pub(crate) fn thinking_time(&self, decision: &Decision, now: Instant) -> Duration {
        let is_paced = self.is_arbiter()
            && self.preferences.get("pace") == "on"
            && self.pairing().rating().is_some()
            && !decision.is_from_book
            && self.excluded.is_empty();
        let Some(mv) = decision.best_move().filter(|_| is_paced) else { return Duration::ZERO };
        let (position, turn) = (self.position(), self.position().turn());
        let clock = self.clocks.reading(turn, &self.game, now);
        let matched = (self.options.level() == Level::Match).then(|| {
            let moves = (self.game.moves().len() / 2).max(1);
            self.dial(!turn, now).used.div_f64(moves as f64 * MEAN_EFFORT)
        });
        let period = self.options.time_control().map(|control| control.period(0));
        let fixed = self.options.move_time();
        let shares = [clock.map(even_share), period.map(even_share), matched, fixed];
        let share = shares.into_iter().flatten().min().unwrap_or(UNGUIDED_TIME);
        let time = match obvious_effort(&self.game, mv) {
            Some(effort) => share.min(LONGEST_SHARE_IF_OBVIOUS).mul_f64(effort),
            None => share.min(LONGEST_SHARE).mul_f64(effort(position)),
        };
        // The key stands in for chance, so that a game with a `Seed` repeats.
        let whim = 0.75 + 0.5 * f64::from(position.key() as u8) / f64::from(u8::MAX);
        let ceilings = [
            clock.map(|clock| clock.remaining / LARGEST_PART),
            self.clocks.level.map(|time| time.remaining / LARGEST_PART),
            fixed.map(|time| time.mul_f64(0.9)),
        ];
        ceilings.into_iter().flatten().fold(time.mul_f64(whim), Duration::min)
    }
}
