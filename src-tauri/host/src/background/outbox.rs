//! What waits to be written to one client, and the limits on it.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::Value;
use tokio::io::AsyncWriteExt;
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::deltas::Packer;
use crate::socket::Writer;

/// With more notifications waiting, a client is dropped. With more of anything, its next call is not read yet.
const BACKLOG_BYTES: usize = 8_000_000;
/// How long a client may read nothing while it is over that, as it may be for large answers.
const STALL: Duration = Duration::from_secs(30);
const HEARTBEAT: Duration = Duration::from_secs(5);

pub struct Outbox {
    lines: mpsc::UnboundedSender<Line>,
    /// Held until a line is queued, since deltas hold only in the order that they were made.
    packer: Mutex<Option<Packer>>,
    shared: Arc<Shared>,
}

pub struct Sender {
    lines: mpsc::UnboundedReceiver<Line>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    /// All that is not written yet.
    backlog: watch::Sender<usize>,
    /// The notifications whose writing has not begun.
    notification_bytes: AtomicUsize,
    overflowed: CancellationToken,
    wants_heartbeats: CancellationToken,
}

struct Line {
    text: String,
    is_notification: bool,
}

impl Outbox {
    pub fn new() -> (Self, Sender) {
        let ((lines, queued), shared) = (mpsc::unbounded_channel(), Arc::<Shared>::default());
        (Self { lines, packer: Mutex::default(), shared: shared.clone() }, Sender { lines: queued, shared })
    }

    pub fn send_deltas(&self) {
        self.packer.lock().get_or_insert_default();
    }

    pub fn send_heartbeats(&self) {
        self.shared.wants_heartbeats.cancel();
    }

    pub fn notify(&self, message: &Value) {
        if self.shared.notification_bytes.load(Ordering::SeqCst) > BACKLOG_BYTES {
            self.shared.overflowed.cancel();
        }
        // Nothing may follow one that was left out.
        if !self.shared.overflowed.is_cancelled() {
            self.queue(message.clone(), true);
        }
    }

    pub fn answer(&self, message: Value) {
        self.queue(message, false);
    }

    pub async fn has_room(&self) {
        self.backlog_is_down_to(BACKLOG_BYTES).await;
    }

    pub async fn is_written(&self) {
        self.backlog_is_down_to(0).await;
    }

    async fn backlog_is_down_to(&self, bytes: usize) {
        let _ = self.shared.backlog.subscribe().wait_for(|backlog| *backlog <= bytes).await;
    }

    fn queue(&self, mut message: Value, is_notification: bool) {
        let mut packer = self.packer.lock();
        packer.iter_mut().for_each(|packer| packer.pack(&mut message));
        let text = format!("{message}\n");
        self.shared.backlog.send_modify(|backlog| *backlog += text.len());
        if is_notification {
            self.shared.notification_bytes.fetch_add(text.len(), Ordering::SeqCst);
        }
        // If the client has gone, nobody is left to tell.
        let _ = self.lines.send(Line { text, is_notification });
    }
}

impl Sender {
    /// Returns if the client is to be dropped. One that has gone is not: what it sent before is still to be read.
    pub async fn run(mut self, mut writer: Writer) -> io::Result<()> {
        let overflowed = self.shared.overflowed.clone();
        overflowed.run_until_cancelled(self.write_lines(&mut writer)).await.unwrap_or_else(|| Err(stopped_reading()))
    }

    async fn write_lines(&mut self, writer: &mut Writer) -> io::Result<()> {
        loop {
            let heartbeat = async {
                self.shared.wants_heartbeats.cancelled().await;
                tokio::time::sleep(HEARTBEAT).await;
            };
            let line = tokio::select! {
                line = self.lines.recv() => line,
                () = heartbeat => {
                    self.write(writer, b"\n").await?;
                    continue;
                }
            };
            let Some(Line { text, is_notification }) = line else { return Ok(()) };
            if is_notification {
                self.shared.notification_bytes.fetch_sub(text.len(), Ordering::SeqCst);
            }
            self.write(writer, text.as_bytes()).await?;
            self.shared.backlog.send_modify(|backlog| *backlog -= text.len());
        }
    }

    async fn write(&self, writer: &mut Writer, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            match timeout(STALL, writer.write(bytes)).await {
                Ok(Ok(written @ 1..)) => bytes = &bytes[written..],
                Ok(_) => break,
                Err(_) if *self.shared.backlog.borrow() > BACKLOG_BYTES => return Err(stopped_reading()),
                Err(_) => {}
            }
        }
        Ok(())
    }
}

fn stopped_reading() -> io::Error {
    tracing::warn!("a client was dropped, since it had stopped reading");
    io::ErrorKind::TimedOut.into()
}
