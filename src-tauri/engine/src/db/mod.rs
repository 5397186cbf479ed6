//! SQLite: one connection, numbered migrations, and a module of queries for each table.

mod columns;
pub mod entries;
pub mod folders;
pub mod forks;
pub mod history;
pub mod images;
pub mod ledger;
mod opening;
pub mod queue;
pub mod retention;
pub mod rewinds;
pub mod search;
pub mod settings;
pub mod slates;
pub mod spared;
#[cfg(test)]
mod tests;
pub mod threads;
pub mod tree;
pub mod turns;

use std::fs;
use std::path::{Path, PathBuf};

use parking_lot::{Mutex, MutexGuard};
use rusqlite::{Connection, Params, Row};

pub use threads::ThreadRow;

use crate::Result;
use crate::api::{ApiError, ErrorCode};
use crate::data_directory::OpenError;

/// Migration `n` takes the database from version `n - 1` to `n`. A released one is never edited.
const MIGRATIONS: &[&str] = &[include_str!("../../migrations/0001_threads_and_ledger.sql")];

/// Space that is held back, and given up when the disk is full, so that turns can still be saved.
const BALLAST_BYTES: usize = 4_000_000;

type Sql<T> = rusqlite::Result<T>;

pub struct Db {
    connection: Mutex<Connection>,
    path: PathBuf,
    ballast: PathBuf,
}

impl Db {
    pub fn open(directory: &Path) -> Result<Self, OpenError> {
        let path = directory.join("respool.db");
        let connection = opening::open(&path, MIGRATIONS)?;
        Ok(Self { connection: Mutex::new(connection), path, ballast: directory.join("ballast") })
    }

    pub fn open_error(&self, source: rusqlite::Error) -> OpenError {
        OpenError::Database { path: self.path.clone(), source }
    }

    /// No write happens while the guard is held, so several queries see one state.
    pub fn read(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock()
    }

    /// Runs one transaction, which is on disk when this returns.
    pub fn write<T>(&self, work: impl Fn(&Connection) -> Result<T>) -> Result<T> {
        self.transact(true, work)
    }

    /// Runs one transaction that survives a crash of Respool, and a power cut only once a later `write` has run.
    pub fn write_unsynced<T>(&self, work: impl Fn(&Connection) -> Result<T>) -> Result<T> {
        self.transact(false, work)
    }

    /// [`Self::write`] if `synced`, else [`Self::write_unsynced`].
    pub fn transact<T>(&self, synced: bool, work: impl Fn(&Connection) -> Result<T>) -> Result<T> {
        let mut connection = self.connection.lock();
        connection.pragma_update(None, "synchronous", if synced { "FULL" } else { "NORMAL" })?;
        let mut attempt = || {
            let transaction = connection.transaction()?;
            let result = work(&transaction)?;
            transaction.commit()?;
            Ok(result)
        };
        attempt().or_else(|error: ApiError| {
            let made_room = error.data.code == ErrorCode::DiskFull && fs::remove_file(&self.ballast).is_ok();
            if made_room { attempt() } else { Err(error) }
        })
    }

    /// Folds the log into the database file, so that a copy of that file alone is whole.
    pub fn close(&self) {
        match self.read().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)") {
            Ok(()) => opening::seal(&self.path),
            Err(error) => tracing::warn!("the database's log is left for the next start: {error}"),
        }
    }

    /// Call it only when the disk has room to spare.
    pub fn restock_ballast(&self) -> std::io::Result<()> {
        if self.ballast.exists() {
            return Ok(());
        }
        // Random, so that a file system that compresses sets the space aside too.
        let noise = std::iter::repeat_with(|| fastrand::u64(..).to_le_bytes()).take(BALLAST_BYTES / 8);
        fs::write(&self.ballast, noise.collect::<Vec<_>>().as_flattened())
    }
}

impl From<rusqlite::Error> for ApiError {
    fn from(error: rusqlite::Error) -> Self {
        if error.sqlite_error_code() == Some(rusqlite::ErrorCode::DiskFull) {
            return Self::new(ErrorCode::DiskFull, "the disk with Respool's data is full; free some space");
        }
        Self::new(
            ErrorCode::Internal,
            format!("Respool's database failed ({error}); check the disk, then restart Respool"),
        )
    }
}

/// The shapes of statement, each prepared once.
trait Queries {
    fn run(&self, sql: &str, params: impl Params) -> Sql<usize>;
    fn all<T>(&self, sql: &str, params: impl Params, read: impl FnMut(&Row) -> Sql<T>) -> Sql<Vec<T>>;
    fn first<T>(&self, sql: &str, params: impl Params, read: impl FnMut(&Row) -> Sql<T>) -> Sql<Option<T>>;

    fn exists(&self, sql: &str, params: impl Params) -> Sql<bool> {
        Ok(self.first(sql, params, |_| Ok(()))?.is_some())
    }
}

impl Queries for Connection {
    fn run(&self, sql: &str, params: impl Params) -> Sql<usize> {
        self.prepare_cached(sql)?.execute(params)
    }

    fn all<T>(&self, sql: &str, params: impl Params, read: impl FnMut(&Row) -> Sql<T>) -> Sql<Vec<T>> {
        self.prepare_cached(sql)?.query_map(params, read)?.collect()
    }

    fn first<T>(&self, sql: &str, params: impl Params, read: impl FnMut(&Row) -> Sql<T>) -> Sql<Option<T>> {
        self.prepare_cached(sql)?.query_map(params, read)?.next().transpose()
    }
}
