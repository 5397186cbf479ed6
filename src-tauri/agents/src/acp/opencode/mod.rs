//! OpenCode, whose process also serves an HTTP API. That has what its ACP lacks: a cut, retries, questions, and the
//! permission requests of subagents.

mod catalog;
mod events;
mod guard;
mod history;
mod http;
mod launch;
mod messages;
mod model;
mod ordered;
mod permission;
mod steers;

use async_trait::async_trait;
use serde_json::{Map, Value, json};

use self::events::TurnState;
use self::http::Server;
use self::permission::{Grants, Permission};
use super::calls::item_id;
use super::connection::{Connection, PERMISSION};
use super::options::{EFFORT, MODEL, NO_EFFORT};
use super::prompt::{self, Message, SlashPrompt};
use super::session::SessionPoint;
use super::turn::{Sent, Turn};
use super::{Dialect, version};
use crate::adapter::Probe;
use crate::json::string;
use crate::process::Exit;
use crate::report::NextCall;
use crate::rpc::Refusal;
use crate::{
    Access, AgentError, AgentKind, Answer, Catalog, Facts, Health, Image, Imported, PastSession, Prompt, Reach,
    ToolServer, TurnInput,
};

/// A command that OpenCode obeys and does not list.
const COMPACT: &str = "compact";
/// The tools that change no file, among those that ACP gives no kind.
const BOOKKEEPING: [&str; 5] = ["todowrite", "todoread", "question", "skill", "websearch"];
const LOADED_ON_FIRST_USE: [&str; 4] = ["config/providers", "command", "skill", "experimental/tool/ids"];
/// OpenCode drops a prompt that begins with a slash and is no command. It trims every other blank.
const ZERO_WIDTH_SPACE: char = '\u{200b}';

pub struct OpenCode {
    server: Server,
    /// The MCP servers that the user has been told did not start.
    failed_servers: Vec<String>,
}

pub enum ReplyTo {
    Permission(Permission),
    Questions { id: String },
}

#[async_trait]
impl Dialect for OpenCode {
    const FACTS: Facts = Facts {
        kind: AgentKind::OpenCode,
        name: "OpenCode",
        programs: &["opencode"],
        install: "install it with `npm install -g opencode-ai`, then run `opencode auth login` in a terminal",
        sign_in: "run `opencode auth login` in a terminal",
        access_modes: &Access::UNREVIEWED,
        can_steer: true,
        can_import: true,
        takes_images: true,
        pauses_before_calls: true,
        subagents_outlast_turns: false,
    };
    /// Over HTTP, since ACP has no room for a timeout.
    const ADDS_TOOLS_ITSELF: bool = true;
    const CAN_CUT: bool = true;
    const REPORTS_PROGRESS: bool = true;
    const COUNTS_USAGE: bool = true;
    const ENDS_CANCELLED_COMMANDS: bool = true;
    const JOBS_OUTLIVE_PROGRAM: bool = true;

    type ThreadState = Grants;
    type TurnState = TurnState;
    type ReplyTo = ReplyTo;

    async fn start(probe: &Probe) -> Result<Connection<Self>, AgentError> {
        launch::start_guarded(probe).await
    }

    async fn health(probe: &Probe) -> Result<Health, AgentError> {
        Ok(Health { signed_in: catalog::is_signed_in(probe).await?, version: version::<Self>(probe).await? })
    }

    async fn catalog(probe: &Probe) -> Result<Catalog, AgentError> {
        catalog::catalog(probe).await
    }

    async fn sessions(probe: &Probe) -> Result<Vec<PastSession>, AgentError> {
        history::sessions(probe).await
    }

    async fn import(probe: &Probe, session: &str) -> Result<Imported, AgentError> {
        history::import(probe, session).await
    }

    async fn next_event(&mut self) -> Result<Value, Exit> {
        self.server.next().await
    }

    fn dismiss_event(&self, event: &Value) {
        self.server.dismiss(event);
    }

    /// Its ACP side calls its HTTP side, which closes a connection that has idled for six seconds. A call that comes
    /// just then is never read. Many lasting errors have the same words.
    fn may_be_lost(refusal: &Refusal) -> bool {
        refusal.message.ends_with("OpenCode service failure")
    }

    async fn add_tools(&self, tools: &ToolServer) -> Result<Option<String>, AgentError> {
        self.server.add_tools(tools).await
    }

    async fn preload(&self) {
        for path in LOADED_ON_FIRST_USE {
            // The turn loads what is missing, and tells of what fails.
            let _ = self.server.http.get::<Value>(path).await;
        }
    }

    async fn newly_failed_servers(&mut self) -> Result<Vec<(String, String)>, AgentError> {
        let servers: Map<String, Value> = self.server.http.get("mcp").await?;
        let is_news = |(name, server): &(String, Value)| {
            server["status"] == "failed" && name != ToolServer::NAME && !self.failed_servers.contains(name)
        };
        let failed: Vec<_> =
            servers.into_iter().filter(is_news).map(|(name, server)| (name, string(&server["error"]).into())).collect();
        self.failed_servers.extend(failed.iter().map(|(name, _)| name.clone()));
        Ok(failed)
    }

