//! The progress bar, which is hidden unless standard error is a terminal.

use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use reedswitch_base::Input;
use reedswitch_chess::GameTrees;

const STEPS_A_GAME: u64 = 1000;
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub(super) struct Bar(ProgressBar);

impl Bar {
    /// It is a spinner until another thread has counted the games, which a pipe does not allow.
    pub(super) fn new(file: &Path) -> Self {
        let bar = ProgressBar::no_length().with_style(style("{spinner} {elapsed}, {games} done"));
        let bar = bar.with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(REDRAW_INTERVAL);
            let (bar, file) = (bar.clone(), file.to_owned());
            std::thread::spawn(move || {
                let input = file.is_file().then(|| Input::open(&file, &["pgn"]).ok())??;
                let mut games = GameTrees::new(input);
                let count = std::iter::from_fn(|| games.skip_game()).count();
                bar.set_length(count as u64 * STEPS_A_GAME);
                bar.set_style(style(&format!("[{{bar:30}}] {{games}}/{count}, {{eta}} left")));
                Some(())
            });
        }
        Self(bar)
    }

    /// A function to be told what share of one game is done.
    pub(super) fn for_game(&self) -> impl FnMut(f64) {
        let mut counted = 0;
        move |share| {
            let steps = counted.max((share * STEPS_A_GAME as f64) as u64);
            self.0.inc(steps - std::mem::replace(&mut counted, steps));
        }
    }

    pub(super) fn suspend<R>(&self, print: impl FnOnce() -> R) -> R {
        self.0.suspend(print)
    }

    pub(super) fn finish(&self) {
        self.0.finish_and_clear();
    }
}

fn style(template: &str) -> ProgressStyle {
    let games = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = write!(out, "{}", state.pos() / STEPS_A_GAME);
    };
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    style.with_key("games", games).progress_chars("=> ")
}
