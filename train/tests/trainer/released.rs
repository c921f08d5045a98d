//! Files that the release ebdc059 wrote. Users keep such files: these must go on passing.
//!
//! The network has one live neuron, so that it and the checkpoint of a run from it pack small.

use std::io::Read;
use std::path::Path;

use reedswitch_base::Input;
use reedswitch_engine::network::Network;

use crate::{Desk, figure};

fn desk() -> Desk {
    let (desk, folder) = (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/trainer"));
    for name in ["games.rsg", "network.rsnn.gz", "next.rsnn.checkpoint.gz"] {
        let mut bytes = Vec::new();
        Input::open(&folder.join("released").join(name), &[])
            .unwrap()
            .read_to_end(&mut bytes)
            .unwrap();
        desk.write(name.trim_end_matches(".gz"), bytes);
    }
    desk
}

#[test]
fn its_games_and_its_network_open_whole() {
    let desk = desk();
    assert_eq!(desk.run("selfplay games.rsg --positions 1"), "40 games, 4059 positions\n");
    let network = Network::open(&desk.path("network.rsnn")).unwrap();
    assert!(network.to_bytes() == desk.read("network.rsnn"));
    assert!(Network::from_floats(&network.to_floats()) == network);
}

#[test]
fn its_checkpoint_is_taken_up_by_the_same_run_alone() {
    let desk = desk();
    // Without the checkpoint the run would begin from this, and stay blind.
    let blank = vec![0.0; Network::open(&desk.path("network.rsnn")).unwrap().to_floats().len()];
    desk.write("network.rsnn", Network::from_floats(&blank).to_bytes());
    let line = "net games.rsg --start network.rsnn --rounds 2 --batches 16 -o next.rsnn";
    for other in ["--seed 2", "--width 128", "--cool 0"] {
        assert!(desk.refusal(&format!("{line} {other}")).contains("other arguments"), "{other}");
    }
    let summary = desk.run(line);
    assert!(figure(&summary, 3) < 0.09, "{summary}");
    let weights = Network::open(&desk.path("next.rsnn")).unwrap().to_floats();
    assert!(weights[Network::BIAS_ROW * 64] > 0.2);
    assert!(!desk.path("next.rsnn.checkpoint").exists());
}
