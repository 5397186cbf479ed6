use respool_test_support::{Cli, Lab, call, wait_until};
use serde_json::{Value, json};

use crate::window::Window;
use crate::{lab, rig};

const SLATE: &str = "aside[aria-label=Slate]";

fn thread_with_slate(lab: &mut Lab, blocks: Value) -> String {
    let thread = lab.thread();
    lab.call("slate/write", json!({"threadId": thread, "blocks": blocks}));
    thread
}

fn button(label: &str, action: Value) -> Value {
    json!({"id": label, "type": "button", "label": label, "action": action})
}

#[test]
fn an_agents_slate_opens_and_a_button_sends_it_what_was_ticked_typed_and_picked() {
    let mut rig = rig(Cli::Claude);
    rig.agent_thread("edit");
    let window = Window::open(&mut rig);
    window.expect_none(SLATE);

    let blocks = json!([
        {"id": "todo", "type": "checklist", "label": "Steps", "items": [{"text": "Build"}, {"text": "Test"}]},
        {"id": "env", "type": "choice", "label": "Target", "options": ["staging", "production"]},
        {"id": "tag", "type": "input", "label": "Tag"},
        {"id": "dry", "type": "toggle", "label": "Dry run"},
        button("Deploy", json!({"type": "message", "text": "Deploy it."})),
    ]);
    window.send(&format!("writing\n{}", call("slate_write", json!({"blocks": blocks}))));
    window.expect_turns(1);
    window.click("checkbox", "Test");
    window.expect_text(SLATE, "1 of 2");
    window.click("radio", "production");
    window.click("switch", "Dry run");
    window.fill("textbox", "Tag", "v1 日本");
    window.click("button", "Deploy");
    window.expect_turns(2);
    window.expect_text("article", "From the slate: Deploy");
    let heard = rig.model.heard().replace('\\', "");
    for value in [r#""Build":false"#, r#""Test":true"#, r#""env":"production""#, r#""dry":true"#, "v1 日本"] {
        assert!(heard.contains(value), "{value}");
    }

    window.click("button", "Rewind to here");
    window.confirm("Rewind");
    window.expect_state("checkbox", "Test", ":not(:checked)");
    assert_eq!(window.find("textbox", "Tag").value().unwrap(), "");
    window.click("button", "Slate");
    window.expect_none(SLATE);
}

#[test]
fn a_patch_takes_neither_the_focus_nor_the_text_from_someone_typing() {
    let mut rig = rig(Cli::Claude);
    let thread = rig.agent_thread("full");
    let note = json!({"id": "note", "type": "input", "label": "Note"});
    rig.call("slate/write", json!({"threadId": thread, "blocks": [note]}));
    let window = Window::open(&mut rig);

    let theirs = json!({"id": "note", "type": "input", "label": "Note", "value": "theirs"});
    let blocks = json!([{"id": "news", "type": "markdown", "text": "Patched"}, theirs]);
    let steps = [
        "RUN until test -e go; do sleep 0.1; done".into(),
        call("slate_write", json!({"blocks": blocks})),
        "RUN until test -e on; do sleep 0.1; done".into(),
        call("slate_patch", json!({"remove": ["note"]})),
    ];
    window.send(&format!("patching\n{}", steps.join("\n")));
    window.fill("textbox", "Note", "half a");
    rig.sh("touch go");
    window.expect_text(SLATE, "Patched");
    window.expect_state("textbox", "Note", ":focus");
    window.find("textbox", "Note").type_keys(" thought").unwrap();
    assert_eq!(window.find("textbox", "Note").value().unwrap(), "half a thought");

    rig.sh("touch on");
    window.expect_count("textbox", "Note", 0);
    window.expect_text("textarea[aria-label=Prompt]", "half a thought");
}

#[test]
fn a_command_runs_once_approved_shows_its_output_as_it_comes_and_can_be_stopped() {
    let mut lab = lab();
    let command = "echo ran >> log; echo $((6 * 7)); sleep 600";
    thread_with_slate(&mut lab, json!([button("Check", json!({"type": "command", "command": command}))]));
    let window = Window::open(&mut lab);

    window.click("button", "Check");
    window.expect_text("[role=dialog] pre", command);
    window.expect_state("button", "Cancel", ":focus");
    window.confirm("Cancel");
    assert_eq!(lab.text("log"), None);

    window.click("button", "Check");
    window.confirm("Approve and run");
    window.expect_text(&format!("{SLATE} pre"), "42");
    window.click("button", "Stop Check");
    window.expect_text(SLATE, "The command was stopped.");
    window.expect_count("button", "Stop Check", 0);

    window.click("button", "Check");
    wait_until("a second run, unasked", || lab.text("log").as_deref() == Some("ran\nran"));
    window.click("button", "Stop Check");
    window.expect_count("button", "Stop Check", 0);
}

#[test]
fn every_block_that_shows_something_is_drawn_and_a_button_fills_the_composer() {
    let mut lab = lab();
    lab.sh(r#"echo '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"/>' > plot.svg"#);
    let chart = |kind: &str| {
        let series = json!([{"name": "Before", "values": [12, null, 47]}, {"name": "After", "values": [9, -4, 31]}]);
        json!({"id": kind, "type": "chart", "kind": kind, "label": "Time", "categories": ["a", "b", "c"], "series": series})
    };
    let blocks = json!([
        {"id": "m", "type": "markdown", "text": "**Bold** <b>plain</b>"},
        {"id": "p", "type": "progress", "label": "Files", "value": 3, "max": 8},
        {"id": "f", "type": "figures", "items": [{"label": "Requests", "value": 12500, "note": "a day"}]},
        {"id": "t", "type": "table", "columns": ["Name", "Passed"], "rows": [["<i>one</i>", true]]},
        chart("line"),
        chart("bar"),
        {"id": "i", "type": "image", "label": "Plot", "path": "plot.svg"},
        {"id": "gone", "type": "image", "path": "gone.png"},
        {"id": "o", "type": "output", "text": "printed", "problem": "it failed"},
        button("Draft", json!({"type": "compose", "text": "echo drafted"})),
    ]);
    thread_with_slate(&mut lab, blocks);
    let window = Window::open(&mut lab);

    for words in ["<b>plain</b>", "3 of 8", "12500", "<i>one</i>", "Yes", "gone.png cannot be read", "It failed."] {
        window.expect_text(SLATE, words);
    }
    window.expect_text("[aria-label='Line chart of Time']", "60");
    window.expect_text("[aria-label='Bar chart of Time']", "-20");
    let width = "return document.querySelector('img[alt=Plot]').naturalWidth";
    wait_until("the image", || window.page.run(width).is_ok_and(|width| width == 90));

    window.click("button", "Draft");
    window.expect_state("textbox", "Prompt", ":focus");
    assert_eq!(window.find("textbox", "Prompt").value().unwrap().trim(), "echo drafted");
    window.expect_turns(0);
}
