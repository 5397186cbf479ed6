//! The choices beyond the plain rewind, and the other moves that share its dialog.

use std::fs;
use std::path::Path;

use respool_test_support::Lab;
use serde_json::json;

use crate::lab;
use crate::window::{ESCAPE, Window};

const DIALOG: &str = "[role=dialog]";
const OWN: &str = "Only this thread's changes";
const DISCARD: &str = "Discard changes since this reply";

/// A thread named Notes with these turns.
fn notes(lab: &mut Lab, scripts: &[&str]) -> String {
    let thread = lab.thread_with(json!({"title": "Notes"}));
    for script in scripts {
        lab.turn(&thread, script);
    }
    thread
}

#[track_caller]
fn pick(window: &Window, path: &str, take: bool) {
    let nth = 1 + usize::from(take);
    window.click_first(&format!("[role=radiogroup][aria-label='{path}'] label:nth-child({nth}) input"));
}

#[test]
fn the_plan_shows_diffs_and_marks_and_only_the_ticked_files_go_back() {
    let mut lab = lab();
    lab.sh("git init -q && git commit -q --allow-empty -m first");
    notes(&mut lab, &["echo one > a.txt", "echo two > a.txt; mkdir new; echo b > new/b.txt; echo c > new/c.txt"]);
    lab.sh("echo mine > mine.txt && git commit -q --allow-empty -m second");
    let window = Window::open(&mut lab);

    window.preview_files();
    for part in ["4 files, +4 −1", "edited, not by a turn", "git has moved", "cannot go back"] {
        window.expect_text(DIALOG, part);
    }
    window.expect_count("checkbox", "a.txt", 0);
    window.expect_state("checkbox", OWN, ":not(:checked)");
    window.expect_count("radio", "Files only", 0);
    window.click("button", "a.txt");
    window.expect_text("[data-kind=removed]", "one");
    window.find("listbox", "Lines of a.txt").type_keys(&ESCAPE.to_string()).unwrap();

    window.click("button", "More choices");
    window.click("radio", "Files only");
    window.expect_text(DIALOG, "The conversation stays whole");
    window.click("checkbox", "mine.txt");
    window.click("checkbox", "new/c.txt");
    window.expect_text(DIALOG, "2 files, +2 −1");
    window.confirm("Rewind");
    let texts = ["a.txt", "new/b.txt", "new/c.txt", "mine.txt"].map(|path| lab.text(path).unwrap_or_default());
    assert_eq!(texts, ["one", "", "c", "mine"]);
    window.expect_turns(2);
}

#[test]
fn the_dialog_warns_of_a_secret_that_will_no_longer_be_ignored() {
    let mut lab = lab();
    lab.sh("git init -q; mkdir app; echo .env >app/.gitignore; echo secret >app/.env");
    notes(&mut lab, &["echo one > app/a.txt", "mv app web"]);
    let window = Window::open(&mut lab);
    window.preview_files();
    window.expect_text(DIALOG, "will no longer ignore web/.env");
    window.confirm("Rewind");
    assert_eq!(lab.sh("cat app/a.txt web/.env"), "one\nsecret");
}

#[test]
fn the_dialog_says_where_the_git_data_of_a_moved_repository_stays() {
    let mut lab = lab();
    lab.sh("git init -q; git init -q lib");
    notes(&mut lab, &["echo one > lib/a.txt", "mv lib vendor"]);
    let window = Window::open(&mut lab);
    window.preview_files();
    window.expect_text(DIALOG, "vendor/.git will stay");
    window.expect_text(DIALOG, "without lib/.git");
    window.confirm("Rewind");
    assert_eq!(lab.sh("ls -A lib; ls -A vendor"), "a.txt\n.git");
}

