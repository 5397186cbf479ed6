//! The link is cut, or the window is killed, while something is under way.

use std::time::Duration;

use respool_test_support::{Cli, Lab, Server, wait_until};
use serde_json::json;

use crate::window::Window;
use crate::window::computers::known_computer;
use crate::{lab, rig};

const AWAY: &str = "nav [aria-label='On box, which is not connected']";
const WAITS: &str = "echo ran >> runs; echo fir''st; until [ -e ../go ]; do sleep 0.1; done; echo sec''ond";

/// Lets what `act` sends take effect, and returns while the answer is still on its way.
fn before_the_answer(server: &Server, act: impl Fn(), has_happened: impl Fn() -> bool) {
    server.relay.set_round_trip(Duration::from_secs(4));
    act();
    wait_until("the call to take effect", has_happened);
    server.relay.silence();
    server.relay.set_round_trip(Duration::ZERO);
}

pub fn cut(server: &Server, window: &Window) {
    server.relay.cut();
    wait_until("the threads to be marked", || window.page.select(AWAY).is_ok_and(|marks| !marks.is_empty()));
}

pub fn mend(server: &Server, window: &Window) {
    server.relay.mend();
    window.expect_none(AWAY);
}

pub fn kill_and_reopen(window: Window, here: &mut Lab) -> Window {
    let holders = format!("find /proc/[0-9]*/fd -lname '{}/*localstorage*' 2>/dev/null || true", here.root.display());
    assert_ne!(here.sh(&holders), "");
    window.page.kill_app();
    // The web view's own process writes the drafts out as it goes, and dropping the window would end it too soon.
    wait_until("the web view to close its storage", || here.sh(&holders).is_empty());
    drop(window);
    Window::open(here)
}

fn has(lab: &Lab, path: &str, text: &str) -> bool {
    lab.text(path).is_some_and(|found| found == text)
}

/// Its two turns write "one" and then "two" to the files `a` and `b`.
fn two_turns(there: &mut Lab) -> String {
    let thread = there.thread_with(json!({"title": "Notes"}));
    for word in ["one", "two"] {
        there.turn(&thread, &format!("echo {word} | tee a > b"));
    }
    thread
}

#[test]
fn a_cut_link_loses_no_prompt_and_the_window_says_what_became_of_a_rewind() {
    let (mut here, mut there) = (lab(), lab());
    let server = known_computer(&mut here, &mut there);
    let thread = two_turns(&mut there);
    let window = Window::open(&mut here);
    window.expect_turns(2);

    before_the_answer(&server, || window.send(WAITS), || has(&there, "runs", "ran"));
    cut(&server, &window);
    window.expect_text("main", "Still being sent");
    window.type_prompt("a draft");
    window.expect_text("article", "tee a");
    window.shot("link-down");
    mend(&server, &window);
    window.expect_text("article", "first");

    cut(&server, &window);
    window.expect_text("article", "was under way when the window last heard of it");
    window.expect_none("nav [aria-label=Working], main [role=alert]");
    there.sh("touch ../go");
    mend(&server, &window);
    window.expect_text("article", "second");
    window.expect_turns(3);
    window.expect_draft("a draft");
    assert!(has(&there, "runs", "ran") && there.turns(&thread).len() == 3);

    window.preview_files();
    window.expect_text("[role=dialog]", "runs");
    server.relay.silence();
    window.click("button", "Rewind");
    cut(&server, &window);
    window.expect_state("button", "Rewind", ":disabled");
    window.shot("rewind-lost");
    mend(&server, &window);
    window.expect_text("[role=dialog]", "nothing was rewound");
    assert!(has(&there, "a", "two"));

    before_the_answer(&server, || window.click("button", "Rewind"), || has(&there, "a", "one"));
    cut(&server, &window);
    mend(&server, &window);
    window.expect_turns(1);
    window.expect_text("[role=status]", "Rewound to turn 1");
    assert!(has(&there, "b", "one") && there.text("runs").is_none());
    window.click("button", "Undo rewind");
    wait_until("the files to return", || has(&there, "a", "two") && has(&there, "b", "two"));
}

