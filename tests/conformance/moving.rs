//! A project that was moved, and located again.

use respool_test_support::Rig;
use serde_json::json;

respool_test_support::for_each_cli!(the_conversation_goes_on_and_goes_back_in_the_new_place);

fn the_conversation_goes_on_and_goes_back_in_the_new_place(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    let first = rig.turn(&thread, "one\nRUN echo 1 >a");
    rig.turn(&thread, "two\nRUN echo 2 >a");
    let (old, moved) = (rig.folder.clone(), rig.root.join("moved"));
    std::fs::rename(&old, &moved).unwrap();
    rig.call("thread/locate", json!({"threadId": thread, "folder": moved}));
    rig.folder = moved;

    assert_eq!(rig.history(&thread, "three\nRUN echo 3 >a"), ["one", "two", "three"]);
    assert_eq!((rig.text("a").unwrap().as_str(), old.exists()), ("3", false));
    rig.rewind(&thread, &first, "both");
    assert_eq!(rig.history(&thread, "four\nRUN echo 4 >>a"), ["one", "four"]);
    assert_eq!(rig.text("a").unwrap(), "1\n4");
}
