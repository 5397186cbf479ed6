//! Where several refusals apply to a way back, the first in its order is the one given.

use super::*;

fn stale(params: Value) -> Value {
    with(params, json!({"previewId": "another"}))
}

/// A thread whose second turn changed `d/x`.
fn edited() -> (Lab, String, String) {
    let mut lab = empty_lab();
    lab.sh("mkdir d; echo 1 >d/x; chmod a-w d");
    let (thread, first) = two_turns(&mut lab, "echo 2 >d/x");
    (lab, thread, first)
}

/// Checks that `code` is what the call meets while `worker` has a turn running, and gives that turn up.
#[track_caller]
fn while_working(lab: &mut Lab, worker: &str, method: &str, params: Value, code: &str) {
    let turn = hold(lab, worker);
    refused(lab, method, params, code);
    release(lab, worker, &turn);
}

#[test]
fn only_this_threads_changes() {
    let (mut lab, thread, first) = edited();
    let (other, params) = (lab.thread(), own(&thread, &first, "both"));
    lab.sh("echo user >d/x");
    while_working(&mut lab, &other, "rewind/apply", stale(params.clone()), "folderBusy");
    refused(&mut lab, "rewind/apply", stale(params.clone()), "conflict");
    let picked = with(params, json!({"picks": {"d/x": "take"}}));
    refused(&mut lab, "rewind/apply", stale(picked.clone()), "stalePreview");
    refused(&mut lab, "rewind/apply", picked.clone(), "restoreBlocked");
    lab.call("settings/write", json!({"turnsKept": 1}));
    while_working(&mut lab, &other, "rewind/apply", picked, "noCheckpoint");
}

#[test]
fn bring_back_turns() {
    let mut lab = repository();
    lab.sh("mkdir ../elsewhere");
    let (thread, first) = two_turns(&mut lab, "echo 2 >a");
    let (child, other) =
        (lab.thread_with(json!({"parentId": thread, "folder": lab.root.join("elsewhere")})), lab.thread());
    let childs_turn = hold(&mut lab, &child);
    while_working(&mut lab, &thread, "rewind/bringBack", of(&thread), "threadWorking");
    refused(&mut lab, "rewind/bringBack", of(&thread), "subThreadsWorking");
    release(&mut lab, &child, &childs_turn);

    let second = id_of(&lab.turns(&thread)[1]);
    lab.rewind(&thread, &second, "conversation");
    lab.rewind(&thread, &first, "both");
    refused(&mut lab, "rewind/bringBack", stale(of(&thread)), "stalePreview");
    while_working(&mut lab, &other, "rewind/bringBack", stale(of(&thread)), "folderBusy");
    // With no files left to move, another's turn is not in the way.
    hold(&mut lab, &other);
    lab.call("rewind/bringBack", of(&thread));
    lab.call("rewind/bringBack", of(&thread));
    refused(&mut lab, "rewind/bringBack", stale(of(&thread)), "nothingToUndo");
}

#[test]
fn discard_and_restoring_a_state() {
    let (mut lab, thread, _) = edited();
    let (other, fresh) = (lab.thread(), lab.thread());
    let named = lab.call("checkpoint/create", json!({"threadId": thread, "name": "then"}));
    let despite = json!({"threadId": thread, "stateId": named["id"], "despiteSharedFolder": true});
    let others_turn = hold(&mut lab, &other);
    refused(&mut lab, "restore/apply", stale(of(&fresh)), "noCheckpoint");
    while_working(&mut lab, &fresh, "restore/apply", of(&fresh), "threadWorking");
    refused(&mut lab, "restore/apply", stale(of(&thread)), "sharedFolder");
    refused(&mut lab, "restore/apply", with(of(&thread), json!({"despiteSharedFolder": true})), "invalidParams");
    refused(&mut lab, "restore/apply", stale(despite.clone()), "folderBusy");
    release(&mut lab, &other, &others_turn);

    lab.sh("echo user >d/x");
    refused(&mut lab, "restore/apply", stale(despite.clone()), "stalePreview");
    refused(&mut lab, "restore/apply", despite, "restoreBlocked");
}

#[test]
fn undo_last_edit() {
    let (mut lab, thread, _) = edited();
    let (other, fresh) = (lab.thread(), lab.thread());
    lab.sh("echo user >d/x");
    let others_turn = hold(&mut lab, &other);
    while_working(&mut lab, &fresh, "edit/undo", of(&fresh), "threadWorking");
    refused(&mut lab, "edit/undo", of(&fresh), "nothingToUndo");
    refused(&mut lab, "edit/undo", of(&thread), "folderBusy");
    release(&mut lab, &other, &others_turn);
    refused(&mut lab, "edit/undo", of(&thread), "conflict");
    let picked = json!({"threadId": thread, "picks": {"d/x": "take"}});
    refused(&mut lab, "edit/undo", picked.clone(), "restoreBlocked");
    lab.sh("chmod u+w d");
    assert_eq!(lab.call("edit/undo", picked)["path"], "d/x");
}

#[test]
fn fork_summarize_and_clear_wait_only_for_the_thread_itself() {
    let (mut lab, thread, first) = edited();
    let (child, at_first) =
        (lab.thread_with(json!({"parentId": thread})), json!({"threadId": thread, "turnId": first}));
    let own_turn = hold(&mut lab, &thread);
    hold(&mut lab, &child);
    refused(&mut lab, "thread/fork", at_first.clone(), "threadWorking");
    refused(&mut lab, "thread/summarize", with(at_first.clone(), json!({"part": "fromHere"})), "threadWorking");
    refused(&mut lab, "thread/clear", of(&thread), "threadWorking");
    release(&mut lab, &thread, &own_turn);
    lab.call("thread/fork", at_first);
    lab.call("thread/clear", of(&thread));
}
