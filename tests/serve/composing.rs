//! What goes into a prompt, and the settings of agents, as far as no model is needed.

use respool_test_support::PNG;

use super::*;

#[test]
fn a_queued_prompt_can_be_edited_across_a_restart_and_shell_takes_no_steering() {
    let mut lab = repository();
    let thread = lab.thread();
    let held = hold(&mut lab, &thread);
    let queued = lab.start(&thread, "touch draft");
    let place = json!({"threadId": thread, "turnId": queued});
    assert_says(refused(&mut lab, "queue/steer", place, "invalidParams"), &["stays queued"]);
    lab.call("turn/stop", of(&thread));
    lab.finish(&held);
    lab.quit();

    let edit = |text: &str| json!({"threadId": thread, "turnId": queued, "text": text});
    refused(&mut lab, "queue/edit", edit(" \n"), "invalidParams");
    lab.call("queue/edit", edit("touch final"));
    lab.call("queue/resume", of(&thread));
    lab.finish(&queued);
    assert_eq!(lab.sh("ls"), "a\nb\nfinal");
    refused(&mut lab, "queue/edit", edit("too late"), "notFound");
}

#[test]
fn file_names_complete_without_ignored_ones() {
    let mut lab = repository();
    lab.sh("mkdir -p src/deep out; touch src/main.rs src/deep/domain.rs 'src/日本 語.md' out/main.rs; echo out >.gitignore");
    let thread = lab.thread();
    let search = |lab: &mut Lab, query: &str, refresh: bool| {
        lab.call("files/search", json!({"threadId": thread, "query": query, "refresh": refresh}))["paths"].take()
    };
    assert_eq!(search(&mut lab, "MAIN", false), json!(["src/main.rs", "src/deep/domain.rs"]));
    assert_eq!(search(&mut lab, "日語", false), json!(["src/日本 語.md"]));
    lab.sh("touch newcomer");
    assert_eq!(search(&mut lab, "newc", true), json!(["newcomer"]));
}

#[test]
fn an_agents_command_is_checked_kept_and_cleared() {
    let mut lab = repository();
    lab.sh("mkdir '../my tools'; ln -s /bin/true '../my tools/codex'");
    let (program, configure) =
        (lab.root.join("my tools/codex"), |agent: &str, command: Value| json!({"agent": agent, "command": command}));
    lab.call("agent/configure", configure("codex", json!(program)));
    lab.quit();
    let agents = lab.call("agent/list", json!({}))["agents"].take();
    assert_eq!(
        (&agents[1]["agent"], &agents[1]["path"], &agents[1]["problem"]),
        (&json!("codex"), &json!(program), &json!(null))
    );

    assert_says(
        &lab.call("agent/configure", configure("codex", json!("/no/such")))["problem"],
        &["/no/such", "Settings"],
    );
    let refusal = lab.refusal("thread/create", json!({"folder": lab.folder.clone(), "agent": "codex"}));
    assert_eq!(refusal.code, "agentUnavailable");
    assert_eq!(lab.call("agent/configure", configure("codex", json!(null)))["command"], json!(null));
    for (agent, command) in [("acp", "agent 'unclosed"), ("codex", "bin/codex"), ("shell", "/bin/zsh")] {
        assert_eq!(lab.refusal("agent/configure", configure(agent, json!(command))).code, "invalidParams", "{command}");
    }
}

#[test]
fn images_and_models_that_cannot_be_passed_on_are_refused() {
    let mut lab = repository();
    lab.call("agent/configure", json!({"agent": "claude", "command": "/bin/false"}));
    let (shell, thread) = (lab.thread(), lab.thread_with(json!({"agent": "claude"})));
    let prompt = |thread: &str, images: Vec<&str>| json!({"threadId": thread, "text": "", "images": images.iter().map(|data| json!({"data": data})).collect::<Vec<_>>()});
    let huge = format!("{}{}", &PNG[..64], "A".repeat(14_000_000));
    for (params, words) in [
        (prompt(&shell, vec![PNG]), "Shell takes no images"),
        (prompt(&thread, vec![PNG, "not base64"]), "image 2 is not in base64"),
        (prompt(&thread, vec!["PHN2Zz48L3N2Zz4="]), "is not a PNG"),
        (prompt(&thread, vec![&huge]), "over 10 MB"),
        (prompt(&thread, vec![PNG; 21]), "20 images"),
    ] {
        assert_says(refused(&mut lab, "turn/start", params, "invalidParams"), &[words]);
    }
    refused(&mut lab, "thread/configure", json!({"threadId": thread, "model": "--help"}), "invalidParams");
    refused(&mut lab, "thread/configure", json!({"threadId": shell, "access": "plan"}), "invalidParams");

    lab.call("turn/start", prompt(&thread, vec![PNG]));
    lab.quit();
    let image = json!({"imageId": lab.turns(&thread)[0]["images"][0]});
    assert_eq!(lab.call("image/read", image), json!({"mediaType": "image/png", "data": PNG}));
}

#[test]
fn a_rewind_can_go_to_just_before_a_prompt_the_latest_and_the_first_included() {
    let mut lab = repository();
    let (thread, at_start) = (lab.thread(), lab.files());
    let first = lab.turn(&thread, "echo 2 >a");
    lab.sh("echo mine >b");
    write_slate(&mut lab, &thread, "between");
    let (between, latest) = (lab.files(), lab.turn(&thread, "echo 3 >a"));
    write_slate(&mut lab, &thread, "after");
    let before = |turn: &str| json!({"threadId": thread, "turnId": turn, "scope": "both", "before": true});

    assert_says(&lab.call("rewind/apply", before(&latest))["note"], &["1 turn leaves", "just before that prompt"]);
    assert_eq!((lab.files(), slate(&mut lab, &thread)), (between, json!(["between"])));
    lab.call("rewind/apply", before(&first));
    lab.quit();
    assert_eq!((lab.files(), prompts(&mut lab, &thread), slate(&mut lab, &thread)), (at_start, json!([]), json!([])));
    lab.turn(&thread, "true");
    assert_eq!(lab.turns(&thread)[0]["number"], 1);
}
