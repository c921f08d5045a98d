//! Importing a match runner's games with the real binary.

use std::fs;
use std::path::Path;
use std::process::Command;

const MATCH: &str = r#"[White "Reedswitch-dev"]
[Black "Reedswitch-base"]
[FEN "6k1/5ppp/8/8/8/8/8/R5K1 b - - 0 1"]

Kh8 {-M2/9} Ra8# {+M1/9} 1-0

[White "Reedswitch-dev"]
[Black "Other-base"]

e4 {+0.30/9} e5 {-0.30/9} 1/2-1/2

[White "Reedswitch-dev"]
[Black "Reedswitch-base"]

e4 {+0.30/9} e4 {-0.30/9} 1/2-1/2
"#;

/// The exit status, the output and the errors.
fn import(folder: &Path, file: &str, pgn: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_reedswitch-train"));
    let output = command.current_dir(folder).args(["import", file, pgn]).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn our_games_are_added_once_and_the_rest_are_counted() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("match.pgn"), MATCH).unwrap();
    let (status, out, err) = import(folder.path(), "games.rsg", "match.pgn");
    let summary = "1 games, 2 positions, 2 skipped (1 of other engines, 1 unreadable)\n";
    assert_eq!((status, out.as_str()), (0, summary));
    assert!(err.contains("match.pgn, line 15: e4 is illegal"), "{err}");

    let once = fs::read(folder.path().join("games.rsg")).unwrap();
    let (status, out, _) = import(folder.path(), "games.rsg", "match.pgn");
    assert!(status == 0 && out.contains("1 already there"), "{out}");
    assert_eq!(fs::read(folder.path().join("games.rsg")).unwrap(), once);
}

#[test]
fn a_failed_import_names_its_cause_and_touches_no_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("match.pgn"), MATCH).unwrap();
    fs::write(folder.path().join("others.pgn"), MATCH.replace("Reedswitch", "Other")).unwrap();
    fs::write(folder.path().join("packed.tar"), b"1.pgn.bz2\0\0\0\0\0\0BZh").unwrap();
    for (file, pgn, cause) in [
        ("games.rsg", "missing.pgn", "cannot read missing.pgn"),
        ("games.rsg", "packed.tar", "this is not a text file"),
        ("games.rsg", "others.pgn", "no game could be taken"),
        ("match.pgn", "match.pgn", "it is not a file of Reedswitch games"),
    ] {
        let (status, _, err) = import(folder.path(), file, pgn);
        assert!(status == 1 && err.contains(cause), "{err}");
    }
    assert!(!folder.path().join("games.rsg").exists());
    assert_eq!(fs::read_to_string(folder.path().join("match.pgn")).unwrap(), MATCH);
}
