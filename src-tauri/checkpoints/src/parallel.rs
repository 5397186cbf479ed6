//! The threads for parallel file work.

use std::cell::Cell;
use std::panic::resume_unwind;
use std::thread;

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::sys;

static IDLE: Mutex<Option<ThreadPool>> = Mutex::new(None);

thread_local! {
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` on threads of its own. In a shared pool it would wait behind another folder's long walk, where no
/// cancel could reach it.
pub fn in_parallel<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if IS_WORKER.get() {
        return work();
    }
    let idle = IDLE.lock().take();
    let Some(pool) = idle.or_else(new_pool) else { return work() };
    let result = pool.install(work);
    IDLE.lock().get_or_insert(pool);
    result
}

/// Runs `waiting`, which mostly waits for the disk, on another thread while this one does `work`.
pub fn beside<A: Send, B>(waiting: impl Fn() -> A + Sync, work: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let other = thread::Builder::new().spawn_scoped(scope, &waiting);
        let done = work();
        (other.map_or_else(|_| waiting(), |other| other.join().unwrap_or_else(|panic| resume_unwind(panic))), done)
    })
}

fn new_pool() -> Option<ThreadPool> {
    sys::allow_many_open_files();
    // At least four, so that a small machine keeps working while a thread waits for the disk.
    let threads = thread::available_parallelism().map_or(4, |cores| cores.get().clamp(4, 12));
    // A walk recurses, and a waiting thread takes on other branches on top of its own.
    ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(64 << 20)
        .start_handler(|_| IS_WORKER.set(true))
        .build()
        .ok()
}
