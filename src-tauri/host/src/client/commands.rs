//! `attach`, `status` and `stop`, and how `serve` has an idle host make room.

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use respool_engine::api::NamedThread;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;

use super::start::{ask, reach, unreachable};
use crate::place::{Place, Programs};
use crate::program::{Outcome, run_briefly};
use crate::socket::{self, Stream};

/// A host saves and ends within five seconds.
const ENDING_PATIENCE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(10);
/// With a line break first, in case the input ended within a line.
const DETACH: &[u8] = b"\n{\"jsonrpc\":\"2.0\",\"method\":\"host/detach\"}\n";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    version: String,
    process_id: u32,
    clients: usize,
    threads: Vec<NamedThread>,
}

/// At the end of the input, the calls that were made are still answered.
pub fn attach() -> Outcome {
    let (programs, data) = (Programs::of_this_process()?, respool_engine::data_directory()?);
    run_briefly(async {
        let Stream { mut reader, mut writer } = reach(&programs, &data).await?;
        let (mut has_detached, mut output) = (false, tokio::io::stdout());
        let asking = async {
            // If the host has gone, reading from it says so, after what it still had to say.
            has_detached = tokio::io::copy(&mut tokio::io::stdin(), &mut writer).await.is_ok();
            let _ = writer.write_all(DETACH).await;
            std::future::pending().await
        };
        let answered = tokio::select! {
            never = asking => never,
            answered = tokio::io::copy_buf(&mut reader, &mut output) => answered,
        };
        match answered {
            Ok(_) if has_detached => Ok(()),
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            _ => Err("the host has stopped, or has dropped this client for not reading; attach again".into()),
        }
    })
}

/// Returns whether a host runs.
pub fn status() -> Outcome<bool> {
    let data = respool_engine::data_directory()?;
    let status = run_briefly(async {
        let Some(mut host) = find(&Place::in_data(&data)).await? else { return Ok(None) };
        let status = ask(&mut host, "host/status", json!({})).await.map_err(|error| unreachable(&error))??;
        Ok(Some(serde_json::from_value(status)?))
    })?;
    let mut output = io::stdout();
    let Some(Status { version, process_id, clients, threads }) = status else {
        writeln!(output, "No host runs for {}.", data.display())?;
        return Ok(false);
    };
    writeln!(output, "A host runs for {}.\nVersion: {version}\nProcess: {process_id}", data.display())?;
    writeln!(output, "Clients: {clients}\nWorking threads: {}", threads.len())?;
    for NamedThread { id, title } in threads {
        writeln!(output, "  {id}  {}", title.replace(char::is_control, " "))?;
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
    let ended = end(&Place::in_data(data), json!({"onlyIfIdle": true, "onlyIfAlone": true})).await;
    ended.map(drop).map_err(|why| format!("`respool-host stop` ends it; {why}"))
}

/// Returns whether a host ran, once it has saved everything.
async fn end(place: &Place, params: Value) -> Result<bool, String> {
    let Some(mut host) = find(place).await? else { return Ok(false) };
    match ask(&mut host, "host/stop", params).await {
        Ok(answer) => drop(answer?),
        Err(error) if error.kind() == io::ErrorKind::TimedOut => return Err(unreachable(&error)),
        // It has ended before it could answer.
        Err(_) => {}
    }
    let ended = async {
        let _ = tokio::io::copy(&mut host.reader, &mut tokio::io::sink()).await;
        // Its locks can outlast its socket by a moment. A new host may have them already.
        find(place).await
    };
    tokio::time::timeout(ENDING_PATIENCE, ended).await.map_err(|error| unreachable(&error.into()))?.map(|_| true)
}

/// Waits out a host that is just starting or ending.
async fn find(place: &Place) -> Result<Option<Stream>, String> {
    let began = Instant::now();
    loop {
        match socket::connect(place.socket()).await {
            Ok(host) => return Ok(Some(host)),
            Err(_) if !matches!(place.lock(), Ok(None)) => return Ok(None),
            Err(error) if began.elapsed() > ENDING_PATIENCE => return Err(unreachable(&error)),
            Err(_) => tokio::time::sleep(POLL).await,
        }
    }
}
