//! Gives Codex the host's tools, and a hook that holds each of its own calls until the host has taken a checkpoint.
//!
//! Both last only as long as the process: the user's `config.toml` is not written, and their servers and hooks stay.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::server::{CallError, Server};
use crate::adapter::Probe;
use crate::json::{each, string};
use crate::report::{NextCall, Reporter};
use crate::{AgentError, ItemId, Reach, ToolServer, text};

/// What Codex gives as the source of a hook from its command line.
pub const OWN_HOOK: &str = "sessionFlags";
/// The tools that change no file and get no item of a call.
pub const UNLISTED: [&str; 4] = ["update_plan", "request_user_input", "request_user_input_async", "tool_search"];
const READING: [&str; 5] =
    ["view_image", "web_search", "list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"];
const PATCH_HEADINGS: [&str; 4] = ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];

/// Starts Codex with the host's tools and the hook, and with these further `arguments`.
pub async fn start_server(
    probe: &Probe,
    tools: Option<&ToolServer>,
    arguments: &[String],
) -> Result<Server, AgentError> {
    let Some(tools) = tools else { return Server::start_with(probe, arguments).await };
    let mut server = Server::start_with(probe, &[&hook_arguments(), arguments].concat()).await?;
    server.added_config = config(&mut server, tools).await?;
    Ok(server)
}

/// On the command line, because the hook can be trusted only by a hash that Codex tells before a conversation opens.
fn hook_arguments() -> Vec<String> {
    let (server, tool, timeout) = (ToolServer::NAME, ToolServer::HOOK, ToolServer::TIMEOUT.as_secs());
    let input = "{tool='${tool_name}',input='${tool_input}',id='${tool_use_id}'}";
    let hook = format!("{{type='mcp_tool',server='{server}',tool='{tool}',timeout={timeout},input={input}}}");
    vec!["-c".into(), format!("hooks.PreToolUse=[{{hooks=[{hook}]}}]")]
}

/// What to add to the configuration of each conversation that `server` opens.
async fn config(server: &mut Server, tools: &ToolServer) -> Result<Map<String, Value>, CallError> {
    let folders = match server.list("hooks/list", json!({"cwds": [server.folder.to_string_lossy()]})).await {
        // With no hook, steps end at the calls' items.
        Err(CallError::Refused(_)) => Vec::new(),
        listed => listed?,
    };
    let hooks = folders.iter().flat_map(|folder| each(&folder["hooks"]));
    let trusted: Map<_, _> = hooks
        .filter(|hook| hook["source"] == OWN_HOOK && hook["server"] == ToolServer::NAME)
        .map(|hook| (string(&hook["key"]).into(), json!({"trusted_hash": hook["currentHash"]})))
        .collect();
    let own = json!({
        "command": tools.program, "args": tools.arguments, "env": tools.env, "required": true,
        "default_tools_approval_mode": "approve", "tool_timeout_sec": ToolServer::TIMEOUT.as_secs(),
    });
    Ok(Map::from_iter([(format!("mcp_servers.{}", ToolServer::NAME), own), ("hooks.state".into(), trusted.into())]))
}

/// An older Codex starts a subagent's servers only when one is called, and until then the hook fails.
pub fn start_for_subagent(server: &mut Server, thread: &str) {
    if !server.added_config.is_empty() {
        let call = json!({"threadId": thread, "server": ToolServer::NAME, "tool": ToolServer::HOOK});
        server.peer.request("mcpServer/tool/call", call);
    }
}

/// `hook` holds the arguments that [`hook_arguments`] asks for, or none if it only starts the server.
pub async fn pause(reporter: Reporter, hook: &Value, folder: &Path) {
    let command = string(&hook["input"]["command"]);
    // Codex also applies a patch that comes as a command.
    let files = patched_files(command);
    let tool = string(&hook["tool"]);
    let (name, summary) = match tool {
        "" => return,
        "Bash" => ("Command", command.into()),
        "apply_patch" => ("Edit", files.iter().map(|file| text::relative(file, folder)).collect::<Vec<_>>().join(", ")),
        other => (other, String::new()),
    };
    let item = hook["id"].as_str().filter(|_| !UNLISTED.contains(&tool)).map(|id| ItemId(id.into()));
    let (reach, files) = (reach(tool, &files), files.into_iter().map(PathBuf::from).collect());
    reporter.pause(NextCall { name, summary: &summary, files, reach, item }).await;
}

fn reach(tool: &str, files: &[&str]) -> Reach {
    match tool {
        "apply_patch" => Reach::of_edit(files),
        _ if UNLISTED.contains(&tool) || READING.contains(&tool) => Reach::Nothing,
        _ => Reach::Anything,
    }
}

pub fn patched_files(patch: &str) -> Vec<&str> {
    let lines = patch.lines().map(str::trim);
    lines.filter_map(|line| PATCH_HEADINGS.iter().find_map(|heading| line.strip_prefix(heading))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_can_change_more_than_the_patch_that_it_holds() {
        assert_eq!(reach("apply_patch", &["a"]), Reach::NamedFiles);
        assert_eq!([reach("Bash", &["a"]), reach("apply_patch", &[])], [Reach::Anything; 2]);
        assert_eq!(reach("update_plan", &[]), Reach::Nothing);
    }

    #[test]
    fn a_patch_names_each_file_that_it_touches_and_none_that_it_quotes() {
        let patch = "*** Begin Patch\r\n*** Update File: a b\r\n*** Move to: ../c\n@@\n+*** Add File: quoted\n\
                     *** Delete File: d\n*** End Patch";
        assert_eq!(patched_files(patch), ["a b", "../c", "d"]);
    }
}
