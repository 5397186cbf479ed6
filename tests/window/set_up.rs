//! What the window shows of the user's set-up, and of what changes under them.

use std::time::SystemTime;

use respool_test_support::{Cli, call};
use serde_json::json;

use crate::rig;
use crate::window::{ESCAPE, Window};

#[test]
fn a_turn_that_meets_a_limit_goes_on_with_another_agent() {
    let mut rig = rig(Cli::Codex);
    rig.install(Cli::Claude);
    let thread = rig.agent_thread("edit");
    let reset = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() + 3600;
    let headers = ["used-percent 91".into(), "window-minutes 300".into(), format!("reset-at {reset}")];
    rig.turn(
        &thread,
        &headers.iter().fold("one".to_owned(), |script, header| format!("{script}\nHEADER x-codex-primary-{header}")),
    );
    let window = Window::open(&mut rig);

    window.send("two\nFAIL 429");
    window.expect_turns(2);
    window.shot("limit");
    window.expect_text("[title='Usage and limits']", "5-hour limit 91% used");
    window.click_first("[title='Usage and limits']");
    window.expect_text("[role=dialog]", "Tokens written");
    window.shot("usage");
    window.click("button", "Close");
    window.click("button", "Continue with another agent");
    window.shot("handover");
    window.confirm("Continue");
    window.expect_text("main", "(fork)");
    window.click("button", "Send");
    window.expect_turns(3);
    assert!(
        rig.model.heard().contains("done: one") && rig.model.request()["model"].as_str().unwrap().starts_with("claude")
    );
}

#[test]
fn full_access_asks_before_the_project_is_removed_and_a_rewind_offers_to_take_memory_back() {
    let mut rig = rig(Cli::Claude);
    let thread = rig.agent_thread("full");
    let helper = json!({"description": "Look around", "prompt": "sub\nRUN ls", "run_in_background": false});
    rig.turn(&thread, &format!("one\nTHINK I will look around first.\n{}", call("Agent", helper)));
    let note = rig.sh("echo ~/.claude/projects/*/memory") + "/MEMORY.md";
    let window = Window::open(&mut rig);
    window.expect_text("article", "I will look around first.");
    window.click_first("article summary");
    window.expect_text("article", "Running ls");

    window.send(&format!("two\nWRITE {note} wrong\nRUN rm -rf {}", rig.folder.display()));
    window.expect_text("article section", "Dangerous rm operation");
    window.shot("guard");
    window.click("button", "Deny");
    window.expect_turns(2);
    window.click("button", "Rewind to here");
    window.expect_text("[role=dialog]", "still reads it: MEMORY.md");
    window.shot("memory");
    window.click("checkbox", "Also take back what the later turns wrote to 1 memory file");
    window.expect_text("[role=dialog]", "is taken back: MEMORY.md");
    window.confirm("Rewind");
    window.expect_turns(1);
    window.expect_text("body", "The writes to memory were taken back");
    assert!(rig.folder.exists() && rig.text(&note).is_none());
    window.click("button", "Access: Full access");
    window.shot("access");
    window.press(&ESCAPE.to_string());
    window.click("button", "Settings");
    window.shot("settings");
}
