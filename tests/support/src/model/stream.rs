//! Server-sent events. Written by hand, since a `tiny_http::Response` would be buffered.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::Value;
use tiny_http::Request;

use super::script::Manner;
use crate::PATIENCE;

/// For each word of `STREAM`, which is a kilobyte.
const PACE: Duration = Duration::from_millis(5);

pub struct Stream {
    writer: Box<dyn Write + Send>,
    pub manner: Manner,
}

impl Stream {
    pub fn begin(request: Request, manner: Manner) -> io::Result<Self> {
        let more: String = manner.headers.iter().flat_map(|header| [header, "\r\n"]).collect();
        let mut stream = Self { writer: request.into_writer(), manner };
        let headers = "Content-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\nConnection: close";
        write!(stream.writer, "HTTP/1.1 200 OK\r\n{more}{headers}\r\n\r\n")?;
        Ok(stream)
    }

    pub fn event(&mut self, kind: &str, mut event: Value) -> io::Result<()> {
        event["type"] = kind.into();
        self.chunk(&format!("event: {kind}\ndata: {event}\n\n"))
    }

    pub fn data(&mut self, data: impl std::fmt::Display) -> io::Result<()> {
        self.chunk(&format!("data: {data}\n\n"))
    }

    /// Lasts until the agent hangs up.
    pub fn hang(mut self) -> io::Result<()> {
        (0..PATIENCE.as_secs()).try_for_each(|_| {
            std::thread::sleep(Duration::from_secs(1));
            self.chunk(": waiting\n\n")
        })
    }

    pub fn end(mut self) -> io::Result<()> {
        self.chunk("")
    }

    fn chunk(&mut self, text: &str) -> io::Result<()> {
        if self.manner.is_paced {
            std::thread::sleep(PACE);
        }
        write!(self.writer, "{:x}\r\n{text}\r\n", text.len())?;
        self.writer.flush()
    }
}
