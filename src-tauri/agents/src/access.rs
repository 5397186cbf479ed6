use serde::{Deserialize, Serialize};
use ts_rs::TS;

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
    /// As `edit`, but the agent's own reviewer, a model, decides in the user's place.
    Reviewed,
    /// Never asks, but for what the agent itself guards in a terminal. See `attended` in `turn/start`.
    Full,
}

impl Access {
    pub const ALL: [Self; 5] = [Self::Plan, Self::Ask, Self::Edit, Self::Reviewed, Self::Full];
    /// For an agent that has no reviewer of its own.
    pub const UNREVIEWED: [Self; 4] = [Self::Plan, Self::Ask, Self::Edit, Self::Full];
}
