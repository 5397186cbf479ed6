use respool_test_support::Lab;
use serde_json::json;

use crate::lab;
use crate::window::{CONTROL, ENTER, RELEASE_MODIFIERS, Window};

const PANE: &str = "section[aria-label=Changes]";

fn repository() -> Lab {
    let mut lab = lab();
    lab.sh("git init -q && seq 5 > a.txt && git add . && git commit -qm first");
    lab.thread_with(json!({"title": "Notes"}));
    lab
}

#[test]
fn the_pane_follows_the_folder_and_a_comment_goes_to_the_composer() {
    let mut lab = repository();
    let window = Window::open(&mut lab);
    window.type_prompt(&format!("true{CONTROL}g{RELEASE_MODIFIERS}"));
    window.expect_text(PANE, "Nothing has changed");

    lab.sh("sed -i s/3/three/ a.txt");
    window.expect_text("[data-kind=added]", "three");
    lab.sh("sed -i s/three/drei/ a.txt");
    window.expect_text("[data-kind=added]", "drei");

    window.click_first("[data-kind=added] [data-number]");
    window.fill("textbox", "Comment on a.txt, line 3", &format!("In English{ENTER}"));
    window.expect_state("grid", "Changed lines", ":focus");
    lab.sh("sed -i '1i zero' a.txt");
    window.expect_text("[data-comment]", "a.txt, line 4");
    window.click("button", "Add to the prompt");
    // In a Shell thread it is a comment of the script, so that sending it runs none of the quoted lines.
    window.expect_draft("true\n\n# a.txt, line 4:\n# > +drei\n# In English");
}

#[test]
fn only_the_ticked_files_are_committed_and_a_hooks_refusal_keeps_the_message() {
    let mut lab = repository();
    lab.sh("echo 6 >> a.txt; echo b > b.txt; echo c > c.txt");
    lab.sh("printf '#!/bin/sh\\necho not today; exit 1' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit");
    let window = Window::open(&mut lab);
    window.click("button", "Changes");
    window.expect_text(PANE, "3 files, +3 −0");

    window.fill("textbox", "Commit message", "Count on");
    window.expect_text(&format!("{PANE} button:disabled"), "Commit");
    window.click("checkbox", "a.txt");
    window.click("checkbox", "c.txt");
    window.click("button", "Commit 2 files");
    window.expect_text(&format!("{PANE} [role=alert]"), "not today");
    lab.sh("rm .git/hooks/pre-commit");
    window.click("button", "Commit 2 files");

    window.expect_text(PANE, "1 file, +1 −0");
    assert_eq!(lab.sh("git show --name-only --format=%s"), "Count on\n\na.txt\nc.txt");
    assert_eq!(lab.sh("git status --short"), "?? b.txt");
}

#[test]
fn the_message_the_ticks_and_a_comment_last_until_their_thread_is_deleted() {
    let mut lab = repository();
    lab.sh("sed -i s/3/three/ a.txt; echo b > b.txt");
    lab.thread_with(json!({"title": "Drafted"}));
    let window = Window::open(&mut lab);
    window.click("button", "Changes");
    window.fill("textbox", "Commit message", "Count on");
    window.click("checkbox", "b.txt");
    window.click_first("[data-kind=added] [data-number]");
    window.fill("textbox", "Comment on a.txt, line 3", "Why not");

    window.open_thread("Notes");
    window.expect_state("checkbox", "b.txt", ":not(:checked)");
    assert_eq!(window.find("textbox", "Commit message").value().unwrap(), "");
    window.open_thread("Drafted");
    window.click("button", "Close the changes");
    window.reload();
    window.click("button", "Changes");
    assert_eq!(window.find("textbox", "Comment on a.txt, line 3").value().unwrap(), "Why not");
    window.click("button", "Add to the prompt");
    window.expect_draft("# a.txt, line 3:\n# > +three\n# Why not");
    window.expect_state("checkbox", "b.txt", ":checked");
    assert_eq!(window.find("textbox", "Commit message").value().unwrap(), "Count on");

    let is_stored = "return JSON.stringify(localStorage).includes('Count on')";
    window.expect_script(is_stored, json!(true));
    window.choose_from_menu("Drafted", "Delete");
    window.confirm("Delete");
    window.expect_script(is_stored, json!(false));
}

#[test]
fn a_commit_that_hangs_in_a_hook_is_stopped() {
    let mut lab = repository();
    lab.sh("echo 6 >> a.txt");
    lab.sh("printf '#!/bin/sh\\nexec sleep 600' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit");
    let window = Window::open(&mut lab);
    window.click("button", "Changes");
    window.click("checkbox", "a.txt");
    window.fill("textbox", "Commit message", "Count on");
    window.click("button", "Commit 1 file");

    window.click("button", "Stop");
    window.expect_text(&format!("{PANE} [data-tone=info]"), "Stopped before it was done.");
    assert_eq!(window.find("textbox", "Commit message").value().unwrap(), "Count on");
    assert_eq!(lab.sh("git log --format=%s"), "first");
}
