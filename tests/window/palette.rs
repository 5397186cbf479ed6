//! The command palette, the keys, and what else the window remembers.

use respool_test_support::wait_until;
use serde_json::json;

use crate::lab;
use crate::window::{ALT, CONTROL, ENTER, ESCAPE, Window};

const CHOSEN: &str = "[role=option][aria-selected=true]";

fn search(window: &Window, query: &str) {
    window.type_prompt(&format!("{CONTROL}k"));
    window.fill("combobox", "Search actions, threads and conversations", query);
}

#[test]
fn the_palette_finds_turns_threads_and_actions_and_each_thread_keeps_its_draft() {
    let mut lab = lab();
    let older = lab.thread_with(json!({"title": "Café menu"}));
    lab.turn(&older, "echo 東京タワーの写真");
    for number in 2..=30 {
        lab.turn(&older, &format!("echo filler {number}"));
    }
    lab.thread_with(json!({"title": "Notes"}));
    let window = Window::open(&mut lab);
    window.open_thread("Notes");
    window.type_prompt("half a thought");

    search(&window, "タワー");
    window.expect_text(&format!("{CHOSEN} mark"), "タワー");
    window.press(&ENTER.to_string());
    window.expect_text("h1", "Café menu");
    window.expect_text("article[aria-label='Turn 1']", "東京タワーの写真");
    window.expect_draft("");

    search(&window, &format!("notes{ENTER}"));
    window.expect_text("h1", "Notes");
    window.expect_draft("half a thought");
    search(&window, "cafe");
    window.expect_text(CHOSEN, "Café menu");
    window.press(&ESCAPE.to_string());
    window.expect_state("textbox", "Prompt", ":focus");

    search(&window, "undo rewind");
    window.expect_text("[role=option][aria-disabled=true]", "Does not apply now");
    window.fill("combobox", "Search actions, threads and conversations", &format!("machine{ENTER}"));
    window.expect_state("tree", "History", ":focus");
    window.press(&ESCAPE.to_string());
    window.expect_state("textbox", "Prompt", ":focus");
}

#[test]
fn one_thread_hides_no_other_and_the_palette_says_what_it_leaves_out() {
    let mut lab = lab();
    let quiet = lab.thread_with(json!({"title": "Quiet"}));
    lab.turn(&quiet, "echo needle");
    let loud = lab.thread_with(json!({"title": "Loud"}));
    for number in 1..=52 {
        lab.turn(&loud, &format!("echo needle {number}"));
    }
    let window = Window::open(&mut lab);
    let count = "return document.querySelectorAll('[role=option]:has(mark)').length";

    search(&window, "needle");
    window.expect_text("[role=listbox]", "Quiet");
    window.expect_script(count, json!(4));
    window
        .expect_script(&format!(r"return /\d:\d\d/.test(document.querySelector('{CHOSEN}').textContent)"), json!(true));
    window.click("option", "More matches in “Loud”");
    window.expect_script(count, json!(50));
    window.expect_text("[role=dialog] [role=status]", "More turns match than are shown");
    window.press(&ESCAPE.to_string());
    window.expect_script(count, json!(4));

    window.fill("combobox", "Search actions, threads and conversations", "proj");
    window.expect_text("[role=group][aria-label='Project project']", "Quiet");
    window.click_first("[role=group][aria-label='Project project'] > :last-child");
    assert_eq!(window.find("textbox", "Folder").value().unwrap(), lab.folder.to_str().unwrap());
}

#[test]
fn a_changed_key_the_zoom_and_a_draft_outlast_a_reload() {
    let mut lab = lab();
    lab.thread();
    let window = Window::open(&mut lab);
    let width = || window.page.run("return innerWidth").ok().and_then(|width| width.as_u64());
    let plain = width().unwrap();

    window.send("/keys");
    window.click("button", "Time Machine: Alt+H");
    window.press(&format!("{ALT}u"));
    window.expect_text("[role=alert]", "Alt+U is the key of “Undo last edit”");
    window.click("button", "Use it here");
    window.find("button", "Undo last edit: no key");
    window.press(&format!("{CONTROL}-"));
    wait_until("the zoom", || width() > Some(plain));
    window.press(&ESCAPE.to_string());
    window.expect_none("[role=dialog]");
    window.type_prompt("half a thought");

    window.reload();
    window.expect_draft("half a thought");
    window.type_prompt(&format!("{ALT}u"));
    window.find("dialog", "Time Machine");
    window.press(&format!("{CONTROL}0"));
    wait_until("the plain size", || width() == Some(plain));
}
