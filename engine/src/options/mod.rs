//! The options: one table, which every protocol, the command line and the docs' page follow.

mod setting;
mod table;

use std::path::PathBuf;
use std::time::Duration;

pub use setting::{OptionError, Setting, read_integer};
pub(crate) use table::CLEAR_HASH;
pub use table::{OPTIONS, OptionKind, OptionSpec};

use crate::eval::Style;
use crate::library::Files;
use crate::search::full_width::Rules;
use crate::{Level, TimeControl};

/// Declares the enum behind a combo option. Its first value is the default.
macro_rules! choices {
    ($(#[$doc:meta])* $visibility:vis $name:ident { $first:ident, $($other:ident),+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[allow(missing_docs)]
        $visibility enum $name {
            #[default]
            $first,
            $($other),+
        }

        impl $name {
            pub(crate) const ALL: &[Self] = &[Self::$first, $(Self::$other),+];
            pub(crate) const NAMES: &[&str] = &[stringify!($first), $(stringify!($other)),+];
        }
    };
}
pub(crate) use choices;

/// The present value of every option. [`OPTIONS`] describes them.
#[derive(Clone, Debug, Default)]
#[allow(clippy::struct_excessive_bools)]
pub struct Options {
    pub(crate) hash_megabytes: usize,
    pub(crate) threads: usize,
    pub(crate) ponder: bool,
    pub(crate) multi_pv: usize,
    pub(crate) move_overhead: Duration,
    pub(crate) limit_strength: bool,
    pub(crate) elo: u32,
    pub(crate) level: Level,
    pub(crate) b2_game_time: Duration,
    pub(crate) b3_time_control: TimeControl,
    pub(crate) b4_depth: u32,
    pub(crate) b5_depth: u32,
    pub(crate) b6_mate_in: u32,
    pub(crate) b7_move_time: Duration,
    pub(crate) style: Style,
    pub(crate) rules: Rules,
    pub(crate) nodes_per_second: u64,
    pub(crate) draw_desirability: usize,
    pub(crate) variety: i32,
    pub(crate) seed: u64,
    pub(crate) own_book: bool,
    pub(crate) book_practice: bool,
    pub(crate) book_depth: u32,
    pub(crate) files: Files,
    pub(crate) syzygy_path: Option<PathBuf>,
    pub(crate) eval_file: Option<PathBuf>,
    resign: bool,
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

    /// `Level`.
    pub fn level(&self) -> Level {
        self.level
    }

    /// `Resign`.
    pub fn resign(&self) -> bool {
        self.resign
    }

    /// What a draw is worth to the engine in centipawns, by `DrawDesirability`. The two ends
    /// outweigh any material.
    pub fn draw_score(&self) -> i32 {
        [-10_000, -200, -100, -50, 0, 50, 100, 200, 10_000][self.draw_desirability.clamp(1, 9) - 1]
    }

    #[cfg(test)]
    pub(crate) fn with(settings: &[&str]) -> Self {
        let mut options = Self::new();
        for text in settings {
            options.apply(&text.parse().unwrap());
        }
        options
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
