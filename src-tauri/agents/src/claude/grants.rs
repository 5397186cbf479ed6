//! What the user has allowed for good in one thread.
//!
//! Respool keeps these, since the program would write them into the project, or forget them when it is stopped.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::access::OWN_RULES;
use super::tools::{PLAN, QUESTION};
use super::wire::{Ask, Rule};
use crate::text;

#[derive(Default)]
pub struct Grants {
    rules: BTreeSet<String>,
    repeats: HashSet<Repeat>,
}

/// What "always" would allow for one request.
pub struct Grant {
    /// The program's own suggestions, which it matches itself.
    rules: Vec<Rule>,
    /// For where it suggests none, or would ask in spite of them.
    repeat: Option<Repeat>,
}

/// Calls that are the same as an approved one in all that matters.
#[derive(PartialEq, Eq, Hash)]
enum Repeat {
    Command(String),
    EditOf(String),
    Tool(String),
}

impl Grants {
    pub fn add(&mut self, grant: Grant) {
        self.rules.extend(grant.rules.iter().map(spell));
        self.repeats.extend(grant.repeat);
    }

    pub fn cover(&self, ask: &Ask) -> bool {
        Grant::offered_for(ask).and_then(|grant| grant.repeat).is_some_and(|repeat| self.repeats.contains(&repeat))
    }

    /// As they are written in settings.
    pub fn rules(&self) -> Vec<String> {
        self.rules.iter().cloned().collect()
    }
}

impl Grant {
    pub fn offered_for(ask: &Ask) -> Option<Self> {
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
            return Some(Self { rules: Vec::new(), repeat: Some(Repeat::EditOf(call.file()?.into())) });
        }
        let allowing = ask.permission_suggestions.iter().flatten().filter(|change| change.behavior == "allow");
        let rules: Vec<Rule> = allowing.flat_map(|change| change.rules.clone()).collect();
        let repeat = match name {
            "Bash" => call.field("command").map(|command| Repeat::Command(command.into())),
            _ => name.starts_with("mcp__").then(|| Repeat::Tool(name.into())),
        };
        (!rules.is_empty() || repeat.is_some()).then_some(Self { rules, repeat })
    }

    pub fn describe(&self, folder: &Path) -> String {
        let covered = match &self.repeat {
            Some(Repeat::EditOf(file)) => format!("edits to {}", text::relative(file, folder)),
            Some(Repeat::Tool(name)) => format!("every use of {name}"),
            Some(Repeat::Command(_)) if self.rules.is_empty() => "this exact command".into(),
            _ => self.rules.iter().map(word).collect::<Vec<_>>().join(" and "),
        };
        format!("Allows {covered} in this thread, until {} quits", crate::own_name())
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
