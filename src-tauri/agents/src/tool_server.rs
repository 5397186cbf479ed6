//! The host's MCP server, which every agent with a model is given.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// A program that speaks MCP on standard input and output. Its tools are allowed in every access mode, since the host
/// asks the user where it must.
#[derive(Clone, Debug)]
pub struct ToolServer {
    pub program: String,
    pub arguments: Vec<String>,
    /// It holds a secret, so it goes neither on a command line nor in the environment that the model's commands get.
    pub env: BTreeMap<String, String>,
    /// The names of its tools.
    pub tools: Vec<String>,
}

impl ToolServer {
    pub const NAME: &str = "respool";
    /// A tool that is not listed, so that only a hook can call it. See [`Agent::hear_hook`](crate::Agent::hear_hook).
    pub const HOOK: &str = "hook";
    /// How long a call or a hook may wait for the user: just under the most that JavaScript's timers can hold.
    pub(crate) const TIMEOUT: Duration = Duration::from_secs(24 * 24 * 60 * 60);

    /// Whether `title` names this server, one of its tools and nothing else. Each agent joins the two in its own way.
    pub(crate) fn has_tool(&self, title: &str) -> bool {
        let said = words(title);
        self.tools.iter().any(|tool| words(&format!("{} {tool}", Self::NAME)) == said)
    }
}

fn words(title: &str) -> BTreeSet<String> {
    let words = title.split(['_', '-', ':', '(', ')', ' ']).map(str::to_lowercase);
    words.filter(|word| !matches!(word.as_str(), "" | "mcp" | "server")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_is_known_by_its_own_name_and_its_servers_together() {
        let (program, arguments, env) = Default::default();
        let server = ToolServer { program, arguments, env, tools: vec!["slate_read".into()] };
        for own in ["mcp__respool__slate_read", "respool-slate_read: slate_read", "slate_read (respool MCP Server)"] {
            assert!(server.has_tool(own), "{own}");
        }
        for other in ["slate_read", "respool_deploy", "mcp__respool_two__slate_read", "./respool slate_read", ""] {
            assert!(!server.has_tool(other), "{other}");
        }
    }
}
