use respool_test_support::{Cli, call};
use serde_json::json;

use crate::window::Window;
use crate::{lab, rig};

const QUEUE: &str = "section[aria-label='Queued prompts']";

#[test]
fn a_sub_thread_from_the_menu_reports_to_its_parent_by_name() {
    let mut lab = lab();
    lab.thread_with(json!({"title": "Parent"}));
    let window = Window::open(&mut lab);

    window.choose_from_menu("Parent", "New sub-thread");
    window.find("button", "Agent: Shell");
    window.confirm("Create thread");
    window.send("expr 50 - 8");
    window.expect_turns(1);
    window.open_thread("Parent");
    window.expect_text("article", "Report from expr 50 - 8");
    window.expect_text("article pre", "42");
    assert!(!window.text("article").unwrap().contains("Its reply"));
}

#[test]
fn the_refusals_button_stops_sub_threads_without_their_reports_waking_the_parent() {
    let mut lab = lab();
    let parent = lab.thread_with(json!({"title": "Parent"}));
    lab.turn(&parent, "true");
    lab.turn(&parent, "true");
    let middle = lab.thread_with(json!({"title": "Middle", "parentId": parent}));
    lab.thread_with(json!({"title": "Deep", "parentId": middle}));
    lab.thread_with(json!({"title": "Near", "parentId": parent}));
    let window = Window::open(&mut lab);
    for title in ["Deep", "Near"] {
        window.open_thread(title);
        window.send("expr 50 - 8; sleep 600");
        window.expect_text("article", "42");
    }

    window.open_thread("Parent");
    window.click("button", "Rewind to here");
    for words in ["Stop the threads under this one first", "Deep", "Near"] {
        window.expect_text("[role=dialog] [role=alert]", words);
    }
    window.click("button", "Stop those 2 threads");
    window.expect_text("[role=dialog]", "1 turn leaves");
    window.confirm("Rewind");
    window.expect_turns(1);
    window.expect_text(QUEUE, "1 report held");
    window.expect_text(QUEUE, "Report from Near");
}

#[test]
fn an_agents_children_wait_for_a_slot_stop_as_a_tree_and_are_marked_once_cut() {
    let mut rig = rig(Cli::Claude);
    let parent = rig.agent_thread("full");
    rig.call("thread/rename", json!({"threadId": parent, "title": "Parent"}));
    rig.turn(&parent, "hello");
    let window = Window::open(&mut rig);
    window.click("button", "Settings");
    window.click("tab", "Threads");
    window.fill("textbox", "Working at once", "1");
    window.confirm("Save");

    let start = |title: &str| call("thread_start", json!({"title": title, "prompt": "helping\nHANG"}));
    window.send(&format!("delegating\n{}\n{}\nHANG", start("One"), start("Two")));
    window.expect_text("main", "2 sub-threads at work");
    window.open_thread("Two");
    window.expect_text(QUEUE, "waiting for a slot");
    window.expect_text(QUEUE, "Message from Parent");
    window.open_thread("One");
    window.expect_text("article", "Message from Parent");

    window.click("button", "Parent");
    window.expect_text("h1", "Parent");
    window.click("button", "Stop");
    window.expect_count("button", "Stop the whole tree", 2);
    window.click("button", "Stop the whole tree");
    window.expect_count("button", "Stop the whole tree", 0);
    window.click("button", "Rewind to here");
    window.confirm("Rewind");
    window.open_thread("One");
    window.expect_text("main", "that started this thread was cut");
}
