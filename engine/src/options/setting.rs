//! A name and a value from a user, checked against the table.

use std::fmt;
use std::num::IntErrorKind;
use std::path::PathBuf;
use std::str::FromStr;

use reedswitch_base::places::expand_home;
use reedswitch_chess::excerpt;
use thiserror::Error;

use super::Options;
use super::table::{self, OPTIONS, OptionKind, OptionSpec, Store};
use crate::{Level, TimeControl};

/// How UCI writes an empty string.
const EMPTY: &str = "<empty>";

/// A valid value for an option.
///
/// ```
/// use reedswitch_engine::Setting;
///
/// let setting: Setting = "move overhead=9999".parse()?;
/// assert_eq!(setting.to_string(), "Move Overhead=5000");
/// assert!(setting.warning().is_some());
/// # Ok::<(), reedswitch_engine::OptionError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Setting {
    spec: &'static OptionSpec,
    /// In its standard spelling.
    text: String,
    value: Value,
    was_clamped: bool,
}

#[derive(Clone, Debug)]
enum Value {
    /// A button has none.
    Press,
    Flag(bool),
    /// A spin's value, or the index of a combo's.
    Number(i64),
    Path(Option<PathBuf>),
    TimeControl(TimeControl),
}

/// Why a setting was refused.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum OptionError {
    #[error("there is no option '{0}'")]
    Unknown(String),
    #[error("{name} cannot be '{value}': {cause}")]
    BadValue { name: &'static str, value: String, cause: String },
}

impl OptionSpec {
    /// The option with this name, which the table has.
    fn of(name: &str) -> &'static Self {
        OPTIONS.iter().find(|spec| spec.name == name).expect("the table names it by this constant")
    }

    /// The setting that it starts with.
    #[allow(clippy::missing_panics_doc)] // Every `Options` is made of these defaults.
    pub fn default_setting(&'static self) -> Setting {
        match self.kind {
            OptionKind::Button => self.setting(String::new(), Value::Press),
            OptionKind::Check { default } => self.flag(default),
            OptionKind::Spin { default, .. } => self.number(default),
            OptionKind::Combo { .. } => self.number(0),
            OptionKind::Text { default } => self.text(default).expect("a default is valid"),
        }
    }

    fn setting(&'static self, text: String, value: Value) -> Setting {
        Setting { spec: self, text, value, was_clamped: false }
    }

    fn flag(&'static self, is_on: bool) -> Setting {
        self.setting(is_on.to_string(), Value::Flag(is_on))
    }

    /// A spin's value, which is clamped, or the index of a combo's.
    fn number(&'static self, asked: i64) -> Setting {
        let (text, number) = match self.kind {
            OptionKind::Combo { values } => (values[asked as usize].to_owned(), asked),
            OptionKind::Spin { min, max, .. } => {
                let number = asked.clamp(min, max);
                (number.to_string(), number)
            }
            _ => (asked.to_string(), asked),
        };
        Setting { was_clamped: number != asked, ..self.setting(text, Value::Number(number)) }
    }

    fn text(&'static self, text: &str) -> Result<Setting, String> {
        let value = match self.store {
            Store::TimeControl(_) => Value::TimeControl(text.parse()?),
            _ => Value::Path((!text.is_empty()).then(|| expand_home(text))),
        };
        Ok(self.setting(text.to_owned(), value))
    }

    fn read(&'static self, value: &str) -> Result<Setting, String> {
        match self.kind {
            OptionKind::Button => Ok(self.default_setting()),
            OptionKind::Check { .. } => match value.to_ascii_lowercase().as_str() {
                "true" | "on" | "yes" | "1" => Ok(self.flag(true)),
                "false" | "off" | "no" | "0" => Ok(self.flag(false)),
                _ => Err("it is true or false".to_owned()),
            },
            OptionKind::Spin { min, max, .. } => read_integer(value)
                .map(|number| self.number(number))
                .ok_or_else(|| format!("it is a whole number from {min} to {max}")),
            OptionKind::Combo { values } => values
                .iter()
                .position(|known| known.eq_ignore_ascii_case(value))
                .map(|index| self.number(index as i64))
                .ok_or_else(|| format!("it is one of {}", values.join(", "))),
            OptionKind::Text { .. } => {
                // Windows's "Copy as path" adds the quotes.
                let unquoted = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
                let bare = unquoted.unwrap_or(value);
                self.text(if bare == EMPTY { "" } else { bare })
            }
        }
    }
}

