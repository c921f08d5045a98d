//! `board`: a local server, and the page that it serves.
//!
//! One thread speaks HTTP. Another, the hub, owns the game and the other views: it takes the pages'
//! requests and the engines' reports from one queue, saves what has changed, and then tells every
//! page. A page keeps nothing that it could lose.

mod analyse;
mod assets;
mod desk;
mod guard;
mod http;
mod hub;
mod import;
mod job;
mod machine;
mod pages;
mod play;
mod request;
mod review;
mod scene;
mod shelf;
mod solve;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc::{self, Receiver, Sender};

use reedswitch_engine::Engine;

use guard::Guard;
use hub::{Hub, Message};

/// What a request gives: a value for the page that asked, or why nothing has changed.
type Answer<T = ()> = Result<T, String>;

/// The server of the board.
pub struct Board {
    address: String,
    hub: Hub,
    sender: Sender<Message>,
    messages: Receiver<Message>,
}

impl Board {
    /// Listens on this port of 127.0.0.1, or on any free one for 0, and takes up the saved game.
    pub fn open(engine: Engine, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            io::Error::other(match error.kind() {
                io::ErrorKind::AddrInUse => {
                    format!("port {port} is in use; name another with --port, or none for any")
                }
                _ => format!("cannot listen on port {port}: {error}"),
            })
        })?;
        let guard = Guard::new(listener.local_addr()?.port())?;
        let (address, (sender, messages)) = (guard.address(), mpsc::channel());
        let hub = Hub::new(engine, &sender)?;
        http::start(listener, guard, sender.clone())?;
        Ok(Self { address, hub, sender, messages })
    }

    /// The page's address, with the token that admits to it.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// A function that any thread may call to end [`serve`](Self::serve).
    pub fn stopper(&self) -> impl Fn() + Send + 'static {
        let sender = self.sender.clone();
        move || drop(sender.send(Message::Quit))
    }

    /// Serves the pages until it is stopped, and then saves the game to the millisecond.
    pub fn serve(self) {
        self.hub.run(&self.messages);
    }
}
