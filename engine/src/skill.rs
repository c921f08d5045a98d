//! Playing like a person of a given rating.
//!
//! The model of people says how much each move appeals, and a search says what it loses. A first
//! draw, by appeal less care for the loss, makes mistakes as large and as often as people do. A
//! second, among the moves that are as good or as bad as that one, leans towards the most natural.
//! Above the ratings that the model has seen, rigour and depth grow, and the search has ever more say.

use fastrand::Rng;
use reedswitch_chess::{Kind, Position};

use crate::eval::hunter;
use crate::people::{Impression, Model, Scene};
use crate::search::{Job, Reporter, RootMove, RootMoves, selective};
use crate::value::Value;

/// A rating, and its depth in plies, rigour and finesse: see [`Player`]. Those between are
/// interpolated; `reedswitch-train people ladder` measures the steps.
const SCALE: [(u32, [f32; 3]); 8] = [
    (600, [5.0, -0.5, 0.0]),
    (LEAST_MODELLED, [5.0, 0.0, 0.0]),
    (1600, [5.0, 0.0, 0.0]),
    (2000, [5.0, 0.2, 4.0]),
    (2200, [5.0, 0.55, 4.0]),
    (2400, [5.5, 1.1, 4.0]),
    (2600, [6.2, 1.8, 4.0]),
    (2800, [7.0, 2.6, 4.0]),
];

/// Below this rating there are no games, and the model's guess is a caricature. Weaker players have
/// this rating's taste, and no rigour.
const LEAST_MODELLED: u32 = 800;
/// From this rating a player knows how to mate a bare king, which takes a search this deep.
const KNOWS_BASIC_MATES: (u32, u32) = (1200, 9);
/// The second draw raises the chances to this power.
const SHARPNESS: f32 = 3.0;
/// It starts at this move. Before it, openings are played as often as people play them.
const FIRST_SHARP_MOVE: u32 = 5;
/// These losses part the grades of move: sound, doubtful, bad and disastrous.
const GRADES: [f32; 3] = [5.0, 12.0, 22.0];
/// All greater losses are as bad as this.
const WORST_LOSS: f32 = 50.0;

/// What is lost by a move of this value in place of the best, in points of people's expected score.
/// A little is added that does not level off, so that a won game still makes progress.
pub fn loss(best: i16, value: i16) -> f32 {
    let worth = |value: i16| {
        let units = match Value(value.into()).plies_to_mate() {
            Some(plies) => f32::from(value.signum()) * (8000.0 - 400.0 * plies.min(10) as f32),
            None => f32::from(value.clamp(-3500, 3500)),
        };
        100.0 / (1.0 + (-units / 300.0).exp()) + 6.0 * (units / 600.0).asinh()
    };
    (worth(best) - worth(value)).clamp(0.0, WORST_LOSS)
}

/// How much a loss puts a careful player off. A large one is not much easier to see than a fair one.
pub fn regret(loss: f32) -> f32 {
    (loss / GRADES[0]).ln_1p()
}

/// The value at `elo` of the line through these points, which is level beyond them.
fn interpolate<const N: usize>(points: [(u32, f32); N], elo: u32) -> f32 {
    let above = points.partition_point(|point| point.0 < elo).clamp(1, N - 1);
    let ((low, start), (high, end)) = (points[above - 1], points[above]);
    start + (end - start) * (elo.clamp(low, high) - low) as f32 / (high - low) as f32
}

/// A person, for one move.
#[derive(Clone, Copy, Debug)]
pub struct Player {
    elo: u32,
    /// The depth of the search.
    pub depth: u32,
    /// The appeal that a unit of regret takes away from a move whose fault the model may not see.
    /// It sees a piece left to be taken, and knows how often people do that.
    pub care: f32,
    /// The same for every move, to keep the ratings apart.
    pub rigour: f32,
    /// The same in the second draw alone, so that it shrinks only the small losses.
    finesse: f32,
    sharpness: f32,
    /// It plays what the search finds.
    has_technique: bool,
}

impl Player {
    /// From this rating a player opens from the built-in book.
    pub(crate) const KNOWS_THEORY: u32 = 2200;

