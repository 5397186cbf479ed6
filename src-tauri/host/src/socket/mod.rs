//! A connection between one user's processes, which no other user can open.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use tokio::io::{AsyncRead, AsyncWrite, BufReader};

#[cfg(unix)]
pub use self::unix::{Listener, connect};
#[cfg(windows)]
pub use self::windows::{Listener, connect};

const BUFFER_BYTES: usize = 64 << 10;

pub type Reader = BufReader<Box<dyn AsyncRead + Send + Unpin>>;
pub type Writer = Box<dyn AsyncWrite + Send + Unpin>;

pub struct Stream {
    pub reader: Reader,
    pub writer: Writer,
    /// The process at the other end, where the system tells.
    pub peer: Option<i32>,
}

impl Stream {
    pub fn new(
        (reader, writer): (impl AsyncRead + Send + Unpin + 'static, impl AsyncWrite + Send + Unpin + 'static),
    ) -> Self {
        Self { reader: BufReader::with_capacity(BUFFER_BYTES, Box::new(reader)), writer: Box::new(writer), peer: None }
    }
}
