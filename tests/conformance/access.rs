//! Approvals, and what each mode lets through.

use respool_test_support::{Rig, text};
use serde_json::json;

respool_test_support::for_each_cli!(
    ask_shows_the_command_or_the_diff_and_obeys_the_answer,
    each_mode_holds_from_the_turn_after_it_is_picked,
    what_is_allowed_for_the_project_holds_in_its_other_threads_until_it_is_removed,
);

fn ask_shows_the_command_or_the_diff_and_obeys_the_answer(mut rig: Rig) {
    let thread = rig.agent_thread("ask");
    for (step, shown, format) in [("RUN touch ran", "touch ran", "text"), ("WRITE written hello", "+hello", "diff")] {
        for allow in [false, true] {
            let before = rig.files();
            let turn = rig.start(&thread, &format!("asking\n{step}"));
            let item = rig.answer(&thread, allow);
            assert!(text(&item["detail"]).contains(shown) && item["format"] == format, "{item}");
            assert_eq!(rig.finish(&turn), "completed");
            assert_eq!(rig.files() != before, allow, "{step}");
        }
    }

    let turn = rig.start(&thread, "always\nRUN touch again\nRUN touch again");
    let (id, item) = rig.approval(&thread);
    assert!(item["always"].is_string(), "{item}");
    rig.call("request/answer", json!({"requestId": id, "allow": true, "always": true}));
    assert_eq!(rig.finish(&turn), "completed");
    assert_eq!((rig.items(&thread, "approval").len(), rig.items(&thread, "tool").len()), (1, 2));

    let turn = rig.start(&thread, "unanswered\nRUN mkdir never");
    rig.approval(&thread);
    rig.stop(&thread, &turn);
    assert_eq!(rig.items(&thread, "approval")[0]["state"], "withdrawn");
    let turn = rig.start(&thread, "after\nRUN mkdir later");
    rig.answer(&thread, true);
    rig.finish(&turn);
    assert_eq!(rig.sh("ls"), "again\nlater\nran\nwritten");
}

/// No turn here is answered, so one that asked would never end.
fn each_mode_holds_from_the_turn_after_it_is_picked(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "full\nRUN touch ../outside");
    assert!(rig.root.join("outside").exists());

    rig.call("thread/configure", json!({"threadId": thread, "access": "plan"}));
    rig.turn(&thread, "plan\nWRITE written hello");
    rig.turn(&thread, "plan\nRUN touch ran");
    assert_eq!(rig.sh("ls"), "");

    rig.call("thread/configure", json!({"threadId": thread, "access": "edit"}));
    rig.turn(&thread, "edit\nWRITE written hello");
    assert_eq!(rig.sh("ls"), "written");
}

fn what_is_allowed_for_the_project_holds_in_its_other_threads_until_it_is_removed(mut rig: Rig) {
    rig.sh("git init -q; git commit -qm start --allow-empty; mkdir ../elsewhere");
    let (thread, script) = (rig.agent_thread("ask"), "one\nRUN touch ran\nRUN touch ran\nWRITE written hello");
    let turn = rig.start(&thread, script);
    let covered = [(); 2].map(|()| {
        let (id, item) = rig.approval(&thread);
        rig.call("request/answer", json!({"requestId": id, "allow": true, "always": true, "project": true}));
        item["forProject"].clone()
    });
    assert_eq!(rig.finish(&turn), "completed");
    let items = rig.latest(&thread)["items"].take();
    let approvals = items.as_array().unwrap().iter().filter(|item| item["keptForProject"] == true);
    let calls =
        approvals.map(|approval| text(&items[approval["callIndex"].as_u64().unwrap() as usize]["content"]["summary"]));
    assert_eq!(calls.collect::<Vec<_>>(), ["touch ran", "written"]);
    rig.quit();

    let grants = rig.call("grant/list", json!({}))["grants"].take();
    assert_eq!([grants[0]["covers"].clone(), grants[1]["covers"].clone()], covered);
    let (agent, elsewhere) = (rig.cli.agent(), rig.root.join("elsewhere"));
    let beside = rig.thread_with(json!({"agent": agent, "access": "ask", "worktree": true}));
    rig.turn(&beside, script);
    let worktree = rig.read(&beside)["folder"].take();
    assert_eq!(rig.sh(&format!("ls {worktree}")), "ran\nwritten");
    let stranger = rig.thread_with(json!({"agent": agent, "access": "ask", "folder": elsewhere}));
    rig.call("turn/start", json!({"threadId": stranger, "text": "two\nRUN touch ran"}));
    rig.answer(&stranger, false);

    rig.call("grant/remove", json!({"grantId": grants[0]["id"]}));
    let turn = rig.start(&beside, "three\nRUN touch ran");
    rig.answer(&beside, false);
    rig.finish(&turn);
}
