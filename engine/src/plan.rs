//! The one place where the options, the level's clock and the caller's limits become a search and
//! its budget.

use std::time::Duration;

use crate::eval::Style;
use crate::time::Allowance;
use crate::value::MAX_PLY;
use crate::{Level, Limits, Options};

/// The deepest iteration, which leaves plies for extensions and quiescence.
pub(crate) const MAX_DEPTH: u32 = MAX_PLY as u32 - 8;
/// The same for the full-width search, whose quiescence must never be cut short.
const MAX_FULL_WIDTH_DEPTH: u32 = 64;

/// The searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Selective,
    /// The selective search, playing like a person of this rating.
    Limited {
        elo: u32,
    },
    FullWidth {
        style: Style,
        is_iterative: bool,
    },
    /// The prover, for the shortest mate and all its keys or else for any mate.
    Mate {
        within: u32,
        all_keys: bool,
    },
}

/// What ends a search that reaches no limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// Nothing: the caller wants all that was asked for.
    AtLimit,
    /// A mate, or a single legal move: the time is better saved.
    WhenObvious,
    /// A mate. There is no limit, so the search also ends when no more signals can come.
    AtMate,
    /// `stop`, until which the move is held back even if a limit is reached.
    AtStop,
}

/// Which search to run, and what it may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Plan {
    pub(crate) method: Method,
    pub(crate) ending: Ending,
    pub(crate) depth: u32,
    pub(crate) nodes: u64,
    pub(crate) soft_nodes: u64,
    /// A mate within this many moves ends the search.
    pub(crate) mate: Option<u32>,
    /// The soft time limit: the time to aim at, where time saved on this move is of use later.
    pub(crate) target: Option<Duration>,
    /// The hard time limit.
    pub(crate) deadline: Option<Duration>,
    pub(crate) nodes_per_second: Option<u64>,
    /// `MultiPV`: the number of best moves to report.
    pub(crate) lines: usize,
    /// The move is held back, and time does not run out, until the ponder hit.
    pub(crate) ponder: bool,
    /// It studies the position and does not play in it: no book, no variety, no clock.
    pub(crate) is_analysis: bool,
    /// Finding a combination at a small depth counts for more than the nodes that it costs.
    pub(crate) follows_checks: bool,
    /// Contempt: what a draw is worth to the side to move, in centipawns.
    pub(crate) draw_score: i32,
}

fn least<T: Ord, const N: usize>(limits: [Option<T>; N]) -> Option<T> {
    limits.into_iter().flatten().min()
}

/// Whether the user asks what a position is worth, and not for a move in a game. The options that
/// give the engine a character as a player then have no say.
fn is_impartial(options: &Options, limits: &Limits) -> bool {
    options.analyse_mode || limits.infinite || (options.level == Level::Off && !limits.has_end())
}

impl Method {
    fn new(options: &Options, limits: &Limits, is_impartial: bool) -> Self {
        let style = options.style;
        match (options.level, limits.mate) {
            (Level::B6, asked) => {
                Self::Mate { within: asked.unwrap_or(options.b6_mate_in), all_keys: true }
            }
            (_, Some(within)) => Self::Mate { within, all_keys: false },
            (Level::B4, _) => Self::FullWidth { style, is_iterative: true },
            (Level::B5, _) => Self::FullWidth { style, is_iterative: false },
            _ if let Some(elo) = options.elo_limit()
                && !limits.full_strength
                && !is_impartial =>
            {
                Self::Limited { elo }
            }
            _ if style == Style::Classic => Self::FullWidth { style, is_iterative: true },
            _ => Self::Selective,
        }
    }
}

impl Plan {
    /// The plan for a move that is already chosen: a glance, only so that it has a fair score.
    pub(crate) fn for_book_move(self) -> Self {
        const DEPTH: u32 = 3;
        let method = match self.method {
            Method::FullWidth { style, .. } => Method::FullWidth { style, is_iterative: false },
            _ => Method::Selective,
        };
        Self { method, depth: self.depth.min(DEPTH), nodes_per_second: None, ..self }
    }

    pub(crate) fn style(&self) -> Style {
        if let Method::FullWidth { style, .. } = self.method { style } else { Style::Modern }
    }

