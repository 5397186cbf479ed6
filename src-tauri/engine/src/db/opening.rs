//! Opens the database: checks it, backs it up before a migration, and leaves alone what it cannot read.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::functions::FunctionFlags;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::Sql;
use crate::model::{OpenError, are_shared};

pub fn open(path: &Path, migrations: &[&str]) -> Result<Connection, OpenError> {
    let damaged = |why: String| OpenError::Damaged { path: path.into(), why };
    let failed = |source: rusqlite::Error| match source.sqlite_error_code() {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => damaged(source.to_string()),
        _ => OpenError::Database { path: path.into(), source },
    };
    // SQLite would take an emptied file for a new one.
    if fs::metadata(path).is_ok_and(|file| file.len() == 0) && path.with_file_name("checkpoints").exists() {
        return Err(damaged("it is empty".into()));
    }
    let has_log = fs::metadata(beside(path, "-wal")).is_ok_and(|log| log.len() > 0);
    let mut connection = Connection::open(path).map_err(failed)?;
    // Closing it after a refusal must not fold the log in.
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log).map_err(failed)?;
    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0)).map_err(failed)?;
    if version as usize > migrations.len() {
        return Err(OpenError::Newer(path.into()));
    }
    if has_log || !is_sealed(path) {
        let verdict: String = connection.query_row("PRAGMA quick_check(1)", (), |row| row.get(0)).map_err(failed)?;
        if verdict != "ok" {
            return Err(damaged(verdict.lines().last().unwrap_or_default().into()));
        }
    }
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false).map_err(failed)?;
    if (1..migrations.len()).contains(&(version as usize)) {
        back_up(&connection, &beside(path, &format!(".backup-{version}"))).map_err(failed)?;
    }
    configure(&connection).and_then(|()| migrate(&mut connection, migrations, version)).map_err(failed)?;
    Ok(connection)
}

pub fn open_reader(path: &Path) -> Sql<Connection> {
    let connection =
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    prepare_for_queries(&connection).map(|()| connection)
}

/// Notes how the file stands after a clean stop. While it stays so, a start need not read it through for damage.
pub fn seal(path: &Path) {
    if let Some(Err(error)) = stamp(path).map(|stamp| fs::write(beside(path, ".seal"), stamp)) {
        tracing::warn!("the next start will check the database: {error}");
    }
}

fn is_sealed(path: &Path) -> bool {
    fs::read_to_string(beside(path, ".seal")).is_ok_and(|sealed| Some(sealed) == stamp(path))
}

fn stamp(path: &Path) -> Option<String> {
    let file = fs::metadata(path).ok()?;
    Some(format!("{} {:?}", file.len(), file.modified().ok()?))
}

fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn back_up(connection: &Connection, copy: &Path) -> Sql<()> {
    // One that is there is from an attempt that did not finish. If it stays, SQLite refuses to write over it.
    let _ = fs::remove_file(copy);
    connection.execute("VACUUM INTO CAST(? AS TEXT)", [copy.as_os_str().as_encoded_bytes()]).map(drop)
}

fn configure(connection: &Connection) -> Sql<()> {
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;
         PRAGMA wal_autocheckpoint = 256; PRAGMA journal_size_limit = 2000000;",
    )?;
    prepare_for_queries(connection)
}

fn prepare_for_queries(connection: &Connection) -> Sql<()> {
    connection.execute_batch("PRAGMA temp_store = MEMORY")?;
    connection.set_prepared_statement_cache_capacity(128);
    connection.create_scalar_function("shared", 2, FunctionFlags::SQLITE_DETERMINISTIC, |call| {
        Ok(are_shared(call.get_raw(0).as_str()?, call.get_raw(1).as_str()?))
    })
}

/// In one transaction, so that a failure leaves the database to the release that wrote it.
fn migrate(connection: &mut Connection, migrations: &[&str], version: u32) -> Sql<()> {
    let transaction = connection.transaction()?;
    for (migration, number) in migrations.iter().zip(1..).skip(version as usize) {
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", number)?;
    }
    transaction.commit()
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: &str = "CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('old')";
    const SECOND: &str = "UPDATE notes SET text = 'new'";

    fn note(connection: Connection) -> String {
        connection.query_row("SELECT text FROM notes", (), |row| row.get(0)).unwrap()
    }

    #[test]
    fn migrations_back_up_first_and_run_all_or_none() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("db");
        open(&path, &[FIRST]).unwrap();

        assert!(open(&path, &[FIRST, SECOND, "nonsense"]).is_err());
        assert_eq!(note(open(&path, &[FIRST]).unwrap()), "old");

        assert_eq!(note(open(&path, &[FIRST, SECOND]).unwrap()), "new");
        assert_eq!(note(open(&directory.path().join("db.backup-1"), &[FIRST]).unwrap()), "old");
    }
}
