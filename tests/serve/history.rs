//! What the Time Machine lists, and taking the files alone to any of it.

use super::*;

fn name(lab: &mut Lab, thread: &str, name: &str) -> Value {
    let state = lab.call("checkpoint/create", json!({"threadId": thread, "name": name}));
    json!({"threadId": thread, "stateId": state["id"]})
}

#[test]
fn every_turn_is_listed_with_its_counts_and_its_place_in_the_tree() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "seq 3 >a; rm b");
    lab.rewind(&thread, &first, "both");
    lab.turn(&thread, &format!("echo 2 >c # {}", "é".repeat(500)));
    lab.quit();

    let turns = lab.call("history/read", of(&thread))["turns"].take();
    assert_eq!((each(&turns, "number"), each(&turns, "cut")), (json!([1, 2, 2]), json!([false, true, false])));
    assert_eq!(each(&turns, "parentId"), json!([null, first, first]));
    let count = |files, added, removed| json!({"files": files, "added": added, "removed": removed});
    assert_eq!(each(&turns, "changes"), json!([count(0, 0, 0), count(2, 2, 1), count(1, 1, 0)]));
    assert_eq!(turns[2]["preview"].as_str().unwrap().chars().count(), 200);
    let latest = lab.turns(&thread).remove(1);
    assert_eq!(latest["changes"], count(1, 1, 0));
    let listed = lab.call("diff/list", json!({"folder": lab.folder, "from": latest["before"], "to": latest["after"]}));
    assert_eq!(latest["firstPaths"], each(&listed["files"], "path"));
}

#[test]
fn a_step_takes_the_files_to_just_after_it_even_in_a_cut_turn() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo 2 >a");
    let (second, after_step) = (id_of(&lab.turns(&thread)[1]), lab.files());
    lab.rewind(&thread, &first, "both");
    write_slate(&mut lab, &thread, "stays");

    assert_eq!(lab.call("history/steps", json!({"threadId": thread, "turnId": first}))["steps"], json!([]));
    let steps = lab.call("history/steps", json!({"threadId": thread, "turnId": second}))["steps"].take();
    assert_eq!((each(&steps, "label"), &steps[0]["changes"]["files"]), (json!(["echo 2 >a"]), &json!(1)));
    assert_eq!(lab.call("diff/file", json!({"span": steps[0]["span"], "path": "a"}))["new"]["text"], "2\n");
    as_previewed(&mut lab, RESTORE, json!({"threadId": thread, "stateId": steps[0]["id"]}));
    assert_eq!((lab.files(), lab.turns(&thread).len(), slate(&mut lab, &thread)), (after_step, 1, json!(["stays"])));
}

#[test]
fn every_move_of_files_saves_a_state_that_can_be_restored() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo 2 | tee a b");
    let moves = [
        ("edit/undo", of(&thread)),
        ("restore/apply", of(&thread)),
        ("rewind/apply", at(&thread, &first, "both")),
        ("rewind/bringBack", of(&thread)),
        ("rewind/undo", of(&thread)),
    ];
    let mut were = Vec::new();
    for (number, (method, params)) in moves.into_iter().enumerate() {
        lab.sh(&format!("echo {number} >mine"));
        were.push(lab.files());
        lab.call(method, params);
    }
    lab.crash();
    let saved = states(&mut lab, &thread);
    let labels = [
        "Before undoing an edit to b",
        "Before discarding the changes since turn 2",
        "Before the rewind to turn 1",
        "Before Bring back turns",
        "Before Undo rewind",
    ];
    assert_eq!(each(&json!(saved), "label"), json!(labels));
    for (state, files) in saved.iter().zip(were) {
        as_previewed(&mut lab, RESTORE, json!({"threadId": thread, "stateId": state["id"]}));
        assert_eq!(lab.files(), files);
    }
}

#[test]
fn discard_takes_the_files_to_the_latest_reply_and_can_be_undone() {
    let mut lab = repository();
    let thread = lab.thread();
    refused(&mut lab, "restore/apply", of(&thread), "noCheckpoint");
    lab.turn(&thread, "echo 2 >a");
    let at_reply = lab.files();
    assert_eq!(as_previewed(&mut lab, RESTORE, of(&thread))["files"], json!([]));
    assert_eq!(lab.read(&thread)["canUndoRewind"], false);

    lab.sh("echo mine >a; rm b; touch c");
    write_slate(&mut lab, &thread, "stays");
    let edited = lab.files();
    let plan = as_previewed(&mut lab, RESTORE, of(&thread));
    assert_eq!(each(&plan["files"], "outsideTurns"), json!([true, true, true]));
    assert_eq!((lab.files(), lab.turns(&thread).len(), slate(&mut lab, &thread)), (at_reply, 1, json!(["stays"])));
    refused(&mut lab, "rewind/bringBack", of(&thread), "nothingToUndo");
    lab.undo(&thread);
    assert_eq!(lab.files(), edited);
}

