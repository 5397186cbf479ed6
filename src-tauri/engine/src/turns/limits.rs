//! What a turn says when a limit of the user's plan draws nearer.

use respool_agents::{AgentKind, LimitState, PlanLimit};

use crate::model::AgentLimit;

/// `None` unless it is worse than what was `known`, so that it is said once.
pub fn warning(agent: AgentKind, limit: &PlanLimit, known: &[AgentLimit]) -> Option<String> {
    let before = known.iter().find(|known| known.agent == agent && known.limit.name == limit.name);
    if limit.state <= before.map(|known| known.limit.state).unwrap_or_default() {
        return None;
    }
    let (agent, name) = (agent.facts().name, &limit.name);
    match (limit.state, limit.used_percent) {
        (LimitState::Fine, _) => None,
        (LimitState::Near, Some(used)) => Some(format!("{agent} has used {}% of its {name} limit.", used.floor())),
        (LimitState::Near, None) => Some(format!("{agent} is near its {name} limit.")),
        (LimitState::Overage, _) => {
            Some(format!("{agent} has used up its {name} limit. Further use is paid for on top of your plan."))
        }
        (LimitState::Reached, _) => Some(format!("{agent} has reached its {name} limit.")),
    }
}
