//! A commit's message, written by a copy of the conversation.

use respool_test_support::{Rig, text};
use serde_json::json;

respool_test_support::for_each_cli!(
    a_copy_that_knows_the_conversation_and_the_diff_writes_it_and_the_thread_never_hears_of_it
);

fn a_copy_that_knows_the_conversation_and_the_diff_writes_it_and_the_thread_never_hears_of_it(mut rig: Rig) {
    rig.sh("git init -q; echo 1 | tee a b; git add .; git commit -qm 'chore: start'");
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "one\nRUN echo ticked >a");
    rig.sh("echo unticked >b");
    let draft = rig.call("git/draft", json!({"threadId": thread, "paths": ["a"]}));
    let heard = rig.model.heard();
    assert!(
        ["done: one", "+ticked", "chore: start"].iter().all(|words| heard.contains(words))
            && !heard.contains("unticked"),
        "{heard}"
    );
    assert!(text(&draft["title"]).starts_with("done: "), "{draft}");
    assert_eq!(rig.history(&thread, "two"), ["one", "two"]);
}
