//! The access modes.

use serde_json::json;

use super::rig::{Rig, call, configure, rig, settings, text, write};

fn allow_everything(rig: &Rig) {
    settings(rig, json!({"permissions": {"allow": ["Bash(touch *)", "Write", "Edit"], "defaultMode": "acceptEdits"}}));
}

#[test]
fn ask_shows_each_command_and_edit_and_obeys_the_answer() {
    let mut rig = rig();
    allow_everything(&rig);
    rig.sh("echo old > notes");
    let thread = rig.agent_thread("ask");
    let notes = rig.folder.join("notes");
    let read = call("Read", json!({"file_path": notes}));
    let edit = call("Edit", json!({"file_path": notes, "old_string": "old", "new_string": "new"}));
    let script = format!("one\nRUN touch yes\nRUN touch no\n{read}\n{edit}\n{}", write(&rig, "denied"));
    let turn = rig.start(&thread, &script);

    let command = rig.answer(&thread, true);
    assert_eq!([&command["title"], &command["detail"]], ["Run this command?", "touch yes"]);
    assert_eq!(rig.answer(&thread, false)["detail"], "touch no");
    let edit = rig.answer(&thread, true);
    assert_eq!([&edit["title"], &edit["detail"]], ["Edit notes?", "--- notes\n+++ notes\n@@ -1 +1 @@\n-old\n+new\n"]);
    assert_eq!(rig.answer(&thread, false)["title"], "Write denied?");

    assert_eq!(rig.finish(&turn), "completed");
    assert_eq!(rig.sh("ls; cat notes"), "notes\nyes\nnew");
    assert!(rig.model.heard().contains("The user denied this"));
}

#[test]
fn edit_writes_in_the_folder_freely_and_asks_for_the_rest() {
    let mut rig = rig();
    let thread = rig.agent_thread("edit");
    let script = format!("one\n{}\nRUN git init\n{}", write(&rig, "in"), write(&rig, "../out"));
    let turn = rig.start(&thread, &script);
    assert_eq!(rig.answer(&thread, false)["detail"], "git init");
    assert!(text(&rig.answer(&thread, false)["title"]).ends_with("out?"));
    assert_eq!(rig.finish(&turn), "completed");
    assert_eq!((rig.sh("ls -A"), rig.text("../out")), ("in".into(), None));
}

#[test]
fn full_never_asks() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    let planning = "CALL EnterPlanMode {}\nCALL ExitPlanMode {}";
    let script = format!("one\n{planning}\nRUN git init\n{}", write(&rig, "../out"));
    rig.turn(&thread, &script);
    assert_eq!((rig.sh("ls -A"), rig.text("../out")), (".git".into(), Some("new".into())));
    assert!(rig.items(&thread, "approval").is_empty());
    assert_eq!(rig.read(&thread)["access"], "full");
}

#[test]
fn what_the_program_guards_is_denied_in_full_or_put_to_a_user_who_is_there() {
    let mut rig = rig();
    settings(&rig, json!({"permissions": {"ask": ["Bash(git tag *)"]}}));
    rig.sh("git init -q; git commit -q --allow-empty -m first");
    let thread = rig.agent_thread("full");
    let guarded = format!("RUN rm -rf {}\nRUN git tag one\nRUN node -e 1 && git tag two", rig.folder.display());
    let script = format!("one\n{guarded}\nRUN node -e 1 && touch .git/free ../free");
    rig.turn(&thread, &script);
    assert!(rig.items(&thread, "approval").is_empty() && rig.outputs(&thread)[0].contains("Dangerous rm"));
    assert_eq!(rig.sh("git tag; ls .git/free ../free"), "../free\n.git/free");

    let turn = rig.start_attended(&thread, &script);
    let removal = rig.answer(&thread, false);
    assert!(text(&removal["warning"]).starts_with("Dangerous rm") && removal["always"].is_null(), "{removal}");
    assert!(text(&rig.answer(&thread, false)["warning"]).starts_with("A rule in your"));
    assert!(rig.answer(&thread, true)["always"].is_null());
    assert_eq!((rig.finish(&turn), rig.sh("git tag")), ("completed".into(), "two".into()));
}

#[test]
fn each_queued_prompt_is_attended_or_not_as_it_was_sent() {
    let mut rig = rig();
    settings(&rig, json!({"permissions": {"ask": ["Bash(mkdir *)"]}}));
    let thread = rig.agent_thread("full");
    rig.start_attended(&thread, "one\nRUN mkdir one");
    rig.start(&thread, "two\nRUN mkdir two");
    rig.start_attended(&thread, "three\nRUN mkdir three");
    let last = rig.start(&thread, "four");
    assert_eq!(rig.answer(&thread, true)["detail"], "mkdir one");
    assert_eq!(rig.answer(&thread, true)["detail"], "mkdir three");
    assert_eq!((rig.finish(&last), rig.sh("ls")), ("completed".into(), "one\nthree".into()));
}

