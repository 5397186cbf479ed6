//! The folder against HEAD, and commits.

use super::*;

pub fn listed(lab: &mut Lab, thread: &str) -> Vec<String> {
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

pub fn commit(thread: &str, paths: &[&str]) -> Value {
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

#[test]
fn what_only_the_index_has_is_told_apart_and_unstaging_it_loses_nothing() {
    let mut lab = repository();
    lab.sh("seq 48 >long; git add .; git commit -qm long");
    let (thread, first) = two_turns(&mut lab, "git mv long moved");
    lab.rewind(&thread, &first, "both");
    lab.sh("echo staged >a; git add a; echo 1 >a; echo 2 >b");
    assert_eq!(listed(&mut lab, &thread), ["b restore +1 -1"]);
    let staged = json!([{"path": "a", "action": "restore", "renamedFrom": null}, {"path": "moved", "action": "remove", "renamedFrom": "long"}]);
    assert_eq!(lab.call("changes/read", of(&thread))["stagedOnly"], staged);
    assert_says(
        refused(&mut lab, "changes/commit", commit(&thread, &["a"]), "gitFailed"),
        &["no changes added to commit"],
    );
    assert_eq!(lab.call("changes/commit", commit(&thread, &["b"]))["files"], 1);

    lab.call("changes/unstage", json!({"threadId": thread, "paths": ["a", "moved", "long"]}));
    assert_eq!(lab.sh("git status --short"), "");
    let saved = states(&mut lab, &thread).pop().unwrap();
    lab.call("restore/apply", json!({"threadId": thread, "stateId": saved["id"], "paths": ["a"]}));
    assert_eq!(lab.text("a").unwrap(), "staged");
}

#[test]
fn a_file_that_a_hook_adds_is_counted_and_leaves_a_clean_status() {
    let mut lab = repository();
    add_hook(&lab, "pre-commit", "date +%N >lock; git add lock");
    let thread = lab.thread();
    for text in ["2", "3"] {
        lab.sh(&format!("echo {text} >a"));
        assert_eq!(lab.call("changes/commit", commit(&thread, &["a"]))["files"], 2);
        assert_eq!(lab.sh("git status --short; git ls-files lock"), "lock");
    }
}

#[test]
fn a_merge_or_a_cherry_pick_is_concluded_once_it_is_resolved_and_all_ticked() {
    for (operation, parents) in [("merge", 2), ("cherry-pick", 1)] {
        let mut lab = repository();
        lab.sh(&format!(
            "git switch -qc other; echo theirs | tee a c; git add .; git commit -qm theirs; git switch -q main
             echo ours >a; git commit -qam ours; git {operation} other >/dev/null 2>&1 || true; echo mine >b"
        ));
        let thread = lab.thread();
        let changes = lab.call("changes/read", of(&thread));
        assert_eq!(
            (each(&changes["files"], "conflict"), each(&changes["files"], "staged")),
            (json!(["marked", null, null]), json!([false, false, true]))
        );
        assert!(
            ["Merge branch 'other'", "theirs"].contains(&changes["concludes"]["message"].as_str().unwrap()),
            "{changes}"
        );
        assert_says(
            refused(&mut lab, "changes/commit", commit(&thread, &["a", "c"]), "gitFailed"),
            &["markers are still in a"],
        );
        lab.sh("echo ours >a");
        assert_eq!(lab.call("changes/read", of(&thread))["files"][0]["conflict"], "unmarked");
        assert_eq!(changes["concludes"]["goesOn"], false);
        assert_says(refused(&mut lab, "changes/commit", commit(&thread, &["a"]), "gitFailed"), &[operation, "needs c"]);

        lab.call("changes/commit", commit(&thread, &["a", "c"]));
        assert_eq!(lab.sh("git log -1 --format=%p").split(' ').count(), parents);
        assert_eq!(
            (lab.sh("git status --short"), &lab.call("git/status", of(&thread))["operation"]),
            ("M b".into(), &Value::Null)
        );
    }
}

#[test]
fn a_commit_inside_a_submodule_is_listed_and_edits_inside_it_are_named() {
    let mut lab = repository();
    lab.sh("git clone -q . ../lib; git submodule add -q ../lib lib; git commit -qm lib; echo 2 >lib/a");
    let thread = lab.thread();
    let changes = lab.call("changes/read", of(&thread));
    assert_eq!((&changes["files"], each(&changes["leftOut"], "path")), (&json!([]), json!(["lib"])));
    lab.sh("git -C lib commit -qam own");
    assert_eq!(listed(&mut lab, &thread), ["lib restore +1 -1"]);
    assert_says(
        &diff(&mut lab, &thread, "lib")["new"]["text"],
        &["Subproject commit", &lab.sh("git -C lib rev-parse HEAD")],
    );
    lab.call("changes/commit", commit(&thread, &["lib"]));
    assert_eq!(lab.sh("git status --short"), "");
}

#[test]
fn the_branch_is_compared_with_where_it_left_its_base_and_a_thread_knows_its_own_files() {
    let mut lab = repository();
    let thread = lab.thread_with(json!({"worktree": true}));
    lab.sh("echo later >c; git add c; git commit -qm later");
    lab.turn(&thread, "echo 2 | tee a b new; git add .; git commit -qm work; echo 1 >b; echo 3 >>a; touch fresh");
    let of_branch = json!({"threadId": thread, "against": "base"});
    assert_eq!(each(&lab.call("changes/read", of_branch.clone())["files"], "path"), json!(["a", "fresh", "new"]));
    let a = lab.call("changes/file", with(of_branch, json!({"path": "a"})));
    assert_eq!([&a["old"]["text"], &a["new"]["text"]], ["1\n", "2\n3\n"]);

    let (main, first) = two_turns(&mut lab, "echo 2 >a");
    lab.sh("echo mine >b");
    let own = lab.call("changes/own", of(&main));
    assert_eq!((&own["paths"], &own["since"]), (&json!(["a"]), &lab.turns(&main)[0]["before"]));
    lab.rewind(&main, &first, "both");
    assert_eq!(lab.call("changes/own", of(&main))["paths"], json!([]));
}

#[test]
fn a_commit_in_a_series_keeps_its_author_and_the_series_is_still_told_of() {
    for (start, operation) in
        [("git switch -q other; git rebase main", "rebase"), ("git cherry-pick main..other", "cherryPick")]
    {
        let mut lab = repository();
        lab.sh(&format!(
            "git switch -qc other; for file in a b; do echo theirs >$file; git commit -qam $file --author 'Other <o@example.invalid>'; done
             git switch -q main; echo ours >a; git commit -qam ours; {start} >/dev/null 2>&1 || true; echo both >a"
        ));
        let thread = lab.thread();
        assert_eq!(lab.call("changes/read", of(&thread))["concludes"]["goesOn"], true);
        lab.call("changes/commit", commit(&thread, &["a"]));
        assert_eq!(
            (lab.sh("git log -1 --format=%an"), &lab.call("git/status", of(&thread))["operation"]),
            ("Other".into(), &json!(operation))
        );
    }
}

#[test]
fn a_stopped_hook_is_interrupted_as_in_a_terminal_and_what_it_loses_is_saved() {
    for (trap, left) in [("trap 'mv ../b b; exit 1' INT", "mine"), ("", "1")] {
        let mut lab = repository();
        lab.sh("echo 2 >a; echo mine >b");
        add_hook(
            &lab,
            "pre-commit",
            &format!("{trap}\nmv b ../b; echo 1 >b; touch ../begun; while true; do sleep 0.05; done"),
        );
        let thread = lab.thread();
        let call = lab.serve().send("changes/commit", commit(&thread, &["a"]));
        wait_until("the hook", || lab.text("../begun").is_some());
        lab.call("git/cancel", of(&thread));
        let message = lab.serve().answer(call).unwrap_err().message;
        assert_eq!((lab.text("b").unwrap(), message.contains("Time Machine")), (left.into(), trap.is_empty()));
        if let Some(saved) = states(&mut lab, &thread).pop() {
            lab.call("restore/apply", json!({"threadId": thread, "stateId": saved["id"]}));
        }
        assert_eq!(lab.text("b").unwrap(), "mine");
    }
}

#[test]
fn line_ends_that_git_converts_make_no_hunk_whichever_the_file_has() {
    for (attribute, end) in [("eol=crlf", "\\n"), ("text=auto", "\\r\\n")] {
        let mut lab = repository();
        lab.sh(&format!("echo '* {attribute}' >.gitattributes; seq 9 >f; git add .; git commit -qm f; printf '%s{end}' 1 two 3 4 5 6 7 eight 9 >f"));
        let thread = lab.thread();
        assert_eq!(each(&diff(&mut lab, &thread, "f")["hunks"], "newStart"), json!([1, 7]));
    }
}

#[test]
fn a_conflict_names_the_side_that_deleted_the_file() {
    let mut lab = repository();
    lab.sh("git switch -qc other; rm a; echo theirs >b; git commit -qam theirs; git switch -q main
        rm b; echo ours >a; git commit -qam ours; git merge other >/dev/null || true");
    let thread = lab.thread();
    assert_eq!(each(&lab.call("changes/read", of(&thread))["files"], "deletedBy"), json!(["incoming", "head"]));
}

#[test]
fn a_threads_work_is_uncommitted_until_a_commit_has_it_whoever_edits_the_file_next() {
    let mut lab = repository();
    lab.sh("git init -q sub; cd sub; touch f; git add f; git commit -qm f; cd ..; git add sub 2>/dev/null; git commit -qm sub");
    let thread = lab.thread();
    lab.turn(&thread, "echo 2 | tee a b c sub/f; git add c; git commit -qm c; echo 3 >c; git -C sub commit -qam two");
    assert_eq!(lab.call("changes/own", of(&thread))["uncommitted"], json!(["a", "b", "c", "sub"]));

    lab.call("changes/commit", commit(&thread, &["a", "sub"]));
    lab.sh("echo mine | tee -a a b; git -C sub commit -q --allow-empty -m mine");
    assert_eq!(lab.call("changes/own", of(&thread))["uncommitted"], json!(["b", "c"]));
}
