//! The tools on the threads under the caller.

use respool_agents::{Access, AgentKind, Format, Item, Options};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Call, Tool};
use crate::db::queue::NewPrompt;
use crate::db::{self, NewThread, ThreadRow};
use crate::model::*;
use crate::turns::check_not_empty;

const REPORTED: &str = "Its reply will reach you as a new prompt after this turn ends, so do not wait or poll for it.";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Start {
    /// The whole task. The sub-thread sees nothing of this conversation. For `shell`, a script.
    prompt: String,
    /// Absent: the same as yours.
    #[schemars(with = "Option<String>", extend("enum" = ["claude", "codex", "opencode", "cursor", "acp", "shell"]))]
    agent: Option<AgentKind>,
    /// A few words. Absent: the start of the prompt.
    title: Option<String>,
    /// At most yours, which it is if absent. `plan` changes nothing, `ask` asks the user before edits and commands,
    /// `edit` only before commands, `reviewed` has a model decide on those, and `full` never asks.
    #[schemars(with = "Option<String>", extend("enum" = ["plan", "ask", "edit", "reviewed", "full"]))]
    access: Option<Access>,
    /// True runs it in a new git worktree on a branch of its own, made from HEAD without uncommitted changes.
    /// Otherwise it shares your folder, so keep it off the files that you or others edit.
    #[serde(default)]
    worktree: bool,
}

impl Tool for Start {
    const NAME: &str = "thread_start";
    const ABOUT: &str = "Hands work to a sub-thread: a full thread under this one, with an agent of its own, that the \
        user can watch and talk to. Returns at once, and several can work side by side. Each time that a sub-thread \
        ends a turn, its whole reply comes to you as a new prompt, but only after your own turn has ended. So start \
        what you need, then end your turn.";

