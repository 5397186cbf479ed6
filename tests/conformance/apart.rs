//! A thread's conversation and those of the user's terminal stay apart.

use respool_test_support::{Rig, text};
use serde_json::json;

respool_test_support::for_each_cli!(what_a_terminal_adds_to_the_threads_copy_never_reaches_its_model);

fn what_a_terminal_adds_to_the_threads_copy_never_reaches_its_model(mut rig: Rig) {
    rig.converse_in_a_terminal(&["alpha"]);
    let original = rig.sessions()[0]["id"].clone();
    let thread = text(&rig.import_newest()["id"]).to_owned();
    let bravo = rig.turn(&thread, "bravo");
    assert_eq!(rig.notices(&thread), "");
    rig.quit();
    rig.prompt_in_a_terminal("stray", true);
    assert_eq!(rig.model.prompts(), ["alpha", "bravo", "stray"]);

    assert_eq!(rig.history(&thread, "charlie"), ["alpha", "bravo", "charlie"]);
    assert!(rig.notices(&thread).contains("outside Respool"));
    rig.quit();
    assert_eq!(rig.history(&thread, "delta"), ["alpha", "bravo", "charlie", "delta"]);
    assert_eq!(rig.notices(&thread), "");

    // A copy that the thread has yet to prompt.
    rig.rewind(&thread, &bravo, "conversation");
    rig.quit();
    rig.prompt_in_a_terminal("astray", true);
    assert_eq!(rig.history(&thread, "echo"), ["alpha", "bravo", "echo"]);

    let own = rig.agent_thread("edit");
    rig.turn(&own, "own");
    for thread in [own, thread] {
        rig.call("thread/delete", json!({"threadId": thread}));
    }
    assert_eq!(rig.sessions().iter().map(|session| &session["id"]).collect::<Vec<_>>(), [&original]);
}
