//! The options: one table, which every protocol, the command line and the docs' page follow.

mod setting;
mod table;

use std::path::PathBuf;
use std::time::Duration;

pub use setting::{OptionError, Setting, read_integer};
pub(crate) use table::CLEAR_HASH;
pub use table::{OPTIONS, OptionKind, OptionSpec};

/// The present value of every option. [`OPTIONS`] describes them.
#[derive(Clone, Debug, Default)]
#[allow(clippy::struct_excessive_bools)]
pub struct Options {
    pub(crate) hash_megabytes: usize,
    pub(crate) threads: usize,
    pub(crate) ponder: bool,
    pub(crate) multi_pv: usize,
    pub(crate) move_overhead: Duration,
    chess960: bool,
    show_wdl: bool,
    debug_log_file: Option<PathBuf>,
    /// The latest setting of each option that has been set.
    chosen: Vec<Setting>,
}

impl Options {
    /// Every option at its default.
    pub fn new() -> Self {
        let mut options = Self::default();
        for spec in OPTIONS {
            spec.default_setting().store(&mut options);
        }
        options
    }

    /// Changes one option.
    pub fn apply(&mut self, setting: &Setting) {
        setting.store(self);
        self.chosen.retain(|earlier| earlier.name() != setting.name());
        self.chosen.push(setting.clone());
    }

    /// The options that have been set, as against left at their defaults.
    pub fn chosen(&self) -> &[Setting] {
        &self.chosen
    }

    /// The present setting of the option with this exact name.
    pub fn get(&self, name: &str) -> Option<Setting> {
        let chosen = self.chosen.iter().find(|setting| setting.name() == name).cloned();
        chosen.or_else(|| Some(OPTIONS.iter().find(|spec| spec.name == name)?.default_setting()))
    }

    /// `UCI_Chess960`.
    pub fn chess960(&self) -> bool {
        self.chess960
    }

    /// `UCI_ShowWDL`.
    pub fn show_wdl(&self) -> bool {
        self.show_wdl
    }

    /// `Debug Log File`.
    pub fn debug_log_file(&self) -> Option<&std::path::Path> {
        self.debug_log_file.as_deref()
    }
}
