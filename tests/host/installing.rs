//! A computer with no `respool-host`, with one of another version, or with a full disk.

use respool_host::link::{HostAge, Link};

use super::*;

fn accept_copy(far: &Far) {
    let offer = far.wait(|computer| if let Link::Missing { message } = computer.link { Some(message) } else { None });
    assert_says(offer, &["box has no respool-host", "~/.local/bin"]);
    far.link.install();
}

/// Puts a program there that has these lines for a script.
fn add_program(there: &Lab, name: &str, script: &str) {
    there.sh(&format!("mkdir -p ~/.local/bin; cd ~/.local/bin; rm -f {name}; cat >{name} <<'END'\n#!/bin/sh\n{script}\nEND\nchmod +x {name}"));
}

/// Makes the `respool-host` there pass for this version.
fn pretend_version(there: &Lab, version: &str) {
    let (real, own) = (there.host_binary(), env!("CARGO_PKG_VERSION"));
    let rewrite = format!(r#"sed -u 's/host {own}$/host {version}/; s/"version":"{own}"/"version":"{version}"/'"#);
    add_program(there, "respool-host", &format!("{real:?} \"$@\" | {rewrite}"));
}

fn age_and_notice(far: &Far) -> (HostAge, String) {
    far.wait(|computer| match computer.link {
        Link::Connected { age, notice, .. } => Some((age, notice.unwrap_or_default())),
        _ => None,
    })
}

/// Runs each login with a tmpfs of 1 MB on `folder`, full if so wished.
fn log_in_with_small_disk(pair: &Pair, folder: &std::path::Path, fill: bool) {
    let fill = if fill { format!("&& ! cat /dev/zero >{folder:?}/filler 2>/dev/null") } else { String::new() };
    let mount = format!("mkdir -p {folder:?} && mount -t tmpfs -o size=1m tmpfs {folder:?} {fill}");
    pair.server.log_in_through(&pair.there, &respool_test_support::after_mounting(&mount));
}

#[test]
fn it_is_copied_only_when_accepted_in_one_login_and_a_broken_copy_leaves_nothing() {
    let pair = Pair::without_host();
    let (far, bin) = (pair.link(), pair.there.home.join(".local/bin"));
    pair.server.relay.set_round_trip(std::time::Duration::from_millis(300));
    far.wait(|computer| matches!(computer.link, Link::Missing { .. }).then_some(()));
    assert!(!bin.exists());
    accept_copy(&far);
    far.wait(|computer| {
        matches!(computer.link, Link::Copying { sent, total } if sent > 4_000_000 && sent < total).then_some(())
    });
    pair.server.relay.cut();
    far.down(true);
    wait_until("the part to be removed", || fs::read_dir(&bin).is_ok_and(|left| left.count() == 0));

    pair.server.relay.set_round_trip(std::time::Duration::ZERO);
    pair.server.relay.mend();
    accept_copy(&far);
    far.connected();
    assert_eq!(pair.server.relay.connections(), 2);
    assert!(fs::read(bin.join("respool-host")).unwrap() == fs::read(pair.here.host_binary()).unwrap());
    assert_eq!(far.run(&far.thread(&pair.there), "echo there"), "there");
}

#[test]
fn where_no_copy_can_run_the_command_is_given() {
    let mut pair = Pair::without_host();
    let expect_command = |far: Far, why: &str| {
        let problem = far.down(false);
        assert_says(problem.message, &["box needs respool-host", why]);
        assert_says(problem.command.unwrap(), &["cargo install", "--root ~/.local", "respool-host"]);
    };

    // This one runs only on this computer, as one that needs a newer C library would.
    let installed = pair.here.root.join("installed");
    pair.here.binary = installed.join("respool");
    expect_command(pair.link(), "has none to copy");
    let version = env!("CARGO_PKG_VERSION");
    pair.here.sh(&format!(
        "mkdir {installed:?}; cd {installed:?}; printf '#!/bin/sh\\ntest -z \"$RESPOOL_HOME\" && echo respool-host {version}' >respool-host
         chmod +x respool-host"
    ));
    let far = pair.link();
    accept_copy(&far);
    expect_command(far, "does not run there");
    assert_eq!(pair.there.sh("ls -A ~/.local/bin"), "");

    add_program(&pair.there, "uname", "echo FreeBSD riscv64");
    pair.there.sh("echo 'PATH=~/.local/bin:$PATH' >~/.bashrc");
    expect_command(pair.link(), "FreeBSD riscv64");
}

#[test]
fn a_full_disk_there_is_named_for_the_copy_and_for_the_host() {
    let pair = Pair::without_host();
    log_in_with_small_disk(&pair, &pair.there.home.join(".local"), false);
    let far = pair.link();
    accept_copy(&far);
    let problem = far.down(false);
    assert_says(problem.message, &["~/.local/bin on box", "free some space"]);
    assert_says(problem.details.unwrap(), &["No space left on device"]);

    log_in_with_small_disk(&pair, &pair.there.data, true);
    far.try_again();
    accept_copy(&far);
    assert_says(far.down(false).message, &["The host on box could not start", "No space left", "free some space"]);

    pair.server.log_in_through(&pair.there, "");
    far.try_again();
    far.connected();
}

#[test]
fn an_older_host_works_and_is_updated_but_never_while_anything_works() {
    let mut pair = Pair::new("");
    pretend_version(&pair.there, "99.0.0");
    let (age, notice) = age_and_notice(&pair.link());
    assert_eq!(age, HostAge::Newer);
    assert_says(notice, &["box", "99.0.0", "newer", "open a window of that version"]);

    pretend_version(&pair.there, "0.0.1");
    let far = pair.link();
    let (first, (age, notice)) = (far.connected(), age_and_notice(&far));
    assert_eq!(age, HostAge::Older);
    assert_says(notice, &["box", "0.0.1", "older", "restarted"]);
    let thread = pair.there.thread_with(json!({"title": "Busy"}));
    let turn = hold(&mut pair.there, &thread);
    assert_says(far.finish(far.link.update()).unwrap_err().message(), &["“Busy” is working"]);
    pair.there.sh("touch go");
    assert_eq!(pair.there.finish(&turn), "completed");

    far.finish(far.link.update()).unwrap();
    far.connected_after(first);
    assert_eq!(age_and_notice(&far), (HostAge::Same, String::new()));
    assert_eq!(far.call("thread/read", json!({"threadId": thread}))["turns"][0]["id"], turn);
}
