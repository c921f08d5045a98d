//! `reedswitch board`.

use std::thread;

use reedswitch_engine::{Engine, Setting};
use reedswitch_web::Board;

use crate::console;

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
    let board = Board::open(Engine::new(options)?, args.port.unwrap_or(0))?;
    ctrlc::set_handler(board.stopper())?;
    let address = board.address().to_owned();
    console::print(&address);
    eprintln!("The board is at that address until Ctrl-C. Games and analyses are saved as you go.");
    if !args.no_open {
        // Some openers return only when the browser is closed.
        thread::spawn(move || {
            if let Err(error) = open::that(&address) {
                log::warn!("no browser could be started, so open the address yourself: {error}");
            }
        });
    }
    board.serve();
    Ok(())
}
