use std::fs;

use serde_json::json;

use crate::lab;
use crate::window::{ENTER, Window};

#[test]
fn a_thread_is_added_renamed_and_deleted_and_the_folder_stays() {
    let mut lab = lab();
    let first = lab.thread_with(json!({"title": "First"}));
    lab.turn(&first, "echo one > a.txt");
    let window = Window::open(&mut lab);

    window.click("button", "Add a thread to project");
    window.pick("Agent", "Shell");
    window.fill("textbox", "Folder", lab.root.join("nowhere").to_str().unwrap());
    window.click("button", "Create thread");
    window.expect_text("[role=dialog] [role=alert]", "nowhere");
    window.fill("textbox", "Folder", lab.folder.to_str().unwrap());
    window.confirm("Create thread");
    window.expect_turns(0);

    window.choose_from_menu("First", "Rename");
    window.find("textbox", "Title").type_keys(&format!("renamed{ENTER}")).unwrap();
    window.expect_none("[role=dialog]");

    window.choose_from_menu("renamed", "Delete");
    window.expect_text("[role=dialog]", "The folder is not touched");
    window.confirm("Delete");
    window.expect_count("button", "renamed", 0);
    assert_eq!(lab.text("a.txt").unwrap(), "one");
}

#[test]
fn stop_holds_the_queue_until_it_is_resumed() {
    let mut lab = lab();
    let thread = lab.thread();
    lab.turn(&thread, "true");
    let window = Window::open(&mut lab);

    window.send("echo $((6 * 7)); sleep 600");
    window.expect_text("article", "42");
    window.expect_count("button", "Rewind to here", 0);
    window.send("touch removed");
    window.send("touch kept");
    window.expect_text("main", "2 prompts queued");
    window.click("button", "Stop");
    window.expect_text("main", "2 prompts held");
    window.expect_text("article", "Stopped");
    window.expect_count("button", "Rewind to here", 1);

    window.click("button", "Remove from the queue");
    window.expect_text("main", "1 prompt held");
    window.click("button", "Resume");
    window.expect_turns(3);
    assert_eq!((lab.text("removed"), lab.text("kept")), (None, Some(String::new())));
}

#[test]
fn a_draft_outlives_a_change_of_thread() {
    let mut lab = lab();
    lab.thread_with(json!({"title": "First"}));
    lab.thread_with(json!({"title": "Second"}));
    let window = Window::open(&mut lab);
    let draft = || window.find("textbox", "Prompt").value().unwrap();

    window.open_thread("First");
    window.fill("textbox", "Prompt", "touch 日本");
    window.open_thread("Second");
    assert_eq!(draft(), "");
    window.open_thread("First");
    assert_eq!(draft(), "touch 日本");

    window.send("");
    window.expect_turns(1);
    assert_eq!(draft(), "");
    assert!(lab.text("日本").is_some());
}

#[test]
fn a_missing_folder_is_named_until_it_is_back() {
    let mut lab = lab();
    lab.thread();
    fs::remove_dir(&lab.folder).unwrap();
    let window = Window::open(&mut lab);

    window.expect_text("[role=alert]", lab.folder.to_str().unwrap());
    window.send("true");
    window.expect_text("article", "does not exist");
    window.expect_turns(1);
    fs::create_dir(&lab.folder).unwrap();
    window.click("button", "Check again");
    window.expect_none("[role=alert]");
}
