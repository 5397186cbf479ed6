//! Finding `claude` when Respool was started from a desktop launcher.

use std::fs;

use respool_test_support::wait_until;
use serde_json::{Value, json};

use super::rig::{Rig, rig, text};

/// A rig whose PATH has no `claude`, whatever this computer has installed.
fn bare_rig() -> Rig {
    let mut rig = rig();
    rig.sh("rm ../bin/claude; ln -s /usr/bin/git /bin/bash ../bin");
    let bin = rig.bin.display().to_string();
    rig.set("PATH", &bin);
    fs::write(rig.home.join(".bash_profile"), format!("PATH='{bin}'\n. ~/.bashrc\n")).unwrap();
    rig
}

/// Installs `claude` in the home folder, with a helper that it needs on its PATH as some need Node.
fn install(rig: &mut Rig, folder: &str) {
    let bare = rig.env.insert("PATH".into(), "/usr/bin:/bin".into()).unwrap();
    rig.wrap_program(&rig.home.join(folder), "helper || exit 1");
    rig.sh(&format!("ln -s /bin/true ~/{folder}/helper"));
    rig.env.insert("PATH".into(), bare);
}

fn problem(rig: &mut Rig) -> Value {
    let list = rig.call("agent/list", json!({}));
    list["agents"].as_array().unwrap().iter().find(|agent| agent["agent"] == "claude").unwrap()["problem"].clone()
}

#[test]
fn the_inherited_path_wins() {
    let mut rig = rig();
    rig.wrap_program(&rig.home.join("tools"), "exit 1");
    fs::write(rig.home.join(".bash_profile"), "PATH=~/tools:$PATH").unwrap();
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, "one");
}

#[test]
fn the_login_shell_is_asked_however_noisy_it_is() {
    let mut rig = bare_rig();
    install(&mut rig, "tools");
    let noise = "echo /welcome; printf '\\377 no newline'; echo oops >&2; /bin/sleep 300 &";
    fs::write(rig.home.join(".bashrc"), format!("[[ $- = *i* ]] || return\n{noise}\nPATH=~/tools:$PATH")).unwrap();
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, "one");
}

#[test]
fn a_login_shell_that_hangs_is_given_up() {
    let mut rig = bare_rig();
    install(&mut rig, "tools");
    fs::write(rig.home.join(".bashrc"), "PATH=~/tools:$PATH\n[[ $- = *i* ]] && /bin/sleep 300").unwrap();
    assert_eq!(problem(&mut rig), Value::Null);
    wait_until("the shell to be ended", || rig.processes("300").is_empty());
}

#[test]
fn a_missing_program_is_explained_and_noticed_once_installed() {
    let mut rig = bare_rig();
    assert!(text(&problem(&mut rig)).contains("npm install -g @anthropic-ai/claude-code"));
    install(&mut rig, "tools");
    fs::write(rig.home.join(".bashrc"), "PATH=~/tools:$PATH").unwrap();
    wait_until("the program to be found", || problem(&mut rig).is_null());
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, "one");
}

#[test]
fn the_folder_of_the_native_installer_is_searched_last() {
    let mut rig = bare_rig();
    rig.set("SHELL", "/no/such/shell");
    install(&mut rig, ".local/bin");
    assert_eq!(problem(&mut rig), Value::Null);
}

#[test]
fn the_deny_rules_in_a_settings_folder_that_the_shell_names_hold() {
    let mut rig = rig();
    rig.write_in_home(".bashrc", "export CLAUDE_CONFIG_DIR=~/work");
    rig.write_in_home("work/settings.json", r#"{"permissions": {"deny": ["Bash(touch denied)"]}}"#);
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "one\nRUN touch denied\nRUN touch allowed");
    assert_eq!(rig.sh("ls"), "allowed");
}
