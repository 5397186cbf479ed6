//! A server that the agent has started, and a rewind that keeps it.

use respool_test_support::{Cli, Rig, call, text, wait_until};
use serde_json::json;

use crate::running::*;

respool_test_support::for_each_cli!(
    a_server_survives_a_rewind_or_is_said_to_end_with_the_program,
    stopping_one_server_spares_the_other_and_wakes_no_agent,
);

/// The agent's own way to leave a command running.
fn start_server(rig: &Rig, name: &str) -> String {
    let command = format!("{} {name}", add_server(rig));
    match rig.cli {
        Cli::Claude => call("Bash", json!({"command": command, "description": "serve", "run_in_background": true})),
        Cli::Codex | Cli::OldCodex => call("exec_command", json!({"cmd": command, "yield_time_ms": 300})),
        Cli::OpenCode => format!("RUN nohup {command} >../log-{name} 2>&1 &"),
    }
}

fn a_server_survives_a_rewind_or_is_said_to_end_with_the_program(mut rig: Rig) {
    rig.sh("echo good >page");
    let (thread, start) = (rig.agent_thread("full"), start_server(&rig, "one"));
    let one = rig.turn(&thread, &format!("one\n{start}"));
    let [server] = servers(&mut rig, &thread);
    assert!(
        text(&server["command"]).ends_with("server.cjs one") && processes(&mut rig, &thread).len() == 1,
        "{server}"
    );
    let (port, good) = (&server["ports"][0], fetch(&server["ports"][0]));
    rig.turn(&thread, "two\nRUN echo bad >page");

    let rewind = |scope| json!({"threadId": thread, "turnId": one, "scope": scope, "keepProcesses": true});
    assert_eq!(rig.call("rewind/apply", rewind("files"))["ends"], json!([]));
    assert_eq!(fetch(port), good);
    let planned = rig.call("rewind/apply", rewind("both"))["processes"][0].take();
    assert!(!rig.history(&thread, "three").contains(&"two".into()));
    if matches!(rig.cli, Cli::Codex | Cli::OldCodex) {
        assert_eq!((&planned["mustEnd"], &planned["restart"], fetch(port)), (&json!(true), &server["command"], None));
        return;
    }
    assert_eq!((&planned["mustEnd"], &planned["leaves"], fetch(port)), (&json!(false), &json!(false), good));
    assert!(rig.model.heard().contains(&format!("server.cjs one (ports [{port}])")));
    let one = json!({"threadId": thread, "processId": server["id"]});
    wait_until("its output", || rig.call("process/read", one.clone())["text"].to_string().contains("asked for /"));
    rig.call("thread/clear", json!({"threadId": thread, "keepProcesses": true}));
    assert_eq!(processes(&mut rig, &thread), [server]);
    rig.call("process/stop", one);
}

fn stopping_one_server_spares_the_other_and_wakes_no_agent(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    let script = format!("one\n{}\n{}", start_server(&rig, "first"), start_server(&rig, "second"));
    rig.turn(&thread, &script);
    let [first, second] = servers(&mut rig, &thread);
    rig.call("process/stop", json!({"threadId": thread, "processId": first["id"]}));
    rig.turn(&thread, "two");
    assert_eq!((processes(&mut rig, &thread), rig.turns(&thread).len()), (vec![second], 2));
    assert!(!rig.model.heard().contains("<status>failed"));
    rig.call("turn/stop", json!({"threadId": thread}));
}

#[test]
fn a_command_is_started_again_where_it_ran() {
    let mut rig = crate::rig(Cli::Codex);
    rig.sh("mkdir 'the web'");
    let (thread, inside) = (rig.agent_thread("full"), rig.folder.join("the web"));
    let start = call("exec_command", json!({"cmd": "sleep 300", "workdir": inside, "yield_time_ms": 300}));
    let one = rig.turn(&thread, &format!("one\n{start}"));
    let plan =
        rig.call("rewind/preview", json!({"threadId": thread, "turnId": one, "before": true, "keepProcesses": true}));
    assert_eq!(plan["processes"][0]["restart"], format!("cd '{}' && sleep 300", inside.display()));
}

#[test]
fn a_sub_threads_worktree_asks_before_each_setup() {
    let mut rig = crate::rig(Cli::Claude);
    rig.sh("git init -q; echo \"setup = 'touch deps'\" >respool.toml; git add .; git commit -qm project");
    let thread = rig.agent_thread("full");
    rig.call("worktree/setUp", json!({"threadId": thread, "approve": "touch deps"}));
    let start = call("thread_start", json!({"prompt": "child\nRUN ls deps; echo $RESPOOL_PORT", "worktree": true}));
    let turn = rig.start_attended(&thread, &format!("one\n{start}"));
    rig.finish(&turn);
    let child = rig.call("thread/list", json!({}))["threads"][0].take();
    assert_eq!([&child["setup"]["state"], &child["setup"]["asksEachTime"]], ["asks", "agent"]);

    rig.call("worktree/setUp", json!({"threadId": child["id"], "approve": "touch deps"}));
    rig.await_turns(text(&child["id"]), 1);
    assert_eq!(rig.outputs(text(&child["id"]))[0].trim(), format!("deps\n{}", child["worktree"]["port"]));
}
