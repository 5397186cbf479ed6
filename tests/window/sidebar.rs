use respool_test_support::wait_until;
use serde_json::json;

use crate::lab;
use crate::window::{DOWN, END, ENTER, LEFT, Window};

#[track_caller]
fn expect_lines(window: &Window, lines: &[&str]) {
    let script = "return [...document.querySelectorAll('nav li')].map((line) => line.textContent)";
    wait_until(&format!("the lines {lines:?}"), || window.page.run(script).is_ok_and(|shown| shown == json!(lines)));
}

#[track_caller]
fn expect_mark(window: &Window, title: &str, mark: &str, marked: bool) {
    let css = format!("nav li:has([title='{title}']) [role=img][aria-label^='{mark}']");
    wait_until(&format!("{css}: {marked}"), || window.page.select(&css).is_ok_and(|found| found.is_empty() != marked));
}

#[test]
fn marks_tell_what_works_failed_or_is_unread_also_through_a_fold() {
    let mut lab = lab();
    let parent = lab.thread_with(json!({"title": "Parent"}));
    lab.thread_with(json!({"title": "Child", "parentId": parent}));
    lab.thread_with(json!({"title": "Broken"}));
    let window = Window::open(&mut lab);
    window.desktop.focus_window(&lab);

    window.send("false");
    expect_mark(&window, "Broken", "Its latest turn failed", true);
    window.open_thread("Child");
    window.send("until test -e go; do sleep 0.1; done");
    expect_mark(&window, "Child", "Working", true);
    window.open_thread("Broken");
    window.click("button", "Threads under Parent");
    expect_lines(&window, &["project", "Broken", "Parent"]);
    expect_mark(&window, "Parent", "A thread under it: Working", true);

    lab.sh("touch go");
    expect_mark(&window, "Parent", "A thread under it: Unread", true);
    window.click("button", "Threads under Parent");
    expect_mark(&window, "Child", "Unread", true);
    window.open_thread("Child");
    expect_mark(&window, "Child", "Unread", false);
}

#[test]
fn a_thread_is_pinned_archived_and_restored() {
    let mut lab = lab();
    lab.thread_with(json!({"title": "Old"}));
    lab.thread_with(json!({"title": "New"}));
    let window = Window::open(&mut lab);
    expect_mark(&window, "Old", "Shares its folder", true);

    window.click("button", "Menu of Old");
    window.click("menuitem", "Pin");
    expect_lines(&window, &["Pinned", "Old", "project", "New"]);
    window.choose_from_menu("New", "Archive");
    expect_lines(&window, &["Pinned", "Old", "Archived (1)"]);
    window.expect_text("h1", "Old");
    expect_mark(&window, "Old", "Shares its folder", false);

    window.click("button", "Archived (1)");
    window.choose_from_menu("New", "Restore");
    window.choose_from_menu("Old", "Unpin");
    expect_lines(&window, &["project", "New", "Old"]);
}

#[test]
fn of_many_threads_few_are_drawn_and_the_keyboard_reaches_all() {
    let mut lab = lab();
    for number in 0..200 {
        lab.thread_with(json!({"title": format!("Thread {number}")}));
    }
    let parent = lab.thread_with(json!({"title": "Parent"}));
    lab.thread_with(json!({"title": "Child", "parentId": parent}));
    let window = Window::open(&mut lab);

    window.open_thread("Parent");
    assert!(window.page.select("nav li").unwrap().len() < 50);
    window.page.select("nav [aria-current=true]").unwrap()[0].type_keys(&LEFT.to_string()).unwrap();
    window.expect_none("nav [title=Child]");
    window.press(&DOWN.to_string());
    window.expect_text("nav li :focus", "Thread 199");
    window.press(&END.to_string());
    window.expect_text("nav li :focus", "Thread 0");
    window.press(&ENTER.to_string());
    window.expect_text("h1", "Thread 0");
}
