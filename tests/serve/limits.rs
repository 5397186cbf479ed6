use super::*;

const MB: u64 = 1_000_000;

/// Measured from outside, and also counting files that are deleted but still open.
fn store_bytes(lab: &mut Lab) -> u64 {
    let server = lab.serve().process_id();
    let holds_deleted = lab.sh(&format!("grep -c 'checkpoints.*deleted' /proc/{server}/maps || true")) != "0";
    let bytes = lab.sh("find ../data/checkpoints -ignore_readdir_race -type f -printf '%s\\n' || true");
    if holds_deleted { u64::MAX } else { bytes.lines().map(|size| size.parse::<u64>().unwrap()).sum() }
}

fn noise(name: &str, bytes: u64) -> String {
    format!("head -c {bytes} /dev/urandom >{name}")
}

#[test]
fn the_last_hundred_turns_keep_their_checkpoints_and_the_rest_is_freed() {
    let mut lab = repository();
    let thread = lab.thread();
    let oldest = lab.turn(&thread, &format!("{}; {}", noise("packed", 3 * MB), noise("loose", 6 * MB)));
    let second = lab.turn(&thread, "rm packed loose; echo second >a");
    for number in 3..=100 {
        lab.turn(&thread, &format!("echo {number} >a"));
    }
    assert_eq!(each(&lab.read(&thread)["turns"], "hasCheckpoint"), json!(vec![true; 100]));
    assert!(store_bytes(&mut lab) > 9 * MB);

    lab.turn(&thread, "true");
    assert_eq!(each(&lab.read(&thread)["turns"], "hasCheckpoint"), json!([vec![false], vec![true; 100]].concat()));
    let preview = lab.call("rewind/preview", at(&thread, &oldest, "conversation"));
    assert_says(
        &preview["choices"]["filesUnavailable"],
        &["that reply kept no checkpoint of the files", "last 100 turns"],
    );
    assert_eq!(each(&lab.call("rewind/preview", at(&thread, &second, "both"))["files"], "path"), json!(["a"]));

    // The second turn's opening checkpoint holds the two files as well.
    let third = lab.turns(&thread)[2]["id"].as_str().unwrap().to_owned();
    lab.turn(&thread, "true");
    wait_until("the space to be freed", || store_bytes(&mut lab) < MB);
    lab.quit();
    lab.sh("git --git-dir=$(echo ../data/checkpoints/*) fsck --strict --no-dangling");
    lab.rewind(&thread, &third, "both");
    assert_eq!(lab.text("a").unwrap(), "3");
    lab.rewind(&thread, &oldest, "conversation");
}

#[test]
fn over_the_total_limit_the_oldest_go_first() {
    let mut lab = repository();
    lab.call("settings/write", json!({"maxTotalMb": 10}));
    let thread = lab.thread();
    let turns: Vec<String> = (0..8).map(|_| lab.turn(&thread, &noise("data", 2 * MB))).collect();
    wait_until("the store to fit", || store_bytes(&mut lab) <= 10 * MB);

    let read = lab.read(&thread);
    assert_eq!(each(&read["turns"], "hasCheckpoint"), json!([false, false, false, false, false, true, true, true]));
    assert_says(&read["turns"][0]["checkpointProblem"], &["disk limit"]);
    lab.rewind(&thread, &turns[5], "both");
    let storage = lab.call("storage/read", json!({}));
    assert_eq!((each(&storage["projects"], "folder"), &storage["warning"]), (json!([lab.folder]), &json!(null)));
}

#[test]
fn a_saved_state_outlasts_every_limit_and_its_thread() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "true");
    lab.sh(&noise("only-in-the-saved-state", 3 * MB));
    let before_rewind = lab.files();
    lab.rewind(&thread, &first, "both");

    lab.call("settings/write", json!({"maxTotalMb": 1, "turnsKept": 1, "daysKept": 1}));
    lab.notification("storage/changed", |_| true);
    wait_until("the warning", || lab.call("storage/read", json!({}))["warning"].is_string());
    lab.quit();
    lab.undo(&thread);
    assert_eq!(lab.files(), before_rewind);

    lab.quit();
    lab.call("thread/delete", of(&thread));
    lab.notification("storage/changed", |_| true);
    assert_eq!(each(&lab.call("storage/read", json!({}))["projects"], "savedStates"), json!([2]));
    assert!(store_bytes(&mut lab) > 3 * MB);
}

#[test]
fn deleting_a_folders_last_thread_frees_its_store() {
    let mut lab = repository();
    let (thread, _) = two_turns(&mut lab, &noise("data", 3 * MB));
    let (other, others_first) = two_turns(&mut lab, "rm data");
    lab.call("thread/delete", of(&thread));
    lab.notification("storage/changed", |_| true);
    assert_eq!(each(&lab.call("rewind/preview", at(&other, &others_first, "both"))["files"], "path"), json!(["data"]));

    lab.call("thread/delete", of(&other));
    wait_until("the space to be freed", || store_bytes(&mut lab) < 20_000);
    assert_eq!(lab.call("storage/read", json!({}))["projects"], json!([]));
}

#[test]
fn the_file_limit_is_a_setting_that_survives_a_restart() {
    let mut lab = repository();
    let defaults = json!({"turnsKept": 100, "daysKept": 30, "maxFileMb": 50, "maxTotalMb": 5000,
 "subThreadDepth": 3, "subThreadsAtOnce": 8, "worktreeCopies": [".env*"]});
    assert_eq!(lab.call("settings/read", json!({})), json!({"settings": defaults, "defaults": defaults}));
    lab.sh("head -c 1000000 /dev/zero >at-the-limit; head -c 1000001 /dev/zero >over");
    let (thread, _) = two_turns(&mut lab, "true");
    lab.call("settings/write", json!({"maxFileMb": 1}));
    lab.quit();

    lab.turn(&thread, "true");
    let skipped: Vec<Value> = lab.turns(&thread).iter().map(|turn| each(&turn["skipped"], "path")).collect();
    assert_eq!(skipped, [json!([]), json!([]), json!(["over"])]);
}

#[test]
fn the_first_checkpoint_starts_when_the_folder_opens_and_shows_its_progress() {
    let mut lab = empty_lab();
    lab.sh("seq 3000 | xargs touch");
    lab.thread();
    assert_eq!(lab.notification("checkpoint/progress", |_| true)["folder"], json!(lab.folder));
    assert_eq!(lab.notification("checkpoint/ended", |_| true)["problem"], json!(null));
    lab.sh("git --git-dir=$(echo ../data/checkpoints/*) for-each-ref | grep -q refs/respool/");
}
