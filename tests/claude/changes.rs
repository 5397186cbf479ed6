//! What changes under the user: the model, the mode, and the limits of their plan.

use std::time::SystemTime;

use respool_test_support::wait_until;
use serde_json::{Value, json};

use super::rig::{Rig, UNTIL_GO, configure, rig, settings, subagent, text, write};

#[test]
fn a_fallback_is_told_and_the_thread_names_the_model_that_goes_on() {
    let mut rig = rig();
    settings(&rig, json!({"fallbackModel": ["sonnet"]}));
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, "one\nON opus FAIL 529");
    assert!(rig.notices(&thread).contains("in this turn") && text(&rig.model.request()["model"]).contains("sonnet"));
    rig.turn(&thread, "two");
    assert!(text(&rig.model.request()["model"]).contains("opus") && rig.read(&thread)["model"].is_null());

    configure(&mut rig, &thread, json!({"model": "fable"}));
    rig.turn(&thread, "three\nON fable SAY refused-words\nON fable END refusal");
    let (model, notices) = (rig.model.request()["model"].take(), rig.notices(&thread));
    assert!(notices.contains("from here on") && notices.contains("withdrew"), "{notices}");
    let shown = rig.latest(&thread)["items"].to_string().matches("refused-words").count();
    assert_eq!(shown, rig.model.heard().matches("\"refused-words").count());
    assert!(rig.read(&thread)["model"] == model && !text(&model).contains("fable"));
    rig.quit();
    rig.turn(&thread, "four");
    assert_eq!(rig.model.request()["model"], model);
}

#[test]
fn plan_mode_that_the_model_enters_is_the_threads_until_a_plan_is_approved() {
    let mut rig = rig();
    settings(&rig, json!({"permissions": {"allow": ["Bash(touch *)"]}}));
    let thread = rig.agent_thread("ask");
    let one = rig.turn(&thread, "one\nCALL EnterPlanMode {}\nRUN touch early");
    assert_eq!(rig.read(&thread)["access"], "plan");
    rig.quit();
    let fork = rig.call("thread/fork", json!({"threadId": thread, "turnId": one}));
    for thread in [&thread, fork["id"].as_str().unwrap()] {
        let turn = rig.start(thread, "two\nCALL ExitPlanMode {}");
        rig.answer(thread, true);
        assert_eq!((rig.finish(&turn), &rig.read(thread)["access"]), ("completed".into(), &json!("ask")));
    }

    configure(&mut rig, &thread, json!({"access": "edit"}));
    rig.turn(&thread, "three\nCALL EnterPlanMode {}\nRUN touch planned");
    configure(&mut rig, &thread, json!({"access": "edit"}));
    let writing = format!("four\n{}", write(&rig, "made"));
    rig.turn(&thread, &writing);
    assert_eq!(rig.sh("ls"), "made");
}

#[test]
fn a_limit_is_told_as_it_nears_is_paid_past_and_refuses() {
    let mut rig = rig();
    rig.env.remove("ANTHROPIC_API_KEY");
    rig.set("CLAUDE_CODE_OAUTH_TOKEN", "made-up");
    let reset = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() + 3600;
    let script = |status: &str, used: f64, overage: &str| {
        let headers = format!(
            "status {status},reset {reset},representative-claim five_hour,5h-utilization {used},5h-reset {reset},overage-status {overage}"
        );
        headers
            .split(',')
            .fold("one".to_owned(), |script, header| format!("{script}\nHEADER anthropic-ratelimit-unified-{header}"))
    };
    let thread = rig.agent_thread("edit");
    for expected in ["Claude Code has used 97% of its 5-hour limit.", ""] {
        rig.turn(&thread, &script("allowed_warning", 0.97, "allowed"));
        assert_eq!(rig.notices(&thread), expected);
    }
    rig.turn(&thread, &script("rejected", 1.0, "allowed"));
    assert!(rig.notices(&thread).contains("paid for on top of your plan"));
    rig.turn(&thread, &script("rejected", 1.0, "allowed"));
    assert_eq!(rig.call("agent/limits", json!({}))["limits"][0]["state"], "overage");
    let refused = rig.start(&thread, &(script("rejected", 1.0, "rejected") + "\nFAIL 429"));
    rig.failure(&thread, &refused);
    rig.quit();
    assert_eq!(rig.latest(&thread)["failedOnLimit"], true);
    let limit = rig.call("agent/limits", json!({}))["limits"][0].take();
    assert_eq!(
        [&limit["name"], &limit["state"], &limit["resetsAt"]],
        [&json!("5-hour"), &json!("reached"), &json!(reset * 1000)]
    );

    rig.quit();
    rig.env.remove("CLAUDE_CODE_OAUTH_TOKEN");
    rig.set("ANTHROPIC_API_KEY", "made-up");
    rig.turn(&thread, "with a key");
    assert_eq!(rig.call("agent/limits", json!({}))["limits"], json!([]));
}

/// The lines on the subagent that an item of a turn started.
fn progress(rig: &mut Rig, thread: &str, turn: usize, item: usize) -> Vec<String> {
    let lines = rig.turns(thread)[turn]["items"][item]["content"]["progress"].take();
    lines.as_array().into_iter().flatten().map(text).map(String::from).collect()
}

