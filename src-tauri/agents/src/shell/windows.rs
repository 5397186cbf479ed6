//! The shell and its pipe on Windows.

use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, io};

use tokio::io::AsyncReadExt;
pub use tokio::net::windows::named_pipe::NamedPipeServer as Reader;
use tokio::net::windows::named_pipe::ServerOptions;

const PIPE_BYTES: u32 = 64 * 1024;
const READING_TIME: Duration = Duration::from_millis(200);

/// The bash of Git for Windows. The one on the PATH is usually WSL's, whose processes Respool could not see.
pub fn find_shell() -> io::Result<PathBuf> {
    let git = which::which_global("git").ok();
    let around_git = git.iter().flat_map(|git| git.ancestors().skip(2).take(2)).map(PathBuf::from);
    let usual = [("ProgramFiles", "Git"), ("LOCALAPPDATA", r"Programs\Git")];
    let usual = usual.into_iter().filter_map(|(variable, git)| Some(PathBuf::from(env::var_os(variable)?).join(git)));
    let bash = around_git.chain(usual).map(|git| git.join(r"bin\bash.exe")).find(|bash| bash.is_file());
    bash.ok_or_else(|| io::Error::other("it needs the bash that comes with Git for Windows, which was not found"))
}

/// A named one, since an anonymous pipe can be read only by a thread that blocks. This blocks.
pub fn pipe() -> io::Result<(Reader, File)> {
    let name = format!(r"\\.\pipe\respool-{}", uuid::Uuid::new_v4().simple());
    let mut options = ServerOptions::new();
    options.first_pipe_instance(true).max_instances(1).access_outbound(false).in_buffer_size(PIPE_BYTES);
    let reader = options.create(&name)?;
    let writer = File::options().write(true).open(&name)?;
    tokio::runtime::Handle::current().block_on(reader.connect())?;
    Ok((reader, writer))
}

/// What is in the pipe now. It cannot be asked how much that is, so it is read for a short while.
pub async fn read_waiting(reader: &mut Reader) -> Vec<u8> {
    let mut rest = Vec::new();
    let _ = tokio::time::timeout(READING_TIME, reader.take(2 * u64::from(PIPE_BYTES)).read_to_end(&mut rest)).await;
    rest
}
