//! Brings what `ssh` asks to the window. `ssh` runs Respool as its `SSH_ASKPASS`, which passes the question on through
//! a socket that lasts for one login, and prints the answer.

use std::env;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use respool_engine::QuestionKind;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use super::state::SshQuestionKind;
use super::status::Status;
use crate::place::Place;
use crate::program::{Outcome, run_briefly};
use crate::socket::{self, Listener, Stream};

const SOCKET: &str = "RESPOOL_ASKPASS_SOCKET";

pub struct Askpass(Listener);

pub enum GivenUp {
    ByUser,
    /// `ssh` went that long without asking anything.
    Waiting,
}

impl Askpass {
    pub async fn offer_to(ssh: &mut Command, program: &Path, place: &Place) -> io::Result<Self> {
        let socket = place.file(&format!("ask-{:08x}", uuid::Uuid::new_v4().as_fields().0));
        ssh.env("SSH_ASKPASS", program).env("SSH_ASKPASS_REQUIRE", "force").env(SOCKET, &socket);
        let place = place.clone();
        crate::program::off_the_runtime(move || place.make()).await?;
        Listener::bind(socket).await.map(Self)
    }

    /// The user's own time does not count against `patience`.
    pub async fn relay(&self, status: &Status, patience: Duration) -> GivenUp {
        while let Ok(Ok(asker)) = tokio::time::timeout(patience, self.0.accept()).await {
            if let Ok(Some(given_up)) = relay_one(asker, status).await {
                return given_up;
            }
        }
        GivenUp::Waiting
    }
}

async fn relay_one(Stream { mut reader, mut writer, .. }: Stream, status: &Status) -> io::Result<Option<GivenUp>> {
    let mut line = String::new();
    reader.read_line(&mut line).await?;
    let (hint, text): (String, String) = serde_json::from_str(&line)?;
    let kind = match QuestionKind::of(&hint, &text) {
        QuestionKind::Notice => SshQuestionKind::Notice,
        QuestionKind::YesOrNo => SshQuestionKind::YesOrNo,
        QuestionKind::Secret | QuestionKind::Text => SshQuestionKind::Secret,
    };
    let answer = tokio::select! {
        answer = status.ask(kind, text.trim().replace('\r', "")) => answer,
        // It ends the asking program once it no longer needs an answer.
        _ = reader.read_u8() => return Ok(None),
    };
    let Some(answer) = answer else { return Ok(Some(GivenUp::ByUser)) };
    writer.write_all(format!("{}\n", json!(answer)).as_bytes()).await.map(|()| None)
}

/// Whether `ssh` has started this process to ask something.
pub fn is_askpass() -> bool {
    env::var_os(SOCKET).is_some()
}

/// The whole of such a process.
pub fn answer_ssh() -> Outcome {
    let text = env::args_os().nth(1).unwrap_or_default();
    let question = json!([env::var("SSH_ASKPASS_PROMPT").unwrap_or_default(), text.to_string_lossy()]);
    let answer: String = run_briefly(async {
        let mut window = socket::connect(env::var_os(SOCKET).unwrap_or_default().into()).await?;
        window.writer.write_all(format!("{question}\n").as_bytes()).await?;
        let answer = window.reader.lines().next_line().await?.ok_or("the window gave no answer")?;
        Ok(serde_json::from_str(&answer).map_err(|_| "the window's answer could not be read")?)
    })?;
    Ok(writeln!(io::stdout(), "{answer}")?)
}
