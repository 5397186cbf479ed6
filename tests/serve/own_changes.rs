//! Only this thread's changes.

use respool_test_support::{Cli, Rig, call};

use super::*;

/// A project whose `f` has the lines 1 to 9, and a thread whose one turn changed nothing.
fn numbered() -> (Lab, String, String) {
    let mut lab = repository();
    lab.sh("seq 9 >f");
    let thread = lab.thread();
    let first = lab.turn(&thread, "true");
    (lab, thread, first)
}

fn conflicts(lab: &mut Lab, params: &Value) -> Value {
    lab.call("rewind/preview", params.clone())["conflicts"].take()
}

#[test]
fn other_threads_work_and_the_users_edits_stay_even_inside_one_file() {
    let (mut lab, thread, first) = numbered();
    let other = lab.thread();
    lab.turn(&thread, "sed -i s/1/own/ f; rm a; mkdir new; touch new/own; chmod +x b");
    lab.turn(&other, "sed -i s/4/other/ f; touch new/other; echo 2 >b");
    lab.sh("sed -i s/6/user/ f; touch user");
    lab.turn(&thread, "sed -i -e s/own/again/ -e 9d f");
    let at_end = lab.files();
    lab.quit();

    let plan = as_previewed(&mut lab, REWIND, own(&thread, &first, "both"));
    assert_eq!(
        json!([plan["scope"], plan["turnsCut"], plan["warnings"], plan["conflicts"]]),
        json!(["both", 2, [], []])
    );
    assert_eq!(each(&plan["files"], "path"), json!(["a", "b", "f", "new/own"]));
    assert_eq!(json!([plan["files"][2]["added"], plan["files"][2]["removed"]]), json!([1, 2]));
    assert_eq!(lines(&lab, "f"), "1 2 3 other 5 user 7 8 9");
    assert_eq!(lab.sh("cat a b; stat -c %a b; ls new user"), "1\n2\n644\nuser\n\nnew:\nother");
    lab.undo(&thread);
    assert_eq!(lab.files(), at_end);
}

#[test]
fn line_ends_and_a_byte_order_mark_come_through_a_merge() {
    let mut lab = empty_lab();
    lab.sh(r"printf '\xef\xbb\xbf1\r\n2\r\n3\r\n\xe9\r\n5' >f");
    let (thread, first) = two_turns(&mut lab, "sed -i s/2/own/ f");
    lab.sh("sed -i s/5/user/ f");
    lab.call("rewind/apply", json!({"threadId": thread, "turnId": first, "ownChangesOnly": true}));
    assert_eq!(fs::read(lab.folder.join("f")).unwrap(), b"\xef\xbb\xbf1\r\n2\r\n3\r\n\xe9\r\nuser");
}

#[test]
fn each_collision_waits_for_a_pick_and_no_marker_is_written() {
    let (mut lab, thread, first) = numbered();
    lab.turn(&thread, r"sed -i s/5/own/ f; echo own | tee made a clean; rm b; printf 'own\0' >binary");
    lab.sh(r"sed -i -e s/own/user/ -e s/9/too/ f; echo user >>made; rm a; echo user >b; printf 'user\0' >binary");
    let (params, at_end) = (own(&thread, &first, "both"), lab.files());
    let preview = lab.call("rewind/preview", params.clone());
    assert_eq!(preview["conflicts"], json!(["a", "b", "binary", "f", "made"]));
    assert_eq!(each(&preview["files"], "path"), json!(["clean"]));
    assert_says(refused(&mut lab, "rewind/apply", params.clone(), "conflict"), &["a, b, binary, f, made"]);
    let some = with(params.clone(), json!({"picks": {"a": "take", "b": "keep", "binary": "take", "made": "keep"}}));
    assert_eq!(conflicts(&mut lab, &some), json!(["f"]));
    refused(&mut lab, "rewind/apply", some.clone(), "conflict");

    let mut all = some;
    all["picks"]["f"] = json!("take");
    as_previewed(&mut lab, REWIND, all);
    assert_eq!(lab.sh("ls; cat a b made"), "a\nb\nf\nmade\n1\nuser\nown\nuser");
    assert_eq!(lines(&lab, "f"), "1 2 3 4 5 6 7 8 9");
    lab.undo(&thread);
    assert_eq!(lab.files(), at_end);
    as_previewed(
        &mut lab,
        REWIND,
        json!({"threadId": thread, "turnId": first, "before": true, "ownChangesOnly": true, "paths": ["clean"]}),
    );
    assert_eq!(lab.text("clean"), None);
}

