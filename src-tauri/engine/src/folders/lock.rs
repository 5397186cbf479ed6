//! A lock on a folder and every folder shared with it. Captures share it, and a restore holds it alone.

use parking_lot::{Condvar, Mutex};

use super::are_shared;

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
}

impl Locks {
    pub fn lock(&self, folder: &str, alone: bool) -> FolderLock<'_> {
        let clashes = |other: &Hold| (alone || other.alone) && are_shared(folder, &other.folder);
        let mut held = self.held.lock();
        self.released.wait_while(&mut held, |held| held.iter().any(clashes));
        let hold = Hold { folder: folder.to_owned(), alone };
        held.push(hold.clone());
        FolderLock { locks: self, hold }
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
