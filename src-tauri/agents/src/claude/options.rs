//! Changing a running Claude Code's access, model and effort, since a restart would end its background tasks.

use std::env;

use serde_json::{Value, json};

use super::access;
use super::cli::Trouble;
use super::session::Session;
use crate::{Access, Options};

/// What the program has been set to.
pub struct Applied {
    pub access: Access,
    /// `None` while it has the model of a conversation that it loaded, whichever that is.
    model: Option<Option<String>>,
    effort: Option<String>,
    has_had_effort: bool,
}

impl Applied {
    pub fn at_start(access: Access, is_blank: bool) -> Self {
        Self { access, model: is_blank.then_some(None), effort: None, has_had_effort: false }
    }

    /// Clearing an effort brings back the model's default. Only a new process finds the one in the user's settings.
    pub fn wants_restart_for(&self, options: &Options) -> bool {
        self.has_had_effort && options.effort.is_none()
    }
}

impl Session {
    /// For every turn, since the user's settings can change too.
    pub async fn adopt(&mut self, options: &Options) -> Result<(), Trouble> {
        self.pass_rules(options.access).await?;
        if self.applied.access != options.access {
            self.cli.demand(json!({"subtype": "set_permission_mode", "mode": access::mode(options.access)})).await?;
            self.applied.access = options.access;
        }
        // Taken first, so that a turn which is stopped half way leaves it unknown.
        if self.applied.model.take().as_ref() != Some(&options.model) {
            let model = match &options.model {
                Some(model) => model.clone(),
                None => usual_model(&self.cli.call(json!({"subtype": "get_settings"})).await?.response["effective"]),
            };
            self.cli.demand(json!({"subtype": "set_model", "model": model})).await?;
        }
        self.applied.model = Some(options.model.clone());
        if self.applied.effort != options.effort {
            self.applied.has_had_effort = true;
            self.apply(json!({"effortLevel": options.effort})).await?;
            self.applied.effort.clone_from(&options.effort);
        }
        Ok(())
    }

    pub async fn pass_rules(&mut self, access: Access) -> Result<(), Trouble> {
        let granted = self.shared.grants.lock().rules();
        let settings = access::settings(&mut self.cli, access, granted).await?;
        self.apply(settings).await
    }

    /// Each key replaces the one that was passed before. No file is written.
    async fn apply(&mut self, settings: Value) -> Result<(), Trouble> {
        self.cli.demand(json!({"subtype": "apply_flag_settings", "settings": settings})).await
    }
}

/// The model that a new conversation would get. To the program, "default" is its maker's choice and not the user's.
fn usual_model(settings: &Value) -> String {
    const VARIABLE: &str = "ANTHROPIC_MODEL";
    let inherited = env::var(VARIABLE).ok();
    let choices = [settings["env"][VARIABLE].as_str(), inherited.as_deref(), settings["model"].as_str()];
    choices.into_iter().flatten().find(|model| !model.is_empty()).unwrap_or("default").into()
}
