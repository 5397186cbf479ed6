//! File modes, which Windows does not have.

pub use platform::*;

#[cfg(unix)]
mod platform {
    use std::fs::{self, Metadata, Permissions};
    use std::io;
    use std::os::unix::fs::PermissionsExt;
    use std::path::Path;

    pub fn make_private(folder: &Path) -> io::Result<()> {
        let mode = fs::metadata(folder)?.permissions().mode();
        if mode & 0o077 == 0 { Ok(()) } else { fs::set_permissions(folder, Permissions::from_mode(mode & 0o700)) }
    }

    pub fn is_executable(file: &Metadata) -> Option<bool> {
        Some(file.permissions().mode() & 0o100 != 0)
    }
}

#[cfg(windows)]
mod platform {
    /// A folder in the user's profile inherits a list of access that is private already.
    pub fn make_private(_: &std::path::Path) -> std::io::Result<()> {
        Ok(())
    }

    pub fn is_executable(_: &std::fs::Metadata) -> Option<bool> {
        None
    }
}
