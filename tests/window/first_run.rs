use std::fs;
use std::path::Path;

use respool_test_support::snapshot;
use serde_json::json;

use crate::lab;
use crate::window::Window;

#[test]
fn the_sample_shows_its_scripts_runs_them_and_teaches_rewind_and_undo() {
    let mut lab = lab();
    let sample = lab.call("sample/read", json!({}));
    let scripts: Vec<_> = sample["prompts"].as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect();
    let window = Window::open(&mut lab);

    window.find("button", "Try the sample project");
    let shown = window.page.run("return [...document.querySelectorAll('main pre')].map((pre) => pre.textContent)");
    assert_eq!(shown.unwrap(), json!(scripts));
    window.click("button", "Try the sample project");
    window.expect_turns(scripts.len());
    let (title, folder) = (window.text("h1").unwrap(), window.text("h1 + p").unwrap());
    let finished = snapshot(Path::new(&folder));

    window.expect_text("[role=note]", "Conversation and files");
    window.preview_files();
    window.confirm("Rewind");
    window.expect_text("[role=note]", "Undo rewind");
    assert_ne!(snapshot(Path::new(&folder)), finished);

    window.choose_from_menu(&title, "Undo rewind");
    window.expect_text("[role=note]", "a project of your own");
    assert_eq!(snapshot(Path::new(&folder)), finished);

    window.send("true");
    window.expect_turns(2);
    window.expect_none("[role=note]");
}

#[test]
fn a_folder_from_the_native_picker_gets_a_thread() {
    let mut lab = lab();
    let folder = lab.root.join("my project");
    fs::create_dir(&folder).unwrap();
    let window = Window::open(&mut lab);

    window.click("button", "Open a folder");
    window.desktop.pick_folder(&lab, &folder);
    assert_eq!(window.find("textbox", "Folder").value().unwrap(), folder.to_str().unwrap());
    window.pick("Agent", "Shell");
    window.confirm("Create thread");
    window.expect_state("textbox", "Prompt", ":focus");
    window.send("touch here");
    window.expect_turns(1);
    assert!(folder.join("here").exists());
}
