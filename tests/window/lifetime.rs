//! The window among other programs: where it opens, what it logs, and how it quits.

use std::fs;

use respool_test_support::{Lab, Server, wait_for, wait_until};
use serde_json::json;

use crate::lab;
use crate::window::{CONTROL, RELEASE_MODIFIERS, Window};

#[test]
fn work_outlives_a_killed_or_closed_window_and_stop_and_quit_keeps_what_was_done() {
    let mut lab = lab();
    let thread = lab.thread();
    let window = Window::open(&mut lab);
    window.send("echo kept >file; echo is''-running a-secret-word; sleep 600");
    window.expect_text("article", "is-running");
    window.page.kill_app();
    drop(window);
    let answer = |window: &Window, lab: &Lab, keys: &str| {
        window.expect_text("article", "is-running");
        window.find("button", "Stop");
        window.type_prompt(&format!("{CONTROL}q{RELEASE_MODIFIERS}"));
        window.desktop.answer(lab, "Quit Respool[?]", keys);
    };

    let window = Window::open(&mut lab);
    answer(&window, &lab, "Escape");
    answer(&window, &lab, "Return");
    wait_until("the window to close", || window.desktop.window(&lab, "Respool").is_none());
    drop(window);

    let window = Window::open(&mut lab);
    answer(&window, &lab, "Right+Return");
    wait_until("the window to close", || window.desktop.window(&lab, "Respool").is_none());
    wait_until("the data directory to be free", || lab.sh("flock -n ../data/lock echo free || true") == "free");

    let turn = lab.turns(&thread).remove(0);
    assert_eq!((turn["status"].as_str(), turn["error"].as_str()), (Some("stopped"), None));
    assert_eq!((turn["hasCheckpoint"].as_bool(), lab.text("file").as_deref()), (Some(true), Some("kept")));
    let log = fs::read_dir(lab.data.join("logs")).unwrap().next().unwrap().unwrap().path();
    let log = fs::read_to_string(log).unwrap();
    assert!(log.contains("has started") && !log.contains("a-secret-word"), "{log}");
}

#[test]
fn stop_and_quit_stops_the_turns_on_other_computers_and_leaves_their_hosts() {
    let (mut here, mut there) = (lab(), lab());
    there.use_host();
    let server = Server::with_host(&there, &there.host_binary());
    server.introduce(&mut here, "box", "");
    Server::remember(&here, "box");
    let thread = there.thread();
    let turn = there.start(&thread, "echo is''-running; sleep 600");
    let window = Window::open(&mut here);
    window.expect_text("article", "is-running");

    window.type_prompt(&format!("{CONTROL}q{RELEASE_MODIFIERS}"));
    window.desktop.answer(&here, "Quit Respool[?]", "Right+Return");
    wait_until("the window to close", || window.desktop.window(&here, "Respool").is_none());
    assert_eq!(there.finish(&turn), "stopped");
    wait_until("the window's link to end", || there.call("host/status", json!({}))["clients"] == 0);
}

#[test]
fn the_window_opens_at_the_size_and_place_that_it_had() {
    let mut lab = lab();
    lab.thread();
    let size = |window: &Window| window.page.run("return `${innerWidth}x${innerHeight}`").unwrap();
    let window = Window::open(&mut lab);
    let id = wait_for("the window", || window.desktop.window(&lab, "Respool"));
    window.desktop.xdotool(&lab, &["windowmove", &id, "70", "50", "windowsize", &id, "900", "640"]);
    wait_until("the page to follow", || size(&window) == "900x640");
    // The page may be gone before the driver has answered.
    let _ = window.page.select("textarea").unwrap()[0].type_keys(&format!("{CONTROL}q"));
    wait_until("the window to be remembered", || lab.data.join("window.json").exists());
    wait_until("the window to end", || lab.sh("flock -n ../data/window.lock echo free || true") == "free");
    drop(window);

    let window = Window::open(&mut lab);
    wait_until("its size", || size(&window) == "900x640");
    let id = window.desktop.window(&lab, "Respool").unwrap();
    let place = window.desktop.xdotool(&lab, &["getwindowgeometry", &id]).unwrap();
    assert!(place.contains("70,50"), "{place}");
}
