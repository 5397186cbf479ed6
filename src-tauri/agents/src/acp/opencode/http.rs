//! OpenCode's HTTP API, and its stream of events.

use std::error::Error;
use std::path::Path;
use std::time::Duration;

use eventsource_stream::Eventsource;
use futures_util::StreamExt;
use reqwest::{Client, Method, RequestBuilder, Response, StatusCode};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::timeout;

use super::guard::Settings;
use crate::json::string;
use crate::process::Exit;
use crate::{AgentError, ToolServer, json, text};

pub const USER: &str = "opencode";
const TIMEOUT: Duration = Duration::from_secs(120);
/// For the small calls at the start and the end of a turn.
pub const CALL_TIMEOUT: Duration = Duration::from_secs(10);
/// A process that dies breaks its connections first, and its exit says more.
const EXIT_PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Http {
    client: Client,
    port: u16,
    password: String,
    pub folder: String,
}

/// The HTTP side of a running OpenCode.
pub struct Server {
    pub http: Http,
    pub settings: Settings,
    events: UnboundedReceiver<Result<Value, Exit>>,
    /// Also takes the failure of a reply that did not arrive, without which the turn would hang.
    sender: UnboundedSender<Result<Value, Exit>>,
}

impl Http {
    pub fn new(port: u16, password: String, folder: &Path) -> Result<Self, AgentError> {
        // No connection is kept, since one that OpenCode closes just as it is used again would lose a reply.
        let client = Client::builder().no_proxy().pool_max_idle_per_host(0).build().map_err(unreachable)?;
        Ok(Self { client, port, password, folder: folder.to_string_lossy().into() })
    }

    pub async fn get<T: DeserializeOwned + Send + 'static>(&self, path: &str) -> Result<T, AgentError> {
        self.find(Method::GET, path, None).await?.ok_or_else(|| missing(path))
    }

    pub async fn post(&self, path: &str, body: Value) -> Result<Value, AgentError> {
        self.find(Method::POST, path, Some(body)).await?.ok_or_else(|| missing(path))
    }

    /// `None` if OpenCode has no such thing.
    pub async fn find<T: DeserializeOwned + Send + 'static>(
        &self,
        method: Method,
        path: &str,
        body: Option<Value>,
    ) -> Result<Option<T>, AgentError> {
        let Some(response) = self.send(method, path, body).await? else { return Ok(None) };
        let bytes = response.bytes().await.map_err(unreachable)?;
        // A long conversation is many megabytes.
        let parsed = tokio::task::spawn_blocking(move || json::parse(&bytes)).await;
        parsed.ok().flatten().map(Some).ok_or_else(|| missing(path))
    }

    /// As [`Self::find`], without reading the answer.
    pub async fn send(&self, method: Method, path: &str, body: Option<Value>) -> Result<Option<Response>, AgentError> {
        let request = body.iter().fold(self.request(method, path), RequestBuilder::json);
        let response = request.timeout(TIMEOUT).send().await.map_err(unreachable)?;
        if response.status() == StatusCode::NOT_FOUND { Ok(None) } else { accepted(response).await.map(Some) }
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.client.request(method, format!("http://127.0.0.1:{}/{path}", self.port));
        request.basic_auth(USER, Some(&self.password)).query(&[("directory", &self.folder)])
    }
}

impl Server {
    pub fn new(http: Http) -> Self {
        let (sender, events) = unbounded_channel();
        Self { http, settings: Settings::default(), events, sender }
    }

    /// Subscribes to the events, and returns once none can be missed.
    pub async fn watch(&self) -> Result<(), AgentError> {
        let response = timeout(TIMEOUT, self.http.request(Method::GET, "event").send()).await.map_err(unreachable)?;
        let mut stream = accepted(response.map_err(unreachable)?).await?.bytes_stream().eventsource();
        // The first says that the stream is connected.
        timeout(TIMEOUT, stream.next()).await.map_err(unreachable)?;
        let sender = self.sender.clone();
        tokio::spawn(async move {
            while let Some(Ok(event)) = stream.next().await {
                if let Some(event) = json::parse(event.data.as_bytes()) {
                    let _ = sender.send(Ok(event));
                }
            }
            give_up(&sender, "stopped reporting what it does").await;
        });
        Ok(())
    }

    /// Safe to cancel.
    pub async fn next(&mut self) -> Result<Value, Exit> {
        self.events.recv().await.unwrap_or_else(|| Err(Exit("has ended".into())))
    }

    /// Starts the host's server unless it runs, and returns why it did not start, if it did not.
    pub async fn add_tools(&self, tools: &ToolServer) -> Result<Option<String>, AgentError> {
        let mut servers: Value = self.http.get("mcp").await?;
        if servers[ToolServer::NAME]["status"] != "connected" {
            let command: Vec<_> = [&tools.program].into_iter().chain(&tools.arguments).collect();
            let timeout = ToolServer::TIMEOUT.as_millis();
            let config = json!({"type": "local", "command": command, "environment": tools.env, "timeout": timeout});
            servers = self.http.post("mcp", json!({"name": ToolServer::NAME, "config": config})).await?;
        }
        let own = &servers[ToolServer::NAME];
        Ok((own["status"] != "connected").then(|| own["error"].as_str().unwrap_or(string(&own["status"])).into()))
    }

    pub fn reply_to_permission(&self, id: &str, reply: Value) {
        self.tell(format!("permission/{id}/reply"), reply);
    }

    /// `None` skips them.
    pub fn reply_to_questions(&self, id: &str, answers: Option<&[Vec<String>]>) {
        match answers {
            Some(answers) => self.tell(format!("question/{id}/reply"), json!({"answers": answers})),
            None => self.tell(format!("question/{id}/reject"), json!({})),
        }
    }

    /// Refuses what the event asks for, if anything.
    pub fn dismiss(&self, event: &Value) {
        let id = string(&event["properties"]["id"]);
        match string(&event["type"]) {
            "permission.asked" => self.reply_to_permission(id, json!({"reply": "reject"})),
            "question.asked" => self.reply_to_questions(id, None),
            _ => {}
        }
    }

    /// Does not wait, so that Stop is never held up.
    fn tell(&self, path: String, body: Value) {
        let (http, failures) = (self.http.clone(), self.sender.clone());
        tokio::spawn(async move {
            if let Err(error) = http.find::<Value>(Method::POST, &path, Some(body)).await {
                tracing::warn!(%error, path, "a reply was lost");
                give_up(&failures, "did not take an answer").await;
            }
        });
    }
}

async fn give_up(events: &UnboundedSender<Result<Value, Exit>>, cause: &str) {
    tokio::time::sleep(EXIT_PATIENCE).await;
    let _ = events.send(Err(Exit(cause.into())));
}

async fn accepted(response: Response) -> Result<Response, AgentError> {
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let body = text::clip(&response.text().await.unwrap_or_default(), 1000);
    Err(AgentError(format!("OpenCode refused ({status}): {body}; check that it runs in a terminal in this folder")))
}

fn unreachable(error: impl Error) -> AgentError {
    let cause = std::iter::successors(Some(&error as &dyn Error), |&error| error.source()).last();
    AgentError(format!("could not reach OpenCode ({}); try again", cause.map(ToString::to_string).unwrap_or_default()))
}

fn missing(path: &str) -> AgentError {
    AgentError(format!("OpenCode gave no usable answer to /{path}; update it, then try again"))
}
