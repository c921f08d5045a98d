//! Progress: a bar on a terminal, and an occasional log line anywhere else.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use indicatif::{ProgressBar, ProgressStyle};

const SECONDS_BETWEEN_LINES: u64 = 30;

pub(crate) struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    lines_logged: AtomicU64,
}

impl Progress {
    pub(crate) fn new(unit: &'static str, done: u64, total: Option<u64>) -> Self {
        let template = match total {
            Some(_) => {
                format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left  {{msg}}")
            }
            None => format!("{{spinner}} {{human_pos}} {unit} in {{elapsed}}  {{msg}}"),
        };
        let style = ProgressStyle::with_template(&template)
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = total
            .map_or_else(ProgressBar::no_length, ProgressBar::new)
            .with_style(style)
            .with_position(done);
        bar.reset_eta();
        Self { bar, unit, lines_logged: AtomicU64::new(0) }
    }

    pub(crate) fn advance(&self, steps: u64, status: String) {
        self.bar.inc(steps);
        let lines_due = self.bar.elapsed().as_secs() / SECONDS_BETWEEN_LINES;
        if self.bar.is_hidden() && self.lines_logged.fetch_max(lines_due, Relaxed) < lines_due {
            log::info!("{} {}; {status}", self.bar.position(), self.unit);
        }
        self.bar.set_message(status);
    }
}
