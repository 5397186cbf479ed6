//! Terminals in the host, and a server on another computer.

use super::*;
use crate::running::*;

#[test]
fn a_terminal_outlives_its_client_and_keeps_the_host_from_giving_way() {
    let mut lab = lab();
    let thread = lab.thread();
    let terminal = open_terminal(&mut lab, &thread, None);
    type_in(&mut lab, &terminal, "word=kept\n");
    lab.crash();
    type_in(&mut lab, &terminal, "echo $word-on\n");
    await_output(&mut lab, &terminal, "kept-on");
    assert_eq!(lab.call("host/status", json!({}))["terminals"], 1);
    assert_says(lab.refusal("host/stop", json!({"onlyIfIdle": true})).message, &["a terminal is open"]);
    lab.call("terminal/close", json!({"terminalId": terminal}));
    lab.call("host/stop", json!({"onlyIfIdle": true}));
}

#[test]
fn a_turn_cannot_type_into_a_terminal_and_the_user_can_from_another() {
    let mut lab = lab();
    let thread = lab.thread();
    let terminal = open_terminal(&mut lab, &thread, Some("read word; echo got $word"));
    let write = json!({"jsonrpc": "2.0", "id": 1, "method": "terminal/write", "params": {"terminalId": terminal, "data": "aGkK"}});
    let script = format!("echo '{write}' | {:?} attach", lab.host_binary());
    lab.turn(&thread, &script);
    assert_says(&lab.turns(&thread)[0]["reply"], &["notForAgents"]);
    let params = json!({"folder": lab.folder, "agent": "shell", "worktree": true, "setup": true});
    let create = json!({"jsonrpc": "2.0", "id": 1, "method": "thread/create", "params": params});
    let approving = script.replace(&write.to_string(), &create.to_string());
    lab.turn(&thread, &approving);
    assert_says(&lab.turns(&thread)[1]["reply"], &["notForAgents"]);
    open_terminal(&mut lab, &thread, Some(&script));
    assert_eq!(await_output(&mut lab, &terminal, "got hi").matches("hi").count(), 2);
}

#[test]
fn a_port_is_forwarded_inside_the_link_and_outlasts_a_cut() {
    let mut pair = Pair::new("");
    let far = pair.link();
    let first = far.connected();
    pair.there.sh("seq 200000 >page");
    let (thread, start) = (pair.there.thread(), format!("{} &", add_server(&pair.there)));
    pair.there.turn(&thread, &start);
    let [server] = servers(&mut pair.there, &thread);
    let (there, page) = (server["ports"][0].as_u64().unwrap() as u16, fetch(&server["ports"][0]));

    let here = far.finish(far.link.forward(there)).unwrap();
    let before = pair.server.relay.bytes_from_server();
    assert!(here != there && fetch(&json!(here)) == page);
    assert!(pair.server.relay.bytes_from_server() - before > 1_000_000);
    pair.server.relay.cut();
    far.down(true);
    assert_eq!(fetch(&json!(here)), None);
    pair.server.relay.mend();
    far.connected_after(first);
    assert!(far.finish(far.link.forward(there)).unwrap() == here && fetch(&json!(here)) == page);

    far.call("process/stop", json!({"threadId": thread, "processId": server["id"]}));
    assert_eq!(far.finish(far.link.forward(there)).unwrap_err().code(), "notFound");
}
