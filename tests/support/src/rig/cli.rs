//! The real agent programs, each set up to talk to the scripted model and to nothing else.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::Rig;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cli {
    Claude,
    Codex,
    /// The last Codex before the version gate.
    OldCodex,
    OpenCode,
}

impl Cli {
    /// Its name in the API, and on the PATH.
    pub fn agent(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex | Self::OldCodex => "codex",
            Self::OpenCode => "opencode",
        }
    }

    pub fn program(self) -> PathBuf {
        let packages = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("agent-clis");
        let program = packages.join("node_modules").join(match self {
            Self::Claude => ".bin/claude",
            // Both claim the name in `.bin`.
            Self::Codex => "@openai/codex/bin/codex.js",
            Self::OldCodex => "codex-before-the-gate/bin/codex.js",
            Self::OpenCode => ".bin/opencode",
        });
        assert!(program.exists(), "{self:?} is not installed; run `npm ci --prefix {}`", packages.display());
        program
    }

    /// An argument that its process has when Respool starts it.
    pub fn argument(self) -> &'static str {
        match self {
            Self::Claude => "--permission-prompt-tool",
            Self::Codex | Self::OldCodex => "app-server",
            Self::OpenCode => "acp",
        }
    }

    /// Where it keeps its conversations, from the home folder, as words for a shell.
    pub fn records(self) -> &'static str {
        match self {
            Self::Claude => ".claude/projects",
            Self::Codex | Self::OldCodex => ".codex/sessions .codex/archived_sessions .codex/*.sqlite*",
            Self::OpenCode => ".local/share/opencode",
        }
    }

    pub(super) fn configure(self, rig: &mut Rig) {
        let url = rig.model.url();
        match self {
            Self::Claude => {
                rig.set("ANTHROPIC_BASE_URL", &url);
                rig.set("ANTHROPIC_API_KEY", "made-up");
                for switch in ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY"] {
                    rig.set(switch, "1");
                }
            }
            Self::Codex | Self::OldCodex => {
                rig.set("SCRIPTED_KEY", "made-up");
                rig.write_in_home(".codex/config.toml", &codex_config(&url));
            }
            Self::OpenCode => {
                for switch in ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE"] {
                    rig.set(&format!("OPENCODE_DISABLE_{switch}"), "1");
                }
                rig.set("OPENCODE_PURE", "1");
                rig.set("npm_config_offline", "true");
                rig.write_in_home(".config/opencode/opencode.json", &opencode_config(&url));
            }
        }
    }
}

fn codex_config(url: &str) -> String {
    format!(
        r#"model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = {{ plugins = false, apps = false }}

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
"#
    )
}

fn opencode_config(url: &str) -> String {
    let model = json!({
        "cost": {"input": 1, "output": 2},
        "limit": {"context": 100_000, "output": 4000},
        "modalities": {"input": ["text", "image"], "output": ["text"]},
        "variants": {"high": {"reasoningEffort": "high"}, "low": {"reasoningEffort": "low"}},
    });
    let provider = json!({
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": format!("{url}/v1"), "apiKey": "made-up"},
        "models": {"first": model, "second": model},
    });
    let config = json!({
        "model": "scripted/first", "enabled_providers": ["scripted"], "provider": {"scripted": provider},
        "share": "disabled", "agent": {"title": {"disable": true}}, "compaction": {"tail_turns": 0},
    });
    config.to_string()
}
