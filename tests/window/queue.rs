//! Nothing in the queue starts by surprise.

use respool_test_support::{Cli, call, wait_until};
use serde_json::json;

use super::links::kill_and_reopen;
use crate::window::{END, ENTER, UP, Window};
use crate::{lab, rig};

const QUEUE: &str = "section[aria-label='Queued prompts']";
const WAITS: &str = "until [ -e ../go ]; do sleep 0.1; done";

#[test]
fn a_failed_turn_holds_the_queue_and_a_correction_runs_alone_ahead_of_it() {
    let mut lab = lab();
    lab.thread();
    let window = Window::open(&mut lab);

    window.send(&format!("{WAITS}; rm ../go; false"));
    window.send("echo held >> log");
    window.expect_text(QUEUE, "1 prompt queued");
    lab.sh("touch ../go");
    window.expect_text(QUEUE, "1 prompt held");
    window.send("echo correction >> log");
    window.expect_turns(2);
    window.expect_text(QUEUE, "1 prompt held");
    assert_eq!(lab.text("log").unwrap(), "correction");

    window.send(&format!("{WAITS}; echo ahead >> log"));
    window.find("button", "Stop");
    window.click("button", "Resume");
    window.expect_text(QUEUE, "1 prompt queued");
    lab.sh("touch ../go");
    window.expect_turns(4);
    assert_eq!(lab.text("log").unwrap(), "correction\nahead\nheld");
}

#[test]
fn a_prompt_that_is_being_edited_waits_across_a_change_of_thread_and_a_restart() {
    let mut lab = lab();
    lab.thread_with(json!({"title": "Other"}));
    lab.thread_with(json!({"title": "Edited"}));
    let window = Window::open(&mut lab);

    window.open_thread("Edited");
    window.send(WAITS);
    window.send("touch old");
    window.click("button", "Edit the queued prompt");
    window.fill("textbox", "Queued prompt", "touch new");
    window.expect_text(QUEUE, "until you save or cancel");
    lab.sh("touch ../go");
    window.expect_turns(1);
    window.open_thread("Other");
    let window = kill_and_reopen(window, &mut lab);

    window.open_thread("Edited");
    window.find("textbox", "Queued prompt").type_keys(&format!("{END}er{ENTER}")).unwrap();
    window.expect_turns(2);
    assert_eq!(lab.sh("ls"), "newer");
    window.expect_draft("");
}

#[test]
fn a_double_click_removes_one_prompt_and_up_recalls_it() {
    let mut lab = lab();
    lab.thread();
    let window = Window::open(&mut lab);

    for prompt in [WAITS, "touch kept", "touch removed"] {
        window.send(prompt);
    }
    window.expect_text(QUEUE, "2 prompts queued");
    // The queue grows upward, so the row before slides under the pointer.
    window.all("button", "Remove from the queue").unwrap()[1].double_click().unwrap();
    window.find("button", "Put it in the composer");
    lab.sh("touch ../go");
    window.expect_turns(2);
    assert_eq!(lab.sh("ls"), "kept");
    for recalled in ["touch removed", "touch kept", WAITS] {
        window.type_prompt(&UP.to_string());
        window.expect_draft(recalled);
    }
}

#[test]
fn a_sub_thread_that_waited_for_a_slot_at_quit_is_held_and_starts_on_its_parents_resume() {
    let mut rig = rig(Cli::Claude);
    rig.call("settings/write", json!({"subThreadsAtOnce": 1}));
    let parent = rig.agent_thread("full");
    rig.call("thread/rename", json!({"threadId": parent, "title": "Parent"}));
    let start = |title: &str, prompt: &str| call("thread_start", json!({"title": title, "prompt": prompt}));
    rig.turn(&parent, &format!("delegating\n{}\n{}", start("One", "busy\nHANG"), start("Two", "late\nRUN touch late")));
    let window = Window::open(&mut rig);

    window.open_thread("Parent");
    window.expect_text("main", "1 sub-thread held until you resume: “Two”");
    assert_eq!(rig.text("late"), None);
    window.click("button", "Resume");
    wait_until("the sub-thread to run", || rig.text("late").is_some());
}
