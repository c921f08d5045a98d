//! Results to standard output and all else to standard error, neither of which may panic.

use std::io::{self, ErrorKind, Write};
use std::process::{self, ExitCode};

/// Shows warnings, or whatever `RUST_LOG` asks for.
pub(crate) fn start_logging() {
    let wanted = env_logger::Env::default().default_filter_or("warn");
    env_logger::Builder::from_env(wanted)
        .format(|out, record| match record.level() {
            log::Level::Warn => writeln!(out, "warning: {}", record.args()),
            level => writeln!(out, "{}: {}", level.as_str().to_lowercase(), record.args()),
        })
        .init();
}

/// Prints a line of results. A closed pipe ends the program quietly.
pub(crate) fn print(line: &str) {
    match writeln!(io::stdout(), "{line}") {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => process::exit(0),
        Err(error) => {
            fail(&anyhow::Error::new(error).context("cannot write the results"));
            process::exit(1);
        }
    }
}

pub(crate) fn fail(error: &anyhow::Error) -> ExitCode {
    let _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::FAILURE
}

/// Reads a flag's time, such as `0.5`.
pub(crate) fn seconds(text: &str) -> Result<std::time::Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds < 1e9);
    seconds.map(std::time::Duration::from_secs_f64).ok_or("expected a number of seconds above zero")
}
