//! The sidebar, the Changes pane and the slate: their widths, the focus, and what they may cover.

use respool_test_support::{Cli, Lab};
use serde_json::{Value, json};

use crate::window::{ALT, CONTROL, END, ENTER, HOME, LEFT, RIGHT, Window};
use crate::{lab, rig};

fn thread_with_changes_and_a_slate(lab: &mut Lab, settings: Value) {
    lab.sh("git init -q && seq 5 > a.txt && git add . && git commit -qm first && echo 6 >> a.txt");
    let thread = lab.thread_with(settings);
    let blocks = json!([{"id": "a", "type": "markdown", "text": "The plan"}]);
    lab.call("slate/write", json!({"threadId": thread, "blocks": blocks}));
}

fn width_of(pane: &str) -> String {
    format!("return document.querySelector('[data-pane={pane}]').offsetWidth")
}

#[test]
fn panes_resize_by_drag_and_by_key_within_limits_and_remember() {
    let mut lab = lab();
    thread_with_changes_and_a_slate(&mut lab, json!({}));
    let window = Window::open(&mut lab);
    let press = |pane: &str, keys: &[char]| {
        window.find("separator", &format!("Width of the {pane}")).type_keys(&String::from_iter(keys)).unwrap();
    };

    let usual = window.page.run(&width_of("sidebar")).unwrap().as_u64().unwrap();
    let [from, to] = [usual + 2, 222].map(|x| x.to_string());
    window.desktop.on_main_window(&lab, &["mousemove", "--window", "%1", &from, "300", "mousedown", "1"]);
    window.desktop.on_main_window(&lab, &["mousemove", "--window", "%1", &to, "300", "mouseup", "1"]);
    window.expect_script(&width_of("sidebar"), json!(220));
    press("slate", &[HOME, LEFT, LEFT, RIGHT]);
    window.expect_script(&width_of("slate"), json!(256));
    window.reload();
    window.expect_script(&width_of("sidebar"), json!(220));
    window.expect_script(&width_of("slate"), json!(256));

    window.click("button", "Slate");
    window.click("button", "Changes");
    press("changes", &[END]);
    window.expect_script("return document.querySelector('[aria-label=Conversation]').offsetWidth", json!(360));
    press("sidebar", &[ENTER]);
    window.expect_script(&width_of("sidebar"), json!(usual));
}

#[test]
fn the_keys_of_the_panes_take_the_focus_in_and_back() {
    let mut lab = lab();
    thread_with_changes_and_a_slate(&mut lab, json!({"title": "Notes"}));
    let window = Window::open(&mut lab);
    window.click("button", "Slate");

    for (key, pane, words) in [('g', "changes", "6"), ('j', "slate", "The plan")] {
        window.type_prompt(&format!("{CONTROL}{key}"));
        window.expect_text(&format!("[data-pane={pane}] :focus"), words);
        window.press(&format!("{CONTROL}{key}"));
        window.expect_none(&format!("[data-pane={pane}]"));
        window.expect_state("textbox", "Prompt", ":focus");
    }

    window.click("button", "Hide the sidebar");
    window.reload();
    window.find("button", "Show the sidebar");
    window.type_prompt(&format!("{ALT}l"));
    window.expect_text("nav li :focus", "Notes");
    window.press(&format!("{CONTROL}b"));
    window.expect_state("textbox", "Prompt", ":focus");
}

#[test]
fn no_pane_covers_a_waiting_approval() {
    let mut rig = rig(Cli::Claude);
    thread_with_changes_and_a_slate(&mut rig, json!({"agent": "claude", "access": "ask"}));
    let window = Window::open(&mut rig);
    let is_in_view = "const parts = [...document.querySelectorAll('[data-request] :is(h2, pre, button)')];
        return parts.length > 2 && parts.every((part) => {
            const {x, y, width, height} = part.getBoundingClientRect();
            return part.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        })";

    window.resize(&rig, 900, 600);
    window.send("asking\nRUN until test -e go; do sleep 0.1; done; touch one\nRUN touch two");
    window.click("button", "Allow once");
    window.expect_none("[data-request]");
    window.click("button", "Changes");
    window.expect_text("[data-kind=added]", "6");
    rig.sh("touch go");
    window.expect_text("[data-request]", "touch two");
    window.expect_script(is_in_view, json!(true));
    window.resize(&rig, 720, 600);
    window.expect_script(is_in_view, json!(true));

    window.click("button", "View");
    window.expect_text("[role=dialog] [data-kind=added]", "6");
    window.confirm("Close");
    window.click("button", "Allow once");
    window.expect_text("[data-pane=changes] [data-kind=added]", "6");
}

#[test]
fn what_shows_a_turn_uncovers_the_turns_in_a_narrow_window() {
    let mut lab = lab();
    lab.sh("git init -q");
    let thread = lab.thread();
    lab.turn(&thread, "echo needle > a.txt");
    let window = Window::open(&mut lab);
    window.resize(&lab, 720, 600);
    window.expect_turns(1);

    window.click("button", "Changes");
    window.type_prompt(&format!("{CONTROL}f"));
    window.expect_state("textbox", "Find in the conversation", ":focus");
    window.expect_none("[data-pane=changes]");
    window.click("button", "Close the search");

    window.click("button", "Changes");
    window.type_prompt(&format!("{CONTROL}p"));
    window.expect_text("[role=option]", "a.txt");
    window.press(&ENTER.to_string());
    window.expect_text("[aria-label=File]", "needle");
    window.type_prompt(&format!("{ALT}h"));
    window.expect_text("[role=dialog] :focus", "needle");
    window.press("v");
    window.expect_text("[data-revealed=true]", "needle");
    window.expect_none("[data-pane=changes]");
}

#[test]
fn scrollbars_are_part_of_the_page_and_so_stay_behind_dialogs() {
    let mut lab = lab();
    let thread = lab.thread();
    for _ in 0..4 {
        lab.turn(&thread, "seq 20");
    }
    let window = Window::open(&mut lab);
    // An overlay scrollbar, which GTK draws over everything, takes no room.
    let room = "const { offsetWidth, clientWidth } = document.querySelector('[aria-label=Conversation]');
        return offsetWidth - clientWidth";
    window.expect_script(room, json!(10));
}
