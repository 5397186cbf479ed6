//! Keeps `SSH_AUTH_SOCK` working for agents. A forwarded ssh-agent has a new socket with each connection, but a
//! running program keeps its variables. So programs get the host's own socket, which leads to the newest that works.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use respool_engine::environment;
use tokio::net::UnixStream;
use tokio::sync::OnceCell;

use crate::socket::{Listener, Stream};

const MOST_REMEMBERED: usize = 32;

type Sockets = Arc<Mutex<Vec<PathBuf>>>;

pub struct Relay {
    path: PathBuf,
    /// Newest first. That of a window on this computer still works after the window has gone.
    offered: Sockets,
    listening: OnceCell<()>,
}

impl Relay {
    pub fn new(path: PathBuf) -> Self {
        Self { path, offered: Sockets::default(), listening: OnceCell::new() }
    }

    pub async fn offer(&self, socket: PathBuf) {
        {
            let mut offered = self.offered.lock();
            offered.retain(|known| *known != socket);
            offered.insert(0, socket);
            offered.truncate(MOST_REMEMBERED);
        }
        if let Err(error) = self.listening.get_or_try_init(|| self.listen()).await {
            tracing::warn!("agents will lose the ssh-agent at the next reconnection: {error}");
        }
    }

    async fn listen(&self) -> io::Result<()> {
        let listener = Listener::bind(self.path.clone()).await?;
        environment::relay_ssh_agent(listener.short_path().into());
        let (own, offered) = (self.path.clone(), self.offered.clone());
        tokio::spawn(async move {
            loop {
                let Ok(asker) = listener.accept().await else {
                    tokio::time::sleep(super::PAUSE).await;
                    continue;
                };
                let sockets = offered.lock().iter().chain(&environment::current().ssh_agent).cloned().collect();
                tokio::spawn(relay(asker, sockets, own.clone()));
            }
        });
        Ok(())
    }
}

async fn relay(asker: Stream, sockets: Vec<PathBuf>, own: PathBuf) -> io::Result<()> {
    for socket in sockets {
        if let Some(mut agent) = connect(&socket, &own).await {
            let mut asker = tokio::io::join(asker.reader, asker.writer);
            return tokio::io::copy_bidirectional(&mut asker, &mut agent).await.map(drop);
        }
    }
    Ok(())
}

/// A client that an agent started offers the relay itself.
async fn connect(socket: &Path, own: &Path) -> Option<UnixStream> {
    tokio::fs::canonicalize(socket).await.ok().filter(|real| real != own)?;
    UnixStream::connect(socket).await.ok()
}
