//! A folder whose disk is not mounted, or that was moved, is not an empty folder.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use respool_test_support::{Snapshot, snapshot};

use super::*;

const MOUNT: &str = "mount --bind ../disk ../project";

/// The project is a mount point in the server's own namespace. Its files are in `disk`.
fn serve_with_the_disk(lab: &mut Lab) {
    lab.sh("mkdir -p ../disk ../elsewhere");
    lab.serve_after_mounting("mount --bind disk project");
}

/// Runs a script in the server's namespace.
fn as_the_server(lab: &mut Lab, script: &str) {
    let thread = lab.thread_in(lab.root.join("elsewhere"));
    lab.turn(&thread, script);
}

fn place(lab: &Lab, thread: &str, folder: &str) -> Value {
    json!({"threadId": thread, "folder": lab.root.join(folder)})
}

#[track_caller]
fn locate(lab: &mut Lab, thread: &str, folder: &str) -> Value {
    let params = place(lab, thread, folder);
    lab.call("thread/locate", params)
}

/// Checks that the place is first refused with these words, and nothing changed.
#[track_caller]
fn locate_despite(lab: &mut Lab, thread: &str, folder: &str, doubt: &str) -> Value {
    let (params, was) = (place(lab, thread, folder), lab.read(thread)["folder"].take());
    let Refusal { code, message } = lab.refusal("thread/locate", params.clone());
    assert_eq!((code.as_str(), &lab.read(thread)["folder"]), ("needsConfirming", &was));
    assert_says(message, &[doubt]);
    lab.call("thread/locate", with(params, json!({"confirmed": true})))
}

/// Kills a rewind of hand-edited files in `disk` while it has scratch files there. Returns the files before it.
fn kill_a_rewind(lab: &mut Lab, thread: &str, turn: &str, disk: &Path, serve: impl Fn(&mut Lab)) -> Snapshot {
    for _ in 0..30 {
        lab.sh(&format!("cd {disk:?}; for n in $(seq 1000); do echo edit >>$n; done"));
        let edited = snapshot(disk);
        lab.serve().send("rewind/apply", at(thread, turn, "files"));
        while !has_litter(disk) && fs::read_to_string(disk.join("1")).is_ok_and(|text| text != "1\n") {}
        lab.crash();
        if has_litter(disk) {
            return edited;
        }
        serve(lab);
    }
    panic!("the kills keep missing the restore");
}

fn has_litter(folder: &Path) -> bool {
    fs::read_dir(folder).unwrap().any(|entry| entry.unwrap().file_name().to_string_lossy().starts_with(".respool"))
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
    let edited = kill_a_rewind(&mut lab, &thread, &first, &disk, serve_with_the_disk);

    lab.serve_after_mounting("true");
    assert!(lab.read(&thread)["folderAway"].is_object());
    assert_eq!(lab.sh("ls -A"), "");
    as_the_server(&mut lab, MOUNT);
    wait_until("the restore to be settled", || !has_litter(&disk) && !states(&mut lab, &thread).is_empty());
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
        let _ = fs::remove_file(&old);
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

    locate_despite(&mut lab, &thread, "moved", "joined for good");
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
    assert_eq!(locate_despite(&mut lab, &thread, "project", "cancel and mount it")["folderAway"], Value::Null);
    lab.rewind(&thread, &first, "both");
    assert_eq!(lab.text("a").unwrap(), "1");
}

#[test]
fn a_rewind_that_was_killed_is_put_right_only_where_it_left_its_traces() {
    for picks_the_copy in [false, true] {
        let mut lab = empty_lab();
        lab.sh("for n in $(seq 1000); do echo $n >$n; done; cp -a . ../copy");
        let (thread, first) = two_turns(&mut lab, "true");
        let [project, moved, copy] = ["project", "moved", "copy"].map(|name| lab.root.join(name));
        let rewound = snapshot(&copy);
        let edited = kill_a_rewind(&mut lab, &thread, &first, &project, |_| {});
        fs::rename(&project, &moved).unwrap();
        if picks_the_copy {
            locate_despite(&mut lab, &thread, "copy", "no trace");
        } else {
            locate(&mut lab, &thread, "moved");
            assert!([&edited, &rewound].contains(&&snapshot(&moved)));
        }
        assert_eq!((snapshot(&copy), states(&mut lab, &thread).is_empty()), (rewound, false));
    }
}

