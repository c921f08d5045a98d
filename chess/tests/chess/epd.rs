//! EPD, in the forms that editors and people give it.

use proptest::prelude::*;
use reedswitch_chess::{Epd, EpdReader};

const ROOK: &str = "7k/8/6K1/8/8/8/8/R7 w";

fn epd(rest: &str) -> Epd {
    format!("{ROOK}{rest}").parse().unwrap()
}

#[test]
fn operations_follow_any_length_of_fen() {
    for fields in ["", " -", " - -", " - -;", " - - 0 1", "\t-  -  0 1 ;"] {
        let epd = epd(&format!(r#"{fields} BM Ra8#, Rb1; id "a; \"b\""; c0 “x y” # note"#));
        let moves: Vec<_> = epd.moves("bm").unwrap().iter().map(|mv| mv.uci(false)).collect();
        assert_eq!(moves, ["a1a8", "a1b1"]);
        assert_eq!(epd.text("id").unwrap(), r#"a; "b""#);
        assert_eq!(epd.operands("c0").unwrap()[0], "x y");
        assert_eq!(epd.moves("am").unwrap(), []);
    }
    assert!(epd(" - - hmvc 99; fmvn 70; // late").position.fen().ends_with(" 99 70"));
    assert_eq!(epd(" - - 0 1 ;D1 20 ;D3 400").perft_counts().unwrap(), [(1, 20), (3, 400)]);
    assert_eq!(epd(" - - bm #3;").mate_in().unwrap(), Some(3));
    assert_eq!(epd(" - - bm #3;").moves("bm").unwrap(), []);
    assert_eq!(epd(" dm x").mate_in().unwrap_err().to_string(), "dm needs a number, not 'x'");
}

#[test]
fn a_bad_line_is_numbered_and_the_rest_are_read() {
    let file = format!("# title\n\n{ROOK}\n8/8 w\n{ROOK} - - id \"open\n; note\n{ROOK} - -\n");
    let read =
        EpdReader::new(file.as_bytes()).map(|r| r.map(|e| e.line).map_err(|e| e.to_string()));
    let expected = [
        Ok(3),
        Err("line 4: the board needs 8 ranks and has 2".to_owned()),
        Err("line 5: a quotation mark is not closed".to_owned()),
        Ok(7),
    ];
    assert_eq!(read.collect::<Vec<_>>(), expected);
}

fn read(file: &str) -> Vec<Result<Epd, String>> {
    EpdReader::new(file.as_bytes()).map(|epd| epd.map_err(|error| error.to_string())).collect()
}

#[test]
fn every_spelling_of_a_line_reads_alike() {
    let clean = epd(r#" - - bm Ra8#; id "a"; c1 "b";"#);
    for text in [
        format!(r#"{ROOK} - - bm Ra8# id "a" c1 "b""#),
        format!(r#"{ROOK} bm Ra8# id a c1 "b";"#),
        format!(r#""{ROOK} - -" bm Ra8#; id "a"; c1 "b""#),
        format!(r#""{ROOK} - - bm Ra8#; id ""a""; c1 ""b"";""#),
        format!("{ROOK} - - bm Ra8#; id \"a\"; c1 b;\0\n"),
        format!("Mates of 1/2/1990\n\n,,\nFEN: {ROOK} - - 0 1 bm Ra8#; id \"a\"; c1 \"b\""),
    ] {
        let [Ok(read)] = &read(&text)[..] else { panic!("{text}") };
        assert_eq!(read.position, clean.position);
        assert!(read.operations().eq(clean.operations()), "{text}");
    }
    assert_eq!(epd(" - - c0 the bm is wrong;").operations().count(), 1);
    assert_eq!(epd(" - - pv Ra1 c5 d4").operations().count(), 1);
    assert_eq!(epd(" - - D1 20 D2 400").perft_counts().unwrap(), [(1, 20), (2, 400)]);
    assert_eq!(format!("[FEN \"{ROOK}\"]").parse::<Epd>().unwrap(), epd(""));
}

#[test]
fn of_a_pgn_file_the_fen_tags_are_the_positions() {
    let games = "Title\n[White \"A\"]\n1. e4 *\n";
    let puzzle = format!("{games}[Event \"Mate in 1\"]\n[FEN \"{ROOK}\"]\n1. Ra8# 1-0");
    let [Ok(read_back)] = &read(&puzzle)[..] else { panic!() };
    assert!(read_back.operations().eq(epd(r#" bm Ra8#; dm 1; id "Mate in 1""#).operations()));
    assert_eq!((read_back.position, read_back.line), (epd("").position, 4));
    assert_eq!(read(&format!("[FEN \"{ROOK}\"]\n").repeat(3)).iter().flatten().count(), 3);
    let refusal = "line 2: this is a PGN file, and none of its games has a FEN tag";
    assert_eq!(read(&games.repeat(3)), [Err(refusal.to_owned())]);
    assert_eq!(read("Dear Sir,\nno positions here.").len(), 1);
}

#[test]
fn x_fen_rights_are_kept_in_chess960_and_left_over_ones_are_named() {
    let opening: Epd = "rkrnnqbb/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RKRNNQBB w KQkq -".parse().unwrap();
    assert!(opening.position.epd().ends_with(" CAca -") && opening.warning().is_none());
    let ending = "r3k2r/8/8/8/8/8/8/R2K3R w KQkq -";
    assert!(Epd::read(ending, true).unwrap().position.epd().ends_with(" HAha -"));
    assert!(Epd::read(ending, false).unwrap().warning().unwrap().contains("rights KQ"));
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn any_bytes_give_at_most_a_result_a_line(tail: Vec<u8>, words in "[ ;\"“”\\\\#a-d1é]{0,20}") {
        let bytes = [ROOK.as_bytes(), b" - - ", words.as_bytes(), &tail].concat();
        prop_assert!(EpdReader::new(&bytes[..]).count() <= bytes.split(|byte| b"\r\n".contains(byte)).count());
    }
}
