//! One client of the Agent Client Protocol, with a [`Profile`] for each agent that it drives.
//!
//! Messages stay untyped, since every agent leaves out or adds something.

mod calls;
mod connection;
mod cursor;
mod opencode;
mod options;
mod prompt;
mod requests;
mod session;
mod thread;
mod turn;
mod updates;

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};

use self::connection::Connection;
use crate::adapter::{Adapter, Probe};
use crate::{
    Access, Agent, AgentError, AgentKind, Catalog, Facts, Health, Imported, PastSession, Setup, Todo, TodoState,
};

pub static OPENCODE: Profile = Profile::OpenCode;
pub static CURSOR: Profile = Profile::Cursor;
pub static CUSTOM: Profile = Profile::Custom;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    OpenCode,
    Cursor,
    Custom,
}

#[async_trait]
impl Adapter for Profile {
    fn facts(&self) -> Facts {
        let custom = Facts {
            name: "ACP agent",
            programs: &[],
            install: "give the command that starts it in Settings, such as `gemini --acp`",
            sign_in: "run it in a terminal and sign in there",
            // The protocol cannot make an agent ask, nor keep it from writing.
            access_modes: &[Access::Edit, Access::Full],
            can_steer: false,
            can_import: false,
            takes_images: true,
            pauses_before_calls: false,
        };
        match self {
            Self::OpenCode => Facts {
                name: "OpenCode",
                programs: &["opencode"],
                install: "install it with `npm install -g opencode-ai`, then run `opencode auth login` in a terminal",
                sign_in: "run `opencode auth login` in a terminal",
                access_modes: &Access::ALL,
                can_steer: true,
                can_import: true,
                takes_images: true,
                pauses_before_calls: true,
            },
            Self::Cursor => Facts {
                name: "Cursor",
                programs: &["cursor-agent", "agent"],
                install: "install Cursor's command line from cursor.com/cli, then run `agent login` in a terminal",
                sign_in: "run `agent login` in a terminal",
                ..custom
            },
            Self::Custom => custom,
        }
    }

    fn create(&self, setup: Setup) -> Arc<dyn Agent> {
        Arc::new(thread::Thread::new(*self, setup))
    }

    async fn health(&self, probe: &Probe) -> Result<Health, AgentError> {
        let signed_in = match self {
            Self::OpenCode => opencode::is_signed_in(probe).await?,
            Self::Cursor => cursor::is_signed_in(probe).await?,
            // What `--version` would do to an unknown command is unknown.
            Self::Custom => {
                let greeting = self.connect(probe).await?.greeting;
                let version = greeting["agentInfo"]["version"].as_str().map(String::from);
                return Ok(Health { version, signed_in: None });
            }
        };
        let printed = probe.program.run(&probe.family, &probe.folder, &["--version"]).await?;
        if !printed.succeeded {
            let cause = crate::text::one_line(&printed.stderr);
            return Err(self.cannot_start(&format!("failed: {cause}")));
        }
        let version = printed.stdout.split_whitespace().find(|word| word.starts_with(char::is_numeric));
        Ok(Health { version: version.map(String::from), signed_in })
    }

    async fn catalog(&self, probe: &Probe) -> Result<Catalog, AgentError> {
        if *self == Self::OpenCode {
            return opencode::catalog(probe).await;
        }
        // Only a session shows what is on offer.
        let mut connection = self.connect(probe).await?;
        let session = connection.begin_session().await?;
        let catalog = Catalog { models: connection.options.models(), commands: connection.commands().await?.into() };
        if let Some(method) = ["delete", "close"].into_iter().find(|method| connection.can(method)) {
            let _ = connection.call(&format!("session/{method}"), json!({"sessionId": session})).await;
        }
        Ok(catalog)
    }

    async fn sessions(&self, probe: &Probe) -> Result<Vec<PastSession>, AgentError> {
        match self {
            Self::OpenCode => opencode::sessions(probe).await,
            Self::Cursor | Self::Custom => Err(self.facts().cannot_import()),
        }
    }

    async fn import(&self, probe: &Probe, session: &str) -> Result<Imported, AgentError> {
        match self {
            Self::OpenCode => opencode::import(probe, session).await,
            Self::Cursor | Self::Custom => Err(self.facts().cannot_import()),
        }
    }
}

impl Profile {
    fn kind(self) -> AgentKind {
        match self {
            Self::OpenCode => AgentKind::OpenCode,
            Self::Cursor => AgentKind::Cursor,
            Self::Custom => AgentKind::Acp,
        }
    }

    /// As it begins a sentence.
    fn name(self) -> &'static str {
        if self == Self::Custom { "The ACP agent" } else { self.facts().name }
    }

    async fn connect(self, probe: &Probe) -> Result<Connection, AgentError> {
        Connection::start(self, &probe.program, &probe.folder, &probe.family).await
    }

    /// `cause` follows the word "it".
    fn cannot_start(self, cause: &str) -> AgentError {
        let name = self.name();
        AgentError(format!("{name} could not start: it {cause}; check that it runs in a terminal in this folder"))
    }
}

/// Empty for whatever is not a string.
fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Empty for whatever is not a list.
fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A step of a plan, which all three write alike. `None` if it was given up.
fn todo(entry: &Value) -> Option<Todo> {
    let state = match string(&entry["status"]) {
        "cancelled" => return None,
        "completed" => TodoState::Done,
        "in_progress" => TodoState::Active,
        _ => TodoState::Pending,
    };
    Some(Todo { text: entry["content"].as_str()?.into(), state })
}