    fn run(self, call: &Call) -> Result<String> {
        let (tools, parent) = (&call.tools, &call.thread);
        check_not_empty(&self.prompt, 0)?;
        let (depth, settings) = (tools.db.read(|db| db::tree::depth(db, &parent.id))?, tools.db.settings()?);
        if depth >= settings.sub_thread_depth {
            return Err(ApiError::invalid(format!(
                "sub-threads can nest only {} deep; do this work yourself",
                settings.sub_thread_depth
            )));
        }
        if self.worktree && parent.options.access == Access::Plan {
            return Err(ApiError::invalid("a thread that only plans cannot make a worktree; leave `worktree` out"));
        }
        let agent = self.agent.unwrap_or(parent.agent);
        let access = access_for(agent, self.access, parent.options.access)?;
        let own = if agent == parent.agent { parent.options.clone() } else { Options::default() };
        let title =
            self.title.as_deref().map(check_title).transpose()?.map(String::from).or_else(|| title_from(&self.prompt));
        approve_script(call, agent, &self.prompt)?;
        let child = NewThread {
            id: None,
            attempt: None,
            title,
            folder: parent.folder.clone(),
            agent,
            options: Options { access, attended: parent.options.attended, ..own },
            parent_id: Some(parent.id.clone()),
            starting_turn: parent.tip.clone(),
            worktree: self.worktree.then(|| NewWorktree {
                // With nobody there to ask, the sub-thread would never start.
                setup: if parent.options.attended { SetupWish::Ask(Doubt::Agent) } else { SetupWish::Skip },
                ..NewWorktree::default()
            }),
        };
        deliver(call, &tools.threads.create_empty(child, &call.cancel)?.summary.id, self.prompt)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Send {
    /// From thread_start, thread_list or a report.
    #[schemars(with = "String")]
    thread_id: ThreadId,
    prompt: String,
}

impl Tool for Send {
    const NAME: &str = "thread_send";
    const ABOUT: &str = "Sends a further prompt to a thread under this one. If it is working, the prompt waits for its \
        turn to end. Its reply goes to its own parent, as with thread_start. To tell your own parent something, just \
        reply.";

    fn run(self, call: &Call) -> Result<String> {
        check_not_empty(&self.prompt, 0)?;
        let target = below(call)?.into_iter().find(|thread| thread.id == self.thread_id).ok_or_else(|| {
            ApiError::new(
                ErrorCode::NotFound,
                "no thread under yours has that id; thread_list gives those that you can reach",
            )
        })?;
        if target.options.access > call.thread.options.access {
            return Err(ApiError::invalid(
                "that thread now has more access than yours, so only the user can prompt it",
            ));
        }
        approve_script(call, target.agent, &self.prompt)?;
        deliver(call, &target.id, self.prompt)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct List {}

impl Tool for List {
    const NAME: &str = "thread_list";
    const ABOUT: &str = "Lists the threads under this one, at any depth, as JSON: id, title, parent, agent, folder and \
        status (idle, working, queued for a slot, waiting for the user, held with a prompt that starts once the user \
        resumes it, or failed).";

    fn run(self, call: &Call) -> Result<String> {
        let describe = |thread: ThreadRow| {
            let is_held = thread.status == ThreadStatus::Idle && (thread.held_prompts() > 0 || thread.setup.is_some());
            let ThreadRow { id, title, parent_id, agent, folder, status, .. } = thread;
            let status = if is_held { json!("held") } else { json!(status) };
            json!({"id": id, "title": title, "parentId": parent_id, "agent": agent, "folder": folder, "status": status})
        };
        Ok(json!({"threads": Value::from_iter(below(call)?.into_iter().map(describe))}).to_string())
    }
}

/// A child that a cut turn started is left out, since the caller is to know nothing of that turn.
fn below(call: &Call) -> Result<Vec<ThreadRow>> {
    call.tools.db.read(|db| db::tree::descendants(db, &call.thread.id, true))
}

/// The most that the agent can keep to, within what was asked for and what the parent has.
fn access_for(agent: AgentKind, asked: Option<Access>, parents: Access) -> Result<Access> {
    if asked > Some(parents) {
        return Err(ApiError::invalid(format!(
            "a sub-thread can have no more access than yours, which is {}",
            json!(parents)
        )));
    }
    let (facts, most) = (agent.facts(), asked.unwrap_or(parents));
    let kept = facts.access_modes.iter().copied().filter(|&mode| mode <= most).max();
    kept.ok_or_else(|| {
        ApiError::invalid(format!("{} cannot keep to the access {}; pick another agent", facts.name, json!(most)))
    })
}

/// Shell runs only what the user typed or approved word for word, whatever the caller's access.
fn approve_script(call: &Call, agent: AgentKind, script: &str) -> Result<()> {
    if agent != AgentKind::Shell {
        return Ok(());
    }
    if script.contains(hides_text) {
        return Err(ApiError::invalid("the script has a character that hides or reorders text; take it out"));
    }
    let (title, detail) = ("Run this script in a Shell sub-thread?".into(), script.into());
    call.ask_user(Item::approval(title, detail, Format::Text, None))
}

fn deliver(call: &Call, to: &ThreadId, text: String) -> Result<String> {
    call.tools.turns.send(
        to,
        &NewPrompt {
            sender: Some(call.thread.id.clone()),
            if_held: IfHeld::Wait,
            ..NewPrompt::new(text, Starter::Parent)
        },
    )?;
    let thread = call.tools.db.thread(to)?;
    let state = match thread.status {
        ThreadStatus::Failed if thread.held => "has failed, so the prompt waits until the user resumes it",
        _ if thread.held => "was stopped by the user, so the prompt waits until they resume it",
        _ if thread.setup.is_some() => "starts once the user has had its worktree set up",
        ThreadStatus::Queued => "starts when a slot is free",
        _ => "has the prompt",
    };
    Ok(format!("The sub-thread “{}” ({to}) in {} {state}. {REPORTED}", thread.title, thread.folder))
}
