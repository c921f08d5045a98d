//! Making tables one at a time, on one thread. It sleeps when there are no orders, and does not end:
//! the allocator may give a new thread a new heap, and keep the old one's working memory as well.

use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use reedswitch_base::memory;

use crate::material::Material;
use crate::table::Metric;
use crate::{retrograde, shelf};

/// More than the making of any table takes. With less to be had, play goes on without the table.
const WORKING_MEGABYTES: usize = 48;
/// How often someone who waits for a table is asked whether to go on waiting.
const GLANCE: Duration = Duration::from_millis(1);

/// A table that is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Order {
    pub(crate) material: Material,
    pub(crate) metric: Metric,
}

struct Queue {
    /// The most urgent first. An order stays until it is done.
    orders: VecDeque<Order>,
    has_worker: bool,
    /// The system has refused a thread or memory, and is not asked again at every node.
    is_closed: bool,
}

static QUEUE: Mutex<Queue> =
    Mutex::new(Queue { orders: VecDeque::new(), has_worker: false, is_closed: false });
static ORDER_PLACED: Condvar = Condvar::new();
static ORDER_DONE: Condvar = Condvar::new();

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Order {
    pub(crate) fn mates(material: Material) -> Self {
        Self { material, metric: Metric::Mate }
    }

    fn is_done(self) -> bool {
        shelf::has(self.material, self.metric)
    }

    /// The missing table to make next for it: one whose own sequels are all there.
    fn next_step(self) -> Option<Self> {
        if self.is_done() {
            return None;
        }
        let earlier = match self.metric {
            Metric::Mate => self.material.sequels().find_map(|it| Self::mates(it).next_step()),
            Metric::Zeroing => Self::mates(self.material).next_step(),
        };
        earlier.or(Some(self))
    }

    /// Makes it on this thread.
    pub(crate) fn fulfil(self) {
        while let Some(step) = self.next_step() {
            step.make();
        }
    }

    fn make(self) {
        /// Keeps two threads from making the same table, or from needing twice the memory.
        static BENCH: Mutex<()> = Mutex::new(());
        let (_bench, start) = (lock(&BENCH), Instant::now());
        if !self.is_done() {
            let table = retrograde::solve(self.material, self.metric);
            let table = table.expect("an ending's sequels are made before it");
            let (Self { material, metric }, bytes) = (self, table.bytes());
            log::debug!("solved {material} ({metric:?}) in {:.0?}: {bytes} bytes", start.elapsed());
            shelf::put(table, metric);
        }
    }
}

impl Queue {
    fn find_worker(&mut self) {
        if self.is_closed {
            self.orders.clear();
        } else if self.has_worker {
            ORDER_PLACED.notify_one();
        } else {
            match thread::Builder::new().name("endings".to_owned()).spawn(work) {
                Ok(_) => self.has_worker = true,
                Err(cause) => self.close(&cause),
            }
        }
    }

    fn close(&mut self, cause: &dyn Display) {
        log::warn!("no more endings are solved: {cause}");
        self.orders.clear();
        self.is_closed = true;
    }
}

/// Looks at the queue after each table, since a more urgent order may have come.
fn work() {
    loop {
        let room = memory::Table::<u8>::new(WORKING_MEGABYTES).map(drop);
        let mut queue = lock(&QUEUE);
        queue.orders.retain(|order| !order.is_done());
        if let Err(cause) = room {
            queue.close(&cause);
        }
        ORDER_DONE.notify_all();
        let Some(order) = queue.orders.front().copied() else {
            drop(ORDER_PLACED.wait(queue));
            continue;
        };
        drop(queue);
        order.next_step().into_iter().for_each(Order::make);
    }
}

/// Puts an ending at the back of the queue. A search may ask at every node, so that is cheap.
pub(crate) fn order_once(material: Material) {
    static ORDERED: [AtomicBool; Material::COUNT] = [const { AtomicBool::new(false) }; _];
    let is_ordered = &ORDERED[material.index()];
    if !is_ordered.load(Relaxed) && !is_ordered.swap(true, Relaxed) {
        let mut queue = lock(&QUEUE);
        queue.orders.push_back(Order::mates(material));
        queue.find_worker();
    }
}

/// Puts an order at the front of the queue, and waits for it as long as it may.
pub(crate) fn hurry(order: Order, may_wait: impl Fn() -> bool) {
    if order.is_done() {
        return;
    }
    let mut queue = lock(&QUEUE);
    queue.orders.retain(|&other| other != order);
    queue.orders.push_front(order);
    queue.find_worker();
    while queue.orders.contains(&order) && may_wait() {
        queue = ORDER_DONE.wait_timeout(queue, GLANCE).unwrap_or_else(PoisonError::into_inner).0;
    }
}
