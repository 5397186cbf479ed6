//! The four access modes, approvals, questions and plans.

use std::fs;

use serde_json::json;

use crate::rig::{Rig, call, text};

fn write(rig: &Rig, file: &str) -> String {
    call("Write", json!({"file_path": rig.folder.join(file), "content": "new\n"}))
}

fn allow_everything(rig: &Rig) {
    crate::rig::settings(
        &rig,
        json!({"permissions": {"allow": ["Bash(touch *)", "Write", "Edit"], "defaultMode": "acceptEdits"}}),
    );
}

#[test]
fn ask_shows_each_command_and_edit_and_obeys_the_answer() {
    let mut rig = crate::rig::rig();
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
    assert_eq!([&edit["title"], &edit["detail"]], ["Edit notes?", &format!("{}\n- old\n+ new\n", notes.display())]);
    assert_eq!(rig.answer(&thread, false)["title"], "Write denied?");

    assert_eq!(rig.finish(&turn), "completed");
    assert_eq!(rig.sh("ls; cat notes"), "notes\nyes\nnew");
    assert!(rig.model.heard().contains("The user denied this"));
}

#[test]
fn edit_writes_in_the_folder_freely_and_asks_for_the_rest() {
    let mut rig = crate::rig::rig();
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
    let mut rig = crate::rig::rig();
    crate::rig::settings(&rig, json!({"permissions": {"ask": ["Bash"]}}));
    let thread = rig.agent_thread("full");
    let planning = "CALL EnterPlanMode {}\nCALL ExitPlanMode {}";
    let script = format!("one\n{planning}\nRUN git init\n{}", write(&rig, "../out"));
    rig.turn(&thread, &script);
    assert_eq!((rig.sh("ls -A"), rig.text("../out")), (".git".into(), Some("new".into())));
    assert!(rig.items(&thread, "approval").is_empty());
}

#[test]
fn plan_reads_and_changes_nothing_whatever_the_settings_allow() {
    let mut rig = crate::rig::rig();
    allow_everything(&rig);
    rig.sh("echo findable > notes; git init; git add .; git commit -m notes");
    let before = (rig.files(), rig.sh("git branch; git worktree list"));
    let thread = rig.agent_thread("plan");
    let isolated = call("Agent", json!({"description": "helper", "prompt": "sub", "isolation": "worktree"}));
    let attempts = format!("RUN touch made\nRUN git branch new\n{}\n{isolated}", write(&rig, "written"));
    let script = format!("one\nRUN cat notes\n{attempts}\nCALL EnterWorktree {{}}\nCALL ExitPlanMode {{}}\n{attempts}");
    rig.turn(&thread, &script);

    assert_eq!((rig.files(), rig.sh("git branch; git worktree list")), before);
    assert_eq!(rig.items(&thread, "tool")[0]["output"], "findable");
    assert!(rig.items(&thread, "approval").is_empty());
}

#[test]
fn plan_shows_the_plan_that_the_model_drafted() {
    let mut rig = crate::rig::rig();
    let thread = rig.agent_thread("plan");
    rig.turn(&thread, "one");
    let (heard, plans) = (rig.model.heard(), rig.home.join(".claude/plans"));
    let file = heard[heard.find(plans.to_str().unwrap()).unwrap()..].split(' ').next().unwrap();
    let draft = call("Write", json!({"file_path": file, "content": "# The plan"}));
    rig.turn(&thread, &format!("two\n{draft}\nCALL ExitPlanMode {{}}"));

    assert_eq!(fs::read_to_string(file).unwrap(), "# The plan");
    assert_eq!(rig.items(&thread, "reply")[0]["text"], "# The plan");
    rig.await_text(&thread, "notice", "This thread only plans");
}

#[test]
fn a_plan_in_a_thread_that_may_edit_is_approved_first() {
    let mut rig = crate::rig::rig();
    let thread = rig.agent_thread("edit");
    let script = format!("one\nCALL EnterPlanMode {{}}\nCALL ExitPlanMode {{}}\n{}", write(&rig, "a"));
    let turn = rig.start(&thread, &script);
    assert_eq!(rig.answer(&thread, true)["title"], "Go ahead with this plan?");
    assert_eq!(rig.finish(&turn), "completed");
    assert_eq!(rig.text("a").as_deref(), Some("new"));
}

#[test]
fn a_question_is_shown_for_the_next_message_to_answer() {
    let mut rig = crate::rig::rig();
    let thread = rig.agent_thread("full");
    let options = json!([{"label": "Red", "description": "warm"}, {"label": "Blue", "description": "cool"}]);
    let question = json!({"question": "Which colour?", "header": "Colour", "multiSelect": false, "options": options});
    rig.turn(&thread, &format!("one\n{}", call("AskUserQuestion", json!({"questions": [question]}))));

    assert_eq!(rig.items(&thread, "reply")[0]["text"], "**Which colour?**\n\n- Red: warm\n- Blue: cool");
    assert!(rig.items(&thread, "approval").is_empty() && rig.items(&thread, "tool").is_empty());
    assert!(rig.model.heard().contains("will answer in their next message"));
}
