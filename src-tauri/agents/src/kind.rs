use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Access, AgentError};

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

impl AgentKind {
    pub const ALL: [Self; 6] = [Self::Claude, Self::Codex, Self::OpenCode, Self::Cursor, Self::Acp, Self::Shell];
}

/// What is known of a kind of agent without running it.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    pub kind: AgentKind,
    pub name: &'static str,
    /// The names that its program goes by, best first. Empty if it has none, or only the user can name it.
    ///
    /// A later name counts only if it is a link into something of the first name, since it can be anyone's.
    pub programs: &'static [&'static str],
    /// How to get the program, in words that follow a semicolon.
    pub install: &'static str,
    /// How to sign in, likewise.
    pub sign_in: &'static str,
    /// The modes that it can keep to.
    pub access_modes: &'static [Access],
    pub can_steer: bool,
    pub can_import: bool,
    pub takes_images: bool,
    /// Whether it sends an [`Event::Pause`](crate::Event::Pause) before each call that can change files.
    pub pauses_before_calls: bool,
    /// Whether a subagent can work on after its turn. Its last line then says how it ended.
    pub subagents_outlast_turns: bool,
}

impl Facts {
    pub(crate) fn cannot_import(&self) -> AgentError {
        AgentError(format!("{}'s conversations cannot be imported; start a new thread", self.name))
    }
}
