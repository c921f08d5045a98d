//! The network file. All numbers are little-endian.
//!
//! | Bytes | Field |
//! | --- | --- |
//! | 8 | `RSNNUE`, a zero, and the version; only a network of version 3 has motifs |
//! | 2 | The width |
//! | 2 | The number of king buckets; in version 1, which has one bucket, zero |
//! | 2 each | The rows, in the order that `Shape` gives |
//! | 4 each | The output biases |
//! | 4 | The CRC-32 of all that comes before |

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use thiserror::Error;

use super::simd::Block;
use super::{BUCKETS, Network, Shape};

const MAGIC: &[u8; 7] = b"RSNNUE\0";
const VERSION: u8 = 3;
const HEADER_BYTES: usize = 12;

/// Why a file is no network.
#[derive(Debug, Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum NetworkError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a file")]
    NotAFile,
    #[error("it is empty")]
    Empty,
    #[error("it is not a Reedswitch network")]
    Foreign,
    #[error("its format is version {0}, and this program reads versions 1 to {VERSION}")]
    Version(u8),
    #[error("it is cut off")]
    CutOff,
    #[error("it is damaged")]
    Damaged,
}

fn file_size(shape: Shape) -> usize {
    HEADER_BYTES + 2 * shape.rows() * shape.width() + 4 * BUCKETS + 4
}

impl Network {
    /// Reads a network file.
    pub fn open(path: &Path) -> Result<Self, NetworkError> {
        // Opening a named pipe would wait for ever.
        if !fs::metadata(path)?.is_file() {
            return Err(NetworkError::NotAFile);
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(file_size(Shape::LARGEST) as u64 + 1).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    /// Reads the contents of a network file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let shape = match *bytes.strip_prefix(MAGIC).ok_or_else(|| no_magic(bytes))? {
            [1, low, high, 0, 0, ..] => Shape::new(u16::from_le_bytes([low, high]).into(), 1),
            [2, low, high, buckets @ 2..=u8::MAX, 0, ..] => {
                Shape::new(u16::from_le_bytes([low, high]).into(), buckets.into())
            }
            [3, low, high, buckets, 0, ..] => {
                let shape = Shape::new(u16::from_le_bytes([low, high]).into(), buckets.into());
                shape.map(|shape| shape.with_motifs(true))
            }
            [1..=VERSION, _, _, _, _, ..] => None,
            [] | [1..=VERSION, ..] => return Err(NetworkError::CutOff),
            [version, ..] => return Err(NetworkError::Version(version)),
        };
        let shape = shape.ok_or(NetworkError::Damaged)?;
        let (checked, checksum) =
            bytes.split_at_checked(file_size(shape) - 4).ok_or(NetworkError::CutOff)?;
        let fingerprint = crc32fast::hash(checked);
        if checksum.len() < 4 {
            return Err(NetworkError::CutOff);
        } else if checksum != fingerprint.to_le_bytes() {
            return Err(NetworkError::Damaged);
        }
        let (lanes, biases) = checked[HEADER_BYTES..].split_at(2 * shape.rows() * shape.width());
        let block =
            |pairs: &[[u8; 2]; Block::LANES]| Block::from_lanes(pairs.map(i16::from_le_bytes));
        let rows = lanes.as_chunks().0.as_chunks().0.iter().map(block).collect();
        let biases = std::array::from_fn(|bucket| i32::from_le_bytes(biases.as_chunks().0[bucket]));
        Ok(Self { fingerprint, ..Self::assemble(shape, rows, biases) })
    }

    /// The contents of its file, in the earliest version that can hold it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.unchecked_bytes();
        bytes.extend(self.fingerprint.to_le_bytes());
        bytes
    }

    /// All that comes before the checksum.
    pub(super) fn unchecked_bytes(&self) -> Vec<u8> {
        let (version, buckets) = match self.shape.king_buckets() {
            buckets if self.shape.has_motifs() => (3, buckets as u16),
            1 => (1, 0),
            several => (2, several as u16),
        };
        let sizes = [self.width() as u16, buckets].map(u16::to_le_bytes);
        let lanes: &[i16] = bytemuck::cast_slice(&self.rows);
        let mut bytes = [&MAGIC[..], &[version], sizes.as_flattened()].concat();
        bytes.extend(lanes.iter().flat_map(|lane| lane.to_le_bytes()));
        bytes.extend(self.output_biases.iter().flat_map(|bias| bias.to_le_bytes()));
        bytes
    }
}

fn no_magic(bytes: &[u8]) -> NetworkError {
    if bytes.is_empty() { NetworkError::Empty } else { NetworkError::Foreign }
}

