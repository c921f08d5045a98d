//! `reedswitch review`, from the outside.
#![cfg(feature = "review")]

mod support;

use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, Stdio};

use reedswitch_chess::{GameTree, GameTrees};
use reedswitch_review::erase_notes;
use serde_json::{Value, json};
use support::{Finished, command, shared};
use tempfile::TempDir;

const SCHOLAR: &str =
    "[White \"Ann\"]\n[Black \"Bob\"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n";
const MISSED: &str =
    "[White \"Bob\"]\n[FEN \"2r3k1/5ppp/8/8/8/8/5PPP/2R3K1 w - - 0 1\"]\n\n1. Ra1 *\n\n";
const BAD: &str = "[White  \"Cy\"]\n\n1.e4 {as  it was} e5\n2.Ke3 *\n\n";

/// A folder with `in.pgn`.
struct Desk(TempDir);

impl Desk {
    fn with(games: &[&str]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("in.pgn", &games.concat());
        desk
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = command(&["review"]);
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command
    }

    fn review(&self, arguments: &str) -> Finished {
        Finished::of(&mut self.command(&format!("{arguments} --nodes 2000")))
    }
}

#[test]
fn the_pgn_is_printed_and_the_summary_kept_apart() {
    let done = Desk::with(&[SCHOLAR]).review("in.pgn");
    assert_eq!(done.status, 0);
    let tree: GameTree = done.out.parse().unwrap();
    assert!(tree.tag("Annotator").unwrap().starts_with("Reedswitch"));
    assert_eq!([tree.tag("ECO"), tree.tag("Opening")], [Some("C23"), Some("Bishop's Opening")]);
    let blunder = &tree[tree.main_line().nth(5).unwrap()];
    assert_eq!(blunder.glyphs, [4]);
    assert!(blunder.comments[0].starts_with("[%eval #1]"));
    assert!(done.err.contains("Lost at 3...Nf6?? Blunder: allows mate in 1."), "{}", done.err);
}

#[test]
fn json_has_a_line_for_each_game() {
    let done = Desk::with(&[SCHOLAR, MISSED]).review("in.pgn --json");
    let games: Vec<Value> = done.out.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    assert_eq!((games.len(), &games[1]["game"], &*done.err), (2, &json!(2), ""));
    assert!(games[0]["white"]["accuracy"].as_f64() > games[0]["black"]["accuracy"].as_f64());
    assert!(games[0]["moves"][0]["cp"].is_i64() && games[0]["moves"][0]["glyph"] == 0);
    let missed = &games[1]["moves"][0];
    assert_eq!(
        json!([missed["san"], missed["glyph"], missed["best"], missed["reason"]]),
        json!(["Ra1", 4, "Rxc8#", "misses mate in 1"])
    );
}

#[test]
fn suite_solves_the_puzzles_and_a_player_gets_only_their_own() {
    let desk = Desk::with(&[SCHOLAR, MISSED]);
    let done = desk.review("in.pgn -o out.pgn --puzzles p.epd --player bob");
    assert!(done.out.contains("Bob: +0 =0 -1"), "{}", done.out);
    assert_eq!(done.last_line(), "2 games reviewed, 1 puzzle");
    let suite = ["suite", "p.epd", "--nodes", "2000"];
    assert_eq!(Finished::of(command(&suite).current_dir(desk.0.path())).last_line(), "1/1 solved");
    let done = desk.review("in.pgn -o out.pgn --puzzles p.epd --player Ann");
    assert_eq!(done.last_line(), "2 games reviewed, 0 puzzles");
}

#[test]
fn a_bad_game_is_named_and_copied_through() {
    let desk = Desk::with(&[SCHOLAR, BAD, MISSED]);
    let done = desk.review("in.pgn -o out.pgn");
    assert_eq!(done.status, 1);
    assert!(
        done.err.contains("in.pgn, game 2, line 9: ") && done.err.contains("Ke3"),
        "{}",
        done.err
    );
    let out = desk.read("out.pgn");
    assert!(out.contains(BAD) && out.matches("[Annotator").count() == 2, "{out}");
}

#[test]
fn a_file_without_games_replaces_nothing() {
    for games in ["", "\n\n", BAD] {
        let desk = Desk::with(&[games]);
        desk.write("out.pgn", SCHOLAR);
        assert_eq!(desk.review("in.pgn -o out.pgn --html r.html").status, 1);
        assert_eq!(desk.read("out.pgn"), SCHOLAR);
        assert_eq!(fs::read_dir(desk.0.path()).unwrap().count(), 2);
    }
}

