//! Keeps `SSH_AUTH_SOCK` working for agents. A forwarded ssh-agent has a new socket with each connection, but a
//! running program keeps its variables. So programs get the host's own socket, which leads to the newest that works.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use respool_engine::environment;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;
use tokio::sync::OnceCell;

use crate::socket::{Listener, Stream};

const MOST_REMEMBERED: usize = 32;
/// The ssh-agent protocol's request for the list of keys.
const LIST_KEYS: [u8; 5] = [0, 0, 0, 1, 11];
const ANSWER_PATIENCE: Duration = Duration::from_secs(3);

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
        // Start-up files often keep a symlink to whatever they are given, so an agent's shell may point it at the relay.
        let real = tokio::fs::canonicalize(&socket).await.ok().filter(|real| *real != self.path);
        for socket in [socket].into_iter().chain(real) {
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
    let mut present = Vec::new();
    for socket in sockets {
        // A client that an agent started offers the relay itself.
        let real = tokio::fs::canonicalize(socket).await.ok();
        present.extend(real.filter(|real| *real != own && !present.contains(real)));
    }
    let mut agent = UnixStream::connect(choose(&present).await.ok_or(io::ErrorKind::NotFound)?).await?;
    tokio::io::copy_bidirectional(&mut tokio::io::join(asker.reader, asker.writer), &mut agent).await.map(drop)
}

/// `sshd` keeps the socket of a link that has died, and nothing answers on it. The last is taken unasked.
async fn choose(sockets: &[PathBuf]) -> Option<&PathBuf> {
    let (last, others) = sockets.split_last()?;
    for socket in others {
        if let Ok(Ok(_)) = tokio::time::timeout(ANSWER_PATIENCE, ask_for_keys(socket)).await {
            return Some(socket);
        }
    }
    Some(last)
}

async fn ask_for_keys(socket: &Path) -> io::Result<u8> {
    let mut agent = UnixStream::connect(socket).await?;
    agent.write_all(&LIST_KEYS).await?;
    agent.read_u8().await
}
