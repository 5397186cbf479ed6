//! Who wrote each line, and taking a step back.

use respool_test_support::{Cli, Rig, wait_for};
use serde_json::{Value, json};

use super::accessibility::{Audit, tour};
use super::computers::known_computer;
use super::review::{branch_with_two_turns, choose_scope};
use crate::window::{ALT, CONTROL, DOWN, END, ENTER, ESCAPE, TAB, Window};
use crate::{lab, rig};

const VIEWER: &str = "section[aria-label=File]";
const CARD: &str = "section[aria-label^='Author of line']";
const DIALOG: &str = "[role=dialog]";
const CALL: &str = "[data-revealed-call=true]";

fn label(line: u32) -> String {
    format!("[data-author] > button[aria-label^='Line {line}:']")
}

/// Waits for the gutter to have just these labels, each after the number of its line.
#[track_caller]
fn expect_labels(window: &Window, labels: Value) {
    let script = "return [...document.querySelectorAll('[data-author] > button')]
        .map((it) => `${it.getAttribute('aria-label').match(/\\d+/)} ${it.textContent}`)";
    window.expect_script(script, labels);
}

#[track_caller]
fn hover(window: &Window, line: u32) {
    // The driver makes no move to where it last moved, whatever was clicked since.
    window.find("button", "Authors").hover().unwrap();
    wait_for("the pointer on a label", || window.page.select(&label(line)).ok()?.first()?.hover().ok());
    window.expect_text(CARD, &format!("Line {line}"));
}

#[track_caller]
fn offer_take_back(window: &Window, line: u32) {
    hover(window, line);
    window.click("button", "Take back this step");
}

/// Waits until nothing covers the element and it has been scrolled to.
#[track_caller]
fn expect_in_view(window: &Window, css: &str) {
    let script = format!(
        "const it = document.querySelector(\"{css}\"), {{ x, y }} = it.getBoundingClientRect();
        return it.contains(document.elementFromPoint(x + 10, y + 8))"
    );
    window.expect_script(&script, json!(true));
}

#[test]
fn the_viewer_names_each_author_and_a_step_is_taken_back_under_later_edits() {
    let mut lab = lab();
    lab.sh("git init -q && seq 9 > a.txt && echo '*.log' > .gitignore && echo noise > a.log");
    let thread = lab.thread_with(json!({"title": "Notes"}));
    lab.turn(&thread, "sed -i '2,3s/$/!/' a.txt");
    lab.turn(&thread, "sed -i s/6/six/ a.txt");
    lab.sh("echo mine >> a.txt");
    let window = Window::open(&mut lab);
    let (first, second) = ("2 Turn 1 · sed -i '2,3s/$/!/' a.txt", "6 Turn 2 · sed -i s/6/six/ a.txt");
    let all = json!(["1 Before Respool", first, "4 Before Respool", second, "7 Before Respool", "10 You"]);

    window.open_file("a.txt");
    expect_labels(&window, all.clone());
    offer_take_back(&window, 2);
    window.expect_text(DIALOG, "a.txt");
    window.confirm("Take back");
    assert_eq!(lab.sh("xargs < a.txt"), "1 2 3 4 5 six 7 8 9 mine");
    expect_labels(&window, json!(["1 Before Respool", second, "7 Before Respool", "10 You"]));
    window.click("button", "Undo");
    expect_labels(&window, all);
    assert_eq!(lab.sh("xargs < a.txt"), "1 2! 3! 4 5 six 7 8 9 mine");

    lab.sh("sed -i 's/3!/three/' a.txt");
    window.expect_text(&label(3), "You");
    offer_take_back(&window, 2);
    window.expect_state("button", "Take back", ":disabled");
    window.click("radio", "Take it all back");
    window.expect_text(DIALOG, "loses its later edits too");
    window.confirm("Take back");
    assert_eq!(lab.sh("xargs < a.txt"), "1 2 3 4 5 6 7 8 9");

    window.open_file("a.log:1");
    expect_labels(&window, json!(["1 Not known"]));
    window.expect_text(VIEWER, "ignore");
    window.click("button", "Authors");
    window.expect_none("[data-author]");
    window.reload();
    window.open_file("a.txt");
    window.expect_state("button", "Authors", "[aria-pressed=false]");
}

#[test]
fn the_review_pane_has_the_authors_of_each_scopes_own_version() {
    let mut lab = branch_with_two_turns();
    lab.sh("sed -i '/^three$/d' a.txt");
    let window = Window::open(&mut lab);
    let step = "Turn 1 · sed -i 's/^3$/three/; s/^30$/thirty/' a.txt";

    window.open_changes_of(1);
    window.click("button", "Authors");
    window.expect_text(&label(3), "Turn 1");
    window.expect_text(&label(30), "Turn 1");
    window.click("button", "Side by side");
    let before = |line| format!("{line} Before Respool");
    let (third, thirtieth) = (format!("3 {step}"), format!("30 {step}"));
    expect_labels(&window, json!([before(1), third, before(4), before(27), thirtieth, before(31)]));
    window.expect_script("return document.querySelector('[role=row]:has([data-kind=added])').offsetHeight", json!(20));

    // The user has since taken a line out, so the step's other line is one further up.
    for scope in ["This thread", "This branch", "Uncommitted"] {
        choose_scope(&window, scope);
        window.expect_text(&label(29), "Turn 1");
        window.expect_text(&format!("[data-path='b.txt'] {}", label(1)), "Turn 2");
    }
    lab.sh("echo wasp > b.txt");
    window.expect_text(&format!("[data-path='b.txt'] {}", label(1)), "You");

    window.open_changes_of(2);
    window.expect_text("[role=row][aria-selected=true]", "bee");
    window.press(&format!("{ALT}y"));
    window.expect_text(CARD, "echo bee");
    window.press(&format!("{TAB}"));
    window.expect_state("button", "Show in the conversation", ":focus");
    window.press(&ESCAPE.to_string());
    window.expect_state("grid", "Changed lines", ":focus");

    lab.sh("rm b.txt");
    offer_take_back(&window, 1);
    window.expect_text(DIALOG, "this step’s changes are gone already");
    window.expect_state("button", "Take back", ":disabled");
}

