//! The models and commands that Codex offers in a folder.

use serde_json::{Value, json};

use super::prompt::COMMANDS;
use super::server::{CallError, Server};
use super::settings::Defaults;
use crate::json::{each, string};
use crate::{Access, Catalog, Model, SlashCommand, UnavailableMode, text};

pub async fn read(server: &mut Server) -> Result<Catalog, CallError> {
    let Defaults { model: usual, policy } = Defaults::read(server).await?;
    let unavailable = |access| Some(UnavailableMode { access, reason: policy.settings(access).err()? });
    let unavailable_modes = Access::ALL.into_iter().filter_map(unavailable).collect();
    let listed = server.list("model/list", json!({})).await?;
    let mut models: Vec<Model> = listed.iter().map(|entry| model(entry, &usual)).collect();
    if !models.iter().any(|model| model.is_default) {
        models.insert(0, Model { id: usual.clone(), name: usual, is_default: true, efforts: Vec::new() });
    }
    let mut commands: Vec<_> =
        COMMANDS.map(|(name, description)| SlashCommand { name: name.into(), description: description.into() }).into();
    for skill in skills(server).await? {
        let name = string(&skill["name"]);
        if commands.iter().all(|command| command.name != name) {
            commands
                .push(SlashCommand { name: name.into(), description: text::one_line(string(&skill["description"])) });
        }
    }
    Ok(Catalog { models, commands, unavailable_modes, ..Catalog::default() })
}

pub async fn skills(server: &mut Server) -> Result<Vec<Value>, CallError> {
    let place = json!({"cwds": [server.folder.to_string_lossy()], "forceReload": true});
    let folders = server.list("skills/list", place).await?;
    let skills = folders.iter().flat_map(|folder| each(&folder["skills"]));
    Ok(skills.filter(|skill| skill["enabled"] != false).cloned().collect())
}

fn model(entry: &Value, usual: &str) -> Model {
    Model {
        id: string(&entry["model"]).into(),
        name: string(&entry["displayName"]).into(),
        is_default: entry["model"] == usual,
        efforts: each(&entry["supportedReasoningEfforts"])
            .map(|effort| string(&effort["reasoningEffort"]).into())
            .collect(),
    }
}
