//! What the program's built-in subagents do, a line at a time.

use std::collections::HashSet;
use std::sync::Arc;

use super::transcript;
use super::wire::System;
use crate::item::{FAILED, FINISHED, STOPPED};
use crate::resident::Shared;
use crate::{ItemId, text};

pub struct Subagents {
    shared: Arc<Shared>,
    /// The calls whose subagents are at work.
    calls: HashSet<String>,
}

impl Subagents {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self { shared, calls: HashSet::new() }
    }

    /// The call, and a line on what its subagent does, if that is what this tells.
    pub fn progress(&mut self, system: &System) -> Option<(ItemId, String)> {
        let (call, line) = match system {
            System::TaskStarted { tool_use_id, task_type } if task_type == "local_agent" => {
                self.calls.insert(tool_use_id.clone());
                (tool_use_id, "Started")
            }
            System::TaskProgress { tool_use_id, description, summary } => {
                (tool_use_id, summary.as_ref().unwrap_or(description).as_str())
            }
            System::TaskNotification { tool_use_id, status } if self.calls.remove(tool_use_id) => {
                match status.as_str() {
                    "completed" => (tool_use_id, FINISHED),
                    "failed" => (tool_use_id, FAILED),
                    _ => (tool_use_id, STOPPED),
                }
            }
            _ => return None,
        };
        Some((transcript::item_id(call), text::one_line(line)))
    }
}

/// They end with the program, which then says nothing of them.
impl Drop for Subagents {
    fn drop(&mut self) {
        for call in &self.calls {
            (self.shared.setup.late_progress)(transcript::item_id(call), STOPPED.into());
        }
    }
}
