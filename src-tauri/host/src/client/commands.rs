//! `status` and `stop`, and how `serve` has an idle host make room.

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use respool_engine::api::NamedThread;
use serde::Deserialize;
use serde_json::{Value, json};

use super::start::{ask, unreachable};
use crate::place::Place;
use crate::program::{Outcome, run_briefly};
use crate::socket::{self, Stream};

/// A host saves and ends within five seconds.
const ENDING_PATIENCE: Duration = Duration::from_secs(10);
/// A window that has just been closed can count as attached for a moment more.
const LEAVING_PATIENCE: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(10);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    version: String,
    process_id: u32,
    clients: usize,
    threads: Vec<NamedThread>,
    is_changing: bool,
}

/// Returns whether a host runs.
pub fn status() -> Outcome<bool> {
    let data = respool_engine::data_directory()?;
    let status = run_briefly(async {
        let place = Place::in_data(&data);
        while let Some(mut host) = find(&place).await? {
            match ask(&mut host, "host/status", json!({})).await {
                Ok(status) => return Ok(Some(serde_json::from_value(status?)?)),
                Err(error) if has_gone(&error) => {}
                Err(error) => return Err(unreachable(&place, &error).into()),
            }
        }
        Ok(None)
    })?;
    let mut output = io::stdout();
    let Some(Status { version, process_id, clients, threads, is_changing }) = status else {
        writeln!(output, "No host runs for {}.", data.display())?;
        return Ok(false);
    };
    writeln!(output, "A host runs for {}.\nVersion: {version}\nProcess: {process_id}", data.display())?;
    writeln!(output, "Clients: {clients}\nWorking threads: {}", threads.len())?;
    for NamedThread { id, title } in threads {
        writeln!(output, "  {id}  {}", title.replace(char::is_control, " "))?;
    }
    if is_changing {
        writeln!(output, "A change, such as a rewind, is under way.")?;
    }
    Ok(true)
}

pub fn stop() -> Outcome {
    let place = Place::in_data(&respool_engine::data_directory()?);
    let was_running = run_briefly(async { Ok(end(&place, json!({})).await?) })?;
    Ok(writeln!(io::stdout(), "{}", if was_running { "The host has stopped." } else { "No host runs." })?)
}

/// Returns once no host has the data directory, or why one keeps it.
pub async fn ask_to_give_way(data: &Path) -> Result<(), String> {
    let (place, began) = (Place::in_data(data), Instant::now());
    loop {
        match end(&place, json!({"onlyIfIdle": true, "onlyIfAlone": true})).await {
            Err(_) if began.elapsed() < LEAVING_PATIENCE => tokio::time::sleep(LEAVING_PATIENCE / 20).await,
            ended => return ended.map(drop),
        }
    }
}

/// Returns whether a host ran, once it has saved everything.
async fn end(place: &Place, params: Value) -> Result<bool, String> {
    let Some(mut host) = find(place).await? else { return Ok(false) };
    match ask(&mut host, "host/stop", params).await {
        Ok(answer) => drop(answer.map_err(|why| format!("{why}, or run `respool-host stop`"))?),
        Err(error) if has_gone(&error) => {}
        Err(error) => return Err(format!("{}; if it wakes, it may still stop", unreachable(place, &error))),
    }
    let ended = async {
        let _ = tokio::io::copy(&mut host.reader, &mut tokio::io::sink()).await;
        // Its locks can outlast its socket by a moment. A new host may have them already.
        find(place).await
    };
    tokio::time::timeout(ENDING_PATIENCE, ended).await.map_err(|error| unreachable(place, &error.into()))?.map(|_| true)
}

/// Whether the host has ended before it could answer.
fn has_gone(error: &io::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
    matches!(error.kind(), BrokenPipe | ConnectionReset | UnexpectedEof)
}

/// Waits out a host that is just starting or ending.
async fn find(place: &Place) -> Result<Option<Stream>, String> {
    let began = Instant::now();
    loop {
        match socket::connect(place.socket()).await {
            Ok(host) => return Ok(Some(host)),
            Err(_) if !matches!(place.lock(), Ok(None)) => return Ok(None),
            Err(error) if began.elapsed() > ENDING_PATIENCE => return Err(unreachable(place, &error)),
            Err(_) => tokio::time::sleep(POLL).await,
        }
    }
}
