use respool_test_support::Cli;
use serde_json::json;

use crate::window::{UP, Window};
use crate::{lab, rig};

/// Not by its name, which the button under each reply has too.
const FORK: &str = "[data-covered=false] [type=submit]";

impl Window {
    #[track_caller]
    pub fn confirm_fork(&self) {
        self.click_first(FORK);
        self.expect_none("[role=dialog]");
    }
}

#[test]
fn f_forks_an_earlier_turn_into_a_worktree_with_its_files() {
    let mut lab = lab();
    lab.sh("git init -q && git commit -qm first --allow-empty");
    let thread = lab.thread_with(json!({"title": "Notes"}));
    lab.turn(&thread, "echo one > a.txt");
    lab.turn(&thread, "echo two > a.txt");
    let window = Window::open(&mut lab);

    window.send("/rewind");
    window.expect_text("[role=treeitem][aria-selected=true]", "echo two");
    window.press(&format!("{UP}f"));
    window.find("dialog", "Fork from turn 1");
    window.click("radio", "New git worktree");
    window.confirm_fork();
    window.expect_text("h1", "Notes (fork)");
    window.expect_turns(1);
    window.send("echo has $(cat a.txt); echo fork > a.txt");
    window.expect_text("article", "has one");
    window.expect_turns(2);
    assert_eq!(lab.text("a.txt").as_deref(), Some("two"));
}

#[test]
fn branch_forks_in_the_same_folder_onto_another_agent_which_is_told_the_turns() {
    let mut rig = rig(Cli::Claude);
    rig.install(Cli::Codex);
    let thread = rig.agent_thread("edit");
    for prompt in ["alpha", "bravo", "charlie"] {
        rig.turn(&thread, prompt);
    }
    let window = Window::open(&mut rig);

    window.send("/branch 2");
    window.expect_state("radio", "Same folder", ":checked");
    window.click("radio", "Codex");
    window.confirm_fork();
    window.expect_text("h1", "(fork)");
    window.expect_turns(2);
    window.send("delta");
    window.expect_turns(3);
    let sent = rig.model.request()["input"].to_string();
    assert!(sent.contains("done: bravo") && sent.contains("delta") && !sent.contains("charlie"), "{sent}");
}

#[test]
fn a_double_click_makes_one_fork() {
    let mut lab = lab();
    let thread = lab.thread_with(json!({"title": "Notes"}));
    let first = lab.turn(&thread, "echo one");
    lab.turn(&thread, "echo two");
    lab.rewind(&thread, &first, "conversation");
    lab.turn(&thread, "echo three");
    lab.rewind(&thread, &first, "conversation");
    let window = Window::open(&mut lab);

    // The older cut's marker forks at once, with no dialog.
    window.find("button", "Open as a fork").double_click().unwrap();
    window.expect_text("h1", "Notes (fork)");
    window.send("echo four");
    window.expect_turns(3);
    assert_eq!(window.text("nav").unwrap().matches("(fork").count(), 1);
}

#[test]
fn a_fork_that_hangs_in_a_checkout_hook_is_stopped() {
    let mut lab = lab();
    lab.sh("git init -q && git commit -qm first --allow-empty");
    lab.sh("printf '#!/bin/sh\\nexec sleep 600' > .git/hooks/post-checkout; chmod +x .git/hooks/post-checkout");
    let thread = lab.thread();
    lab.turn(&thread, "true");
    let window = Window::open(&mut lab);

    window.send("/branch");
    window.click("radio", "New git worktree");
    window.click_first(FORK);
    window.click("button", "Stop");
    window.expect_text("[role=dialog] [data-tone=info]", "Stopped before it was done.");
    window.confirm("Cancel");
    assert_eq!(lab.sh("git worktree list | wc -l"), "1");
}
