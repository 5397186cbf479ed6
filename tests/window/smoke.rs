//! The main job in the real window. The quick run takes this, and no other of this suite.

use serde_json::json;

use crate::lab;
use crate::window::Window;

const DIALOG: &str = "[role=dialog]";

#[test]
fn three_turns_go_back_with_their_files_and_undo_returns_the_files() {
    let mut lab = lab();
    lab.sh("git init -q && echo old > old.txt && git add . && git commit -qm first");
    lab.thread_with(json!({"title": "Notes"}));
    let window = Window::open(&mut lab);

    window.send("echo one > a.txt");
    window.expect_turns(1);
    let after_first = lab.files();
    window.send("echo two > a.txt; rm old.txt; echo $((6 * 7))");
    window.expect_turns(2);
    window.send("mkdir new; echo three > new/b.txt");
    window.expect_turns(3);
    window.expect_text("article", "42");
    window.expect_count("button", "Rewind to here", 2);
    let (after_third, git) = (lab.files(), lab.git_files());

    window.click("button", "Rewind to here");
    window.find("dialog", "Rewind to turn 1");
    window.find("radiogroup", "What goes back");
    window.expect_state("radio", "Conversation only", ":checked");
    window.expect_text(DIALOG, "2 turns leave");
    window.click("radio", "Conversation and files");
    for part in ["3 files, +2 −2", "a.txt", "old.txt", "new/b.txt"] {
        window.expect_text(DIALOG, part);
    }
    assert_eq!(lab.files(), after_third);
    window.confirm("Rewind");
    window.expect_turns(1);
    assert_eq!(lab.files(), after_first);

    window.choose_from_menu("Notes", "Undo rewind");
    window.expect_text("body", "as they were before the rewind");
    assert_eq!((lab.files(), lab.git_files()), (after_third, git));
    window.expect_turns(1);
    window.open_menu("Notes");
    window.expect_state("menuitem", "Undo rewind", "[aria-disabled=true]");
}
