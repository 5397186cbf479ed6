//! Codex's figures for what was used, and for the limits of the user's plan. It gives no cost.

use std::collections::HashMap;

use serde_json::Value;

use crate::json::string;
use crate::{LimitState, PlanLimit, Usage};

/// Adds up one turn's requests.
#[derive(Default)]
pub struct Tally {
    sum: Usage,
    /// Each conversation's running total as it was last told. Codex repeats it along with other news.
    totals: HashMap<String, Value>,
}

impl Tally {
    /// Takes the parameters of `thread/tokenUsage/updated`, and returns the sum if it grew.
    pub fn add(&mut self, params: &Value, model: Option<&str>) -> Option<Usage> {
        let (total, last) = (&params["tokenUsage"]["total"], &params["tokenUsage"]["last"]);
        let before = self.totals.insert(string(&params["threadId"]).into(), total.clone());
        let [input_tokens, cached_tokens, output_tokens] =
            ["inputTokens", "cachedInputTokens", "outputTokens"].map(|name| last[name].as_u64().unwrap_or_default());
        if before.as_ref() == Some(total) || input_tokens == 0 {
            return None;
        }
        let models = Vec::from_iter(model.map(String::from));
        self.sum += Usage { input_tokens, cached_tokens, output_tokens, cost_usd: None, models };
        Some(self.sum.clone())
    }

    /// For the next turn of the same program.
    pub fn restart(&mut self) {
        self.sum = Usage::default();
    }
}

pub fn limits(snapshot: &Value) -> Vec<PlanLimit> {
    let credits = &snapshot["credits"];
    let can_pay =
        (credits["hasCredits"] == true || credits["unlimited"] == true) && snapshot["rateLimitReachedType"].is_null();
    let bucket = snapshot["limitName"].as_str().or(snapshot["limitId"].as_str().filter(|id| *id != "codex"));
    let limit = |which: &str| {
        let (window, used) = (&snapshot[which], snapshot[which]["usedPercent"].as_f64()?);
        let span = match window["windowDurationMins"].as_u64() {
            None | Some(0) => which.to_owned(),
            Some(1440) => "daily".into(),
            Some(10_080) => "weekly".into(),
            Some(minutes @ 2880..) => format!("{}-day", minutes.div_ceil(1440)),
            Some(minutes @ 60..) => format!("{}-hour", minutes.div_ceil(60)),
            Some(minutes) => format!("{minutes}-minute"),
        };
        Some(PlanLimit {
            name: bucket.map_or(span.clone(), |bucket| format!("{span} {bucket}")),
            used_percent: Some(used.min(100.0)),
            resets_at: window["resetsAt"].as_i64().and_then(|seconds| seconds.checked_mul(1000)),
            state: match LimitState::at(used) {
                LimitState::Reached if can_pay => LimitState::Overage,
                state => state,
            },
        })
    };
    ["primary", "secondary"].into_iter().filter_map(limit).collect()
}
