//! SQLite: one writer, readers that do not wait for it, numbered migrations, and a module of queries for each table.

pub mod attempts;
pub mod backups;
pub mod columns;
mod directory;
pub mod folders;
pub mod forks;
pub mod grants;
pub mod history;
pub mod images;
mod messages;
mod opening;
pub mod queue;
pub mod rewinds;
pub mod search;
pub mod settings;
pub mod slates;
pub mod threads;
pub mod tree;
pub mod turns;
pub mod usage;

use std::cell::RefCell;
use std::fs;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::{Connection, Params, Row};

pub use self::directory::{DataDirectory, data_directory, try_lock};
pub use self::threads::{NewThread, ThreadRow};
use crate::model::{ApiError, ErrorCode, Event, Events, Notification, OpenError, Result, Settings, ThreadId};

/// Migration `n` takes the database from version `n - 1` to `n`. A released one is never edited.
const MIGRATIONS: &[&str] = &[
    include_str!("../../migrations/0001_threads_and_ledger.sql"),
    include_str!("../../migrations/0002_saved_states_and_the_clock.sql"),
    include_str!("../../migrations/0003_usage_and_limits.sql"),
    include_str!("../../migrations/0004_prompt_ids_and_first_paths.sql"),
    include_str!("../../migrations/0005_holds_grants_and_totals.sql"),
    include_str!("../../migrations/0006_setups_and_ports.sql"),
    include_str!("../../migrations/0007_calls_of_steps_and_attempts.sql"),
];

/// Space that is held back, and given up when the disk is full, so that turns can still be saved.
const BALLAST_BYTES: usize = 4_000_000;
const MOST_IDLE_READERS: usize = 3;
/// How long closing waits for a reader before it leaves the log for the next start.
const CLOSING_PATIENCE: Duration = Duration::from_millis(200);

/// The turn `?1` and those before it, at most `?2`.
pub const BRANCH: &str = "
    WITH RECURSIVE branch (id, parent_id) AS (
        SELECT id, parent_id FROM turns WHERE id = ?1
        UNION ALL SELECT turns.id, turns.parent_id FROM turns JOIN branch ON turns.id = branch.parent_id
        LIMIT ?2)";

pub type Sql<T> = rusqlite::Result<T>;
pub type SlateId = i64;

pub struct Db {
    writer: Mutex<Connection>,
    idle_readers: Mutex<Vec<Connection>>,
    events: Events,
    path: PathBuf,
    ballast: PathBuf,
}

/// A transaction, with the events that go out if it commits.
pub struct Tx<'a> {
    connection: &'a Connection,
    events: RefCell<Vec<Event>>,
}

impl Tx<'_> {
    pub fn send(&self, event: impl Into<Event>) {
        self.events.borrow_mut().push(event.into());
    }

    pub fn changed<'t>(&self, threads: impl IntoIterator<Item = &'t ThreadId>) {
        threads.into_iter().for_each(|thread| self.send(Notification::ThreadChanged { thread_id: thread.clone() }));
    }
}

impl Deref for Tx<'_> {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        self.connection
    }
}

impl Db {
    pub fn open(directory: &Path, events: Events) -> Result<Self, OpenError> {
        let path = directory.join("respool.db");
        let writer = Mutex::new(opening::open(&path, MIGRATIONS)?);
        Ok(Self { writer, idle_readers: Mutex::default(), events, path, ballast: directory.join("ballast") })
    }

    /// For what the engine needs before it can start.
    pub fn read_at_start<T>(&self, work: impl FnOnce(&Connection) -> Sql<T>) -> Result<T, OpenError> {
        work(&self.writer.lock()).map_err(|source| OpenError::Database { path: self.path.clone(), source })
    }

    /// All the queries in `work` see one state, and no write waits for them.
    pub fn read<T, E>(&self, work: impl FnOnce(&Connection) -> Result<T, E>) -> Result<T>
    where
        ApiError: From<E>,
    {
        let idle = self.idle_readers.lock().pop();
        let mut reader = idle.map_or_else(|| opening::open_reader(&self.path), Ok).map_err(failed)?;
        let result = work(&*reader.transaction().map_err(failed)?);
        let mut idle = self.idle_readers.lock();
        if idle.len() < MOST_IDLE_READERS {
            idle.push(reader);
        }
        Ok(result?)
    }

    pub fn thread(&self, id: &ThreadId) -> Result<ThreadRow> {
        self.read(|db| threads::get(db, id))
    }

    pub fn settings(&self) -> Result<Settings> {
        self.read(settings::get)
    }

    /// Runs one transaction, which is on disk when this returns. `work` runs again if the disk was full.
    pub fn write<T>(&self, work: impl Fn(&Tx) -> Result<T>) -> Result<T> {
        self.transact(true, work)
    }

    /// Runs one transaction that survives a crash of Respool, and a power cut only once a later `write` has run.
    pub fn write_unsynced<T>(&self, work: impl Fn(&Tx) -> Result<T>) -> Result<T> {
        self.transact(false, work)
    }

    /// [`Self::write`] if `synced`, else [`Self::write_unsynced`].
    pub fn transact<T>(&self, synced: bool, work: impl Fn(&Tx) -> Result<T>) -> Result<T> {
        let mut writer = self.writer.lock();
        writer.pragma_update(None, "synchronous", if synced { "FULL" } else { "NORMAL" })?;
        let mut attempt = || {
            let transaction = writer.transaction()?;
            let tx = Tx { connection: &transaction, events: RefCell::default() };
            let (result, events) = (work(&tx)?, tx.events.take());
            transaction.commit()?;
            // While the writer is still held, so that events go out in the order of their transactions.
            events.into_iter().for_each(|event| self.events.send(event));
            Ok(result)
        };
        attempt().or_else(|error: ApiError| {
            let made_room = error.data.code == ErrorCode::DiskFull && fs::remove_file(&self.ballast).is_ok();
            if made_room { attempt() } else { Err(error) }
        })
    }

    /// Folds the log into the database file, so that a copy of that file alone is whole.
    pub fn close(&self) {
        let writer = self.writer.lock();
        let folded = writer.busy_timeout(CLOSING_PATIENCE);
        match folded.and_then(|()| writer.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")) {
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
        failed(error)
    }
}

fn failed(error: rusqlite::Error) -> ApiError {
    if error.sqlite_error_code() == Some(rusqlite::ErrorCode::DiskFull) {
        return ApiError::new(ErrorCode::DiskFull, "the disk with Respool's data is full; free some space");
    }
    ApiError::new(
        ErrorCode::Internal,
        format!("Respool's database failed ({error}); check the disk, then restart {}", respool_agents::own_name()),
    )
}

/// The shapes of statement, each prepared once.
pub trait Queries {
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
