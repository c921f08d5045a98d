//! An engine on a thread of its own, so that its caller can go on reading input.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use reedswitch_base::dialogue::Log;
use reedswitch_chess::Game;

use crate::threads::STACK_BYTES;
use crate::{Decision, Engine, Event, Limits, Options, Setting, Signals};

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
    outlook: Arc<Mutex<Outlook>>,
    log: Log,
}

/// The engine's options after its last task, and the settings that it has yet to come to.
struct Outlook {
    in_force: Options,
    queued: VecDeque<Setting>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Runner {
    /// Starts the engine's thread, and the log if `Debug Log File` names one.
    pub fn new(mut engine: Engine) -> io::Result<Self> {
        let (in_force, log) = (engine.options().clone(), Log::default());
        log.write_to(in_force.debug_log_file()).map_err(io::Error::other)?;
        let outlook = Arc::new(Mutex::new(Outlook { in_force, queued: VecDeque::new() }));
        let (tasks, queue) = mpsc::channel::<Task>();
        let builder = thread::Builder::new().name("search".to_owned()).stack_size(STACK_BYTES);
        let thread = builder.spawn(move || queue.into_iter().for_each(|task| task(&mut engine)))?;
        Ok(Self { tasks: Some(tasks), thread: Some(thread), pending: Arc::default(), outlook, log })
    }

    /// The log that `Debug Log File` names, for the front end's lines.
    pub fn log(&self) -> &Log {
        &self.log
    }

    /// The options that a task queued now will find, unless a queued setting is then refused.
    pub fn options(&self) -> Options {
        let outlook = lock(&self.outlook);
        let mut options = outlook.in_force.clone();
        outlook.queued.iter().for_each(|setting| options.apply(setting));
        options
    }

    /// Queues a change of an option. `answer` gets what the user should be told, or why the old
    /// value stays.
    pub fn set(
        &self,
        setting: Setting,
        answer: impl FnOnce(Result<Vec<String>, String>) + Send + 'static,
    ) {
        // The log cannot wait for the queue, or it would miss the lines that are read meanwhile.
        let mut wanted = self.options();
        wanted.apply(&setting);
        if let Err(cause) = self.log.write_to(wanted.debug_log_file()) {
            return answer(Err(cause));
        }
        lock(&self.outlook).queued.push_back(setting.clone());
        let outlook = Arc::clone(&self.outlook);
        self.send(move |engine| {
            let outcome = engine.set(&setting).map_err(|error| error.to_string());
            let mut outlook = lock(&outlook);
            outlook.queued.pop_front();
            outlook.in_force.clone_from(engine.options());
            drop(outlook);
            answer(outcome);
        });
    }

    /// Queues a task.
    pub fn queue(&self, task: impl FnOnce(&mut Engine) + Send + 'static) {
        self.queue_then(task, |()| {});
    }

    /// Queues a task and waits for its result; none if the engine's thread has died.
    pub fn ask<T: Send + 'static>(
        &self,
        task: impl FnOnce(&mut Engine) -> T + Send + 'static,
    ) -> Option<T> {
        let (sender, answer) = mpsc::channel();
        self.queue_then(task, move |result| drop(sender.send(result)));
        let result = answer.recv().ok()?;
        // The task may have put the options back to their defaults.
        if let Err(cause) = self.log.write_to(self.options().debug_log_file()) {
            log::warn!("{cause}");
        }
        Some(result)
    }

    /// `then` runs once [`options`](Self::options) shows whatever the task did to them.
    fn queue_then<T>(
        &self,
        task: impl FnOnce(&mut Engine) -> T + Send + 'static,
        then: impl FnOnce(T) + Send + 'static,
    ) {
        let outlook = Arc::clone(&self.outlook);
        self.send(move |engine| {
            let result = task(engine);
            lock(&outlook).in_force.clone_from(engine.options());
            then(result);
        });
    }

    fn send(&self, task: impl FnOnce(&mut Engine) + Send + 'static) {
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
