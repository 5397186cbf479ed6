use std::path::Path;

use respool_test_support::{Cli, Scratch, wait_for};
use serde_json::json;

use super::links::kill_and_reopen;
use crate::rig;
use crate::window::{CONTROL, END, ENTER, ESCAPE, RELEASE_MODIFIERS, TAB, UP, Window};

impl Window {
    /// Into the prompt that has the focus. It is 128 pixels wide.
    pub fn paste_image(&self, scratch: &Scratch) {
        self.find("button", "Attach images");
        let png = Path::new(env!("CARGO_MANIFEST_DIR")).join("icons/128x128.png");
        let _clipboard = self.desktop.copy_image(scratch, &png);
        self.press(&format!("{CONTROL}v{RELEASE_MODIFIERS}"));
        self.find("button", "Remove Pasted image");
    }
}

#[test]
fn files_and_commands_are_completed_by_keyboard() {
    let mut rig = rig(Cli::Claude);
    rig.agent_thread("edit");
    let window = Window::open(&mut rig);
    let draft = || window.find("textbox", "Prompt").value().unwrap();

    window.type_prompt(&format!("/acc{ENTER}"));
    window.expect_text("[role=menu]", "Ask first");
    wait_for("the focus in the menu", || window.page.select("[role=menu] :focus").ok()?.pop())
        .type_keys("ask")
        .unwrap();
    window.expect_text("[role=menuitemradio]:focus", "Ask first");
    window.page.select(":focus").unwrap()[0].type_keys(&ENTER.to_string()).unwrap();
    window.find("button", "Access: Ask first");
    window.expect_state("textbox", "Prompt", ":focus");

    window.type_prompt("/compac");
    window.expect_text("[role=option][aria-selected=true]", "/compact");
    window.type_prompt(&TAB.to_string());
    assert_eq!(draft(), "/compact ");

    rig.sh("mkdir src; touch src/cart.ts src/checkout.ts");
    window.fill("textbox", "Prompt", "read @chk");
    window.expect_text("[role=option][aria-selected=true]", "checkout.ts");
    window.type_prompt(&ENTER.to_string());
    assert_eq!(draft(), "read @src/checkout.ts ");
    window.expect_none("[role=listbox]");
    window.send("now");
    window.expect_text("article", "done: read @src/checkout.ts now");
}

#[test]
fn a_pasted_image_reaches_the_model_and_stays_on_its_prompt() {
    let mut rig = rig(Cli::Claude);
    rig.agent_thread("edit");
    let window = Window::open(&mut rig);

    window.paste_image(&rig);
    window.send("look");
    window.find("button", "Image 1");
    window.expect_text("article", "done: look");
    assert_eq!(window.page.run("return document.querySelector('article img').naturalWidth").unwrap(), 128);
    assert!(rig.model.heard().contains("image/png"));
    window.find("meter", "Context used");
}

#[test]
fn one_key_steers_a_prompt_into_the_running_turn() {
    let mut rig = rig(Cli::Claude);
    rig.agent_thread("full");
    let window = Window::open(&mut rig);

    window.send("first\nRUN touch ../waiting; until [ -e ../go ]; do sleep 0.1; done");
    rig.await_file("../waiting");
    window.find("button", "Stop");
    window.type_prompt(&format!("use tabs{CONTROL}{ENTER}{RELEASE_MODIFIERS}"));
    window.expect_text("[aria-label='Queued prompts']", "Steering in");
    rig.sh("touch ../go");
    window.expect_text("article [data-steered]", "use tabs");
    window.expect_turns(1);
    window.expect_none("[aria-label='Queued prompts']");
}

#[test]
fn the_images_of_a_draft_and_of_a_cleared_one_outlast_a_restart() {
    let mut rig = rig(Cli::Claude);
    rig.agent_thread("edit");
    let window = Window::open(&mut rig);
    window.paste_image(&rig);
    window.type_prompt(&format!("cleared{ESCAPE}{ESCAPE}"));
    window.expect_count("button", "Pasted image", 0);
    window.paste_image(&rig);
    window.type_prompt("drafted");
    let window = kill_and_reopen(window, &mut rig);

    window.expect_draft("drafted");
    window.find("button", "Pasted image");
    window.send("");
    window.expect_turns(1);
    window.type_prompt(&UP.to_string());
    window.expect_draft("cleared");
    window.send("");
    window.expect_turns(2);
    let widths = "return [...document.querySelectorAll('article img')].map((image) => image.naturalWidth)";
    window.expect_script(widths, json!([128, 128]));
}

#[test]
fn pasted_text_arrives_and_a_file_that_is_no_image_is_refused_at_once() {
    let mut rig = rig(Cli::Claude);
    rig.agent_thread("edit");
    rig.sh("echo words > notes.png");
    let window = Window::open(&mut rig);
    window.find("button", "Attach images");

    window.type_prompt(&format!("twice {CONTROL}ac{RELEASE_MODIFIERS}"));
    window.type_prompt(&END.to_string());
    window.type_prompt(&format!("{CONTROL}v{RELEASE_MODIFIERS}"));
    window.expect_draft("twice twice ");
    let input = window.page.select("input[type=file]").unwrap().remove(0);
    input.type_keys(rig.folder.join("notes.png").to_str().unwrap()).unwrap();
    window.expect_text("[role=alert]", "“notes.png” was not attached: it is not a PNG");
    window.expect_none("[aria-label='Attached images']");
}

#[test]
fn access_that_is_chosen_during_a_turn_says_what_the_turn_still_goes_by() {
    let mut rig = rig(Cli::Claude);
    rig.agent_thread("full");
    let window = Window::open(&mut rig);

    window.send("first\nRUN touch ../waiting; sleep 600");
    rig.await_file("../waiting");
    window.send("/access ask");
    window.find("button", "Access: Full access, and Ask first from the next turn");
    window.click("button", "Stop this turn");
    window.expect_turns(1);
    window.find("button", "Access: Ask first");
    window.expect_count("button", "Stop this turn", 0);
}
