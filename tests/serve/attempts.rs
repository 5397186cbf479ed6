//! One prompt, tried several ways.

use super::*;

/// Each attempt has ports of its own, and so writes another number.
const PROMPT: &str = "cat a untracked; echo $RESPOOL_PORT >b";

fn shells(count: usize) -> Value {
    json!(vec![json!({"agent": "shell"}); count])
}

fn compare(lab: &mut Lab, thread: &str) -> Value {
    lab.call("attempts/compare", of(thread))["attempts"].take()
}

/// Returns the threads once their turns have ended.
fn start(lab: &mut Lab, params: Value) -> Vec<String> {
    let started = lab.call("attempts/start", with(json!({"text": PROMPT, "attempts": shells(2)}), params));
    let threads: Vec<_> = started["threads"].as_array().unwrap().iter().map(id_of).collect();
    for thread in &threads {
        lab.notification("turn/ended", |ended| ended["threadId"] == *thread);
    }
    threads
}

fn two_attempts() -> (Lab, Vec<String>) {
    let mut lab = repository();
    lab.sh("echo 2 >a; echo new >untracked");
    let folder = json!({"folder": lab.folder});
    let threads = start(&mut lab, folder);
    (lab, threads)
}

#[test]
fn attempts_begin_with_the_same_files_and_one_is_kept() {
    let (mut lab, threads) = two_attempts();
    lab.quit();
    assert_eq!(lab.call("attempts/compare", of(&threads[1]))["prompt"], PROMPT);
    let attempts = compare(&mut lab, &threads[1]);
    assert_eq!(each(&attempts, "reply"), json!(["2\nnew\n", "2\nnew\n"]));
    let marks = each(&each(&attempts, "thread"), "attempt");
    assert_eq!((each(&marks, "number"), &marks[0]["groupId"]), (json!([1, 2]), &marks[1]["groupId"]));
    assert_eq!(each(&attempts[0]["files"], "path"), json!(["b"]));
    assert_eq!(lab.sh("cat b"), "1");

    let between = lab.call("attempts/diff", json!({"threadId": threads[1], "from": 1}));
    assert_eq!(each(&between["files"], "path"), json!(["b"]));
    let diff = lab.call("diff/file", json!({"span": between["span"], "path": "b"}));
    let ports = [0, 1].map(|index| format!("{}\n", attempts[index]["thread"]["worktree"]["port"]));
    assert_eq!([&diff["old"]["text"], &diff["new"]["text"]], [&ports[0], &ports[1]]);
    refused(&mut lab, "attempts/diff", json!({"threadId": threads[1], "from": 2}), "notFound");

    as_previewed(&mut lab, BRING_IN, of(&threads[1]));
    assert_eq!(lab.sh("cat b"), ports[1].trim());
    lab.sh("git checkout b");
    assert_eq!(lab.call(BRING_IN[0], of(&threads[1]))["files"], json!([]));
    as_previewed(&mut lab, BRING_IN, with(of(&threads[1]), json!({"again": true})));
    assert_eq!(lab.sh("cat b"), ports[1].trim());
    let removal = json!({"threadId": threads[0], "removeWorktree": true});
    refused(&mut lab, "thread/delete", removal.clone(), "unsavedWork");
    lab.call("thread/delete", with(removal, json!({"discard": ["b"]})));
    assert_eq!(each(&compare(&mut lab, &threads[1]), "applied"), json!([true]));
    lab.undo(&threads[1]);
    lab.undo(&threads[1]);
    assert_eq!(each(&compare(&mut lab, &threads[1]), "applied"), json!([false]));
}

#[test]
fn attempts_from_a_reply_have_its_turns_and_its_files() {
    let mut lab = repository();
    let thread = lab.thread();
    let first = lab.turn(&thread, "echo 2 >a; echo new >untracked");
    lab.turn(&thread, "echo 3 >a");
    let threads = start(&mut lab, json!({"threadId": thread, "turnId": first, "attempts": shells(3)}));
    let attempts = compare(&mut lab, &threads[0]);
    assert_eq!((each(&attempts, "reply"), each(&attempts, "turns")), (json!(vec!["2\nnew\n"; 3]), json!([1, 1, 1])));
    assert_eq!(prompts(&mut lab, &threads[2])[1], PROMPT);
    refused(&mut lab, "attempts/compare", of(&thread), "invalidParams");
}

#[test]
fn an_edit_made_while_the_worktrees_are_made_reaches_none() {
    let mut lab = repository();
    lab.sh("echo new >untracked");
    add_hook(&lab, "post-checkout", &format!("echo late >>{:?}", lab.folder.join("a")));
    let folder = json!({"folder": lab.folder});
    let threads = start(&mut lab, folder);
    assert_eq!(each(&compare(&mut lab, &threads[0]), "reply"), json!(["1\nnew\n", "1\nnew\n"]));
    assert_eq!(lines(&lab, "a"), "1 late late");
}

#[test]
fn if_one_cannot_be_made_none_is() {
    let mut lab = empty_lab();
    let params = json!({"folder": lab.folder, "text": "true", "attempts": shells(2)});
    assert_says(lab.refusal("attempts/start", params.clone()).message, &["git"]);
    lab.sh("git init -q; echo 1 >a; git add .; git commit -qm start");
    for (wrong, code) in [
        (json!({"attempts": shells(1)}), "invalidParams"),
        (json!({"attempts": shells(5)}), "invalidParams"),
        (json!({"text": " "}), "invalidParams"),
        (json!({"turnId": "any"}), "invalidParams"),
        (json!({"attempts": [{"agent": "shell"}, {"agent": "cursor"}]}), "agentUnavailable"),
    ] {
        assert_eq!(lab.refusal("attempts/start", with(params.clone(), wrong)).code, code);
    }
    let second_branch = "[ $1 != prepared ] || ! grep -q attempt-2";
    add_hook(&lab, "reference-transaction", second_branch);
    assert_eq!(lab.refusal("attempts/start", params).code, "gitFailed");
    assert_eq!(lab.call("thread/list", json!({}))["threads"], json!([]));
    assert_eq!(lab.sh("git worktree list | wc -l; git branch | wc -l"), "1\n1");
}

#[test]
fn a_check_runs_on_each_changes_none_and_is_known_to_be_stale() {
    let (mut lab, threads) = two_attempts();
    lab.turn(&threads[1], "touch fixed");
    let checks = |lab: &mut Lab| each(&compare(lab, &threads[0]), "check");
    lab.call("attempts/check", json!({"threadId": threads[0], "command": "touch report; ls fixed"}));
    lab.turn(&threads[0], "touch fixed");
    lab.quit();
    let checked = checks(&mut lab);
    assert_eq!(each(&each(&checked, "trial"), "verdict"), json!(["fails", "passes"]));
    assert_eq!(each(&checked, "isStale"), json!([true, false]));
    assert_eq!(each(&compare(&mut lab, &threads[0])[1]["files"], "path"), json!(["b", "fixed"]));

    for crashes in [false, true] {
        let slow = json!({"threadId": threads[1], "command": "sleep 600"});
        let call = lab.serve().send("attempts/check", slow.clone());
        wait_until("the check to run", || each(&checks(&mut lab), "phase") == json!(["running", "waiting"]));
        refused(&mut lab, "attempts/check", slow, "threadWorking");
        if crashes {
            lab.crash();
        } else {
            lab.call("attempts/stopCheck", of(&threads[0]));
            lab.serve().answer(call).unwrap();
        }
        assert_eq!(each(&checks(&mut lab), "phase"), json!(["stopped", "stopped"]));
    }
}