#[test]
fn a_named_checkpoint_is_there_for_every_thread_of_the_folder_until_it_is_deleted() {
    let mut lab = repository();
    let (thread, other) = (lab.thread(), lab.thread_with(json!({"title": "Other"})));
    lab.sh("echo good >a");
    let (good, named) = (lab.files(), name(&mut lab, &thread, " Works — שלום "));
    for wrong in ["", " ", "two\nlines", &"x".repeat(201)] {
        refused(&mut lab, "checkpoint/create", json!({"threadId": thread, "name": wrong}), "invalidParams");
    }
    lab.turn(&other, "echo broken >a");
    lab.quit();
    let listed = json!(states(&mut lab, &other));
    assert_eq!((each(&listed, "label"), each(&listed, "named")), (json!(["Works — שלום"]), json!([true])));

    assert_says(refused(&mut lab, "restore/apply", named.clone(), "sharedFolder"), &["Other"]);
    let plan = as_previewed(&mut lab, RESTORE, with(named.clone(), json!({"despiteSharedFolder": true})));
    assert_eq!((each(&plan["warnings"], "code"), lab.files()), (json!(["sharedFolder"]), good));

    let saved = json!({"threadId": thread, "stateId": states(&mut lab, &thread)[1]["id"]});
    refused(&mut lab, "checkpoint/delete", saved, "notFound");
    lab.call("checkpoint/delete", named.clone());
    assert_eq!(each(&json!(states(&mut lab, &thread)), "named"), json!([false]));
    refused(&mut lab, "restore/apply", named, "noCheckpoint");
    refused(&mut lab, "restore/apply", json!({"threadId": thread, "stateId": "no such"}), "notFound");
}

#[test]
fn a_tag_holds_the_checkpoint_and_leaves_branch_index_and_files_alone() {
    for (inside, expected) in [("", "a\napp/c\napp/new"), ("app", "a\napp/c\napp/new\nb")] {
        let mut lab = repository();
        lab.sh("mkdir -p app/empty; echo 1 | tee app/c app/gone; echo '*.log' >.git/info/exclude; git add .; git commit -qm app
                rm b app/gone; echo 2 >app/c; echo staged >app/new; git add app/new; touch app/run.log");
        let thread = lab.thread_in(lab.folder.join(inside));
        let named = name(&mut lab, &thread, "-m works");
        lab.sh("echo 3 >app/c");
        let standing =
            |lab: &Lab| (lab.files(), lab.sh("git rev-parse HEAD; git branch; sha1sum .git/index; ls -A app"));
        let was = standing(&lab);

        lab.call("checkpoint/tag", with(named.clone(), json!({"tag": "works/1"})));
        assert_eq!(standing(&lab), was);
        lab.sh("git fsck --strict --no-dangling; test $(git rev-parse works/1^) = $(git rev-parse HEAD)");
        assert_eq!(lab.sh("git ls-tree -r --name-only works/1"), expected);
        assert_eq!(lab.sh("git show works/1:app/c; git log -1 --format=%s works/1"), "2\n-m works");
        for tag in ["works/1", "", "two words", "../heads/main", "-d"] {
            refused(&mut lab, "checkpoint/tag", with(named.clone(), json!({"tag": tag})), "invalidParams");
        }
    }
}

#[test]
fn a_tag_needs_a_repository_but_no_commit() {
    let mut lab = empty_lab();
    lab.sh("echo 1 >a");
    let thread = lab.thread();
    let tag = with(name(&mut lab, &thread, "first"), json!({"tag": "first"}));
    assert_says(refused(&mut lab, "checkpoint/tag", tag.clone(), "gitFailed"), &["needs a git repository"]);
    lab.sh("git init -q");
    lab.call("checkpoint/tag", tag);
    assert_eq!(lab.sh("git show first:a"), "1");
}
