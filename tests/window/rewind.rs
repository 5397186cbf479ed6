use respool_test_support::{Cli, Lab, wait_until};
use serde_json::json;

use crate::window::{ESCAPE, Window};
use crate::{lab, rig};

const DIALOG: &str = "[role=dialog]";

/// A thread named Notes whose two turns write "one" and then "two" to `path`.
fn two_turns(lab: &mut Lab, path: &str) -> String {
    let thread = lab.thread_with(json!({"title": "Notes"}));
    lab.turn(&thread, &format!("echo one > {path}"));
    lab.turn(&thread, &format!("echo two > {path}"));
    thread
}

#[test]
fn by_default_the_conversation_and_the_slate_go_back_and_the_files_stay() {
    let mut lab = lab();
    let thread = two_turns(&mut lab, "a.txt");
    let blocks = json!([{"id": "plan", "type": "markdown", "text": "# The plan"}]);
    lab.call("slate/write", json!({"threadId": thread, "blocks": blocks}));
    let window = Window::open(&mut lab);
    window.expect_text("aside h1", "The plan");

    window.click("button", "Rewind to here");
    window.find("radio", "Conversation only").type_keys(&ESCAPE.to_string()).unwrap();
    window.expect_none(DIALOG);
    window.expect_state("button", "Rewind to here", ":focus");

    window.click("button", "Rewind to here");
    window.expect_text(DIALOG, "1 turn leaves");
    window.confirm("Rewind");
    window.expect_turns(1);
    window.expect_none("aside");
    window.expect_state("textbox", "Prompt", ":focus");
    assert_eq!(lab.text("a.txt").unwrap(), "two");
}

#[test]
fn a_shared_folder_is_warned_of_at_once_and_its_files_stay() {
    let mut lab = lab();
    two_turns(&mut lab, "a.txt");
    let other = lab.thread_with(json!({"title": "Translations"}));
    lab.turn(&other, "echo bonjour > fr.txt");
    let files = lab.files();
    let window = Window::open(&mut lab);

    window.open_thread("Notes");
    window.click("button", "Rewind to here");
    window.expect_text("[role=dialog] [role=alert]", "Translations");
    window.expect_state("radio", "Conversation only", ":checked");
    window.click("radio", "Conversation and files");
    window.expect_text("[role=dialog] [role=alert]", "Translations");
    window.confirm("Rewind");
    window.expect_turns(1);
    assert_eq!(lab.files(), files);
}

#[test]
fn a_working_sub_thread_is_named_and_can_be_stopped_from_the_dialog() {
    let mut lab = lab();
    let parent = two_turns(&mut lab, "a.txt");
    lab.thread_with(json!({"title": "Helper", "parentId": parent, "folder": lab.home}));
    let window = Window::open(&mut lab);
    window.open_thread("Helper");
    window.send("sleep 600");
    window.find("button", "Stop");

    window.open_thread("Notes");
    window.click("button", "Rewind to here");
    window.expect_text(DIALOG, "stop the threads under this one first");
    window.expect_text(DIALOG, "Helper");
    window.expect_state("button", "Rewind", ":disabled");
    window.click("button", "Stop that thread");
    window.click("radio", "Conversation and files");
    window.confirm("Rewind");
    assert_eq!(lab.text("a.txt").unwrap(), "one");
}

#[test]
fn a_blocked_restore_names_the_path_and_can_be_tried_again() {
    let mut lab = lab();
    lab.sh("mkdir locked && echo one > locked/a.txt && chmod 555 locked");
    two_turns(&mut lab, "locked/a.txt");
    let window = Window::open(&mut lab);

    window.preview_files();
    window.expect_text("[role=dialog] [role=alert]", "locked");
    window.expect_state("button", "Rewind", ":disabled");
    lab.sh("chmod 755 locked");
    window.click("button", "Try again");
    window.confirm("Rewind");
    assert_eq!(lab.text("locked/a.txt").unwrap(), "one");
}

#[test]
fn edits_made_behind_the_dialog_or_after_the_rewind_are_shown_before_they_go() {
    let mut lab = lab();
    two_turns(&mut lab, "a.txt");
    let window = Window::open(&mut lab);

    window.preview_files();
    window.expect_text(DIALOG, "1 file, +1 −1");
    lab.sh("echo mine > mine.txt");
    window.click("button", "Rewind");
    window.expect_text(DIALOG, "nothing was rewound");
    window.expect_text(DIALOG, "mine.txt");
    assert_eq!(lab.text("a.txt").unwrap(), "two");
    window.confirm("Rewind");
    assert_eq!(lab.text("mine.txt"), None);

    lab.sh("echo later > later.txt");
    window.choose_from_menu("Notes", "Undo rewind");
    window.expect_text(DIALOG, "later.txt");
    assert_eq!(lab.text("later.txt").unwrap(), "later");
    window.confirm("Undo rewind");
    wait_until("the files to return", || lab.text("mine.txt").is_some() && lab.text("later.txt").is_none());
}

#[test]
fn an_old_codex_thread_takes_back_only_its_files_unless_the_box_is_ticked() {
    let mut rig = rig(Cli::OldCodex);
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "alpha\nRUN echo one > a.txt");
    rig.turn(&thread, "bravo\nRUN echo two > a.txt");
    let window = Window::open(&mut rig);

    window.click("button", "Rewind to here");
    window.expect_text("[role=dialog] [role=note]", "0.151.0");
    window.expect_text(DIALOG, "The conversation stays whole");
    window.expect_state("checkbox", "Also cut the conversation", ":not(:checked)");
    window.expect_none("[type=radio]");
    window.confirm("Rewind");
    assert_eq!(rig.text("a.txt").unwrap(), "one");
    window.expect_turns(2);

    window.click("button", "Rewind to here");
    window.click("checkbox", "Also cut the conversation");
    window.expect_text(DIALOG, "1 turn leaves");
    window.confirm("Rewind");
    window.expect_turns(1);
    window.send("charlie");
    window.expect_text("article", "done: charlie");
    assert_eq!(rig.model.prompts(), ["alpha", "charlie"]);
}
