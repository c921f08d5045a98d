//! How much of the machine a view other than Play may use, and with which files.

use reedswitch_base::processors;
use reedswitch_engine::{Options, Setting};

const MEGABYTES: usize = 64;
/// The options that say what an engine has to work with, as against how it plays.
const EQUIPMENT: [&str; 8] = [
    "EvalFile",
    "BookFile",
    "UserBook",
    "SyzygyPath",
    "SyzygyProbeLimit",
    "SyzygyProbeDepth",
    "Syzygy50MoveRule",
    "UCI_Chess960",
];

fn chosen(options: &Options, name: &str) -> Option<usize> {
    options.chosen().iter().find(|setting| setting.name() == name)?.value().parse().ok()
}

/// The person's choice, or else all processors but one, which the browser needs.
pub(super) fn threads(options: &Options) -> usize {
    chosen(options, "Threads").unwrap_or_else(|| processors::count().saturating_sub(1).max(1))
}

pub(super) fn megabytes(options: &Options) -> usize {
    chosen(options, "Hash").unwrap_or(MEGABYTES)
}

/// For an engine that judges, beside the one that plays with these options.
pub(super) fn settings(options: &Options) -> Vec<Setting> {
    let sizes = [("Threads", threads(options)), ("Hash", megabytes(options))];
    let sizes = sizes.into_iter().flat_map(|(name, size)| Setting::new(name, &size.to_string()));
    sizes.chain(EQUIPMENT.iter().filter_map(|name| options.get(name))).collect()
}
