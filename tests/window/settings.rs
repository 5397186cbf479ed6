use respool_test_support::Cli;
use serde_json::json;

use crate::window::{CONTROL, DELETE, Window};
use crate::{lab, rig};

#[test]
fn settings_show_each_projects_space_and_their_limits_take_effect() {
    let mut lab = lab();
    // Settings runs every agent that it finds.
    lab.env.insert("PATH".into(), "/usr/bin:/bin".into());
    let thread = lab.thread_with(json!({"title": "Notes"}));
    lab.turn(&thread, "echo one > a.txt");
    let window = Window::open(&mut lab);

    window.click("button", "Settings");
    window.click("tab", "Checkpoints");
    window.expect_text("[role=dialog] tbody", lab.folder.to_str().unwrap());
    window.expect_text("[role=dialog] tbody td:last-child", "B");
    assert_eq!(window.find("textbox", "Turns kept").value().unwrap(), "100");
    for wrong in ["1.5", "0", "-1", "1e9", &DELETE.to_string()] {
        window.fill("textbox", "Days kept", wrong);
        window.expect_state("textbox", "Days kept", "[aria-invalid=true]");
        window.expect_none("[role=dialog] [role=alert]");
        window.click("tab", "Threads");
        window.click("button", "Save");
        window.expect_text("[role=alert]", "“Days kept” needs a whole number from 1 to 100,000,000.");
    }
    window.fill("textbox", "Days kept", "30");
    window.fill("textbox", "Turns kept", "2");
    window.fill("textbox", "Largest file", "1");
    window.expect_text("[role=dialog]", "Saving removes the checkpoints");
    window.confirm("Save");

    window.send("truncate -s 2M $(echo big).bin");
    window.expect_turns(2);
    window.expect_text("article", "Not in the checkpoint: big.bin");
    window.send("echo three > a.txt");
    window.expect_turns(3);

    window.click("button", "Rewind to here");
    window.expect_state("radio", "Conversation and files", ":disabled");
    window.expect_text("[role=dialog]", "That reply kept no checkpoint of the files");
    window.confirm("Cancel");

    window.all("button", "Rewind to here").unwrap()[1].click().unwrap();
    window.click("radio", "Conversation and files");
    window.expect_text("[role=dialog] ul", "big.bin");
}

#[test]
fn a_path_that_is_not_the_agent_is_refused_and_stays_in_its_field() {
    let mut rig = rig(Cli::Claude);
    let window = Window::open(&mut rig);
    window.click("button", "Settings");
    window.click_first("section[aria-label='Claude Code'] button");
    let folder = rig.folder.to_str().unwrap();
    for (path, cause) in [
        ("/no/such/claude", "/no/such/claude"),
        (folder, folder),
        ("/bin/true", "/bin/true does not work as Claude Code"),
    ] {
        window.fill("textbox", "Path", path);
        window.click("button", "Save");
        window.expect_text("[role=dialog] [role=alert]", cause);
        assert_eq!(window.find("textbox", "Path").value().unwrap(), path);
    }
    window.click("button", "Cancel");
    window.click_first("section[aria-label='Claude Code'] button");
    assert_eq!(window.find("textbox", "Path").value().unwrap(), "");
}

#[test]
fn what_is_always_allowed_in_a_project_is_listed_and_once_removed_is_asked_again() {
    let mut rig = rig(Cli::Claude);
    rig.agent_thread("ask");
    let window = Window::open(&mut rig);
    window.send("first\nRUN git init -q");
    window.click("button", "Always allow in this project");
    window.expect_turns(1);

    window.type_prompt(&format!("{CONTROL},"));
    window.click("tab", "Always allow");
    let project = format!("[role=dialog] section[aria-label='{}']", rig.folder.display());
    window.expect_text(&project, "git init");
    window.click_first(&format!("{project} button"));
    window.expect_text(&project, "Removed");
    window.confirm("Close");
    window.send("second\nRUN git init -q");
    window.find("button", "Allow once");
}
