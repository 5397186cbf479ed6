use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::claude::{self, Claude};
use crate::shell::Shell;
use crate::{Agent, AgentError, Setup};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum AgentKind {
    Claude,
    Shell,
}

/// How much an agent may do without asking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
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

impl AgentKind {
    pub const ALL: [Self; 2] = [Self::Claude, Self::Shell];

    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Shell => "Shell",
        }
    }

    /// The modes that the agent can keep to.
    pub fn access_modes(self) -> &'static [Access] {
        match self {
            Self::Claude => &[Access::Plan, Access::Ask, Access::Edit, Access::Full],
            // A script cannot be kept from changing things, and typing it is the approval.
            Self::Shell => &[Access::Ask, Access::Edit, Access::Full],
        }
    }

    /// Checks that the agent's program is on this computer.
    pub async fn check_installed(self) -> Result<(), AgentError> {
        match self {
            Self::Claude => claude::locate().await.map(drop),
            Self::Shell => Ok(()),
        }
    }

    pub fn create(self, setup: Setup) -> Arc<dyn Agent> {
        match self {
            Self::Claude => Arc::new(Claude::new(setup)),
            Self::Shell => Arc::new(Shell::new(setup)),
        }
    }
}
