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
