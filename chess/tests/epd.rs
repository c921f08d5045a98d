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

proptest! {
    #[test]
    fn any_bytes_give_at_most_a_result_a_line(tail: Vec<u8>, words in "[ ;\"“”\\\\#a-d1é]{0,20}") {
        let bytes = [ROOK.as_bytes(), b" - - ", words.as_bytes(), &tail].concat();
        prop_assert!(EpdReader::new(&bytes[..]).count() <= bytes.split(|byte| b"\r\n".contains(byte)).count());
    }
}
