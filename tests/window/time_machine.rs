use respool_test_support::Lab;
use serde_json::json;

use crate::lab;
use crate::window::{ALT, DELETE, DOWN, END, ENTER, ESCAPE, HOME, RIGHT, UP, Window};

const DIALOG: &str = "[role=dialog]";
const ROW: &str = "[role=treeitem]";
const CURSOR: &str = "[role=treeitem][aria-selected=true]";

/// A thread whose three turns write "one", "two" and "three" to a.txt. Returns it with the turns.
fn three_turns(lab: &mut Lab) -> (String, [String; 3]) {
    let thread = lab.thread_with(json!({"title": "Notes"}));
    let turns = ["one", "two", "three"].map(|word| lab.turn(&thread, &format!("echo {word} > a.txt")));
    (thread, turns)
}

/// Presses keys in the list, and waits for the cursor to be on a row with these words.
#[track_caller]
fn go(window: &Window, keys: &[char], words: &str) {
    window.expect_state("tree", "History", ":focus:not([aria-busy=true])");
    for key in keys {
        window.press(&key.to_string());
    }
    window.expect_text(CURSOR, words);
}

#[test]
fn esc_twice_clears_a_draft_or_opens_the_list_where_a_prompt_goes_back_to_the_composer() {
    let mut lab = lab();
    three_turns(&mut lab);
    let window = Window::open(&mut lab);

    window.type_prompt(&format!("half a thought{ESCAPE}{ESCAPE}"));
    window.expect_draft("");
    window.type_prompt(&UP.to_string());
    window.expect_draft("half a thought");
    window.type_prompt(&ESCAPE.to_string().repeat(4));
    go(&window, &[], "echo three");
    window.expect_text(CURSOR, "1 file, +1 −1");

    // A cancelled dialog leaves the list as it was.
    go(&window, &[UP], "echo two");
    window.press(&ENTER.to_string());
    window.find("radio", "Conversation only").type_keys(&ESCAPE.to_string()).unwrap();
    go(&window, &[UP], "echo one");
    window.press(&ENTER.to_string());
    window.click("radio", "Conversation and files");
    window.expect_text(DIALOG, "a.txt");
    window.confirm("Rewind");
    window.expect_turns(0);
    window.expect_draft("echo one > a.txt");
    window.expect_state("textbox", "Prompt", ":focus");
    assert_eq!(lab.text("a.txt"), None);

    window.click("button", "Bring back turns");
    window.confirm("Bring back");
    window.expect_turns(3);
    window.expect_draft("");
}

#[test]
fn cut_turns_are_a_branch_and_saved_states_and_steps_restore_the_files() {
    let mut lab = lab();
    let (thread, [first, ..]) = three_turns(&mut lab);
    lab.rewind(&thread, &first, "both");
    lab.turn(&thread, "echo four > a.txt");
    let window = Window::open(&mut lab);

    window.type_prompt(&format!("{ALT}h"));
    go(&window, &[UP], "saved state");
    let cut = window.text(&format!("{ROW}[data-cut=true]")).unwrap();
    assert!(cut.contains("echo two") && cut.contains("echo three") && !cut.contains("echo four"), "{cut}");
    window.press(&ENTER.to_string());
    window.expect_text(DIALOG, "1 file");
    window.confirm("Restore");
    assert_eq!(lab.text("a.txt").as_deref(), Some("three"));

    window.send("/rewind list");
    go(&window, &[HOME, DOWN, DOWN, RIGHT], "echo two");
    window.expect_text(&format!("{ROW}[data-type=file]"), "a.txt");
    go(&window, &[DOWN], "step 1");
    window.press(&ENTER.to_string());
    window.confirm("Restore");
    assert_eq!(lab.text("a.txt").as_deref(), Some("two"));
    window.expect_turns(2);
}

#[test]
fn a_named_checkpoint_is_compared_tagged_and_deleted() {
    let mut lab = lab();
    lab.sh("git init -q && git config user.name Test && git config user.email test@example.com");
    three_turns(&mut lab);
    lab.sh("echo mine > notes.txt");
    let window = Window::open(&mut lab);

    window.click("button", "Time Machine");
    go(&window, &[], "echo three");
    window.press("n");
    window.fill("textbox", "Name", &format!("works at last{ENTER}"));
    window.expect_text(ROW, "works at last");
    go(&window, &[DOWN, 'c'], "comparing");
    go(&window, &[HOME, DOWN], "echo one");
    window.press("c");
    window.find("dialog", "From turn 1 to “works at last”");
    window.expect_text(DIALOG, "notes.txt");
    window.press(&ESCAPE.to_string());

    go(&window, &[END, UP], "named checkpoint");
    window.press("t");
    window.click("button", "Save tag");
    window.expect_text("body", "The project has the tag works-at-last");
    assert_eq!(lab.sh("git show works-at-last:notes.txt").trim(), "mine");

    go(&window, &[], "works at last");
    window.press(&DELETE.to_string());
    window.click("button", "Delete checkpoint");
    window.expect_none(&format!("{ROW}[data-type=state]"));
    go(&window, &[], "Now");
    window.press(&ESCAPE.to_string());
    window.expect_state("button", "Time Machine", ":focus");
}

#[test]
fn rewind_typed_during_a_turn_waits_for_its_end_and_goes_before_the_queue() {
    let mut lab = lab();
    three_turns(&mut lab);
    let window = Window::open(&mut lab);

    window.send("/rewind 9");
    window.expect_text("[role=alert]", "This thread has 3 turns. Usage: /rewind");
    window.fill("textbox", "Prompt", &format!("/bin/sh -c 'until test -e ../go; do sleep 0.1; done'{ENTER}"));
    window.find("button", "Stop");
    window.send("/rewind 3");
    window.expect_text("main", "opens when this turn ends");
    window.send("touch queued");
    window.expect_text("main", "1 prompt held");
    window.expect_none(DIALOG);

    lab.sh("touch ../go");
    window.expect_text(DIALOG, "2 turns leave");
    window.confirm("Rewind");
    window.expect_turns(2);
    window.expect_draft("echo three > a.txt");
    window.expect_text("main", "1 prompt held");
    assert_eq!(lab.text("queued"), None);
}

#[test]
fn a_long_history_draws_only_the_rows_in_view_and_can_be_searched() {
    let mut lab = lab();
    let thread = lab.thread();
    for number in 1..=120 {
        lab.turn(&thread, &format!(": prompt {number}."));
    }
    let window = Window::open(&mut lab);

    window.send("/rewind");
    go(&window, &[], "prompt 120.");
    assert!(window.page.select(ROW).unwrap().len() < 50);
    go(&window, &[HOME, DOWN], "prompt 1.");
    window.press("/");
    window.press(&format!("3{ENTER}"));
    go(&window, &[], "prompt 3.");
    window.press("/");
    window.press(&format!("prompt 77{ENTER}"));
    go(&window, &[], "prompt 77.");
    window.press(&ENTER.to_string());
    window.expect_text(DIALOG, "44 turns leave");
}
