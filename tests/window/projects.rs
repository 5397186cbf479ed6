//! `respool.toml` in the window, and a new worktree's base, branch and setup.

use std::fs;

use respool_test_support::wait_until;
use serde_json::json;

use crate::lab;
use crate::window::{ALT, CONTROL, END, ENTER, ESCAPE, RELEASE_MODIFIERS, Window};

/// The text of the terminal in view.
pub const TERMINAL: &str = ".xterm-rows";
const FILE: &str = "respool.toml";

#[test]
fn commands_that_are_written_here_run_at_once_and_changed_ones_ask() {
    let mut lab = lab();
    lab.sh("touch package-lock.json");
    lab.thread();
    let window = Window::open(&mut lab);
    window.resize(&lab, 720, 600);

    window.click("button", "Run a command");
    window.click("menuitem", "Add commands to run");
    window.expect_state("textbox", FILE, ":focus");
    assert!(window.find("textbox", FILE).value().unwrap().contains("npm ci"));
    window.fill("textbox", FILE, &format!("[run]{ENTER}mark = \"touch mine"));
    window.click("button", "Save");
    window.expect_text("[role=dialog] [role=alert]", "line 2");
    window.find("textbox", FILE).type_keys(&format!("{END}\"{CONTROL}{ENTER}{RELEASE_MODIFIERS}")).unwrap();
    window.expect_none("[role=dialog]");
    window.press(&format!("{ALT}r{RELEASE_MODIFIERS}"));
    window.click("menuitem", "mark touch mine");
    wait_until("the command to run", || lab.text("mine").is_some());

    window.resize(&lab, 1440, 900);
    lab.sh("printf '\\noops' >> respool.toml; sed -i s/mine/theirs/ respool.toml");
    window.click("button", "Fix respool.toml");
    window.expect_text("[role=dialog]", "line 3");
    window.confirm("Close");
    lab.sh("sed -i /oops/d respool.toml");
    window.click("button", "Run mark");
    window.expect_text("[role=dialog] pre", "touch theirs");
    assert_eq!(lab.text("theirs"), None);
    window.confirm("Approve and run");
    wait_until("the approved command to run", || lab.text("theirs").is_some());
}

#[test]
fn a_remote_base_asks_each_time_and_the_prompt_waits_through_a_stop_until_the_setup_is_skipped() {
    let mut lab = lab();
    fs::write(lab.folder.join(FILE), "setup = 'echo fetching $((1 + 1)); sleep 600'").unwrap();
    lab.sh(
        "git init -q; echo theirs > a; git add .; git commit -qm one; git update-ref refs/remotes/origin/topic HEAD",
    );
    lab.sh("echo mine > a; git commit -qam two");
    lab.thread();
    let window = Window::open(&mut lab);
    window.resize(&lab, 720, 600);

    window.click("button", "New thread");
    window.pick("Agent", "Shell");
    window.click("checkbox", "Worktree");
    window.click("combobox", "Start from");
    window.fill("combobox", "Start from", &format!("top{ENTER}"));
    window.fill("textbox", "New branch", &format!("try/it{ENTER}"));
    window.press(&format!("echo has $(cat a) on $(git branch --show-current){ENTER}"));
    window.expect_text("main [role=alert]", "Respool asks each time");
    window.click("button", "Run");
    window.expect_text(TERMINAL, "fetching 2");
    window.expect_state("textbox", "Prompt", ":focus");
    window.click("button", "Stop the setup");
    window.find("button", "Run again");
    window.click("button", "Terminal");
    window.click("button", "Show output");
    window.expect_text(TERMINAL, "fetching 2");
    window.click("button", "Run again");
    window.expect_text("[role=dialog]", "Respool asks each time");
    window.confirm("Cancel");
    window.expect_none("article");
    window.click("button", "Go on without");
    window.expect_text("article", "has theirs on try/it");

    window.click("button", "Run a command");
    window.expect_text("[role=menu]", "RESPOOL_PORT=");
    window.press(&ESCAPE.to_string());
    window.click("button", "Branch: try/it");
    window.click("menuitem", "Rename branch");
    window.fill("textbox", "Branch", "kept");
    window.confirm("Rename");
    window.expect_text("nav", "kept");
    assert_eq!(lab.sh("git branch --list kept try/it"), "+ kept");
}

#[test]
fn a_fork_is_set_up_too_and_no_worktree_is_offered_without_git() {
    let mut lab = lab();
    fs::write(lab.folder.join(FILE), "setup = 'echo ready > made'").unwrap();
    let thread = lab.thread_with(json!({"title": "Notes"}));
    lab.turn(&thread, "true");
    let window = Window::open(&mut lab);

    window.send("/branch");
    window.expect_state("radio", "New git worktree", ":disabled");
    window.confirm("Cancel");
    lab.sh("git init -q; git add .; git commit -qm one");
    window.send("/branch");
    window.click("radio", "New git worktree");
    window.confirm_fork();
    window.expect_text("main [role=alert]", "Your next prompt waits");
    window.send("echo is $(cat made)");
    window.click("button", "Run");
    window.expect_text("article", "is ready");
}
