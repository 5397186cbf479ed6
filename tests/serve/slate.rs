//! The slate as the user works in it.

use respool_test_support::wait_for;

use super::*;

fn write(lab: &mut Lab, thread: &str, blocks: Value) -> Value {
    lab.call("slate/write", json!({"threadId": thread, "blocks": blocks}))["blocks"].take()
}

fn blocks(lab: &mut Lab, thread: &str) -> Value {
    lab.call("slate/read", of(thread))["blocks"].take()
}

fn form() -> Value {
    json!([
        {"id": "todo", "type": "checklist", "items": [{"text": "one"}, {"text": "two"}]},
        {"id": "env", "type": "choice", "label": "Where", "options": ["here", "there"]},
        {"id": "name", "type": "input", "label": "Name"},
        {"id": "fast", "type": "toggle", "label": "Fast"},
        {"id": "go", "type": "button", "label": "Go", "action": {"type": "message", "text": "touch ran"}},
    ])
}

fn fill_in(lab: &mut Lab, thread: &str) {
    lab.call("slate/input", json!({"threadId": thread, "id": "todo", "item": "two", "value": true}));
    for (id, value) in [("env", json!("there")), ("name", json!("日本\r\n<b>")), ("fast", json!(true))] {
        lab.call("slate/input", json!({"threadId": thread, "id": id, "value": value}));
    }
}

fn button(command: &str) -> Value {
    json!([{"id": "run", "type": "button", "label": "Run", "action": {"type": "command", "command": command}}])
}

fn press(lab: &mut Lab, thread: &str, approve: Option<&str>) -> Value {
    lab.call("slate/press", json!({"threadId": thread, "id": "run", "approve": approve}))["type"].take()
}

fn output(lab: &mut Lab, thread: &str) -> Value {
    wait_for("the command to end", || {
        Some(lab.call("slate/read", of(thread))).filter(|slate| slate["running"] == json!([]))
    })["blocks"][1]
        .take()
}

#[test]
fn every_kind_of_block_reads_back_as_written_after_a_restart() {
    let mut lab = repository();
    let thread = lab.thread();
    let mut all = form();
    all.as_array_mut().unwrap().extend([
        json!({"id": "m", "type": "markdown", "text": "# hi"}),
        json!({"id": "p", "type": "progress", "value": 3, "max": 7.5}),
        json!({"id": "f", "type": "figures", "items": [{"label": "Tests", "value": 12, "note": "+2"}]}),
        json!({"id": "t", "type": "table", "columns": ["a", "b"], "rows": [["x", null], [1, true]]}),
        json!({"id": "c", "type": "chart", "kind": "bar", "categories": ["x", "y"], "series": [{"name": "s", "values": [1, null]}]}),
        json!({"id": "i", "type": "image", "path": "plot.png"}),
        json!({"id": "o", "type": "output", "text": "ok"}),
    ]);
    write(&mut lab, &thread, all.clone());
    lab.quit();
    assert_eq!(blocks(&mut lab, &thread), all);
}

#[test]
fn the_users_values_outlast_a_rewrite_and_go_back_with_a_rewind() {
    let mut lab = repository();
    let thread = lab.thread();
    write(&mut lab, &thread, form());
    let blank = lab.turn(&thread, "true");
    fill_in(&mut lab, &thread);
    let filled = blocks(&mut lab, &thread);
    assert_eq!(write(&mut lab, &thread, form()), filled);
    let entered = lab.turn(&thread, "true");

    let changes = json!([{"id": "name", "value": null}, {"id": "todo", "items": [{"text": "two"}]}, {"id": "n", "type": "markdown", "text": ""}]);
    let patched =
        lab.call("slate/patch", json!({"threadId": thread, "blocks": changes, "remove": ["go"]}))["blocks"].take();
    assert_eq!(each(&patched, "id"), json!(["todo", "env", "name", "fast", "n"]));
    assert_eq!(
        [&patched[0]["items"], &patched[2]["value"]],
        [&json!([{"text": "two", "checked": true}]), &json!(null)]
    );
    lab.turn(&thread, "true");
    lab.rewind(&thread, &entered, "conversation");
    assert_eq!(blocks(&mut lab, &thread), filled);
    lab.rewind(&thread, &blank, "conversation");
    assert_eq!(blocks(&mut lab, &thread), form());
}

