//! Whatever replaces or removes the user's bytes saves them first, and writes through no link.

use super::*;

#[test]
fn a_copy_into_a_worktree_leaves_what_a_checkout_hook_put_there() {
    let mut lab = repository();
    lab.sh("printf '.env*\\nlinked\\n' >.gitignore; mkdir config; touch config/keep; git add .; git commit -qm ignore
            for name in .env .env.own .env.dangling .env.plain config/.env; do echo secret >$name; done");
    let project = lab.folder.display().to_string();
    add_hook(
        &lab,
        "post-checkout",
        &format!(
            "ln -s {project}/.env .env; echo hook >.env.own; ln -s {project}/made .env.dangling; rm -r config; ln -s {project}/config config"
        ),
    );
    let before = lab.files();
    let thread = lab.thread_with(json!({"worktree": true}));
    assert_eq!(lab.files(), before);
    let worktree = lab.read(&thread)["folder"].take();
    assert_eq!(lab.sh(&format!("cd {worktree}; test -L .env; cat .env .env.own .env.plain")), "secret\nhook\nsecret");
}

#[test]
fn a_fork_saves_what_a_checkout_hook_left_before_it_gets_its_files() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "true");
    let (plain, _) = forks::fork(&mut lab, &thread, &first, true);
    assert_eq!(states(&mut lab, &plain), Vec::<Value>::new());

    add_hook(&lab, "post-checkout", "echo only here >made");
    let (fork, worktree) = forks::fork(&mut lab, &thread, &first, true);
    assert!(!worktree.join("made").exists());
    let saved = id_of(&states(&mut lab, &fork)[0]);
    lab.call("restore/apply", json!({"threadId": fork, "stateId": saved}));
    assert_eq!(fs::read_to_string(worktree.join("made")).unwrap(), "only here\n");
}

#[test]
fn what_is_given_up_with_a_worktree_is_in_the_time_machine_of_its_origin() {
    let mut lab = repository();
    lab.sh("printf '.env\\ndeps\\nout\\n' >.gitignore; git add .; git commit -qm ignore; echo old >.env");
    // A worktree of a worktree, whose own origin goes too.
    let between = lab.thread_with(json!({"worktree": true}));
    let turn = lab.turn(&between, "true");
    let (thread, _) = forks::fork(&mut lab, &between, &turn, true);
    lab.turn(
        &thread,
        "echo 2 >a; echo new >.env; git init -q out/r; echo inner >out/r/q; mkdir deps; cd deps; touch $(seq 300)",
    );
    let unsaved = lab.call("worktree/inspect", of(&thread))["unsaved"].take();
    lab.call("thread/delete", json!({"threadId": thread, "removeWorktree": true, "discard": unsaved}));
    lab.call("thread/delete", json!({"threadId": between, "removeWorktree": true}));
    lab.notification("storage/changed", |_| true);
    lab.quit();

    let (main, before) = (lab.thread(), lab.files());
    let saved = id_of(&states(&mut lab, &main)[0]);
    as_previewed(&mut lab, RESTORE, json!({"threadId": main, "stateId": saved}));
    assert_eq!(lab.sh("cat a .env out/r/q; ls"), "2\nnew\ninner\na\nb\nout");
    lab.undo(&main);
    assert_eq!(lab.files(), before);
}

#[test]
fn a_kill_among_the_renames_loses_no_edit_even_if_the_litter_is_cleaned_away() {
    let mut lab = empty_lab();
    lab.sh("git init -q; for n in $(seq 1500); do echo $n >$n; done; git add .; git commit -qm start");
    let (thread, first) = two_turns(&mut lab, "true");
    let is_aside =
        |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().to_string_lossy().ends_with(".old");
    let has_files_aside = |lab: &Lab| fs::read_dir(&lab.folder).unwrap().any(is_aside);
    for round in 0.. {
        assert!(round < 30, "the kills keep missing the renames");
        lab.sh(&format!("for n in $(seq 1500); do echo edit {round} >>$n; done"));
        let edited = lab.files();
        lab.serve().send("rewind/apply", at(&thread, &first, "files"));
        while !has_files_aside(&lab) && lab.text("1500").is_none_or(|text| text != "1500") {}
        lab.crash();
        let was_among_the_renames = has_files_aside(&lab);
        lab.sh("git clean -qfd");
        let saved = states(&mut lab, &thread).pop().unwrap();
        if was_among_the_renames && saved["label"].as_str().unwrap().contains("cut short") {
            assert_eq!(lab.files(), edited);
            lab.sh("git checkout -q .");
            lab.call("restore/apply", json!({"threadId": thread, "stateId": saved["id"]}));
            assert_eq!(lab.files(), edited);
            return;
        }
    }
}

