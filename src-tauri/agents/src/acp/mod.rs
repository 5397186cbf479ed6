//! The Agent Client Protocol. Its adapter is yet to be written.

use std::sync::Arc;

use crate::adapter::{Adapter, Probe};
use crate::{Agent, AgentError, Catalog, Facts, Health, Setup};

pub struct Unbuilt;
pub static OPENCODE: Unbuilt = Unbuilt;
pub static CURSOR: Unbuilt = Unbuilt;
pub static CUSTOM: Unbuilt = Unbuilt;

#[async_trait::async_trait]
impl Adapter for Unbuilt {
    fn facts(&self) -> Facts {
        Facts { name: "Unbuilt", programs: &[], ..crate::shell::ShellAdapter.facts() }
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
