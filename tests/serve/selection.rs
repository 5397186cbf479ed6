//! Files only, single files, and going back to just before a prompt.

use super::*;

fn only(thread: &str, turn: &str, paths: &[&str]) -> Value {
    with(at(thread, turn, "files"), json!({"paths": paths}))
}

fn before(thread: &str, turn: &str, scope: &str) -> Value {
    with(at(thread, turn, scope), json!({"before": true}))
}

#[test]
fn files_only_keeps_the_conversation_and_takes_the_slate_back() {
    let mut lab = repository();
    let at_start = lab.files();
    let (thread, first) = two_turns(&mut lab, "echo 2 >a; rm b");
    write_slate(&mut lab, &thread, "later");
    let plan = as_previewed(&mut lab, REWIND, at(&thread, &first, "files"));
    assert_eq!(json!([plan["scope"], plan["turnsCut"], plan["conflicts"]]), json!(["files", 0, []]));
    assert_eq!((lab.files(), lab.turns(&thread).len(), slate(&mut lab, &thread)), (at_start, 2, json!([])));
    assert_eq!(lab.read(&thread)["canUndoRewind"], true);
}

#[test]
fn only_the_listed_files_go_back_and_a_folder_stands_for_all_in_it() {
    let mut lab = repository();
    lab.sh("mkdir -m 700 old; echo 1 | tee old/x old/y");
    let (thread, first) =
        two_turns(&mut lab, "echo 2 | tee a ab b; rm -r old; mkdir -p new/deep; touch new/deep/{x,y}");
    let at_end = lab.files();

    let plan = as_previewed(&mut lab, REWIND, only(&thread, &first, &["./a", "old/x", "new/deep/x", "unchanged"]));
    assert_eq!(each(&plan["files"], "path"), json!(["a", "new/deep/x", "old/x"]));
    assert_eq!(lab.sh("cat a ab b; ls old new/deep; stat -c %a old"), "1\n2\n2\nnew/deep:\ny\n\nold:\nx\n700");
    as_previewed(&mut lab, REWIND, only(&thread, &first, &["new/"]));
    assert!(!lab.folder.join("new").exists());

    lab.undo(&thread);
    lab.undo(&thread);
    assert_eq!(lab.files(), at_end);
    let none = lab.call("rewind/apply", with(only(&thread, &first, &[]), json!({"scope": "both"})));
    assert_eq!((&none["files"], lab.files(), lab.turns(&thread).len()), (&json!([]), at_end, 1));
}

#[test]
fn a_file_is_not_brought_back_over_one_that_was_not_listed() {
    let mut lab = empty_lab();
    lab.sh("mkdir d; echo 1 >d/x");
    let (thread, first) = two_turns(&mut lab, "rm -r d; echo file >d");
    assert_eq!(lab.call("rewind/preview", only(&thread, &first, &["d/x"]))["conflicts"], json!(["d/x"]));
    refused(&mut lab, "rewind/apply", only(&thread, &first, &["d/x"]), "conflict");
    lab.call("rewind/apply", only(&thread, &first, &["d"]));
    assert_eq!(lab.text("d/x").unwrap(), "1");
}

#[test]
fn a_file_that_is_picked_to_be_kept_stays_though_nothing_collides() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo 2 | tee a b");
    as_previewed(&mut lab, REWIND, with(at(&thread, &first, "files"), json!({"picks": {"a": "keep"}})));
    assert_eq!(lab.sh("cat a b"), "2\n1");
    assert_eq!(lab.call("edit/undo", of(&thread))["path"], "a");
}

#[test]
fn paths_that_leave_the_folder_or_go_with_no_files_are_refused() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo 2 >a");
    let absolute = lab.folder.join("a");
    for path in ["../project/a", absolute.to_str().unwrap()] {
        refused(&mut lab, "rewind/apply", only(&thread, &first, &[path]), "invalidParams");
    }
    refused(
        &mut lab,
        "rewind/apply",
        with(at(&thread, &first, "conversation"), json!({"paths": ["a"]})),
        "invalidParams",
    );
    refused(&mut lab, "rewind/apply", own(&thread, &first, "conversation"), "invalidParams");
}

#[test]
fn before_a_prompt_returns_the_prompt_and_the_default_leaves_the_files() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo 2 >a");
    let plan = as_previewed(&mut lab, REWIND, json!({"threadId": thread, "turnId": first, "before": true}));
    assert_eq!(json!([plan["scope"], plan["turnsCut"], plan["prompt"]]), json!(["conversation", 2, "true"]));
    assert_eq!((prompts(&mut lab, &thread), lab.text("a").unwrap()), (json!([]), "2".into()));
    lab.call("rewind/bringBack", of(&thread));
    assert_eq!(prompts(&mut lab, &thread), json!(["true", "echo 2 >a"]));
}

#[test]
fn before_a_prompt_only_the_turns_since_its_opening_checkpoint_share_the_folder() {
    let mut lab = repository();
    let (thread, other) = (lab.thread(), lab.thread());
    let first = lab.turn(&thread, "true");
    lab.turn(&other, "echo theirs >b");
    let latest = lab.turn(&thread, "echo 2 >a");
    refused(&mut lab, "rewind/apply", before(&thread, &first, "files"), "sharedFolder");
    let plan = as_previewed(&mut lab, REWIND, before(&thread, &latest, "both"));
    assert_eq!(
        (&plan["scope"], &plan["warnings"], lab.sh("cat a b")),
        (&json!("both"), &json!([]), "1\ntheirs".into())
    );
}

#[test]
fn a_held_queue_lets_a_rewind_go_before_the_next_prompt() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo 2 >a");
    let running = hold(&mut lab, &thread);
    let queued = lab.start(&thread, "cat a");
    lab.call("queue/hold", of(&thread));
    release(&mut lab, &thread, &running);

    lab.rewind(&thread, &first, "both");
    assert_eq!(each(&lab.read(&thread)["queue"], "turnId"), json!([queued]));
    lab.call("queue/resume", of(&thread));
    lab.finish(&queued);
    assert_eq!(each(&lab.read(&thread)["turns"], "reply"), json!(["", "1\n"]));
}
