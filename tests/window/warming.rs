//! Typing starts the agent's program.

use respool_test_support::{Cli, Rig, wait_until};

use crate::rig;
use crate::window::{ENTER, Window};

/// Those for conversations, without the one that is asked for its models.
fn starts(rig: &Rig) -> usize {
    std::fs::read_to_string(rig.root.join("starts")).unwrap_or_default().lines().count()
}

#[test]
fn typing_in_a_thread_or_in_new_thread_starts_the_program_that_send_then_uses() {
    let mut rig = rig(Cli::Claude);
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, "one");
    rig.quit();
    let noting = format!("case \"$*\" in *--disallowedTools*) echo >>{}/starts;; esac", rig.root.display());
    rig.wrap_program(&rig.bin, &noting);
    let (window, requests) = (Window::open(&mut rig), rig.model.count());
    window.expect_turns(1);
    assert_eq!(starts(&rig), 0);

    window.type_prompt("two");
    wait_until("the thread's program", || starts(&rig) == 1);
    window.click("button", "New thread");
    window.expect_state("textbox", "First prompt", ":focus");
    window.press("three");
    wait_until("the new thread's program", || starts(&rig) == 2);
    assert_eq!(rig.model.count(), requests);

    window.pick("Access", "Ask first");
    window.expect_state("textbox", "First prompt", ":focus");
    window.press(&ENTER.to_string());
    window.expect_text("article", "done: three");
    assert_eq!((starts(&rig), rig.model.prompts()), (2, vec!["three".into()]));
}
