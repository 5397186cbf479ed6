//! The sandbox, plan reviews, questions, and subagents' approvals.

use respool_test_support::{Rig, call, text};
use serde_json::json;

use super::configure;

respool_test_support::for_each_cli!(
    of Codex:
    edit_keeps_to_the_sandbox_and_asks_to_leave_it,
    a_denial_carries_the_users_words,
    a_plan_is_revised_and_then_carried_out,
    a_question_is_answered_in_the_turn,
    a_subagent_asks_and_the_turn_lasts_until_it_is_done,
    a_review_changes_nothing_unasked,
    rules_that_get_past_a_mode_are_pointed_out,
);

fn edit_keeps_to_the_sandbox_and_asks_to_leave_it(mut rig: Rig) {
    rig.sh("mkdir ../extra");
    let roots = format!("writable_roots = [{:?}], exclude_slash_tmp = true", rig.root.join("extra"));
    configure(&rig, |config| format!("sandbox_workspace_write = {{ {roots} }}\n{config}"));
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, "inside\nRUN touch inside ../extra/granted\nRUN touch ../outside");
    assert_eq!(rig.sh("ls inside ../extra/*; test ! -e ../outside"), "../extra/granted\ninside");
    assert!(rig.items(&thread, "tool").iter().all(|tool| tool["state"] != "interrupted"));

    let leaving =
        json!({"cmd": "touch ../outside", "sandbox_permissions": "require_escalated", "justification": "why"});
    let turn = rig.start(&thread, &format!("leaving\n{}", call("exec_command", leaving)));
    let approval = rig.answer(&thread, true);
    assert_eq!(approval["title"], "Run this command? It may act outside the sandbox. (why)");
    assert_eq!(approval["detail"], "touch ../outside");
    assert_eq!(rig.finish(&turn), "completed");
    assert!(rig.root.join("outside").exists());
    assert!(!rig.sh("cat ~/.codex/config.toml").contains("trust"), "the user's configuration was changed");
}

fn a_denial_carries_the_users_words(mut rig: Rig) {
    let thread = rig.agent_thread("ask");
    let turn = rig.start(&thread, "asking\nRUN touch ran");
    let (id, _) = rig.approval(&thread);
    rig.call("request/answer", json!({"requestId": id, "allow": false, "message": "use make"}));
    assert_eq!(rig.finish(&turn), "completed");
    assert_eq!(rig.model.prompts(), ["asking", "use make"]);
    assert_eq!((rig.sh("ls"), &rig.items(&thread, "tool")[0]["state"]), (String::new(), &json!("failed")));
}

fn a_plan_is_revised_and_then_carried_out(mut rig: Rig) {
    let proposing = |plan: &str| format!("planning\nSAY <proposed_plan>\\n{plan}\\n</proposed_plan>");
    let thread = rig.agent_thread("plan");
    let refused = rig.start(&thread, &proposing("# Refused"));
    rig.answer(&thread, false);
    assert_eq!((rig.finish(&refused), &rig.read(&thread)["access"]), ("completed".into(), &json!("plan")));

    let turn = rig.start(&thread, &proposing("# First"));
    let (id, plan) = rig.approval(&thread);
    assert_eq!((text(&plan["detail"]).trim(), text(&plan["format"])), ("# First", "plan"));
    rig.call("request/answer", json!({"requestId": id, "allow": false, "message": proposing("# Second")}));
    assert_eq!(text(&rig.answer(&thread, true)["detail"]).trim(), "# Second");
    assert_eq!(rig.finish(&turn), "completed");
    assert_eq!(rig.latest(&thread)["reply"], "done: The plan is approved. Carry it out.");
    assert!(rig.model.heard().contains("`workspace-write`"));
    assert_eq!(rig.read(&thread)["access"], "edit");

    rig.turn(&thread, "cut");
    rig.rewind(&thread, &turn, "conversation");
    rig.turn(&thread, "next");
    assert!(rig.model.heard().contains("done: The plan is approved") && !rig.model.heard().contains("done: cut"));
}

fn a_question_is_answered_in_the_turn(mut rig: Rig) {
    let options = json!([{"label": "Red", "description": "warm"}, {"label": "Blue", "description": "cold"}]);
    let questions = json!({"questions": [{"id": "q", "header": "Colour", "question": "Which?", "options": options}]});
    let thread = rig.agent_thread("plan");
    let turn = rig.start(&thread, &format!("asking\n{}", call("request_user_input", questions)));
    let asked = rig.answer_questions(&thread, json!([["typed-answer"]]));
    assert_eq!(asked, json!([{"text": "Which?", "choices": options, "multiple": false, "takesText": true}]));
    assert_eq!(rig.finish(&turn), "completed");
    assert!(rig.model.heard().contains("typed-answer"));
}

fn a_subagent_asks_and_the_turn_lasts_until_it_is_done(mut rig: Rig) {
    let spawning = call("spawn_agent", json!({"message": "child\nRUN touch made"}));
    let thread = rig.agent_thread("ask");
    let turn = rig.start(&thread, &format!("parent\n{spawning}"));
    rig.await_text(&thread, "reply", "done: parent");
    assert_eq!(rig.answer(&thread, true)["title"], "A subagent asks: Run this command?");
    assert_eq!(rig.finish(&turn), "completed");
    assert_eq!((rig.sh("ls"), &rig.latest(&thread)["reply"]), ("made".into(), &json!("done: parent")));

    let stopped = rig.start(&thread, &format!("parent\n{spawning}"));
    rig.approval(&thread);
    rig.stop(&thread, &stopped);
    assert_eq!(rig.items(&thread, "approval")[0]["state"], "withdrawn");
}

fn a_review_changes_nothing_unasked(mut rig: Rig) {
    let thread = rig.agent_thread("ask");
    rig.turn(&thread, "one");
    rig.turn(&thread, "/review look\nRUN touch made");
    assert!(rig.model.heard().contains("Read-only file system"), "{}", rig.model.heard());
    assert_eq!(rig.sh("ls"), "");
}

fn rules_that_get_past_a_mode_are_pointed_out(mut rig: Rig) {
    let thread = rig.agent_thread("plan");
    for (decision, notices) in [("forbidden", 0), ("allow", 1)] {
        let rule = format!(r#"prefix_rule(pattern=["touch"], decision="{decision}")"#);
        rig.write_in_home(".codex/rules/default.rules", &rule);
        rig.quit();
        rig.turn(&thread, "ruled");
        assert_eq!(rig.items(&thread, "notice").len(), notices);
    }
    rig.await_text(&thread, "notice", "default.rules allows even in plan mode");
}
