//! `reedswitch-train`: the tools that make the engine's numbers out of its own games.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

fn main() -> ExitCode {
    let wanted = env_logger::Env::default().default_filter_or("info");
    env_logger::Builder::from_env(wanted).format_target(false).init();
    let shown =
        reedswitch_train::run().and_then(|result| match writeln!(io::stdout(), "{result}") {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(anyhow::Error::new(error).context("cannot write the result"))
            }
            _ => Ok(()),
        });
    let Err(error) = shown else { return ExitCode::SUCCESS };
    let _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::FAILURE
}
