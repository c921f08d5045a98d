//! The settings that concern the person and not the engine.

use reedswitch_chess::excerpt;

pub(super) struct Preference {
    pub(super) name: &'static str,
    /// The first is the default.
    pub(super) values: &'static [&'static str],
    pub(super) help: &'static str,
}

#[rustfmt::skip]
pub(super) static PREFERENCES: [Preference; 9] = [
    Preference { name: "thinking", values: &["on", "off"],
        help: "Shows the depth, the score, the stage of the game and the line while it thinks." },
    Preference { name: "score", values: &["decimal", "hex"],
        help: "In hex a pawn is 0100, as on the Elite's display." },
    Preference { name: "notation", values: &["san", "long", "figurine"],
        help: "How moves are written. You may type them in any of these ways." },
    Preference { name: "autoboard", values: &["on", "off"],
        help: "Shows the board after every move." },
    Preference { name: "pieces", values: &["figurine", "letters"],
        help: "Letters suit a font whose chess pieces are hard to tell apart." },
    Preference { name: "bottom", values: &["white", "black"],
        help: "The side at the bottom of the board." },
    Preference { name: "blindfold", values: &["off", "all", "white", "black"],
        help: "The pieces that the board does not show." },
    Preference { name: "bell", values: &["off", "on"],
        help: "Rings when the computer has moved, and at a move that it refuses." },
    Preference { name: "voice", values: &["off", "on", "brief"],
        help: "Speaks through espeak-ng or say; brief speaks only checks, refusals and results." },
];

impl Preference {
    pub(super) fn named(name: &str) -> Option<&'static Self> {
        PREFERENCES.iter().find(|preference| preference.name.eq_ignore_ascii_case(name))
    }

    /// The value that a text names.
    pub(super) fn read(&self, text: &str) -> Result<&'static str, String> {
        let lower = text.to_ascii_lowercase();
        let wanted = match lower.as_str() {
            "true" | "yes" | "1" => "on",
            "false" | "no" | "none" | "0" => "off",
            other => other,
        };
        self.values.iter().copied().find(|&value| value == wanted).ok_or_else(|| {
            let (name, values) = (self.name, self.values.join(", "));
            format!("{name} cannot be '{}': it is one of {values}.", excerpt(text))
        })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Preferences {
    /// Names and values.
    pub(super) chosen: Vec<(&'static str, &'static str)>,
    is_screen: bool,
}

impl Preferences {
    pub(super) fn new(is_screen: bool) -> Self {
        Self { chosen: Vec::new(), is_screen }
    }

    pub(super) fn get(&self, name: &str) -> &'static str {
        match self.chosen.iter().find(|(chosen, _)| *chosen == name) {
            Some((_, value)) => value,
            // On a screen each thought replaces the last, but a pipe would be flooded.
            None if name == "thinking" && !self.is_screen => "off",
            None => Preference::named(name).map_or("", |preference| preference.values[0]),
        }
    }

    pub(super) fn is(&self, name: &str, value: &str) -> bool {
        self.get(name) == value
    }

    pub(super) fn set(&mut self, name: &'static str, value: &'static str) {
        self.chosen.retain(|(chosen, _)| *chosen != name);
        self.chosen.push((name, value));
    }
}
