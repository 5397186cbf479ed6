use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::process::{Child, Command};
use tokio::time::{Instant, MissedTickBehavior};

use super::native::{self, Reader};
use super::output::Output;
use crate::environment;
use crate::process::{Family, Group, blocking, private_file};

// The script arrives on stdin, since an argument's length is limited and a file's name would show in its errors.
const READ_IN_BASH: &str = "IFS= read -rd '' _respool_script";
const READ_IN_SH: &str = "_respool_script=$(cat)";
/// With TTIN and TTOU ignored, asking for a password on Respool's terminal fails instead of suspending the script.
const RUN: &str = "exec </dev/null; trap '' TTIN TTOU; eval \"$_respool_script\"";

/// How long output may lag behind the script's exit, as it does through `exec > >(tee log)`.
const LINGER: Duration = Duration::from_millis(50);
const REFRESH: Duration = Duration::from_secs(2);
const CHUNK: usize = 64 * 1024;

/// A running script.
pub struct Script {
    pub shell: Child,
    pub group: Arc<Group>,
    pub pipe: Pipe,
}

impl Script {
    pub async fn start(family: &Family, folder: &Path, text: String) -> io::Result<Self> {
        let folder = folder.to_owned();
        let (command, pipe) = blocking(move || Self::command(&folder, &text)).await?;
        let (shell, group) = family.spawn(command).await?;
        Ok(Self { shell, group, pipe })
    }

    /// This blocks.
    fn command(folder: &Path, text: &str) -> io::Result<(Command, Pipe)> {
        let program = native::find_shell()?;
        let name = program.file_stem().unwrap_or_default();
        let (options, read) = if name == "bash" { (&["--norc"][..], READ_IN_BASH) } else { (&[][..], READ_IN_SH) };
        let (reader, writer) = native::pipe()?;
        let pipe = Pipe { reader, buffer: vec![0; CHUNK] };
        let mut command = Command::new(&program);
        command
            .args(options)
            .args(["-c", &format!("{read}; {RUN}")])
            .arg(name)
            .current_dir(folder)
            .envs(&environment::current().added)
            .stdin(private_file(text.replace("\r\n", "\n").as_bytes())?)
            .stdout(writer.try_clone()?)
            .stderr(writer);
        Ok((command, pipe))
    }
}

/// The script's stdout and stderr.
pub struct Pipe {
    reader: Reader,
    buffer: Vec<u8>,
}

impl Pipe {
    /// Copies to `output` until `end` is ready.
    pub async fn copy_until<T>(&mut self, output: &mut Output, end: impl Future<Output = T>) -> T {
        tokio::pin!(end);
        tokio::select! {
            result = &mut end => result,
            () = self.copy(output) => end.await,
        }
    }

    /// Copies what the ended script wrote. What its jobs write later goes to `late`, so that they never block.
    pub async fn finish(mut self, mut output: Output, late: impl Fn(&[u8]) + Send + 'static) {
        if tokio::time::timeout(LINGER, self.copy(&mut output)).await.is_err() {
            // On a busy machine the time can pass with the script's last words still in the pipe.
            output.push(&native::read_waiting(&mut self.reader).await);
            late(&[]);
            tokio::spawn(async move {
                while let Ok(count @ 1..) = self.reader.read(&mut self.buffer).await {
                    late(&self.buffer[..count]);
                }
            });
        }
        output.finish();
    }

    async fn copy(&mut self, output: &mut Output) {
        let mut refresh = tokio::time::interval_at(Instant::now() + REFRESH, REFRESH);
        refresh.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                read = self.reader.read(&mut self.buffer) => match read {
                    Ok(count @ 1..) => output.push(&self.buffer[..count]),
                    _ => return,
                },
                _ = refresh.tick() => output.refresh(),
            }
        }
    }
}
