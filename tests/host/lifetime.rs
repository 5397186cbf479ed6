//! How the host starts, what it outlives, and when it ends.

use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use super::*;

#[test]
fn a_turn_outlives_its_client_and_a_hang_up_and_stop_saves_the_next() {
    let mut lab = lab();
    assert_eq!(run(&lab, "status"), (false, format!("No host runs for {}.\n", lab.data.display())));
    assert_eq!(run(&lab, "stop"), (true, "No host runs.\n".into()));
    let thread = lab.thread_with(json!({"title": "Long job"}));
    let first = hello(lab.serve());
    hold(&mut lab, &thread);
    assert_says(run(&lab, "status").1, &[env!("CARGO_PKG_VERSION"), "Clients: 1", "Working threads: 1", "Long job"]);

    lab.crash();
    kill_process(host_process(&lab), Signal::HUP).unwrap();
    wait_until("the client to be gone", || run(&lab, "status").1.contains("Clients: 0"));
    wait_until("its items so far", || lab.turns(&thread)[0]["items"].to_string().contains("begun"));
    lab.sh("touch go");
    wait_for_turn(&mut lab, &thread, "completed");
    assert_eq!(hello(lab.serve()), first);

    lab.sh("rm go");
    hold(&mut lab, &thread);
    assert_eq!(run(&lab, "stop"), (true, "The host has stopped.\n".into()));
    lab.notification("host/stopping", |_| true);
    assert!(!run(&lab, "status").0);
    lab.crash();
    let stopped = lab.turns(&thread).pop().unwrap();
    assert_eq!((&stopped["status"], &stopped["hasCheckpoint"]), (&json!("stopped"), &json!(true)));
    let second = hello(lab.serve());
    assert!(second["hostId"] == first["hostId"] && second["runId"] != first["runId"]);
}

#[test]
fn clients_that_start_at_once_get_one_private_host_under_a_long_path_and_after_a_crash() {
    let mut lab = lab();
    let data = lab.root.join("a long näme ".repeat(15)).join("data");
    lab.env.insert("RESPOOL_HOME".into(), data.clone().into());
    let mut runs = Vec::new();
    for _ in 0..2 {
        let mut clients: Vec<_> = (0..4).map(|_| lab.attach()).collect();
        let mut ids: Vec<_> = clients.iter_mut().map(|client| hello(client)["runId"].take()).collect();
        ids.dedup();
        runs.extend(ids);
        kill_host(&lab, Signal::KILL);
        let mode = |path: &str| fs::metadata(data.join(path)).unwrap().permissions().mode() & 0o777;
        assert_eq!([mode(""), mode("host"), mode("host/socket")], [0o700, 0o700, 0o600]);
        assert!(!run(&lab, "status").0);
    }
    assert!(runs.len() == 2 && runs[0] != runs[1], "{runs:?}");
}

#[test]
fn attach_answers_what_was_asked_before_its_input_ended() {
    let lab = lab();
    let call = r#"{"jsonrpc":"2.0","id":7,"method":"thread/list"}"#;
    let answer = lab.sh(&format!("printf %s '{call}' | '{}' attach", lab.host_binary().display()));
    assert_eq!(answer.parse::<Value>().unwrap(), json!({"jsonrpc": "2.0", "id": 7, "result": {"threads": []}}));
    assert!(run(&lab, "status").0);
}

