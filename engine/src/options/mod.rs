//! The options: one table, which every protocol, the command line and the docs' page follow.

mod setting;
mod table;

use std::path::PathBuf;
use std::time::Duration;

pub use setting::{OptionError, Setting, read_integer};
pub(crate) use table::{CLEAR_HASH, LOAD_HASH, OPPONENT, SAVE_HASH};
pub use table::{OPTIONS, OptionKind, OptionSpec};

use crate::eval::Style;
use crate::library::Files;
use crate::search::full_width::Rules;
use crate::tablebase::Probing;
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
///
/// An [`Engine`](crate::Engine) owns the options in force: front ends ask it for changes, and show
/// what it then has.
#[derive(Clone, Debug)]
#[allow(clippy::struct_excessive_bools)]
pub struct Options {
    pub(crate) hash_megabytes: usize,
    pub(crate) threads: usize,
    pub(crate) ponder: bool,
    pub(crate) multi_pv: usize,
    pub(crate) move_overhead: Duration,
    limit_strength: bool,
    elo: u32,
    skill_level: u32,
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
    pub(crate) probing: Probing,
    pub(crate) own_endings: bool,
    pub(crate) analyse_mode: bool,
    pub(crate) hash_file: Option<PathBuf>,
    pub(crate) eval_file: Option<PathBuf>,
    resign: bool,
    chess960: bool,
    show_wdl: bool,
    debug_log_file: Option<PathBuf>,
    /// The latest setting of each option that has been set.
    chosen: Vec<Setting>,
    /// The front end's own defaults, which stand where the user has chosen nothing.
    presets: Vec<Setting>,
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl Options {
    /// Every option at its default.
    pub fn new() -> Self {
        // These only make room: the defaults are the table's.
        let mut options = Self {
            hash_megabytes: 0,
            threads: 0,
            ponder: false,
            multi_pv: 0,
            move_overhead: Duration::ZERO,
            limit_strength: false,
            elo: 0,
            skill_level: 0,
            level: Level::default(),
            b2_game_time: Duration::ZERO,
            b3_time_control: TimeControl::default(),
            b4_depth: 0,
            b5_depth: 0,
            b6_mate_in: 0,
            b7_move_time: Duration::ZERO,
            style: Style::default(),
            rules: Rules::default(),
            nodes_per_second: 0,
            draw_desirability: 0,
            variety: 0,
            seed: 0,
            own_book: false,
            book_practice: false,
            book_depth: 0,
            files: Files::default(),
            syzygy_path: None,
            probing: Probing::USUAL,
            own_endings: false,
            analyse_mode: false,
            hash_file: None,
            eval_file: None,
            resign: false,
            chess960: false,
            show_wdl: false,
            debug_log_file: None,
            chosen: Vec::new(),
            presets: Vec::new(),
        };
        for spec in OPTIONS {
            spec.default_setting().store(&mut options);
        }
        options
    }

    /// These settings, over a front end's own defaults, over the table's.
    pub(crate) fn layered(presets: &[Setting], chosen: &[Setting]) -> Self {
        let mut options = Self { presets: presets.to_vec(), ..Self::new() };
        for preset in presets {
            preset.store(&mut options);
        }
        for setting in chosen {
            options.apply(setting);
        }
        options
    }

    #[cfg(test)]
    pub(crate) fn with(settings: &[&str]) -> Self {
        Self::layered(&[], &settings.iter().map(|text| text.parse().unwrap()).collect::<Vec<_>>())
    }

    /// Changes one option.
    pub fn apply(&mut self, setting: &Setting) {
        setting.store(self);
        self.chosen.retain(|earlier| earlier.name() != setting.name());
        // A press of a button is over once it is done, and must not be saved and made again.
        self.chosen.extend((!setting.is_press()).then(|| setting.clone()));
    }

    /// Takes back each choice of a file that the engine has since found it cannot use.
    pub(crate) fn forget_refused_files(&mut self) {
        let mut chosen = std::mem::take(&mut self.chosen);
        chosen.retain(|setting| !setting.is_refused_in(self));
        self.chosen = chosen;
    }

    /// The options that have been set, as against left at their defaults.
    pub fn chosen(&self) -> &[Setting] {
        &self.chosen
    }

    pub(crate) fn presets(&self) -> &[Setting] {
        &self.presets
    }

    /// The present setting of the option with this exact name.
    pub fn get(&self, name: &str) -> Option<Setting> {
        let set = self.chosen.iter().chain(&self.presets).find(|setting| setting.name() == name);
        let default = || Some(OPTIONS.iter().find(|spec| spec.name == name)?.default_setting());
        set.cloned().or_else(default)
    }

    /// `Level`.
    pub fn level(&self) -> Level {
        self.level
    }

    /// `UCI_Elo` if `UCI_LimitStrength` is on, or else the rating that `Skill Level` stands for.
    pub fn elo_limit(&self) -> Option<u32> {
        let of_skill_level = (self.skill_level < 20).then_some(600 + 100 * self.skill_level);
        self.limit_strength.then_some(self.elo).or(of_skill_level)
    }

    /// `Ponder`.
    pub fn ponder(&self) -> bool {
        self.ponder
    }

    /// `MultiPV`.
    pub fn multi_pv(&self) -> usize {
        self.multi_pv
    }

    /// `Move Overhead`.
    pub fn move_overhead(&self) -> Duration {
        self.move_overhead
    }

    /// `OwnBook`.
    pub fn own_book(&self) -> bool {
        self.own_book
    }

    /// `BookPractice`.
    pub fn book_practice(&self) -> bool {
        self.book_practice
    }

    /// `Resign`.
    pub fn resign(&self) -> bool {
        self.resign
    }

    /// What a draw is worth to the engine in centipawns, by `DrawDesirability`. The two ends
    /// outweigh any material.
    #[doc(alias = "contempt")]
    pub fn draw_score(&self) -> i32 {
        [-10_000, -200, -100, -50, 0, 50, 100, 200, 10_000][self.draw_desirability - 1]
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Engine;

    fn value(engine: &Engine, name: &str) -> String {
        engine.options().get(name).unwrap().value().to_owned()
    }

    #[test]
    fn the_default_is_the_tables() {
        let options = Options::default();
        assert_eq!((options.hash_megabytes, options.threads, options.draw_score()), (16, 1, 0));
    }

    #[test]
    fn a_refused_value_is_not_in_force_nor_among_the_chosen() {
        let mut engine = Engine::new(&[]).unwrap();
        for name in ["BookFile", "UserBook", "LearningFile", "EvalFile", "SyzygyPath"] {
            let notices = engine.set(&Setting::new(name, "no/such/file").unwrap()).unwrap();
            assert!(!notices.is_empty() && value(&engine, name).is_empty(), "{name}");
        }
        assert!(engine.set(&"Hash=1048576".parse().unwrap()).is_err());
        assert_eq!((value(&engine, "Hash").as_str(), engine.options().chosen().len()), ("16", 0));
    }

    #[test]
    fn a_preset_yields_to_the_user_and_outlives_a_reset() {
        let mut engine = Engine::new(&[Setting::ponder(false), Setting::level(Level::B4)]).unwrap();
        engine.preset(&[Setting::ponder(true), Setting::own_book(true)]).unwrap();
        assert!(!engine.options().ponder() && engine.options().own_book());
        assert_eq!([value(&engine, "Level"), value(&engine, "OwnBook")], ["B4", "true"]);
        engine.reset_options().unwrap();
        assert!(engine.options().ponder() && engine.options().level() == Level::Off);
        engine.preset(&[]).unwrap();
        assert!(!engine.options().ponder() && !engine.options().own_book());
    }
}
