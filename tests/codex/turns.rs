//! What a turn shows, and what goes with its prompt.

use respool_test_support::{Cli, ENDLESS, Rig, call, text};
use serde_json::json;

use super::configure;

respool_test_support::for_each_cli!(
    of Codex:
    thinking_the_plan_and_diffs_are_shown,
    effort_goes_back_to_the_users_own,
    instructions_and_skills_apply,
    a_steer_that_stop_overtakes_stays_queued,
);

fn thinking_the_plan_and_diffs_are_shown(mut rig: Rig) {
    rig.sh("echo old >moved; echo gone >removed");
    let steps = json!({"plan": [{"step": "a", "status": "completed"}, {"step": "b", "status": "in_progress"}]});
    let patch = "*** Begin Patch\n*** Update File: moved\n*** Move to: there\n@@\n-old\n+new\n*** Delete File: removed\n*** End Patch\n";
    let (planning, patching) = (call("update_plan", steps), call("apply_patch", patch.into()));
    let thread = rig.agent_thread("full");
    rig.turn(&thread, &format!("one\nTHINK mulling it over\n{planning}\n{patching}\nRUN echo oops; exit 3"));

    assert_eq!(rig.items(&thread, "thinking"), [json!({"type": "thinking", "text": "mulling it over"})]);
    assert_eq!(rig.items(&thread, "notice").len(), 0);
    let todos = json!([{"text": "a", "state": "done"}, {"text": "b", "state": "active"}]);
    assert_eq!(rig.read(&thread)["outlook"]["todos"], todos);
    let [edit, command] = &rig.items(&thread, "tool")[..] else { panic!("not two calls") };
    let diff = "--- moved\n+++ there\n@@ -1 +1 @@\n-old\n+new\n--- removed\n+++ /dev/null\n@@ -1 +0,0 @@\n-gone\n";
    assert_eq!([&edit["summary"], &edit["input"]], ["moved, removed", diff]);
    assert_eq!(
        [&command["summary"], &command["output"], &command["state"]],
        ["echo oops; exit 3", "oops\n[exited with status 3]", "failed"]
    );
}

fn effort_goes_back_to_the_users_own(mut rig: Rig) {
    let thread = rig.agent_thread("edit");
    let effort_for = |rig: &mut Rig, effort: Option<&str>| {
        rig.call("thread/configure", json!({"threadId": thread, "effort": effort}));
        rig.turn(&thread, "again");
        rig.model.request()["reasoning"]["effort"].take()
    };
    assert_eq!(effort_for(&mut rig, Some("high")), "high");
    rig.quit();
    assert_eq!(effort_for(&mut rig, None), "medium");
    configure(&rig, |config| format!("model_reasoning_effort = 'low'\n{config}"));
    assert_eq!(effort_for(&mut rig, Some("high")), "high");
    assert_eq!(effort_for(&mut rig, None), "low");
}

fn instructions_and_skills_apply(mut rig: Rig) {
    rig.sh("echo project-words >AGENTS.md");
    rig.write_in_home(".codex/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies up\n---\nskill-words\n");
    let place = rig.place();
    let commands = rig.call("agent/catalog", place)["commands"].take();
    assert!(commands.as_array().unwrap().contains(&json!({"name": "tidy", "description": "Tidies up"})), "{commands}");

    let thread = rig.agent_thread("edit");
    assert_eq!(rig.history(&thread, "/unknown word"), ["/unknown word"]);
    assert!(rig.model.heard().contains("project-words") && !rig.model.heard().contains("skill-words"));
    rig.turn(&thread, "/tidy the desk");
    assert!(rig.model.heard().contains("skill-words"));
    rig.turn(&thread, "/init");
    assert!(rig.model.heard().contains("write an AGENTS.md"));
    rig.turn(&thread, "/compact briefly");
    rig.await_text(&thread, "notice", "takes no instructions");
    rig.await_text(&thread, "notice", "was compacted");
}

fn a_steer_that_stop_overtakes_stays_queued(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "one");
    let turn = rig.start(&thread, &format!("two\nRUN {ENDLESS}"));
    rig.await_file("../started");
    let steered = rig.start(&thread, "steered");
    rig.call("queue/steer", json!({"threadId": thread, "turnId": steered}));
    rig.stop(&thread, &turn);
    assert_eq!(rig.items(&thread, "message").len(), 0);
    rig.call("queue/resume", json!({"threadId": thread}));
    assert_eq!(rig.finish(&steered), "completed");
    assert_eq!(rig.model.prompts(), ["one", "two", "steered"]);
}

#[test]
fn the_default_model_calls_tools_from_javascript_and_asks_as_it_works() {
    let mut rig = crate::rig(Cli::Codex);
    configure(&rig, |config| config.replace("model = \"gpt-5.5\"\n", ""));
    let thread = rig.agent_thread("ask");
    rig.turn(&thread, "first");
    let running = rig.start(&thread, &format!("running\nRUN {ENDLESS}"));
    rig.answer(&thread, true);
    rig.await_file("../started");
    rig.stop(&thread, &running);
    assert_eq!(rig.processes("300"), []);

    let turn = rig.start(&thread, "one\nWRITE written hello");
    assert!(text(&rig.answer(&thread, true)["detail"]).contains("+hello"));
    assert_eq!((rig.finish(&turn), rig.sh("ls")), ("completed".into(), "written".into()));
    assert_eq!(rig.model.request()["model"], "gpt-6.3-astra");

    let asking = call("request_user_input_async", json!({"questions": [{"title": "Which?", "options": ["a", "b"]}]}));
    let turn = rig.start(&thread, &format!("two\n{asking}\nHANG"));
    rig.answer_questions(&thread, json!([["b"]]));
    assert_eq!(rig.finish(&turn), "completed");
    assert!(rig.model.heard().contains(r"> Which?\nb"));
}
