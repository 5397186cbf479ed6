use respool_test_support::{Cli, Lab, PNG, wait_until};
use serde_json::json;

use crate::window::{ENTER, ESCAPE, Window};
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
    window.expect_text("[role=dialog] [role=status]", "The files stay as they are.");
    assert!(!window.text(DIALOG).unwrap().contains("changed no file"));
    window.confirm("Rewind");
    window.expect_turns(1);
    assert_eq!(lab.files(), files);
}

#[test]
fn a_refusal_for_a_thread_that_changed_no_file_says_so_and_is_left_in_one_click() {
    let mut rig = rig(Cli::OldCodex);
    let thread = rig.thread_with(json!({"agent": "codex", "access": "full", "title": "Notes"}));
    rig.turn(&thread, "alpha\nRUN echo one > a.txt");
    rig.turn(&thread, "bravo\nRUN echo two > a.txt");
    let other = rig.thread_with(json!({"title": "Reader"}));
    rig.turn(&other, "cat a.txt");
    let window = Window::open(&mut rig);

    window.open_thread("Notes");
    window.click("button", "Rewind to here");
    window.expect_text("[role=dialog] [role=alert]", "The thread “Reader” also worked");
    window.expect_text("[role=dialog] [role=alert]", "That thread changed no file.");
    window.expect_state("button", "Rewind", ":disabled");
    window.click("button", "Only this thread's changes");
    window.expect_text(DIALOG, "1 restored");
    window.expect_none("[role=dialog] [role=alert]");
    window.confirm("Rewind");
    assert_eq!(rig.text("a.txt").unwrap(), "one");
}

#[test]
fn an_enter_that_is_held_neither_confirms_the_dialog_that_it_opened_nor_sends_the_returned_prompt() {
    let mut lab = lab();
    two_turns(&mut lab, "a.txt");
    let window = Window::open(&mut lab);
    window.desktop.focus_window(&lab);
    // The keys that go down tell that the display repeats, and come after whatever the one before them did.
    let count = "window.enters = 0; addEventListener('keydown', () => window.enters++, true)";
    window.page.run(count).unwrap();
    let hold_enter_until = |shown: &dyn Fn()| {
        window.desktop.xdotool(&lab, &["keydown", "Return"]).unwrap();
        shown();
        window.page.run("window.enters = 0").unwrap();
        wait_until("Enter to repeat", || window.page.run("return window.enters > 5") == Ok(json!(true)));
        window.desktop.xdotool(&lab, &["keyup", "Return"]).unwrap();
    };

    window.type_prompt("/rewind 2");
    hold_enter_until(&|| window.expect_text(DIALOG, "1 turn leaves"));
    window.expect_state("radio", "Conversation only", ":focus");
    hold_enter_until(&|| window.expect_state("textbox", "Prompt", ":focus"));
    window.expect_turns(1);
    window.expect_draft("echo two > a.txt");
}

#[test]
fn a_prompt_keeps_its_image_when_it_is_retried_and_when_it_is_edited() {
    let mut rig = rig(Cli::Claude);
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "alpha");
    let started = rig.call("turn/start", json!({"threadId": thread, "text": "bravo", "images": [{"data": PNG}]}));
    rig.finish(started["turnId"].as_str().unwrap());
    let window = Window::open(&mut rig);
    let press_on_the_second_turn = |name| {
        window.expect_count("button", name, 2);
        window.all("button", name).unwrap()[1].click().unwrap();
    };
    let sent = || rig.model.request()["messages"].to_string();

    window.type_prompt("half a thought");
    press_on_the_second_turn("Retry");
    window.expect_text(DIALOG, "The prompt, with its image, is then sent again.");
    window.confirm("Rewind and retry");
    window.expect_text("main", "1 turn rewound");
    window.expect_text("article[aria-label='Turn 2']", "done: bravo");
    window.expect_turns(2);
    window.expect_draft("half a thought");
    assert_eq!(rig.model.prompts(), ["alpha", "bravo"]);
    assert_eq!(sent().matches("image/png").count(), 1);

    press_on_the_second_turn("Edit");
    window.expect_text(DIALOG, "The prompt, with its image, returns to the composer.");
    window.confirm("Rewind");
    window.expect_draft("bravo\nhalf a thought");
    window.fill("textbox", "Prompt", &format!("charlie{ENTER}"));
    window.expect_text("main", "done: charlie");
    assert_eq!(rig.model.prompts(), ["alpha", "charlie"]);
    assert_eq!(sent().matches("image/png").count(), 1);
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
    window.expect_text(DIALOG, "Stop the threads under this one first: “Helper”.");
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
