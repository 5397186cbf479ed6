//! Makes an [`Adapter`] of a [`Dialect`].

use std::marker::PhantomData;
use std::sync::Arc;

use async_trait::async_trait;

use super::Dialect;
use super::thread::Thread;
use crate::adapter::{Adapter, Probe};
use crate::resident::Resident;
use crate::{Agent, AgentError, Catalog, Facts, Health, Imported, PastSession, Setup};

pub struct AcpAdapter<D>(PhantomData<D>);

impl<D> AcpAdapter<D> {
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

#[async_trait]
impl<D: Dialect> Adapter for AcpAdapter<D> {
    fn facts(&self) -> Facts {
        D::FACTS
    }

    fn create(&self, setup: Setup) -> Arc<dyn Agent> {
        let family = setup.family();
        Arc::new(Resident::new(Thread::<D>(Default::default()), setup, family))
    }

    async fn health(&self, probe: &Probe) -> Result<Health, AgentError> {
        D::health(probe).await
    }

    async fn catalog(&self, probe: &Probe) -> Result<Catalog, AgentError> {
        D::catalog(probe).await
    }

    async fn sessions(&self, probe: &Probe) -> Result<Vec<PastSession>, AgentError> {
        D::sessions(probe).await
    }

    fn own_session<'a>(&self, place: &'a serde_json::Value) -> Option<&'a str> {
        place["session"].as_str()
    }

    async fn import(&self, probe: &Probe, session: &str) -> Result<Imported, AgentError> {
        D::import(probe, session).await
    }
}
