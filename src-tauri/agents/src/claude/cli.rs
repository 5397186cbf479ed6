//! One Claude Code process, as lines in and lines out.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::NAME;
use super::wire::{Line, Response};
use crate::process::{Exit, Family, Group, Lines};
use crate::programs::Program;
use crate::{AgentError, Prompt, ToolServer, environment};

const PROTOCOL: &str = "--print --input-format stream-json --output-format stream-json --verbose \
                        --include-partial-messages --replay-user-messages --permission-prompt-tool stdio";
/// These give the model the tool for its plan that keeps the list in the conversation, where it follows a cut. By
/// default it has none, or ones that keep the list in files of their own. The user's own values win.
const PLAN_TOOL: [(&str, &str); 2] = [("CLAUDE_CODE_ENABLE_TODO_TOOLS", "1"), ("CLAUDE_CODE_ENABLE_TASKS", "false")];

pub enum CallError {
    Exit(Exit),
    Refused(String),
}

impl From<Exit> for CallError {
    fn from(exit: Exit) -> Self {
        Self::Exit(exit)
    }
}

pub struct Cli {
    lines: Lines<Line>,
    /// Lines that arrived while a response was awaited.
    unread: VecDeque<Line>,
    requests: u64,
}

impl Cli {
    pub async fn start(
        family: &Family,
        program: &Program,
        folder: &Path,
        arguments: &[String],
        mut settings: Value,
    ) -> Result<Self, AgentError> {
        // Otherwise starting the program deletes the conversations of threads that have rested for a month.
        settings["cleanupPeriodDays"] = json!(3650);
        let mut command = program.command(folder);
        command.args(PROTOCOL.split_whitespace()).args(arguments).args(["--settings", &settings.to_string()]);
        command.envs(PLAN_TOOL.into_iter().filter(|(name, _)| environment::variable(name).is_none()));
        // Inherited if Respool was started from within Claude Code, and makes the program think it is nested.
        command.env_remove("CLAUDECODE");
        Ok(Self { lines: Lines::start(NAME, family, command).await?, unread: VecDeque::new(), requests: 0 })
    }

    pub fn group(&self) -> Arc<Group> {
        self.lines.group.clone()
    }

    /// Safe to cancel.
    pub async fn next(&mut self) -> Result<Line, Exit> {
        match self.unread.pop_front() {
            Some(line) => Ok(line),
            None => self.lines.receive().await,
        }
    }

    /// Waits for one more line, and keeps it for [`Self::next`]. Safe to cancel.
    pub async fn keep_next(&mut self) -> Result<(), Exit> {
        let line = self.lines.receive().await?;
        self.unread.push_back(line);
        Ok(())
    }

    /// Sends a request and waits for its response.
    pub async fn call(&mut self, request: Value) -> Result<Response, Exit> {
        let id = self.request(request);
        loop {
            match self.lines.receive().await {
                Ok(Line::ControlResponse { response }) if response.request_id == id => return Ok(response),
                Ok(line) => self.unread.push_back(line),
                Err(exit) => return Err(self.explain(exit)),
            }
        }
    }

    /// As [`Self::call`], for a request that must succeed.
    pub async fn demand(&mut self, request: Value) -> Result<(), CallError> {
        self.call(request).await?.error.map_or(Ok(()), |error| Err(CallError::Refused(error)))
    }

    /// Each key replaces the one that was passed before. No file is written.
    pub async fn apply_settings(&mut self, settings: Value) -> Result<(), CallError> {
        self.demand(json!({"subtype": "apply_flag_settings", "settings": settings})).await
    }

    /// Adds the host's server to the user's, and returns why it did not start, if it did not.
    pub async fn add_tools(&mut self, tools: &ToolServer) -> Result<Option<String>, Exit> {
        let server = json!({
            "type": "stdio", "command": tools.program, "args": tools.arguments, "env": tools.env,
            "alwaysLoad": true, "timeout": ToolServer::TIMEOUT.as_millis(),
        });
        let added = self.call(json!({"subtype": "mcp_set_servers", "servers": {ToolServer::NAME: server}})).await?;
        Ok(added.error.or_else(|| added.response["errors"][ToolServer::NAME].as_str().map(String::from)))
    }

    /// Sends a request, and returns the id that its response will have.
    pub fn request(&mut self, request: Value) -> String {
        self.requests += 1;
        let id = self.requests.to_string();
        self.lines.send(json!({"type": "control_request", "request_id": id, "request": request}));
        id
    }

    /// Sends a prompt, and returns its id. Its text goes last, which is where the program looks for a slash command.
    pub fn prompt(&self, briefing: &[String], prompt: &Prompt) -> String {
        let text = |text: &String| json!({"type": "text", "text": text});
        let images = prompt.images.iter().map(|image| {
            json!({"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": image.base64}})
        });
        let typed = (!prompt.text.trim().is_empty()).then(|| text(&prompt.text));
        let content: Vec<Value> = briefing.iter().map(text).chain(images).chain(typed).collect();
        let (id, message) = (uuid::Uuid::new_v4().to_string(), json!({"role": "user", "content": content}));
        self.lines.send(json!({"type": "user", "uuid": id, "parent_tool_use_id": null, "message": message}));
        id
    }

    pub fn answer(&self, request_id: &str, answer: Value) {
        self.respond(json!({"subtype": "success", "request_id": request_id, "response": answer}));
    }

    pub fn decline(&self, request_id: &str) {
        self.respond(json!({"subtype": "error", "request_id": request_id, "error": "Respool does not support this"}));
    }

    fn respond(&self, response: Value) {
        self.lines.send(json!({"type": "control_response", "response": response}));
    }

    /// Adds the reasons that the program gave on stdout alone.
    fn explain(&self, Exit(mut cause): Exit) -> Exit {
        for line in &self.unread {
            let Line::Result(summary) = line else { continue };
            for error in &summary.errors {
                if !cause.contains(error) {
                    cause = format!("{cause}: {error}");
                }
            }
        }
        Exit(cause)
    }
}
