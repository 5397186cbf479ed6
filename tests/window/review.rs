//! The review pane: its scopes, comments, marks and discards.

use respool_test_support::Lab;
use serde_json::json;

use crate::lab;
use crate::window::{DELETE, ENTER, Window};

const PANE: &str = "section[aria-label=Changes]";
const CURSOR: &str = "[role=row][aria-selected=true]";

pub fn choose_scope(window: &Window, label: &str) {
    let script = format!(
        "const list = document.querySelector('{PANE} select');
        list.selectedIndex = [...list.options].findIndex((option) => option.text === '{label}');
        list.dispatchEvent(new Event('change', {{bubbles: true}}));
        return list.selectedIndex >= 0"
    );
    window.expect_script(&script, json!(true));
}

fn expect_files(window: &Window, paths: &[&str]) {
    let script = "return [...document.querySelectorAll('[role=rowgroup][data-path]')].map((file) => file.dataset.path)";
    window.expect_script(script, json!(paths));
}

/// On a branch: `committed` is in a commit, `a.txt` and `b.txt` are from a turn each, and `mine` is the user's.
pub fn branch_with_two_turns() -> Lab {
    let mut lab = lab();
    lab.sh("git init -qb main && seq 40 > a.txt && git add . && git commit -qm first && git switch -qc work");
    lab.sh("echo c > committed && git add . && git commit -qm second");
    let thread = lab.thread_with(json!({"title": "Notes"}));
    lab.turn(&thread, "sed -i 's/^3$/three/; s/^30$/thirty/' a.txt");
    lab.turn(&thread, "echo bee > b.txt");
    lab.sh("echo mine > mine");
    lab
}

#[test]
fn each_scope_has_its_files_and_comments_from_all_of_them_go_to_the_composer_together() {
    let mut lab = branch_with_two_turns();
    let window = Window::open(&mut lab);
    window.open_changes_of(2);
    expect_files(&window, &["b.txt"]);
    window.expect_text(CURSOR, "bee");
    window.press("c");
    window.fill("textbox", "Comment on b.txt, line 1", &format!("Why a bee?{ENTER}"));

    choose_scope(&window, "This thread");
    expect_files(&window, &["a.txt", "b.txt"]);
    window.click("button", "Side by side");
    window.click_first("[data-side=left] [data-kind=removed] [data-number]");
    window.fill("textbox", "Comment on a.txt, removed line 3", &format!("Keep{ENTER}"));
    choose_scope(&window, "This branch");
    expect_files(&window, &["a.txt", "b.txt", "committed", "mine"]);
    choose_scope(&window, "Uncommitted");
    expect_files(&window, &["a.txt", "b.txt", "mine"]);
    window.expect_state("checkbox", "a.txt", ":checked");
    window.expect_state("checkbox", "mine", ":not(:checked)");

    lab.sh("rm b.txt");
    window.reload();
    window.expect_text("[role=rowgroup]:not([data-path]) [data-comment]", "+bee");
    window.click("button", "Edit the comment on a.txt, removed line 3");
    window.press(&format!(" it{ENTER}"));
    window.click("button", "Remove the comment on a.txt, removed line 3");
    window.click("button", "Undo");
    window.click("button", "Add to the prompt");
    window.expect_draft("# b.txt, line 1:\n# > +bee\n# Why a bee?\n\n# a.txt, removed line 3:\n# > -3\n# Keep it");
    window.expect_none("[data-comment]");
}

#[test]
fn a_hunk_or_a_file_is_discarded_and_that_is_undone() {
    let mut lab = branch_with_two_turns();
    let window = Window::open(&mut lab);
    window.open_changes_of(1);
    window.expect_text(PANE, "thirty");
    window.press(&format!("n{DELETE}"));
    window.expect_text("[role=status]", "Discarded a change in a.txt.");
    assert_eq!(lab.sh("sed -n '3p; 30p' a.txt"), "three\n30");
    window.click("button", "Undo");
    window.expect_text("[role=status]", "a.txt is as it was before the discard.");
    assert_eq!(lab.sh("sed -n '3p; 30p' a.txt"), "three\nthirty");

    choose_scope(&window, "Uncommitted");
    window.click("button", "Discard the changes to mine");
    expect_files(&window, &["a.txt", "b.txt"]);
    window.click("button", "Undo");
    expect_files(&window, &["a.txt", "b.txt", "mine"]);
    assert_eq!(lab.sh("cat mine"), "mine");

    // What was written since the discard is not replaced without asking.
    window.click("button", "Discard this change");
    window.expect_text("[role=status]", "Discarded a change in a.txt.");
    lab.sh("echo later >> a.txt");
    window.click("button", "Undo");
    window.expect_text("[role=dialog]", "a.txt");
    assert_eq!(lab.sh("sed -n '3p; $p' a.txt"), "3\nlater");
}

#[test]
fn without_git_the_place_holds_and_a_viewed_mark_lasts_until_its_file_changes() {
    let mut lab = lab();
    let thread = lab.thread();
    lab.turn(&thread, "for n in $(seq 10 40); do seq -f \"$n line %g\" 60 > $n.txt; done");
    let window = Window::open(&mut lab);
    window.click("button", "Changes");
    window.click("checkbox", "Viewed 10.txt");
    window.expect_none("[data-path='10.txt'] [data-kind]");
    window.reload();
    window.expect_state("checkbox", "Viewed 10.txt", ":checked");

    window.click_first("button[title='14.txt'][aria-current]");
    let at_top = "const {x, y} = document.querySelector('[role=grid]').getBoundingClientRect();
        return document.elementFromPoint(x + 200, y + 46).textContent";
    window.expect_script(at_top, json!("14 line 1"));
    window.page.run("document.querySelector('[role=grid]').scrollBy(0, 200)").unwrap();
    window.expect_script(at_top, json!("14 line 11"));
    window.expect_script("return document.querySelectorAll('[role=img][aria-label=Viewed]').length", json!(1));
    lab.sh("echo more >> 10.txt; rm 11.txt; seq 500 >> 13.txt");
    window.expect_text(&format!("{PANE} > header"), "30 files");
    window.expect_none("[role=img][aria-label=Viewed]");
    window.expect_script(at_top, json!("14 line 11"));
}

#[test]
fn what_is_only_staged_is_unstaged_and_a_merge_keeps_its_files_ticked() {
    let mut lab = lab();
    lab.sh("git init -qb main && seq 9 > a && echo base > both && git add . && git commit -qm first");
    lab.sh("git mv a b && mv b a");
    lab.thread();
    let window = Window::open(&mut lab);
    window.click("button", "Changes");
    window.expect_text(PANE, "The rename of a to b is still staged");
    window.click("button", "Unstage");
    window.expect_count("button", "Unstage", 0);
    assert_eq!(lab.sh("git status --short"), "");

    lab.sh("git switch -qc other && echo theirs > both && git commit -qam theirs && git switch -q main");
    lab.sh("echo ours > both && git commit -qam ours; ! git merge other; echo mine > mine");
    window.expect_text("[data-path=both]", "Conflict, with markers");
    window.click("button", "Tick all");
    window.click("button", "Untick all");
    window.expect_state("checkbox", "mine", ":not(:checked)");
    window.expect_state("checkbox", "both", ":checked[aria-disabled=true]");
}
