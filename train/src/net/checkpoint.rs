//! The state of a training run, and its file. All numbers are little-endian.
//!
//! | Bytes | Field |
//! | --- | --- |
//! | 8 | `RSTRAIN` and the version |
//! | 4 | A checksum of the run's arguments |
//! | 4, 4 | The number of rounds done, and of steps |
//! | 4 each | Floats: two losses for each round, the weights, and Adam's two means for each |
//! | 4 | The CRC-32 of all that comes before |

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::model::Model;
use crate::adam::Adam;

const MAGIC: &[u8; 7] = b"RSTRAIN";
const VERSION: u8 = 1;
/// Far beyond any weight, and the square of any batch's slope.
const LARGEST: f32 = 1e12;

pub(super) struct Checkpoint {
    recipe: u32,
    /// The training and validation loss of each round.
    pub(super) losses: Vec<[f32; 2]>,
    pub(super) model: Model,
    pub(super) adam: Adam,
}

impl Checkpoint {
    /// The start of the run that `recipe` describes.
    pub(super) fn new(recipe: &str, model: Model) -> Self {
        let adam = Adam::new(model.floats().len());
        Self { recipe: crc32fast::hash(recipe.as_bytes()), losses: Vec::new(), model, adam }
    }

    /// Takes up the state in a file, if there is such a file.
    pub(super) fn resume(&mut self, path: &Path) -> Result<()> {
        match std::fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            metadata => ensure!(metadata?.is_file(), "it is not a file"),
        }
        self.read(&std::fs::read(path)?)
    }

    fn read(&mut self, bytes: &[u8]) -> Result<()> {
        let body = match bytes.strip_prefix(MAGIC) {
            Some([VERSION, body @ ..]) => body,
            Some([other, ..]) => {
                bail!("its format is version {other}, and this program reads version {VERSION}")
            }
            _ => bail!("it is not a Reedswitch checkpoint"),
        };
        let ([recipe, rounds, steps, floats @ .., checksum], []) = body.as_chunks() else {
            bail!("it is cut off")
        };
        let expected = crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes();
        ensure!(*checksum == expected, "it is cut off or damaged");
        let (rounds, weights) = (u32::from_le_bytes(*rounds) as usize, self.model.floats().len());
        ensure!(
            *recipe == self.recipe.to_le_bytes() && floats.len() == 2 * rounds + 3 * weights,
            "it belongs to a run with other arguments; delete it to start afresh"
        );
        self.losses = vec![[0.0; 2]; rounds];
        self.adam.steps = i32::from_le_bytes(*steps);
        let Self { losses, model, adam, .. } = self;
        let parts = [losses.as_flattened_mut(), model.floats_mut(), &mut adam.means];
        for (float, bytes) in parts.into_iter().flatten().zip(floats) {
            *float = f32::from_le_bytes(*bytes);
        }
        ensure!(self.is_possible(), "it holds numbers that no training gives");
        Ok(())
    }

    /// Any other state would train on to a network of nonsense.
    fn is_possible(&self) -> bool {
        let all_from =
            |least, most, floats: &[f32]| floats.iter().all(|x| (least..=most).contains(x));
        let (momenta, scales) = self.adam.means.split_at(self.model.floats().len());
        self.adam.steps >= 0
            && all_from(0.0, 1.0, self.losses.as_flattened())
            && all_from(-LARGEST, LARGEST, self.model.floats())
            && all_from(-LARGEST, LARGEST, momenta)
            && all_from(0.0, LARGEST, scales)
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [&MAGIC[..], &[VERSION]].concat();
        let counts = [self.recipe, self.losses.len() as u32, self.adam.steps as u32];
        bytes.extend(counts.map(u32::to_le_bytes).as_flattened());
        let parts = [self.losses.as_flattened(), self.model.floats(), &self.adam.means];
        bytes.extend(parts.into_iter().flatten().flat_map(|float| float.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

#[test]
fn only_a_whole_checkpoint_of_the_same_run_is_taken_up() {
    let fresh = |recipe| Checkpoint::new(recipe, Model::zeroed(64));
    let mut saved = Checkpoint::new("ours", Model::random(64, &mut fastrand::Rng::with_seed(1)));
    saved.losses.push([0.5, 0.25]);
    let (bytes, mut resumed) = (saved.to_bytes(), fresh("ours"));
    resumed.read(&bytes).unwrap();
    assert!(resumed.to_bytes() == bytes);
    for (recipe, bytes, cause) in [
        ("another", &bytes[..], "other arguments"),
        ("ours", &bytes[..bytes.len() - 4], "cut off or damaged"),
        ("ours", &bytes[..13], "cut off"),
        ("ours", b"RSTRAIN\x02", "version 2"),
        ("ours", b"", "not a Reedswitch checkpoint"),
    ] {
        assert!(fresh(recipe).read(bytes).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_checkpoint_with_impossible_numbers_is_refused() {
    let fresh = || Checkpoint::new("ours", Model::zeroed(64));
    let faults: [fn(&mut Checkpoint); 5] = [
        |state| state.adam.steps = -1,
        |state| state.losses.push([0.5, f32::NAN]),
        |state| state.model.floats_mut()[0] = f32::INFINITY,
        |state| state.adam.means[0] = f32::MIN,
        |state| *state.adam.means.last_mut().unwrap() = -1.0,
    ];
    for fault in faults {
        let mut saved = fresh();
        fault(&mut saved);
        let refusal = fresh().read(&saved.to_bytes()).unwrap_err();
        assert_eq!(refusal.to_string(), "it holds numbers that no training gives");
    }
}
