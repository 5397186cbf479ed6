//! What Claude Code says of itself without a conversation.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use super::cli::Cli;
use super::{NAME, access};
use crate::adapter::Probe;
use crate::process::Exit;
use crate::{Access, AgentError, Catalog, Health, Model, SlashCommand, UnavailableMode, json, text};

/// The program's name for the model that its maker recommends, which it also lists under its own name.
const RECOMMENDED: &str = "default";
/// Commands that the thread's pickers replace, or that only change how a terminal looks.
const NOT_OFFERED: [&str; 4] = ["model", "effort", "color", "focus"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Account {
    logged_in: Option<bool>,
    projects_directory: Option<PathBuf>,
}

pub async fn health(probe: &Probe) -> Result<Health, AgentError> {
    let (printed, account) =
        tokio::try_join!(probe.program.run(&probe.family, &probe.folder, &["--version"]), account(probe))?;
    let version = printed.version(|line| line.contains(NAME)).map_err(|cause| unusable(&cause))?;
    Ok(Health { version, signed_in: account.logged_in })
}

/// Where the program keeps its conversations.
pub async fn projects_folder(probe: &Probe) -> Result<PathBuf, AgentError> {
    let usual = || Some(access::settings_folder()?.join("projects"));
    account(probe).await?.projects_directory.or_else(usual).ok_or_else(|| unusable("has no home folder"))
}

pub async fn catalog(probe: &Probe) -> Result<Catalog, AgentError> {
    // Merely looking at a folder must not run the hooks and servers that it configures.
    let (arguments, settings) = (["--no-session-persistence", "--strict-mcp-config"], json!({"disableAllHooks": true}));
    let mut cli =
        Cli::start(&probe.family, &probe.program, &probe.folder, &arguments.map(String::from), settings).await?;
    let mut ask = async |request: Value| cli.call(request).await.map_err(|Exit(cause)| unusable(&cause));
    let offered = ask(json!({"subtype": "initialize"})).await?.response;
    let settings = ask(json!({"subtype": "get_settings"})).await?.response;
    let reviewing = ask(json!({"subtype": "set_permission_mode", "mode": access::mode(Access::Reviewed)})).await?;
    let each = |list: &str| json::list(&offered[list]);
    let another_model_can = reviewing.error_code.as_deref() == Some("auto_mode_model")
        && each("models").iter().any(|model| model["supportsAutoMode"] == true);
    let no_reviewer = reviewing.error.filter(|_| !another_model_can).map(|error| {
        format!("{NAME} has no reviewer here: {}.", error.rsplit(": ").next().unwrap_or_default().trim_end_matches('.'))
    });
    let bans = [
        (Access::Reviewed, no_reviewer),
        (Access::Full, access::ban_on_full(&settings["effective"]).map(String::from)),
    ];
    Ok(Catalog {
        models: models(each("models"), settings["applied"]["model"].as_str()),
        commands: each("commands").iter().filter_map(command).collect(),
        unavailable_modes: bans
            .into_iter()
            .filter_map(|(access, reason)| Some(UnavailableMode { access, reason: reason? }))
            .collect(),
        ..Catalog::default()
    })
}

async fn account(probe: &Probe) -> Result<Account, AgentError> {
    let printed = probe.program.run(&probe.family, &probe.folder, &["auth", "status"]).await?;
    Ok(json::parse(printed.stdout.as_bytes()).unwrap_or_default())
}

/// `usual` is the full name of the model that the user's settings pick.
fn models(offered: &[Value], usual: Option<&str>) -> Vec<Model> {
    let is_usual = |model: &&Value| usual.is_some() && model["resolvedModel"].as_str() == usual;
    let default = offered.iter().filter(is_usual).min_by_key(|model| model["value"] == RECOMMENDED);
    let model = |model: &Value| {
        let id = model["value"].as_str().filter(|id| *id != RECOMMENDED || default == Some(model))?;
        // The recommended one is only called "Default".
        let name = &model[if id == RECOMMENDED { "resolvedModel" } else { "displayName" }];
        Some(Model {
            id: id.into(),
            name: name.as_str().unwrap_or(id).into(),
            is_default: default == Some(model),
            efforts: Vec::deserialize(&model["supportedEffortLevels"]).unwrap_or_default(),
        })
    };
    let unlisted = usual.filter(|_| default.is_none());
    let unlisted = unlisted.map(|id| Model { id: id.into(), name: id.into(), is_default: true, efforts: Vec::new() });
    unlisted.into_iter().chain(offered.iter().filter_map(model)).collect()
}

fn command(command: &Value) -> Option<SlashCommand> {
    let name = command["name"].as_str().filter(|name| !NOT_OFFERED.contains(name) && !name.starts_with("__"))?;
    Some(SlashCommand { name: name.into(), description: text::one_line(&text::plain(&command["description"])) })
}

fn unusable(cause: &str) -> AgentError {
    AgentError(format!("{NAME} {cause}; check that `claude` runs in a terminal"))
}
