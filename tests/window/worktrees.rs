use std::path::PathBuf;

use serde_json::json;

use crate::lab;
use crate::window::Window;

#[test]
fn a_worktree_gets_the_files_that_settings_name_and_goes_only_with_leave_to_lose_its_work() {
    let mut lab = lab();
    lab.sh("git init -q; echo '*.local' > .gitignore; touch a.local; git add .; git commit -qm one");
    lab.thread_with(json!({"title": "Main"}));
    let window = Window::open(&mut lab);
    window.click("button", "Settings");
    window.click("tab", "Threads");
    window.fill("textbox", "Ignored files and folders to copy into a new worktree", ".env*, *.local");
    window.confirm("Save");

    window.click("button", "New thread");
    window.pick("Agent", "Shell");
    window.click("checkbox", "Worktree");
    window.fill("textbox", "First prompt", "touch draft.txt; pwd");
    window.confirm("Create and send");
    window.expect_turns(1);
    let listed = lab.sh("git worktree list --porcelain | sed -n 's/^worktree //p' | tail -1");
    let root = PathBuf::from(listed.trim());
    assert!(root.join("a.local").exists() && root.join("draft.txt").exists());
    assert_eq!(lab.text("draft.txt"), None);

    window.choose_from_menu("touch draft.txt; pwd", "Delete");
    window.click("checkbox", "Also remove its worktree");
    window.expect_text("[role=dialog] ul", "draft.txt");
    window.expect_text("[role=dialog]", "saved for 30 days in the Time Machine of “project”");
    window.expect_state("button", "Delete", ":disabled");
    window.click("checkbox", "Discard this unsaved work");
    std::fs::write(root.join("late.txt"), "").unwrap();
    window.click("button", "Delete");
    window.expect_text("[role=dialog] ul", "late.txt");
    window.expect_state("button", "Delete", ":disabled");
    window.click("checkbox", "Discard this unsaved work");
    window.confirm("Delete");
    assert!(!root.exists());
    window.expect_text("h1", "Main");

    window.send("/rewind list");
    window.expect_text("[role=tree]", "The worktree of “touch draft.txt; pwd”, as it was removed");
    window.click_first("[role=treeitem][data-type=state]");
    window.click("button", "Restore the files");
    window.expect_text("[role=dialog] ul", "late.txt");
    window.confirm("Restore");
    assert!(lab.folder.join("draft.txt").exists() && lab.folder.join("late.txt").exists());
}

#[test]
fn the_delete_dialog_knows_what_was_applied_and_what_removing_the_worktree_takes() {
    let mut lab = lab();
    lab.sh("git init -q; git commit -q --allow-empty -m one");
    let thread = lab.thread_with(json!({"title": "Aside", "worktree": true}));
    lab.turn(&thread, "echo new > new.txt");
    lab.call("worktree/bringIn", json!({"threadId": thread}));
    let window = Window::open(&mut lab);

    window.choose_from_menu("Aside", "Delete");
    window.expect_text("[role=dialog]", "It holds nothing unsaved. Its changes to 1 file are in the main folder too.");
    window.expect_text("[role=dialog]", "The folder is not touched");
    window.click("checkbox", "Also remove its worktree");
    window.expect_text("[role=dialog]", "The worktree's Time Machine goes with it.");
    window.confirm("Delete");
    assert_eq!(lab.text("new.txt").unwrap(), "new");
}
