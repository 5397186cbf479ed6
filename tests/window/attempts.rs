//! One prompt tried several ways.

use std::fs;
use std::path::PathBuf;

use respool_test_support::{Cli, Lab, wait_until};
use serde_json::{Value, json};

use super::ship::audit;
use crate::window::{ALT, DOWN, ENTER, ESCAPE, LEFT, RIGHT, UP, Window};
use crate::{lab, rig};

const DIALOG: &str = "[role=dialog]";
const REPOSITORY: &str = "git init -q; echo one > a.txt; git add .; git commit -qm one";

/// An attempt's head in Compare, counted from 1.
fn head(place: usize) -> String {
    format!("{DIALOG} thead th:nth-of-type({place})")
}

/// All of its other cells.
fn column(place: usize) -> String {
    format!("{DIALOG} section > table > tbody > tr > td:nth-of-type({place})")
}

/// Starts that many Shell attempts, and returns their worktrees once the script has ended in each.
fn finished_attempts(lab: &mut Lab, count: usize, script: &str) -> Vec<PathBuf> {
    let attempts = vec![json!({"agent": "shell"}); count];
    let params = json!({"folder": lab.folder, "attempts": attempts, "text": script, "title": "Tidy up"});
    let threads = lab.call("attempts/start", params)["threads"].take();
    let finish = |thread: &Value| {
        let has_ended = |turn: &Value| turn["status"] != "running";
        wait_until("its turn", || lab.turns(thread["id"].as_str().unwrap()).first().is_some_and(has_ended));
        PathBuf::from(thread["folder"].as_str().unwrap())
    };
    threads.as_array().unwrap().iter().map(finish).collect()
}

#[track_caller]
fn close_top_dialog(window: &Window, left: usize) {
    window.press(&ESCAPE.to_string());
    wait_until("the dialog to close", || window.page.select(DIALOG).is_ok_and(|open| open.len() == left));
}

#[test]
fn two_agents_try_a_prompt_from_uncommitted_files_and_one_is_kept() {
    let mut rig = rig(Cli::Claude);
    rig.install(Cli::Codex);
    rig.sh(&format!("{REPOSITORY}; echo mine > a.txt"));
    rig.thread_with(json!({"title": "Main"}));
    let window = Window::open(&mut rig);

    window.click("button", "New thread");
    window.pick("Access", "Full access");
    window.click("button", "Try it several ways");
    window.expect_text("[aria-label='Attempt 2']", "Codex");
    window.expect_text(DIALOG, "as they are now, uncommitted changes too. Each uses its own agent’s quota.");
    window.expect_state("button", "Start 2 attempts", ":disabled");
    window.click_first("[aria-label='Attempt 1'] [aria-label^=Access]");
    window.choose("Ask first");
    window.paste_image(&rig);
    for line in ["Please copy it", "RUN cp a.txt copy.txt; pwd > where.txt", "SAY **Copied** to copy.txt"] {
        window.press(&format!("{line}\u{e008}{ENTER}\u{e000}"));
    }
    audit(&window, DIALOG, "Add an attempt");
    window.find("button", "Start 2 attempts").double_click().unwrap();

    window.expect_text(&head(1), "Waiting for you");
    window.expect_text(&head(2), "Finished");
    window.expect_text(&format!("{} strong", column(2)), "Copied");
    window.expect_text(&column(2), "2 files, +2 −0");
    window.expect_text(&column(2), "tokens");
    audit(&window, DIALOG, "Go to attempt 1");
    assert!(rig.model.heard().contains("image/png"));
    window.click("button", "Go to attempt 1");
    window.click("button", "Allow once");
    window.expect_turns(1);
    window.click("button", "Compare");
    window.expect_text(&head(1), "Finished");

    // A file that an answer names is that attempt's, whichever thread is in view.
    window.click_first(&format!("{} [data-file]", column(2)));
    window.expect_text("h1", "Copy it (attempt 2)");
    window.click("button", "Close the file");
    audit(&window, "nav", "2 · Codex");
    window.type_prompt(&format!("{ALT}v"));

    window.click_first(&format!("{} > div > button", head(2)));
    window.click("button", "Apply");
    window.expect_text(DIALOG, "You kept attempt 2 · Codex. 2 files changed in the main folder.");
    window.expect_text(&format!("{DIALOG} ul"), "where.txt");
    window.expect_text(DIALOG, "saved for 30 days in the Time Machine of “project”");
    window.expect_state("button", "Delete 1 attempt", ":disabled");
    assert_eq!(rig.text("copy.txt").unwrap(), "mine");
    window.click("checkbox", "Discard this unsaved work");
    audit(&window, DIALOG, "Delete the other attempt?");
    window.confirm("Delete 1 attempt");
    window.click("button", "Undo Apply");
    wait_until("the undo", || rig.text("copy.txt").is_none());
    assert_eq!(rig.text("a.txt").unwrap(), "mine");
    assert_eq!(rig.sh("git worktree list | wc -l"), "2");
    window.open_thread("Copy it (attempt 2)");
    window.expect_count("button", "Compare", 0);

    // The rows are remembered, and the next prompt goes to one agent unless they are asked for.
    window.click("button", "New thread");
    window.find("button", "Create thread");
    window.click("button", "Try it several ways");
    window.expect_text("[aria-label='Attempt 1']", "Ask first");
    assert_eq!(window.find("textbox", "First prompt").value().unwrap(), "");
}

