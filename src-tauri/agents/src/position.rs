//! The places in a conversation that the host stores for an agent.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::AgentError;

/// Which conversation the next turn continues. Only the adapter that made it can read it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position(pub serde_json::Value);

/// A place at which a conversation can be cut. Only the adapter that made it can read it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor(pub serde_json::Value);

impl Position {
    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<T, AgentError> {
        read(&self.0)
    }
}

impl Anchor {
    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<T, AgentError> {
        read(&self.0)
    }
}

fn read<T: DeserializeOwned>(value: &serde_json::Value) -> Result<T, AgentError> {
    T::deserialize(value).map_err(|error| {
        AgentError(format!(
            "this thread's place in its agent's conversation is unreadable ({error}); start a new thread"
        ))
    })
}