#[test]
fn a_shared_folder_offers_only_this_threads_changes_and_each_collision_is_chosen() {
    let mut lab = lab();
    let edit = "sed -i 1s/.*/ours/ merged.txt kept.txt taken.txt";
    notes(&mut lab, &["for name in merged kept taken; do seq 9 > $name.txt; done", edit]);
    let other = lab.thread_with(json!({"title": "Translations"}));
    lab.turn(&other, "echo theirs >> merged.txt; sed -i 1s/.*/theirs/ kept.txt taken.txt");
    let window = Window::open(&mut lab);

    window.open_thread("Notes");
    window.click("button", "Rewind to here");
    window.click("button", OWN);
    window.expect_state("checkbox", OWN, ":checked:focus");
    window.expect_count("button", OWN, 0);
    window.expect_state("radio", "Conversation and files", ":checked");
    window.click("button", "taken.txt");
    window.expect_text("[data-kind=added]", "theirs");
    window.click("button", "Close");
    window.expect_state("button", "Rewind", ":disabled");
    pick(&window, "kept.txt", false);
    pick(&window, "taken.txt", true);
    window.expect_text(DIALOG, "2 restored");
    window.confirm("Rewind");

    let rest = "2\n3\n4\n5\n6\n7\n8\n9";
    assert_eq!(lab.text("merged.txt").unwrap(), format!("1\n{rest}\ntheirs"));
    assert_eq!(lab.text("kept.txt").unwrap(), format!("theirs\n{rest}"));
    assert_eq!(lab.text("taken.txt").unwrap(), format!("1\n{rest}"));
}

#[test]
fn cut_turns_stay_readable_and_come_back_from_the_toast_the_marker_and_the_menu() {
    let mut lab = lab();
    notes(&mut lab, &["echo one > a.txt", "echo two > a.txt", "echo three > a.txt"]);
    let window = Window::open(&mut lab);
    let rewind = || {
        window.preview_files();
        window.confirm("Rewind");
        window.expect_turns(1);
    };
    let bring_back = || {
        window.expect_text(DIALOG, "2 turns return");
        window.confirm("Bring back");
        window.expect_turns(3);
        assert_eq!(lab.text("a.txt").unwrap(), "three");
    };

    rewind();
    window.expect_count("button", "Bring back turns", 2);
    window.all("button", "Bring back turns").unwrap()[1].click().unwrap();
    bring_back();

    rewind();
    window.expect_text("summary", "2 turns rewound");
    window.click_first("summary");
    window.expect_text("details article", "echo three");
    window.click("button", "Bring back turns");
    bring_back();

    rewind();
    window.send("echo four");
    window.expect_turns(2);
    window.choose_from_menu("Notes", "Bring back turns");
    window.confirm("Open as a fork");
    window.expect_turns(3);
    window.expect_text("article", "echo three");
    assert_eq!(lab.text("a.txt").unwrap(), "one");
}

#[test]
fn bring_back_turns_reaches_past_a_rewind_of_files_only() {
    let mut lab = lab();
    let thread = lab.thread_with(json!({"title": "Notes"}));
    let turns = [1, 2, 3, 4].map(|number| lab.turn(&thread, &format!("echo {number} > a.txt")));
    lab.rewind(&thread, &turns[1], "both");
    lab.rewind(&thread, &turns[0], "files");
    lab.call("rewind/undo", json!({"threadId": thread}));
    let window = Window::open(&mut lab);

    window.choose_from_menu("Notes", "Bring back turns");
    window.confirm("Bring back");
    window.expect_text("body", "Brought back 2 turns and 1 file.");
    window.expect_turns(4);
    assert_eq!(lab.text("a.txt").unwrap(), "4");
}

#[test]
fn the_slate_that_files_only_took_is_offered_back_also_after_an_undo() {
    let mut lab = lab();
    let thread = notes(&mut lab, &["echo one > a.txt", "echo two > a.txt"]);
    let blocks = json!([{"id": "plan", "type": "markdown", "text": "# The plan"}]);
    lab.call("slate/write", json!({"threadId": thread, "blocks": blocks}));
    let window = Window::open(&mut lab);

    window.click("button", "Rewind to here");
    window.click("button", "More choices");
    window.click("radio", "Files only");
    window.confirm("Rewind");
    window.find("button", "Bring back");
    window.click("button", "Undo rewind");
    window.expect_text("body", "The slate is still rewound.");
    window.click("button", "Bring back");
    window.find("dialog", "Bring back files and slate");
    window.confirm("Bring back");
    window.expect_text("body", "Brought back the slate.");
    window.expect_text("aside h1", "The plan");
}

