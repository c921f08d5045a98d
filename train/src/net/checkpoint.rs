//! The state of a training run, and its file. All numbers are little-endian.
//!
//! | Bytes | Field |
//! | --- | --- |
//! | 8 | `RSTRAIN` and the version |
//! | 4 | A checksum of the run's arguments |
//! | 4, 4 | The number of rounds done, and of steps |
//! | 4 | The number of king buckets; not in version 1, which has one |
//! | 4 | 1 if the network has motifs, else 0; not before version 3 |
//! | 4 each | Floats: two losses for each round, the weights, and Adam's two means |
//! | 4 | The CRC-32 of all that comes before |
//!
//! The width follows from the length.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use reedswitch_engine::network::{BUCKETS, INPUTS, MAX_WIDTH, Shape};

const MAGIC: &[u8; 7] = b"RSTRAIN";
const VERSION: u8 = 3;
/// Far beyond any weight, and the square of any batch's slope.
const LARGEST: f32 = 1e12;

pub(super) struct Checkpoint {
    pub(super) recipe: u32,
    pub(super) shape: Shape,
    /// The training and validation loss of each round.
    pub(super) losses: Vec<[f32; 2]>,
    pub(super) steps: i32,
    /// As `Network::quantise` takes them.
    pub(super) weights: Vec<f32>,
    /// Adam's means, with the factoriser's rows after the network's.
    pub(super) momenta: Vec<f32>,
    pub(super) scales: Vec<f32>,
}

/// The number of weights, and of each of Adam's means.
fn sizes(shape: Shape) -> (usize, usize) {
    let weights = shape.rows() * shape.width() + BUCKETS;
    (weights, weights + usize::from(shape.king_buckets() > 1) * INPUTS * shape.width())
}

impl Checkpoint {
    /// The start of a run.
    pub(super) fn new(recipe: u32, shape: Shape, weights: Vec<f32>) -> Self {
        let (momenta, scales) = (vec![0.0; sizes(shape).1], vec![0.0; sizes(shape).1]);
        Self { recipe, shape, losses: Vec::new(), steps: 0, weights, momenta, scales }
    }

    /// The state in a file, if there is such a file.
    pub(super) fn open(path: &Path) -> Result<Option<Self>> {
        match std::fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            metadata => ensure!(metadata?.is_file(), "it is not a file"),
        }
        Self::from_bytes(&std::fs::read(path)?).map(Some)
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (version, body) = match bytes.strip_prefix(MAGIC) {
            Some([version @ 1..=VERSION, body @ ..]) => (*version, body),
            Some([other, ..]) => {
                bail!(
                    "its format is version {other}, and this program reads versions 1 to {VERSION}"
                )
            }
            _ => bail!("it is not a Reedswitch checkpoint"),
        };
        let ([recipe, rounds, steps, rest @ .., checksum], []) = body.as_chunks() else {
            bail!("it is cut off")
        };
        let expected = crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes();
        ensure!(*checksum == expected, "it is cut off or damaged");
        let number = |bytes: &[u8; 4]| u32::from_le_bytes(*bytes) as usize;
        let (king_buckets, has_motifs, floats) = match (version, rest) {
            (3, [buckets, motifs, floats @ ..]) => (number(buckets), number(motifs) != 0, floats),
            (2, [buckets, floats @ ..]) => (number(buckets), false, floats),
            (_, floats) => (1, false, floats),
        };
        let fits = |&shape: &Shape| {
            2 * number(rounds) + sizes(shape).0 + 2 * sizes(shape).1 == floats.len()
        };
        let shapes = (1..=MAX_WIDTH).filter_map(|width| Shape::new(width, king_buckets));
        let shape = shapes.map(|shape| shape.with_motifs(has_motifs)).find(fits);
        let shape = shape.context("its length fits no network")?;