    /// `own_time` is what the level's clock allows, if the level keeps one.
    pub(crate) fn new(options: &Options, limits: &Limits, own_time: Option<Allowance>) -> Self {
        let (level, is_impartial) = (options.level, is_impartial(options, limits));
        let method = Method::new(options, limits, is_impartial);
        let from_clock =
            |clock| Allowance::from_clock(clock, options.move_overhead, options.ponder);
        let timed = |_: &Allowance| !limits.infinite;
        let (gui_time, own_time) =
            (limits.clock.map(from_clock).filter(timed), own_time.filter(timed));
        // B7's time includes the move's way to the GUI, unless that would leave too little.
        let b7_time = options
            .b7_move_time
            .saturating_sub(options.move_overhead)
            .max(options.b7_move_time / 2);
        let b7_time = (level == Level::B7 && !limits.infinite).then_some(b7_time);
        let deadline = least([
            gui_time.map(|time| time.deadline),
            own_time.map(|time| time.deadline),
            b7_time,
            limits.move_time,
        ]);

        // For the other levels, and at limited strength, a clock is only a ceiling.
        let is_timed = level == Level::Off || own_time.is_some();
        let target = least([gui_time, own_time].map(|time| time.map(|time| time.target)));
        let target = target.filter(|_| is_timed && !matches!(method, Method::Limited { .. }));

        let (level_depth, deepest) = match (level, method) {
            (Level::B4, Method::FullWidth { .. }) => (Some(options.b4_depth), MAX_FULL_WIDTH_DEPTH),
            (Level::B5, Method::FullWidth { .. }) => (Some(options.b5_depth), MAX_FULL_WIDTH_DEPTH),
            (_, Method::FullWidth { .. }) => (None, MAX_FULL_WIDTH_DEPTH),
            _ => (None, MAX_DEPTH),
        };
        let ending = match level {
            _ if limits.infinite => Ending::AtStop,
            Level::Off if !limits.has_end() => Ending::AtStop,
            Level::B1 if !limits.has_end() => Ending::AtMate,
            Level::B1 | Level::B7 => Ending::WhenObvious,
            _ if target.is_some() => Ending::WhenObvious,
            _ => Ending::AtLimit,
        };
        let is_analysis =
            is_impartial || level == Level::B1 || matches!(method, Method::Mate { .. });
        let is_rationed = deadline.is_some() || limits.nodes.or(limits.soft_nodes).is_some();
        Self {
            method,
            ending,
            depth: least([limits.depth, level_depth])
                .map_or(deepest, |depth| depth.clamp(1, deepest)),
            nodes: limits.nodes.unwrap_or(u64::MAX),
            soft_nodes: limits.soft_nodes.unwrap_or(u64::MAX),
            mate: limits.mate,
            target,
            deadline,
            nodes_per_second: Some(options.nodes_per_second).filter(|&rate| rate > 0),
            lines: options.multi_pv,
            ponder: limits.ponder,
            is_analysis,
            follows_checks: is_analysis || (method == Method::Selective && !is_rationed),
            draw_score: if is_impartial { 0 } else { options.draw_score() },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Clock;
    use crate::level::LevelClock;

    fn plan(settings: &str, limits: &Limits) -> Plan {
        let options = Options::with(&settings.split_whitespace().collect::<Vec<_>>());
        Plan::new(&options, limits, LevelClock::new(&options).allowance(None))
    }

    fn clock(seconds: u64) -> Limits {
        Limits {
            clock: Some(Clock { remaining: Duration::from_secs(seconds), ..Clock::default() }),
            ..Limits::default()
        }
    }

    #[test]
    fn options_and_limits_choose_the_search_its_depth_and_its_ending() {
        use {Ending::*, Method::*};
        let full_width = |style, is_iterative| FullWidth { style, is_iterative };
        let (bare, infinite) = (Limits::default(), Limits { infinite: true, ..clock(60) });
        let mate = Limits { mate: Some(3), ..Limits::default() };
        for (settings, limits, expected) in [
            ("", &bare, (Selective, MAX_DEPTH, AtStop)),
            ("", &clock(60), (Selective, MAX_DEPTH, WhenObvious)),
            ("", &Limits::depth(999), (Selective, MAX_DEPTH, AtLimit)),
            ("", &mate, (Mate { within: 3, all_keys: false }, MAX_DEPTH, AtLimit)),
            ("Style=Classic", &Limits::depth(0), (full_width(Style::Classic, true), 1, AtLimit)),
            ("Level=A1", &bare, (Selective, MAX_DEPTH, WhenObvious)),
            ("Level=A1", &infinite, (Selective, MAX_DEPTH, AtStop)),
            ("Level=B1", &bare, (Selective, MAX_DEPTH, AtMate)),
            ("Level=B4", &Limits::depth(9), (full_width(Style::Modern, true), 6, AtLimit)),
            (
                "Level=B5 B5_Depth=8",
                &Limits::depth(3),
                (full_width(Style::Modern, false), 3, AtLimit),
            ),
            (
                "Level=B6 Style=Classic",
                &bare,
                (Mate { within: 4, all_keys: true }, MAX_DEPTH, AtLimit),
            ),
            ("UCI_LimitStrength=true", &clock(60), (Limited { elo: 1500 }, MAX_DEPTH, AtLimit)),
            ("UCI_LimitStrength=true", &infinite, (Selective, MAX_DEPTH, AtStop)),
            ("UCI_LimitStrength=true", &bare, (Selective, MAX_DEPTH, AtStop)),
        ] {
            let plan = plan(settings, limits);
            assert_eq!((plan.method, plan.depth, plan.ending), expected, "{settings} {limits:?}");
        }
    }

    #[test]
    fn checks_are_followed_in_analysis_and_where_only_the_depth_counts() {
        let depth = Limits::depth(9);
        for (settings, limits, expected) in [
            ("", &depth, true),
            ("UCI_AnalyseMode=true", &clock(60), true),
            ("", &Limits { depth: Some(9), ..clock(60) }, false),
            ("", &Limits { soft_nodes: Some(300), ..depth.clone() }, false),
            ("Level=A1", &depth, false),
            ("UCI_LimitStrength=true", &depth, false),
        ] {
            assert_eq!(plan(settings, limits).follows_checks, expected, "{settings} {limits:?}");
        }
    }

    #[test]
    fn a_timed_level_takes_the_smaller_budget_and_the_others_only_a_ceiling() {
        let times = |settings, limits: &Limits| {
            (plan(settings, limits).target, plan(settings, limits).deadline)
        };
        assert_eq!(times("Level=A8", &clock(10)), times("", &clock(10)));
        assert_eq!(times("Level=A1", &clock(36_000)), times("Level=A1", &Limits::default()));
        for level in ["Level=B1", "Level=B4", "Level=B5", "Level=B6", "Level=B7"] {
            assert_eq!(times(level, &clock(10)), (None, times("", &clock(10)).1), "{level}");
        }
        assert_eq!(times("Level=B7", &clock(36_000)), (None, Some(Duration::from_millis(4990))));
        assert_eq!(times("Level=B7", &Limits { infinite: true, ..clock(10) }), (None, None));
    }
}
