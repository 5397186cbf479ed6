//! Which step broke it.

use std::path::Path;

use respool_test_support::{Cli, Lab};
use serde_json::json;

use crate::window::computers::known_computer;
use crate::window::links::{cut, mend};
use crate::window::ship::audit;
use crate::window::{ALT, DOWN, ENTER, ESCAPE, RELEASE_MODIFIERS, RIGHT, Window};
use crate::{lab, rig};

const QUESTION: &str = "Which step broke it?";
const FIELD: &str = "Command that fails";
const PANEL: &str = "[role=dialog] section[aria-label='Which step broke it?']";
const NOTICE: &str = "main section[aria-label='Which step broke it?']";
const CURSOR: &str = "[role=treeitem][aria-selected=true]";
const CHECK: &str = "grep good a.txt";

/// A thread named Notes, the third of whose four turns makes `CHECK` fail.
fn broken_by_turn_three(lab: &mut Lab) -> String {
    lab.sh("echo good > a.txt");
    let thread = lab.thread_with(json!({"title": "Notes"}));
    for script in ["echo 1 > one", "echo 2 > two", "echo bad > a.txt", "echo 4 > four"] {
        lab.turn(&thread, script);
    }
    thread
}

/// `CHECK`, once the file `go` lies beside the project.
fn held_check(lab: &Lab) -> String {
    format!("echo wai''ting; until [ -e '{}/go' ]; do sleep 0.1; done; {CHECK}", lab.folder.parent().unwrap().display())
}

#[track_caller]
fn search(window: &Window, command: &str) {
    window.expect_state("textbox", FIELD, ":focus");
    window.fill("textbox", FIELD, &format!("{command}{ENTER}"));
}

#[track_caller]
fn search_again(window: &Window, command: &str, finding: &str) {
    window.click("button", "Search again");
    search(window, command);
    window.expect_text(PANEL, finding);
}

/// The line in the thread has buttons of the same names.
#[track_caller]
fn click_in_panel(window: &Window, name: &str) {
    window.click_first(&format!("{PANEL} button[aria-label='{name}']"));
}

/// Waits for the row with these words to have this mark.
#[track_caller]
fn expect_mark(window: &Window, words: &str, mark: &str) {
    let row = format!(
        "[...document.querySelectorAll('[role=treeitem]')].findLast((row) => row.textContent.includes({}))",
        json!(words)
    );
    window.expect_script(&format!("return {row}?.querySelector('[role=img]')?.title"), json!(mark));
}

#[test]
fn an_agents_bad_step_is_found_told_to_it_and_taken_back() {
    let mut rig = rig(Cli::Claude);
    rig.sh("echo good > a.txt; printf '[run]\\ntest = \"cat a.txt; grep -q good a.txt\"' > respool.toml");
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "begin\nRUN echo 1 > one");
    rig.turn(&thread, "tidy up\nRUN echo 2 > two\nRUN echo spoilt > a.txt\nRUN echo 3 > three");
    rig.turn(&thread, "finish\nRUN echo 4 > four");
    let window = Window::open(&mut rig);

    window.type_prompt("my draft");
    window.click("button", "Time Machine");
    window.click("button", QUESTION);
    window.expect_text(PANEL, "for example to a database");
    window.click("button", "Use the project’s test command");
    audit(&window, PANEL, "Exit code 0 passes");
    window.click("button", "Find the step");
    window.expect_text(PANEL, "A step of turn 2 broke it");
    for words in ["tidy up", "exit code 1", "a.txt", "good"] {
        window.expect_text(PANEL, words);
    }
    window.expect_text(CURSOR, "echo spoilt");
    window.expect_text(CURSOR, "broke it");
    expect_mark(&window, "step 1", "Passed");
    expect_mark(&window, "step 2", "Failed");
    expect_mark(&window, "step 3", "Not tried, taken to fail");
    expect_mark(&window, "begin", "Not tried, taken to pass");
    audit(&window, PANEL, "Tell the agent");

    // Not the whole turn: only as far as the step before.
    window.click("button", "Rewind to before it");
    window.find("dialog", "Restore the files");
    window.expect_text("[role=dialog]", "To just after the earlier step");
    window.click("button", "Cancel");
    window.click("button", "Tell the agent");
    window.expect_state("textbox", "Prompt", ":focus");
    let draft = window.find("textbox", "Prompt").value().unwrap();
    assert!(draft.starts_with("my draft\n\n"), "{draft}");
    for words in ["grep -q good a.txt", "tidy up", "echo spoilt > a.txt", "Changed there: a.txt", "```\nspoilt\n```"] {
        assert!(draft.contains(words), "{draft}");
    }

    window.expect_text(NOTICE, "A step of turn 2 broke it");
    window.click("button", "Show");
    window.confirm("Show in the conversation");
    window.expect_text("article details[open]", "echo spoilt");
    window.click("button", "Show");
    window.click("button", "Take back this step");
    window.confirm("Take back");
    assert_eq!(["a.txt", "three", "four"].map(|path| rig.text(path).unwrap()), ["good", "3", "4"]);
    window.click("button", "Show");
    window.expect_text(PANEL, "1 file changed after the search began");
    click_in_panel(&window, "Dismiss the search");
    window.expect_none(PANEL);
    window.confirm("Close");
    window.expect_none(NOTICE);
}

