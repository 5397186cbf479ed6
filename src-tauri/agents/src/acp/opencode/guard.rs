//! The settings that make OpenCode ask Respool before every edit and command, whatever the access mode.
//!
//! The last rule that matches decides, so a plain "ask" would lift the user's denials. Each agent's rules are
//! therefore said again after its own, with every "allow" turned into "ask". They go under names that end in the
//! wildcard `?`, so that they replace none of the user's and can be told from them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ordered::Object;
use crate::Access;

const PLANNER: &str = "plan";
const BUILDER: &str = "build";
/// The subagent that only reads.
const EXPLORER: &str = "explore";
const MARK: char = '?';
/// The narrow rules by which OpenCode itself asks. They are listed once more if the user has them too.
const BUILT_IN: [(&str, &str); 2] = [("read", "*.env"), ("read", "*.env.*")];

/// What OpenCode calls an agent: the planner, the builder, a subagent, or one of the user's own.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Persona {
    name: String,
    mode: String,
    hidden: Option<bool>,
    native: Option<bool>,
    permission: Vec<Rule>,
    model: Value,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Rule {
    permission: String,
    pattern: String,
    action: String,
}

/// What the user's own configuration says.
#[derive(Clone, Default)]
pub struct Settings {
    model: Option<String>,
    /// The agent that the user works with.
    usual: Persona,
    planner: Persona,
    personas: Vec<Persona>,
}

/// The `agent` part of OpenCode's configuration.
pub fn guard(personas: &[Persona], mcp_servers: &[String]) -> Object {
    let mut personas: Vec<_> = personas.iter().filter(|persona| persona.has_tools()).collect();
    personas.sort_by_key(|persona| &persona.name);
    personas.into_iter().fold(Object::default(), |agents, persona| {
        let rules = if persona.name == PLANNER { persona.planning(mcp_servers) } else { persona.asking() };
        agents.with(&persona.name, Object::default().with("permission", rules))
    })
}

/// The guard for a user who has set no rules, which spares most a second start.
pub fn first_guess() -> Object {
    let persona = |name: &str, rules: &[(&str, &str)]| Persona {
        name: name.into(),
        permission: rules.iter().map(|(permission, action)| Rule::new(permission, "*", action)).collect(),
        ..Persona::default()
    };
    let mut personas = [BUILDER, PLANNER, "general"].map(|name| persona(name, &[("*", "allow")])).to_vec();
    personas.push(persona(EXPLORER, &[("*", "deny"), ("bash", "allow")]));
    guard(&personas, &[])
}

impl Persona {
    /// Whether the guard has the last word on it. A renamed agent escapes it, and so can a managed configuration.
    pub fn is_guarded(&self) -> bool {
        let last = |permission| self.permission.iter().rfind(|rule| matches(&rule.permission, permission));
        let holds = |rule: &Rule| rule.permission.ends_with(MARK) || (rule.pattern == "*" && rule.action != "allow");
        !self.has_tools() || ["edit", "bash"].into_iter().all(|permission| last(permission).is_some_and(holds))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// OpenCode's hidden agents only write titles and summaries.
    fn has_tools(&self) -> bool {
        self.hidden != Some(true) || self.native != Some(true)
    }

    fn asking(&self) -> Object {
        let restated = |permission| {
            self.own_rules(permission).fold(Object::default(), |earlier, rule| {
                let earlier = if rule.pattern == "*" { Object::default() } else { earlier };
                earlier.with(&rule.pattern, if rule.action == "deny" { "deny" } else { "ask" })
            })
        };
        Object::default().with("edi?", restated("edit")).with("bas?", restated("bash"))
    }

    /// Nothing tells which commands and MCP tools only read, so the planner gets none.
    fn planning(&self, mcp_servers: &[String]) -> Object {
        let explore = self.own_rule("task", EXPLORER).map_or("ask", |rule| &rule.action);
        let tasks = Object::default().with("*", "deny").with(EXPLORER, explore);
        let rules = Object::default().with("edi?", "deny").with("bas?", "deny").with("tas?", tasks);
        mcp_servers.iter().fold(rules, |rules, server| {
            let prefix = server.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-', "_");
            rules.with(&format!("{prefix}_*{MARK}"), "deny")
        })
    }

    fn own_rules(&self, permission: &str) -> impl Iterator<Item = &Rule> {
        self.permission
            .iter()
            .filter(move |rule| !rule.permission.ends_with(MARK) && matches(&rule.permission, permission))
    }

    fn own_rule(&self, permission: &str, subject: &str) -> Option<&Rule> {
        self.own_rules(permission).filter(|rule| matches(&rule.pattern, subject)).last()
    }

    /// Whether the user has given this the `action` by a rule narrower than "everything", which the access stands for.
    fn singles_out(&self, permission: &str, subject: &str, action: &str) -> bool {
        let is_built_in = |rule: &Rule| {
            BUILT_IN.contains(&(&rule.permission, &rule.pattern))
                && self.own_rules(permission).filter(|other| other.pattern == rule.pattern).count() == 1
        };
        self.own_rule(permission, subject)
            .is_some_and(|rule| rule.action == action && rule.pattern != "*" && !is_built_in(rule))
    }
}

impl Rule {
    pub fn new(permission: &str, pattern: &str, action: &str) -> Self {
        Self { permission: permission.into(), pattern: pattern.into(), action: action.into() }
    }

