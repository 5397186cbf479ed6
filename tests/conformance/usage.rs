//! What each turn used, its subagents' work included.

use respool_test_support::{Cli, Rig, call, text};
use serde_json::json;

respool_test_support::for_each_cli!(each_request_counts_once_also_across_a_rewind_and_a_restart);

fn each_request_counts_once_also_across_a_rewind_and_a_restart(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    let child = "child\nTOKENS 100\nRUN echo from-child";
    let delegating = match rig.cli {
        Cli::Claude => call("Agent", json!({"description": "help", "prompt": child, "run_in_background": false})),
        Cli::Codex | Cli::OldCodex => call("spawn_agent", json!({"message": child})),
        Cli::OpenCode => call("task", json!({"description": "help", "prompt": child, "subagent_type": "general"})),
    };
    let one = rig.turn(&thread, "one\nTOKENS 1000\nRUN true");
    let first = rig.latest(&thread)["usage"].take();
    assert_eq!([&first["inputTokens"], &first["outputTokens"]], [2000, 20]);
    assert!(text(&first["models"][0]).ends_with(text(&rig.model.request()["model"])), "{first}");
    assert_eq!(first["costUsd"].is_number(), !matches!(rig.cli, Cli::Codex | Cli::OldCodex));

    rig.turn(&thread, &format!("two\nTOKENS 1000\n{delegating}"));
    let second = rig.latest(&thread)["usage"]["inputTokens"].as_u64().unwrap();
    assert_eq!(second % 1000, 200);
    assert!(rig.items(&thread, "tool")[0]["progress"].to_string().contains("echo from-child"));

    rig.rewind(&thread, &one, "conversation");
    rig.quit();
    rig.turn(&thread, "three\nTOKENS 1000\nRUN true");
    assert_eq!(rig.latest(&thread)["usage"], first);
    assert_eq!(rig.read(&thread)["usage"]["inputTokens"], 4000 + second);
}