#[test]
fn four_are_checked_and_diffed_in_a_small_dark_window() {
    let mut lab = lab();
    lab.env.insert("GTK_THEME".into(), "Adwaita:dark".into());
    lab.sh(REPOSITORY);
    let folders = finished_attempts(&mut lab, 4, "echo two >> a.txt; echo tidied");
    fs::write(folders[2].join("broken.txt"), "only in the third\n").unwrap();
    let window = Window::open(&mut lab);
    window.resize(&lab, 900, 600);

    audit(&window, "nav", "4 · Shell");
    window.click("button", "Compare the attempts at Tidy up");
    window.expect_text(&column(4), "tidied");
    window.click("button", "Run a check…");
    window.fill("textbox", "Check command", &format!("sleep 300{ENTER}"));
    window.expect_text(&column(1), "Running…");
    window.expect_text(&column(4), "Runs after the one before");
    window.click("button", "Stop the check");
    window.expect_text(&column(4), "Stopped before it ended");

    window.click("button", "Run a check…");
    window.fill("textbox", "Check command", "touch litter; ! cat broken.txt");
    audit(&window, DIALOG, "It runs in a scratch copy");
    window.click("button", "Run");
    for (place, verdict) in (1..).zip(["Passed", "Passed", "Failed", "Passed"]) {
        window.expect_text(&column(place), verdict);
    }
    window.expect_text(&column(3), "only in the third");
    assert!(!folders[0].join("litter").exists());
    fs::write(folders[1].join("a.txt"), "edited since\n").unwrap();
    window.expect_text(&column(2), "Its files have changed since this ran.");
    let fits = "const sheet = document.querySelector('[aria-label=\"The attempts\"]');
        return sheet.scrollWidth <= sheet.clientWidth && sheet.getBoundingClientRect().bottom < innerHeight";
    window.expect_script(fits, json!(true));
    audit(&window, DIALOG, "touch litter");

    window.click_first(&format!("{} [data-look=link]", column(3)));
    audit(&window, DIALOG, "The check of attempt 3 · Shell");
    close_top_dialog(&window, 1);
    window.find("button", "Diff from attempt 2 to attempt 3").type_keys(&ENTER.to_string()).unwrap();
    window.expect_text(DIALOG, "From attempt 2 · Shell to attempt 3 · Shell");
    window.expect_text(DIALOG, "edited since");
    close_top_dialog(&window, 1);
    window.click_first(&format!("{} button[title='a.txt']", column(1)));
    window.expect_text(DIALOG, "Changes of attempt 1 · Shell");
    window.expect_text(DIALOG, "two");
    close_top_dialog(&window, 1);
    close_top_dialog(&window, 0);
}

#[test]
fn the_group_folds_by_keyboard_and_opens_for_a_thread_in_it() {
    let mut lab = lab();
    lab.sh(REPOSITORY);
    finished_attempts(&mut lab, 2, "true");
    let window = Window::open(&mut lab);

    window.click_first("nav li:has([aria-label='Menu of 1 · Shell']) [aria-current]");
    window.expect_text("h1", "Tidy up (attempt 1)");
    window.type_prompt(&format!("{ALT}l"));
    window.press(&DOWN.to_string());
    window.expect_text(":focus", "2 · Shell");
    window.press(&UP.to_string());
    window.expect_text(":focus", "1 · Shell");
    window.press(&UP.to_string());
    window.expect_text(":focus", "Tidy up");
    window.press(&LEFT.to_string());
    window.expect_text(":focus", "Tidy up (2)");
    window.expect_none("nav [aria-current]");
    window.press(&RIGHT.to_string());
    window.expect_text("nav", "2 · Shell");
    window.press(&LEFT.to_string());
    window.click("button", "Compare the attempts at Tidy up");
    window.click("button", "Open attempt 2");
    window.expect_text("nav [aria-current=true]", "2 · Shell");
}

