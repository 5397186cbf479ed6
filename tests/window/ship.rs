//! From a change to a pull request, against a real bare remote.

use std::fs;

use respool_test_support::{Cli, GitHub, Lab, wait_for, wait_until};
use serde_json::{Value, json};

use crate::window::accessibility::{AXE, RUN_AXE};
use crate::window::system::{expect_in, stand_in};
use crate::window::terminals::lab_with_bash;
use crate::window::{ENTER, Window};
use crate::{lab, rig};

const DIALOG: &str = "[role=dialog]";
const CONTROLS: &str = "fieldset[aria-label=Git]";

/// The remote is `../far.git`, which somebody else has cloned to `../theirs`.
fn add_remote(lab: &Lab) {
    lab.sh("git init -q; echo 1 | tee a b; git add .; git commit -qm start; git init -q --bare ../far.git
        git remote add origin ${PWD%/*}/far.git; git push -qu origin main; git clone -q ../far.git ../theirs");
}

fn they(lab: &Lab, script: &str) {
    lab.sh(&format!("cd ../theirs; {script}; git add -A; git commit -qm theirs; git push -q origin HEAD"));
}

#[track_caller]
fn choose(window: &Window, branch: &str, item: &str) {
    window.click("button", &format!("Branch: {branch}"));
    window.click("menuitem", item);
}

/// Runs axe, once `css` shows these words.
#[track_caller]
pub fn audit(window: &Window, css: &str, words: &str) {
    window.expect_text(css, words);
    if window.page.run("return 'axe' in window") != Ok(json!(true)) {
        window.page.run(&fs::read_to_string(AXE).unwrap()).unwrap();
    }
    window.page.run(RUN_AXE).unwrap();
    assert_eq!(wait_for("axe", || window.page.run("return window.found").ok().filter(Value::is_array)), json!([]));
}

#[track_caller]
fn expect_in_field(window: &Window, name: &str, part: &str) {
    wait_until(part, || window.find("textbox", name).value().is_ok_and(|value| value.contains(part)));
}

#[test]
fn a_change_on_main_becomes_a_pull_request_whose_failed_check_goes_to_the_composer() {
    let mut rig = rig(Cli::Claude);
    add_remote(&rig);
    let (github, opened) = (GitHub::start(&mut rig), stand_in(&mut rig, "xdg-open"));
    // The stand-in is a proxy, which the agent must not take to its model.
    rig.set("NO_PROXY", "127.0.0.1");
    github.add_check("tests", "FAILURE");
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "one\nRUN echo 2 >a");
    let window = Window::open(&mut rig);

    window.click("button", "Commit");
    window.fill("textbox", "Commit message", "Count on");
    window.click("button", "Write it for me");
    expect_in_field(&window, "Commit message", "Count on\n\ndone: ");
    window.click("checkbox", "On a new branch, not main");
    audit(&window, "main", "On a new branch");
    window.click("button", "Commit 1 file");
    window.expect_text("body", "Committed 1 file as");
    assert_eq!(rig.sh("git log --format=%s main..count-on"), "Count on");

    window.click("button", "Push");
    audit(&window, DIALOG, "Sends 1 commit of count-on to origin");
    window.confirm("Push to origin");
    window.expect_text("body", "Pushed 1 commit to origin/count-on.");
    assert_eq!(rig.sh("git -C ../far.git show count-on:a"), "2");

    window.click("button", "Open pull request");
    expect_in_field(&window, "Title", "Count on");
    window.fill("textbox", "Description", "By hand.");
    window.click("checkbox", "As a draft");
    window.confirm("Close");
    window.click("button", "Open pull request");
    window.find("checkbox", "As a draft");
    audit(&window, DIALOG, "count-on into origin/main");
    window.confirm("Create pull request");
    let [made] = &github.created()[..] else { panic!("{:?}", github.created()) };
    assert_eq!(json!([made["title"], made["body"], made["draft"]]), json!(["Count on", "By hand.", true]));

    window.click("button", "Pull request #1: Draft · 1 check failed");
    expect_in(&opened, "/shop/cart/pull/1");
    window.click("button", "Branch: count-on");
    audit(&window, "[role=menu]", "Level with origin/count-on");
    window.click("menuitem", "Hand failed checks to the agent");
    window.expect_script(
        "const { value, dataset } = document.activeElement; return 'restingFocus' in dataset && value.includes('> tests ')",
        json!(true),
    );
    window.expect_turns(1);
}

#[test]
fn a_rejected_push_leads_to_a_pull_and_without_gh_a_branch_leads_to_the_forges_page() {
    let mut lab = lab();
    add_remote(&lab);
    they(&lab, "touch c");
    lab.sh("git commit -q --allow-empty -m mine");
    lab.thread();
    let opened = stand_in(&mut lab, "xdg-open");
    let window = Window::open(&mut lab);

    window.expect_text(CONTROLS, "↑1");
    window.click("button", "Push");
    window.confirm("Push to origin");
    audit(&window, "[role=alert]", "the push was rejected");
    window.click("button", "Pull");
    window.confirm("Fetch and merge");
    window.expect_text("body", "Merged 1 commit from origin/main.");
    window.expect_text(CONTROLS, "↑2");
    window.click("button", "Push");
    window.confirm("Push to origin");
    window.expect_text("body", "Pushed 2 commits to origin/main.");

    they(&lab, "git switch -qc other; touch d");
    choose(&window, "main", "Fetch");
    window.expect_text("body", "Fetched. Level with origin/main");
    choose(&window, "main", "Switch branch");
    audit(&window, DIALOG, "origin/other");
    window.fill("combobox", "Branch", &format!("oth{ENTER}"));
    window.expect_text("body", "Switched to other.");
    assert!(lab.folder.join("d").exists());

    window.click("button", "Open pull request");
    window.expect_text(DIALOG, "origin is a folder and has no pull requests");
    window.confirm("Close");
    lab.sh("git remote set-url origin http://gitlab.localhost/shop/cart.git");
    window.click("button", "Open pull request");
    window.expect_text(DIALOG, "The forge’s own page opens");
    window.expect_count("button", "Write it for me", 0);
    window.confirm("Continue in the browser");
    expect_in(&opened, "/shop/cart/-/merge_requests/new?");

    choose(&window, "other", "New branch");
    window.fill("textbox", "Branch", "next");
    audit(&window, DIALOG, "No file changes");
    window.confirm("Make the branch");
    window.find("button", "Branch: next");
}

#[test]
fn the_conflicts_of_an_update_are_aborted_and_then_resolved() {
    let mut rig = rig(Cli::Claude);
    rig.set("GTK_THEME", "Adwaita:dark");
    add_remote(&rig);
    they(&rig, "echo theirs | tee a c");
    rig.sh("git switch -qc fix; echo ours >a; git commit -qam ours");
    rig.agent_thread("full");
    let window = Window::open(&mut rig);
    window.resize(&rig, 720, 600);
    let update = || {
        choose(&window, "fix", "Update from base");
        audit(&window, DIALOG, "merges origin/main into fix");
        window.confirm("Fetch and merge");
        audit(&window, "main", "has conflict markers");
        window.expect_text(CONTROLS, "merge");
    };

    update();
    window.click("button", "Abort");
    window.confirm("Abort the merge");
    window.expect_text("body", "Aborted the merge.");
    window.expect_count("button", "Abort", 0);
    assert_eq!(rig.sh("git status --short; cat a"), "ours");

    update();
    window.click("button", "Ask the agent to resolve");
    window.expect_script("return document.activeElement.value.includes('- \"a\"')", json!(true));
    window.type_prompt(&ENTER.to_string());
    window.expect_turns(1);
    rig.sh("echo both >a");
    window.expect_text("main", "has no markers");
    window.click("button", "Show the changes");
    expect_in_field(&window, "Commit message", "origin/main");
    audit(&window, "main", "This commit concludes the merge");
    window.click("button", "Commit the merge");
    window.expect_text("body", "Committed the merge as");
    assert_eq!(rig.sh("git status --short; git show HEAD:a HEAD:c HEAD^2:a"), "both\ntheirs\ntheirs");
}

#[test]
fn a_passphrase_is_asked_in_any_thread_and_a_slow_push_is_cancelled() {
    let mut lab = lab();
    add_remote(&lab);
    lab.sh(r#"ssh-keygen -q -t ed25519 -N sesame -f ~/key; git config gpg.format ssh; git config user.signingKey ~/key
        git config commit.gpgSign true; mkdir -p .git/hooks; mkfifo ../never
        printf '#!/bin/sh\necho testing >&2; cat ../never' >.git/hooks/pre-push; chmod +x .git/hooks/pre-push"#);
    lab.thread_with(json!({"title": "Aside"}));
    let thread = lab.thread_with(json!({"title": "Signing"}));
    lab.turn(&thread, "echo 2 >a");
    let window = Window::open(&mut lab);
    window.open_thread("Signing");

    window.click("button", "Commit");
    window.fill("textbox", "Commit message", "Signed");
    window.click("button", "Commit 1 file");
    window.expect_text("[role=alert]", "passphrase");
    window.open_thread("Aside");
    window.reload();
    audit(&window, "[role=alert]", "Committing in “Signing” waits for you");
    window.click("button", "Answer");
    audit(&window, DIALOG, "does not store it");
    window.press(&format!("sesame{ENTER}"));
    window.click("button", "Push");
    assert!(lab.sh("git cat-file commit HEAD").contains("SSH SIGNATURE"));
    window.expect_script("return JSON.stringify(localStorage).includes('sesame')", json!(false));

    window.confirm("Push to origin");
    audit(&window, "section[aria-label='Git’s progress']", "testing");
    window.click("button", "Cancel");
    window.expect_text("body", "The push was stopped");
    assert_eq!(lab.sh("git -C ../far.git log --format=%s main"), "start");
}

/// Whether it is what a click at its middle would hit.
#[track_caller]
fn expect_in_sight(window: &Window, css: &str) {
    let script = format!(
        "const it = document.querySelector({}), {{ x, y, width, height }} = it.getBoundingClientRect();
         return it.contains(document.elementFromPoint(x + width / 2, y + height / 2))",
        json!(css)
    );
    window.expect_script(&script, json!(true));
}

#[test]
fn many_conflicts_leave_room_for_the_diff_and_a_hooks_words_stay_wherever_the_user_goes() {
    let mut lab = lab();
    lab.sh("git init -q; all='b c d e f g h z'; echo 1 | tee $all; git add .; git commit -qm start
        git switch -qc other; echo theirs | tee $all; rm z; git commit -qam theirs; git switch -q main
        echo ours | tee $all; git commit -qam ours; git merge other >/dev/null || true; mkfifo ../go; mkdir -p .git/hooks
        printf '#!/bin/sh\\ncat ../go; seq -f lint-%%g 40; exit 1' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit");
    lab.thread();
    let window = Window::open(&mut lab);
    window.resize(&lab, 720, 600);
    window.expect_text("main", "deleted by the incoming side");
    window.click("button", "Commit");
    window.expect_state("textbox", "Commit message", ":focus");
    window.find("button", "Discard the changes to b");
    expect_in_sight(&window, "[data-kind=added]");

    window.click("button", "Commit the merge");
    window.expect_text("[role=alert]", "markers are still in b");
    lab.sh("echo ours | tee b c d e f g; echo both >h");
    window.expect_none("[role=alert]");
    window.expect_text("[data-path=b]", "The commit keeps it as in HEAD");
    window.expect_count("button", "Discard the changes to b", 0);
    expect_in_sight(&window, "[data-path=b] [data-type=head] button:last-child");

    window.click("button", "Commit the merge");
    window.click("button", "Close the changes");
    lab.sh(": >../go");
    audit(&window, "[role=alert]", "lint-2");
    window.reload();
    window.click("button", "Show the changes");
    audit(&window, "section[aria-label=Changes] [role=alert]", "lint-2");
    expect_in_sight(&window, "section[aria-label=Changes] footer > button:last-child");
    window.click("button", "Dismiss");
    window.expect_none("[role=alert]");
}

#[test]
fn a_commit_that_ends_without_the_window_is_told_of_and_so_is_one_in_the_terminal() {
    let mut lab = lab_with_bash();
    lab.sh("git init -q; git commit -q --allow-empty -m start; mkfifo ../go; mkdir -p .git/hooks
        printf '#!/bin/sh\\necho checking; cat ../go' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit");
    let thread = lab.thread();
    lab.turn(&thread, "echo 1 >a");
    lab.sh("echo mine >' b'");
    let window = Window::open(&mut lab);
    window.click("button", "Commit");
    window.fill("textbox", "Commit message", "Count on");
    window.click("button", "Commit 1 file");
    window.expect_text("section[aria-label='Git’s progress']", "checking");
    window.reload();
    window.find("button", "Stop");
    lab.sh(": >../go");
    window.expect_text("body", "Committed 1 file as");
    window.expect_state("checkbox", "‹U+0020›b", ":not(:checked)");
    window.expect_state("textbox", "Commit message", ":placeholder-shown");

    lab.sh("git add .");
    window.desktop.focus_window(&lab);
    window.desktop.xdotool(&lab, &["key", "ctrl+grave"]).unwrap();
    window.expect_text(".xterm-rows", "ready>");
    window.desktop.xdotool(&lab, &["type", "git commit -nm mine\n"]).unwrap();
    window.expect_text("section[aria-label=Changes]", "Nothing has changed");
}