    /// The player of this rating in a position.
    pub fn new(model: &Model, elo: u32, position: &Position) -> Self {
        // A fraction of a ply is the share of positions that get one more.
        let fraction = f32::from(position.key() as u8) / 256.0;
        let [depth, rigour, finesse] = std::array::from_fn(|column| {
            interpolate(SCALE.map(|(elo, row)| (elo, row[column])), elo)
        });
        let is_sharp = position.fullmove_number() >= FIRST_SHARP_MOVE;
        let has_technique = elo >= KNOWS_BASIC_MATES.0 && hunter(position) == Some(position.turn());
        Self {
            elo,
            depth: ((depth + fraction) as u32).max(if has_technique {
                KNOWS_BASIC_MATES.1
            } else {
                1
            }),
            care: Self::calibrated_care(model.care, elo),
            rigour,
            finesse: if is_sharp { finesse } else { 0.0 },
            sharpness: if is_sharp { SHARPNESS } else { 1.0 },
            has_technique,
        }
    }

    /// The care at any rating, from that at each of [`Model::CARE_RATINGS`].
    pub fn calibrated_care(care: [f32; 3], elo: u32) -> f32 {
        interpolate::<3>(std::array::from_fn(|knot| (Model::CARE_RATINGS[knot], care[knot])), elo)
    }

    /// The index of the move to play. `loss_of` is asked only about the few that could be drawn,
    /// though maybe twice.
    pub fn choose(
        &self,
        moves: &[Impression],
        rng: &mut Rng,
        mut loss_of: impl FnMut(usize) -> f32,
    ) -> Option<usize> {
        let grade = |index: usize, loss: f32| {
            let candidate = moves[index].candidate;
            (GRADES.partition_point(|&least| loss >= least), candidate.mates, candidate.drops_piece)
        };
        let plain = Self { sharpness: 1.0, finesse: 0.0, ..*self };
        let first = plain.draw(moves, rng, |index| Some(loss_of(index)))?;
        let wanted = grade(first, loss_of(first));
        self.draw(moves, rng, |index| {
            Some(loss_of(index)).filter(|&loss| grade(index, loss) == wanted)
        })
    }

    /// Draws among the moves that have a loss, by the Gumbel-max trick: each gets its luck first,
    /// and so one that could not win even if it lost nothing needs no search.
    fn draw(
        &self,
        moves: &[Impression],
        rng: &mut Rng,
        mut loss_of: impl FnMut(usize) -> Option<f32>,
    ) -> Option<usize> {
        let Self { sharpness, rigour, finesse, .. } = *self;
        let cost = |care: f32, loss| (sharpness * (care + rigour) + finesse) * regret(loss);
        let least_cost = cost(self.care.min(0.0), WORST_LOSS).min(0.0);
        let mut luck = || -(-rng.f64().max(f64::MIN_POSITIVE).ln()).ln() as f32;
        let mut hopes: Vec<_> =
            moves.iter().map(|it| sharpness * it.appeal + luck()).zip(0..).collect();
        hopes.sort_by(|one, other| other.0.total_cmp(&one.0));
        let (mut drawn, mut to_beat) = (None, f32::MIN);
        for (hope, index) in hopes {
            if hope - least_cost <= to_beat {
                break;
            }
            let care = if moves[index].candidate.drops_piece { 0.0 } else { self.care };
            if let Some(score) = loss_of(index).map(|loss| hope - cost(care, loss))
                && score > to_beat
            {
                (drawn, to_beat) = (Some(index), score);
            }
        }
        drawn
    }

