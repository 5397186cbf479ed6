//! The counter that orders events, and the check on the time of day, which only ages go by.

use std::sync::atomic::{AtomicI64, Ordering};

use rusqlite::Connection;

use crate::db::{Queries, Sql};

const HOUR_MS: i64 = 60 * 60 * 1000;
/// A longer gap or jump may be a wrong clock.
const LONGEST_GAP_MS: i64 = 24 * HOUR_MS;

pub struct Clock(AtomicI64);

impl Clock {
    /// Goes on from the latest tick that was stored.
    pub fn resume(db: &Connection) -> Sql<Self> {
        let sql = "SELECT max(coalesce((SELECT max(ended) FROM ledger), 0),
                              coalesce((SELECT max(began) FROM ledger WHERE ended IS NULL), 0),
                              coalesce((SELECT max(max(seen_tick, located_tick)) FROM folders), 0),
                              coalesce((SELECT max(tick) FROM spared_files), 0),
                              coalesce((SELECT max(tick) FROM rewinds), 0))";
        db.query_row(sql, (), |row| row.get(0)).map(|latest| Self(AtomicI64::new(latest)))
    }

    /// A number greater than any before it. Unlike the time of day, it never steps back or repeats.
    /// The one just below it is never given out, and so stands for the moment before.
    pub fn tick(&self) -> i64 {
        self.0.fetch_add(2, Ordering::SeqCst) + 2
    }
}

/// Notes that Respool runs at `now`. Returns false for an hour after a gap or a jump, in which a wrong clock can be put
/// right before age erases anything.
pub fn ages_can_be_trusted(db: &Connection, now: i64) -> Sql<bool> {
    let (last_run, mut jumped_at, mut fell_from): (i64, Option<i64>, Option<i64>) =
        db.query_row("SELECT last_run, jumped_at, fell_from FROM clock", (), |row| row.try_into())?;
    if now < last_run - LONGEST_GAP_MS {
        (jumped_at, fell_from) = (Some(now), fell_from.max(Some(last_run)));
    } else if now > last_run + LONGEST_GAP_MS {
        if let Some((fell_to, fell_from)) = jumped_at.zip(fell_from.take()) {
            restamp(db, fell_to, last_run, now, fell_from)?;
        }
        jumped_at = Some(now);
    }
    db.run("UPDATE clock SET last_run = ?, jumped_at = ?, fell_from = ?", (now, jumped_at, fell_from))?;
    Ok(jumped_at.is_none_or(|jumped_at| now >= jumped_at + HOUR_MS))
}

/// If the clock is back where it fell from, it was behind in between, and what was done then is not as old as it says.
fn restamp(db: &Connection, fell_to: i64, last_run: i64, now: i64, fell_from: i64) -> Sql<()> {
    if now >= fell_from {
        // It may have jumped up to an hour before or after either was noticed.
        let between = (now, fell_to - HOUR_MS, last_run + HOUR_MS);
        db.run("UPDATE ledger SET at = ? WHERE at BETWEEN ? AND ?", between)?;
        db.run("UPDATE threads SET used_at = ? WHERE used_at BETWEEN ? AND ?", between)?;
    }
    Ok(())
}
