//! How agents reach their tools: each starts `respool mcp`, which joins its input and output to a port on loopback.
//!
//! A connection opens with a line that holds its thread's secret. After the answer to that, all is MCP.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::sync::{Arc, Weak};
use std::time::Duration;
use std::{env, io};

use parking_lot::Mutex;
use respool_agents::ToolServer;
use rmcp::ServiceExt;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use super::{Session, Tools};
use crate::model::ThreadId;

pub const PORT: &str = "RESPOOL_TOOLS_PORT";
pub const SECRET: &str = "RESPOOL_TOOLS_SECRET";
pub const WELCOME: &str = "welcome\n";
pub const GREETING_BYTES: u64 = 256;
pub const GREETING_TIMEOUT: Duration = Duration::from_secs(10);
/// After a failure to accept, such as for want of file descriptors.
const PAUSE: Duration = Duration::from_secs(1);

type Secrets = Arc<Mutex<HashMap<String, ThreadId>>>;

pub struct Server {
    tools: Weak<Tools>,
    /// Asked at the start, since an upgrade may replace the file.
    program: Option<String>,
    /// Opened when the first agent needs it.
    port: Mutex<Option<u16>>,
    secrets: Secrets,
}

impl Server {
    pub fn new(tools: &Arc<Tools>) -> Self {
        let program = env::current_exe().ok().and_then(|program| program.into_os_string().into_string().ok());
        Self { tools: Arc::downgrade(tools), program, port: Mutex::default(), secrets: Secrets::default() }
    }

    /// What the thread's agent is to start. Call it within the runtime.
    pub fn for_thread(&self, thread: &ThreadId) -> io::Result<ToolServer> {
        let program = self.program.clone().ok_or(io::ErrorKind::NotFound)?;
        let mut port = self.port.lock();
        let port = match *port {
            Some(port) => port,
            None => *port.insert(listen(self.tools.clone(), self.secrets.clone())?),
        };
        let secret = uuid::Uuid::new_v4().simple().to_string();
        self.secrets.lock().insert(secret.clone(), thread.clone());
        Ok(ToolServer {
            program,
            arguments: vec!["mcp".into()],
            env: [(PORT.into(), port.to_string()), (SECRET.into(), secret)].into(),
            tools: super::table().into_iter().map(|(tool, _)| tool.name.into()).collect(),
        })
    }
}

fn listen(tools: Weak<Tools>, secrets: Secrets) -> io::Result<u16> {
    let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    listener.set_nonblocking(true)?;
    let (port, listener) = (listener.local_addr()?.port(), TcpListener::from_std(listener)?);
    tokio::spawn(async move {
        loop {
            match (listener.accept().await, tools.upgrade()) {
                (Ok((stream, _)), Some(tools)) => drop(tokio::spawn(serve(tools, secrets.clone(), stream))),
                (Err(_), Some(_)) => tokio::time::sleep(PAUSE).await,
                (_, None) => return,
            }
        }
    });
    Ok(port)
}

async fn serve(tools: Arc<Tools>, secrets: Secrets, stream: TcpStream) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut stream = BufReader::new(stream);
    let secret = read_greeting(&mut stream).await?;
    let thread = secrets.lock().get(secret.trim_end()).cloned();
    let Some(thread) = thread else { return stream.write_all(b"that is no thread's secret\n").await };
    stream.write_all(WELCOME.as_bytes()).await?;
    let session = Session { tools, thread }.serve(tokio::io::split(stream)).await.map_err(io::Error::other)?;
    session.waiting().await.map(drop).map_err(io::Error::other)
}

async fn read_greeting(stream: &mut BufReader<TcpStream>) -> io::Result<String> {
    let mut line = String::new();
    tokio::time::timeout(GREETING_TIMEOUT, stream.take(GREETING_BYTES).read_line(&mut line)).await??;
    Ok(line)
}
