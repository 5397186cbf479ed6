//! New thread, which is a composer with pickers.

use std::fs;

use respool_test_support::{Cli, wait_for, wait_until};
use serde_json::json;

use super::links::kill_and_reopen;
use crate::window::{CONTROL, ENTER, ESCAPE, RELEASE_MODIFIERS, Window};
use crate::{lab, rig};

const PROMPT: &str = "First prompt";

impl Window {
    /// Opens the picker with this label, and takes the choice whose text begins with `choice`.
    #[track_caller]
    pub fn pick(&self, picker: &str, choice: &str) {
        self.click_first(&format!("[role=dialog] button[aria-label^='{picker}']"));
        self.choose(choice);
    }

    /// In the picker that is open.
    #[track_caller]
    pub fn choose(&self, choice: &str) {
        wait_for(&format!("a click on “{choice}”"), || {
            let items = self.page.select("[role=menuitemradio]:not([aria-disabled=true])").ok()?;
            items.iter().find(|item| item.text().is_ok_and(|text| text.starts_with(choice)))?.click().ok()
        });
        self.expect_none("[role=menu]");
    }
}

#[test]
fn a_first_prompt_outlasts_escape_and_a_restart_and_enter_makes_one_thread_with_a_short_title() {
    let mut rig = rig(Cli::Claude);
    rig.thread_with(json!({"title": "Other"}));
    fs::create_dir(rig.home.join("app")).unwrap();
    let prompt = "Can you please describe this picture? Be brief.";
    let window = Window::open(&mut rig);

    window.click("button", "New thread");
    window.expect_state("textbox", PROMPT, ":focus");
    window.pick("Access", "Ask first");
    window.expect_state("textbox", PROMPT, ":focus");
    window.fill("textbox", "Folder", &format!("~/app{ENTER}"));
    window.paste_image(&rig);
    window.press(prompt);
    window.press(&ESCAPE.to_string());
    window.expect_none("[role=dialog]");
    let window = kill_and_reopen(window, &mut rig);

    window.click("button", "New thread");
    assert_eq!(window.find("textbox", PROMPT).value().unwrap(), prompt);
    window.find("button", "Pasted image");
    window.find("button", "Access: Ask first");
    window.press(&format!("{ENTER}{ENTER}"));
    window.expect_text("article", "done: Can you please describe");
    window.expect_turns(1);
    window.expect_state("textbox", "Prompt", ":focus");
    window.find("button", "Access: Ask first");
    assert_eq!(window.text("h1").unwrap(), "Describe this picture");
    assert!(rig.model.heard().contains("image/png"));
    drop(window);
    let listed = rig.call("thread/list", json!({}));
    let mut folders = Vec::from_iter(listed["threads"].as_array().unwrap().iter().map(|each| each["folder"].as_str()));
    folders.sort();
    assert_eq!(folders, [rig.home.join("app").to_str(), rig.folder.to_str()]);
}

#[test]
fn a_refused_folder_keeps_the_script_and_a_recent_project_runs_it() {
    let mut lab = lab();
    lab.thread();
    let window = Window::open(&mut lab);

    window.click("button", "New thread");
    window.pick("Agent", "Shell");
    window.fill("textbox", "Folder", &format!("~/nowhere{ENTER}"));
    window.press(&format!("touch made{ENTER}"));
    window.expect_text("[role=dialog] [role=alert]", "nowhere");
    window.pick("Recent projects", "project");
    window.confirm("Create and send");
    window.expect_text("h1", "touch made");
    wait_until("the script to run", || lab.text("made").is_some());
}

#[test]
fn with_no_project_a_folder_is_typed_and_its_worktree_is_remembered_under_any_spelling() {
    let mut lab = lab();
    lab.sh("git init -q ~/app; git -C ~/app commit -qm one --allow-empty");
    let window = Window::open(&mut lab);

    window.find("button", "Open a folder").type_keys(&format!("{CONTROL}n{RELEASE_MODIFIERS}")).unwrap();
    window.expect_state("textbox", "Folder", ":focus");
    window.press(&format!("~/app/{ENTER}"));
    window.pick("Agent", "Shell");
    window.click("checkbox", "Worktree");
    window.confirm("Create thread");

    window.click("button", "New thread");
    assert_eq!(window.find("textbox", "Folder").value().unwrap(), lab.home.join("app").to_str().unwrap());
    window.expect_state("checkbox", "Worktree", ":checked");
    window.fill("textbox", "Folder", &format!("~/app{ENTER}"));
    window.confirm("Create thread");
    assert_eq!(lab.sh("git -C ~/app worktree list | wc -l"), "3");
}
