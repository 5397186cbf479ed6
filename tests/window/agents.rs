use respool_test_support::Cli;

use crate::rig;
use crate::window::{ENTER, Window};

const CODEX: &str = "section[aria-label=Codex]";

#[test]
fn a_missing_agent_leads_to_settings_where_its_path_makes_it_usable() {
    let mut rig = rig(Cli::Codex);
    rig.sh("rm ../bin/codex");
    rig.thread();
    let window = Window::open(&mut rig);

    window.click("button", "New thread");
    window.click("button", "Agent: Shell");
    window.expect_text("[role=menuitemradio][aria-disabled=true]", "Codex was not found on PATH");
    window.click("menuitem", "Set up agents in Settings");
    window.expect_text(CODEX, "Codex was not found on PATH");
    window.page.select(&format!("{CODEX} button")).unwrap()[0].click().unwrap();
    let program = Cli::Codex.program().display().to_string();
    window.fill("textbox", "Path", &format!("{program}{ENTER}"));
    window.expect_text(CODEX, &program);
    window.expect_text(CODEX, "Version 0.");
    // New thread, which is under Settings, has such a button too.
    window.all("button", "Close").unwrap().last().unwrap().click().unwrap();
    window.pick("Agent", "Codex");
    window.confirm("Create thread");
    window.send("hello");
    window.expect_text("article", "done: hello");
}

#[test]
fn a_terminal_session_opens_as_a_thread_that_can_be_cut() {
    let mut rig = rig(Cli::Claude);
    rig.converse_in_a_terminal(&["alpha", "bravo"]);
    rig.thread();
    let window = Window::open(&mut rig);

    window.click("button", "New thread");
    window.click("button", "Import a conversation");
    window.confirm("Import");
    window.expect_turns(2);
    assert_eq!(window.text("article").unwrap().matches("No checkpoint").count(), 1);
    window.click("button", "Rewind to here");
    window.expect_state("radio", "Conversation and files", ":disabled");
    window.confirm("Rewind");
    window.expect_turns(1);
}
