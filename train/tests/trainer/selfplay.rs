//! Self-play and matches, and the tools that read their games.

use std::fs::File;

use crate::{Desk, figure};

#[test]
fn killed_self_play_resumes_and_its_games_tune_the_weights() {
    let desk = Desk::new();
    desk.kill_when_written("selfplay games.rsg --nodes 50 --threads 2", "games.rsg", 8000);
    let finished_games = desk.read("games.rsg")[..4000].to_vec();

    let summary = desk.run("selfplay games.rsg --nodes 50 --positions 4000");
    assert!(figure(&summary, 2) >= 4000.0, "{summary}");
    assert!(desk.read("games.rsg").starts_with(&finished_games));

    for _ in 0..2 {
        assert!(desk.run("tune games.rsg --out weights.rs --epochs 2").contains("validation loss"));
    }
    assert!(String::from_utf8(desk.read("weights.rs")).unwrap().contains("static WEIGHTS"));
    let piped = desk.command("wdl -").stdin(File::open(desk.path("games.rsg")).unwrap()).output();
    assert!(desk.run("wdl games.rsg").contains("WinModel { midpoint: ["));
    assert_eq!(piped.unwrap().stdout, desk.run("wdl games.rsg").as_bytes());
}

#[test]
fn a_match_is_even_between_equals_and_lost_by_a_network_that_knows_nothing() {
    let desk = Desk::new();
    let even = desk.run("match --games 10 --each 300 --threads 2 --keep games.rsg");
    assert_eq!(even, "10 games, +0.0 +- 0.0 Elo, pairs [0, 0, 5, 0, 0]\n");
    assert!(desk.run("wdl games.rsg").starts_with("10 games"));

    desk.run("selfplay games.rsg --nodes 30 --positions 20000");
    desk.run("net games.rsg --width 64 --rounds 1 --batches 1 --rate 0 --out blank.rsnn");
    for each in ["300", "0.05+0.001"] {
        let result = desk.run(&format!("match --network blank.rsnn --games 12 --each {each}"));
        assert!(figure(&result, 2) < 0.0, "{result}");
    }
}

#[test]
fn no_command_replaces_its_input_or_a_file_of_another_kind_unless_forced() {
    let desk = Desk::new();
    desk.run("selfplay a.rsg --nodes 30 --positions 8000 --seed 1");
    let games = desk.read("a.rsg");
    desk.write("b.rsg", &games);
    desk.write("c.svg", &games);
    for (line, cause) in [
        ("net a.rsg --out a.rsg", "it is also an input (--force"),
        ("net a.rsg --out b.rsg", "is not a network (--force"),
        ("net a.rsg --out c", "is not a plot (--force"),
        ("tune a.rsg --out a.rsg", "it is also an input (--force"),
        ("tune a.rsg --out b.rsg", "is not a table of weights (--force"),
        ("book --output b.rsg", "is not a built-in book (--force"),
        ("spsa b.rsg futility_base", "cannot read b.rsg"),
    ] {
        let refusal = desk.refusal(line);
        assert!(refusal.contains(cause), "{line}: {refusal}");
        assert!(["a.rsg", "b.rsg", "c.svg"].iter().all(|name| desk.read(name) == games));
    }
    desk.run("tune a.rsg --out b.rsg --epochs 1 --force");
    assert!(desk.read("b.rsg").starts_with(b"//!"));
}

#[cfg(feature = "tune")]
#[test]
fn tuning_goes_on_from_its_file_and_each_side_has_its_own_values() {
    let desk = Desk::new();
    desk.run("spsa tuned futility_* --games 4 --each 300");
    let tuned = desk.run("spsa tuned late_move_base --games 8 --each 300 --keep games.rsg");
    assert_eq!(tuned.as_bytes(), desk.read("tuned"));
    assert!(
        tuned.starts_with("RSPARAMS 1\ngames 8\nfutility_") && tuned.contains("late_move_base")
    );
    assert!(desk.run("wdl games.rsg").starts_with("4 games"));

    desk.write("rash", "\u{feff}rsparams 1\r\n\r\n Futility_Base\t1\r\nfutility_margin 1\r\n");
    let result = desk.run("match --parameters rash --games 40 --each 500");
    assert!(!result.contains("pairs [0, 0, 20, 0, 0]"), "{result}");
    desk.write("wrong", "RSPARAMS 1\nfutility_base 0\n");
    assert!(desk.refusal("match --parameters wrong").contains("line 2: futility_base runs from 1"));
}
