//! PGN, which must be written and read back alike, and the scores in its comments.
#![no_main]

use libfuzzer_sys::fuzz_target;
use reedswitch_chess::PgnReader;

fuzz_target!(|bytes: &[u8]| {
    let mut reader = PgnReader::new(bytes).with_remarks();
    while let Some(text) = reader.next_text() {
        let Ok((Ok(pgn), text)) = text.map(|text| (text.parse(), text)) else { continue };
        assert_eq!(text.remarks().count(), pgn.game.moves().len());
        reedswitch_train::fuzzing::labels(&pgn, text.remarks());

        let written = pgn.to_string();
        let again: Vec<_> = PgnReader::new(written.as_bytes()).map(Result::unwrap).collect();
        assert_eq!(again.len(), 1, "{written}");
        assert_eq!(again[0].game.moves(), pgn.game.moves(), "{written}");
        assert_eq!(again[0].game.position().fen(), pgn.game.position().fen(), "{written}");
        assert_eq!(again[0].result, pgn.result, "{written}");
    }
});
