//! Stop and Quit return whatever is running. What hangs here would outlast the tests' patience.

use super::*;

/// A repository whose hook hangs, and ignores TERM.
fn with_hanging_hook(name: &str) -> (Lab, String, String) {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo 2 >a");
    add_hook(
        &lab,
        name,
        &format!("trap '' TERM; sleep 600 & echo $! >{}/hook.tmp; mv {0}/hook.tmp {0}/hook; wait", lab.root.display()),
    );
    (lab, thread, first)
}

/// Makes the call, and ends it once its hook runs. Returns how it was answered.
fn cut_short(lab: &mut Lab, thread: &str, method: &str, params: Value, by_quitting: bool) -> Result<Value, Refusal> {
    let call = lab.serve().send(method, params);
    wait_until("the hook to run", || lab.root.join("hook").exists());
    if by_quitting {
        lab.serve().terminate();
    } else {
        lab.call("turn/stop", of(thread));
    }
    let answer = lab.serve().answer(call);
    lab.quit();
    wait_until("the hook to end", || lab.sh("grep -s -v ') Z' /proc/$(cat ../hook)/stat || true").is_empty());
    answer
}

fn commit(thread: &str) -> Value {
    json!({"threadId": thread, "paths": ["a"], "message": "two"})
}

#[test]
fn a_commit_that_is_cut_short_leaves_nothing_behind_or_is_whole() {
    for (hook, by_quitting) in
        [("pre-commit", false), ("pre-commit", true), ("post-commit", false), ("post-commit", true)]
    {
        let (mut lab, thread, _) = with_hanging_hook(hook);
        let answer = cut_short(&mut lab, &thread, "changes/commit", commit(&thread), by_quitting);
        let left =
            lab.sh("git log --format=%s; git status --porcelain; find .git -name '*.lock'; ls -A ../data/scratch");
        match hook {
            "pre-commit" => assert_eq!((answer.unwrap_err().code.as_str(), left.as_str()), ("stopped", "start\n M a")),
            _ => assert_eq!((answer.is_ok(), left.as_str()), (true, "two\nstart")),
        }
    }
}

#[test]
fn a_checkout_that_is_cut_short_leaves_no_worktree_branch_or_thread() {
    for (hook, method, by_quitting) in [
        ("post-checkout", "thread/fork", false),
        ("post-checkout", "thread/fork", true),
        ("post-checkout", "thread/create", true),
        ("reference-transaction", "thread/fork", false),
    ] {
        let (mut lab, thread, first) = with_hanging_hook(hook);
        let params = match method {
            "thread/fork" => json!({"threadId": thread, "turnId": first, "worktree": true}),
            _ => json!({"folder": lab.folder, "agent": "shell", "worktree": true}),
        };
        assert_eq!(cut_short(&mut lab, &thread, method, params, by_quitting).unwrap_err().code, "stopped");
        assert_eq!(lab.sh("git worktree list | wc -l; git branch; ls ~/Respool/worktrees/project"), "1\n* main");
        assert_eq!(each(&lab.call("thread/list", json!({}))["threads"], "id"), json!([thread]));
    }
}

#[test]
fn a_commit_hook_holds_up_no_turn_and_files_do_not_move_under_it() {
    let (mut lab, thread, first) = with_hanging_hook("pre-commit");
    let call = lab.serve().send("changes/commit", commit(&thread));
    wait_until("the hook to run", || lab.root.join("hook").exists());
    assert_says(refused(&mut lab, "rewind/apply", at(&thread, &first, "both"), "folderBusy"), &["committing"]);
    lab.turn(&thread, "true");
    lab.call("turn/stop", of(&thread));
    lab.serve().answer(call).unwrap_err();
    lab.rewind(&thread, &first, "both");
}

#[test]
fn a_job_that_a_hook_leaves_running_holds_up_no_commit() {
    let mut lab = repository();
    let (thread, _) = two_turns(&mut lab, "echo 2 >a");
    add_hook(&lab, "post-commit", "(until test ! -e .git; do sleep 0.1; done) &");
    lab.call("changes/commit", commit(&thread));
    assert_eq!(lab.sh("git status --porcelain; mv .git ../gone"), "");
}

#[test]
fn a_turn_that_waits_for_the_first_checkpoint_ends_when_it_is_stopped() {
    let mut lab = empty_lab();
    // They take no space, and far longer to read than the tests wait.
    lab.sh("for n in $(seq 4000); do echo $n >$n; done; truncate -s 45MB *");
    let thread = lab.thread();
    let turn = lab.start(&thread, "touch ran");
    lab.call("turn/stop", of(&thread));
    assert_eq!(lab.finish(&turn), "stopped");
    assert_eq!((&lab.turns(&thread)[0]["hasCheckpoint"], lab.text("ran")), (&json!(false), None));
    lab.quit();
    assert_eq!(lab.sh("find ../data/checkpoints -type f -size +64k; rm *"), "");
}
