use respool_test_support::Cli;

use crate::window::{ALT, ESCAPE, Window};
use crate::{lab, rig};

#[test]
fn undo_takes_back_one_file_at_a_time_and_names_it() {
    let mut rig = rig(Cli::Claude);
    rig.sh("echo old > old.txt");
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "editing\nWRITE new.txt fresh\nRUN echo changed > old.txt");
    let window = Window::open(&mut rig);

    window.send("/undo");
    window.expect_text("body", "Undid the last edit to old.txt.");
    assert_eq!((rig.text("old.txt").as_deref(), rig.text("new.txt").as_deref()), (Some("old"), Some("fresh")));
    window.type_prompt(&format!("{ALT}u"));
    window.expect_text("body", "new.txt is removed");
    assert_eq!(rig.text("new.txt"), None);
    window.send("/undo");
    window.expect_text("[role=alert]", "what it changed has gone back, was left as it is, or is no longer kept");
    window.expect_turns(1);
}

#[test]
fn a_move_is_undone_in_one_press_and_that_is_undone_unless_the_file_was_edited_since() {
    let mut lab = lab();
    lab.sh("echo text > a");
    let thread = lab.thread();
    lab.turn(&thread, "mv a z");
    let window = Window::open(&mut lab);
    let files = || ["a", "z", "other"].map(|path| lab.text(path).unwrap_or_default());

    window.send("/undo");
    window.expect_text("body", "Undid the last edit: z is a again.");
    assert_eq!(files(), ["text", "", ""]);
    lab.sh("echo mine > other");
    window.click("button", "Undo");
    window.expect_text("body", "a is z again.");
    assert_eq!(files(), ["", "text", "mine"]);

    window.send("echo agent > z");
    window.expect_turns(2);
    window.send("/undo");
    window.expect_text("body", "Undid the last edit to z.");
    lab.sh("echo edited > z");
    window.click("button", "Undo");
    window.expect_text("[role=dialog]", "edited, not by a turn");
    assert_eq!(files(), ["", "edited", "mine"]);
    window.confirm("Restore");
    assert_eq!(files(), ["", "agent", "mine"]);
}

#[test]
fn an_undo_that_collides_with_a_later_edit_asks_what_to_do() {
    let mut lab = lab();
    lab.sh("echo old | tee a.txt b.txt");
    let thread = lab.thread();
    lab.turn(&thread, "echo agent > a.txt");
    lab.turn(&thread, "echo agent > b.txt");
    lab.sh("echo mine | tee a.txt b.txt");
    let window = Window::open(&mut lab);

    window.send("/undo");
    window.expect_text("[role=dialog]", "b.txt");
    window.confirm("Keep the file");
    window.expect_text("body", "b.txt stays as it is");
    window.send("/undo");
    window.expect_text("[role=dialog]", "a.txt");
    window.click("radio", "Take it back whole");
    window.confirm("Undo the edit");
    assert_eq!((lab.text("a.txt").as_deref(), lab.text("b.txt").as_deref()), (Some("old"), Some("mine")));
}

#[test]
fn what_an_undo_took_from_an_ignored_file_comes_back_from_the_time_machine() {
    let mut rig = rig(Cli::Claude);
    rig.sh("git init -q; echo .env > .gitignore");
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "editing\nWRITE .env KEY=agent");
    rig.sh("echo KEY=mine > .env");
    let window = Window::open(&mut rig);
    window.send("/undo");
    window.click("radio", "Take it back whole");
    window.confirm("Undo the edit");
    assert_eq!(rig.text(".env"), None);
    rig.sh("echo later > later.txt");

    window.send("/rewind");
    window.expect_text("[role=tree]", "only .env");
    window.click_first("[role=treeitem][data-type=state]");
    window.find("button", "Restore the file");
    window.expect_count("button", "Compare from here", 0);
    window.click("button", "Show changes since");
    window.expect_text("[data-kind=removed]", "KEY=mine");
    window.press(&ESCAPE.to_string());
    window.click("button", "Restore the file");
    window.expect_text("[role=dialog]", "Only .env goes back");
    window.confirm("Restore");
    assert_eq!([".env", "later.txt"].map(|path| rig.text(path).unwrap()), ["KEY=mine", "later"]);
}
