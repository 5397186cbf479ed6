//! What no limit removes.

use super::*;

const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// Whether the store still has a file with this text.
fn is_stored(lab: &Lab, text: &str) -> bool {
    let script = format!(
        "git --git-dir=$(echo ../data/checkpoints/*) cat-file -e $(echo {text} | git hash-object --stdin) && echo yes || true"
    );
    lab.sh(&script) == "yes"
}

pub fn let_days_pass(lab: &mut Lab, days: u64) {
    lab.quit();
    let database = rusqlite::Connection::open(lab.data.join("respool.db")).unwrap();
    let passed = days * DAY_MS;
    database
        .execute_batch(&format!(
            "UPDATE ledger SET at = at - {passed}; UPDATE threads SET used_at = used_at - {passed}"
        ))
        .unwrap();
}

#[test]
fn a_saved_state_stays_thirty_days_and_a_named_checkpoint_until_it_is_deleted() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo turn >a");
    lab.sh("echo named >a");
    let named = lab.call("checkpoint/create", json!({"threadId": thread, "name": "keep"}));
    let named = json!({"threadId": thread, "stateId": named["id"]});
    lab.sh("echo saved >a");
    lab.rewind(&thread, &first, "both");
    lab.call("settings/write", json!({"daysKept": 1}));

    let_days_pass(&mut lab, 29);
    lab.read(&thread);
    wait_until("the turn's files to be freed", || !is_stored(&lab, "turn"));
    assert!(is_stored(&lab, "saved") && lab.read(&thread)["canUndoRewind"] == true);

    let_days_pass(&mut lab, 2);
    lab.read(&thread);
    wait_until("the saved state to be freed", || !is_stored(&lab, "saved"));
    refused(&mut lab, "rewind/undo", of(&thread), "nothingToUndo");
    lab.call("restore/apply", named.clone());
    assert_eq!(lab.text("a").unwrap(), "named");
    lab.call("rewind/bringBack", of(&thread));

    let_days_pass(&mut lab, 31);
    lab.sh("echo 1 >a");
    lab.call("checkpoint/delete", named);
    wait_until("the named checkpoint to be freed", || !is_stored(&lab, "named"));
}

#[test]
fn what_a_fork_inherited_outlasts_the_limits_and_the_original_with_a_warning() {
    let mut lab = repository();
    let thread = lab.thread();
    let scripts = [
        "echo inherited >a; head -c 2000000 /dev/urandom >data",
        "echo 2 >a; rm data",
        "echo not >a",
        "echo 4 >a",
        "true",
    ];
    let (turns, were): (Vec<_>, Vec<_>) = scripts.iter().map(|script| (lab.turn(&thread, script), lab.files())).unzip();
    let (fork, _) = forks::fork(&mut lab, &thread, &turns[1], false);

    lab.call("settings/write", json!({"maxTotalMb": 1}));
    wait_until("the warning", || lab.call("storage/read", json!({}))["warning"].is_string());
    wait_until("the original's turns to be freed", || !is_stored(&lab, "not"));
    lab.call("thread/delete", of(&thread));
    lab.quit();
    let history = lab.call("history/read", of(&fork))["turns"].take();
    let (folder, from) = (lab.folder.clone(), &history[0]["after"]);
    assert_eq!(
        each(&lab.call("diff/list", json!({"folder": folder, "from": from}))["files"], "path"),
        json!(["a", "data"])
    );
    let (_, worktree) = forks::fork(&mut lab, &fork, &id_of(&history[0]), true);
    assert_eq!(forks::files_in(&worktree), were[0]);
}
