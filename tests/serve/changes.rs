//! The folder against HEAD, and commits.

use super::*;

fn listed(lab: &mut Lab, thread: &str) -> Vec<String> {
    let changes = lab.call("changes/read", of(thread));
    let row = |file: &Value| {
        let text = |field: &str| file[field].as_str().unwrap().to_owned();
        format!("{} {} +{} -{}", text("path"), text("action"), file["added"], file["removed"])
    };
    changes["files"].as_array().unwrap().iter().map(row).collect()
}

fn diff(lab: &mut Lab, thread: &str, path: &str) -> Value {
    lab.call("changes/file", json!({"threadId": thread, "path": path}))
}

fn commit(thread: &str, paths: &[&str]) -> Value {
    json!({"threadId": thread, "paths": paths, "message": "#1 `mend` it\n\nwith a body"})
}

#[test]
fn staged_unstaged_and_new_files_are_listed_and_the_repository_is_not_written() {
    let mut lab = repository();
    lab.sh("echo 1 >same; ln -s a link; echo junk >.gitignore; git add .; git commit -qm more");
    lab.sh("echo 2 >>a; git add a; echo 3 >>a; rm b; touch -d yesterday same; touch junk; ln -sf b link
            mkdir new; printf 'x\\r\\ny' >'new/日本 *'; echo 1 >$'\\xff'; git init -q inner; touch inner/file");
    let (thread, before) = (lab.thread(), lab.git_files());

    let rows = [
        "a restore +2 -0",
        "b bringBack +0 -1",
        "link restore +1 -1",
        "new/日本 * remove +2 -0",
        "\u{fffd} remove +1 -0",
    ];
    assert_eq!(listed(&mut lab, &thread), rows);
    assert_eq!(lab.call("changes/read", of(&thread))["branch"], "main");
    let a = diff(&mut lab, &thread, "a");
    assert_eq!(
        (&a["old"]["text"], &a["new"]["text"], &a["oldMode"]),
        (&json!("1\n"), &json!("1\n2\n3\n"), &a["newMode"])
    );
    assert_eq!(diff(&mut lab, &thread, "link")["old"], json!({"type": "link", "target": "a"}));
    assert_eq!(diff(&mut lab, &thread, "\u{fffd}")["new"]["text"], "1\n");
    for path in ["same", "junk", "new"] {
        refused(&mut lab, "changes/file", json!({"threadId": thread, "path": path}), "notFound");
    }
    assert_eq!(lab.git_files(), before);
}

#[test]
fn a_subfolder_sees_its_own_files_and_converted_line_ends_are_no_change() {
    let mut lab = repository();
    lab.sh("git config core.autocrlf true; mkdir in; printf '1\\r\\n' >in/c; git add in; git commit -qm c
            printf '2\\r\\n' >>in/c; echo 2 >a");
    let thread = lab.thread_in(lab.folder.join("in"));
    assert_eq!(listed(&mut lab, &thread), ["c restore +1 -0"]);
    assert_eq!(
        diff(&mut lab, &thread, "c")["hunks"],
        json!([{"oldStart": 1, "oldEnd": 1, "newStart": 1, "newEnd": 2}])
    );
    refused(&mut lab, "changes/file", json!({"threadId": thread, "path": "../a"}), "notFound");
    lab.call("changes/commit", commit(&thread, &["c"]));
    assert_eq!(lab.sh("git status --short"), "M a");
}

#[test]
fn only_ticked_files_are_committed_and_a_refused_commit_leaves_the_index() {
    let mut lab = repository();
    lab.sh("echo 2 >a; git add a; rm b; echo 1 >'*'; echo 1 >other; printf '#!/bin/sh\\necho not yet; exit 1' >.git/hooks/pre-commit
            chmod +x .git/hooks/pre-commit");
    let (thread, status) = (lab.thread(), lab.sh("git status --short"));
    assert_says(refused(&mut lab, "changes/commit", commit(&thread, &["b", "*"]), "gitFailed"), &["not yet"]);
    refused(&mut lab, "changes/commit", commit(&thread, &["b", "missing"]), "notFound");
    refused(&mut lab, "changes/commit", commit(&thread, &[]), "invalidParams");
    assert_eq!(lab.sh("git status --short"), status);

    lab.sh("mv a ../a; mkdir a; touch a/keep");
    let before = lab.sh("git ls-files --stage");
    refused(&mut lab, "changes/commit", commit(&thread, &["a/keep"]), "gitFailed");
    assert_eq!(lab.sh("git ls-files --stage"), before);

    lab.sh("rm -r .git/hooks/pre-commit a; mv ../a a");
    let committed = lab.call("changes/commit", commit(&thread, &["b", "*"]));
    assert_eq!(committed["commit"], lab.sh("git rev-parse --short HEAD"));
    assert_eq!(
        lab.sh("git show --no-renames --name-status --format=%B"),
        "#1 `mend` it\n\nwith a body\n\n\nA\t*\nD\tb"
    );
    assert_eq!(lab.sh("git status --short"), "M  a\n?? other");
}

#[test]
fn a_folder_with_no_repository_says_so_and_one_with_no_commit_gets_its_first() {
    let mut lab = empty_lab();
    let thread = lab.thread();
    assert_says(refused(&mut lab, "changes/read", of(&thread), "gitFailed"), &["not a git repository"]);
    lab.sh("git init -q; echo 1 >a");
    assert_eq!(listed(&mut lab, &thread), ["a remove +1 -0"]);
    lab.call("changes/commit", commit(&thread, &["a"]));
    assert!(listed(&mut lab, &thread).is_empty());
}

#[test]
fn an_edit_outside_any_turn_is_announced() {
    let mut lab = repository();
    let (folder, thread) = (json!(lab.folder), lab.thread());
    lab.turn(&thread, "true");
    lab.turn(&thread, "true");
    lab.sh("echo 2 >a");
    assert_eq!(lab.notification("folder/changed", |_| true)["folder"], folder);
}
