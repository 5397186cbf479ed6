//! What a parent hears of its sub-threads, where the user starts them.

use super::*;

fn family(lab: &mut Lab) -> (String, String) {
    let parent = lab.thread();
    (parent.clone(), lab.thread_with(json!({"parentId": parent, "title": "Helper"})))
}

fn await_turns(lab: &mut Lab, thread: &str, count: usize) -> Vec<Value> {
    wait_until("the turns", || lab.turns(thread).len() == count && lab.read(thread)["working"] == false);
    lab.turns(thread)
}

#[test]
fn a_childs_reply_becomes_a_turn_of_the_parent_which_shell_does_not_run() {
    let mut lab = repository();
    let (parent, child) = family(&mut lab);
    lab.turn(&child, "echo 'touch ran'; seq 20000");
    let report = &await_turns(&mut lab, &parent, 1)[0];
    assert_says(report["prompt"].as_str().unwrap(), &["“Helper”", "touch ran\n1\n", "\n10000\n", "\n20000\n"]);
    assert_eq!([&report["startedBy"], &report["sender"]["id"]], ["report", &child]);
    assert_eq!(lab.text("ran"), None);
}

#[test]
fn a_report_waits_for_the_parents_turn_and_comes_once_across_a_crash() {
    let mut lab = repository();
    let (parent, child) = family(&mut lab);
    hold(&mut lab, &parent);
    lab.turn(&child, "echo first");
    lab.start(&child, "echo second; sleep 600");
    wait_until("the output", || lab.turns(&child).last().unwrap()["reply"] == "second\n");
    lab.crash();
    lab.read(&parent);
    lab.crash();
    let read = lab.read(&parent);
    assert_eq!((&read["working"], each(&read["queue"], "startedBy")), (&json!(false), json!(["report", "report"])));
    lab.call("queue/resume", of(&parent));
    let turns = await_turns(&mut lab, &parent, 3);
    assert_says(&turns[1]["prompt"], &["has finished", "first"]);
    assert_says(&turns[2]["prompt"], &["was stopped", "second"]);
    lab.quit();
    assert_eq!((lab.turns(&parent).len(), lab.read(&parent)["queue"].take()), (3, json!([])));
}

#[test]
fn stop_and_a_rewind_hold_reports_until_the_user_sends() {
    let mut lab = repository();
    let (parent, child) = family(&mut lab);
    let first = lab.turn(&parent, "true");
    lab.turn(&parent, "true");
    lab.rewind(&parent, &first, "conversation");
    lab.turn(&child, "echo late");
    assert_eq!(lab.read(&parent)["working"], false);
    lab.turn(&parent, "true");
    assert_eq!(each(&lab.read(&parent)["turns"], "startedBy"), json!(["user", "report", "user"]));

    lab.call("turn/stop", of(&parent));
    lab.quit();
    lab.turn(&child, "echo later");
    assert_eq!(lab.turns(&parent).len(), 3);
}

#[test]
fn a_held_parent_is_not_woken_by_a_report() {
    let mut lab = repository();
    let (parent, child) = family(&mut lab);
    lab.call("queue/hold", of(&parent));
    lab.turn(&child, "echo done");
    let read = lab.read(&parent);
    assert_eq!((&read["turns"], each(&read["queue"], "startedBy")), (&json!([]), json!(["report"])));
    lab.call("queue/resume", of(&parent));
    await_turns(&mut lab, &parent, 1);
}

#[test]
fn a_hold_announces_no_change_so_a_client_can_hold_at_each_one() {
    let mut lab = repository();
    let (held, renamed) = (lab.thread(), lab.thread());
    lab.quit();
    lab.call("queue/hold", of(&held));
    lab.call("thread/rename", json!({"threadId": renamed, "title": "Later"}));
    assert_eq!(lab.notification("thread/changed", |_| true)["threadId"], renamed);
}

#[test]
fn stop_can_take_the_whole_tree() {
    let mut lab = repository();
    let (parent, child) = family(&mut lab);
    let (grandchild, stranger) = (lab.thread_with(json!({"parentId": child})), lab.thread());
    let turns = [&parent, &grandchild, &stranger].map(|thread| hold(&mut lab, thread));
    lab.call("turn/stop", json!({"threadId": parent, "tree": true}));
    assert_eq!([lab.finish(&turns[0]), lab.finish(&turns[1])], ["stopped"; 2]);
    release(&mut lab, &stranger, &turns[2]);
}
