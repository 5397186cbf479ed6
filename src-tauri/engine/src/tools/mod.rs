//! The MCP server that every agent is given, and the table of its tools.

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
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::server::{Server, bridge};
use crate::api::ApiError;
use crate::db::ThreadRow;
use crate::ids::ThreadId;
use crate::{Engine, Result, db, dispatch};

/// Some agents show a model nothing else of a server until it searches for a tool.
const ABOUT: &str = "Respool, the app that this conversation runs in. Its tools show the user a slate (a live panel \
    with checklists, tables, charts and forms), hand work to sub-threads, and save, restore or undo your file changes.";

/// A tool, as its arguments.
trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &str;
    /// All that a model is told of it, apart from the comments on the arguments.
    const ABOUT: &str;

    fn run(self, call: &Call) -> Result<String>;
}

type Handler = fn(&Call, Value) -> Result<String>;

fn tools() -> Vec<(rmcp::model::Tool, Handler)> {
    fn entry<T: Tool>() -> (rmcp::model::Tool, Handler) {
        // Some models' APIs take no references in a schema.
        let generator = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator();
        let mut schema = generator.into_root_schema_for::<T>().as_object().cloned().unwrap_or_default();
        schema.retain(|key, _| key != "$schema" && key != "title");
        schema.entry("properties").or_insert(Value::Object(Default::default()));
        (rmcp::model::Tool::new(T::NAME, T::ABOUT, schema), |call, arguments| {
            dispatch::decode::<T>(arguments)?.run(call)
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
    engine: Arc<Engine>,
    thread: ThreadId,
}

struct Call {
    engine: Arc<Engine>,
    /// The caller, as it stood when the call came.
    thread: ThreadRow,
    context: RequestContext<RoleServer>,
}

impl Call {
    /// Asks in the caller's running turn. A denial is an error, for the model to read.
    fn ask_user(&self, approval: Item) -> Result<()> {
        match self.engine.ask_user(&self.thread.id, approval, self.context.ct.cancelled())? {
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
        Ok(ListToolsResult::with_all_items(tools().into_iter().map(|(tool, _)| tool).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (engine, thread) = (self.engine.clone(), self.thread.clone());
        if request.name == ToolServer::HOOK {
            let agent = engine.agents.lock().get(&thread).cloned();
            if let Some(agent) = agent {
                agent.hear_hook(request.arguments.unwrap_or_default().into()).await;
            }
            return Ok(CallToolResult::success(Vec::new()).into());
        }
        let run = move || {
            let unknown =
                || ApiError::invalid(format!("there is no tool named {}; list the tools again", request.name));
            let (_, handler) = tools().into_iter().find(|(tool, _)| tool.name == request.name).ok_or_else(unknown)?;
            let thread = db::threads::get(&engine.db.read(), &thread)?;
            handler(&Call { engine, thread, context }, request.arguments.unwrap_or_default().into())
        };
        let result = match tokio::task::spawn_blocking(run).await.map_err(ApiError::bug).flatten() {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.message)]),
        };
        Ok(result.into())
    }
}
