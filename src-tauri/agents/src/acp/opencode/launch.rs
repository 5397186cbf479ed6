//! Starting OpenCode, with its HTTP API on loopback behind a password.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::path::PathBuf;

use parking_lot::Mutex;
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::process::Command;

use super::guard::{self, Persona, Settings};
use super::http::{Http, Server, USER};
use super::ordered::{Object, Ordered};
use super::{OpenCode, model};
use crate::AgentError;
use crate::acp::connection::Connection;
use crate::adapter::Probe;
use crate::environment;
use crate::process::Scope;

const CONFIG_VARIABLE: &str = "OPENCODE_CONFIG_CONTENT";
/// Another program can take a port between our finding it free and OpenCode's opening it.
const PORT_ATTEMPTS: usize = 3;
const PORT_TAKEN: [&str; 3] = ["ServeError", "EADDRINUSE", "in use"];

/// The guard that last fitted each folder's rules.
static GUARDS: Mutex<BTreeMap<PathBuf, Object>> = Mutex::new(BTreeMap::new());

/// Starts OpenCode for turns. Only a running OpenCode knows the user's rules, so a guard that turns out not to fit
/// them costs a second start.
pub async fn start_guarded(probe: &Probe) -> Result<Connection<OpenCode>, AgentError> {
    let mut guard = GUARDS.lock().get(&probe.folder).cloned().unwrap_or_else(guard::first_guess);
    let mut unguarded = String::new();
    for _ in 0..3 {
        let config = config(&guard)?;
        let configure = |command: &mut Command| {
            command.env(CONFIG_VARIABLE, &config).env("OPENCODE_ENABLE_QUESTION_TOOL", "1");
        };
        let (mut connection, http) = start(probe, configure).await?;
        let (personas, config): (Vec<Persona>, Value) = tokio::try_join!(http.get("agent"), http.get("config"))?;
        let mcp_servers: Vec<_> =
            config["mcp"].as_object().into_iter().flat_map(|servers| servers.keys().cloned()).collect();
        let fitting = guard::guard(&personas, &mcp_servers);
        let escaped = personas.iter().find(|persona| !persona.is_guarded());
        if fitting == guard && escaped.is_none() {
            GUARDS.lock().insert(probe.folder.clone(), guard);
            connection.dialect.server.settings = Settings::new(model::usual(&http, &config).await?, personas);
            connection.dialect.server.watch().await?;
            return Ok(connection);
        }
        (guard, unguarded) = (fitting, escaped.map(Persona::name).unwrap_or_default().into());
        probe.family.end_or_log(Scope::Offspring(connection.peer.group())).await;
    }
    Err(AgentError(format!(
        "OpenCode's agent {unguarded} cannot be held to an access mode; if its settings give it a `name` that differs \
         from its key or file, make the two agree, then send again"
    )))
}

pub async fn start(
    probe: &Probe,
    configure: impl Fn(&mut Command),
) -> Result<(Connection<OpenCode>, Http), AgentError> {
    let mut attempts = 0;
    loop {
        let (port, password) = (free_port().await?, uuid::Uuid::new_v4().simple().to_string());
        let mut command = probe.program.command(&probe.folder);
        command.args(["acp", "--hostname", "127.0.0.1", "--port", &port.to_string()]);
        command.env("OPENCODE_SERVER_USERNAME", USER).env("OPENCODE_SERVER_PASSWORD", &password);
        command.env("OPENCODE_DISABLE_AUTOUPDATE", "1");
        // Its ACP side calls its HTTP side, and would send the password through the user's proxy.
        let direct = ["no_proxy", "NO_PROXY"].into_iter().filter_map(environment::text);
        let direct = direct.chain(["127.0.0.1".into()]).collect::<Vec<_>>().join(",");
        command.env("no_proxy", &direct).env("NO_PROXY", &direct);
        configure(&mut command);
        attempts += 1;
        let http = Http::new(port, password, &probe.folder)?;
        // It greets only once it holds the port, so that nobody else is ever sent the password.
        match Connection::greet(
            OpenCode { server: Server::new(http.clone()), failed_servers: Vec::new() },
            command,
            probe,
        )
        .await
        {
            Ok(connection) => return Ok((connection, http)),
            Err(error) if attempts < PORT_ATTEMPTS && PORT_TAKEN.iter().any(|words| error.0.contains(words)) => {
                probe.family.end_or_log(Scope::Attached).await;
            }
            Err(error) => return Err(error),
        }
    }
}

/// The user's own value of the variable, with Respool's settings laid over it.
fn config(guard: &Object) -> Result<String, AgentError> {
    let unreadable = |error| {
        AgentError(format!(
            "{CONFIG_VARIABLE} is not plain JSON ({error}); correct it, then restart {}",
            crate::own_name()
        ))
    };
    let own = environment::text(CONFIG_VARIABLE).filter(|own| !own.trim().is_empty());
    let mut config: Object = serde_json::from_str(own.as_deref().unwrap_or("{}")).map_err(unreadable)?;
    // Respool's checkpoints do the job of its snapshots.
    config.merge(Object::default().with("snapshot", Ordered::Other(false.into())).with("agent", guard.clone()));
    serde_json::to_string(&config).map_err(unreadable)
}

async fn free_port() -> Result<u16, AgentError> {
    let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.and_then(|listener| listener.local_addr());
    address.map(|address| address.port()).map_err(|error| {
        AgentError(format!("found no port for OpenCode ({error}); check that the loopback network is up"))
    })
}
