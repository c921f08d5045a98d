//! Text files, in the forms that editors give them.

use std::io::{self, Read};

use reedswitch_base::text::{MAX_LINE, TextLines};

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
    for ending in ["\n", "\r\n", "\r"] {
        for (mark, last) in [("", "e5 ½-½"), ("\u{FEFF}", "e5 𝄞𝄞!")] {
            let expected = ["1. e4 Réti", "", last].repeat(5_000);
            let text = format!("{mark}{}", expected.join(ending));
            assert!(lines(text.as_bytes()) == expected);
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
                assert!(lines(&bytes[..]) == expected, "{ending:?} {mark:?}");
            }
        }
    }
    assert_eq!(lines(&b"R\xE9ti\xA0\x96 e4\0\n\x1A"[..]), ["Réti – e4", ""]);
    assert_eq!(lines("e4\u{A0}e5\u{200B}\n".as_bytes()), ["e4 e5"]);
}

#[test]
fn a_huge_line_is_refused_and_reading_goes_on() {
    let huge = |length| io::repeat(b'x').take(length as u64);
    let source = b"a\n".chain(huge(5 * MAX_LINE)).chain(&b"\r\nb\n"[..]).chain(huge(MAX_LINE + 1));
    let refusal = |line| format!("line {line}: the line is longer than 1 MiB");
    assert_eq!(lines(source), ["a", &refusal(2), "b", &refusal(4)]);
    assert_eq!(lines(huge(MAX_LINE))[0].len(), MAX_LINE);
}

#[test]
fn names_in_the_old_code_pages_are_read() {
    let latin =
        ["Hübner, R", "Guðmundsson", "Møller", "Ibáñez", "Réti", "Þórsson", "½-½", "Åström"];
    for name in latin {
        let tag = format!("[White \"{name}\"]");
        let bytes: Vec<u8> = tag.chars().map(|c| c as u8).collect();
        assert_eq!(lines(&bytes[..]), [tag]);
    }
    assert_eq!(lines(&b"\xCA\xE0\xF1\xEF\xE0\xF0\xEE\xE2"[..]), ["Каспаров"]);
}

#[test]
fn a_binary_file_is_refused_once() {
    assert_eq!(lines(&b"\x1F\x8B\x08\0\0\0ab\ncd\n"[..]), ["line 1: this is not a text file"]);
    assert_eq!(lines(io::repeat(0)), ["line 1: this is not a text file"]);
}
