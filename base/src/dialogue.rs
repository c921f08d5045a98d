//! Talking in lines over standard input and output, with a log of both sides.

use std::fs::File;
use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use crate::text::decode;

/// Ten times the `position` command of the longest legal game.
const LONGEST_LINE: u64 = 1 << 20;

/// A line's first word and the rest.
///
/// ```
/// assert_eq!(reedswitch_base::dialogue::first_word("level  B4 6"), ("level", "B4 6"));
/// ```
pub fn first_word(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()))
}

/// ` Did you mean 'X'?` for the candidate nearest to a word, or nothing if none is near.
///
/// ```
/// use reedswitch_base::dialogue::suggestion;
///
/// assert_eq!(suggestion("udno", ["redo", "undo"]), " Did you mean 'undo'?");
/// assert_eq!(suggestion("xyzzy", ["redo", "undo"]), "");
/// ```
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    /// No candidate is near a word longer than this.
    const LONGEST: usize = 30;
    let word: String = word.to_lowercase().chars().take(LONGEST).collect();
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let is_part = word.len() > 1 && candidate.starts_with(&word)
            || word.len() > 2 && candidate.contains(&word);
        if is_part { 1 } else { strsim::damerau_levenshtein(&word, &candidate) }
    };
    let nearest = candidates.into_iter().min_by_key(|candidate| distance(candidate));
    let nearest = nearest.filter(|candidate| distance(candidate) <= word.len().div_ceil(3));
    nearest.map(|candidate| format!(" Did you mean '{candidate}'?")).unwrap_or_default()
}

/// A line that was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// Without the white space around it.
    pub text: String,
    /// It was over 1 MiB, and `text` is only its start.
    pub is_too_long: bool,
}

/// Lines of input, whatever their encoding and length. It never waits for more than one.
pub struct Reader<R> {
    source: R,
    log: Log,
}

impl<R: BufRead> Reader<R> {
    /// Each line read goes into `log`.
    pub fn new(source: R, log: Log) -> Self {
        Self { source, log }
    }

    /// The next line; none at the end of the input.
    pub fn next_line(&mut self) -> io::Result<Option<Line>> {
        const KEPT_OF_A_LONG_LINE: usize = 100;
        let mut bytes = Vec::new();
        let count = self.source.by_ref().take(LONGEST_LINE + 1).read_until(b'\n', &mut bytes)?;
        if count == 0 {
            return Ok(None);
        }
        let is_too_long = count as u64 > LONGEST_LINE && bytes.last() != Some(&b'\n');
        if is_too_long {
            self.source.skip_until(b'\n')?;
            bytes.truncate(KEPT_OF_A_LONG_LINE);
        }
        let text = decode(&bytes).trim().to_owned();
        self.log.heard(&text);
        Ok(Some(Line { text, is_too_long }))
    }
}

/// The one writer of standard output, through which any thread may write whole lines.
///
/// If the output fails the process exits, since a search could otherwise run for ever: quietly for
/// a closed pipe, and else with the cause and status 1.
#[derive(Clone)]
pub struct Writer(Log);

impl Writer {
    /// Each line written goes into `log`.
    pub fn new(log: Log) -> Self {
        Self(log)
    }

    /// Its log.
    pub fn log(&self) -> &Log {
        &self.0
    }

    /// Writes one line. Whatever is in the text, it stays one line.
    pub fn line(&self, text: &str) {
        let breaks_line = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
        let line = text.replace(breaks_line, " ") + "\n";
        // The lock is held throughout, so that the log has the lines in their true order.
        let mut log = self.0.lock();
        record(&mut log, '<', line.trim_end());
        Self::raw(&line);
    }

    /// Writes a text as it is, control characters and all, and keeps it out of the log.
    pub fn raw(text: &str) {
        let mut stdout = io::stdout().lock();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::BrokenPipe => process::exit(0),
            Err(error) => {
                let _ = writeln!(io::stderr(), "error: cannot write the output: {error}");
                process::exit(1);
            }
        }
    }
}

/// A file to which each line is appended with its time. Its clones share it, and it starts closed.
#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<LogFile>>);

#[derive(Default)]
struct LogFile {
    path: Option<PathBuf>,
    /// With the time of its opening. A write that fails closes it.
    open: Option<(File, Instant)>,
}

impl Log {
    /// Starts, moves or ends the log. If the file cannot be opened, the old log goes on.
    pub fn write_to(&self, path: Option<&Path>) -> Result<(), String> {
        let mut log = self.lock();
        if path != log.path.as_deref() {
            let open = |path: &Path| match File::options().create(true).append(true).open(path) {
                Ok(file) => Ok((file, Instant::now())),
                Err(error) => Err(format!("cannot write the log {}: {error}", path.display())),
            };
            *log = LogFile { open: path.map(open).transpose()?, path: path.map(Path::to_owned) };
        }
        Ok(())
    }

    /// Notes a line of input that did not come through a [`Reader`].
    pub fn heard(&self, text: &str) {
        record(&mut self.lock(), '>', text);
    }

    /// Notes a line of output that did not go through a [`Writer`].
    pub fn said(&self, text: &str) {
        record(&mut self.lock(), '<', text);
    }

    fn lock(&self) -> MutexGuard<'_, LogFile> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn record(log: &mut LogFile, direction: char, text: &str) {
    log::trace!("{direction} {text}");
    let LogFile { path: Some(path), open: Some((file, opened_at)) } = log else { return };
    // One write, so that engines that share a log do not mix their lines.
    let entry = format!("{:10.3} {direction} {text}\n", opened_at.elapsed().as_secs_f64());
    if let Err(error) = file.write_all(entry.as_bytes()) {
        log::error!("the log {} ends here: {error}", path.display());
        log.open = None;
    }
}
