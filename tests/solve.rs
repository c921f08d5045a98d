//! `reedswitch solve`, through the real binary.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use reedswitch_chess::{Epd, EpdReader, Position};
use serde_json::{Value, json};

const FOUR_KEYS: &str = "8/1K1P1P2/4k3/8/3B4/5Q2/8/8 w - -";
/// Paul Morphy's two-mover.
const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - -";
const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Run {
    fn objects(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_reedswitch"));
    command.arg("solve").args(args);
    command
}

fn solve(args: &[&str]) -> Run {
    let output = command(args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

fn solve_file(contents: impl AsRef<[u8]>, args: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my problems.epd");
    fs::write(&path, contents).unwrap();
    solve(&[&[path.to_str().unwrap()], args].concat())
}

/// The keys in SAN, once each one's line is seen to mate in exactly its length.
fn checked_keys(object: &Value) -> BTreeSet<String> {
    let check = |key: &Value| {
        let mut position = Position::from_fen(object["fen"].as_str().unwrap()).unwrap();
        let line = key["pv"].as_array().unwrap();
        for mv in line {
            position.make(position.parse_uci(mv.as_str().unwrap()).unwrap());
        }
        assert!(position.is_checkmate() && line[0] == key["uci"], "{object}");
        assert_eq!(line.len() as u64, 2 * key["mate_in"].as_u64().unwrap() - 1);
        key["san"].as_str().unwrap().to_owned()
    };
    object["keys"].as_array().unwrap().iter().map(check).collect()
}

#[test]
fn the_elite_manuals_example_has_four_keys() {
    let object = &solve(&[FOUR_KEYS, "--json"]).objects()[0];
    assert_eq!(Vec::from_iter(checked_keys(object)), ["d8=B", "d8=R", "f8=N+", "f8=Q"]);
    let claims = ["status", "mate_in", "shortest", "all_keys"].map(|name| object[name].clone());
    assert_eq!(claims, [json!("mate"), json!(2), json!(true), json!(true)]);

    let Run { out, .. } = solve(&FOUR_KEYS.split(' ').collect::<Vec<_>>());
    assert!(
        out.contains("7  . K . P . P . .") && out.contains("White mates in 2. Cooked: 4 keys.")
    );
}

#[test]
fn all_lists_longer_keys_with_their_own_lengths() {
    let object = &solve(&[FOUR_KEYS, "--all", "--mate", "3", "--json"]).objects()[0];
    assert!(checked_keys(object).contains("Qg2"));
    let lengths: Vec<_> =
        object["keys"].as_array().unwrap().iter().map(|k| &k["mate_in"]).collect();
    assert!(lengths[..4].iter().all(|n| *n == 2) && lengths[4..].iter().all(|n| *n == 3));
}

#[test]
fn the_tree_shows_zugzwang_threats_duals_and_tries() {
    let Run { out, .. } = solve(&[MORPHY, "--tree"]);
    assert!(out.contains("Set play\n") && out.contains("White mates in 2. Sound: 1 key."), "{out}");
    assert!(out.contains("  1.Ra6! zugzwang\n      1...bxa6\n          2.b7#\n"), "{out}");

    let Run { out, .. } = solve(&[FOUR_KEYS, "--tree"]);
    assert!(out.contains("  1.Kc6? threat:\n          2.Qf6#\n      but 1...Ke7!\n"), "{out}");
    assert!(out.contains("2.Qc6# (dual)"), "{out}");

    let tree = &solve(&[MORPHY, "--tree", "--json"]).objects()[0]["tree"];
    assert_eq!(tree["keys"][0]["effect"], "zugzwang");
    assert_eq!(tree["keys"][0]["variations"][0]["continuations"][0]["san"], "b7#");
}

#[test]
fn a_huge_tree_is_cut_short() {
    let Run { out, .. } = solve(&["8/8/8/3k4/8/8/8/KQ6 w - -", "--tree"]);
    assert!(out.contains("The tree is too large") && out.lines().count() < 100_000);
}

#[test]
fn running_out_of_time_is_not_a_disproof() {
    let object = &solve(&[START, "--time", "0.05", "--json"]).objects()[0];
    assert_eq!((&object["status"], &object["all_keys"]), (&json!("unknown"), &json!(false)));
    let Run { status, out, .. } = solve(&[START, "--time", "0.05", "--tree"]);
    assert!(status == 0 && out.contains("Unknown") && !out.to_lowercase().contains("no mate"));
    assert!(solve(&[START, "--mate", "2"]).out.contains("No mate in 2."));
}

#[test]
fn a_file_is_solved_in_order_around_its_bad_lines() {
    let file = format!(
        "\u{feff}{MORPHY} dm 2; id \"a \\\"b\\\"\";\r\n\r\n8/8/8/8/8/8/8/K7 w - -\r\n\
         {MORPHY} c0 \"No mate in 1.\";\r\n{MORPHY} bm #1;\r\n{MORPHY} dm 500;\r\n{FOUR_KEYS} 0 1\r\n"
    );
    let run = solve_file(&file, &["--json", "--threads", "3"]);
    let column = |name| run.objects().iter().map(|object| object[name].clone()).collect::<Value>();
    assert_eq!(column("status"), json!(["mate", "error", "no-mate", "no-mate", "error", "mate"]));
    assert_eq!(column("id"), json!(["a \"b\"", "line 3", "line 4", "line 5", "line 6", "line 7"]));
    assert!(
        run.err.contains("line 3: Black has no king") && run.err.contains("line 6: mate in 500")
    );
    assert_eq!(run.status, 1);

    let Run { out, .. } = solve_file(&file, &["--mate", "2"]);
    assert!(out.ends_with("5 problems: 5 with a mate, 0 without, 0 unknown\n"), "{out}");
}

#[test]
fn bad_input_is_explained() {
    for (args, status, cause) in [
        (&["no/such/file.epd"][..], 1, "cannot read 'no/such/file.epd'"),
        (&["8/8/8/8/8/8/8/K7 w - -"], 1, "Black has no king"),
        (&["kbK5/pp6/1P6/8/8/8/R7 w - -"], 1, "bad FEN"),
        (&[MORPHY, "--mate", "121"], 2, "1..=120"),
        (&[MORPHY, "--time", "nan"], 2, "seconds above zero"),
    ] {
        let run = solve(args);
        assert!(run.status == status && run.err.contains(cause), "{args:?}: {}", run.err);
    }
    assert!(solve_file("", &[]).err.contains("holds no position"));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(&[MORPHY]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn the_stipulation_after_the_position_is_kept_to() {
    let helpmate = "1RrB2b1/8/4n3/2n3p1/2K2b2/1p1rk3/6BR/8 b - -";
    let Run { out, .. } = solve(&[helpmate, "h#2"]);
    assert!(out.contains("\n1.Bxb8 ") && out.contains("\n1.Rdxd8 "), "{out}");
    assert!(out.contains("Solved as h#2. Complete: 2 solutions."), "{out}");
    let object = &solve(&[helpmate, "--stipulation", "h#1", "--json"]).objects()[0];
    assert_eq!([&object["status"], &object["stipulation"]], ["no-solution", "h#1"]);
    assert!(solve(&["White Kg4 Rb4 Sd3 Black Ka3 Qa6 h#3"]).out.contains("Ra4# (short: h#2)"));

    assert!(solve(&["6R1/2K5/8/8/5p2/6p1/1Q3Nk1/8 w - - #2"]).out.contains("No mate in 2."));
    let Run { status, err, .. } = solve(&[helpmate, "h#2", "Circe"]);
    assert!(status == 1 && err.contains("'Circe' is not understood"), "{err}");
}

#[test]
fn castling_by_convention_is_announced() {
    let Run { out, .. } = solve(&["8/5R2/8/8/8/6P1/6k1/4K2R w"]);
    assert!(out.contains("Key Rf4, mate in 3") && out.contains("problem convention"), "{out}");
}

#[test]
fn a_position_is_read_as_it_is_pasted() {
    for text in [format!("\"{MORPHY}\""), format!("[FEN \"{MORPHY} 0 1\"]")] {
        assert!(solve(&[&text]).out.contains("Key Ra6, mate in 2"), "{text}");
    }
}

#[test]
fn a_pgn_file_is_solved_by_its_fen_tags_or_named_as_games() {
    let puzzle = format!("[Event \"?\"]\n[FEN \"{MORPHY} 0 1\"]\n\n1. Ra6 *\n\n");
    let Run { status, out, .. } = solve_file(puzzle.repeat(2), &[]);
    assert!(status == 0 && out.contains("2 problems: 2 with a mate"), "{out}");
    let Run { status, err, .. } = solve_file("[White \"A\"]\n\n1. e4 e5 1-0\n\n".repeat(3), &[]);
    assert!(status == 1 && err.matches("this is a PGN file").count() == 1, "{err}");
}

fn shared(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("REEDSWITCH_SHARED").unwrap()).join("data").join(path)
}

fn popeyes_answers(name: &str) -> Vec<Value> {
    let text = fs::read_to_string(shared("problems").join(name)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn assert_same_solutions(run: &Run, expected: &[Value]) {
    let solutions = |object: &Value| -> BTreeSet<_> {
        object["solutions"].as_array().unwrap().iter().map(Value::to_string).collect()
    };
    let objects = run.objects();
    assert!(!expected.is_empty() && objects.len() == expected.len(), "{}", run.err);
    for (ours, theirs) in objects.iter().zip(expected) {
        assert_eq!(solutions(ours), solutions(theirs), "{theirs}");
        assert!(ours["fen"].as_str().unwrap().starts_with(theirs["fen"].as_str().unwrap()));
        assert!(ours["stipulation"] == theirs["stipulation"] && ours["all_keys"] == true, "{ours}");
    }
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn every_genre_has_exactly_popeyes_solutions() {
    let expected = popeyes_answers("genres.jsonl");
    let line = |it: &Value| {
        format!("{} {}\n", it["fen"].as_str().unwrap(), it["stipulation"].as_str().unwrap())
    };
    let file: String = expected.iter().map(line).collect();
    assert_same_solutions(&solve_file(file, &["--json"]), &expected);
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn every_twin_of_popeyes_input_has_exactly_its_solutions() {
    let run = solve(&[shared("problems/popeye_input.txt").to_str().unwrap(), "--json"]);
    assert_same_solutions(&run, &popeyes_answers("popeye_input.jsonl"));
}

/// Each line of a file of public problems, with what `solve` says of it.
fn solve_shared(name: &str, args: &[&str]) -> Vec<(Epd, Value)> {
    let path = shared("mates").join(name);
    let problems: Vec<_> = EpdReader::new(File::open(&path).unwrap()).map(Result::unwrap).collect();
    let objects = solve(&[&[path.to_str().unwrap(), "--json"], args].concat()).objects();
    assert!(!problems.is_empty() && objects.len() == problems.len());
    problems.into_iter().zip(objects).collect()
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn every_direct_mate_has_exactly_its_length_and_keys() {
    for (epd, object) in solve_shared("directmates.epd", &["--mate", "16", "--option", "Hash=2"]) {
        let keys = epd.moves("bm").unwrap().into_iter().map(|mv| epd.position.san(mv)).collect();
        assert_eq!(checked_keys(&object), keys, "{object}");
        assert_eq!(object["mate_in"], epd.mate_in().unwrap().unwrap(), "{object}");
        assert!(object["shortest"] == true && object["all_keys"] == true, "{object}");
    }
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn every_false_claim_is_disproved() {
    for (epd, object) in solve_shared("nomate.epd", &[]) {
        assert_eq!(object["status"], "no-mate", "{object}");
        assert_eq!(epd.text("c0"), Some(format!("no mate in {}", object["no_mate_within"])));
    }
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn long_mates_have_whole_lines_and_are_never_disproved() {
    for (epd, object) in solve_shared("long.epd", &["--time", "0.02"]) {
        let known = i64::from(epd.mate_in().unwrap().unwrap());
        assert!(object["no_mate_within"].as_i64().unwrap() < known, "{object}");
        assert_eq!(checked_keys(&object).is_empty(), object["status"] == "unknown", "{object}");
    }
}
