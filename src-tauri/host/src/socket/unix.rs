use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tokio::net::{UnixListener, UnixStream};

use super::Stream;
use crate::program::off_the_runtime;

/// A socket's address holds 104 bytes on macOS and 108 on Linux.
const LONGEST_ADDRESS: usize = 100;

/// Removes its socket when dropped.
pub struct Listener {
    listener: UnixListener,
    address: Address,
    /// The socket's device and inode.
    identity: (u64, u64),
}

/// A path to a socket that is short enough to use, for as long as this is kept.
struct Address {
    path: PathBuf,
    _shortcut: Option<TempDir>,
}

impl Address {
    fn of(path: PathBuf) -> io::Result<Self> {
        let parts = path.parent().zip(path.file_name()).filter(|_| path.as_os_str().len() > LONGEST_ADDRESS);
        let Some((folder, name)) = parts else { return Ok(Self { path, _shortcut: None }) };
        // Not in TMPDIR, which may be as long.
        let shortcut = tempfile::Builder::new()
            .prefix("respool-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in("/tmp")?;
        let link = shortcut.path().join("to");
        symlink(folder, &link)?;
        Ok(Self { path: link.join(name), _shortcut: Some(shortcut) })
    }
}

impl Listener {
    /// Replaces what a crash left at `path`, so the caller must be the only one to use it.
    pub async fn bind(path: PathBuf) -> io::Result<Self> {
        off_the_runtime(move || {
            let _ = fs::remove_file(&path);
            let address = Address::of(path)?;
            let listener = UnixListener::bind(&address.path)?;
            fs::set_permissions(&address.path, Permissions::from_mode(0o600))?;
            Ok(Self { identity: identity(&address.path)?, listener, address })
        })
        .await
    }

    /// For a program that knows nothing of long paths.
    pub fn short_path(&self) -> &Path {
        &self.address.path
    }

    /// False once the socket has been removed, or another has taken its place.
    pub fn is_in_place(&self) -> bool {
        identity(&self.address.path).is_ok_and(|found| found == self.identity)
    }

    pub async fn accept(&self) -> io::Result<Stream> {
        loop {
            match of_this_user(self.listener.accept().await?.0) {
                Ok(stream) => return Ok(stream),
                Err(error) => tracing::warn!("a client was turned away: {error}"),
            }
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if self.is_in_place() {
            let _ = fs::remove_file(&self.address.path);
        }
    }
}

fn identity(path: &Path) -> io::Result<(u64, u64)> {
    fs::symlink_metadata(path).map(|found| (found.dev(), found.ino()))
}

pub async fn connect(path: PathBuf) -> io::Result<Stream> {
    let address = off_the_runtime(move || Address::of(path)).await?;
    of_this_user(UnixStream::connect(&address.path).await?)
}

fn of_this_user(stream: UnixStream) -> io::Result<Stream> {
    let peer = stream.peer_cred()?;
    if peer.uid() != rustix::process::geteuid().as_raw() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "another user is at the other end of the socket"));
    }
    Ok(Stream { peer: peer.pid(), ..Stream::new(stream.into_split()) })
}
