use respool_test_support::{Cli, call};
use serde_json::json;

use crate::rig;
use crate::window::{ALT, ENTER, Window};

const REQUEST: &str = "article section[aria-live]";

#[test]
fn an_agent_asks_before_it_restores_a_checkpoint_and_before_its_first_undo() {
    let mut rig = rig(Cli::Claude);
    rig.agent_thread("full");
    let window = Window::open(&mut rig);

    let [create, restore] = ["checkpoint_create", "checkpoint_restore"].map(|tool| call(tool, json!({"name": "safe"})));
    window.send(&format!("trying\n{create}\nRUN touch risky\n{restore}"));
    window.expect_text(REQUEST, "Take the files back to the checkpoint “safe”?");
    window.expect_text(REQUEST, "risky will be removed");
    assert!(rig.text("risky").is_some());
    window.click("button", "Allow");
    window.expect_turns(1);
    assert_eq!(rig.text("risky"), None);
    window.expect_text("article summary", "Saved 1 checkpoint, ran 1 command, restored 1 checkpoint");

    let undo = call("undo_last_edit", json!({}));
    window.send(&format!("slipping\nRUN touch one\nRUN touch two\n{undo}\n{undo}"));
    window.expect_text(REQUEST, "Let the agent undo its own edits in this thread?");
    window.type_prompt(&format!("{ALT}q"));
    window.expect_state("button", "Allow", ":focus:not([aria-disabled=true])");
    window.press(&ENTER.to_string());
    window.expect_turns(2);
    assert_eq!(rig.sh("ls"), "");

    window.send("/rewind");
    window.expect_text("[role=treeitem][data-type=state]", "safe");
}