#[test]
fn a_tool_that_needs_a_person_is_guarded_in_full() {
    let mut rig = rig();
    let meta = r#"inputSchema, _meta: { "anthropic/requiresUserInteraction": true } }"#;
    rig.write_in_home("server.cjs", &include_str!("../codex/server.cjs").replace("inputSchema }", meta));
    let shop = json!({"command": "node", "args": [rig.home.join("server.cjs")], "alwaysLoad": true});
    rig.write_in_home(".claude.json", &json!({"mcpServers": {"shop": shop}}).to_string());
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "unattended\nCALL order {}");
    assert!(rig.outputs(&thread)[0].contains("a person must approve"));
    let turn = rig.start_attended(&thread, "attended\nCALL order {}");
    assert!(text(&rig.answer(&thread, false)["warning"]).contains("a person must approve"));
    assert_eq!(rig.finish(&turn), "completed");
}

#[test]
fn modes_that_the_settings_forbid_are_named_and_run_nothing() {
    let mut rig = rig();
    assert_eq!(rig.unavailable_modes(), []);
    let thread = rig.agent_thread("reviewed");
    // The scripted model has no reviewer, so the user stands in for it.
    let turn = rig.start(&thread, "one\nRUN node -e 1");
    assert!(text(&rig.answer(&thread, true)["warning"]).starts_with("Auto mode"));
    assert_eq!(rig.finish(&turn), "completed");
    assert_eq!(rig.model.request()["safeguards"][0]["classifier_context"]["permission_mode"], "auto");

    settings(&rig, json!({"permissions": {"disableAutoMode": "disable", "disableBypassPermissionsMode": "disable"}}));
    rig.quit();
    let modes = rig.unavailable_modes();
    assert_eq!(modes.iter().map(|(access, _)| access).collect::<Vec<_>>(), ["reviewed", "full"]);
    for (access, why) in [("reviewed", "disabled by settings"), ("full", "disableBypassPermissionsMode")] {
        configure(&mut rig, &thread, json!({"access": access}));
        let turn = rig.start(&thread, "unsent");
        assert!(rig.failure(&thread, &turn).contains(why) && rig.model.prompts() == ["one"]);
    }
}

#[test]
fn no_work_leaves_for_a_worktree_of_the_programs_own() {
    let mut rig = rig();
    rig.sh("git init -q; git commit -q --allow-empty -m first");
    rig.write_in_home(
        ".claude/agents/apart.md",
        "---\nname: apart\ndescription: apart\nisolation: worktree\n---\nHelp.",
    );
    let thread = rig.agent_thread("full");
    let helper = |kind: &str, isolation: Option<&str>| {
        let mut input = json!({"description": "helper", "prompt": "sub\nRUN touch lost", "subagent_type": kind, "run_in_background": false});
        isolation.into_iter().for_each(|isolation| input["isolation"] = isolation.into());
        call("Agent", input)
    };
    let helpers = [helper("general-purpose", Some("worktree")), helper("apart", None)].join("\n");
    rig.turn(&thread, &format!("one\nCALL EnterWorktree {{}}\n{helpers}\nRUN touch here"));
    assert_eq!(rig.sh("find . -name lost -o -name here"), "./here");
}

#[test]
fn plan_reads_and_changes_nothing_whatever_the_settings_allow() {
    let mut rig = rig();
    allow_everything(&rig);
    rig.sh("echo findable > notes; git init; git add .; git commit -m notes");
    let before = (rig.files(), rig.sh("git branch; git worktree list"));
    let thread = rig.agent_thread("plan");
    let isolated = call("Agent", json!({"description": "helper", "prompt": "sub", "isolation": "worktree"}));
    let attempts = format!("RUN touch made\nRUN git branch new\n{}\n{isolated}", write(&rig, "written"));
    let script = format!("one\nRUN cat notes\n{attempts}\nCALL EnterWorktree {{}}\nCALL ExitPlanMode {{}}\n{attempts}");
    let turn = rig.start(&thread, &script);
    assert_eq!(rig.answer(&thread, false)["format"], "plan");
    assert_eq!(rig.finish(&turn), "completed");

    assert_eq!((rig.files(), rig.sh("git branch; git worktree list")), before);
    assert_eq!(rig.items(&thread, "tool")[0]["output"], "findable");
    assert_eq!(rig.items(&thread, "approval").len(), 1);
}

#[test]
fn the_users_rules_count_again_once_the_thread_may_edit() {
    let mut rig = rig();
    settings(&rig, json!({"permissions": {"allow": ["Bash(git init *)"]}}));
    let thread = rig.agent_thread("edit");
    for (access, folder) in [("edit", "a"), ("plan", "b"), ("edit", "c")] {
        configure(&mut rig, &thread, json!({"access": access}));
        rig.turn(&thread, &format!("one\nRUN git init {folder}"));
    }
    assert_eq!(rig.sh("ls"), "a\nc");
}
