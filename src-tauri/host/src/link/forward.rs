//! Makes a port of the linked computer reachable on this one's loopback.

use std::collections::HashMap;
use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Mutex;
use tokio::task::JoinSet;

use super::status::Status;

const WRITE_BYTES: usize = 128_000;
/// After a failure to accept, such as for want of file descriptors.
const PAUSE: Duration = Duration::from_secs(1);

/// They end when this is dropped, and outlast a broken link.
#[derive(Default)]
pub struct Forwards(Mutex<(HashMap<u16, u16>, JoinSet<()>)>);

impl Forwards {
    /// Returns the port here, which the system picks, and which is the same each time.
    pub async fn add(&self, status: &Arc<Status>, port: u16) -> io::Result<u16> {
        let (ports, tasks) = &mut *self.0.lock().await;
        if let Some(&here) = ports.get(&port) {
            return Ok(here);
        }
        let (listener, status) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?, status.clone());
        let here = listener.local_addr()?.port();
        tasks.spawn(async move {
            let mut connections = JoinSet::new();
            loop {
                match listener.accept().await {
                    Ok((stream, _)) => drop(connections.spawn(carry(stream, status.clone(), port))),
                    Err(_) => tokio::time::sleep(PAUSE).await,
                }
                while connections.try_join_next().is_some() {}
            }
        });
        ports.insert(port, here);
        Ok(here)
    }
}

/// Whatever goes wrong closes the connection, which is all that a browser can be told.
async fn carry(mut stream: TcpStream, status: Arc<Status>, port: u16) -> Option<()> {
    let call = async |method, params| {
        let sent = status.connection.lock().as_ref()?.call(method, params)?;
        sent.await.ok()
    };
    let id = call("tunnel/open", json!({"port": port})).await?["tunnelId"].take();
    let (mut reader, mut writer) = stream.split();
    let there = async {
        let mut bytes = vec![0; WRITE_BYTES];
        loop {
            let count = reader.read(&mut bytes).await.ok()?;
            call("tunnel/write", json!({"tunnelId": id, "data": BASE64_STANDARD.encode(&bytes[..count])})).await?;
            if count == 0 {
                // The answer may still be on its way.
                return std::future::pending::<Option<()>>().await;
            }
        }
    };
    let back = async {
        loop {
            let read = call("tunnel/read", json!({"tunnelId": id})).await?;
            let bytes = BASE64_STANDARD.decode(read["data"].as_str()?).ok().filter(|bytes| !bytes.is_empty())?;
            writer.write_all(&bytes).await.ok()?;
        }
    };
    let _: Option<()> = tokio::select! {
        ended = there => ended,
        ended = back => ended,
    };
    call("tunnel/close", json!({"tunnelId": id})).await.map(drop)
}
