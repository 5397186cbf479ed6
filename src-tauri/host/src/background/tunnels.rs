//! Carries a client's connections to a port on this computer's loopback, inside the link that the client has already.
//!
//! A forward of ssh's own would take a second login, and cannot be had without those in the user's config.

use std::collections::HashMap;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use parking_lot::Mutex;
use respool_engine::api::{ApiError, ErrorCode, decode};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio_util::sync::CancellationToken;

pub const TUNNEL_CALLS: [&str; 4] = ["tunnel/open", "tunnel/read", "tunnel/write", "tunnel/close"];
const MOST_TUNNELS: usize = 200;
const READ_BYTES: usize = 256_000;

/// Those of one client.
#[derive(Default)]
pub struct Tunnels(Mutex<HashMap<String, Arc<Tunnel>>>);

struct Tunnel {
    reader: tokio::sync::Mutex<OwnedReadHalf>,
    writer: tokio::sync::Mutex<OwnedWriteHalf>,
    closed: CancellationToken,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OpenParams {
    port: u16,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct TunnelParams {
    tunnel_id: String,
    /// For a write, in base64. None is the end of what the client sends.
    #[serde(default)]
    data: String,
}

impl Tunnels {
    /// `method` is one of [`TUNNEL_CALLS`].
    pub async fn answer(&self, method: &str, params: &RawValue) -> Result<Value, ApiError> {
        if method == "tunnel/open" {
            return self.open(decode(params)?).await;
        }
        let TunnelParams { tunnel_id, data } = decode(params)?;
        let gone = || ApiError::new(ErrorCode::NotFound, "that tunnel has closed; open another");
        let tunnel = self.0.lock().get(&tunnel_id).cloned().ok_or_else(gone)?;
        let data = BASE64_STANDARD
            .decode(data)
            .map_err(|_| ApiError::new(ErrorCode::InvalidParams, "`data` is not base64"))?;
        let work = async {
            match method {
                "tunnel/read" => {
                    let mut bytes = Vec::with_capacity(READ_BYTES);
                    tunnel.reader.lock().await.read_buf(&mut bytes).await?;
                    return Ok(json!({"data": BASE64_STANDARD.encode(bytes)}));
                }
                "tunnel/write" if data.is_empty() => tunnel.writer.lock().await.shutdown().await?,
                "tunnel/write" => tunnel.writer.lock().await.write_all(&data).await?,
                _ => self.0.lock().remove(&tunnel_id).iter().for_each(|tunnel| tunnel.closed.cancel()),
            }
            io::Result::Ok(json!({}))
        };
        tunnel.closed.run_until_cancelled(work).await.and_then(Result::ok).ok_or_else(gone)
    }

    pub fn close_all(&self) {
        self.0.lock().drain().for_each(|(_, tunnel)| tunnel.closed.cancel());
    }

    async fn open(&self, OpenParams { port }: OpenParams) -> Result<Value, ApiError> {
        if self.0.lock().len() >= MOST_TUNNELS {
            return Err(ApiError::new(
                ErrorCode::InvalidParams,
                format!("{MOST_TUNNELS} tunnels are open; close some"),
            ));
        }
        let loopback: [SocketAddr; 2] = [(Ipv4Addr::LOCALHOST, port).into(), (Ipv6Addr::LOCALHOST, port).into()];
        let stream = TcpStream::connect(&loopback[..]).await.map_err(|_| {
            ApiError::new(
                ErrorCode::NotFound,
                format!("nothing listens on port {port} of localhost there; start the server"),
            )
        })?;
        let ((reader, writer), id) = (stream.into_split(), uuid::Uuid::new_v4().to_string());
        let tunnel = Tunnel { reader: reader.into(), writer: writer.into(), closed: CancellationToken::new() };
        self.0.lock().insert(id.clone(), Arc::new(tunnel));
        Ok(json!({"tunnelId": id}))
    }
}
