//! `bench`, `perft` and `suite`, and what all commands have in common.

mod support;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use flate2::Compression;
use flate2::write::GzEncoder;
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
fn bench_takes_its_numbers_as_testers_type_them() {
    let nodes =
        |arguments: &[&str]| run(arguments).last_line().split(' ').next().map(str::to_owned);
    assert_eq!(nodes(&["bench", "3"]), nodes(&["bench", "--depth", "3"]));
    assert_eq!(nodes(&["bench", "1", "1", "4"]), nodes(&["bench", "--hash", "1", "--depth", "4"]));
    assert_ne!(nodes(&["bench", "3"]), nodes(&["bench", "1", "1", "4"]));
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
    for name in ["bench", "board", "book", "genfens", "perft", "play", "solve", "suite"] {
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

const GAME: &str = "[White \"A\"]\n\n1. e4 e5 1-0\n\n";
const PROBLEM: &str = "4k3/pppp4/8/8/8/8/PPPP4/4K3 w - - am Kf1;\n";

/// Each command that reads games or positions, what it reads, and what it then prints.
const READERS: &[(&str, &str, &str)] = &[
    ("book build FILE -o out.bin", GAME, "2 moves written"),
    ("book build FILE -o out.bin", "e4 e5\n", "2 moves written"),
    ("book show --book FILE", GAME, "e4 "),
    #[cfg(feature = "review")]
    ("review FILE --nodes 100 -o out.pgn", GAME, " reviewed"),
    ("suite FILE --depth 1", PROBLEM, " solved"),
    ("solve FILE --mate 1", PROBLEM, "No mate in 1."),
    ("analyse FILE --depth 1", PROBLEM, "; acd 1; "),
    ("genfens 1 plies 0 book FILE", PROBLEM, "genfens 4k3/pppp4/"),
];

fn gzip(text: &str) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

/// Runs a command on a file that is standard input too, and that it calls `name`.
fn read(line: &str, name: &str, bytes: &[u8]) -> Finished {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    fs::write(&path, bytes).unwrap();
    let line = line.replace("FILE", name);
    let mut command = command(&line.split(' ').collect::<Vec<_>>());
    Finished::of(command.current_dir(&folder).stdin(fs::File::open(path).unwrap()))
}

#[test]
fn every_command_reads_an_archive_and_standard_input() {
    for &(line, text, expected) in READERS {
        for (name, bytes) in [("file", gzip(text)), ("-", gzip(text)), ("-", text.into())] {
            let Finished { status, out, err } = read(line, name, &bytes);
            assert!(status == 0 && out.contains(expected) && err.is_empty(), "{line}: {out}{err}");
        }
    }
}

#[test]
fn a_cut_archive_is_named_and_what_came_before_counts() {
    for &(line, text, expected) in READERS {
        let cut = [gzip(&text.repeat(2)), gzip(text)[..14].to_vec()].concat();
        let Finished { out, err, .. } = read(line, "file", &cut);
        assert!(out.contains(expected), "{line}: {out}{err}");
        assert!((out + &err).contains("the archive is cut off"), "{line}: {err}");
    }
}

#[test]
fn an_archive_of_one_endless_line_is_refused() {
    let endless = gzip(&"e4 ".repeat(1 << 20)).repeat(1000);
    for (line, ..) in READERS {
        let Finished { status, err, .. } = read(line, "file", &endless);
        assert!(status == 1 && err.contains("the line is longer than 1 MiB"), "{line}: {err}");
    }
}

#[test]
fn a_suite_in_pgn_is_run_by_its_fen_tags_or_named_as_games() {
    let puzzle = "[FEN \"6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1\"]\n\n1. Ra8# 1-0";
    assert_eq!(suite(puzzle.as_bytes(), &[]).last_line(), "1/1 solved");
    let refusal = suite(GAME.repeat(3).as_bytes(), &[]).err;
    assert!(refusal.lines().count() == 1 && refusal.contains("this is a PGN file"), "{refusal}");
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
fn every_link_in_the_manual_leads_to_a_page_and_a_heading() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let listings = ["", "docs", "docs/authors"].map(|folder| fs::read_dir(root.join(folder)));
    let files = listings.into_iter().flat_map(Result::unwrap).map(|entry| entry.unwrap().path());
    let anchor = |heading: &str| {
        let plain = heading.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
        plain.trim().to_lowercase().replace(' ', "-")
    };
    for page in files.filter(|file| file.extension().is_some_and(|it| it == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let text = fs::read_to_string(&target).unwrap_or_default();
            let is_there = |line: &str| line.starts_with('#') && anchor(line) == heading;
            let is_good = target.exists() && (heading.is_empty() || text.lines().any(is_there));
            assert!(is_good, "{}: {link}", page.display());
        }
    }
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
