//! Keeping Codex to a thread's [`Access`], within the user's permission profile and their company's requirements.

use serde_json::{Map, Value, json};

use crate::Access;
use crate::json::{each, string};

/// The profile that plan mode runs in: the user's own, with nothing writable.
const PLANNING: &str = "respool-plan";
const READ_ONLY: &str = ":read-only";
const WORKSPACE: &str = ":workspace";
const NO_SANDBOX: &str = ":danger-full-access";

/// What the user's configuration and their company's `requirements.toml` say.
#[derive(Default)]
pub struct Policy {
    pub config: Value,
    pub requirements: Value,
}

impl Policy {
    /// The settings of a turn with this access, or why there can be none, as a sentence.
    pub fn settings(&self, access: Access) -> Result<Value, String> {
        let forbids = |what: &str| format!("Codex's managed requirements.toml does not allow {what}.");
        let approvals: &[&str] = match access {
            // What it asks for in plan mode is denied.
            Access::Plan => &["never", "on-request"],
            Access::Ask => &["untrusted"],
            Access::Edit => &["on-request", "never"],
            Access::Reviewed => &["on-request"],
            Access::Full => &["never"],
        };
        let approval = approvals.iter().find(|approval| self.allows("allowedApprovalPolicies", approval));
        let approval = *approval.ok_or_else(|| forbids(&format!("the approval policy “{}”", approvals[0])))?;
        let mut settings = self.sandbox(access).map_err(|what| forbids(&what))?;
        settings["approvalPolicy"] = approval.into();
        // Under `never`, Codex declines an MCP server's questions unseen, and refuses what it would like approved.
        if approval == "never" && !self.requirements["allowedApprovalPolicies"].is_array() {
            let asked = json!({"mcp_elicitations": true, "rules": access == Access::Full, "sandbox_approval": false});
            settings["approvalPolicy"] = json!({"granular": asked});
        }
        let (reviewer, who) = match access {
            Access::Reviewed => ("auto_review", "automatic review"),
            _ => ("user", "you to answer approvals yourself"),
        };
        if access == Access::Reviewed && self.config["features"]["guardian_approval"] == false {
            return Err("Codex's reviewer is turned off (features.guardian_approval).".into());
        } else if self.allows("allowedApprovalsReviewers", reviewer) {
            settings["approvalsReviewer"] = reviewer.into();
        } else if approval != "never" {
            return Err(forbids(who));
        }
        Ok(settings)
    }

    /// Those that define [`PLANNING`], if the user has a profile. An older Codex takes one only on its command line.
    pub fn arguments(&self) -> Vec<String> {
        let chain = self.own_profiles().unwrap_or_default();
        let name = |index: usize| if index == 0 { PLANNING.to_owned() } else { format!("{PLANNING}-{index}") };
        let define = |(index, profile): (usize, &&Value)| {
            let mut copy = (*profile).clone();
            forbid_writing(&mut copy["filesystem"]);
            if copy["extends"].is_string() {
                copy["extends"] = if index + 1 < chain.len() { name(index + 1) } else { READ_ONLY.into() }.into();
            }
            ["-c".to_owned(), format!("permissions.{}={}", name(index), toml(&copy))]
        };
        chain.iter().enumerate().flat_map(define).collect()
    }

    /// An error holds what is not allowed.
    fn sandbox(&self, access: Access) -> Result<Value, String> {
        if let Some(own) = self.profile().filter(|own| !own.starts_with(':') && access != Access::Full) {
            return match access {
                Access::Plan if self.own_profiles().is_some() && self.allows_profile(PLANNING) => {
                    Ok(json!({"permissions": PLANNING}))
                }
                Access::Plan => Err(format!("a read-only form of the permission profile “{own}”")),
                _ => Ok(json!({"permissions": own})),
            };
        }
        let wanted: &[&str] = match access {
            Access::Plan => &[READ_ONLY],
            Access::Ask | Access::Edit | Access::Reviewed if self.profile() == Some(READ_ONLY) => &[READ_ONLY],
            // In a sandbox, a command that was allowed could fail and be asked about again.
            Access::Ask if self.profile().is_none_or(|own| own == NO_SANDBOX) => &[NO_SANDBOX, WORKSPACE, READ_ONLY],
            Access::Ask => &[WORKSPACE, READ_ONLY],
            Access::Edit | Access::Reviewed => &[WORKSPACE],
            Access::Full => &[NO_SANDBOX],
        };
        let mode =
            |profile: &str| if profile == WORKSPACE { "workspace-write".to_owned() } else { profile[1..].into() };
        let allowed = wanted
            .iter()
            .find(|profile| self.allows_profile(profile) && self.allows("allowedSandboxModes", &mode(profile)));
        let policy = match *allowed.ok_or_else(|| format!("the sandbox mode “{}”", mode(wanted[0])))? {
            profile if self.requirements["allowedPermissionProfiles"].is_object() => {
                return Ok(json!({"permissions": profile}));
            }
            READ_ONLY => json!({"type": "readOnly"}),
            WORKSPACE => self.workspace(),
            _ => json!({"type": "dangerFullAccess"}),
        };
        Ok(json!({"sandboxPolicy": policy}))
    }

    /// The one that Codex would use in a terminal.
    fn profile(&self) -> Option<&str> {
        let chosen = self.config["default_permissions"].as_str().filter(|chosen| self.allows_profile(chosen));
        chosen.or(self.requirements["defaultPermissions"].as_str())
    }

    /// That profile, and those of the user's that it extends. `None` if one is the company's, which Codex does not show.
    fn own_profiles(&self) -> Option<Vec<&Value>> {
        let (mut chain, mut next) = (Vec::new(), self.profile());
        while let Some(name) = next.filter(|name| !name.starts_with(':')) {
            let profile = self.config["permissions"]
                .get(name)
                .filter(|profile| profile.is_object() && !chain.contains(profile))?;
            chain.push(profile);
            next = profile["extends"].as_str();
        }
        Some(chain)
    }

    fn allows(&self, list: &str, value: &str) -> bool {
        !self.requirements[list].is_array() || each(&self.requirements[list]).any(|allowed| string(allowed) == value)
    }

    fn allows_profile(&self, profile: &str) -> bool {
        let allowed = &self.requirements["allowedPermissionProfiles"];
        !allowed.is_object() || allowed[profile] == true
    }

    fn workspace(&self) -> Value {
        let own = &self.config["sandbox_workspace_write"];
        json!({
            "type": "workspaceWrite",
            "writableRoots": own["writable_roots"].as_array().cloned().unwrap_or_default(),
            "networkAccess": own["network_access"] == true,
            "excludeSlashTmp": own["exclude_slash_tmp"] == true,
            "excludeTmpdirEnvVar": own["exclude_tmpdir_env_var"] == true,
        })
    }
}

fn forbid_writing(rules: &mut Value) {
    match rules {
        Value::Object(places) => places.values_mut().for_each(forbid_writing),
        rule if rule == "write" => *rule = "read".into(),
        _ => {}
    }
}

/// On one line, and without nulls. All but a table is written as in JSON.
fn toml(value: &Value) -> String {
    let table = |fields: &Map<String, Value>| {
        let set = fields.iter().filter(|(_, value)| !value.is_null());
        set.map(|(name, value)| format!("{}={}", json!(name), toml(value))).collect::<Vec<_>>().join(",")
    };
    match value {
        Value::Object(fields) => format!("{{{}}}", table(fields)),
        Value::Array(entries) => format!("[{}]", entries.iter().map(toml).collect::<Vec<_>>().join(",")),
        other => other.to_string(),
    }
}
