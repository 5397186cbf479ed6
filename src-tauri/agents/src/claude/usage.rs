//! Claude Code's figures for what was used, and for the limits of the user's plan.

use serde_json::Value;

use super::wire::Summary;
use crate::json::string;
use crate::{LimitState, PlanLimit, Usage};

/// Since the summary before. Its `total_cost_usd` runs on through resumed and copied conversations.
pub fn of(summary: &Summary) -> Usage {
    let tokens = |figures: &Value, names: [&str; 4]| {
        let [fresh, written, cached, output] = names.map(|name| figures[name].as_u64().unwrap_or_default());
        let input_tokens = fresh.saturating_add(written).saturating_add(cached);
        Usage { input_tokens, cached_tokens: cached, output_tokens: output, ..Usage::default() }
    };
    let Some(models) = summary.model_usage_since_last_result.as_object() else {
        let names = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];
        return tokens(&summary.usage, names);
    };
    let mut sum = Usage::default();
    for (model, figures) in models {
        let used = tokens(figures, ["inputTokens", "cacheCreationInputTokens", "cacheReadInputTokens", "outputTokens"]);
        // For a model that it has no price for, the program guesses.
        let cost_usd = figures["costUSD"].as_f64().filter(|_| figures["costBasis"] != "unknown");
        sum += Usage { cost_usd, models: vec![model.clone()], ..used };
    }
    sum
}

/// The status in `info` is that of one limit. Of the others it has only figures.
pub fn limits(info: &Value) -> Vec<PlanLimit> {
    let limit = |kind: &str, figures: &Value| {
        let used_percent = figures["utilization"].as_f64().map(|share| (share * 1000.0).round() / 10.0);
        let resets_at = figures["resetsAt"].as_i64().and_then(|seconds| seconds.checked_mul(1000));
        let state = match used_percent.map(LimitState::at).unwrap_or_default() {
            LimitState::Reached if info["isUsingOverage"] == true => LimitState::Overage,
            LimitState::Reached if info["status"] != "rejected" => LimitState::Near,
            state => state,
        };
        PlanLimit { name: name(kind), used_percent: used_percent.map(|used| used.min(100.0)), resets_at, state }
    };
    let (kind, windows) = (string(&info["rateLimitType"]), &info["unifiedWindows"]);
    let others = windows.as_object().into_iter().flatten().filter(|(other, _)| *other != kind);
    let mut limits: Vec<_> = others.map(|(other, figures)| limit(other, figures)).collect();
    let mut named = limit(kind, windows.get(kind).unwrap_or(info));
    named.state = match string(&info["status"]) {
        _ if info["isUsingOverage"] == true => LimitState::Overage,
        "rejected" => LimitState::Reached,
        "allowed_warning" => LimitState::Near,
        _ => named.state,
    };
    // With no name and no reset time, nothing would ever take its place.
    limits.extend((!kind.is_empty() || named.resets_at.is_some()).then_some(named));
    limits
}

fn name(kind: &str) -> String {
    match kind {
        "" => "usage".into(),
        "five_hour" => "5-hour".into(),
        "seven_day_opus" => "weekly Opus".into(),
        "seven_day_sonnet" => "weekly Sonnet".into(),
        "overage" => "extra usage".into(),
        other => other.replace("seven_day", "weekly").replace('_', " "),
    }
}
