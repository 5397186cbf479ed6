use serde_json::json;

use crate::lab;
use crate::window::Window;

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
    window.expect_text("[role=dialog]", "that reply kept no checkpoint of the files");
    window.confirm("Cancel");

    window.all("button", "Rewind to here").unwrap()[1].click().unwrap();
    window.click("radio", "Conversation and files");
    window.expect_text("[role=dialog] ul", "big.bin");
}
