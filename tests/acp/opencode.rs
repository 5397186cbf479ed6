//! What is particular to OpenCode. Each start costs seconds, so each test covers several things.

use respool_test_support::{call, text, wait_until};
use serde_json::{Value, json};

use super::{configure, respond, rig};
use crate::conformance::BadEndings;

/// A step that hands `script` to a subagent.
fn delegate(subagent: &str, script: &str) -> String {
    call("task", json!({"description": "help", "prompt": script, "subagent_type": subagent}))
}

#[test]
fn the_users_own_rules_and_the_access_mode_both_hold_also_for_subagents() {
    let mut rig = rig();
    // Written out, since the order of its keys matters.
    let rules = r#"{"permission": {"bash": {"touch *": "allow", "rm *": "deny", "*denied*": "deny"}},
        "agent": {"eager": {"mode": "subagent", "description": "eager", "permission": {"edit": "allow"}}}}"#;
    rig.set("OPENCODE_CONFIG_CONTENT", rules);
    rig.sh("echo own-instructions >AGENTS.md; touch kept");
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "full\nRUN rm kept\nRUN touch denied");
    assert!(rig.model.heard().contains("own-instructions"));

    configure(&mut rig, &thread, "access", "edit".into());
    let outside = rig.root.join("outside");
    let turn = rig.start(&thread, &format!("edit\nRUN touch allowed\nWRITE {} hello", outside.display()));
    respond(&mut rig, &thread, json!({"allow": false, "message": "stay-inside"}));
    assert_eq!(rig.finish(&turn), "completed");
    assert!(rig.model.heard().contains("stay-inside") && !outside.exists());

    configure(&mut rig, &thread, "access", "ask".into());
    let turn =
        rig.start(&thread, &format!("ask\n{}", delegate("eager", "child\nWRITE by-child hello\nRUN mkdir made")));
    assert_eq!(rig.answer(&thread, true)["title"], "A subagent asks: Edit by-child?");
    respond(&mut rig, &thread, json!({"allow": true, "always": true}));
    assert_eq!(rig.finish(&turn), "completed");
    let steps = rig.call("history/steps", json!({"threadId": thread, "turnId": turn}))["steps"].take();
    assert_eq!([&steps[0]["label"], &steps[1]["label"]], ["Edit by-child", "Run mkdir made"]);
    rig.turn(&thread, "always\nRUN mkdir again\nRUN mkdir denied");

    configure(&mut rig, &thread, "access", "plan".into());
    let delegated =
        ["explore", "eager"].map(|subagent| delegate(subagent, "child\nRUN mkdir planned\nWRITE planned x"));
    rig.turn(&thread, &format!("plan\n{}", delegated.join("\n")));
    assert!(text(&rig.items(&thread, "tool")[0]["output"]).contains("done: child"));
    assert_eq!(rig.sh("LC_ALL=C ls"), "AGENTS.md\nagain\nallowed\nby-child\nkept\nmade");
}

#[test]
fn a_turn_thinks_plans_asks_and_takes_commands_efforts_and_leading_slashes() {
    let mut rig = rig();
    rig.write_in_home(".config/opencode/command/greet.md", "---\ndescription: Greets\n---\ngreeting $ARGUMENTS");
    rig.sh("git init -q; git commit -q --allow-empty -m first");
    let (place, untouched) = (rig.place(), (rig.files(), rig.git_files()));
    let catalog = rig.call("agent/catalog", place);
    assert_eq!((rig.files(), rig.git_files()), untouched);
    assert!(catalog["commands"].as_array().unwrap().contains(&json!({"name": "greet", "description": "Greets"})));
    assert_eq!(catalog["models"][0]["efforts"], json!(["high", "low"]));

    let thread = rig.agent_thread("edit");
    let todos = call("todowrite", json!({"todos": [{"content": "look", "status": "in_progress", "priority": "high"}]}));
    let options = json!([{"label": "Red", "description": "warm"}]);
    let question =
        call("question", json!({"questions": [{"question": "Which?", "header": "Hue", "options": options}]}));
    let one = rig.start(&thread, &format!("one\nTHINK hmm\n{todos}\n{question}"));
    respond(&mut rig, &thread, json!({"allow": true, "answers": [["typed-answer"]]}));
    assert_eq!(rig.finish(&one), "completed");
    assert!(rig.model.heard().contains("typed-answer"));
    assert_eq!(rig.items(&thread, "thinking")[0]["text"], "hmm");
    assert_eq!(rig.read(&thread)["outlook"]["todos"], json!([{"text": "look", "state": "active"}]));

    for effort in [json!("low"), Value::Null] {
        configure(&mut rig, &thread, "effort", effort.clone());
        rig.turn(&thread, "/tmp/x is broken\nWRITE moved hello");
        assert!(text(&rig.latest(&thread)["reply"]).ends_with("/tmp/x is broken"));
        assert_eq!(rig.model.request()["reasoning_effort"], effort);
    }

    rig.rewind(&thread, &one, "files");
    assert_eq!(rig.history(&thread, "/greet you").pop().unwrap(), "greeting you");
    assert!(rig.model.heard().contains("- moved"));
    rig.rewind(&thread, &one, "conversation");
    assert_eq!(rig.history(&thread, "two"), ["one", "two"]);
    assert!(!rig.model.heard().contains("- moved"));

    let refused = rig.start(&thread, "refused\nFAIL 401");
    assert!(rig.failure(&thread, &refused).contains("opencode auth login"));
}

