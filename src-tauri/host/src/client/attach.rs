//! `respool-host attach`.

use std::io;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use super::start::reach;
use crate::place::Programs;
use crate::program::{Outcome, run_briefly};
use crate::rpc;
use crate::socket::{Reader, Stream, Writer};

/// With a line break first, in case the input ended within a line.
const DETACH: &[u8] = b"\n{\"jsonrpc\":\"2.0\",\"method\":\"host/detach\"}\n";
const DETACHED_BYTES: usize = 100;
const INPUT_BUFFER_BYTES: usize = 64 << 10;

/// Succeeds only if every call that was made before the end of the input has been answered, or nobody reads any more.
pub fn attach() -> Outcome {
    let (programs, data) = (Programs::of_this_process()?, respool_engine::data_directory()?);
    run_briefly(async {
        let Stream { reader, mut writer, .. } = reach(&programs, &data).await?;
        tokio::select! {
            Err(error) = pass_calls(&mut writer) => Err(format!("could not read the input ({error})").into()),
            passed = pass_answers(reader) => match passed {
                Ok(true) => Ok(()),
                Ok(false) => Err("the host has ended, or has dropped this client for not reading; attach again".into()),
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
                Err(error) => Err(format!("could not write the output ({error})").into()),
            },
        }
    })
}

/// If the host has gone, reading from it says so, after what it still had to say.
async fn pass_calls(host: &mut Writer) -> io::Result<()> {
    let mut input = BufReader::with_capacity(INPUT_BUFFER_BYTES, tokio::io::stdin());
    loop {
        let bytes = input.fill_buf().await?;
        let length = bytes.len();
        if host.write_all(if length == 0 { DETACH } else { bytes }).await.is_err() || length == 0 {
            return Ok(());
        }
        input.consume(length);
    }
}

/// Returns whether the host has said that it answered everything. An error is the output's.
async fn pass_answers(mut host: Reader) -> io::Result<bool> {
    let mut output = tokio::io::stdout();
    loop {
        let mut line = Vec::new();
        if host.read_until(b'\n', &mut line).await.is_err() || !line.ends_with(b"\n") {
            return Ok(false);
        }
        let is_last = |message: Value| message["method"] == rpc::DETACHED;
        if line.len() < DETACHED_BYTES && serde_json::from_slice(&line).is_ok_and(is_last) {
            return Ok(true);
        }
        output.write_all(&line).await?;
        output.flush().await?;
    }
}
