//! Nothing in the queue starts by surprise.

use super::*;

/// Sends as the window does.
fn send(lab: &mut Lab, thread: &str, text: &str, if_held: &str) -> String {
    let params = json!({"threadId": thread, "text": text, "ifHeld": if_held, "holdOnFailure": true});
    lab.call("turn/start", params)["turnId"].as_str().unwrap().to_owned()
}

/// Each queued prompt with what it waits for.
fn queue(lab: &mut Lab, thread: &str) -> Vec<String> {
    let line = |prompt: &Value| format!("{} {}", prompt["text"], prompt["waitsFor"]).replace('"', "");
    lab.read(thread)["queue"].as_array().unwrap().iter().map(line).collect()
}

fn resume_until(lab: &mut Lab, thread: &str, last: &str) {
    lab.call("queue/resume", of(thread));
    lab.finish(last);
}

#[test]
fn a_correction_after_stop_runs_alone_before_the_held_prompts() {
    let mut lab = repository();
    let thread = lab.thread();
    let running = hold(&mut lab, &thread);
    let held = send(&mut lab, &thread, "echo held >>log", "ahead");
    assert_eq!(queue(&mut lab, &thread), ["echo held >>log null"]);
    lab.call("turn/stop", of(&thread));
    // The stopped turn may not have ended yet.
    let correction = send(&mut lab, &thread, "until [ -e go ]; do sleep 0.02; done; echo first >>log", "ahead");
    assert_eq!(lab.finish(&running), "stopped");
    let second = send(&mut lab, &thread, "echo second >>log", "ahead");
    assert_eq!(queue(&mut lab, &thread), ["echo second >>log null", "echo held >>log resume"]);
    lab.sh("touch go");
    assert_eq!([lab.finish(&correction), lab.finish(&second)], ["completed", "completed"]);
    let read = lab.read(&thread);
    assert_eq!([&read["working"], &read["heldPrompts"]], [&json!(false), &json!(1)]);
    resume_until(&mut lab, &thread, &held);
    assert_eq!(lines(&lab, "log"), "first second held");
}

#[test]
fn a_stop_or_a_restart_holds_what_was_ahead_and_a_prompt_ahead_of_nothing_ends_the_hold() {
    let mut lab = repository();
    let thread = lab.thread();
    lab.call("turn/stop", of(&thread));
    let waiting = send(&mut lab, &thread, "true", "wait");
    for interrupt in
        [|lab: &mut Lab, thread: &str| drop(lab.call("turn/stop", of(thread))), |lab: &mut Lab, _: &str| lab.crash()]
    {
        send(&mut lab, &thread, "sleep 300", "ahead");
        let next = send(&mut lab, &thread, ":", "ahead");
        interrupt(&mut lab, &thread);
        wait_until("the thread to rest", || lab.read(&thread)["working"] == false);
        assert_eq!(queue(&mut lab, &thread), [": resume", "true resume"]);
        lab.call("queue/remove", json!({"threadId": thread, "turnId": next}));
    }
    lab.call("queue/remove", json!({"threadId": thread, "turnId": waiting}));
    send(&mut lab, &thread, "true", "ahead");
    let after = send(&mut lab, &thread, "true", "wait");
    assert_eq!(lab.finish(&after), "completed");
}

#[test]
fn a_failed_turn_holds_the_queue_only_for_a_client_that_asks() {
    let mut lab = repository();
    let (thread, failing) = (lab.thread(), "until rm go 2>/dev/null; do sleep 0.02; done; false");
    let failed = send(&mut lab, &thread, failing, "ahead");
    let next = send(&mut lab, &thread, "true", "ahead");
    lab.sh("touch go");
    assert_eq!((lab.finish(&failed), queue(&mut lab, &thread)), ("failed".into(), vec!["true resume".into()]));
    resume_until(&mut lab, &thread, &next);

    lab.start(&thread, failing);
    let next = lab.start(&thread, "true");
    lab.sh("touch go");
    assert_eq!(lab.finish(&next), "completed");
}

#[test]
fn a_prompt_that_is_being_edited_waits_with_those_behind_it() {
    let mut lab = repository();
    let thread = lab.thread();
    for (ending, extra, log) in [
        ("queue/edit", json!({"text": "echo new >log"}), "new behind"),
        ("queue/pause", json!({"paused": false}), "old behind"),
        ("queue/remove", json!({}), "old behind behind"),
    ] {
        let running = hold(&mut lab, &thread);
        let edited = json!({"threadId": thread, "turnId": lab.start(&thread, "echo old >log")});
        let behind = lab.start(&thread, "echo behind >>log");
        lab.call("queue/pause", with(edited.clone(), json!({"paused": true})));
        release(&mut lab, &thread, &running);
        assert_eq!(queue(&mut lab, &thread), ["echo old >log edit", "echo behind >>log null"]);
        lab.call(ending, with(edited, extra));
        lab.finish(&behind);
        assert_eq!(lines(&lab, "log"), log);
    }
}

#[test]
fn the_report_of_a_stopped_child_stays_behind_a_correction_and_resume_reaches_the_children() {
    let mut lab = repository();
    let parent = lab.thread();
    let child = lab.thread_with(json!({"parentId": parent}));
    let running = lab.start(&child, "echo begun; sleep 300");
    wait_until("the child's output", || lab.turns(&child)[0]["reply"] == "begun\n");
    let held = lab.start(&child, "true");
    lab.call("turn/stop", of(&child));
    lab.finish(&running);
    let correction = send(&mut lab, &parent, "echo now", "ahead");
    lab.finish(&correction);
    assert_eq!(
        (prompts(&mut lab, &parent), each(&lab.read(&parent)["queue"], "waitsFor")),
        (json!(["echo now"]), json!(["resume"]))
    );
    lab.call("queue/resume", of(&parent));
    assert_eq!(lab.read(&child)["heldPrompts"], 1);
    lab.call("queue/resume", json!({"threadId": parent, "tree": true}));
    assert_eq!(lab.finish(&held), "completed");
}

#[test]
fn the_running_turn_keeps_the_access_that_it_began_with() {
    let mut lab = repository();
    let thread = lab.thread_with(json!({"access": "full"}));
    let running = hold(&mut lab, &thread);
    lab.call("thread/configure", json!({"threadId": thread, "access": "ask"}));
    let read = lab.read(&thread);
    assert_eq!([&read["access"], &read["running"]["access"]], ["ask", "full"]);
    release(&mut lab, &thread, &running);
    assert_eq!(lab.read(&thread)["running"], Value::Null);
}

#[test]
fn a_hold_shows_while_the_turn_still_runs() {
    let mut lab = repository();
    let thread = lab.thread();
    let running = hold(&mut lab, &thread);
    send(&mut lab, &thread, "true", "ahead");
    lab.call("queue/hold", of(&thread));
    let last = send(&mut lab, &thread, ":", "wait");
    assert_eq!(queue(&mut lab, &thread), ["true resume", ": resume"]);
    release(&mut lab, &thread, &running);
    resume_until(&mut lab, &thread, &last);
}