    pub fn covers(&self, permission: &str, subject: &str) -> bool {
        self.permission == permission && matches(&self.pattern, subject)
    }
}

impl Settings {
    /// OpenCode lists the user's default agent first.
    pub fn new(model: Option<String>, personas: Vec<Persona>) -> Self {
        let works =
            |persona: &Persona| persona.mode != "subagent" && persona.hidden != Some(true) && persona.name != PLANNER;
        let usual =
            personas.first().filter(|first| works(first)).or(personas.iter().find(|other| other.name == BUILDER));
        let planner = personas.iter().find(|persona| persona.name == PLANNER);
        Self {
            model,
            usual: usual.cloned().unwrap_or_default(),
            planner: planner.cloned().unwrap_or_default(),
            personas,
        }
    }

    /// The one that a terminal would use, if that is known.
    pub fn model(&self, access: Access) -> Option<String> {
        let own = |persona: &Persona| {
            Some(format!("{}/{}", persona.model["providerID"].as_str()?, persona.model["modelID"].as_str()?))
        };
        own(&self.planner)
            .filter(|_| access == Access::Plan)
            .or_else(|| own(&self.usual))
            .or_else(|| self.model.clone())
    }

    pub fn mode(&self, access: Access) -> &str {
        if access == Access::Plan { PLANNER } else { &self.usual.name }
    }

    /// Whether a rule of the user's asks about this. If it is not known which `agent` wants it, any agent's rule counts.
    pub fn asks(&self, agent: Option<&str>, permission: &str, subject: &str) -> bool {
        let known = self.personas.iter().find(|persona| Some(persona.name()) == agent);
        let personas = known.map_or(&self.personas[..], std::slice::from_ref);
        personas.iter().any(|persona| persona.singles_out(permission, subject, "ask"))
    }

    /// Whether a rule of the user's lets the thread's own agent do this.
    pub fn allows(&self, permission: &str, subject: &str) -> bool {
        self.usual.singles_out(permission, subject, "allow")
    }
}

/// OpenCode's wildcards: `*` is any text, `?` any character, and `git *` also covers a bare `git`.
fn matches(pattern: &str, text: &str) -> bool {
    if pattern.strip_suffix(" *").is_some_and(|bare| matches(bare, text)) {
        return true;
    }
    let text: Vec<char> = text.chars().collect();
    // For each length, whether the pattern so far matches that much of the text.
    let mut fits: Vec<bool> = (0..=text.len()).map(|length| length == 0).collect();
    for wanted in pattern.chars() {
        if wanted == '*' {
            (1..fits.len()).for_each(|length| fits[length] |= fits[length - 1]);
        } else {
            for length in (1..fits.len()).rev() {
                fits[length] = fits[length - 1] && (wanted == '?' || wanted == text[length - 1]);
            }
            fits[0] = false;
        }
    }
    fits[text.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_match_whole_texts() {
        for (pattern, text) in [("git *", "git"), ("git *", "git log -1"), ("*.e?v", "a/b.env"), ("*", "")] {
            assert!(matches(pattern, text), "{pattern} {text}");
        }
        for (pattern, text) in [("git *", "gitk"), ("git *", "a git b"), ("*.env", "a.envy"), ("?", "")] {
            assert!(!matches(pattern, text), "{pattern} {text}");
        }
    }

    #[test]
    fn denials_and_their_exceptions_keep_their_order() {
        let rules = [("*", "*", "allow"), ("bash", "rm *", "deny"), ("bash", "rm -i *", "allow"), ("e*", "*", "deny")];
        let permission = rules.map(|(permission, pattern, action)| Rule::new(permission, pattern, action)).into();
        assert_eq!(
            serde_json::to_string(&Persona { permission, ..Persona::default() }.asking()).unwrap(),
            r#"{"edi?":{"*":"deny"},"bas?":{"*":"ask","rm *":"deny","rm -i *":"ask"}}"#
        );
    }
}
