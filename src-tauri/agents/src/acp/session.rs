//! Opening the session that a turn runs in, and setting it as the thread's options say.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::timeout;

use super::connection::{Connection, cause, needs_sign_in};
use super::options::{ConfigOptions, EFFORT, MODE, MODEL};
use super::{Dialect, cannot_start};
use crate::report::Reporter;
use crate::rpc::Refusal;
use crate::{Access, AgentError, Anchor, Catalog, Options, Position, ToolServer};

/// Signed out, an agent may wait for a browser instead of answering.
const SIGN_IN_TIMEOUT: Duration = Duration::from_secs(10);

/// What both a [`Position`] and an [`Anchor`] hold.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SessionPoint {
    pub session: String,
    /// In OpenCode's anchors, a message of the turn that no other prompt of that turn follows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// What each setting was before the thread picked its own, since a session remembers only the pick.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub usual: BTreeMap<String, String>,
    /// Briefings that went with a slash command, which may have dropped them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub owed: Vec<String>,
    /// What the session has cost so far in US dollars, which is all that an agent tells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spent: Option<f64>,
    /// The model of the last turn, if the thread left it to the agent's settings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default_model: Option<String>,
}

impl SessionPoint {
    pub fn of(session: &str) -> Self {
        Self { session: session.into(), ..Self::default() }
    }

    pub fn position(&self) -> Position {
        Position(json!(Self { message: None, ..self.clone() }))
    }

    pub fn anchor(&self, message: Option<&str>) -> Anchor {
        Anchor(json!(Self { message: message.map(String::from), owed: Vec::new(), ..self.clone() }))
    }
}

impl<D: Dialect> Connection<D> {
    /// Only a session shows what is on offer, so this opens one, and deletes it if the agent can.
    pub async fn catalog(&mut self) -> Result<Catalog, AgentError> {
        let session = self.begin_session().await?;
        let catalog =
            Catalog { models: self.options.models(), commands: self.commands().await?.into(), ..Catalog::default() };
        if let Some(method) = ["delete", "close"].into_iter().find(|method| self.can(method)) {
            let _ = self.call(&format!("session/{method}"), json!({"sessionId": session})).await;
        }
        Ok(catalog)
    }

    pub async fn begin_session(&mut self) -> Result<String, AgentError> {
        let result = self.open("session/new", json!({})).await?.map_err(|refusal| self.explain(&refusal))?;
        let session = result["sessionId"].as_str().ok_or_else(|| cannot_start::<D>("began no session"))?;
        self.dialect.claim(session).await?;
        Ok(self.session.insert(session.into()).clone())
    }

    /// Returns whether the agent still has the session.
    pub async fn reopen_session(&mut self, session: &str) -> Result<bool, AgentError> {
        if self.session.as_deref() == Some(session) {
            return Ok(true);
        }
        let method = match (self.can("resume"), self.greeting["agentCapabilities"]["loadSession"] == true) {
            (true, _) => "session/resume",
            (false, true) => "session/load",
            (false, false) => return Ok(false),
        };
        match self.open(method, json!({"sessionId": session})).await? {
            Ok(_) => self.session = Some(session.into()),
            Err(refusal) if needs_sign_in(&refusal) => return Err(self.explain(&refusal)),
            Err(refusal) if self.dialect.is_gone(session, &refusal).await? => {}
            Err(refusal) => {
                return Err(AgentError(format!(
                    "{} could not reopen this thread's conversation: {}; send again, or if it keeps failing, fork the \
                     thread from its last reply",
                    D::NAME,
                    cause(&refusal).trim_end_matches('.')
                )));
            }
        }
        Ok(self.session.is_some())
    }

