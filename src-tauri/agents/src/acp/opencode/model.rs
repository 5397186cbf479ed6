//! Which model OpenCode's own terminal would use. Its ACP side ignores most of that, and may take a hosted one.

use std::path::Path;

use serde_json::Value;

use super::http::Http;
use crate::json::{self, each, string};
use crate::{AgentError, process};

/// The provider that OpenCode offers to everyone, set up or not.
const HOSTED: &str = "opencode";

/// For an agent that has no model of its own. `None` if the user has never chosen one.
pub async fn usual(http: &Http, config: &Value) -> Result<Option<String>, AgentError> {
    if let Some(model) = config["model"].as_str() {
        return Ok(Some(model.into()));
    }
    let (offered, places): (Value, Value) = tokio::try_join!(http.get("config/providers"), http.get("path"))?;
    let file = Path::new(string(&places["state"])).join("model.json");
    let picks: Value = process::blocking(move || std::fs::read(file))
        .await
        .ok()
        .and_then(|bytes| json::parse(&bytes))
        .unwrap_or_default();
    let is_offered = |pick: &&Value| {
        each(&offered["providers"]).any(|provider| {
            provider["id"] == pick["providerID"] && provider["models"][string(&pick["modelID"])].is_object()
        })
    };
    if let Some(pick) = each(&picks["recent"]).find(is_offered) {
        return Ok(Some(format!("{}/{}", string(&pick["providerID"]), string(&pick["modelID"]))));
    }
    // The terminal then takes the first provider that is configured, or else the first of all. No order is told.
    let is_configured = |id: &&str| {
        config["provider"].as_object().is_none_or(|configured| configured.is_empty() || configured.contains_key(*id))
    };
    let providers: Vec<_> =
        each(&offered["providers"]).map(|provider| string(&provider["id"])).filter(is_configured).collect();
    Ok(match providers[..] {
        [only] if only != HOSTED => offered["default"][only].as_str().map(|model| format!("{only}/{model}")),
        _ => None,
    })
}
