//! What Claude Code asks about even in its own freest mode: a dangerous removal, a tool that needs a person, and what
//! the user's rules and hooks single out.

use serde_json::Value;

use super::access::OWN_RULES;
use super::wire::Ask;
use crate::json::string;
use crate::terminal::plain;

const BY_RULE: &str = "A rule in your Claude Code settings says to ask about this.";

#[derive(Default)]
pub struct Guard {
    /// The programs that the user's ask rules name. Of a line with several commands, the program does not say whether
    /// a rule is why it asks.
    programs: Vec<String>,
}

impl Guard {
    /// `rules` are as the program lists them.
    pub fn new(rules: &[Value]) -> Self {
        let asking = rules.iter().filter(|rule| rule["behavior"] == "ask" && rule["source"] != OWN_RULES);
        let program = |rule: &Value| {
            let pattern = string(&rule["rule"]).strip_prefix("Bash(")?;
            pattern.split([' ', ':', '*', ')']).next().map(String::from)
        };
        Self { programs: asking.filter_map(program).collect() }
    }

    /// `None` unless it is guarded.
    pub fn warning(&self, ask: &Ask) -> Option<String> {
        let reason = ask.decision_reason.as_ref().map(|reason| plain(reason.as_bytes()));
        if ask.classifier_approvable == Some(false) {
            return reason.or_else(|| Some("Claude Code holds this to be dangerous.".into()));
        }
        if ask.requires_user_interaction && ask.call.name.starts_with("mcp__") {
            return Some("This tool's server says that a person must approve each call.".into());
        }
        let command = ask.call.field("command").unwrap_or_default();
        let is_by_rule = match ask.decision_reason_type.as_deref() {
            _ if ask.matched_ask_rule.as_ref().is_some_and(|rule| rule["source"] != OWN_RULES) => true,
            Some("rule") => ask.decision_reason_rule_source.as_deref() != Some(OWN_RULES),
            Some("subcommandResults") => self.names_a_program_in(command),
            Some("hook") if reason.as_deref() != Some(super::access::OWN_HOOK) => {
                return Some(
                    format!("A hook of yours says to ask about this. {}", reason.unwrap_or_default()).trim_end().into(),
                );
            }
            _ => false,
        };
        is_by_rule.then(|| BY_RULE.into())
    }

    /// By the start of a word, since a rule can end in `*`. A doubt counts as yes.
    fn names_a_program_in(&self, command: &str) -> bool {
        let words = command.split(|letter: char| letter.is_whitespace() || ";&|(){}`'\"\\".contains(letter));
        let mut names = words.flat_map(|word| [Some(word), word.rsplit('/').next()]).flatten();
        names.any(|name| self.programs.iter().any(|program| name.starts_with(program)))
    }
}