        let mut floats = floats.iter().copied().map(f32::from_le_bytes);
        let mut take = |count: usize| -> Vec<f32> { floats.by_ref().take(count).collect() };
        let state = Self {
            recipe: u32::from_le_bytes(*recipe),
            shape,
            losses: take(2 * number(rounds)).as_chunks().0.to_vec(),
            steps: i32::from_le_bytes(*steps),
            weights: take(sizes(shape).0),
            momenta: take(sizes(shape).1),
            scales: take(sizes(shape).1),
        };
        ensure!(state.is_possible(), "it holds numbers that no training gives");
        Ok(state)
    }

    /// Any other state would train on to a network of nonsense.
    fn is_possible(&self) -> bool {
        let all_from =
            |least, most, floats: &[f32]| floats.iter().all(|x| (least..=most).contains(x));
        self.steps >= 0
            && all_from(0.0, 1.0, self.losses.as_flattened())
            && all_from(-LARGEST, LARGEST, &self.weights)
            && all_from(-LARGEST, LARGEST, &self.momenta)
            && all_from(0.0, LARGEST, &self.scales)
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [&MAGIC[..], &[VERSION]].concat();
        let (rounds, king_buckets) = (self.losses.len() as u32, self.shape.king_buckets() as u32);
        let counts =
            [self.recipe, rounds, self.steps as u32, king_buckets, self.shape.has_motifs().into()];
        bytes.extend(counts.map(u32::to_le_bytes).as_flattened());
        let parts = [self.losses.as_flattened(), &self.weights, &self.momenta, &self.scales];
        bytes.extend(parts.into_iter().flatten().flat_map(|float| float.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fresh(king_buckets: usize) -> Checkpoint {
        let shape = Shape::new(64, king_buckets).unwrap().with_motifs(true);
        Checkpoint::new(
            7,
            shape,
            super::super::start::random(shape, &mut fastrand::Rng::with_seed(1)),
        )
    }

    #[test]
    fn only_a_whole_checkpoint_is_taken_up() {
        let mut saved = fresh(2);
        saved.losses.push([0.5, 0.25]);
        let bytes = saved.to_bytes();
        assert!(Checkpoint::from_bytes(&bytes).unwrap().to_bytes() == bytes);
        saved.scales.pop();
        for (bytes, cause) in [
            (&saved.to_bytes()[..], "fits no network"),
            (&bytes[..bytes.len() - 4], "cut off or damaged"),
            (&bytes[..13], "cut off"),
            (b"RSTRAIN\x04", "version 4"),
            (b"", "not a Reedswitch checkpoint"),
        ] {
            let refusal = Checkpoint::from_bytes(bytes).err().unwrap();
            assert!(refusal.to_string().contains(cause), "{cause}");
        }
    }

    #[test]
    fn version_2_is_taken_up() {
        let shape = Shape::new(64, 2).unwrap();
        let weights = vec![0.25; sizes(shape).0];
        let mut bytes = b"RSTRAIN\x02\x07\0\0\0\0\0\0\0\x05\0\0\0\x02\0\0\0".to_vec();
        bytes.extend(weights.iter().flat_map(|weight: &f32| weight.to_le_bytes()));
        bytes.extend(vec![0; 2 * 4 * sizes(shape).1]);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let state = Checkpoint::from_bytes(&bytes).unwrap();
        assert_eq!((state.recipe, state.steps, state.shape), (7, 5, shape));
        assert!(state.weights == weights);
    }

    #[test]
    fn a_checkpoint_with_impossible_numbers_is_refused() {
        let faults: [fn(&mut Checkpoint); 5] = [
            |state| state.steps = -1,
            |state| state.losses.push([0.5, f32::NAN]),
            |state| state.weights[0] = f32::INFINITY,
            |state| state.momenta[0] = f32::MIN,
            |state| *state.scales.last_mut().unwrap() = -1.0,
        ];
        for fault in faults {
            let mut saved = fresh(1);
            fault(&mut saved);
            let refusal = Checkpoint::from_bytes(&saved.to_bytes()).err().unwrap();
            assert_eq!(refusal.to_string(), "it holds numbers that no training gives");
        }
    }
}
