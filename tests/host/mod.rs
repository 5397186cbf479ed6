//! The background host, through `respool-host` and through a real `ssh` and `sshd`.

#![cfg(target_os = "linux")]

mod clients;
mod environment;
mod far;
mod installing;
mod lifetime;
mod links;
mod logins;
mod prompts;
mod terminals;

use std::fs;

use respool_test_support::{Lab, Serve, Server, wait_for, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use self::far::{Far, NAME, Pair};

/// A turn that goes on until the project has the file `go`, and then notes that it ran.
const HELD: &str = "echo begun; touch ../begun; until test -e go; do sleep 0.02; done; echo ran >>runs";

/// A lab whose calls go to the host.
fn lab() -> Lab {
    let mut lab = crate::lab();
    lab.use_host();
    lab
}

/// Starts [`HELD`], and returns its turn once it runs.
fn hold(lab: &mut Lab, thread: &str) -> String {
    let turn = lab.start(thread, HELD);
    wait_until("the turn to run", || fs::remove_file(lab.root.join("begun")).is_ok());
    turn
}

/// Whether it succeeded, and all that it printed.
fn run(lab: &Lab, command: &str) -> (bool, String) {
    let output = lab.host(command).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn host_process(lab: &Lab) -> Pid {
    let (_, status) = run(lab, "status");
    Pid::from_raw(status.lines().find_map(|line| line.strip_prefix("Process: ")).expect(&status).parse().unwrap())
        .unwrap()
}

fn kill_host(lab: &Lab, signal: Signal) {
    let host = host_process(lab);
    kill_process(host, signal).unwrap();
    let open_files = || fs::read_dir(format!("/proc/{}/fd", host.as_raw_nonzero())).map_or(0, Iterator::count);
    wait_until("the host to end", || open_files() == 0);
}

fn hello(client: &mut Serve) -> Value {
    client.call("host/hello", json!({})).unwrap()
}

#[track_caller]
fn wait_for_turn(lab: &mut Lab, thread: &str, status: &str) -> Value {
    wait_for(status, || lab.turns(thread).pop().filter(|turn| turn["status"] == status))
}

#[track_caller]
fn assert_says(text: impl ToString, words: &[&str]) {
    let text = text.to_string();
    assert!(words.iter().all(|word| text.contains(word)), "{text:?} does not say all of {words:?}");
}
