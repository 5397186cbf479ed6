use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::adapter::{Adapter, Probe};
use crate::process::{Family, Scope};
use crate::{
    Agent, AgentError, Catalog, Facts, Health, Imported, PastSession, Programs, Setup, acp, claude, codex, shell,
};

const PROBE_TIMEOUT: Duration = Duration::from_secs(90);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum AgentKind {
    Claude,
    Codex,
    OpenCode,
    Cursor,
    /// Any other program that speaks the Agent Client Protocol, started by a command that the user gives.
    Acp,
    Shell,
}

/// How much an agent may do without asking, least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Access {
    /// Changes nothing.
    Plan,
    /// Asks before edits and commands.
    Ask,
    /// Edits the folder freely, and asks before commands that are not sandboxed.
    #[default]
    Edit,
    /// Never asks.
    Full,
}

impl Access {
    pub const ALL: [Self; 4] = [Self::Plan, Self::Ask, Self::Edit, Self::Full];

    /// Approving a plan is leave to carry it out. The host stores this mode, and the adapter takes it up at once.
    pub fn once_a_plan_is_approved(self) -> Self {
        if self == Self::Plan { Self::Edit } else { self }
    }
}

impl AgentKind {
    pub const ALL: [Self; 6] = [Self::Claude, Self::Codex, Self::OpenCode, Self::Cursor, Self::Acp, Self::Shell];

    pub fn facts(self) -> Facts {
        self.adapter().facts()
    }

    pub fn create(self, setup: Setup) -> Arc<dyn Agent> {
        self.adapter().create(setup)
    }

    /// Where the agent's program is, without running it.
    pub async fn locate(self, programs: &Programs) -> Result<PathBuf, AgentError> {
        Ok(programs.locate(self).await?.file)
    }

    pub async fn health(self, programs: &Programs) -> Result<Health, AgentError> {
        // No project's settings are to count, and the user's home can be a project.
        self.probe(programs, Path::new("/"), async |probe| self.adapter().health(probe).await).await
    }

    pub async fn catalog(self, programs: &Programs, folder: &Path) -> Result<Catalog, AgentError> {
        self.probe(programs, folder, async |probe| self.adapter().catalog(probe).await).await
    }

    /// Newest first.
    pub async fn sessions(self, programs: &Programs, folder: &Path) -> Result<Vec<PastSession>, AgentError> {
        let mut sessions = self.probe(programs, folder, async |probe| self.adapter().sessions(probe).await).await?;
        sessions.sort_by_key(|session| std::cmp::Reverse(session.used_at));
        Ok(sessions)
    }

    pub async fn import(self, programs: &Programs, folder: &Path, session: &str) -> Result<Imported, AgentError> {
        self.probe(programs, folder, async |probe| self.adapter().import(probe, session).await).await
    }

    pub(crate) async fn probe<T>(
        self,
        programs: &Programs,
        folder: &Path,
        work: impl AsyncFnOnce(&Probe) -> Result<T, AgentError>,
    ) -> Result<T, AgentError> {
        let family = Family::new(&format!("probe-{}", uuid::Uuid::new_v4()));
        let probe = Probe { program: programs.locate(self).await?, folder: folder.into(), family };
        let answer = tokio::time::timeout(PROBE_TIMEOUT, work(&probe)).await;
        probe.family.end_or_log(Scope::Attached).await;
        let (name, seconds) = (self.facts().name, PROBE_TIMEOUT.as_secs());
        answer.map_err(|_| {
            AgentError(format!("{name} did not answer in {seconds} s; check that it runs in a terminal"))
        })?
    }

    fn adapter(self) -> &'static dyn Adapter {
        match self {
            Self::Claude => &claude::ClaudeAdapter,
            Self::Codex => &codex::CodexAdapter,
            Self::OpenCode => &acp::OPENCODE,
            Self::Cursor => &acp::CURSOR,
            Self::Acp => &acp::CUSTOM,
            Self::Shell => &shell::ShellAdapter,
        }
    }
}
