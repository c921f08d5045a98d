//! The table of options.

use std::path::PathBuf;
use std::time::Duration;

use super::Options;
use crate::eval::Style;
use crate::search::full_width::{CheckExtension, QuiescenceChecks, RecaptureExtension};
use crate::search::selective::params::TUNABLE;
use crate::{Level, TimeControl};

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
    Path(PathField),
    TimeControl(fn(&mut Options, TimeControl)),
}

type Text = &'static str;
/// Where a file's name is kept. The engine empties it if the file cannot be used.
type PathField = fn(&mut Options) -> &mut Option<PathBuf>;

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

const fn combo(
    name: Text,
    values: &'static [Text],
    store: fn(&mut Options, i64),
    help: Text,
) -> OptionSpec {
    OptionSpec { name, kind: OptionKind::Combo { values }, help, store: Store::Number(store) }
}

const fn button(name: Text, help: Text) -> OptionSpec {
    OptionSpec { name, kind: OptionKind::Button, help, store: Store::Nothing }
}

const fn path(name: Text, field: PathField, help: Text) -> OptionSpec {
    OptionSpec { name, kind: OptionKind::Text { default: "" }, help, store: Store::Path(field) }
}

pub(crate) const CLEAR_HASH: Text = "Clear Hash";
pub(crate) const OPPONENT: Text = "UCI_Opponent";
pub(crate) const SAVE_HASH: Text = "Save Hash";
pub(crate) const LOAD_HASH: Text = "Load Hash";
pub(super) const PONDER: Text = "Ponder";
pub(super) const LIMIT_STRENGTH: Text = "UCI_LimitStrength";
pub(super) const ELO: Text = "UCI_Elo";
pub(super) const LEVEL: Text = "Level";
pub(super) const OWN_BOOK: Text = "OwnBook";
pub(super) const BOOK_PRACTICE: Text = "BookPractice";

/// Every option, in the order in which it is announced.
pub static OPTIONS: &[OptionSpec] = &{
    let mut all = [FOR_USERS[0]; FOR_USERS.len() + TUNABLE.len()];
    let mut index = 0;
    while index < all.len() {
        all[index] = match index.checked_sub(FOR_USERS.len()) {
            Some(parameter) => tunable(TUNABLE[parameter]),
            None => FOR_USERS[index],
        };
        index += 1;
    }
    all
};

/// A parameter of the search, in a build with the `tune` feature. Some are divisors, so none is 0.
const fn tunable((name, default): (Text, i32)) -> OptionSpec {
    let default = default as i64;
    spin(name, default, [1, 4 * default], |_, _| {}, "A parameter of the search.")
}

