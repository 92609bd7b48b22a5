//! The bound on concurrent work. Every build step and every execution holds a slot while it runs.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::error::RunnerError;
use crate::monitor::Monitor;

thread_local! {
    static HOLDS_SLOT: Cell<bool> = const { Cell::new(false) };
}

/// A first-in, first-out semaphore, so that a loop of quick executions cannot starve a build.
pub struct JobSemaphore {
    pub slot_count: NonZeroUsize,
    tickets: Mutex<Tickets>,
    slot_released: Condvar,
}

#[derive(Default)]
struct Tickets {
    issued: usize,
    released: usize,
}

/// Releases its slot when dropped.
pub struct Slot<'a>(&'a JobSemaphore);

impl JobSemaphore {
    pub fn new(slot_count: NonZeroUsize) -> Self {
        Self { slot_count, tickets: Mutex::default(), slot_released: Condvar::new() }
    }

    /// Waits for a slot. Returns `None` at once if this thread holds one, whose process is then suspended.
    pub fn acquire_slot(&self) -> Option<Slot<'_>> {
        if HOLDS_SLOT.replace(true) {
            return None;
        }
        let mut tickets = self.lock_tickets();
        let ticket = tickets.issued;
        tickets.issued += 1;
        drop(self.slot_released.wait_while(tickets, |tickets| ticket >= tickets.released + self.slot_count.get()));
        Some(Slot(self))
    }

    fn lock_tickets(&self) -> MutexGuard<'_, Tickets> {
        self.tickets.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        HOLDS_SLOT.set(false);
        let mut tickets = self.0.lock_tickets();
        let has_waiter = tickets.issued > tickets.released + self.0.slot_count.get();
        tickets.released += 1;
        if has_waiter {
            self.0.slot_released.notify_all();
        }
    }
}

/// Calls `work` with `job_count` threads for its parallel iterators.
pub fn run_with_jobs<T: Send, E: Send + From<RunnerError>>(
    job_count: NonZeroUsize,
    work: impl FnOnce() -> Result<T, E> + Send,
) -> Result<T, E> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(job_count.get()).build();
    pool.map_err(|error| RunnerError::Io(std::io::Error::other(error)))?.install(work)
}

/// Maps `items` of very unequal cost in parallel, until the user asks to stop.
pub fn map_in_parallel<T: Sync, U: Send, E: Send + From<RunnerError>>(
    items: &[T],
    monitor: &dyn Monitor,
    map: impl Fn(&T) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    let map_item = |item| {
        monitor.check_interruption()?;
        map(item)
    };
    items.par_iter().with_max_len(1).map(map_item).collect()
}
