//! A prompt with an id runs once.

use super::*;

#[test]
fn the_same_id_gives_the_same_turn_whatever_has_become_of_it() {
    let mut lab = lab();
    let (thread, other) = (lab.thread(), lab.thread());
    let send = |lab: &mut Lab, thread: &str, id: &str| {
        let params = json!({"threadId": thread, "text": format!("echo {id} >>../runs"), "promptId": id});
        lab.call("turn/start", params)["turnId"].as_str().unwrap().to_owned()
    };
    let find =
        |lab: &mut Lab, id: &str| lab.call("prompt/find", json!({"threadId": thread, "promptId": id}))["turnId"].take();
    assert_eq!(find(&mut lab, "cut"), Value::Null);
    let held = hold(&mut lab, &thread);
    let [cut, removed] = ["cut", "removed"].map(|id| send(&mut lab, &thread, id));
    assert_eq!(send(&mut lab, &thread, "cut"), cut);
    lab.call("queue/remove", json!({"threadId": thread, "turnId": removed}));
    lab.sh("touch go");
    lab.finish(&cut);
    lab.rewind(&thread, &held, "conversation");

    kill_host(&lab, Signal::KILL);
    lab.crash();
    assert_eq!(["cut", "removed"].map(|id| send(&mut lab, &thread, id)), [cut.clone(), removed]);
    assert_eq!(find(&mut lab, "cut"), cut);
    let read = lab.read(&thread);
    assert_eq!(
        (&read["working"], &read["queue"], lab.text("../runs").as_deref()),
        (&json!(false), &json!([]), Some("cut"))
    );

    let elsewhere = send(&mut lab, &other, "cut");
    assert!(elsewhere != cut && lab.finish(&elsewhere) == "completed");
    lab.call("thread/delete", json!({"threadId": thread}));
}

#[test]
fn a_refused_prompt_does_not_use_its_id_up() {
    let mut lab = lab();
    let thread = lab.thread();
    let prompt = |text: &str, id: &str| json!({"threadId": thread, "text": text, "promptId": id});
    for refused in [prompt(" ", "one"), prompt("true", ""), prompt("true", &"x".repeat(201))] {
        assert_eq!(lab.refusal("turn/start", refused).code, "invalidParams");
    }
    let turn = lab.call("turn/start", prompt("true", "one"))["turnId"].take();
    assert_eq!(lab.finish(turn.as_str().unwrap()), "completed");
}
