//! The MCP server that every agent is given, and the table of its tools.

mod bridge;
mod checkpoints;
mod server;
mod slate;
mod threads;

use std::sync::Arc;

use respool_agents::{Answer, Item, ToolServer};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::bridge::bridge;
pub use self::server::Server;
use crate::back::Back;
use crate::db::{Db, ThreadRow};
use crate::history::TimeMachine;
use crate::model::{ApiError, Cancel, Result, ThreadId, decode};
use crate::slate::Slates;
use crate::threads::Threads;
use crate::turns::{Agents, JobKind, Jobs, Turns};

/// Some agents show a model nothing else of a server until it searches for a tool.
const ABOUT: &str = "Respool, the app that this conversation runs in. Its tools show the user a slate (a live panel \
    with checklists, tables, charts and forms), hand work to sub-threads, and save, restore or undo your file changes.";

/// All that an agent's tools can touch.
pub struct Tools {
    pub db: Arc<Db>,
    pub agents: Arc<Agents>,
    pub jobs: Arc<Jobs>,
    pub turns: Arc<Turns>,
    pub threads: Arc<Threads>,
    pub slates: Arc<Slates>,
    pub time_machine: Arc<TimeMachine>,
    pub back: Arc<Back>,
}

/// A tool, as its arguments.
trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &str;
    /// All that a model is told of it, apart from the comments on the arguments.
    const ABOUT: &str;

    /// Refuses arguments of this many bytes before they are parsed.
    fn check_size(_bytes: usize) -> Result<()> {
        Ok(())
    }

    fn run(self, call: &Call) -> Result<String>;
}

type Handler = fn(&Call, Value) -> Result<String>;

/// Codex strips every description from a schema of more than 5,000 bytes. What a call is checked for stays the same.
fn shorten(schema: &mut Schema) {
    if schema.get("additionalProperties") == Some(&Value::Bool(false)) {
        schema.remove("additionalProperties");
    }
    // A field that may be null may be left out.
    if let Some(Value::Array(types)) = schema.get("type")
        && let [only, null] = &types[..]
        && null == "null"
    {
        schema.insert("type".into(), only.clone());
    }
}

fn table() -> Vec<(rmcp::model::Tool, Handler)> {
    fn entry<T: Tool>() -> (rmcp::model::Tool, Handler) {
        // Some models' APIs take no references in a schema.
        let generator = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator();
        let mut schema = generator.into_root_schema_for::<T>();
        RecursiveTransform(shorten).transform(&mut schema);
        let mut schema = schema.as_object().cloned().unwrap_or_default();
        schema.insert("additionalProperties".into(), false.into());
        schema.retain(|key, _| key != "$schema" && key != "title");
        schema.entry("properties").or_insert(Value::Object(Default::default()));
        (rmcp::model::Tool::new(T::NAME, T::ABOUT, schema), |call, arguments| {
            let arguments = serde_json::value::to_raw_value(&arguments).map_err(ApiError::bug)?;
            T::check_size(arguments.get().len())?;
            decode::<T>(&arguments)?.run(call)
        })
    }
    vec![
        entry::<slate::Read>(),
        entry::<slate::Write>(),
        entry::<slate::Patch>(),
        entry::<threads::Start>(),
        entry::<threads::Send>(),
        entry::<threads::List>(),
        entry::<checkpoints::Create>(),
        entry::<checkpoints::Restore>(),
        entry::<checkpoints::UndoLastEdit>(),
    ]
}

/// One agent's connection.
struct Session {
    tools: Arc<Tools>,
    thread: ThreadId,
}

struct Call {
    tools: Arc<Tools>,
    /// The caller, as it stood when the call came.
    thread: ThreadRow,
    /// Set off when the agent gives the call up, as when its turn is stopped.
    cancel: Cancel,
}

impl Call {
    /// Asks in the caller's running turn. A denial is an error, for the model to read.
    fn ask_user(&self, approval: Item) -> Result<()> {
        match self.tools.turns.ask_user(&self.thread.id, approval, self.cancel.cancelled())? {
            Answer::Deny(said) => {
                let said = said.map(|said| format!(", and said: {said}")).unwrap_or_default();
                Err(ApiError::invalid(format!("nothing was done, because the user denied it{said}")))
            }
            _ => Ok(()),
        }
    }
}

impl ServerHandler for Session {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(ToolServer::NAME, env!("CARGO_PKG_VERSION")))
            .with_instructions(ABOUT)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(table().into_iter().map(|(tool, _)| tool).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (tools, thread) = (self.tools.clone(), self.thread.clone());
        if request.name == ToolServer::HOOK {
            if let Some(agent) = tools.agents.live(&thread) {
                agent.hear_hook(request.arguments.unwrap_or_default().into()).await;
            }
            return Ok(CallToolResult::success(Vec::new()).into());
        }
        let run = move || {
            let unknown =
                || ApiError::invalid(format!("there is no tool named {}; list the tools again", request.name));
            let (_, handler) = table().into_iter().find(|(tool, _)| tool.name == request.name).ok_or_else(unknown)?;
            let thread = tools.db.thread(&thread)?;
            // Quitting waits for a job, and Stop ends it.
            let job =
                tools.jobs.begin(&thread.id, JobKind::Tool(uuid::Uuid::new_v4())).ok_or_else(ApiError::stopped)?;
            let (cancel, _until_done) = (job.cancel.clone(), job.cancel.clone().drop_guard());
            tools.agents.runtime.spawn(async move {
                cancel.run_until_cancelled(context.ct.cancelled()).await;
                cancel.cancel();
            });
            handler(&Call { tools, thread, cancel: job.cancel.clone() }, request.arguments.unwrap_or_default().into())
        };
        let result = match tokio::task::spawn_blocking(run).await.map_err(ApiError::bug).flatten() {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.message)]),
        };
        Ok(result.into())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_schema_is_so_long_that_codex_strips_its_descriptions() {
        for (tool, _) in super::table() {
            let bytes = serde_json::to_string(&tool.input_schema).unwrap().len();
            assert!(bytes < 5000, "the schema of {} has {bytes} bytes", tool.name);
        }
    }
}
