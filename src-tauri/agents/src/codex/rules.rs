//! The user's own command rules. Codex runs what they allow unasked and unsandboxed, and has no switch to stop that.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Access, process};

/// What to tell the user if their rules make a hole in `access`.
pub async fn warning(access: Access, codex_home: &Path, folder: &Path) -> Option<String> {
    let despite = match access {
        Access::Plan => "even in plan mode",
        Access::Ask => "without asking",
        Access::Edit | Access::Reviewed | Access::Full => return None,
    };
    let places = [codex_home.join("rules"), folder.join(".codex/rules")];
    let file = process::blocking(move || Ok(places.iter().find_map(|place| allowing_file(place)))).await.ok()??;
    Some(format!("Codex runs the commands that {} allows {despite}. Remove a rule to stop that.", file.display()))
}

fn allowing_file(place: &Path) -> Option<PathBuf> {
    let files = fs::read_dir(place).ok()?.flatten().map(|entry| entry.path());
    files
        .filter(|file| file.extension().is_some_and(|extension| extension == "rules") && file.is_file())
        .find(|file| fs::read_to_string(file).is_ok_and(|rules| allows_any(&rules)))
}

/// A rule that names no decision allows.
fn allows_any(rules: &str) -> bool {
    let is_strict =
        |rule: &str| ["\"prompt\"", "\"forbidden\"", "'prompt'", "'forbidden'"].iter().any(|word| rule.contains(word));
    let code: String = rules.lines().filter(|line| !line.trim_start().starts_with('#')).collect();
    code.split("prefix_rule(").skip(1).any(|rule| !is_strict(rule))
}
