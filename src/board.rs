//! `reedswitch board`.

use std::sync::mpsc::{self, Sender};
use std::thread;

use reedswitch_engine::{Engine, Setting};
use reedswitch_web::Board;

use crate::console;

#[cfg(unix)]
const NICENESS: i32 = 10;

/// Opens a board in your browser, to play, analyse, review games and solve problems
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  reedswitch board\n  \
                        reedswitch board --port 8064 --no-open --option SyzygyPath=tables")]
pub(crate) struct Args {
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only prints the address
    #[arg(long)]
    no_open: bool,
}

pub(crate) fn run(args: &Args, options: &[Setting]) -> anyhow::Result<()> {
    // A thread takes its priority from its maker, so this one comes first, and the engine's after.
    let opener = (!args.no_open).then(start_opener);
    // With a search on every core, the browser would otherwise wait for its turn to draw a move.
    #[cfg(unix)]
    let _ = rustix::process::nice(NICENESS);
    let board = Board::open(Engine::new(options)?, args.port.unwrap_or(0))?;
    ctrlc::set_handler(board.stopper())?;
    console::print(board.address());
    eprintln!("The board is at that address until Ctrl-C. Games and analyses are saved as you go.");
    if let Some(opener) = opener {
        opener.send(board.address().to_owned())?;
    }
    board.serve();
    Ok(())
}

/// Opens the address that it is sent. Some openers return only when the browser is closed.
fn start_opener() -> Sender<String> {
    let (sender, address) = mpsc::channel();
    thread::spawn(move || {
        if let Ok(Err(error)) = address.recv().map(open::that) {
            log::warn!("no browser could be started, so open the address yourself: {error}");
        }
    });
    sender
}
