//! A named pipe. Its name is random and kept in a private file, so that nobody else can take the name first.

use std::path::{Path, PathBuf};
use std::{fs, io};

use interprocess::os::windows::named_pipe::tokio::{DuplexPipeStream, PipeListener};
use interprocess::os::windows::named_pipe::{PipeListenerOptions, pipe_mode};
use interprocess::os::windows::security_descriptor::SecurityDescriptor;
use widestring::u16cstr;

use super::Stream;

/// Removes its file when dropped.
pub struct Listener {
    listener: PipeListener<pipe_mode::Bytes, pipe_mode::Bytes>,
    path: PathBuf,
}

impl Listener {
    pub async fn bind(path: PathBuf) -> io::Result<Self> {
        let name = format!(r"\\.\pipe\respool-{}", uuid::Uuid::new_v4());
        // Everything for its owner, and nothing for anyone else.
        let owner_only = SecurityDescriptor::deserialize(u16cstr!("D:P(A;;GA;;;OW)"))?;
        let listener = PipeListenerOptions::new()
            .path(Path::new(&name))
            .security_descriptor(Some(owner_only))
            .create_tokio_duplex::<pipe_mode::Bytes>()?;
        tokio::fs::write(&path, name).await?;
        Ok(Self { listener, path })
    }

    pub fn is_in_place(&self) -> bool {
        self.path.exists()
    }

    pub async fn accept(&self) -> io::Result<Stream> {
        Ok(Stream::new(self.listener.accept().await?.split()))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

pub async fn connect(path: PathBuf) -> io::Result<Stream> {
    let name = PathBuf::from(tokio::fs::read_to_string(path).await?);
    Ok(Stream::new(DuplexPipeStream::<pipe_mode::Bytes>::connect_by_path(name.as_path()).await?.split()))
}
