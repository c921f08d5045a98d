//! CHEKMO-II's two-letter commands, each of which stands for one of ours.

use reedswitch_chess::Color;
use reedswitch_session::Sides;

const PLAIN: [(&str, &str); 8] = [
    ("PN", "computer none"),
    ("BD", "board"),
    ("MV", "go"),
    ("SK", "pass"),
    ("RE", "new"),
    ("BM", "level average 3"),
    ("TM", "level A1"),
    ("IP", "setup"),
];

#[derive(Default)]
pub(crate) struct Chekmo {
    /// What `PW` and `PB` have given the computer.
    given: Option<Sides>,
}

impl Chekmo {
    /// Our command for a line, if it is one of these. `PW` and `PB` add up to self-play, but the
    /// first of them replaces the side that the computer had to begin with.
    pub(crate) fn translate(&mut self, line: &str, sides: Sides) -> Option<String> {
        let is = |word: &str| word.eq_ignore_ascii_case(line);
        let Some(color) = Color::ALL.into_iter().find(|&color| is(["PW", "PB"][color])) else {
            return PLAIN.iter().find(|(word, _)| is(word)).map(|&(_, command)| command.to_owned());
        };
        let has_other = self.given == Some(sides) && sides.has(!color);
        let given = self.given.insert(if has_other { Sides::Both } else { Sides::One(color) });
        Some(format!("computer {given}"))
    }
}
