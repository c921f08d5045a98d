//! The table of options.

use std::path::PathBuf;
use std::time::Duration;

use super::Options;

/// An option's type, default and range, and where its value goes.
#[derive(Clone, Copy, Debug)]
pub struct OptionSpec {
    /// Its name, which matches in any letter case.
    pub name: &'static str,
    /// Its type, default and range.
    pub kind: OptionKind,
    /// What it does, in a sentence or two.
    pub help: &'static str,
    pub(super) store: Store,
}

/// The types of option that UCI has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum OptionKind {
    Button,
    Check {
        default: bool,
    },
    Spin {
        default: i64,
        min: i64,
        max: i64,
    },
    /// The first value is the default.
    Combo {
        values: &'static [&'static str],
    },
    Text {
        default: &'static str,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Store {
    Nothing,
    Flag(fn(&mut Options, bool)),
    /// A spin's value, or the index of a combo's.
    Number(fn(&mut Options, i64)),
    Path(fn(&mut Options, Option<PathBuf>)),
}

type Text = &'static str;

const fn check(name: Text, default: bool, store: fn(&mut Options, bool), help: Text) -> OptionSpec {
    OptionSpec { name, kind: OptionKind::Check { default }, help, store: Store::Flag(store) }
}

const fn spin(
    name: Text,
    default: i64,
    [min, max]: [i64; 2],
    store: fn(&mut Options, i64),
    help: Text,
) -> OptionSpec {
    OptionSpec {
        name,
        kind: OptionKind::Spin { default, min, max },
        help,
        store: Store::Number(store),
    }
}

const fn path(name: Text, store: fn(&mut Options, Option<PathBuf>), help: Text) -> OptionSpec {
    OptionSpec { name, kind: OptionKind::Text { default: "" }, help, store: Store::Path(store) }
}

pub(crate) const CLEAR_HASH: Text = "Clear Hash";

/// Every option, in the order in which it is announced.
#[rustfmt::skip]
pub static OPTIONS: &[OptionSpec] = &[
    spin("Hash", 16, [1, 1 << 20], |o, n| o.hash_megabytes = n as usize,
        "The size of the hash table in MB. If the memory cannot be had, the old table stays."),
    spin("Threads", 1, [1, 1024], |o, n| o.threads = n as usize,
        "The number of search threads."),
    OptionSpec { name: CLEAR_HASH, kind: OptionKind::Button, store: Store::Nothing,
        help: "Forgets all that earlier searches found." },
    check("Ponder", false, |o, on| o.ponder = on,
        "Says that the engine may think on the opponent's time, so it spends its own more freely."),
    spin("MultiPV", 1, [1, 256], |o, n| o.multi_pv = n as usize,
        "The number of best moves to score and report."),
    spin("Move Overhead", 10, [0, 5000], |o, n| o.move_overhead = Duration::from_millis(n as u64),
        "The milliseconds that a move takes to reach the clock. Raise it if games are lost on time."),
    check("UCI_Chess960", false, |o, on| o.chess960 = on,
        "Chess960: castling is written as king takes rook, and `KQkq` name the outermost rooks."),
    check("UCI_ShowWDL", false, |o, on| o.show_wdl = on,
        "Adds the wins, draws and losses to expect in a thousand games to each score."),
    path("Debug Log File", |o, file| o.debug_log_file = file,
        "A file to which every line read and written is appended, with its time."),
];
