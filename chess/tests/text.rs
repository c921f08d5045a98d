//! Text files and EPD, in the forms that editors and people give them.

use std::io::{self, Read};

use proptest::prelude::*;
use reedswitch_chess::{Epd, EpdReader, MAX_LINE, TextLines};

fn lines(source: impl Read) -> Vec<String> {
    let (mut reader, mut lines) = (TextLines::new(source), Vec::new());
    while let Some(line) = reader.next_line() {
        lines.push(line.map_or_else(|error| error.to_string(), |line| line.text.to_owned()));
    }
    lines
}

#[test]
fn every_encoding_and_line_ending_reads_alike() {
    // Long enough for endings and surrogate pairs to straddle blocks.
    let expected = ["1. e4 Réti", "", "e5 𝄞𝄞!"].repeat(20_000);
    for ending in ["\n", "\r\n", "\r"] {
        for mark in ["", "\u{FEFF}"] {
            let text = format!("{mark}{}", expected.join(ending));
            assert!(lines(text.as_bytes()) == expected);
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
                assert!(lines(&bytes[..]) == expected, "{ending:?} {mark:?}");
            }
        }
    }
    assert_eq!(lines(&b"R\xE9ti\xA0\x96 \x9F\n\x1A"[..]), ["Réti – Ÿ", ""]);
    assert_eq!(lines("e4\u{A0}e5\u{200B}\n".as_bytes()), ["e4 e5"]);
}

#[test]
fn a_huge_line_is_refused_and_reading_goes_on() {
    let huge = |length| io::repeat(b'x').take(length as u64);
    let source = b"a\n".chain(huge(5 * MAX_LINE)).chain(&b"\r\nb\n"[..]).chain(huge(MAX_LINE + 1));
    let refusal = |line| format!("line {line}: the line is longer than 1 MiB");
    assert_eq!(lines(source), ["a", &refusal(2), "b", &refusal(4)]);
    assert_eq!(lines(huge(MAX_LINE))[0].len(), MAX_LINE);
    assert!(TextLines::new(io::repeat(b'x')).next_line().unwrap().is_err());
}

#[test]
fn a_binary_file_is_refused_once() {
    assert_eq!(lines(&b"\x1F\x8B\x08\0\0\0ab\ncd\n"[..]), ["line 1: this is not a text file"]);
    assert_eq!(lines(io::repeat(0)), ["line 1: this is not a text file"]);
}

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

proptest! {
    #[test]
    fn any_bytes_give_at_most_a_result_a_line(tail: Vec<u8>, words in "[ ;\"“”\\\\#a-d1é]{0,20}") {
        let bytes = [ROOK.as_bytes(), b" - - ", words.as_bytes(), &tail].concat();
        prop_assert!(EpdReader::new(&bytes[..]).count() <= lines(&bytes[..]).len());
    }
}
