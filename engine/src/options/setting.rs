//! A name and a value from a user, checked against the table.

use std::fmt;
use std::num::IntErrorKind;
use std::str::FromStr;

use reedswitch_chess::excerpt;
use thiserror::Error;

use super::Options;
use super::table::{OPTIONS, OptionKind, OptionSpec, Store};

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
    /// A spin's value, a combo's index, or a check's 0 or 1.
    number: i64,
    was_clamped: bool,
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
    /// The setting that it starts with.
    pub fn default_setting(&'static self) -> Setting {
        let (text, number) = match self.kind {
            OptionKind::Button => (String::new(), 0),
            OptionKind::Check { default } => (default.to_string(), default.into()),
            OptionKind::Spin { default, .. } => (default.to_string(), default),
            OptionKind::Combo { values } => (values[0].to_owned(), 0),
            OptionKind::Text { default } => (default.to_owned(), 0),
        };
        Setting { spec: self, text, number, was_clamped: false }
    }

    fn read(&'static self, value: &str) -> Result<Setting, String> {
        let mut setting = self.default_setting();
        match self.kind {
            OptionKind::Button => {}
            OptionKind::Check { .. } => {
                let is_on = match value.to_ascii_lowercase().as_str() {
                    "true" | "on" | "yes" | "1" => true,
                    "false" | "off" | "no" | "0" => false,
                    _ => return Err("it is true or false".to_owned()),
                };
                (setting.text, setting.number) = (is_on.to_string(), is_on.into());
            }
            OptionKind::Spin { min, max, .. } => {
                let asked = read_integer(value)
                    .ok_or_else(|| format!("it is a whole number from {min} to {max}"))?;
                setting.number = asked.clamp(min, max);
                (setting.text, setting.was_clamped) =
                    (setting.number.to_string(), setting.number != asked);
            }
            OptionKind::Combo { values } => {
                let index = values.iter().position(|known| known.eq_ignore_ascii_case(value));
                let index = index.ok_or_else(|| format!("it is one of {}", values.join(", ")))?;
                (setting.text, setting.number) = (values[index].to_owned(), index as i64);
            }
            OptionKind::Text { .. } => {
                // Windows's "Copy as path" adds the quotes.
                let bare = value
                    .strip_prefix('"')
                    .and_then(|rest| rest.strip_suffix('"'))
                    .unwrap_or(value);
                setting.text = if bare == EMPTY { String::new() } else { bare.to_owned() };
                if let Store::TimeControl(_) = self.store {
                    setting.text.parse::<crate::TimeControl>()?;
                }
            }
        }
        Ok(setting)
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

    pub(super) fn store(&self, options: &mut Options) {
        match self.spec.store {
            Store::Nothing => {}
            Store::Flag(store) => store(options, self.number != 0),
            Store::Number(store) => store(options, self.number),
            Store::Path(store) => {
                store(options, (!self.text.is_empty()).then(|| self.text.clone().into()));
            }
            Store::TimeControl(store) => store(options, self.text.parse().unwrap_or_default()),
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