#[test]
fn a_wrong_place_can_be_corrected_and_takes_no_other_project_along() {
    let mut lab = repository();
    lab.sh("mkdir -p ../code/other");
    let other = lab.thread_in(lab.root.join("code/other"));
    let (thread, first) = two_turns(&mut lab, "echo 2 >a");
    let moved = lab.root.join("code/moved");
    fs::rename(&lab.folder, &moved).unwrap();

    let held = hold(&mut lab, &other);
    let params = place(&lab, &thread, "code");
    assert_eq!(lab.refusal("thread/locate", params).code, "folderBusy");
    release(&mut lab, &other, &held);
    locate_despite(&mut lab, &thread, "code", "does not look like this project");
    locate_despite(&mut lab, &thread, "code/moved", "is still there");
    assert_eq!(lab.read(&other)["folder"], json!(lab.root.join("code/other")));
    lab.folder = moved;
    lab.rewind(&thread, &first, "both");
    assert_eq!(lab.text("a").unwrap(), "1");
}

#[test]
fn a_worktree_stays_one_only_where_it_was_moved_to() {
    let mut lab = repository();
    let main = lab.thread();
    let [moving, lost] = [(); 2].map(|()| lab.thread_with(json!({"worktree": true})));
    let [moving_root, lost_root] = [&moving, &lost].map(|thread| lab.read(thread)["folder"].take());
    lab.turn(&moving, "echo 2 >a");
    lab.sh(&format!("mv {moving_root} ../moved; ln -s \"$PWD/../moved\" {moving_root}; rm -r {lost_root}"));
    let removal = json!({"threadId": moving, "removeWorktree": true});
    assert_eq!(lab.refusal("thread/delete", removal).code, "folderUnavailable");
    assert_eq!(lab.call("worktree/inspect", of(&lost))["isMissing"], true);

    assert_eq!(locate(&mut lab, &moving, "moved")["worktree"]["root"], json!(lab.root.join("moved")));
    lab.sh(&format!("rm {moving_root}; git worktree prune"));
    assert_eq!(lab.call("worktree/inspect", of(&moving))["unsaved"], json!(["a"]));
    locate_despite(&mut lab, &lost, "project", "not this thread's git worktree");
    assert_eq!([&lost, &main].map(|thread| lab.read(thread)["worktree"].take()), [Value::Null, Value::Null]);
}

#[test]
fn another_project_with_the_same_names_is_doubted() {
    let mut lab = repository();
    let (thread, _) = two_turns(&mut lab, "true");
    lab.sh("mkdir ../blog; echo 2 | tee ../blog/a ../blog/b; mv ../project ../moved");
    locate_despite(&mut lab, &thread, "blog", "does not look like this project");
}

#[test]
fn a_start_ends_the_borrowing_of_git_packs_even_while_the_folder_is_away() {
    let mut lab = empty_lab();
    lab.sh("git init -q; echo 1 >a; git add .; git commit -qm start; git repack -adq");
    let thread = lab.thread();
    lab.turn(&thread, "true");
    lab.quit();
    // As a kill leaves them, during the first checkpoint's walk and during its copying.
    lab.sh(&format!(
        "store=$(echo {:?}/checkpoints/*); mkdir $store/scratch/borrowed-x; ln .git/objects/pack/*.pack $store/scratch/borrowed-x/data
         for end in pack idx; do ln .git/objects/pack/*.$end $store/objects/pack/borrowed-x.$end; done",
        lab.data
    ));
    fs::rename(&lab.folder, lab.root.join("moved")).unwrap();

    assert!(lab.read(&thread)["folderAway"].is_object());
    let packs = fs::read_dir(lab.root.join("moved/.git/objects/pack")).unwrap().map(|pack| pack.unwrap().path());
    let packs: Vec<_> = packs.collect();
    wait_until("the links to go", || packs.iter().all(|pack| pack.metadata().unwrap().nlink() == 1));
}