    async fn claim(&self, session: &str) -> Result<(), AgentError> {
        history::claim(&self.server.http, session).await
    }

    /// Its ACP side gives the same error for everything.
    async fn is_gone(&self, session: &str, _refusal: &Refusal) -> Result<bool, AgentError> {
        Ok(history::about(&self.server.http, session).await?.is_none())
    }

    async fn has_strayed(&self, session: &str, anchor: &SessionPoint) -> Result<bool, AgentError> {
        history::has_strayed(&self.server.http, session, anchor).await
    }

    fn usual_setting(&self, category: &str, access: Access) -> Result<Option<String>, AgentError> {
        let unknown = || {
            AgentError("OpenCode's settings name no model, and none was picked in it; pick one for this thread, then send again".into())
        };
        match category {
            MODEL => self.server.settings.model(access).map(Some).ok_or_else(unknown),
            EFFORT => Ok(Some(NO_EFFORT.into())),
            _ => Ok(None),
        }
    }

    fn mode(&self, access: Access) -> Option<String> {
        Some(self.server.settings.mode(access).into())
    }

    async fn cut(&self, anchor: &SessionPoint) -> Result<Option<String>, AgentError> {
        history::cut(&self.server.http, anchor).await
    }

    async fn is_here(&self, session: &str) -> Result<bool, AgentError> {
        let http = &self.server.http;
        Ok(history::about(http, session).await?.is_some_and(|about| history::is_in_folder(http, &about)))
    }

    async fn bring_here(&self, session: &str) -> Result<bool, AgentError> {
        history::bring_here(&self.server.http, session).await
    }

    /// OpenCode reads nothing but the text of a command, so the images and briefings are stored ahead of it.
    async fn slash_prompt(
        connection: &mut Connection<Self>,
        name: &str,
        prompt: &Prompt,
        briefings: &[String],
    ) -> Result<SlashPrompt, AgentError> {
        let mut prompt = prompt.clone();
        if name == COMPACT || connection.commands().await?.iter().any(|command| command.name == name) {
            let preface = parts(&std::mem::take(&mut prompt.images), briefings);
            return Ok(SlashPrompt::Prefaced(Message { blocks: prompt::blocks(&prompt), preface }));
        }
        prompt.text.insert(0, ZERO_WIDTH_SPACE);
        Ok(SlashPrompt::Text(prompt))
    }

    fn new_turn(grants: &Grants, input: &TurnInput) -> TurnState {
        TurnState::new(grants.clone(), &input.grants)
    }

    async fn store_preface(turn: &mut Turn<Self>, preface: Vec<Value>) -> Result<(), AgentError> {
        turn.store_message(preface).await
    }

    /// A slash command runs its own commands before anything of it is stored.
    async fn never_took(turn: &Turn<Self>, prompt: &Sent) -> bool {
        prompt.blocks.iter().all(|block| prompt::command_name(string(&block["text"])).is_none())
            && turn.has_stored_no_prompt_since(prompt.at).await
    }

    async fn take_event(turn: &mut Turn<Self>, event: &Value) {
        turn.take_event(event).await;
    }

    fn take_request(turn: &mut Turn<Self>, id: &Value, method: &str, _params: &Value) -> bool {
        turn.state.held.extend((method == PERMISSION).then(|| id.clone()));
        method == PERMISSION
    }

    fn reply(turn: &mut Turn<Self>, to: ReplyTo, answer: Option<&Answer>) {
        match to {
            ReplyTo::Permission(permission) => turn.reply_to_permission(&permission, answer),
            ReplyTo::Questions { id } => turn.reply_to_questions(&id, answer),
        }
    }

    fn cancel_held_requests(turn: &mut Turn<Self>) {
        turn.state.held.drain(..).for_each(|id| turn.connection.dismiss_request(&id, PERMISSION));
    }

    /// OpenCode waits only before edits and commands. It announces other calls while the model still writes them.
    fn see_new_call(turn: &Turn<Self>, id: &str, update: &Value) {
        if matches!(string(&update["kind"]), "other" | "think") {
            let (name, item) = (string(&update["title"]), Some(item_id(id)));
            let reach = if BOOKKEEPING.contains(&name) { Reach::Nothing } else { Reach::Anything };
            drop(turn.reporter.pause(NextCall { name, summary: "", files: Vec::new(), reach, item }));
        }
    }

    fn failure_in_reply(state: &TurnState) -> Option<&str> {
        state.messages.failure.as_deref()
    }

    async fn finish_turn(turn: &mut Turn<Self>) -> bool {
        turn.close_messages().await
    }
}

/// Images and briefings as the parts of a stored message.
fn parts(images: &[Image], briefings: &[String]) -> Vec<Value> {
    let image = |Image { media_type, base64 }: &Image| json!({"type": "file", "mime": media_type, "url": format!("data:{media_type};base64,{base64}")});
    let briefing = |text| json!({"type": "text", "text": text, "synthetic": true});
    images.iter().map(image).chain(briefings.iter().map(briefing)).collect()
}
