//! The routes: the page's files, its socket, and games going in and out. None of them takes the
//! name of a file on this machine.

use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::{io, thread};

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::ws::{self, WebSocket, WebSocketUpgrade};
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Router, middleware};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use super::guard::{self, Guard};
use super::hub::Message;
use super::import::{self, Found};
use super::pages::PageId;
use super::request::{Download, View};
use super::{Answer, assets};

const LARGEST_UPLOAD: usize = 16 << 20;
const LARGEST_REQUEST: usize = 1 << 20;
/// A page that falls this many messages behind is cut off. It comes back, and is told all anew.
const BACKLOG: usize = 256;

type Hub = State<Sender<Message>>;

/// Serves on a thread of its own, for as long as the program runs.
pub(super) fn start(listener: TcpListener, guard: Guard, hub: Sender<Message>) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    // A move is a small packet, which must not wait for company.
    let listener = axum::serve::ListenerExt::tap_io(listener, |it| drop(it.set_nodelay(true)));
    let root = Redirect::temporary(&guard.root());
    let router = Router::new()
        .route("/{_}", get(|| async { root }))
        .route("/{_}/", get(|| async { assets::page() }))
        .route("/{_}/page/{*name}", get(asset))
        .route("/{_}/socket", get(socket))
        .route("/{_}/open/{view}", post(upload))
        .route("/{_}/open/{view}/{number}", post(upload))
        .route("/{_}/save/{what}", get(download))
        .layer(DefaultBodyLimit::max(LARGEST_UPLOAD))
        .layer(middleware::from_fn_with_state(Arc::new(guard), guard::check))
        .with_state(hub);
    let serve = move || runtime.block_on(async { axum::serve(listener, router).await });
    thread::Builder::new().name("http".to_owned()).spawn(serve).map(drop)
}

async fn asset(Path((_, name)): Path<(String, String)>) -> Response {
    assets::find(&name).ok_or(StatusCode::NOT_FOUND).into_response()
}

async fn socket(State(hub): Hub, upgrade: WebSocketUpgrade) -> Response {
    upgrade.max_message_size(LARGEST_REQUEST).on_upgrade(|socket| converse(socket, hub))
}

async fn converse(mut socket: WebSocket, hub: Sender<Message>) {
    static PAGES: AtomicU64 = AtomicU64::new(0);
    let (page, (sender, mut outbox)) =
        (PageId(PAGES.fetch_add(1, Relaxed)), mpsc::channel(BACKLOG));
    // The hub is gone only as the program ends.
    let tell = |message| drop(hub.send(message));
    tell(Message::Joined(page, sender));
    loop {
        tokio::select! {
            text = outbox.recv() => {
                let Some(text) = text else { break };
                if socket.send(ws::Message::text(text)).await.is_err() {
                    break;
                }
            }
            message = socket.recv() => match message {
                Some(Ok(ws::Message::Text(text))) => tell(Message::Asked(page, text.to_string())),
                Some(Ok(_)) => {}
                Some(Err(_)) | None => break,
            },
        }
    }
    tell(Message::Left(page));
}

async fn ask<T>(
    hub: &Sender<Message>,
    message: impl FnOnce(oneshot::Sender<Answer<T>>) -> Message,
) -> Answer<T> {
    let (reply, answer) = oneshot::channel();
    drop(hub.send(message(reply)));
    answer.await.unwrap_or_else(|_| Err("The server is stopping.".to_owned()))
}

#[derive(Deserialize)]
struct Destination {
    view: View,
    /// Of a file of several games, counted from 1.
    number: Option<usize>,
}

async fn upload(
    State(hub): Hub,
    Path(destination): Path<Destination>,
    body: Result<Bytes, BytesRejection>,
) -> Response {
    match body {
        Ok(bytes) => match open(&hub, destination, bytes).await {
            Ok(value) => {
                ([(header::CONTENT_TYPE, "application/json")], value.to_string()).into_response()
            }
            Err(cause) => (StatusCode::BAD_REQUEST, cause).into_response(),
        },
        Err(refusal) if refusal.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            (refusal.status(), "The file is larger than 16 MiB.").into_response()
        }
        Err(refusal) => refusal.into_response(),
    }
}

async fn open(hub: &Sender<Message>, to: Destination, bytes: Bytes) -> Answer<Value> {
    // A large file must hold up neither the other pages nor the clocks.
    let reading =
        tokio::task::spawn_blocking(move || import::read(bytes.into(), to.view, to.number));
    match reading.await.map_err(|error| error.to_string())?? {
        Found::Several { titles, count } => Ok(json!({ "titles": titles, "count": count })),
        Found::One(matter) => ask(hub, |reply| Message::Upload(to.view, matter, reply)).await,
    }
}

async fn download(State(hub): Hub, Path((_, what)): Path<(String, Download)>) -> Response {
    let headers = [
        (header::CONTENT_TYPE, "text/plain; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment"),
    ];
    match ask(&hub, |reply| Message::Download(what, reply)).await {
        Ok(text) => (headers, text).into_response(),
        Err(cause) => (StatusCode::CONFLICT, cause).into_response(),
    }
}
