use super::*;

#[test]
fn the_default_cuts_the_conversation_and_leaves_the_files() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo 2 >a");
    lab.turn(&thread, "echo 3 >a");
    lab.quit();

    let params = json!({"threadId": thread, "turnId": first});
    let preview = lab.call("rewind/preview", params.clone());
    assert_eq!((&preview["scope"], &preview["turnsCut"]), (&json!("conversation"), &json!(2)));
    assert_eq!(preview["choices"], json!({"type": "whatGoesBack", "filesUnavailable": null}));
    assert_eq!(preview["note"], "2 turns leave the conversation. The files stay as they are.");
    assert_eq!(lab.turns(&thread).len(), 3, "a preview cuts nothing");

    assert_eq!(lab.call("rewind/apply", params), preview);
    lab.quit();
    assert_eq!(prompts(&mut lab, &thread), json!(["true"]));
    assert_eq!(lab.text("a").unwrap(), "3");
    assert_eq!(lab.read(&thread)["canUndoRewind"], false);
}

#[test]
fn files_go_back_whoever_changed_them() {
    let mut lab = repository();
    lab.sh("echo mine >untracked");
    let thread = lab.thread();
    let kept = lab.turn(&thread, "printf '1\\n2\\n3\\n' >a");
    let at_reply = lab.files();
    lab.sh("echo between >between; echo more >>untracked");
    lab.turn(&thread, "printf '1\\nx\\ny\\n3\\n' >a; rm b; mkdir -p new/deep; echo n >new/deep/c");
    lab.sh("echo later >later");
    lab.quit();

    let preview = lab.call("rewind/preview", at(&thread, &kept, "both"));
    let change = |path, action, added, removed| {
        let outside = ["between", "later", "untracked"].contains(&path);
        json!({"path": path, "action": action, "added": added, "removed": removed, "counted": true, "outsideTurns": outside})
    };
    let changes = [
        change("a", "restore", 2, 1),
        change("b", "bringBack", 0, 1),
        change("between", "remove", 1, 0),
        change("later", "remove", 1, 0),
        change("new/deep/c", "remove", 1, 0),
        change("untracked", "restore", 1, 0),
    ];
    assert_eq!(preview["files"], json!(changes));
    assert_eq!(preview["folders"], json!(["new", "new/deep"]));
    assert_says(&preview["note"], &["1 turn leaves", "2 restored, 1 brought back, 3 removed"]);

    assert_eq!(lab.rewind(&thread, &kept, "both"), preview);
    assert_eq!(lab.files(), at_reply);
    assert_eq!(lab.turns(&thread).len(), 1);
}

#[test]
fn nothing_in_git_changes() {
    let mut lab = repository();
    lab.sh("echo stashed >a; git stash -q; echo staged >b; git add b; echo unstaged >b");
    let untouched = lab.git_files();
    let thread = lab.thread();
    let kept = lab.turn(&thread, "true");
    assert_eq!(lab.git_files(), untouched);

    lab.turn(&thread, "git checkout -qb agent; echo 2 >a; git commit -qam agent");
    let committed = lab.git_files();
    lab.rewind(&thread, &kept, "both");
    assert_eq!((lab.text("a").unwrap(), lab.text("b").unwrap()), ("1".into(), "unstaged".into()));
    assert_eq!(lab.git_files(), committed);
    lab.undo(&thread);
    assert_eq!(lab.git_files(), committed);
}

#[test]
fn a_thread_goes_on_after_a_rewind_and_can_be_rewound_again() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo cut >a");
    let cut = lab.turns(&thread)[1]["id"].as_str().unwrap().to_owned();
    lab.rewind(&thread, &first, "both");
    let second = lab.turn(&thread, "echo new >a");
    lab.turn(&thread, "echo newer >a");
    assert_eq!(each(&lab.read(&thread)["turns"], "number"), json!([1, 2, 3]));

    refused(&mut lab, "rewind/apply", at(&thread, &cut, "both"), "notFound");
    lab.rewind(&thread, &second, "both");
    assert_eq!(prompts(&mut lab, &thread), json!(["true", "echo new >a"]));
    assert_eq!(lab.text("a").unwrap(), "new");
}

