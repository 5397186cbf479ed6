//! Long output reaches the window only when it is opened, copied or searched.

use std::fs;

use respool_test_support::{Cli, Rig, wait_until};
use serde_json::json;

use crate::window::accessibility::{Audit, tour};
use crate::window::computers::known_computer;
use crate::window::links::{cut, mend};
use crate::window::transcript::MATCH_IN_VIEW;
use crate::window::{ALT, CONTROL, ENTER, Window};
use crate::{lab, rig};

const BETWEEN: &str = "Show the lines in between";
const OPENED: &str = "article [tabindex] pre";
const COUNT: &str = "return document.querySelector('[role=search] output').textContent";

#[test]
fn output_that_is_not_loaded_keeps_its_colours_and_is_copied_and_searched_whole() {
    let mut lab = lab();
    let thread = lab.thread_with(json!({"title": "Loud"}));
    lab.turn(&thread, "seq 9000; echo NEE''DLE; seq 9000");
    lab.turn(&thread, "seq 9000");
    lab.turn(&thread, r"seq 9000; printf '\033[31mnee''dle\n'; seq 20000");
    let whole = lab.turns(&thread)[2]["reply"].take();
    let window = Window::open(&mut lab);
    window.expect_text("article [data-part$=tail] [data-colour=red]", "20000");

    window.click_first("article[aria-label='Turn 3'] [aria-label='Copy the reply']");
    wait_until("the button's copy", || window.desktop.clipboard(&lab) == whole);

    window.type_prompt(&format!("{CONTROL}f"));
    window.fill("textbox", "Find in the conversation", "Needle");
    window.expect_script(COUNT, json!("1 of 2"));
    window.expect_script(MATCH_IN_VIEW, json!(["Turn 3", "needle"]));
    window.press(&ENTER.to_string());
    window.expect_script(MATCH_IN_VIEW, json!(["Turn 1", "NEEDLE"]));
    window.click("button", "Close the search");

    fs::write(lab.root.join("other"), "other").unwrap();
    let _other = window.desktop.copy(&lab, "UTF8_STRING", &lab.root.join("other"));
    window.type_prompt(&format!("{ALT}c"));
    wait_until("the key's copy", || window.desktop.clipboard(&lab) == whole);
}

#[test]
fn output_that_was_opened_as_it_streamed_stays_open_when_its_turn_ends() {
    let mut lab = lab();
    lab.thread();
    let window = Window::open(&mut lab);
    window.send("seq 5000; until test -e go; do sleep 0.1; done; echo la''st");
    window.click("button", BETWEEN);
    window.expect_text(OPENED, "25");
    window.page.run("window.opened = document.querySelector('article div[tabindex]')").unwrap();
    lab.sh("touch go");
    window.expect_turns(1);
    window.expect_script(
        "opened.scrollTop = 1e6; return opened.isConnected && opened.textContent.includes('last')",
        json!(true),
    );
}

#[test]
fn without_a_link_the_ends_still_show_and_the_rest_comes_when_it_is_back() {
    let (mut here, mut there) = (lab(), lab());
    let server = known_computer(&mut here, &mut there);
    let thread = there.thread();
    there.turn(&thread, "seq 5000");
    let window = Window::open(&mut here);
    window.expect_text("article", "4999");

    cut(&server, &window);
    window.click("button", BETWEEN);
    window.expect_text("article", "The full text (24 kB) loads once the link is back.");
    window.expect_text("article", "4999");
    window.type_prompt(&format!("{CONTROL}f"));
    window.fill("textbox", "Find in the conversation", "2500");
    window.expect_text("main", "Long output was not searched.");
    window.click("button", "Close the search");
    mend(&server, &window);
    window.expect_text(OPENED, "25");
}

fn make_long_call(rig: &mut Rig) {
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "one\nRUN seq 2000; echo nee''dle; seq 2000");
}

#[test]
fn a_search_opens_a_long_call_that_is_not_loaded() {
    let mut rig = rig(Cli::Claude);
    make_long_call(&mut rig);
    let window = Window::open(&mut rig);
    window.expect_text("article summary", "Ran 1 command");
    window.type_prompt(&format!("{CONTROL}f"));
    window.fill("textbox", "Find in the conversation", "needle");
    window.expect_script(MATCH_IN_VIEW, json!(["Turn 1", "needle"]));
}

#[test]
fn a_long_call_opens_whole_and_has_no_violation() {
    let open = |audit: &mut Audit| {
        audit.window.click_first("article summary");
        audit.check("article details details", "needle");
    };
    tour(make_long_call, &[open]);
}
