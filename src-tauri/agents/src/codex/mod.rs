//! Codex. Its adapter is yet to be written.

use std::sync::Arc;

use crate::adapter::{Adapter, Probe};
use crate::{Agent, AgentError, Catalog, Facts, Health, Setup};

pub struct CodexAdapter;

#[async_trait::async_trait]
impl Adapter for CodexAdapter {
    fn facts(&self) -> Facts {
        Facts { name: "CodexAdapter", programs: &[], ..crate::shell::ShellAdapter.facts() }
    }
    fn create(&self, _: Setup) -> Arc<dyn Agent> {
        unreachable!()
    }
    async fn health(&self, _: &Probe) -> Result<Health, AgentError> {
        unreachable!()
    }
    async fn catalog(&self, _: &Probe) -> Result<Catalog, AgentError> {
        unreachable!()
    }
}
