//! A folder that is away, and Locate the folder.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use respool_test_support::Lab;
use serde_json::json;

use crate::lab;
use crate::window::Window;

const LOCATE: &str = "Locate the folder";
const DISCARD: &str = "Discard changes since this reply";
const PANE: &str = "section[aria-label=Changes]";

/// A project with two turns and an edit after them, and the place that it is to move to.
fn project() -> (Lab, PathBuf) {
    let mut lab = lab();
    lab.sh("git init -q && echo old > a.txt && git add . && git commit -qm first");
    let thread = lab.thread_with(json!({"title": "Notes"}));
    lab.turn(&thread, "echo one > a.txt");
    lab.turn(&thread, "echo two > a.txt");
    lab.sh("echo mine > mine.txt");
    lab.quit();
    let moved = lab.root.join("renamed");
    (lab, moved)
}

#[test]
fn a_moved_folder_is_located_with_the_picker_and_still_rewinds() {
    let (mut lab, moved) = project();
    fs::rename(&lab.folder, &moved).unwrap();
    let window = Window::open(&mut lab);
    window.expect_text("[role=alert]", "does not exist");
    window.expect_text("[role=alert]", "No file moves");
    window.type_prompt("half a thought");

    window.click("button", LOCATE);
    window.desktop.pick_folder(&lab, &moved);
    window.expect_none("[role=alert]");
    window.expect_text("main header", moved.to_str().unwrap());
    window.expect_text("nav h2", "renamed");
    window.expect_draft("half a thought");
    window.find("button", DISCARD);

    window.preview_files();
    window.confirm("Rewind");
    assert_eq!(fs::read_to_string(moved.join("a.txt")).unwrap(), "one\n");
    assert!(!lab.folder.exists());
}

#[test]
fn the_place_that_a_symlink_leads_to_takes_one_click() {
    let (mut lab, moved) = project();
    fs::rename(&lab.folder, &moved).unwrap();
    symlink(&moved, &lab.folder).unwrap();
    let window = Window::open(&mut lab);
    window.expect_text("[role=alert]", moved.to_str().unwrap());

    window.click("button", "Use that place");
    window.expect_none("[role=alert]");
    window.send("pwd -P");
    window.expect_text("article", moved.to_str().unwrap());
}

#[test]
fn nothing_counts_as_deleted_while_the_folder_is_away_and_the_notice_goes_when_it_is_back() {
    let (mut lab, moved) = project();
    let window = Window::open(&mut lab);
    window.find("button", DISCARD);
    window.click("button", "Changes");
    window.expect_text(PANE, "2 files, +2 −1");

    fs::rename(&lab.folder, &moved).unwrap();
    window.page.run("window.dispatchEvent(new Event('focus'))").unwrap();
    window.find("button", LOCATE);
    window.expect_text(PANE, "while the folder is away");
    window.expect_count("button", DISCARD, 0);

    fs::rename(&moved, &lab.folder).unwrap();
    window.expect_none("[role=alert]");
    window.expect_text(PANE, "2 files, +2 −1");
    lab.sh("echo more > more.txt");
    window.expect_text(PANE, "3 files, +3 −1");
}

#[test]
fn choosing_the_folders_own_path_asks_first() {
    let (mut lab, moved) = project();
    fs::rename(&lab.folder, &moved).unwrap();
    let window = Window::open(&mut lab);

    window.click("button", LOCATE);
    fs::create_dir(&lab.folder).unwrap();
    window.desktop.pick_folder(&lab, &lab.folder);
    window.expect_text("[role=dialog]", "cancel and mount it");
    window.confirm("Use it as it is");
    window.expect_text("body", "The thread now works in");
}
