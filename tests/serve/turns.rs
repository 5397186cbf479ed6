use super::*;

#[test]
fn a_shell_turns_output_is_its_reply_and_a_non_zero_exit_fails_it() {
    let mut lab = repository();
    let thread = lab.thread();
    lab.turn(&thread, "cat a; echo '<b>日本語</b>' >&2");
    lab.turn(&thread, "true");
    let failing = lab.start(&thread, "echo so far; exit 7");
    assert_eq!(lab.finish(&failing), "failed");
    lab.quit();

    let read = lab.read(&thread);
    assert_eq!(each(&read["turns"], "reply"), json!(["1\n<b>日本語</b>\n", "", "so far\n"]));
    assert_eq!(each(&read["turns"], "status"), json!(["completed", "completed", "failed"]));
    assert_eq!(each(&read["turns"], "hasCheckpoint"), json!([true, true, true]));
    assert_says(&read["turns"][2]["error"], &["7"]);
    assert_eq!((&read["working"], &read["status"]), (&json!(false), &json!("failed")));
}

#[test]
fn output_streams_while_the_turn_runs() {
    let mut lab = repository();
    let thread = lab.thread();
    let turn = lab.start(&thread, "echo early; sleep 600");
    lab.notification("turn/updated", |update| {
        update["turnId"] == turn && update["items"][0]["content"]["text"] == "early\n"
    });
    let read = lab.read(&thread);
    assert_eq!((&read["working"], &read["turns"][0]["status"]), (&json!(true), &json!("running")));
    assert_eq!(read["turns"][0]["reply"], "early\n");
}

#[test]
fn prompts_sent_meanwhile_run_in_order() {
    let mut lab = repository();
    let thread = lab.thread();
    let sent: Vec<u64> = (0..8)
        .map(|number| {
            lab.serve().send("turn/start", json!({"threadId": thread, "text": format!("printf {number} >>order")}))
        })
        .collect();
    for call in sent {
        let turn = lab.serve().answer(call).unwrap()["turnId"].take();
        assert_eq!(lab.finish(turn.as_str().unwrap()), "completed");
    }
    assert_eq!(lab.text("order").unwrap(), "01234567");
}

#[test]
fn stop_a_rewind_and_a_restart_all_hold_the_queue_until_it_is_resumed() {
    let mut lab = repository();
    let thread = lab.thread();
    let first = lab.turn(&thread, "true");
    let held = hold(&mut lab, &thread);
    let (unwanted, wanted) = (lab.start(&thread, "touch unwanted"), lab.start(&thread, "touch wanted"));
    lab.call("turn/stop", of(&thread));
    assert_eq!(lab.finish(&held), "stopped");
    lab.rewind(&thread, &first, "both");
    lab.quit();

    let read = lab.read(&thread);
    assert_eq!(
        (&read["working"], each(&read["queue"], "text")),
        (&json!(false), json!(["touch unwanted", "touch wanted"]))
    );
    lab.call("queue/remove", json!({"threadId": thread, "turnId": unwanted}));
    lab.call("queue/resume", of(&thread));
    assert_eq!(lab.finish(&wanted), "completed");
    assert_eq!((lab.text("wanted").is_some(), lab.text("unwanted").is_some()), (true, false));
}

#[test]
fn shell_runs_nothing_but_the_prompt() {
    let mut lab = repository();
    lab.sh("mkdir '$(touch ran)'");
    let folder = lab.folder.join("$(touch ran)");
    let thread = lab.thread_with(json!({"folder": folder, "title": "'; touch ran; DROP TABLE turns; --"}));
    write_slate(&mut lab, &thread, "touch ran");
    let first = lab.turn(&thread, "echo touch ran");
    lab.turn(&thread, "touch '`touch ran`'");
    lab.rewind(&thread, &first, "both");
    lab.undo(&thread);
    lab.turn(&thread, "true");
    assert_eq!(lab.sh("find .. -name ran"), "");
    assert_eq!(lab.turns(&thread)[1]["reply"], "");
}

#[test]
fn threads_are_named_listed_paged_and_deleted() {
    let mut lab = repository();
    let (parent, files) = (lab.thread(), lab.files());
    let middle = lab.thread_with(json!({"parentId": parent, "title": "Given"}));
    let child = lab.thread_with(json!({"parentId": middle}));
    lab.turn(&middle, "true");
    let turns: Vec<String> = (1..=3).map(|number| lab.turn(&parent, &format!("\n  echo {number}\ntrue"))).collect();
    lab.call("thread/rename", json!({"threadId": child, "title": " Renamed "}));
    lab.quit();
    assert_eq!(each(&lab.call("thread/list", json!({}))["threads"], "title"), json!(["Renamed", "Given", "echo 1"]));

    let page = lab.call("thread/read", json!({"threadId": parent, "limit": 1, "beforeTurnId": turns[2]}));
    assert_eq!((each(&page["turns"], "reply"), &page["hasOlderTurns"]), (json!(["2\n"]), &json!(true)));

    let turn = hold(&mut lab, &middle);
    refused(&mut lab, "thread/delete", of(&middle), "threadWorking");
    release(&mut lab, &middle, &turn);
    write_slate(&mut lab, &middle, "goes too");
    lab.call("thread/delete", of(&middle));
    assert_eq!(lab.refusal("thread/read", of(&middle)).code, "notFound");
    assert_eq!(lab.read(&child)["parentId"], parent);
    assert_eq!(lab.files(), files);
}

#[test]
fn the_sample_runs_the_scripts_that_it_shows_and_can_be_rewound() {
    let mut lab = empty_lab();
    let shown = lab.call("sample/read", json!({}))["prompts"].take();
    let sample = lab.call("sample/create", json!({}));
    let (thread, folder) = (sample["id"].as_str().unwrap(), std::path::Path::new(sample["folder"].as_str().unwrap()));
    assert!(folder.starts_with(&lab.home) && !folder.starts_with(&lab.data));
    wait_until("the sample's turns", || lab.read(thread)["working"] == false);
    let turns = lab.read(thread)["turns"].take();
    assert_eq!(
        (each(&turns, "prompt"), each(&turns, "status")),
        (shown, json!(["completed", "completed", "completed"]))
    );

    let recipes = || fs::read_dir(folder.join("recipes")).unwrap().count();
    assert_eq!(recipes(), 0);
    lab.rewind(thread, turns[1]["id"].as_str().unwrap(), "both");
    assert_eq!(recipes(), 4);
    assert_ne!(lab.call("sample/create", json!({}))["folder"], sample["folder"]);
    assert_eq!(recipes(), 4);
}

#[test]
fn output_keeps_its_colours_beside_the_text_and_a_redrawn_line_its_last_frame() {
    let mut lab = repository();
    let thread = lab.thread();
    let turn = lab.start(
        &thread,
        r"printf '\e[31mred\e[0m\n10%%'; until [ -e go ]; do sleep 0.02; done; printf '\r50%%\r100%%\n'",
    );
    wait_until("the first frame", || lab.turns(&thread)[0]["reply"] == "red\n10%");
    lab.sh("touch go");
    lab.finish(&turn);
    let turn = lab.turns(&thread).remove(0);
    assert_eq!(
        [&turn["reply"], &turn["items"][0]["content"]["styled"]],
        ["red\n100%\n", "\x1b[31mred\x1b[0m\n\x1b[0m100%\n"]
    );
}