#[test]
fn a_killed_window_comes_back_to_its_threads_its_drafts_and_its_prompts() {
    let (mut here, mut there) = (lab(), lab());
    let server = known_computer(&mut here, &mut there);
    let thread = two_turns(&mut there);
    let window = Window::open(&mut here);
    window.expect_turns(2);

    before_the_answer(&server, || window.send(WAITS), || has(&there, "runs", "ran"));
    window.type_prompt("a draft");
    server.relay.cut();
    let window = kill_and_reopen(window, &mut here);
    window.open_thread("Notes");
    window.expect_draft("a draft");
    window.expect_text("main", "on its way when the window closed");
    window.shot("opened-while-down");
    mend(&server, &window);
    window.expect_text("article", "first");
    there.sh("touch ../go");
    window.expect_text("article", "second");
    window.expect_turns(3);
    window.expect_draft("a draft");

    server.relay.silence();
    window.send(" that never arrives");
    window.expect_text("main", "Sending");
    let window = kill_and_reopen(window, &mut here);
    window.expect_draft("a draft that never arrives");
    assert!(has(&there, "runs", "ran") && there.turns(&thread).len() == 3);

    window.preview_files();
    window.expect_text("[role=dialog]", "runs");
    before_the_answer(&server, || window.click("button", "Rewind"), || has(&there, "a", "one"));
    let window = kill_and_reopen(window, &mut here);
    window.expect_turns(1);
    assert!(has(&there, "b", "one") && there.text("runs").is_none());
    window.choose_from_menu("Notes", "Undo rewind");
    wait_until("the files to return", || has(&there, "a", "two") && has(&there, "b", "two"));
}

#[test]
fn an_approval_outlasts_a_cut_and_a_killed_window_and_two_windows_show_the_same() {
    let (mut here, mut there) = (lab(), rig(Cli::Claude));
    let server = known_computer(&mut here, &mut there);
    there.agent_thread("ask");
    let (far, near) = (Window::open(&mut here), Window::open(&mut there));

    far.send("asking\nRUN echo ran >> runs");
    far.find("button", "Allow once");
    near.find("button", "Allow once");
    cut(&server, &far);
    let near = kill_and_reopen(near, &mut there);
    near.find("button", "Allow once");
    mend(&server, &far);
    far.click("button", "Allow once");
    for window in [&far, &near] {
        window.expect_text("article", "done: asking");
        window.expect_turns(1);
        window.expect_none("article section, main [role=alert]");
    }
    wait_until("both to show the same", || far.text("article") == near.text("article"));
    assert!(has(&there, "runs", "ran"));
}

#[test]
fn what_is_typed_around_a_cut_runs_once_is_saved_and_outlives_its_thread() {
    let (mut here, mut there) = (lab(), lab());
    let server = known_computer(&mut here, &mut there);
    let thread = two_turns(&mut there);
    let blocks = json!([{"id": "note", "type": "input", "label": "Note"}]);
    there.call("slate/write", json!({"threadId": thread, "blocks": blocks}));
    let window = Window::open(&mut here);
    window.expect_turns(2);
    window.find("textbox", "Note");

    before_the_answer(&server, || window.send("echo ran >> runs"), || has(&there, "runs", "ran"));
    cut(&server, &window);
    window.click("button", "Put back in the composer");
    window.expect_draft("echo ran >> runs");
    window.fill("textbox", "Note", "typed while away");
    window.expect_text("aside", "Kept here");
    window.shot("put-back");
    let window = kill_and_reopen(window, &mut here);
    window.open_thread("Notes");
    mend(&server, &window);
    window.expect_text("main", "taken out of the composer");
    window.expect_draft("");
    window.expect_turns(3);
    wait_until("the text to be saved", || {
        there.call("slate/read", json!({"threadId": thread}))["blocks"][0]["value"] == "typed while away"
    });

    window.type_prompt("a draft");
    window.shot("had-arrived");
    there.call("thread/delete", json!({"threadId": thread}));
    window.expect_text("main", "is no longer on box");
    assert_eq!(window.find("textbox", "Unsent text").value().unwrap(), "a draft");
    window.shot("orphaned-draft");
}
