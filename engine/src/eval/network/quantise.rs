//! Quantisation: between the trainer's floats and the engine's integers.

use super::simd::Block;
use super::{
    BUCKETS, INPUT_ONE, INPUT_WEIGHT_LIMIT, INPUTS, MOTIF_WEIGHT_LIMIT, Network, OUTPUT_ONE,
    OUTPUT_SUM_ONE, OUTPUT_WEIGHT_LIMIT, Shape,
};

/// What 1.0 is quantised to in a row, and the limit of its weights.
fn scale_of_row(shape: Shape, row: usize) -> (f32, f32) {
    if (Network::OUTPUT_ROW..Network::ROWS).contains(&row) {
        (OUTPUT_ONE.into(), OUTPUT_WEIGHT_LIMIT)
    } else if shape.motif_rows().contains(&row) {
        (INPUT_ONE.into(), MOTIF_WEIGHT_LIMIT)
    } else {
        (INPUT_ONE.into(), INPUT_WEIGHT_LIMIT)
    }
}

impl Network {
    /// Quantises the rows of a shape, followed by a bias for each output bucket.
    ///
    /// # Panics
    ///
    /// If the length does not fit the shape.
    pub fn quantise(shape: Shape, weights: &[f32]) -> Self {
        assert_eq!(weights.len(), shape.rows() * shape.width() + BUCKETS);
        let (weights, biases) = weights.split_at(weights.len() - BUCKETS);
        let mut rows = vec![Block::ZERO; weights.len() / Block::LANES];
        let lanes = bytemuck::cast_slice_mut::<_, i16>(&mut rows).chunks_mut(shape.width());
        for (row, (lanes, weights)) in lanes.zip(weights.chunks(shape.width())).enumerate() {
            let (one, limit) = scale_of_row(shape, row);
            for (lane, weight) in lanes.iter_mut().zip(weights) {
                *lane = (weight.clamp(-limit, limit) * one).round() as i16;
            }
        }
        let output_biases =
            std::array::from_fn(|bucket| (biases[bucket] * OUTPUT_SUM_ONE as f32).round() as i32);
        let network = Self::assemble(shape, rows, output_biases);
        Self { fingerprint: crc32fast::hash(&network.unchecked_bytes()), ..network }
    }

    /// Undoes [`quantise`](Self::quantise), but for the rounding.
    pub fn dequantise(&self) -> Vec<f32> {
        let rows = bytemuck::cast_slice::<_, i16>(&self.rows).chunks(self.width()).enumerate();
        let weights = rows.flat_map(|(row, lanes)| {
            lanes.iter().map(move |&lane| f32::from(lane) / scale_of_row(self.shape, row).0)
        });
        weights.chain(self.output_biases.map(|bias| bias as f32 / OUTPUT_SUM_ONE as f32)).collect()
    }

    /// [`quantise`](Self::quantise) for one king bucket: [`ROWS`](Self::ROWS) rows and the biases.
    ///
    /// # Panics
    ///
    /// If the length fits no width that a network can have.
    pub fn from_floats(weights: &[f32]) -> Self {
        let shape = Shape::new(weights.len() / Self::ROWS, 1);
        Self::quantise(shape.expect("the length fits a width"), weights)
    }

    /// Undoes [`from_floats`](Self::from_floats), but for the rounding. Several king buckets are
    /// merged into their mean, and motifs are left out.
    pub fn to_floats(&self) -> Vec<f32> {
        let (mut weights, width) = (self.dequantise(), self.width());
        weights.drain(self.shape.motif_rows().start * width..self.shape.rows() * width);
        let further: Vec<f32> =
            weights.drain(Self::ROWS * width..weights.len() - BUCKETS).collect();
        for (index, weight) in weights[..INPUTS * width].iter_mut().enumerate() {
            let others: f32 = further.iter().skip(index).step_by(INPUTS * width).sum();
            *weight = (*weight + others) / self.shape.king_buckets() as f32;
        }
        weights
    }
}
