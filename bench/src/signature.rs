//! `bench`: the search's speed, and a node count that identifies the build.

use std::num::NonZeroU32;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use reedswitch_base::cpu::Cpu;
use reedswitch_chess::{Game, Position, excerpt};
use reedswitch_engine::{Decision, Engine, Limits, Setting, Signals};

use crate::{BenchError, Print, per_second};

const DEFAULT_DEPTH: u32 = 16;

/// Openings, middlegames and endings, in about the proportions in which a game meets them.
pub(crate) fn positions() -> impl Iterator<Item = Position> {
    include_str!("positions.fen").lines().filter_map(|fen| Position::from_fen(fen).ok())
}

/// Searches the built-in positions, each from a fresh start. On one thread the node count is the
/// same on every processor and system.
pub fn bench(engine: &mut Engine, depth: Option<u32>, print: Print) {
    search_all(engine, depth, &AtomicBool::new(false), print);
}

/// False if it was stopped.
fn search_all(engine: &mut Engine, depth: Option<u32>, stop: &AtomicBool, print: Print) -> bool {
    let mut limits = Limits::depth(depth.unwrap_or(DEFAULT_DEPTH));
    // Any limit on the nodes makes this the search that plays games.
    limits.nodes = Some(u64::MAX);
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for (number, position) in (1..).zip(positions()) {
        engine.new_game();
        let Some(decision) = search(engine, position, &limits, stop) else { return false };
        let (line, best) = (&decision.line, position.san(decision.best_move().unwrap_or_default()));
        print(&format!(
            "{number:3}  {best:7}{:>7}{:10}  {}",
            line.score,
            line.nodes,
            position.epd()
        ));
        nodes += line.nodes;
        time += line.elapsed;
    }
    engine.new_game();
    print(&format!("SIMD path: {}", Cpu::chosen().name()));
    print(&format!("{nodes} nodes {} nps", per_second(nodes, time)));
    true
}

/// A search that a second thread ends soon after `stop` is set, and that then gives nothing.
fn search(
    engine: &mut Engine,
    position: Position,
    limits: &Limits,
    stop: &AtomicBool,
) -> Option<Decision> {
    const GLANCE: Duration = Duration::from_millis(20);
    let (signals, (searching, ended)) = (&Signals::default(), mpsc::channel::<()>());
    let decision = thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
                if stop.load(Relaxed) {
                    signals.stop();
                }
            }
        });
        let _searching = searching;
        engine.think(&Game::new(position), limits, signals, &mut |_| ())
    });
    (!stop.load(Relaxed)).then_some(decision)
}

/// The arguments of `bench` as testers type them: none, `DEPTH`, or `HASH THREADS [DEPTH]`.
#[derive(Clone, Debug, Default)]
pub struct Bench {
    /// `Hash` and `Threads`, if they were given.
    pub settings: Vec<Setting>,
    /// The depth, if it was given.
    pub depth: Option<u32>,
}

impl FromStr for Bench {
    type Err = BenchError;

    fn from_str(arguments: &str) -> Result<Self, BenchError> {
        let refusal = || {
            let given = excerpt(arguments.trim());
            BenchError(format!("bench takes DEPTH or HASH THREADS DEPTH, from 1 up, not '{given}'"))
        };
        let numbers = arguments.split_whitespace().map(|word| word.parse().map(NonZeroU32::get));
        let numbers: Vec<u32> = numbers.collect::<Result<_, _>>().map_err(|_| refusal())?;
        let (values, depth) = match numbers[..] {
            [] | [_, _] => (&numbers[..], None),
            [depth] | [_, _, depth] => (&numbers[..numbers.len() - 1], Some(depth)),
            _ => return Err(refusal()),
        };
        let setting = |(name, value): (_, &u32)| Setting::new(name, &value.to_string());
        let settings: Result<_, _> =
            ["Hash", "Threads"].into_iter().zip(values).map(setting).collect();
        Ok(Self { settings: settings.map_err(|_| refusal())?, depth })
    }
}

impl Bench {
    /// Runs [`bench`] unless `stop` is set first, and then gives the engine its own options back.
    pub fn run(
        &self,
        engine: &mut Engine,
        stop: &AtomicBool,
        print: Print,
    ) -> Result<(), BenchError> {
        let own: Vec<Setting> =
            self.settings.iter().filter_map(|it| engine.options().get(it.name())).collect();
        let is_whole =
            set(engine, &self.settings).map(|()| search_all(engine, self.depth, stop, print));
        set(engine, &own)?;
        is_whole?.then_some(()).ok_or_else(|| BenchError("bench was stopped".to_owned()))
    }
}

fn set(engine: &mut Engine, settings: &[Setting]) -> Result<(), BenchError> {
    let all = settings.iter().try_for_each(|setting| engine.set(setting).map(drop));
    all.map_err(|error| BenchError(error.to_string()))
}

#[test]
fn every_built_in_position_is_playable() {
    let playable = positions().filter(|position| position.count_moves() > 1).count();
    assert_eq!(playable, include_str!("positions.fen").lines().count());
}