/// Reads a whole number of any size; one beyond the type's range saturates.
pub fn read_integer(text: &str) -> Option<i64> {
    match text.parse::<i64>() {
        Ok(number) => Some(number),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => Some(i64::MAX),
        Err(error) if *error.kind() == IntErrorKind::NegOverflow => Some(i64::MIN),
        Err(_) => None,
    }
}

impl Setting {
    /// Checks a value for the option of this name. A number out of range is clamped.
    pub fn new(name: &str, value: &str) -> Result<Self, OptionError> {
        let letters = |name: &str| name.split_whitespace().collect::<String>().to_ascii_lowercase();
        let wanted = letters(name);
        let spec = OPTIONS.iter().find(|spec| letters(spec.name) == wanted);
        let spec = spec.ok_or_else(|| OptionError::Unknown(excerpt(name.trim())))?;
        let refuse =
            |cause| OptionError::BadValue { name: spec.name, value: excerpt(value.trim()), cause };
        spec.read(value.trim()).map_err(refuse)
    }

    /// A value for `Level`.
    pub fn level(level: Level) -> Self {
        OptionSpec::of(table::LEVEL).number(level as i64)
    }

    /// A value for `UCI_LimitStrength`.
    pub fn limit_strength(is_on: bool) -> Self {
        OptionSpec::of(table::LIMIT_STRENGTH).flag(is_on)
    }

    /// A value for `UCI_Elo`.
    pub fn elo(rating: u32) -> Self {
        OptionSpec::of(table::ELO).number(rating.into())
    }

    /// A value for `Ponder`.
    pub fn ponder(is_on: bool) -> Self {
        OptionSpec::of(table::PONDER).flag(is_on)
    }

    /// A value for `OwnBook`.
    pub fn own_book(is_on: bool) -> Self {
        OptionSpec::of(table::OWN_BOOK).flag(is_on)
    }

    /// A value for `BookPractice`.
    pub fn book_practice(is_on: bool) -> Self {
        OptionSpec::of(table::BOOK_PRACTICE).flag(is_on)
    }

    /// The option's name in its standard spelling.
    pub fn name(&self) -> &'static str {
        self.spec.name
    }

    /// The value in its standard spelling.
    pub fn value(&self) -> &str {
        &self.text
    }

    /// What to tell the user if the value had to be clamped.
    pub fn warning(&self) -> Option<String> {
        let OptionKind::Spin { min, max, .. } = self.spec.kind else { return None };
        self.was_clamped
            .then(|| format!("{} runs from {min} to {max}; using {}", self.name(), self.text))
    }

    pub(super) fn is_press(&self) -> bool {
        matches!(self.value, Value::Press)
    }

    pub(super) fn store(&self, options: &mut Options) {
        match (self.spec.store, self.value.clone()) {
            (Store::Flag(store), Value::Flag(is_on)) => store(options, is_on),
            (Store::Number(store), Value::Number(number)) => store(options, number),
            (Store::Path(field), Value::Path(path)) => *field(options) = path,
            (Store::TimeControl(store), Value::TimeControl(control)) => store(options, control),
            _ => {}
        }
    }

    /// Whether it names a file that the engine has taken out of these options.
    pub(super) fn is_refused_in(&self, options: &mut Options) -> bool {
        match (self.spec.store, &self.value) {
            (Store::Path(field), Value::Path(Some(_))) => field(options).is_none(),
            _ => false,
        }
    }
}

impl FromStr for Setting {
    type Err = OptionError;

    /// Reads `NAME=VALUE`, or a button's bare name.
    fn from_str(text: &str) -> Result<Self, OptionError> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        Self::new(name, value)
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.name(), self.text)
    }
}
