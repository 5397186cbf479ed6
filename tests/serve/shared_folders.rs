use super::*;

/// Checks that the dialog warns whichever choice is selected, and that only the conversation goes back.
#[track_caller]
fn assert_files_stay(lab: &mut Lab, thread: &str, turn: &str, other_title: &str) {
    for scope in ["conversation", "both"] {
        let preview = lab.call("rewind/preview", at(thread, turn, scope));
        assert_eq!(each(&preview["warnings"], "code"), json!(["sharedFolder"]));
        assert_says(&preview["warnings"][0]["message"], &[other_title]);
        assert_eq!((&preview["scope"], &preview["files"]), (&json!("conversation"), &json!([])));
    }
    let files = lab.files();
    assert_eq!(lab.rewind(thread, turn, "both")["scope"], "conversation");
    assert_eq!(lab.files(), files);
    assert_eq!(lab.turns(thread).last().unwrap()["id"], turn);
    assert_eq!(lab.read(thread)["canUndoRewind"], false);
}

#[test]
fn the_same_folder_a_link_to_it_one_inside_it_and_one_around_it_are_shared() {
    for (own, others) in [("work", "work"), ("work", "link"), ("work", "work/inner"), ("link/inner", "work")] {
        let mut lab = empty_lab();
        lab.sh("mkdir -p work/inner; ln -s work link");
        let thread = lab.thread_in(lab.folder.join(own));
        let kept = lab.turn(&thread, "true");
        let other = lab.thread_with(json!({"folder": lab.folder.join(others), "title": "Other"}));
        lab.turn(&other, "true");
        lab.turn(&thread, "echo 2 >a");
        lab.quit();
        assert_files_stay(&mut lab, &thread, &kept, "Other");
    }
}

#[test]
fn earlier_turns_idle_threads_and_folders_with_a_like_name_do_not_count() {
    let mut lab = repository();
    let earlier = lab.thread();
    lab.turn(&earlier, "echo earlier >b");
    let (thread, kept) = two_turns(&mut lab, "echo 2 >a");
    lab.thread();
    lab.sh("mkdir ../project-two");
    let beside = lab.thread_in(lab.root.join("project-two"));
    lab.turn(&beside, "echo 1 >c");
    lab.quit();

    let plan = lab.rewind(&thread, &kept, "both");
    assert_eq!((&plan["scope"], &plan["warnings"]), (&json!("both"), &json!([])));
    assert_eq!((lab.text("a").unwrap(), lab.text("b").unwrap()), ("1".into(), "earlier".into()));
}

#[test]
fn a_turn_that_began_before_the_reply_counts_while_it_runs_and_after() {
    for still_running in [true, false] {
        let mut lab = repository();
        let other = lab.thread_with(json!({"title": "Long"}));
        let long = hold(&mut lab, &other);
        let (thread, kept) = two_turns(&mut lab, "echo 2 >a");
        if !still_running {
            release(&mut lab, &other, &long);
            lab.quit();
        }
        assert_files_stay(&mut lab, &thread, &kept, "Long");
        assert_eq!(lab.read(&other)["working"], still_running, "a rewind stops no turn");
    }
}

#[test]
fn a_turn_counts_after_it_is_cut_and_after_its_thread_is_deleted() {
    for deleted in [false, true] {
        let mut lab = repository();
        let other = lab.thread_with(json!({"title": "Gone"}));
        let others_first = lab.turn(&other, "true");
        let (thread, kept) = two_turns(&mut lab, "echo 2 >a");
        lab.turn(&other, "echo theirs >b");
        lab.rewind(&other, &others_first, "conversation");
        if deleted {
            lab.call("thread/delete", of(&other));
        }
        lab.quit();
        assert_files_stay(&mut lab, &thread, &kept, "Gone");
    }
}

#[test]
fn sixteen_threads_that_end_at_once_all_get_their_checkpoints() {
    let mut lab = repository();
    let threads: Vec<String> = (0..16).map(|_| lab.thread()).collect();
    let script = |thread| format!("touch ../ready-{thread}; until [ -e ../go ]; do sleep 0.02; done; echo 1 >{thread}");
    let turns: Vec<String> = threads.iter().map(|thread| lab.start(thread, &script(thread))).collect();
    wait_until("all to run", || threads.iter().all(|thread| lab.root.join(format!("ready-{thread}")).exists()));
    lab.sh("touch ../go");
    for (thread, turn) in threads.iter().zip(&turns) {
        assert_eq!(lab.finish(turn), "completed");
        let turn = lab.turns(thread).remove(0);
        assert_eq!((&turn["hasCheckpoint"], &turn["checkpointProblem"]), (&json!(true), &json!(null)));
    }
}

#[test]
fn another_thread_stands_in_the_way_of_a_discard_only_with_the_files_that_it_changed() {
    let mut lab = repository();
    lab.sh("mkdir in; echo 1 >in/c");
    let (thread, first) = two_turns(&mut lab, "true");
    let other = lab.thread_in(lab.folder.join("in"));
    let [if_changed, keep] = ["ifChanged", "keep"].map(|others| with(of(&thread), json!({"others": others})));
    let warning = |lab: &mut Lab| lab.call(REWIND[0], at(&thread, &first, "conversation"))["warnings"][0].take();
    lab.turn(&other, "cat c");
    lab.sh("echo mine >a");
    assert_eq!(warning(&mut lab)["changedNothing"], true);
    refused(&mut lab, RESTORE[1], of(&thread), "sharedFolder");
    assert_eq!(as_previewed(&mut lab, RESTORE, if_changed.clone())["warnings"], json!([]));
    assert_eq!(lines(&lab, "a"), "1");

    lab.turn(&other, "echo theirs >c; mkdir new; echo theirs >new/d");
    lab.sh("echo mine | tee a in/new/e");
    assert_eq!(warning(&mut lab)["changedNothing"], Value::Null);
    assert_says(refused(&mut lab, RESTORE[1], if_changed, "sharedFolder"), &["discard the rest"]);
    let plan = as_previewed(&mut lab, RESTORE, keep);
    assert_eq!(each(&plan["warnings"][0]["threads"], "id"), json!([other]));
    assert_eq!(lab.sh("cat a in/c in/new/*"), "1\ntheirs\ntheirs");
}

#[test]
fn what_another_thread_restored_counts_as_its_change() {
    let mut lab = repository();
    let (thread, other) = (lab.thread(), lab.thread());
    lab.turn(&other, "echo theirs >o");
    let state = lab.call("checkpoint/create", json!({"threadId": other, "name": "with o"}))["id"].take();
    lab.turn(&thread, "rm o");
    lab.turn(&other, "true");
    lab.call(RESTORE[1], json!({"threadId": other, "stateId": state, "despiteSharedFolder": true}));
    refused(&mut lab, RESTORE[1], with(of(&thread), json!({"others": "ifChanged"})), "sharedFolder");
}