#[test]
fn one_projects_pins_cost_no_other_project_its_history() {
    let mut lab = repository();
    lab.sh("mkdir ../other");
    let other = lab.thread_in(lab.root.join("other"));
    let turns = ["echo 1 >a", "echo 2 >a", "echo 3 >a"].map(|script| lab.turn(&other, script));
    // It has a pin too, which is not what passes the limit.
    lab.rewind(&other, &turns[1], "files");
    let thread = lab.thread();
    lab.turn(&thread, "head -c 3000000 /dev/urandom >big");
    lab.call("checkpoint/create", json!({"threadId": thread, "name": "big"}));
    lab.turn(&thread, "rm big");
    lab.turn(&thread, "true");

    lab.call("settings/write", json!({"maxTotalMb": 1}));
    wait_until("the warning", || lab.call("storage/read", json!({}))["warning"].is_string());
    assert_eq!(each(&lab.read(&thread)["turns"], "hasCheckpoint"), json!([false, false, true]));
    assert_eq!(each(&lab.read(&other)["turns"], "hasCheckpoint"), json!([true, true, true]));
}

#[test]
fn a_file_that_was_taken_out_of_the_index_and_ignored_is_committed_as_removed() {
    let prepared = || {
        let lab = repository();
        lab.sh("echo old >.env; git add .env; git commit -qm env
                echo new key >.env; git rm -q --cached .env; echo .env >.gitignore; echo staged >b; git add b");
        lab
    };
    let standing =
        |lab: &Lab| lab.sh("git rev-parse HEAD^{tree}; git ls-files --stage; git status --porcelain; cat .env");
    let by_git = prepared();
    by_git.sh("git reset -q b; git add .gitignore; git commit -qm untrack; git add b");

    let mut lab = prepared();
    let thread = lab.thread();
    let files = lab.call("changes/read", of(&thread))["files"].take();
    assert_eq!((&files[0]["path"], &files[0]["action"]), (&json!(".env"), &json!("bringBack")));
    assert_eq!(lab.call("changes/file", json!({"threadId": thread, "path": ".env"}))["new"]["type"], "absent");
    lab.call("changes/commit", json!({"threadId": thread, "paths": [".env", ".gitignore"], "message": "untrack"}));
    assert_eq!(standing(&lab), standing(&by_git));
    assert_eq!(lab.sh("git cat-file -e $(git hash-object .env) 2>/dev/null || echo not stored"), "not stored");
}

#[test]
fn a_commit_takes_back_no_other_that_is_made_meanwhile() {
    for untracking in ["true", "git rm -q --cached .env; echo .env >.git/info/exclude"] {
        let mut lab = repository();
        lab.sh(&format!("echo old >.env; git add .env; git commit -qm env; echo 2 | tee a b .env; {untracking}"));
        // The filter runs as git reads the file for Respool's commit, which is when the other one is made.
        lab.sh(r#"echo 'a filter=other' >.git/info/attributes
            git config filter.other.clean 'case $GIT_INDEX_FILE in *scratch*) unset GIT_INDEX_FILE;
                mkdir ../once 2>/dev/null && git commit -qm other --only b </dev/null >&2;; esac; cat'"#);
        let thread = lab.thread();
        let _refused_or_on_top =
            lab.try_call("changes/commit", json!({"threadId": thread, "paths": ["a", ".env"], "message": "mine"}));
        assert_eq!(lab.sh("test -e ../once; git show HEAD:b"), "2", "{untracking}");
    }
}

#[test]
fn a_commit_of_a_path_that_changed_its_kind_leaves_the_rest_staged() {
    let mut lab = repository();
    lab.sh("mkdir d e; echo 1 >d/x; echo 2 >e/x; git add .; git commit -qm folders
            rm -r a d; ln -s e d; mkdir a; echo staged >a/x; git add a; echo later >a/x");
    let thread = lab.thread();
    lab.call("changes/commit", json!({"threadId": thread, "paths": ["a", "d", "d/x"], "message": "kinds"}));
    assert_eq!(
        lab.sh("git ls-tree -r --name-only HEAD; git show :a/x; git status --porcelain"),
        "b\nd\ne/x\nstaged\nAM a/x"
    );
}
