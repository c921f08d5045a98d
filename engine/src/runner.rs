//! An engine on a thread of its own, so that its caller can go on reading input.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use reedswitch_chess::Game;

use crate::threads::STACK_BYTES;
use crate::{Decision, Engine, Event, Limits, Signals};

type Task = Box<dyn FnOnce(&mut Engine) + Send>;

/// Hears one search, on the engine's thread. Each search has a listener of its own, so a move can
/// never be mistaken for another search's.
pub trait Listener: Send + 'static {
    /// News from the search.
    fn hear(&mut self, event: Event);
    /// Its one and only result.
    fn decided(self, decision: Decision);
}

/// Runs searches and other tasks on an engine, strictly in the order given.
pub struct Runner {
    tasks: Option<Sender<Task>>,
    thread: Option<JoinHandle<()>>,
    /// The signals of the searches that have not decided yet, oldest first.
    pending: Arc<Mutex<VecDeque<Arc<Signals>>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Runner {
    /// Starts the engine's thread.
    pub fn new(mut engine: Engine) -> io::Result<Self> {
        let (tasks, queue) = mpsc::channel::<Task>();
        let builder = thread::Builder::new().name("search".to_owned()).stack_size(STACK_BYTES);
        let thread = builder.spawn(move || queue.into_iter().for_each(|task| task(&mut engine)))?;
        Ok(Self { tasks: Some(tasks), thread: Some(thread), pending: Arc::default() })
    }

    /// Queues a task.
    pub fn queue(&self, task: impl FnOnce(&mut Engine) + Send + 'static) {
        if let Some(tasks) = &self.tasks {
            // The thread outlives the sender unless it has panicked, which it has then reported.
            let _ = tasks.send(Box::new(task));
        }
    }

    /// Queues a search, whose clock starts now. An earlier one that would never end is stopped.
    pub fn go(&self, game: Game, limits: Limits, mut listener: impl Listener) {
        self.stop_if_endless();
        let (signals, pending) = (Arc::new(Signals::default()), Arc::clone(&self.pending));
        lock(&pending).push_back(Arc::clone(&signals));
        self.queue(move |engine| {
            let decision =
                engine.think(&game, &limits, &signals, &mut |event| listener.hear(event));
            lock(&pending).pop_front();
            listener.decided(decision);
        });
    }

    /// Whether a search has yet to decide.
    pub fn is_searching(&self) -> bool {
        !lock(&self.pending).is_empty()
    }

    /// Ends every search asked for so far; each still gives its move.
    pub fn stop(&self) {
        lock(&self.pending).iter().for_each(|signals| signals.stop());
    }

    /// Ends the searches that only a signal would end.
    pub fn stop_if_endless(&self) {
        lock(&self.pending).iter().for_each(|signals| signals.stop_if_endless());
    }

    /// Tells the latest search that the move it ponders on has been played.
    pub fn ponder_hit(&self) {
        if let Some(signals) = lock(&self.pending).back() {
            signals.ponder_hit();
        }
    }
}

impl Drop for Runner {
    /// Waits for all that is queued, stopping only what would never end.
    fn drop(&mut self) {
        self.stop_if_endless();
        self.tasks = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