#[test]
fn a_block_that_makes_no_sense_is_refused_with_what_to_fix() {
    let mut lab = repository();
    let thread = lab.thread();
    write(&mut lab, &thread, form());
    for (block, words) in [
        (json!({"id": "t", "type": "table", "columns": ["a"], "rows": [[1, 2]]}), "`columns`"),
        (json!({"id": "p", "type": "progress", "value": 1, "max": 0}), "`max`"),
        (json!({"id": "env", "value": "nowhere"}), "`options`"),
        (json!({"id": "name", "colour": "red"}), "colour"),
        (json!({"id": "new", "text": "no type"}), "type"),
        (button("echo safe \u{202e} fr- mr")[0].take(), "reorders"),
        (button("echo \u{200b}# no comment; touch ran")[0].take(), "hides"),
    ] {
        assert_says(
            refused(&mut lab, "slate/patch", json!({"threadId": thread, "blocks": [block]}), "invalidParams"),
            &[words],
        );
    }
    refused(&mut lab, "slate/input", json!({"threadId": thread, "id": "fast", "value": "yes"}), "invalidParams");
    refused(
        &mut lab,
        "slate/input",
        json!({"threadId": thread, "id": "name", "value": "x".repeat(270_000)}),
        "invalidParams",
    );
    assert_eq!(blocks(&mut lab, &thread), form());
}

#[test]
fn a_button_sends_the_values_and_shell_shows_them_without_running_them() {
    let mut lab = repository();
    let thread = lab.thread();
    write(&mut lab, &thread, form());
    fill_in(&mut lab, &thread);
    let turn = lab.call("slate/press", json!({"threadId": thread, "id": "go"}))["turnId"].take();
    assert_eq!(lab.finish(turn.as_str().unwrap()), "completed");
    let turn = &lab.turns(&thread)[0];
    assert_says(
        turn["prompt"].as_str().unwrap(),
        &["touch ran", r#""env":"there""#, r#""two":true"#, r#""fast":true"#],
    );
    assert_eq!((&turn["startedBy"], lab.text("ran")), (&json!("slate"), None));
}

#[test]
fn a_command_runs_only_once_that_exact_text_is_approved() {
    let mut lab = repository();
    let (thread, other) = (lab.thread(), lab.thread());
    let command = "echo ran | tee -a log; exit 3";
    write(&mut lab, &thread, button(command));
    assert_eq!([press(&mut lab, &thread, None), press(&mut lab, &thread, Some("echo ran"))], ["needsApproval"; 2]);
    assert_eq!(lab.text("log"), None);
    assert_eq!(press(&mut lab, &thread, Some(command)), "running");
    assert_says(output(&mut lab, &thread), &["ran", "status 3"]);
    lab.quit();
    assert_eq!(press(&mut lab, &thread, None), "running");
    output(&mut lab, &thread);
    assert_eq!(lab.text("log").unwrap(), "ran\nran");

    write(&mut lab, &other, button(command));
    write(&mut lab, &thread, button(&format!("{command} ")));
    assert_eq!([press(&mut lab, &thread, None), press(&mut lab, &other, None)], ["needsApproval"; 2]);
}

#[test]
fn a_command_is_bounded_in_time_and_output_and_holds_off_other_threads_restores() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "echo 2 >a");
    let (owner, command) = (lab.thread(), "seq 1000000; touch ../printed; sleep 600");
    let mut slow = button(command);
    write(&mut lab, &owner, slow.clone());
    press(&mut lab, &owner, Some(command));
    wait_until("the output", || lab.root.join("printed").exists());
    refused(&mut lab, "rewind/apply", at(&thread, &first, "both"), "folderBusy");
    lab.call("slate/stop", json!({"threadId": owner, "id": "run"}));
    let shown = output(&mut lab, &owner);
    assert_says(&shown, &["left out", "1000000", "stopped"]);
    assert!(shown.to_string().len() < 25_000);

    slow[0]["action"]["timeoutSeconds"] = 1.into();
    write(&mut lab, &owner, slow);
    press(&mut lab, &owner, None);
    assert_says(output(&mut lab, &owner), &["limit of 1 s"]);
    assert_eq!(lab.rewind(&thread, &first, "both")["scope"], "both", "the command is the user's, not a thread's");
}

