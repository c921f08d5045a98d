//! Text in any encoding, as lines and as EPD.
#![no_main]

use libfuzzer_sys::fuzz_target;
use reedswitch_chess::{EpdReader, TextLines};
use reedswitch_fuzz::check_position;

/// None if they are not text.
fn lines(bytes: &[u8]) -> Option<Vec<String>> {
    let (mut reader, mut lines) = (TextLines::new(bytes), Vec::new());
    while let Some(line) = reader.next_line() {
        let line = line.ok()?;
        assert!(line.number == lines.len() + 1 && !line.text.contains(['\n', '\r', '\0']));
        lines.push(line.text.to_owned());
    }
    Some(lines)
}

fuzz_target!(|bytes: &[u8]| {
    if let Some(read) = lines(bytes) {
        let text = read.iter().fold("\u{FEFF}".to_owned(), |text, line| text + line + "\r\n");
        let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        assert_eq!(lines(&wide), lines(text.as_bytes()));
        assert!(read.is_empty() || lines(&wide) == Some(read));
    }
    for epd in EpdReader::new(bytes).flatten() {
        check_position(&epd.position);
        let _ = (epd.mate_in(), epd.perft_counts(), epd.text("id"));
        for (opcode, _) in epd.operations() {
            assert!(epd.moves(opcode).into_iter().flatten().all(|mv| epd.position.is_legal(mv)));
        }
    }
});
