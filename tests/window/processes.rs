//! What a thread's turns leave running, and what the ways back do to it.

use respool_test_support::{Cli, Lab, call, wait_for, wait_until};
use serde_json::{Value, json};

use super::computers::known_computer;
use super::links::{cut, mend};
use super::system::{expect_in, stand_in};
use crate::running::{add_server, fetch};
use crate::window::Window;
use crate::{lab, rig};

const DIALOG: &str = "[role=dialog]";
const RUNNING: &str = "section[aria-label='Left running']";
const MARK: &str = "nav [aria-label^='Left running']";

/// Waits for the thread in view to show a port.
fn shown_port(window: &Window) -> Value {
    let link = format!("{RUNNING} [aria-label^='Open port']");
    wait_for("a port", || window.text(&link).ok()?.trim().strip_prefix(':')?.parse().ok())
}

/// Returns the server's command and its port.
fn start_server(window: &Window, lab: &Lab, turn: usize) -> (String, Value) {
    let command = add_server(lab);
    window.send(&format!("{command} >log 2>&1 &"));
    window.expect_turns(turn);
    (command, shown_port(window))
}

fn serves(port: &Value, page: &str) -> bool {
    fetch(port).is_some_and(|answer| answer.starts_with(page))
}

#[test]
fn a_server_shows_its_port_and_output_and_ends_with_a_rewind_only_if_ticked() {
    let mut lab = lab();
    let thread = lab.thread_with(json!({"title": "Site"}));
    lab.turn(&thread, "echo good >page");
    let window = Window::open(&mut lab);
    let (command, port) = start_server(&window, &lab, 2);
    let stop = format!("Stop {command}");
    window.expect_text(MARK, &port.to_string());
    window.click("button", &format!("Output of {command}"));
    window.expect_text(RUNNING, "listening");
    assert!(serves(&port, "good"));
    window.expect_text(RUNNING, "asked for /");

    window.send("echo bad >page");
    window.expect_turns(3);
    window.preview_files();
    window.expect_state("checkbox", &stop, ":checked");
    window.expect_text(DIALOG, "2 files");
    window.click("checkbox", &stop);
    window.expect_text(DIALOG, "keeps running");
    window.expect_text(DIALOG, "Left as it is");
    window.confirm("Rewind");
    assert!(serves(&port, "good") && lab.text("log").is_some());
    window.click("button", "Undo rewind");
    window.expect_text("body", "as they were before the rewind");
    assert!(serves(&port, "bad"));

    window.send("true");
    window.expect_turns(2);
    window.click("button", "Rewind to here");
    window.expect_state("checkbox", &stop, ":not(:checked)");
    window.click("checkbox", &stop);
    window.confirm("Rewind");
    assert_eq!(fetch(&port), None);
    window.expect_none(MARK);
    window.expect_text(RUNNING, "Ended");
    window.expect_text(RUNNING, "asked for /");
}

#[test]
fn a_server_blocks_neither_another_threads_rewind_nor_apply_and_can_be_stopped() {
    let mut lab = lab();
    lab.sh("git init -q; echo first >page; git add .; git commit -qm one");
    let aside = lab.thread_with(json!({"title": "Aside", "worktree": true}));
    lab.turn(&aside, "echo aside >page");
    lab.thread_with(json!({"title": "Second"}));
    lab.thread_with(json!({"title": "Site"}));
    let window = Window::open(&mut lab);
    window.open_thread("Site");
    let (command, port) = start_server(&window, &lab, 1);

    window.open_thread("Second");
    for (turns, script) in [(1, "true"), (2, "echo second >page")] {
        window.send(script);
        window.expect_turns(turns);
    }
    window.expect_none(RUNNING);
    window.preview_files();
    window.confirm("Rewind");
    assert!(serves(&port, "first"));

    window.open_thread("Aside");
    window.click("button", "Apply to the main folder");
    window.confirm("Apply");
    assert!(serves(&port, "aside"));

    window.open_thread("Site");
    window.click("button", &format!("Stop {command}"));
    window.expect_none(RUNNING);
    assert_eq!(fetch(&port), None);
    window.expect_state("textbox", "Prompt", ":focus");
}

#[test]
fn a_server_that_must_end_with_codex_is_announced_and_started_again_in_a_terminal() {
    let mut rig = rig(Cli::Codex);
    rig.agent_thread("full");
    let command = format!("touch started; {}", add_server(&rig));
    let window = Window::open(&mut rig);
    window.send(&format!("serve\n{}", call("exec_command", json!({"cmd": command, "yield_time_ms": 300}))));
    window.expect_turns(1);
    shown_port(&window);
    rig.sh("rm started");

    window.send("/clear");
    window.expect_text(DIALOG, "has to stop");
    window.confirm("Clear");
    window.expect_none(RUNNING);
    window.expect_text("main pre", &command);
    assert_eq!(rig.text("started"), None);
    window.click("button", "Start it in a terminal");
    wait_until("the command to run again", || rig.text("started").is_some());
    window.expect_count("button", "Start it in a terminal", 0);
}

#[test]
fn another_computers_port_is_forwarded_on_a_click() {
    let (mut here, mut there) = (lab(), lab());
    let server = known_computer(&mut here, &mut there);
    there.sh("echo there >page");
    there.thread_with(json!({"title": "Site"}));
    let opened = stand_in(&mut here, "xdg-open");
    let window = Window::open(&mut here);
    window.open_thread("Site");
    let (_, port) = start_server(&window, &there, 1);
    assert!(!opened.exists());

    window.click("button", &format!("Open port {port} on box"));
    let address = expect_in(&opened, "/\n");
    let forwarded: Value = address.trim().trim_end_matches('/').rsplit(':').next().unwrap().parse().unwrap();
    assert_ne!(forwarded, port);
    assert!(serves(&forwarded, "there"));

    cut(&server, &window);
    window.expect_none(RUNNING);
    mend(&server, &window);
    window.choose_from_menu("Site", "Stop what it left running");
    window.expect_none(MARK);
    assert_eq!(fetch(&port), None);
}
