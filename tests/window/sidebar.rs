use respool_test_support::{Cli, wait_until};
use serde_json::json;

use crate::window::{ALT, CONTROL, DOWN, END, ENTER, LEFT, Window};
use crate::{lab, rig};

#[track_caller]
fn expect_lines(window: &Window, lines: &[&str]) {
    let name = "(line.querySelector('[aria-current] > :first-child') ?? line).textContent";
    let script = format!("return [...document.querySelectorAll('nav li')].map((line) => {name})");
    window.expect_script(&script, json!(lines));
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
    let new = lab.thread_with(json!({"title": "New"}));
    lab.thread_with(json!({"title": "Child", "parentId": new}));
    let window = Window::open(&mut lab);
    expect_mark(&window, "Old", "Shares its folder", true);

    window.click("button", "Menu of Old");
    window.click("menuitem", "Pin");
    expect_lines(&window, &["Pinned", "Old", "project", "New", "Child"]);
    window.choose_from_menu("New", "Archive");
    expect_lines(&window, &["Pinned", "Old", "Archived (2)"]);
    window.expect_text("h1", "Old");
    expect_mark(&window, "Old", "Shares its folder", false);

    window.click("button", "Archived (2)");
    window.choose_from_menu("New", "Restore");
    window.choose_from_menu("Old", "Unpin");
    expect_lines(&window, &["project", "New", "Child", "Old"]);
}

#[test]
fn a_row_tells_its_agent_branch_age_and_lines_and_held_prompts_do_not_look_finished() {
    let mut lab = lab();
    lab.sh("git init -qb topic && seq 2 > a.txt && git add . && git commit -qm first");
    let thread = lab.thread_with(json!({"title": "Notes"}));
    lab.turn(&thread, "seq 2 5 > a.txt");
    let window = Window::open(&mut lab);
    for fact in ["Shell · topic", "+3 −1", "now"] {
        window.expect_text("nav [aria-current=true]", fact);
    }

    window.send("sleep 600");
    expect_mark(&window, "Notes", "Working", true);
    window.send("true");
    window.expect_text("main", "1 prompt queued");
    window.click("button", "Stop");
    expect_mark(&window, "Notes", "Has held prompts", true);
}

#[test]
fn waiting_threads_are_counted_and_reached_past_a_fold_and_a_hidden_sidebar() {
    let mut rig = rig(Cli::Claude);
    for title in ["Alpha", "Bravo", "Charlie"] {
        rig.thread_with(json!({"title": title, "agent": "claude", "access": "ask"}));
    }
    let window = Window::open(&mut rig);
    let expect_title = |title: &str| wait_until(title, || window.desktop.window(&rig, title).is_some());
    for title in ["Alpha", "Bravo", "Charlie"] {
        window.open_thread(title);
        window.send(&format!("asking\nRUN touch {title}"));
        window.find("button", "Allow once");
    }
    expect_title(r"Respool \(3 waiting\)");

    window.click("button", "project");
    window.reload();
    expect_lines(&window, &["project (3)"]);
    window.page.select("nav h2 [aria-label='A thread under it: Waiting for you']").unwrap().pop().unwrap();
    window.type_prompt(&format!("{CONTROL}b"));
    window.expect_none("nav li");
    for title in ["Alpha", "Bravo", "Charlie"] {
        window.type_prompt(&format!("{ALT}n"));
        window.expect_text("h1", title);
    }
    for (count, title) in [("3 threads", "Alpha"), ("2 threads", "Bravo"), ("1 thread", "Charlie")] {
        window.click("button", &format!("{count} waiting for you"));
        window.expect_text("h1", title);
        window.click("button", "Allow once");
    }
    expect_title("Respool");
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
