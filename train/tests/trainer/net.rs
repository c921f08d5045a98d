//! Training a network.

use crate::{Desk, figure};

#[test]
fn a_killed_run_resumes_on_other_threads_to_the_same_network_which_has_learnt_and_plays() {
    let desk = Desk::new();
    desk.run("selfplay games.rsg --nodes 30 --positions 8000 --seed 1");
    let recipe = "net games.rsg --width 128 --king-buckets 2 --batches 1 --free 0.5 --rate 0.01";
    let loss = |rounds| figure(&desk.run(&format!("{recipe} --out whole --rounds {rounds}")), 3);
    assert!(loss(1) > 2.0 * loss(40));

    let resumed = format!("{recipe} --out resumed --rounds 40");
    desk.kill_when_written(&resumed, "resumed.svg", 0);
    desk.run(&format!("{resumed} --threads 3"));
    assert!(desk.read("whole") == desk.read("resumed"));
    assert!(String::from_utf8(desk.read("resumed.svg")).unwrap().contains("validation"));

    desk.run("selfplay next.rsg --network whole --nodes 30 --positions 1");
    assert!(desk.refusal("net games.rsg --start whole --width 64 -o x").contains("cannot shrink"));
}
