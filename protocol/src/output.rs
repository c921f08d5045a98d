//! The one writer of standard output, and the debug log.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

struct Log {
    path: PathBuf,
    file: File,
    opened_at: Instant,
}

/// A handle that any thread may write whole lines through.
#[derive(Clone, Default)]
pub(crate) struct Output(Arc<Mutex<Option<Log>>>);

impl Output {
    /// Writes one line. Whatever is in the text, it stays one line.
    pub(crate) fn line(&self, text: &str) {
        let breaks_line = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
        let line = text.replace(breaks_line, " ") + "\n";
        let mut log = self.lock();
        record(&mut log, '<', line.trim_end());
        Self::raw(&line);
    }

    /// Writes a text as it is, control characters and all, and keeps it out of the log.
    pub(crate) fn raw(text: &str) {
        let mut stdout = io::stdout().lock();
        if stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).is_err() {
            // Nobody is listening any more, and a search could otherwise run for ever.
            std::process::exit(0);
        }
    }

    pub(crate) fn log_input(&self, text: &str) {
        record(&mut self.lock(), '>', text);
    }

    pub(crate) fn log_output(&self, text: &str) {
        record(&mut self.lock(), '<', text);
    }

    /// Starts, moves or ends the log. If the file cannot be opened, the old log goes on.
    pub(crate) fn log_to(&self, path: Option<&Path>) -> Result<(), String> {
        let mut log = self.lock();
        if path != log.as_ref().map(|log| log.path.as_path()) {
            let open = |path: &Path| match File::options().create(true).append(true).open(path) {
                Ok(file) => Ok(Log { path: path.to_owned(), file, opened_at: Instant::now() }),
                Err(error) => Err(format!("cannot write the log {}: {error}", path.display())),
            };
            *log = path.map(open).transpose()?;
        }
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, Option<Log>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn record(log: &mut Option<Log>, direction: char, text: &str) {
    log::trace!("{direction} {text}");
    let Some(Log { path, file, opened_at }) = log else { return };
    // One write, so that engines that share a log do not mix their lines.
    let entry = format!("{:10.3} {direction} {text}\n", opened_at.elapsed().as_secs_f64());
    if let Err(error) = file.write_all(entry.as_bytes()) {
        log::error!("the log {} ends here: {error}", path.display());
        *log = None;
    }
}
