//! What a scratch folder needs of each system.

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

#[cfg(unix)]
mod unix {
    use std::ffi::OsString;
    use std::fs::Metadata;
    use std::io::{self, Write};
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::net::UnixStream;
    use std::path::{Path, PathBuf};
    use std::process::Command;

    /// Not /tmp, where Codex refuses to keep its helpers.
    pub fn temporary_folder() -> PathBuf {
        "/var/tmp".into()
    }

    pub fn bash() -> PathBuf {
        "/bin/bash".into()
    }

    pub fn variables(_home: &Path) -> Vec<(&'static str, OsString)> {
        vec![("SHELL", bash().into())]
    }

    /// File permissions bind it even if the tests run as root.
    pub fn bound_command(program: &Path) -> Command {
        if !rustix::process::geteuid().is_root() {
            return Command::new(program);
        }
        let mut command = Command::new("/usr/bin/setpriv");
        command.arg("--bounding-set=-dac_override,-dac_read_search").arg(program);
        command
    }

    /// Returns once it has ended.
    pub fn stop_host(data: &Path) {
        let Ok(mut host) = UnixStream::connect(data.join("host/socket")) else { return };
        let _ = host.set_read_timeout(Some(crate::PATIENCE));
        let _ = host.write_all(b"{\"jsonrpc\":\"2.0\",\"method\":\"host/stop\"}\n");
        let _ = io::copy(&mut host, &mut io::sink());
    }

    pub fn mode(metadata: &Metadata) -> u32 {
        metadata.mode()
    }

    /// The inode, which stands for the content of what cannot be read.
    pub fn identity_if_unreadable(metadata: &Metadata) -> Option<u64> {
        (metadata.mode() & 0o400 == 0).then(|| metadata.ino())
    }
}

#[cfg(windows)]
mod windows {
    use std::env;
    use std::ffi::OsString;
    use std::fs::Metadata;
    use std::path::{Path, PathBuf};
    use std::process::Command;

    pub fn temporary_folder() -> PathBuf {
        env::temp_dir()
    }

    pub fn bash() -> PathBuf {
        PathBuf::from(env::var_os("ProgramFiles").unwrap()).join(r"Git\bin\bash.exe")
    }

    pub fn variables(home: &Path) -> Vec<(&'static str, OsString)> {
        let needed = ["SystemRoot", "ProgramFiles", "PATHEXT", "TEMP", "TMP"];
        let inherited = needed.into_iter().filter_map(|name| Some((name, env::var_os(name)?)));
        inherited.chain([("USERPROFILE", home.into())]).collect()
    }

    pub fn bound_command(program: &Path) -> Command {
        Command::new(program)
    }

    /// No test there leaves one running.
    pub fn stop_host(_data: &Path) {}

    pub fn mode(metadata: &Metadata) -> u32 {
        u32::from(metadata.is_dir()) << 1 | u32::from(metadata.permissions().readonly())
    }

    pub fn identity_if_unreadable(_metadata: &Metadata) -> Option<u64> {
        None
    }
}
