use respool_test_support::{Cli, Rig};

use crate::rig;
use crate::window::{ENTER, UP, Window};

/// Opens the Time Machine on three turns with Claude Code, and presses `key` on the second.
fn summarize_at_the_second_turn(rig: &mut Rig, key: char) -> Window {
    let thread = rig.agent_thread("edit");
    for prompt in ["alpha", "bravo", "charlie"] {
        rig.turn(&thread, prompt);
    }
    let window = Window::open(rig);
    window.send("/rewind");
    window.expect_text("[role=treeitem][aria-selected=true]", "charlie");
    window.press(&format!("{UP}{key}"));
    window
}

/// Sends a prompt, and returns the conversation that the model got with it.
fn sent_with(window: &Window, rig: &Rig, prompt: &str) -> String {
    window.fill("textbox", "Prompt", &format!("{prompt}{ENTER}"));
    window.expect_text("main", &format!("done: {prompt}"));
    window.expect_count("button", "Stop", 0);
    rig.model.request()["messages"].to_string()
}

#[test]
fn summarize_from_here_follows_the_instructions_and_returns_the_prompt() {
    let mut rig = rig(Cli::Claude);
    let window = summarize_at_the_second_turn(&mut rig, 's');

    window.fill("textbox", "Instructions (optional)", "keep the names");
    window.confirm("Summarize");
    assert!(rig.model.heard().contains("keep the names"));
    window.expect_text("main", "Summary of turns 2 to 3");
    window.expect_draft("bravo");
    let sent = sent_with(&window, &rig, "delta");
    assert!(sent.contains("done: alpha") && !sent.contains("done: charlie"), "{sent}");
}

#[test]
fn summarize_up_to_here_keeps_the_later_turns_and_clear_starts_afresh() {
    let mut rig = rig(Cli::Claude);
    let window = summarize_at_the_second_turn(&mut rig, 'u');

    window.confirm("Summarize");
    window.expect_text("main", "Summary of turn 1");
    window.expect_draft("");
    let sent = sent_with(&window, &rig, "delta");
    assert!(sent.contains("done: charlie") && !sent.contains("done: alpha"), "{sent}");

    window.send("/clear");
    window.expect_turns(0);
    let sent = sent_with(&window, &rig, "echo");
    assert!(!sent.contains("charlie") && !sent.contains("delta"), "{sent}");
}

#[test]
fn summarized_turns_stay_readable_and_can_be_brought_back() {
    let mut rig = rig(Cli::Claude);
    let window = summarize_at_the_second_turn(&mut rig, 's');
    window.confirm("Summarize");

    window.expect_text("summary", "2 turns summarized");
    window.click_first("article ~ div summary");
    window.expect_text("details article", "done: charlie");
    window.click_first("article ~ div > button");
    window.confirm("Bring back");
    window.expect_none("details article");
    window.expect_text("article[aria-label='Turn 3']", "done: charlie");
}
