//! What the user has allowed for good, in one thread or in its project.
//!
//! Respool keeps these, since the program would write them into the project, or forget them when it is stopped.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::access::OWN_RULES;
use super::tools::{PLAN, QUESTION};
use super::wire::{Ask, Rule};
use crate::{ProjectGrant, text};

#[derive(Default)]
pub struct Grants {
    pub of_thread: Vec<Grant>,
    pub of_project: Vec<Grant>,
}

/// What "always" would allow for one request.
#[derive(Serialize, Deserialize)]
pub struct Grant {
    /// The program's own suggestions, which it matches itself.
    rules: Vec<Rule>,
    /// For where it suggests none, or would ask in spite of them.
    repeat: Option<Repeat>,
}

/// Calls that are the same as an approved one in all that matters.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Repeat {
    Command(String),
    /// From the folder, if it is inside, so that it holds in the project's worktrees.
    EditOf(String),
    Tool(String),
}

impl Grants {
    pub fn set_project(&mut self, kept: &[Value]) {
        self.of_project = kept.iter().filter_map(|rule| Grant::deserialize(rule).ok()).collect();
    }

    pub fn cover(&self, ask: &Ask, folder: &Path) -> bool {
        let asked = Grant::offered_for(ask, folder).and_then(|grant| grant.repeat);
        asked.is_some() && self.all().any(|grant| grant.repeat == asked)
    }

    /// As they are written in settings.
    pub fn rules(&self) -> Vec<String> {
        self.all().flat_map(|grant| &grant.rules).map(spell).collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn all(&self) -> impl Iterator<Item = &Grant> {
        self.of_thread.iter().chain(&self.of_project)
    }
}

impl Grant {
    pub fn offered_for(ask: &Ask, folder: &Path) -> Option<Self> {
        let (call, name) = (&ask.call, ask.call.name.as_str());
        let must_ask = match ask.decision_reason_type.as_deref() {
            Some("safetyCheck") => true,
            Some("rule") => ask.decision_reason_rule_source.as_deref() != Some(OWN_RULES),
            _ => ask.suppress_always_allow_rule,
        };
        if must_ask
            || ask.warning.is_some()
            || [PLAN, QUESTION].contains(&name)
            || call.input["dangerouslyDisableSandbox"] == true
        {
            return None;
        }
        if call.edits() {
            return Some(Self {
                rules: Vec::new(),
                repeat: Some(Repeat::EditOf(text::relative(call.file()?, folder).into())),
            });
        }
        let allowing = ask.permission_suggestions.iter().flatten().filter(|change| change.behavior == "allow");
        let rules: Vec<Rule> = allowing.flat_map(|change| change.rules.clone()).collect();
        let repeat = match name {
            "Bash" => call.field("command").map(|command| Repeat::Command(command.into())),
            _ => name.starts_with("mcp__").then(|| Repeat::Tool(name.into())),
        };
        (!rules.is_empty() || repeat.is_some()).then_some(Self { rules, repeat })
    }

    pub fn kept(&self) -> ProjectGrant {
        ProjectGrant { covers: self.covers(), rule: json!(self) }
    }

    pub fn describe(&self) -> String {
        format!("Allows {} in this thread, until {} quits", self.words("this exact command"), crate::own_name())
    }

    pub fn covers(&self) -> String {
        match &self.repeat {
            Some(Repeat::Command(command)) => self.words(&format!("the command “{}”", text::one_line(command))),
            _ => self.words(""),
        }
    }

    /// `command` stands for one that no rule covers.
    fn words(&self, command: &str) -> String {
        match &self.repeat {
            Some(Repeat::EditOf(file)) => format!("edits to {file}"),
            Some(Repeat::Tool(name)) => format!("every use of {name}"),
            Some(Repeat::Command(_)) if self.rules.is_empty() => command.into(),
            _ => self.rules.iter().map(word).collect::<Vec<_>>().join(" and "),
        }
    }
}

fn spell(rule: &Rule) -> String {
    let escape = |content: &str| content.replace('\\', r"\\").replace('(', r"\(").replace(')', r"\)");
    match &rule.rule_content {
        Some(content) => format!("{}({})", rule.tool_name, escape(content)),
        None => rule.tool_name.clone(),
    }
}

fn word(rule: &Rule) -> String {
    match (rule.tool_name.as_str(), rule.rule_content.as_deref()) {
        (name, None) => format!("every use of {name}"),
        ("Bash", Some(pattern)) => match pattern.strip_suffix(" *").or_else(|| pattern.strip_suffix(":*")) {
            Some(start) => format!("commands that begin with “{start}”"),
            None => format!("the command “{pattern}”"),
        },
        ("Read", Some(files)) => format!("reading {}", files.replacen("//", "/", 1)),
        (name, Some(content)) => format!("{name} for {content}"),
    }
}