#[test]
fn stopped_and_failed_turns_are_places_to_rewind_to() {
    let mut lab = repository();
    let thread = lab.thread();
    let failed = lab.start(&thread, "echo failed >a; exit 3");
    assert_eq!(lab.finish(&failed), "failed");
    let stopped = lab.start(&thread, "echo stopped >a; sleep 600");
    wait_until("the edit", || lab.text("a").unwrap() == "stopped");
    lab.call("turn/stop", of(&thread));
    assert_eq!(lab.finish(&stopped), "stopped");
    lab.turn(&thread, "echo last >a");

    for (turn, text) in [(stopped, "stopped"), (failed, "failed")] {
        lab.rewind(&thread, &turn, "both");
        assert_eq!(lab.text("a").unwrap(), text);
    }
}

#[test]
fn every_rewind_takes_the_slate_back_or_empties_it() {
    for scope in ["conversation", "both", "files"] {
        let mut lab = repository();
        let thread = lab.thread();
        let without = lab.turn(&thread, "true");
        write_slate(&mut lab, &thread, "first");
        let with = lab.turn(&thread, "true");
        write_slate(&mut lab, &thread, "second");
        lab.turn(&thread, "echo 2 >a");
        lab.quit();

        assert_says(&lab.rewind(&thread, &with, scope)["note"], &["The slate goes back"]);
        lab.quit();
        assert_eq!(slate(&mut lab, &thread), json!(["first"]));
        assert_says(&lab.rewind(&thread, &without, scope)["note"], &["The slate is emptied"]);
        assert_eq!(slate(&mut lab, &thread), json!([]));
        assert_eq!(lab.turns(&thread).len(), if scope == "files" { 3 } else { 1 });
    }
}

#[test]
fn a_preview_holds_until_the_scope_or_the_paths_differ() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo 2 >a");
    let promise = |lab: &mut Lab| {
        let mut params = at(&thread, &first, "both");
        params["previewId"] = lab.call("rewind/preview", params.clone())["previewId"].take();
        params
    };

    let promised = promise(&mut lab);
    lab.sh("echo new >c");
    let message = refused(&mut lab, "rewind/apply", promised, "stalePreview");
    assert!(message.starts_with("the plan changed since the dialog was drawn"));

    let promised = promise(&mut lab);
    let mut narrowed = promised.clone();
    narrowed["scope"] = json!("conversation");
    refused(&mut lab, "rewind/apply", narrowed, "stalePreview");

    lab.sh("echo again >>a");
    lab.quit();
    lab.call("rewind/apply", promised);
    assert_eq!((lab.text("a").unwrap(), lab.text("c")), ("1".into(), None));
}

#[test]
fn a_restore_first_ends_the_threads_own_jobs_and_no_others() {
    let mut lab = repository();
    let writer = "while :; do echo job >>a; sleep 0.01; done";
    let (thread, first) = two_turns(&mut lab, &format!("({writer}) & echo $! >../job; setsid -f sh -c '{writer}'"));
    wait_until("the job to write", || lab.text("a").unwrap().contains("job"));
    let job = lab.sh("cat ../job");
    let runs = |pid: &str| fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z"));
    lab.sh("mkdir ../elsewhere");
    let other = lab.thread_in(lab.root.join("elsewhere"));
    lab.turn(&other, "sleep 600 & echo $! >../other-job");

    assert_eq!(lab.call("rewind/preview", at(&thread, &first, "conversation"))["ends"], json!([]));
    assert_ne!(lab.call("rewind/preview", at(&thread, &first, "both"))["ends"], json!([]));
    assert!(runs(&job), "a preview ends nothing");

    lab.rewind(&thread, &first, "both");
    assert!(!runs(&job) && runs(&lab.sh("cat ../other-job")));
    lab.turn(&thread, "true");
    assert_eq!(lab.text("a").unwrap(), "1");
}
