//! The weights that a run begins with, as `Network::quantise` takes them.

use fastrand::Rng;
use reedswitch_engine::network::{BUCKETS, INPUTS, Network, Shape};

const FIRST_WEIGHTS: f32 = 0.08;
/// A neuron that starts inside the clipping range has a slope to learn from.
const FIRST_BIAS: f32 = 0.2;

/// All king buckets start alike, and motifs at zero.
pub(super) fn random(shape: Shape, rng: &mut Rng) -> Vec<f32> {
    let width = shape.width();
    let draw = |_| FIRST_WEIGHTS * (2.0 * rng.f32() - 1.0);
    let mut weights: Vec<f32> = (0..Network::ROWS * width).map(draw).collect();
    weights[Network::BIAS_ROW * width..][..width].fill(FIRST_BIAS);
    for _ in 1..shape.king_buckets() {
        weights.extend_from_within(..INPUTS * width);
    }
    weights.resize(shape.rows() * width + BUCKETS, 0.0);
    weights
}

/// A network in a shape that is no smaller, computing the same: each finer king bucket copies the
/// one that it is part of, and new neurons and motifs begin with no say in the output.
pub(super) fn grown(network: &Network, shape: Shape, rng: &mut Rng) -> Vec<f32> {
    let (old, old_width, width) = (network.dequantise(), network.width(), shape.width());
    let mut weights = random(shape, rng);
    weights[Network::OUTPUT_ROW * width..Network::ROWS * width].fill(0.0);
    let mut copy = |from: usize, to: usize, rows: usize| {
        for row in 0..rows {
            weights[(to + row) * width..][..old_width]
                .copy_from_slice(&old[(from + row) * old_width..][..old_width]);
        }
    };
    copy(Network::BIAS_ROW, Network::BIAS_ROW, Network::ROWS - INPUTS);
    let motifs = network.shape().motif_rows();
    copy(motifs.start, shape.motif_rows().start, motifs.len());
    for bucket in 0..shape.king_buckets() {
        let coarser = bucket * network.shape().king_buckets() / shape.king_buckets();
        copy(Shape::first_row(coarser), Shape::first_row(bucket), INPUTS);
    }
    weights[shape.rows() * width..].copy_from_slice(&old[old.len() - BUCKETS..]);
    weights
}

#[test]
fn a_grown_network_computes_the_same() {
    let (mut rng, large) = (Rng::with_seed(1983), Shape::new(192, 8).unwrap().with_motifs(true));
    for small in [false, true].map(|motifs| Shape::new(64, 2).unwrap().with_motifs(motifs)) {
        let weights: Vec<f32> =
            random(small, &mut rng).iter().map(|w| w + 0.1 * rng.f32()).collect();
        let before = Network::quantise(small, &weights);
        let after = Network::quantise(large, &grown(&before, large, &mut rng));
        for _ in 0..200 {
            let start = reedswitch_chess::Position::default();
            let position = reedswitch_bench::random_opening(start, 0..=200, &mut rng);
            assert_eq!(after.output(&position), before.output(&position), "{position:?}");
        }
    }
}