#[cfg(test)]
mod tests {
    use reedswitch_chess::Position;

    use super::*;

    /// Users keep these files: this must go on passing as it stands.
    #[test]
    fn version_1_is_read() {
        let mut lanes = vec![0_i16; 785 * 64];
        // One neuron is on by half for a rook of its own on h1, and counts one half for the mover.
        lanes[(3 * 128 + 7) * 64] = 128;
        lanes[769 * 64] = 64;
        let mut bytes = b"RSNNUE\0\x01\x40\0\0\0".to_vec();
        bytes.extend(lanes.iter().flat_map(|lane| lane.to_le_bytes()));
        bytes.extend([255 * 255 * 128_i32; 8].iter().flat_map(|bias| bias.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());

        let network = Network::from_bytes(&bytes).unwrap();
        let output = |fen| network.output(&Position::from_fen(fen).unwrap());
        assert_eq!(output("4k3/8/8/8/8/8/8/1K5R w"), 256 + 32);
        assert_eq!(output("r5k1/8/8/8/8/8/8/1K6 b"), 256 + 32);
        assert_eq!(output("4k3/8/8/8/8/8/8/1K5R b"), 256);
        assert_eq!(network.to_bytes(), bytes);
    }

    /// Likewise.
    #[test]
    fn version_2_is_read() {
        let mut lanes = vec![0_i16; (785 + 3 * 768) * 64];
        // The same neuron, but only in the third of four buckets: a king on the second rank.
        lanes[(785 + 768 + 3 * 128 + 7) * 64] = 128;
        lanes[769 * 64] = 64;
        let mut bytes = b"RSNNUE\0\x02\x40\0\x04\0".to_vec();
        bytes.extend(lanes.iter().flat_map(|lane| lane.to_le_bytes()));
        bytes.extend([0; 32]);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());

        let network = Network::from_bytes(&bytes).unwrap();
        let output = |fen| network.output(&Position::from_fen(fen).unwrap());
        assert_eq!(output("4k3/8/8/8/8/8/1K6/7R w"), 32);
        assert_eq!(output("r7/4k3/8/8/8/8/8/1K6 b"), 32);
        assert_eq!(output("4k3/8/8/8/8/8/8/1K5R w"), 0);
        assert_eq!(output("4k3/8/8/8/8/1K6/8/7R w"), 0);
        assert_eq!(network.to_bytes(), bytes);
    }

    /// Likewise.
    #[test]
    fn version_3_is_read() {
        let mut lanes = vec![0_i16; (785 + 64) * 64];
        // The neuron is on by a quarter for each side's hanging rook, the mover's prey first.
        (lanes[(785 + 1) * 64], lanes[(785 + 33) * 64]) = (64, 64);
        lanes[769 * 64] = 64;
        let mut bytes = b"RSNNUE\0\x03\x40\0\x01\0".to_vec();
        bytes.extend(lanes.iter().flat_map(|lane| lane.to_le_bytes()));
        bytes.extend([0; 32]);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());

        let network = Network::from_bytes(&bytes).unwrap();
        let output = |fen| network.output(&Position::from_fen(fen).unwrap());
        assert_eq!(output("r3k3/8/8/8/8/8/8/R3K3 w"), 32);
        assert_eq!(output("rk6/8/8/8/8/8/8/R3K3 b"), 8);
        assert_eq!(output("rk6/8/8/8/8/8/8/RK6 w"), 0);
        assert_eq!(network.to_bytes(), bytes);
    }

    #[test]
    fn each_fault_is_named() {
        let whole = Network::built_in().to_bytes();
        let changed = |at: usize| {
            let mut bytes = whole.clone();
            bytes[at] ^= 8;
            bytes
        };
        for (bytes, cause) in [
            (vec![], "it is empty"),
            (b"\x20\x2f\xf3\x7a and so on".to_vec(), "it is not a Reedswitch network"),
            (
                [b"RSNNUE\0\x09", &whole[8..]].concat(),
                "its format is version 9, and this program reads versions 1 to 3",
            ),
            (whole[..9].to_vec(), "it is cut off"),
            (whole[..whole.len() - 1].to_vec(), "it is cut off"),
            (changed(8), "it is damaged"),
            (changed(10), "it is damaged"),
            (changed(5000), "it is damaged"),
            ([&whole[..], b"\n"].concat(), "it is damaged"),
        ] {
            assert_eq!(Network::from_bytes(&bytes).err().unwrap().to_string(), cause);
        }
    }
}
