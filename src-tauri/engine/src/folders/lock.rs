//! A lock on a folder and every folder shared with it. Captures share it, and a restore holds it alone.

use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use crate::model::{Cancel, are_shared};

/// How often a waiter looks whether it was cancelled.
const POLL: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Locks {
    held: Mutex<Vec<Hold>>,
    released: Condvar,
}

#[derive(Clone, PartialEq, Eq)]
struct Hold {
    folder: String,
    alone: bool,
}

/// Shows that no restore by anyone else is moving files in the folder.
pub struct FolderLock<'a> {
    locks: &'a Locks,
    hold: Hold,
    /// Ends the work that is done under it.
    pub cancel: Cancel,
}

impl Locks {
    /// `None` if it is cancelled while it waits.
    pub fn lock(&self, folder: &str, alone: bool, cancel: &Cancel) -> Option<FolderLock<'_>> {
        let clashes = |other: &Hold| (alone || other.alone) && are_shared(folder, &other.folder);
        let mut held = self.held.lock();
        while held.iter().any(clashes) {
            if cancel.is_cancelled() {
                return None;
            }
            self.released.wait_for(&mut held, POLL);
        }
        let hold = Hold { folder: folder.to_owned(), alone };
        held.push(hold.clone());
        Some(FolderLock { locks: self, hold, cancel: cancel.clone() })
    }
}

impl FolderLock<'_> {
    pub fn folder(&self) -> &str {
        &self.hold.folder
    }
}

impl Drop for FolderLock<'_> {
    fn drop(&mut self) {
        let mut held = self.locks.held.lock();
        if let Some(position) = held.iter().position(|hold| *hold == self.hold) {
            held.swap_remove(position);
        }
        self.locks.released.notify_all();
    }
}
