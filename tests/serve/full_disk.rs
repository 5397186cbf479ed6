//! The data directory on a small tmpfs, in a mount namespace of the server's own.

use std::io::{self, Read};
use std::path::PathBuf;

use super::*;

/// Returns the tmpfs as this process can reach it.
fn serve_on_tmpfs(lab: &mut Lab, place: &str, size: &str) -> PathBuf {
    let place = lab.root.join(place);
    fs::create_dir_all(&place).unwrap();
    let server = lab.serve_after_mounting(&format!("mount -t tmpfs -o size={size} tmpfs {place:?}")).process_id();
    lab.call("thread/list", json!({}));
    format!("/proc/{server}/root{}", place.display()).into()
}

fn fill(path: &PathBuf, bytes: u64) -> io::Result<u64> {
    io::copy(&mut io::repeat(1).take(bytes), &mut fs::File::create(path)?)
}

#[test]
fn checkpoints_pause_turns_go_on_old_ones_stay_usable_and_it_resumes_by_itself() {
    let mut lab = repository();
    let filler = serve_on_tmpfs(&mut lab, "data", "230m").join("filler");
    let (thread, first) = two_turns(&mut lab, "echo 2 >a");
    let last_turn = |lab: &mut Lab| lab.turns(&thread).pop().unwrap();

    fill(&filler, 100_000_000).unwrap();
    lab.turn(&thread, "echo 3 >a");
    let paused = last_turn(&mut lab);
    assert_eq!(paused["hasCheckpoint"], false);
    assert_says(&paused["checkpointProblem"], &["paused", "free some space"]);
    assert_says(&lab.call("storage/read", json!({}))["warning"], &["paused"]);
    lab.rewind(&thread, &first, "both");
    assert_eq!(lab.text("a").unwrap(), "1");
    lab.undo(&thread);
    assert_eq!(lab.text("a").unwrap(), "3");

    assert_eq!(fill(&filler, u64::MAX).unwrap_err().kind(), io::ErrorKind::StorageFull);
    for number in 4..9 {
        lab.turn(&thread, &format!("echo {number} >a"));
    }
    assert_says(refused(&mut lab, "rewind/apply", at(&thread, &first, "both"), "restoreBlocked"), &["free some space"]);

    fs::remove_file(&filler).unwrap();
    lab.turn(&thread, "true");
    assert_eq!(last_turn(&mut lab)["hasCheckpoint"], true);
    lab.turn(&thread, "head -c 45000000 /dev/urandom >would-not-leave-enough");
    assert_says(&last_turn(&mut lab)["checkpointProblem"], &["paused"]);
}

#[test]
fn a_restore_that_would_not_fit_in_the_project_moves_nothing() {
    let mut lab = empty_lab();
    let project = serve_on_tmpfs(&mut lab, "project", "8m");
    let thread = lab.thread();
    let kept = lab.turn(&thread, "echo 1 >a; head -c 5000000 /dev/urandom >big");
    lab.turn(&thread, "echo 2 >a; rm big; echo filler >.gitignore; head -c 6000000 /dev/zero >filler");
    let before = respool_test_support::snapshot(&project);

    assert_says(lab.refusal("rewind/apply", at(&thread, &kept, "both")).message, &["too little room"]);
    assert_eq!(respool_test_support::snapshot(&project), before);
}

#[test]
fn a_turn_that_a_crash_cut_short_ends_once_the_full_disk_has_room_again() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "true");
    lab.start(&thread, "echo 2 >a; touch ../running; sleep 600");
    wait_until("the turn to run", || lab.root.join("running").exists());
    lab.crash();
    // The log is folded in, so that the first write has to grow it. Its index is kept, as after any crash.
    let database = rusqlite::Connection::open(lab.data.join("respool.db")).unwrap();
    database.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    let filling = "cp -a data copy && mount -t tmpfs -o size=230m tmpfs data && cp -a copy/. data \
                   && rm -f data/ballast && { cat /dev/zero >data/filler 2>/dev/null || true; }";
    let server = lab.serve_after_mounting(filling).process_id();
    assert_eq!(lab.read(&thread)["working"], true);

    fs::remove_file(format!("/proc/{server}/root{}/filler", lab.data.display())).unwrap();
    lab.call("turn/stop", of(&thread));
    wait_until("the turn to end", || lab.read(&thread)["working"] == false);
    assert_eq!(lab.turns(&thread)[2]["hasCheckpoint"], true);
    lab.rewind(&thread, &first, "both");
    assert_eq!(lab.text("a").unwrap(), "1");
    lab.call("thread/delete", of(&thread));
}
