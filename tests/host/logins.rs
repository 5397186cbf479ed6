//! Logging in with the user's own `ssh` and settings, and each way that it fails.

use std::net::{Ipv4Addr, TcpListener};

use respool_host::link::{SshName, SshQuestionKind};

use super::*;

#[test]
fn settings_that_are_meant_for_a_terminal_do_no_harm() {
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = taken.local_addr().unwrap().port();
    let terminal = format!(
        "RemoteCommand tmux attach\nRequestTTY force\nLocalForward 127.0.0.1:{port} 127.0.0.1:{port}\n\
         ExitOnForwardFailure yes\nLogLevel DEBUG3\nPermitLocalCommand yes\nLocalCommand printf welcome"
    );
    for settings in [&terminal, "SessionType none\nStdinNull yes\nForkAfterAuthentication yes"] {
        let pair = Pair::new(settings);
        let far = pair.link();
        far.connected();
        assert_eq!(far.run(&far.thread(&pair.there), "echo héllo"), "héllo");
    }
}

#[test]
fn a_passphrase_for_a_jump_host_and_an_unknown_host_key_are_each_asked_once_and_not_kept() {
    let mut pair = Pair::new("ProxyJump gate");
    pair.server.introduce(&mut pair.here, "gate", "");
    pair.here.sh("cd ~/.ssh; ssh-keygen -q -p -N 'öpen sesame' -f gate; sed -i '/^box /d' known_hosts");
    let far = pair.link();

    let first = far.question_after(0);
    assert!(first.kind == SshQuestionKind::Secret && first.text.contains("passphrase"), "{first:?}");
    far.link.answer(first.id, Some("wrong".into()));
    let again = far.question_after(first.id);
    far.link.answer(first.id, None);
    far.link.answer(again.id, Some("öpen sesame".into()));
    let host_key = far.question_after(again.id);
    assert_eq!(host_key.kind, SshQuestionKind::YesOrNo);
    assert_says(
        &host_key.text,
        &[&pair.here.sh(&format!("ssh-keygen -lf {:?} | cut -d' ' -f2", pair.server.folder.join("host_key.pub")))],
    );
    far.link.answer(host_key.id, Some("yes".into()));
    far.connected();
    assert_eq!(pair.here.sh("grep -c '^box ' ~/.ssh/known_hosts; grep -rls sesame .. || true; ls ../data/host"), "1");

    pair.server.relay.cut();
    pair.server.relay.mend();
    far.link.answer(far.question_after(host_key.id).id, None);
    assert_says(far.down(false).message, &["cancelled"]);
    assert_eq!(far.link.watch().borrow().question, None);
}

#[test]
fn a_shared_connection_is_used_and_left_running_and_is_passed_by_once_it_is_dead() {
    let pair = Pair::new("ControlMaster auto\nControlPath master");
    let control = pair.here.root.join("master");
    pair.here.sh(&format!("sed -i 's|ControlPath master|ControlPath {}|' ~/.ssh/config", control.display()));
    let alone = pair.link();
    alone.connected();
    assert!(!control.exists(), "the user's next ssh would have depended on the window");
    drop(alone);

    let mut master = pair.here.command("ssh").args(["-N", NAME]).spawn().unwrap();
    wait_until("the shared connection", || control.exists());
    let far = pair.link();
    let first = far.connected();
    assert_eq!(pair.server.relay.connections(), 2);

    pair.server.relay.silence();
    let lost = far.try_call("thread/list", json!({})).unwrap_err();
    assert_eq!(lost.code(), "linkLost");
    far.connected_after(first);
    // The server has not heard that the first has ended, but a call in it could no longer run.
    assert_says(run(&pair.there, "status").1, &["Clients: 1"]);
    assert_eq!(master.try_wait().unwrap(), None);
    master.kill().and_then(|()| master.wait()).unwrap();
}

#[test]
fn each_refusal_gives_its_cause_and_the_way_out() {
    let mut pair = Pair::new("");
    for name in ["stranger", "changed", "broken", "unwelcome"] {
        pair.server.introduce(&mut pair.here, name, "");
    }
    pair.here.sh("cd ~/.ssh; rm stranger*; ssh-keygen -q -t ed25519 -N '' -f stranger
         sed -i '/^changed /d' known_hosts; echo \"changed $(cat stranger.pub)\" >>known_hosts");
    let problem = |name: &str, retries: bool| Far::new(&pair.here, name).down(retries);

    let unknown = problem("nowhere.invalid", true);
    assert_says(unknown.message, &["No computer named nowhere.invalid", "Check the name"]);
    let refused = problem("stranger", false);
    assert_says(refused.message, &["refused your key", "authorized_keys"]);
    assert_says(refused.details.unwrap(), &["Permission denied (publickey)"]);
    let changed = problem("changed", false);
    assert_says(changed.message, &["host key of changed has changed"]);
    assert_says(changed.details.unwrap(), &["REMOTE HOST IDENTIFICATION HAS CHANGED", "ssh-keygen -f"]);

    pair.server.log_in_through(&pair.there, "false");
    assert_says(problem("unwelcome", false).message, &["would not run a command"]);
    pair.server.relay.cut();
    assert_says(problem(NAME, true).message, &["could not connect to box"]);
    pair.here.sh("echo 'Colour blue' >>~/.ssh/config");
    assert_says(problem("broken", false).details.unwrap(), &["Bad configuration option: colour"]);
}

#[test]
fn a_name_is_never_an_option() {
    for name in ["", " ", "-oProxyCommand=x", "me@-x", "ssh://-x", "box -p 22", "box\nx"] {
        assert!(SshName::new(name).is_err(), "{name:?}");
    }
    for name in [" me@my-box ", "ssh://me@box:2222", "::1", "DOMAIN\\me@box"] {
        assert_eq!(SshName::new(name).unwrap().as_str(), name.trim());
    }
}

#[test]
fn a_second_name_for_the_same_host_is_refused() {
    let mut pair = Pair::new("");
    pair.server.introduce(&mut pair.here, "twin", "");
    let far = pair.link();
    far.connected();
    assert_says(far.beside("twin").down(false).message, &["twin leads to box"]);
}
