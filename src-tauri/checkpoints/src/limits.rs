//! The limits that a caller sets for one capture or restore, and the way to cancel it.

use std::fmt;
use std::io::{self, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use crate::error::{Error, Result};

/// How often work that is waiting asks whether it has been cancelled.
const POLL: Duration = Duration::from_millis(10);

#[derive(Clone, Debug)]
pub struct Limits {
    pub max_file_bytes: u64,
    pub max_files: u64,
    /// A capture that would leave less than this free on the store's disk is not taken.
    pub reserve_bytes: u64,
    pub cancel: Cancel,
    /// Whether to write nothing to the store. The checkpoint that results lasts only while it is held.
    pub preview: bool,
}

/// Ends work early, with [`Error::Cancelled`]. The default never does.
#[derive(Clone, Default)]
pub struct Cancel(Option<Arc<dyn Fn() -> bool + Send + Sync>>);

impl Cancel {
    /// `is_cancelled` is asked for every file and from several threads, so it must be quick.
    pub fn when(is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(is_cancelled)))
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.0.as_ref().is_some_and(|is_cancelled| is_cancelled()) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Repeats `attempt`, which may wait for as long as it is told, until it succeeds.
    pub(crate) fn wait_for<T>(&self, mut attempt: impl FnMut(Duration) -> Option<T>) -> Result<T> {
        loop {
            self.check()?;
            if let Some(done) = attempt(POLL) {
                return Ok(done);
            }
        }
    }

    /// Has a long copy from or to `stream` fail soon after a cancel.
    pub(crate) fn interrupting<Stream>(&self, stream: Stream) -> Interruptible<'_, Stream> {
        Interruptible { cancel: self, stream }
    }
}

impl fmt::Debug for Cancel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Cancel").finish_non_exhaustive()
    }
}

/// Its error is one that [`crate::error::is_cancellation`] knows.
pub(crate) struct Interruptible<'a, Stream> {
    cancel: &'a Cancel,
    stream: Stream,
}

impl<Stream: Read> Read for Interruptible<'_, Stream> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.cancel.check().map_err(io::Error::other)?;
        self.stream.read(buffer)
    }
}

impl<Stream: Write> Write for Interruptible<'_, Stream> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.cancel.check().map_err(io::Error::other)?;
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
