//! Which adapter serves each [`AgentKind`]. Dropping the future of a call here ends the processes that it started.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use crate::adapter::{Adapter, Probe};
use crate::{
    Agent, AgentError, AgentKind, Catalog, Facts, Health, Imported, PastSession, Programs, Setup, acp, claude, codex,
    shell,
};

impl AgentKind {
    pub fn facts(self) -> Facts {
        self.adapter().facts()
    }

    pub fn create(self, setup: Setup) -> Arc<dyn Agent> {
        self.adapter().create(setup)
    }

    /// Where the agent's program is, without running it.
    pub async fn locate(self, programs: &Programs) -> Result<PathBuf, AgentError> {
        Ok(programs.locate(&self.facts()).await?.file)
    }

    pub async fn health(self, programs: &Programs) -> Result<Health, AgentError> {
        // No project's settings are to count, and the user's home can be a project.
        Probe::run(&self.facts(), programs, Path::new("/"), async |probe| self.adapter().health(probe).await).await
    }

    pub async fn catalog(self, programs: &Programs, folder: &Path) -> Result<Catalog, AgentError> {
        Probe::run(&self.facts(), programs, folder, async |probe| self.adapter().catalog(probe).await).await
    }

    /// Newest first, without Respool's own. `stored` holds the positions and anchors of this agent's threads.
    pub async fn sessions(
        self,
        programs: &Programs,
        folder: &Path,
        stored: &[Value],
    ) -> Result<Vec<PastSession>, AgentError> {
        let mut sessions =
            Probe::run(&self.facts(), programs, folder, async |probe| self.adapter().sessions(probe).await).await?;
        let own: HashSet<_> = stored.iter().filter_map(|place| self.adapter().own_session(place)).collect();
        sessions.retain(|session| !own.contains(session.id.as_str()));
        sessions.sort_by_key(|session| std::cmp::Reverse(session.used_at));
        Ok(sessions)
    }

    pub async fn import(self, programs: &Programs, folder: &Path, session: &str) -> Result<Imported, AgentError> {
        Probe::run(&self.facts(), programs, folder, async |probe| self.adapter().import(probe, session).await).await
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