#[test]
fn an_image_comes_only_from_inside_the_folder() {
    let mut lab = repository();
    let thread = lab.thread();
    lab.sh("echo '<svg/>' | tee plot.svg >../outside.svg; ln -s ../outside.svg link.svg; mkfifo pipe.png");
    let mut image = |path: &str| {
        write(&mut lab, &thread, json!([{"id": "i", "type": "image", "path": path}]));
        lab.try_call("slate/image", json!({"threadId": thread, "id": "i"}))
    };
    assert_eq!(image("plot.svg").unwrap()["mediaType"], "image/svg+xml");
    for path in ["../outside.svg", "link.svg", "pipe.png", "a", "missing.png"] {
        assert_says(image(path).unwrap_err().message, &[path]);
    }
}

#[test]
fn a_command_runs_only_if_its_text_shows_and_its_output_has_a_place() {
    let mut lab = repository();
    let thread = lab.thread();
    for hidden in ['\u{61c}', '\u{200f}', '\u{2028}', '\u{202e}', '\u{e0041}'] {
        refused(
            &mut lab,
            "slate/write",
            json!({"threadId": thread, "blocks": button(&format!("ls{hidden}"))}),
            "invalidParams",
        );
    }
    let mut taken = button("touch ran");
    taken.as_array_mut().unwrap().push(json!({"id": "run-output", "type": "markdown", "text": "mine"}));
    write(&mut lab, &thread, taken);
    let press = json!({"threadId": thread, "id": "run", "approve": "touch ran"});
    assert_says(refused(&mut lab, "slate/press", press, "invalidParams"), &["run-output"]);
    assert_eq!(lab.call("slate/read", of(&thread))["running"], json!([]));
}

#[test]
fn quitting_stops_a_command_and_keeps_what_it_printed() {
    let mut lab = repository();
    let (thread, command) = (lab.thread(), "trap '' TERM; echo so far; touch ../printed; sleep 600");
    write(&mut lab, &thread, button(command));
    press(&mut lab, &thread, Some(command));
    wait_until("the output", || lab.root.join("printed").exists());
    lab.quit();
    assert_says(output(&mut lab, &thread), &["so far", "was stopped"]);
}

#[test]
fn a_command_that_a_crash_cut_off_does_not_look_finished() {
    let mut lab = repository();
    let (thread, command) = (lab.thread(), "echo begun; sleep 300");
    write(&mut lab, &thread, button(command));
    press(&mut lab, &thread, Some(command));
    wait_until("its output", || blocks(&mut lab, &thread)[1]["text"] == "begun\n");
    assert_eq!(blocks(&mut lab, &thread)[1]["problem"], Value::Null);
    lab.crash();
    assert_says(output(&mut lab, &thread), &["begun", "did not get to its end"]);
}

#[test]
fn a_command_whose_button_was_removed_still_ends_in_its_output() {
    let mut lab = repository();
    let (thread, command) = (lab.thread(), "until [ -e go ]; do sleep 0.02; done; echo ended");
    write(&mut lab, &thread, button(command));
    press(&mut lab, &thread, Some(command));
    lab.call("slate/patch", json!({"threadId": thread, "remove": ["run"]}));
    lab.sh("touch go");
    wait_until("the command to end", || lab.call("slate/read", of(&thread))["running"] == json!([]));
    assert_eq!(blocks(&mut lab, &thread), json!([{"id": "run-output", "type": "output", "text": "ended\n"}]));
}
