//! How full the model's context is during one turn.

use serde_json::json;

use super::cli::Cli;
use super::wire::{Response, Usage};
use crate::ContextUse;

#[derive(Default)]
pub struct Meter {
    /// What the model's latest response counted. `None` if there is none, or the conversation has shrunk since.
    counted: Option<Usage>,
    limit: Option<u64>,
    /// The request for the program's own figures.
    asked: Option<String>,
}

impl Meter {
    pub fn is_waiting(&self) -> bool {
        self.asked.is_some()
    }

    pub fn begin_response(&mut self, usage: Usage, cli: &mut Cli) {
        self.counted = Some(usage);
        if self.limit.is_none() && self.asked.is_none() {
            self.ask(cli);
        }
    }

    pub fn end_response(&mut self, usage: Usage) -> Option<ContextUse> {
        let usage = usage.or(self.counted.take().unwrap_or_default());
        Some(ContextUse { used: self.counted.insert(usage).total(), limit: self.limit? })
    }

    pub fn latest(&self) -> crate::Usage {
        self.counted.as_ref().map(Usage::tokens).unwrap_or_default()
    }

    /// Has the program estimate what no response has counted yet.
    pub fn estimate(&mut self, cli: &mut Cli) {
        self.counted = None;
        self.ask(cli);
    }

    pub fn read(&mut self, response: &Response) -> Option<ContextUse> {
        self.asked.take_if(|id| *id == response.request_id)?;
        self.limit = response.response["maxTokens"].as_u64();
        let used = self.counted.as_ref().map(Usage::total).or(response.response["totalTokens"].as_u64())?;
        Some(ContextUse { used, limit: self.limit? })
    }

    fn ask(&mut self, cli: &mut Cli) {
        // In full detail, it would have the model's service count the tokens.
        self.asked = Some(cli.request(json!({"subtype": "get_context_usage", "detail": "summary"})));
    }
}
