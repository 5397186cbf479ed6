//! The computers whose threads the window shows, each with its link.

pub mod commands;
mod saved;

use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use parking_lot::Mutex;
use respool_engine::api::{ApiError, ErrorCode};
use respool_host::Programs;
use respool_host::link::{Computer, LOCAL, Link, Linked, Route, Setup};
use serde::Serialize;
use serde_json::Value;
use tauri::ipc::Channel;

use self::saved::Saved;

#[derive(Clone, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum News {
    Computers { computers: Vec<Computer> },
    Notification { computer: String, notification: Value },
}

pub struct Computers {
    setup: Arc<Setup>,
    saved: Saved,
    /// By id, with this computer first.
    links: Mutex<Vec<(String, Arc<Linked>)>>,
    /// Once it has subscribed.
    page: Mutex<Option<Channel<News>>>,
}

impl Computers {
    pub fn start(data: PathBuf, programs: Programs) -> Result<Arc<Self>, String> {
        let (saved, names) = Saved::open(&data)?;
        let setup = Setup::new(data, programs, ssh);
        let computers = Arc::new(Self { setup, saved, links: Mutex::default(), page: Mutex::default() });
        let runtime = tauri::async_runtime::handle();
        let _within = runtime.inner().enter();
        let routes = names.into_iter().map(|name| Route::Ssh { name, is_new: false });
        [Route::Local].into_iter().chain(routes).for_each(|route| drop(computers.add(route)));
        Ok(computers)
    }

    pub fn subscribe(&self, channel: Channel<News>) {
        *self.page.lock() = Some(channel);
        self.show();
    }

    pub fn get(&self, id: &str) -> Result<Arc<Linked>, ApiError> {
        let link = self.links.lock().iter().find(|(known, _)| known == id).map(|(_, link)| link.clone());
        link.ok_or_else(|| ApiError::new(ErrorCode::Unreachable, "that computer has been removed; add it again"))
    }

    pub fn all(&self) -> Vec<(Computer, Arc<Linked>)> {
        self.links.lock().iter().map(|(_, link)| (link.watch().borrow().clone(), link.clone())).collect()
    }

    /// Returns its id. A new one is saved once it has connected.
    fn add(self: &Arc<Self>, route: Route) -> Result<String, ApiError> {
        let (id, mut unsaved) = match &route {
            Route::Local => (LOCAL.to_owned(), None),
            Route::Ssh { name, is_new } => (name.id(), is_new.then(|| name.clone())),
        };
        let mut links = self.links.lock();
        if links.iter().any(|(known, _)| *known == id) {
            return Err(ApiError::new(ErrorCode::InvalidParams, "that computer is in the list already; pick it there"));
        }
        let (computers, computer) = (self.clone(), id.clone());
        let link = Linked::start(self.setup.clone(), route, move |notification| {
            computers.tell(|| News::Notification { computer: computer.clone(), notification });
        });
        let (computers, mut changes) = (self.clone(), link.watch());
        links.push((id.clone(), Arc::new(link)));
        changes.mark_changed();
        tokio::spawn(async move {
            while changes.changed().await.is_ok() {
                let is_connected = matches!(changes.borrow_and_update().link, Link::Connected { .. });
                if let Some(name) = unsaved.take_if(|_| is_connected)
                    && let Err(error) = computers.saved.add(name).await
                {
                    tracing::error!("a computer will be missing at the next start: {error}");
                }
                computers.show();
            }
        });
        Ok(id)
    }

    async fn remove(&self, id: &str) -> Result<(), String> {
        self.saved.remove(id).await?;
        self.links.lock().retain(|(known, _)| known != id || known == LOCAL);
        self.show();
        Ok(())
    }

    fn show(&self) {
        self.tell(|| News::Computers { computers: self.all().into_iter().map(|(computer, _)| computer).collect() });
    }

    /// The news is gathered under the lock, so that an older list never follows a newer one.
    fn tell(&self, news: impl FnOnce() -> News) {
        if let Some(page) = &*self.page.lock() {
            // A page that is closing or reloading reads everything afresh anyway.
            let _ = page.send(news());
        }
    }
}

/// With the login shell's variables, which a `ProxyCommand` or an ssh-agent may depend on.
fn ssh() -> Command {
    let mut ssh = Command::new(which::which("ssh").unwrap_or_else(|_| "ssh".into()));
    ssh.envs(&super::programs::user_environment().added);
    ssh
}
