//! The signs that annotators write, as numeric annotation glyphs (NAGs).

/// A sign comes before any shorter one that it begins with.
#[rustfmt::skip]
const SIGNS: [(&str, u8); 45] = [
    ("!!", 3), ("??", 4), ("!?", 5), ("?!", 6), ("!", 1), ("?", 2),
    ("‼", 3), ("⁇", 4), ("⁉", 5), ("⁈", 6), ("□", 7),
    ("+--", 20), ("--+", 21), ("+/=", 14), ("=/+", 15), ("+/-", 16), ("-/+", 17), ("=/∞", 44),
    ("=∞", 44), ("+=", 14), ("=+", 15), ("+-", 18), ("-+", 19), ("+−", 18), ("−+", 19), ("+–", 18),
    ("–+", 19), ("=", 10), ("∞", 13), ("~", 13), ("⩲", 14), ("⩱", 15), ("±", 16), ("∓", 17),
    ("⨀", 22), ("⟳", 32), ("↑", 36), ("→", 40), ("⇆", 132), ("⇄", 132), ("⊕", 138), ("∆", 140),
    ("⌓", 142), ("≤", 143), ("N", 146),
];

/// The glyphs of a run of signs such as `?!±`, if all of it is known.
pub(super) fn read_signs(mut text: &str) -> Option<Vec<u8>> {
    let mut glyphs = Vec::new();
    while !text.is_empty() {
        let (sign, glyph) = SIGNS.iter().find(|(sign, _)| text.starts_with(sign))?;
        glyphs.push(*glyph);
        text = &text[sign.len()..];
    }
    Some(glyphs)
}

/// The signs after a move, less its mark for check. In `+=` the move decides what the `+` is.
pub(super) fn without_check(signs: &str, gives_check: bool) -> &str {
    let is_mark = |c| matches!(c, '+' | '#' | '†' | '‡');
    let after_mark = signs.strip_prefix(is_mark).filter(|_| gives_check);
    // Some put the mark last, as in `Qh5!+`.
    let readings = [after_mark, Some(signs), Some(signs.trim_matches(is_mark))];
    let known = readings.into_iter().flatten().find(|rest| read_signs(rest).is_some());
    known.unwrap_or(signs.trim_start_matches(is_mark))
}
