//! Changing a running Claude Code's access, model and effort, since a restart would end its background tasks.

use serde_json::{Value, json};

use super::access;
use super::cli::{CallError, Cli};
use crate::{Access, Options, environment};

/// What the program has been set to.
pub struct Applied {
    /// Of these, the access and what goes with it count.
    pub options: Options,
    /// `None` while it has the model of a conversation that it loaded, whichever that is.
    model: Option<Option<String>>,
    effort: Option<String>,
    has_had_effort: bool,
}

impl Applied {
    /// `model` is the one on its command line.
    pub fn at_start(access: Access, model: Option<String>, is_blank: bool) -> Self {
        Self {
            options: Options { access, ..Options::default() },
            model: (is_blank || model.is_some()).then_some(model),
            effort: None,
            has_had_effort: false,
        }
    }

    /// Clearing an effort brings back the model's default. Only a new process finds the one in the user's settings.
    pub fn wants_restart_for(&self, options: &Options) -> bool {
        self.has_had_effort && options.effort.is_none()
    }

    /// For a model that the program picked by itself. With `None`, the next turn sets the thread's again.
    pub fn follow_model(&mut self, model: Option<String>) {
        self.model = model.map(Some);
    }

    pub async fn change_to(&mut self, options: &Options, cli: &mut Cli) -> Result<(), CallError> {
        // Taken first, so that a turn which is stopped half way leaves it unknown.
        if self.model.take().as_ref() != Some(&options.model) {
            let model = match &options.model {
                Some(model) => model.clone(),
                None => usual_model(&cli.call(json!({"subtype": "get_settings"})).await?.response["effective"]),
            };
            cli.demand(json!({"subtype": "set_model", "model": model})).await?;
        }
        self.model = Some(options.model.clone());
        // After the model, since not every model has a reviewer. Another model can also have ended that mode.
        if self.options.access != options.access || options.access == Access::Reviewed {
            cli.demand(json!({"subtype": "set_permission_mode", "mode": access::mode(options.access)})).await?;
        }
        self.options = options.clone();
        if self.effort != options.effort {
            self.has_had_effort = true;
            cli.apply_settings(json!({"effortLevel": options.effort})).await?;
            self.effort.clone_from(&options.effort);
        }
        Ok(())
    }
}

/// The model that a new conversation would get. To the program, "default" is its maker's choice and not the user's.
fn usual_model(settings: &Value) -> String {
    const VARIABLE: &str = "ANTHROPIC_MODEL";
    let inherited = environment::text(VARIABLE);
    let choices = [settings["env"][VARIABLE].as_str(), inherited.as_deref(), settings["model"].as_str()];
    choices.into_iter().flatten().find(|model| !model.is_empty()).unwrap_or("default").into()
}
