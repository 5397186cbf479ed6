use super::*;

#[track_caller]
fn assert_nothing_to_undo(lab: &mut Lab, thread: &str) {
    assert_eq!(lab.read(thread)["canUndoRewind"], false);
    let message = refused(lab, "rewind/undo", of(thread), "nothingToUndo");
    assert!(message.starts_with("this thread has no rewind to undo"));
}

#[test]
fn the_whole_folder_returns_but_not_the_turns_or_the_slate() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo 2 >a; rm b; mkdir d; echo n >d/n");
    write_slate(&mut lab, &thread, "later");
    lab.sh("echo never checkpointed by a turn >mine");
    let before_rewind = lab.files();
    lab.rewind(&thread, &first, "both");
    lab.quit();

    assert_eq!(lab.read(&thread)["canUndoRewind"], true);
    assert_eq!(lab.call("rewind/previewUndo", of(&thread))["editedSince"], json!([]));
    lab.undo(&thread);
    assert_eq!(lab.files(), before_rewind);
    assert_eq!((prompts(&mut lab, &thread), slate(&mut lab, &thread)), (json!(["true"]), json!([])));
    lab.quit();
    assert_nothing_to_undo(&mut lab, &thread);
}

#[test]
fn edits_made_since_the_rewind_are_named_first_and_saved() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo 2 >a; echo 2 >b");
    let before_rewind = lab.files();
    lab.rewind(&thread, &first, "both");
    lab.sh("echo precious >a; echo new >c");

    assert_eq!(lab.call("rewind/previewUndo", of(&thread))["editedSince"], json!(["a", "c"]));
    lab.undo(&thread);
    assert_eq!(lab.files(), before_rewind);
    let search =
        "export GIT_DIR=$(echo ../data/checkpoints/*); git grep -h precious $(git for-each-ref --format='%(refname)')";
    assert_eq!(lab.sh(search), "precious");
}

#[test]
fn it_is_offered_only_for_a_rewind_that_moved_files() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "true");
    assert_nothing_to_undo(&mut lab, &thread);
    assert_says(&lab.rewind(&thread, &first, "both")["note"], &["No file changes"]);
    assert_nothing_to_undo(&mut lab, &thread);
    lab.turn(&thread, "echo 2 >a");
    lab.rewind(&thread, &first, "conversation");
    assert_nothing_to_undo(&mut lab, &thread);
}

#[test]
fn rewinds_stack_and_are_undone_newest_first() {
    let mut lab = repository();
    let thread = lab.thread();
    let turns: Vec<String> = (1..=4).map(|number| lab.turn(&thread, &format!("echo turn {number} >a"))).collect();
    lab.rewind(&thread, &turns[2], "both");
    lab.rewind(&thread, &turns[1], "both");
    lab.rewind(&thread, &turns[0], "conversation");

    for text in ["turn 3", "turn 4"] {
        lab.quit();
        lab.undo(&thread);
        assert_eq!(lab.text("a").unwrap(), text);
    }
    assert_nothing_to_undo(&mut lab, &thread);
}

#[test]
fn it_is_refused_while_a_thread_works_there_and_lapses_when_that_turn_ends() {
    for own_turn in [true, false] {
        let mut lab = repository();
        lab.sh("mkdir inner ../elsewhere");
        let (thread, first) = two_turns(&mut lab, "echo 2 >a");
        lab.rewind(&thread, &first, "both");
        let elsewhere = lab.thread_in(lab.root.join("elsewhere"));
        lab.turn(&elsewhere, "true");

        let inner = lab.thread_with(json!({"folder": lab.folder.join("inner"), "title": "Inner"}));
        let worker = if own_turn { &thread } else { &inner };
        let turn = hold(&mut lab, worker);
        assert_eq!(lab.read(&thread)["canUndoRewind"], true);
        let (code, words) =
            if own_turn { ("threadWorking", "this thread is working") } else { ("folderBusy", "Inner") };
        assert_says(refused(&mut lab, "rewind/undo", of(&thread), code), &[words]);

        release(&mut lab, worker, &turn);
        lab.quit();
        assert_nothing_to_undo(&mut lab, &thread);
        hold(&mut lab, &inner);
        assert_nothing_to_undo(&mut lab, &thread);
    }
}

#[test]
fn it_outlasts_another_threads_rewind_that_moves_no_file() {
    let mut lab = empty_lab();
    lab.sh("mkdir inner");
    let inner = lab.thread_in(lab.folder.join("inner"));
    let outer = lab.thread();
    let inners_first = lab.turn(&inner, "true");
    lab.turn(&inner, "echo 1 >x");
    let outers_first = lab.turn(&outer, "true");
    lab.turn(&outer, "echo 1 >y");
    lab.rewind(&outer, &outers_first, "both");
    assert_eq!(lab.rewind(&inner, &inners_first, "both")["scope"], "conversation");
    assert_eq!(lab.read(&outer)["canUndoRewind"], true);
}