    /// Searches, and puts the move to play first. Helper threads would make the strength depend on
    /// the machine.
    pub(crate) fn search(
        &self,
        job: Job,
        memory: &mut selective::Memory,
        moves: &mut RootMoves,
        reporter: &mut Reporter,
        rng: &mut Rng,
    ) {
        selective::search_alone(job, memory, moves, reporter);
        let best = moves[0].clone();
        if self.has_technique || moves.len() == 1 || best.depth == 0 {
            return;
        }
        let scene = Scene::of(job.game);
        let mut impressions = Model::built_in().impressions(&scene, self.elo.max(LEAST_MODELLED));
        impressions.retain(|Impression { candidate, .. }| {
            let is_whim = candidate.mv.promotion().is_some_and(|kind| kind != Kind::Queen);
            candidate.mv == best.mv || (!is_whim && moves.index_of(candidate.mv).is_some())
        });

        // A weak player is still itself on a search that was cut short, but a master is not.
        let is_master = self.elo > Model::CARE_RATINGS[2];
        let mut searched: Vec<Option<RootMove>> = vec![None; impressions.len()];
        let chosen = self.choose(&impressions, rng, |index| {
            let mv = impressions[index].candidate.mv;
            let result = searched[index].get_or_insert_with(|| {
                if mv == best.mv {
                    return best.clone();
                }
                let mut alone = RootMoves::new(job.game.position(), &[mv]);
                if !(is_master && job.control.must_stop()) {
                    selective::search_silently(job, memory, &mut alone);
                }
                alone[0].clone()
            });
            let is_trusted = result.depth >= if is_master { best.depth } else { 1 };
            if is_trusted { loss(best.value.0 as i16, result.value.0 as i16) } else { WORST_LOSS }
        });
        if let Some(result) = chosen.and_then(|index| searched[index].take())
            && result.depth > 0
        {
            reporter.is_outdated |= result.mv != best.mv;
            moves.restore(&[result]);
        }
    }
}

#[cfg(test)]
mod tests {
    use reedswitch_chess::Game;

    use super::*;
    use crate::people::softmax;

    const DRAWS: usize = 20_000;
    /// Of the start position's moves in turn: two that are sound, and one of each other grade.
    const LOSSES: [f32; 5] = [0.0, 1.0, 8.0, 15.0, 40.0];
    const APPEALS: [f32; 5] = [0.0, 1.0, 0.5, -1.0, 1.5];

    fn shares(care: f32, sharpness: f32) -> [f32; 5] {
        let player = Player {
            elo: 1500,
            depth: 1,
            care,
            rigour: 0.0,
            finesse: 0.0,
            sharpness,
            has_technique: false,
        };
        let candidates = Scene::of(&Game::default()).candidates.into_iter();
        let moves: Vec<_> = candidates
            .zip(APPEALS)
            .map(|(candidate, appeal)| Impression { candidate, appeal })
            .collect();
        let (mut rng, mut shares) = (Rng::with_seed(1), [0.0; 5]);
        for _ in 0..DRAWS {
            shares[player.choose(&moves, &mut rng, |index| LOSSES[index]).unwrap()] +=
                1.0 / DRAWS as f32;
        }
        shares
    }

    #[test]
    fn the_first_draw_sets_each_grades_share_and_the_second_favours_its_natural_move() {
        for care in [-0.5, 0.0, 0.8] {
            let mut chances: [f32; 5] =
                std::array::from_fn(|it| APPEALS[it] - care * regret(LOSSES[it]));
            softmax(&mut chances);
            let (plain, sharp) = (shares(care, 1.0), shares(care, 3.0));
            let is_near = |found: &[f32], from: usize| {
                found
                    .iter()
                    .zip(&chances)
                    .skip(from)
                    .all(|(found, chance)| (found - chance).abs() < 0.015)
            };
            assert!(is_near(&plain, 0) && is_near(&sharp, 2), "{plain:?} {sharp:?} {chances:?}");
            assert!(sharp[0] < plain[0] / 2.0, "{plain:?} {sharp:?}");
        }
    }

    #[test]
    fn a_won_game_still_has_better_and_worse_moves() {
        let mate_in = |plies| (-Value::mated_in(plies)).0 as i16;
        assert!(loss(1500, 1000) > 3.0 && loss(mate_in(1), mate_in(5)) > 0.5);
        assert!(loss(0, -300) > 3.0 * loss(1500, 1200) && loss(0, 50) <= 0.0);
    }

    #[test]
    fn nothing_falls_as_the_rating_rises() {
        assert!(SCALE.is_sorted_by(|weak, strong| {
            weak.0 < strong.0 && weak.1.iter().zip(strong.1).all(|(&weak, strong)| weak <= strong)
        }));
    }
}
