//! What OpenCode offers. Its HTTP side tells without a session, and lists each model's efforts.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use tokio::process::Command;

use super::guard::Settings;
use super::ordered::Object;
use super::{COMPACT, launch, model};
use crate::acp::connection::slash_commands;
use crate::acp::options::NO_EFFORT;
use crate::adapter::Probe;
use crate::{Access, AgentError, Catalog, Model, SlashCommand};

const SETTINGS: [&str; 3] = [".opencode", "opencode.json", "opencode.jsonc"];

#[derive(Deserialize)]
struct Providers {
    providers: Vec<Provider>,
}

#[derive(Deserialize)]
struct Provider {
    id: String,
    name: String,
    models: BTreeMap<String, Listing>,
}

#[derive(Deserialize)]
struct Listing {
    name: String,
    variants: Option<Object>,
}

pub async fn catalog(probe: &Probe) -> Result<Catalog, AgentError> {
    // OpenCode leaves a file in any repository that it finds. With none, it obeys settings from all the way up.
    let hiding = (!has_settings_above(&probe.folder).await).then_some(("GIT_DIR", "/dev/null"));
    let hide_repository = |command: &mut Command| _ = command.envs(hiding);
    let (_running, http) = launch::start(probe, hide_repository).await?;
    let (Providers { providers }, config, commands) =
        tokio::try_join!(http.get("config/providers"), http.get::<Value>("config"), http.get::<Value>("command"))?;
    let settings = Settings::new(model::usual(&http, &config).await?, http.get("agent").await?);
    let (usual, mut models) = (settings.model(Access::Edit), Vec::new());
    for provider in providers {
        for (model, Listing { name, variants }) in provider.models {
            let (id, name) = (format!("{}/{model}", provider.id), format!("{name} ({})", provider.name));
            let efforts = variants.unwrap_or_default().0.into_iter().map(|(effort, _)| effort);
            let efforts = efforts.filter(|effort| effort != NO_EFFORT).collect();
            models.push(Model { is_default: usual.as_ref() == Some(&id), id, name, efforts });
        }
    }
    let mut commands = slash_commands(&commands);
    if !commands.iter().any(|command| command.name == COMPACT) {
        commands.push(SlashCommand {
            name: COMPACT.into(),
            description: "Summarize the conversation to free context".into(),
        });
    }
    let needs_model = !models.iter().any(|model| model.is_default);
    let plan_model = settings.model(Access::Plan).filter(|model| usual.as_ref() != Some(model));
    Ok(Catalog { models, commands, needs_model, plan_model, ..Catalog::default() })
}

/// The home folder does not count, since its settings are the user's own.
async fn has_settings_above(folder: &Path) -> bool {
    let home = std::env::home_dir();
    for above in folder.ancestors().skip(1).filter(|above| Some(*above) != home.as_deref()) {
        for name in SETTINGS {
            if tokio::fs::symlink_metadata(above.join(name)).await.is_ok() {
                return true;
            }
        }
    }
    false
}

/// Never false, since OpenCode also has free models, and providers whose key is in its configuration.
pub async fn is_signed_in(probe: &Probe) -> Result<Option<bool>, AgentError> {
    let printed = probe.program.run(&probe.family, &probe.folder, &["auth", "list"]).await?;
    let words: Vec<_> = printed.stdout.split_whitespace().collect();
    let counts_some = |pair: &[&str]| {
        pair[0].parse::<u32>().is_ok_and(|count| count > 0)
            && (pair[1].starts_with("credential") || pair[1] == "environment")
    };
    Ok(words.windows(2).any(counts_some).then_some(true))
}
