//! Who is attached.

use std::cell::LazyCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;

use super::outbox::Outbox;
use super::tunnels::Tunnels;
use crate::rpc;

pub struct Client {
    pub outbox: Outbox,
    /// False for one that has only asked for the status or a stop, which must not keep the host running.
    counts: AtomicBool,
    is_window: AtomicBool,
    id: Mutex<Option<String>>,
    pub replaced: CancellationToken,
    pub process: Option<i32>,
    /// Whether a thread's agent started that process. Found out at the first call that it matters to.
    pub is_an_agents: OnceCell<bool>,
    pub tunnels: Tunnels,
}

impl Client {
    pub fn count(&self) {
        self.counts.store(true, Ordering::SeqCst);
    }

    pub fn mark_as_window(&self) {
        self.is_window.store(true, Ordering::SeqCst);
    }
}

pub struct Clients {
    attached: Mutex<Vec<Arc<Client>>>,
    last_activity: Mutex<Instant>,
}

impl Default for Clients {
    fn default() -> Self {
        Self { attached: Mutex::default(), last_activity: Mutex::new(Instant::now()) }
    }
}

impl Clients {
    pub fn add(&self, outbox: Outbox, process: Option<i32>) -> Arc<Client> {
        let (counts, is_window, id, replaced, is_an_agents, tunnels) = Default::default();
        let client = Arc::new(Client { outbox, counts, is_window, id, replaced, process, is_an_agents, tunnels });
        self.attached.lock().push(client.clone());
        client
    }

    pub fn remove(&self, client: &Arc<Client>) {
        if client.counts.load(Ordering::SeqCst) {
            self.note_activity();
        }
        self.attached.lock().retain(|other| !Arc::ptr_eq(other, client));
    }

    /// Gives `client` the id, and ends the connection that had it.
    pub fn replace(&self, id: String, client: &Client) {
        for other in self.attached.lock().iter().filter(|other| !std::ptr::eq(&***other, client)) {
            if other.id.lock().as_ref() == Some(&id) {
                other.replaced.cancel();
            }
        }
        *client.id.lock() = Some(id);
    }

    pub fn count_besides(&self, asker: Option<&Client>) -> usize {
        let is_other = |client: &Client| !asker.is_some_and(|asker| std::ptr::eq(asker, client));
        self.attached.lock().iter().filter(|client| client.counts.load(Ordering::SeqCst) && is_other(client)).count()
    }

    pub fn has_window(&self) -> bool {
        self.attached.lock().iter().any(|client| client.is_window.load(Ordering::SeqCst))
    }

    /// Waits for none of them. All get the notifications in the same order.
    pub fn tell_all(&self, notification: impl Serialize) {
        let message = LazyCell::new(|| rpc::notification(notification));
        self.attached.lock().iter().for_each(|client| client.outbox.notify(&message));
    }

    pub async fn have_read_all(&self) {
        let attached = self.attached.lock().clone();
        for client in attached {
            client.outbox.is_written().await;
        }
    }

    pub fn note_activity(&self) {
        *self.last_activity.lock() = Instant::now();
    }

    pub fn quiet_for(&self) -> Duration {
        self.last_activity.lock().elapsed()
    }
}
