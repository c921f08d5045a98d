//! `bench`, `perft` and `suite`, and what all commands have in common.

mod support;

use std::fs;
use std::process::Stdio;

use reedswitch_chess::EpdReader;
use reedswitch_chess::cpu::Cpu;
use support::{Finished, command, run, shared};

#[test]
fn every_instruction_set_gives_the_same_signature() {
    for style in ["Style=Modern", "Style=Classic"] {
        let signature = |cpu: Cpu| {
            let depth = if style.ends_with("Modern") { "7" } else { "3" };
            let bench = Finished::of(
                command(&["bench", "--depth", depth, "--option", style])
                    .env("REEDSWITCH_CPU", cpu.name()),
            );
            assert!(bench.out.contains(&format!("SIMD path: {}", cpu.name())));
            let [nodes, "nodes", _, "nps"] = bench.last_line().split(' ').collect::<Vec<_>>()[..]
            else {
                panic!("{}", bench.out)
            };
            nodes.parse::<u64>().unwrap()
        };
        let signatures: Vec<u64> = Cpu::available().map(signature).collect();
        assert!(
            signatures.iter().all(|&nodes| nodes == signatures[0] && nodes > 0),
            "{signatures:?}"
        );
    }
}

#[test]
fn perft_divides_alike_with_threads_and_a_hash() {
    let plain = run(&["perft", "5"]);
    assert!(plain.out.contains("e2e4: 405385\n"));
    assert_eq!(plain.last_line(), "Nodes searched: 4865609");
    assert_eq!(
        run(&["perft", "5", "--threads", "2", "--hash", "4"]).last_line(),
        plain.last_line()
    );
    assert_eq!(run(&["perft", "0"]).last_line(), "Nodes searched: 1");
}

/// Checks the published counts up to `most` leaves, and returns how many there were.
fn check_perft_data(most: u64) -> usize {
    let cache = reedswitch_chess::PerftCache::new(64).unwrap();
    let mut checked = 0;
    for name in ["standard", "chess960"] {
        for epd in
            EpdReader::new(fs::File::open(shared(&format!("data/perft/{name}.epd"))).unwrap())
        {
            let epd = epd.unwrap();
            for (depth, count) in
                epd.perft_counts().unwrap().into_iter().filter(|&(_, count)| count <= most)
            {
                assert_eq!(
                    cache.perft(&epd.position, depth),
                    count,
                    "{name}, line {}, depth {depth}",
                    epd.line
                );
                checked += 1;
            }
        }
    }
    checked
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn published_perft_counts_agree() {
    assert!(check_perft_data(2_000_000) > 4000);
}

#[test]
#[ignore = "takes minutes; needs REEDSWITCH_SHARED and --release"]
fn the_deepest_published_perft_counts_agree() {
    assert!(check_perft_data(u64::MAX) > 6000);
}

#[test]
fn exit_status_tells_bad_input_from_bad_usage() {
    for (arguments, status, message) in [
        (&["perft", "1", "--fen", "8/8/8/8/8/8/8/8 w"][..], 1, "bad FEN: White has no king"),
        (&["suite", "missing.epd", "--time", "1"], 1, "cannot read missing.epd"),
        (&["bench", "--against", "no-such-engine"], 1, "cannot start no-such-engine"),
        (&["perft"], 2, "<DEPTH>"),
        (&["suite", "a.epd"], 2, "--time"),
        (&["bench", "--option", "Level=C1"], 2, "Level cannot be 'C1'"),
    ] {
        let finished = run(arguments);
        assert_eq!((finished.status, finished.out.as_str()), (status, ""), "{arguments:?}");
        assert!(finished.err.contains(message), "{}", finished.err);
    }
}

#[test]
fn every_command_has_help_with_an_example() {
    for name in ["bench", "book", "genfens", "perft", "play", "solve", "suite"] {
        assert!(run(&[name, "--help"]).out.contains(&format!("\n  reedswitch {name} ")), "{name}");
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut child =
        command(&["bench"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

const SUITE: &str = "\
6k1/5ppp/8/8/8/8/8/R5K1 w - - bm Ra8#; id \"Läufer\";
6k1/5ppp/8/8/8/8/8/R5K1 w - - am Ra8;
6k1/5ppp/8/8/8/8/8/R5K1 w - - bm Qd4;

r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - dm 2;
6k1/5ppp/8/8/8/8/8/R5K1 w - - bm Ra7; c8 \"10 3\"; c9 \"a1a7 a1a8\";
";

fn suite(bytes: &[u8], flags: &[&str]) -> Finished {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    run(&[&["suite", file.path().to_str().unwrap(), "--nodes", "5000"], flags].concat())
}

#[test]
fn a_suite_names_its_bad_line_and_runs_the_rest_in_any_encoding() {
    let utf16 = format!("\u{FEFF}{}", SUITE.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let latin1 = SUITE.replace('\n', "\r").chars().map(|c| c as u8).collect();
    for bytes in [SUITE.as_bytes().to_vec(), utf16, latin1] {
        let finished = suite(&bytes, &["--rating", "2450"]);
        assert!(finished.out.contains("3/10 points\nRating: 2390 ("), "{}", finished.out);
        assert_eq!(finished.last_line(), "2/4 solved");
        assert!(
            finished.out.contains("Läufer") && finished.err.contains("line 3: "),
            "{}",
            finished.err
        );
        assert_eq!(finished.status, 1);
    }
}

#[test]
fn a_suite_gives_json() {
    let finished = suite(SUITE.as_bytes(), &["--json"]);
    let rows: Vec<serde_json::Value> =
        finished.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let solved: Vec<String> = rows.iter().map(|row| row["solved"].to_string()).collect();
    assert_eq!(solved, ["true", "false", "true", "false", "2"]);
    assert_eq!((&rows[2]["score"]["mate"], &rows[3]["points"]), (&2.into(), &3.into()));
}

#[test]
fn the_page_on_options_is_the_table() {
    use reedswitch_engine::{OPTIONS, OptionKind};
    let page = include_str!("../docs/options.md");
    let row = |spec: &'static reedswitch_engine::OptionSpec| {
        let values = match spec.kind {
            OptionKind::Button => "button".to_owned(),
            OptionKind::Check { default } => default.to_string(),
            OptionKind::Spin { default, min, max } => format!("{default} ({min} to {max})"),
            OptionKind::Combo { values } => {
                format!("**{}**, {}", values[0], values[1..].join(", "))
            }
            OptionKind::Text { default: "" } => "empty".to_owned(),
            OptionKind::Text { default } => format!("`{default}`"),
        };
        format!("| `{}` | {values} | {} |", spec.name, spec.help)
    };
    let expected: Vec<String> = OPTIONS.iter().map(row).collect();
    let found: Vec<&str> = page.lines().filter(|line| line.starts_with("| `")).collect();
    assert!(found == expected, "docs/options.md should have these rows:\n{}", expected.join("\n"));
}
