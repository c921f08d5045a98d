//! Bytes into text, and text into ASCII.

mod lines;

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

pub use lines::{Line, LineError, MAX_LINE, TextError, TextLines};

/// A line in UTF-8 or in any of the old code pages, without a byte-order mark.
///
/// ```
/// use reedswitch_base::text::decode;
///
/// assert_eq!(decode(b"R\xE9ti"), "Réti");
/// assert_eq!(decode("\u{FEFF}Réti".as_bytes()), "Réti");
/// ```
pub fn decode(line: &[u8]) -> Cow<'_, str> {
    // PGN's standard is Latin-1, so the code page of western Europe gets the benefit of the doubt.
    const REGION: &[u8] = b"fr";
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(line, true);
    detector.guess(Some(REGION), Utf8Detection::Allow).decode(line).0
}

/// The nearest ASCII, for a pipe or an old terminal.
///
/// ```
/// assert_eq!(reedswitch_base::text::to_ascii("Grünfeld – Réti"), "Grunfeld - Reti");
/// ```
#[doc(alias = "transliterate")]
pub fn to_ascii(text: &str) -> String {
    deunicode::deunicode_with_tofu(text, "?")
}
