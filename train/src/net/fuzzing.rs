//! The checkpoint's fuzz target.
#![allow(clippy::missing_panics_doc)]

use reedswitch_chess::Position;
use reedswitch_engine::network::{Network, Shape, WIDTH_STEP};

use super::checkpoint::Checkpoint;
use super::descent::Descent;
use super::example::Example;
use super::{plot, start};

const ROUNDS: usize = 3;
/// The magic number, the recipe and the number of rounds.
const HEADER_BYTES: usize = 16;

/// Reads the input as a checkpoint and goes on from it. No fuzzer guesses a checksum, so it is also
/// laid over the numbers of a sound file.
pub fn checkpoint(input: &[u8]) {
    let shape = Shape::new(WIDTH_STEP, 1).expect("the least shape");
    let mut sound =
        Checkpoint::new(0, shape, start::random(shape, &mut fastrand::Rng::with_seed(0)));
    sound.losses = vec![[0.01; 2]; ROUNDS];
    let mut whole = sound.to_bytes();
    whole.truncate(whole.len() - 4);
    whole[HEADER_BYTES..].iter_mut().zip(input).for_each(|(byte, number)| *byte = *number);
    whole.extend(crc32fast::hash(&whole).to_le_bytes());

    for mut state in [input, &whole].into_iter().flat_map(Checkpoint::from_bytes) {
        plot::svg(&state.losses).expect("any losses can be drawn");
        let mut descent = Descent::new(&state);
        descent.learn(&[Example::new(&Position::default(), 0.5)], 0.001, 0.01);
        descent.save(&mut state);
        let network = Network::quantise(state.shape, &state.weights);
        assert!(Network::from_bytes(&network.to_bytes()).is_ok_and(|read| read == network));
    }
}
