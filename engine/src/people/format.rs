//! The model's file. All numbers are little-endian.
//!
//! | Bytes | Holds |
//! | --- | --- |
//! | 8 | `RSPEOPL` and the version, 1 |
//! | 2 + 2 | The numbers of inputs and of openings |
//! | 3 x 4 | The care, as floats |
//! | 4 each | The openings' names |
//! | 4 + 64 each | The rows, the head and the openings' weights, each in blocks: a float, and up to 64 signed bytes to multiply by it |
//! | 4 | The CRC-32 of all before it |

use reedswitch_base::FileKind;
use reedswitch_chess::Game;
use thiserror::Error;

use super::{Model, Scene, Weights};

const MAGIC: &[u8; 7] = b"RSPEOPL";
const VERSION: u8 = 1;
const BLOCK: usize = 64;

/// Such a file, for a command that is about to replace it.
pub const MODEL_FILE: FileKind =
    FileKind::new("a model of how people play", |start| start.starts_with(MAGIC));

/// Why a file was refused.
#[derive(Debug, Error, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum ModelError {
    #[error("it is not a model of how people play")]
    Foreign,
    #[error("it has version {0}, and this program reads version {VERSION}")]
    Version(u8),
    #[error("it is cut off or damaged")]
    Damaged,
    #[error("it was fitted to other features than this program's")]
    OtherFeatures,
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], ModelError> {
    let (taken, rest) = bytes.split_first_chunk().ok_or(ModelError::Damaged)?;
    *bytes = rest;
    Ok(*taken)
}

/// No honest number is large, and sums of small ones stay finite.
fn take_float(bytes: &mut &[u8]) -> Result<f32, ModelError> {
    Some(f32::from_le_bytes(take(bytes)?)).filter(|it| it.abs() < 100.0).ok_or(ModelError::Damaged)
}

impl Model {
    /// Reads a file's contents.
    pub fn from_bytes(file: &[u8]) -> Result<Self, ModelError> {
        let mut bytes = file.strip_prefix(MAGIC).ok_or(ModelError::Foreign)?;
        let [version] = take(&mut bytes)?;
        if version != VERSION {
            return Err(ModelError::Version(version));
        }
        let is_whole =
            |(checked, sum): (&[u8], &[u8; 4])| crc32fast::hash(checked).to_le_bytes() == *sum;
        if !file.split_last_chunk().is_some_and(is_whole) {
            return Err(ModelError::Damaged);
        }
        let bytes = &mut bytes;
        let [inputs, openings] =
            [take(bytes)?, take(bytes)?].map(u16::from_le_bytes).map(usize::from);
        if inputs != Scene::of(&Game::default()).inputs {
            return Err(ModelError::OtherFeatures);
        }
        let care = [take_float(bytes)?, take_float(bytes)?, take_float(bytes)?];
        let mut weights = Weights::new(inputs, openings);
        let openings = (0..openings).map(|_| take(bytes).map(u32::from_le_bytes));
        let openings = openings.collect::<Result<_, _>>()?;
        for block in weights.parts().into_iter().flat_map(|part| part.chunks_mut(BLOCK)) {
            let unit = take_float(bytes)?;
            for weight in block {
                *weight = unit * f32::from(i8::from_le_bytes(take(bytes)?));
            }
        }
        let is_all_read = bytes.len() == size_of::<u32>();
        is_all_read.then_some(Self { weights, openings, care }).ok_or(ModelError::Damaged)
    }

    /// A file's contents, with the weights rounded to eight bits.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [MAGIC.as_slice(), &[VERSION]].concat();
        for count in [self.weights.rows.len(), self.openings.len()] {
            bytes.extend((count as u16).to_le_bytes());
        }
        bytes.extend(self.care.iter().flat_map(|care| care.to_le_bytes()));
        bytes.extend(self.openings.iter().flat_map(|name| name.to_le_bytes()));
        for block in self.weights.clone().parts().iter().flat_map(|part| part.chunks(BLOCK)) {
            let largest = block.iter().fold(1e-6_f32, |most, weight| most.max(weight.abs()));
            let unit = largest / f32::from(i8::MAX);
            bytes.extend(unit.to_le_bytes());
            bytes.extend(block.iter().map(|weight| (weight / unit).round() as i8 as u8));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

#[test]
fn a_model_is_read_back_and_a_bad_file_is_named() {
    let (mut model, bytes) = (Model::built_in().clone(), Model::built_in().to_bytes());
    let mut again = Model::from_bytes(&bytes).unwrap();
    assert_eq!((&again.openings, again.care), (&model.openings, model.care));
    let (found, expected) = (again.weights.parts().concat(), model.weights.parts().concat());
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-5));

    let changed = |at: usize| {
        let mut bytes = bytes.clone();
        bytes[at] ^= 3;
        Model::from_bytes(&bytes).unwrap_err()
    };
    assert_eq!(changed(0), ModelError::Foreign);
    assert_eq!(changed(7), ModelError::Version(2));
    assert_eq!(changed(5000), ModelError::Damaged);
    for length in [7, 8, 11, 30, bytes.len() - 1] {
        assert_eq!(Model::from_bytes(&bytes[..length]).unwrap_err(), ModelError::Damaged);
    }
    model.care[0] = f32::NAN;
    assert_eq!(Model::from_bytes(&model.to_bytes()).unwrap_err(), ModelError::Damaged);
    model.weights.rows.pop();
    assert_eq!(Model::from_bytes(&model.to_bytes()).unwrap_err(), ModelError::OtherFeatures);
}
