//! `EvalFile`.

mod support;

use std::fs;

use reedswitch_engine::network::Network;
use support::{MIDDLEGAME, Uci, number};

#[test]
fn another_network_plays_and_a_bad_file_leaves_the_built_in_one() {
    let folder = tempfile::tempdir().unwrap();
    let mut engine = Uci::with(&[]);
    let nodes = |engine: &mut Uci| {
        engine.send("ucinewgame");
        number(engine.search(MIDDLEGAME, "depth 8").last(), "nodes")
    };
    let built_in = nodes(&mut engine);

    let halved: Vec<f32> = Network::built_in().to_floats().iter().map(|w| w / 2.0).collect();
    let (bytes, path) = (Network::from_floats(&halved).to_bytes(), folder.path().join("ré seau"));
    fs::write(&path, &bytes).unwrap();
    assert_eq!(engine.set(&format!("EvalFile={}", path.display())), [""; 0]);
    assert_ne!(nodes(&mut engine), built_in);

    fs::write(folder.path().join("cut"), &bytes[..9000]).unwrap();
    for (name, cause) in [("cut", "it is cut off"), ("missing", "os error 2"), ("", "not a file")] {
        let path = folder.path().join(name);
        let said = engine.set(&format!("EvalFile={}", path.display())).concat();
        assert!(said.contains(path.to_str().unwrap()) && said.contains(cause), "{said}");
        assert_eq!(nodes(&mut engine), built_in);
    }
}