    pub async fn apply(
        &mut self,
        options: &Options,
        place: &mut SessionPoint,
        reporter: &mut Reporter,
    ) -> Result<(), AgentError> {
        let name = D::NAME;
        if !self.pick(MODEL, options.model.as_deref(), options.access, place).await? {
            let model = options.model.as_deref().unwrap_or_default();
            return Err(AgentError(format!("{name} does not offer the model {model}; pick another, then send again")));
        }
        let default = self.options.get(MODEL).filter(|_| options.model.is_none()).map(|select| select.current().into());
        if let (Some(before), Some(now)) = (std::mem::replace(&mut place.default_model, default), &place.default_model)
            && before != *now
        {
            reporter.notice(&format!("{name}'s default model for this turn is {now}. For the last it was {before}."));
        }
        if !self.pick(EFFORT, options.effort.as_deref(), options.access, place).await? {
            let effort = options.effort.as_deref().unwrap_or_default();
            reporter.notice(&format!("This model has no effort called {effort}, so it runs with its usual one."));
        }
        if let Some(mode) = self.dialect.mode(options.access) {
            self.set(MODE, &mode).await?;
        }
        Ok(())
    }

    /// Sets what is `wanted`, or else goes back to what is usual. Returns false if what is wanted is not on offer.
    async fn pick(
        &mut self,
        category: &str,
        wanted: Option<&str>,
        access: Access,
        place: &mut SessionPoint,
    ) -> Result<bool, AgentError> {
        let Some(select) = self.options.get(category) else { return Ok(wanted.is_none()) };
        if let Some(wanted) = wanted.filter(|wanted| select.offers(wanted)) {
            place.usual.entry(category.into()).or_insert_with(|| select.current().into());
            return self.set(category, wanted).await.map(|()| true);
        }
        if wanted.is_some() && category == MODEL {
            return Ok(false);
        }
        let (usual, before) = (self.dialect.usual_setting(category, access)?, place.usual.remove(category));
        if let Some(usual) = usual.as_ref().filter(|usual| category == MODEL && !select.offers(usual)) {
            return Err(AgentError(format!(
                "{}'s settings name the model {usual}, which it does not offer; sign in to its provider or pick \
                 another model, then send again",
                D::NAME
            )));
        }
        if let Some(usual) = [usual, before].into_iter().flatten().find(|usual| select.offers(usual)) {
            self.set(category, &usual).await?;
        }
        Ok(wanted.is_none())
    }

    /// Does nothing if the setting has that value, or does not offer it.
    async fn set(&mut self, category: &str, value: &str) -> Result<(), AgentError> {
        let select = self.options.get(category).filter(|select| select.current() != value && select.offers(value));
        let Some(select) = select else { return Ok(()) };
        let params = json!({"sessionId": self.session, "configId": select.id(), "value": value});
        let result = self.call("session/set_config_option", params).await?.map_err(|refusal| self.explain(&refusal))?;
        self.options.update(&result);
        Ok(())
    }

    async fn open(&mut self, method: &str, mut params: Value) -> Result<Result<Value, Refusal>, AgentError> {
        (self.session, self.options) = (None, ConfigOptions::default());
        params["cwd"] = self.folder.to_string_lossy().into();
        params["mcpServers"] = self.tools.iter().filter(|_| !D::ADDS_TOOLS_ITSELF).map(mcp_server).collect();
        let mut result = self.call(method, params.clone()).await?;
        if let Some(sign_in_method) = D::SIGN_IN_METHOD
            && result.as_ref().is_err_and(needs_sign_in)
        {
            let signing_in = self.call("authenticate", json!({"methodId": sign_in_method}));
            if let Ok(Ok(Ok(_))) = timeout(SIGN_IN_TIMEOUT, signing_in).await {
                result = self.call(method, params).await?;
            }
        }
        Ok(result.inspect(|result| self.options.update(result)))
    }
}

fn mcp_server(tools: &ToolServer) -> Value {
    let env: Vec<_> = tools.env.iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
    json!({"name": ToolServer::NAME, "command": tools.program, "args": tools.arguments, "env": env})
}
