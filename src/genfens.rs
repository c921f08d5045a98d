//! `reedswitch genfens`, also in OpenBench's spelling, where each argument is a whole command.

use std::ffi::OsString;
use std::sync::atomic::AtomicBool;

use reedswitch_bench::Genfens;

use crate::console;

const COMMAND: &str = "genfens ";

/// Prints random, balanced openings for self-play, as OpenBench asks for them
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  reedswitch genfens 100 seed 1 book openings.epd\n  \
                        reedswitch \"genfens 100 seed 1 book None\" quit")]
pub(crate) struct Args {
    /// N [seed S] [book FILE|None] [plies P] [margin CP]
    #[arg(required = true, value_name = "REQUEST")]
    words: Vec<String>,
}

/// The program's arguments, with `"genfens N ..."` in first place split after the command's name.
pub(crate) fn command_line() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    if let Some(request) = arguments.get(1).and_then(|first| first.to_str()?.strip_prefix(COMMAND))
    {
        let parts = [COMMAND.trim_end(), request].map(OsString::from);
        arguments.splice(1..2, parts);
    }
    arguments
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let mut requests = vec![String::new()];
    for word in args.words.iter().take_while(|word| word.trim() != "quit") {
        match (word.strip_prefix(COMMAND), requests.last_mut()) {
            (None, Some(request)) => request.extend([" ", word]),
            (next, _) => requests.extend(next.map(str::to_owned)),
        }
    }
    for request in requests {
        request
            .parse::<Genfens>()?
            .with_standard_input()
            .run(&AtomicBool::new(false), &mut console::print)?;
    }
    Ok(())
}
