//! A position and its label, packed so that a hundred million fit in memory.

use reedswitch_chess::{Bitboard, Color, Kind, Position, Square};
use reedswitch_engine::network::{
    FADING_HALFMOVES, Input, MOTIFS, Motifs, Network, Shape, UNITS_PER_OUTPUT, View, bucket,
};

use crate::games::Record;

const MOST_MEN: usize = 32;
const MOST_ROWS: usize = MOST_MEN + MOTIFS;

#[derive(Clone, Copy)]
pub(super) struct Example {
    occupied: Bitboard,
    /// Four bits for each man, in the order of the squares: its kind, and above that its colour.
    men: [u64; 2],
    motifs: Motifs,
    turn: Color,
    halfmove_clock: u8,
    /// The side to move's, then the other's.
    kings: [Square; 2],
    /// The expected score of the side to move, from 0 to 1.
    pub(super) target: f32,
}

/// One side's half of an example: the rows that it adds up.
#[derive(Clone, Copy)]
pub(super) struct Half {
    rows: [u16; MOST_ROWS],
    /// The example's place in its batch.
    pub(super) example: u16,
    pub(super) output_row: u16,
    king_bucket: u8,
    row_count: u8,
}

impl Half {
    #[inline(always)]
    pub(super) fn rows(&self) -> &[u16] {
        &self.rows[..usize::from(self.row_count).min(MOST_ROWS)]
    }

    /// Halves that are equal in this use the same weights, in loops of the same length.
    pub(super) fn likeness(&self) -> (u8, u8) {
        (self.king_bucket, self.row_count)
    }
}

/// How a game's values and result become targets.
#[derive(Clone, Copy, Debug)]
pub(super) struct Labelling {
    /// The share of the game's result.
    pub(super) result_weight: f32,
    /// The rest blends the position's value with those that follow, each weighing this much of the
    /// one before: TD(lambda). The game has then searched deeper for us, at no cost.
    pub(super) hindsight: f32,
}

pub(super) fn expected_score(output: f32) -> f32 {
    1.0 / (1.0 + (-output).exp())
}

fn score_of_value(value: i32) -> f32 {
    expected_score(value as f32 / UNITS_PER_OUTPUT)
}

impl Example {
    #[inline(always)]
    pub(super) fn new(position: &Position, target: f32) -> Self {
        let mut men = [0; 2];
        for (index, square) in position.occupied().into_iter().enumerate() {
            let kind = position.kind_on(square).unwrap_or(Kind::King) as u64;
            let is_black = position.side(Color::Black).has(square);
            men[index / 16 % 2] |= (kind | u64::from(is_black) << 3) << (index % 16 * 4);
        }
        let turn = position.turn();
        let kings = [position.king(turn), position.king(!turn)];
        Self {
            occupied: position.occupied(),
            men,
            motifs: Motifs::of(position),
            turn,
            halfmove_clock: position.halfmove_clock().min(100) as u8,
            kings,
            target,
        }
    }

    /// The share of an output that the search would use here. The targets come from searches, so a
    /// network that learnt them as they are would have its values faded twice.
    pub(super) fn fading(&self) -> f32 {
        1.0 - f32::from(self.halfmove_clock) / FADING_HALFMOVES as f32
    }

    /// The expected score that a static value stands for here.
    pub(super) fn score(&self, value: i32) -> f32 {
        expected_score(self.fading() * value as f32 / UNITS_PER_OUTPUT)
    }

    pub(super) fn output_bucket(&self) -> usize {
        bucket(self.occupied.len())
    }

    /// The side to move's, then the other's.
    pub(super) fn halves(&self, shape: Shape, place: usize) -> [Half; 2] {
        let mut inputs = [Input::new(Color::White, Kind::King, self.kings[0]); MOST_MEN];
        for (index, square) in self.occupied.into_iter().take(MOST_MEN).enumerate() {
            let man = (self.men[index / 16] >> (index % 16 * 4)) as usize;
            inputs[index] =
                Input::new(Color::ALL[man >> 3 & 1], Kind::ALL[(man & 7).min(5)], square);
        }
        [(0, self.turn), (1, !self.turn)].map(|(side, color)| {
            let (view, king_bucket) =
                (View::new(color, self.kings[side]), shape.king_bucket(color, self.kings[side]));
            let (mut rows, mut row_count) = ([0; _], self.occupied.len().min(MOST_MEN));
            for (row, input) in rows.iter_mut().zip(inputs) {
                *row = (Shape::first_row(king_bucket) + view.row(input)) as u16;
            }
            if side == 0 && shape.has_motifs() {
                for motif in self.motifs.indices() {
                    rows[row_count] = (shape.motif_rows().start + motif) as u16;
                    row_count += 1;
                }
            }
            Half {
                rows,
                example: place as u16,
                output_row: (Network::OUTPUT_ROW + 2 * self.output_bucket() + side) as u16,
                king_bucket: king_bucket as u8,
                row_count: row_count as u8,
            }
        })
    }
}

impl Labelling {
    /// The quiet positions of a game, each with its target.
    pub(super) fn label(self, record: &Record) -> impl Iterator<Item = (Position, f32)> {
        // Both are for the side to move, so they turn over at every ply.
        let last_mover = if record.moves.len() % 2 == 1 { 1 } else { -1 };
        let for_white = f32::from(record.white_half_points) / 2.0;
        let mut result =
            if last_mover * record.start.turn().sign() > 0 { for_white } else { 1.0 - for_white };
        let (mut outlook, mut targets) = (result, vec![0.0; record.moves.len()]);
        for (target, &(_, value)) in targets.iter_mut().zip(&record.moves).rev() {
            outlook += (1.0 - self.hindsight) * (score_of_value(value.into()) - outlook);
            *target = outlook + self.result_weight * (result - outlook);
            (outlook, result) = (1.0 - outlook, 1.0 - result);
        }
        record.quiet_samples().map(move |sample| (sample.position, targets[sample.ply]))
    }
}

#[test]
fn targets_are_for_the_side_to_move_and_look_ahead() {
    let start = Position::from_fen("4k3/7p/8/8/8/8/8/R3K3 b").unwrap();
    let first = start.parse_move("h6").unwrap();
    let second = start.play(first).parse_move("Ra7").unwrap();
    let record = Record { start, moves: vec![(first, 0), (second, 0)], white_half_points: 2 };
    let targets = |result_weight, hindsight| -> Vec<f32> {
        Labelling { result_weight, hindsight }.label(&record).map(|labelled| labelled.1).collect()
    };
    assert_eq!(targets(0.0, 0.0), [0.5, 0.5]);
    assert_eq!(targets(0.5, 0.0), [0.25, 0.75]);
    assert_eq!(targets(0.0, 0.5), [0.375, 0.75]);
}
