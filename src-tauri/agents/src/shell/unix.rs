//! The shell and its pipe on Linux and macOS.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;

use tokio::io::AsyncReadExt;
pub use tokio::net::unix::pipe::Receiver as Reader;

pub fn find_shell() -> io::Result<PathBuf> {
    Ok(which::which_global("bash").or_else(|_| which::which_global("/bin/bash")).unwrap_or_else(|_| "/bin/sh".into()))
}

pub fn pipe() -> io::Result<(Reader, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((Reader::from_owned_fd(reader.into())?, OwnedFd::from(writer).into()))
}

/// What is in the pipe now, however much more is being written.
pub async fn read_waiting(reader: &mut Reader) -> Vec<u8> {
    let waiting = rustix::io::ioctl_fionread(&*reader).unwrap_or_default();
    let mut rest = Vec::new();
    let _ = reader.take(waiting).read_to_end(&mut rest).await;
    rest
}