#[test]
fn a_search_outlasts_the_dialog_the_page_and_the_link_while_the_thread_goes_on() {
    let (mut here, mut there) = (lab(), lab());
    here.env.insert("GTK_THEME".into(), "Adwaita:dark".into());
    let server = known_computer(&mut here, &mut there);
    broken_by_turn_three(&mut there);
    let window = Window::open(&mut here);
    window.resize(&here, 900, 600);
    window.expect_turns(4);

    window.type_prompt(&format!("{ALT}k{RELEASE_MODIFIERS}"));
    search(&window, &held_check(&there));
    window.expect_text(PANEL, "Run 1, at most 3 more");
    window.expect_text(&format!("{PANEL} pre"), "waiting");
    expect_mark(&window, "echo 4", "Being tried");
    audit(&window, PANEL, "Running it on the files after a step of turn 4");
    window.press(&ESCAPE.to_string());
    window.send("echo 5 > five");
    window.expect_turns(5);
    window.reload();
    window.expect_text(NOTICE, "Run 1, at most 3 more");
    audit(&window, NOTICE, "Stop");

    cut(&server, &window);
    window.expect_text(NOTICE, "when the link dropped");
    there.sh("touch ../go");
    mend(&server, &window);
    window.expect_text(NOTICE, "A step of turn 3 broke it");
    window.click("button", "Show");
    window.expect_text(PANEL, "1 file changed after the search began");
    window.expect_count("button", "Tell the agent", 0);
    audit(&window, PANEL, "echo bad");

    window.click("button", "Rewind to before it");
    window.find("dialog", "Rewind to before turn 3");
    window.expect_state("radio", "Conversation and files", ":checked");
    window.confirm("Rewind");
    window.expect_turns(2);
    assert_eq!(there.text("a.txt").unwrap(), "good");
    window.expect_text(NOTICE, "A step of cut turn 3 broke it");
    window.click("button", "Dismiss the search");
    window.expect_none(NOTICE);
}

#[test]
fn every_other_end_is_told_as_it_is() {
    let mut lab = lab();
    broken_by_turn_three(&mut lab);
    let window = Window::open(&mut lab);

    window.send("/bisect true");
    window.click("button", "Find the step");
    window.expect_text(PANEL, "The command passed");
    window.expect_count("button", "Take back this step", 0);
    search_again(&window, "false", "It also fails on the files from before turn 1");
    expect_mark(&window, "Start of the thread", "Failed");
    search_again(&window, "exit 125", "The command skipped every run");
    search_again(&window, "test -e one || exit 125; false", "It may never have passed");
    search_again(&window, &format!("{CHECK} || test -e four || exit 125; {CHECK}"), "One of 2 changes broke it");
    expect_mark(&window, "echo bad", "Skipped");
    window.expect_text(CURSOR, "may have broken it");
    audit(&window, PANEL, "cannot be told apart");

    search_again(&window, &held_check(&lab), "Run 1");
    click_in_panel(&window, "Stop the search");
    window.expect_text(PANEL, "The search was stopped");
    window.click("button", "Search again");
    window.fill("textbox", "Time limit", "0");
    window.expect_state("button", "Find the step", ":disabled");
    window.fill("textbox", "Time limit", &format!("0.02{ENTER}"));
    window.expect_text(PANEL, "ended at the time limit");
}

#[test]
fn a_failed_terminal_command_leads_to_the_users_own_edit_and_any_step_can_be_taken_back() {
    let mut lab = lab();
    lab.sh("echo good > a.txt; printf '[run]\\ntest = \"grep good a.txt\"' > respool.toml");
    let thread = lab.thread();
    lab.turn(&thread, "echo 1 > one");
    lab.sh("echo mine > a.txt");
    lab.turn(&thread, "echo 2 > two");
    let window = Window::open(&mut lab);

    window.click("button", "Run test");
    window.confirm("Approve and run");
    window.find("button", QUESTION);
    audit(&window, "main", "Exited with code 1");
    window.click("button", QUESTION);
    assert_eq!(window.find("textbox", FIELD).value().unwrap(), CHECK);
    window.press(&ENTER.to_string());
    window.expect_text(PANEL, "Edits before turn 2 broke it");
    window.expect_text(CURSOR, "Edits outside this thread’s turns");
    window.click("button", "Take back these changes");
    window.confirm("Take back");
    assert_eq!(["a.txt", "two"].map(|path| lab.text(path).unwrap()), ["good", "2"]);

    window.click("button", "Dismiss the search");
    window.expect_none(NOTICE);
    window.click("button", "Time Machine");
    window.expect_text(CURSOR, "echo 2");
    window.press(&RIGHT.to_string());
    window.expect_text("[role=treeitem][data-type=step]", "step 1");
    window.press(&format!("{DOWN}b"));
    window.confirm("Take back");
    assert_eq!((lab.text("one").as_deref(), lab.text("two")), (Some("1"), None));
}

#[test]
fn the_sample_shows_which_step_broke_it_and_who_wrote_a_line() {
    let mut lab = lab();
    let window = Window::open(&mut lab);
    window.resize(&lab, 900, 600);
    window.click("button", "Try the sample project");
    window.expect_turns(3);
    window.find("button", QUESTION);
    audit(&window, "[role=note]", "no eggs");

    window.click("button", QUESTION);
    assert_eq!(window.find("textbox", FIELD).value().unwrap(), "sh shopping-list.sh | grep eggs");
    window.press(&ENTER.to_string());
    window.expect_text(PANEL, "A step of turn 3 broke it");
    window.expect_text(PANEL, "recipes/flatbread.md");
    window.click("button", "Take back this step");
    window.confirm("Take back");
    let folder = window.page.run("return document.querySelector('h1 + p').textContent").unwrap();
    assert!(Path::new(folder.as_str().unwrap()).join("recipes/omelette.md").exists());
    window.expect_count("button", QUESTION, 0);

    window.click("button", "Why is this line here?");
    window.expect_text("[data-author]", "Before Respool");
    window.expect_text("[data-author] > [aria-label^='Line 8:']", "Turn 2");
}
