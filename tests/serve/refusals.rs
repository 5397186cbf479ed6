use super::*;

/// Preview and apply refuse alike.
#[track_caller]
fn both_refuse(lab: &mut Lab, params: Value, code: &str) -> String {
    let message = refused(lab, "rewind/preview", params.clone(), code);
    assert_eq!(refused(lab, "rewind/apply", params, code), message);
    message
}

#[test]
fn refusals_come_in_their_order_and_in_their_words() {
    let mut lab = repository();
    lab.call("settings/write", json!({"turnsKept": 3}));
    let (thread, first) = two_turns(&mut lab, "echo 2 >a");
    let child = lab.thread_with(json!({"parentId": thread, "title": "Child"}));
    let grandchild = lab.thread_with(json!({"parentId": child, "title": "Grandchild"}));
    let sibling = lab.thread_with(json!({"parentId": thread, "title": "Sibling"}));
    let third = lab.turn(&thread, "true");
    lab.quit();
    let (below, beside) = (hold(&mut lab, &grandchild), hold(&mut lab, &sibling));
    let latest = hold(&mut lab, &thread);

    let message = both_refuse(&mut lab, at(&thread, &latest, "both"), "threadWorking");
    assert_eq!(message, "this thread is working; stop its turn first");
    release(&mut lab, &thread, &latest);

    let message = both_refuse(&mut lab, at(&thread, &latest, "both"), "subThreadsWorking");
    assert_eq!(message, "stop the threads under this one first: “Grandchild”, “Sibling”");
    release(&mut lab, &sibling, &beside);
    assert_says(both_refuse(&mut lab, at(&thread, &third, "conversation"), "subThreadsWorking"), &["Grandchild"]);
    release(&mut lab, &grandchild, &below);
    lab.quit();

    let message = both_refuse(&mut lab, at(&thread, &latest, "both"), "latestReply");
    assert!(message.starts_with("that is the thread's latest reply, so nothing comes after it to rewind"));

    let message = both_refuse(&mut lab, at(&thread, &first, "files"), "noCheckpoint");
    assert!(message.starts_with("that reply kept no checkpoint of the files"));
    both_refuse(&mut lab, at(&thread, &first, "both"), "noCheckpoint");

    assert_says(both_refuse(&mut lab, at(&thread, &third, "files"), "sharedFolder"), &["Grandchild", "Sibling"]);
}

#[test]
fn another_threads_background_job_keeps_the_folder_busy_until_it_is_stopped() {
    for (job, outlives_respool) in [("sleep 600 &", false), ("setsid -f sleep 600", true)] {
        let mut lab = repository();
        let other = lab.thread_with(json!({"title": "Server"}));
        lab.turn(&other, job);
        let (thread, first) = two_turns(&mut lab, "echo 2 >a");
        if outlives_respool {
            lab.quit();
        }

        assert_says(both_refuse(&mut lab, at(&thread, &first, "both"), "folderBusy"), &["Server", "stop it"]);
        lab.call("turn/stop", of(&other));
        lab.rewind(&thread, &first, "both");
        assert_eq!(lab.text("a").unwrap(), "1");
    }
}

#[test]
fn a_blocked_restore_names_each_path_and_works_once_they_are_mended() {
    let mut lab = repository();
    lab.sh("echo '*.log' >.gitignore; echo 1 >out; mkdir locked; echo 1 >locked/x; chmod a-w locked");
    let at_reply = lab.files();
    let (thread, first) = two_turns(&mut lab, "rm out; mkdir out; echo keep >out/run.log; echo 2 >locked/x; echo 2 >a");
    write_slate(&mut lab, &thread, "stays");

    let message = both_refuse(&mut lab, at(&thread, &first, "both"), "restoreBlocked");
    assert_says(message, &["out was a file", "out/run.log", "locked is read-only"]);
    let mut stale = at(&thread, &first, "both");
    stale["previewId"] = json!("another");
    refused(&mut lab, "rewind/apply", stale, "stalePreview");

    lab.sh("rm out/run.log; chmod u+w locked");
    lab.rewind(&thread, &first, "both");
    assert_eq!(lab.files(), at_reply);
}