#[test]
fn notes_on_progress_are_marked_and_a_subagent_is_followed_past_its_turn() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    rig.turn(
        &thread,
        &format!("one\nTHINK looking first\n{}", subagent(&format!("sub\nRUN {UNTIL_GO}\nRUN echo last"))),
    );
    assert_eq!(rig.model.request()["thinking"]["display"], "updates");
    assert_eq!(rig.items(&thread, "thinking")[0]["isNote"], true);
    rig.sh("touch ../go");
    wait_until("the subagent to finish", || {
        progress(&mut rig, &thread, 0, 1).join("\n").ends_with("echo last\nFinished")
    });
}

#[test]
fn tokens_count_while_a_turn_runs_and_a_subagent_that_is_stopped_says_so() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    let turn = rig.start(&thread, &format!("one\nRUN {UNTIL_GO}"));
    wait_until("the first tokens", || rig.read(&thread)["usage"]["inputTokens"].as_u64() > Some(0));
    rig.stop(&thread, &turn);

    rig.turn(&thread, &format!("two\n{}", subagent(&format!("sub\nRUN {UNTIL_GO}"))));
    wait_until("the subagent's command", || progress(&mut rig, &thread, 1, 0).concat().contains("Running"));
    rig.call("turn/stop", json!({"threadId": thread}));
    wait_until("the subagent to stop", || progress(&mut rig, &thread, 1, 0).ends_with(&["Stopped".into()]));
}

#[test]
fn no_line_on_a_subagent_is_lost_while_its_turn_ends() {
    let mut rig = rig();
    // The program's own lines come too seldom to fall between the agent's last word and the saving of the turn.
    let chatter = r#"{
        steps() { for step in $(seq "$@"); do
            printf '%s\n' "$started" | sed "s/task_started/task_progress/; s/helper/step $step/"
        done; }
        while IFS= read -r line; do
            case $line in
            *'"task_started"'*'"local_agent"'*) started=$line ;;
            *'"type":"result"'*) line=$(steps 1 30; printf '%s\n' "$line"; steps 31 60) ;;
            esac
            printf '%s\n' "$line"
        done
    }; exit"#;
    rig.wrap_program(&rig.bin, &format!("'{}' \"$@\" | {chatter}", rig.cli.program().display()));
    let thread = rig.agent_thread("full");
    let turn = rig.turn(&thread, &format!("one\n{}", subagent(&format!("sub\nRUN {UNTIL_GO}"))));
    let steps = |item: &Value| -> Vec<String> {
        let lines = item["content"]["progress"].as_array().into_iter().flatten().map(text);
        lines.filter(|line| line.starts_with("step ")).map(String::from).collect()
    };
    let all: Vec<_> = (1..=60).map(|step| format!("step {step}")).collect();
    let mut told = rig.notification("turn/updated", |told| steps(&told["items"][0]).last() == all.last());
    assert_eq!((steps(&told["items"][0]), told["turnId"].take()), (all.clone(), json!(turn)));
    assert_eq!(steps(&rig.latest(&thread)["items"][0]), all);
}

#[test]
fn a_subagent_whose_program_dies_in_its_turn_says_that_it_stopped() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    let turn = rig.start(&thread, &format!("one\n{}\nRUN kill -9 $PPID", subagent(&format!("sub\nRUN {UNTIL_GO}"))));
    rig.failure(&thread, &turn);
    wait_until("the subagent to stop", || progress(&mut rig, &thread, 0, 0).ends_with(&["Stopped".into()]));
}

#[test]
fn quitting_marks_the_subagents_that_it_stops_and_no_others() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    rig.turn(&thread, &format!("one\n{}", subagent(&format!("sub\nRUN {UNTIL_GO}"))));
    wait_until("the subagent's command", || progress(&mut rig, &thread, 0, 0).concat().contains("Running"));
    rig.call("turn/stop", json!({"threadId": thread}));
    rig.turn(&thread, &format!("two\n{}", subagent(&format!("sub\nRUN {UNTIL_GO}"))));
    wait_until("the subagent's command", || progress(&mut rig, &thread, 1, 0).concat().contains("Running"));
    rig.quit();
    for turn in [0, 1] {
        assert_eq!(progress(&mut rig, &thread, turn, 0)[2..], ["Stopped"]);
    }
}

#[test]
fn a_chore_of_the_programs_own_is_no_background_work() {
    let mut rig = rig();
    let task = |id: &str, ambient: bool| json!({"task_id": id, "description": id, "ambient": ambient});
    // No scripted turn makes the program start one.
    let line = json!({"type": "system", "subtype": "background_tasks_changed", "tasks": [task("watcher", true), task("job", false)]});
    rig.wrap_program(&rig.bin, &format!("echo '{line}'"));
    let thread = rig.agent_thread("edit");
    let [one, _] = ["one", "two"].map(|prompt| rig.turn(&thread, prompt));
    assert_eq!(rig.call("rewind/preview", json!({"threadId": thread, "turnId": one}))["ends"], json!(["job"]));
}
