//! Take back this step.

use super::*;

const TAKE_BACK: [&str; 2] = ["step/previewTakeBack", "step/takeBack"];

fn step(lab: &mut Lab, thread: &str, script: &str) -> Value {
    let turn = lab.turn(thread, script);
    json!({"threadId": thread, "stateId": step_of(lab, thread, &turn)})
}

#[test]
fn one_step_goes_back_once_and_all_that_came_after_stays() {
    let mut lab = repository();
    lab.sh("seq 9 >a");
    let (thread, other) = (lab.thread(), lab.thread());
    let bad = step(&mut lab, &thread, "sed -i s/2/two/ a; rm b; mkdir new; echo 1 >new/c");
    lab.turn(&thread, "sed -i s/5/five/ a");
    lab.turn(&other, "echo theirs >new/d");
    lab.sh("sed -i s/8/mine/ a");
    let before = lab.files();

    // From any thread of the folder.
    let plan = as_previewed(&mut lab, TAKE_BACK, with(bad.clone(), of(&other)));
    assert_eq!(each(&plan["files"], "path"), json!(["a", "b", "new/c"]));
    assert_eq!([lines(&lab, "a"), lab.sh("cat b; ls new")], ["1 2 3 4 five 6 7 mine 9", "1\nd"]);
    assert_eq!(prompts(&mut lab, &thread).as_array().unwrap().len(), 2);
    assert_eq!(lab.call(TAKE_BACK[0], bad.clone())["files"], json!([]));

    lab.quit();
    lab.undo(&other);
    assert_eq!(lab.files(), before);
    assert_eq!(lab.call(TAKE_BACK[0], bad)["files"], plan["files"]);
}

#[test]
fn a_collision_needs_a_pick_and_a_working_thread_is_refused() {
    let mut lab = repository();
    let (thread, other) = (lab.thread(), lab.thread());
    let bad = step(&mut lab, &thread, "echo 2 >a; echo 2 >b");
    lab.sh("echo mine >a");
    assert_eq!(lab.call(TAKE_BACK[0], bad.clone())["conflicts"], json!(["a"]));
    refused(&mut lab, TAKE_BACK[1], bad.clone(), "conflict");
    for (worker, code) in [(&thread, "threadWorking"), (&other, "folderBusy")] {
        let held = hold(&mut lab, worker);
        refused(&mut lab, TAKE_BACK[1], bad.clone(), code);
        release(&mut lab, worker, &held);
    }
    refused(&mut lab, TAKE_BACK[1], of(&thread), "invalidParams");
    refused(&mut lab, TAKE_BACK[1], with(of(&thread), json!({"stateId": "1"})), "notFound");
    as_previewed(&mut lab, TAKE_BACK, with(bad, json!({"picks": {"a": "keep"}})));
    assert_eq!(lab.sh("cat a b"), "mine\n1");
}

#[test]
fn an_edit_is_followed_into_a_renamed_file_and_taking_back_nothing_claims_no_line() {
    let mut lab = repository();
    lab.sh("seq 5 >a");
    let thread = lab.thread();
    let bad = step(&mut lab, &thread, "sed -i s/3/three/ a; echo more >>b");
    lab.turn(&thread, "mv a c; echo 6 >>c");
    assert_eq!(each(&as_previewed(&mut lab, TAKE_BACK, bad.clone())["files"], "path"), json!(["b", "c"]));
    assert_eq!([lines(&lab, "c"), lab.sh("ls")], ["1 2 3 4 5 6", "b\nc"]);

    lab.sh("echo more >>b");
    assert_eq!(lab.call(TAKE_BACK[1], bad)["files"], json!([]));
    let blame = lab.call("history/blame", json!({"threadId": thread, "path": "b"}));
    assert_eq!(each(&blame["authors"], "kind"), json!(["before", "user"]));
}