#[test]
fn among_two_thousand_files_a_long_run_keeps_its_label_in_view() {
    let mut lab = lab();
    let thread = lab.thread();
    lab.turn(&thread, r#"lines=$(seq 100); for n in $(seq 1000 2999); do echo "$lines" > $n; done"#);
    let window = Window::open(&mut lab);
    window.open_changes_of(1);
    window.click("button", "Authors");
    window.expect_text("[data-path='1000'] [data-author] > button", "Turn 1");
    window.find("grid", "Changed lines").type_keys(&END.to_string()).unwrap();
    window.expect_text("[data-path='2999'] [role=row]:last-child", "100");
    let last = "const labels = document.querySelectorAll('[data-author] > button'), it = labels[labels.length - 1];
        const { x, y } = it.getBoundingClientRect();
        return it === document.elementFromPoint(x + 10, y + 6) && it.textContent.startsWith('Turn 1')";
    window.expect_script(last, json!(true));
}

#[test]
fn a_label_leads_to_an_old_turn_of_another_thread_on_another_computer() {
    let (mut here, mut there) = (lab(), lab());
    let _server = known_computer(&mut here, &mut there);
    let writer = there.thread_with(json!({"title": "Writer"}));
    there.turn(&writer, "echo old > a.txt");
    for number in 2..=25 {
        there.turn(&writer, &format!("echo {number}"));
    }
    there.thread_with(json!({"title": "Reader"}));
    let window = Window::open(&mut here);

    window.open_thread("Reader");
    window.open_file("a.txt");
    expect_labels(&window, json!(["1 “Writer” · echo old > a.txt"]));
    window.click_first(&label(1));
    window.expect_text("h1", "Writer");
    expect_in_view(&window, "[data-revealed=true] article[aria-label='Turn 1']");
}

/// Each line of `a.txt` is from another call of Claude Code, and the turn of the last has been cut.
fn three_calls(rig: &mut Rig) {
    let thread = rig.thread_with(json!({"agent": "claude", "access": "full", "title": "Notes"}));
    let long = r"Well.\n\n".repeat(40);
    let kept = rig.turn(&thread, &format!("alpha\nWRITE a.txt one\nRUN echo two >> a.txt\nSAY {long}"));
    rig.turn(&thread, "bravo\nRUN true\nRUN seq 3 6 >> a.txt");
    rig.rewind(&thread, &kept, "conversation");
}

#[test]
fn a_label_opens_the_very_call_of_claude_code_also_in_a_turn_that_was_cut() {
    let mut rig = rig(Cli::Claude);
    three_calls(&mut rig);
    let window = Window::open(&mut rig);

    window.open_file("a.txt");
    window.click_first(&label(2));
    window.expect_text(&format!("{CALL} details[open] summary"), "echo two >> a.txt");
    expect_in_view(&window, &format!("{CALL} summary:focus"));

    window.click_first(&label(3));
    window.expect_text(DIALOG, "This turn has left the conversation");
    window.expect_text(&format!("{DIALOG} {CALL}"), "seq 3 6");
    window.confirm("Close");

    window.click_first(&format!("{VIEWER} [data-row='1'] code"));
    window.press(&format!("{CONTROL}k"));
    window.fill("combobox", "Search actions, threads and conversations", &format!("why is this line{ENTER}"));
    window.expect_text(&format!("{CARD}:focus"), "Line 2");
    window.press(&DOWN.to_string());
    window.expect_text(&format!("{CARD}:focus"), "seq 3 6");
    window.click("button", "Show what it changed");
    window.expect_text(&format!("{DIALOG} [data-kind=added]"), "6");
    window.confirm("Close");

    // In a small window the file gives way to the conversation.
    window.resize(&rig, 900, 600);
    hover(&window, 1);
    window.click("button", "Show in the conversation");
    window.expect_none(VIEWER);
    window.expect_text(CALL, "Write");
    expect_in_view(&window, &format!("{CALL} summary"));
}

#[test]
fn the_authors_and_their_dialogs_have_no_violation() {
    fn authors(audit: &mut Audit) {
        let window = audit.window;
        window.open_file("a.txt");
        window.expect_text(&label(1), "alpha");
        window.press(&format!("{ALT}y"));
        audit.check(CARD, "alpha");
        window.click("button", "Take back this step");
        audit.dialog("a.txt");
        window.click_first(&label(3));
        audit.dialog("seq 3 6");
        window.click_first(&label(2));
        audit.check(CALL, "echo two");
        window.click("button", "Changes");
        window.click("button", "Authors");
        audit.check(&label(1), "alpha");
    }
    tour(three_calls, &[authors]);
}
