//! Fits the policy to the main lines of solved problems.

use fastrand::Rng;
use reedswitch_chess::{Move, Position};

use super::features::{ROWS, Trail, View};
use super::{NEURONS, ONE};
use crate::checks::mate_in_one;
use crate::defences::DefenceOrder;
use crate::ranked::Ranked;

const EPOCHS: u32 = 6;
const LEARNING_RATE: f32 = 0.02;
const INITIAL_SPREAD: f32 = 0.1;
/// Later moves of very long mates say more about endgames than about problems.
const LONGEST: usize = 20;
/// How often a position is given moves to spare, as the attacker has after a weak defence.
const SPARE_PERCENT: i32 = 30;
/// How often a position after a wrong move is added, which teaches when to give up.
const ASTRAY_PERCENT: i32 = 50;

type Row = [f32; NEURONS];

struct Sample {
    before: Vec<u16>,
    after: Vec<u16>,
    is_right: bool,
}

/// Trains on main lines that end in checkmate, and returns the contents of `weights.bin`.
/// `on_epoch` gets the mean loss in bits of the rough and of the better opinion.
pub fn train_policy(
    lines: &[(Position, Vec<Move>)],
    mut on_epoch: impl FnMut([f32; 2]),
) -> Vec<u8> {
    let mut rng = Rng::with_seed(1);
    let mut samples = Vec::new();
    for (position, line) in lines {
        sample_line(*position, line, &mut rng, &mut samples);
    }
    let random_row = |_| std::array::from_fn(|_| (2.0 * rng.f32() - 1.0) * INITIAL_SPREAD);
    let mut rows: Vec<Row> = (0..ROWS + 2).map(random_row).collect();
    for epoch in 0..EPOCHS {
        rng.shuffle(&mut samples);
        let rate = LEARNING_RATE * (1.0 - epoch as f32 / EPOCHS as f32).powi(2);
        let mut loss = [0.0_f64; 2];
        for sample in &samples {
            let losses = learn(&mut rows, sample, rate);
            loss = [0, 1].map(|stage| loss[stage] + f64::from(losses[stage]));
        }
        on_epoch(loss.map(|total| total as f32 / samples.len() as f32));
    }
    let quantise = |weight: &f32| ((weight * ONE as f32).round() as i16).to_le_bytes();
    rows.iter().flatten().flat_map(quantise).collect()
}

fn sample_line(mut position: Position, line: &[Move], rng: &mut Rng, samples: &mut Vec<Sample>) {
    let mut trail = Trail::default();
    for (index, &[attack, defence]) in line.as_chunks().0.iter().enumerate() {
        let moves = line.len() / 2 + 1 - index;
        if moves <= LONGEST {
            let spare = if rng.i32(0..100) < SPARE_PERCENT { rng.u8(1..6) } else { 0 };
            sample_position(&position, trail, moves as u8 + spare, attack, samples);
            if moves > 2
                && rng.i32(0..100) < ASTRAY_PERCENT
                && let Some((astray, trail)) = go_astray(&position, attack, rng)
            {
                sample_position(&astray, trail, moves as u8 - 1, Move::NONE, samples);
            }
        }
        position = position.play(attack).play(defence);
        trail = Trail { attack, defence };
    }
}

/// Plays a wrong move, by preference a forcing one, and the defence that a search would try first.
fn go_astray(position: &Position, right: Move, rng: &mut Rng) -> Option<(Position, Trail)> {
    const DRAWS: usize = 3;
    let mut wrong = position.legal_moves();
    wrong.retain(|mv| *mv != right);
    let drawn = (0..DRAWS).filter_map(|_| rng.choice(&wrong).copied());
    let attack = drawn.min_by_key(|&mv| position.play(mv).count_moves())?;
    let (next, mut defences) = (position.play(attack), Ranked::new());
    DefenceOrder::new().rank(&next, 0, Move::NONE, &mut defences);
    let defence = std::iter::from_fn(|| defences.pop())
        .map(|(mv, _)| mv)
        .find(|&mv| mate_in_one(&next.play(mv)).is_none())?;
    Some((next.play(defence), Trail { attack, defence }))
}

fn sample_position(
    position: &Position,
    trail: Trail,
    moves: u8,
    right: Move,
    out: &mut Vec<Sample>,
) {
    let (view, legal) = (View::new(position, trail), position.legal_moves());
    let shared = view.of_position(moves, legal.len());
    for mv in legal {
        let next = position.play(mv);
        let threatens_mate = next.pass().is_some_and(|passed| mate_in_one(&passed).is_some());
        out.push(Sample {
            before: shared.into_iter().chain(view.of_move(mv)).map(|row| row as u16).collect(),
            after: view.of_outcome(mv, &next, threatens_mate).map(|row| row as u16).to_vec(),
            is_right: mv == right,
        });
    }
}

/// One step of gradient descent on the log loss of both opinions, which it returns.
fn learn(rows: &mut [Row], sample: &Sample, rate: f32) -> [f32; 2] {
    let stages = [&sample.before, &sample.after];
    let (mut neurons, mut steps, mut losses) = ([0.0; NEURONS], [[0.0; NEURONS]; 2], [0.0; 2]);
    for (stage, features) in stages.into_iter().enumerate() {
        for &row in features {
            add(&mut neurons, &rows[usize::from(row)]);
        }
        let output = &mut rows[ROWS + stage];
        let odds: f32 = neurons.iter().zip(&*output).map(|(n, weight)| n.max(0.0) * weight).sum();
        let chance = 1.0 / (1.0 + odds.exp2());
        let error = chance - f32::from(sample.is_right);
        losses[stage] = -(1.0 - error.abs()).max(f32::EPSILON).log2();
        for ((step, weight), neuron) in steps[stage].iter_mut().zip(output).zip(neurons) {
            *step = if neuron > 0.0 { rate * error * *weight } else { 0.0 };
            *weight += rate * error * neuron.max(0.0);
        }
    }
    let [mut before, after] = steps;
    add(&mut before, &after);
    for (features, step) in stages.into_iter().zip([before, after]) {
        for &row in features {
            add(&mut rows[usize::from(row)], &step);
        }
    }
    losses
}

fn add(sum: &mut Row, row: &Row) {
    for (sum, value) in sum.iter_mut().zip(row) {
        *sum += value;
    }
}
