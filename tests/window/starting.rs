//! Starting `respool` while another has the data directory.

use std::fs::{self, File};

use respool_test_support::{Lab, wait_for, wait_until};
use serde_json::json;

use super::desktop::{Desktop, Program};
use crate::lab;
use crate::window::{CONTROL, RELEASE_MODIFIERS, Window};

/// A window opens on “Here”, in the project. “Elsewhere” is in `../other`.
fn lab_with_two_folders() -> Lab {
    let mut lab = lab();
    lab.sh("mkdir ../other");
    lab.thread_with(json!({"title": "Elsewhere", "folder": lab.root.join("other")}));
    lab.thread_with(json!({"title": "Here"}));
    lab
}

fn start(desktop: &Desktop, lab: &Lab, folder: &str) -> Program {
    Program::start(desktop.command(lab, crate::RESPOOL).current_dir(&lab.folder).arg(folder))
}

#[track_caller]
fn wait_for_request(lab: &Lab) {
    wait_until("a request in the inbox", || {
        let mut files = fs::read_dir(lab.data.join("inbox")).into_iter().flatten().flatten();
        files.any(|file| file.path().extension().is_some_and(|extension| extension == "open"))
    });
}

#[track_caller]
fn assert_opens(desktop: &Desktop, lab: &Lab) {
    let title = wait_for("a window or a refusal", || {
        desktop.xdotool(lab, &["search", "--onlyvisible", "--name", "^Respool", "getwindowname"])
    });
    assert_eq!(title, "Respool");
}

#[test]
fn a_window_opens_once_the_last_one_has_ended() {
    let mut lab = lab();
    lab.thread();
    lab.quit();
    // A window that was killed holds this until its process is gone.
    let lock = File::create(lab.data.join("window.lock")).unwrap();
    lock.lock().unwrap();
    let desktop = Desktop::start(&lab);
    let _respool = start(&desktop, &lab, ".");
    wait_for_request(&lab);
    drop(lock);
    assert_opens(&desktop, &lab);
}

#[test]
fn a_window_opens_once_serve_has_ended() {
    let mut lab = lab();
    lab.thread();
    let desktop = Desktop::start(&lab);
    let _respool = start(&desktop, &lab, ".");
    wait_for_request(&lab);
    lab.quit();
    assert_opens(&desktop, &lab);
}

#[test]
fn a_window_that_is_slow_to_quit_leaves_the_folder_to_a_new_one() {
    let mut lab = lab();
    let (last, desktop) = (Window::open(&mut lab), Desktop::start(&lab));
    let host = lab.attach().call("host/status", json!({})).unwrap()["processId"].take();
    lab.sh(&format!("kill -STOP {host}"));
    // Of two calls, one returns at once, and only when the other is under way. The page may be gone even so.
    let _ = last.page.run("return Promise.race([1, 2].map(() => __TAURI_INTERNALS__.invoke('quit')))");
    let _respool = start(&desktop, &lab, ".");
    wait_until("the last window to close", || last.desktop.window(&lab, "Respool").is_none());
    lab.sh(&format!("kill -CONT {host}"));
    assert_opens(&desktop, &lab);
}

#[test]
fn a_window_takes_folders_while_it_asks_whether_to_quit_and_after_cancel() {
    let mut lab = lab_with_two_folders();
    let window = Window::open(&mut lab);
    window.send("echo is''-running; sleep 600");
    window.expect_text("article", "is-running");
    window.type_prompt(&format!("{CONTROL}q{RELEASE_MODIFIERS}"));
    wait_for("the question", || window.desktop.window(&lab, "Quit Respool[?]"));

    let _asking = start(&window.desktop, &lab, "../other");
    window.expect_text("h1", "Elsewhere");
    window.desktop.answer(&lab, "Quit Respool[?]", "Escape");
    let _cancelled = start(&window.desktop, &lab, ".");
    window.expect_text("h1", "Here");
}

#[test]
fn the_folder_of_an_interrupted_start_is_not_opened_by_the_next() {
    let mut lab = lab_with_two_folders();
    let desktop = Desktop::start(&lab);
    let interrupted = start(&desktop, &lab, "../other");
    wait_for_request(&lab);
    drop(interrupted);

    let window = Window::open(&mut lab);
    window.send("touch sent");
    window.expect_turns(1);
    assert_eq!(lab.text("sent").as_deref(), Some(""));
}
