//! The loop that plays, trains and tests.

use reedswitch_engine::network::{Network, Shape};

use crate::Desk;

/// The numbers of each generation in a run's report.
fn report(desk: &Desk, folder: &str) -> Vec<Vec<f64>> {
    let text = String::from_utf8(desk.read(&format!("{folder}/report.tsv"))).unwrap();
    let numbers = |row: &str| row.split('\t').map(|cell| cell.parse().unwrap()).collect();
    text.lines().skip(2).map(numbers).collect()
}

#[test]
fn a_loop_killed_at_each_step_goes_on_and_keeps_the_winner() {
    let desk = Desk::new();
    desk.run("selfplay games.rsg --nodes 30 --positions 8000 --seed 1");
    desk.run("net games.rsg --width 64 --rounds 1 --batches 1 --rate 0 --out blank.rsnn");
    // A trunk that starts from nothing cannot beat the built-in network so soon.
    let endless = "loop run --trunk blank.rsnn --king-buckets 2 --positions 15000 --nodes 10 \
                   --test-games 20 --threads 2";
    for name in ["0001.rsg", "0001-trunk.rsnn", "0001.rsnn", "0002.rsg"] {
        desk.kill_when_written(endless, &format!("run/{name}"), 100);
    }
    desk.run(&format!("{endless} --generations 2"));

    let rows = report(&desk, "run");
    assert_eq!([rows[0][0], rows[1][0]].map(|generation| generation as u32), [1, 2], "{rows:?}");
    assert!(rows[1][1] >= 30_000.0 && rows[1][4] < 0.0 && rows[1][6] < 1.0, "{rows:?}");
    assert!(desk.read("run/best.rsnn") == Network::built_in().to_bytes());
    assert!(desk.read("run/trunk.rsnn") == desk.read(&format!("run/{:04}-trunk.rsnn", rows.len())));
    let trunk = Network::open(&desk.path("run/trunk.rsnn")).unwrap();
    assert_eq!(Some(trunk.shape()), Shape::new(64, 2));

    // With the roles changed, the first generation wins.
    let other = "loop other --best blank.rsnn --trunk built-in --positions 15000 --nodes 10 \
                 --test-games 20 --generations 1";
    desk.run(other);
    assert!(desk.read("other/best.rsnn") == desk.read("other/0001.rsnn"));
}

#[test]
fn more_hindsight_makes_targets_that_are_harder_to_foresee() {
    let desk = Desk::new();
    desk.run("selfplay games.rsg --nodes 30 --positions 15000 --seed 1");
    let [near, far] = ["0", "0.99"].map(|hindsight| {
        // Both find their games already played.
        std::fs::create_dir(desk.path(hindsight)).unwrap();
        std::fs::copy(desk.path("games.rsg"), desk.path(&format!("{hindsight}/0001.rsg"))).unwrap();
        desk.run(&format!(
            "loop {hindsight} --hindsight {hindsight} --positions 15000 --nodes 10 \
             --test-games 2 --generations 1"
        ));
        report(&desk, hindsight)[0][2]
    });
    assert!(far > 3.0 * near, "losses of {near} and {far}");
}