#[test]
fn attempts_from_a_reply_begin_with_its_files_and_ask_once_for_the_setup() {
    let mut lab = lab();
    lab.sh(&format!("echo 'setup = \"echo ready > ready.txt\"' > respool.toml; {REPOSITORY}"));
    let thread = lab.thread_with(json!({"title": "Main"}));
    lab.turn(&thread, "echo first > a.txt");
    lab.turn(&thread, "echo second > a.txt");
    let window = Window::open(&mut lab);
    window.resize(&lab, 900, 600);

    window.expect_turns(2);
    window.click("button", "Try several ways");
    window.fill("textbox", "Next prompt", "cat a.txt ready.txt");
    window.reload();
    window.click("button", "Try several ways");
    window.expect_text(DIALOG, "Try it several ways from turn 1");
    window.click("button", "Add an attempt");
    window.click("button", "Add an attempt");
    audit(&window, DIALOG, "Each runs the prompt as a script.");
    window.click("button", "Remove attempt 4");
    window.click("button", "Start 3 attempts");

    audit(&window, DIALOG, "Set up the 3 worktrees?");
    window.click("button", "Read it and run…");
    window.expect_text(&format!("{DIALOG} pre"), "echo ready > ready.txt");
    window.click("button", "Approve and run");
    for place in 1..=3 {
        window.expect_text(&column(place), "first\nready");
    }
    assert_eq!(lab.text("a.txt").unwrap(), "second");
    close_top_dialog(&window, 0);
}

#[test]
fn one_that_works_is_stopped_first_and_a_refusal_hides_no_other_result() {
    let mut lab = lab();
    lab.sh(REPOSITORY);
    let folders = finished_attempts(&mut lab, 3, "pwd > where.txt");
    let window = Window::open(&mut lab);
    window.resize(&lab, 900, 600);
    window.click_first("nav li:has([aria-label='Menu of 3 · Shell']) [aria-current]");
    window.expect_text("h1", "(attempt 3)");
    window.send("sleep 300");

    window.click("button", "Compare");
    window.expect_text(&head(3), "Working");
    window.click("button", "Keep this one");
    window.click("button", "Apply");
    window.expect_text(DIALOG, "It has not finished. Stop it before it can be deleted.");
    window.click("checkbox", "Discard this unsaved work");
    window.expect_state("button", "Delete 2 attempts", ":disabled");
    audit(&window, DIALOG, "Stop attempt 3");
    window.click("button", "Stop attempt 3");
    window.expect_state("button", "Delete 2 attempts", ":enabled");
    fs::write(folders[1].join("late.txt"), "").unwrap();
    window.click("button", "Delete 2 attempts");

    window.expect_text(DIALOG, "Attempt 3 · Shell was deleted.");
    window.expect_text(&format!("{DIALOG} ul"), "late.txt");
    window.expect_state("button", "Delete 1 attempt", ":disabled");
    assert!(folders[1].join("late.txt").exists() && !folders[2].exists());
    window.confirm("Close");

    // It has nothing more to apply, so keeping it again goes straight to the other.
    window.click("button", "Compare");
    window.expect_text(&head(1), "Was applied");
    window.click("button", "Keep this one");
    window.click("checkbox", "Discard this unsaved work");
    window.confirm("Delete 1 attempt");
    assert!(!folders[1].exists());
    assert_eq!(lab.text("where.txt").as_deref(), folders[0].to_str());
}

#[test]
fn keeping_another_says_that_the_first_stays_and_one_that_was_cleaned_away_comes_again() {
    let mut lab = lab();
    lab.sh(REPOSITORY);
    finished_attempts(&mut lab, 2, "touch made-$RESPOOL_PORT");
    let window = Window::open(&mut lab);
    for (attempt, said, files) in
        [(1, "merged", "1"), (2, "You applied attempt 1 earlier", "2"), (1, "attempt 2 earlier", "1")]
    {
        window.click("button", "Compare");
        window.expect_text("[role=dialog] table", "made-");
        window.click_first(&format!("{} > div > button:enabled", head(attempt)));
        window.expect_text(DIALOG, said);
        window.click("button", "Apply");
        window.expect_text(DIALOG, "You kept attempt");
        window.confirm("Not now");
        assert_eq!(lab.sh("ls made-* | wc -l"), files);
        if attempt == 2 {
            lab.sh("git clean -qf");
        }
    }
}
