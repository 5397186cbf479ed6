//! Puts a turn's access, model and effort in Codex's terms.

use serde_json::{Value, json};

use super::access::Policy;
use super::server::{CallError, Server};
use crate::json::string;
use crate::{Access, Options};

/// What the user's own configuration says for the folder.
#[derive(Default)]
pub struct Defaults {
    pub model: String,
    pub policy: Policy,
}

impl Defaults {
    pub async fn read(server: &mut Server) -> Result<Self, CallError> {
        let requirements = server.peer.request("configRequirements/read", Value::Null);
        let answer = server.call("config/read", json!({"cwd": server.folder.to_string_lossy()})).await?;
        let config = answer["config"].clone();
        let model = match config["model"].as_str() {
            Some(model) => model.into(),
            None => {
                let models = server.list("model/list", json!({})).await?;
                let usual = models.iter().find(|model| model["isDefault"] == true).or(models.first());
                let unnamed = || CallError::Refused("it has no model; set `model` in its config.toml".into());
                string(&usual.ok_or_else(unnamed)?["model"]).into()
            }
        };
        let requirements = match server.answer_to(requirements).await {
            Err(CallError::Refused(_)) => Value::Null,
            answer => answer?["requirements"].take(),
        };
        Ok(Self { model, policy: Policy { config, requirements } })
    }

    /// For beginning, resuming or copying a conversation, which forgets some of this each time.
    pub fn opening(&self) -> Value {
        json!({
            // Each turn sets its own. Opening with a writable one would mark the folder as trusted in the user's config.
            "sandbox": "read-only",
            "model": self.model,
            "modelProvider": self.policy.config["model_provider"],
            "config": {
                // A goal starts turn after turn by itself, with no pause in which to take a checkpoint.
                "features.goals": false,
                "tools.update_plan.enabled": self.policy.config["tools"]["update_plan"]["enabled"] != false,
            },
        })
    }

    /// Everything is named every time, because Codex keeps what the last turn chose. An error says why the access is
    /// not to be had.
    pub fn for_turn(
        &self,
        conversation: &str,
        Options { access, model, effort, .. }: &Options,
    ) -> Result<Value, String> {
        let planning = *access == Access::Plan;
        let effort = effort
            .as_deref()
            .or(self.policy.config["plan_mode_reasoning_effort"].as_str().filter(|_| planning))
            .or(self.policy.config["model_reasoning_effort"].as_str());
        let mut settings = self.policy.settings(*access)?;
        settings["threadId"] = conversation.into();
        // Only here does no effort mean the model's own, and not the last one.
        settings["collaborationMode"] = json!({
            "mode": if planning { "plan" } else { "default" },
            "settings": {"model": model.as_ref().unwrap_or(&self.model), "reasoning_effort": effort},
        });
        Ok(settings)
    }
}
