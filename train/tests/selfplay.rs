//! Self-play, killed and resumed, and the tools that read its games.

use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

fn train(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_reedswitch-train"));
    command.args(arguments);
    command
}

fn output(arguments: &[&str]) -> String {
    let output = train(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn killed_self_play_resumes_and_its_games_tune_the_weights() {
    let folder = tempfile::tempdir().unwrap();
    let (games, weights) = (folder.path().join("games.rsg"), folder.path().join("weights.rs"));
    let (games, weights) = (games.to_str().unwrap(), weights.to_str().unwrap());
    let mut child = train(&["selfplay", games, "--nodes", "50", "--threads", "2"]).spawn().unwrap();
    while fs::metadata(games).map_or(0, |file| file.len()) < 4000 {
        assert!(child.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(5));
    }
    let finished_games = fs::read(games).unwrap()[..3000].to_vec();
    child.kill().unwrap();
    child.wait().unwrap();

    let summary = output(&["selfplay", games, "--nodes", "50", "--positions", "3000"]);
    assert!(summary.split(' ').nth(2).unwrap().parse::<u64>().unwrap() >= 3000, "{summary}");
    assert!(fs::read(games).unwrap().starts_with(&finished_games));

    assert!(
        output(&["tune", games, "--out", weights, "--epochs", "2"]).contains("validation loss")
    );
    assert!(fs::read_to_string(weights).unwrap().contains("static WEIGHTS"));
    assert!(output(&["wdl", games]).contains("WinModel { midpoint: ["));
}

#[test]
fn a_killed_training_run_resumes_to_the_same_network_which_has_learnt_and_plays() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let (games, whole, resumed) = (path("games.rsg"), path("whole"), path("resumed"));
    output(&["selfplay", &games, "--nodes", "30", "--positions", "6000", "--seed", "1"]);
    let recipe =
        ["net", &games, "--width", "64", "--batches", "1", "--free", "0.5", "--rate", "0.01"];
    let run = |out, rounds| [&recipe[..], &["--out", out, "--rounds", rounds]].concat();
    let loss = |summary: String| -> f32 { summary.split(' ').nth(3).unwrap().parse().unwrap() };
    assert!(loss(output(&run(&whole, "1"))) > 2.0 * loss(output(&run(&whole, "40"))));

    let mut child = train(&run(&resumed, "40")).spawn().unwrap();
    while !fs::exists(path("resumed.checkpoint")).unwrap() {
        assert!(child.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let other_run = train(&run(&resumed, "41")).output().unwrap();
    assert!(String::from_utf8(other_run.stderr).unwrap().contains("other arguments"));
    output(&run(&resumed, "40"));
    assert!(fs::read(&whole).unwrap() == fs::read(&resumed).unwrap());
    assert!(fs::read_to_string(path("resumed.svg")).unwrap().contains("validation"));

    output(&[
        "selfplay",
        &path("next.rsg"),
        "--network",
        &whole,
        "--nodes",
        "30",
        "--positions",
        "1",
    ]);
}
