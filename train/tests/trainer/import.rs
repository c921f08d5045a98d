//! Importing a match runner's games with the real binary.

use crate::Desk;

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

#[test]
fn our_games_are_added_once_and_the_rest_are_counted() {
    let desk = Desk::new();
    desk.write("match.pgn", MATCH);
    let output = desk.command("import games.rsg match.pgn").output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    let summary = "1 games, 2 positions, 2 skipped (1 of other engines, 1 unreadable)\n";
    assert_eq!((output.status.code(), out.as_str()), (Some(0), summary));
    assert!(err.contains("match.pgn, line 15: e4 is illegal"), "{err}");

    let once = desk.read("games.rsg");
    assert!(desk.run("import games.rsg match.pgn").contains("1 already there"));
    assert_eq!(desk.read("games.rsg"), once);
}

#[test]
fn a_failed_import_names_its_cause_and_touches_no_file() {
    let desk = Desk::new();
    desk.write("match.pgn", MATCH);
    desk.write("others.pgn", MATCH.replace("Reedswitch", "Other"));
    desk.write(
        "packed.tar",
        [&b"1.pgn.bz2"[..], &[0; 503], b"BZh91AY&SY\x12\x05\x01\x9c\x03"].concat(),
    );
    for (files, cause) in [
        ("games.rsg missing.pgn", "cannot read missing.pgn"),
        ("games.rsg packed.tar", "this is not a text file"),
        ("games.rsg others.pgn", "no game could be taken"),
        ("match.pgn match.pgn", "it is not a file of Reedswitch games"),
    ] {
        let refusal = desk.refusal(&format!("import {files}"));
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(!desk.path("games.rsg").exists());
    assert_eq!(desk.read("match.pgn"), MATCH.as_bytes());
}
