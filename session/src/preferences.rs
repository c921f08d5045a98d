//! The settings that concern the person and not the engine. They travel with the saved game from
//! one face to another, and each face heeds those that it can.

use reedswitch_chess::{Color, excerpt};

use crate::{Session, Thinker, read_color};

/// One thing that a person may choose.
#[derive(Debug)]
#[non_exhaustive]
pub struct Preference {
    /// One word.
    pub name: &'static str,
    /// The first is the default.
    pub values: &'static [&'static str],
    /// What it does, in a sentence or two.
    pub help: &'static str,
}

/// All that a person may choose.
#[rustfmt::skip]
pub static PREFERENCES: &[Preference] = &[
    Preference { name: "thinking", values: &["brief", "on", "off"],
        help: "Shows its depth, nodes and the stage of the game. On adds its score and line, which brief hides during your game." },
    Preference { name: "pace", values: &["on", "off"],
        help: "At a limited strength it takes a person's time over a move. Off moves at once." },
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

/// `on` or `off`, or another word for either.
pub fn read_switch(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "on" | "true" | "yes" | "1" => Some(true),
        "off" | "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

impl Preference {
    /// The one with this name, in any letter case.
    pub fn named(name: &str) -> Option<&'static Self> {
        PREFERENCES.iter().find(|preference| preference.name.eq_ignore_ascii_case(name))
    }

    /// The value that a text names, or why it names none.
    pub fn read(&self, text: &str) -> Result<&'static str, String> {
        let switch = read_switch(text).or(text.eq_ignore_ascii_case("none").then_some(false));
        let wanted = switch.map_or(text, |is_on| if is_on { "on" } else { "off" });
        self.values.iter().copied().find(|value| value.eq_ignore_ascii_case(wanted)).ok_or_else(
            || {
                let (name, values) = (self.name, self.values.join(", "));
                format!("{name} cannot be '{}': it is one of {values}.", excerpt(text))
            },
        )
    }
}

/// What a person has chosen.
#[derive(Clone, Debug, Default)]
pub struct Preferences(Vec<(&'static str, &'static str)>);

impl Preferences {
    /// The value of the preference with this exact name, if the person has chosen one.
    pub fn chosen(&self, name: &str) -> Option<&'static str> {
        self.iter().find(|&(chosen, _)| chosen == name).map(|(_, value)| value)
    }

    /// The same, or else its default.
    pub fn get(&self, name: &str) -> &'static str {
        let default = || Preference::named(name).map(|preference| preference.values[0]);
        self.chosen(name).or_else(default).unwrap_or_default()
    }

    /// The side at the bottom of the board.
    pub fn bottom(&self) -> Color {
        read_color(self.get("bottom")).unwrap_or(Color::White)
    }

    /// Whether the blindfold hides this side's pieces.
    pub fn hides(&self, color: Color) -> bool {
        let blindfold = self.get("blindfold");
        blindfold == "all" || read_color(blindfold) == Some(color)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.iter().copied()
    }

    pub(crate) fn set(&mut self, name: &'static str, value: &'static str) {
        self.0.retain(|(chosen, _)| *chosen != name);
        self.0.push((name, value));
    }

    /// Takes in a saved one, unless only another release has it.
    pub(crate) fn restore(&mut self, name: &str, text: &str) {
        if let Some(preference) = Preference::named(name)
            && let Ok(value) = preference.read(text)
        {
            self.set(preference.name, value);
        }
    }
}

impl<T: Thinker> Session<T> {
    /// What the person has chosen.
    pub fn preferences(&self) -> &Preferences {
        &self.preferences
    }

    /// Turns the board to the person's side.
    pub(crate) fn turn_board(&mut self) {
        if let Some(person) = self.sides.person() {
            self.preferences.set("bottom", ["white", "black"][person]);
        }
    }
}