#[test]
fn a_change_that_was_kept_is_still_the_threads_to_take_back() {
    let (mut lab, thread, first) = numbered();
    lab.turn(&thread, "sed -i s/5/own/ f");
    lab.sh("sed -i s/own/user/ f");
    lab.call("rewind/apply", with(own(&thread, &first, "files"), json!({"picks": {"f": "keep"}})));
    lab.sh("sed -i s/user/own/ f");
    lab.call("rewind/apply", own(&thread, &first, "files"));
    assert_eq!(lines(&lab, "f"), "1 2 3 4 5 6 7 8 9");
}

#[test]
fn a_file_that_is_now_ignored_is_named_and_left_until_it_no_longer_is() {
    let (mut lab, thread, first) = numbered();
    lab.turn(&thread, "echo own >notes");
    lab.sh("echo notes >.gitignore");
    let plan = as_previewed(&mut lab, REWIND, own(&thread, &first, "files"));
    assert_eq!((each(&plan["skipped"], "path"), lab.text("notes").unwrap()), (json!(["notes"]), "own".into()));
    lab.sh("rm .gitignore");
    lab.call("rewind/apply", own(&thread, &first, "files"));
    assert_eq!(lab.text("notes"), None);
}

#[test]
fn what_the_thread_made_and_removed_again_collides_with_nothing() {
    let (mut lab, thread, first) = numbered();
    lab.turn(&thread, "echo scratch >notes; sed -i s/5/own/ f");
    lab.turn(&thread, "rm notes; sed -i s/own/5/ f");
    lab.sh("echo mine >notes; sed -i s/5/user/ f");
    let files = lab.files();
    as_previewed(&mut lab, REWIND, own(&thread, &first, "both"));
    assert_eq!(lab.files(), files);
}

#[test]
fn cut_turns_count_and_no_change_is_reversed_twice() {
    let (mut lab, thread, first) = numbered();
    let second = lab.turn(&thread, "sed -i s/2/two/ f");
    lab.turn(&thread, "sed -i s/4/four/ f");
    lab.turn(&thread, "sed -i s/6/six/ f");
    lab.call("edit/undo", of(&thread));
    lab.call("rewind/apply", own(&thread, &second, "files"));
    lab.rewind(&thread, &first, "conversation");
    lab.turn(&thread, "sed -i s/8/eight/ f");
    // The same edits again, which are now the user's.
    lab.sh("sed -i -e s/4/four/ -e s/6/six/ f");
    lab.quit();

    lab.call("rewind/apply", own(&thread, &first, "files"));
    assert_eq!(lines(&lab, "f"), "1 2 3 four 5 six 7 8 9");
    assert_eq!(lab.call("rewind/preview", own(&thread, &first, "files"))["files"], json!([]));
    lab.undo(&thread);
    lab.call("rewind/apply", own(&thread, &first, "files"));
    assert_eq!(lines(&lab, "f"), "1 2 3 four 5 six 7 8 9");
}

#[test]
fn what_a_plain_rewind_took_back_is_not_reversed_again() {
    let (mut lab, thread, first) = numbered();
    lab.turn(&thread, "echo 2 | tee a b");
    lab.call("rewind/apply", with(at(&thread, &first, "files"), json!({"paths": ["a"]})));
    lab.sh("echo 2 >a");
    lab.call("rewind/apply", own(&thread, &first, "both"));
    assert_eq!(lab.sh("cat a b"), "2\n1");
}

