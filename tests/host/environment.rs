//! What agents on another computer run with.

use std::process::{Child, Stdio};

use super::*;

const TOOL: &str =
    "mkdir -p ~/nvm ~/.config/fish; printf '#!/bin/sh\\necho \"tool $TOKEN\"' >~/nvm/tool; chmod +x ~/nvm/tool";

#[test]
fn any_login_shell_works_however_it_prints_and_its_interactive_variables_reach_the_agents() {
    let noise = "printf 'hello {\"jsonrpc\" \\377'; echo 'Permission denied (not really)' >&2";
    let posix = "export TOKEN=secret PATH=~/nvm:$PATH";
    let fish = "if status is-interactive; set -gx TOKEN secret; set -gx PATH ~/nvm $PATH; end";
    for (shell, files) in [
        ("/bin/bash", vec![(".bashrc", format!("{noise}\n[[ $- = *i* ]] || return\nsleep 1; {posix}"))]),
        ("/usr/bin/zsh", vec![(".zshenv", noise.into()), (".zshrc", posix.into())]),
        ("/usr/bin/fish", vec![(".config/fish/config.fish", format!("{noise}\n{fish}"))]),
    ] {
        let mut pair = Pair::new("");
        pair.there.sh(TOOL);
        files.iter().for_each(|(file, text)| fs::write(pair.there.home.join(file), text).unwrap());
        fs::write(pair.server.folder.join("banner"), "Authorised users only\n").unwrap();
        pair.there.env.insert("SHELL".into(), shell.into());
        pair.server.log_in_through(&pair.there, "");
        let far = pair.link();
        far.connected();
        assert_eq!(far.run(&far.thread(&pair.there), "tool"), "tool secret", "{shell}");
    }
}

#[test]
fn an_interactive_start_up_file_that_hangs_is_survived_and_named() {
    let pair = Pair::new("");
    pair.there.sh(&format!("{TOOL}; echo 'export TOKEN=login PATH=~/nvm:$PATH' >~/.profile"));
    pair.there.sh("echo '[[ $- = *i* ]] && sleep 300' >~/.bashrc");
    let far = pair.link();
    far.connected();
    assert_eq!(far.run(&far.thread(&pair.there), "tool"), "tool login");
    assert_says(&far.call("environment/read", json!({}))["problem"], &["did not answer"]);
}

#[test]
fn what_the_shell_set_for_the_login_that_started_the_host_can_still_be_changed() {
    let pair = Pair::new("");
    pair.there.sh("echo 'export TOKEN=old' >~/.bashrc");
    let far = pair.link();
    far.connected();
    let thread = far.thread(&pair.there);
    assert_eq!(far.run(&thread, "echo $TOKEN"), "old");
    pair.there.sh("echo 'export TOKEN=new' >~/.bashrc");
    far.call("environment/read", json!({"refresh": true}));
    assert_eq!(far.run(&thread, "echo $TOKEN"), "new");
}

struct SshAgent(Child);

impl Drop for SshAgent {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_forwarded_ssh_agent_works_again_after_a_reconnection_for_what_was_started_before_it() {
    let mut pair = Pair::new("ForwardAgent yes");
    let socket = pair.here.root.join("agent");
    let _agent =
        SshAgent(pair.here.command("ssh-agent").arg("-Da").arg(&socket).stdout(Stdio::null()).spawn().unwrap());
    respool_test_support::wait_for_socket(&socket);
    pair.here.env.insert("SSH_AUTH_SOCK".into(), socket.into());
    // From here on only the agent has the key.
    let key = pair.here.sh("ssh-add -q ~/.ssh/box; rm ~/.ssh/box; ssh-add -l");
    // As users of tmux have it.
    pair.there.sh(
        "echo '[ $SSH_AUTH_SOCK = ~/agent ] || ln -sf $SSH_AUTH_SOCK ~/agent; export SSH_AUTH_SOCK=~/agent' >~/.bashrc",
    );
    let far = pair.link();
    let first = far.connected();
    let thread = far.thread(&pair.there);
    assert_eq!(far.run(&thread, ". ~/.bashrc; ssh-add -l"), key);
    // As a later client's is once its link has died.
    let silent = pair.there.root.join("silent");
    let _silent = std::os::unix::net::UnixListener::bind(&silent).unwrap();
    pair.there.call("host/hello", json!({"sshAgent": silent}));
    assert_eq!(far.run(&thread, "ssh-add -l"), key);

    far.call("turn/start", json!({"threadId": thread, "text": format!("{HELD}; ssh-add -l >keys")}));
    wait_until("the turn to run", || pair.there.root.join("begun").exists());
    pair.server.relay.cut();
    pair.server.relay.mend();
    far.connected_after(first);
    pair.there.sh("touch go");
    wait_for_turn(&mut pair.there, thread.as_str().unwrap(), "completed");
    assert_eq!(pair.there.text("keys"), Some(key));
}
