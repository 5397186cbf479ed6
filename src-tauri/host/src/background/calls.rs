//! The calls that are about the host itself.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use respool_engine::Activity;
use respool_engine::api::{ApiError, CALLS, Empty, ErrorCode, decode, is_the_users_alone};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::Host;
use super::clients::Client;
use super::tunnels::TUNNEL_CALLS;

pub const HOST_CALLS: [&str; 3] = ["host/hello", "host/status", "host/stop"];
/// Most calls are over in a moment, and one follows the end of every turn.
const CALL_PATIENCE: Duration = Duration::from_secs(2);

/// What it does not know is passed over, since a newer client says hello before it knows the host's version.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct HelloParams {
    deltas: bool,
    heartbeat: bool,
    /// The client shows desktop notifications itself.
    window: bool,
    /// An earlier connection with this id is closed, so that a call which was stuck in a dead link never runs late.
    client_id: Option<String>,
    ssh_agent: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct StopParams {
    pub only_if_idle: bool,
    pub only_if_alone: bool,
    /// The other clients may start a new host at once.
    pub restart: bool,
}

impl Host {
    /// `method` is one of [`HOST_CALLS`].
    pub(super) async fn answer(&self, client: &Client, method: &str, params: &RawValue) -> Result<Value, ApiError> {
        match method {
            "host/hello" => self.hello(client, decode(params)?).await,
            "host/status" => self.status(client, decode(params)?).await,
            _ => self.stop(decode(params)?, Some(client)).await.map(|()| json!({})),
        }
    }

    /// Counts the client, and keeps the host from deciding to stop for as long as the result is kept.
    pub(super) async fn admit(&self, client: &Client) -> Result<impl Drop, ApiError> {
        let door = self.door.read().await;
        if self.stopping.is_cancelled() || self.stop_if_data_is_gone() {
            return Err(ApiError::new(
                ErrorCode::Unreachable,
                "the host is stopping, so nothing was done; connect again",
            ));
        }
        client.count();
        Ok(door)
    }

    /// An agent's command runs as the user, and so can attach.
    pub(super) async fn check_asker(&self, client: &Client, method: &str, params: &RawValue) -> Result<(), ApiError> {
        let Some(process) = client.process.filter(|_| is_the_users_alone(method, params)) else { return Ok(()) };
        let engine = self.engine.clone();
        let find_out =
            async || tokio::task::spawn_blocking(move || engine.is_an_agents(process)).await.map_err(ApiError::bug)?;
        if *client.is_an_agents.get_or_try_init(find_out).await? {
            let message = format!(
                "that use of {method} is the user's alone, and a thread's turn started this program; run the command yourself"
            );
            return Err(ApiError::new(ErrorCode::NotForAgents, message));
        }
        Ok(())
    }

    async fn hello(&self, client: &Client, params: HelloParams) -> Result<Value, ApiError> {
        let _door = self.admit(client).await?;
        if params.deltas {
            client.outbox.send_deltas();
        }
        if params.heartbeat {
            client.outbox.send_heartbeats();
        }
        if let Some(id) = params.client_id {
            self.clients.replace(id, client);
        }
        if params.window {
            client.mark_as_window();
        }
        #[cfg(unix)]
        if let Some(socket) = params.ssh_agent {
            self.ssh_agents.offer(socket).await;
        }
        let calls = [CALLS, &HOST_CALLS, &TUNNEL_CALLS].concat();
        Ok(json!({"version": crate::VERSION, "hostId": self.host_id, "runId": self.run_id, "calls": calls}))
    }

    async fn status(&self, client: &Client, _: Empty) -> Result<Value, ApiError> {
        let Activity { has_calls, threads, terminals } = self.activity().await?;
        Ok(json!({
            "version": crate::VERSION,
            "processId": std::process::id(),
            "clients": self.clients.count_besides(Some(client)),
            "threads": threads,
            "terminals": terminals,
            "isChanging": has_calls,
        }))
    }

    pub(super) async fn stop(&self, params: StopParams, asker: Option<&Client>) -> Result<(), ApiError> {
        let _door = self.door.write().await;
        if params.only_if_alone && self.clients.count_besides(asker) > 0 {
            let message = "a window or another client is attached to the host; close it";
            return Err(ApiError::new(ErrorCode::HostBusy, message));
        }
        if params.only_if_idle {
            self.check_idle().await?;
        }
        if !params.restart {
            self.clients.tell_all(json!({"method": "host/stopping", "params": {}}));
        }
        self.stopping.cancel();
        Ok(())
    }

    pub(super) async fn check_idle(&self) -> Result<(), ApiError> {
        let began = Instant::now();
        let Activity { has_calls, threads, terminals } = loop {
            let activity = self.activity().await?;
            if !activity.has_calls || !activity.threads.is_empty() || began.elapsed() > CALL_PATIENCE {
                break activity;
            }
            tokio::time::sleep(super::POLL).await;
        };
        let message = match threads.as_slice() {
            [] if terminals == 1 => "a terminal is open in the host; close it".into(),
            [] if terminals > 1 => format!("{terminals} terminals are open in the host; close them"),
            [] if !has_calls => return Ok(()),
            [] => "the host is in the middle of a change, such as a rewind; try again in a moment".into(),
            [thread] => {
                format!("“{}” is working, or has left something running; wait for it, or stop it", thread.title)
            }
            [first, others @ ..] => format!(
                "“{}” and {} more are working, or have left something running; wait for them, or stop them",
                first.title,
                others.len()
            ),
        };
        let mut busy = ApiError::new(ErrorCode::HostBusy, message);
        busy.data.threads = threads;
        Err(busy)
    }

    async fn activity(&self) -> Result<Activity, ApiError> {
        let engine = self.engine.clone();
        tokio::task::spawn_blocking(move || engine.activity()).await.map_err(ApiError::bug)?
    }
}