#[test]
fn attach_fails_if_the_host_ends_before_it_has_answered() {
    let mut lab = lab();
    lab.sh("git init -q; echo 1 >a; printf '#!/bin/sh\\ntouch ../begun; sleep 300' >.git/hooks/pre-commit; chmod +x .git/hooks/*");
    let params = json!({"threadId": lab.thread(), "paths": ["a"], "message": "one"});
    let calls = lab.root.join("calls");
    fs::write(&calls, json!({"jsonrpc": "2.0", "id": 1, "method": "changes/commit", "params": params}).to_string())
        .unwrap();
    let attach = lab.host("attach").stdin(fs::File::open(calls).unwrap()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("the hook", || lab.root.join("begun").exists());
    kill_host(&lab, Signal::KILL);
    let ended = attach.wait_with_output().unwrap();
    assert!(!ended.status.success());
    assert_says(String::from_utf8(ended.stderr).unwrap(), &["the host has ended"]);
}

#[test]
fn it_holds_nothing_that_its_starter_was_handed() {
    let lab = lab();
    let attach = format!("{:?} attach </dev/null", lab.host_binary());
    assert_eq!(lab.sh(&format!("{{ flock ../held {attach} 9>&1; }} | cat; flock -n ../held echo free")), "free");
    assert!(run(&lab, "status").0);
}

#[test]
fn it_puts_its_socket_back_and_stops_if_its_data_directory_is_taken_away() {
    let mut lab = lab();
    lab.env.insert("RESPOOL_HOST_IDLE_SECONDS".into(), "20".into());
    let thread = lab.thread();
    let first = host_process(&lab);
    lab.sh("rm ../data/host/socket");
    respool_test_support::wait_for_socket(&lab.data.join("host/socket"));
    assert_eq!(host_process(&lab), first);

    lab.sh("mv ../data ../moved");
    let mut newer = lab.attach();
    let second = hello(&mut newer);
    wait_until("the first to end", || lab.sh("flock -n ../moved/lock echo free || true") == "free");
    assert_eq!(hello(&mut lab.attach()), second);
    lab.crash();
    assert_eq!(lab.refusal("thread/read", json!({"threadId": thread})).code, "notFound");
}

#[test]
fn it_ends_by_itself_but_not_under_a_client_a_turn_or_background_work() {
    // A host that has nothing to keep it shows that the time has passed.
    let wait_out_the_limit = || {
        let mut other = lab();
        other.env.insert("RESPOOL_HOST_IDLE_SECONDS".into(), "2".into());
        other.thread();
        other.quit();
        wait_until("the unused host to end", || !run(&other, "status").0);
    };
    let mut lab = lab();
    lab.env.insert("RESPOOL_HOST_IDLE_SECONDS".into(), "1".into());
    let thread = lab.thread();
    let host = host_process(&lab);
    wait_out_the_limit();
    lab.start(&thread, &format!("{HELD}; (until test -e end; do sleep 0.05; done) >/dev/null 2>&1 &"));
    lab.quit();
    wait_out_the_limit();
    lab.sh("touch go");
    wait_out_the_limit();
    assert_eq!(host_process(&lab), host);

    lab.sh("touch end");
    wait_until("the host to end", || !run(&lab, "status").0);
    assert_eq!(lab.turns(&thread)[0]["status"], "completed");
}

#[test]
fn serve_is_refused_by_a_host_in_use_and_an_idle_one_gives_way() {
    let mut lab = lab();
    let thread = lab.thread_with(json!({"title": "Busy"}));
    let refusal = |lab: &Lab| {
        let output = lab.respool().arg("serve").stdin(Stdio::null()).output().unwrap();
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert_says(refusal(&lab), &["another Respool is already using", "client is attached"]);
    hold(&mut lab, &thread);
    lab.quit();
    assert_says(refusal(&lab), &["another Respool is already using", "“Busy” is working", "respool-host stop"]);
    lab.sh("touch go");
    wait_until("the turn to end", || run(&lab, "status").1.contains("Working threads: 0"));

    let mut serve = Serve::start(lab.host("serve"));
    assert_eq!(serve.call("thread/read", json!({"threadId": thread})).unwrap()["turns"][0]["status"], "completed");
    assert_eq!(serve.call("host/hello", json!({})).unwrap_err().code, "unknownMethod");
    assert!(!run(&lab, "status").0);
    let (attached, said) = run(&lab, "attach");
    assert!(!attached && said.contains("another Respool is already using"), "{said}");
}

#[test]
fn replacing_the_programs_under_a_running_host_loses_nothing() {
    let mut rig = crate::rig(respool_test_support::Cli::Claude);
    let (built, installed) = (rig.host_binary(), rig.root.join("installed"));
    let install = format!(
        "mkdir -p {installed:?}; cp {built:?} {installed:?}/new; mv {installed:?}/new {installed:?}/respool-host"
    );
    rig.sh(&install);
    rig.binary = installed.join("respool");
    rig.use_host();
    let thread = rig.thread();
    let turn = hold(&mut rig, &thread);

    rig.sh(&install);
    let restart = json!({"onlyIfIdle": true, "restart": true});
    assert_eq!(rig.attach().call("host/stop", restart.clone()).unwrap_err().code, "hostBusy");
    // Its tools are a program that the agent starts, from the file that was replaced.
    let agent = rig.agent_thread("full");
    rig.turn(
        &agent,
        r#"one
CALL slate_write {"blocks": [{"id": "n", "type": "markdown", "text": "hi"}]}"#,
    );
    assert_eq!(rig.call("slate/read", json!({"threadId": agent}))["blocks"][0]["text"], "hi");
    rig.sh("touch go");
    assert_eq!(rig.finish(&turn), "completed");

    let before = hello(rig.serve());
    wait_until("the host to stop", || rig.try_call("host/stop", restart.clone()).is_ok());
    rig.crash();
    assert_ne!(hello(rig.serve())["runId"], before["runId"]);
    assert_eq!(rig.turns(&thread)[0]["hasCheckpoint"], true);
}