#[test]
fn a_folder_goes_with_the_last_of_its_files() {
    let (mut lab, thread, first) = numbered();
    let at_reply = lab.files();
    lab.turn(&thread, "mkdir d; touch d/x d/y");
    lab.call("rewind/apply", with(own(&thread, &first, "files"), json!({"paths": ["d/x"]})));
    lab.call("rewind/apply", own(&thread, &first, "files"));
    assert_eq!(lab.files(), at_reply);
}

#[test]
fn a_change_made_while_two_turns_ran_is_a_collision_for_both() {
    for others_folder in ["", "inner"] {
        let (mut lab, thread, first) = numbered();
        lab.sh("mkdir inner");
        let other = lab.thread_in(lab.folder.join(others_folder));
        let others_first = lab.turn(&other, "true");
        let long = lab.start(&thread, "echo own >a; touch ../running; until [ -e ../gate ]; do sleep 0.02; done");
        wait_until("the turn to run", || lab.root.join("running").exists());
        lab.turn(&other, "echo theirs >theirs");
        lab.sh("touch ../gate");
        lab.finish(&long);

        let (params, theirs) = (own(&thread, &first, "both"), format!("{others_folder}/theirs"));
        let theirs = theirs.trim_start_matches('/');
        assert_eq!(conflicts(&mut lab, &params), json!([theirs]));
        assert_eq!(conflicts(&mut lab, &own(&other, &others_first, "both")), json!(["theirs"]));
        refused(&mut lab, "edit/undo", of(&thread), "conflict");
        as_previewed(&mut lab, REWIND, with(params, json!({"picks": {theirs: "keep"}})));
        assert_eq!((lab.text("a").unwrap(), lab.text(theirs).unwrap()), ("1".into(), "theirs".into()));
    }
}

#[test]
fn the_sub_threads_that_the_later_turns_started_go_back_too_and_no_others() {
    let mut rig = crate::rig(Cli::Claude);
    rig.sh("seq 9 >f");
    let thread = rig.agent_thread("full");
    let delegate = |rig: &mut Rig, script: &str, turns: usize| {
        rig.start(&thread, &format!("delegate\n{}", call("thread_start", json!({"agent": "shell", "prompt": script}))));
        rig.answer(&thread, true);
        wait_until("the report", || rig.turns(&thread).len() == turns && rig.read(&thread)["working"] == false);
        id_of(&rig.call("thread/list", json!({}))["threads"][0])
    };
    let earlier = delegate(&mut rig, "sed -i s/1/earlier/ f", 2);
    let kept = id_of(&rig.latest(&thread));
    let later = delegate(&mut rig, "sed -i s/3/later/ f; touch later", 4);
    let users = rig.thread_with(json!({"parentId": thread}));
    rig.call("turn/stop", of(&thread));
    for (child, script) in
        [(&later, "sed -i s/5/more/ f"), (&earlier, "sed -i s/7/old/ f"), (&users, "sed -i s/9/user/ f")]
    {
        rig.turn(child, script);
    }

    as_previewed(&mut rig, REWIND, own(&thread, &kept, "both"));
    assert_eq!((lines(&rig, "f"), rig.text("later")), ("earlier 2 3 4 5 6 old 8 user".into(), None));
    let state = |rig: &mut Rig| (rig.read(&later)["tie"].take(), rig.read(&thread)["queue"].as_array().unwrap().len());
    assert_eq!(state(&mut rig), (json!("cut"), 1));
    rig.call("rewind/bringBack", of(&thread));
    assert_eq!(state(&mut rig), (json!("reports"), 2));
    assert_eq!(lines(&rig, "f"), "earlier 2 later 4 more 6 old 8 user");

    // A report that is passed over is nothing to hold the parent for at a start.
    rig.rewind(&thread, &kept, "conversation");
    rig.call("queue/resume", of(&thread));
    wait_until("the report", || rig.turns(&thread).len() == 3 && rig.read(&thread)["working"] == false);
    rig.quit();
    rig.turn(&users, "echo wakes");
    assert_eq!(rig.turns(&thread).len(), 4);
}