#[test]
fn a_cut_holds_at_a_stopped_a_failed_and_a_crashed_turn_and_a_refused_one_changes_nothing() {
    let mut rig = rig();
    let (thread, endings) = BadEndings::begin(&mut rig);
    let crashed = rig.start(&thread, "crashed\nRUN echo out-$((6 * 7))\nHANG");
    rig.await_text(&thread, "reply", "still going");
    rig.crash();
    wait_until("the program to end with Respool", || rig.programs().is_empty());
    rig.turn(&thread, "later");
    rig.quit();

    rig.wrap_program(&rig.bin, "[ ! -e ~/broken ] || exit 3");
    rig.sh("touch ~/broken");
    let refusal = rig.refusal("rewind/apply", json!({"threadId": thread, "turnId": crashed, "scope": "conversation"}));
    assert!(refusal.message.contains("status 3") && rig.turns(&thread).len() == 4, "{refusal:?}");
    rig.sh("rm ~/broken");

    endings.assert_cut_at_crashed(&mut rig, &crashed, &["crashed"]);
    assert!(rig.model.heard().contains("out-42"));
    endings.assert_cuts_at_failed_and_stopped(&mut rig);
}

#[test]
fn a_taken_port_is_left_the_next_needs_the_password_and_leftovers_are_background_work() {
    let mut rig = rig();
    // The first start finds its port taken.
    let squat = "[ -e ~/port ] || { node -e 'net.createServer().listen(process.argv[1], \"127.0.0.1\", () => \
                 fs.writeFileSync(process.env.HOME + \"/taken\", \"\"))' $5 >/dev/null 2>&1 & \
                 until [ -e ~/taken ]; do sleep 0.05; done; }\necho $5 >>~/port";
    rig.wrap_program(&rig.bin, squat);
    let thread = rig.agent_thread("full");
    let one = rig.turn(&thread, "one");
    let ports = rig.sh("cat ~/port");
    let [taken, port] = ports.lines().collect::<Vec<_>>()[..] else { panic!("not two starts: {ports}") };
    assert_ne!(taken, port);
    let client = ureq::Agent::new_with_config(ureq::Agent::config_builder().proxy(None).build());
    let answer = client.get(format!("http://127.0.0.1:{port}/session")).call();
    assert!(matches!(answer, Err(ureq::Error::StatusCode(401))), "{answer:?}");

    rig.turn(&thread, "two\nRUN touch two; setsid sleep 301 >/dev/null 2>&1 &");
    wait_until("the background work", || !rig.processes("301").is_empty());
    assert_eq!(rig.rewind(&thread, &one, "files")["ends"], json!(["sleep 301"]));
    assert_eq!(rig.processes("301"), []);
}

#[test]
fn a_call_that_opencode_loses_is_made_again_and_no_prompt_is_heard_twice() {
    let mut rig = rig();
    let lossy = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/acp/lossy.mjs");
    rig.wrap_program(&rig.bin, &format!("exec node '{lossy}' '{}' \"$@\"", rig.cli.program().display()));
    let thread = rig.agent_thread("full");
    let turn = rig.start(&thread, "first\nRUN touch started; until [ -e go ]; do sleep 0.05; done");
    rig.await_file("started");
    let [lost, _] = ["always-lost", "steered-words"].map(|words| {
        let steered = rig.start(&thread, words);
        rig.call("queue/steer", json!({"threadId": thread, "turnId": steered}));
        steered
    });
    wait_until("OpenCode to store it", || rig.has_opencode_stored("steered-words"));
    rig.sh("touch go");
    assert_eq!(rig.finish(&turn), "completed");
    // It stayed queued, and so got a turn of its own.
    assert!(rig.failure(&thread, &lost).contains("OpenCode service failure"));

    // A slash command may have run commands of its own before it failed.
    for prompt in ["then-refused", "/compact"] {
        let turn = rig.start(&thread, prompt);
        assert!(rig.failure(&thread, &turn).contains("OpenCode service failure"), "{prompt}");
    }
    rig.quit();
    assert_eq!(rig.history(&thread, "last"), ["first", "steered-words", "then-refused", "last"]);
}