#[test]
fn another_thread_is_in_the_way_of_discard_only_with_the_files_that_it_changed() {
    let mut lab = lab();
    notes(&mut lab, &["echo one > a.txt"]);
    let other = lab.thread_with(json!({"title": "Translations"}));
    lab.turn(&other, "true");
    lab.sh("echo mine > a.txt");
    let window = Window::open(&mut lab);

    window.open_thread("Notes");
    window.click("button", DISCARD);
    window.confirm("Discard");
    assert_eq!(lab.text("a.txt").unwrap(), "one");

    window.open_thread("Translations");
    window.send("echo bonjour > fr.txt");
    window.expect_turns(2);
    lab.sh("echo mine > a.txt");
    window.open_thread("Notes");
    window.click("button", DISCARD);
    window.expect_text("[role=dialog] [role=alert]", "Translations");
    window.expect_state("button", "Discard", ":disabled");
    window.click("button", "Discard the rest");
    window.expect_text(DIALOG, "The other files go back");
    window.confirm("Discard");
    assert_eq!(["a.txt", "fr.txt"].map(|path| lab.text(path).unwrap()), ["one", "bonjour"]);
}

#[test]
fn a_cleared_conversation_leaves_a_marker_that_brings_it_back() {
    let mut lab = lab();
    let thread = notes(&mut lab, &["echo one", "echo two"]);
    lab.call("thread/clear", json!({"threadId": thread}));
    let window = Window::open(&mut lab);

    window.expect_text("summary", "2 turns cleared");
    window.click("button", "Bring back turns");
    window.confirm("Bring back");
    window.expect_turns(2);
}

#[test]
fn changes_since_the_latest_reply_are_discarded_from_a_chip_and_can_return() {
    let mut lab = lab();
    notes(&mut lab, &["echo one > a.txt"]);
    let window = Window::open(&mut lab);
    window.expect_turns(1);
    window.expect_count("button", DISCARD, 0);

    lab.sh("echo mine > a.txt");
    window.click("button", DISCARD);
    window.expect_text(DIALOG, "1 file, +1 −1");
    window.confirm("Discard");
    assert_eq!(lab.text("a.txt").unwrap(), "one");
    window.expect_count("button", DISCARD, 0);

    window.click("button", "Undo");
    window.find("button", DISCARD);
    assert_eq!(lab.text("a.txt").unwrap(), "mine");
}

#[test]
fn a_worktrees_changes_come_into_the_main_folder_and_can_be_undone() {
    let mut lab = lab();
    lab.sh("git init -q && echo base > both.txt && git add . && git commit -qm first");
    let thread = lab.thread_with(json!({"title": "Aside", "worktree": true}));
    lab.turn(&thread, "echo aside > both.txt; seq 3 > new.txt");
    let worktree = Path::new(lab.read(&thread)["folder"].as_str().unwrap()).to_owned();
    lab.sh("echo main > both.txt");
    let before = lab.files();
    let window = Window::open(&mut lab);

    window.click("button", "Apply to the main folder");
    window.expect_text(DIALOG, "1 file, +3 −0");
    window.click("button", "new.txt");
    window.expect_text("[data-kind=added]", "3");
    window.click("button", "Close");
    pick(&window, "both.txt", true);
    window.confirm("Apply");
    assert_eq!([lab.text("both.txt").unwrap(), lab.text("new.txt").unwrap()], ["aside", "1\n2\n3"]);

    window.click("button", "Undo");
    window.expect_text("body", "as they were before");
    assert_eq!(lab.files(), before);
    assert_eq!(fs::read_to_string(worktree.join("both.txt")).unwrap(), "aside\n");
}
