//! A real `sshd` on loopback, which makes a [`Scratch`] into another computer.

mod relay;

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs};

pub use self::relay::Relay;
use crate::{Scratch, wait_for};

pub struct Server {
    pub relay: Relay,
    /// Its keys, settings and log. `banner` there is shown before a login.
    pub folder: PathBuf,
    sshd: Child,
}

impl Server {
    /// A login gets the home and the variables that `there` has now, and runs its `SHELL`. It has no `respool-host`.
    pub fn start(there: &Scratch) -> Self {
        let folder = there.root.join("sshd");
        fs::create_dir(&folder).unwrap();
        there.sh("cd ../sshd; ssh-keygen -q -t ed25519 -N '' -f host_key; touch authorized_keys banner");
        // Run as root, it needs this folder, which its service would make.
        if rustix::process::geteuid().is_root() {
            fs::create_dir_all("/run/sshd").unwrap();
        }
        // Another test may take the port first.
        let (sshd, port) = (0..5).find_map(|_| listen(&folder)).unwrap_or_else(|| {
            panic!("sshd did not start:\n{}", fs::read_to_string(folder.join("log")).unwrap_or_default())
        });
        let server = Self { relay: Relay::start(port), folder, sshd };
        server.log_in_through(there, "");
        server
    }

    /// As [`Self::start`], with `program` as the `respool-host` in that home.
    pub fn with_host(there: &Scratch, program: &Path) -> Self {
        fs::create_dir_all(there.home.join(".local/bin")).unwrap();
        std::os::unix::fs::symlink(program, there.home.join(".local/bin/respool-host")).unwrap();
        Self::start(there)
    }

    /// From now on a login has the present variables of `there`, and its shell is run by `wrapper`, such as `unshare`.
    pub fn log_in_through(&self, there: &Scratch, wrapper: &str) {
        let quoted = |(name, value): (_, &std::ffi::OsString)| format!("'{name}={}'", value.display());
        let variables = there.env.iter().map(quoted).collect::<Vec<_>>().join(" ");
        let (home, shell) = (there.home.display(), there.env["SHELL"].display());
        let script = format!(
            "cd '{home}'\nexec env -i {variables} SSH_CLIENT=\"$SSH_CLIENT\" \
             ${{SSH_AUTH_SOCK:+SSH_AUTH_SOCK=\"$SSH_AUTH_SOCK\"}} {wrapper} '{shell}' -c \"$SSH_ORIGINAL_COMMAND\"\n"
        );
        fs::write(self.folder.join("login"), script).unwrap();
    }

    /// Lets `here` log in as `ssh NAME`, with the key `~/.ssh/NAME` and a known host key. `settings` are lines for that
    /// `Host`, and win over those that this gives.
    pub fn introduce(&self, here: &mut Scratch, name: &str, settings: &str) {
        let (bin, ssh) = (here.root.join("ssh-bin"), here.home.join(".ssh"));
        let (server, port, ssh_text) = (self.folder.display(), self.relay.port, ssh.display());
        if !bin.exists() {
            // `ssh` finds its settings by the account's home, whatever HOME says.
            here.sh(&format!(
                "mkdir -p ~/.ssh ../ssh-bin; touch ~/.ssh/config; cd ../ssh-bin
                 printf '#!/bin/sh\\nexec /usr/bin/ssh -F %s \"$@\"\\n' \"'{ssh_text}/config'\" > ssh; chmod +x ssh"
            ));
            let path = env::join_paths([bin].into_iter().chain(env::split_paths(&here.env["PATH"]))).unwrap();
            here.env.insert("PATH".into(), path);
        }
        here.sh(&format!(
            "cd ~/.ssh; ssh-keygen -q -t ed25519 -N '' -f {name}; cat {name}.pub >> '{server}/authorized_keys'
             echo \"{name} $(cat '{server}/host_key.pub')\" >> known_hosts"
        ));
        let host = format!(
            "Host {name}\n{settings}\nHostName 127.0.0.1\nPort {port}\nHostKeyAlias {name}\nIdentitiesOnly yes\n\
             IdentityFile \"{ssh_text}/{name}\"\nUserKnownHostsFile \"{ssh_text}/known_hosts\"\n\
             GlobalKnownHostsFile /dev/null\nUpdateHostKeys no\n"
        );
        fs::write(ssh.join("config"), fs::read_to_string(ssh.join("config")).unwrap() + &host).unwrap();
    }

    /// Puts it in the list of computers that a window on `here` starts with, as the only one.
    pub fn remember(here: &Scratch, name: &str) {
        fs::create_dir_all(&here.data).unwrap();
        fs::write(here.data.join("computers.json"), serde_json::json!({"computers": [{"name": name}]}).to_string())
            .unwrap();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.sshd.kill();
        let _ = self.sshd.wait();
    }
}

/// `None` if it could not.
fn listen(folder: &Path) -> Option<(Child, u16)> {
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap().port();
    let at = folder.display();
    // The account's own shell runs the forced command, and with this HOME it finds no start-up files.
    let settings = format!(
        "ListenAddress 127.0.0.1:{port}\nHostKey {at}/host_key\nAuthorizedKeysFile {at}/authorized_keys\n\
         Banner {at}/banner\nPidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication no\n\
         KbdInteractiveAuthentication no\nPermitUserRC no\nSetEnv HOME={at}\nForceCommand exec sh {at}/login\n"
    );
    fs::write(folder.join("config"), settings).unwrap();
    fs::write(folder.join("log"), "").unwrap();
    let mut sshd = Command::new("/usr/sbin/sshd");
    sshd.env_clear().arg("-D").arg("-f").arg(folder.join("config")).arg("-E").arg(folder.join("log"));
    let sshd = sshd.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let mut sshd = sshd.expect("there is no sshd; it comes in the package openssh-server");
    let listens = wait_for("sshd to listen", || {
        let listens = fs::read_to_string(folder.join("log")).unwrap().contains("Server listening");
        (listens || sshd.try_wait().unwrap().is_some()).then_some(listens)
    });
    listens.then_some((sshd, port))
}