#[test]
fn only_force_replaces_the_input_or_a_file_of_another_kind() {
    let desk = Desk::with(&[SCHOLAR, MISSED]);
    let page = "<!doctype html><title>Mine</title>\n";
    desk.write("mine.html", page);
    desk.write("other.pgn", MISSED);
    for output in
        ["-o ./in.pgn", "--html in.pgn", "-o mine.html", "--html mine.html", "--puzzles other.pgn"]
    {
        let done = desk.review(&format!("in.pgn {output}"));
        assert!(done.status == 1 && done.err.contains("--force"), "{output}: {}", done.err);
    }
    assert!(desk.review("in.pgn -o x --html ./x").err.contains("two outputs"));
    assert_eq!([desk.read("mine.html"), desk.read("other.pgn")], [page, MISSED]);
    assert_eq!(desk.read("in.pgn"), [SCHOLAR, MISSED].concat());

    for _ in 0..2 {
        assert_eq!(desk.review("in.pgn -o out.pgn --html r.html --puzzles p.epd").status, 0);
    }
    assert_eq!(desk.review("in.pgn -o in.pgn --force").status, 0);
    assert_eq!(desk.read("in.pgn"), desk.read("out.pgn"));
}

#[test]
fn an_archive_on_standard_input_is_read() {
    let desk = Desk::with(&[SCHOLAR]);
    let path = desk.0.path().join("in.gz");
    let mut packer =
        flate2::write::GzEncoder::new(File::create(&path).unwrap(), flate2::Compression::fast());
    packer.write_all(SCHOLAR.as_bytes()).unwrap();
    packer.finish().unwrap();
    let piped = Finished::of(desk.command("- --nodes 2000").stdin(File::open(path).unwrap()));
    assert_eq!((piped.status, piped.out), (0, desk.review("in.pgn").out));
}

#[test]
fn a_closed_pipe_costs_no_file() {
    let desk = Desk::with(&[SCHOLAR, SCHOLAR]);
    let (_, writer) = std::io::pipe().unwrap();
    let done = Finished::of(desk.command("in.pgn -o out.pgn --nodes 2000").stdout(writer));
    assert_eq!((done.status, &*done.err), (0, ""));
    assert_eq!(desk.read("out.pgn").matches("[Annotator").count(), 2);
}

#[test]
#[cfg(unix)]
fn ctrl_c_keeps_the_games_that_are_done_and_in_place_the_others_too() {
    use std::io::{BufRead, BufReader};

    let mated = "[FEN \"R5k1/5ppp/8/8/8/8/8/6K1 b - - 0 1\"]\n\n1-0\n\n";
    for (output, rest) in [("out.pgn", String::new()), ("in.pgn", [SCHOLAR, MISSED].concat())] {
        let desk = Desk::with(&[mated, SCHOLAR, MISSED]);
        let arguments = format!("in.pgn -o {output} --force --html r.html --time 9999 --threads 1");
        let mut endless = desk.command(&arguments);
        let mut child = endless.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(lines.next().unwrap().unwrap().starts_with("Game 1"));
        let interrupt = format!("kill -INT {}", child.id());
        assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), Some(1));

        let out = desk.read(output);
        let (first, others) = out.split_once("1-0\n\n").unwrap();
        assert!(first.contains("[Annotator") && others == rest, "{out}");
        assert!(desk.read("r.html").ends_with("</html>\n"));
    }
}

#[test]
fn markup_cannot_leave_its_block_in_the_report() {
    let desk = Desk::with(&["[White \"</script><b>\"]\n\n1. e4 {<!--<script><img src=x>} *"]);
    assert_eq!(desk.review("in.pgn --html r.html --player </script><b>").status, 0);
    let html = desk.read("r.html");
    assert!(!html.contains("<b>") && !html.contains("<img") && !html.contains("<!--"));
    assert_eq!(html.matches(r"\u003c/script>\u003cb>").count(), 2);
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn annotated_files_keep_all_that_they_held() {
    let trees = |text: &[u8]| GameTrees::new(text).map(Result::unwrap).collect::<Vec<_>>();
    for name in
        ["chess_db/great_masters", "chesslib/rav_alternative", "pgn-extract/test-splitvariants"]
    {
        let (desk, bytes) =
            (Desk::with(&[]), fs::read(shared(&format!("data/pgn/{name}.pgn"))).unwrap());
        fs::write(desk.0.path().join("in.pgn"), &bytes).unwrap();
        let once = Finished::of(&mut desk.command("in.pgn --nodes 200")).out;
        desk.write("in.pgn", &once);
        assert_eq!(Finished::of(&mut desk.command("in.pgn --nodes 200")).out, once);

        let (before, mut after) = (trees(&bytes), trees(once.as_bytes()));
        for (before, after) in before.iter().zip(&mut after) {
            erase_notes(after);
            assert!(before.tags.iter().all(|tag| after.tags.contains(tag) || tag.1.len() < 2));
            after.tags.clone_from(&before.tags);
        }
        assert!(before == after, "{name}");
    }
}