#[rustfmt::skip]
const FOR_USERS: &[OptionSpec] = &[
    spin("Hash", 16, [1, 1 << 20], |o, n| o.hash_megabytes = n as usize,
        "The size of the hash table in MB. If the memory cannot be had, the old table stays."),
    spin("Threads", 1, [1, 1024], |o, n| o.threads = n as usize,
        "The number of search threads."),
    button(CLEAR_HASH,
        "Forgets all that earlier searches found."),
    check(PONDER, false, |o, on| o.ponder = on,
        "Says that the engine may think on the opponent's time, so it spends its own more freely."),
    spin("MultiPV", 1, [1, 256], |o, n| o.multi_pv = n as usize,
        "The number of best moves to score and report."),
    spin("Move Overhead", 10, [0, 5000], |o, n| o.move_overhead = Duration::from_millis(n as u64),
        "The milliseconds that a move takes to reach the clock. Raise it if games are lost on time."),
    check("UCI_Chess960", false, |o, on| o.chess960 = on,
        "Chess960: castling is written as king takes rook, and `KQkq` name the outermost rooks."),
    check("UCI_ShowWDL", false, |o, on| o.show_wdl = on,
        "Adds the wins, draws and losses to expect in a thousand games to each score."),
    check(LIMIT_STRENGTH, false, |o, on| o.limit_strength = on,
        "Plays like a person rated `UCI_Elo`, at every level but B4, B5 and B6."),
    spin(ELO, 1500, [600, 2800], |o, n| o.elo = n as u32,
        "The rating for `UCI_LimitStrength`."),
    spin("Skill Level", 20, [0, 20], |o, n| o.skill_level = n as u32,
        "Below 20, plays like a person rated 600 and 100 more a level. `UCI_LimitStrength` overrides it."),
    path("SyzygyPath", |o| &mut o.syzygy_path,
        "The folders of Syzygy tablebases, joined by `;`, or outside Windows by `:`."),
    spin("SyzygyProbeLimit", 7, [0, 7], |o, n| o.probing.most_men = n as usize,
        "Syzygy tables of more men than this are not used."),
    spin("SyzygyProbeDepth", 1, [1, 100], |o, n| o.probing.least_depth = n as i32,
        "The largest tables in use are probed only with this many plies left. Raise it for a slow disk."),
    check("Syzygy50MoveRule", true, |o, on| o.probing.heeds_fifty_moves = on,
        "Off, a win in the Syzygy tables counts even if the fifty-move rule would come first."),
    check("OwnEndings", true, |o, on| o.own_endings = on,
        "Solves endings of up to four men in memory when they come into view, and plays them exactly."),
    check("UCI_AnalyseMode", false, |o, on| o.analyse_mode = on,
        "Makes every search an analysis, as `go infinite` is: at full strength and impartial."),
    path("HashFile", |o| &mut o.hash_file,
        "The file for `Save Hash` and `Load Hash`."),
    button(SAVE_HASH,
        "Writes the hash table to `HashFile`, once the search has been stopped."),
    button(LOAD_HASH,
        "Replaces the hash table's contents by those of `HashFile`."),
    path("EvalFile", |o| &mut o.eval_file,
        "A network to play with, in place of the built-in one."),
    combo(LEVEL, Level::NAMES, |o, n| o.level = Level::ALL[n as usize],
        "A level of the Fidelity Elite. With `Off` only the GUI's limits apply."),
    spin("B2_GameSeconds", 300, [1, 38_340], |o, n| o.b2_game_time = Duration::from_secs(n as u64),
        "The time for the whole game at level B2."),
    OptionSpec { name: "B3_TimeControl", kind: OptionKind::Text { default: "40/7200:20/3600" },
        store: Store::TimeControl(|o, control| o.b3_time_control = control),
        help: "Level B3's one to three periods, each `MOVES/SECONDS+INCREMENT`, joined by colons." },
    spin("B4_Depth", 6, [1, 32], |o, n| o.b4_depth = n as u32,
        "The plies that level B4 deepens to."),
    spin("B5_Depth", 6, [1, 32], |o, n| o.b5_depth = n as u32,
        "The plies of level B5's one pass."),
    spin("B6_MateIn", 4, [1, 16], |o, n| o.b6_mate_in = n as u32,
        "The longest mate, in moves, that level B6 looks for."),
    spin("B7_MoveSeconds", 5, [1, 639], |o, n| o.b7_move_time = Duration::from_secs(n as u64),
        "The time for each move at level B7."),
    combo("Style", Style::NAMES, |o, n| o.style = Style::ALL[n as usize],
        "`Classic` searches full width and evaluates as the Elite did."),
    combo("CheckExtension", CheckExtension::NAMES, |o, n| o.rules.check = CheckExtension::ALL[n as usize],
        "The checks or replies that earn another ply in the full-width search."),
    combo("RecaptureExtension", RecaptureExtension::NAMES, |o, n| o.rules.recapture = RecaptureExtension::ALL[n as usize],
        "The captures that earn another ply in the full-width search."),
    combo("QuiescenceChecks", QuiescenceChecks::NAMES, |o, n| o.rules.quiescence = QuiescenceChecks::ALL[n as usize],
        "How the full-width search treats checks beyond its depth."),
    check("PawnExtension", true, |o, on| o.rules.pawn = on,
        "A pawn's move to the seventh rank earns another ply in the full-width search."),
    spin("NodesPerSecond", 0, [0, 100_000_000], |o, n| o.nodes_per_second = n as u64,
        "Sleeps so as to search no faster than this; 0 is no limit."),
    spin("DrawDesirability", 5, [1, 9], |o, n| o.draw_desirability = n as usize,
        "What a draw is worth: almost a loss, -2, -1, -0.5, 0, +0.5, +1, +2 pawns, almost a win."),
    spin("Variety", 0, [0, 100], |o, n| o.variety = n as i32,
        "Picks at random among the moves within this many centipawns of the best."),
    spin("Seed", 0, [0, i32::MAX as i64], |o, n| o.seed = n as u64,
        "Makes every random choice repeat; 0 takes a seed from the clock."),
    check("Resign", false, |o, on| o.resign = on,
        "In XBoard and in `play`: resigns when mate is forced or the game has long been hopeless."),
    check(OWN_BOOK, false, |o, on| o.own_book = on,
        "Plays from `UserBook`, then from `BookFile` or the built-in book. Analysis never does."),
    path("BookFile", |o| &mut o.files.book,
        "A Polyglot book, in place of the built-in one."),
    path("UserBook", |o| &mut o.files.user_book,
        "A text file with a line of play on each row."),
    check(BOOK_PRACTICE, false, |o, on| o.book_practice = on,
        "Chooses evenly among all known moves, those of weight 0 included."),
    spin("BookDepth", 60, [0, 1000], |o, n| o.book_depth = n as u32,
        "No book move is played after this many plies."),
    path("LearningFile", |o| &mut o.files.learning,
        "Where it remembers the moves that led to losses, so as not to play them again."),
    OptionSpec { name: OPPONENT, kind: OptionKind::Text { default: "" }, store: Store::Nothing,
        help: "Who the opponent is, as the GUI tells it. It is logged, and changes nothing." },
    path("Debug Log File", |o| &mut o.debug_log_file,
        "A file to which every line read and written is appended, with its time."),
];
