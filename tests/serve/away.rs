//! A folder whose disk is not mounted, or that was moved, is not an empty folder.

use respool_test_support::snapshot;

use super::*;

const MOUNT: &str = "mount --bind ../disk ../project";

/// The project is a mount point in the server's own namespace. Its files are in `disk`.
fn serve_with_the_disk(lab: &mut Lab) {
    lab.sh("mkdir -p ../disk ../elsewhere");
    serve_after_mounting(lab, "mount --bind disk project");
}

/// Runs a script in the server's namespace.
fn as_the_server(lab: &mut Lab, script: &str) {
    let thread = lab.thread_in(lab.root.join("elsewhere"));
    lab.turn(&thread, script);
}

fn locate(lab: &mut Lab, thread: &str, folder: &str) -> Value {
    let folder = lab.root.join(folder);
    lab.call("thread/locate", json!({"threadId": thread, "folder": folder}))
}

#[test]
fn a_disk_that_goes_during_a_turn_is_not_checkpointed_as_empty() {
    let mut lab = empty_lab();
    serve_with_the_disk(&mut lab);
    let thread = lab.thread();
    let first = lab.turn(&thread, "echo 1 >a");
    let project = lab.folder.display().to_string();
    lab.turn(&thread, &format!("echo 2 >a; umount -l {project}; echo stray >{project}/stray"));

    let read = lab.read(&thread);
    assert_eq!((&read["turns"][1]["hasCheckpoint"], &read["folderAway"]), (&json!(false), &json!({"foundAt": null})));
    assert_says(&read["folderProblem"], &["not mounted"]);
    refused(&mut lab, "rewind/apply", at(&thread, &first, "both"), "restoreBlocked");
    let failing = lab.start(&thread, "touch never");
    assert_eq!(lab.finish(&failing), "failed");
    assert_eq!(lab.sh("ls"), "stray");

    as_the_server(&mut lab, MOUNT);
    assert_eq!(lab.read(&thread)["folderProblem"], Value::Null);
    refused(&mut lab, "restore/apply", of(&thread), "noCheckpoint");
    lab.rewind(&thread, &first, "both");
    assert_eq!(lab.sh("cat ../disk/*"), "1");
}

#[test]
fn a_rewind_that_was_killed_is_put_right_once_its_disk_is_back() {
    let mut lab = empty_lab();
    let disk = lab.root.join("disk");
    serve_with_the_disk(&mut lab);
    lab.sh("cd ../disk; for n in $(seq 1000); do echo $n >$n; done");
    let (thread, first) = two_turns(&mut lab, "true");
    let rewound = snapshot(&disk);
    let has_litter = || {
        fs::read_dir(&disk).unwrap().any(|entry| entry.unwrap().file_name().to_string_lossy().starts_with(".respool"))
    };
    let mut edited = rewound.clone();
    for round in 0.. {
        assert!(round < 30, "the kills keep missing the restore");
        lab.sh("cd ../disk; for n in $(seq 1000); do echo edit >>$n; done");
        edited = snapshot(&disk);
        lab.serve().send("rewind/apply", at(&thread, &first, "files"));
        while !has_litter() && lab.text("../disk/1").is_none_or(|text| text != "1") {}
        lab.crash();
        if has_litter() {
            break;
        }
        serve_with_the_disk(&mut lab);
    }

    serve_after_mounting(&mut lab, "true");
    assert!(lab.read(&thread)["folderAway"].is_object());
    assert_eq!(lab.sh("ls -A"), "");
    as_the_server(&mut lab, MOUNT);
    wait_until("the restore to be settled", || !has_litter() && !states(&mut lab, &thread).is_empty());
    assert!([edited, rewound].contains(&snapshot(&disk)));
}

#[test]
fn nothing_expires_while_a_folder_is_away() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo 2 >a");
    lab.rewind(&thread, &first, "both");
    lab.sh("mkdir ../other");
    let other = lab.thread_in(lab.root.join("other"));
    lab.turn(&other, "touch a");
    pins::let_days_pass(&mut lab, 40);
    fs::rename(&lab.folder, lab.root.join("moved")).unwrap();

    wait_until("the other folder's checkpoints to expire", || lab.turns(&other)[0]["hasCheckpoint"] == false);
    assert_eq!((&lab.turns(&thread)[0]["hasCheckpoint"], states(&mut lab, &thread).len()), (&json!(true), 1));
}

#[test]
fn locating_a_moved_project_brings_its_threads_checkpoints_and_worktrees_along() {
    for leaves_a_link in [false, true] {
        let mut lab = repository();
        lab.sh("mkdir sub");
        let inner = lab.thread_in(lab.folder.join("sub"));
        let inner_first = lab.turn(&inner, "echo 1 >c");
        let in_worktree = lab.thread_with(json!({"worktree": true}));
        lab.turn(&in_worktree, "echo 2 >b");
        let (thread, first) = two_turns(&mut lab, "echo 2 >a");
        let (old, moved) = (lab.folder.clone(), lab.root.join("moved"));
        fs::rename(&old, &moved).unwrap();
        if leaves_a_link {
            std::os::unix::fs::symlink(&moved, &old).unwrap();
        }
        assert_eq!(lab.read(&thread)["folderAway"], json!({"foundAt": leaves_a_link.then_some(&moved)}));

        // From the thread in the subfolder, which finds the whole project.
        locate(&mut lab, &inner, "moved/sub");
        lab.folder = moved;
        let read = lab.read(&thread);
        assert_eq!((&read["folder"], &read["folderAway"]), (&json!(lab.folder), &Value::Null));
        lab.rewind(&thread, &first, "both");
        lab.quit();
        lab.turn(&inner, "echo 2 >c");
        lab.call("rewind/apply", own(&inner, &inner_first, "files"));
        lab.turn(&in_worktree, "git status");
        lab.call("worktree/bringIn", of(&in_worktree));
        assert_eq!(lab.sh("cat a b sub/c"), "1\n2\n1");

        // Its old place is free for another project.
        let _ = fs::remove_file(&old);
        fs::create_dir(&old).unwrap();
        let another = lab.thread_in(&old);
        lab.turn(&another, "touch new");
        assert_eq!(states(&mut lab, &another), Vec::<Value>::new());
    }
}

#[test]
fn a_project_can_be_located_where_a_thread_has_worked_since() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo 2 >a");
    let moved = lab.root.join("moved");
    fs::rename(&lab.folder, &moved).unwrap();
    lab.folder = moved;
    let (newer, newer_first) = two_turns(&mut lab, "echo 2 >b");

    locate(&mut lab, &thread, "moved");
    lab.quit();
    lab.call("rewind/apply", own(&thread, &first, "both"));
    assert_eq!(lab.sh("cat a b; ls ../data/checkpoints | wc -l"), "1\n2\n1");
    lab.call("rewind/apply", own(&newer, &newer_first, "both"));
    assert_eq!(lab.text("b").unwrap(), "1");
}

#[test]
fn locating_a_folder_at_its_own_path_takes_what_is_there() {
    let mut lab = empty_lab();
    serve_with_the_disk(&mut lab);
    let thread = lab.thread();
    let first = lab.turn(&thread, "echo 1 >a");
    lab.turn(&thread, "true");
    lab.quit();
    assert!(lab.read(&thread)["folderAway"].is_object());
    assert_eq!(locate(&mut lab, &thread, "project")["folderAway"], Value::Null);
    lab.rewind(&thread, &first, "both");
    assert_eq!(lab.text("a").unwrap(), "1");
}
