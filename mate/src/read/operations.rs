//! What the operations of an EPD line say about its problem.

use reedswitch_chess::{Epd, excerpt};

use super::{Limits, Reader};
use crate::query::MAX_LENGTH;
use crate::stipulation::Stipulation;

/// The standard's opcodes that take moves.
const MOVE_OPCODES: [&str; 6] = ["am", "bm", "pm", "pv", "sm", "sv"];
/// Its others, less the numbered ones.
const OTHER_OPCODES: &str = "acd acn acs cc ce dm draw_accept draw_claim draw_offer draw_reject \
    eco fmvn hmvc id nic noop rc refcom refreq resign tcgs tcri tcsi ts";
pub(super) const STIPULATION_OPCODES: [&str; 2] = ["stipulation", "stip"];
/// These would change the problem, so they are not passed over as private opcodes are.
const RULE_OPCODES: [&str; 7] =
    ["cond", "condition", "fairy", "option", "twin", "variant", "zeroposition"];

pub(super) fn not_understood(word: &str) -> String {
    format!("'{}' is not understood; only orthodox problems are solved", excerpt(word))
}

fn is_opcode(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let number = word.strip_prefix(['c', 'd', 'v']);
    let opcodes = MOVE_OPCODES.into_iter().chain(STIPULATION_OPCODES);
    opcodes.chain(OTHER_OPCODES.split(' ')).any(|opcode| opcode == word)
        || number.is_some_and(|number| number.parse::<u8>().is_ok())
}

/// Refuses each word of `text`, the line's operations, that may change the problem and is not
/// understood. A private operation with numbers or a quoted text is well-formed EPD, so it only
/// gets a warning.
pub(super) fn check(epd: &Epd, text: &str) -> Result<Vec<String>, String> {
    let is_quoted = |word: &str| ['"', '“'].iter().any(|q| text.contains(&format!("{q}{word}")));
    let is_bare_word = |word: &&String| {
        word.contains(char::is_alphabetic) && !word.contains(['"', '\\']) && !is_quoted(word)
    };
    let mut warnings = Vec::new();
    for (opcode, operands) in epd.operations() {
        let name = opcode.to_ascii_lowercase();
        let stray = if MOVE_OPCODES.contains(&name.as_str()) {
            operands.iter().find(|word| !may_be_move(word))
        } else if is_opcode(opcode) {
            let is_closed = operands.first().is_some_and(|first| is_quoted(first));
            operands.iter().skip(1).find(|word| is_closed && is_bare_word(word))
        } else if RULE_OPCODES.contains(&name.as_str())
            || operands.is_empty()
            || operands.iter().any(|word| is_bare_word(&word))
            || !text.contains(';')
        {
            return Err(not_understood(format!("{opcode} {}", operands.join(" ")).trim_end()));
        } else {
            warnings.push(format!("the operation '{}' plays no part", excerpt(opcode)));
            None
        };
        stray.map_or(Ok(()), |word| Err(not_understood(word)))?;
    }
    Ok(warnings)
}

fn may_be_move(word: &str) -> bool {
    let is_stipulation = !word.starts_with('#') && word.parse::<Stipulation>().is_ok();
    let is_word = word.chars().filter(|c| c.is_alphabetic() && !"oO".contains(*c)).count() > 2;
    !is_stipulation && (!is_word || word.contains(|c: char| c.is_ascii_digit()))
}

/// `written` is the stipulation that stands among the operations as a word of its own.
pub(super) fn limits(
    reader: Reader,
    epd: &Epd,
    written: Option<Stipulation>,
) -> Result<Limits, String> {
    let named = STIPULATION_OPCODES.into_iter().find_map(|opcode| epd.text(opcode));
    let named = named.map(|text| text.parse::<Stipulation>()).transpose();
    if let stated @ Some(_) = written.or(named.map_err(|error| error.to_string())?) {
        return Ok(Limits { stated, disproved: None });
    }
    // As a comment, `#2` may as well be the problem's number.
    let comment = epd.text("c0").unwrap_or_default();
    if let Some(stated) = comment.parse().ok().filter(|s: &Stipulation| !s.is_direct_mate()) {
        return Ok(Limits { stated: Some(stated), disproved: None });
    }
    let is_replaced = reader.moves.is_some() || reader.stipulation.is_some();
    let checked = |length: Option<i64>| match length.map(checked_length).transpose() {
        Err(_) if is_replaced => Ok(None),
        length => length,
    };
    let claim = epd.mate_in().map_err(|error| error.to_string())?;
    let stated = checked(claim.map(i64::from))?.map(Stipulation::mate_in);
    let disproved = checked(disproved_length(&comment).filter(|_| stated.is_none()))?;
    Ok(Limits { stated, disproved })
}

/// The N of `no mate in N`.
fn disproved_length(comment: &str) -> Option<i64> {
    let comment = comment.to_lowercase();
    let words: Vec<_> =
        comment.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    words.windows(4).find(|words| words[..3] == ["no", "mate", "in"])?[3].parse().ok()
}

fn checked_length(length: i64) -> Result<u8, String> {
    match u8::try_from(length) {
        Ok(length @ 1..=MAX_LENGTH) => Ok(length),
        _ if length < 0 => {
            Err(format!("mate in {length} is a mate against the side to move, which must attack"))
        }
        _ => Err(format!("mate in {length} is outside 1 to {MAX_LENGTH}; use --mate")),
    }
}
