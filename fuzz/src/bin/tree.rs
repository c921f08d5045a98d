//! PGN with its notes and variations: reading, writing and reading again gives the same tree.
#![no_main]

use libfuzzer_sys::fuzz_target;
use reedswitch_chess::{GameTree, GameTrees, NodeId};

fuzz_target!(|bytes: &[u8]| {
    for mut tree in GameTrees::new(bytes).flatten() {
        let written = tree.to_string();
        let again: Vec<GameTree> = GameTrees::new(written.as_bytes()).map(Result::unwrap).collect();
        assert!(again == [tree.clone()], "{written}");

        let last = tree.nodes().last().unwrap_or(NodeId::ROOT);
        let line = tree.game_to(last);
        tree.promote_to_main_line(last);
        tree.complete_tags();
        let promoted: GameTree = tree.to_string().parse().unwrap();
        assert_eq!(promoted.nodes().count(), tree.nodes().count(), "{tree}");
        assert!(promoted.game().moves().starts_with(line.moves()), "{tree}");
    }
});
