//! The instructions and settings that an agent's program reads as it starts, and may never read again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{AgentKind, claude, environment};

/// Looked for in the folder, above it, and in the agent's own folders. Agents read one another's.
const INSTRUCTIONS: &str = "AGENTS.md AGENTS.override.md CLAUDE.md CLAUDE.local.md GEMINI.md .cursorrules";
const SETTINGS: &str = ".mcp.json opencode.json opencode.jsonc";
/// Looked for in the agent's own folders, whose other files change with every start.
const OWN: &str = "settings.json settings.local.json config.json config.toml cli.json hooks.json mcp.json \
    auth.json .credentials.json agent agents command commands mode modes output-styles plugin rules skill tool tools";
const MOST_FILES: usize = 2000;
const MOST_INSTRUCTION_BYTES: u64 = 1 << 20;
/// Deep enough for `skills/NAME/SKILL.md` and `commands/GROUP/NAME.md`.
const LEVELS: usize = 2;

/// Differs between two readings if a program that started at the first would be out of date at the second.
#[derive(Default, PartialEq)]
pub struct Configuration {
    files: BTreeMap<PathBuf, (u64, Option<SystemTime>)>,
    servers: Vec<Map<String, Value>>,
}

/// The part of `.claude.json` that is not rewritten with every start.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ClaudeServers {
    mcp_servers: Map<String, Value>,
    projects: BTreeMap<String, ClaudeServers>,
}

impl Configuration {
    /// Blocks.
    pub fn read(agent: AgentKind, folder: &Path) -> Self {
        let (mut found, home) = (Self::default(), env::home_dir().unwrap_or_default());
        let place = |variable, usual| environment::variable(variable).map_or_else(|| home.join(usual), PathBuf::from);
        let (own_name, users) = match agent {
            AgentKind::Claude => (".claude", Vec::from_iter(claude::settings_folder())),
            AgentKind::Codex => (".codex", vec![place("CODEX_HOME", ".codex")]),
            AgentKind::OpenCode => {
                let bases = [place("XDG_CONFIG_HOME", ".config"), place("XDG_DATA_HOME", ".local/share")];
                environment::variable("OPENCODE_CONFIG").inspect(|file| found.add(file.into(), 0));
                (".opencode", bases.map(|base| base.join("opencode")).into())
            }
            AgentKind::Cursor => (".cursor", vec![home.join(".cursor")]),
            AgentKind::Acp | AgentKind::Shell => (".agents", Vec::new()),
        };
        folder.ancestors().for_each(|above| found.add_shared_in(above));
        for own in folder.ancestors().map(|above| above.join(own_name)).chain(users).filter(|own| own.is_dir()) {
            found.add_shared_in(&own);
            OWN.split(' ').for_each(|name| found.add(own.join(name), LEVELS));
            match agent {
                // Codex writes skills of its own as it starts, and notices new ones.
                AgentKind::Codex => {}
                AgentKind::Claude => found.add_claudes_in(&own),
                _ => ["plugins", "skills"].into_iter().for_each(|name| found.add(own.join(name), LEVELS)),
            }
        }
        if agent == AgentKind::Claude {
            found.add_claudes_servers(&place("CLAUDE_CONFIG_DIR", "").join(".claude.json"));
        }
        found
    }

    fn add_shared_in(&mut self, folder: &Path) {
        INSTRUCTIONS.split(' ').for_each(|name| self.add_instructions(folder.join(name)));
        SETTINGS.split(' ').for_each(|name| self.add(folder.join(name), 0));
    }

    /// With the files that it imports, as `@path`.
    fn add_instructions(&mut self, file: PathBuf) {
        let Some(real) = dunce::canonicalize(&file).ok().filter(|real| !self.files.contains_key(real)) else { return };
        self.add(real.clone(), 0);
        let is_small = self.files.get(&real).is_some_and(|(bytes, _)| *bytes <= MOST_INSTRUCTION_BYTES);
        let Some(text) = is_small.then(|| fs::read(&real).ok()).flatten() else { return };
        for import in String::from_utf8_lossy(&text).split_whitespace().filter_map(|word| word.strip_prefix('@')) {
            let in_home = import.strip_prefix("~/").zip(env::home_dir()).map(|(rest, home)| home.join(rest));
            self.add_instructions(in_home.unwrap_or_else(|| file.parent().unwrap_or(&file).join(import)));
        }
    }

    fn add_claudes_in(&mut self, own: &Path) {
        self.add(own.join("skills"), LEVELS);
        entries(&own.join("projects")).for_each(|project| self.add(project.join("memory/MEMORY.md"), 0));
    }

    fn add_claudes_servers(&mut self, file: &Path) {
        let user: ClaudeServers =
            fs::read(file).ok().and_then(|it| serde_json::from_slice(&it).ok()).unwrap_or_default();
        let all = user.projects.into_values().map(|project| project.mcp_servers).chain([user.mcp_servers]);
        self.servers.extend(all.filter(|servers| !servers.is_empty()));
    }

    /// A file, or those of a folder down to `levels` below it.
    fn add(&mut self, path: PathBuf, levels: usize) {
        match fs::metadata(&path) {
            _ if self.files.len() >= MOST_FILES => {}
            Ok(file) if file.is_file() => drop(self.files.insert(path, (file.len(), file.modified().ok()))),
            Ok(_) if levels > 0 => entries(&path).for_each(|inside| self.add(inside, levels - 1)),
            _ => {}
        }
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_imports_even_in_a_circle_and_passes_over_what_a_start_writes() {
        let top = tempfile::tempdir().unwrap();
        let folder = top.path().join("project");
        let write = |path: &str, text: &str| {
            fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
            fs::write(folder.join(path), text).unwrap();
        };
        write("CLAUDE.md", "See @docs/rules.md and @missing.md");
        write("docs/rules.md", "@../CLAUDE.md");
        for (path, counts) in [
            ("docs/rules.md", true),
            ("missing.md", true),
            ("../AGENTS.md", true),
            (".opencode/skill/ship/SKILL.md", true),
            (".opencode/node_modules/plugin/index.js", false),
            ("docs/other.md", false),
        ] {
            let before = Configuration::read(AgentKind::OpenCode, &folder);
            write(path, "@../CLAUDE.md changed");
            assert_eq!(Configuration::read(AgentKind::OpenCode, &folder) != before, counts, "{path}");
        }
    }
}
