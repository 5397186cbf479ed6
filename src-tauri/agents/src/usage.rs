//! What a turn used up, and how much of the user's plan is left.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// From this share of a limit on, it counts as near, unless the agent says so itself.
const NEAR_PERCENT: f64 = 80.0;

/// Tokens and money, over every request to a model, those of built-in subagents too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    /// All that was sent, from the cache or not.
    pub input_tokens: u64,
    /// The part of `inputTokens` that was read from the cache.
    pub cached_tokens: u64,
    /// Thinking included.
    pub output_tokens: u64,
    /// The agent's own figure in US dollars, which on a plan is not what the user pays. Null if it gives none.
    pub cost_usd: Option<f64>,
    /// The models that answered, by the agent's own names.
    pub models: Vec<String>,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.input_tokens = self.input_tokens.saturating_add(more.input_tokens);
        self.cached_tokens = self.cached_tokens.saturating_add(more.cached_tokens);
        self.output_tokens = self.output_tokens.saturating_add(more.output_tokens);
        self.cost_usd = self.cost_usd.into_iter().chain(more.cost_usd).reduce(|sum, cost| sum + cost);
        for model in more.models {
            if !self.models.contains(&model) {
                self.models.push(model);
            }
        }
    }
}

/// One limit of the user's plan with an agent's maker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PlanLimit {
    /// Words that come before "limit", such as "5-hour" or "weekly". They tell an agent's limits apart.
    pub name: String,
    /// From 0 to 100. Null if the agent does not say.
    pub used_percent: Option<f64>,
    /// Milliseconds since 1970.
    pub resets_at: Option<i64>,
    pub state: LimitState,
}

/// Mildest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum LimitState {
    #[default]
    Fine,
    Near,
    /// It is used up, and further use is paid for.
    Overage,
    /// It is used up, and requests are refused.
    Reached,
}

impl LimitState {
    /// For an agent that gives only a figure.
    pub fn at(used_percent: f64) -> Self {
        match used_percent {
            100.0.. => Self::Reached,
            NEAR_PERCENT.. => Self::Near,
            _ => Self::Fine,
        }
    }
}
