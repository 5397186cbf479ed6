//! Gives a plan its preview id. Refuses a move of files for collisions, a stale preview or blocked paths.

use uuid::Uuid;

use crate::folders::Purpose;
use crate::model::{FilePlan, Refusal, Result};

/// Whether a call only looks, or acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Preview,
    Apply,
}

impl Mode {
    pub(super) fn purpose(self) -> Purpose {
        if self == Self::Preview { Purpose::Preview } else { Purpose::Restore }
    }
}

/// Gives the plan its id, which stands for `subject` and the affected paths and nothing else, so that another edit
/// to the same file keeps it. `blocked` is each path that cannot be restored, and why.
pub fn seal(
    mut plan: FilePlan,
    blocked: Option<String>,
    subject: &str,
    promised: Option<&str>,
    mode: Mode,
) -> Result<FilePlan> {
    let mut paths: Vec<&str> =
        plan.files.iter().map(|file| &file.path).chain(&plan.folders).map(String::as_str).collect();
    paths.sort_unstable();
    plan.preview_id =
        Uuid::new_v5(&Uuid::NAMESPACE_OID, format!("{subject} {}", paths.join("\0")).as_bytes()).to_string();
    if mode == Mode::Apply && !plan.conflicts.is_empty() {
        return Err(Refusal::Conflict(plan.conflicts).into());
    }
    if promised.is_some_and(|promised| promised != plan.preview_id) {
        return Err(Refusal::StalePreview.into());
    }
    blocked.map_or(Ok(plan), |why| Err(Refusal::RestoreBlocked(why).into()))
}
