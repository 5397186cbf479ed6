//! What turns leave running, and the ways back that spare it.

use super::*;

fn keeping(params: Value) -> Value {
    with(params, json!({"keepProcesses": true}))
}

/// A thread whose first and third turns start a server, and whose second breaks the page. Returns its first turn too.
fn serving() -> (Lab, String, String, [Value; 2]) {
    let mut lab = repository();
    lab.sh("echo good >page");
    let (thread, start) = (lab.thread(), format!("{} &", add_server(&lab)));
    let [first, ..] = [&start, "echo bad >page", &start].map(|script| lab.turn(&thread, script));
    let servers = servers(&mut lab, &thread);
    (lab, thread, first, servers)
}

#[test]
fn a_server_is_listed_with_its_port_and_output_until_it_is_stopped() {
    let (mut lab, thread, _, [early, late]) = serving();
    lab.notification("process/changed", |news| news["threadId"] == thread);
    assert_says(&early["command"], &["node ", "server.cjs"]);
    assert_eq!(lab.call("process/list", json!({}))["processes"], json!([early, late]));
    let one = json!({"threadId": thread, "processId": early["id"]});
    fetch(&early["ports"][0]).unwrap();
    wait_until("its output", || lab.call("process/read", one.clone())["text"].to_string().contains("asked for /"));

    // What the running turn does is not among them.
    let turn = hold(&mut lab, &thread);
    for _ in 0..2 {
        lab.call("process/stop", one.clone());
    }
    assert_eq!((fetch(&early["ports"][0]), processes(&mut lab, &thread)), (None, vec![late]));
    release(&mut lab, &thread, &turn);
    assert_eq!(lab.refusal("process/read", one).code, "notFound");
}

#[test]
fn a_rewind_that_keeps_processes_ends_only_those_that_are_ticked() {
    let (mut lab, thread, first, [early, late]) = serving();
    let (before, rewind) = (fetch(&early["ports"][0]).unwrap(), at(&thread, &first, "both"));
    let released = lab.call("rewind/preview", rewind.clone());
    assert_eq!((released["ends"].as_array().unwrap().len(), released.get("processes")), (2, None));

    let plan = as_previewed(&mut lab, REWIND, keeping(rewind.clone()));
    assert_eq!((each(&plan["processes"], "leaves"), &plan["ends"]), (json!([false, true]), &json!([])));
    assert_eq!(fetch(&early["ports"][0]).unwrap(), before.replace("bad", "good"));
    as_previewed(&mut lab, UNDO, keeping(of(&thread)));
    as_previewed(&mut lab, BRING_BACK, keeping(of(&thread)));
    lab.call("edit/undo", keeping(of(&thread)));
    as_previewed(&mut lab, RESTORE, keeping(of(&thread)));
    assert_eq!(processes(&mut lab, &thread), [early.clone(), late.clone()]);

    let plan = as_previewed(&mut lab, REWIND, with(rewind, json!({"endProcesses": [late["id"], "gone"]})));
    assert_eq!((&plan["ends"], processes(&mut lab, &thread)), (&json!([late["command"]]), vec![early]));
    as_previewed(&mut lab, UNDO, of(&thread));
    assert_eq!(processes(&mut lab, &thread).len(), 0);
}

#[test]
fn a_server_stands_in_the_way_only_of_calls_that_do_not_keep_processes() {
    let (mut lab, thread, _, [early, _]) = serving();
    let (other, first) = two_turns(&mut lab, "echo 2 >a");
    let worktree = lab.thread_with(json!({"worktree": true}));
    lab.turn(&worktree, "echo 2 >b");
    for (calls, params) in [(REWIND, at(&other, &first, "both")), (BRING_IN, of(&worktree))] {
        refused(&mut lab, calls[1], params.clone(), "folderBusy");
        as_previewed(&mut lab, calls, keeping(params));
    }
    assert_eq!((lab.sh("cat a b"), fetch(&early["ports"][0]).is_some()), ("1\n2".into(), true));

    let turn = hold(&mut lab, &thread);
    refused(&mut lab, "worktree/bringIn", keeping(of(&worktree)), "folderBusy");
    release(&mut lab, &thread, &turn);
}

#[test]
fn one_that_detached_itself_is_found_again_after_a_restart_with_its_log() {
    let mut lab = repository();
    let (thread, server) = (lab.thread(), add_server(&lab));
    lab.turn(&thread, &format!("setsid {server} >../log 2>&1 &"));
    let [before] = servers(&mut lab, &thread);
    lab.quit();
    assert_eq!(processes(&mut lab, &thread), std::slice::from_ref(&before));
    let one = json!({"threadId": thread, "processId": before["id"]});
    wait_until("its log", || lab.call("process/read", one.clone())["text"] == "listening\n");
    lab.call("process/stop", one);
    assert_eq!(processes(&mut lab, &thread).len(), 0);
}

#[test]
fn a_log_that_a_kept_server_writes_to_stays_and_is_named() {
    let mut lab = repository();
    lab.sh("echo good >page");
    let start = format!("{} >log & echo bad >page", add_server(&lab));
    let (thread, first) = two_turns(&mut lab, &start);
    let [server] = servers(&mut lab, &thread);
    let (rewind, ticked) = (at(&thread, &first, "files"), json!({"endProcesses": [server["id"]]}));
    assert_eq!(
        each(&lab.call("rewind/preview", with(rewind.clone(), ticked.clone()))["files"], "path"),
        json!(["log", "page"])
    );
    let plan = as_previewed(&mut lab, REWIND, keeping(rewind.clone()));
    assert_eq!(each(&plan["files"], "path"), json!(["page"]));
    assert_says(&plan["skipped"], &["log", "server.cjs” still writes to it"]);
    assert_says(fetch(&server["ports"][0]).unwrap(), &["good"]);
    wait_until("the log to go on", || lab.text("log").unwrap().contains("asked for /"));

    as_previewed(&mut lab, REWIND, with(rewind, ticked));
    assert_eq!(lab.text("log"), None);
}
