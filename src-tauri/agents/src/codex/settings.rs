//! Puts a turn's access, model and effort in Codex's terms.

use serde_json::{Value, json};

use super::server::{CallError, Server};
use crate::json::string;
use crate::{Access, Options};

/// What the user's own configuration says for the folder.
#[derive(Default)]
pub struct Defaults {
    pub model: String,
    config: Value,
}

impl Defaults {
    pub async fn read(server: &mut Server) -> Result<Self, CallError> {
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
        Ok(Self { model, config })
    }

    /// For beginning, resuming or copying a conversation, which forgets some of this each time.
    pub fn opening(&self) -> Value {
        json!({
            // Each turn sets its own. Opening with a writable one would mark the folder as trusted in the user's config.
            "sandbox": "read-only",
            "model": self.model,
            "modelProvider": self.config["model_provider"],
            "config": {
                // A goal starts turn after turn by itself, with no pause in which to take a checkpoint.
                "features.goals": false,
                "tools.update_plan.enabled": self.config["tools"]["update_plan"]["enabled"] != false,
            },
        })
    }

    /// Everything is named every time, because Codex keeps what the last turn chose.
    pub fn for_turn(&self, conversation: &str, Options { access, model, effort, .. }: &Options) -> Value {
        let planning = *access == Access::Plan;
        let effort = effort
            .as_deref()
            .or(self.config["plan_mode_reasoning_effort"].as_str().filter(|_| planning))
            .or(self.config["model_reasoning_effort"].as_str());
        let (approval, sandbox) = match access {
            Access::Plan => ("never", json!({"type": "readOnly"})),
            // In a sandbox, a command that was allowed could fail and be asked about again.
            Access::Ask => ("untrusted", json!({"type": "dangerFullAccess"})),
            Access::Edit | Access::Reviewed => ("on-request", self.workspace()),
            Access::Full => ("never", json!({"type": "dangerFullAccess"})),
        };
        json!({
            "threadId": conversation,
            "approvalPolicy": approval,
            "approvalsReviewer": "user",
            "sandboxPolicy": sandbox,
            // Only here does no effort mean the model's own, and not the last one.
            "collaborationMode": {
                "mode": if planning { "plan" } else { "default" },
                "settings": {"model": model.as_ref().unwrap_or(&self.model), "reasoning_effort": effort},
            },
        })
    }

    fn workspace(&self) -> Value {
        let own = &self.config["sandbox_workspace_write"];
        json!({
            "type": "workspaceWrite",
            "writableRoots": own["writable_roots"].as_array().cloned().unwrap_or_default(),
            "networkAccess": own["network_access"] == true,
            "excludeSlashTmp": own["exclude_slash_tmp"] == true,
            "excludeTmpdirEnvVar": own["exclude_tmpdir_env_var"] == true,
        })
    }
}
