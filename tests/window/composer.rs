use std::path::Path;

use respool_test_support::{Cli, wait_for};

use crate::rig;
use crate::window::{CONTROL, ENTER, RELEASE_MODIFIERS, TAB, Window};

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
    window.find("button", "Attach images");

    let _clipboard = window.desktop.copy_image(&rig, &Path::new(env!("CARGO_MANIFEST_DIR")).join("icons/128x128.png"));
    window.type_prompt(&format!("{CONTROL}v{RELEASE_MODIFIERS}"));
    window.find("button", "Remove Pasted image");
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
